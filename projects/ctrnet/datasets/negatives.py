"""Things that are not text, but that a detector is apt to take for it or be misled by."""

import cv2
import numpy as np

from ctrnet.datasets.clipart import ClipArt
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.surfaces import Shape, backdrop, clouds, paint, planes
from ctrnet.geometry import Box


def _shapes(chance: Chance, height: int, width: int) -> np.ndarray:
    """A window, a tile or a dot: a few nested boxes, discs and bars."""
    motif = np.full((height, width, 3), chance.colour().ravel(), np.uint8)
    round_, centre = chance.happens(0.35), (width // 2, height // 2)
    size = np.array(centre, float)
    for _ in range(chance.randint(1, 3)):
        size *= chance.uniform(0.55, 0.95)
        x, y = size.astype(int).tolist()
        colour = chance.colour().ravel().tolist()
        if round_:
            cv2.ellipse(motif, centre, (x, y), 0, 0, 360, colour, -1, cv2.LINE_AA)
        else:
            cv2.rectangle(
                motif, (centre[0] - x, centre[1] - y), (centre[0] + x, centre[1] + y), colour, -1
            )
    for start, end in (
        ((centre[0], 0), (centre[0], height)),
        ((0, centre[1]), (width, centre[1])),
        ((0, 0), (width, height)),
    ):
        if chance.happens(0.25):
            cv2.line(motif, start, end, chance.colour().ravel().tolist(), 1, cv2.LINE_AA)
    return motif


def add_repeats(chance: Chance, image: np.ndarray, photos: Photos) -> None:
    """Lay rows of one motif over an (H, W, 3) uint8 image, as windows, fences and fabrics do."""
    height = round(chance.log_uniform(10, 64))
    width = max(round(height * chance.log_uniform(0.4, 1.8)), 5)
    if chance.happens(0.4):
        photo = photos[chance.randrange(len(photos))]
        motif = photo.random_view(chance, (height, width), chance.log_uniform(0.08, 0.6)).render(
            photo.image
        )
    else:
        motif = _shapes(chance, height, width)
    rows = np.tile(motif, (chance.choice([1, 1, 2, 4, 20]), chance.randint(4, 24), 1))
    if chance.happens(0.4):  # staggered, like bricks
        for top in range(0, len(rows), 2 * height):
            rows[top : top + height] = np.roll(rows[top : top + height], width // 2, 1)
    centre, size = np.array(rows.shape[1::-1]) / 2, np.array(image.shape[1::-1])
    matrix = cv2.getRotationMatrix2D(centre.tolist(), chance.gauss(0, 12), 1)
    matrix[:, 2] += size * (chance.random(), chance.random()) - centre
    laid = cv2.warpAffine(
        rows, matrix, size.tolist(), image.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    opacity = chance.uniform(0.55, 1)
    cv2.addWeighted(laid, opacity, image, 1 - opacity, 0, image)


def add_wires(chance: Chance, image: np.ndarray) -> None:
    """Cross an (H, W, 3) uint8 image with thin lines, as wires, twigs, cracks and drips do."""
    size, colour = np.array(image.shape[1::-1]), chance.colour().ravel().tolist()
    heading, spread = chance.choice([0, np.pi / 2, chance.uniform(0, 7)]), chance.choice([0.05, 1])
    width, bend = chance.choice([1, 1, 2, 2, 3]), chance.choice([0, 0.05, 0.25])
    for _ in range(chance.randint(3, 14)):
        angles = chance.gauss(heading, spread) + bend * chance.normal(24).cumsum()
        path = (np.stack([np.cos(angles), np.sin(angles)], 1) * size / 20).cumsum(0)
        path += size * (chance.random(), chance.random()) - path.mean(0)
        cv2.polylines(image, [(16 * path).astype(np.int32)], False, colour, width, cv2.LINE_AA, 4)


def strange_view(chance: Chance, photos: Photos, shape: Shape) -> np.ndarray:
    """(3, H, W): a photo at any angle and size, and bent, so that it is not learnt by heart."""
    photo, scale = photos[chance.randrange(len(photos))], chance.log_uniform(0.3, 2.2)
    if photo.polygons:  # its text must stay out of view
        return backdrop(chance, photos, shape)
    image = photo.random_view(chance, shape, scale, chance.uniform(0, 7)).render(photo.image)
    if chance.happens(0.5):
        cell = chance.log_uniform(30, 120)
        grid = [
            axis + clouds(chance, shape, cell) * np.float32(cell * chance.uniform(0, 0.2))
            for axis in np.indices(shape, np.float32)[::-1]
        ]
        image = cv2.remap(image, grid[0], grid[1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    image = image[:, :: chance.choice([1, -1])]
    return planes(image[..., chance.sample(range(3), 3)] if chance.happens(0.3) else image)


def add_drawings(chance: Chance, picture: np.ndarray, drawings: ClipArt) -> None:
    """Lay clip art over a (3, H, W) picture: scattered, or in a row like icons."""
    whole, row = Box.of(picture.shape[1:]), chance.happens(0.25)
    size, colour = chance.log_uniform(14, 60), chance.colour()
    centre, plain = np.array([0.2, chance.random()]) * whole[2:], chance.happens(0.2)
    for _ in range(chance.randint(2, 6)):
        if row:
            centre[0] += size * chance.uniform(1, 1.4)
        else:
            size = chance.log_uniform(20, 220)
            centre = np.array([chance.random(), chance.random()]) * whole[2:]
        drawing = drawings.pick(chance, size)
        corner = centre - np.divide(drawing.shape[1::-1], 2)
        box = Box.of(drawing.shape).moved(*corner.astype(int).tolist())
        if not (seen := box.clip(whole)).area:
            continue
        layer = planes(drawing[seen.within(box).slices])
        alpha, under = layer[3] / 255, picture[(..., *seen.slices)]
        if plain:  # its dark parts in one colour, as on a sign
            paint(under, colour, (1.5 * (alpha - layer[1] / 255)).clip(0, 1))
        else:
            under[:] = under * (1 - alpha) + layer[:3]
