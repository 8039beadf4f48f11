import cv2
import numpy as np

from ctrnet.datasets.charts import KINDS, Chart, chart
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


def test_a_label_changes_only_its_polygon_and_never_covers_another(materials):
    fonts = Typefaces(materials["fonts"])
    for seed in range(20):
        chance = Chance(seed)
        drawn = Chart(chance, fonts, (120, 160))
        for _ in range(12):
            before, count = drawn.image.copy(), len(drawn.polygons)
            drawn.label(chance.choice(KINDS), drawn.point(), turned=chance.happens(0.3))
            changed = (drawn.image != before).any(2)
            assert hard_mask(changed.shape, drawn.polygons[count:])[changed].all()
            assert not hard_mask(changed.shape, drawn.polygons[:count])[changed].any()
        assert drawn.polygons


def test_charts_come_with_many_labels_and_with_none(materials):
    fonts = Typefaces(materials["fonts"])
    counts = [len(chart(Chance(seed), fonts, (160, 224))[1]) for seed in range(60)]
    assert min(counts) == 0 and max(counts) > 20
