"""Print that is rare on worksheets, and is taken for handwriting unless it is learnt."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ctrnet.datasets.pages import figures, wording
from ctrnet.datasets.pages.exercises import Printer
from ctrnet.datasets.pages.maths import Formula
from ctrnet.datasets.pages.music import stave
from ctrnet.datasets.pages.scripts import SCRIPTS
from ctrnet.datasets.pages.sheet import Blank, Style
from ctrnet.datasets.pages.typefaces import Typefaces, glyph
from ctrnet.datasets.synthesis.fonts import MATHS, MUSIC, PICTOGRAMS


class RarePrinter(Printer):
    """Also prints `SCRIPTS`, displayed formulas, signs, answer rings, music and dot plots."""

    large_figures = (*Printer.large_figures, "plot", "plot", "plot")

    def __init__(self, *usual: Any, rare: Typefaces) -> None:
        self.rare = rare
        super().__init__(*usual)
        if self.chance.happens(0.15):  # lines that stand alone, as handwriting does
            self.leading *= 1.6
        if self.chance.happens(0.4):  # or else a line's last word passes for an answer
            self.ragged = 0.9
        if self.chance.happens(0.35):  # as thin and grey as a pencil's line
            self.sheet.rule, self.sheet.rule_coverage = 1, self.chance.randint(130, 255)
        self.typed = self.chance.happens(0.4)

    def _rule(self, x: float, baseline: float, width: float, dotted: bool) -> None:
        """A word processor's blanks are runs of underscores or full stops."""
        if not self.typed:
            super()._rule(x, baseline, width, dotted)
            return
        mark = "." if dotted else "_"
        advance = glyph(self.body.latin, self.em, mark).advance
        run = mark * round(width / max(advance, 1))
        self.sheet.text(x, baseline, run, replace(self.body, tracking=0))

    def _style(self) -> Style:
        shaped = self.rare.pick(self.chance, self.script) if self.script in SCRIPTS else None
        wide = self.chance.choice(["", "()", "()", "()=+"]) if self.script == "chinese" else ""
        return replace(super()._style(), shaped=shaped, full_width=wide)

    def shares(self) -> dict[Callable[[float], float], float]:
        return super().shares() | {
            self.questions: 4,
            self.verdicts: 1.5,
            self.tally: 2,
            self.geometry: 1.5,
            self.display: 1.7 * self.rare.has(MATHS),
            self.options: 0.7 * self.rare.has(PICTOGRAMS),
            self.bubbles: 0.8,
            self.music: 0.6 * self.rare.has(MUSIC),
        }

    def _words(self, x: float, baseline: float, until: float) -> float:
        while x < until:
            x = self.sheet.text(x, baseline, wording.token(self.chance, self.script), self.body)
        return x

    def questions(self, y: float) -> float:
        """A few words, and well apart from them a long line for the answer."""
        chance, em = self.chance, self.em
        start, width = self.sheet.width * chance.uniform(0.1, 0.6), em * chance.uniform(3, 10)
        for _ in range(chance.randint(1, 3)):
            y += max(self.leading, 2.2 * em)
            x = self._words(self.left - 3 * em, y, start - 4 * em)
            self._rule(x := max(x, start), y, width, dotted=False)
            self.sheet.blanks.append(Blank(x, y - em * chance.uniform(0, 0.25), width, "words"))
        return y

    def verdicts(self, y: float) -> float:
        """Brackets that stand alone at the right, with a tick or a letter that may touch them."""
        chance, sheet, em = self.chance, self.sheet, self.em
        start, width = sheet.width * chance.uniform(0.3, 0.8), em * chance.uniform(0.8, 2.2)
        for _ in range(chance.randint(1, 3)):
            y += self.leading
            x = self._words(self.left, y, start * chance.random() - 3 * em)
            x = sheet.text(max(x, start), y, "(", self.body)
            sheet.blanks.append(Blank(x - em / 4, y, width, "choice"))
            sheet.text(x + width, y, ")", self.body)
        return y

    def tally(self, y: float) -> float:
        """A table to count things in. A lone digit in a wide cell gives few clues."""
        chance, sheet, em = self.chance, self.sheet, self.em
        width, height = em * chance.uniform(2, 5), em * chance.uniform(1.2, 2)
        pictured, printed = chance.happens(0.5), chance.choice([0, 0, 0.4])
        for row in range(chance.randint(2, 3)):
            top = y + em + row * height
            for x in np.arange(self.left, sheet.width, width):
                sheet.frame(x, top, width, height)
                middle, baseline = x + width / 2, top + height / 2 + 0.35 * em
                if chance.happens(1 - printed if row else 0.15):
                    kind = chance.choice(["digit", "digit", "number"])
                    sheet.blanks.append(Blank(middle - 0.6 * em, baseline, em, kind))
                elif pictured and not row:
                    figures.shape(chance, sheet, middle - em / 2, baseline - 0.85 * em, em)
                else:
                    text = wording.answer(chance, "digit" if row else "words", self.script)
                    sheet.text(
                        middle - 0.6 * em, baseline, text[: int(width / em / 1.4)], self.body
                    )
        return top + height

    def geometry(self, y: float) -> float:
        """Diagrams, with the pupil's angles and lengths among their printed labels."""
        chance, sheet, em = self.chance, self.sheet, self.em
        y, side = y + 1.5 * em, em * chance.uniform(3, 7)
        for x in np.arange(self.left, sheet.width, side * chance.uniform(1.3, 2)):
            figures.diagram(chance, sheet, x, y, side, replace(self.other, size=em * 3 // 4))
            for _ in range(chance.randint(0, 3)):
                across, down = chance.uniform(-0.3, 1), chance.uniform(0, 1.1)
                sheet.blanks.append(Blank(x + side * across, y + side * down, em, "measure"))
        return y + side

    def display(self, y: float) -> float:
        font, middle = self.rare.pick(self.chance, MATHS), y + 2.8 * self.em
        Formula(self.chance, self.sheet, middle, self.other, font).fill(self.left)
        return middle + 2 * self.em

    def options(self, y: float) -> float:
        """Words after boxes to tick, printed ticks and other signs."""
        chance, sheet = self.chance, self.sheet
        signs = replace(self.body, chinese=self.rare.pick(chance, PICTOGRAMS))
        for _ in range(chance.randint(1, 3)):
            x, y = self.left, y + self.leading
            while x < sheet.width:
                sheet.blanks += [Blank(x, y, self.em, "choice")] * chance.happens(0.15)
                x = sheet.text(x, y, chance.choice(wording.SIGNS) + " ", signs)
                for _ in range(chance.randint(0, 2)):
                    x = sheet.text(x, y, wording.token(chance, self.script), self.body)
        return y

    def bubbles(self, y: float) -> float:
        """Rings to fill in, as on an answer sheet."""
        chance, sheet, em = self.chance, self.sheet, self.em
        size = em * chance.uniform(0.9, 1.6) * np.array([chance.choice([1, 1, 1.4]), 1])
        names, worded = chance.choice(["ABCD", "abcd", "12345", "    "]), chance.happens(0.4)
        style, gap = replace(self.body, size=em * chance.randint(2, 3) // 3), chance.uniform(1.1, 2)
        for _ in range(chance.randint(1, 4)):
            x, y = self.left, y + max(self.leading, 1.15 * size[1])
            for name in names * 12:
                figures.bubble(sheet, np.array([x, y - 0.35 * em]), size, name, style)
                x += size[0] * gap
                if worded:
                    x = sheet.text(x, y, wording.token(chance, self.script), self.body) + size[0]
                if x > sheet.width:
                    break
        return y + em / 2

    def music(self, y: float) -> float:
        return stave(self.chance, self.sheet, self.left, y, self.rare.pick(self.chance, MUSIC))
