"""Words that stand clear on one exact colour, as most do in a screenshot or a PDF.

They need no network. Sizes are in letter heights unless stated.
"""

import cv2
import numpy as np

from ctrnet.erasing.blending import Canvas
from ctrnet.geometry import Box, hard_mask, thickness

HEIGHTS = 5, 80  # in pixels; a higher polygon may hold more than a line of text
COMMON = 0.3  # the least share of a word's box that has the colour
NEAR, RINGING = 3, 0.06  # levels from it; the most pixels that near, to each that has it
REACH = 0.25  # how far letters may stick out of their polygon
CROWDED = 0.5  # with more ink than this in that reach, the colour may be a heavy letter's own
RIM = 0.15  # how far other things may stick into it
STRAYS = 2  # more thin pieces than this around its rim are a dotted line or a pattern
RULE, PLATE = 2.0, 0.5  # letters have no run of ink this long, and no square of it this large


def _common_colour(picture: np.ndarray) -> np.ndarray | None:
    """None if there is none, or if much is nearly that colour, as it is in a JPEG."""
    pixels = picture[:: len(picture) // 8 + 1, :: picture.shape[1] // 16 + 1].reshape(-1, 3)
    keys = pixels @ (1, 2**16, 2**32)
    counts = (keys[:, None] == keys).sum(1)
    if (count := counts.max()) < COMMON * len(keys):
        return None
    colour = pixels[counts.argmax()]
    near = np.count_nonzero(np.abs(pixels - colour.astype(int)).max(1) <= NEAR) - count
    return colour if near <= RINGING * count else None


def _solid(height: float, width: float) -> np.ndarray:
    return np.ones((round(height), round(width)), np.uint8)


def _letters(ink: np.ndarray, inside: np.ndarray, height: float) -> np.ndarray | None:
    """The pieces of ink that are a word's own, unless one is joined to something, or no letter."""
    near = cv2.dilate(inside, _solid(3, 3), iterations=round(REACH * height))
    if cv2.mean(ink, near - inside)[0] > CROWDED:
        return None
    core = cv2.erode(inside, _solid(3, 3), iterations=round(RIM * height))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    labels = np.asarray(labels, np.int32)
    own, central = np.arange(count) > 0, np.zeros(count, bool)
    own[labels[ink > near]], central[labels[(ink & core).view(bool)]] = False, True
    frames = stats[own, 2:4].min(1) > height
    strays = stats[own & ~central, 2:4].min(1) < RIM * height
    if (central & ~own).any() or strays.sum() > STRAYS or frames.any():
        return None
    letters = own.view(np.uint8).take(labels)
    shapes = _solid(1, RULE * height), _solid(PLATE * height, PLATE * height)
    fits = (cv2.erode(letters, shape, borderValue=(0,)).any() for shape in shapes)
    return None if any(fits) else letters


def wipe(canvas: Canvas, polygon: np.ndarray) -> bool:
    """Paint over a word if it is plain, and say whether it was."""
    height, whole = thickness(polygon), Box.of(canvas.image.shape)
    tight = Box.around(polygon).clip(whole)
    if not (tight.area and HEIGHTS[0] <= height <= HEIGHTS[1]):
        return False
    if (colour := _common_colour(canvas.image[tight.slices])) is None:
        return False
    box = tight.grow(round(REACH * height) + 1).clip(whole)
    image, changed, allowed = canvas.view(box)
    ink = (cv2.inRange(image, colour, colour) == 0).view(np.uint8)
    inside = hard_mask(box.shape, [polygon - box[:2]])
    if (letters := _letters(ink, inside, height)) is None:
        return False
    free = np.ones_like(ink) if allowed is None else allowed
    image[(letters & free).view(bool)] = colour
    changed |= ((letters | inside) & free) * np.uint8(255)
    return True
