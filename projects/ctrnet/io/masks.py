"""Masks as people make them, and finding the mask or polygon file that goes with an image."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path, PurePath

import numpy as np

from ctrnet.errors import CTRNetError
from ctrnet.io.files import find_files
from ctrnet.io.frames import Frame


def binarise(frame: Frame) -> np.ndarray:
    """(H, W) bool: where the picture is bright or, if it is drawn on a clear sheet, opaque."""
    values = (
        frame.rgb() if frame.mode == "CMYK" else frame.pixels[..., : len(frame.mode.rstrip("A"))]
    )
    values = values.max(2)
    if frame.alpha is not None and frame.alpha.min() < frame.alpha.max():
        values = frame.alpha
    peak = int(values.max())
    faint = 1 < peak < 16 and len(np.unique(values)) > 3  # compression noise on an empty mask
    return np.zeros(values.shape, bool) if faint else values > peak // 2


def read_mask(frame: Frame, shape: tuple[int, ...], invert: bool, name: object) -> np.ndarray:
    """(H, W) bool, true on text.

    A mask looks inverted if it covers most of the image and of its edge, but not all.
    """
    mask = binarise(frame) ^ invert
    if mask.shape != shape[:2]:
        raise CTRNetError(
            f"{name}: the mask's size is {mask.shape[1]}x{mask.shape[0]}, "
            f"but the image's is {shape[1]}x{shape[0]}"
        )
    edge = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    if 0.6 < mask.mean() < 1 and edge.mean() > 0.7:
        advice = (
            "leave out --invert-mask" if invert else "if text is black in it, add --invert-mask"
        )
        raise CTRNetError(
            f"{name}: the mask looks inverted, covering {mask.mean():.0%} of the image; {advice}"
        )
    return mask


MARK_NAMES = (
    "{}.erased.mask",
    "{}.erased.polygons",
    "{}.mask",
    "{}.polygons",
    "{}_mask",
    "gt_{}",
    "{}",
)
PAGE_NAMES = [
    f"{{}}{mark}.page{{}}{kind}" for mark in (".erased", "") for kind in (".mask", ".polygons", "")
]


class Partners:
    """The files in a folder that go with images, matched by stem.

    Args:
        forms: The stems to look for, in order; {} is the image's name or stem.
    """

    def __init__(
        self, folder: Path, suffixes: Collection[str], forms: Sequence[str] = MARK_NAMES
    ) -> None:
        self.folder, self.forms = folder, forms
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for path in find_files([folder], suffixes):
            self._by_stem[path.stem].append(path)

    def find(self, image: PurePath, page: int | None = None) -> Path:
        """The partner of an image, given by its path below its own folder.

        A page's own file comes before one for the whole document.
        """
        names = (image.name, image.stem)
        stems = [form.format(name, page) for name in names for form in PAGE_NAMES if page]
        stems += [form.format(name) for name in names for form in self.forms]
        for stem in stems:
            found = [
                path
                for path in self._by_stem.get(stem, [])
                if path.parent == self.folder / image.parent
            ]
            if len(found) > 1:
                found = [path for path in found if path.suffix == image.suffix] or found
            if len(found) > 1:
                raise CTRNetError(f"{image}: both {found[0]} and {found[1]} match it")
            if found:
                return found[0]
        raise CTRNetError(f"{image}: no file named {image.stem}.* in {self.folder / image.parent}")
