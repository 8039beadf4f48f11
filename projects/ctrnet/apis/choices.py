"""What the user asked to erase, in the forms that users give it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ctrnet.erasing.selection import Selection
from ctrnet.errors import CTRNetError, blaming
from ctrnet.geometry import Box
from ctrnet.io.files import IMAGE_SUFFIXES
from ctrnet.io.frames import Frame
from ctrnet.io.images import read_frame
from ctrnet.io.masks import Partners, read_mask
from ctrnet.io.polygons import as_polygon, read_regions


def _boxes(values: Any) -> list[Box]:
    with blaming("box", "expected X0,Y0,X1,Y1"):
        rows = np.asarray([] if values is None else values, float).reshape(-1, 4).tolist()
        boxes = [Box(*map(round, row)) for row in rows]
    for box in boxes:
        if not box.area:
            raise CTRNetError(f"the box {box} is empty; it needs X0 < X1 and Y0 < Y1")
    return boxes


class Choices:
    """Turns options into a `Selection` for each image.

    Args:
        polygons: A file, a folder of files matched by stem, or a list of point arrays.
        mask: A file, a folder of files matched by stem, or an array; bright on text.
        box, keep: X0, Y0, X1, Y1, or a list of such boxes.
    """

    def __init__(
        self,
        polygons: str | Path | Sequence | np.ndarray | None = None,
        mask: str | Path | np.ndarray | None = None,
        invert_mask: bool = False,
        box: Sequence | None = None,
        keep: Sequence | None = None,
    ) -> None:
        if polygons is not None and mask is not None:
            raise CTRNetError("give polygons or a mask, not both")
        if invert_mask and mask is None:
            raise CTRNetError("there is no mask to invert")
        self.polygons: Any = polygons
        self.mask, self.invert_mask = mask, invert_mask
        self.boxes, self.keep = _boxes(box), _boxes(keep)
        given = mask if polygons is None else polygons
        self.path = Path(given) if isinstance(given, str | Path) else None
        if self.path and not self.path.exists():
            raise CTRNetError(f"{self.path}: no such file or folder")

    @cached_property
    def _partners(self) -> Partners:
        assert self.path is not None
        return Partners(self.path, {".txt", ".csv"} if self.mask is None else IMAGE_SUFFIXES)

    def select(self, name: Path, shape: tuple[int, ...], page: int = 1) -> Selection:
        """For the image, or the page of it, with this name and shape."""
        path, polygons, mask = self.path, None, None
        if path and path.is_dir():
            path = self._partners.find(name, page)
        if self.polygons is not None:
            polygons = (
                [r.polygon for r in read_regions(path)]
                if path
                else [as_polygon(p) for p in self.polygons]
            )
        elif self.mask is not None:
            frame = read_frame(path) if path else _mask_frame(np.asarray(self.mask))
            mask = read_mask(frame, shape, self.invert_mask, path or "mask")
        return Selection(polygons, mask, self.boxes, self.keep)


def _mask_frame(array: np.ndarray) -> Frame:
    if array.dtype != np.uint8:
        array = (array > array.max(initial=0) / 2).astype(np.uint8)
    return Frame.from_bgr(array)
