"""Low-level guidance: the picture's structure without the text."""

from itertools import pairwise
from typing import NamedTuple

import torch
from mmagic.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ctrnet.models.consensus import pen_odds
from ctrnet.models.layers import UpMerge, conv, halved, pixel_head, sn_conv, sn_deconv


class Structure(NamedTuple):
    image: Tensor  # (N, 3, H, W)
    stroke_logits: Tensor | None = None  # (N, 1, H, W), from generators that find strokes
    gate: Tensor | None = None  # (N, 1, H, W) in [0, 1]: how far each pixel was replaced


class BNResidual(nn.Module):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        """Halves the size if it changes the width."""
        super().__init__()
        stride = 1 if in_channels == out_channels else 2
        self.conv1 = conv(in_channels, in_channels, stride=stride)
        self.conv2 = conv(in_channels, out_channels)
        self.shortcut = nn.Identity() if stride == 1 else conv(in_channels, out_channels, 1, 2)
        self.norm = nn.BatchNorm2d(out_channels)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(self.conv2(self.conv1(x).relu_()) + self.shortcut(x)).relu_()


@MODELS.register_module()
class StructureGenerator(nn.Module):
    """The paper's U-Net, which removes text from the image's RTV structure."""

    def __init__(self, channels: int = 32) -> None:
        super().__init__()
        widths = [channels * 2**i for i in range(5)]
        self.down = nn.ModuleList(
            [
                nn.Sequential(sn_conv(4, channels, 4, 2), sn_conv(channels, channels)),
                nn.Sequential(sn_conv(channels, widths[1], 4, 2), BNResidual(widths[1], widths[1])),
                *(
                    nn.Sequential(BNResidual(a, a), BNResidual(a, b))
                    for a, b in pairwise(widths[1:])
                ),
            ]
        )
        top = widths[-1]
        self.bottom = nn.Sequential(
            BNResidual(top, top), sn_conv(top, top, 1), sn_deconv(top, top // 2, 3)
        )
        skips = widths[-2::-1]
        self.laterals = nn.ModuleList(
            nn.Sequential(conv(c, c, 1), conv(c, 2 * c), conv(2 * c, 2 * c), conv(2 * c, c, 1))
            for c in skips
        )
        self.up = nn.ModuleList(sn_deconv(2 * a, b, 3) for a, b in pairwise([*skips, 3]))

    def forward(self, structure: Tensor, soft_mask: Tensor, features: list[Tensor]) -> Structure:
        skips = [torch.cat([structure, soft_mask], 1)]
        for stage in self.down:
            skips.append(stage(skips[-1]))
        x = self.bottom(skips.pop())
        for lateral, up in zip(self.laterals, self.up, strict=True):
            x = up(torch.cat([lateral(skips.pop()), x], 1))
        return Structure(x)


def push_pull(image: Tensor, known: Tensor, levels: int = 4, far: Tensor | float = 0.5) -> Tensor:
    """Fill an image's unknown pixels smoothly from the nearest known ones.

    Args:
        image: (N, 3, H, W), with sides a multiple of 2**levels.
        known: (N, 1, H, W) in [0, 1].
        far: The colour where nothing is known nearby.
    """
    pyramid = [halved(torch.cat([image * known, known], 1))]
    for _ in range(levels - 1):
        pyramid.append(halved(pyramid[-1]))
    wide = F.avg_pool2d(pyramid[-1], 3, 1, 1)
    filled = (wide[:, :3] + 1e-4 * far) / (wide[:, 3:] + 1e-4)
    for level in reversed(pyramid):
        total, weight = level[:, :3], level[:, 3:]
        filled = filled + (total - weight * filled) / weight.clamp(min=0.5)
        filled = F.interpolate(filled, scale_factor=2.0, mode="bilinear")
    return filled + known * (image - filled)


@MODELS.register_module()
class StrokeFill(nn.Module):
    """`lite`'s structure: find the strokes, and fill them from the pixels between them.

    The fill takes a sign's colour from the sign itself, however tight the polygon. The layers
    after it get the fill and not the strokes, which leaves them little to make a ghost from.

    Args:
        fill: Without it, an ablation, they get the image as it is.
        consensus: On a flattened page, the weight of `pen_odds` in the choice of what to fill.
    """

    def __init__(
        self, widths: tuple[int, int, int], fill: bool = True, consensus: float = 0
    ) -> None:
        super().__init__()
        self.fill, self.consensus = fill, consensus
        half, quarter, eighth = widths
        self.up1, self.up2 = UpMerge(eighth, quarter), UpMerge(quarter, half)
        self.head = pixel_head(half, 1)

    def forward(self, structure: Tensor, soft_mask: Tensor, features: list[Tensor]) -> Structure:
        half, quarter, eighth = features
        logits = self.head(self.up2(self.up1(eighth, quarter), half)).float()
        with torch.no_grad():
            odds = logits
            if self.consensus:
                odds = logits + self.consensus * pen_odds(structure, logits)
            gate = ((odds.sigmoid() - 0.2) / 0.3).clamp(0, 1) * (8 * soft_mask).clamp(max=1)
            return Structure(
                push_pull(structure, 1 - gate) if self.fill else structure, logits, gate
            )
