"""Charts and tables: short labels among dots, ticks and rules.

On photos, a lone character is about as likely to be an object. Here it is plainly text.
"""

import math
from itertools import pairwise, product

import numpy as np

from ctrnet.datasets.screens.board import KINDS, Board
from ctrnet.datasets.synthesis.chance import Chance


def _arc(centre: np.ndarray, radius: float, start: float, stop: float, count: int) -> np.ndarray:
    turn = np.linspace(start, stop, count)
    return centre + radius * np.stack([np.cos(turn), np.sin(turn)], 1)


def _shape(board: Board, centre: np.ndarray, radius: float, style: int) -> None:
    """A dot, a ring, a box to tick, a star or the like, which must not pass for a character."""
    chance = Chance(style)
    corners, turn = chance.choice([3, 4, 4, 5, 6, 10, 32, 32, 32]), chance.choice([-0.5, 0.25])
    rim = _arc(0 * centre, radius, turn * math.pi, (turn + 2) * math.pi, corners + 1)
    rim[1::2] *= 0.45 if corners == 10 else 1
    rim[:, 1] *= chance.choice([1, 1, chance.uniform(0.3, 1)])
    colour = chance.choice([board.pen, chance.colour_unlike(board.paper, 50)])
    if chance.happens(0.35):
        board.line(centre + rim, colour)
        return
    board.fill(centre + rim, colour)
    if chance.happens(0.3):
        board.fill(centre + rim * chance.uniform(0.15, 0.5), board.paper)


def _table(board: Board) -> None:
    """Cells, which may be ruled, banded, or coloured like a heat map."""
    chance, em = board.chance, board.em
    cell = em * np.array([chance.log_uniform(1.6, 7), chance.log_uniform(1.3, 3.5)])
    xs, ys = (np.arange(-chance.random(), n + 1) for n in board.size / cell)
    xs, ys = xs * cell[0], ys * cell[1]
    tints, shade = (chance.colour(), chance.colour()), chance.choice(["", "", "rows", "cells"])
    for (row, (y0, y1)), (x0, x1) in product(enumerate(pairwise(ys)), pairwise(xs)):
        colour = tints[0] + (tints[1] - tints[0]) * chance.random()
        if shade == "cells" or (shade and row % 2):
            colour = colour if shade == "cells" else 0.8 * board.paper + 0.2 * tints[0]
            board.fill([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], colour)
    colour = board.paper + (board.pen - board.paper) * min(chance.uniform(0.15, 1.3), 1)
    for x in xs if chance.happens(0.7) else ():
        board.line([(x, 0), (x, board.size[1])], colour)
    for y in ys if chance.happens(0.8) else ():
        board.line([(0, y), (board.size[0], y)], colour)
    filled, align = chance.choice([0.1, 0.4, 1, 1]), chance.choice([-1, 0, 0, 1])
    for x in xs:
        kind = chance.choice(KINDS if cell[0] > 4 * em else KINDS[: 3 + 2 * (cell[0] > 3 * em)])
        shapes = [chance.getrandbits(32) for _ in range(chance.choice([0, 0, 0, 0, 1, 4]))]
        for y in ys:
            if shapes:
                _shape(board, (x, y) + cell / 2, 0.33 * cell.min(), chance.choice(shapes))
            elif chance.happens(filled):
                at = (x, y) + cell / 2 + (align * (cell[0] / 2 - 0.4 * em), 0)
                board.label(kind, at, (-align, 0))


def _markers(board: Board, points: np.ndarray) -> None:
    chance = board.chance
    radius, style = board.em * chance.uniform(0.15, 0.5), chance.getrandbits(32)
    if chance.happens(0.5):
        colour = chance.colour_unlike(board.paper, 50)
        board.line(points[points[:, 0].argsort()], colour, chance.randint(1, 2))
    for point in points:
        _shape(board, point, radius, style)


def _plot(board: Board) -> None:
    """Two axes with ticks, and bars or points."""
    chance, em, (width, height) = board.chance, board.em, board.size
    left, bottom = width * chance.uniform(0.1, 0.5), height * chance.uniform(0.5, 0.92)
    xs = np.arange(left + em * chance.uniform(0, 2), width, em * chance.log_uniform(2.2, 8))
    ys = np.arange(bottom - em * chance.uniform(0, 2), 0, -em * chance.log_uniform(1.6, 6))
    tick, grid = em * chance.choice([0, 0.25, 0.35]), chance.happens(0.35)
    faint = 0.7 * board.paper + 0.3 * board.pen
    ticks = [np.array([(x, 0), (x, bottom), (x, bottom + tick)]) for x in xs]
    ticks += [np.array([(width, y), (left, y), (left - tick, y)]) for y in ys]
    for line in ticks:
        board.line(line[:2], faint if grid else board.paper)
        board.line(line[1:], board.pen)
    notes, bars = [], chance.happens(0.4)
    colour, half = chance.colour(), em * chance.uniform(0.5, 1.3)
    for x in xs if bars else ():
        top = bottom * chance.random()
        board.fill(
            [(x - half, top), (x + half, top), (x + half, bottom), (x - half, bottom)], colour
        )
        notes.append((np.array([x, top - 0.3 * em]), (0, -1)))
    for _ in range(0 if bars else chance.randint(1, 3)):
        points = np.array([board.point() for _ in range(chance.randint(3, 12))])
        points = points * (1 - left / width, bottom / height) + (left, 0)
        _markers(board, points)
        notes += [(point + (0.4 * em, -0.3 * em), (1, -1)) for point in points[::2]]
    board.line([(left, 0), (left, bottom), (width, bottom)], board.pen)
    kinds, gap = chance.choices(KINDS, k=3), tick + em * chance.uniform(0.25, 0.5)
    for x in xs:
        board.label(kinds[0], np.array([x, bottom + gap]), (0, 1))
    for y in ys:
        board.label(kinds[1], np.array([left - gap, y]), (-1, 0))
    for at, side in notes if chance.happens(0.6) else ():
        board.label(kinds[2], at, side)
    board.label("word", np.array([(left + width) / 2, bottom + gap + 1.3 * em]), (0, 1))
    board.label("word", np.array([left - gap - 3 * em, bottom / 2]), (-1, 0), turned=True)


def _diagram(board: Board) -> None:
    """A pie, or badges joined by lines, as on a map or a flow chart."""
    chance, em, kind = board.chance, board.em, board.chance.choice(KINDS)
    places = np.array([board.point() for _ in range(chance.randint(3, 9))])
    if chance.happens(0.3):
        radius, turns = em * chance.uniform(4, 10), np.sort(places[:, 0]) / board.size[0] * 6
        middles = []
        for start, stop in pairwise([*turns, turns[0] + 2 * math.pi]):
            rim = _arc(board.size / 2, radius, start, stop, 41)
            board.fill([*rim, board.size / 2], chance.colour())
            middles.append(0.65 * rim[20] + 0.35 * board.size / 2)
        places = np.array(middles)
    else:
        board.line(places[: chance.randint(1, len(places))], board.pen)
        radius, corners = em * chance.uniform(0.8, 1.6), chance.choice([5, 33])
        colour = chance.choice([board.paper, chance.colour()])
        for place in places:
            rim = _arc(0 * place, radius, 0.25 * math.pi, 2.25 * math.pi, corners)
            rim = place + rim * (1 if kind in KINDS[:3] else 2.5, 1)
            board.fill(rim, colour)
            board.line(rim, board.pen)
    for place in places:
        if chance.happens(0.85):
            board.label(kind, place)


def _pattern(board: Board) -> None:
    """Rows of shapes, and no label."""
    chance, pitch = board.chance, board.chance.log_uniform(16, 110)
    styles = [chance.getrandbits(32) for _ in range(chance.choice([1, 3, 12]))]
    for y in np.arange(pitch * chance.random(), board.size[1], pitch * chance.uniform(1, 2.5)):
        for x in np.arange(pitch * chance.random(), board.size[0], pitch):
            radius = pitch * chance.uniform(0.25, 0.45)
            _shape(board, np.array([x, y]), radius, chance.choice(styles))


def draw_chart(board: Board) -> None:
    board.chance.choices([_table, _plot, _diagram, _pattern], [3, 3, 2, 2])[0](board)
