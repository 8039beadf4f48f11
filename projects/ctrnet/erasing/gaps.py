"""Where a fill lacks texture: under heavy strokes, which a texture reaches from all sides.

Sizes are in the network's pixels, and contrasts in 8-bit levels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.blending import Layer
from ctrnet.erasing.tiles import reduce
from ctrnet.geometry import Box
from ctrnet.io.frames import to_8_bits

CELL = 4  # colour and roughness are compared on a grid this fine
RING = 8  # the width of the background that is taken to go on under the strokes
FEW = 250  # pixels; too few to be worth a search
FAINTEST = 2.5  # the least contrast of a ring's calm parts; a smoother one is left to the grain
TINT = 0.8  # how far the fill's colour may be from the ring's, in its deviations; further is a sign
DISTINCT = 0.5  # how far what was erased must be from it; nearer is more of the same fine print


class Gap(NamedTuple):
    """The fill of one tile."""

    box: Box  # in the image
    factor: int  # image pixels to one of the network's
    filled: np.ndarray  # (h, w) float32: how far each pixel was replaced
    weight: np.ndarray  # (h, w) float32: how much texture it needs
    roughness: np.ndarray  # (h / CELL, w / CELL) float32: what that texture should have


def roughness(picture: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each pixel, log(1 + the finest contrast among the known pixels around it)."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    count = cv2.blur(known, (5, 5)) + np.float32(1e-3)
    fine = (grey - cv2.blur(grey * known, (5, 5)) / count) * known
    return np.log1p(np.sqrt((cv2.blur(fine * fine, (5, 5)) / count).clip(0)))


def _nearby(plane: np.ndarray, where: np.ndarray) -> np.ndarray:
    """For each cell, a sum of a plane over marked pixels, in which the nearest count most."""
    cells = reduce(plane * where, CELL)
    return cv2.GaussianBlur(cells, (7, 7), 1.5) + 0.02 * cv2.blur(cells, (25, 25))


def _moments(planes: Sequence[np.ndarray], where: np.ndarray) -> np.ndarray:
    """(2, planes, h / CELL, w / CELL): the mean and deviation of the marked pixels nearby."""
    count = _nearby(where, where).clip(1e-6)
    mean, square = np.array([[_nearby(p**n, where) for p in planes] for n in (1, 2)]) / count
    return np.stack([mean, np.sqrt((square - mean * mean).clip(0))])


def _confined(weight: np.ndarray, cells: np.ndarray) -> np.ndarray:
    share = (3 * cv2.blur(cells.astype(np.float32), (7, 7)) - 1).clip(0, 1)
    return weight * cv2.resize(share, None, fx=CELL, fy=CELL)[Box.of(weight.shape).slices]


def find_gap(picture: np.ndarray, layer: Layer, core: Box, tile: Box) -> Gap | None:
    """The gap that a layer leaves in a tile, if any.

    Args:
        picture: The tile as the network saw it.
        core: The part of that picture to search.
        tile: Its place in the image.
    """
    filled, weight = 1 - layer.kept, np.zeros_like(layer.kept)
    thick = (2.5 * cv2.blur(filled, (7, 7)) - 1.25).clip(0, 1)  # thin strokes need no texture
    weight[core.slices] = (thick * filled)[core.slices]
    if layer.exact is not None:
        weight[layer.exact] = 0
    if weight.sum() < FEW:
        return None
    picture, strokes = to_8_bits(picture), (filled > 0).view(np.uint8)
    known = 1 - cv2.dilate(strokes, np.ones((3, 3), np.uint8))
    ring = (cv2.dilate(strokes, np.ones((2 * RING + 1,) * 2, np.uint8)) * known).astype(np.float32)
    (rough,), (spread,) = _moments([roughness(picture, known.astype(np.float32))], ring)
    textured = rough - spread > np.log1p(FAINTEST)
    if _confined(weight, textured).sum() < FEW:
        return None
    colours = cv2.split(picture.astype(np.float32))
    around, erased = _moments(colours, ring), _moments(colours, strokes.astype(np.float32))
    fill = 255 * cv2.GaussianBlur(reduce(layer.colour, CELL), (7, 7), 1.5).transpose(2, 0, 1)
    fill = fill / cv2.GaussianBlur(reduce(filled, CELL), (7, 7), 1.5).clip(1e-3)
    unit = around[1].max(0) + 2
    textured &= np.abs(fill - around[0]).max(0) < TINT * unit
    textured &= np.abs(erased - around).max((0, 1)) > DISTINCT * unit
    weight = _confined(weight, textured)
    return Gap(tile, layer.factor, filled, weight, rough) if weight.sum() >= FEW else None
