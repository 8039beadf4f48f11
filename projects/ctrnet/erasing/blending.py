"""Putting a network's result back at the image's own resolution and depth."""

from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.grain import noise
from ctrnet.geometry import Box

BAND_PIXELS = 1 << 18  # how much of a large window is held as floats at once


class Canvas(NamedTuple):
    """An image that is being erased in place, or a view of part of it."""

    image: np.ndarray  # (H, W, 3) RGB, uint8 or uint16
    changed: np.ndarray  # (H, W) uint8, set to 255 where the image may have changed
    allowed: np.ndarray | None = None  # (H, W) uint8, 1 where it may change; None allows all

    def view(self, box: Box) -> Canvas:
        allowed = None if self.allowed is None else self.allowed[box.slices]
        return Canvas(self.image[box.slices], self.changed[box.slices], allowed)


class Layer(NamedTuple):
    """A restored window at the network's scale. Over an image it gives colour + kept · image.

    So only strokes are replaced by enlarged pixels, and the detail between them stays.
    """

    colour: np.ndarray  # (h, w, 3) float32 in [0, 1]
    kept: np.ndarray  # (h, w) float32
    grain: np.ndarray  # (h, w) float32, the size of the noise to add
    touched: np.ndarray  # (h, w) uint8, 1 where the layer applies
    factor: int  # image pixels to one of these
    exact: np.ndarray | None = None  # (h, w) bool, set where the colour is known to be right


def _enlarge(
    plane: np.ndarray, band: Box, factor: int, full: Box, how: int = cv2.INTER_LINEAR
) -> np.ndarray:
    around = band.grow(1).clip(Box.of(plane.shape))
    large = cv2.resize(plane[around.slices], None, fx=factor, fy=factor, interpolation=how)
    return large[full.within(around.times(factor)).slices]


def paste(canvas: Canvas, layer: Layer, region: Box) -> None:
    """Lay a region of a layer over the window that it came from."""
    x, y, width, height = cv2.boundingRect(layer.touched)
    region, factor = Box(x, y, x + width, y + height).clip(region), layer.factor
    if not region.area:
        return
    peak, depth = (255, cv2.CV_8U) if canvas.image.dtype == np.uint8 else (65535, cv2.CV_16U)
    rows = max(BAND_PIXELS // (region.shape[1] * factor**2), 1)
    for top in range(region.y0, region.y1, rows):
        band = Box(region.x0, top, region.x1, min(top + rows, region.y1))
        full = band.times(factor).clip(Box.of(canvas.image.shape))
        image, changed, allowed = canvas.view(full)
        colour, kept = (_enlarge(plane, band, factor, full) for plane in (layer.colour, layer.kept))
        where = _enlarge(layer.touched, band, factor, full, cv2.INTER_NEAREST)
        where = where if allowed is None else where & allowed
        if layer.grain[band.slices].any():
            colour += cv2.merge([_enlarge(layer.grain, band, factor, full) * noise(full)] * 3)
        under = cv2.multiply(image, cv2.merge([kept] * 3), dtype=cv2.CV_32F)
        cv2.copyTo(cv2.addWeighted(colour, peak, under, 1, 0, dtype=depth), where, image)
        changed |= where * np.uint8(255)
