import cv2
import numpy as np

from ctrnet.datasets.captions import captioned
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import hard_mask


def test_the_polygons_hold_the_captions_and_the_label_has_none(materials):
    fonts, slanted = Typefaces(materials["fonts"]), 0
    for seed in range(30):
        scene = captioned(Chance(seed), fonts, np.full((3, 160, 224), 110, np.float32))
        ink = cv2.absdiff(scene.image, scene.label).max(2) > 40
        marked = hard_mask(ink.shape, scene.polygons) > 0
        assert scene.polygons and (ink & ~marked).sum() <= 0.03 * ink.sum()
        assert scene.strokes[marked].mean() > 0.15 and not cv2.Canny(scene.label, 200, 400).any()
        slanted += any(abs(p[0, 1] - p[1, 1]) > 5 for p in scene.polygons)
    assert 2 < slanted < 20
