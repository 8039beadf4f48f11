"""All the figures for a set of results, whether they come from a test loop or from a folder."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ctrnet.erasing.tiles import Detector
from ctrnet.evaluation.pixels import pixel_scores


def detection_scores(
    found: Sequence[list[np.ndarray]], truth: Sequence[list[np.ndarray]]
) -> dict[str, float]:
    """Recall, precision and F at IoU 0.5, by mmocr's metric. On erased images, lower is better."""
    import torch
    from mmocr.evaluation import HmeanIOUMetric

    metric = HmeanIOUMetric(pred_score_thrs={"start": 0.5, "stop": 0.6, "step": 1})
    for ours, theirs in zip(found, truth, strict=True):
        sample = {
            "pred_instances": {
                "polygons": [p.ravel() for p in ours],
                "scores": torch.ones(len(ours)),
            },
            "gt_instances": {
                "polygons": [p.ravel() for p in theirs],
                "ignored": np.zeros(len(theirs), bool),
            },
        }
        metric.process([], [sample])
    if not any(found) or not any(truth):
        return {"recall": 0.0, "precision": 0.0, "f": 0.0}
    scores = metric.compute_metrics(metric.results)
    return {"recall": scores["recall"], "precision": scores["precision"], "f": scores["hmean"]}


class Scorer:
    """Score images one at a time, then sum the records up.

    Args:
        fid: True, or the file of the Inception weights, to add FID.
        detector: Adds the figures for text that it still finds, where polygons are known.
    """

    def __init__(self, fid: bool | str = False, detector: Detector | None = None) -> None:
        self.detector, self.features = detector, None
        if fid:
            from ctrnet.evaluation.fid import inception_features

            self.features = inception_features(fid if isinstance(fid, str) else None)

    def record(
        self, result: np.ndarray, label: np.ndarray, polygons: list[np.ndarray] | None
    ) -> dict[str, Any]:
        record: dict[str, Any] = {"pixels": pixel_scores(result, label)}
        if self.features:
            record["features"] = self.features(result), self.features(label)
        if self.detector and polygons is not None:
            record["polygons"] = self.detector(result), polygons
        return record

    def summarise(self, records: Sequence[dict[str, Any]]) -> dict[str, float]:
        figures = {
            key: float(np.mean([r["pixels"][key] for r in records])) for key in records[0]["pixels"]
        }
        if self.features:
            from ctrnet.evaluation.fid import frechet_distance

            figures["fid"] = frechet_distance(*np.stack([r["features"] for r in records], 1))
        if "polygons" in records[0]:
            figures |= detection_scores(*zip(*(r["polygons"] for r in records), strict=True))
        return figures
