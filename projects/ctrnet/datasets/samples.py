"""The forms in which data sets hand their samples to the models."""

from dataclasses import dataclass

import numpy as np
import torch
from mmengine.structures import InstanceData
from mmocr.structures import TextDetDataSample

from ctrnet.geometry import Box, hard_mask, soft_mask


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


def detection_sample(image: np.ndarray, polygons: list[np.ndarray], ignored: list[bool]) -> dict:
    """For PAN: mmocr's format, in RGB."""
    shown = [i for i, p in enumerate(polygons) if Box.around(p).clip(Box.of(image.shape)).area]
    instances = InstanceData(
        polygons=[polygons[i].astype(np.float32).ravel() for i in shown],
        ignored=torch.tensor([ignored[i] for i in shown], dtype=torch.bool),
    )
    sample = TextDetDataSample(gt_instances=instances, metainfo={"img_shape": image.shape[:2]})
    return {"inputs": torch.from_numpy(image).permute(2, 0, 1), "data_samples": sample}
