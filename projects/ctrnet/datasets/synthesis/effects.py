"""The looks that letters take: outlines, shadows, depth, glow, relief, gradients, translucency."""

import math

import cv2
import numpy as np

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.surfaces import clouds, paint, ramp


def _blur(alpha: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(alpha, (0, 0), max(sigma, 0.3))


def _shift(alpha: np.ndarray, offset: np.ndarray) -> np.ndarray:
    move = np.array([[1, 0, offset[0]], [0, 1, offset[1]]])
    return cv2.warpAffine(alpha, move, alpha.shape[::-1])


def _widen(alpha: np.ndarray, radius: float) -> np.ndarray:
    distance = cv2.distanceTransform((alpha < 0.4).view(np.uint8), cv2.DIST_L2, 3)
    return np.maximum(_blur((radius + 1 - distance).clip(0, 1), 0.5), alpha)


def letter(
    chance: Chance, picture: np.ndarray, alpha: np.ndarray, height: float, under: np.ndarray
) -> None:
    """Paint letters in a random style.

    Args:
        picture: (..., 3, H, W), changed in place.
        alpha: (H, W) coverage of the letters, in [0, 1].
        height: Of the letters, in pixels.
        under: (3, 1, 1) mean colour behind them.
    """
    angle = chance.gauss(1, 0.5) if chance.happens(0.7) else chance.uniform(0, 2 * math.pi)
    away = np.array([math.cos(angle), math.sin(angle)])  # from the light
    outlined, deep = chance.happens(0.22), chance.happens(0.14)
    colour = chance.colour_unlike(under, chance.choice([18, 40, 60, 80]))
    camouflaged = (outlined or deep) and chance.happens(0.3)
    body = _widen(alpha, height * chance.log_uniform(0.02, 0.12)) if outlined else alpha

    if chance.happens(0.07):
        glow = _blur(body, height * chance.uniform(0.05, 0.16)) * chance.uniform(0.7, 2)
        paint(picture, chance.choice([colour, chance.colour()]), glow.clip(0, 1))
    if chance.happens(0.22):
        shadow = _shift(body, away * height * chance.uniform(0.03, 0.18))
        picture *= 1 - _blur(shadow, height * chance.log_uniform(0.01, 0.08)) * chance.uniform(
            0.25, 0.9
        )
    if deep:
        depth = height * chance.uniform(0.04, 0.16)
        sides = [_shift(body, away * depth * step) for step in (0.33, 0.67, 1)]
        tone = colour * chance.uniform(0.2, 0.7) if chance.happens(0.6) else chance.colour()
        paint(picture, tone, np.maximum.reduce(sides))
    if outlined:
        if chance.happens(0.2):
            paint(picture, chance.colour(), _widen(body, height * chance.uniform(0.02, 0.06)))
        edge = colour if camouflaged else chance.colour_unlike(colour, 50)
        paint(picture, edge, body - alpha if camouflaged else body)

    face = under + chance.gauss(0, 12) if camouflaged else colour
    if chance.happens(0.2):
        direction = chance.gauss(math.pi / 2, 0.6)
        blend = 0.5 + 0.5 * np.sin(ramp(alpha.shape, direction) * (chance.uniform(0.5, 3) / height))
        face = face + (chance.colour_unlike(under, 30) - face) * blend
    if chance.happens(0.25):
        face = face + clouds(chance, alpha.shape, chance.log_uniform(2, 16)) * chance.uniform(3, 25)
    if chance.happens(0.05):  # worn paint
        alpha = alpha * (clouds(chance, alpha.shape, chance.uniform(1.5, 5)) + 1.3).clip(0, 1)
    opacity = chance.uniform(0.35, 0.9) if chance.happens(0.1) else 1.0
    relief = chance.happens(0.16)
    if relief and chance.happens(0.3):  # carved, not painted
        opacity = chance.uniform(0, 0.4)
    paint(picture, face, alpha * opacity)
    if relief:
        smooth = _blur(alpha, height * chance.uniform(0.015, 0.05))
        slope = _shift(smooth, -away) - _shift(smooth, away)
        picture += slope * (chance.uniform(50, 140) / max(float(np.abs(slope).max()), 0.1))


def caption(
    picture: np.ndarray,
    alpha: np.ndarray,
    height: float,
    edge: str | None,
    colour: np.ndarray,
    opacity: float,
) -> None:
    """Paint letters as a video player does, with an "outline" or a "shadow" for an edge."""
    contrast = 255.0 * (colour.max() < 128)
    if edge == "outline":
        paint(picture, contrast, _widen(alpha, 0.05 * height) * opacity)
    elif edge == "shadow":
        paint(
            picture, contrast, _blur(_shift(alpha, np.full(2, height / 14)), height / 20) * opacity
        )
    paint(picture, colour, alpha * opacity)
