"""Only the text changes: formats, modes, depths and metadata, through the command line."""

import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageOps, JpegImagePlugin, PngImagePlugin

from ctrnet.io.images import orient, read_frame
from support import backdrop, pixels, sign

SIGN = sign()
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.fixture
def erase(cli):
    """Erase a file; give the result's path and where it says that pixels may have changed."""

    def run(path, *options):
        code, _, error = cli("erase", path, "--save-mask", "-o", path.parent / "out", *options)
        assert code == 0, error
        (mask,) = (p for p in (path.parent / "out").glob("*.mask.png") if ".page" not in p.name)
        return next(p for p in (path.parent / "out").iterdir() if p.stem == path.stem), pixels(
            mask
        ) > 0

    return run


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *(("a.png", mode) for mode in ("RGB", "RGBA", "L", "LA", "1")),
        *(("a.tif", mode) for mode in ("RGB", "RGBA", "L", "CMYK")),
        ("a.bmp", "RGB"),
        ("a.webp", "RGB"),
        ("фото 写真.v1.PNG", "RGB"),
    ],
)
def test_lossless_files_keep_their_mode_and_every_other_pixel(erase, tmp_path, name, mode):
    SIGN.picture.convert(mode, dither=Image.Dither.NONE).save(tmp_path / name, lossless=True)
    result, mask = erase(tmp_path / name)
    assert Image.open(result).mode == mode and 0 < mask.mean() < 0.4
    assert (pixels(result)[~mask] == pixels(tmp_path / name)[~mask]).all()
    clean = np.asarray(SIGN.clean.convert(mode, dither=Image.Dither.NONE).convert("L"), float)
    assert (np.abs(np.asarray(Image.open(result).convert("L")) - clean) > 40).mean() < 0.002


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_palettes_become_rgb(erase, tmp_path, name):
    SIGN.picture.quantize().save(tmp_path / name)
    result, mask = erase(tmp_path / name)
    assert (
        pixels(result)[~mask] == np.asarray(Image.open(tmp_path / name).convert("RGB"))[~mask]
    ).all()


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_16_bits_stay(erase, tmp_path, suffix, mode):
    deep = np.asarray(SIGN.picture.convert(mode)).astype(np.uint16) * 256
    deep += np.random.default_rng(0).integers(0, 256, deep.shape, np.uint16)
    if mode == "RGBA":
        deep[..., 3] = 65535
    cv2.imwrite(str(path := tmp_path / f"a{suffix}"), deep)
    result, mask = erase(path)
    after = cv2.imread(str(result), cv2.IMREAD_UNCHANGED)
    assert after.dtype == np.uint16 and (after[~mask] == deep[~mask]).all()
    assert after[mask].min() > 100 * 256 and len(np.unique(after[mask] % 257)) > 100


@pytest.mark.parametrize("name", ["a.jpg", "a.webp", "a.heic", "a.avif"])
def test_lossy_files_keep_their_format_profile_and_exif(erase, tmp_path, name):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "someone"
    SIGN.picture.save(tmp_path / name, quality=85, icc_profile=PROFILE, exif=exif.tobytes())
    before, after = Image.open(tmp_path / name), Image.open(erase(tmp_path / name)[0])
    assert (after.format, after.mode, after.info["icc_profile"]) == (before.format, "RGB", PROFILE)
    assert after.getexif()[ExifTags.Base.Artist] == "someone" and SIGN.left(after) < 0.1


def test_10_bit_heic_stays_deep(erase, tmp_path):
    deep = np.asarray(SIGN.picture).astype(np.uint16) * 257
    pillow_heif.encode("RGB;16", SIGN.picture.size, deep.tobytes(), tmp_path / "a.heic", quality=90)
    after = Image.open(erase(tmp_path / "a.heic")[0])
    assert after.info["bit_depth"] == 10 and SIGN.left(after) < 0.1


@pytest.mark.parametrize(
    ("mode", "subsampling"), [("RGB", 0), ("RGB", 1), ("RGB", 2), ("L", -1), ("CMYK", -1)]
)
def test_jpegs_keep_their_tables(erase, tmp_path, mode, subsampling):
    SIGN.picture.convert(mode).save(tmp_path / "a.jpg", quality=71, subsampling=subsampling)
    result, mask = erase(tmp_path / "a.jpg")
    before, after = Image.open(tmp_path / "a.jpg"), Image.open(result)
    assert (after.mode, after.quantization) == (mode, before.quantization)
    assert JpegImagePlugin.get_sampling(after) == JpegImagePlugin.get_sampling(before)
    assert np.abs(np.asarray(after, float) - before)[~mask].mean() < 0.6


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.avif"])
def test_coordinates_mean_the_image_as_displayed(erase, tmp_path, name, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = orient(np.asarray(SIGN.picture), orientation, undo=True)
    Image.fromarray(stored).save(
        tmp_path / name, exif=exif, **({} if "tif" in name else {"quality": 95})
    )
    shown = ImageOps.exif_transpose(Image.open(erase(tmp_path / name, "--box", "0,0,240,80")[0]))
    assert SIGN.left(shown, 0) < 0.1 and SIGN.left(shown, 1) > 0.9


def test_a_rotated_16_bit_tiff_is_turned_once(tmp_path):
    upright = np.asarray(SIGN.picture).astype(np.uint16) * 257
    tifffile.imwrite(
        tmp_path / "a.tif", orient(upright, 6, undo=True), extratags=[(274, "H", 1, 6)]
    )
    assert (read_frame(tmp_path / "a.tif").pixels == upright).all()


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
@pytest.mark.parametrize("strip", [False, True])
def test_metadata_is_kept_unless_stripped(erase, tmp_path, name, strip):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Make] = "Maker"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2020:01:02 03:04:05"}
    text.add_text("Title", "Grüße 你好")
    SIGN.picture.save(
        tmp_path / name, exif=exif.tobytes(), icc_profile=PROFILE, dpi=(300, 300), pnginfo=text
    )
    after = Image.open(erase(tmp_path / name, *["--strip-metadata"] * strip)[0])
    found = after.getexif()
    kept = [
        after.info.get("icc_profile") == PROFILE,
        round(after.info.get("dpi", [0])[0]) == 300,
        found.get(ExifTags.Base.Make) == "Maker",
        found.get_ifd(ExifTags.IFD.GPSInfo) == {1: "N"},
        ExifTags.Base.DateTimeOriginal in found.get_ifd(ExifTags.IFD.Exif),
        *([after.text.get("Title") == "Grüße 你好"] if name == "a.png" else []),
    ]
    assert kept == [not strip] * len(kept)


def test_every_tiff_page_is_erased_and_previews_go(erase, tmp_path):
    picture = np.asarray(SIGN.picture)
    with tifffile.TiffWriter(tmp_path / "a.tiff") as file:
        file.write(picture, metadata=None)
        file.write(picture[::2, ::2], subfiletype=1, metadata=None)
        file.write(picture.astype(np.uint16) * 257, metadata=None)
        file.write(picture[:150, :, 1], metadata=None)
    with tifffile.TiffFile(erase(tmp_path / "a.tiff")[0]) as file:
        first, deep, grey = (page.asarray() for page in file.pages)
    assert deep.dtype == np.uint16 and SIGN.left(first) < 0.1 and SIGN.left(deep / 257) < 0.1
    assert grey.shape == (150, 240) and grey.min() > 100


def test_the_content_decides_the_format_not_the_suffix(erase, tmp_path):
    SIGN.picture.save(tmp_path / "a.jpg", "PNG")
    assert Image.open(erase(tmp_path / "a.jpg")[0]).format == "PNG"


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (511, 509)])
def test_odd_sizes(erase, tmp_path, shape):
    backdrop(shape).save(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("-5,-5,90,-5,90,30,-5,30")
    for options in ([], ["--polygons", tmp_path / "a.txt"]):
        result, _ = erase(tmp_path / "a.png", "--overwrite", *options)
        assert np.abs(pixels(result) - np.asarray(backdrop(shape), float)).mean() < 4


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.avif"])
def test_animations_are_refused(cli, tmp_path, name):
    SIGN.picture.save(tmp_path / name, save_all=True, append_images=[SIGN.clean])
    code, _, error = cli("erase", tmp_path / name)
    assert code == 1 and "animation" in error and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("side", [18_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(cli, tmp_path, side):
    Image.new("L", (1, 1)).save(file := io.BytesIO(), "PNG")
    header = b"IHDR" + struct.pack(">IIB4x", side, side, 8)
    data = file.getvalue()
    (tmp_path / "a.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    code, _, error = cli("erase", tmp_path / "a.png")
    assert code == 1 and "limit is 300 million pixels" in error and error.count("\n") == 1


def test_transparency_is_never_dropped_silently(cli, tmp_path):
    picture = SIGN.picture.copy()
    picture.putalpha(100)
    picture.save(tmp_path / "a.png")
    code, _, error = cli("erase", tmp_path / "a.png", "-o", tmp_path / "b.jpg")
    assert code == 1 and "transparency" in error
