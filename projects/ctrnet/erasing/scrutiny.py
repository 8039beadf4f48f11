"""A second opinion on a region: the detector sees it alone, at an easy size, and in negative too.

Letters are letters however they are shown. A cup or a wing tends to pass for one in a single view.
"""

from typing import NamedTuple

import cv2
import numpy as np
import shapely

from ctrnet.erasing.maps import text_maps
from ctrnet.erasing.regions import STRIDE, TINY, Found, is_word, score_inside
from ctrnet.erasing.tiles import Network
from ctrnet.geometry import Box, area_of, as_shapes, rescale, thickness

SIDE = 128  # of a view, in pixels, so that one costs the same for any region
VIEWS = ((42, True), (58, False))  # the letters' height in each, and whether it is a negative
SURE, SURE_ALONE = 0.8, 0.9  # an accepted word, or lone character, with a lower score is in doubt
APPEAL, APPEAL_FROM = 0.35, 7  # so is a refused region with a higher score and height
TO_STAND, TO_WIN, MOST = 0.5, 0.65, 0.9  # the mean score asked of each; and of any, at most
LONE = 0.05  # more is asked of a lone character
RISK_FROM, SHORT = 40, 6  # a region this high, and under so many heights long, may be an object
RISK = 3  # times its share of the picture is asked on top, since a mistake would be dear
LARGE = 0.03  # from this share it is tested even if it is not in doubt


class Scrutiny(NamedTuple):
    network: Network
    image: np.ndarray  # (H, W, 3) uint8 RGB
    thorough: bool  # otherwise only large regions get a second opinion

    def score(self, polygon: np.ndarray, size: float, negative: bool) -> float:
        """A region's score around its thickest place, with its letters `size` high."""
        scale = size / thickness(polygon)
        centre = shapely.get_coordinates(shapely.maximum_inscribed_circle(as_shapes([polygon])))[:1]
        box = Box.around(centre, SIDE / 2 / scale).clip(Box.of(self.image.shape))
        how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        crop = cv2.resize(self.image[box.slices], None, None, scale, scale, how)[:SIDE, :SIDE]
        text = text_maps(self.network, cv2.bitwise_not(crop) if negative else crop)[0]
        return score_inside(text, rescale(polygon - box[:2], scale / STRIDE))

    def upholds(self, region: Found, accepted: bool) -> bool:
        """Whether a region is text, given the pyramid's verdict."""
        (polygon, score), word = region, is_word(region.polygon)
        height, area = thickness(polygon), area_of(polygon)
        risky = height >= RISK_FROM and area < SHORT * height**2
        share = risky * area / Box.of(self.image.shape).area
        if accepted:
            doubt = self.thorough and score < (SURE if word else SURE_ALONE)
            heard = doubt or share >= LARGE
        else:
            heard = self.thorough and score > APPEAL
        if height <= (TINY if accepted else APPEAL_FROM) or not heard:
            return accepted
        needed = (TO_STAND if accepted else TO_WIN) + LONE * (not word) + RISK * share
        return self._reaches(region, min(needed, MOST))

    def _reaches(self, region: Found, needed: float) -> bool:
        """Whether the mean of a region's own score and the views' is enough.

        A view that could not change the answer is not computed.
        """
        lacking = needed * (1 + len(VIEWS)) - region.score
        for done, view in enumerate(VIEWS):
            if not 0 < lacking <= len(VIEWS) - done:
                break
            lacking -= self.score(region.polygon, *view)
        return lacking <= 0
