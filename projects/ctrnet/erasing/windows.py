"""Where the eraser looks: windows around the text, each at a scale that suits its letters."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.geometry import Box, thickness

CELL = 8  # windows are laid out on a grid this fine, in the network's pixels


@dataclass(frozen=True)
class Settings:
    """What a network wants to see. It is the `erasing` entry of a model's config.

    Attributes:
        text_height: Higher letters are halved until they are not.
        margin: The least background around the letters.
        multiple: The network's sides are a multiple of this.
        min_window: Windows grow to this size, and no image is halved to below it.
        max_window: Larger windows are cut into overlapping tiles.
        rtv: The network takes the window's RTV structure.
        grain: Give the fill the grain and the texture of its surroundings.
        wipe: Paint over words that stand clear on one exact colour, without the network.
        whole_page: The network finds the strokes by itself, so it is shown everything. Pages are
            halved until their area is at most this many pixels, and their print fits `text_height`.
    """

    text_height: float = 40
    margin: int = 8
    multiple: int = 16
    min_window: int = 0
    max_window: int = 640
    rtv: bool = False
    grain: bool = True
    wipe: bool = True
    whole_page: int = 0


class Window(NamedTuple):
    box: Box  # in the image
    factor: int  # image pixels to one of the network's; a power of two
    polygons: list[np.ndarray]


def _factor(height: float, shape: tuple[int, ...], settings: Settings) -> int:
    wanted = math.ceil(math.log2(max(height / settings.text_height, 1)))
    room = int(math.log2(max(max(shape[:2]) / max(settings.min_window, 16), 1)))
    return 2 ** min(wanted, room)


def _fit(box: Box, image: Box, least: int, multiple: int) -> Box:
    """Grow a box about its centre to a size that the network takes, inside the image."""
    sides = []
    for start, stop, limit in ((box.x0, box.x1, image.x1), (box.y0, box.y1, image.y1)):
        size = min(math.ceil(max(stop - start, least) / multiple) * multiple, limit)
        start = min(max((start + stop - size) // 2, 0), limit - size)
        sides.append((start, start + size))
    return Box(sides[0][0], sides[1][0], sides[0][1], sides[1][1])


def plan(
    shape: tuple[int, ...], polygons: list[np.ndarray], settings: Settings
) -> Iterator[Window]:
    """Windows from the largest letters to the smallest. Neighbours of one scale share a window."""
    image = Box.of(shape)
    by_factor = defaultdict(list)
    for polygon in polygons:
        height = thickness(polygon)
        factor = _factor(height, shape, settings)
        box = Box.around(polygon, height / 2 + settings.margin * factor).clip(image)
        if box.area:
            by_factor[factor].append((polygon, box))

    for factor, members in sorted(by_factor.items(), reverse=True):
        cell, least = CELL * factor, settings.min_window * factor
        grid = np.zeros(image.over(cell).shape, np.uint8)
        for _, box in members:
            grid[_fit(box, image, least, 1).over(cell).slices] = 1
        labels = cv2.connectedComponents(grid, connectivity=4)[1]
        groups = defaultdict(list)
        for polygon, box in members:
            groups[labels[box.y0 // cell, box.x0 // cell]].append((polygon, box))
        for group in groups.values():
            corners = np.array([box for _, box in group])
            whole = Box(*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist())
            yield Window(
                _fit(whole, image, least, settings.multiple * factor), factor, [p for p, _ in group]
            )
