"""Leaving no copy of the text in or under an alpha channel."""

import cv2
import numpy as np

from ctrnet.geometry import Box, soft_mask, thickness

REACH = 0.5  # of the soft mask: far enough for strokes that poke out of a polygon


def erase_alpha(
    pixels: np.ndarray, polygons: list[np.ndarray], changed: np.ndarray, allowed: np.ndarray | None
) -> None:
    """Rebuild the last channel around each polygon from outside it, in place.

    A network could leave a faint trace; this reads no pixel of the text. Each pixel takes the
    alpha of the nearest one outside, and colours that end up fully transparent are cleared.
    """
    alpha = pixels[..., -1]
    hole = np.zeros(alpha.shape, np.uint8)
    boxes = [Box.around(p, thickness(p) / 2 + 2).clip(Box.of(alpha.shape)) for p in polygons]
    for polygon, box in zip(polygons, boxes, strict=True):
        if alpha[box.slices].min() < alpha[box.slices].max():
            hole[box.slices] |= soft_mask(box.shape, [polygon - box[:2]]) > REACH
    if allowed is not None:
        hole &= allowed
    for box in boxes:
        local, inside = alpha[box.slices], hole[box.slices].view(bool)
        if inside.all():
            local[:] = local.min()
        elif inside.any():
            _, nearest = cv2.distanceTransformWithLabels(
                hole[box.slices], cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
            )
            local[inside] = local[~inside][nearest[inside] - 1]
        changed[box.slices][inside] = 255
    pixels[(changed > 0) & (alpha == 0)] = 0
