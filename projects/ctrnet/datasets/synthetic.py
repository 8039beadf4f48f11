"""The synthesiser as a data set."""

from collections.abc import Sequence
from typing import Any

from mmagic.registry import DATASETS
from torch.utils.data import Dataset

from ctrnet.datasets.pages import PageSynthesiser
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.samples import Example, training_sample
from ctrnet.datasets.screens import draw_form, screen
from ctrnet.datasets.synthesis import Scene, Synthesiser
from ctrnet.datasets.synthesis.chance import Chance


@DATASETS.register_module()
class SyntheticTextDataset(Dataset):
    """Scenes by number. An epoch is `length` of them, and each epoch has new ones.

    Args:
        forms: The share that are tight tables, fields and buttons, in `print_fonts`.
        synthesiser: Arguments of `Synthesiser`.
    """

    synthesiser_class: type[Synthesiser | PageSynthesiser] = Synthesiser

    def __init__(
        self,
        length: int,
        test_mode: bool = False,
        forms: float = 0.0,
        print_fonts: Sequence[str] = (),
        **synthesiser: Any,
    ) -> None:
        self.length, self.test_mode, self.metainfo = length, test_mode, {"name": "synthetic"}
        self.synthesiser = self.synthesiser_class(**synthesiser)
        self.forms, self.print_fonts = forms, Typefaces(print_fonts) if forms else None

    def __len__(self) -> int:
        return self.length

    def scene(self, index: int) -> Scene:
        chance = Chance(f"{self.synthesiser.seed} screen {index}")
        if not (self.print_fonts and chance.happens(self.forms)):
            return self.synthesiser.scene(index)
        return screen(chance, self.print_fonts, self.synthesiser.size, draw_form, loose=True)

    def __getitem__(self, index: int) -> dict | Example:
        scene = self.scene(index)
        if self.test_mode:
            return Example(str(index), scene.image, scene.label, scene.polygons)
        return training_sample(
            scene.polygons, image=scene.image, label=scene.label, strokes=scene.strokes * 255
        )


@DATASETS.register_module()
class SyntheticPageDataset(SyntheticTextDataset):
    """The same for worksheets, with the arguments of `PageSynthesiser`."""

    synthesiser_class = PageSynthesiser
