"""Which pages of a PDF to erase, and how finely."""

import re
from collections.abc import Iterable

from ctrnet.errors import CTRNetError

DEFAULT_DPI = 200
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:([-\N{EN DASH}])\s*(\d{1,9})?\s*)?")
Pages = str | int | Iterable[int]


def _range(text: str) -> tuple[int, int | None]:
    """The first and last page; None stands for the end."""
    if match := _RANGE.fullmatch(text):
        first, dash, last = int(match[1]), match[2], int(match[3]) if match[3] else None
        if first >= 1 and (last is None or last >= first):
            return first, last if dash else first
    raise CTRNetError(f"pages count from 1, as in 1,3-5,8- and {text.strip()!r} does not fit that")


class Paging:
    """The user's options for PDFs.

    Args:
        pages: Numbers from 1, or ranges such as "1,3-5,8-". By default, all.
        dpi: Pixels per inch of the erased pages.
    """

    def __init__(self, pages: Pages | None = None, dpi: float | None = None) -> None:
        self.dpi = DEFAULT_DPI if dpi is None else dpi
        if not 10 <= self.dpi <= 2400:
            raise CTRNetError(f"the dpi must be from 10 to 2400, not {dpi}")
        self.chosen = pages is not None
        if isinstance(pages, Iterable) and not isinstance(pages, str):
            pages = ",".join(map(str, pages))
        self.ranges = [_range(part) for part in str(pages if self.chosen else "1-").split(",")]

    def numbers(self, count: int) -> list[int]:
        """The chosen pages of a document that has `count`, in order."""
        if (highest := max(last or first for first, last in self.ranges)) > count:
            raise CTRNetError(f"there is no page {highest}; the last is {count}")
        return sorted({n for first, last in self.ranges for n in range(first, (last or count) + 1)})
