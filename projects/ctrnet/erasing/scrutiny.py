"""A second opinion on a region: the detector sees it alone, at an easy size, and in negative too.

Letters are letters however they are shown. A cup or a wing tends to pass for one in a single view.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.maps import text_maps
from ctrnet.erasing.regions import STRIDE, score_inside
from ctrnet.erasing.tiles import Network
from ctrnet.geometry import Box, area_of, rescale, thickness

CERTAIN, UNLIKELY = 0.97, 0.5  # scores
EASY, TEST_AT = 52, (44, 64)  # the letter heights that a region is shown at, in pixels
TEST_FROM = 40  # the least letter height of a large word
LARGE, HUGE = 0.03, 0.1  # of the picture's area


class Scrutiny(NamedTuple):
    network: Network
    image: np.ndarray  # (H, W, 3) uint8 RGB

    def score(self, polygon: np.ndarray, size: float, negative: bool, margin: float = 1) -> float:
        """A region's score with its letters `size` high, and `margin` of their heights around."""
        height = thickness(polygon)
        box = Box.around(polygon, margin * height).clip(Box.of(self.image.shape))
        how = cv2.INTER_AREA if (scale := size / height) < 1 else cv2.INTER_CUBIC
        crop = cv2.resize(self.image[box.slices], None, None, scale, scale, how)
        text = text_maps(self.network, cv2.bitwise_not(crop) if negative else crop)[0]
        return score_inside(text, rescale(polygon - box[:2], scale / STRIDE))

    def confirms(self, polygon: np.ndarray) -> bool:
        """Whether both views leave no doubt that a region is text."""
        return all(self.score(polygon, EASY, negative) >= CERTAIN for negative in (True, False))

    def refutes(self, polygon: np.ndarray) -> bool:
        """Whether neither view shows text there."""
        return all(self.score(polygon, EASY, negative) < UNLIKELY for negative in (False, True))

    def allows(self, polygon: np.ndarray) -> bool:
        """A short word that fills much of the picture must pass a test: a mistake would ruin it."""
        height, area = thickness(polygon), area_of(polygon)
        share = area / Box.of(self.image.shape).area
        short = area <= (4 if share < HUGE else 6) * height**2
        if not (short and share >= LARGE and height >= TEST_FROM):
            return True
        if (first := self.score(polygon, TEST_AT[0], True, 1.5)) >= CERTAIN:
            return True
        needed = min(0.4 + 3 * share, 0.95)  # rises with the harm that a mistake would do
        second = self.score(polygon, TEST_AT[1], True, 1.5)
        return (first + second) / 2 >= needed or self.confirms(polygon)
