"""Finding files, and writing them whole or not at all."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ctrnet.errors import CTRNetError, blaming

FORMATS = {
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".jfif": "JPEG",
    ".png": "PNG",
    ".webp": "WEBP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".bmp": "BMP",
    ".heic": "HEIF",
    ".heif": "HEIF",
    ".avif": "AVIF",
    ".gif": "GIF",
}
IMAGE_SUFFIXES = frozenset(FORMATS)
ERASABLE = {**FORMATS, ".pdf": "PDF"}


def is_pdf(path: Path) -> bool:
    """By its content. Viewers allow a few stray bytes before the header."""
    with blaming(path, "cannot read it"):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return b"%PDF-" in file.read(1024 if path.suffix.lower() == ".pdf" else 5)


def find_files(
    folders: Iterable[str | Path], suffixes: Collection[str], strict: bool = True
) -> list[Path]:
    """The files with these suffixes, in any case, at any depth, in order. Hidden ones are left.

    A folder that cannot be read is an error or, if not `strict`, stands in the list itself.
    """

    def refuse(error: OSError) -> None:
        if strict:
            raise CTRNetError(f"{error.filename}: {error.strerror}") from error
        found.append(Path(error.filename))

    found: list[Path] = []
    for folder in folders:
        for parent, children, names in os.walk(folder, onerror=refuse):
            children[:] = sorted(name for name in children if not name.startswith("."))
            paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
            found += [path for path in paths if path.suffix.lower() in suffixes]
    return found


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write, which replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with blaming(path, "cannot write"), atomic(path) as partial:
        partial.write_bytes(data)
