"""What the losses tell the training loop."""

from mmengine.logging import MessageHub
from torch import Tensor

from ctrnet.errors import CTRNetError


def report_sample_losses(losses: Tensor) -> None:
    """Say how badly each sample of a batch went, from (N, C, H, W) losses."""
    MessageHub.get_current_instance().update_info(
        "sample_losses", losses.detach().mean((1, 2, 3)), resumed=False
    )


def sample_losses() -> Tensor:
    """The last report, as (N,)."""
    if (losses := MessageHub.get_current_instance().get_info("sample_losses")) is None:
        raise CTRNetError("train_cfg.focus needs a loss that rates samples, such as StrokeLoss")
    return losses
