"""Laying out a worksheet: rows of text with blanks, sums, formulas, tables, figures and ruling."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ctrnet.datasets.clipart import ClipArt
from ctrnet.datasets.pages import figures, wording
from ctrnet.datasets.pages.sheet import Blank, Sheet, Style
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.fonts import DRAWINGS


class Printer:
    """Fills a sheet from top to bottom. Each kind of exercise starts at y and returns its end."""

    large_figures: tuple[str, ...] = ("diagram", "diagram", "diagram", "graph")
    ragged = 0.3  # the share of lines of prose that end in view

    def __init__(
        self,
        chance: Chance,
        sheet: Sheet,
        fonts: Typefaces,
        photos: Photos,
        script: str,
        art: ClipArt | None = None,
    ) -> None:
        self.chance, self.sheet, self.fonts, self.photos = chance, sheet, fonts, photos
        self.script, self.em, self.art = script, sheet.em, art
        self.body, self.other = self._style(), self._style()
        self.leading = self.em * chance.log_uniform(1.25, 2.6)
        self.left = self.em * chance.uniform(-3, 3)

    def _style(self) -> Style:
        chance = self.chance
        chinese = self.fonts.pick(chance, "chinese" if self.fonts.has("chinese") else "latin")
        shared = self.script == "chinese" and chance.happens(0.4)
        tracking = chance.choice([0, 0, 0, chance.uniform(-0.03, 0.2)])
        latin = chinese if shared else self.fonts.pick(chance, "latin")
        return Style(latin, chinese, self.em, tracking, chance.happens(0.07))

    def shares(self) -> dict[Callable[[float], float], float]:
        return {
            self.prose: 10,
            self.sums: 4,
            self.formulas: 2,
            self.table: 2.5,
            self.figures: 3.5,
            self.ruling: 2,
            self.heading: 1.5,
            self.space: 2,
        }

    def fill(self) -> None:
        shares, y = self.shares(), self.em * self.chance.uniform(-2, 1)
        while y < self.sheet.height:
            y = self.chance.choices(list(shares), list(shares.values()))[0](y)

    def _rule(self, x: float, baseline: float, width: float, dotted: bool) -> None:
        y = baseline + 0.12 * self.em
        self.sheet.line([(x, y), (x + width, y)], dash=0.05 * dotted)

    def _blank(self, x: float, baseline: float, form: str) -> float:
        chance, sheet, em = self.chance, self.sheet, self.em
        kind = chance.choice(["number", "number", "words", "words", "choice"])
        width = em * (chance.uniform(2, 7) if kind == "words" else chance.uniform(1.2, 3))
        if form == "brackets":
            x = sheet.text(x, baseline, "(", self.body)
        elif form == "box":
            width = em * 1.4
            sheet.frame(x + em * 0.1, baseline - em * 0.95, em * 1.2, em * 1.2)
        elif form != "none":
            self._rule(x, baseline, width, form == "dots")
        sheet.blanks.append(Blank(x, baseline, width, kind))
        return sheet.text(x + width, baseline, ")" if form == "brackets" else " ", self.body)

    def prose(self, y: float) -> float:
        chance, sheet = self.chance, self.sheet
        form = chance.choice(["brackets", "brackets", "line", "line", "line", "dots", "box"])
        blanks = chance.choice([0, 0.1, 0.2, 0.3])
        for row in range(chance.randint(1, 5)):
            x, y = self.left, y + self.leading
            if not row or chance.happens(0.3):
                label = chance.choice([chance.randint(1, 20), chance.choice("ABCDabc")])
                x = sheet.text(x, y, chance.choice(["{}. ", "({}) "]).format(label), self.body)
            end = sheet.width * (chance.uniform(0.3, 1) if chance.happens(self.ragged) else 1)
            while x < end:
                start, style = x, self.other if chance.happens(0.07) else self.body
                x = sheet.text(x, y, wording.token(chance, self.script), style)
                if chance.happens(0.03):  # a printed underline, straight or wavy
                    xs = np.arange(start, x + 2, 2)
                    wave = chance.choice([0, 0, 0.06]) * np.sin(xs * 14 / self.em)
                    sheet.line(np.stack([xs, y + self.em * (0.22 + wave)], 1))
                if chance.happens(blanks):
                    x = self._blank(x, y, form)
        return y

    def sums(self, y: float) -> float:
        chance, sheet = self.chance, self.sheet
        pitch = self.em * chance.uniform(8, 14)
        form = chance.choice(["none", "none", "none", "line", "brackets", "box"])
        for _ in range(chance.randint(2, 8)):
            y += self.leading
            for x in np.arange(self.left, sheet.width, pitch):
                self._blank(sheet.text(x, y, wording.arithmetic(chance), self.body), y, form)
                sheet.blanks[-1] = sheet.blanks[-1]._replace(kind="number")
        return y

    def formulas(self, y: float) -> float:
        chance, sheet, em = self.chance, self.sheet, self.em
        x, y, small = self.left, y + 2.2 * em, replace(self.other, size=em * 2 // 3)
        while x < sheet.width:
            term = chance.choice([wording.number(chance), chance.choice("xyabcfnk")])
            kind = chance.choice(["fraction", "root", "power", "plain", "plain"])
            if kind == "fraction":
                parts = ((term, -0.5), (wording.number(chance), 0.65))
                end = max(sheet.text(x + em / 8, y + em * dy, t, self.other) for t, dy in parts)
                sheet.line([(x, y - 0.3 * em), (end + em / 8, y - 0.3 * em)])
            elif kind == "root":
                end = sheet.text(x + 0.65 * em, y, term, self.other)
                hook = np.array([(0, -0.3), (0.12, -0.4), (0.3, 0.1), (0.55, -0.95)]) * em + (x, y)
                sheet.line([*hook, (end, hook[-1, 1])])
            else:
                end = sheet.text(x, y, term, self.other)
                if kind == "power":
                    shift = em * chance.choice([-0.4, -0.4, 0.2])
                    end = sheet.text(end, y + shift, chance.choice("2231n"), small)
            x = sheet.text(end + em / 4, y, chance.choice("+−×=÷=(),<"), self.body) + em / 4
            if chance.happens(0.15):
                x = self._blank(x, y, chance.choice(["none", "line"])) + em
        return y + em

    def table(self, y: float) -> float:
        chance, sheet, em = self.chance, self.sheet, self.em
        width, height = em * chance.log_uniform(1.4, 6), em * chance.uniform(1.3, 2.4)
        columns, accent = chance.randint(2, 9), chance.happens(0.25)
        left, printed = self.left + em * chance.uniform(0, 4), chance.uniform(0.1, 0.8)
        y += em * 0.7
        for row in range(chance.randint(2, 5)):
            for x in left + width * np.arange(columns):
                sheet.frame(x, y, width, height, accent)
                baseline, kind = y + height / 2 + 0.35 * em, chance.choice(["number", "words"])
                if row and not chance.happens(printed):
                    sheet.blanks.append(Blank(x, baseline, width, kind))
                elif chance.happens(0.12):
                    figures.shape(chance, sheet, x + (width - em) / 2, baseline - 0.85 * em, em)
                else:
                    text = wording.answer(chance, kind, self.script)
                    text = text[: int(width / em * (1.5 if text.isascii() else 0.9))]
                    sheet.text(x + 0.2 * em, baseline, text, self.body)
            y += height
        return y

    def figures(self, y: float) -> float:
        chance, sheet = self.chance, self.sheet
        x, y, side = self.left, y + 0.8 * self.em, self.em * chance.log_uniform(1.2, 8)
        kinds = ["shape", "picture"] + ["drawing"] * 3 * self.fonts.has(DRAWINGS)
        kinds += self.large_figures * (side > 2.5 * self.em)
        kinds += ["illustration"] * 8 * bool(self.art)
        while x < sheet.width:
            place = chance, sheet, x, y, side
            match chance.choice(kinds):
                case "shape":
                    figures.shape(*place)
                case "picture":
                    figures.picture(*place, self.photos)
                case "drawing":
                    figures.drawing(*place, self.fonts.pick(chance, DRAWINGS))
                case "illustration" if self.art:
                    figures.illustration(*place, self.art)
                case "diagram":
                    figures.diagram(*place, replace(self.other, size=self.em * 2 // 3))
                case "plot":
                    figures.plot(*place)
                case _:
                    figures.graph(*place, self.other)
            if chance.happens(0.3):
                sheet.blanks.append(Blank(x, y + side * chance.uniform(0.4, 1.2), side, "number"))
            x += side * chance.uniform(1.05, 2)
        return y + side

    def ruling(self, y: float) -> float:
        """Lines to write on, squared paper, or four-line staves."""
        chance, sheet = self.chance, self.sheet
        accent, dash = chance.happens(0.6), chance.choice([0, 0, 0, 0.05, 0.25])
        parts, top, pitch = chance.choice([1, 1, 1, 2, 3]), y + self.em / 2, self.leading * 1.1
        rows = top + pitch * np.arange(chance.randint(2, 6) * parts + 1) / parts
        for row in rows:
            sheet.line([(self.left, row), (sheet.width, row)], accent, dash)
        if chance.happens(0.35):
            for x in np.arange(self.left, sheet.width, pitch / parts):
                sheet.line([(x, top), (x, rows[-1])], accent, dash)
        for row in rows[parts::parts]:
            sheet.blanks.append(Blank(self.left, row - self.em / 5, sheet.width, "words"))
        return rows[-1]

    def heading(self, y: float) -> float:
        chance, sheet = self.chance, self.sheet
        size = self.em * chance.choice([2, 4, 5, 6]) // 3
        style = replace(self._style(), size=size, accent=chance.happens(0.4))
        start, y = sheet.width * chance.uniform(0, 0.4), y + size * 1.6
        text = "".join(wording.token(chance, self.script) for _ in range(chance.randint(2, 5)))
        end = sheet.text(start, y, text, style)
        if chance.happens(0.2):  # white on a bar
            bar = np.array([y - 1.05 * size, y + 0.35 * size, start - size / 2, end + size / 2])
            top, bottom, left, right = bar.clip(0).astype(int)
            sheet.plates[int(style.accent), top:bottom, left:right] ^= 255
        return y + size * 0.3

    def space(self, y: float) -> float:
        """Room for working."""
        kind = self.chance.choice(["working", "working", "words"])
        for _ in range(self.chance.randint(1, 4)):
            y += self.em * self.chance.uniform(1.5, 2.5)
            x = self.sheet.width * self.chance.uniform(0, 0.4)
            self.sheet.blanks.append(Blank(x, y, self.sheet.width * self.chance.random(), kind))
        return y
