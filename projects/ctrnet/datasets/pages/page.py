"""Whole pages: printed, filled in, marked, and photographed or scanned."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ctrnet.datasets.clipart import ClipArt
from ctrnet.datasets.pages import marks, paper
from ctrnet.datasets.pages.exercises import Printer
from ctrnet.datasets.pages.pens import Pen
from ctrnet.datasets.pages.rare import RarePrinter
from ctrnet.datasets.pages.scripts import SCRIPTS
from ctrnet.datasets.pages.sheet import Sheet
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.pages.writer import Hands, Writer
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.synthesis import Scene, camera
from ctrnet.datasets.synthesis.chance import Chance
from ctrnet.datasets.synthesis.surfaces import Shape, clouds, planes
from ctrnet.geometry import Box

OTHER_SCRIPTS = 0.18  # the share of pages in one of `SCRIPTS`
CRISP_SIZES = (12, 15, 18, 21, 24, 29, 35, 42)
PUPILS_PENS = {"pencil": 36, "black": 38, "blue": 21, "red": 4, "green": 1}
TEACHERS_PENS = {"pencil": 12, "black": 15, "blue": 10, "red": 60, "green": 3}


class View:
    """How a sheet appears in the picture: turned, in perspective, and not quite flat."""

    def __init__(
        self, chance: Chance, shape: Shape, zoom: float, digital: bool, skew: float
    ) -> None:
        flat = digital or chance.happens(0.3)
        angle = (
            0 if digital else chance.gauss(0, 0.01 if flat else chance.choice([0.03, 0.03, 0.15]))
        )
        angle += chance.choice([1, 2, 3]) * math.pi / 2 * chance.happens(0.08)
        cos, sin = math.cos(angle) / zoom, math.sin(angle) / zoom
        tilt = np.eye(3)
        if not flat:
            tilt[:2, :2] += skew * chance.normal(2, 2).clip(-2, 2)
            tilt[2, :2] = chance.normal(2).clip(-2, 2) * 0.06 / max(shape)
        centred = np.array([[1, 0, -shape[1] / 2], [0, 1, -shape[0] / 2], [0, 0, 1]])
        back = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ tilt @ centred
        grid = np.indices(shape, np.float32)[::-1].transpose(1, 2, 0)
        if not flat:
            cell = chance.log_uniform(50, 200)
            waves = cv2.merge([clouds(chance, shape, cell) for _ in range(2)])
            grid = grid + waves * np.float32(cell * chance.log_uniform(0.002, 0.02))
        self.map: np.ndarray = cv2.perspectiveTransform(np.ascontiguousarray(grid), back)
        rim = np.concatenate(
            [self.map[[0, -1]].reshape(-1, 2), self.map[:, [0, -1]].reshape(-1, 2)]
        )
        corner = rim.min(0)
        self.map.view(np.complex64)[:] -= complex(*corner)  # far quicker than broadcasting
        self.width, self.height = (rim.max(0) - corner + 2).astype(int).tolist()
        self.forward = np.linalg.inv(back) @ np.array(
            [[1, 0, corner[0]], [0, 1, corner[1]], [0, 0, 1]]
        )
        self.zoom = zoom

    def of(self, layer: np.ndarray) -> np.ndarray:
        """A uint8 layer of the sheet as it is seen, in [0, 1]."""
        if self.zoom < 0.8:
            layer = cv2.GaussianBlur(layer, (3, 3), 0.33 / self.zoom)
        seen = cv2.remap(layer, self.map, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return (planes(seen) if seen.ndim == 3 else seen) * np.float32(1 / 255)

    def follow(self, path: np.ndarray) -> np.ndarray:
        """A pen's path in the picture. It ignores the waves, being as unsteady itself."""
        points = cv2.perspectiveTransform(path[None, :, :2].copy(), self.forward)[0]
        return np.column_stack([points, path[:, 2]])


class PageSynthesiser:
    """Pages by number. The same arguments and number always give the same page.

    Args:
        backgrounds: Folders of photos, for illustrations and desks.
        fonts: Folders of fonts to print with. A symbol font among them adds line art.
        hand_fonts: Folders of fonts that imitate handwriting.
        strokes: A Tomoe dictionary of characters as pen strokes.
        ink: Photos of handwriting on plain paper.
        size: Height and width of a picture.
        text_height: The range of the print's em, in pixels.
        blank: The share of pages that nobody wrote on.
        grey: The share of pictures without colour.
        skew: The deviation of the shear and stretch that a camera held at an angle gives.
        drawings: Folders of clip art, for illustrations.
        rare_fonts: Folders of fonts for `RarePrinter`; without any, pages have none of its print.
        digits: Handwritten digits as CSV, with 28x28 pixels and then a label in each row.
        hard: How often each of these happens: the pupil writes neatly, the pupil's pen has the
            print's own tone, a pen smears, parts are out of focus, and a phone shakes or retouches
            the picture. Half as often, the page is a PDF's.
    """

    def __init__(
        self,
        backgrounds: Sequence[str],
        fonts: Sequence[str],
        hand_fonts: Sequence[str],
        strokes: str | None = None,
        ink: Sequence[str] = (),
        size: tuple[int, int] = (256, 256),
        text_height: tuple[float, float] = (10, 48),
        blank: float = 0.12,
        grey: float = 0.25,
        skew: float = 0.06,
        exclude: Sequence[str] = (),
        seed: int = 0,
        drawings: Sequence[str] = (),
        rare_fonts: Sequence[str] = (),
        digits: str | None = None,
        hard: float = 0.0,
    ) -> None:
        self.photos, self.fonts = Photos(backgrounds, exclude), Typefaces(fonts)
        self.art = ClipArt(drawings) if drawings else None
        self.rare = Typefaces(rare_fonts) if rare_fonts else None
        self.scripts = [script for script in SCRIPTS if self.rare and self.rare.has(script)]
        self.hands = Hands(Typefaces(hand_fonts), strokes, ink, self.rare, digits)
        self.size, self.text_height = (size[0], size[1]), text_height
        self.blank, self.grey, self.skew, self.seed = blank, grey, skew, seed
        self.hard = hard

    def _is_hard(self, chance: Chance) -> bool:
        return self.hard > 0 and chance.happens(self.hard)

    def scene(self, number: int) -> Scene:
        chance = Chance(f"{self.seed} page {number}")
        low, high = map(math.log, self.text_height)
        em = math.exp(chance.triangular(low, high, low + 0.35 * (high - low)))
        drawn = 24 if em < 18 else 42 if em < 36 else 72  # few sizes, so that glyphs are reused
        digital = chance.happens(0.07)  # never on paper, and filled in on a tablet
        if self._is_hard(chance) and chance.happens(0.5):  # a PDF's print, as crisp as a pen's line
            digital = True
            em = drawn = min(CRISP_SIZES, key=lambda size: abs(size - em))
        view = View(chance, self.size, em / drawn, digital, self.skew)
        rule = max(round(drawn * chance.log_uniform(0.02, 0.065)), 1)
        sheet = Sheet(view.height, view.width, drawn, rule)
        script = "chinese" if self.fonts.has("chinese") and chance.happens(0.55) else "latin"
        if self.scripts and chance.happens(OTHER_SCRIPTS):
            (script,) = chance.choices(self.scripts, [SCRIPTS[s].share for s in self.scripts])
        usual = chance, sheet, self.fonts, self.photos, script, self.art
        (RarePrinter(*usual, rare=self.rare) if self.rare else Printer(*usual)).fill()

        printed, tone = self._printed(chance, sheet, view, digital)
        pair = np.stack([printed] * 2)
        if not chance.happens(self.blank):
            for writer, pens in self._writers(chance, sheet, script):
                pen = Pen(chance, chance.choices(list(pens), list(pens.values()))[0], em)
                if pens is PUPILS_PENS and self._is_hard(chance):
                    pen = Pen.like_print(chance, tone, em)
                coverage = np.zeros(self.size, np.float32)
                if writer.paths:
                    coverage = pen.coverage(view.follow(np.vstack(writer.paths)), self.size)
                if writer.inked is not None:
                    coverage = np.maximum(coverage, view.of(writer.inked))
                if not digital and self._is_hard(chance):
                    coverage = pen.smeared(coverage)
                pair[0] *= pen.transmittance(coverage)
        if (grey := chance.happens(self.grey)) or chance.happens(0.25):
            paper.drain_colour(pair, 0 if grey else chance.uniform(0.3, 0.9))
        if digital:
            image, label = (cv2.merge(list(np.rint(p).astype(np.uint8))) for p in pair)
            return Scene(image, label, [], camera.differs(cv2.absdiff(image, label)))
        if chance.happens(0.12):
            paper.lay_on_desk(chance, pair, self.photos)
            if grey:
                paper.drain_colour(pair, 0)
        if em > 24 and chance.happens(0.4):  # too close for the lens, or enlarged
            sigma = em * chance.uniform(0.012, 0.037)
            for plane in pair.reshape(-1, *self.size):
                cv2.GaussianBlur(plane, (0, 0), sigma, plane)
        if self._is_hard(chance):
            camera.defocus(chance, pair, em)
        if self._is_hard(chance):
            camera.phone(chance, pair, em)
        if chance.happens(0.15):
            paper.scan(chance, pair)
        image, label, strokes = camera.photograph(chance, pair, max_blur=0.5 + em / 30)
        return Scene(image, label, [], strokes)

    def _printed(
        self, chance: Chance, sheet: Sheet, view: View, digital: bool
    ) -> tuple[np.ndarray, float]:
        """The blank worksheet, (3, H, W) in 0-255, and the share of light that its black takes."""
        black, accent = (view.of(plate) for plate in sheet.plates)
        picture = (
            np.full((3, *self.size), 255, np.float32)
            if digital
            else paper.paper(chance, black, sheet.em * view.zoom)
        )
        if not digital and chance.happens(0.25):  # a photocopy, which spreads or starves the print
            mottle = clouds(chance, self.size, chance.uniform(1.5, 6)) * chance.uniform(0.05, 0.3)
            black = (black * (chance.log_uniform(0.8, 1.8) + mottle)).clip(0, 1)
        tone = 1 - 0.55 * chance.random() ** 2
        picture *= 1 - black * tone
        if accent.any():
            picture *= 1 - accent * (1 - chance.colour_unlike(np.full((3, 1, 1), 255), 50) / 255)
        return picture * view.of(sheet.art) if sheet.has_art else picture, tone

    def _writers(self, chance: Chance, sheet: Sheet, script: str) -> list[tuple[Writer, dict]]:
        """A pupil who answers, and at times a teacher who marks, each with likely pens."""
        pupil, filled = Writer(chance, sheet, self.hands, script), chance.choice([0.3, 0.8, 1, 1])
        if self._is_hard(chance):
            pupil.take_care()
        places = list(sheet.phrases) or [Box(0, 0, sheet.em, sheet.em)]
        for blank in sheet.blanks:
            if (
                blank.x < sheet.width
                and blank.baseline < sheet.height + sheet.em
                and chance.happens(filled)
            ):
                pupil.fill_in(blank)
                x, y = int(blank.x), int(blank.baseline)
                places += [Box(x, y - sheet.em, x + 2 * sheet.em, y)] * 2
        writers = [(pupil, PUPILS_PENS)]
        if chance.happens(0.4):
            writers.append((Writer(chance, sheet, self.hands, script), TEACHERS_PENS))
        for writer, _ in writers:
            expected = sheet.width * sheet.height / sheet.em**2 * chance.log_uniform(0.003, 0.035)
            for _ in range(int(expected + chance.uniform(0.3, 1.3))):
                marks.mark(writer, chance.choice(places))
        return writers
