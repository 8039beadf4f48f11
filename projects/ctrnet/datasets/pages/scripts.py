"""Scripts whose print, round or joined, looks like handwriting to one who has never seen it."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.fonts import ALPHABETS, span


class Script(NamedTuple):
    marks: str = ""  # vowel signs, and those that join consonants
    share: int = 1


SCRIPTS = {
    "arabic": Script(share=18),
    "armenian": Script(),
    "bengali": Script(span(0x9BE, 0x9CD), 2),
    "devanagari": Script(span(0x93E, 0x94D), 2),
    "georgian": Script(),
    "gujarati": Script(span(0xABE, 0xACD)),
    "hebrew": Script(),
    "khmer": Script(span(0x17B6, 0x17C6)),
    "malayalam": Script(span(0xD3E, 0xD4D)),
    "myanmar": Script(span(0x102C, 0x1032)),
    "sinhala": Script(span(0xDCF, 0xDDC)),
    "tamil": Script(span(0xBBE, 0xBCD)),
    "telugu": Script(span(0xC3E, 0xC4D)),
    "thai": Script(span(0xE31, 0xE39)),
}
WORDS_PER_SHARE = 60  # few, so that their pictures are reused
_COMMON_ARABIC = "\u0627\u0644\u0645\u064a\u0648\u0646\u0631\u062a" * 3
_ARTICLE, _ARABIC_VOWELS = "\u0627\u0644", span(0x64E, 0x653)
_PIECES = re.compile("[\u0530-\u17ff]+|.")


def is_shaped(piece: str) -> bool:
    return "\u0530" <= piece < "\u1800"


def pieces(text: str) -> list[str]:
    """What is drawn at once: a whole word of these scripts, or else one character."""
    return _PIECES.findall(text)


@cache
def vocabulary(script: str) -> list[str]:
    chance, (signs, share) = Chance(script), SCRIPTS[script]
    letters = ALPHABETS[script] + _COMMON_ARABIC * (script == "arabic")
    marks = ["", "", "", "", "", *(m for m in signs if unicodedata.category(m)[0] == "M")]

    def word() -> str:
        start, after = "", marks
        if script == "arabic":  # many words have the article, and children's books show the vowels
            start = _ARTICLE * chance.happens(0.3)
            after = list(_ARABIC_VOWELS) if chance.happens(0.15) else marks
        length = chance.randint(2, 6)
        return start + "".join(chance.choice(letters) + chance.choice(after) for _ in range(length))

    return [word() for _ in range(WORDS_PER_SHARE * share)]
