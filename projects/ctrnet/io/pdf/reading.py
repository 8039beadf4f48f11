"""A PDF's pages as frames, the way that a viewer shows them."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pikepdf
import pypdfium2 as pdfium

from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.frames import Frame
from ctrnet.io.images import MAX_PIXELS, Picture
from ctrnet.io.metadata import Metadata
from ctrnet.io.paging import Paging

MAX_SIDE = 65500  # JPEG's limit
OVERHANG = 0.05  # of a page's side: more than a printer's bleed
_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents


class Layout(NamedTuple):
    """What a viewer shows of a page, in the page's own units."""

    box: tuple[float, float, float, float]  # left, bottom, right, top
    rotation: int  # clockwise, in degrees


@contextmanager
def _document(path: Path) -> Iterator[pdfium.PdfDocument]:
    """PDFium keeps all that it reads until the file is closed, so open it for one page."""
    with _PDFIUM, blaming(path, "the PDF is damaged"), pdfium.PdfDocument(path) as document:
        yield document


def layout(path: Path, number: int) -> Layout:
    with _document(path) as document:
        page = document[number - 1]
        return Layout(page.get_bbox(), page.get_rotation())


def is_cropped(path: Path, number: int) -> bool:
    """Whether the page draws something that lies well outside what it shows."""
    with _document(path) as document:
        page = document[number - 1]
        left, bottom, right, top = page.get_bbox()
        return any(
            max(left - x0, x1 - right) > OVERHANG * (right - left)
            or max(bottom - y0, y1 - top) > OVERHANG * (top - bottom)
            for x0, y0, x1, y1 in (part.get_bounds() for part in page.get_objects(max_depth=1))
        )


def _scale(path: Path, number: int, page: pikepdf.Page, dpi: float) -> float:
    """Pixels for each of the page's units. PDFium takes no notice of UserUnit."""
    scale = dpi / 72 * float(page.obj.get("/UserUnit", 1))
    media, crop = pikepdf.Rectangle(page.mediabox), pikepdf.Rectangle(page.cropbox)
    width = min(abs(media.width), abs(crop.width)) * scale
    height = min(abs(media.height), abs(crop.height)) * scale
    excess = max(math.sqrt(width * height / MAX_PIXELS), width / MAX_SIDE, height / MAX_SIDE)
    if excess > 1:
        raise CTRNetError(
            f"{path}: page {number} is too large, at {width:.0f}x{height:.0f} pixels; "
            f"the most that it allows is --dpi {int(dpi / excess)}"
        )
    return scale


def render(path: Path, number: int, page: pikepdf.Page, dpi: float) -> Frame:
    """One page, with its annotations and filled fields drawn on it."""
    scale = _scale(path, number, page, dpi)
    with _document(path) as document:
        if document.get_formtype():
            # `init_forms` would warn of XFA, whose fields the AcroForm repeats.
            config = pdfium.raw.FPDF_FORMFILLINFO(version=2)
            form = pdfium.raw.FPDFDOC_InitFormFillEnvironment(document, config)
            document.formenv = pdfium.PdfFormEnv(form, config)
        drawn = document[number - 1]
        # The size is rounded up, and one pixel too many would blur a scan of this same dpi.
        bitmap = drawn.render(scale - 0.1 / max(drawn.get_size()), rev_byteorder=True)
        pixels = bitmap.to_numpy().copy()
        bitmap.close()
    return Frame(pixels, "RGB", Metadata(dpi=(dpi, dpi)))


def _open(path: Path) -> pikepdf.Pdf:
    """Both libraries quietly make what they can of half a file, so look for its end first."""
    locked = CTRNetError(f"{path}: the PDF is encrypted; save a copy without its protection")
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 65536, 0))
        if b"%%EOF" not in file.read():
            raise CTRNetError(f"{path}: the PDF is damaged (it is cut short)")
    try:
        pdf = pikepdf.open(path)
    except pikepdf.PasswordError:
        raise locked from None
    if pdf.is_encrypted:
        raise locked
    if pdf.Root.get("/NeedsRendering") or "/Collection" in pdf.Root:
        raise CTRNetError(f"{path}: XFA forms and portfolios are not supported; print it to a PDF")
    with _document(path) as document:
        if len(document) != len(pdf.pages):
            raise CTRNetError(f"{path}: the PDF is damaged (some of its pages are missing)")
    return pdf


def content_streams(page: pikepdf.Object) -> list[pikepdf.Object]:
    contents = page.get("/Contents")
    parts = contents.as_list() if isinstance(contents, pikepdf.Array) else [contents]
    return [part for part in parts if isinstance(part, pikepdf.Stream)]  # type: ignore[union-attr]


def _frames(path: Path, pdf: pikepdf.Pdf, numbers: list[int], dpi: float) -> Iterator[Frame]:
    with pdf:
        for number in numbers:
            with blaming(path, f"page {number} is damaged"):
                page = pdf.pages[number - 1]
                for stream in content_streams(page.obj):
                    stream.read_bytes()  # PDFium would draw a blank page and say nothing
                frame = render(path, number, page, dpi)
            yield frame


def open_pdf(path: Path, paging: Paging) -> Picture:
    with blaming(path, "the PDF is damaged"):
        pdf = _open(path)
        numbers = paging.numbers(len(pdf.pages))
        for number in numbers:  # refuse a page's size before any work is done
            _scale(path, number, pdf.pages[number - 1], paging.dpi)
    return Picture("PDF", _frames(path, pdf, numbers, paging.dpi), numbers=numbers)
