"""Random draws for the synthesiser."""

import colorsys
import math
import random

import numpy as np

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_NORMALS = np.random.default_rng(0).standard_normal(1 << 20, np.float32)


class Chance(random.Random):
    """A generator seeded by a text such as "seed 3, scene 7", with the draws that scenes need."""

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def normal(self, *shape: int) -> np.ndarray:
        """Standard normal draws. They are cut from a fixed table, which is many times quicker."""
        count = math.prod(shape)
        start = self.randrange(len(_NORMALS))
        if start + count > len(_NORMALS):
            return np.resize(np.roll(_NORMALS, -start), shape)
        return _NORMALS[start : start + count].reshape(shape).copy()

    def colour(self) -> np.ndarray:
        """(3, 1, 1) RGB in 0-255. As on real signs, near-white and near-black are common."""
        saturation, value = self.choice(
            [
                (self.uniform(0, 0.15), self.uniform(0.7, 1)),
                (self.uniform(0, 0.5), self.uniform(0, 0.25)),
                (self.uniform(0.5, 1), self.uniform(0.4, 1)),
                (self.uniform(0, 0.7), self.uniform(0.2, 1)),
            ]
        )
        rgb = colorsys.hsv_to_rgb(self.random(), saturation, value)
        return 255 * np.array(rgb, np.float32).reshape(3, 1, 1)

    def colour_unlike(self, other: np.ndarray, contrast: float) -> np.ndarray:
        """A colour at least `contrast` levels from `other`, if one turns up in a few draws."""
        for _ in range(12):
            colour = self.colour()
            gap = (colour - other).ravel()
            if max(abs(gap @ LUMA), 0.45 * np.abs(gap).max()) > contrast:
                break
        return colour
