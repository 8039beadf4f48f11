"""Erased means gone: no second copy of the text stays in the file."""

import base64
import io
import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from support import pixels, sign

SIGN = sign()
SIGN.picture.resize((120, 80)).save(_file := io.BytesIO(), "JPEG")
PREVIEW = _file.getvalue()
INK = np.abs(np.asarray(SIGN.picture, int) - SIGN.clean).max(2).clip(0, 127).astype(np.uint8) * 2


def exif_with_thumbnail():
    main = struct.pack("<HHHI4sI", 1, ExifTags.Base.Make, 2, 4, b"Cam\0", 26)
    thumbnail = struct.pack("<HHHIIHHIII", 2, 513, 4, 1, 56, 514, 4, 1, len(PREVIEW), 0)
    return b"Exif\0\0II*\0\x08\0\0\0" + main + thumbnail + PREVIEW


def erased(cli, path):
    code, _, error = cli("erase", path)
    assert code == 0, error
    return path.with_stem(f"{path.stem}.erased")


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.heic", "a.avif"])
def test_exif_and_xmp_thumbnails_go(cli, tmp_path, name):
    encoded = base64.encodebytes(PREVIEW).replace(b"\n", b"&#xA;")
    xmp = b'<x:xmpmeta GImage:Data="%s"><dc:rights>Mine</dc:rights>' % base64.b64encode(PREVIEW)
    xmp += b"<xmp:Thumbnails>%s</xmp:Thumbnails></x:xmpmeta>" % encoded
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp)
    text.add_text("Raw profile type 8bim", PREVIEW.hex())
    SIGN.picture.save(tmp_path / name, exif=exif_with_thumbnail(), xmp=xmp, pnginfo=text)
    assert encoded[-400:-340] in (tmp_path / name).read_bytes()
    data = (result := erased(cli, tmp_path / name)).read_bytes()
    for copy in (PREVIEW, encoded, base64.b64encode(PREVIEW), PREVIEW.hex().encode()):
        assert copy[-400:-340] not in data
    assert Image.open(result).getexif()[ExifTags.Base.Make] == "Cam" and b"Mine" in data


def test_maker_notes_second_images_and_trailers_go(cli, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.MakerNote: b"Maker" + PREVIEW}
    SIGN.picture.save(
        path := tmp_path / "a.jpg", "MPO", save_all=True, append_images=[SIGN.picture], exif=exif
    )
    path.write_bytes(path.read_bytes() + PREVIEW)
    assert erased(cli, path).read_bytes().count(b"\xff\xd8\xff") == 1


def test_heic_thumbnails_and_second_images_go(cli, tmp_path):
    import pillow_heif

    SIGN.picture.save(
        tmp_path / "a.heic", save_all=True, append_images=[SIGN.picture], thumbnails=[64]
    )
    result = erased(cli, tmp_path / "a.heic")
    assert len(pillow_heif.open_heif(result)) == 1 and b"thmb" not in result.read_bytes()


@pytest.mark.parametrize("colour", [0, 255])
def test_text_drawn_in_alpha_alone_goes(cli, tmp_path, colour):
    Image.fromarray(np.dstack([np.full_like(INK, colour)] * 3 + [INK])).save(tmp_path / "a.png")
    after = pixels(erased(cli, tmp_path / "a.png"))
    assert after[..., 3].max() == 0 and np.ptp(after[INK > 0]) == 0


def test_text_cut_out_of_an_opaque_sheet_goes(cli, tmp_path):
    Image.fromarray(np.dstack([SIGN.picture, 255 - INK])).save(tmp_path / "a.png")
    after = pixels(erased(cli, tmp_path / "a.png"))
    assert after[..., 3].min() == 255 and SIGN.left(after[..., :3]) < 0.1


def test_text_under_transparent_pixels_goes(cli, tmp_path):
    alpha = np.zeros_like(INK)
    alpha[:80] = 255
    Image.fromarray(np.dstack([SIGN.picture, alpha])).save(tmp_path / "a.png")
    after = pixels(erased(cli, tmp_path / "a.png"))
    assert (after[..., 3] == alpha).all() and not after[80:][INK[80:] > 0].any()
