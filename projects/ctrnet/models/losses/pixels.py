"""Losses that compare pixels."""

from collections.abc import Sequence

from mmagic.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ctrnet.models.generator import Restoration
from ctrnet.models.reporting import report_sample_losses


def weighted_l1(
    output: Tensor, target: Tensor, mask: Tensor, text: float, background: float
) -> Tensor:
    """Mean |output - target|, weighted by region. The target and mask shrink to the output."""
    target, mask = (F.interpolate(t, output.shape[2:], mode="area") for t in (target, mask))
    return ((output.float() - target).abs() * (background + (text - background) * mask)).mean()


@MODELS.register_module()
class MultiScaleLoss(nn.Module):
    """L1 at each output size, with (text, background) weights from the smallest to the largest."""

    def __init__(
        self, weight: float = 1.0, scales: Sequence[Sequence[float]] = ((5, 0.8), (6, 1), (10, 2))
    ) -> None:
        super().__init__()
        self.weight, self.scales = weight, scales

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        pairs = zip(output.scales[-len(self.scales) :], self.scales, strict=True)
        terms = [
            weighted_l1(x, batch["label"], batch["soft_mask"], *weights) for x, weights in pairs
        ]
        return self.weight * sum(terms[1:], terms[0])


@MODELS.register_module()
class StructureLoss(nn.Module):
    """L1 between the generated structure and the clean image's RTV."""

    def __init__(self, weight: float = 2.0, text_weight: float = 3.0) -> None:
        super().__init__()
        self.weight, self.text_weight = weight, text_weight

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        target, mask = batch["label_structure"], batch["soft_mask"]
        return self.weight * weighted_l1(output.structure.image, target, mask, self.text_weight, 1)


@MODELS.register_module()
class CompositeLoss(nn.Module):
    """I_com's L1 error, plus the logarithm of each image's own squared error.

    The second term follows PSNR. It makes a faint ghost on a flat sign count as much as a large
    error in foliage, where nobody would see it.
    """

    def __init__(self, weight: float = 1.0, log_weight: float = 0.01, floor: float = 0.004) -> None:
        super().__init__()
        self.weight, self.log_weight, self.floor = weight, log_weight, floor

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        error = output.composite - batch["label"]
        relative = (error.square().mean((1, 2, 3)) / self.floor**2).log1p()
        return self.weight * (error.abs().mean() + self.log_weight * relative.mean())


@MODELS.register_module()
class WrongPixelLoss(nn.Module):
    """A smooth count of I_com's wrong pixels, where those under strokes count twice.

    Under ink, it is often unclear where the print runs. A squared error settles for a grey smudge,
    which is wrong everywhere. This one gains nothing by hedging.

    Args:
        tolerance: The error that counts as half wrong.
    """

    def __init__(self, weight: float = 1.0, tolerance: float = 0.1) -> None:
        super().__init__()
        self.weight, self.tolerance = weight, tolerance

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        error = (output.composite - batch["label"]).square().amax(1, keepdim=True)
        return self.weight * (error / (error + self.tolerance**2) * (1 + batch["strokes"])).mean()


@MODELS.register_module()
class StrokeLoss(nn.Module):
    """Cross-entropy of the stroke map near text. Missing a strong stroke costs the most.

    Args:
        print_weight: Like `contrast_weight`, for taking the label's own dark lines for strokes.
        core_weight: Like it, for missing the inside of a thick stroke. With little background in
            reach, the fill would spread those few pixels into a blot of the letters' colour.
    """

    def __init__(
        self,
        weight: float = 1.0,
        contrast_weight: float = 12.0,
        print_weight: float = 0.0,
        core_weight: float = 0.0,
    ) -> None:
        super().__init__()
        self.weight, self.contrast_weight, self.print_weight = weight, contrast_weight, print_weight
        self.core_weight = core_weight

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        assert output.structure.stroke_logits is not None, (
            "this structure generator finds no strokes"
        )
        contrast = (batch["image"] - batch["label"]).abs().mean(1, keepdim=True).clamp(max=0.25)
        cost = 1 + self.contrast_weight * contrast
        if self.core_weight:
            inside = (5 * F.avg_pool2d(batch["strokes"], 7, 1, 3) - 4).clamp(min=0)
            cost = cost + self.core_weight * contrast * inside
        if self.print_weight:
            grey = batch["label"].mean(1, keepdim=True)
            darkness = (F.max_pool2d(grey, 5, 1, 2) - grey).clamp(max=0.25)
            cost = cost + self.print_weight * darkness * (1 - batch["strokes"])
        entropy = F.binary_cross_entropy_with_logits(
            output.structure.stroke_logits,
            batch["strokes"],
            cost * (batch["soft_mask"] > 0),
            reduction="none",
        )
        report_sample_losses(entropy * cost)  # mostly the mistakes that show
        return self.weight * entropy.mean()
