"""Encoding frames as image files, with their mode, depth and metadata."""

import io
import struct
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, PngImagePlugin, TiffImagePlugin

from ctrnet.io.frames import Frame
from ctrnet.io.images import orient
from ctrnet.io.metadata import Metadata

_DEFAULTS: dict[str, dict[str, Any]] = {
    "JPEG": {"quality": 95, "subsampling": 0},
    "PNG": {"compress_level": 3},
    "WEBP": {"lossless": True, "exact": True, "method": 1},
    "TIFF": {"compression": "tiff_adobe_deflate"},
    "HEIF": {"quality": 90, "chroma": 444},
    "AVIF": {"quality": 92, "subsampling": "4:4:4", "speed": 8},
}


def _options(metadata: Metadata, format: str, orientation: int) -> dict[str, Any]:
    exif = metadata.exif(orientation)
    if format == "TIFF" and metadata.xmp:
        exif[ExifTags.Base.XMLPacket] = metadata.xmp
    options: dict[str, Any] = {
        "icc_profile": metadata.icc_profile,
        "dpi": metadata.dpi,
        "exif": exif.tobytes() if exif else None,
        "xmp": metadata.xmp,
        "comment": metadata.comment,
    }
    if format == "PNG":
        info = options["pnginfo"] = PngImagePlugin.PngInfo()
        for name, data in metadata.colour_chunks.items():
            info.add(name, data)
        for key, value in metadata.text.items():
            info.add_text(key, value)
        if metadata.xmp:
            info.add_itxt("XML:com.adobe.xmp", metadata.xmp)
    return {key: value for key, value in options.items() if value}


def _save(image: Image.Image, format: str, options: dict[str, Any]) -> bytes:
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def _deep_png(frame: Frame, options: dict[str, Any]) -> bytes:
    """Pillow writes no 16-bit colour, and OpenCV no metadata: put the pixels in Pillow's chunks."""
    height, width, channels = frame.pixels.shape
    shell = _save(Image.new("L", (1, 1)), "PNG", options)
    rows = frame.pixels.astype(">u2", order="C").reshape(height, -1).view(np.uint8)
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, 2, axis=1)  # PNG's "up"
    file = io.BytesIO()
    file.write(shell[:8])
    PngImagePlugin.putchunk(
        file, b"IHDR", struct.pack(">IIBB3x", width, height, 16, (0, 4, 2, 6)[channels - 1])
    )
    file.write(shell[33 : shell.rindex(b"IDAT") - 4])
    PngImagePlugin.putchunk(file, b"IDAT", zlib.compress(filtered.tobytes(), 3))
    PngImagePlugin.putchunk(file, b"IEND")
    return file.getvalue()


def _deep_tiff(frame: Frame) -> bytes:
    import tifffile

    metadata = frame.metadata
    tifffile.imwrite(
        file := io.BytesIO(),
        frame.pixels,
        photometric="rgb" if frame.mode.startswith("RGB") else "minisblack",
        planarconfig="contig",
        extrasamples=None if frame.alpha is None else ["unassalpha"],
        compression="zlib",
        iccprofile=metadata.icc_profile,
        resolution=metadata.dpi,
        description=metadata.tags.get(ExifTags.Base.ImageDescription),
        software=metadata.tags.get(ExifTags.Base.Software, False),
        metadata=None,
        extratags=[
            (tag, "s", 0, value.encode(), False)
            for tag, value in metadata.tags.items()
            if isinstance(value, str)
            and tag not in (ExifTags.Base.ImageDescription, ExifTags.Base.Software)
        ],
    )
    return file.getvalue()


def _deep_heif(frame: Frame, options: dict[str, Any]) -> bytes:
    mode = f"{frame.mode};16"
    pillow_heif.encode(
        mode, frame.pixels.shape[1::-1], frame.pixels.tobytes(), file := io.BytesIO(), **options
    )
    return file.getvalue()


def _cmyk_to_rgb(frame: Frame) -> Frame:
    pixels, profile = frame.rgb(), frame.metadata.icc_profile
    if profile:
        srgb = ImageCms.createProfile("sRGB")
        pixels = np.asarray(
            ImageCms.profileToProfile(
                frame.to_pillow(), io.BytesIO(profile), srgb, outputMode="RGB"
            )
        )  # type: ignore[arg-type]
    return Frame(pixels, "RGB", replace(frame.metadata, icc_profile=None))


def _encode_frame(frame: Frame, format: str, same_format: bool, strip_metadata: bool) -> bytes:
    if frame.mode == "CMYK" and format not in ("JPEG", "TIFF"):
        frame = _cmyk_to_rgb(frame)
    if frame.alpha is not None and format in ("JPEG", "BMP"):
        if frame.alpha.min() < np.iinfo(frame.alpha.dtype).max:
            raise ValueError(f"{format} would lose its transparency; use --format png")
        frame = Frame(frame.pixels[..., :-1], frame.mode[:-1], frame.metadata)
    encoding = (
        frame.metadata.encoding
        if same_format and frame.metadata.encoding
        else _DEFAULTS.get(format, {})
    )
    if strip_metadata:
        frame = Frame(frame.pixels, frame.mode)
    # Stored as it was, a JPEG meets its own block grid again, and loses next to nothing.
    orientation = (
        frame.metadata.orientation if same_format and format in ("JPEG", "PNG", "WEBP") else 1
    )
    frame = frame.with_pixels(orient(frame.pixels, orientation, undo=True))
    options = {**encoding, **_options(frame.metadata, format, orientation)}

    if format == "TIFF" and any(isinstance(value, dict) for value in frame.metadata.tags.values()):
        options["compression"] = "raw"  # libtiff, which compresses, cannot write sub-directories

    if frame.pixels.dtype == np.uint16:
        if format == "HEIF":
            return _deep_heif(frame, options)
        if format in ("PNG", "TIFF") and frame.mode == "L":
            return _save(Image.fromarray(frame.pixels[..., 0]), format, options)
        if format in ("PNG", "TIFF"):
            return _deep_png(frame, options) if format == "PNG" else _deep_tiff(frame)
    return _save(frame.to_pillow(), format, options)


def encode(
    frames: Iterable[Frame], format: str, same_format: bool = False, strip_metadata: bool = False
) -> bytes:
    """The bytes of an image file.

    Args:
        format: Pillow's name for it.
        same_format: The frames came from such a file, so its compression settings apply.
    """
    pages = [_encode_frame(frame, format, same_format, strip_metadata) for frame in frames]
    if len(pages) == 1:
        return pages[0]
    if format != "TIFF":
        raise ValueError(f"{format} cannot hold {len(pages)} pages; use TIFF")
    writer = TiffImagePlugin.AppendingTiffWriter(file := io.BytesIO())
    for page in pages:
        writer.write(page)
        writer.newFrame()
    return file.getvalue()


def encode_png(pixels: np.ndarray) -> bytes:
    """A grey or RGB uint8 array as a PNG."""
    return encode([Frame(np.atleast_3d(pixels), "L" if pixels.ndim == 2 else "RGB")], "PNG")
