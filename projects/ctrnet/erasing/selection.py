"""The user's choice of what goes."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from ctrnet.errors import CTRNetError
from ctrnet.geometry import Box, as_shapes, outlines, thickness

SLIVER = 0.4  # of a word's height: less than this left by a box is the word's margin, not text


def mask_polygons(mask: np.ndarray) -> list[np.ndarray]:
    """Polygons around a mask's blobs. A blob shaped like one letter's strokes gives their hull."""
    contours = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[
        0
    ]
    polygons = []
    for contour in contours:
        rectangle = cv2.minAreaRect(contour)
        short, long = sorted(rectangle[1])
        polygon = cv2.approxPolyDP(contour, 0.8, True)[:, 0].astype(float)
        if len(polygon) < 3 or short < 4:
            polygon = cv2.boxPoints(
                (rectangle[0], (rectangle[1][0] + 3, rectangle[1][1] + 3), rectangle[2])
            )
        elif thickness(polygon) < (0.35 * short if long < 1.7 * short else 5):
            polygon = cv2.convexHull(contour)[:, 0]
        polygons.append(polygon.astype(float))
    return polygons


def _area(boxes: Sequence[Box]) -> shapely.Geometry:
    return shapely.union_all([shapely.box(*np.subtract(box, 0.5)) for box in boxes])


@dataclass(frozen=True)
class Selection:
    """With neither polygons nor a mask, the detector chooses.

    Attributes:
        polygons: The text to erase.
        mask: (H, W) bool, the text to erase. Nothing outside it changes.
        boxes: Nothing outside these changes.
        keep: Nothing inside these changes.
    """

    polygons: Sequence[np.ndarray] | None = None
    mask: np.ndarray | None = None
    boxes: Sequence[Box] = ()
    keep: Sequence[Box] = ()

    def given(self) -> list[np.ndarray] | None:
        if self.polygons is not None:
            return list(self.polygons)
        return None if self.mask is None else mask_polygons(self.mask)

    def allowed(self, shape: tuple[int, ...]) -> np.ndarray | None:
        """(H, W) uint8, 1 where pixels may change; None if all may."""
        if self.mask is None and not self.boxes and not self.keep:
            return None
        allowed = np.full(shape[:2], not self.boxes, np.uint8)
        for boxes, value in ((self.boxes, 1), (self.keep, 0)):
            for box in boxes:
                if not (inside := box.clip(Box.of(shape))).area:
                    raise CTRNetError(f"the box {box} is outside the {shape[1]}x{shape[0]} image")
                allowed[inside.slices] = value
        return allowed if self.mask is None else allowed & self.mask

    def clip(self, polygons: list[np.ndarray], shape: tuple[int, ...]) -> list[np.ndarray]:
        """The parts of the polygons that are in the image and the boxes."""
        image, parts = Box.of(shape), []
        free = (_area(self.boxes) & _area([image]) if self.boxes else _area([image])) - _area(
            self.keep
        )
        boxed = bool(self.boxes or self.keep)
        shapes = as_shapes(polygons)
        whole = (shapely.area(shapes) > 0) & shapely.covers(free, shapes)
        shapes[~whole] &= free
        for polygon, uncut, pieces in zip(polygons, whole, outlines(shapes), strict=True):
            least = boxed * SLIVER * thickness(polygon)
            parts += pieces if uncut else [piece for piece in pieces if thickness(piece) > least]
        return parts
