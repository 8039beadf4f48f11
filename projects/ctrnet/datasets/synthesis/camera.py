"""What a lens, a sensor and a file format do to a scene."""

import cv2
import numpy as np

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.surfaces import clouds

STROKE_LEVELS = 7  # a pixel that text moves by more is part of a stroke


def differs(difference: np.ndarray, levels: float = STROKE_LEVELS) -> np.ndarray:
    red, green, blue = cv2.split(np.abs(difference))
    return (np.maximum(np.maximum(red, green), blue) > levels).view(np.uint8)


def _sharpened(view: np.ndarray, amount: float, radius: float, size: int = 0) -> np.ndarray:
    """An unsharp mask. A kernel `size` of 0 follows from the radius."""
    blurred = cv2.GaussianBlur(view, (size, size), radius)
    return cv2.addWeighted(view, 1 + amount, blurred, -amount, 0)


def phone(chance: Chance, pair: np.ndarray, em: float) -> None:
    """Shake, smooth and sharpen both pictures of a pair in place, as a phone in dim light does.

    That wipes out the fine texture by which a pen differs from print `em` px high.
    """
    shake = np.zeros((9, 9), np.float32)
    reach = (chance.normal(2) * em * chance.choice([0, 0.025])).clip(-3, 3)
    start, end = (np.rint(16 * (4 + side * reach)).astype(int).tolist() for side in (-1, 1))
    cv2.line(shake, start, end, 1, shift=4)
    flat, radius = chance.log_uniform(8, 50), chance.uniform(0.8, 1 + em / 20)
    sharpen = chance.uniform(0, 1.1)
    for picture in pair:
        view = cv2.filter2D(cv2.merge(list(picture)), -1, shake / shake.sum())
        view = cv2.bilateralFilter(view, 3, flat, 2)
        picture[:] = cv2.split(_sharpened(view, sharpen, radius))
    pair.clip(0, 255, pair)


def defocus(chance: Chance, pair: np.ndarray, em: float) -> None:
    """Blur patches of a pair in place, so that softness alone does not give a pencil away."""
    share = (clouds(chance, pair.shape[-2:], 6 * em) + chance.uniform(0.2, 1)).clip(0, 1)
    sigma = em * chance.uniform(0.03, 0.065)
    for plane in pair.reshape(-1, *share.shape):
        plane += share * (cv2.GaussianBlur(plane, (0, 0), sigma) - plane)


def photograph(
    chance: Chance, pair: np.ndarray, max_blur: float = 1.4
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Light, blur, noise and compress a scene and its clean version alike.

    Args:
        pair: (2, 3, H, W) float32, with text and without.

    Returns:
        The image and the label, (H, W, 3) uint8, and the strokes, (H, W) uint8.
    """
    shape = pair.shape[-2:]
    if chance.happens(0.6):
        pair *= 1 + clouds(chance, shape, chance.log_uniform(30, 150)) * chance.log_uniform(
            0.02, 0.16
        )
    if chance.happens(0.08):  # a cast shadow
        pair *= 1 - (clouds(chance, shape, 60) * chance.log_uniform(2, 30)).clip(
            0, 1
        ) * chance.uniform(0.15, 0.5)
    if chance.happens(0.3):
        pair *= chance.uniform(0.5, 1)
        pair += chance.uniform(0, 35)
    sigma = chance.log_uniform(0.35, max_blur) if chance.happens(0.6) else 0
    sharpen = chance.uniform(0.2, 1) if chance.happens(0.3) else 0
    bleed = chance.uniform(0.6, 1.5) if chance.happens(0.35) else 0  # of colour, in earlier JPEGs
    views = []
    for picture in pair:
        view = cv2.merge(list(picture))
        if sigma:
            view = cv2.GaussianBlur(view, (0, 0), sigma)
        if sharpen:
            view = _sharpened(view, sharpen, 1.2, size=7)
        if bleed:
            soft = cv2.GaussianBlur(view, (7, 7), bleed)
            view = soft + cv2.merge([cv2.cvtColor(view - soft, cv2.COLOR_RGB2GRAY)] * 3)
        views.append(view)
    strokes = differs(views[0] - views[1])

    noise = np.zeros(shape, np.float32)
    if chance.happens(0.55):
        noise = clouds(chance, shape, chance.uniform(1, 2)) * chance.log_uniform(0.5, 4)
    views = [cv2.add(view, cv2.merge([noise] * 3), dtype=cv2.CV_8U) for view in views]
    if chance.happens(0.65):
        quality = [cv2.IMWRITE_JPEG_QUALITY, round(100 - chance.log_uniform(4, 55))]
        views = [
            np.asarray(cv2.imdecode(cv2.imencode(".jpg", v, quality)[1], cv2.IMREAD_COLOR))
            for v in views
        ]
        spill = cv2.blur(cv2.subtract(views[0], views[1], dtype=cv2.CV_32F), (3, 3))
        strokes |= differs(spill, STROKE_LEVELS + 2)
    return views[0], views[1], strokes
