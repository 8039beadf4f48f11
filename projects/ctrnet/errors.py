"""The exception for faults that the user can fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class CTRNetError(ValueError):
    """A bad path, file or option. The message is one line that names the cause."""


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
