"""The two networks as the erasing pipeline calls them, for PyTorch and for ONNX export alike."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import remove_spectral_norm

from ctrnet.models.generator import CTRNetGenerator
from ctrnet.models.int8 import quantise
from ctrnet.models.layers import exempt_from_autocast
from ctrnet.models.res_spade import ResSPADE


def has_fast_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


class Graph(nn.Module):
    precision: torch.dtype | None = None  # None is float32

    def tuned(self) -> Self:
        """For inference alone: fold what can be folded, and use 16 bits where they are quicker."""
        for layer in list(self.modules()):
            if hasattr(layer, "weight_orig"):
                remove_spectral_norm(layer)
            if isinstance(layer, ResSPADE):
                layer.fold_upsampling()
        if next(self.parameters()).is_cuda:
            self.precision = torch.float16
        elif next(self.parameters()).is_cpu and has_fast_bfloat16():
            self.precision = torch.bfloat16
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
                layer.to(self.precision or torch.float32, memory_format=torch.channels_last)  # type: ignore[call-overload]
            if isinstance(layer, nn.Conv2d) and layer.padding_mode == "reflect":
                exempt_from_autocast(layer)  # which would pad in float32
        return self

    def run(self, **arrays: np.ndarray) -> list[np.ndarray]:
        """`forward` on arrays, on the module's device."""
        device = next(self.parameters()).device
        inputs = {
            k: torch.from_numpy(v).to(device, memory_format=torch.channels_last)
            for k, v in arrays.items()
        }
        with (
            torch.inference_mode(),
            torch.autocast(device.type, self.precision, bool(self.precision)),
        ):
            return [output.float().contiguous().cpu().numpy() for output in self(**inputs)]


class EraserGraph(Graph):
    """Gives I_com, and how far each of its pixels was replaced. With `blend` off, I_out instead.

    Without masks, it works on the whole image.
    """

    def __init__(self, generator: CTRNetGenerator, blend: bool = True) -> None:
        super().__init__()
        self.generator, self.blend = generator, blend

    def tuned(self) -> Self:
        if super().tuned().precision == torch.bfloat16:  # such a processor multiplies bytes too
            quantise(self.generator, torch.bfloat16)
        return self

    def forward(
        self,
        image: Tensor,
        mask: Tensor | None = None,
        soft_mask: Tensor | None = None,
        structure: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        if mask is None or soft_mask is None:  # then there is nothing to blend
            everywhere = torch.ones_like(image[:, :1])
            output = self.generator(image, everywhere, everywhere, structure)
            gate = output.structure.gate
            return output.image.clamp(0, 1), everywhere if gate is None else gate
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
