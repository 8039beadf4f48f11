import cv2
import numpy as np
import pytest

from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.screens import draw_chart, draw_form, screen
from ctrnet.datasets.screens.board import KINDS, Board
from ctrnet.datasets.screens.forms import Form
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthetic import SyntheticTextDataset
from ctrnet.geometry import Box, hard_mask

SHAPE = (160, 224)


@pytest.fixture
def fonts(materials):
    return Typefaces(materials["fonts"])


def board(seed, fonts):
    return Board(chance := Chance(seed), fonts.pick(chance, "latin"), "latin", SHAPE)


def test_labels_change_only_their_boxes_and_never_cover_each_other(fonts):
    for seed in range(20):
        drawn, covered = board(seed, fonts), np.zeros(SHAPE, np.uint8)
        for _ in range(12):
            drawn.label(drawn.chance.choice(KINDS), drawn.point(), turned=drawn.chance.happens(0.3))
        for label in drawn.labels:
            covered[label.box.clip(drawn.whole).slices] += 1
        written, clean = drawn.pair()
        changed = (written != clean).any(0)
        assert covered.max() == 1 and changed.any()
        assert cv2.dilate(covered, np.ones((1, 3)))[changed].all()  # a screen's colour fringe


@pytest.mark.parametrize("radius", [0, 6, 99])
def test_a_plate_has_sharp_sides_and_round_corners(fonts, radius):
    drawn, box = board(0, fonts), Box(-20, 30, 80, 60)
    drawn.image[:] = 0
    drawn.plate(box, np.full(3, 200), radius)
    plate = drawn.image[..., 0]
    assert (plate[30:60, :60] == 200).all() and plate.sum() == plate[30:60, :80].sum()
    assert (plate[30, 79] == 0) == bool(radius)


def test_dashes_keep_their_rhythm_beyond_the_edge(fonts):
    drawn = board(0, fonts)
    drawn.image[:] = 0
    for box in (Box(-1, 20, 11, 22), Box(30, -1, 31, 11)):
        drawn.dashes(box, np.ones(3), 3, 2)
    rhythm = [1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0]
    assert drawn.image[21, :12, 0].tolist() == drawn.image[:12, 30, 0].tolist() == rhythm


def test_charts_come_with_many_labels_and_with_none(fonts):
    counts = [len(screen(Chance(seed), fonts, SHAPE, draw_chart).polygons) for seed in range(60)]
    assert min(counts) == 0 and max(counts) > 20


@pytest.mark.parametrize("loose", [False, True])
def test_a_forms_polygons_hold_its_text_and_its_rules_stay(fonts, loose):
    ruled = 0
    for seed in range(40):
        scene = screen(Chance(seed), fonts, SHAPE, draw_form, loose)
        ink = cv2.absdiff(scene.image, scene.label).max(2) > 40
        marked = hard_mask(SHAPE, scene.polygons) > 0
        assert (ink & ~marked).sum() <= 0.02 * ink.sum()
        assert (ink & (scene.strokes == 0)).sum() <= 0.02 * ink.sum()
        ruled += cv2.Canny(scene.label, 80, 160)[marked].any()
    assert ruled > 15


def test_a_tables_rows_are_evenly_spaced(fonts):
    ruled = 0
    for seed in range(20):
        drawn, plates = board(seed, fonts), []
        form = Form(drawn)
        drawn.plate = drawn.dashes = lambda box, *_, plates=plates: plates.append(box)
        form.table()
        rules = [box.y0 for box in plates if box.shape[0] == form.rule]
        assert (np.diff(rules) == form.height).all()
        ruled += len(rules) > 2
    assert ruled > 10


@pytest.mark.parametrize("kind", ["forms", "captions"])
def test_other_kinds_take_the_place_of_some_scenes_and_leave_the_rest(materials, kind):
    plain = SyntheticTextDataset(9, size=(64, 64), **materials)
    mixed = SyntheticTextDataset(
        9, print_fonts=materials["fonts"], size=(64, 64), **{kind: 0.3}, **materials
    )
    same = [np.array_equal(plain.scene(n).image, mixed.scene(n).image) for n in range(40)]
    assert 20 < sum(same) < 36
    assert mixed[same.index(False)]["inputs"]["strokes"].shape == (64, 64, 1)
