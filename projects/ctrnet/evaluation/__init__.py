"""The field's metrics. Importing this registers `TextRemovalMetric` in mmagic's `METRICS`."""

from ctrnet.evaluation import metric, pages

__all__ = ["metric", "pages"]
