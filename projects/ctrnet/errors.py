"""The exception for faults that the user can fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager


class CTRNetError(ValueError):
    """A bad path, file or option. The message is one line that names the cause."""


def printable(text: str) -> str:
    """Escape control codes, so that a file's name cannot move the cursor or break the line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


@contextmanager
def blaming(path: object, failure: str) -> Iterator[None]:
    """Turn whatever a decoder raises on a bad file into one line that names the file."""
    try:
        yield
    except CTRNetError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
        raise CTRNetError(f"{path}: {failure} ({cause.splitlines()[0][:200]})") from error
