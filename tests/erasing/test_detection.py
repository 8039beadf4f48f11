"""Detection's own logic, with maps whose answer is known."""

import textwrap

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from ctrnet.erasing.detection import PANDetector
from ctrnet.erasing.doubts import SHARE, doubts
from ctrnet.erasing.regions import Found, find_regions
from ctrnet.erasing.scrutiny import SIDE, Scrutiny
from ctrnet.geometry import Box, hard_mask, thickness
from ctrnet.io.images import read_frame
from support import ROOT, rectangle


def test_kernels_part_lines_that_touch():
    maps = np.zeros((2, 30, 60), np.float32)
    maps[0, 5:21, 5:55] = maps[1, 7:11, 7:53] = maps[1, 15:19, 7:53] = 1
    assert [round(thickness(found.polygon) / 4) for found in find_regions(maps, 0.5)] == [8, 8]


def test_a_ring_of_words_spares_its_centre():
    ring = cv2.circle(np.zeros((64, 64), np.float32), (32, 32), 22, 1, 6)
    mask = hard_mask(
        (256, 256), [found.polygon for found in find_regions(np.stack([ring, ring]), 0.5)]
    )
    assert not mask[90:166, 90:166].any() and mask[2::4, 2::4][ring > 0].mean() > 0.95


def test_lines_that_run_together_on_a_coarse_level_stay_apart():
    def network(image):
        cells = cv2.resize(image[0, 0], None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return [np.stack([cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((3, 3)))] * 2)[None]]

    image = np.zeros((512, 512, 3), np.uint8)
    for top in (128, 168, 208):
        image[top : top + 24, 64:448] = 255
    heights = [thickness(polygon) for polygon in PANDetector(network)(image)]
    assert len(heights) == 3 and max(heights) < 30


def test_a_large_image_is_searched_finely_only_near_text_and_gives_the_same():
    seen = []

    def network(image):
        seen.append(image[0, 0].size)
        return brightness(image)

    image = (
        np.random.default_rng(0).integers(0, 35, (300, 400, 3), np.uint8).repeat(2, 0).repeat(2, 1)
    )
    image[301:309, 500:700] = image[0:40, 0:200] = 255
    skimmed = PANDetector(network, skim_from=1e5)(image)
    work, seen[:] = sum(seen), []
    full = PANDetector(network)(image)
    assert len(full) == 2 and work < sum(seen) / 2
    assert np.array_equal(hard_mask(image.shape, skimmed), hard_mask(image.shape, full))


def brightness(image):
    cells = cv2.resize(image[0, 0], None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return [np.stack([cells] * 2)[None]]


def contrast(image):
    return brightness(abs(image - np.median(image)))


def is_view(image):
    """Scrutiny's views have the size of a level of these tests' pyramids, but taller shapes."""
    bright = abs(image - np.median(image))[0, 0] > 0.5
    return image.shape[2] == SIDE and bright.any(1).sum() > 36


def test_what_shows_on_one_level_alone_is_no_text():
    def at_one_size(image):
        return [brightness(image)[0] * (image.shape[2] == 256)]

    image = np.zeros((512, 512, 3), np.uint8)
    image[128:192, 32:480] = 255  # too long to be tested in negative
    assert len(PANDetector(brightness)(image)) == 1 and not PANDetector(at_one_size)(image)


def test_a_large_short_region_must_be_text_in_negative_too():
    image = np.zeros((512, 512, 3), np.uint8)
    image[192:320, 128:384] = 255
    assert len(PANDetector(contrast)(image)) == 1 and not PANDetector(brightness)(image)


@pytest.mark.parametrize(
    ("network", "close", "closer_look", "found"),
    [
        (contrast, 1, True, 1),
        (contrast, 0.7, True, 0),
        (brightness, 1, True, 0),
        (contrast, 1, False, 0),
    ],
)
def test_a_refused_region_goes_if_it_is_plain_alone_and_in_negative(
    network, close, closer_look, found
):
    def scaled(image):
        return [network(image)[0] * (close if is_view(image) else 0.45)]

    image = np.zeros((512, 512, 3), np.uint8)
    image[192:240, 128:256] = 255
    assert len(PANDetector(scaled, closer_look=closer_look)(image)) == found


@pytest.mark.parametrize(("far", "close", "found"), [(0.75, 0.6, 1), (0.75, 0.3, 0), (0.9, 0.3, 1)])
def test_a_barely_accepted_region_stays_if_it_is_no_text_alone(far, close, found):
    def network(image):
        return [contrast(image)[0] * (close if is_view(image) else far)]

    image = np.zeros((512, 512, 3), np.uint8)
    image[192:224, 128:256] = 255
    assert len(PANDetector(network)(image)) == found


@given(st.integers(0, 280), st.integers(0, 180), st.integers(13, 150), st.floats(1, 12))
def test_a_view_of_any_region_is_small_and_shows_it(x, y, height, length):
    shapes, image = [], np.zeros((200, 300, 3), np.uint8)
    polygon = rectangle(x, y, min(x + round(height * length), 299), min(y + height, 199))
    image[hard_mask(image.shape, [polygon]) > 0] = 255

    def network(image):
        shapes.append(image.shape[2:])
        return brightness(image)

    assert Scrutiny(network, image, True).score(polygon, 42, False) > 0.9
    assert len(shapes) == 1 and max(shapes[0]) <= SIDE


@pytest.mark.parametrize(
    ("close", "verdict", "views"), [(1, True, 1), (0.5, True, 2), (0, False, 2)]
)
def test_no_view_is_computed_once_the_answer_is_known(close, verdict, views):
    calls = []

    def network(image):
        calls.append(image)
        return [np.full((1, 2, SIDE // 4, SIDE // 4), close, np.float32)]

    scrutiny = Scrutiny(network, np.zeros((512, 512, 3), np.uint8), True)
    assert scrutiny.upholds(Found(rectangle(99, 99, 299, 119), 0.7), accepted=True) == verdict
    assert len(calls) == views


def test_a_doubtful_character_goes_only_with_the_word_beside_it():
    image = np.zeros((512, 512, 3), np.uint8)
    image[96:120, 64:256] = 255
    image[96:120, 272:296] = image[400:424, 272:296] = image[132:156, 148:172] = 160
    mask = hard_mask(image.shape, PANDetector(brightness, closer_look=False)(image))
    assert mask[108, 284] and not mask[412, 284] and not mask[144, 160]


def seen_as(far, close):
    """A network that scores a bar one way in a whole 512² image, and another in crops."""

    def network(image):
        return [contrast(image)[0] * (far if image.shape[2:] == (512, 512) else close)]

    return network


@pytest.mark.parametrize(
    ("far", "close", "length", "found"),
    [(0.1, 1, 64, 1), (0.1, 0.7, 64, 0), (0.1, 1, 16, 0), (0.7, 0.7, 64, 1), (0.7, 0.1, 64, 0)],
)
def test_a_closer_look_settles_small_doubtful_words(far, close, length, found):
    image = np.zeros((512, 512, 3), np.uint8)
    image[96:112, 64 : 64 + length] = 255
    detector = PANDetector(seen_as(far, close), heights=(24, 80))
    assert len(detector(image)) == found


@given(st.integers(1, 300), st.integers(1, 300), st.integers(0, 99))
def test_doubts_lie_in_the_map_and_specks_cost_little(height, width, seed):
    specks = np.random.default_rng(seed).random((height, width)) < 0.01
    text = 0.14 * cv2.dilate(specks.astype(np.float32), np.ones((3, 3)))
    boxes = doubts(text)
    assert all(box.area and box.clip(Box.of(text.shape)) == box for box in boxes)
    assert sum(box.area for box in boxes) <= SHARE * max(text.size, 128**2)


def test_lone_digits_and_letters_in_a_chart_are_found(pipeline):
    pictures = []
    for colour in ("black", "none"):
        figure = Figure()
        axes = figure.subplots()
        axes.bar(list("ABCDEF"), [3, 7, 2, 8, 5, 6])
        axes.tick_params(labelcolor=colour)
        (canvas := FigureCanvasAgg(figure)).draw()
        pictures.append(np.array(canvas.buffer_rgba())[..., :3].copy())
    ink = cv2.absdiff(*pictures).max(2) > 60
    assert hard_mask(ink.shape, pipeline.detector(pictures[0]))[ink].mean() > 0.9


@pytest.mark.parametrize("size", [12, 20])
def test_the_middle_of_a_page_is_found(pipeline, size):
    page = Image.new("RGB", (640, 480), "white")
    prose = textwrap.fill(" ".join((ROOT / "LICENSE").read_text().split()), 1200 // size)
    ImageDraw.Draw(page).text((15, 10), prose, "black", ImageFont.load_default(size), spacing=3)
    image = np.array(page)
    found = hard_mask(image.shape, pipeline.detector(image))
    assert found[image[..., 0] < 128].mean() > 0.97


def test_the_demo_loses_its_captions_and_keeps_its_cup(pipeline):
    erased = pipeline(read_frame(ROOT / "demo/cafe.jpg"))
    assert len(erased.polygons) >= 4 and not erased.mask[70:300, 220:440].any()


@pytest.mark.parametrize("size", [16, 32, 64, 200])
@pytest.mark.parametrize("word", ["OK", "Sale", "2019"])
def test_a_word_that_fills_its_picture_is_found(pipeline, word, size):
    font = ImageFont.load_default(size)
    picture = Image.new("RGB", (round(font.getlength(word)) + size, 2 * size), "white")
    ImageDraw.Draw(picture).text((size / 2, size), word, "navy", font, "lm")
    image = np.array(picture)
    assert hard_mask(image.shape, pipeline.detector(image))[image[..., 0] < 128].mean() > 0.9
