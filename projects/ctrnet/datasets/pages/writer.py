"""A hand that writes on a sheet."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.datasets.pages import letterforms, real_ink, wording
from ctrnet.datasets.pages.letterforms import Form
from ctrnet.datasets.pages.scripts import SCRIPTS, is_shaped, pieces
from ctrnet.datasets.pages.sheet import Blank, Sheet, stamp
from ctrnet.datasets.pages.typefaces import Typefaces, glyph
from ctrnet.datasets.synthesis.chance import Chance


class Hands(NamedTuple):
    """What handwriting is made from."""

    fonts: Typefaces
    strokes: str | None  # a Tomoe dictionary
    photos: Sequence[str]  # of real ink
    shaped: Typefaces | None = None  # print, whose centre lines stand in for `SCRIPTS`
    digits: str | None = None  # MNIST's, as CSV


class Writer:
    """One person's habits, and all that they have written.

    Attributes:
        paths: (N, 3) arrays of x, y, and the pressure on the way to the next point.
        inked: (H, W) uint8 coverage of the writing that came as pictures and not as paths.
    """

    def __init__(self, chance: Chance, sheet: Sheet, hands: Hands, script: str) -> None:
        self.chance, self.sheet, self.hands = chance, sheet, hands
        fonts = hands.shaped if hands.shaped and script in SCRIPTS else hands.fonts
        self.script = script if fonts.has(script) else "latin"
        self.paths: list[np.ndarray] = []
        self.inked: np.ndarray | None = None
        self.size = sheet.em * chance.log_uniform(0.85, 2)
        self.slant, self.mess = chance.gauss(0.1, 0.15), chance.log_uniform(0.4, 1.5)
        self.stretch, self.spacing = chance.log_uniform(0.65, 1.15), chance.uniform(0.85, 1.2)
        self.joined = chance.choice([0, 0, 0.15, 0.6])
        self.latin, self.native = hands.fonts.pick(chance, "latin"), fonts.pick(chance, self.script)
        self.own_digits, self.recorded = chance.happens(0.75), chance.happens(0.65)
        self.source = chance.choices(["paths", "font", "photos"], [8, 1, 1 * bool(hands.photos)])[0]
        self.scans = hands.digits if hands.digits and chance.happens(0.4) else None

    def take_care(self) -> None:
        """Write nearly as small, upright and steady as the print."""
        self.size = self.sheet.em * self.chance.uniform(0.8, 1.3)
        self.slant, self.mess, self.joined = self.slant / 2, self.mess / 2, 0

    def draw(self, form: Form, x: float, y: float, size: float, mess: float = 1) -> None:
        """Follow a form from x, y, never twice alike."""
        chance, mess = self.chance, self.mess * mess
        points = form.points
        bend, habits = chance.normal(5, 2), chance.normal(form.stroke[-1] + 1, 7)[form.stroke]
        points = points + 0.028 * mess * np.sin(points @ (4 * bend[:2]) + 3 * bend[2])
        along = form.along[:, None]
        if form.traced:
            pressure = 0.5 + 0.1 * np.sin(points @ (5 * bend[0]) + bend[2, 0])
        else:
            arch = 4 * along * (1 - along)
            stray = habits[:, :2] * (1 - along) + habits[:, 2:4] * along + habits[:, 4:6] * arch
            points = points + 0.02 * mess * stray
            lift = (form.along - 0.6).clip(0) * (0.9 + 0.7 * habits[:, 6]).clip(0, 2)
            pressure = (1 + 0.12 * habits[:, 0]) * (1 - lift)
        ends = np.flatnonzero(np.diff(form.stroke, append=-1))
        dragged = not form.traced and chance.happens(self.joined)
        pressure[ends] = (0.3 + 0.4 * chance.normal(len(ends))).clip(0, 0.9) if dragged else 0
        pressure[-1] = 0
        matrix = np.array([[self.stretch, 0], [-self.slant, 1]]) + 0.07 * mess * bend[3:]
        self.paths.append(np.column_stack([points @ matrix * size + (x, y), pressure]))

    def _form(self, character: str) -> Form:
        if self.scans and "0" <= character <= "9" and len(character) == 1:
            return letterforms.scanned(self.chance, self.scans, int(character))
        if character in letterforms.WAYS and (self.own_digits or not character.isascii()):
            return letterforms.sketched(character, str(self.chance.randrange(400)))
        if character > "\u4dff" and self.recorded and self.hands.strokes:
            return letterforms.recorded(self.chance, self.hands.strokes)
        if character > "\u4dff" or is_shaped(character):
            return letterforms.traced(self.native, character)
        return letterforms.traced(self.latin, character if character.isascii() else ",")

    def _undulated(self, word: Form) -> Form:
        """A font joins letters along a straight line, which would teach that rules are ink."""
        chance, x = self.chance, word.points[:, 0]
        wave = np.sin(x * chance.uniform(5, 9) + chance.uniform(0, 7)) * chance.uniform(0.05, 0.1)
        rise = wave + (x - x.mean()) * chance.gauss(0, 0.1)
        return word._replace(points=word.points + np.outer(rise, (0, 1)))

    def _paste(self, ink: np.ndarray, x: float, bottom: float, scale: float) -> float:
        """Lay a picture of writing on the sheet, scaled and skewed. Returns its width."""
        if self.inked is None:
            self.inked = np.zeros_like(self.sheet.plates[0])
        matrix = scale * (np.diag([self.stretch, 1]) + 0.06 * self.mess * self.chance.normal(2, 2))
        corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * ink.shape[::-1] @ matrix.T
        size = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
        ink = cv2.warpAffine(ink, np.column_stack([matrix, -corners.min(0)]), size)
        stamp(self.inked, ink, x, bottom - size[1])
        return size[0]

    def write(self, text: str, x: float, y: float, size: float) -> float:
        """Write from x on a baseline that wanders from y. Returns where the text ends."""
        chance = self.chance
        if self.source == "photos" and text[0].isalpha():
            word = chance.choice(real_ink.words(chance.choice(self.hands.photos)))
            return x + self._paste(word, x, y + size / 4, size / real_ink.HEIGHT) + size / 3
        climb = chance.gauss(0, 0.06 * self.mess)
        for character in pieces(text):
            tall = size * math.exp(chance.gauss(0, 0.08 * self.mess))
            level = y + chance.gauss(0, 0.04 * self.mess) * size
            if self.source == "font" and character.isalnum() and not is_shaped(character):
                font = self.latin if character.isascii() else self.native
                ink, _, top, advance = glyph(font, 48, character)
                self._paste(ink, x, level + (top + len(ink)) * tall / 48, tall / 48)
                advance /= 48
            else:
                form = self._form(character)
                if is_shaped(character):
                    form = self._undulated(form)
                self.draw(form, x, level, tall, 1 + is_shaped(character))
                advance = form.advance
            step = max(advance, 0.15) * tall * self.stretch * self.spacing
            x, y = x + step, y + climb * step
        return x

    def fill_in(self, blank: Blank) -> None:
        chance, em = self.chance, self.sheet.em
        x = blank.x + em * chance.uniform(-0.25, 0.7)
        y = blank.baseline + em * chance.gauss(0.1, 0.2)
        size = self.size * chance.log_uniform(0.85, 1.15)
        if blank.kind == "measure":  # squeezed in, so about the print's size
            size = min(size, em * chance.uniform(0.75, 1.3))
        end = min(blank.x + blank.width - em, self.sheet.width)
        while True:
            start, x = x, self.write(wording.answer(chance, blank.kind, self.script), x, y, size)
            if chance.happens(0.05):  # a second try, over or above the first
                text = wording.answer(chance, blank.kind, self.script)
                self.write(text, start, y - size * chance.uniform(0, 1), size)
            if x > end or blank.kind not in ("words", "working"):
                return
