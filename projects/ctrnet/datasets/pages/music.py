"""Staves of music, whose clefs, flags and slurs are much like a pen's flourishes."""

from pathlib import Path

import cv2
import numpy as np

from ctrnet.datasets.pages.letterforms import curve
from ctrnet.datasets.pages.sheet import Blank, Sheet, stamp
from ctrnet.datasets.pages.typefaces import glyph
from ctrnet.datasets.synthesis.chance import Chance

# Each sign's height, in the spaces of a stave.
CLEFS = {"\U0001d11e": 7, "\U0001d122": 3.2, "\U0001d121": 4, "\U0001d134": 2}
NOTES = {"\U0001d15d": 1.1, "\U0001d15e": 4, "\U0001d15f": 4, "\U0001d160": 4, "\U0001d161": 4}
OTHERS = {"♯": 2.8, "♭": 2.4, "♮": 2.8, "\U0001d13d": 3, "\U0001d13e": 1.8, "♫": 4}


def stave(chance: Chance, sheet: Sheet, x: float, top: float, font: Path) -> float:
    """Print one across the sheet, and return where it ends."""
    space = sheet.em * chance.uniform(0.35, 0.65)
    top += 4 * space
    for y in top + space * np.arange(5):
        sheet.line([(x, y), (sheet.width, y)])
    sheet.blanks.append(Blank(x, top + 4 * space + sheet.em, sheet.width / 2, "words"))
    while x < sheet.width:
        signs = chance.choice([CLEFS, NOTES, NOTES, NOTES, OTHERS, OTHERS])
        sign, height = chance.choice(list(signs.items()))
        ink = glyph(font, 128, sign).ink
        size = np.maximum(np.multiply(ink.shape[::-1], height * space / len(ink)), 1).astype(int)
        ink = cv2.resize(ink, size.tolist(), interpolation=cv2.INTER_AREA)
        ink = ink[::-1, ::-1] if signs is NOTES and chance.happens(0.4) else ink
        y = top + space * (2 - height / 2 + (signs is not CLEFS) * chance.randint(-4, 4) / 2)
        for voice in range(chance.choice([1, 1, 1, 2, 3]) if signs is NOTES else 1):
            stamp(sheet.plates[0], ink, x, y + voice * space)
        if chance.happens(0.1):
            slur = np.array([(0, -0.5), (3, -1.6), (6, -0.5 + chance.gauss(0, 0.5))])
            sheet.line(curve(slur) * space + (x, y))
        x += size[0] + space * chance.log_uniform(0.2, 3)
        if chance.happens(0.15):
            sheet.line([(x, top), (x, top + 4 * space)])
            x += space
    return top + 7 * space
