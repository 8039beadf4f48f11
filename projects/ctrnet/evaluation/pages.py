"""How much handwriting is left on a page, and how much of the print is harmed."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from mmagic.registry import METRICS
from mmengine.evaluator import BaseMetric

LEVELS = 25  # a pixel differs if any channel does by more


def differs(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return cv2.absdiff(a, b).max(2) > LEVELS


def page_counts(image: np.ndarray, result: np.ndarray, label: np.ndarray) -> dict[str, np.ndarray]:
    """For each kind of pixel, how many are wrong in the result, and how many there are.

    Ink is where the image differs from the label. Print is where the label has a dark line, under
    ink or not. On a page without ink, every pixel counts as blank.
    """
    ink, wrong = differs(image, label), differs(result, label)
    paper = cv2.morphologyEx(label, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
    kinds = {
        "ink_left": ink,
        "print_harmed": differs(label, paper),
        "blank_moved": np.full_like(ink, not ink.any()),
    }
    return {name: np.array([(wrong & kind).sum(), kind.sum()]) for name, kind in kinds.items()}


@METRICS.register_module()
class PageMetric(BaseMetric):
    """`ink_left`, `print_harmed` and `blank_moved`, in percent of all such pixels in the set."""

    default_prefix = ""

    def __init__(self) -> None:
        super().__init__(prefix="")

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for example, results in zip(data_batch, data_samples, strict=True):
            self.results.append(page_counts(example.image, results["detected/com"], example.label))

    def compute_metrics(self, results: list) -> dict[str, float]:
        totals = {name: np.sum([result[name] for result in results], 0) for name in results[0]}
        return {name: 100 * wrong / total for name, (wrong, total) in totals.items() if total}
