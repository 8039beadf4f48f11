"""Erasing the text inside polygons."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from ctrnet.erasing import ghosts, grain, texture
from ctrnet.erasing.blending import Canvas, Layer, paste
from ctrnet.erasing.gaps import Gap, find_gap
from ctrnet.erasing.plain import wipe
from ctrnet.erasing.tiles import Detector, Network, as_input, pad, reduce, tiles
from ctrnet.erasing.windows import Settings, Window, plan
from ctrnet.geometry import Box, hard_mask, rescale, soft_mask, thickness

OVERLAP, RINGING = 64, 3  # in the network's pixels
DENSE, BLOCK = 40, 96  # a tile with more words is print, quicker to judge in squares this wide
VISIBLE = 2.5 / 255  # outside the polygons, smaller corrections are not worth a changed pixel
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Word(NamedTuple):
    polygon: np.ndarray
    height: float
    box: Box  # holds all that erasing it may change

    @classmethod
    def of(cls, polygon: np.ndarray) -> Word:
        return cls(polygon, height := thickness(polygon), Box.around(polygon, height / 2))

    def within(self, tile: Box) -> Word:
        return Word(self.polygon - tile[:2], self.height, self.box.clip(tile).within(tile))


@dataclass
class Eraser:
    """A generator, run over an image of any size.

    Attributes:
        network: Takes image, mask, soft_mask and perhaps structure. Gives the composite, and how
            far each of its pixels was replaced.
        detector: Vouches that the texture which a fill borrows is no text. None borrows nothing.
        shared: The same network on half of the cores, to run two tiles at once. That is quicker,
            since much of a tile's work cannot be spread over cores.
    """

    network: Network
    settings: Settings
    detector: Detector | None = None
    shared: Network | None = None

    def __call__(self, canvas: Canvas, polygons: list[np.ndarray]) -> None:
        if self.settings.wipe:
            polygons = [polygon for polygon in polygons if not wipe(canvas, polygon)]
        windows = plan(canvas.image.shape, polygons, self.settings)
        gaps = [gap for window in windows for gap in self._erase(canvas, window)]
        if self.detector:
            for gap in gaps:
                texture.lend(canvas, gap, self.detector)

    def inputs(self, picture: np.ndarray, polygons: list[np.ndarray]) -> dict[str, np.ndarray]:
        """The network's inputs for a picture, padded to a size that it takes."""
        multiple = self.settings.multiple
        inputs = {
            "image": as_input(pad(picture, multiple), np.iinfo(picture.dtype).max),
            "mask": as_input(pad(hard_mask(picture.shape, polygons), multiple)),
            "soft_mask": as_input(pad(soft_mask(picture.shape, polygons), multiple)),
        }
        if self.settings.rtv:
            from ctrnet.rtv import rtv

            inputs["structure"] = as_input(rtv(inputs["image"][0].transpose(1, 2, 0)))
        return inputs

    def _map[T](self, work: Callable[[Self, Box, Box], T], cut: list[tuple[Box, Box]]) -> list[T]:
        """Do some work with an eraser on each core and its tile, two at a time if possible."""
        paired = len(cut) // 2 * 2 if self.shared else 0
        half = replace(self, network=self.shared or self.network)
        with ThreadPoolExecutor(2) as pool:
            done = list(pool.map(lambda part: work(half, *part), cut[:paired]))
        return done + [work(self, *part) for part in cut[paired:]]

    def _erase(self, canvas: Canvas, window: Window) -> list[Gap]:
        """Erase a window, and say where each tile's fill lacks texture."""
        canvas, factor, settings = canvas.view(window.box), window.factor, self.settings
        whole = Box.of(canvas.image.shape).over(factor)
        cut = list(tiles(whole, settings.max_window, OVERLAP, settings.multiple))
        full = canvas.image.copy() if cut[1:] else canvas.image  # tiles must not see each other's
        small = reduce(full, factor)
        words = [Word.of(rescale(p - window.box[:2], 1 / factor)) for p in window.polygons]

        def erase(eraser: Eraser, core: Box, tile: Box) -> Gap | None:
            near = [word.within(tile) for word in words if word.box.clip(tile).area]
            place, picture, core = tile.times(factor), small[tile.slices], core.within(tile)
            dense, gap = len(near) > DENSE, None
            layer = eraser._restore(full[place.slices], picture, near, core, factor, dense)
            if settings.grain and self.detector and not dense:  # print has none to lend
                gap = find_gap(picture, layer, core, place.moved(*window.box[:2]))
            paste(canvas.view(place), layer, core)
            return gap

        cut = [part for part in cut if any(word.box.clip(part[0]).area for word in words)]
        return [gap for gap in self._map(erase, cut) if gap]

    def _run(
        self, picture: np.ndarray, polygons: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
        """The network's two outputs and its inputs, without their padding and batch axis."""
        inputs, valid = self.inputs(picture, polygons), (0, ..., *Box.of(picture.shape).slices)
        after, (replaced,) = (output[valid] for output in self.network(**inputs))
        return after, replaced, {name: value[valid] for name, value in inputs.items()}

    def _restore(
        self,
        full: np.ndarray,
        small: np.ndarray,
        words: list[Word],
        core: Box,
        factor: int,
        dense: bool,
    ) -> Layer:
        """A tile's layer. Only its core is finished."""
        after, replaced, inputs = self._run(small, [word.polygon for word in words])
        before, (mask,), (soft,) = (inputs[name] for name in ("image", "mask", "soft_mask"))

        support = (soft > 0).view(np.uint8)
        active = (replaced > 0) | (np.abs(after - before).max(0) > VISIBLE)
        if factor > 1:  # enlarging spreads everything by a pixel
            support = cv2.erode(support, _NEIGHBOURS, borderValue=(0,))
            replaced = cv2.dilate(replaced, _NEIGHBOURS)
        touched = cv2.dilate(active.view(np.uint8), _NEIGHBOURS, iterations=2) & support

        sigma, kept = np.zeros_like(replaced), 1 - replaced
        # JPEG's ringing beside the strokes goes with them, and must not pass for grain.
        clear = cv2.erode((replaced == 0).view(np.uint8), _NEIGHBOURS, iterations=RINGING)
        background = clear & support  # further out may be another surface
        core = core.grow(1).clip(Box.of(small.shape))
        boxes = [(word.box, word.height) for word in words if word.box.clip(core).area]
        blocks = [block for block, _ in tiles(core, BLOCK, 0, 1)] if dense else []
        for box in (blocks or [box for box, _ in boxes]) if self.settings.grain else ():
            sigma[box.slices] = grain.measure(full, background, box, factor)
        colour = cv2.merge(list(after - kept * before))
        layer = Layer(colour, kept, sigma * replaced, touched | (mask > 0), factor)
        return layer._replace(exact=ghosts.Fill(layer, full, small, support).clear(boxes, blocks))
