"""Which fonts can write which scripts."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError

from ctrnet.errors import CTRNetError
from ctrnet.io.files import find_files


def span(first: int, last: int) -> str:
    """The characters of a range, less its unassigned places."""
    return "".join(c for c in map(chr, range(first, last + 1)) if unicodedata.category(c) != "Cn")


def _rows(encoding: str, first: int, last: int) -> str:
    """The characters in some rows of an EUC table, where the common ones stand together."""
    codes = (bytes([row, cell]) for row in range(first, last + 1) for cell in range(0xA1, 0xFF))
    return b"".join(codes).decode(encoding)


PICTOGRAMS, DRAWINGS = "pictograms", "drawings"  # set beside text, and never erased
MATHS, MUSIC = "maths", "music"
# Weather, plants, food, sport, buildings, animals, people, things, faces, vehicles and ornaments.
_EMOJI = "".join(
    span(first, last)
    for first, last in (
        (0x1F300, 0x1F3F0),
        (0x1F400, 0x1F4A1),
        (0x1F4B8, 0x1F4C4),
        (0x1F4C7, 0x1F4F1),  # after two calendars, which show a date
        (0x1F525, 0x1F531),
        (0x1F550, 0x1F55B),
        (0x1F600, 0x1F64F),
        (0x1F680, 0x1F6BD),
        (0x2600, 0x2604),
        (0x2654, 0x2667),
        (0x2722, 0x274B),
    )
)
ALPHABETS = {
    "latin": string.ascii_letters + string.digits,
    "chinese": _rows("gb2312", 0xB0, 0xD6),
    "japanese": span(0x3042, 0x3093) + span(0x30A2, 0x30F3),
    "korean": _rows("euc_kr", 0xB0, 0xC8),
    "cyrillic": span(0x410, 0x44F),
    "greek": span(0x391, 0x3A1) + span(0x3B1, 0x3C9),
    "arabic": span(0x627, 0x63A) + span(0x641, 0x64A),
    "hebrew": span(0x5D0, 0x5EA),
    "devanagari": span(0x915, 0x939),
    "thai": span(0xE01, 0xE2E),
    "armenian": span(0x561, 0x586),
    "bengali": span(0x995, 0x9B9),
    "georgian": span(0x10D0, 0x10F0),
    "gujarati": span(0xA95, 0xAB9),
    "khmer": span(0x1780, 0x17A2),
    "malayalam": span(0xD15, 0xD39),
    "myanmar": span(0x1000, 0x1021),
    "sinhala": span(0xD9A, 0xDC6),
    "tamil": span(0xB95, 0xBB9),
    "telugu": span(0xC15, 0xC39),
    MATHS: "∑∏∫∮√∂∞∈⇒ξζ(){}[]",
    MUSIC: "\U0001d11e\U0001d122\U0001d15f\U0001d13d♯♫",
    PICTOGRAMS: "★☎☂☀☘☕✂✈✉✿❀❖❤➔➤♞♠♣⚓⚙⚑←↑→↓⚠♻",
    DRAWINGS: _EMOJI,
}
# Fonts that put pictures or ornaments where the letters belong.
NOT_LETTERS = re.compile(
    "awesome|icon|symbol|sym\\b|ornament|dingbit|dingbat|d050000l|semaf|smf|phaistos|countries|"
    "emoji|logo|mfizz|math|logix|hamnosys|initial|yinit|keyboard|flower|aboensis|drm|redact",
    re.IGNORECASE,
)
HEAVY = re.compile("bold|black|heavy|ultra", re.IGNORECASE)


def _scripts(path: Path) -> list[str]:
    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            characters = ("cmap" in font and font.getBestCmap()) or {}
    except TTLibError as error:
        raise CTRNetError(f"{path}: not a usable font ({error})") from error
    scripts = [PICTOGRAMS, DRAWINGS, MATHS, MUSIC] if NOT_LETTERS.search(path.stem) else ALPHABETS
    return [
        script
        for script in scripts
        if all(ord(c) in characters for c in ALPHABETS[script][:: len(ALPHABETS[script]) // 64 + 1])
    ]


@cache
def font_families(folders: Sequence[str]) -> dict[str, list[list[Path]]]:
    """For each script, the families that can write it, each as a list of faces to draw from.

    Drawing a family first keeps one with a hundred weights from crowding out the rest. Heavy
    faces are listed three times: signs favour them, and they are the hardest to erase.
    """
    found: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in find_files(folders, {".ttf", ".otf", ".ttc"}):
        family = path.stem[:7].lower()
        for script in _scripts(path):
            found[script][family] += [path] * (3 if HEAVY.search(path.stem) else 1)
    if not found:
        raise CTRNetError(f"no usable .ttf, .otf or .ttc font in {', '.join(folders)}")
    return {script: list(families.values()) for script, families in found.items()}
