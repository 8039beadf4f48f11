"""A flat picture that is being drawn, with its text kept apart."""

from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.datasets.pages import wording
from ctrnet.datasets.pages.sheet import stamp
from ctrnet.datasets.pages.typefaces import glyph
from ctrnet.datasets.synthesis import surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import Box

KINDS = ("digit", "digit", "letter", "number", "number", "amount", "word", "word")
AMOUNTS = ("{}%", "${}", "−{}", "-{}", "#{}", "({})", "{}°", "{}k", "{}:00", "{}.0", "+{}", "{}.")


class Label(NamedTuple):
    box: Box  # around the ink; it may reach out of the picture
    ink: np.ndarray  # uint8, of the box's shape
    colour: np.ndarray  # (3, 1, 1)


class Board:
    """Shapes go on `image`. Labels are only noted, so that it stays a picture without them."""

    def __init__(self, chance: Chance, font: Path, script: str, shape: surfaces.Shape) -> None:
        self.chance, self.font, self.script = chance, font, script
        self.em = 2 * round(chance.log_uniform(5, 19))  # few sizes, so that glyphs are reused
        self.paper = chance.colour() if chance.happens(0.5) else np.full((3, 1, 1), 255.0)
        self.pen = chance.colour_unlike(self.paper, 120)
        if self.paper.min() > 200 and chance.happens(0.7):
            self.pen = 0 * self.pen
        self.image = np.full((*shape, 3), self.paper.ravel(), np.uint8)
        self.size, self.whole = np.array(shape[::-1], float), Box.of(shape)
        self.rule = max(round(self.em * chance.uniform(0.02, 0.11)), 1)
        self.labels: list[Label] = []

    def point(self) -> np.ndarray:
        return self.size * (self.chance.random(), self.chance.random())

    def line(self, points: np.ndarray | list, colour: np.ndarray, weight: int = 1) -> None:
        path = [np.rint(points).astype(np.int32)]
        how = cv2.LINE_AA if np.diff(path[0], axis=0).all(1).any() else cv2.LINE_8
        cv2.polylines(self.image, path, False, colour.ravel().tolist(), self.rule * weight, how)

    def fill(self, points: np.ndarray | list, colour: np.ndarray) -> None:
        outline = [np.rint(np.multiply(points, 16)).astype(np.int32)]
        cv2.fillPoly(self.image, outline, colour.ravel().tolist(), cv2.LINE_AA, 4)

    def plate(self, box: Box, colour: np.ndarray, radius: float = 0) -> None:
        """Fill a box to the pixel, as a browser does, with corners of some radius."""
        if not (seen := box.clip(self.whole)).area:
            return
        radius = min(radius, min(box.shape) / 2)
        dy, dx = ((np.abs(np.arange(n) - (n - 1) / 2) - n / 2 + radius).clip(0) for n in box.shape)
        cover = (max(radius, 0.5) + 0.5 - np.hypot(dy[:, None], dx)).clip(0, 1)
        under = self.image[seen.slices]
        under[:] = under + (colour.ravel() - under) * cover[seen.within(box).slices][..., None]

    def dashes(self, box: Box, colour: np.ndarray, dash: int, gap: int) -> None:
        """A broken line along a box's longer side."""
        seen, axis = box.clip(self.whole), int(box.shape[1] > box.shape[0])
        along = np.indices(seen.shape)[axis] + seen.within(box)[1 - axis]
        self.image[seen.slices][along % (dash + gap) < dash] = colour.ravel()

    def words(self, kind: str) -> str:
        chance = self.chance
        if kind == "digit":
            return str(chance.randrange(10))
        if kind == "letter":
            return chance.choice(ascii_letters + ascii_letters.upper())
        if kind == "word":
            return wording.word(chance, self.script)
        return (chance.choice(AMOUNTS) if kind == "amount" else "{}").format(wording.number(chance))

    def set(self, text: str) -> tuple[np.ndarray, int]:
        """A text's ink, cropped, and how far its top is above the baseline."""
        x, baseline = self.em / 2, round(1.4 * self.em)
        ink = np.zeros((2 * self.em, (len(text) + 2) * self.em), np.uint8)
        for character in text:
            piece, left, top, advance = glyph(self.font, self.em, character)
            stamp(ink, piece, x + left, baseline + top)
            x += advance
        left, top, width, height = cv2.boundingRect(ink)
        return ink[top : top + height, left : left + width], baseline - top

    def write(self, ink: np.ndarray, x: int, y: int, colour: np.ndarray) -> None:
        """Put ink at x, y if there is room, in black or white if `colour` would not show."""
        box = Box.of(ink.shape).moved(x, y)
        seen = box.clip(self.whole)
        if not seen.area or any(box.grow(1).clip(other.box).area for other in self.labels):
            return
        if abs((grey := self.image[seen.slices].mean()) - colour.mean()) < 70:
            colour = np.full((3, 1, 1), 255.0 * (grey < 128))
        self.labels.append(Label(box, ink, colour))

    def label(self, kind: str, at: np.ndarray, side: tuple = (0, 0), turned: bool = False) -> None:
        """Write beside a point, on a side given as x and y in [-1, 1]."""
        ink = np.rot90(self.set(self.words(kind))[0], turned)
        x, y = (at + np.multiply(ink.shape[::-1], np.subtract(side, 1) / 2)).astype(int).tolist()
        self.write(ink, x, y, self.pen)

    def pair(self) -> np.ndarray:
        """(2, 3, H, W) float32: the picture with its labels, and without.

        Screens differ in how heavy they draw text, and some shift its red and blue sideways.
        """
        chance, pair = self.chance, np.stack([surfaces.planes(self.image)] * 2)
        gamma, fringe = chance.log_uniform(0.7, 1.2), chance.choice([0, 0, 1 / 3])
        for box, ink, colour in self.labels:
            seen = box.grow(1).clip(self.whole)
            cover = np.pad((ink / np.float32(255)) ** gamma, 1)
            cover = np.stack([cover + fringe * (np.roll(cover, n, 1) - cover) for n in (1, 0, -1)])
            surfaces.paint(
                pair[0, :, *seen.slices], colour, cover[:, *seen.within(box.grow(1)).slices]
            )
        return pair
