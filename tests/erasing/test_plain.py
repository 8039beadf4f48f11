"""Words on one exact colour, which are painted over without the network."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mmengine import Config
from PIL import Image, ImageDraw, ImageFont

from ctrnet.erasing.blending import Canvas
from ctrnet.erasing.eraser import Eraser
from ctrnet.erasing.plain import wipe
from ctrnet.erasing.windows import Settings
from support import ROOT, rectangle

WORD = rectangle(46, 50, 190, 84)  # its letters are in rows 55 to 78
colours = st.tuples(*[st.integers(70, 255)] * 3)


def written(clean, text="PIN 4096."):
    picture = Image.fromarray(clean)
    ImageDraw.Draw(picture).text((50, 48), text, (0, 0, 30), ImageFont.load_default(30))
    return np.array(picture)


def sheet(colour=(250, 240, 220)):
    return np.full((128, 256, 3), colour, np.uint8)


def canvas_of(image, allowed=None):
    return Canvas(image.copy(), np.zeros(image.shape[:2], np.uint8), allowed)


@given(colours, st.sampled_from([np.uint8, np.uint16]), st.integers(0, 46), st.integers(0, 50))
def test_the_colour_comes_back_exactly_even_at_an_edge(colour, dtype, x, y):
    clean, image = (
        picture[y:, x:].astype(dtype) * (np.iinfo(dtype).max // 255)
        for picture in (sheet(colour), written(sheet(colour)))
    )
    assert wipe(canvas := canvas_of(image), WORD - (x, y))
    assert np.array_equal(canvas.image, clean)
    assert canvas.changed[(image != clean).any(2)].all()


def test_a_rule_that_grazes_the_polygon_stays():
    clean = sheet()
    clean[82] = clean[:, 47] = 90
    assert wipe(canvas := canvas_of(written(clean)), WORD)
    assert np.array_equal(canvas.image, clean)


@pytest.mark.parametrize(
    "draw",
    [
        lambda clean: cv2.line(clean, (0, 70), (255, 70), (90,) * 3),
        lambda clean: cv2.line(clean, (50, 81), (185, 81), (90,) * 3),
        lambda clean: cv2.rectangle(clean, (150, 56), (180, 80), (200, 0, 0), -1),
        lambda clean: cv2.circle(clean, (160, 67), 19, (90,) * 3),
        lambda clean: cv2.subtract(clean, np.indices(clean.shape, np.uint8).sum(0, np.uint8) % 2),
        lambda clean: clean * (np.indices((128, 256, 1)) % 6).any(0),
        lambda clean: (
            clean * ((np.arange(128) != 86)[:, None] | (np.arange(256) % 9 > 4))[..., None]
        ),
    ],
    ids=["rule", "blank", "plate", "ring", "texture", "halftone", "dashes"],
)
def test_anything_else_among_the_letters_is_left_to_the_network(draw):
    image = written(draw(sheet()), "PIN")
    assert not wipe(canvas := canvas_of(image), WORD)
    assert np.array_equal(canvas.image, image) and not canvas.changed.any()


def test_a_heavy_letter_is_not_taken_for_the_background():
    image = cv2.rectangle(sheet(), (50, 50), (80, 90), (0, 0, 0), 12)
    assert not wipe(canvas_of(image), rectangle(44, 44, 86, 96))


def test_only_allowed_pixels_change():
    image, allowed = written(sheet()), np.zeros((128, 256), np.uint8)
    allowed[:, :100] = 1
    assert wipe(canvas := canvas_of(image, allowed), WORD)
    assert np.array_equal(canvas.image, np.hstack([sheet()[:, :100], image[:, 100:]]))
    assert not canvas.changed[:, 100:].any()


@pytest.mark.parametrize(("model", "calls"), [("lite", 0), ("ctrnet", 1)])
def test_the_papers_network_is_shown_plain_words_too(model, calls):
    erasing = Config.fromfile(ROOT / f"configs/_base_/models/{model}.py").model.erasing
    seen = []

    def network(image, mask, **_):
        seen.append(image)
        return image, 0 * mask

    Eraser(network, Settings(**{**erasing, "rtv": False}))(canvas_of(written(sheet())), [WORD])
    assert len(seen) == calls
