"""The shipped model for handwriting, as users call it."""

import numpy as np
import pypdfium2
import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont, features

from ctrnet.evaluation.pages import page_counts
from support import pixels, worksheet

PENS = {"blue": (30, 45, 160), "red": (210, 40, 50), "black": (25, 25, 28), "pencil": (125,) * 3}


def assert_blank(page, result):
    counts = page_counts(page.filled, result, page.blank)
    assert np.divide(*counts["ink_left"]) < 0.1 and np.divide(*counts["print_harmed"]) < 0.03


@pytest.mark.parametrize("pen", PENS)
def test_the_pen_goes_and_the_print_stays(cli, tmp_path, pen):
    page = worksheet(PENS[pen])
    Image.fromarray(page.filled).save(path := tmp_path / "page.png")
    assert cli("erase", path, "--model", "document")[0] == 0
    assert_blank(page, pixels(tmp_path / "page.erased.png"))


@pytest.mark.parametrize("pen", ["black", "blue"])
def test_a_dense_scribble_leaves_no_patch(cli, tmp_path, pen):
    blank, random = worksheet().blank, np.random.default_rng(0)
    page, x = Image.fromarray(blank).resize((1600, 1200), Image.NEAREST), np.arange(200, 640, 7)
    turns = np.column_stack([x, x * 0 + 960]) + np.outer(x % 2, (48, 150))
    path = turns + random.normal(0, (4, 16), turns.shape)
    ImageDraw.Draw(page).line(path.ravel().tolist(), PENS[pen], 9)
    page.reduce(4).save(tmp_path / "page.png")
    assert cli("erase", tmp_path / "page.png", "--model", "document")[0] == 0
    wrong = np.abs(pixels(tmp_path / "page.erased.png") - blank.astype(int)).max(2) > 20
    assert wrong[240:280, 55:165].mean() < 0.03


def test_a_blank_page_comes_back_as_it_was(cli, tmp_path):
    blank = worksheet().blank
    Image.fromarray(blank).save(path := tmp_path / "page.png")
    assert cli("erase", path, "--model", "document")[0] == 0
    assert np.abs(pixels(tmp_path / "page.erased.png") - blank.astype(int)).max() <= 25


def test_print_without_handwriting_is_not_called_textless(cli, tmp_path):
    for name in "ab":
        Image.fromarray(worksheet().blank).save(tmp_path / f"{name}.png")
    out = cli("erase", tmp_path, "--model", "document", "-o", tmp_path / "out")[1]
    assert out.count("no handwriting found") == 2 and "2 without handwriting" in out


def test_a_scanned_pdf_comes_back_blank(cli, tmp_path):
    page = worksheet()
    Image.fromarray(page.filled).save(path := tmp_path / "scan.pdf", resolution=144, quality=98)
    assert cli("erase", path, "--model", "document", "--dpi", 144)[0] == 0
    (erased,) = pypdfium2.PdfDocument(tmp_path / "scan.erased.pdf")
    assert_blank(page, np.array(erased.render(scale=2).to_pil().convert("RGB")))


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (33, 17)])
@pytest.mark.parametrize("mode", ["1", "L", "RGBA", "I;16"])
def test_any_shape_and_mode_of_page_is_kept(cli, tmp_path, mode, size):
    Image.fromarray(worksheet().filled).resize(size).convert("L").convert(mode).save(
        path := tmp_path / "page.png"
    )
    assert cli("erase", path, "--model", "document")[0] == 0
    assert pixels(tmp_path / "page.erased.png").shape == pixels(path).shape


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow cannot shape Arabic here")
def test_printed_arabic_stays(cli, tmp_path):
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 26)
    page = Image.new("RGB", (700, 400), "white")
    for y in range(30, 360, 55):
        ImageDraw.Draw(page).text((40, y), "اكتب الجواب الصحيح في المكان المناسب ______", 0, font)
    page.save(path := tmp_path / "page.png")
    assert cli("erase", path, "--model", "document")[0] == 0
    counts = page_counts(np.array(page), pixels(tmp_path / "page.erased.png"), np.array(page))
    assert np.divide(*counts["print_harmed"]) < 0.02
