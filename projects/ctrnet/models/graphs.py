"""The two networks as the erasing pipeline calls them, for PyTorch and for ONNX export alike."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ctrnet.models.generator import CTRNetGenerator


class Graph(nn.Module):
    def run(self, **arrays: np.ndarray) -> list[np.ndarray]:
        """`forward` on arrays, on the module's device; in half precision if that is CUDA."""
        device = next(self.parameters()).device
        inputs = {
            k: torch.from_numpy(v).to(device, memory_format=torch.channels_last)
            for k, v in arrays.items()
        }
        with torch.inference_mode(), torch.autocast("cuda", enabled=device.type == "cuda"):
            return [output.float().contiguous().cpu().numpy() for output in self(**inputs)]


class EraserGraph(Graph):
    """Gives I_com, and how far each of its pixels was replaced. With `blend` off, I_out instead."""

    def __init__(self, generator: CTRNetGenerator, blend: bool = True) -> None:
        super().__init__()
        self.generator, self.blend = generator, blend

    def forward(
        self, image: Tensor, mask: Tensor, soft_mask: Tensor, structure: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        output = self.generator(image, mask, soft_mask, structure)
        weight, gate = self.generator.blend_weight(mask, soft_mask), output.structure.gate
        result = output.composite if self.blend else output.image
        return result.clamp(0, 1), weight if gate is None else weight * gate


class DetectorGraph(Graph):
    """Gives PAN's maps at 1/4 size: text and kernel probabilities, then any embedding."""

    def __init__(self, panet: Any) -> None:
        super().__init__()
        self.panet = panet

    def forward(self, image: Tensor) -> tuple[Tensor]:
        colours = self.panet.data_preprocessor
        maps = self.panet._forward((255 * image - colours.mean) / colours.std).float()
        return (
            maps.sigmoid()
            if maps.shape[1] == 2
            else torch.cat([maps[:, :2].sigmoid(), maps[:, 2:]], 1),
        )
