"""mmengine's Runner, able to train on several CPUs and to start from our weights files."""

import os
from functools import partial
from typing import Any

import torch
from mmagic.registry import RUNNERS
from mmengine.device import get_device
from mmengine.dist import is_distributed
from mmengine.model import MMDistributedDataParallel
from mmengine.runner import Runner
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from ctrnet.engine.optim import keep_depthwise_in_float32
from ctrnet.models.ctrnet import CTRNet
from ctrnet.models.loading import load_part


@RUNNERS.register_module()
class CTRNetRunner(Runner):
    _has_loaded: bool

    def setup_env(self, env_cfg: dict) -> None:
        if self.distributed and get_device() == "cpu" and not is_distributed():
            # mmengine's launchers select a GPU whatever the backend.
            for ours, slurms in (("RANK", "SLURM_PROCID"), ("WORLD_SIZE", "SLURM_NTASKS")):
                os.environ.setdefault(ours, os.environ.get(slurms, ""))
            torch.distributed.init_process_group("gloo")
        super().setup_env(env_cfg)

    def wrap_model(self, model_wrapper_cfg: dict | None, model: nn.Module) -> nn.Module:
        model.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        if get_device() == "cpu":
            keep_depthwise_in_float32(model)
        if not self.distributed:
            return super().wrap_model(None, model)
        wrap = partial(
            DistributedDataParallel if isinstance(model, CTRNet) else MMDistributedDataParallel,
            device_ids=None if get_device() == "cpu" else [int(os.environ["LOCAL_RANK"])],
            broadcast_buffers=False,
            find_unused_parameters=True,  # ablations leave layers unused
        )
        if not isinstance(model.to(get_device()), CTRNet):
            return wrap(model)
        model.distribute(wrap)  # type: ignore[operator]
        return model

    def load_or_resume(self) -> None:
        """`load_from` may be any of our weights. Unlike mmengine's, every tensor must fit."""
        if self._load_from and not self._has_loaded:
            model: Any = getattr(self.model, "module", self.model)
            load_part(model, "generator" if isinstance(model, CTRNet) else "", self._load_from)
            self._has_loaded = not self._resume  # which needs the optimiser's state too
        super().load_or_resume()
