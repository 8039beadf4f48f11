"""Glyphs of fonts, drawn once and kept."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.fonts import font_families
from ctrnet.errors import CTRNetError


class Glyph(NamedTuple):
    ink: np.ndarray  # (H, W) uint8
    left: int  # of the ink, from the pen's position on the baseline
    top: int
    advance: float


@lru_cache(maxsize=512)
def font_of(path: Path, size: int, shaping: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=None if shaping else ImageFont.Layout.BASIC)


@lru_cache(maxsize=100_000)
def glyph(path: Path, size: int, character: str) -> Glyph:
    """A character, or a shaped word. One that the font lacks comes out as its placeholder."""
    font = font_of(path, size, len(character) > 1)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    picture = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(picture).text((1 - left, 1 - top), character, 255, font, anchor="ls")
    return Glyph(np.asarray(picture), left - 1, top - 1, font.getlength(character))


class Typefaces:
    """The fonts in some folders. Each folder is drawn from equally often, whatever its size."""

    def __init__(self, folders: Sequence[str]) -> None:
        self.shelves = [font_families((folder,)) for folder in folders]
        if not self.has("latin"):
            raise CTRNetError(f"no font with Latin letters in {', '.join(folders)}")

    @cache  # noqa: B019
    def _with(self, script: str) -> list[list[list[Path]]]:
        return [shelf[script] for shelf in self.shelves if script in shelf]

    def has(self, script: str) -> bool:
        return bool(self._with(script))

    def script(self, chance: Chance, chinese: float) -> str:
        """Chinese that often, if there is a font for it, and else Latin."""
        return "chinese" if self.has("chinese") and chance.happens(chinese) else "latin"

    def pick(self, chance: Chance, script: str) -> Path:
        family = chance.choice(chance.choice(self._with(script)))
        regular = min(family, key=lambda path: ("Regular" not in path.stem, len(path.stem)))
        return regular if chance.happens(0.5) else chance.choice(family)
