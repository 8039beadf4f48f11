"""Finding text of any size, by running PAN over an image pyramid."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ctrnet.erasing.regions import STRIDE, find_regions
from ctrnet.erasing.tiles import Network, as_input, is_blank, pad, reduce, tiles
from ctrnet.erasing.windows import Settings, plan
from ctrnet.geometry import Box, as_shape, fill, rescale, thickness, widen, without_repeats

TILE, OVERLAP = 768, 32
USUAL_SIDE, MAX_SCORE = 600, 0.85
SMALLEST, SMALL_PRINT = 4, 18  # letter heights, in pixels
CLEAR = 0.9  # a score that needs no closer look
HINT = 0.15  # the text probability that earns a closer look
WORD_LENGTH = 1.5  # in letter heights; a shorter region is a lone character, or an icon


@dataclass
class PANDetector:
    """Call it with an (H, W, 3) uint8 RGB image for the polygons of its text.

    Attributes:
        network: Gives the maps that `find_regions` takes.
        min_score: The least score of a word, on a level of a photo's usual size.
        caution: How much more is asked for each halving or doubling from there. Mistakes on small
            levels spoil large areas, and large levels offer many chances to make one.
        lone: How much more is asked of a lone character.
        sure: A word with this score is settled: coarser levels, on which lines run together,
            have no say about its area.
        heights: The letter heights that count on each level.
        edge: The text probability at a word's outline.
        margin: Added around each word, in letter heights, for its shadow.
        closer_look: Look again, enlarged, where there may be small print.
        skim_from: In an image of more pixels, the finest level is searched only near hints.
    """

    network: Network
    min_score: float = 0.55
    caution: float = 0.1
    lone: float = 0.1
    sure: float = 0.8
    heights: tuple[float, float] = (16, 80)
    edge: float = 0.35
    margin: float = 0.02
    closer_look: bool = True
    skim_from: float = 3e6

    def __call__(self, image: np.ndarray) -> list[np.ndarray]:
        levels = [image]
        while min(levels[-1].shape[:2]) > self.heights[1]:
            levels.append(reduce(levels[-1], 2))
        coarse = [self._maps(level) for level in levels[1:]]
        skim = coarse and Box.of(image.shape).area > self.skim_from
        finest = self._maps_near_hints(image, coarse[0]) if skim else self._maps(image)

        polygons = self._closer_look(image, finest) if self.closer_look else []
        settled = list[np.ndarray]()
        for index, (level, maps) in enumerate(zip(levels, [finest, *coarse], strict=True)):
            factor = 2**index
            lowest = self.heights[0] if index else SMALLEST
            highest = self.heights[1] if index < len(coarse) else math.inf
            needed = self._needed(level.shape, factor)
            fill(maps[0], [rescale(polygon, 1 / STRIDE / factor) for polygon in settled], 0)
            for polygon, score in find_regions(maps, self.edge):
                height = thickness(polygon)
                is_word = as_shape(polygon).area > WORD_LENGTH * height**2
                if lowest <= height <= highest and score >= needed + (0 if is_word else self.lone):
                    polygons += widen(rescale(polygon, factor), self.margin)
                    if is_word and score >= self.sure and height <= 0.7 * self.heights[1]:
                        settled += widen(rescale(polygon, factor), 0.2)
        return without_repeats(polygons)

    def _maps_near_hints(self, image: np.ndarray, halved: np.ndarray) -> np.ndarray:
        """The maps, computed only where those of the halved image show a trace of text."""
        cells = Box.of(image.shape).over(STRIDE)
        near = cv2.dilate((halved[0] > HINT).view(np.uint8), np.ones((9, 9), np.uint8))
        boxes = [
            Box(x, y, x + width, y + height).times(2).clip(cells)
            for x, y, width, height, _ in cv2.connectedComponentsWithStats(near)[2][1:].tolist()
        ]
        if sum(box.area for box in boxes) > 0.7 * cells.area:
            return self._maps(image)
        maps = np.zeros((len(halved), *cells.shape), np.float32)
        for box in sorted(boxes, key=lambda box: box.area):  # where they overlap, more context wins
            part = self._maps(image[box.times(STRIDE).slices])
            maps[: len(part), *box.slices] = part
        return maps

    def _closer_look(self, image: np.ndarray, maps: np.ndarray) -> list[np.ndarray]:
        """Small print leaves only a faint trace in the maps. Look again, at twice the size."""
        hints, polygons = [], []
        unbroken = np.stack([maps[0], np.zeros_like(maps[0])])  # with no kernels to part them
        for polygon, score in find_regions(unbroken, HINT):
            height = thickness(polygon)
            if (
                score < CLEAR
                and height < SMALL_PRINT
                and as_shape(polygon).area > 2 * max(height, 6) ** 2
            ):
                hints.append(polygon)
        for window in plan(image.shape, hints, Settings(margin=16)):
            crop = cv2.resize(
                image[window.box.slices], None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC
            )
            for polygon, score in find_regions(self._maps(crop), self.edge):
                if score >= self.sure and SMALLEST <= thickness(polygon) / 2 <= SMALL_PRINT:
                    polygons += widen(rescale(polygon, 0.5) + window.box[:2], 0.1)
        return polygons

    def _needed(self, shape: tuple[int, ...], factor: float) -> float:
        octaves = math.log2(math.sqrt(shape[0] * shape[1]) / USUAL_SIDE)
        steps = octaves if octaves > 0 else min(-octaves, math.log2(factor))  # spares thumbnails
        return min(self.min_score + self.caution * steps, MAX_SCORE)

    def _maps(self, image: np.ndarray) -> np.ndarray:
        """(C, H/4, W/4), a tile at a time. Blank tiles, such as sky or paper, are passed over."""
        cells = Box.of(image.shape).over(STRIDE)
        maps = np.zeros((2, *cells.shape), np.float32)
        for core, tile in tiles(cells, TILE // STRIDE, OVERLAP // STRIDE, 32 // STRIDE):
            crop = image[tile.times(STRIDE).slices]
            if tile != cells and is_blank(crop):
                continue
            (output,) = self.network(image=as_input(pad(crop, 32, cv2.BORDER_CONSTANT), 255))
            if len(maps) < output.shape[1]:
                maps = np.zeros((output.shape[1], *cells.shape), np.float32)
            maps[:, *core.slices] = output[0, :, *core.within(tile).slices]
        return maps
