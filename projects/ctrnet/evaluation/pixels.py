"""The per-image figures of published tables, computed as EraseNet's script does."""

import math

import cv2
import numpy as np
from PIL import Image

SHORT_SIDE = 512
MAX_PSNR = 100.0  # for identical images, which would make a mean infinite
MS_SSIM_WEIGHTS = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333)


def standard_size(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    size = [int(SHORT_SIDE * side / min(height, width)) for side in (width, height)]
    return np.asarray(Image.fromarray(image).resize((size[0], size[1]), Image.Resampling.BILINEAR))


def _ssim(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """Mean SSIM and mean contrast-structure term, over the valid region of an 11x11 Gaussian."""
    mean_a, mean_b, squares, product = (
        cv2.GaussianBlur(x, (11, 11), 1.5)[5:-5, 5:-5] for x in (a, b, a * a + b * b, a * b)
    )
    c1, c2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
    both, each = mean_a * mean_b, mean_a**2 + mean_b**2
    contrast = (2 * (product - both) + c2) / (squares - each + c2)
    return max(float(np.mean(contrast * (2 * both + c1) / (each + c1))), 0), max(
        float(contrast.mean()), 0
    )


def pixel_scores(result: np.ndarray, label: np.ndarray) -> dict[str, float]:
    """Figures for two (H, W, 3) uint8 RGB images, after resizing their short side to 512.

    `mssim` is the figure that papers print under that name. Their script never downsamples, so
    all five of its scales are the first. `ms_ssim` is the real thing.
    """
    result, label = (standard_size(image).astype(float) for image in (result, label))
    mse = float(np.mean(((result - label) / 255) ** 2))
    a, b = (image @ (0.299, 0.587, 0.114) for image in (result, label))
    gap = np.rint(np.abs(a - b))
    errors = (gap > 20).view(np.uint8)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

    scales = [_ssim(a, b)]
    for _ in MS_SSIM_WEIGHTS[1:]:
        a, b = (
            cv2.resize(x[: len(x) // 2 * 2, : x.shape[1] // 2 * 2], None, fx=0.5, fy=0.5)
            for x in (a, b)
        )
        scales.append(_ssim(a, b))
    terms = [contrast for _, contrast in scales[:-1]] + [scales[-1][0]]
    return {
        "psnr": min(-10 * math.log10(mse), MAX_PSNR) if mse else MAX_PSNR,
        "mssim": scales[0][1] ** sum(MS_SSIM_WEIGHTS[:-1]) * scales[0][0] ** MS_SSIM_WEIGHTS[-1],
        "ms_ssim": float(np.prod(np.power(terms, MS_SSIM_WEIGHTS))),
        "mse": mse,
        "age": float(gap.mean()),
        "peps": float(errors.mean()),
        "pceps": float(cv2.erode(errors, cross, borderValue=(0,)).mean()),
    }
