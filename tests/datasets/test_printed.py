import cv2
import numpy as np

from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.printed import printed_page
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import hard_mask


def test_the_polygons_hold_the_ink_and_little_paper(materials):
    fonts, photos, held = Typefaces(materials["fonts"]), Photos(materials["backgrounds"]), []
    for seed in range(60):
        image, polygons = printed_page(Chance(seed), fonts, photos, (160, 224))
        assert image.shape == (160, 224, 3)
        if (image == 255).mean() > 0.4 and len(polygons) > 30:  # dense, and black on white
            ink, marked = image[..., 0] < 128, hard_mask(image.shape, polygons)
            assert (image[marked > 0] < 255).mean() > 0.15
            held.append(cv2.dilate(marked, np.ones((3, 3)))[ink].mean())
    assert len(held) > 3 and np.median(held) > 0.95  # rules and figures are ink too
