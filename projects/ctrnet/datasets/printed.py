"""Printed pages to detect text on: running text as in a book, or tables, sums and diagrams.

A detector that has seen only signs takes the middle of a page for a pattern, like brickwork.
"""

import cv2
import numpy as np

from ctrnet.datasets.pages import wording
from ctrnet.datasets.pages.exercises import Printer
from ctrnet.datasets.pages.sheet import Sheet, Style
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis import camera, surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import Box, corners, transformed

EM = 24  # one size, so that glyphs are reused


def _set_prose(chance: Chance, sheet: Sheet, fonts: Typefaces, script: str) -> None:
    style = Style(fonts.pick(chance, "latin"), fonts.pick(chance, script), EM)
    leading = EM * chance.log_uniform(1.1 if script == "latin" else 1.2, 1.9)
    top, left = (chance.choice([0, 0, chance.uniform(0, 0.4)]) * s for s in sheet.plates.shape[1:])
    for y in np.arange(top + chance.uniform(0, leading), sheet.height + EM, leading):
        x, end = left - EM, sheet.width * (chance.random() if chance.happens(0.12) else 1)
        while x < end:
            length = 5 if script == "chinese" else 1
            word = "".join(wording.token(chance, script) for _ in range(length)).rstrip()
            x = sheet.text(x, y, word, style) + 0.3 * EM * (script == "latin")


def printed_page(
    chance: Chance, fonts: Typefaces, photos: Photos, shape: surfaces.Shape
) -> tuple[np.ndarray, list[np.ndarray]]:
    """An (H, W, 3) uint8 picture, drawn on a screen or photographed, and its words' polygons."""
    zoom, photographed = chance.log_uniform(7, 36) / EM, chance.happens(0.5)
    sheet = Sheet(int(shape[0] / zoom), int(shape[1] / zoom), EM, chance.randint(1, 2))
    script = fonts.script(chance, chinese=0.35)
    if chance.happens(0.4):
        _set_prose(chance, sheet, fonts, script)
    else:
        Printer(chance, sheet, fonts, photos, script).fill()
    ink = sheet.plates.max(0)
    clipped = (box.clip(Box.of(ink.shape)) for box in sheet.phrases)
    boxes = [box for box in clipped if ink[box.slices].any()]

    angle = chance.gauss(0, 4) * photographed + 90 * chance.happens(0.05)
    turn = cv2.getRotationMatrix2D((shape[1] / 2, shape[0] / 2), angle, 1)

    def seen(layer: np.ndarray) -> np.ndarray:
        how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(layer, shape[::-1], interpolation=how)
        return cv2.warpAffine(scaled, turn, shape[::-1]) * np.float32(1 / 255)

    picture = surfaces.material(chance, shape, plain=0.85)
    colour = chance.colour_unlike(picture[:, :1, :1], 90)
    if chance.happens(0.35):
        picture[:], colour = 255, 0 * colour
    if sheet.has_art:
        picture *= 1 - surfaces.planes(seen(~sheet.art))
    surfaces.paint(picture, colour, seen(ink))
    if photographed:
        image = camera.photograph(chance, np.stack([picture] * 2), 0.4 + zoom)[0]
    else:
        image = surfaces.as_image(picture)
    return image, list(transformed(zoom * corners(boxes), turn))
