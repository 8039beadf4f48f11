"""Where to look again: a small word may leave only a trace in the map, and be plain when enlarged.

Boxes are in the map's cells.
"""

import cv2
import numpy as np

from ctrnet.erasing.regions import STRIDE, find_regions
from ctrnet.erasing.windows import Settings, plan
from ctrnet.geometry import Box, area_of, thickness

TRACE, HINT, CLEAR = 0.08, 0.15, 0.9  # text probabilities; the last leaves no doubt
SMALL_PRINT = 18  # pixels high
WEAKEST = 0.1  # the least sum of squared probabilities over a trace
MARGIN = 4
USUAL = 128**2  # the area of a photo's map
SHARE = 0.12  # of it, to spend on traces that are not like lines of print


def _small_print(text: np.ndarray) -> list[Box]:
    lines = []
    for polygon, score in find_regions(np.stack([text, 0 * text]), HINT):  # no kernels part them
        height = thickness(polygon)
        long = area_of(polygon) > 2 * max(height, 6) ** 2
        if score < CLEAR and height < SMALL_PRINT and long:
            lines.append(polygon)
    shape = Box.of(text.shape).times(STRIDE).shape
    return [w.box.over(STRIDE) for w in plan(shape, lines, Settings(margin=MARGIN * STRIDE))]


def _traces(text: np.ndarray) -> list[Box]:
    """From the strongest to the weakest, less the rims of clear words."""
    clear = cv2.dilate((text > CLEAR).view(np.uint8), np.ones((5, 5), np.uint8))
    faint = ((text > TRACE) & (clear == 0)).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(faint, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    )
    marked = labels > 0
    strength = np.bincount(np.asarray(labels[marked] - 1, int), text[marked] ** 2)
    ranked = stats[1:][np.argsort(-strength)[: np.count_nonzero(strength > WEAKEST)]]
    return [Box(x, y, x + width, y + height) for x, y, width, height, _ in ranked.tolist()]


def doubts(text: np.ndarray) -> list[Box]:
    """All that is like a line of small print, and as many other traces as are cheap."""
    boxes, budget = _small_print(text), SHARE * min(max(text.size, USUAL), 3 * USUAL)
    for trace in _traces(text):
        box = trace.grow(MARGIN).clip(Box.of(text.shape))
        if box.area <= budget and all(trace.clip(other) != trace for other in boxes):
            boxes.append(box)
            budget -= box.area
    return boxes
