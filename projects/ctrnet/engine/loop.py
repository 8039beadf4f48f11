"""A training loop in which step N depends on nothing but the seed and N, so it resumes exactly."""

import itertools
import math
from collections.abc import Iterator, Sized
from typing import Any

import numpy as np
import torch
from mmagic.registry import DATA_SAMPLERS, HOOKS, LOOPS
from mmengine.dist import get_dist_info, sync_random_seed
from mmengine.hooks import Hook
from mmengine.runner import IterBasedTrainLoop, Runner
from torch.utils.data import Sampler

from ctrnet.engine.echo import echoed
from ctrnet.errors import CTRNetError

ECHO_MEMORY = 1000  # batches


@DATA_SAMPLERS.register_module()
class StreamSampler(Sampler):
    """Endless indices that can start anywhere.

    Item i of epoch e has the index e · len(dataset) + i. Our data sets seed their augmentation
    with it, so worker processes hold no random state that a checkpoint would miss.
    """

    def __init__(self, dataset: Sized, shuffle: bool = True, seed: int | None = None) -> None:
        self.size, self.shuffle = len(dataset), shuffle
        self.seed = sync_random_seed() if seed is None else seed
        self.rank, self.ranks = get_dist_info()
        self.start = 0  # how many samples this rank has drawn already

    def __len__(self) -> int:
        return math.ceil(self.size / self.ranks)

    def __iter__(self) -> Iterator[int]:
        positions = itertools.count(self.start * self.ranks + self.rank, self.ranks)
        for epoch, group in itertools.groupby(positions, lambda position: position // self.size):
            if self.shuffle:
                order = np.random.default_rng([self.seed, epoch]).permutation(self.size)
                yield from (epoch * self.size + int(order[p % self.size]) for p in group)
            else:
                yield from group


@LOOPS.register_module()
class StreamTrainLoop(IterBasedTrainLoop):
    """mmengine's loop, less its replay of every earlier batch when resuming.

    Args:
        max_iters, max_epochs: Where to stop. `max_iters` wins if both are given.
        echo: Train on batches this many times the loader's; see `echoed`. A resumed run starts with
            nothing to echo, so it does not continue exactly.
        focus: How much the echo favours the samples that went worst.
    """

    def __init__(
        self,
        runner: Runner,
        dataloader: dict,
        max_iters: int | None = None,
        max_epochs: int = 1,
        val_interval: int = 1000,
        echo: int = 1,
        focus: float = 0,
    ) -> None:
        super().__init__(runner, dataloader, 0, val_interval=val_interval)
        self._max_iters = max_iters or max_epochs * len(self.dataloader)
        del self.dataloader_iterator  # it starts from step 0
        self.echo, self.focus = echo, focus

    def run(self) -> torch.nn.Module:
        runner = self.runner
        runner.call_hook("before_train")
        runner.call_hook("before_train_epoch")
        self.dataloader.sampler.start = self._iter * self.dataloader.batch_size
        self.dataloader.sampler.seed = runner.seed  # a resumed run takes the checkpoint's
        batches: Iterator = iter(self.dataloader)
        if self.echo > 1:
            batches = echoed(batches, self.echo, ECHO_MEMORY, runner.seed + self._iter, self.focus)
        while self._iter < self._max_iters and not self.stop_training:
            batch = next(batches)
            runner.model.train()
            torch.manual_seed(hash((runner.seed, runner.rank, self._iter)))
            self.run_iter(batch)
            if runner.val_loop and (
                self._iter % self.val_interval == 0 or self._iter == self._max_iters
            ):
                runner.val_loop.run()
        runner.call_hook("after_train_epoch")
        runner.call_hook("after_train")
        return runner.model


@HOOKS.register_module()
class StopOnNaNHook(Hook):
    """Stop, naming the loss, before spoilt weights can reach a checkpoint."""

    priority = "VERY_HIGH"

    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: dict | None = None
    ) -> None:
        bad = [name for name, value in (outputs or {}).items() if not math.isfinite(value.item())]
        if bad:
            raise CTRNetError(
                f"training stopped at step {runner.iter + 1}: {', '.join(bad)} became NaN or "
                "infinite. Resume from the last checkpoint with a lower learning rate."
            )
