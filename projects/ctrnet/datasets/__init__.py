"""Data sets. Importing this registers them in mmagic's `DATASETS`."""

from ctrnet.datasets import detection, paired, scut, synthetic

__all__ = ["detection", "paired", "scut", "synthetic"]
