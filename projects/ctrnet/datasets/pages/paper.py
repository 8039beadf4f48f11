"""The paper itself, the desk under it, and what a scanner makes of both."""

import math

import cv2
import numpy as np

from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import LUMA, Chance
from ctrnet.datasets.synthesis.surfaces import Shape, backdrop, clouds, paint, ramp


def _across(chance: Chance, shape: Shape, wobble: float) -> np.ndarray:
    """Each pixel's signed distance from a random, nearly straight line."""
    distance = ramp(shape, chance.uniform(0, 2 * math.pi)) + chance.uniform(-0.5, 0.5) * min(shape)
    return distance + clouds(chance, shape, 70) * wobble


def paper(chance: Chance, printed: np.ndarray, em: float) -> np.ndarray:
    """(3, H, W) in 0-255: tinted, perhaps creased, with the other side's print showing through.

    Args:
        printed: (H, W) coverage of this side's print, which stands in for the other's.
    """
    shape = printed.shape
    light = np.full(shape, 255 if chance.happens(0.15) else chance.uniform(150, 255), np.float32)
    if chance.happens(0.35):
        other = np.roll(printed[:, ::-1], chance.randrange(shape[0]), 0)
        blurred = cv2.GaussianBlur(other, (0, 0), max(em * chance.uniform(0.03, 0.09), 0.7))
        light *= 1 - blurred * chance.uniform(0.03, 0.2)
    for _ in range(chance.choice([0, 0, 0, 0, 1, 2, 4])):
        distance = _across(chance, shape, chance.uniform(0, 6))
        side = (distance / chance.uniform(0.7, 4)).clip(-1, 1) * chance.uniform(0.01, 0.1)
        fold = side * np.exp(-np.abs(distance) / chance.log_uniform(5, 80))
        fold -= (1 - np.abs(distance) / chance.uniform(1, 3)).clip(0) * chance.uniform(-0.05, 0.12)
        light *= 1 + fold * (clouds(chance, shape, 90) + 0.7).clip(0, 1)
    tint = 1 - np.abs(chance.normal(3, 1, 1)) * chance.choice([0, 0.03, 0.06, 0.12])
    return light * tint


def lay_on_desk(chance: Chance, pair: np.ndarray, photos: Photos) -> None:
    """Let the page end within the picture, on both pictures of a pair."""
    shape = pair.shape[-2:]
    beyond = _across(chance, shape, chance.uniform(0, 3))
    shadow = 1 - np.exp(-np.abs(beyond) / chance.log_uniform(1, 12)) * chance.uniform(0, 0.7)
    paint(pair, backdrop(chance, photos, shape) * shadow, beyond.clip(0, 1))


def scan(chance: Chance, pair: np.ndarray) -> None:
    """Raise a pair's contrast, as scanners and scanning apps do."""
    white = float(np.percentile(pair[1, :, ::8, ::8], 80)) * chance.uniform(0.85, 1)
    black = white * chance.uniform(0, 0.55)
    pair -= black
    pair *= 255 / max(white - black, 1)
    pair.clip(0, 255, pair)


def drain_colour(pair: np.ndarray, saturation: float) -> None:
    grey = np.einsum("c,nchw->nhw", LUMA, pair)[:, None]
    pair[:] = grey + saturation * (pair - grey)
