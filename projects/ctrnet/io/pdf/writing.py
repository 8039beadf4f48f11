"""A copy of a PDF in which erased pages are images."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pikepdf

from ctrnet.io.encoding import encode
from ctrnet.io.frames import Frame
from ctrnet.io.metadata import Metadata
from ctrnet.io.paging import DEFAULT_DPI
from ctrnet.io.pdf.pruning import keep_only, prune, sharing_pages
from ctrnet.io.pdf.reading import is_cropped, layout, render

_JPEG = Metadata(encoding={"quality": 92, "subsampling": 0})
_GEOMETRY = {"/Type", "/Parent", "/Rotate", "/UserUnit"} | {
    f"/{name}Box" for name in ("Media", "Crop", "Bleed", "Trim", "Art")
}


def _deflated(pixels: np.ndarray, limit: int) -> bytes | None:
    """None as soon as they take over `limit` bytes."""
    packer, data = zlib.compressobj(3), bytearray()
    for row in pixels:
        data += packer.compress(row.data)
        if len(data) > limit:
            return None
    data += packer.flush()
    return bytes(data) if len(data) <= limit else None


def _image_object(pixels: np.ndarray) -> bytes:
    """Lossless, unless that takes over twice JPEG's room, as it does for scans."""
    grey = all((pixels[..., 0] == pixels[..., channel]).all() for channel in (1, 2))
    pixels = np.ascontiguousarray(pixels[..., :1] if grey else pixels)
    lossy = encode([Frame(pixels, "L" if grey else "RGB", _JPEG)], "JPEG", same_format=True)
    exact = _deflated(pixels, 2 * len(lossy))
    name, data = (b"Flate", exact) if exact else (b"DCT", lossy)
    return (
        b"<</Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/Device%s"
        b"/Filter/%sDecode/Length %d>>\nstream\n%s\nendstream"
    ) % (pixels.shape[1], pixels.shape[0], b"Gray" if grey else b"RGB", name, len(data), data)


def _append(file: BinaryIO, objects: Iterable[bytes]) -> range:
    """Add objects to a PDF that qpdf wrote, and return their numbers.

    qpdf holds new streams in memory, but leaves those of the file that it opened on the disk.
    """
    file.seek(0)
    with pikepdf.open(file) as pdf:
        first, root = int(pdf.trailer.Size), pdf.Root.objgen[0]
        info = b"/Info %s" % pdf.trailer.Info.unparse() if "/Info" in pdf.trailer else b""
    file.seek(-40, os.SEEK_END)
    previous, offsets = int(file.read().split()[-2]), []
    for number, body in enumerate(objects, first):
        offsets.append(file.tell())
        file.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
    table, end = file.tell(), first + len(offsets)
    file.write(b"xref\n%d %d\n" % (first, len(offsets)))
    file.writelines(b"%010d 00000 n \n" % offset for offset in offsets)
    file.write(b"trailer\n<</Size %d/Root %d 0 R%s/Prev %d>>\n" % (end, root, info, previous))
    file.write(b"startxref\n%d\n%%%%EOF\n" % table)
    file.seek(0)
    return range(first, end)


def write_pdf(
    source: Path, erased: Iterable[tuple[int, Frame]], target: Path, strip_metadata: bool = False
) -> None:
    """Write `source` to `target`, with each erased page, given with its number, as an image.

    Only one page's pixels are in memory at a time.
    """
    boxes: dict[int, tuple[float, float, float, float]] = {}

    def image(number: int, frame: Frame) -> bytes:
        boxes[number], rotation = layout(source, number)
        return _image_object(np.rot90(frame.pixels, rotation // 90))

    def images(original: pikepdf.Pdf) -> Iterator[bytes]:
        for number, frame in erased:
            dpi = max(frame.metadata.dpi or [DEFAULT_DPI])
            yield image(number, frame)
        # The two halves of a scanned spread can be one picture, cropped twice.
        for number in sharing_pages(original, set(boxes)):
            if is_cropped(source, number):
                yield image(number, render(source, number, original.pages[number - 1], dpi))

    with tempfile.TemporaryFile(dir=target.parent) as spool:
        with pikepdf.open(source) as original:
            original.save(
                spool,
                object_stream_mode=pikepdf.ObjectStreamMode.disable,
                fix_metadata_version=False,
            )
            objects = _append(spool, images(original))
        if not objects and not strip_metadata:
            shutil.copyfile(source, target)
            return
        with pikepdf.open(spool) as pdf:
            prune(pdf, set(boxes), strip_metadata)
            for (number, (x0, y0, x1, y1)), index in zip(boxes.items(), objects, strict=True):
                keep_only(page := pdf.pages[number - 1].obj, _GEOMETRY)
                page.Resources = {"/XObject": {"/Page": pdf.get_object(index, 0)}}
                page.Contents = pdf.make_stream(
                    b"%f 0 0 %f %f %f cm /Page Do" % (x1 - x0, y1 - y0, x0, y0)
                )
            # This writes only what the pages still lead to: no orphans, and no earlier versions.
            pdf.save(target, fix_metadata_version=False)
