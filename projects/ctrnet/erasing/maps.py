"""PAN's maps of an image of any size, computed only where there may be text."""

import cv2
import numpy as np

from ctrnet.erasing.regions import STRIDE
from ctrnet.erasing.tiles import Network, as_input, is_blank, pad, tiles
from ctrnet.geometry import Box

TILE, OVERLAP = 768, 32
HINT = 0.15  # the text probability that earns a closer look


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
