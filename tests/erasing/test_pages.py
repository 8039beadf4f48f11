"""The handwriting pipeline's own logic, with a network whose answer is known."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrnet.erasing.pages import marked_regions
from ctrnet.erasing.pipeline import pipeline_of
from ctrnet.erasing.selection import Selection
from ctrnet.erasing.windows import Settings
from ctrnet.geometry import Box, hard_mask
from ctrnet.io.frames import Frame


def network(image):
    """Takes mid-grey for handwriting, and black for print."""
    pencil = (np.abs(image.mean(1, keepdims=True) - 0.55) < 0.35).astype(np.float32)
    return np.maximum(image, pencil), pencil


def pipeline(**settings):
    return pipeline_of(network, Settings(**{"whole_page": 10**6, **settings}), None)


BLANK = np.full((200, 320, 3), 255, np.uint8)
BLANK[20:24, 16:300] = 0
FILLED = BLANK.copy()
FILLED[60:68, 40:100] = FILLED[120:180, 200:208] = 128


@pytest.mark.parametrize("settings", [{}, {"max_window": 192}, {"whole_page": 20000}])
def test_only_strokes_change_in_tiles_and_at_half_size(settings):
    erased = pipeline(**settings)(Frame(FILLED, "RGB"))
    assert np.array_equal(erased.frame.pixels, BLANK)
    assert len(erased.polygons) == 2 and not erased.mask[:50].any()


@pytest.mark.parametrize(("letters", "side"), [(24, 960), (60, 480), (100, 240)])
def test_a_page_is_halved_until_its_print_suits_the_network(letters, side):
    page, seen = np.full((960, 960, 3), 240, np.uint8), []
    page[-4:, -4:] = page[:4, :4] = 0  # no blank margins
    for x, y in np.ndindex(6, 6):
        cv2.circle(page, (80 + 150 * x, 80 + 150 * y), letters // 2, (0, 0, 0), 3)

    def watched(image):
        seen.append(image.shape[2:])
        return network(image)

    pipeline_of(watched, Settings(whole_page=10**6, max_window=960), None)(Frame(page, "RGB"))
    assert seen == [(side, side)]


@given(st.integers(0, 500), st.integers(0, 500), st.sampled_from([10**6, 200_000]))
def test_wide_margins_are_not_read_and_change_nothing(top, left, whole_page):
    margins, seen = ((top, 500 - top), (left, 500 - left), (0, 0)), []
    filled, blank = (np.pad(page, margins, "edge") for page in (FILLED, BLANK))

    def watched(image):
        seen.append(image[0, 0].size)
        return network(image)

    erased = pipeline_of(watched, Settings(whole_page=whole_page), None)(Frame(filled, "RGB"))
    assert sum(seen) < 0.25 * filled[..., 0].size * (1 if whole_page == 10**6 else 0.4)
    assert (erased.frame.pixels[filled != blank] > 230).all()


@pytest.mark.parametrize("max_window", [640, 192], ids=["in a margin", "alone in its tile"])
def test_a_faint_thin_line_is_read(max_window):
    page = np.pad(BLANK, ((0, 400), (0, 0), (0, 0)), "edge")
    page[550, 40:200] = 227
    assert pipeline(max_window=max_window)(Frame(page, "RGB")).frame.pixels[550].min() == 255


def test_a_page_without_handwriting_has_no_regions():
    erased = pipeline()(Frame(BLANK, "RGB"))
    assert not erased.polygons and not erased.mask.any()


def test_regions_boxes_and_masks_confine_the_erasing():
    frame, erase = Frame(FILLED, "RGB"), pipeline()
    first, second = erase.detect(frame)
    for selection in (
        Selection(polygons=[first]),
        Selection(keep=[Box.around(second)]),
        Selection(mask=hard_mask(FILLED.shape, [first]) > 0),
    ):
        result = erase(frame, selection).frame.pixels
        assert np.array_equal(result[:100], BLANK[:100])
        assert np.array_equal(result[100:], FILLED[100:])
    assert not erase(frame, Selection(polygons=[])).mask.any()


@pytest.mark.parametrize(
    ("mode", "store"),
    [
        ("L", lambda page: page[..., :1]),
        ("RGB", lambda page: page.astype(np.uint16) * 257),
        ("CMYK", lambda page: np.dstack([0 * page, ~page[..., 0]])),
        ("RGBA", lambda page: np.dstack([0 * page, ~page[..., 0]])),
        ("RGBA", lambda page: np.dstack([page, page[..., 0] | 255])),
    ],
    ids=["grey", "16 bits", "CMYK", "ink on a clear ground", "opaque"],
)
def test_each_way_to_store_a_page_gives_the_blank_one(mode, store):
    assert np.array_equal(pipeline()(Frame(store(FILLED), mode)).frame.pixels, store(BLANK))


@given(st.integers(2, 1500), st.integers(2, 300), st.integers(0, 99))
def test_regions_hold_every_changed_pixel(height, width, seed):
    rng = np.random.default_rng(seed)
    changed = np.zeros((height, width), np.uint8)
    for start, end in rng.integers(0, (width, height), (4, 2, 2)).tolist():
        cv2.line(changed, start, end, 255)
    assert hard_mask(changed.shape, marked_regions(changed))[changed > 0].all()


def test_a_red_pens_haze_goes_with_it_and_red_print_stays():
    blank = np.full((200, 320, 3), (230, 225, 210), np.uint8)
    blank[20:24, 16:300] = blank[106:110, 200:300] = (90, 0, 0)
    blank[150:170, 40:300] = (240, 215, 205)  # a pale pink band, away from the pen
    filled = blank.copy()
    filled[96:106, 40:300] = (240, 220, 205)
    filled[100:102, 40:300] = (200, 80, 90)

    def on_paper(image):
        pen = network(image)[1] * (image[:, 1:2] < 0.5)
        return np.where(pen > 0, np.float32([240, 220, 205])[:, None, None] / 255, image), pen

    erase = pipeline_of(on_paper, Settings(whole_page=10**6, grain=False), None)
    result = erase(Frame(filled, "RGB")).frame.pixels
    assert cv2.absdiff(result, blank)[98:104, 50:170].max() <= 2
    assert np.array_equal(result[:80], blank[:80]) and np.array_equal(result[120:], blank[120:])
    assert np.array_equal(result[107:110, 200:300], blank[107:110, 200:300])


def test_a_tinted_panels_edge_taken_for_a_stroke_does_not_bleach_the_panel():
    page = np.full((200, 320, 3), 255, np.uint8)
    page[100:] = 253, 243, 226

    def mistaken(image):
        edge = np.zeros_like(image[:, :1])
        edge[..., 100:102, :] = 1
        return np.maximum(image, edge), edge

    page[:2, :2] = page[-2:, -2:] = 0  # no blank margins
    erased = pipeline_of(mistaken, Settings(whole_page=10**6), None)(Frame(page, "RGB"))
    assert erased.mask[100].all() and (erased.frame.pixels[102:] == page[102:]).all()
