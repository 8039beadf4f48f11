import numpy as np

from ctrnet.datasets.samples import Example
from ctrnet.evaluation.pages import PageMetric


def test_ink_print_and_blank_pages_are_counted_apart():
    label = np.full((50, 50, 3), 220, np.uint8)
    label[10, :40] = 0
    image, result, smudged = label.copy(), label.copy(), label.copy()
    image[30, :20] = 100
    result[30, :5], result[30, 5:20], result[10, :4], smudged[40, :25] = 190, 200, 220, 0
    metric = PageMetric()
    metric.process(
        [Example("filled", image, label, []), Example("blank", label, label, [])],
        [{"detected/com": result}, {"detected/com": smudged}],
    )
    figures = metric.compute_metrics(metric.results)
    assert figures == {"ink_left": 25, "print_harmed": 5, "blank_moved": 1}
