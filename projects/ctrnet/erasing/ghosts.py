"""Fills without a trace of the letters, on backgrounds that are flat or smooth.

A network's fill is a few levels off, in the shape of the letters. A photo's grain hides that. In a
screenshot or a PDF nothing does, and raising the contrast would bring the words back.

Colours are in 8-bit levels, and sizes in the network's pixels.
"""

from functools import cached_property, partial

import cv2
import numpy as np

from ctrnet.erasing.blending import Layer
from ctrnet.erasing.grain import samples
from ctrnet.geometry import Box
from ctrnet.io.frames import to_8_bits

SAMPLES, FEWEST = 400, 16
EVEN, BESIDE = 1.5, 6  # this near to a flat colour is on it, or beside it
LEAST = 0.08  # the share of the samples that must have it exactly
ROUGH = 0.15  # more beside it than this, to each on it, is a grain or a gradient
FLAT, SMOOTH = 0.35, 0.8  # shares of a background at its neighbours' mean, and within a level of it
SMUDGE = 48  # the furthest that a fill can be from the flat colour that it was meant to have
EDGE = 16  # a step within three pixels
SPECK = 12  # pixels
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def _eroded(marked: np.ndarray) -> np.ndarray:
    return cv2.erode(marked.view(np.uint8), _NEIGHBOURS) > 0


def _distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Between colours, in the channel that differs most."""
    red, green, blue = (np.abs(a[..., channel] - b[..., channel]) for channel in range(3))
    return np.maximum(np.maximum(red, green), blue)


def flat_colours(pixels: np.ndarray) -> list[np.ndarray]:
    """Those of (N, 3) colours that are common and have few just beside them, commonest first."""
    keys = np.rint(pixels) @ (1, 256, 256**2)
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    common = counts >= max(LEAST * len(pixels), FEWEST)
    colours = pixels[firsts[common][np.argsort(-counts[common])]]
    gaps = _distance(colours[:, None], pixels)
    on = gaps <= EVEN
    beside = (gaps <= BESIDE) & ~on
    for index, gap in enumerate(gaps):  # a second tint is neither grain nor gradient
        if not ((gap > 0) & on[index]).any():
            beside &= gap > 0
    return list(colours[beside.sum(1) <= ROUGH * on.sum(1)])


def _smudge(details: np.ndarray) -> float:
    """How far off a fill may be: half way to the palest details, which it may have continued."""
    palest = np.partition(details, FEWEST)[FEWEST] if len(details) > FEWEST else np.inf
    return min(max(palest / 2, BESIDE), SMUDGE)


def _specks(left: np.ndarray, detail: np.ndarray) -> np.ndarray:
    """The tiny pieces of what is left off a colour that lie among strokes, and so were letters."""
    labels = np.asarray(cv2.connectedComponents(left.view(np.uint8))[1], int)
    tiny = np.bincount(labels.ravel()) <= SPECK
    tiny[labels[detail]] = False
    return tiny[labels]


class Fill:
    """A layer that is being cleared of ghosts, in place.

    Args:
        full: Its part of the image.
        small: The same as the network saw it.
        support: (h, w) uint8, 1 where the network may have changed that.
    """

    def __init__(
        self, layer: Layer, full: np.ndarray, small: np.ndarray, support: np.ndarray
    ) -> None:
        self.layer, self.full, self.small = layer, full, to_8_bits(small)
        self.unreplaced = layer.kept == 1
        self.around = _eroded(self.unreplaced) & (support > 0)  # background, beside the strokes
        self.nearest = np.full(support.shape, np.inf, np.float32)  # of the flat colours so far

    @cached_property
    def fill(self) -> np.ndarray:
        """The layer's colour as the network gave it."""
        return self.layer.colour.copy()

    @cached_property
    def after(self) -> np.ndarray:
        """The network's own result."""
        return 255 * self.fill + cv2.merge([self.layer.kept] * 3) * self.small

    def clear(self, words: list[tuple[Box, float]], blocks: list[Box]) -> np.ndarray:
        """Say which pixels got a flat colour.

        Args:
            words: Each one's box and letter height.
            blocks: If any, they cover the words. A word that they settle needs no look of its own.
        """
        flats, unsettled = [], np.zeros_like(self.unreplaced)
        for block in blocks:
            for flat in flat_colours(self._samples(block)) if self._is_calm(block) else ():
                self._level(block, flat)
            unsettled[block.slices] = np.isinf(self.nearest[block.slices])
        unsettled &= ~self.unreplaced
        for box, height in words:
            if (not blocks or unsettled[box.slices].any()) and self._is_calm(box):
                flats += (found := [(box, flat) for flat in flat_colours(self._samples(box))])
                if not found:
                    self._smooth(box, int(0.4 * height) + 1)
        for box, flat in flats:
            self._level(box, flat)
        return np.isfinite(self.nearest)

    def _is_calm(self, box: Box) -> bool:
        """A quick test, which few words in photos pass."""
        if not (around := self.around[box.slices]).any():
            return False
        picture = self.small[box.slices]
        bumps = cv2.absdiff(picture, cv2.blur(picture, (3, 3)))
        flat, smooth = (
            cv2.mean(cv2.inRange(bumps, (0, 0, 0), (most,) * 3), around.view(np.uint8))[0] / 255
            for most in (0, 1)
        )
        return flat > FLAT or smooth > SMOOTH

    def _samples(self, box: Box) -> np.ndarray:
        """(N, 3) colours of the background at full size, where a fine texture still shows."""
        (y, x), full = samples(self.around, box, self.layer.factor, SAMPLES), self.full
        colours = full[y.clip(max=full.shape[0] - 1), x.clip(max=full.shape[1] - 1)]
        return colours / np.float32(np.iinfo(full.dtype).max / 255)

    def _level(self, box: Box, flat: np.ndarray) -> None:
        """Give a flat colour to whatever was meant to have it."""
        parts = (*self.layer[:3], self.nearest)
        colour, kept, grain, nearest = (part[box.slices] for part in parts)
        was, gap = (_distance(picture[box.slices], flat) for picture in (self.small, self.after))
        detail = self.around[box.slices] & (was > BESIDE)  # such as a pale rule
        gap[was <= EVEN] /= 2
        near = (gap < _smudge(was[detail])) & ~detail
        if (~near & ~detail).any():
            near |= _specks(~near, detail)
        # Between two like tints, single pixels would choose by the letters.
        rank = cv2.blur(gap.clip(max=BESIDE), (9, 3)) + (gap - BESIDE).clip(0)
        where = near & (rank < nearest - EVEN / 2)
        np.copyto(nearest, rank, where=where)
        for plane, value in zip(
            (*colour.transpose(2, 0, 1), kept, grain), (*flat / 255, 0, 0), strict=True
        ):
            np.copyto(plane, value, where=where)
        if self.layer.factor > 1:  # enlarging would smear the colour over its edges
            rim = where & self.unreplaced[box.slices] & ~_eroded(near)
            colour[rim], kept[rim] = 0, 1

    def _smooth(self, box: Box, reach: int) -> None:
        """Blur the fill up to any edge, where that leaves the background between strokes alone."""
        blur = partial(cv2.blur, ksize=(2 * reach + 1,) * 2)
        wide = box.grow(reach).clip(Box.of(self.small.shape))
        after, inner = self.after[wide.slices], box.within(wide).slices
        steps = cv2.morphologyEx(after, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        labels = np.asarray(cv2.connectedComponents(cv2.inRange(steps, (0,) * 3, (EDGE,) * 3))[1])
        filled = np.bincount(labels[inner][~self.unreplaced[box.slices]], minlength=2)
        area = (labels == 1 + filled[1:].argmax()).view(np.uint8)
        count = cv2.merge([blur(area.astype(np.float32))[inner].clip(1e-3)] * 3)
        change = blur(cv2.copyTo(after, area))[inner] / count - after[inner]
        moved = (_distance(change, np.zeros(3, np.float32)) > EVEN + 1) & self.around[box.slices]
        weight = (2 - 25 * blur((moved * area[inner]).astype(np.float32))).clip(0, 1) * area[inner]
        colour = self.fill[box.slices] + change * cv2.merge([weight / 255] * 3)
        where = (weight > 0) & np.isinf(self.nearest[box.slices])
        cv2.copyTo(colour, where.view(np.uint8), self.layer.colour[box.slices])
