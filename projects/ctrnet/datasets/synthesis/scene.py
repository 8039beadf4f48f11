"""Whole scenes: blocks of text on a backdrop, and the polygons that mark them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis import camera, effects, surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.layout import Placement, stack
from ctrnet.datasets.synthesis.lettering import LINES_PER_FONT, PICTURES, Lettering
from ctrnet.geometry import Box, fill, hard_mask, in_view, touches

FONTS_IN_USE = 400  # a scene draws its lines from this many runs of lines,
SCENES_PER_FONT = 20  # and the range moves on by one run after this many scenes


class Scene(NamedTuple):
    image: np.ndarray  # (H, W, 3) uint8 RGB
    label: np.ndarray  # the same without the marked text
    polygons: list[np.ndarray]
    strokes: np.ndarray  # (H, W) uint8, 1 where the marked text changed the picture


class Synthesiser:
    """Scenes by number. The same arguments and number always give the same scene.

    Args:
        backgrounds: Folders of photos. Text that `all_gts` marks in them is avoided.
        fonts: Folders of fonts.
        size: Height and width of a scene.
        text_height: The range of letter heights, in pixels.
        blocks: The range of tries to place a block of text.
        keep: How often a line among others is left unmarked, and so stays in the label.
        looseness: How far polygons stray from the ink; 0 is tight.
        short: The share of blocks whose lines are one to three characters, like door numbers.
            With any, some other words get signs such as # and brackets.
        heavy: The share of blocks in a very bold face, like captions and headlines.
        exclude: The stems of backgrounds to leave out.
    """

    def __init__(
        self,
        backgrounds: Sequence[str],
        fonts: Sequence[str],
        size: tuple[int, int] = (512, 512),
        text_height: tuple[float, float] = (10, 90),
        blocks: tuple[int, int] = (2, 6),
        keep: float = 0.15,
        looseness: float = 1.0,
        short: float = 0.0,
        exclude: Sequence[str] = (),
        seed: int = 0,
        heavy: float = 0.0,
    ) -> None:
        self.photos = Photos(backgrounds, exclude)
        self.lettering = Lettering(fonts, seed, short, heavy)
        self.size = (size[0], size[1])
        self.text_height, self.blocks = text_height, blocks
        self.keep, self.looseness, self.seed = keep, looseness, seed

    def scene(self, number: int) -> Scene:
        chance = Chance(f"{self.seed} scene {number}")
        return self.write_on(surfaces.backdrop(chance, self.photos, self.size), chance, number)

    def write_on(
        self, picture: np.ndarray, chance: Chance, number: int, avoid: Sequence[np.ndarray] = ()
    ) -> Scene:
        """Add text to a (3, H, W) float picture, away from the polygons in `avoid`."""
        pair = np.stack([picture, picture])
        taken = hard_mask(self.size, avoid)
        polygons = []
        for _ in range(chance.randint(*self.blocks)):
            run = number // SCENES_PER_FONT + chance.randrange(FONTS_IN_USE)
            polygons += self._add_block(chance, pair, taken, run)
        image, label, strokes = camera.photograph(chance, pair)
        return Scene(image, label, polygons, strokes)

    def _add_block(
        self, chance: Chance, pair: np.ndarray, taken: np.ndarray, run: int
    ) -> list[np.ndarray]:
        height = chance.log_uniform(*self.text_height)
        count = chance.choice([1, 1, 1, 2, 2, 3, 4] if height < self.size[0] / 4 else [1, 1, 2])
        numbers = chance.sample(range(run * LINES_PER_FONT, (run + 1) * LINES_PER_FONT), count)
        if height < 22 and chance.happens(0.15):  # a paragraph
            numbers = chance.choices(range(run * LINES_PER_FONT, (run + 1) * LINES_PER_FONT), k=7)
        lines = [self.lettering.line(number) for number in numbers]
        icon = (
            self.lettering.pictogram(chance.randrange(PICTURES)) if chance.happens(0.12) else None
        )
        block = stack(chance, lines, height, self.keep, icon)
        whole = np.array([0, 0, *block.ink.shape[1::-1]])
        for _ in range(4):
            at = chance.uniform(0.1, 0.9) * self.size[1], chance.uniform(0.1, 0.9) * self.size[0]
            placement = Placement.random(chance, block, at, lines[0].vertical)
            footprint = placement.outline(whole + height * np.array([-0.2, -0.2, 0.2, 0.2]))
            if not touches(footprint, taken):
                break
        else:
            return []

        sign, rule = chance.happens(0.55), chance.happens(0.15)
        if sign or rule:
            earlier = pair.copy()
            (surfaces.add_sign if sign else surfaces.add_rule)(chance, pair, placement, height)
            np.copyto(pair, earlier, where=taken.view(bool))  # earlier blocks stay in front
        fill(taken, [footprint])

        box = Box.around(footprint, height / 3).clip(Box.of(self.size))
        erased, kept = surfaces.planes(placement.warp(block.ink, box)) / 255
        patch, style = pair[(..., *box.slices)], chance.getrandbits(32)
        under = (patch[1] * (erased + 1e-3)).sum((1, 2), keepdims=True) / (erased + 1e-3).sum()
        if kept.any():
            effects.letter(Chance(style + chance.happens(0.3)), patch, kept, height, under)
        effects.letter(Chance(style), patch[0], erased, height, under)

        spread = self.looseness * chance.choice([0.04, 0.08, 0.15, 0.25])
        polygons = [self._mark(chance, placement, word, spread) for word in block.boxes]
        return [p for p in polygons if in_view(p, self.size)]

    def _mark(
        self, chance: Chance, placement: Placement, word: np.ndarray, spread: float
    ) -> np.ndarray:
        """A word's polygon as a person or a detector might draw it."""
        height = word[3] - word[1]
        margins = [
            0.06 + spread * chance.uniform(-0.3, 1.5) - 0.07 * self.looseness for _ in range(4)
        ]
        polygon = placement.outline(word + height * np.array(margins) * (-1, -1, 1, 1))
        return polygon + chance.normal(*polygon.shape) * height * 0.035 * self.looseness
