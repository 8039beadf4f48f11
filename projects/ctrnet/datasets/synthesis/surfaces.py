"""What text stands on: photos, plain and patterned walls, signs.

Pictures here are (3, H, W) float32 RGB in 0-255; planes broadcast much faster than pixels.
"""

import math

import cv2
import numpy as np

from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.layout import Placement
from ctrnet.geometry import hard_mask

Shape = tuple[int, int]


def planes(image: np.ndarray) -> np.ndarray:
    return image.transpose(2, 0, 1).astype(np.float32, order="C")


def as_image(picture: np.ndarray) -> np.ndarray:
    """The reverse of `planes`: (3, H, W) float as (H, W, 3) uint8."""
    return cv2.merge(list(picture.clip(0, 255).astype(np.uint8)))


def paint(picture: np.ndarray, colour: np.ndarray | float, alpha: np.ndarray) -> None:
    picture += (colour - picture) * alpha


def clouds(chance: Chance, shape: Shape, cell: float, stretch: float = 1) -> np.ndarray:
    """Smooth noise of about unit size, with blobs `cell` px across."""
    coarse = chance.normal(int(shape[0] / cell) + 2, int(shape[1] / cell / stretch) + 2)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def ramp(shape: Shape, angle: float) -> np.ndarray:
    """Each pixel's distance from the centre along a direction."""
    ys, xs = (np.arange(n, dtype=np.float32) - n / 2 for n in shape)
    return xs * math.cos(angle) + ys[:, None] * math.sin(angle)


def stripes(chance: Chance, shape: Shape, angle: float) -> np.ndarray:
    period = chance.log_uniform(5, 70)
    wave = np.cos(ramp(shape, angle) * (2 * math.pi / period) + chance.uniform(0, 7))
    sharpness = period * chance.log_uniform(0.03, 0.3)
    return ((wave - chance.uniform(0, 0.95)) * sharpness + 0.5).clip(0, 1)


def material(chance: Chance, shape: Shape, plain: float) -> np.ndarray:
    """A colour with, unless it is `plain`, a gradient, a grain, stripes, a grid or an edge."""
    colour = chance.colour()
    picture = colour + np.zeros(shape, np.float32)
    if chance.happens(plain):
        return picture
    other = colour + (chance.colour() - colour) * chance.log_uniform(0.1, 1)
    angle = chance.choice([0, math.pi / 2, chance.uniform(0, math.pi)]) + chance.gauss(0, 0.05)
    kind = chance.random()
    if kind < 0.25:
        paint(picture, other, (ramp(shape, angle) / max(shape) + 0.5).clip(0, 1))
    elif kind < 0.4:
        edge = ramp(shape, angle) + clouds(chance, shape, 80) * chance.uniform(0, 12)
        paint(
            picture, other, ((edge + chance.uniform(-20, 20)) / chance.log_uniform(1, 8)).clip(0, 1)
        )
    elif kind < 0.65:
        paint(picture, other, stripes(chance, shape, angle))
        if chance.happens(0.4):
            paint(picture, other, stripes(chance, shape, angle + chance.gauss(math.pi / 2, 0.2)))
    if kind >= 0.65 or chance.happens(0.3):
        stretch = chance.choice([1, 1, 8, 0.2])
        for cell in (chance.uniform(1.5, 4), chance.uniform(5, 25)):
            picture += clouds(chance, shape, cell / min(stretch, 1), stretch) * chance.log_uniform(
                1, 12
            )
    return picture


def backdrop(chance: Chance, photos: Photos, shape: Shape) -> np.ndarray:
    """A text-free part of a photo or a material, at times with a second one beside it."""

    def one() -> np.ndarray:
        if chance.happens(0.35):
            return material(chance, shape, plain=0.15)
        for _ in range(10):
            photo = photos[chance.randrange(len(photos))]
            view = photo.random_view(chance, shape, chance.log_uniform(0.5, 1.6))
            if not hard_mask(shape, view.polygons(photo)).any():
                break
        else:
            return material(chance, shape, plain=0.15)
        picture = planes(view.render(photo.image))
        if chance.happens(0.3):  # as if printed faintly on a wall
            picture += (chance.colour() - picture) * chance.uniform(0.3, 0.9)
        return picture[::-1].copy() if chance.happens(0.2) else picture

    picture = one()
    if chance.happens(0.12):
        paint(picture, one(), (clouds(chance, shape, 90) * 60).clip(0, 1))
    return picture


def _coverage(shape: Shape, outline: np.ndarray, width: int | None = None) -> np.ndarray:
    """The antialiased inside of an outline, or a line of some width along it."""
    canvas, points = np.zeros(shape, np.uint8), [np.rint(outline * 16).astype(np.int32)]
    if width is None:
        cv2.fillPoly(canvas, points, (255,), cv2.LINE_AA, 4)
    else:
        cv2.polylines(canvas, points, True, (255,), width, cv2.LINE_AA, 4)
    return canvas * np.float32(1 / 255)


def add_sign(chance: Chance, pair: np.ndarray, placement: Placement, height: float) -> None:
    """Paint a sign, a badge or a caption's bar behind a block, on both pictures of a pair."""
    shape = pair.shape[-2:]
    half = placement.centre + height * np.array(
        [chance.log_uniform(0.1, 2), chance.log_uniform(0.05, 0.9)]
    )
    radius = half.min() * chance.choice([0.01, 0.01, 0.3, 1])
    half[0] += radius / 2
    turn = np.linspace(0, 2 * math.pi, 48, endpoint=False) + 0.01
    circle = np.stack([np.cos(turn), np.sin(turn)], 1)
    if placement.curvature:
        outline = placement.outline(
            np.concatenate([placement.centre - half, placement.centre + half])
        )
    elif chance.happens(0.12):
        outline = placement.project(placement.centre + circle * half * 1.35)
    else:
        outline = placement.project(
            placement.centre + np.sign(circle) * (half - radius) + circle * radius
        )
    if chance.happens(0.88):
        opacity = chance.uniform(0.4, 0.9) if chance.happens(0.12) else 1
        paint(pair, material(chance, shape, plain=0.55), _coverage(shape, outline) * opacity)
    if chance.happens(0.35):
        paint(pair, chance.colour(), _coverage(shape, outline, chance.choice([1, 1, 2, 3])))


def add_rule(chance: Chance, pair: np.ndarray, placement: Placement, height: float) -> None:
    """Paint a line above, below or behind a block."""
    width, tall = 2 * placement.centre
    gap = height * chance.log_uniform(0.05, 0.5)
    y = chance.choice([-gap, tall + gap, tall + gap, chance.uniform(0, tall)])
    outline = placement.outline(np.array([-height, y, width + height, y + 0.01]))
    paint(pair, chance.colour(), _coverage(pair.shape[-2:], outline, chance.choice([1, 1, 2])))
