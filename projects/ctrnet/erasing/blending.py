"""Putting a network's result back at the image's own resolution and depth."""

import cv2
import numpy as np

from ctrnet.geometry import Box

BAND_PIXELS = 1 << 19  # how much of a large window is held as floats at once


def paste(
    target: np.ndarray,
    changed: np.ndarray,
    allowed: np.ndarray | None,
    layer: np.ndarray,
    touched: np.ndarray,
    factor: int,
    region: Box,
) -> None:
    """Lay a restored window over the image, in place: target = colour + kept · target.

    Only strokes are replaced by the enlarged colour, so the detail between them stays.

    Args:
        target: (H, W, 3) uint8 or uint16, the window in the image.
        changed: (H, W) uint8, set to 255 where the target may have changed.
        allowed: (H, W) uint8; the target stays as it is where this is 0.
        layer: (H / factor, W / factor, 4) float32: colour in [0, 1], then kept.
        touched: (H / factor, W / factor) uint8, 1 where the layer does anything.
        region: The part of the layer to paste.
    """
    x, y, width, height = cv2.boundingRect(touched)
    region = Box(x, y, x + width, y + height).clip(region)
    if not region.area:
        return
    peak = np.iinfo(target.dtype).max
    rows = max(BAND_PIXELS // (region.shape[1] * factor**2), 1)
    for top in range(region.y0, region.y1, rows):
        band = Box(region.x0, top, region.x1, min(top + rows, region.y1))
        around, full = (
            band.grow(1).clip(Box.of(layer.shape)),
            band.times(factor).clip(Box.of(target.shape)),
        )
        inner = full.within(around.times(factor)).slices
        large = cv2.resize(layer[around.slices], None, fx=factor, fy=factor)[inner]
        where = cv2.resize(
            touched[around.slices], None, fx=factor, fy=factor, interpolation=cv2.INTER_NEAREST
        )[inner]
        if allowed is not None:
            where = where & allowed[full.slices]
        pixels = target[full.slices]
        kept = cv2.multiply(pixels, cv2.merge([large[..., 3]] * 3), dtype=cv2.CV_32F)
        depth = cv2.CV_8U if peak == 255 else cv2.CV_16U
        cv2.copyTo(
            cv2.addWeighted(cv2.cvtColor(large, cv2.COLOR_RGBA2RGB), peak, kept, 1, 0, dtype=depth),
            where,
            pixels,
        )
        changed[full.slices] |= where * np.uint8(255)
