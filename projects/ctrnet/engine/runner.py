"""mmengine's Runner, able to train on several CPUs and to start from our weights files."""

import os
from typing import Any

import torch
from mmagic.registry import RUNNERS
from mmengine.device import get_device
from mmengine.dist import is_distributed
from mmengine.model import MMDistributedDataParallel, MMSeparateDistributedDataParallel
from mmengine.runner import Runner
from torch import nn

from ctrnet.engine.optim import keep_depthwise_in_float32
from ctrnet.models.ctrnet import CTRNet
from ctrnet.models.loading import load_part


@RUNNERS.register_module()
class CTRNetRunner(Runner):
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
        if not self.distributed or model_wrapper_cfg:
            return super().wrap_model(model_wrapper_cfg, model)
        # The generator and the discriminator step apart, and ablations leave layers unused.
        wrapper = (
            MMSeparateDistributedDataParallel
            if isinstance(model, CTRNet)
            else MMDistributedDataParallel
        )
        devices = None if get_device() == "cpu" else [int(os.environ["LOCAL_RANK"])]
        return wrapper(
            module=model.to(get_device()),
            device_ids=devices,
            broadcast_buffers=False,
            find_unused_parameters=True,
        )

    def load_or_resume(self) -> None:
        """`load_from` may be any of our weights. Unlike mmengine's, every tensor must fit."""
        if self._resume or self._has_loaded or not self._load_from:
            super().load_or_resume()
            return
        model: Any = getattr(self.model, "module", self.model)
        load_part(model, "generator" if isinstance(model, CTRNet) else "", self._load_from)
        self._has_loaded = True
