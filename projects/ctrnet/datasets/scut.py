"""The SCUT data sets, as they are distributed."""

from collections.abc import Sequence
from typing import Any

from mmagic.registry import DATASETS

from ctrnet.datasets.paired import PairedDataset
from ctrnet.io.polygons import Region


@DATASETS.register_module()
class SCUTEnsText(PairedDataset):
    """Real photos. Copies that have masks in place of polygons draw the text in black."""

    folders = ("{split}",)
    black_masks = True


@DATASETS.register_module()
class SCUTSyn(PairedDataset):
    """Synthetic pairs without polygons, so they are tested with detected ones alone."""

    folders = ("syn_{split}", "{split}")


@DATASETS.register_module()
class SCUTEnsExam(PairedDataset):
    """Examination papers.

    Args:
        classes: The regions to erase: 1 is handwriting, 2 a teacher's marks.
    """

    folders = ("{split}",)

    def __init__(self, data_root: str, classes: Sequence[int] = (1, 2), **kwargs: Any) -> None:
        self.classes = {str(number) for number in classes}
        super().__init__(data_root, **kwargs)

    def wanted(self, region: Region) -> bool:
        return not region.text or region.text in self.classes
