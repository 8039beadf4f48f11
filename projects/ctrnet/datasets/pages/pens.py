"""From the path of a pen to the ink that it leaves."""

import math
from typing import Self

import cv2
import numpy as np

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.surfaces import Shape, clouds

# The share of red, green and blue light that each lets through.
COLOURS = {
    "pencil": (0.2, 0.2, 0.22),
    "black": (0.08, 0.08, 0.1),
    "blue": (0.1, 0.17, 0.6),
    "red": (0.85, 0.15, 0.22),
    "green": (0.1, 0.5, 0.3),
}


def _deposit(path: np.ndarray, shape: Shape) -> np.ndarray:
    """Pressure times length in each pixel, for a path of x, y and pressure."""
    height, width = shape
    down = np.flatnonzero(path[:-1, 2] > 0)
    start, move = path[down, :2], path[down + 1, :2] - path[down, :2]
    length = np.linalg.norm(move, axis=1)
    counts = (length / 0.6).astype(int) + 1
    owner = np.repeat(np.arange(len(down)), counts)
    share = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner] + 0.5) / counts[owner]
    x, y = (start[owner] + move[owner] * share[:, None] + 1).T
    seen = (x >= 0) & (y >= 0) & (x < width + 1) & (y < height + 1)
    weight = (path[down, 2] * length / counts)[owner][seen]
    (across, column), (below, row) = np.modf(x[seen]), np.modf(y[seen])
    cell = (row * (width + 2) + column).astype(int)
    cells = np.concatenate([cell, cell + 1, cell + width + 2, cell + width + 3])
    weights = [weight * a * b for b in (1 - below, below) for a in (1 - across, across)]
    total = np.bincount(cells, np.concatenate(weights), (height + 2) * (width + 2))
    return total.reshape(height + 2, width + 2)[1:-1, 1:-1].astype(np.float32)


class Pen:
    """A pencil, a ballpoint or a felt pen, of a width that suits letters `em` px high."""

    def __init__(self, chance: Chance, kind: str, em: float) -> None:
        self.chance, self.pencil = chance, kind == "pencil"
        tint = chance.normal(3) * (0.02 if kind in ("pencil", "black") else 0.09)
        self.colour = (COLOURS[kind] + tint).clip(0, 1).astype(np.float32).reshape(3, 1, 1)
        self.strength = chance.uniform(0.2, 0.85) if self.pencil else 1 - 0.5 * chance.random() ** 2
        self.width = max(em * chance.log_uniform(0.035, 0.125), chance.uniform(0.7, 1.1))

    @classmethod
    def like_print(cls, chance: Chance, tone: float, em: float) -> Self:
        """A gel pen of the print's darkness and weight, which only its shapes give away."""
        pen = cls(chance, "black", em)
        pen.colour, pen.strength = np.zeros_like(pen.colour), tone
        pen.width = max(em * chance.uniform(0.05, 0.095), 0.9)
        return pen

    def smeared(self, coverage: np.ndarray) -> np.ndarray:
        """With the haze of rubbed graphite or bleeding ink, which is darkest in dense writing."""
        haze = cv2.GaussianBlur(coverage, (0, 0), self.width * self.chance.log_uniform(0.7, 2.5))
        return coverage + (1 - coverage) * haze * self.chance.uniform(0.08, 0.35)

    def coverage(self, path: np.ndarray, shape: Shape) -> np.ndarray:
        """(H, W) in [0, 1]. More pressure makes a line both wider and darker."""
        sigma = max(0.4 * self.width, 0.35)
        line: np.ndarray = cv2.GaussianBlur(_deposit(path, shape), (0, 0), sigma)
        line *= math.sqrt(2 * math.pi * (sigma**2 + 0.17))
        edge = min(0.15 * (self.width - 0.7), 0.15 if self.pencil else 0.35)
        full = 1.1 if self.pencil else self.chance.uniform(0.65, 0.95)
        return ((line - edge) / (full - edge)).clip(0, 1)

    def transmittance(self, coverage: np.ndarray) -> np.ndarray:
        """(3, H, W): what the paper's light is multiplied by."""
        chance, shape = self.chance, coverage.shape
        flow = 1 + clouds(chance, shape, 8 * self.width + 6) * chance.uniform(0, 0.2)
        if self.pencil or chance.happens(0.3):  # the paper's tooth
            flow += clouds(chance, shape, max(self.width / 2, 1.3)) * chance.uniform(0.03, 0.25)
        return 1 - (coverage * flow * self.strength).clip(0, 1) * (1 - self.colour)
