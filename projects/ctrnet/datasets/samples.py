"""The forms in which data sets hand their samples to the models."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from mmengine.structures import InstanceData
from mmocr.structures import TextDetDataSample

from ctrnet.geometry import fill, hard_mask, in_view, outlines, shrink, soft_mask

KERNEL_RATIO = 0.5


@dataclass
class Example:
    """A pair to validate or test on."""

    name: str
    image: np.ndarray  # (H, W, 3) uint8 RGB
    label: np.ndarray
    polygons: list[np.ndarray] | None  # None if the data set has none


def training_sample(polygons: list[np.ndarray], **pictures: np.ndarray) -> dict:
    """For CTRNet: the pictures and the polygons' masks, as (H, W, C) uint8 tensors in 0-255."""
    shape = pictures["image"].shape
    pictures["mask"] = hard_mask(shape, polygons) * np.uint8(255)
    pictures["soft_mask"] = np.rint(soft_mask(shape, polygons) * 255).astype(np.uint8)
    return {"inputs": {name: torch.tensor(np.atleast_3d(p)) for name, p in pictures.items()}}


def coverage_sample(image: np.ndarray, words: list[np.ndarray], ignored: list[np.ndarray]) -> dict:
    """For `TextKernelLoss`: how much of each 4x4 cell is text, kernel and ignored, in 0-255."""
    kernels = [part for parts in outlines(shrink(words, KERNEL_RATIO)) for part in parts]
    text, kernel, ignore = (hard_mask(image.shape, group) for group in (words, kernels, ignored))
    full = cv2.merge([text, kernel, fill(ignore, words, 0)]) * np.uint8(255)
    maps = cv2.resize(full, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    inputs, targets = (torch.from_numpy(picture).permute(2, 0, 1) for picture in (image, maps))
    return {"inputs": inputs, "data_samples": targets}


def detection_sample(image: np.ndarray, polygons: list[np.ndarray], ignored: list[bool]) -> dict:
    """For mmocr's own losses: its format, in RGB."""
    shown = [i for i, p in enumerate(polygons) if in_view(p, image.shape)]
    instances = InstanceData(
        polygons=[polygons[i].astype(np.float32).ravel() for i in shown],
        ignored=torch.tensor([ignored[i] for i in shown], dtype=torch.bool),
    )
    sample = TextDetDataSample(gt_instances=instances, metainfo={"img_shape": image.shape[:2]})
    return {"inputs": torch.from_numpy(image).permute(2, 0, 1), "data_samples": sample}
