import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ctrnet.datasets.clipart import ClipArt
from ctrnet.datasets.negatives import add_drawings, strange_view
from ctrnet.datasets.pages import figures
from ctrnet.datasets.pages.sheet import Sheet
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance


@given(st.integers(0, 10_000), st.floats(10, 300))
def test_a_drawing_has_about_its_size_and_no_colour_from_its_clear_ground(clipart, seed, side):
    drawing = ClipArt(clipart).pick(Chance(seed), side)
    assert 0.7 * side <= max(drawing.shape[:2]) <= 1.3 * side
    assert drawing[..., :3].max() == 120 and 0.7 < drawing[..., 3].mean() / 255 < 0.85


@given(st.integers(0, 10_000), st.tuples(st.integers(32, 200), st.integers(32, 200)))
def test_drawings_and_strange_views_fit_any_picture(materials, clipart, seed, shape):
    picture = strange_view(chance := Chance(seed), Photos(materials["backgrounds"]), shape)
    add_drawings(chance, picture, ClipArt(clipart))
    assert picture.shape == (3, *shape) and picture.min() > -0.01 and picture.max() < 255.01


@given(st.integers(0, 10_000), st.integers(-20, 80), st.integers(-20, 80))
def test_an_illustration_is_printed_in_its_place_even_across_an_edge(clipart, seed, x, y):
    figures.illustration(Chance(seed), sheet := Sheet(100, 100, 24, 1), x, y, 50, ClipArt(clipart))
    rows, columns = np.nonzero(sheet.plates[0] | ~sheet.art.min(2))
    assert y <= rows.min() and rows.max() < y + 50 and x <= columns.min() and columns.max() < x + 65
