"""Finding text of any size, by running PAN over an image pyramid."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.aggregation import grow_kernels
from ctrnet.erasing.tiles import Network, as_input, pad, reduce, tiles
from ctrnet.geometry import Box, rescale, thickness, without_repeats

STRIDE = 4  # of PAN's maps
TILE, OVERLAP = 768, 32
EMBEDDING_DISTANCE = 3.0  # PAN's
COARSEST_SIDE = 80  # letters as high as such an image are within the network's range


class Found(NamedTuple):
    polygon: np.ndarray
    score: float


@dataclass
class PANDetector:
    """Call it with an (H, W, 3) uint8 RGB image for the polygons of its text.

    Attributes:
        network: Gives (1, 2 + C, H/4, W/4): text and kernel probabilities, then any embedding.
        min_score: The least mean text probability of a region.
        heights: The letter heights that count on each level of the pyramid.
        edge: The text probability at a region's outline.
    """

    network: Network
    min_score: float = 0.8
    heights: tuple[float, float] = (14, 96)
    edge: float = 0.4

    def __call__(self, image: np.ndarray) -> list[np.ndarray]:
        return without_repeats(
            [found.polygon for found in self.candidates(image) if found.score >= self.min_score]
        )

    def candidates(self, image: np.ndarray) -> Iterator[Found]:
        """Regions from the finest level to the coarsest, in the image's coordinates."""
        factor = 1
        while True:
            smaller, last = reduce(image, 2), min(image.shape[:2]) <= COARSEST_SIDE
            for polygon, score in self._regions(self._maps(image, smaller)):
                height = thickness(polygon)
                if height >= (4 if factor == 1 else self.heights[0]) and (
                    last or height <= self.heights[1]
                ):
                    yield Found(rescale(polygon, factor), score)
            if last:
                return
            image, factor = smaller, 2 * factor

    def _maps(self, image: np.ndarray, smaller: np.ndarray) -> np.ndarray:
        """(C, H/4, W/4), a tile at a time."""
        cells = Box.of([-(-side // STRIDE) for side in image.shape[:2]])
        maps = np.zeros((2, *cells.shape), np.float32)
        for core, tile in tiles(cells, TILE // STRIDE, OVERLAP // STRIDE, 32 // STRIDE):
            crop = image[tile.times(STRIDE).slices]
            (output,) = self.network(image=as_input(pad(crop, 32, cv2.BORDER_CONSTANT), 255))
            if len(maps) < output.shape[1]:
                maps = np.zeros((output.shape[1], *cells.shape), np.float32)
            maps[(..., *core.slices)] = output[(0, ..., *core.within(tile).slices)]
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
                    float(own[local == label].mean()),
                )
