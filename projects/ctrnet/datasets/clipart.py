"""Drawings with a transparent ground. They are neither text nor handwriting, but look like both."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.errors import blaming

MAX_SIDE = 256


@lru_cache(maxsize=2000)
def _load(path: Path) -> np.ndarray:
    with blaming(path, "cannot read this drawing"), Image.open(path) as image:
        drawing = image.convert("RGBA")
    drawing = drawing.crop(drawing.getbbox())
    drawing.thumbnail((MAX_SIDE, MAX_SIDE))
    return np.asarray(drawing.convert("RGBa"))


class ClipArt:
    """The drawings under some folders, less those whose stems are in `exclude`."""

    def __init__(self, folders: Sequence[str], exclude: Sequence[str] = ()) -> None:
        self.paths = Photos(folders, exclude).paths

    def pick(self, chance: Chance, side: float) -> np.ndarray:
        """(H, W, 4) uint8, about `side` px across, with the colours multiplied by the alpha."""
        drawing = _load(chance.choice(self.paths))[:, :: chance.choice([1, -1])]
        drawing = np.rot90(drawing, chance.choice([0, 0, 0, 1, 3]))
        size = np.array(drawing.shape[1::-1]) * side / max(drawing.shape[:2])
        size = (size * (chance.log_uniform(0.75, 1.3), 1)).clip(2).astype(int)
        small = cv2.resize(drawing, size.tolist(), interpolation=cv2.INTER_AREA)
        return small.take([*chance.sample(range(3), 3), 3], 2)
