"""The corrections made to one picture, and the picture that they give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.pipeline import Erased, Pipeline
from ctrnet.erasing.selection import Selection
from ctrnet.geometry import hard_mask
from ctrnet.io.frames import Frame
from ctrnet.io.weights import DEFAULT_MODEL

Pipelines = Callable[[str], Pipeline]  # by a model's name


class Stroke(NamedTuple):
    points: Sequence[Sequence[float]]  # x, y in the picture's pixels
    width: float


@dataclass(frozen=True, eq=False)
class Edits:
    """One step of a picture's history.

    Attributes:
        regions: What the model found.
        kept: The indices of the regions that stay.
    """

    model: str
    regions: Sequence[np.ndarray]
    kept: frozenset[int] = frozenset()
    strokes: tuple[Stroke, ...] = ()

    def toggled(self, index: int) -> Edits:
        return replace(self, kept=self.kept ^ {index})

    def brushed(self, stroke: Stroke) -> Edits:
        return replace(self, strokes=(*self.strokes, stroke))

    def apply(self, frame: Frame, pipelines: Pipelines) -> Erased:
        chosen = [region for index, region in enumerate(self.regions) if index not in self.kept]
        erased = pipelines(self.model)(frame, Selection(polygons=chosen))
        if self.kept:  # erasing reaches a little past a region, perhaps into a kept neighbour
            shape = frame.pixels.shape
            spared = hard_mask(shape, [self.regions[i] for i in self.kept]) > hard_mask(
                shape, chosen
            )
            erased.frame.pixels[spared], erased.mask[spared] = frame.pixels[spared], 0
        if not self.strokes:
            return erased
        # The document model would spare whatever it takes for print.
        brushed = pipelines(DEFAULT_MODEL)(erased.frame, Selection(mask=self._brush_mask(frame)))
        return Erased(brushed.frame, erased.mask | brushed.mask, erased.polygons + brushed.polygons)

    def _brush_mask(self, frame: Frame) -> np.ndarray:
        mask = np.zeros(frame.pixels.shape[:2], np.uint8)
        for points, width in self.strokes:
            line = np.rint([points[0], *points]).astype(np.int32)  # a lone point is a dab
            cv2.polylines(mask, [line], False, (1,), max(round(width), 1))
        return mask.view(bool)
