"""Text perception: the parts that make mmocr's PANet small and quick to train."""

from collections.abc import Sequence
from typing import Any

import timm
from mmocr.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ctrnet.models.layers import UpMerge, conv, residuals
from ctrnet.models.reporting import report_sample_losses


@MODELS.register_module()
class TimmPyramid(nn.Module):
    """Features at 1/4 to 1/32 size from a timm network, which loses its later layers.

    Args:
        layers: The names of the four layers to read.
        pretrained: Start from timm's weights. They are fetched only when training starts.
    """

    def __init__(self, name: str, layers: Sequence[str], pretrained: bool = True) -> None:
        super().__init__()
        self.name, self.layers, self.pretrained = name, layers, pretrained
        self.network = self._create(pretrained=False)

    def _create(self, pretrained: bool) -> nn.Module:
        network: Any = timm.create_model(self.name, pretrained)
        network.feature_info = [
            {"module": layer, "num_chs": 1, "reduction": 4 << i}
            for i, layer in enumerate(self.layers)
        ]
        return timm.models.FeatureListNet(
            network, out_indices=(0, 1, 2, 3), flatten_sequential="." in self.layers[0]
        )

    def init_weights(self) -> None:
        if self.pretrained:
            self.network.load_state_dict(self._create(pretrained=True).state_dict())

    def forward(self, image: Tensor) -> list[Tensor]:
        return self.network(image)


@MODELS.register_module()
class TopDownNeck(nn.Module):
    """From a pyramid to one map at 1/4 size, in place of PAN's FPEM and FFM.

    They work mostly at 1/4 size, in layers that a CPU runs slowly. This does its work at 1/16.

    Args:
        in_channels: At 1/4 to 1/32 size. The output has the first.
        depth: The residual blocks at 1/16 size.
    """

    def __init__(self, in_channels: Sequence[int], depth: int) -> None:
        super().__init__()
        quarter, eighth, sixteenth, top = in_channels
        self.up1 = UpMerge(top, sixteenth, norm=True)
        self.body = nn.Sequential(*residuals(sixteenth, depth))
        self.up2 = UpMerge(sixteenth, eighth, norm=True)
        self.narrow = conv(eighth, quarter, 1)

    def forward(self, features: Sequence[Tensor]) -> Tensor:
        quarter, eighth, sixteenth, top = features
        x = self.up2(self.body(self.up1(top, sixteenth)), eighth)
        return quarter + F.interpolate(self.narrow(x), scale_factor=2.0, mode="bilinear")


@MODELS.register_module()
class TextKernelLoss(nn.Module):
    """PAN's text and kernel losses, against each cell's true coverage.

    Coverage keeps the outline of 8 px letters on a 1/4 grid. There is no embedding loss: an
    eraser needs no boundary between words that touch.

    Args:
        focus: Extra weight for the background cells that look most like text.
    """

    def __init__(self, focus: float = 2.0) -> None:
        super().__init__()
        self.focus = focus

    def forward(self, logits: Tensor, maps: Tensor) -> dict[str, Tensor]:
        """`maps` are those of `datasets.samples.coverage_sample`."""
        logits = logits.float()
        target, valid = maps[:, :2] / 255, (maps[:, 2:] == 0).float()
        score = logits.sigmoid()
        cost = valid * (1 + target + self.focus * score.detach() * (1 - target))
        report_sample_losses(valid * (score - target) ** 4)  # words, more than their outlines
        overlap = (score * target * valid).sum((0, 2, 3))
        size = ((score.square() + target.square()) * valid).sum((0, 2, 3))
        return {
            "loss_entropy": 2 * F.binary_cross_entropy_with_logits(logits, target, cost),
            "loss_dice": (1 - (2 * overlap + 1) / (size + 1)).mean(),
        }
