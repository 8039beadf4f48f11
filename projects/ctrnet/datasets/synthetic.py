"""The synthesiser as a data set."""

from collections.abc import Sequence
from typing import Any

from mmagic.registry import DATASETS
from torch.utils.data import Dataset

from ctrnet.datasets.captions import captioned
from ctrnet.datasets.pages import PageSynthesiser
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.samples import Example, training_sample
from ctrnet.datasets.screens import draw_form, screen
from ctrnet.datasets.synthesis import Scene, Synthesiser, surfaces
from ctrnet.datasets.synthesis.chance import Chance


@DATASETS.register_module()
class SyntheticTextDataset(Dataset):
    """Scenes by number. An epoch is `length` of them, and each epoch has new ones.

    Args:
        forms: The share that are tight tables, fields and buttons, in `print_fonts`.
        captions: The share that are subtitles, credits and watermarks, in the same fonts.
        synthesiser: Arguments of `Synthesiser`.
    """

    synthesiser_class: type[Synthesiser | PageSynthesiser] = Synthesiser

    def __init__(
        self,
        length: int,
        test_mode: bool = False,
        forms: float = 0.0,
        print_fonts: Sequence[str] = (),
        captions: float = 0.0,
        **synthesiser: Any,
    ) -> None:
        self.length, self.test_mode, self.metainfo = length, test_mode, {"name": "synthetic"}
        self.synthesiser = self.synthesiser_class(**synthesiser)
        self.forms, self.captions = forms, captions
        self.print_fonts = Typefaces(print_fonts) if forms or captions else None

    def __len__(self) -> int:
        return self.length

    def scene(self, index: int) -> Scene:
        chance = Chance(f"{self.synthesiser.seed} screen {index}")
        kind, fonts, size = chance.random(), self.print_fonts, self.synthesiser.size
        if not fonts or kind >= self.forms + self.captions:
            return self.synthesiser.scene(index)
        if kind < self.forms:
            return screen(chance, fonts, size, draw_form, loose=True)
        return captioned(chance, fonts, surfaces.backdrop(chance, self.synthesiser.photos, size))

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
