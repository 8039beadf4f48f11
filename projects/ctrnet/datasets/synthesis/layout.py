"""Stack lines into a block, then bend and tilt it onto the picture."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.lettering import Line
from ctrnet.geometry import Box


class Block(NamedTuple):
    ink: np.ndarray  # (H, W, 2) uint8: what is erased, and what stays
    boxes: list[np.ndarray]  # x0, y0, x1, y1 of each erased word or line


def stack(
    chance: Chance, lines: list[Line], height: float, keep: float, icon: np.ndarray | None
) -> Block:
    """Set lines one under another, the first `height` px high. Each may stay, with odds `keep`."""
    stretch, gap = chance.log_uniform(0.6, 1.4), height * chance.log_uniform(0.06, 0.9)
    align, by_word, varied = (
        chance.choice([0, 0.5, 0.5]),
        not chance.happens(keep * 3),
        chance.happens(0.4),
    )
    rows = []
    for index, line in enumerate(lines):
        tall = max(round(height * (chance.uniform(0.45, 1.1) if index and varied else 1)), 4)
        wide = max(round(line.ink.shape[1] * stretch * tall / max(len(line.ink), 24)), 2)
        ink = cv2.resize(line.ink, (wide, tall), interpolation=cv2.INTER_AREA)
        words = line.words if by_word else np.array([[0, 0, *line.ink.shape[::-1]]])
        rows.append((ink, words * np.tile(np.divide((wide, tall), line.ink.shape[::-1]), 2)))
    side = 0 if icon is None else round(height * chance.uniform(0.7, 1.5))
    indent = round(side * chance.uniform(1.1, 1.6))
    width = max(ink.shape[1] for ink, _ in rows)
    total = sum(len(ink) + round(gap) for ink, _ in rows) - round(gap)
    canvas = np.zeros((max(total, side), indent + width, 2), np.uint8)
    if icon is not None:
        canvas[:side, :side, 1] = cv2.resize(icon, (side, side), interpolation=cv2.INTER_AREA)
    boxes, top = [], 0
    for ink, words in rows:
        left = indent + round((width - ink.shape[1]) * align)
        stays = len(rows) > 1 and chance.happens(keep)
        canvas[top : top + len(ink), left : left + ink.shape[1], int(stays)] = ink
        if not stays:
            boxes += list(words + (left, top, left, top))
        top += len(ink) + round(gap)
    return Block(canvas, boxes)


@dataclass(frozen=True)
class Placement:
    """A map from a block's pixels to the picture's: an arc, then a homography."""

    centre: np.ndarray  # of the block
    curvature: float  # 1 / radius; 0 is straight
    homography: np.ndarray

    @classmethod
    def random(
        cls, chance: Chance, block: Block, at: tuple[float, float], vertical: bool
    ) -> Placement:
        height, width = block.ink.shape[:2]
        flat = chance.happens(0.3)  # a caption or a poster
        curvature = 0.0
        if not flat and width > 2 * height and chance.happens(0.3):
            curvature = chance.choice([-1, 1]) * min(chance.uniform(0.4, 2.4) / width, 0.6 / height)
        angle = (
            0
            if flat
            else chance.gauss(0, 0.12)
            if chance.happens(0.75)
            else chance.uniform(-1.6, 1.6)
        )
        angle += vertical * math.pi / 2
        cos, sin = math.cos(angle), math.sin(angle)
        tilt = np.eye(3)
        if not flat:
            tilt[0, 1] = chance.gauss(0, 0.15)
            tilt[2, :2] = np.array([chance.uniform(-0.4, 0.4), chance.uniform(-0.3, 0.3)]) / max(
                width, 3 * height
            )
        turn = np.array([[cos, -sin, at[0]], [sin, cos, at[1]], [0, 0, 1]])
        return cls(np.array([width, height]) / 2, curvature, turn @ tilt)

    def project(self, points: np.ndarray) -> np.ndarray:
        x, y = (points - self.centre).T
        if k := self.curvature:
            x, y = (1 / k - y) * np.sin(k * x), 1 / k - (1 / k - y) * np.cos(k * x)
        return cv2.perspectiveTransform(np.stack([x, y], 1)[None], self.homography)[0]

    def outline(self, box: np.ndarray) -> np.ndarray:
        """The polygon that a box of the block becomes."""
        x0, y0, x1, y1 = box
        count = 2 + min(int(abs(self.curvature) * (x1 - x0) * 5), 12)
        xs = [x0 + (x1 - x0) * i / (count - 1) for i in range(count)]
        return self.project(np.array([(x, y0) for x in xs] + [(x, y1) for x in xs[::-1]]))

    def warp(self, ink: np.ndarray, box: Box) -> np.ndarray:
        """The block's ink as it falls on a box of the picture."""
        inverse = np.linalg.inv(self.homography).astype(np.float32)
        xs = np.arange(box.x0, box.x1, dtype=np.float32)
        ys = np.arange(box.y0, box.y1, dtype=np.float32)[:, None]
        x, y, w = (a * xs + (b * ys + c) for a, b, c in inverse)
        w = np.maximum(w, 1e-3)
        x, y = x / w, y / w
        if k := self.curvature:
            x, y = np.arctan2(k * x, 1 - k * y) / k, (1 - np.hypot(k * x, 1 - k * y)) / k
        left, top = (self.centre - 0.5).tolist()
        return cv2.remap(ink, x + left, y + top, cv2.INTER_LINEAR)
