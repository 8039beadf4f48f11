"""Text that a program laid over a finished photo: subtitles, credits, dates and watermarks."""

from itertools import product
from pathlib import Path

import cv2
import numpy as np

from ctrnet.datasets.pages import wording
from ctrnet.datasets.pages.typefaces import Typefaces, font_of
from ctrnet.datasets.synthesis import Scene, camera, effects, surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.layout import Block, Placement, stack
from ctrnet.datasets.synthesis.lettering import FONT_SIZE, Line, draw, line_of
from ctrnet.geometry import Box, fill, in_view, touches

# A sign or a one-letter word shares its neighbour's polygon. Alone, it would pass for scenery.
OPENINGS = ("— {}", "– {}", "- {}", "-{}", "I {}", "A {}", "— I {}", "...{}", "“{}", "[{}", "¿{}")  # noqa: RUF001
ENDINGS = ("{}.", "{},", "{}?", "{}?!", "{}!", "{}...", "{} —", "{}.”", "{}]", "{} ?", "{} I")
CREDITS = ("© {}", "© {}", "©{}", "@{}", "#{}", "{}®", "{}.com", "www.{}.net", "{} | {}", "{} • {}")
DATES = ("'{} {} {}", "20{}/{}/{}", "{}.{}.20{}", "20{}-{}-{}", "{}:{}:{}")
COLOURS = [(255, 255, 255)] * 6 + [(0, 0, 0), (255, 240, 0), (255, 140, 20)]


def _sentence(chance: Chance, script: str) -> list[str]:
    if script == "chinese":
        return ["".join(wording.token(chance, script) for _ in range(chance.randint(1, 4))).strip()]
    words = [wording.word(chance, script) for _ in range(chance.randint(1, 5))]
    for index, forms in ((0, OPENINGS), (-1, ENDINGS)):
        words[index] = chance.choice(["{}", chance.choice(forms)]).format(words[index])
    return words


def _credit(chance: Chance, script: str) -> list[str]:
    if chance.happens(0.2):
        return [chance.choice(DATES).format(*(f"{chance.randrange(32):02}" for _ in range(3)))]
    names = ["".join(wording.word(chance, script) for _ in range(2)).title() for _ in range(3)]
    if chance.happens(0.3):
        return [names[0].upper()]
    return [chance.choice(CREDITS).format(*names), names[2]][: chance.randint(1, 2)]


def _line(words: list[str], face: Path, weight: int) -> Line:
    font = font_of(face, FONT_SIZE, False)
    return line_of([draw(word, font, weight) for word in words], FONT_SIZE // 3)


def _placements(
    chance: Chance, block: Block, shape: surfaces.Shape, tiled: bool
) -> list[Placement]:
    size = np.array(block.ink.shape[1::-1])
    degrees = chance.choice([0, 30, 45, chance.uniform(-45, 90)]) if tiled else 0
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    first = np.multiply(shape[::-1], (chance.uniform(0.2, 0.8), chance.uniform(0.05, 0.95)))
    pitch = size + size[1] * np.array([chance.uniform(1, 4), chance.uniform(1.5, 5)])
    places = (first + turn @ (pitch * n) for n in product(range(-tiled, tiled + 1), repeat=2))
    return [Placement(size / 2, 0, np.vstack([np.c_[turn, at], (0, 0, 1)])) for at in places]


def _add_caption(
    chance: Chance, fonts: Typefaces, picture: np.ndarray, taken: np.ndarray
) -> list[np.ndarray]:
    script = fonts.script(chance, chinese=0.15)
    face, weight = fonts.pick(chance, script), chance.choice([0, 0, 1])
    spoken, height = chance.happens(0.5), chance.log_uniform(10, 50)
    texts = [_sentence] * chance.randint(1, 2) if spoken else [_credit]
    block = stack(chance, [_line(t(chance, script), face, weight) for t in texts], height, 0, None)
    colour = np.reshape(chance.choice(COLOURS), (3, 1, 1))
    opacity = 1 if spoken or chance.happens(0.3) else chance.uniform(0.3, 0.8)
    edge, polygons = chance.choice(["outline", "shadow", None if not spoken else "outline"]), []
    for placement in _placements(chance, block, taken.shape, opacity < 1 and chance.happens(0.6)):
        footprint = placement.outline(np.array(Box.of(block.ink.shape).grow(round(height / 4))))
        box = Box.around(footprint).clip(Box.of(taken.shape))
        if box.area and not touches(footprint, taken):
            fill(taken, [footprint])
            alpha = placement.warp(block.ink, box)[..., 0] / np.float32(255)
            style = (None if opacity < 0.7 else edge), colour, opacity
            effects.caption(picture[:, *box.slices], alpha, height, *style)
            margin = 0.08 * height * np.array([-1, -1, 1, 1])
            polygons += [placement.outline(word + margin) for word in block.boxes]
    return [p for p in polygons if in_view(p, taken.shape)]


def captioned(chance: Chance, fonts: Typefaces, photo: np.ndarray) -> Scene:
    """A (3, H, W) float picture with up to four captions."""
    pair, taken = np.stack([photo, photo]), np.zeros(photo.shape[1:], np.uint8)
    polygons = [
        polygon
        for _ in range(chance.randint(2, 4))
        for polygon in _add_caption(chance, fonts, pair[0], taken)
    ]
    image, label, strokes = camera.photograph(chance, pair, 0.7)
    return Scene(image, label, polygons, strokes)
