import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import ctrnet
from ctrnet.io.polygons import format_polygons
from support import backdrop, pixels, region, sign

SIGN = sign()


def test_a_photo_is_erased_beside_itself(cli, photo):
    code, out, _ = cli("erase", photo, "--compare")
    result = pixels(photo.with_name("photo.erased.png"))
    assert code == 0 and "regions" in out and SIGN.left(result) < 0.06
    assert (
        pixels(photo.with_name("photo.erased.compare.png")) == np.hstack([SIGN.picture, result])
    ).all()


def test_a_photo_without_text_comes_back_byte_for_byte(cli, tmp_path):
    backdrop((200, 300)).save(tmp_path / "a.jpg")
    code, out, _ = cli("erase", tmp_path / "a.jpg")
    assert code == 0 and "no text" in out
    assert (tmp_path / "a.erased.jpg").read_bytes() == (tmp_path / "a.jpg").read_bytes()


@pytest.mark.parametrize("option", ["--box", "--keep", "--polygons", "--mask", "--invert-mask"])
def test_each_way_to_choose_the_first_word_leaves_the_second(cli, photo, tmp_path, option):
    for name in ("marks", "masks", "inverted"):
        (tmp_path / name).mkdir()
    (tmp_path / "marks/gt_photo.txt").write_bytes(format_polygons(SIGN.polygons[:1]))
    mask = region(SIGN.polygons[0], (160, 240))
    Image.fromarray(mask).save(tmp_path / "masks/photo.png")
    Image.fromarray(~mask).save(tmp_path / "inverted/photo.png")
    values = {
        "--box": ["0,0,240,80"],
        "--keep": ["0,80,240,160"],
        "--polygons": [tmp_path / "marks"],
        "--mask": [tmp_path / "masks"],
        "--invert-mask": ["--mask", tmp_path / "inverted/photo.png"],
    }
    assert cli("erase", photo, "-o", tmp_path / "b.png", option, *values[option])[0] == 0
    result = pixels(tmp_path / "b.png")
    assert SIGN.left(result, 0) < 0.06 and (result[80:] == np.asarray(SIGN.picture)[80:]).all()
    if "mask" in option:
        assert (result[~mask] == np.asarray(SIGN.picture)[~mask]).all()


def test_a_mask_of_the_strokes_alone_works(cli, photo, tmp_path):
    Image.fromarray((np.asarray(SIGN.picture) != SIGN.clean).any(2)).save(tmp_path / "m.png")
    cli("erase", photo, "-o", tmp_path / "b.png", "--mask", tmp_path / "m.png")
    assert SIGN.left(pixels(tmp_path / "b.png")) < 0.1


def test_saved_polygons_give_the_same_result(cli, photo, tmp_path):
    cli("erase", photo, "-o", tmp_path / "one", "--save-polygons")
    cli("erase", photo, "-o", tmp_path / "two", "--polygons", tmp_path / "one")
    assert (pixels(tmp_path / "one/photo.png") == pixels(tmp_path / "two/photo.png")).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--box", "1,2,3"], "X0,Y0,X1,Y1"),
        (["--box", "900,900,999,999"], "outside"),
        (["--keep", "a,b,c,d"], "--keep"),
        (["--format", "xyz"], "xyz"),
        (["--model", "nothing"], "no such weights"),
        (["--model", "pan_lite"], "PANet"),
        (["--detector", "lite"], "CTRNet"),
        (["--detector", "nothing"], "nothing"),
        (["--device", "nothing"], "device"),
        (["--polygons", "nothing"], "no such file"),
        (["--invert-mask"], "no mask"),
        (["--mask", ".", "--polygons", "."], "not both"),
    ],
)
def test_a_bad_option_gets_one_line(cli, photo, arguments, cause):
    code, _, error = cli("erase", photo, *arguments)
    assert code != 0 and cause in error and error.count("\n") == 1
    assert list(photo.parent.iterdir()) == [photo]


def test_fast_reaches_the_pipeline_from_both_interfaces(cli, tmp_path):
    large = sign((240, 480), (("COFFEE", 30, 60, 78),))  # a size that only --fast quarters
    large.picture.save(source := tmp_path / "large.png")
    for name, options in (("usual.png", []), ("fast.png", ["--fast"])):
        assert cli("erase", source, "-o", tmp_path / name, *options)[0] == 0
    fast = pixels(tmp_path / "fast.png")
    assert large.left(fast) < 0.1 and (fast != pixels(tmp_path / "usual.png")).any()
    (prediction,) = ctrnet.TextRemovalInferencer(fast=True)(source)["predictions"]
    assert (prediction["image"][..., ::-1] == fast).all()


def test_a_bad_path_gets_one_line(cli, tmp_path):
    assert cli("erase", tmp_path / "x.jpg") == (
        1,
        "",
        f"ctrnet: {tmp_path}/x.jpg: no such file or folder\n",
    )
    assert cli("erase", tmp_path) == (1, "", f"ctrnet: {tmp_path}: no images in this folder\n")


def test_erasing_imports_no_pytorch_and_help_imports_no_numpy(pipeline, photo):
    script = (
        "import sys; from ctrnet.cli import main; assert 'numpy' not in sys.modules\n"
        "assert main(['erase', '--device=cpu', sys.argv[1]]) == 0 and 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script, photo]).returncode == 0
