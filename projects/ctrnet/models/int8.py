"""Convolutions in 8-bit integers, for inference on processors that multiply them in hardware."""

from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional as F

LEAST_WORK = 1024  # products for each input value; with fewer, rounding it costs more than it saves
PHASES = list(product((0, 1), repeat=2))


class Int8Conv(nn.Module):
    """A convolution with a scale for each filter, and one for each input that it is given.

    So it needs no calibration, and clips nothing.
    """

    def __init__(self, layer: nn.Conv2d, precision: torch.dtype) -> None:
        super().__init__()
        weight, self.precision = layer.weight.detach().float().contiguous(), precision
        self.bias = None if layer.bias is None else layer.bias.detach().float()
        rows, columns = map(int, layer.padding)
        self.reflected = (columns, columns, rows, rows) if layer.padding_mode == "reflect" else ()
        self.geometry = layer.stride, (0, 0) if self.reflected else layer.padding, (1, 1), 1
        self.scales = weight.abs().amax((1, 2, 3)).clamp(min=1e-12) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        steps = (weight / self.scales[:, None, None, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qconv_prepack(
            steps, self.scales, 1.0, 1, *self.geometry, None
        )

    def forward(self, x: Tensor) -> Tensor:
        x = x.contiguous(memory_format=torch.channels_last)
        low, high = map(float, x.permute(0, 2, 3, 1).aminmax())
        scale = (max(high, 1e-12) - min(low, 0)) / 252  # leaves room for rounding
        zero = 1 + round(-low / scale) if low < 0 else 0
        steps = (x * (1 / scale)).round_()
        steps = (steps.add_(zero) if zero else steps).to(torch.uint8)
        steps = F.pad(steps, self.reflected, "reflect") if self.reflected else steps
        operands = steps, scale, zero, self.packed, self.scales, self.zeros, self.bias
        return torch.ops.onednn.qconv2d_pointwise(
            *operands, *self.geometry, 1.0, 0, self.precision, "none", [], ""
        )


class Int8Doubling(nn.Module):
    """A transposed 4x4 convolution of stride 2, as a 2x2 one for each pixel of a 2x2 block."""

    def __init__(self, layer: nn.ConvTranspose2d, precision: torch.dtype) -> None:
        super().__init__()
        kernel = layer.weight.detach().transpose(0, 1).flip(2, 3)
        phases = nn.Conv2d(layer.in_channels, 4 * layer.out_channels, 2, padding=1, device="meta")
        phases.weight = nn.Parameter(torch.cat([kernel[..., y::2, x::2] for y, x in PHASES]))
        phases.bias = None if layer.bias is None else nn.Parameter(layer.bias.detach().repeat(4))
        self.phases = Int8Conv(phases, precision)

    def forward(self, x: Tensor) -> Tensor:
        height, width = x.shape[2:]
        phases = self.phases(x).permute(0, 2, 3, 1).chunk(4, 3)
        pixels = phases[0].new_empty(len(x), 2 * height, 2 * width, phases[0].shape[3])
        for (row, column), phase in zip(PHASES, phases, strict=True):
            pixels[:, row::2, column::2] = phase[:, row : row + height, column : column + width]
        return pixels.permute(0, 3, 1, 2)


def quantise(generator: nn.Module, precision: torch.dtype) -> None:
    """Replace a generator's large convolutions. Their outputs have the type `precision`.

    Those on the direct path from the image to the result stay: rounding there shows.
    """
    for name, layer in list(generator.named_modules()):
        if name.startswith("encoder_decoder") or ".res_spade.convs." in name:
            continue
        if isinstance(layer, nn.Conv2d) and layer.weight[:, 0].numel() >= LEAST_WORK:
            generator.set_submodule(name, Int8Conv(layer, precision))
        elif isinstance(layer, nn.ConvTranspose2d) and layer.kernel_size == (4, 4):
            generator.set_submodule(name, Int8Doubling(layer, precision))
