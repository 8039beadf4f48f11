"""Folders of photos to train on, and random views of them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.errors import CTRNetError
from ctrnet.geometry import Box, hard_mask, rescale, thickness, transformed
from ctrnet.io.files import IMAGE_SUFFIXES, find_files
from ctrnet.io.images import read_rgb
from ctrnet.io.polygons import read_regions

MAX_SIDE = 1400  # larger photos are reduced, so that the cache of decoded ones stays in bounds
CLEAR_HEIGHT, CLEAR_CONTRAST = 11, 13  # pixels, and the deviation of the grey levels


class View(NamedTuple):
    matrix: np.ndarray  # (2, 3), from the photo to the view
    shape: tuple[int, int]
    border: int = cv2.BORDER_REFLECT

    def render(self, image: np.ndarray) -> np.ndarray:
        matrix = self.matrix.copy()
        while np.hypot(*matrix[0, :2]) < 0.6:  # a warp alone would alias
            image = cv2.pyrDown(image)
            matrix[:, :2] *= 2
        return cv2.warpAffine(image, matrix, self.shape[::-1], borderMode=self.border)

    def move(self, polygon: np.ndarray) -> np.ndarray:
        return transformed(polygon, self.matrix)

    def polygons(self, photo: Photo) -> list[np.ndarray]:
        return [self.move(polygon) for polygon in photo.polygons]


class Photo(NamedTuple):
    image: np.ndarray  # (H, W, 3) uint8 RGB
    polygons: list[np.ndarray]
    unclear: list[bool]  # the polygons that a detector need not find

    def random_view(
        self,
        chance: Random,
        shape: tuple[int, int],
        scale: float,
        angle: float = 0,
        near: np.ndarray | None = None,
    ) -> View:
        """A view at some scale and angle, inside the photo if it fits, that shows `near`."""
        size, half = np.array(self.image.shape[1::-1]), np.array(shape[::-1]) / 2
        reach = np.minimum(half / scale, size / 2)
        draw = np.array([chance.uniform(-1, 1), chance.uniform(-1, 1)])
        centre = size / 2 + draw * (size / 2 - reach) if near is None else near + 0.8 * draw * reach
        cos, sin = scale * math.cos(angle), scale * math.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        offset = half - turn @ centre.clip(reach, size - reach)
        border = cv2.BORDER_CONSTANT if self.polygons else cv2.BORDER_REFLECT  # never mirror text
        return View(np.column_stack([turn, offset]), shape, border)


def _is_clear(image: np.ndarray, polygon: np.ndarray) -> bool:
    """Whether a region marked `###` plainly shows text.

    Street sets give that mark to all that is no English word: other scripts, signs, lone digits.
    """
    box = Box.around(polygon).clip(Box.of(image.shape))
    if not box.area or thickness(polygon) < CLEAR_HEIGHT:
        return False
    grey = cv2.cvtColor(image[box.slices], cv2.COLOR_RGB2GRAY)
    inside = hard_mask(box.shape, [polygon - box[:2]])
    return bool(cv2.meanStdDev(grey, mask=inside)[1].item() >= CLEAR_CONTRAST)


@lru_cache(maxsize=2500)
def _load(path: Path) -> Photo:
    image = read_rgb(path)
    marks = path.parent.with_name("all_gts") / f"{path.stem}.txt"
    regions = read_regions(marks) if path.parent.name == "all_images" else []
    scale = min(MAX_SIDE / max(image.shape), 1)
    if scale < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    polygons = [rescale(region.polygon, scale) for region in regions]
    marked = zip(regions, polygons, strict=True)
    return Photo(image, polygons, [r.illegible and not _is_clear(image, p) for r, p in marked])


class Photos:
    """The photos under some folders. Those in `all_images` get polygons from `all_gts`."""

    def __init__(self, folders: Sequence[str], exclude: Sequence[str] = ()) -> None:
        self.paths = [p for p in find_files(folders, IMAGE_SUFFIXES) if p.stem not in exclude]
        if not self.paths:
            raise CTRNetError(f"no images in {', '.join(folders)}")

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> Photo:
        return _load(self.paths[index])
