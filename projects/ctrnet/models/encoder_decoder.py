"""The way down to the LGCM blocks, and back up to a picture.

`encode` returns feature maps from fine to coarse; `decode` takes them, with the last one
processed, and returns pictures from coarse to full size.
"""

import torch
from mmagic.registry import MODELS
from torch import Tensor, nn

from ctrnet.models.layers import (
    Residual,
    UpMerge,
    conv,
    conv_relu,
    lateral,
    pixel_head,
    sn_conv,
    sn_deconv,
)
from ctrnet.models.structure import Structure


@MODELS.register_module()
class CTRNetEncoderDecoder(nn.Module):
    """The paper's: `channels` wide at 1/4 size, with outputs at 1/4, 1/2 and full size."""

    def __init__(self, channels: int = 256) -> None:
        super().__init__()
        half, quarter = channels // 2, channels // 4
        self.down1 = sn_conv(7, quarter, 4, 2)
        self.stage1 = nn.Sequential(Residual(quarter, channels), conv(quarter, half))
        self.down2 = sn_conv(half, half, 4, 2)
        self.stage2 = nn.Sequential(Residual(half, channels), conv(half, channels))
        self.narrow = conv(channels, half)
        self.lateral1, self.lateral2 = lateral(half), lateral(quarter)
        self.up1 = nn.Sequential(sn_deconv(channels, quarter, 4), conv(quarter, quarter))
        self.up2 = sn_deconv(half, quarter, 4)
        self.heads = nn.ModuleList(
            [conv(half, 3, 1), conv(quarter, 3, 1), conv(quarter, 3, 7, reflect=True)]
        )

    def encode(self, image: Tensor, structure: Structure, soft_mask: Tensor) -> list[Tensor]:
        fine = self.down1(torch.cat([image, structure.image, soft_mask], 1))
        coarse = self.down2(self.stage1(fine))
        return [fine, coarse, self.stage2(coarse)]

    def decode(self, features: list[Tensor], structure: Structure) -> list[Tensor]:
        fine, coarse, x = features
        quarter = self.narrow(x)
        half = self.up1(torch.cat([quarter, self.lateral1(coarse)], 1))
        full = self.up2(torch.cat([half, self.lateral2(fine)], 1))
        outputs = (head(y) for head, y in zip(self.heads, (quarter, half, full), strict=True))
        return [(output.float().tanh() + 1) / 2 for output in outputs]


@MODELS.register_module()
class LiteEncoderDecoder(nn.Module):
    """`lite`'s, which corrects the structure.

    Args:
        widths: At 1/2, 1/4 and 1/8 size.
        gain: What the last layer's output is multiplied by.
    """

    inputs, outputs = 5, 3  # channels

    def __init__(self, widths: tuple[int, int, int], gain: float = 1 / 16) -> None:
        super().__init__()
        self.gain = gain
        half, quarter, eighth = widths
        # The right correction is mostly zero. Without norms, training gets there by killing units.
        self.stem = conv_relu(self.inputs, half, 6, 2)
        self.down1 = nn.Sequential(
            conv_relu(half, quarter, stride=2, norm=True), conv_relu(quarter, quarter, norm=True)
        )
        self.down2 = nn.Sequential(conv(quarter, eighth, stride=2), nn.BatchNorm2d(eighth))
        self.settle = nn.BatchNorm2d(eighth)
        self.up1, self.up2 = UpMerge(eighth, quarter, norm=True), UpMerge(quarter, half, norm=True)
        self.head = pixel_head(half, self.outputs)

    def _down(self, *pictures: Tensor) -> list[Tensor]:
        half = self.stem(torch.cat(pictures, 1))
        quarter = self.down1(half)
        return [half, quarter, self.down2(quarter)]

    def _up(self, features: list[Tensor]) -> Tensor:
        half, quarter, x = features
        return self.head(self.up2(self.up1(self.settle(x), quarter), half)).float()

    def encode(self, image: Tensor, structure: Structure, soft_mask: Tensor) -> list[Tensor]:
        gate = soft_mask if structure.gate is None else structure.gate
        return self._down(4 * structure.image - 2, gate, soft_mask)

    def decode(self, features: list[Tensor], structure: Structure) -> list[Tensor]:
        freedom = 1.0 if structure.gate is None else structure.gate + 0.25  # most where it filled
        return [structure.image + self._up(features) * (freedom * self.gain)]


@MODELS.register_module()
class PageEncoderDecoder(LiteEncoderDecoder):
    """`document`'s. It also sees what was filled, since print shows through ink, and may undo it.

    Pixels outside the strokes stay exactly as they are.
    """

    inputs, outputs = 7, 4

    def encode(self, image: Tensor, structure: Structure, soft_mask: Tensor) -> list[Tensor]:
        assert structure.gate is not None, "this needs a structure generator that finds strokes"
        removed = image - structure.image
        return [removed, *self._down(4 * structure.image - 2, 4 * removed, structure.gate)]

    def decode(self, features: list[Tensor], structure: Structure) -> list[Tensor]:
        assert structure.gate is not None
        removed, *rest = features
        correction, undo = self._up(rest).split([3, 1], 1)
        return [
            structure.image
            + removed * (undo - 2).sigmoid()
            + correction * (structure.gate * self.gain)
        ]
