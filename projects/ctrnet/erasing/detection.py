"""Finding text of any size, by running PAN over an image pyramid."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.aggregation import grow_kernels
from ctrnet.erasing.tiles import Network, as_input, pad, reduce, tiles
from ctrnet.geometry import Box, as_shape, fill, outlines, rescale, thickness, without_repeats

STRIDE = 4  # of PAN's maps
TILE, OVERLAP = 768, 32
EMBEDDING_DISTANCE = 3.0  # PAN's
USUAL_SIDE, MAX_SCORE = 600, 0.85
LEAST_CONTRAST = 16  # levels, within 6 px


class Found(NamedTuple):
    polygon: np.ndarray
    score: float  # the upper quartile of its text probability


def _is_blank(picture: np.ndarray) -> bool:
    gradient = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return bool(gradient.max() < LEAST_CONTRAST)


@dataclass
class PANDetector:
    """Call it with an (H, W, 3) uint8 RGB image for the polygons of its text.

    Attributes:
        network: Gives (1, 2 + C, H/4, W/4): text and kernel probabilities, then any embedding.
        min_score: The least score of a region, on a level of a photo's usual size.
        caution: How much more is asked for each halving or doubling from there. Mistakes on small
            levels spoil large areas, and large levels offer many chances to make one.
        heights: The letter heights that count on each level.
        edge: The text probability at a region's outline.
    """

    network: Network
    min_score: float = 0.55
    caution: float = 0.1
    heights: tuple[float, float] = (16, 80)
    edge: float = 0.45
    sure: float = 0.8
    hmax: float = 56
    aspect: float = 1.5
    pad: float = 0.2
    lone: float = 0.1
    grow: float = 0.05

    def __call__(self, image: np.ndarray) -> list[np.ndarray]:
        polygons, settled = [], list[np.ndarray]()
        for level in itertools.count():
            last = min(image.shape[:2]) <= self.heights[1]
            octaves = math.log2(math.sqrt(image.shape[0] * image.shape[1]) / USUAL_SIDE)
            steps = octaves if octaves > 0 else min(-octaves, level)
            needed = min(self.min_score + self.caution * steps, MAX_SCORE)
            lowest, highest = self.heights[0] if level else 4, math.inf if last else self.heights[1]
            smaller = reduce(image, 2)
            maps, cell = self._maps(image, smaller), STRIDE * 2**level
            fill(maps[0], [rescale(polygon, 1 / cell) for polygon in settled], 0)
            for polygon, score in self._regions(maps):
                height = thickness(polygon)
                shape = as_shape(rescale(polygon, 2**level))
                length = shape.area / max(height * 2**level, 1) ** 2  # in letter heights
                if score < needed + self.lone * (length < 1.5) or not lowest <= height <= highest:
                    continue
                polygons += outlines(
                    shape.buffer(self.grow * height * 2**level, join_style="mitre", mitre_limit=1.5)
                )
                if score >= self.sure and height <= self.hmax and length > self.aspect:
                    settled += outlines(shape.buffer(self.pad * height * 2**level, quad_segs=2))
            if last:
                break
            image = smaller
        return without_repeats(polygons)

    def _maps(self, image: np.ndarray, smaller: np.ndarray) -> np.ndarray:
        """(C, H/4, W/4), a tile at a time. Blank tiles, such as sky or paper, are passed over."""
        cells = Box.of(image.shape).over(STRIDE)
        maps = np.zeros((2, *cells.shape), np.float32)
        for core, tile in tiles(cells, TILE // STRIDE, OVERLAP // STRIDE, 32 // STRIDE):
            if tile != cells and _is_blank(smaller[tile.times(STRIDE // 2).slices]):
                continue
            crop = image[tile.times(STRIDE).slices]
            (output,) = self.network(image=as_input(pad(crop, 32, cv2.BORDER_CONSTANT), 255))
            if len(maps) < output.shape[1]:
                maps = np.zeros((output.shape[1], *cells.shape), np.float32)
            maps[:, *core.slices] = output[0, :, *core.within(tile).slices]
        return maps

    def _regions(self, maps: np.ndarray) -> Iterator[Found]:
        text = maps[0] > self.edge
        if not text.any():
            return
        count, kernels = cv2.connectedComponents(
            (text & (maps[1] > 0.5)).view(np.uint8), connectivity=4
        )
        labels = grow_kernels(text, kernels, maps[2:].transpose(1, 2, 0), EMBEDDING_DISTANCE)
        _, thin = cv2.connectedComponents(
            (text & (labels == 0)).view(np.uint8)
        )  # too thin for a kernel
        labels = np.where(thin > 0, thin + count, labels)

        ys, xs = np.nonzero(labels)
        order = np.argsort(labels[ys, xs], kind="stable")
        starts = np.flatnonzero(np.diff(labels[ys, xs][order])) + 1
        for cells in np.split(np.stack([xs, ys], 1)[order], starts):
            if len(cells) < 3:
                continue
            box = Box.around(cells, 1).clip(Box.of(text.shape))
            local, label = labels[box.slices], labels[cells[0, 1], cells[0, 0]]
            own = maps[0][box.slices] * ((local == label) | (local == 0))
            fine = cv2.resize(own, None, fx=STRIDE, fy=STRIDE) > self.edge
            contours = cv2.findContours(
                fine.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
            )[0]
            if (
                contours
                and len(polygon := cv2.approxPolyDP(max(contours, key=cv2.contourArea), 1.0, True))
                >= 3
            ):
                yield Found(
                    polygon[:, 0] + np.array(box[:2], float) * STRIDE,
                    float(np.sort(own[local == label])[len(cells) * 3 // 4]),
                )
