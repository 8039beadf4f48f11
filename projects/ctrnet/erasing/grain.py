"""Grain for the filled pixels. A network's fill is smooth, and would show as a patch in a photo."""

from functools import cache

import cv2
import numpy as np

from ctrnet.geometry import Box

SAMPLES = 600
LEAST, MOST = 0.6 / 255, 5 / 255  # less cannot be seen; more is a pattern, which noise is not like


def measure(image: np.ndarray, background: np.ndarray, box: Box, factor: int) -> float:
    """The standard deviation, in [0, 1], of the grain in a box.

    Args:
        image: (H, W, 3) at full size.
        background: (H / factor, W / factor) bool, the pixels to measure. The box is on this grid.
    """
    ys, xs = np.nonzero(background[box.slices])
    if len(ys) < 20 or min(image.shape[:2]) < 5:
        return 0.0
    step = len(ys) // SAMPLES + 1
    y = ((ys[::step] + box.y0) * factor + factor // 2).clip(2, image.shape[0] - 3)
    x = ((xs[::step] + box.x0) * factor + factor // 2).clip(2, image.shape[1] - 3)
    cross = image[[y, y - 2, y + 2, y, y], [x, x, x, x - 2, x + 2]].mean(2)
    residual = np.abs(cross[0] - cross[1:].mean(0)) / np.iinfo(image.dtype).max
    sigma = float(np.median(residual)) * 1.1  # a little under a normal's 1.33: edges inflate it
    return min(sigma, MOST) if sigma > LEAST else 0.0


@cache
def _sheet() -> np.ndarray:
    white = np.random.default_rng(0).standard_normal((509, 509), np.float32)
    soft = cv2.GaussianBlur(white, (0, 0), 0.6)
    return soft / soft.std()


def noise(box: Box) -> np.ndarray:
    """Grain of unit size for a box; always the same, so that results repeat."""
    rows = _sheet().take(range(box.y0, box.y1), 0, mode="wrap")
    return rows.take(range(box.x0, box.x1), 1, mode="wrap")
