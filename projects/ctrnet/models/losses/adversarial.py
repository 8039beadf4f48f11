"""The adversarial loss, for both players."""

from mmagic.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from ctrnet.models.generator import Restoration


@MODELS.register_module()
class AdversarialLoss(nn.Module):
    """The generator's non-saturating loss on `batch["fake_logits"]`.

    Args:
        real: The entry of the batch that the generator's image should pass for.
    """

    def __init__(self, weight: float = 0.1, real: str = "label") -> None:
        super().__init__()
        self.weight, self.real = weight, real

    def forward(self, output: Restoration, batch: dict[str, Tensor]) -> Tensor:
        return self.weight * F.softplus(-batch["fake_logits"].float()).mean()


def discriminator_loss(real_logits: Tensor, fake_logits: Tensor) -> Tensor:
    """The mean binary cross-entropy of telling real from generated patches."""
    return (F.softplus(-real_logits.float()).mean() + F.softplus(fake_logits.float()).mean()) / 2
