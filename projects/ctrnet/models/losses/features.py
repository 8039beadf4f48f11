"""Losses that compare the features of frozen, pretrained networks."""

from functools import cache, lru_cache
from typing import Any

import timm
import torch
from mmagic.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ctrnet.models.generator import Restoration
from ctrnet.models.losses.pixels import weighted_l1


@cache
def frozen(
    name: str, strides: tuple[int, ...], pretrained: bool, device: torch.device
) -> nn.Module:
    """A timm network that returns its features at some strides, and has no later layers.

    It belongs to no module, so it is in no checkpoint, and it loads only when a loss is computed.
    """
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        whole: Any = timm.create_model(name, features_only=True)
        available = whole.feature_info.reduction()
        indices = [available.index(stride) for stride in strides]
        network = timm.create_model(name, pretrained, features_only=True, out_indices=indices)
    return network.eval().requires_grad_(False).to(device)


def features(image: Tensor, name: str, strides: tuple[int, ...], pretrained: bool) -> list[Tensor]:
    network = frozen(name, strides, pretrained, image.device)
    settings = timm.data.resolve_model_data_config(network)
    mean, std = (image.new_tensor(settings[key]).view(3, 1, 1) for key in ("mean", "std"))
    return network((image - mean) / std)


@MODELS.register_module()
class AlignLoss(nn.Module):
    """L1 between the mapped context and a teacher's stride-8 features of the clean image.

    Args:
        teacher: Any timm model. The context encoder's `teacher_channels` must be its width there.
    """

    def __init__(
        self, teacher: str, weight: float = 1.0, text_weight: float = 4.0, pretrained: bool = True
    ) -> None:
        super().__init__()
        self.teacher, self.weight, self.text_weight = teacher, weight, text_weight
        self.pretrained = pretrained

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        (target,) = features(batch["label"], self.teacher, (8,), self.pretrained)
        context = output.mapped_context
        if context is None or context.shape[1] != target.shape[1]:
            raise ValueError(
                f"{self.teacher} needs a context encoder with teacher_channels={target.shape[1]}"
            )
        return self.weight * weighted_l1(
            context, target.float(), batch["soft_mask"], self.text_weight, 1
        )


@lru_cache(maxsize=3)
def _vgg_pools(image: Tensor, name: str, pretrained: bool) -> list[Tensor]:
    """VGG's pool1 to pool3. Tensors hash by identity, so two losses share one pass an image."""
    return [F.max_pool2d(x, 2).float() for x in features(image, name, (1, 2, 4), pretrained)]


@MODELS.register_module("VGGPerceptualLoss")
class PerceptualLoss(nn.Module):
    """L1 of VGG's pool1 to pool3 features, for I_out and I_com."""

    def __init__(
        self, weight: float = 0.01, vgg: str = "vgg16.tv_in1k", pretrained: bool = True
    ) -> None:
        super().__init__()
        self.weight, self.vgg, self.pretrained = weight, vgg, pretrained

    def describe(self, features: Tensor) -> Tensor:
        return features

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        target, *results = (
            [self.describe(x) for x in _vgg_pools(image, self.vgg, self.pretrained)]
            for image in (batch["label"], output.image, output.composite)
        )
        terms = [F.l1_loss(a, b) for result in results for a, b in zip(result, target, strict=True)]
        return self.weight * torch.stack(terms).sum()


@MODELS.register_module("VGGStyleLoss")
class StyleLoss(PerceptualLoss):
    """L1 of the same features' Gram matrices, divided by C·H·W."""

    def __init__(
        self, weight: float = 120.0, vgg: str = "vgg16.tv_in1k", pretrained: bool = True
    ) -> None:
        super().__init__(weight, vgg, pretrained)

    def describe(self, features: Tensor) -> Tensor:
        rows = features.flatten(2)
        with torch.autocast(rows.device.type, enabled=False):  # the sums overflow half precision
            return rows @ rows.transpose(1, 2) / rows[0].numel()
