"""Scenes without text that a detector is apt to take for text."""

import cv2
import numpy as np

from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance


def _shapes(chance: Chance, height: int, width: int) -> np.ndarray:
    """A window, a tile or a dot: a few nested boxes, discs and bars."""
    motif = np.full((height, width, 3), chance.colour().ravel(), np.uint8)
    round_, centre = chance.happens(0.35), (width // 2, height // 2)
    size = np.array(centre, float)
    for _ in range(chance.randint(1, 3)):
        size *= chance.uniform(0.55, 0.95)
        x, y = size.astype(int).tolist()
        colour = chance.colour().ravel().tolist()
        if round_:
            cv2.ellipse(motif, centre, (x, y), 0, 0, 360, colour, -1, cv2.LINE_AA)
        else:
            cv2.rectangle(
                motif, (centre[0] - x, centre[1] - y), (centre[0] + x, centre[1] + y), colour, -1
            )
    for start, end in (
        ((centre[0], 0), (centre[0], height)),
        ((0, centre[1]), (width, centre[1])),
        ((0, 0), (width, height)),
    ):
        if chance.happens(0.25):
            cv2.line(motif, start, end, chance.colour().ravel().tolist(), 1, cv2.LINE_AA)
    return motif


def add_repeats(chance: Chance, image: np.ndarray, photos: Photos) -> None:
    """Lay rows of one motif over an (H, W, 3) uint8 image, as windows, fences and fabrics do."""
    height = round(chance.log_uniform(10, 64))
    width = max(round(height * chance.log_uniform(0.4, 1.8)), 5)
    if chance.happens(0.4):
        photo = photos[chance.randrange(len(photos))]
        motif = photo.random_view(chance, (height, width), chance.log_uniform(0.08, 0.6)).render(
            photo.image
        )
    else:
        motif = _shapes(chance, height, width)
    rows = np.tile(motif, (chance.choice([1, 1, 2, 4, 20]), chance.randint(4, 24), 1))
    if chance.happens(0.4):  # staggered, like bricks
        for top in range(0, len(rows), 2 * height):
            rows[top : top + height] = np.roll(rows[top : top + height], width // 2, 1)
    centre, size = np.array(rows.shape[1::-1]) / 2, np.array(image.shape[1::-1])
    matrix = cv2.getRotationMatrix2D(centre.tolist(), chance.gauss(0, 12), 1)
    matrix[:, 2] += size * (chance.random(), chance.random()) - centre
    laid = cv2.warpAffine(
        rows, matrix, size.tolist(), image.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    opacity = chance.uniform(0.55, 1)
    cv2.addWeighted(laid, opacity, image, 1 - opacity, 0, image)
