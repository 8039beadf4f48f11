"""Optimisation: Muon, mixed precision that works on a CPU, and batch-norm statistics."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from mmagic.registry import HOOKS, OPTIM_WRAPPERS, OPTIMIZERS
from mmengine.device import get_device
from mmengine.hooks import Hook
from mmengine.optim import OptimWrapper
from mmengine.runner import Runner
from timm.optim import muon
from torch import nn

from ctrnet.models.graphs import has_fast_bfloat16
from ctrnet.models.layers import exempt_from_autocast


def _bfloat16_pays() -> bool:
    """A processor without it emulates it, many times slower than float32."""
    return get_device() != "cpu" or has_fast_bfloat16()


@OPTIMIZERS.register_module()
class TimmMuon(muon.Muon):
    """timm's, which has no option to leave bfloat16."""

    def step(self, closure: Any = None) -> Any:
        dtype = torch.bfloat16 if _bfloat16_pays() else torch.float32
        orthogonalise = partial(muon.zeropower_via_newtonschulz, dtype=dtype)
        with patch.object(muon, "zeropower_via_newtonschulz", orthogonalise):
            return super().step(closure)


def keep_depthwise_in_float32(model: nn.Module) -> None:
    """On a CPU, bfloat16 gradients of strided depthwise convolutions are up to 70 times slower."""
    for layer in model.modules():
        if (
            isinstance(layer, nn.Conv2d)
            and layer.groups > 1
            and (layer.stride[0] > 1 or layer.kernel_size[0] > 3)
        ):
            exempt_from_autocast(layer)


@OPTIM_WRAPPERS.register_module()
class BFloat16OptimWrapper(OptimWrapper):
    """Run the forward pass in bfloat16, which needs no loss scaling, if the device has it."""

    @contextmanager
    def optim_context(self, model: torch.nn.Module) -> Iterator[None]:
        autocast = torch.autocast(get_device(), torch.bfloat16, _bfloat16_pays())
        with super().optim_context(model), autocast:
            yield


@HOOKS.register_module()
class FreezeHook(Hook):
    """Hold parts of a trained model still, for a run with small batches.

    Args:
        norms: A pattern for the names of the batch norms that keep their statistics.
        parameters: One for the parameters that are not trained, which saves their gradients' time.
    """

    def __init__(self, norms: str = ".", parameters: str = "^$") -> None:
        self.norms, self.parameters = re.compile(norms), re.compile(parameters)

    def before_train(self, runner: Runner) -> None:
        for name, parameter in runner.model.named_parameters():
            if self.parameters.search(name):
                parameter.requires_grad_(False)

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        for name, layer in runner.model.named_modules():
            if isinstance(layer, nn.BatchNorm2d) and self.norms.search(name):
                layer.eval()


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
