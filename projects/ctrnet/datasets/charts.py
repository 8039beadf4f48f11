"""Charts and tables to detect text on: short labels among dots, ticks and rules.

On photos, a lone character is about as likely to be an object. Here it is plainly text.
"""

import math
from itertools import pairwise, product
from string import ascii_letters

import cv2
import numpy as np

from ctrnet.datasets.pages import wording
from ctrnet.datasets.pages.sheet import stamp
from ctrnet.datasets.pages.typefaces import Typefaces, glyph
from ctrnet.datasets.synthesis import camera, surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import Box, hard_mask

KINDS = ("digit", "digit", "letter", "number", "number", "amount", "word", "word")
AMOUNTS = ("{}%", "${}", "−{}", "-{}", "#{}", "({})", "{}°", "{}k", "{}:00", "{}.0", "+{}", "{}.")


def _wording(chance: Chance, kind: str) -> str:
    if kind == "digit":
        return str(chance.randrange(10))
    if kind == "letter":
        return chance.choice(ascii_letters + ascii_letters.upper())
    if kind == "word":
        return wording.word(chance, "latin")
    return (chance.choice(AMOUNTS) if kind == "amount" else "{}").format(wording.number(chance))


class Chart:
    """A picture that is being drawn, and its labels' polygons. Labels go on last."""

    def __init__(self, chance: Chance, fonts: Typefaces, shape: surfaces.Shape) -> None:
        self.chance, self.font = chance, fonts.pick(chance, "latin")
        self.em = 2 * round(chance.log_uniform(5, 19))  # few sizes, so that glyphs are reused
        self.paper = chance.colour() if chance.happens(0.5) else np.full((3, 1, 1), 255.0)
        self.pen = chance.colour_unlike(self.paper, 120)
        if self.paper.min() > 200 and chance.happens(0.7):
            self.pen = 0 * self.pen
        self.image = np.full((*shape, 3), self.paper.ravel(), np.uint8)
        self.size = np.array(shape[::-1], float)
        self.rule = max(round(self.em * chance.uniform(0.02, 0.11)), 1)
        self.polygons: list[np.ndarray] = []

    def point(self) -> np.ndarray:
        return self.size * (self.chance.random(), self.chance.random())

    def line(self, points: np.ndarray | list, colour: np.ndarray, weight: int = 1) -> None:
        path = [np.rint(points).astype(np.int32)]
        how = cv2.LINE_AA if np.diff(path[0], axis=0).all(1).any() else cv2.LINE_8
        cv2.polylines(self.image, path, False, colour.ravel().tolist(), self.rule * weight, how)

    def fill(self, points: np.ndarray | list, colour: np.ndarray) -> None:
        outline = [np.rint(np.multiply(points, 16)).astype(np.int32)]
        cv2.fillPoly(self.image, outline, colour.ravel().tolist(), cv2.LINE_AA, 4)

    def label(self, kind: str, at: np.ndarray, side: tuple = (0, 0), turned: bool = False) -> None:
        """Write beside a point, on a side given as x and y in [-1, 1], if there is room."""
        text, x = _wording(self.chance, kind), self.em / 2
        ink = np.zeros((2 * self.em, (len(text) + 2) * self.em), np.uint8)
        for character in text:
            piece, left, top, advance = glyph(self.font, self.em, character)
            stamp(ink, piece, x + left, 1.4 * self.em + top)
            x += advance
        left, top, width, height = cv2.boundingRect(ink)
        ink = np.rot90(ink[top : top + height, left : left + width], turned)
        corner = at + np.multiply(ink.shape[::-1], np.subtract(side, 1) / 2)
        box = Box.of(ink.shape).moved(*corner.astype(int).tolist())
        outline = np.array(box.grow(1 + self.em // 16))[[[0, 1], [2, 1], [2, 3], [0, 3]]] - 0.5
        seen = box.clip(Box.of(self.image.shape))
        if not seen.area or hard_mask(self.image.shape, self.polygons)[seen.slices].any():
            return
        under, colour = self.image[seen.slices], self.pen.ravel()
        if abs((grey := under.mean()) - colour.mean()) < 70:
            colour = np.full(3, 255 * (grey < 128))
        under[:] = under + (colour - under) * (ink[seen.within(box).slices][..., None] / 255)
        self.polygons.append(outline)


def _arc(centre: np.ndarray, radius: float, start: float, stop: float, count: int) -> np.ndarray:
    turn = np.linspace(start, stop, count)
    return centre + radius * np.stack([np.cos(turn), np.sin(turn)], 1)


def _shape(chart: Chart, centre: np.ndarray, radius: float, style: int) -> None:
    """A dot, a ring, a box to tick, a star or the like, which must not pass for a character."""
    chance = Chance(style)
    corners, turn = chance.choice([3, 4, 4, 5, 6, 10, 32, 32, 32]), chance.choice([-0.5, 0.25])
    rim = _arc(0 * centre, radius, turn * math.pi, (turn + 2) * math.pi, corners + 1)
    rim[1::2] *= 0.45 if corners == 10 else 1
    rim[:, 1] *= chance.choice([1, 1, chance.uniform(0.3, 1)])
    colour = chance.choice([chart.pen, chance.colour_unlike(chart.paper, 50)])
    if chance.happens(0.35):
        chart.line(centre + rim, colour)
        return
    chart.fill(centre + rim, colour)
    if chance.happens(0.3):
        chart.fill(centre + rim * chance.uniform(0.15, 0.5), chart.paper)


def _table(chart: Chart) -> None:
    """Cells, which may be ruled, banded, or coloured like a heat map."""
    chance, em = chart.chance, chart.em
    cell = em * np.array([chance.log_uniform(1.6, 7), chance.log_uniform(1.3, 3.5)])
    xs, ys = (np.arange(-chance.random(), n + 1) for n in chart.size / cell)
    xs, ys = xs * cell[0], ys * cell[1]
    tints, shade = (chance.colour(), chance.colour()), chance.choice(["", "", "rows", "cells"])
    for (row, (y0, y1)), (x0, x1) in product(enumerate(pairwise(ys)), pairwise(xs)):
        colour = tints[0] + (tints[1] - tints[0]) * chance.random()
        if shade == "cells" or (shade and row % 2):
            colour = colour if shade == "cells" else 0.8 * chart.paper + 0.2 * tints[0]
            chart.fill([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], colour)
    colour = chart.paper + (chart.pen - chart.paper) * min(chance.uniform(0.15, 1.3), 1)
    for x in xs if chance.happens(0.7) else ():
        chart.line([(x, 0), (x, chart.size[1])], colour)
    for y in ys if chance.happens(0.8) else ():
        chart.line([(0, y), (chart.size[0], y)], colour)
    filled, align = chance.choice([0.1, 0.4, 1, 1]), chance.choice([-1, 0, 0, 1])
    for x in xs:
        kind = chance.choice(KINDS if cell[0] > 4 * em else KINDS[: 3 + 2 * (cell[0] > 3 * em)])
        shapes = [chance.getrandbits(32) for _ in range(chance.choice([0, 0, 0, 0, 1, 4]))]
        for y in ys:
            if shapes:
                _shape(chart, (x, y) + cell / 2, 0.33 * cell.min(), chance.choice(shapes))
            elif chance.happens(filled):
                at = (x, y) + cell / 2 + (align * (cell[0] / 2 - 0.4 * em), 0)
                chart.label(kind, at, (-align, 0))


def _markers(chart: Chart, points: np.ndarray) -> None:
    chance = chart.chance
    radius, style = chart.em * chance.uniform(0.15, 0.5), chance.getrandbits(32)
    if chance.happens(0.5):
        colour = chance.colour_unlike(chart.paper, 50)
        chart.line(points[points[:, 0].argsort()], colour, chance.randint(1, 2))
    for point in points:
        _shape(chart, point, radius, style)


def _plot(chart: Chart) -> None:
    """Two axes with ticks, and bars or points."""
    chance, em, (width, height) = chart.chance, chart.em, chart.size
    left, bottom = width * chance.uniform(0.1, 0.5), height * chance.uniform(0.5, 0.92)
    xs = np.arange(left + em * chance.uniform(0, 2), width, em * chance.log_uniform(2.2, 8))
    ys = np.arange(bottom - em * chance.uniform(0, 2), 0, -em * chance.log_uniform(1.6, 6))
    tick, grid = em * chance.choice([0, 0.25, 0.35]), chance.happens(0.35)
    faint = 0.7 * chart.paper + 0.3 * chart.pen
    ticks = [np.array([(x, 0), (x, bottom), (x, bottom + tick)]) for x in xs]
    ticks += [np.array([(width, y), (left, y), (left - tick, y)]) for y in ys]
    for line in ticks:
        chart.line(line[:2], faint if grid else chart.paper)
        chart.line(line[1:], chart.pen)
    notes, bars = [], chance.happens(0.4)
    colour, half = chance.colour(), em * chance.uniform(0.5, 1.3)
    for x in xs if bars else ():
        top = bottom * chance.random()
        chart.fill(
            [(x - half, top), (x + half, top), (x + half, bottom), (x - half, bottom)], colour
        )
        notes.append((np.array([x, top - 0.3 * em]), (0, -1)))
    for _ in range(0 if bars else chance.randint(1, 3)):
        points = np.array([chart.point() for _ in range(chance.randint(3, 12))])
        points = points * (1 - left / width, bottom / height) + (left, 0)
        _markers(chart, points)
        notes += [(point + (0.4 * em, -0.3 * em), (1, -1)) for point in points[::2]]
    chart.line([(left, 0), (left, bottom), (width, bottom)], chart.pen)
    kinds, gap = chance.choices(KINDS, k=3), tick + em * chance.uniform(0.25, 0.5)
    for x in xs:
        chart.label(kinds[0], np.array([x, bottom + gap]), (0, 1))
    for y in ys:
        chart.label(kinds[1], np.array([left - gap, y]), (-1, 0))
    for at, side in notes if chance.happens(0.6) else ():
        chart.label(kinds[2], at, side)
    chart.label("word", np.array([(left + width) / 2, bottom + gap + 1.3 * em]), (0, 1))
    chart.label("word", np.array([left - gap - 3 * em, bottom / 2]), (-1, 0), turned=True)


def _diagram(chart: Chart) -> None:
    """A pie, or badges joined by lines, as on a map or a flow chart."""
    chance, em, kind = chart.chance, chart.em, chart.chance.choice(KINDS)
    places = np.array([chart.point() for _ in range(chance.randint(3, 9))])
    if chance.happens(0.3):
        radius, turns = em * chance.uniform(4, 10), np.sort(places[:, 0]) / chart.size[0] * 6
        middles = []
        for start, stop in pairwise([*turns, turns[0] + 2 * math.pi]):
            rim = _arc(chart.size / 2, radius, start, stop, 41)
            chart.fill([*rim, chart.size / 2], chance.colour())
            middles.append(0.65 * rim[20] + 0.35 * chart.size / 2)
        places = np.array(middles)
    else:
        chart.line(places[: chance.randint(1, len(places))], chart.pen)
        radius, corners = em * chance.uniform(0.8, 1.6), chance.choice([5, 33])
        colour = chance.choice([chart.paper, chance.colour()])
        for place in places:
            rim = _arc(0 * place, radius, 0.25 * math.pi, 2.25 * math.pi, corners)
            rim = place + rim * (1 if kind in KINDS[:3] else 2.5, 1)
            chart.fill(rim, colour)
            chart.line(rim, chart.pen)
    for place in places:
        if chance.happens(0.85):
            chart.label(kind, place)


def _pattern(chart: Chart) -> None:
    """Rows of shapes, and no label."""
    chance, pitch = chart.chance, chart.chance.log_uniform(16, 110)
    styles = [chance.getrandbits(32) for _ in range(chance.choice([1, 3, 12]))]
    for y in np.arange(pitch * chance.random(), chart.size[1], pitch * chance.uniform(1, 2.5)):
        for x in np.arange(pitch * chance.random(), chart.size[0], pitch):
            radius = pitch * chance.uniform(0.25, 0.45)
            _shape(chart, np.array([x, y]), radius, chance.choice(styles))


def chart(
    chance: Chance, fonts: Typefaces, shape: surfaces.Shape
) -> tuple[np.ndarray, list[np.ndarray]]:
    """An (H, W, 3) uint8 picture, drawn on a screen or photographed, and its labels' polygons."""
    drawn = Chart(chance, fonts, shape)
    chance.choices([_table, _plot, _diagram, _pattern], [3, 3, 2, 2])[0](drawn)
    if chance.happens(0.6):
        return drawn.image, drawn.polygons
    pair = np.stack([surfaces.planes(drawn.image)] * 2)
    return camera.photograph(chance, pair, 0.4 + drawn.em / 30)[0], drawn.polygons
