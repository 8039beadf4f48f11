"""From a frame to the same frame without its text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ctrnet.erasing.blending import Canvas
from ctrnet.erasing.eraser import Eraser
from ctrnet.erasing.pages import PageEraser, marked_regions
from ctrnet.erasing.selection import Selection
from ctrnet.erasing.tiles import Detector, Network
from ctrnet.erasing.transparency import erase_alpha
from ctrnet.erasing.windows import Settings
from ctrnet.geometry import hard_mask, without_repeats
from ctrnet.io.frames import Frame


class Erased(NamedTuple):
    frame: Frame
    mask: np.ndarray  # (H, W) uint8; every pixel where it is 0 is as it was
    polygons: list[np.ndarray]


def _channel_groups(mode: str) -> list[list[int]]:
    """The channels that are erased together, as one RGB picture."""
    return {"CMYK": [[0, 1, 2], [3, 3, 3]], "RGBA": [[0, 1, 2]]}.get(mode, [[0, 0, 0]])


@dataclass
class Pipeline:
    eraser: Eraser
    detector: Detector

    def detect(self, frame: Frame) -> list[np.ndarray]:
        """Text can be drawn in the alpha channel, or hide under it, so each view is searched."""
        alpha = frame.alpha
        if alpha is None or alpha.min() == alpha.max():
            return self.detector(frame.rgb())
        views = (frame.shown_on(255), frame.shown_on(0), frame.rgb())
        return without_repeats([polygon for view in views for polygon in self.detector(view)])

    def __call__(self, frame: Frame, selection: Selection | None = None) -> Erased:
        selection, shape = selection or Selection(), frame.pixels.shape
        allowed, given = selection.allowed(shape), selection.given()
        polygons = selection.clip(self.detect(frame) if given is None else given, shape)
        polygons = [polygon.round(2) for polygon in polygons]  # as saved, so they can be fed back
        pixels, changed = frame.pixels.copy(), np.zeros(shape[:2], np.uint8)
        if polygons:
            self._erase_colours(Canvas(pixels, changed, allowed), frame.mode, polygons)
            if frame.alpha is not None:
                erase_alpha(pixels, polygons, changed, allowed)
        return Erased(frame.with_pixels(pixels), changed, polygons)

    def _erase_colours(self, canvas: Canvas, mode: str, polygons: list[np.ndarray]) -> None:
        if mode == "RGB":
            self.eraser(canvas, polygons)
            return
        pixels = canvas.image
        for group in _channel_groups(mode):
            picture = pixels.take(group, 2)
            self.eraser(canvas._replace(image=picture), polygons)
            if group[0] == group[1]:
                pixels[..., group[0]] = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
            else:
                pixels[..., :3] = picture
        if mode == "1":
            pixels[:] = (pixels > 127) * np.uint8(255)


class PagePipeline(Pipeline):
    """For handwriting. The regions are what the eraser removed; given ones only confine it."""

    def __init__(self, eraser: PageEraser) -> None:
        super().__init__(eraser, lambda image: self.detect(Frame(image, "RGB")))

    def detect(self, frame: Frame) -> list[np.ndarray]:
        return self(frame).polygons

    def __call__(self, frame: Frame, selection: Selection | None = None) -> Erased:
        selection, shape = selection or Selection(), frame.pixels.shape
        allowed = selection.allowed(shape)
        if selection.polygons is not None:
            inside = hard_mask(shape, selection.clip(list(selection.polygons), shape))
            allowed = inside if allowed is None else allowed & inside
        # The network knows dark ink on light paper. CMYK and alpha both count the ink instead.
        is_ink = frame.mode == "CMYK"
        pixels = ~frame.pixels if is_ink else frame.pixels.copy()
        canvas = Canvas(pixels, np.zeros(shape[:2], np.uint8), allowed)
        self._erase_colours(canvas, frame.mode, [])
        if frame.alpha is not None:
            clear = ~frame.alpha[..., None]
            self._erase_colours(canvas._replace(image=clear), "L", [])
            pixels[..., -1:] = ~clear
            pixels[(canvas.changed > 0) & (pixels[..., -1] < np.iinfo(pixels.dtype).max / 8)] = 0
        result = frame.with_pixels(~pixels if is_ink else pixels)
        return Erased(result, canvas.changed, marked_regions(canvas.changed))


def pipeline_of(
    network: Network,
    settings: Settings,
    detector: Callable[[], Detector],
    shared: Network | None = None,
) -> Pipeline:
    """The pipeline that suits an eraser. The detector is loaded only if it is needed."""
    if settings.whole_page:
        return PagePipeline(PageEraser(network, settings, shared=shared))
    detect = detector()
    return Pipeline(Eraser(network, settings, detect, shared), detect)
