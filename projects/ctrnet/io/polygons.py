"""Polygon files: one polygon a line, as x1,y1,x2,y2,..., then any transcription."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctrnet.errors import CTRNetError, blaming

MAX_COORDINATE = 1e6
_NUMBER = re.compile(r'\s*("?)([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)\1(?:\s*([,;])|\s+|$)')


class Region(NamedTuple):
    polygon: np.ndarray
    text: str  # whatever follows the points

    @property
    def illegible(self) -> bool:
        return self.text.endswith("###")


def as_polygon(points: object) -> np.ndarray:
    """Check flat or (N, 2) coordinates, and return them as (N, 2) floats."""
    with blaming("polygon", "expected x, y pairs"):
        polygon = np.asarray(points, float).reshape(-1, 2)
    if len(polygon) < 3:
        raise CTRNetError("a polygon needs at least 3 points, as x1,y1,x2,y2,x3,y3")
    if not (np.abs(polygon) <= MAX_COORDINATE).all():
        raise CTRNetError(f"coordinates must be within ±{MAX_COORDINATE:.0f}")
    return polygon


def parse_region(line: str) -> Region:
    line, numbers, end = line.strip(), list[re.Match](), 0
    while match := _NUMBER.match(line, end):
        if numbers and bool(match[3]) != bool(numbers[0][3]) and match.end() < len(line):
            if len(numbers) < 6:
                raise CTRNetError("it mixes separators; if those are decimal commas, write 12.5")
            numbers.append(match)  # the separator changes where a transcription begins
            break
        numbers.append(match)
        end = match.end()
    if {",", ";"} <= {match[3] for match in numbers[:6]}:
        raise CTRNetError("it seems to have decimal commas; write 12.5, not 12,5")
    values = [match[2] for match in numbers]
    count = len(values) // 2 * 2  # an odd one out is a transcription or a class
    if 8 < count <= 10 and any(re.fullmatch(r"0\d+", value) for value in values[8:]):
        count = 8  # a quadrilateral around "1,000"
    text = line[numbers[count - 1].end() :] if count else line
    if count < 6 and end < len(line):
        raise CTRNetError(f"expected a number at {line[end : end + 24]!r}")
    if count == 6 and (len(values) == 7 or re.search(r"[,;]\s*-?\d", text)):
        raise CTRNetError(f"expected a number after {line[:end]!r}")
    return Region(as_polygon([float(value) for value in values[:count]]), text.strip(" \t,;"))


def _ends_in_thousands(region: Region) -> bool:
    extra = ",".join([*(f"{value:g}" for value in region.polygon[4:].ravel()), region.text])
    return bool(re.fullmatch(r"\d{1,3}(,\d{3}){1,2},?", extra))


def read_regions(path: Path) -> list[Region]:
    with blaming(path, "cannot read polygons"):
        text = path.read_text(
            encoding="utf-8-sig", errors="replace"
        )  # transcriptions may be in any
    if "\0" in text:
        raise CTRNetError(f"{path}: not UTF-8 text; save it as UTF-8")
    regions = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip(" \t,;\xa0\x1a"):
                regions.append(parse_region(line))
        except CTRNetError as error:
            raise CTRNetError(f"{path}:{number}: malformed line: {error}") from None
    # Among transcribed quadrilaterals, a line of more numbers is one whose text is like "12,500".
    worded = [len(region.polygon) for region in regions if re.search(r"[^\d#]", region.text)]
    if set(worded) == {4}:
        return [r._replace(polygon=r.polygon[:4]) if _ends_in_thousands(r) else r for r in regions]
    return regions


def format_polygons(polygons: Iterable[np.ndarray]) -> bytes:
    lines = (",".join(f"{value:.10g}" for value in np.round(p, 2).ravel()) + "\n" for p in polygons)
    return "".join(lines).encode()
