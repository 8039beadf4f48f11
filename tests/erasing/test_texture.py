"""Borrowed texture, with a network that fills its mask with the mean of the rest."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from skimage.data import gravel

from ctrnet.erasing.blending import Canvas
from ctrnet.erasing.eraser import Eraser
from ctrnet.erasing.pipeline import Pipeline
from ctrnet.erasing.selection import Selection
from ctrnet.erasing.windows import Settings
from ctrnet.geometry import Box
from ctrnet.io.frames import Frame
from support import rectangle


def flat_fill(image, mask, soft_mask):
    mean = (image * (1 - mask)).sum((2, 3), keepdims=True) / max((1 - mask).sum(), 1)
    return image + mask * (mean - image), mask


def stones(shape=(400, 400), dtype=np.uint8):
    grey = gravel()[: shape[0], : shape[1], None].repeat(3, 2)
    return grey.astype(dtype) * (np.iinfo(dtype).max // 255)


def erased(image, word, detector=lambda picture: [], allowed=None):
    """The image with a white bar on it, and with that bar erased; and the changed pixels."""
    before, changed = image.copy(), np.zeros(image.shape[:2], np.uint8)
    before[word.slices] = np.iinfo(image.dtype).max
    canvas = Canvas(before.copy(), changed, allowed)
    Eraser(flat_fill, Settings(), detector)(canvas, [rectangle(*word)])
    return before, canvas.image, changed


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("height", [24, 50])
def test_a_fill_in_gravel_gets_the_gravels_contrast_and_colour(dtype, height):
    image, word = stones(dtype=dtype), Box(101, 171, 301, 171 + height)
    fill = erased(image, word)[1][word.grow(-5).slices]
    assert fill.std() == pytest.approx(image.std(), rel=0.35)
    assert fill.mean() == pytest.approx(image.mean(), rel=0.1)


def test_a_weave_runs_on_through_the_fill():
    y, x = np.indices((400, 400))
    weave = 120 + 35 * np.sin(x / 1.7) + 35 * np.sin(y / 1.3 + x / 5)
    image, word = cv2.merge([weave.astype(np.uint8)] * 3), Box(100, 170, 300, 200)
    inside = word.grow(-4).slices
    assert cv2.absdiff(erased(image, word)[1], image)[inside].mean() < 0.3 * weave.std()


def test_objects_in_a_texture_are_not_copied():
    image, word = 80 + stones() // 3, Box(100, 170, 300, 200)
    for x, y in np.ndindex(6, 2):
        cv2.circle(image, (90 + 45 * x, 140 + 90 * y), 3, (0, 0, 0), -1)
    fill = erased(image, word)[1][word.grow(-4).slices]
    assert fill.std() > 5 and fill.min() > 60


def test_a_plain_sign_in_gravel_stays_plain():
    image, word = stones(), Box(100, 170, 300, 200)
    image[word.grow(30).slices] = 120
    assert erased(image, word)[1][word.slices].std() < 1


def test_nothing_is_borrowed_from_where_the_detector_sees_text():
    word = Box(100, 170, 300, 200)
    after = erased(stones(), word, lambda picture: [rectangle(*Box.of(picture.shape))])[1]
    assert after[word.grow(-5).slices].std() < 6


@settings(max_examples=25)
@given(
    st.tuples(st.integers(1, 300), st.integers(1, 300)),
    st.tuples(st.integers(0, 150), st.integers(0, 150), st.integers(20, 250), st.integers(8, 90)),
)
def test_loans_stay_within_the_allowed_part_of_the_fill(shape, word):
    x, y, width, height = word
    allowed = (np.indices(shape).sum(0) % 50 > 9).view(np.uint8)
    before, after, changed = erased(
        stones(shape), Box(x, y, x + width, y + height), allowed=allowed
    )
    assert not (changed & ~allowed.view(bool)).any()
    assert (after[changed == 0] == before[changed == 0]).all()


def dense_print(size):
    page, letters = Image.new("RGB", (360, 360), (235, 230, 220)), list("abcdeghkmnopqsuE")
    chance = np.random.default_rng(0)
    for y in range(0, 360, size):
        line = "".join(chance.choice(letters, 120))
        ImageDraw.Draw(page).text((0, y), line, (20, 20, 30), ImageFont.load_default(size))
    return np.array(page)


def test_only_the_detector_keeps_dense_print_out_of_a_fill(pipeline):
    page, word = dense_print(12), Box(90, 160, 260, 190)
    inside = word.grow(-5).slices
    assert erased(page, word)[1][inside].std() > 30
    assert erased(page, word, pipeline.detector)[1][inside].std() < 10


@pytest.mark.parametrize("size", [7, 21])
def test_a_word_erased_from_dense_print_is_not_replaced_by_its_neighbours(pipeline, size):
    frame = Frame(cv2.GaussianBlur(dense_print(size), (0, 0), 0.7), "RGB")
    chosen = Selection([rectangle(90, 163, 260, 185)])
    blind = Pipeline(replace(pipeline.eraser, detector=lambda picture: []), pipeline.detector)
    lendless = Pipeline(replace(pipeline.eraser, detector=None), pipeline.detector)
    assert (blind(frame, chosen).frame.pixels == lendless(frame, chosen).frame.pixels).all()
