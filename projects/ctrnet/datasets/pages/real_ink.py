"""Words cut out of photos of handwriting on plain paper."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ctrnet.io.images import read_rgb

HEIGHT = 44  # of an em in those photos, in pixels


@cache
def words(path: str) -> list[np.ndarray]:
    """Each word's (H, W) uint8 coverage. Blobs that are not thin lines on even paper are left."""
    grey = cv2.GaussianBlur(read_rgb(Path(path))[..., 0], (0, 0), 0.6)  # blue ink is darkest in red
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((15, 15))), (9, 9))
    dark = 1 - grey / paper.clip(1)
    blobs = cv2.dilate((dark > 0.16).view(np.uint8), np.ones((7, 15)))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(blobs)
    found = []
    for label, (x, y, width, height, _) in enumerate(boxes):
        box = np.s_[y : y + height, x : x + width]
        even = np.ptp(paper[box]) < 0.15 * paper[box].mean()
        if (
            even
            and 22 < height < 130
            and 35 < width < 450
            and paper[box].mean() > 0.8 * np.median(paper[::16, ::16])
        ):
            ink = dark[box] * (labels[box] == label)
            found.append(
                (255 * ((ink - 0.07) / (0.85 * ink.max() - 0.07)).clip(0, 1)).astype(np.uint8)
            )
    return found
