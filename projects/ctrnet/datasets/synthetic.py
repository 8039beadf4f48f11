"""The synthesiser as a data set."""

from typing import Any

from mmagic.registry import DATASETS
from torch.utils.data import Dataset

from ctrnet.datasets.pages import PageSynthesiser
from ctrnet.datasets.samples import Example, training_sample
from ctrnet.datasets.synthesis import Synthesiser


@DATASETS.register_module()
class SyntheticTextDataset(Dataset):
    """Scenes by number. An epoch is `length` of them, and each epoch has new ones.

    Args:
        synthesiser: Arguments of `Synthesiser`.
    """

    synthesiser_class: type[Synthesiser | PageSynthesiser] = Synthesiser

    def __init__(self, length: int, test_mode: bool = False, **synthesiser: Any) -> None:
        self.length, self.test_mode, self.metainfo = length, test_mode, {"name": "synthetic"}
        self.synthesiser = self.synthesiser_class(**synthesiser)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> dict | Example:
        scene = self.synthesiser.scene(index)
        if self.test_mode:
            return Example(str(index), scene.image, scene.label, scene.polygons)
        return training_sample(
            scene.polygons, image=scene.image, label=scene.label, strokes=scene.strokes * 255
        )


@DATASETS.register_module()
class SyntheticPageDataset(SyntheticTextDataset):
    """The same for worksheets, with the arguments of `PageSynthesiser`."""

    synthesiser_class = PageSynthesiser
