"""Relative total variation (Xu et al. 2012): a picture's structure without its texture."""

from collections.abc import Callable

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

Solver = Callable[[sparse.dia_array, np.ndarray, np.ndarray], np.ndarray]


def _differences(planes: np.ndarray) -> list[np.ndarray]:
    """Each pixel's step to its right and lower neighbour; 0 at the far edges."""
    return [np.diff(planes, axis=axis, append=planes.take([-1], axis)) for axis in (2, 1)]


def _system(planes: np.ndarray, weight: float, sigma: float, sharpness: float) -> sparse.dia_array:
    """I + λL, where the Laplacian L ties neighbours loosely across edges, tightly in texture."""
    size = int(5 * sigma + 0.5) | 1
    blurred = np.stack(
        [cv2.GaussianBlur(p, (size, size), sigma, borderType=cv2.BORDER_CONSTANT) for p in planes]
    )
    total = np.maximum(np.hypot(*_differences(planes)).mean(0), sharpness)
    right, down = (
        weight / (total * np.maximum(np.abs(d).mean(0), 1e-3)) for d in _differences(blurred)
    )
    right[:, -1], down[-1] = 0, 0
    width = planes.shape[2]
    right, down = right.ravel(), down.ravel()
    left, up = np.roll(right, 1), np.roll(down, width)
    bands = np.stack([1 + right + down + left + up, -right, -left, -down, -up])
    return sparse.dia_array((bands, [0, -1, 1, -width, width]), shape=(right.size, right.size))


def _conjugate_gradients(
    system: sparse.dia_array, images: np.ndarray, guesses: np.ndarray
) -> np.ndarray:
    """Solve to within a fraction of a grey level, on the system scaled to a unit diagonal."""
    scale = system.diagonal() ** -0.5
    bands = system.data * scale * np.stack([np.roll(scale, offset) for offset in system.offsets])
    scaled = sparse.dia_array((bands, system.offsets), shape=system.shape)
    tolerance = 3e-5 * scale.size**0.5
    return scale * np.stack(
        [
            cg(scaled, scale * b, x / scale, rtol=0, atol=tolerance)[0]
            for b, x in zip(images, guesses, strict=True)
        ]
    )


def rtv(
    image: np.ndarray,
    weight: float = 0.01,
    sigma: float = 3.0,
    sharpness: float = 0.02,
    iterations: int = 4,
    solve: Solver = _conjugate_gradients,
) -> np.ndarray:
    """The structure of an (H, W, 3) float image in [0, 1], in the same form. Sides are at least 2.

    The defaults are those of the method's own MATLAB code; `weight` is its λ.
    """
    planes = smooth = image.transpose(2, 0, 1).astype(np.float32, order="C")
    for step in range(iterations):
        system = _system(smooth, weight / 2, max(sigma / 2**step, 0.5), sharpness)
        smooth = solve(system, planes.reshape(3, -1), smooth.reshape(3, -1)).reshape(planes.shape)
    return smooth.transpose(1, 2, 0).clip(0, 1)
