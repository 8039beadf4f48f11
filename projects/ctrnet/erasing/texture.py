"""Texture for the fill of heavy letters, borrowed from nearby.

A network trained on pixel errors blurs what it cannot know. Its fill keeps the colours and the
large shapes; grass, bark, bricks or weave is taken from the picture itself, a square at a time
from the rim inwards, so that each continues those before it. A wrong loan is worse than a blur,
so a square takes one only from a place that has its colours and its roughness throughout.

Sizes are in the network's pixels, and contrasts in 8-bit levels.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.blending import Canvas
from ctrnet.erasing.gaps import CELL, Gap, roughness
from ctrnet.erasing.tiles import Detector, reduce
from ctrnet.geometry import Box, hard_mask
from ctrnet.io.frames import to_8_bits

CORE, FADE = 16, 4  # a loan's side, and the rim in which it fades out
REACH = 80  # how far away it may come from
SHAPES = 5.0  # the blur that parts a picture's shapes from its detail
# A place's cost is 1 if its colours, or the logarithm of its roughness, are this far off.
COLOUR, ROUGHNESS = 26.0, 0.5
CLOSE, COSTLIEST = 1.5, 3.0
COMMON = 20  # close places that make a square's texture common; a few are an object
SUPPORT = 0.3  # the least share of the fill around a square whose texture is common
SALIENT = 1.9  # a cell with this many times the usual contrast is an eye, or an edge
WIDE = 21  # the cells over which the usual is taken
JOIN = 1.1  # what a perfect continuation of the detail is worth, in cost

_RAMP = np.pad(np.ones(CORE + 2, np.float32), FADE, "linear_ramp")[1:-1]
_TAPER = np.outer(_RAMP, _RAMP)


class Square(NamedTuple):
    box: Box
    weight: np.ndarray  # (h, w) float32: how much of a loan each pixel takes
    search: Box
    costs: np.ndarray  # of the places in `search`, a cell apart


class Loan(NamedTuple):
    """Both boxes are in the network's pixels, from the corner of the `Surroundings`."""

    target: Box
    source: Box
    weight: np.ndarray  # (h, w) float32


class Surroundings:
    """A gap and the picture around it, at the network's scale."""

    def __init__(self, canvas: Canvas, gap: Gap) -> None:
        self.factor, cell = gap.factor, gap.factor * CELL
        on_grid = Box.of(canvas.image.shape)._replace(x0=gap.box.x0 % cell, y0=gap.box.y0 % cell)
        around = gap.box.grow(REACH * gap.factor).clip(on_grid)
        self.canvas, inner = canvas.view(around), gap.box.within(around).over(gap.factor)
        small = reduce(self.canvas.image, gap.factor)
        self.shapes = cv2.GaussianBlur(small.astype(np.float32), (0, 0), SHAPES)
        level = np.float32(255 / np.iinfo(small.dtype).max)
        self.detail = cv2.cvtColor(small - self.shapes, cv2.COLOR_RGB2GRAY) * level
        self.weight, self.known = np.zeros_like(self.detail), np.ones_like(self.detail)
        self.weight[inner.slices], self.known[inner.slices] = gap.weight, 1 - gap.filled

        rough = reduce(roughness(to_8_bits(small), self.known), CELL)
        wanted = rough.copy()
        wanted[inner.over(CELL).slices] = gap.roughness
        colours = reduce(self.shapes, CELL) * (level / COLOUR / 3**0.5)
        self.has, self.wants = (cv2.merge([colours, r / ROUGHNESS]) for r in (rough, wanted))
        self.barred = self._barred(reduce(self.canvas.changed, cell) > 0)

    def _barred(self, erased: np.ndarray) -> np.ndarray:
        """For each cell, the cost of lending the square that starts there."""
        side, free = ((CORE + 2 * FADE) // CELL,) * 2, (~erased).astype(np.float32)
        contrast = np.log(cv2.blur(reduce(self.detail**2, CELL), (2, 2)) + 4) / 2
        usual = cv2.blur(contrast * free, (WIDE, WIDE)) / cv2.blur(free, (WIDE, WIDE)).clip(1e-3)
        excess = (contrast - usual - np.float32(np.log(SALIENT))).clip(0) * free
        worst = cv2.dilate(excess, np.ones(side, np.uint8), anchor=(0, 0))
        return 8 * worst + 20 * cv2.blur(1 - free, side, anchor=(0, 0))

    def _square(self, row: int, column: int) -> Square:
        whole = Box.of(self.weight.shape)
        square = Box(column, row, column + 1, row + 1).times(CORE).grow(FADE)
        box = square.clip(whole)
        cells = box.over(CELL)
        search = cells.grow(REACH // CELL).clip(Box(0, 0, whole.x1 // CELL, whole.y1 // CELL))
        costs: np.ndarray = np.full((1, 1), np.inf, np.float32)
        if min(np.subtract(search.shape, cells.shape)) > 0:
            places, own = self.has[search.slices], self.wants[cells.slices]
            costs = np.asarray(cv2.matchTemplate(places, own, cv2.TM_SQDIFF)) / cells.area
            costs += self.barred[search.slices][Box.of(costs.shape).slices]
        weight = self.weight[box.slices] * _TAPER[box.within(square).slices]
        return Square(box, weight, search.times(CELL), costs)

    def _squares(self) -> list[Square]:
        """Those that get texture; the deepest in the fill come last.

        Neighbours decide together. One that fits where few beside it do would show as a patch.
        """
        needs, common = reduce(self.weight, CORE), reduce(self.weight, CORE)
        squares = {(y, x): self._square(y, x) for y, x in np.argwhere(needs > 0.05).tolist()}
        for place, square in squares.items():
            common[place] *= np.count_nonzero(square.costs < CLOSE) >= COMMON
        fill = reduce(1 - self.known, CORE)
        good, around = (
            cv2.boxFilter(p, -1, (7, 7), normalize=False, borderType=0) for p in (common, fill)
        )
        chosen = [
            square
            for place, square in squares.items()
            if good[place] > max(SUPPORT * around[place], 1) and square.costs.min() < COSTLIEST
        ]
        depth = cv2.distanceTransform((self.known < 0.5).view(np.uint8), cv2.DIST_L1, 3)
        return sorted(chosen, key=lambda square: depth[square.box.slices].mean())

    def _source(self, square: Square) -> Box:
        """Of the places with a square's colours and roughness, the one that continues it best."""
        target, _, search, costs = square
        known = self.known[target.slices]
        own = self.detail[target.slices] * known
        likeness = cv2.matchTemplate(self.detail[search.slices], own, cv2.TM_CCORR_NORMED)
        score = cv2.resize(costs, likeness.shape[::-1])
        score -= likeness * np.float32(JOIN / max(known.mean(), 0.25) ** 0.5)
        x, y = cv2.minMaxLoc(score)[2]
        return Box.of(target.shape).moved(search.x0 + x, search.y0 + y)

    def loans(self) -> Iterator[Loan]:
        for square in self._squares():
            loan = Loan(square.box, self._source(square), square.weight)
            detail, known = self.detail[loan.target.slices], self.known[loan.target.slices]
            detail += loan.weight * (self.detail[loan.source.slices] - detail)
            np.maximum(known, loan.weight, known)
            yield loan

    def lay(self, loan: Loan) -> None:
        lent = self.canvas.image[loan.source.times(self.factor).slices]
        image, changed, _ = self.canvas.view(loan.target.times(self.factor)).view(
            Box.of(lent.shape)
        )
        shared = Box.of(image.shape).slices  # either may meet an edge
        shift, weight = (
            cv2.resize(plane, None, fx=self.factor, fy=self.factor)[shared]
            for plane in (
                self.shapes[loan.target.slices] - self.shapes[loan.source.slices],
                loan.weight,
            )
        )
        mixed = image + (weight * (changed > 0))[..., None] * (lent[shared] + shift - image)
        image[:] = np.rint(mixed).clip(0, np.iinfo(image.dtype).max)


def lend(canvas: Canvas, gap: Gap, detector: Detector) -> None:
    """Give texture to a gap, once all erasing is done.

    Dense print that the user spared is an even texture too. Only a detector can tell it.
    """
    place = Surroundings(canvas, gap)
    if not (loans := list(place.loans())):
        return
    sources = [loan.source.times(gap.factor) for loan in loans]
    around = Box.around(np.reshape(sources, (-1, 2)), 32).clip(Box.of(place.canvas.image.shape))
    text = hard_mask(around.shape, detector(to_8_bits(place.canvas.image[around.slices]).copy()))
    for loan, source in zip(loans, sources, strict=True):
        if not text[source.within(around).slices].any():
            place.lay(loan)
