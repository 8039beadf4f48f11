"""A flat sheet that is being printed, and the places on it that invite a pen."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.datasets.pages.scripts import is_shaped, pieces
from ctrnet.datasets.pages.typefaces import glyph
from ctrnet.geometry import Box


@dataclass(frozen=True)
class Style:
    latin: Path
    chinese: Path
    size: int  # the em, in pixels
    tracking: float = 0  # in ems
    accent: bool = False  # printed in the sheet's second colour
    shaped: Path | None = None  # for the page's script, if it is one of `SCRIPTS`
    full_width: str = ""  # ASCII signs that are set as wide as a Chinese character

    def font(self, piece: str) -> Path:
        if self.shaped and is_shaped(piece):
            return self.shaped
        return self.latin if piece < "\u0100" or piece == "−" else self.chinese


class Blank(NamedTuple):
    x: float
    baseline: float
    width: float
    kind: str  # see `wording.answer`


def stamp(canvas: np.ndarray, ink: np.ndarray, x: float, y: float) -> None:
    """Add (H, W) uint8 coverage to a canvas, with its corner at x, y."""
    x, y = round(x), round(y)
    under = canvas[max(y, 0) : max(y + len(ink), 0), max(x, 0) : max(x + ink.shape[1], 0)]
    if under.size:
        np.maximum(under, ink[max(-y, 0) :, max(-x, 0) :][: len(under), : under.shape[1]], under)


class Sheet:
    """Coverage in two printing inks, and pictures in any colour."""

    def __init__(self, height: int, width: int, em: int, rule: int) -> None:
        self.height, self.width, self.em, self.rule = height, width, em, rule
        self.rule_coverage = 255  # a hairline covers only part of its pixels
        self.plates = np.zeros((2, height, width), np.uint8)
        self.blanks: list[Blank] = []
        self.phrases: list[Box] = []  # printed words, to be circled or underlined

    @cached_property
    def art(self) -> np.ndarray:
        return np.full((self.height, self.width, 3), 255, np.uint8)

    @property
    def has_art(self) -> bool:
        return "art" in vars(self)

    def text(self, x: float, baseline: float, text: str, style: Style) -> float:
        """Print a text, and return where it ends."""
        start = x
        for piece in pieces(text.translate({ord(c): ord(c) + 0xFEE0 for c in style.full_width})):
            ink, left, top, advance = glyph(style.font(piece), style.size, piece)
            stamp(self.plates[int(style.accent)], ink, x + left, baseline + top)
            x += advance + style.tracking * style.size
        box = Box(int(start), int(baseline - 0.85 * style.size), int(x), int(baseline + 3))
        if box.clip(Box(0, 0, self.width, self.height)).area:
            self.phrases.append(box)
        return x

    def line(
        self, points: np.ndarray | list, accent: bool = False, dash: float = 0, closed: bool = False
    ) -> None:
        """Print a line through points; with `dash`, in pieces of that many ems."""
        path = np.array(points, float)
        parts = [np.vstack([path, path[:1]]) if closed else path]
        if dash:
            far = np.append(0, np.linalg.norm(np.diff(parts[0], axis=0), axis=1).cumsum())
            starts = np.arange(0, far[-1], dash * self.em + 2.5 * self.rule + 1)
            ends = np.stack([starts, starts + dash * self.em], 1)
            parts = list(np.stack([np.interp(ends, far, axis) for axis in parts[0].T], 2))
        fixed = [np.rint(part * 16).astype(np.int32) for part in parts]
        plate, coverage = self.plates[int(accent)], (self.rule_coverage,)
        cv2.polylines(plate, fixed, False, coverage, self.rule, cv2.LINE_AA, 4)

    def frame(self, x: float, y: float, width: float, height: float, accent: bool = False) -> None:
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (width, height) + (x, y)
        self.line(corners, accent, closed=True)
