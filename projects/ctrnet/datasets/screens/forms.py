"""Tight tables, fields, buttons and highlights: text with a rule or an edge a pixel or two away."""

from itertools import accumulate, pairwise

import numpy as np

from ctrnet.datasets.screens.board import KINDS, Board
from ctrnet.geometry import Box

ASCENT, DESCENT = 0.8, 0.2  # in ems


class Form:
    """One look for a whole board: its colours, its padding and the weight of its rules."""

    def __init__(self, board: Board) -> None:
        chance, paper = board.chance, board.paper
        self.board, self.chance = board, chance
        self.accent = chance.colour_unlike(paper, 60)
        self.tint = paper + (chance.colour() - paper) * chance.uniform(0.1, 0.4)
        self.ruling = paper + (board.pen - paper) * min(chance.uniform(0.15, 1.6), 1)
        self.rule = chance.choice([1, board.rule])
        self.across, self.down = (round(board.em * chance.log_uniform(0.05, 0.5)) for _ in "xy")
        self.height = board.em + 2 * self.down + self.rule  # of a row
        self.dash = self.rule * chance.choice([1, 1, 2, 3, 3, 5]) * chance.happens(0.3)
        self.gap = self.rule * chance.randint(1, 3)

    def _line(self, box: Box) -> None:
        if self.dash:
            self.board.dashes(box, self.ruling, self.dash, self.gap)
        else:
            self.board.plate(box, self.ruling)

    def _phrase(self) -> tuple[np.ndarray, int]:
        """Ink, and its top in a row. An underline or a strike of just its length is part of it."""
        board, chance = self.board, self.chance
        kinds = chance.choice([[chance.choice(KINDS)], ["word"], ["word"] * 2, ["word"] * 3])
        ink, rise = board.set(" ".join(map(board.words, kinds)))
        if ink.size and chance.happens(0.07):
            y = max(rise + round(board.em * chance.choice([0.08, 0.08, -0.3])), 0)
            ink = np.pad(ink, ((0, max(y + self.rule - len(ink), 0)), (0, 0)))
            ink[y : y + self.rule] = 255
        return ink, self.rule + self.down + round(ASCENT * board.em) - rise

    def table(self) -> None:
        board, chance, rule = self.board, self.chance, self.rule
        width, height = board.whole[2:]
        columns = [
            round(board.em * chance.log_uniform(1.5, 9)) for _ in range(width // board.em + 2)
        ]
        if chance.happens(0.5):  # its corner is in view
            left, top = (round(chance.uniform(0, 0.4) * size) for size in (width, height))
        else:
            left, top = -chance.randrange(columns[0]), -chance.randrange(self.height)
        xs = list(accumulate(columns, initial=left))
        ys = range(top, height + 2 * self.height, self.height)
        banded, headed = chance.happens(0.4), chance.happens(0.5)
        for row, (y0, y1) in enumerate(pairwise(ys)):
            if (headed and not row) or (banded and row % 2):
                board.plate(Box(xs[0], y0, xs[-1], y1), self.tint if row else self.accent)
        for x in xs if chance.happens(0.8) else ():
            self._line(Box(x, ys[0], x + rule, ys[-1]))
        for y in ys if chance.happens(0.9) else ():
            self._line(Box(xs[0], y, xs[-1], y + rule))
        for x0, x1 in pairwise(xs):
            align = chance.choice([0, 0, 0.5, 1])
            for y in ys[:-1] if x0 < width else ():
                for _ in range(4 * chance.happens(0.9)):
                    ink, drop = self._phrase()
                    if (spare := x1 - x0 - rule - 2 * self.across - ink.shape[1]) >= 0:
                        x = x0 + rule + self.across + round(align * spare)
                        board.write(ink, x, y + drop, board.pen)
                        break

    def _item(self, kind: str, x: int, y: int) -> int:
        """Draw a phrase with what goes around it, and return where that ends."""
        board, chance, rule = self.board, self.chance, self.rule
        ink, top = self._phrase()
        inset = {"plain": 0, "highlight": chance.randint(0, 1)}.get(kind, rule + self.across)
        radius = board.em * chance.choice([0, 0, 0.15, 0.3, 2]) * (kind in ("button", "field"))
        inset += round(min(radius, self.height / 2) * chance.uniform(0.2, 0.8))
        spare = round(board.em * chance.uniform(0, 5)) * (kind in ("field", "blank"))
        box = Box(x, y, x + ink.shape[1] + 2 * inset + spare, y + self.height + rule)
        if kind == "highlight":
            board.plate(box._replace(y0=y + self.down, y1=box.y1 - self.down), chance.colour())
        elif kind == "blank":
            base = y + rule + self.down + round(board.em * chance.uniform(ASCENT, 1 + DESCENT))
            box = Box(x, base, box.x1 + board.em, base + rule)
            self._line(box)
        elif kind == "button" and chance.happens(0.6):
            board.plate(box, chance.choice([self.accent, chance.colour()]), radius)
        elif kind != "plain":
            board.plate(box, self.ruling, radius)
            board.plate(box.grow(-rule), chance.choice([board.paper, self.tint]), radius - rule)
        board.write(ink, x + inset, y + top, self.accent if chance.happens(0.1) else board.pen)
        return box.x1

    def fields(self) -> None:
        board, chance = self.board, self.chance
        width, height = board.whole[2:]
        y = -chance.randrange(self.height)
        while y < height:
            kinds = [
                "plain",
                *chance.choices(["plain", "highlight", "button", "field", "blank"], k=2),
            ]
            x = round(chance.uniform(-0.3, 0.3) * width)
            while x < width:
                x = self._item(chance.choice(kinds), x, y) + round(
                    board.em * chance.uniform(0.25, 0.9)
                )
            y += self.height + self.rule + round(board.em * chance.log_uniform(0.1, 1.2))


def draw_form(board: Board) -> None:
    board.chance.choices([Form.table, Form.fields], [2, 3])[0](Form(board))
