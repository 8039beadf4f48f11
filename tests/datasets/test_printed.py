import cv2
import numpy as np

from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.printed import printed_page
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import hard_mask


def test_the_polygons_hold_the_ink_and_little_paper(materials):
    fonts, checked = Typefaces(materials["fonts"]), 0
    for seed in range(60):
        image, polygons = printed_page(
            Chance(seed), fonts, Photos(materials["backgrounds"]), (160, 224)
        )
        assert image.shape == (160, 224, 3)
        if (image == 255).mean() > 0.4 and len(polygons) > 30:  # dense, and black on white
            ink, marked = image[..., 0] < 128, hard_mask(image.shape, polygons)
            assert cv2.dilate(marked, np.ones((5, 5)))[ink].mean() > 0.9
            assert ink[marked > 0].mean() > 0.03
            checked += 1
    assert checked > 3
