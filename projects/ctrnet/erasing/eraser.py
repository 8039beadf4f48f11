"""Erasing the text inside polygons."""

from dataclasses import dataclass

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
VISIBLE = 2.5 / 255  # outside the polygons, smaller corrections are not worth a changed pixel
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass
class Eraser:
    """A generator, run over an image of any size.

    Attributes:
        network: Takes image, mask, soft_mask and perhaps structure. Gives the composite, and how
            far each of its pixels was replaced.
        detector: Vouches that the texture which a fill borrows is no text. None borrows nothing.
    """

    network: Network
    settings: Settings
    detector: Detector | None = None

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

    def _erase(self, canvas: Canvas, window: Window) -> list[Gap]:
        """Erase a window, and say where each tile's fill lacks texture."""
        canvas, gaps = canvas.view(window.box), []
        factor, settings = window.factor, self.settings
        small = reduce(canvas.image, factor).copy()  # tiles must not see each other's results
        polygons = [rescale(p - window.box[:2], 1 / factor) for p in window.polygons]
        boxes = [Box.around(polygon, thickness(polygon) / 2 + 1) for polygon in polygons]
        for core, tile in tiles(
            Box.of(small.shape), settings.max_window, OVERLAP, settings.multiple
        ):
            if any(box.clip(core).area for box in boxes):
                near = [
                    p - tile[:2] for p, b in zip(polygons, boxes, strict=True) if b.clip(tile).area
                ]
                view = canvas.view(tile.times(factor))
                layer = self._restore(view.image, small[tile.slices], near, factor)
                paste(view, layer, core.within(tile))
                if settings.grain and self.detector:
                    place = tile.times(factor).moved(*window.box[:2])
                    gap = find_gap(small[tile.slices], layer, core.within(tile), place)
                    gaps += [gap] if gap else []
        return gaps

    def _run(
        self, picture: np.ndarray, polygons: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
        """The network's two outputs and its inputs, without their padding and batch axis."""
        inputs, valid = self.inputs(picture, polygons), (0, ..., *Box.of(picture.shape).slices)
        after, (replaced,) = (output[valid] for output in self.network(**inputs))
        return after, replaced, {name: value[valid] for name, value in inputs.items()}

    def _restore(
        self, full: np.ndarray, small: np.ndarray, polygons: list[np.ndarray], factor: int
    ) -> Layer:
        after, replaced, inputs = self._run(small, polygons)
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
        whole, heights = Box.of(small.shape), [thickness(polygon) for polygon in polygons]
        words = [
            (Box.around(p, h / 2).clip(whole), h) for p, h in zip(polygons, heights, strict=True)
        ]
        for box, _ in words if self.settings.grain else ():
            sigma[box.slices] = grain.measure(full, background, box, factor)
        colour = cv2.merge(list(after - kept * before))
        layer = Layer(colour, kept, sigma * replaced, touched | (mask > 0), factor)
        return layer._replace(exact=ghosts.Fill(layer, full, small, support).clear(words))
