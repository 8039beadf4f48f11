"""Lines of random words, drawn upright in one colour."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.fonts import ALPHABETS, DRAWINGS, PICTOGRAMS, font_families
from ctrnet.errors import CTRNetError

FONT_SIZE = 56
LINES_PER_FONT = 4
PICTURES = 2048
HEAVIEST_OF = 16  # fonts
SCRIPT_SHARES = {"latin": 60, "chinese": 24, "japanese": 3, "korean": 3} | dict.fromkeys(
    ("cyrillic", "greek", "arabic", "hebrew", "devanagari", "thai"), 1.5
)
SQUARE_SCRIPTS = ("chinese", "japanese", "korean")
JOINED_SCRIPTS = ("arabic", "devanagari")
SIGNS = [
    "#{0}",
    "@{0}",
    "({0})",
    '"{0}"',
    "- {0}",
    "{0} -- {0}",
    "{0} &",
    "# {0}",
    "{0}...",
    "{0}!!",
    "{0}_{0}",
    "{0} = 2",
    *["© {0}", "©"] * 3,  # these look most like icons
]
ENGLISH = "eeeeeeeetttttaaaaaaooooooiiiiinnnnnsssssrrrrrhhhlllddcccuummppffggwwyybbvkxjqz"


class Line(NamedTuple):
    ink: np.ndarray  # (H, W) uint8, cropped to the ink
    words: np.ndarray  # (N, 4) x0, y0, x1, y1
    vertical: bool  # the letters lie on their sides, to be stood up by turning the line


def _word(chance: Chance, script: str, case: str) -> str:
    if script != "latin":
        return "".join(chance.choices(ALPHABETS[script], k=chance.randint(2, 7)))
    if chance.happens(0.15):
        digits = str(chance.randrange(10 ** chance.randint(1, 5)))
        return chance.choice(["{}", "{}", "{}", "${}", "{}%", "{}.99", "0{}-7", "12:{}"]).format(
            digits
        )
    word = getattr("".join(chance.choices(ENGLISH, k=chance.randint(2, 9))), case)()
    return word + (
        chance.choice([".", ",", "!", "?", "'s", ":", "&"]) if chance.happens(0.15) else ""
    )


def draw(text: str, font: ImageFont.FreeTypeFont, weight: int) -> np.ndarray:
    """The text on a strip of fixed height and baseline, cropped at the sides."""
    strip = Image.new("L", (FONT_SIZE * (2 * len(text) + 1), 2 * FONT_SIZE))
    origin = (FONT_SIZE // 2, FONT_SIZE * 1.4)
    with suppress(OSError):  # FreeType rejects a few glyphs of some fonts; they stay blank
        ImageDraw.Draw(strip).text(origin, text, 255, font, anchor="ls")
    left, _, right, _ = strip.getbbox() or (0, 0, 1, 0)
    ink = np.asarray(strip.crop((left - weight, 0, right + weight, strip.height)))
    return cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * weight + 1,) * 2))


def _cropped(ink: np.ndarray) -> tuple[np.ndarray, int]:
    _, top, _, height = cv2.boundingRect(ink)
    return ink[top : top + max(height, 1)], top


def _join(pieces: list[np.ndarray], gap: int) -> np.ndarray:
    return np.hstack([np.pad(piece, ((0, 0), (gap, 0))) for piece in pieces])[:, gap:]


def _on_its_side(letter: np.ndarray) -> np.ndarray:
    turned = np.rot90(_cropped(letter)[0])[: 2 * FONT_SIZE]
    spare = 2 * FONT_SIZE - len(turned)
    return np.pad(turned, ((spare // 2, spare - spare // 2), (0, 0)))


def line_of(pieces: list[np.ndarray], gap: int, vertical: bool = False) -> Line:
    """Drawn words, side by side."""
    ink, top = _cropped(_join(pieces, gap))
    words, left = [], 0
    for piece in pieces:
        _, y, _, height = cv2.boundingRect(piece)
        if height:
            words.append((left, y - top, left + piece.shape[1], y - top + height))
        left += piece.shape[1] + gap
    return Line(ink.copy(), np.array(words, np.float32).reshape(-1, 4), vertical)


class Lettering:
    """An endless, numbered supply of lines. Recent ones are kept, as drawing is the slow part."""

    def __init__(self, fonts: Sequence[str], seed: int, short: float = 0, heavy: float = 0) -> None:
        self.families = font_families(tuple(fonts))
        self.scripts = [s for s in self.families if s in SCRIPT_SHARES]
        if not self.scripts:
            raise CTRNetError(f"no font with letters in {', '.join(fonts)}")
        self.seed, self.short, self.heavy = seed, short, heavy

    @lru_cache(maxsize=4096)  # noqa: B019
    def line(self, number: int) -> Line:
        """Each run of `LINES_PER_FONT` lines shares a font and a direction."""
        style = Chance(f"{self.seed} font {number // LINES_PER_FONT}")
        (script,) = style.choices(self.scripts, [SCRIPT_SHARES[s] for s in self.scripts])
        font = self._font(style, script)
        if self.heavy and style.happens(self.heavy):
            fonts = (self._font(style, script) for _ in range(HEAVIEST_OF))
            font = max(fonts, key=lambda f: _cropped(draw(ALPHABETS[script][:3], f, 0))[0].mean())
        case = style.choice(["upper", "upper", "title", "lower"])
        weight = style.choice(
            [0, 0, 0, 1, 1, 2] if script in SQUARE_SCRIPTS else [0, 0, 0, 0, 1, 2, 3]
        )
        vertical = style.happens(0.15 if script in SQUARE_SCRIPTS else 0.01)
        spaced = vertical or (script not in JOINED_SCRIPTS and style.happens(0.25))
        tracking = int(style.log_uniform(1, 0.6 * FONT_SIZE)) if spaced else 0

        chance = Chance(f"{self.seed} line {number}")
        pieces, short = [], self.short and style.happens(self.short)
        for _ in range(
            chance.choice([1, 1, 2] if script in SQUARE_SCRIPTS else [1, 1, 2, 2, 3, 4])
        ):
            text = _word(chance, script, case)
            if short:
                digits = script == "latin" and chance.happens(0.4)
                text = (str(chance.randrange(100, 999)) if digits else text)[: chance.randint(1, 3)]
            elif self.short and script == "latin" and chance.happens(0.15):
                text = chance.choice(SIGNS).format(text)
            parts = [draw(part, font, weight) for part in (text if spaced else [text])]
            pieces.append(_join([_on_its_side(p) for p in parts] if vertical else parts, tracking))
            if short:
                break
        return line_of(pieces, tracking + int(chance.uniform(0.25, 0.5) * FONT_SIZE), vertical)

    @lru_cache(maxsize=PICTURES)  # noqa: B019
    def pictogram(self, number: int) -> np.ndarray:
        """A small picture, or a plain square if no font has any."""
        if not (kinds := [kind for kind in (PICTOGRAMS, DRAWINGS) if kind in self.families]):
            return np.full((FONT_SIZE, FONT_SIZE), 255, np.uint8)
        chance = Chance(f"{self.seed} pictogram {number}")
        kind = chance.choice(kinds)
        return _cropped(draw(chance.choice(ALPHABETS[kind]), self._font(chance, kind), 0))[0]

    def _font(self, chance: Chance, script: str) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(chance.choice(chance.choice(self.families[script])), FONT_SIZE)
