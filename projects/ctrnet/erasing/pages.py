"""Erasing handwriting, with a network that finds the strokes by itself and needs no polygons."""

import math

import cv2
import numpy as np

from ctrnet.erasing import grain
from ctrnet.erasing.blending import Canvas, Layer, paste
from ctrnet.erasing.eraser import Eraser
from ctrnet.erasing.tiles import as_input, edges, pad, reduce, tiles
from ctrnet.erasing.traces import remove_haze
from ctrnet.geometry import Box
from ctrnet.io.frames import to_8_bits

OVERLAP, MARGIN = 32, 48  # in the network's pixels
FAINTEST = 12 / 255  # a mark that is nowhere stronger is the paper's own
PENCIL = 6 / 255  # halving leaves this much contrast of a faint, thin line
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def letter_height(page: np.ndarray) -> float:
    """The upper quartile of the heights of a page's letter-shaped blobs; 0 if it has few."""
    grey = to_8_bits(cv2.extractChannel(page, 1))
    dark = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 20)
    width, height = cv2.connectedComponentsWithStats(dark)[2][1:, 2:4].T
    heights = height[(height >= 6) & (width < 2 * height) & (height < 4 * width)]
    return float(np.percentile(heights, 75)) if len(heights) >= 20 else 0.0


def _without_margins(marked: np.ndarray, page: Box, step: int) -> Box:
    """The part of a page near its `edges`. It starts on a `step`."""
    rows, columns = (np.flatnonzero(line) for line in (marked.any((1, 2)), marked.any(0).any(1)))
    if not len(rows):
        return page
    box = Box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1).times(2).grow(MARGIN).clip(page)
    return Box(*map(int, (box.x0 // step * step, box.y0 // step * step, box.x1, box.y1)))


class PageEraser(Eraser):
    """Reads the whole page, whatever the polygons: only its neighbours tell a pen from print."""

    def __call__(self, canvas: Canvas, polygons: list[np.ndarray]) -> None:
        factor, small = 1, (full := canvas.image.copy())  # tiles must not see each other's results
        while (
            Box.of(small.shape).area > self.settings.whole_page
            or letter_height(small) > self.settings.text_height
        ):
            factor, small = 2 * factor, reduce(small, 2)
        marked = edges(small, PENCIL)

        def wanted(core: Box) -> bool:
            allowed = canvas.view(core.times(factor)).allowed
            return bool((allowed is None or allowed.any()) and marked[core.over(2).slices].any())

        def erase(eraser: PageEraser, core: Box, tile: Box) -> None:
            place = tile.times(factor)
            layer = eraser._clean(full[place.slices], small[tile.slices], factor)
            paste(canvas.view(place), layer, core.within(tile))

        step = self.settings.multiple
        used = _without_margins(marked, Box.of(small.shape), step)
        cut = tiles(used, self.settings.max_window, OVERLAP, step)
        self._map(erase, [part for part in cut if wanted(part[0])])

    def inputs(self, picture: np.ndarray, polygons: list[np.ndarray]) -> dict[str, np.ndarray]:
        padded = pad(picture, self.settings.multiple, cv2.BORDER_REPLICATE)  # no mirrored print
        return {"image": as_input(padded, np.iinfo(picture.dtype).max)}

    def _clean(self, full: np.ndarray, small: np.ndarray, factor: int) -> Layer:
        after, replaced, inputs = self._run(small, [])
        before, whole = inputs["image"], Box.of(small.shape)

        marks = np.asarray(cv2.connectedComponents((replaced > 0).view(np.uint8))[1], np.int32)
        visible, lifted = np.zeros(marks.max() + 1, np.uint8), (after - before).max(0)
        visible[marks[lifted > FAINTEST]] = 1
        visible[0] = 0
        touched: np.ndarray = visible[marks]
        remove_haze(before, after, touched, lifted)
        if factor > 1:  # enlarging spreads everything by a pixel
            touched, replaced = (cv2.dilate(plane, _NEIGHBOURS) for plane in (touched, replaced))
        lattice = np.zeros(whole.shape, bool)
        lattice[::8, ::8] = replaced[::8, ::8] == 0
        kept, sigma = (
            1 - replaced,
            self.settings.grain * grain.measure(full, lattice, whole, factor),
        )
        return Layer(
            cv2.merge(list(after - kept * before)), kept, sigma * replaced, touched, factor
        )


def marked_regions(changed: np.ndarray) -> list[np.ndarray]:
    """Outlines that hold every changed pixel, a word or a mark in each."""
    cell = 2 ** max(round(math.log2(max(changed.shape) / 400)), 1)
    grid = pad(changed, cell, cv2.BORDER_CONSTANT)
    grid = cv2.dilate(grid, np.ones((cell, cell), np.uint8), anchor=(0, 0))[::cell, ::cell]
    grid = cv2.dilate(np.pad(grid, 2), _NEIGHBOURS)
    contours = cv2.findContours(grid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    limit = np.array(changed.shape[::-1]) - 1
    return [((c[:, 0] - 1.5) * cell - 0.5).clip(0, limit) for c in contours[::-1]]
