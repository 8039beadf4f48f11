"""The haze that a coloured pen leaves beside its strokes.

Cameras and JPEG smear colour much further than brightness. That is too faint for the network to
take for a stroke, but shows as a pink or blue trace once the stroke is gone.
"""

import cv2
import numpy as np

from ctrnet.erasing.tiles import reduce

REACH = 4  # in cells of 2x2 pixels
VIVID = 0.8 / 255  # the least colour of what was erased, once it is spread over that reach
PEN = 40 / 255  # a fainter mark has no haze to speak of, and may be the edge of a tinted panel
LEAST, MOST = 0.5 / 255, 30 / 255  # less is lost in rounding; more is printed colour
# Takes red, green and blue to two axes of colour, both at right angles to grey.
_AXES = (np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])).astype(np.float32)


def _mean(plane: np.ndarray, reach: int) -> np.ndarray:
    return cv2.blur(plane, (2 * reach + 1,) * 2)


def _colour(planes: np.ndarray) -> np.ndarray:
    return np.einsum("ac,chw->ahw", _AXES, np.stack([reduce(plane, 2) for plane in planes]))


def remove_haze(
    before: np.ndarray, after: np.ndarray, touched: np.ndarray, lifted: np.ndarray
) -> None:
    """Take the erased pens' own hue out of a page, near their strokes, down to the paper's.

    Args:
        before, after: (3, H, W) float32 in [0, 1]. The second is changed in place.
        touched: (H, W) uint8, 1 on the strokes. What changes is added to it.
        lifted: (H, W) how much lighter each pixel became.
    """
    colour, strokes = _colour(after), reduce(touched * np.uint8(255), 2) > 0
    pen = np.stack([_mean(plane, REACH) for plane in (_colour(before) - colour) * strokes])
    strength = cv2.magnitude(pen[0], pen[1])
    bold = _mean(reduce((lifted > PEN).astype(np.float32), 2), REACH) > 1e-3
    if not (near := bold & (strength > VIVID)).any():
        return
    clear = (~near).astype(np.float32)
    share = _mean(clear, 3 * REACH)
    paper = np.stack([_mean(plane * clear, 3 * REACH) for plane in colour]) / share.clip(1e-3)
    hue = pen / strength.clip(VIVID)
    amount = ((colour - paper) * hue).sum(0)
    hazy = near & (share > 0.05) & (amount > LEAST) & (amount < MOST)
    haze, valid = hue * (amount * hazy), np.s_[: len(touched), : touched.shape[1]]
    for plane, tint in zip(after, np.einsum("ac,ahw->chw", _AXES, haze), strict=True):
        plane -= cv2.resize(tint, None, fx=2, fy=2)[valid]
    touched |= cv2.resize(hazy.view(np.uint8), None, None, 2, 2, cv2.INTER_NEAREST)[valid]
