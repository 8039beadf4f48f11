"""The metadata that a result keeps. Whatever can hold a second copy of the picture is left."""

import re
from dataclasses import dataclass, field
from typing import Any

from PIL import ExifTags, Image

Tag = ExifTags.Base
# The main directory also holds a TIFF's layout, previews and editors' layers, so it goes by list.
KEPT_TAGS = (
    Tag.DocumentName, Tag.ImageDescription, Tag.Make, Tag.Model, Tag.XResolution, Tag.YResolution,
    Tag.PageName, Tag.ResolutionUnit, Tag.PageNumber, Tag.Software, Tag.DateTime, Tag.Artist,
    Tag.HostComputer, Tag.WhitePoint, Tag.PrimaryChromaticities, Tag.Rating, Tag.RatingPercent,
    Tag.Copyright, Tag.XPTitle, Tag.XPComment, Tag.XPAuthor, Tag.XPKeywords, Tag.XPSubject,
)  # fmt: skip
PHOTO_TAGS = {
    Tag.ExposureTime,
    Tag.FNumber,
    *range(Tag.ISOSpeedRatings, 37600),
    *range(40960, 42300),
}
_XMP_COPIES = re.compile(
    r"<(\w+:(?:Thumbnails|PageInfo|TextLayers|Directory|Orientation))\b.*?</\1>|\s\w+:Orientation=\S\d\S",
    re.DOTALL,
)
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/=]{40,}(?:\s|&#x?\w+;)*){4,}|[A-Za-z0-9+/=]{160,}")
_PNG_COLOUR_CHUNKS = {
    "gamma": (b"gAMA", 1e5, 4),
    "chromaticity": (b"cHRM", 1e5, 4),
    "srgb": (b"sRGB", 1, 1),
}


@dataclass
class Metadata:
    icc_profile: bytes | None = None
    dpi: tuple[float, float] | None = None
    tags: dict[int, Any] = field(default_factory=dict)  # EXIF; a sub-directory is a dict
    xmp: bytes = b""
    comment: bytes = b""
    text: dict[str, str] = field(default_factory=dict)  # PNG's
    colour_chunks: dict[bytes, bytes] = field(default_factory=dict)  # PNG's
    orientation: int = 1  # EXIF's code for how the file stores the picture
    encoding: dict[str, Any] = field(default_factory=dict)  # Pillow's options to save it alike

    def exif(self, orientation: int = 1) -> Image.Exif:
        exif = Image.Exif()
        exif.update(self.tags)
        if orientation != 1:
            exif[Tag.Orientation] = orientation
        return exif


def _without_pictures(directory: dict[int, Any]) -> dict[int, Any]:
    """Makers' notes and private tags often embed a preview."""
    return {
        tag: value
        for tag, value in directory.items()
        if tag != ExifTags.IFD.Interop
        and not (isinstance(value, bytes) and (b"\xff\xd8\xff" in value or len(value) > 16384))
    }


def scrub(text: str) -> str:
    """XMP or other text, without the pictures in it."""
    return "" if "\0" in text.rstrip("\0") else _BASE64.sub("", _XMP_COPIES.sub("", text))


def read_metadata(image: Image.Image) -> Metadata:
    exif, info = image.getexif(), image.info
    tags = _without_pictures({t: v for t, v in exif.items() if t in KEPT_TAGS or t in PHOTO_TAGS})
    for pointer in (ExifTags.IFD.Exif, ExifTags.IFD.GPSInfo):
        if directory := _without_pictures(exif.get_ifd(pointer)):
            tags[pointer] = directory
    xmp = info.get("xmp") or b""
    colour_chunks = {}
    for key, (name, scale, size) in _PNG_COLOUR_CHUNKS.items():
        if key in info:
            values = info[key] if isinstance(info[key], tuple) else [info[key]]
            colour_chunks[name] = b"".join(round(v * scale).to_bytes(size, "big") for v in values)
    has_dpi = "dpi" in info and min(info["dpi"]) > 1
    return Metadata(
        icc_profile=info.get("icc_profile"),
        dpi=(float(info["dpi"][0]), float(info["dpi"][1])) if has_dpi else None,
        tags=tags,
        xmp=scrub(xmp if isinstance(xmp, str) else xmp.decode(errors="replace")).encode(),
        comment=info["comment"] if isinstance(info.get("comment"), bytes) else b"",
        text={
            key: scrub(value)
            for key, value in getattr(image, "text", {}).items()
            if not key.startswith(("Raw profile type", "XML:com.adobe.xmp", "exif:thumbnail"))
        },
        colour_chunks=colour_chunks,
        orientation=exif[Tag.Orientation] if exif.get(Tag.Orientation) in range(2, 9) else 1,
    )
