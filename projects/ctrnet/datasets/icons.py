"""Rows of icons among short words, as on a toolbar, a poster or a signpost."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from ctrnet.datasets.synthesis import Scene, Synthesiser, camera, effects, surfaces
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.lettering import FONT_SIZE, LINES_PER_FONT, draw
from ctrnet.errors import CTRNetError, blaming
from ctrnet.geometry import Box, corners
from ctrnet.io.files import find_files

PRIVATE_USE = "Co"  # where icons belong; at other code points, text shaping can fail on them
# The names of icons that show letters, digits or signs of writing, or that are one such sign.
LETTERED = re.compile(
    r"\d|\b\w{1,2}\b(?<!\bup)|\b[^aeiouy\W]+\b|^(plus|minus|equal|circle|square|slash|pound)\b"
    r"|alpha|letter|numer|number|format|text|typo|sort|translat|langu|script|syllab|abjad|abug|ideog"
    r"|curren|coin|dollar|euro|yen|yuan|rupee|percent|math|function|variable|exclam|question|help"
    r"|alert|info|quote|brace|bracket|code|brand|logo|zodiac|file|signal|badge|caption|definition"
    r"|parking|copy(right|left)|registered|trademark|microsoft|google|apple|nintendo|api|size|sign"
    r"|abc|atm|ocr|password"
)


class Icons:
    """The pictures in the icon fonts under some folders."""

    def __init__(self, folders: Sequence[str]) -> None:
        self.glyphs = []
        for path in find_files(folders, {".ttf", ".otf"}):
            with blaming(path, "not a usable font"), TTFont(path) as font:
                names = font.getBestCmap().items()
            self.glyphs += [
                (path, chr(code))
                for code, name in names
                if unicodedata.category(chr(code)) == PRIVATE_USE and not LETTERED.search(name)
            ]
        if not self.glyphs:
            raise CTRNetError(f"no icon font in {', '.join(folders)}")

    def pick(self, chance: Chance) -> np.ndarray:
        """(H, W) uint8 ink."""
        path, character = chance.choice(self.glyphs)
        return draw(character, ImageFont.truetype(path, FONT_SIZE), 0)


def _fitted(ink: np.ndarray, height: int, longest: float) -> np.ndarray:
    """Coverage in [0, 1], `height` px high unless that is over `longest` heights long."""
    x, y, across, down = cv2.boundingRect(ink)
    ink = ink[y : y + max(down, 1), x : x + max(across, 1)]
    size = np.array(ink.shape[::-1]) * height / max(len(ink), ink.shape[1] / longest)
    return cv2.resize(ink, size.clip(1).astype(int).tolist(), None, 0, 0, cv2.INTER_AREA) / 255


def _add_badge(chance: Chance, picture: np.ndarray, box: Box, colour: np.ndarray) -> None:
    """A ring in the ink's colour around a box, or a disc in another."""
    canvas = np.zeros(picture.shape[-2:], np.uint8)
    centre, size = np.add(box[:2], box[2:]) / 2, np.array(box.shape[::-1])
    axes = np.maximum(size * chance.uniform(1.35, 1.8), np.hypot(*size) * chance.choice([0, 1.1]))
    width = chance.choice([1, 2, 3, cv2.FILLED, cv2.FILLED])
    cv2.ellipse(canvas, (centre.tolist(), axes.tolist(), 0), (255,), width, cv2.LINE_AA)
    surfaces.paint(picture, colour if width > 0 else chance.colour_unlike(colour, 60), canvas / 255)


def _add_row(
    chance: Chance, pair: np.ndarray, row: Box, height: int, pick: Callable[[bool], np.ndarray]
) -> list[np.ndarray]:
    """Paint icons on both pictures, and like words on the first. Returns the words' boxes."""
    shown, spare = row.clip(Box.of(pair.shape[-2:])), row.shape[0] - height
    patch, layers = pair[(..., *shown.slices)], np.zeros((2, *shown.shape), np.float32)
    under = patch[1].mean((1, 2), keepdims=True)
    colour, badges = chance.colour_unlike(under, 70), spare > 0.7 * height and chance.happens(0.5)
    if chance.happens(0.35):
        colour = np.full_like(under, 235.0 if under.mean() < 140 else 20)
    letters = round(height * chance.uniform(0.55, 1.1))
    left, boxes, wordy = chance.randint(-height, spare), [], chance.choice([0.2, 0.55, 0.7])
    while left < row.x1:
        word = chance.happens(wordy)
        ink = _fitted(pick(word), letters, 5) if word else _fitted(pick(word), height, 1.2)
        box = Box.of(ink.shape).moved(left, (row.y0 + row.y1 - len(ink)) // 2)
        left = box.x1 + round(spare * chance.uniform(1, 1.8))
        if not ((seen := box.clip(shown)).area and ink.any()):
            continue
        layers[int(word), *seen.within(shown).slices] = ink[seen.within(box).slices]
        if badges and ink.shape[1] < 2.5 * height:
            _add_badge(chance, patch, box.within(shown), colour)
        boxes += [box.grow(round(0.06 * letters))] * word
    style = chance.getrandbits(32) if not badges and chance.happens(0.3) else None
    for target, alpha in zip((patch, patch[0]), layers, strict=True):
        if style is None:
            surfaces.paint(target, colour, alpha)
        else:
            effects.letter(Chance(style), target, alpha, height, under)
    return list(corners(boxes) - 0.5)


def icons_and_words(chance: Chance, icons: Icons, synthesiser: Synthesiser, number: int) -> Scene:
    """As crisp as a screenshot, or photographed. `number` picks the words."""

    def pick(word: bool) -> np.ndarray:
        if not word:
            return icons.pick(chance)
        line = synthesiser.lettering.line(number + chance.randrange(12 * LINES_PER_FONT))
        return line.ink[:, : int(line.words[0, 2]) if len(line.words) else None]

    shape, top, polygons = synthesiser.size, -chance.randrange(8), []
    if plain := chance.happens(0.65):
        picture = surfaces.material(chance, shape, 0.75)
    else:
        picture = surfaces.backdrop(chance, synthesiser.photos, shape)
    pair = np.stack([picture, picture])
    while top < shape[0] - 8:
        height = round(chance.log_uniform(13, 64))
        row = Box(0, top, shape[1], top + round(height * (1 + chance.log_uniform(0.25, 1.3))))
        polygons += _add_row(chance, pair, row, height, pick)
        top = row.y1
    if plain and chance.happens(0.5):
        image, label = map(surfaces.as_image, pair)
        return Scene(image, label, polygons, camera.differs(cv2.absdiff(image, label)))
    image, label, strokes = camera.photograph(chance, pair, max_blur=0.9)
    return Scene(image, label, polygons, strokes)
