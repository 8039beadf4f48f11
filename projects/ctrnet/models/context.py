"""High-level guidance: features that describe the scene behind the text.

A context encoder takes the image (N, 3, H, W) and the hard mask (N, 1, H, W), and returns
feature maps from fine to coarse. The last, at 1/8 size, is the context.
"""

from functools import partial

import torch
from mmagic.registry import MODELS
from torch import Tensor, nn

from ctrnet.models.layers import Residual, UpMerge, conv, conv_relu, residuals


class DenseBlock(nn.Module):
    """A residual dense block: six layers that each append channels, fused and added."""

    def __init__(self, channels: int, growth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(conv(channels + i * growth, growth) for i in range(6))
        self.fuse = conv(channels + 6 * growth, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        y = x
        for layer in self.layers:
            y = torch.cat([y, layer(y).relu_()], 1)
        return x + self.fuse(y)


@MODELS.register_module()
class ContextEncoder(nn.Module):
    """The paper's. `to_teacher` maps the context onto a teacher's features, for the align loss."""

    def __init__(
        self, channels: int = 256, dense_blocks: int = 16, teacher_channels: int = 152
    ) -> None:
        super().__init__()
        self.stem = nn.ModuleList(
            [
                conv(4, channels // 4, 7, reflect=True),
                conv(channels // 4, channels // 2, 4, 2),
                conv(channels // 2, channels, 4, 2),
                conv(channels, channels, 4, 2),
            ]
        )
        self.entry = conv(channels, channels)
        self.dense = nn.ModuleList(DenseBlock(channels, channels // 8) for _ in range(dense_blocks))
        self.fuse = nn.Sequential(
            conv(dense_blocks * channels, channels, 1), conv(channels, channels)
        )
        self.refine = nn.Sequential(*(Residual(channels, channels) for _ in range(4)))
        self.to_teacher = conv(channels, teacher_channels, 1)

    def forward(self, image: Tensor, mask: Tensor) -> list[Tensor]:
        encoded = torch.cat([image, mask], 1)
        for layer in self.stem:
            encoded = nn.functional.leaky_relu(layer(encoded), 0.1, inplace=True)
        outputs = [self.entry(encoded)]
        for block in self.dense:
            outputs.append(block(outputs[-1]))
        return [self.refine(self.fuse(torch.cat(outputs[1:], 1)) + encoded)]


@MODELS.register_module()
class LiteContextEncoder(nn.Module):
    """A plain pyramid down to 1/16 and one step back up.

    Args:
        widths: At 1/2 to 1/16 size.
        depths: Further residual blocks at 1/8 and 1/16 size.
        norm: Use batch norms.
    """

    def __init__(
        self,
        widths: tuple[int, int, int, int],
        depths: tuple[int, int] = (0, 0),
        norm: bool = False,
    ) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = widths
        layer = partial(conv_relu, norm=norm)
        self.stages = nn.ModuleList(
            [
                layer(4, half, 6, 2),
                nn.Sequential(layer(half, quarter, stride=2), layer(quarter, quarter)),
                nn.Sequential(
                    layer(quarter, eighth, stride=2),
                    layer(eighth, eighth),
                    *residuals(eighth, depths[0]),
                ),
            ]
        )
        self.wide = nn.Sequential(
            layer(eighth, sixteenth, stride=2),
            Residual(sixteenth, sixteenth, reflect=False, norm=norm),
            *residuals(sixteenth, depths[1]),
        )
        self.up = UpMerge(sixteenth, eighth, norm)

    def forward(self, image: Tensor, mask: Tensor) -> list[Tensor]:
        features = [torch.cat([4 * image - 2, mask], 1)]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return [*features[1:3], self.up(self.wide(features[3]), features[3])]
