import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from ctrnet.geometry import (
    Box,
    as_shapes,
    hard_mask,
    outlines,
    soft_mask,
    thickness,
    widen,
    without_repeats,
)
from support import rectangle

polygons = st.lists(st.tuples(*[st.floats(-40, 120)] * 2), min_size=3, max_size=14).map(np.array)


def test_soft_mask_follows_the_papers_formula():
    shrink = 200 * 40 * (1 - 0.95**2) / 480
    width, height = 200 - 2 * shrink, 40 - 2 * shrink
    fade = width * height * (1 - 0.4**2) / (2 * width + 2 * height)
    core = shapely.box(40 + shrink, 40 + shrink, 240 - shrink, 80 - shrink)
    ys, xs = np.mgrid[:120, :280]
    expected = (1 - shapely.distance(core, shapely.points(xs, ys)) / fade).clip(0)
    expected[40:81, 40:241] = 1
    assert (
        np.abs(soft_mask((120, 280), [rectangle(40, 40, 240, 80)]) - expected).max() < 0.75 / fade
    )


@given(st.lists(polygons, max_size=3))
def test_soft_mask_is_the_maximum_over_polygons_and_covers_the_hard_mask(shapes):
    soft = soft_mask((64, 80), shapes)
    assert soft.min() >= 0 and soft.max() <= 1
    assert (soft[hard_mask((64, 80), shapes) > 0] == 1).all()
    each = [np.zeros((64, 80))] + [soft_mask((64, 80), [p]) for p in shapes]
    assert (soft == np.max(each, 0)).all()


def test_winding_and_cropping_do_not_change_the_soft_mask():
    polygon = rectangle(-30, 10, 90, 40)
    whole = soft_mask((100, 200), [polygon + (60, 0)])[:, 60:]
    assert np.allclose(soft_mask((100, 140), [polygon[::-1]]), whole, atol=1e-5)


def test_overlapping_polygons_leave_no_hole():
    assert hard_mask((20, 20), [rectangle(0, 0, 12, 12), rectangle(6, 6, 19, 19)])[9, 9] == 1


@given(st.floats(2, 50), st.floats(1.1, 9), st.floats(0, 6.3))
def test_thickness_is_the_short_side_at_any_angle(height, aspect, angle):
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    assert thickness(rectangle(0, 0, height * aspect, height) @ turn) == pytest.approx(height, 1e-3)


@given(polygons, st.integers(1, 16))
def test_cells_over_a_box_contain_it(polygon, cell):
    box = Box.around(polygon)
    assert box.clip(box.over(cell).times(cell)) == box


@given(st.lists(polygons, max_size=4))
def test_polygons_give_the_same_outlines_together_as_alone(group):
    shapes = as_shapes(group)
    assert shapely.is_valid(shapes).all()
    for polygon, together in zip(group, outlines(shapes), strict=True):
        (alone,) = outlines(as_shapes([polygon]))
        assert [part.tolist() for part in together] == [part.tolist() for part in alone]


def test_each_word_is_widened_by_its_own_height():
    wide = widen([rectangle(0, 0, 100, 10), rectangle(0, 50, 100, 70)], 0.5)
    assert np.allclose([np.ptp(polygon, axis=0) for polygon in wide], [(110, 20), (120, 40)])


def test_repeats_go_and_small_text_inside_large_text_stays():
    word, piece, tiny = rectangle(0, 0, 200, 40), rectangle(0, 0, 50, 40), rectangle(90, 9, 120, 15)
    kept = without_repeats([piece, tiny, word, word + 1])
    assert [id(p) for p in kept] == [id(tiny), id(word)]


def test_a_repeat_is_spared_the_further_test_and_a_failure_covers_nothing():
    word, asked = rectangle(0, 0, 200, 40), []
    polygons = [word, word + 1, word + 2]
    kept = without_repeats(polygons, lambda index: asked.append(index) or index > 0)
    assert asked == [0, 1] and [id(p) for p in kept] == [id(polygons[1])]
