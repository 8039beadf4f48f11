"""Sample pictures for TensorBoard."""

from typing import Any

import numpy as np
from mmagic.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import Runner


@HOOKS.register_module()
class SamplePicturesHook(Hook):
    """Log the input, each result and the label side by side, for the first validation batches."""

    def __init__(self, batches: int = 4) -> None:
        self.batches = batches

    def after_val_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if batch_idx < self.batches:
            row = np.hstack([data_batch[0].image, *outputs[0].values(), data_batch[0].label])
            runner.visualizer.add_image(f"sample_{batch_idx}", row, runner.iter)
