"""Training on mmengine. Importing this registers the runner, its loop, hooks and optimiser."""

from ctrnet.engine import checkpoints, loop, optim, pictures, runner

__all__ = ["checkpoints", "loop", "optim", "pictures", "runner"]
