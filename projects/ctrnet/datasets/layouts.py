"""Finding the pairs in a data set's folder."""

from pathlib import Path
from typing import NamedTuple

from ctrnet.errors import CTRNetError
from ctrnet.io.files import IMAGE_SUFFIXES, find_files
from ctrnet.io.masks import Partners

IMAGES = ("all_images", "images", "image", "img")
LABELS = ("all_labels", "labels", "label", "gt")
MARKS = ("all_gts", "quad_annotation", "box_label_txt", "polygons", "masks", "mask", "gt")


class PairFiles(NamedTuple):
    image: Path
    label: Path
    marks: Path | None  # polygons or a mask


def find_pairs(root: Path) -> list[PairFiles]:
    """Every image with its partners, or an error that names each one that is missing."""
    images, labels = (
        next((root / n for n in names if (root / n).is_dir()), None) for names in (IMAGES, LABELS)
    )
    if not images or not labels:
        raise CTRNetError(
            f"{root}: expected the folders all_images and all_labels (or image and label)"
        )
    finders = [Partners(labels, IMAGE_SUFFIXES)]
    if marks := next((root / n for n in MARKS if (root / n).is_dir() and root / n != labels), None):
        finders.append(
            Partners(marks, {".txt"} if find_files([marks], {".txt"}) else IMAGE_SUFFIXES)
        )
    pairs, faults = [], []
    for image in find_files([images], IMAGE_SUFFIXES):
        try:
            label, *marked = (finder.find(image.relative_to(images)) for finder in finders)
            pairs.append(PairFiles(image, label, marked[0] if marked else None))
        except CTRNetError as error:
            faults.append(str(error))
    refuse(faults if faults or pairs else [f"{images}: no images"])
    return pairs


def refuse(faults: list[str]) -> None:
    if faults:
        more = f"; and {len(faults) - 10} more" if len(faults) > 10 else ""
        raise CTRNetError("; ".join(faults[:10]) + more)
