"""PAN's maps of an image of any size, computed only where there may be text."""

import cv2
import numpy as np

from ctrnet.erasing.doubts import HINT, doubts
from ctrnet.erasing.regions import STRIDE
from ctrnet.erasing.tiles import Network, as_input, is_blank, pad, reduce, tiles
from ctrnet.geometry import Box

TILE, OVERLAP = 768, 32


def text_maps(network: Network, image: np.ndarray) -> np.ndarray:
    """(C, H/4, W/4), a tile at a time. Blank tiles, such as sky or paper, are passed over."""
    cells = Box.of(image.shape).over(STRIDE)
    maps = np.zeros((2, *cells.shape), np.float32)
    for core, tile in tiles(cells, TILE // STRIDE, OVERLAP // STRIDE, 32 // STRIDE):
        crop = image[tile.times(STRIDE).slices]
        if tile != cells and is_blank(crop):
            continue
        (output,) = network(image=as_input(pad(crop, 32, cv2.BORDER_CONSTANT), 255))
        if len(maps) < output.shape[1]:
            maps = np.zeros((output.shape[1], *cells.shape), np.float32)
        maps[:, *core.slices] = output[0, :, *core.within(tile).slices]
    return maps


def maps_near_hints(network: Network, image: np.ndarray, halved: np.ndarray) -> np.ndarray:
    """The maps, computed only where those of the halved image show a trace of text."""
    cells = Box.of(image.shape).over(STRIDE)
    near = cv2.dilate((halved[0] > HINT).view(np.uint8), np.ones((9, 9), np.uint8))
    boxes = [
        Box(x, y, x + width, y + height).times(2).clip(cells)
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(near)[2][1:].tolist()
    ]
    if sum(box.area for box in boxes) > 0.7 * cells.area:
        return text_maps(network, image)
    maps = np.zeros((len(halved), *cells.shape), np.float32)
    for box in sorted(boxes, key=lambda box: box.area):  # where they overlap, more context wins
        part = text_maps(network, image[box.times(STRIDE).slices])
        maps[: len(part), *box.slices] = part
    return maps


def enlarged_maps(network: Network, image: np.ndarray, maps: np.ndarray) -> np.ndarray:
    """The maps of the image at twice its size, computed only where its own leave doubt."""
    doubled = np.zeros((len(maps), *Box.of(maps[0].shape).times(2).shape), np.float32)
    for box in doubts(maps[0]):
        crop = cv2.resize(image[box.times(STRIDE).slices], None, None, 2, 2, cv2.INTER_CUBIC)
        part = text_maps(network, crop)
        place = doubled[: len(part), *Box.of(part[0].shape).moved(*box.times(2)[:2]).slices]
        np.copyto(place, part, where=part[0] > place[0])
    return doubled


class Pyramid:
    """An image's maps at full size (level 0), half size and so on, each computed when first asked.

    Level -1 is at twice the size, and is 0 wherever level 0 leaves no doubt.

    Args:
        skim_from: In an image of more pixels, level 0 is searched only near level 1's hints.
    """

    def __init__(self, network: Network, image: np.ndarray, skim_from: float) -> None:
        self.network, self.skim = network, Box.of(image.shape).area > skim_from
        self._images, self._maps = [image], dict[int, np.ndarray]()

    def image(self, level: int) -> np.ndarray:
        while len(self._images) <= level:
            self._images.append(reduce(self._images[-1], 2))
        return self._images[level]

    def maps(self, level: int) -> np.ndarray:
        if level not in self._maps:
            self._maps[level] = self._compute(level)
        return self._maps[level]

    def _compute(self, level: int) -> np.ndarray:
        if level < 0:
            return enlarged_maps(self.network, self.image(0), self.maps(0))
        if level == 0 and self.skim:
            return maps_near_hints(self.network, self.image(0), self.maps(1))
        return text_maps(self.network, self.image(level))
