"""Boards as a screenshot or a camera shows them, with the polygons that mark their labels."""

from collections.abc import Callable

import cv2
import numpy as np

from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.screens.board import Board
from ctrnet.datasets.synthesis import Scene, camera, surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.geometry import Box, corners, transformed

_NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def _run_together(boxes: list[Box], reach: float) -> list[Box]:
    """Join neighbours on a line, across any rule between them."""
    lines: list[Box] = []
    for box in sorted(boxes):
        beside = (i for i, line in enumerate(lines) if box.moved(-round(reach), 0).clip(line).area)
        if (index := next(beside, None)) is None:
            lines.append(box)
        else:
            x0, y0, x1, y1 = lines[index]
            lines[index] = Box(x0, min(y0, box.y0), max(x1, box.x1), max(y1, box.y1))
    return lines


def _polygons(chance: Chance, board: Board, loose: bool) -> list[np.ndarray]:
    boxes = [label.box.grow(1 + board.em // 16) for label in board.labels]
    if not loose:
        return list(corners(boxes) - 0.5)
    spread = board.em * chance.choice([0.08, 0.15, 0.3])
    lines = [
        box + spread * (0.4 + 0.6 * chance.normal(4)).clip(-0.2) * (-1, -1, 1, 1)
        for box in _run_together(boxes, board.em * chance.choice([0, 0.6, 1.2]))
    ]
    return list(corners(lines) - 0.5)


def _strokes(image: np.ndarray, label: np.ndarray) -> np.ndarray:
    """With a margin, where that is plain. A network that aims at exact strokes leaves specks."""
    ink = camera.differs(image.astype(np.float32) - label)
    plain = 1 - camera.differs(cv2.morphologyEx(label, cv2.MORPH_GRADIENT, _NEIGHBOURS))
    return ink | cv2.dilate(ink, _NEIGHBOURS) & plain


def screen(
    chance: Chance,
    fonts: Typefaces,
    shape: surfaces.Shape,
    draw: Callable[[Board], None],
    loose: bool = False,
) -> Scene:
    """What `draw` puts on a board. `loose` polygons are like a detector's, and cross rules."""
    script = fonts.script(chance, chinese=0.15)
    board = Board(chance, fonts.pick(chance, script), script, shape)
    draw(board)
    pair, polygons = board.pair(), _polygons(chance, board, loose)
    if chance.happens(0.6):
        image, label = (cv2.merge(list(np.rint(p).astype(np.uint8))) for p in pair)
        return Scene(image, label, polygons, _strokes(image, label))
    if chance.happens(0.6):
        turn = cv2.getRotationMatrix2D((shape[1] / 2, shape[0] / 2), chance.gauss(0, 6), 1.1)
        for plane in pair.reshape(-1, *shape):
            plane[:] = cv2.warpAffine(
                plane,
                turn,
                shape[::-1],
                borderMode=cv2.BORDER_CONSTANT,
                borderValue=float(plane.mean()),
            )
        polygons = [transformed(polygon, turn) for polygon in polygons]
    image, label, strokes = camera.photograph(chance, pair, 0.4 + board.em / 30)
    return Scene(image, label, polygons, strokes)
