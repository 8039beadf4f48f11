import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrnet import CTRNetError
from ctrnet.datasets.icons import LETTERED, Icons, icons_and_words
from ctrnet.datasets.negatives import add_wires
from ctrnet.datasets.synthesis import Synthesiser
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import hard_mask


def test_only_pictures_at_private_code_points_are_icons(icon_fonts):
    assert [character for _, character in Icons(icon_fonts).glyphs] == ["\ue000"]


def test_names_tell_pictures_from_writing():
    assert all(map(LETTERED.search, ["circle-letter-a", "numeric-7-box", "file-pdf", "hdr-on"]))
    assert not any(map(LETTERED.search, ["wifi", "arrow-up", "map-marker", "account-circle"]))


def test_a_folder_without_icons_is_named(tmp_path):
    with pytest.raises(CTRNetError, match=tmp_path.name):
        Icons([str(tmp_path)])


def test_words_are_marked_and_gone_from_the_label_and_icons_are_neither(materials, icon_fonts):
    icons, synthesiser = Icons(icon_fonts), Synthesiser(**materials, size=(160, 224))
    totals = np.zeros(4)
    for seed in range(20):
        scene = icons_and_words(Chance(seed), icons, synthesiser, seed)
        marked = hard_mask(scene.image.shape, scene.polygons) > 0
        ink, edges = (
            cv2.absdiff(scene.image, scene.label).max(2) > 60,
            cv2.Canny(scene.label, 200, 400),
        )
        totals += ink.sum(), ink[marked].sum(), edges.sum(), edges[marked].sum()
    assert totals[1] > 0.95 * totals[0] > 0 and totals[3] < 0.1 * totals[2]


@given(st.integers(0, 10_000))
def test_wires_leave_most_of_a_picture_in_view(seed):
    add_wires(Chance(seed), image := np.full((320, 320, 3), (1, 254, 1), np.uint8))
    assert 0 < (image != (1, 254, 1)).any(2).mean() < 0.35
