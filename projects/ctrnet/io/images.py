"""Decoding image files."""

import io
import struct
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, JpegImagePlugin, UnidentifiedImageError

from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.files import FORMATS
from ctrnet.io.frames import MODES, Frame
from ctrnet.io.metadata import read_metadata

MAX_PIXELS = 300_000_000
_READABLE = list(dict.fromkeys(FORMATS.values()))
_KEPT_COMPRESSIONS = ("raw", "tiff_lzw", "packbits", "group3", "group4")

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is below a 200 MP phone's photos
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


class Picture(NamedTuple):
    format: str  # Pillow's name for what the file holds, whatever its suffix says
    frames: Iterator[Frame]  # decoded one at a time; only a TIFF or a PDF has several
    data: bytes | None = None  # the file
    numbers: Sequence[int] = ()  # of the frames, if they are chosen pages of a PDF


def orient(pixels: np.ndarray, orientation: int, undo: bool = False) -> np.ndarray:
    """Turn stored pixels the way that an EXIF orientation displays them, or back."""
    if undo:
        orientation = {6: 8, 8: 6}.get(orientation, orientation)
    if orientation > 4:
        pixels = cv2.transpose(pixels)
    flip = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return np.atleast_3d(pixels if flip is None else cv2.flip(pixels, flip))


def _is_lossless_webp(data: bytes) -> bool:
    at = 12
    while (name := data[at : at + 4]) not in (b"VP8L", b"VP8 ", b""):
        at += 8 + (struct.unpack_from("<I", data, at + 4)[0] + 1) // 2 * 2
    return name == b"VP8L"


def _encoding(image: Any, data: bytes) -> dict[str, Any]:
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        return {
            "qtables": image.quantization,
            "subsampling": JpegImagePlugin.get_sampling(image),
            "progressive": bool(image.info.get("progressive")),
        }
    if image.format == "WEBP" and not _is_lossless_webp(data):
        return {"quality": 95}
    if image.format == "TIFF" and image.info.get("compression") in _KEPT_COMPRESSIONS:
        return {"compression": image.info["compression"]}
    return {}


def _deep_frame(image: Any, data: bytes) -> Frame | None:
    """The frame, if it has 16-bit colour, which Pillow would cut to 8 bits."""
    buffer = np.frombuffer(data, np.uint8)
    if image.format == "HEIF" and image.info.get("bit_depth", 8) > 8:
        deep = pillow_heif.open_heif(io.BytesIO(data), convert_hdr_to_8bit=False)
        return Frame(np.atleast_3d(np.array(deep)), deep.mode.partition(";")[0].replace("I", "L"))
    if image.format == "PNG" and data[24] == 16 and (data[25] or "transparency" in image.info):
        frame = Frame.from_bgr(np.asarray(cv2.imdecode(buffer, cv2.IMREAD_UNCHANGED)))
        return Frame(frame.pixels[..., [0, 3]], "LA") if data[25] == 4 else frame
    if (
        image.format == "TIFF"
        and image.mode in MODES
        and max(image.tag_v2.get(ExifTags.Base.BitsPerSample, [1])) > 8
    ):
        if image.mode == "CMYK" or image.tag_v2.get(ExifTags.Base.PlanarConfiguration) == 2:
            raise ValueError("16-bit TIFFs must be grey or RGB, with interleaved channels")
        page = image.tell()
        return Frame.from_bgr(
            cv2.imdecodemulti(buffer, cv2.IMREAD_UNCHANGED, range=(page, page + 1))[1][0]
        )
    return None


def _plain_frame(image: Image.Image) -> Frame:
    if image.mode.startswith("I;16"):
        return Frame(np.atleast_3d(np.asarray(image).astype(np.uint16)), "L")
    if image.mode in ("I", "F", "LAB"):
        raise ValueError("32-bit and Lab images are not supported; save it as 8- or 16-bit RGB")
    mode = image.mode if image.mode in MODES else "RGB"
    if image.has_transparency_data and not mode.endswith("A"):
        mode = "RGBA" if mode == "RGB" else "LA"
    stored = mode.replace("1", "L")
    return Frame(
        np.atleast_3d(np.asarray(image if image.mode == stored else image.convert(stored))), mode
    )


def _too_large(path: Path) -> CTRNetError:
    return CTRNetError(f"{path}: too large; the limit is {MAX_PIXELS // 10**6} million pixels")


def _frames(path: Path, file: IO[bytes], image: Any, data: bytes) -> Iterator[Frame]:
    with blaming(path, "cannot decode the image"), file, image:
        for page in range(image.n_frames if image.format == "TIFF" else 1):
            if page:
                image.seek(page)
                if image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & 1:
                    continue  # a preview of another page
            if image.width * image.height > MAX_PIXELS:
                raise _too_large(path)
            metadata = read_metadata(image)
            metadata.encoding = _encoding(image, data)
            frame = _deep_frame(image, data) or _plain_frame(image)
            if image.format == "TIFF":  # both decoders have turned it already
                metadata.orientation = 1
            yield Frame(orient(frame.pixels, metadata.orientation), frame.mode, metadata)


def _open(path: Path, file: IO[bytes]) -> Image.Image:
    """Refuse a file for what shows without decoding it."""
    try:
        image = Image.open(file, formats=_READABLE)
    except UnidentifiedImageError:
        kind = "a PDF" if path.suffix.lower() == ".pdf" else "an image in a supported format"
        cause = f"not {kind}, or damaged" if path.stat().st_size else "the file is empty"
        raise CTRNetError(f"{path}: {cause}") from None
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    if image.width * image.height > MAX_PIXELS:
        raise _too_large(path)
    # An MPO's or a HEIC's further images are previews, depth maps and the like.
    if image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False):
        raise CTRNetError(f"{path}: animations are not supported; save its frames as images")
    return image


def open_picture(path: Path) -> Picture:
    with blaming(path, "cannot read the image"), ExitStack() as on_failure:
        if path.exists() and not path.is_file():
            raise CTRNetError(
                f"{path}: {'cannot read this folder' if path.is_dir() else 'not a file'}"
            )
        file = on_failure.enter_context(path.open("rb"))
        image, data = _open(path, file), path.read_bytes()
        on_failure.pop_all()
    return Picture(str(image.format).replace("MPO", "JPEG"), _frames(path, file, image, data), data)


def read_frame(path: Path) -> Frame:
    """The first picture in a file."""
    return next(open_picture(path).frames)


def read_rgb(path: Path) -> np.ndarray:
    """(H, W, 3) uint8, as displayed."""
    return read_frame(path).rgb()
