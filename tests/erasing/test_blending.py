"""Properties of windows and blending, with networks whose answers are known."""

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ctrnet.erasing.blending import Canvas
from ctrnet.erasing.eraser import Eraser
from ctrnet.erasing.tiles import tiles
from ctrnet.erasing.windows import Settings, plan
from ctrnet.geometry import Box, hard_mask, soft_mask

shapes = st.tuples(st.integers(1, 300), st.integers(1, 300))
words = st.lists(
    st.tuples(
        st.integers(-30, 280), st.integers(-30, 280), st.integers(6, 250), st.integers(6, 170)
    ).map(lambda w: np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float) * w[2:] + w[:2]),
    max_size=4,
)
SETTINGS = Settings(max_window=192, grain=False)


def whiten(image, mask, soft_mask):
    weight = (4 * soft_mask).clip(max=1)
    return image + weight * (1 - image), weight


def noise(shape, dtype):
    return np.random.default_rng(0).integers(0, np.iinfo(dtype).max // 2, (*shape, 3), dtype)


@given(shapes, words, st.sampled_from([np.uint8, np.uint16]))
def test_text_is_replaced_and_nothing_outside_the_soft_mask(shape, polygons, dtype):
    before, changed = noise(shape, dtype), np.zeros(shape, np.uint8)
    Eraser(whiten, SETTINGS)(Canvas(after := before.copy(), changed), polygons)
    assert (after[changed == 0] == before[changed == 0]).all()
    assert not changed[soft_mask(shape, polygons) == 0].any()
    inside = cv2.erode(hard_mask(shape, polygons), np.ones((9, 9)), borderValue=0) > 0
    assert (after[inside] > 0.99 * np.iinfo(dtype).max).all()


@given(shapes, words)
def test_a_network_that_changes_nothing_changes_nothing(shape, polygons):
    before = noise(shape, np.uint8)
    idle = Eraser(lambda image, mask, soft_mask: (image, 0 * mask), SETTINGS)
    idle(Canvas(after := before.copy(), np.zeros(shape, np.uint8)), polygons)
    assert (after == before).all()


@given(shapes, words)
def test_only_allowed_pixels_change(shape, polygons):
    before, allowed = noise(shape, np.uint8), noise(shape, np.uint8)[..., 0] % 2
    Eraser(whiten, SETTINGS)(
        Canvas(after := before.copy(), np.zeros(shape, np.uint8), allowed), polygons
    )
    assert (after[allowed == 0] == before[allowed == 0]).all()


@given(shapes, words)
def test_windows_lie_in_the_image_and_hold_their_text(shape, polygons):
    covered = np.zeros(shape, np.uint8)
    for window in plan(shape, polygons, SETTINGS):
        assert window.box.clip(Box.of(shape)) == window.box
        covered[window.box.slices] |= hard_mask(shape, window.polygons)[window.box.slices]
    assert (covered == hard_mask(shape, polygons)).all()


@given(st.tuples(st.integers(1, 2000), st.integers(1, 2000)))
def test_tile_cores_cover_each_pixel_once(shape):
    count = np.zeros(shape, np.uint8)
    for core, tile in tiles(Box.of(shape), 256, 32, 16):
        count[core.slices] += 1
        assert tile.x0 % 16 == tile.y0 % 16 == 0 and max(tile.shape) <= 256 + 16
    assert (count == 1).all()
