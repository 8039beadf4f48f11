"""Grain for the filled pixels. A network's fill is smooth, and would show as a patch in a photo."""

from functools import cache

import cv2
import numpy as np

from ctrnet.geometry import Box

SAMPLES = 600
LEAST, MOST = 0.6 / 255, 5 / 255  # less cannot be seen; more is a pattern, which noise is not like
_CROSS = np.array([[0, -2, 2, 0, 0], [0, 0, 0, -2, 2]])[..., None]  # a pixel and four near it
_WEIGHTS, _GREY = (
    np.array([1, -0.25, -0.25, -0.25, -0.25], np.float32),
    np.full(3, 1 / 3, np.float32),
)


def samples(marked: np.ndarray, box: Box, factor: int, most: int) -> np.ndarray:
    """(2, N): y and x at full size of some of a box's pixels that a reduced picture marks."""
    ys, xs = np.nonzero(marked[box.slices])
    step = len(ys) // most + 1
    return np.stack([ys[::step] + box.y0, xs[::step] + box.x0]) * factor + factor // 2


def measure(image: np.ndarray, background: np.ndarray, box: Box, factor: int) -> float:
    """The standard deviation, in [0, 1], of the grain in a box.

    Args:
        image: (H, W, 3) at full size.
        background: (H / factor, W / factor), set on the pixels to measure.
        box: On the same grid.
    """
    y, x = samples(background, box, factor, SAMPLES)
    if len(y) < 20 or min(image.shape[:2]) < 5:
        return 0.0
    y, x = y.clip(2, image.shape[0] - 3), x.clip(2, image.shape[1] - 3)
    cross = image[y + _CROSS[0], x + _CROSS[1]].astype(np.float32)
    residuals = np.sort(np.abs(_WEIGHTS @ (cross @ _GREY)))
    # A normal's would be 1.7 times this quantile, but edges inflate it.
    sigma = 1.3 * float(residuals[len(residuals) * 2 // 5]) / np.iinfo(image.dtype).max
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
