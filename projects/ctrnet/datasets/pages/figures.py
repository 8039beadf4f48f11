"""Printed figures, each in a square of a given side with its corner at x, y."""

import math
from pathlib import Path

import cv2
import numpy as np

from ctrnet.datasets.clipart import ClipArt
from ctrnet.datasets.pages.sheet import Sheet, Style, stamp
from ctrnet.datasets.pages.typefaces import glyph
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.fonts import ALPHABETS, DRAWINGS
from ctrnet.geometry import Box


def _ring(count: int, phase: float = 0) -> np.ndarray:
    turn = np.arange(count) * (2 * math.pi / count) + phase
    return 0.5 + 0.5 * np.stack([np.cos(turn), np.sin(turn)], 1)


def _outline(chance: Chance) -> np.ndarray:
    """A circle, a regular or an irregular polygon or a star, in the unit square."""
    count = chance.choice([3, 3, 4, 4, 5, 6, 10, 48, 48])
    points = _ring(count, chance.choice([math.pi / 4, -math.pi / 2]))
    if count == 10:
        points[1::2] = 0.3 + 0.4 * points[1::2]
    elif count < 10 and chance.happens(0.5):
        points += 0.12 * chance.normal(count, 2)
    return points * (1, chance.choice([1, 1, chance.uniform(0.4, 1)]))


def _label(sheet: Sheet, centre: np.ndarray, text: str, style: Style) -> None:
    sheet.text(
        centre[0] - 0.28 * style.size * len(text), centre[1] + 0.35 * style.size, text, style
    )


def bubble(sheet: Sheet, centre: np.ndarray, size: np.ndarray, name: str, style: Style) -> None:
    sheet.line(centre + (_ring(32) - 0.5) * size, style.accent, closed=True)
    _label(sheet, centre, name, style)


def shape(chance: Chance, sheet: Sheet, x: float, y: float, side: float) -> np.ndarray:
    """A plain shape, outlined or coloured. Returns its corners."""
    points, coloured = _outline(chance) * side + (x, y), chance.happens(0.45)
    if coloured:
        corners = [np.rint(points * 16).astype(np.int32)]
        cv2.fillPoly(sheet.art, corners, chance.colour().ravel().tolist(), cv2.LINE_AA, 4)
    if not coloured or chance.happens(0.5):
        sheet.line(points, chance.happens(0.2), 0.2 * chance.happens(0.1), closed=True)
    return points


def diagram(chance: Chance, sheet: Sheet, x: float, y: float, side: float, style: Style) -> None:
    """A shape with diagonals, angle marks and lettered corners."""
    points = shape(chance, sheet, x, y, side)
    centre, corners = points.mean(0), points[:: len(points) // 7 + 1]
    for _ in range(chance.randint(0, 4)):
        a, b, c = chance.sample(list(corners), 3)
        sheet.line([a, chance.choice([b, (b + c) / 2, centre])], dash=0.25 * chance.happens(0.3))
    for name, corner in zip("ABCDEFG", corners, strict=False):
        outward = (corner - centre) / max(np.linalg.norm(corner - centre), 1)
        if chance.happens(0.7):
            _label(sheet, corner + sheet.em * 0.6 * outward, name, style)
        if chance.happens(0.2):
            arc = _ring(30, math.atan2(*-outward[::-1]) - 0.6)[:7] - 0.5
            sheet.line(corner + arc * sheet.em * 1.2)
            label = f"{chance.randrange(15, 120)}°"
            _label(sheet, corner - sheet.em * 1.3 * outward, label, style)


def graph(chance: Chance, sheet: Sheet, x: float, y: float, side: float, style: Style) -> None:
    """Axes with ticks, and a curve."""
    origin = np.array([x, y]) + side * np.array([chance.uniform(0, 0.5), chance.uniform(0.5, 1)])
    tick = sheet.em / 5
    for tip, name in ((np.array([x + side, origin[1]]), "x"), (np.array([origin[0], y]), "y")):
        along = (tip - origin) / np.linalg.norm(tip - origin)
        across = along[::-1] * tick
        sheet.line([tip - along * side, tip])
        sheet.line([tip - 2 * tick * along + across, tip, tip - 2 * tick * along - across])
        _label(sheet, tip + 2 * tick, name, style)
        for step in np.arange(sheet.em, side, sheet.em):
            sheet.line([tip - along * step, tip - along * step + across])
    t = np.linspace(0, 1, chance.choice([5, 60, 60]))
    curve = chance.choice([4 * (t - 0.5) ** 2, 0.5 + 0.3 * np.sin(t * 9), t, 0.1 / (t + 0.1)])
    sheet.line(np.stack([t, curve], 1) * side + (x, y), chance.happens(0.3))


def plot(chance: Chance, sheet: Sheet, x: float, y: float, side: float) -> None:
    """Dots in the colours of pens, at times joined, in a frame or on a grid."""
    sheet.frame(x, y, side, side)
    for step in np.arange(0, side, sheet.em * chance.uniform(1, 3)) if chance.happens(0.4) else ():
        sheet.line([(x, y + step), (x + side, y + step)], True)
        sheet.line([(x + step, y), (x + step, y + side)], True)
    for _ in range(chance.randint(1, 3)):
        count, colour = chance.randint(3, 8), chance.colour().ravel().tolist()
        points = np.array([(i / count, chance.random()) for i in range(count)]) * side + (x, y)
        dot = (_ring(chance.choice([3, 4, 16, 16])) - 0.5) * sheet.em * chance.uniform(0.25, 0.7)
        dots = np.rint(16 * (points[:, None] + dot)).astype(np.int32)
        cv2.fillPoly(sheet.art, list(dots), colour, cv2.LINE_AA, 4)
        if chance.happens(0.6):
            path, width = [np.rint(16 * points).astype(np.int32)], sheet.rule + chance.randrange(2)
            cv2.polylines(sheet.art, path, False, colour, width, cv2.LINE_AA, 4)


def drawing(chance: Chance, sheet: Sheet, x: float, y: float, side: float, font: Path) -> None:
    """Line art from a symbol font, at times coloured in."""
    ink = glyph(font, 128, chance.choice(ALPHABETS[DRAWINGS])).ink
    scale = max(side, 4) / max(ink.shape)
    size = np.maximum(np.multiply(ink.shape[::-1], scale), 1).astype(int).tolist()
    ink = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    stamp(sheet.plates[int(chance.happens(0.3))], ink, x, y)
    box = Box.of(ink.shape).moved(round(x), round(y))
    if chance.happens(0.4) and box.clip(Box.of(sheet.plates.shape[1:])) == box:
        count, cells = cv2.connectedComponents((ink < 128).view(np.uint8), connectivity=4)
        paints = np.array([chance.colour().ravel() for _ in range(4)], np.uint8)
        paints = paints[np.arange(count) % 4]
        paints[[0, *cells[[0, 0, -1, -1], [0, -1, 0, -1]]]] = 255
        sheet.art[box.slices] = paints.take(np.asarray(cells, int), 0)


def illustration(
    chance: Chance, sheet: Sheet, x: float, y: float, side: float, art: ClipArt
) -> None:
    """Clip art, in its colours or as a colouring book's outlines."""
    layer = art.pick(chance, side)
    on_white = cv2.add(layer[..., :3], cv2.merge([~layer[..., 3]] * 3))
    if chance.happens(0.3):
        stamp(sheet.plates[0], 2 * (155 - on_white.max(2).clip(28, 155)), x, y)
        return
    box = Box.of(layer.shape).moved(int(x), int(y))
    if (seen := box.clip(Box.of(sheet.plates.shape[1:]))).area:
        sheet.art[seen.slices] = on_white[seen.within(box).slices]


def picture(chance: Chance, sheet: Sheet, x: float, y: float, side: float, photos: Photos) -> None:
    box = Box(int(x), int(y), int(x + side * chance.uniform(0.8, 1.6)), int(y + side))
    if (box := box.clip(Box.of(sheet.plates.shape[1:]))).area:
        photo = photos[chance.randrange(len(photos))]
        view = photo.random_view(chance, box.shape, chance.log_uniform(0.3, 1.2))
        sheet.art[box.slices] = view.render(photo.image)
