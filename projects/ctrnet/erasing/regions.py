"""From PAN's maps to the outlines of words."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.aggregation import grow_kernels
from ctrnet.geometry import Box, area_of, hard_mask, thickness

STRIDE = 4  # of PAN's maps
EMBEDDING_DISTANCE = 3.0  # PAN's
TINY = 12  # a letter height, in pixels, at which a word's score says little
WORD_LENGTH = 1.5  # in letter heights; a shorter region is a lone character, or an icon


class Found(NamedTuple):
    polygon: np.ndarray
    score: float  # the upper quartile of its text probability


def is_word(polygon: np.ndarray) -> bool:
    return area_of(polygon) > WORD_LENGTH * thickness(polygon) ** 2


def _upper_quartile(values: np.ndarray) -> float:
    return float(np.sort(values)[len(values) * 3 // 4]) if len(values) else 0.0


def score_inside(text: np.ndarray, polygon: np.ndarray) -> float:
    """The score that a region with this outline, in cells, has on a map of text probability."""
    box = Box.around(polygon).clip(Box.of(text.shape))
    return _upper_quartile(text[box.slices][hard_mask(box.shape, [polygon - box[:2]]) > 0])


def _outlines(inside: np.ndarray) -> list[np.ndarray]:
    """The outline of the largest blob. A ring of words gives two halves, which spare its centre."""

    def blobs() -> list[np.ndarray]:
        contours = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return sorted(contours, key=cv2.contourArea, reverse=True)

    found = blobs()[:1]
    if found and cv2.contourArea(found[0]) > 1.15 * cv2.countNonZero(inside):
        inside[:, inside.shape[1] // 2] = 0
        found = blobs()[:2]
    polygons = (cv2.approxPolyDP(contour, 1.0, True)[:, 0] for contour in found)
    return [polygon.astype(float) for polygon in polygons if len(polygon) >= 3]


def find_regions(maps: np.ndarray, edge: float) -> Iterator[Found]:
    """Words, in the pixels of the image that gave the maps.

    Args:
        maps: (2 + C, H/4, W/4): text and kernel probabilities, then any embedding.
        edge: The text probability at a word's outline.
    """
    text = maps[0] > edge
    if not text.any():
        return
    seeds = (text & (maps[1] > 0.5)).view(np.uint8)
    count, kernels = cv2.connectedComponents(seeds, connectivity=4)
    labels = grow_kernels(text, kernels, maps[2:].transpose(1, 2, 0), EMBEDDING_DISTANCE)
    too_thin_for_a_kernel = cv2.connectedComponents((text & (labels == 0)).view(np.uint8))[1]
    labels = np.where(too_thin_for_a_kernel > 0, too_thin_for_a_kernel + count, labels)

    ys, xs = np.nonzero(labels)
    order = np.argsort(labels[ys, xs], kind="stable")
    starts = np.flatnonzero(np.diff(labels[ys, xs][order])) + 1
    for cells in np.split(np.stack([xs, ys], 1)[order], starts):
        if len(cells) < 3:
            continue
        box = Box.around(cells, 1).clip(Box.of(text.shape))
        local, label = labels[box.slices], labels[cells[0, 1], cells[0, 0]]
        own = maps[0][box.slices] * ((local == label) | (local == 0))
        score = _upper_quartile(own[local == label])
        inside = cv2.resize(own, None, fx=STRIDE, fy=STRIDE) > edge
        for polygon in _outlines(inside.view(np.uint8)):
            yield Found(polygon + box.times(STRIDE)[:2], score)
