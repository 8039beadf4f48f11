"""Texture for the fill of heavy letters, borrowed from nearby.

A network trained on pixel errors blurs what it cannot know. Its fill keeps the colours and the
large shapes; grass, gravel, water or weave is taken from the picture itself. A wrong loan is
worse than a blur, so there is one only where an even texture reaches the strokes from all sides.

Sizes are in the network's pixels, and contrasts in 8-bit levels.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.blending import Canvas, Layer
from ctrnet.erasing.tiles import Detector, reduce
from ctrnet.geometry import Box, hard_mask
from ctrnet.io.frames import to_8_bits

CORE, FADE = 32, 8  # a loan's side, and the rim in which it fades out
REACH = 80  # how far away it may come from
RING = 6  # the width of the background that is taken to go on under the strokes
FEW = 30  # pixels; too few to measure, or to be worth a loan
SHAPES = 4.0  # the blur that parts a picture's shapes from its detail

# What a ring must be like.
FAINTEST = 2.5  # the least contrast of its calm parts; a smoother ring is left to the grain
EVEN = 0.29  # the same, over that of its busy parts
TINT = 0.5  # how far the fill's colour may be from its own, in its deviations; further is a sign
DISTINCT = 0.3  # how far what was erased must be from it; nearer is more of the same fine print

# What a place that lends must be like.
ALIKE = 1.5  # the ratio within which its contrasts count as the ring's
PEAKED = 5.0  # the most kurtosis of its detail; more is an edge or a lone object
TWO_TONE = 2.1  # the least kurtosis less squared skewness, which is 3 for noise and 1 for print
BLOTCHY = 0.75  # the most contrast of its shapes, over that of its detail
COMMON = 0.15  # the least share of the surroundings that are such places

_RAMP = np.pad(np.ones(CORE + 2, np.float32), FADE, "linear_ramp")[1:-1]
_TAPER = np.outer(_RAMP, _RAMP)


class Gap(NamedTuple):
    """A square of fill with texture all round."""

    box: Box  # in the image
    factor: int  # image pixels to one of the network's
    weight: np.ndarray  # (h, w) float32: how much of a loan each pixel takes
    ring: np.ndarray  # (h, w) bool
    roughness: float  # the ring's mean


class Loan(NamedTuple):
    gap: Gap
    source: Box  # in the image
    shift: np.ndarray  # (h, w, 3) float32, from the shapes there to those of the fill


def _mean(plane: np.ndarray, side: int) -> np.ndarray:
    return cv2.blur(plane, (side, side))


def _roughness(grey: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each pixel, the square of the finest contrast among the known pixels around it."""
    count = _mean(known, 5) + np.float32(1e-3)
    fine = (grey - _mean(grey * known, 5) / count) * known
    return _mean(fine * fine, 5) / count


def _squares(box: Box) -> Iterator[Box]:
    """Cores that cover a box, each with its rim."""
    starts = [range(a - (a - b) % CORE // 2, b, CORE) for a, b in (box[::2], box[1::2])]
    return (Box(x, y, x + CORE, y + CORE).grow(FADE) for x, y in product(*starts))


def find_gaps(picture: np.ndarray, layer: Layer, core: Box, tile: Box) -> Iterator[Gap]:
    """The gaps that a layer leaves in a tile.

    Args:
        picture: The tile as the network saw it.
        core: The part of that picture to search.
        tile: Its place in the image.
    """
    picture, replaced, whole = to_8_bits(picture), 1 - layer.kept, Box.of(picture.shape)
    depth = (2.5 * _mean(replaced, 7) - 1.25).clip(0, 1) * replaced  # thin strokes need no loan
    x, y, width, height = cv2.boundingRect((depth > 0.5).view(np.uint8))
    if not width:
        return
    filled = (replaced > 0).view(np.uint8)
    known = 1 - cv2.dilate(filled, np.ones((3, 3), np.uint8))
    rings = np.logical_and(cv2.dilate(filled, np.ones((2 * RING + 1,) * 2, np.uint8)), known)
    roughness = _roughness(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), known.astype(np.float32))
    for square in _squares(Box(x, y, x + width, y + height).clip(core)):
        box, wide = square.clip(whole), square.grow(2 * FADE).clip(whole).slices
        if np.count_nonzero(ring := rings[box.slices]) < FEW:
            continue
        ranked = np.sort(roughness[wide][rings[wide]])
        calm, busy = ranked[len(ranked) * 3 // 20], ranked[len(ranked) * 17 // 20]
        if calm < max(FAINTEST**2, EVEN**2 * busy):
            continue
        if (weight := depth[box.slices] * _TAPER[box.within(square).slices]).sum() < FEW:
            continue
        colour, deviation = cv2.meanStdDev(picture[wide], mask=rings[wide].view(np.uint8))
        fill = 255 * layer.colour[wide].sum((0, 1))[:, None] / replaced[wide].sum()
        erased = np.array(cv2.meanStdDev(picture[wide], mask=filled[wide]))
        unit = deviation.max() + 2
        if (
            np.abs(fill - colour).max() < TINT * unit
            and np.abs(erased - (colour, deviation)).max() > DISTINCT * unit
        ):
            place = box.times(layer.factor).moved(*tile[:2])
            yield Gap(place, layer.factor, weight, ring.copy(), float(ranked.mean()))


def _best_place(picture: np.ndarray, free: np.ndarray, box: Box, gap: Gap) -> Box | None:
    """Of the places with the ring's texture, the one that continues it best."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    shapes = cv2.GaussianBlur(grey, (0, 0), SHAPES)
    detail, (height, width) = grey - shapes, box.shape
    places = Box(0, 0, grey.shape[1] - width + 1, len(grey) - height + 1)

    def mean(plane: np.ndarray) -> np.ndarray:
        return _mean(plane, CORE + FADE)[places.moved(width // 2, height // 2).slices]

    def is_alike(found: np.ndarray, own: float) -> np.ndarray:
        return (found < own * ALIKE**2) & (found > own / ALIKE**2)

    square = detail * detail
    power, own_power = mean(square).clip(1), float(square[box.slices][gap.ring].mean())
    kurtosis, skewness = mean(square * square) / power**2, mean(square * detail) / power**1.5
    tint = cv2.absdiff(mean(picture), np.array(cv2.mean(picture[box.slices])))
    clear = mean(free) > 0.9
    fits = (
        clear
        & is_alike(power, own_power)
        & is_alike(mean(_roughness(grey, np.ones_like(grey))), gap.roughness)
        & (kurtosis < PEAKED)
        & (kurtosis - skewness**2 > TWO_TONE)
        & (mean(shapes * shapes) - mean(shapes) ** 2 < BLOTCHY**2 * power)
        & (cv2.inRange(tint, np.zeros(3), np.full(3, 8 + 0.8 * own_power**0.5)) > 0)
    )
    if fits.sum() <= COMMON * clear.sum():
        return None
    likeness = cv2.matchTemplate(detail, detail[box.slices] * gap.ring, cv2.TM_CCORR)
    x, y = cv2.minMaxLoc(likeness / np.sqrt(power), fits.view(np.uint8))[3]
    return Box(x, y, x + width, y + height)


def _find_loan(canvas: Canvas, gap: Gap) -> Loan | None:
    factor = gap.factor
    on_grid = Box.of(canvas.image.shape)._replace(x0=gap.box.x0 % factor, y0=gap.box.y0 % factor)
    around = gap.box.grow(REACH * factor).clip(on_grid)
    image, changed, _ = canvas.view(around)
    small, box = reduce(image, factor), gap.box.within(around).over(factor)
    free = (reduce(changed, factor) == 0).astype(np.float32)
    if not (place := _best_place(to_8_bits(small), free, box, gap)):
        return None
    shapes = cv2.GaussianBlur(small.astype(np.float32), (0, 0), SHAPES)
    source = place.times(factor).moved(*around[:2])
    return Loan(gap, source, shapes[box.slices] - shapes[place.slices])


def _lay(canvas: Canvas, loan: Loan) -> None:
    gap, lent = loan.gap, canvas.image[loan.source.slices]
    image, changed, _ = canvas.view(gap.box).view(Box.of(lent.shape))  # either may meet an edge
    shared = Box.of(image.shape).slices
    shift, weight = (
        cv2.resize(plane, None, fx=gap.factor, fy=gap.factor)[shared]
        for plane in (loan.shift, gap.weight)
    )
    mixed = image + (weight * (changed > 0))[..., None] * (lent[shared] + shift - image)
    image[:] = np.rint(mixed).clip(0, np.iinfo(image.dtype).max)


def _with_company(loans: list[Loan]) -> list[Loan]:
    """One that fits where none beside it does is mostly chance, and would show as a patch."""
    return [a for a in loans if any(a is not b and a.gap.box.clip(b.gap.box).area for b in loans)]


def lend(canvas: Canvas, gaps: list[Gap], detector: Detector) -> None:
    """Give texture to the gaps of one tile, once all erasing is done.

    Dense print that the user spared is an even texture too. Only a detector can tell it.
    """
    found = (_find_loan(canvas, gap) for gap in gaps if len(gaps) > 1)
    if not (loans := _with_company([loan for loan in found if loan])):
        return
    corners = np.reshape([loan.source for loan in loans], (-1, 2))
    around = Box.around(corners, CORE).clip(Box.of(canvas.image.shape))
    text = hard_mask(around.shape, detector(to_8_bits(canvas.image[around.slices]).copy()))
    for loan in _with_company([a for a in loans if not text[a.source.within(around).slices].any()]):
        _lay(canvas, loan)
