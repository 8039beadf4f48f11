"""Finding text of any size, by running PAN over an image pyramid."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from ctrnet.erasing.doubts import CLEAR
from ctrnet.erasing.maps import Pyramid
from ctrnet.erasing.regions import STRIDE, TINY, Found, find_regions, is_word, score_inside
from ctrnet.erasing.scrutiny import SURE, Scrutiny
from ctrnet.erasing.tiles import Network
from ctrnet.geometry import (
    Box,
    area_of,
    as_shapes,
    hard_mask,
    rescale,
    thickness,
    widen,
    without_repeats,
)

USUAL_SIDE, MAX_SCORE, CERTAIN = 600, 0.85, 0.97
SMALLEST = 4  # letter height, in pixels
SCRAPS = 0.6  # of a blob's area


def _continues(word: np.ndarray, region: np.ndarray) -> bool:
    """Whether a nearby region could be more of a word's line, and not an icon over or under it."""
    height, points = thickness(word), word.astype(np.float32)
    if not 0.65 < height / thickness(region) < 1.5:
        return False
    length = area_of(word) / height
    (dx, dy), centre = cv2.fitLine(points, cv2.DIST_L2, 0, 0.01, 0.01).reshape(2, 2)
    along, across = np.abs(np.array([[dx, dy], [-dy, dx]]) @ (region.mean(0) - centre))
    return bool(length < 2 * height or along > 0.4 * length or across < 0.7 * height)


def _clear_settled(text: np.ndarray, words: list[np.ndarray], edge: float) -> None:
    """Take words out of a coarser map, unless they are mere scraps of its blobs: large letters."""
    if not words:
        return
    settled = hard_mask(text.shape, words) > 0
    blobs = np.asarray(cv2.connectedComponents((text > edge).view(np.uint8))[1], int)
    areas = np.bincount(blobs.ravel())
    covered = np.bincount(blobs[settled], minlength=len(areas)) >= SCRAPS * areas
    text[settled & covered[blobs]] = 0


@dataclass
class PANDetector:
    """Call it with an (H, W, 3) uint8 RGB image for the polygons of its text.

    Attributes:
        network: Gives the maps that `find_regions` takes.
        min_score: The least score of a word, on a level of a photo's usual size.
        caution: How much more is asked for each halving or doubling from there. Mistakes on small
            levels spoil large areas, and large levels offer many chances to make one.
        lone: How much more is asked of a lone character.
        beside: The least score of a region that continues an accepted word.
        confirm_from: Letters this high must show on a neighbouring level too.
        sure: A word with this score is settled: coarser levels, on which lines run together,
            have no say about its area.
        heights: The letter heights that count on each level.
        edge: The text probability at a word's outline.
        margin: Added around each word, in letter heights, for its shadow.
        closer_look: Look again, at a better size, where text is in doubt.
        skim_from: In an image of more pixels, the finest level is searched only near hints.
    """

    network: Network
    min_score: float = 0.55
    caution: float = 0.1
    lone: float = 0.17
    beside: float = 0.5
    confirm_from: float = 20
    sure: float = SURE
    heights: tuple[float, float] = (16, 80)
    edge: float = 0.3
    margin: float = 0.04
    closer_look: bool = True
    skim_from: float = 3e6

    def __call__(self, image: np.ndarray) -> list[np.ndarray]:
        pyramid, top = Pyramid(self.network, image, self.skim_from), 0
        while min(pyramid.image(top).shape[:2]) > self.heights[1]:
            top += 1
        kept, refused = self._closer_look(pyramid) if self.closer_look else ([], [])
        settled = list[np.ndarray]()
        for index in range(top + 1):
            factor, shape, maps = 2**index, pyramid.image(index).shape, pyramid.maps(index).copy()
            lowest = self.heights[0] if index else SMALLEST
            highest = self.heights[1] if index < top else math.inf
            _clear_settled(maps[0], [rescale(p, 1 / STRIDE / factor) for p in settled], self.edge)
            found = [
                Found(polygon, self._agreed(polygon, score, pyramid, index))
                for polygon, score in find_regions(maps, self.edge)
                if lowest <= thickness(polygon) <= highest
            ]
            needed = self._needed(shape, factor)
            large = Box.of(shape).area > 2 * USUAL_SIDE**2
            sure = CERTAIN if large else self.sure  # there, parts of letters pass for words
            accepted, rest = self._accept(found, needed)
            kept += [Found(rescale(p, factor), score) for p, score in accepted]
            refused += [Found(rescale(p, factor), score) for p, score in rest]
            words = [p for p, score in accepted if score >= sure and is_word(p)]
            small = [rescale(p, factor) for p in words if thickness(p) <= 0.7 * self.heights[1]]
            settled += widen(small, 0.2)
        scrutiny, regions = Scrutiny(self.network, image, self.closer_look), kept + refused

        def passes(index: int) -> bool:
            return scrutiny.upholds(regions[index], accepted=index < len(kept))

        return widen(without_repeats([region.polygon for region in regions], passes), self.margin)

    def _agreed(self, polygon: np.ndarray, score: float, pyramid: Pyramid, index: int) -> float:
        """The mean of a score and the better one from the levels above and below.

        Letters are letters at any size. An object tends to pass for one at a single size.
        Small ones have no level above that could see them, so only a closer look can object.
        """
        if thickness(polygon) < self.confirm_from:
            if index or score >= CLEAR or not self.closer_look:
                return score
            closer = score_inside(pyramid.maps(-1)[0], rescale(polygon, 2 / STRIDE))
            return (score + closer) / 2 if closer else score
        others = [other for other in (index - 1, index + 1) if other >= 0]
        seen = (
            score_inside(pyramid.maps(i)[0], rescale(polygon, 2 ** (index - i) / STRIDE))
            for i in others
        )
        return (score + max(seen)) / 2

    def _accept(self, found: list[Found], needed: float) -> tuple[list[Found], list[Found]]:
        """The regions that score enough, with the doubtful ones in their lines; and the rest."""
        accepted, doubtful, rest = [], list[Found](), list[Found]()
        for region in found:
            extra = 0 if is_word(region.polygon) else self.lone
            if region.score >= min(needed + extra, CERTAIN):
                accepted.append(region)
            else:
                (doubtful if region.score >= self.beside else rest).append(region)
        tree = shapely.STRtree(as_shapes([polygon for polygon, _ in accepted if doubtful]))
        for region, shape in zip(doubtful, as_shapes([p for p, _ in doubtful]), strict=True):
            near = tree.query(shape, "dwithin", 0.8 * thickness(region.polygon))
            continues = any(_continues(accepted[i].polygon, region.polygon) for i in near)
            (accepted if continues else rest).append(region)
        return accepted, rest

    def _closer_look(self, pyramid: Pyramid) -> tuple[list[Found], list[Found]]:
        """The small words that are plain at twice the size; and those that nearly are."""
        plain, doubtful = [], []
        for polygon, score in find_regions(pyramid.maps(-1), self.edge):
            height, word = thickness(polygon) / 2, is_word(polygon)
            needed = (self.sure if height < TINY else CLEAR) if word else CERTAIN
            if score >= needed and SMALLEST <= height <= (self.confirm_from if word else TINY):
                plain.append(rescale(polygon, 0.5))
            elif score >= self.sure and height <= self.confirm_from:
                doubtful.append(Found(rescale(polygon, 0.5), score))
        return [Found(polygon, 1) for polygon in widen(plain, 0.06)], doubtful

    def _needed(self, shape: tuple[int, ...], factor: float) -> float:
        octaves = math.log2(math.sqrt(shape[0] * shape[1]) / USUAL_SIDE)
        steps = octaves if octaves > 0 else min(-octaves, math.log2(factor))  # spares thumbnails
        return min(self.min_score + self.caution * steps, MAX_SCORE)
