"""What detection and erasing share: a network's form, and how a large picture is fed to one."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

import cv2
import numpy as np

from ctrnet.geometry import Box

Network = Callable[..., Sequence[np.ndarray]]  # (1, C, H, W) float32 arrays by name in, a list out
Detector = Callable[[np.ndarray], list[np.ndarray]]  # (H, W, 3) uint8 RGB to polygons
LEAST_CONTRAST = 16 / 255  # within 6 px


def tiles(box: Box, size: int, overlap: int, step: int) -> Iterator[tuple[Box, Box]]:
    """Cut a box into even cores, each with the tile around it, which is about `size` at most.

    Cuts fall on multiples of `step`, so that strided layers see the same grid in every tile.
    """

    def cuts(start: int, stop: int) -> list[int]:
        length = stop - start
        count = 1 if length <= size else math.ceil(length / (size - 2 * overlap))
        return [start + round(length * i / count / step) * step for i in range(count)] + [stop]

    for (y0, y1), (x0, x1) in product(
        pairwise(cuts(box.y0, box.y1)), pairwise(cuts(box.x0, box.x1))
    ):
        core = Box(x0, y0, x1, y1)
        yield core, core.grow(overlap).clip(box)


def pad(picture: np.ndarray, multiple: int, border: int = cv2.BORDER_REFLECT) -> np.ndarray:
    """Extend the bottom and right edges to a multiple."""
    bottom, right = (-side % multiple for side in picture.shape[:2])
    return cv2.copyMakeBorder(picture, 0, bottom, 0, right, border) if bottom or right else picture


def reduce(picture: np.ndarray, factor: int) -> np.ndarray:
    """Average blocks of factor x factor pixels, where the factor is a power of two."""
    while factor > 1:
        picture = cv2.resize(pad(picture, 2), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        factor //= 2
    return picture


def edges(picture: np.ndarray, contrast: float) -> np.ndarray:
    """At half size, where each channel varies by `contrast` or more."""
    gradient = cv2.morphologyEx(reduce(picture, 2), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return gradient >= round(contrast * np.iinfo(picture.dtype).max)


def is_blank(picture: np.ndarray) -> bool:
    """Whether a picture is too even to hold text, as sky and paper are."""
    return not edges(picture, LEAST_CONTRAST).any()


def as_input(picture: np.ndarray, peak: float = 1.0) -> np.ndarray:
    """(H, W) or (H, W, C) in 0 to `peak`, as (1, C, H, W) float32 in [0, 1]."""
    return np.stack(cv2.split(picture))[None] * np.float32(1 / peak)
