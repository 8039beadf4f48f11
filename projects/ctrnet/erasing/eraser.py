"""Erasing the text inside polygons."""

from dataclasses import dataclass

import cv2
import numpy as np

from ctrnet.erasing.blending import paste
from ctrnet.erasing.tiles import Network, as_input, pad, reduce, tiles
from ctrnet.erasing.windows import Settings, Window, plan
from ctrnet.geometry import Box, hard_mask, rescale, soft_mask

OVERLAP = 64
VISIBLE = 2.5 / 255  # outside the polygons, smaller corrections are not worth a changed pixel
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass
class Eraser:
    """A generator, run over an image of any size.

    Attributes:
        network: Takes image, mask, soft_mask and perhaps structure. Gives the composite, and how
            far each of its pixels was replaced.
    """

    network: Network
    settings: Settings

    def __call__(
        self,
        image: np.ndarray,
        polygons: list[np.ndarray],
        changed: np.ndarray,
        allowed: np.ndarray | None = None,
    ) -> None:
        """Erase in place.

        Args:
            image: (H, W, 3) RGB, uint8 or uint16.
            changed: (H, W) uint8, set to 255 where the image may have changed.
            allowed: (H, W) uint8, 1 where it may. None allows all.
        """
        for window in plan(image.shape, polygons, self.settings):
            view = window.box.slices
            self._erase(
                window, image[view], changed[view], None if allowed is None else allowed[view]
            )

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

    def _erase(
        self, window: Window, image: np.ndarray, changed: np.ndarray, allowed: np.ndarray | None
    ) -> None:
        factor = window.factor
        small = reduce(image, factor).copy()  # tiles must not see each other's results
        polygons = [rescale(p - window.box[:2], 1 / factor) for p in window.polygons]
        reach = [Box.around(p, self.settings.text_height) for p in polygons]
        for core, tile in tiles(
            Box.of(small.shape), self.settings.max_window, OVERLAP, self.settings.multiple
        ):
            if not any(box.clip(core).area for box in reach):
                continue
            near = [
                p - tile[:2] for p, box in zip(polygons, reach, strict=True) if box.clip(tile).area
            ]
            layer, touched = self._restore(small[tile.slices], near, factor)
            view = tile.times(factor).slices
            limit = None if allowed is None else allowed[view]
            paste(image[view], changed[view], limit, layer, touched, factor, core.within(tile))

    def _restore(
        self, picture: np.ndarray, polygons: list[np.ndarray], factor: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The layer and its extent, as `paste` takes them."""
        inputs = self.inputs(picture, polygons)
        valid = (0, ..., *Box.of(picture.shape).slices)
        after, (replaced,) = (output[valid] for output in self.network(**inputs))
        before, (mask,), (soft,) = (inputs[name][valid] for name in ("image", "mask", "soft_mask"))

        support = (soft > 0).view(np.uint8)
        active = (replaced > 0) | (np.abs(after - before).max(0) > VISIBLE)
        if factor > 1:  # enlarging spreads everything by a pixel
            support, replaced = (
                cv2.erode(support, _NEIGHBOURS, borderValue=(0,)),
                cv2.dilate(replaced, _NEIGHBOURS),
            )
        touched = cv2.dilate(active.view(np.uint8), _NEIGHBOURS, iterations=2) & support | (
            mask > 0
        )
        kept = 1 - replaced
        return cv2.merge([*(after - kept * before), kept]), touched
