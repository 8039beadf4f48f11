"""Checkpoints that a full disk or a kill cannot spoil."""

import json
import math
import os
from pathlib import Path
from typing import Any

from mmagic.registry import HOOKS
from mmengine.dist import all_reduce_params, master_only
from mmengine.hooks import Hook
from mmengine.runner import Runner

from ctrnet.io.files import atomic
from ctrnet.io.weights import describe


@HOOKS.register_module()
class AtomicCheckpointHook(Hook):
    """Write `iter_N.pth` and `best.pth`, each with what `ctrnet erase --model` needs.

    mmengine's hook deletes old checkpoints before it writes the new one, and writes in place.

    Args:
        interval: Steps between checkpoints. The last step always writes one.
        keep: How many `iter_N.pth` files to keep.
        save_best: The validation figure, higher being better, that chooses `best.pth`. The first
            figure whose name ends so is taken.
    """

    priority = "VERY_LOW"

    def __init__(self, interval: int = 1000, keep: int = 2, save_best: str = "com/psnr") -> None:
        self.interval, self.keep, self.save_best = interval, keep, save_best

    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if self.every_n_train_iters(runner, self.interval) or self.is_last_train_iter(runner):
            self.before_val(runner)
            self._save_latest(runner, runner.iter + 1)

    def before_val(self, runner: Runner) -> None:
        """Give all ranks the same batch-norm statistics."""
        all_reduce_params(
            [b for n, b in runner.model.named_buffers() if "running_" in n], op="mean"
        )

    @master_only
    def after_val_epoch(self, runner: Runner, metrics: dict[str, float] | None = None) -> None:
        metrics = metrics or {}
        if not (key := next((name for name in metrics if name.endswith(self.save_best)), None)):
            return
        record = Path(runner.work_dir, "best.json")  # outlives a kill, unlike the runner's state
        best = json.loads(record.read_text())[key] if record.exists() else -math.inf
        if metrics[key] > best:
            self._save(runner, record.with_suffix(".pth"), runner.iter)
            with atomic(record) as partial:
                partial.write_text(json.dumps({"iter": runner.iter, **metrics}))

    @master_only
    def _save_latest(self, runner: Runner, step: int) -> None:
        folder = Path(runner.work_dir).resolve()
        path = folder / f"iter_{step}.pth"
        self._save(runner, path, step)
        with atomic(folder / "last_checkpoint") as partial:
            partial.write_text(str(path))
        steps = sorted(int(n) for p in folder.glob("iter_*.pth") if (n := p.stem[5:]).isdigit())
        for old in [n for n in steps if n <= step][: -self.keep]:
            (folder / f"iter_{old}.pth").unlink()

    def _save(self, runner: Runner, path: Path, step: int) -> None:
        meta = {"iter": step, "ctrnet": describe(runner.cfg.model.to_dict())}
        with atomic(path) as partial:
            runner.save_checkpoint(str(path.parent), partial.name, meta=meta, by_epoch=False)
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
        runner.logger.info(f"Saved {path}")
