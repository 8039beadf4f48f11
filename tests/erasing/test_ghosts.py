"""Fills on flat and smooth backgrounds, with a network that leaves a known ghost."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from ctrnet.erasing.blending import Canvas
from ctrnet.erasing.eraser import Eraser
from ctrnet.erasing.ghosts import flat_colours
from ctrnet.erasing.tiles import reduce
from ctrnet.erasing.windows import Settings
from ctrnet.io.frames import Frame
from support import rectangle

SHAPE, GHOST = (128, 256), 3
Y, X = np.mgrid[: SHAPE[0], : SHAPE[1]]
colours = st.tuples(*[st.integers(70, 240)] * 3)


def letters():
    picture = Image.new("L", SHAPE[::-1])
    ImageDraw.Draw(picture).text((50, 48), "PIN 4096", 255, ImageFont.load_default(30))
    return np.asarray(picture) > 60


def erased(clean, dtype=np.uint8, factor=1):
    """Each pixel's error, in 8-bit levels, after a network whose strokes are `GHOST` off."""
    unit, strokes = np.iinfo(dtype).max // 255, cv2.dilate(letters().view(np.uint8), None)
    clean = np.rint(clean).astype(dtype).repeat(factor, 0).repeat(factor, 1) * unit
    fill = (reduce(clean, factor) / unit + GHOST).transpose(2, 0, 1).astype(np.float32) / 255
    gate = strokes.astype(np.float32)[None, None]
    image = clean * ~letters().repeat(factor, 0).repeat(factor, 1)[..., None]
    settings = Settings(margin=256, grain=False, wipe=False)  # one window lines the fill up
    eraser = Eraser(lambda image, **_: (image + gate * (fill - image), gate), settings)
    eraser(
        Canvas(image, np.zeros(image.shape[:2], np.uint8)), [rectangle(46, 50, 190, 84) * factor]
    )
    return (image.astype(float) - clean) / unit


@given(colours, st.sampled_from([np.uint8, np.uint16]), st.sampled_from([1, 2]))
def test_a_flat_colour_comes_back_exactly(colour, dtype, factor):
    assert not erased(np.full((*SHAPE, 3), colour), dtype, factor).any()


@given(colours, colours, st.sampled_from([1, 2]))
def test_so_do_two_with_an_edge_under_the_text(left, right, factor):
    wrong = erased(np.where(X[..., None] < 120, left, right), factor=factor).any(2)
    assert not wrong[:, : 115 * factor].any() and not wrong[:, 125 * factor :].any()


@pytest.mark.parametrize(
    "shade",
    [80 + 0.5 * X + 0.2 * Y, 220 - ((X - 128) ** 2 + (Y - 64) ** 2) / 300],
    ids=["even", "round"],
)
def test_a_gradient_keeps_no_trace_of_the_letters(shade):
    error = erased(np.dstack([shade] * 3))[..., 0]
    between = (cv2.dilate(letters().view(np.uint8), None, iterations=3) > 0) & ~letters()
    assert abs(error[letters()].mean() - error[between].mean()) < 0.3
    assert np.abs(error).max() <= GHOST


@pytest.mark.parametrize("contrast", [14, 60])
def test_a_rule_runs_on_through_the_text(contrast):
    clean = np.full((*SHAPE, 3), 240)
    clean[70] -= contrast
    error = erased(clean)
    assert np.abs(error[70]).max() <= GHOST and not np.delete(error, 70, 0).any()


@pytest.mark.parametrize("sigma", [1.5, 4])
def test_grain_between_the_strokes_stays(sigma):
    error = erased(150 + np.random.default_rng(0).normal(0, sigma, (*SHAPE, 1)).repeat(3, 2))
    assert not error[cv2.dilate(letters().view(np.uint8), None) == 0].any()


def test_like_tints_are_flat_colours_and_the_steps_of_a_gradient_are_not():
    tints, steps = np.repeat([250.0, 255, 0], [100, 280, 20]), np.repeat(np.arange(100.0, 108), 50)
    assert [c[0] for c in flat_colours(np.stack([tints] * 3, 1))] == [255, 250]
    assert not flat_colours(np.stack([steps] * 3, 1))


@pytest.mark.parametrize("size", [14, 26, 90])
@pytest.mark.parametrize(
    "paper, ink", [("white", "black"), ("#202c33", "#e9edef"), ("#f06", "white")]
)
def test_the_shipped_networks_leave_one_colour_of_a_screenshot(pipeline, size, paper, ink):
    picture = Image.new("RGB", (size * 14, size * 5), paper)
    text, font = "Card 4111 2093\nBaker Street", ImageFont.load_default(size)
    ImageDraw.Draw(picture).text((size * 2, size), text, ink, font)
    result = pipeline(Frame(np.array(picture), "RGB")).frame.pixels
    assert (result == picture.getpixel((0, 0))).all()
