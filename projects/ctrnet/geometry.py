"""Polygons and the masks made from them.

A polygon is an (N, 2) float array of x, y, where whole numbers are pixel centres.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike

SHRINK_RATIO, FADE_RATIO = 0.95, 0.4  # of the paper's soft mask
SUBPIXEL_BITS = 4
COVERED = 0.8  # of a polygon's area, for it to be a repeat


class Box(NamedTuple):
    """The pixels with x0 <= x < x1 and y0 <= y < y1."""

    x0: int
    y0: int
    x1: int
    y1: int

    def __str__(self) -> str:
        return ",".join(map(str, self))

    @classmethod
    def around(cls, points: np.ndarray, margin: float = 0) -> Box:
        xs, ys = points.T.tolist()  # for a few points, far quicker than NumPy
        x0, y0 = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
        return cls(x0, y0, math.floor(max(xs) + margin) + 2, math.floor(max(ys) + margin) + 2)

    @classmethod
    def of(cls, shape: Sequence[int]) -> Box:
        return cls(0, 0, shape[1], shape[0])

    @property
    def shape(self) -> tuple[int, int]:
        return max(self.y1 - self.y0, 0), max(self.x1 - self.x0, 0)

    @property
    def area(self) -> int:
        return math.prod(self.shape)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y0, max(self.y0, self.y1)), slice(self.x0, max(self.x0, self.x1))

    def grow(self, margin: int) -> Box:
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def clip(self, to: Box) -> Box:
        return Box(
            max(self.x0, to.x0), max(self.y0, to.y0), min(self.x1, to.x1), min(self.y1, to.y1)
        )

    def times(self, factor: int) -> Box:
        return Box(self.x0 * factor, self.y0 * factor, self.x1 * factor, self.y1 * factor)

    def over(self, cell: int) -> Box:
        """The cells of a coarser grid that this box touches."""
        return Box(self.x0 // cell, self.y0 // cell, -(-self.x1 // cell), -(-self.y1 // cell))

    def moved(self, x: int, y: int) -> Box:
        return Box(self.x0 + x, self.y0 + y, self.x1 + x, self.y1 + y)

    def within(self, outer: Box) -> Box:
        """This box in the coordinates of a crop."""
        return self.moved(-outer.x0, -outer.y0)


def rescale(points: np.ndarray, factor: float | np.ndarray) -> np.ndarray:
    """Where points land when their image is resized by `factor`."""
    return (points + 0.5) * factor - 0.5


def corners(boxes: ArrayLike) -> np.ndarray:
    """Rows of x0, y0, x1, y1 as (N, 4, 2) polygons, clockwise from the top left."""
    return np.reshape(boxes, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]


def transformed(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Where points land when `cv2.warpAffine` moves their image by the (2, 3) `matrix`."""
    return points @ matrix[:, :2].T + matrix[:, 2]


def in_view(polygon: np.ndarray, shape: Sequence[int]) -> bool:
    """Whether a polygon's box reaches into an image of this shape."""
    return bool(Box.around(polygon).clip(Box.of(shape)).area)


def fill(canvas: np.ndarray, polygons: Iterable[np.ndarray], value: int = 1) -> np.ndarray:
    """Paint the union of the polygons on the canvas, and return it."""
    for polygon in polygons:  # one call for all would leave overlaps empty
        points = np.rint(polygon * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(canvas, [points], (value,), shift=SUBPIXEL_BITS)
    return canvas


def hard_mask(shape: tuple[int, ...], polygons: Iterable[np.ndarray]) -> np.ndarray:
    """(H, W) uint8, 1 on text."""
    return fill(np.zeros(shape[:2], np.uint8), polygons)


def touches(polygon: np.ndarray, mask: np.ndarray) -> bool:
    """Whether a polygon covers any pixel that a uint8 mask sets to 1."""
    return bool((hard_mask(mask.shape, [polygon]) & mask).any())


def as_shapes(polygons: Sequence[np.ndarray]) -> np.ndarray:
    """Each polygon's area as a valid shape, even if its outline crosses itself.

    Shapely is far quicker on an array than on one shape at a time.
    """
    if not len(polygons):
        return np.empty(0, object)
    owners = np.repeat(np.arange(len(polygons)), [len(polygon) for polygon in polygons])
    shapes = shapely.polygons(shapely.linearrings(np.concatenate(polygons), indices=owners))
    crossed = ~shapely.is_valid(shapes)
    shapes[crossed] = shapely.buffer(shapely.make_valid(shapes[crossed]), 0)
    return shapes


def outlines(shapes: np.ndarray) -> list[list[np.ndarray]]:
    """For each shape, the outer outline of each of its parts."""
    parts, owners = shapely.get_parts(shapes, return_index=True)
    solid = (shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & (shapely.area(parts) > 0)
    rings = shapely.get_exterior_ring(parts[solid])
    points, ends = shapely.get_coordinates(rings), shapely.get_num_points(rings).cumsum()
    found: list[list[np.ndarray]] = [[] for _ in shapes]
    for owner, (start, end) in zip(owners[solid], pairwise([0, *ends]), strict=True):
        found[owner].append(points[start : end - 1])
    return found


def offsets_for(shapes: np.ndarray, ratio: float) -> np.ndarray:
    """PSENet's offset A(1 - r²)/L, which scales a shape by about `ratio`."""
    return shapely.area(shapes) * (1 - ratio**2) / shapely.length(shapes).clip(1e-6)


def shrink(polygons: Sequence[np.ndarray], ratio: float) -> np.ndarray:
    shapes = as_shapes(polygons)
    return shapely.buffer(shapes, -offsets_for(shapes, ratio), quad_segs=2)


def area_of(polygon: np.ndarray) -> float:
    return cv2.contourArea(polygon.astype(np.float32))


def thickness(polygon: np.ndarray) -> float:
    """The letter height: the short side of a rectangle with the same area and perimeter."""
    points = polygon.astype(np.float32)
    area, half = cv2.contourArea(points), cv2.arcLength(points, True) / 2
    return (half - (half**2 - 4 * area) ** 0.5) / 2 if half**2 > 4 * area else area**0.5


def widen(polygons: Sequence[np.ndarray], margin: float) -> list[np.ndarray]:
    """The polygons with a margin, given in letter heights."""
    distances = [margin * thickness(polygon) for polygon in polygons]
    wide = shapely.buffer(as_shapes(polygons), distances, join_style="mitre", mitre_limit=1.5)
    return list(chain(*outlines(wide)))


def soft_mask(shape: tuple[int, ...], polygons: Sequence[np.ndarray]) -> np.ndarray:
    """The paper's soft mask, (H, W) float32: 1 on text, fading to 0 around each polygon."""
    mask, cores = np.zeros(shape[:2], np.float32), shrink(polygons, SHRINK_RATIO)
    fades = offsets_for(cores, FADE_RATIO).tolist()
    for polygon, core, fade in zip(polygons, outlines(cores), fades, strict=True):
        visible = Box.around(polygon, fade).clip(Box.of(shape))
        if not visible.area:
            continue
        box = visible.grow(int(fade) + 1)  # the nearest part of the outline may be out of view
        corner = np.array(box[:2])
        outside = fill(np.ones(box.shape, np.uint8), [p - corner for p in core], 0)
        local = 1 - cv2.distanceTransform(outside, cv2.DIST_L2, 5) / max(fade, 1.0)
        np.maximum(mask[visible.slices], local[visible.within(box).slices], mask[visible.slices])
    return fill(mask, polygons)


def without_repeats(
    polygons: list[np.ndarray], passes: Callable[[int], bool] = lambda _: True
) -> list[np.ndarray]:
    """Drop each polygon that earlier ones mostly cover, then each that a later one swallows.

    Args:
        passes: A further test, by index. It may be dear, so covered polygons are not put to it.
    """
    shapes = as_shapes(polygons)
    tree, kept = shapely.STRtree(shapes), np.zeros(len(shapes), bool)
    enough = COVERED * shapely.area(shapes)
    for index, shape in enumerate(shapes):
        near = [i for i in tree.query(shape) if kept[i]]
        shared = shapely.area(shapely.intersection(shape, shapes[near])).tolist() if near else []
        if sum(shared) < enough[index] and passes(index):
            kept[index] = True
            for i, area in zip(near, shared, strict=True):
                alike = thickness(polygons[i]) > 0.5 * thickness(polygons[index])
                kept[i] = not (alike and area > enough[i])
    return [polygon for polygon, keep in zip(polygons, kept, strict=True) if keep]
