"""The figures as an mmengine metric."""

from collections.abc import Sequence
from typing import Any

from mmagic.registry import METRICS
from mmengine.device import get_device
from mmengine.evaluator import BaseMetric

from ctrnet.apis.runtime import load_detector
from ctrnet.evaluation.scorer import Scorer


@METRICS.register_module()
class TextRemovalMetric(BaseMetric):
    """Figures named like `given/com/psnr`, for each result that the model's `test_cfg` asks for.

    `input/psnr` and the like score the unchanged input, and `images` counts the images.

    Args:
        fid: See `Scorer`.
        detector: As for `ctrnet erase`; it adds recall, precision and F.
    """

    default_prefix = ""

    def __init__(
        self, fid: bool | str = False, detector: str | Sequence[str] | None = None
    ) -> None:
        super().__init__(prefix="")
        self.scorer = Scorer(fid, load_detector(detector, get_device()) if detector else None)

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for example, results in zip(data_batch, data_samples, strict=True):
            images = {"input": example.image, **results}
            self.results.append(
                {
                    k: self.scorer.record(v, example.label, example.polygons)
                    for k, v in images.items()
                }
            )

    def compute_metrics(self, results: list) -> dict[str, float]:
        figures: dict[str, float] = {"images": len(results)}
        for name in results[0]:
            summary = self.scorer.summarise([result[name] for result in results])
            figures |= {f"{name}/{key}": value for key, value in summary.items()}
        return figures
