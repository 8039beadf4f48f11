"""Optimisation: Muon, mixed precision that works on a CPU, and batch-norm statistics."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from mmagic.registry import HOOKS, OPTIM_WRAPPERS, OPTIMIZERS
from mmengine.device import get_device
from mmengine.hooks import Hook
from mmengine.optim import OptimWrapper
from mmengine.runner import Runner
from timm.optim import Muon
from torch import Tensor, nn

OPTIMIZERS.register_module("TimmMuon", module=Muon)


def _in_float32(layer: nn.Conv2d, x: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        return nn.Conv2d.forward(layer, x.float()).to(x.dtype)


def keep_depthwise_in_float32(model: nn.Module) -> None:
    """On a CPU, bfloat16 gradients of strided depthwise convolutions are up to 70 times slower."""
    for layer in model.modules():
        if (
            isinstance(layer, nn.Conv2d)
            and layer.groups > 1
            and (layer.stride[0] > 1 or layer.kernel_size[0] > 3)
        ):
            layer.forward = partial(_in_float32, layer)  # type: ignore[method-assign]


@OPTIM_WRAPPERS.register_module()
class BFloat16OptimWrapper(OptimWrapper):
    """Run the forward pass in bfloat16, which needs no loss scaling."""

    @contextmanager
    def optim_context(self, model: torch.nn.Module) -> Iterator[None]:
        with super().optim_context(model), torch.autocast(get_device(), torch.bfloat16):
            yield


@HOOKS.register_module()
class SteadyBatchNormHook(Hook):
    """Make batch-norm statistics the mean over the last `steps`, and not over about ten.

    With small, varied batches, those ten make a detector's false alarms a matter of luck.
    """

    def __init__(self, steps: int = 300) -> None:
        self.steps = steps

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        done = runner.iter - max(runner.max_iters - self.steps, 0)
        if done > 10:
            for layer in runner.model.modules():
                if isinstance(layer, nn.BatchNorm2d):
                    layer.momentum = 1 / done
