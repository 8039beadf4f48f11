"""Characters as the paths of a pen: from control points, recorded strokes, fonts and scans."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.interpolate import make_interp_spline
from skimage.morphology import skeletonize

from ctrnet.datasets.pages.typefaces import glyph
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.errors import blaming

STEP = 1 / 20  # between the points of a path, in ems
# Ways to write a character, parted by ";". A way is strokes parted by "/", in which "|" is a
# corner. Each pair of digits is a control point: x, then y from the top (0) to the baseline (9).
WAYS = {
    "0": "30 11 04 08 39 57 63 51 20; 40 12 06 29 57 62 40 22; 31 13 17 38 56 53 31",
    "1": "20 19; 02 20|20 29; 12 30|30 39/09 69; 30 24 19; 10 15 19",
    "2": "02 20 50 53 26 09|09 38 69; 11 30 52 36 09 07 38 69; 01 30 52 08|08 68; 11 41 18 38 77",
    "3": "11 30 51 43 24|24 55 57 39 08; 00 50|50 24|24 55 58 29 08; 10 41 23|23 55 47 19",
    "4": "20 06|06 66/42 49; 40 06|06 66/40 49; 10 04 25 65/50 49; 30 14 06 26 65/42 39",
    "5": "10 04|04 33 55 58 29 08/10 60; 60 10|10 14|14 44 57 39 08; 20 14 44 56 38 19/22 61",
    "6": "50 22 06 19 49 56 35 07; 30 13 07 29 57 45 17; 20 04 08 39 56 35 16",
    "7": "00 60|60 29; 00 60|60 29/15 65; 02 00|00 60|60 35 39; 01 30 51 44 39; 00 50|50 44 49",
    "8": "51 30 11 13 56 58 39 08 16 53 61; 30 12 34 52 30/34 07 39 67 34; 40 11 34 47 29 17 43 70",
    "9": "51 30 02 14 43 51|51 55 49; 51 30 02 24 52|52 56 39 08; 50 20 03 24 51|51 29",
    "+": "05 65/32 38",
    "−": "05 35 65",
    "=": "04 64/07 67; 04 54|54 16|16 66",
    "×": "02 68/62 08; 12 35 58/52 34 09",
    "÷": "05 65/32 42/38 48",
    ".": "18 19; 08 19",
    "°": "10 01 13 32 20 00; 20 00 02 23 31 10",
    "(": "30 13 16 39",
    ")": "00 23 26 09",
    "<": "62 05|05 68",
    ">": "02 65|65 08",
    "A": "09 30|30 69/16 66; 09 40|40 59|59 05|05 75",
    "B": "10 19/01 40 52 24|24 66 48 19; 10 09/10 51 24|24 56 48 19",
    "C": "61 40 12 06 29 68; 41 30 04 18 49 67",
    "D": "10 19/00 41 64 57 19",
    "✓": "05 29|29 54 90; 06 28 38 64 90; 06 29|29 90/43 76",
    "✗": "00 44 89/80 44 09; 11 45 78/80 53 09",
    "★": "19 40|40 79|79 03|03 93|93 19",
}


class Form(NamedTuple):
    """Points in ems, from the left end of the baseline; y points down."""

    points: np.ndarray  # (N, 2)
    stroke: np.ndarray  # (N,) which stroke each point is on
    along: np.ndarray  # (N,) from 0 at a stroke's start to 1 at its end
    advance: float
    traced: bool = False  # from a picture: its paths run there and back, in no natural order


def curve(controls: np.ndarray, degree: int = 3) -> np.ndarray:
    """A smooth path through control points."""
    far = np.append(0, (np.linalg.norm(np.diff(controls, axis=0), axis=1) + 1e-4).cumsum())
    spline = make_interp_spline(far, controls, min(degree, len(controls) - 1), check_finite=False)
    return spline(np.linspace(0, far[-1], int(far[-1] / STEP) + 3))


def form_of(strokes: list[np.ndarray], advance: float = 0, traced: bool = False) -> Form:
    along = [np.full(len(s), 0.5) if traced else np.linspace(0, 1, len(s)) for s in strokes]
    index = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    return Form(np.concatenate(strokes), index, np.concatenate(along), advance, traced)


@lru_cache(maxsize=20_000)
def sketched(character: str, variant: str) -> Form:
    """One of endless variants of a character in `WAYS`."""
    chance = Chance(f"{character} {variant}")
    way, unsteady = chance.choice(WAYS[character].split(";")), chance.uniform(0.15, 0.55)
    places = {
        name: (np.array([int(name[0]), int(name[1]) - 9]) + unsteady * chance.normal(2)) * 0.085
        for name in re.findall(r"\d\d", way)
    }
    strokes = [
        np.vstack([curve(np.array([places[n] for n in run.split()])) for run in stroke.split("|")])
        for stroke in way.split("/")
    ]
    return form_of(strokes, max(x for x, _ in places.values()) + 0.08)


@cache
def _recordings(path: str) -> list[list[np.ndarray]]:
    """The characters of a Tomoe dictionary, the ones of fewest strokes first."""
    with blaming(path, "cannot read these pen strokes"):
        entries = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
        characters = [
            [np.array(re.findall(r"\((\d+) (\d+)\)", row), float) for row in e.splitlines()[2:]]
            for e in entries
        ]
    return sorted((c for c in characters if c and all(len(s) > 1 for s in c)), key=len)


@lru_cache(maxsize=20_000)
def _recorded(path: str, index: int, degree: int) -> Form:
    strokes = _recordings(path)[index]
    return form_of([curve(s / 300 - (0, 0.9), degree if len(s) > 3 else 1) for s in strokes], 1)


def recorded(chance: Chance, path: str) -> Form:
    """Any character of a Tomoe dictionary; simple ones are likelier, as in real text."""
    index = int(chance.random() ** 2 * len(_recordings(path)))
    return _recorded(path, index, chance.choice([1, 2]))


def _centre_lines(ink: np.ndarray) -> list[np.ndarray]:
    """Paths, in pixels, there and back along the strokes of a picture of about 64 px an em."""
    paths = cv2.findContours(
        skeletonize(ink > 90).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )[0]
    strokes = []
    for path in paths:
        ring = np.pad(path[:, 0], ((2, 5), (0, 0)), "wrap")
        smooth = np.lib.stride_tricks.sliding_window_view(ring, 5, 0).mean(2)[::2]
        strokes.append(smooth + np.linspace(0, 0.6, len(smooth))[:, None])
    return strokes or [np.zeros((1, 2))]


@lru_cache(maxsize=20_000)
def traced(font: Path, character: str) -> Form:
    """The centre lines of a font's glyph, scaled so that fonts are of one size."""
    ink, left, top, advance = glyph(font, 64, character)
    em = 64 if character > "\u0530" else max(len(glyph(font, 64, "H").ink), 20) / 0.75
    return form_of([(s + (left, top)) / em for s in _centre_lines(ink)], advance / em, traced=True)


@cache
def _scans(path: str) -> list[np.ndarray]:
    """(N, 28, 28) for each digit, from rows of 784 pixels and a label."""
    with blaming(path, "cannot read these digits"):
        rows = np.loadtxt(path, np.uint8, delimiter=",", ndmin=2)
        return [rows[rows[:, -1] == digit, :-1].reshape(-1, 28, 28) for digit in range(10)]


@lru_cache(maxsize=20_000)
def _scanned(path: str, digit: int, index: int) -> Form:
    ink = cv2.resize(_scans(path)[digit][index], (76, 76), interpolation=cv2.INTER_CUBIC)
    strokes = _centre_lines(cv2.GaussianBlur(ink, (0, 0), 1))
    (left, _), (right, bottom) = np.percentile(np.vstack(strokes), [0, 100], 0)
    return form_of([(s - (left, bottom)) / 64 for s in strokes], (right - left) / 64 + 0.1, True)


def scanned(chance: Chance, path: str, digit: int) -> Form:
    """A digit as one of MNIST's writers formed it."""
    return _scanned(path, digit, chance.randrange(len(_scans(path)[digit])))
