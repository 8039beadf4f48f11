"""What a pen does besides writing: ticks, crosses, circles, lines and scribbles."""

import math

import numpy as np

from ctrnet.datasets.pages import wording
from ctrnet.datasets.pages.letterforms import curve, form_of, sketched
from ctrnet.datasets.pages.sheet import Blank
from ctrnet.datasets.pages.writer import Writer
from ctrnet.geometry import Box


def _stroke(writer: Writer, controls: np.ndarray) -> None:
    """One stroke through points of the sheet, however the writer slants letters."""
    em = writer.sheet.em
    form = form_of([curve(controls / (2 * em))])
    fade = writer.chance.uniform(0, 0.8) * form.along**4
    waver = 0.12 * np.sin(form.along * writer.chance.uniform(3, 20))
    pressure = np.append((1 + waver - fade)[:-1], 0)
    writer.paths.append(np.column_stack([form.points * 2 * em, pressure]))


def _line(writer: Writer, start: tuple[float, float], end: tuple[float, float]) -> None:
    chance, em = writer.chance, writer.sheet.em
    length = math.dist(start, end)
    points = np.linspace(start, end, 3 + int(length / em / chance.uniform(1.5, 4)))
    _stroke(writer, points + chance.normal(*points.shape) * em * chance.uniform(0.04, 0.13))


def _circle(writer: Writer, box: Box) -> None:
    chance = writer.chance
    turn = np.linspace(0, chance.uniform(5.8, 8), 10) + chance.uniform(0, 7)
    radius = np.array(box.shape[::-1]) / 2 + writer.sheet.em * chance.uniform(0.1, 0.8)
    ring = np.stack([np.cos(turn), np.sin(turn)], 1) * (1 + 0.07 * chance.normal(10, 1))
    _stroke(writer, np.add(box[:2], box[2:]) / 2 + ring * radius)


def _zigzag(writer: Writer, box: Box, pitch: float) -> None:
    """A wavy line in a low box; a scribble in a high one."""
    count = min(int(box.shape[1] / pitch) + 4, 60)
    points = np.stack([np.linspace(box.x0, box.x1, count), np.resize([box.y0, box.y1], count)], 1)
    points[::2, 0] += writer.chance.gauss(0.3, 0.4) * box.shape[0]
    _stroke(writer, points + writer.chance.normal(count, 2) * 0.15 * box.shape[0])


def mark(writer: Writer, box: Box) -> None:
    """Put one mark on or near a box of the sheet."""
    chance, em = writer.chance, writer.sheet.em
    x0, y0, x1, y1 = box
    far = x1 + em * chance.choice([0, 0, 2, 6, 15])
    kinds = {"sign": 5, "circle": 2.5, "under": 3, "wave": 1, "strike": 2, "scribble": 1.2}
    kinds |= {"link": 1.2, "note": 3, "dot": 0.4}
    match chance.choices(list(kinds), list(kinds.values()))[0]:
        case "sign":
            form = sketched(chance.choice("✓✓✓✓✓✗✗✗★()"), str(chance.randrange(400)))
            size = em * chance.log_uniform(1, 5)
            writer.draw(form, chance.uniform(x0, x1), y1 + size * chance.uniform(0, 0.4), size)
        case "circle":
            _circle(writer, box)
        case "under":
            y = y1 + em * chance.uniform(-0.1, 0.3)
            _line(writer, (x0, y), (far, y + chance.gauss(0, 0.12 * em)))
        case "wave":
            _zigzag(writer, Box(x0, y1 + 1, int(far), y1 + em // 4), em * chance.uniform(0.2, 0.5))
        case "strike":
            for _ in range(chance.randint(1, 2)):
                heights = [chance.uniform(y0 - em / 2, y1 + em / 2) for _ in range(2)]
                _line(writer, (x0, heights[0]), (x1 + em / 2, heights[1]))
        case "scribble":
            _zigzag(writer, box, em * chance.log_uniform(0.06, 0.3))
        case "link":
            _line(writer, (x1, y1), (x1 + chance.gauss(0, 4 * em), y1 + chance.gauss(0, 4 * em)))
        case "note":
            kind = chance.choice(["number", "words", "words", "working", "choice"])
            y = y1 + em * chance.uniform(-1.2, 1.2)
            writer.fill_in(Blank(x0, y, em * chance.uniform(1, 8), kind))
        case _:
            writer.write(chance.choice([".", "−" + wording.number(chance)]), x1, y1, 2 * em)
