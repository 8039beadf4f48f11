"""Displayed formulas. Their tall brackets and signs are much like a teacher's marks."""

from dataclasses import replace
from pathlib import Path

import cv2

from ctrnet.datasets.pages import wording
from ctrnet.datasets.pages.sheet import Sheet, Style, stamp
from ctrnet.datasets.pages.typefaces import glyph
from ctrnet.datasets.synthesis.chance import Chance

RELATIONS = "==+−−<≤≈≠∈∪⇒→×"  # noqa: RUF001
NAMES = "xxyabfnktxyαβγδθλξζφψω∂∞"  # noqa: RUF001


class Formula:
    """A row of terms about a baseline. Each kind starts at x and returns its end."""

    def __init__(self, chance: Chance, sheet: Sheet, y: float, style: Style, font: Path) -> None:
        self.chance, self.sheet, self.y, self.font = chance, sheet, y, font
        self.style, self.em = replace(style, chinese=font), style.size
        self.small = replace(self.style, size=self.em * 2 // 3)

    def fill(self, x: float) -> None:
        while x < self.sheet.width:
            x = self.chance.choice([self.operator, self.brackets, self.brackets, self.term])(x)
            gap = self.em * self.chance.choice([0.3, 0.3, 3])
            x = self.sheet.text(x + gap, self.y, self.chance.choice(RELATIONS), self.style)
            x += 0.3 * self.em

    def _tall(self, x: float, sign: str, height: float, stretch: float) -> float:
        """A sign `height` ems high, and `stretch` times its usual width."""
        ink = glyph(self.font, 128, sign).ink
        size = max(round(ink.shape[1] * stretch * self.em / 128), 2), round(height * self.em)
        ink = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
        plate = self.sheet.plates[int(self.style.accent)]
        stamp(plate, ink, x, self.y - 0.3 * self.em - size[1] / 2)
        return x + size[0] + 0.1 * self.em

    def term(self, x: float, drop: float = 0) -> float:
        chance, y = self.chance, self.y + drop * self.em
        text = chance.choice(["", wording.number(chance)[:2]]) + chance.choice(NAMES)
        x = self.sheet.text(x, y, text, self.style)
        if chance.happens(0.4):
            y += self.em * chance.choice([-0.4, 0.2])
            x = self.sheet.text(x, y, chance.choice("2231nij"), self.small)
        return x

    def operator(self, x: float) -> float:
        chance, sign = self.chance, self.chance.choice("∑∑∑∫∫∫∏∮√")
        height = chance.uniform(1.8, 2.5) if sign in "∫∮√" else chance.uniform(1.1, 1.6)
        end = self._tall(x, sign, height, chance.uniform(1.1, 1.7))
        limits = {-0.5 - height / 2: chance.choice("n∞1b"), 0.35 + height / 2: "k=1"}
        for drop, text in limits.items():
            if chance.happens(0.7):
                self.sheet.text(x, self.y + drop * self.em, text, self.small)
        return self.term(end)

    def brackets(self, x: float) -> float:
        """A matrix, or a system of equations."""
        chance, rows = self.chance, self.chance.choice([1, 2, 2, 2, 3, 3])
        pair = chance.choice(["()", "()", "()", "[]", "{ ", "{ ", "{}", "||"])
        size = 1.25 * rows + chance.uniform(0, 0.5), chance.uniform(1, 1.2 + 0.3 * rows)
        x = self._tall(x, pair[0], *size)
        for _ in range(chance.randint(1, 3)):
            drops = (1.25 * (row - (rows - 1) / 2) for row in range(rows))
            x = max(self.term(x, drop) for drop in drops) + 0.5 * self.em
        return self._tall(x - 0.4 * self.em, pair[1], *size)
