"""Pairs of images with and without text, from a folder."""

import hashlib
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from mmagic.registry import DATASETS
from torch.utils.data import Dataset

from ctrnet.datasets.layouts import PairFiles, find_pairs, refuse
from ctrnet.datasets.photos import Photo
from ctrnet.datasets.samples import Example, detection_sample, training_sample
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.erasing.selection import Selection, mask_polygons
from ctrnet.errors import CTRNetError
from ctrnet.geometry import rescale, thickness
from ctrnet.io.encoding import encode_png
from ctrnet.io.files import write_bytes
from ctrnet.io.images import read_frame, read_rgb
from ctrnet.io.masks import read_mask
from ctrnet.io.polygons import Region, read_regions
from ctrnet.rtv import rtv

STROKE_LEVELS, TEXT_LEVELS = 12, 30  # above what compression alone makes a pair differ by


def _difference(image: np.ndarray, label: np.ndarray) -> np.ndarray:
    return cv2.blur(cv2.absdiff(image, label).max(2), (3, 3))


def changed_regions(image: np.ndarray, label: np.ndarray) -> list[np.ndarray]:
    """Boxes around the words by which a pair differs. They leak the answer: never test on them."""
    strokes = (_difference(image, label) > TEXT_LEVELS).view(np.uint8)
    words = cv2.dilate(
        cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((5, 11))), np.ones((3, 3))
    )
    blobs = cv2.findContours(words, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [
        cv2.boxPoints(cv2.minAreaRect(blob)).astype(float)
        for blob in blobs
        if cv2.contourArea(blob) > 40
    ]


def cached_rtv(image: np.ndarray, folder: Path) -> np.ndarray:
    """An image's RTV as uint8, kept under a hash of its pixels, since file names repeat."""
    path = (
        folder
        / f"{hashlib.sha256(image.tobytes() + repr(image.shape).encode()).hexdigest()[:32]}.png"
    )
    if path.exists():
        return read_rgb(path)
    structure = np.rint(rtv(image / 255) * 255).astype(np.uint8, order="C")
    write_bytes(path, encode_png(structure))
    return structure


@DATASETS.register_module()
class PairedDataset(Dataset):
    """A folder with `all_images`, `all_labels` and, if you have them, `all_gts` or `masks`.

    Every file is read once at the start, so that a bad one is named before training.

    Args:
        split: "train" and "val" divide the pairs between them; "test" takes them all.
        holdout: One pair in this many is for validation. With 0, both take them all.
        size: Height and width of a training sample.
        text_height: Crop near a word, scaled into this range. None resizes the whole image.
        mirror: The share of samples that are flipped from left to right.
        rtv_cache: The folder for RTV images. None gives no structure.
        detection: Give samples for PAN, not CTRNet.
    """

    folders: tuple[str, ...] = ("{split}", ".")  # where a split may be, in order
    black_masks = False

    def __init__(
        self,
        data_root: str,
        split: str = "train",
        holdout: int = 50,
        size: tuple[int, int] = (512, 512),
        text_height: tuple[float, float] | None = None,
        max_rotation: float = 10,
        rtv_cache: str | None = None,
        detection: bool = False,
        mirror: float = 0.5,
    ) -> None:
        self.split, self.size, self.text_height = split, (size[0], size[1]), text_height
        self.max_rotation, self.rtv_cache, self.detection = max_rotation, rtv_cache, detection
        self.mirror, self.metainfo = mirror, {"name": type(self).__name__}
        places = [
            Path(data_root, f.format(split="test" if split == "test" else "train"))
            for f in self.folders
        ]
        self.pairs = find_pairs(next((place for place in places if place.is_dir()), places[0]))
        if split != "test" and holdout and len(self.pairs) > 1:
            self.pairs = [
                p for i, p in enumerate(self.pairs) if (i % holdout == 0) == (split == "val")
            ]
        with ThreadPoolExecutor() as pool:
            refuse([fault for fault in pool.map(self._fault, self.pairs) if fault])

    def __len__(self) -> int:
        return len(self.pairs)

    def wanted(self, region: Region) -> bool:
        return True

    def _read(self, files: PairFiles) -> Example:
        image, label, polygons = read_rgb(files.image), read_rgb(files.label), None
        if image.shape != label.shape:
            raise CTRNetError(f"{files.label}: its size differs from that of {files.image}")
        if files.marks and files.marks.suffix.lower() == ".txt":
            polygons = [
                region.polygon for region in read_regions(files.marks) if self.wanted(region)
            ]
        elif files.marks:
            polygons = mask_polygons(
                read_mask(read_frame(files.marks), image.shape, self.black_masks, files.marks)
            )
        return Example(
            files.image.name, image, label, polygons and Selection().clip(polygons, image.shape)
        )

    def _fault(self, files: PairFiles) -> str | None:
        try:
            self._read(files)
        except CTRNetError as error:
            return str(error)
        return None

    def __getitem__(self, index: int) -> dict | Example:
        example = self._read(self.pairs[index % len(self.pairs)])
        return self._augment(example, Chance(f"pair {index}")) if self.split == "train" else example

    def _augment(self, example: Example, chance: Chance) -> dict:
        pictures = {"image": example.image, "label": example.label}
        polygons = (
            changed_regions(example.image, example.label)
            if example.polygons is None
            else example.polygons
        )
        scale, near = 1.0, None
        if self.text_height is None:
            pictures = {
                k: cv2.resize(v, self.size[::-1], interpolation=cv2.INTER_AREA)
                for k, v in pictures.items()
            }
            polygons = [
                rescale(p, np.divide(self.size, example.image.shape[:2])[::-1]) for p in polygons
            ]
        elif polygons:
            word = chance.choice(polygons)
            scale, near = (
                min(chance.log_uniform(*self.text_height) / max(thickness(word), 1), 1.5),
                word.mean(0),
            )
        if self.rtv_cache and not self.detection:
            for name, source in (("structure", "image"), ("label_structure", "label")):
                pictures[name] = cached_rtv(pictures[source], Path(self.rtv_cache))

        angle = math.radians(chance.uniform(-self.max_rotation, self.max_rotation))
        view = Photo(pictures["image"], polygons, []).random_view(
            chance, self.size, scale, angle, near
        )
        if chance.happens(self.mirror):
            view.matrix[0] = (0, 0, self.size[1] - 1) - view.matrix[0]
        pictures = {name: view.render(picture) for name, picture in pictures.items()}
        polygons = [view.move(polygon) for polygon in polygons]
        if self.detection:
            return detection_sample(pictures["image"], polygons, [False] * len(polygons))
        strokes = (_difference(pictures["image"], pictures["label"]) > STROKE_LEVELS) * np.uint8(
            255
        )
        return training_sample(polygons, strokes=strokes, **pictures)
