"""Scoring a folder of results against a folder of labels."""

from pathlib import Path

from ctrnet.datasets.layouts import refuse
from ctrnet.errors import CTRNetError
from ctrnet.evaluation.pixels import standard_size
from ctrnet.evaluation.scorer import Scorer
from ctrnet.io.files import IMAGE_SUFFIXES, find_files
from ctrnet.io.images import read_rgb
from ctrnet.io.masks import Partners
from ctrnet.io.polygons import read_regions

RESULT_NAMES = ("{}.erased", "{}")


def score_folders(
    scorer: Scorer, results: Path, labels: Path, polygons: Path | None = None
) -> dict[str, float]:
    """Every label needs a result of the same stem, so that no hard image can drop out of a mean."""
    names = [path.relative_to(labels) for path in find_files([labels], IMAGE_SUFFIXES)]
    refuse([] if names else [f"{labels}: no images"])
    finder = Partners(results, IMAGE_SUFFIXES, RESULT_NAMES)
    marks = polygons and Partners(polygons, {".txt"})
    records = []
    for name, path in zip(names, [finder.find(name) for name in names], strict=True):
        result, label = read_rgb(path), read_rgb(labels / name)
        if (
            result.shape != label.shape
            and standard_size(result).shape != standard_size(label).shape
        ):
            raise CTRNetError(f"{path}: its size differs from that of {labels / name}")
        truth = [region.polygon for region in read_regions(marks.find(name))] if marks else None
        records.append(scorer.record(result, label, truth))
    return {**scorer.summarise(records), "images": len(records)}
