"""Training data for PAN: real photos with polygons, synthetic text, and scenes with no text."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import cv2
import numpy as np
from mmagic.registry import DATASETS
from torch.utils.data import Dataset

from ctrnet.datasets.captions import captioned
from ctrnet.datasets.clipart import ClipArt
from ctrnet.datasets.icons import Icons, icons_and_words
from ctrnet.datasets.negatives import add_drawings, add_repeats, add_wires, strange_view
from ctrnet.datasets.pages.typefaces import Typefaces
from ctrnet.datasets.photos import Photos
from ctrnet.datasets.printed import printed_page
from ctrnet.datasets.samples import coverage_sample
from ctrnet.datasets.screens import draw_chart, draw_form, screen
from ctrnet.datasets.synthesis import Scene, Synthesiser, surfaces
from ctrnet.datasets.synthesis.chance import LUMA, Chance
from ctrnet.erasing.regions import STRIDE
from ctrnet.geometry import Box, area_of, in_view, thickness

Crop = tuple[np.ndarray, list[np.ndarray], list[bool]]  # image, polygons, which to ignore
SMALLEST = 3.5  # lower letters are a texture
INSET_HEIGHTS = (8, 28)
PRINT = 0.17  # the share of crops that are pages or screens
SCREENS = {draw_chart: 0.4, draw_form: 0.3}  # shares of those; the rest are pages
ICONS = 0.22  # the share of synthetic crops that are rows of icons and words
WIRES = 0.12  # the share of photos that are seen through wires
CAPTIONS = 0.25  # the share of synthetic photos whose text is laid over them


def _recolour(chance: Chance, image: np.ndarray) -> np.ndarray:
    saturation = chance.uniform(0.3, 1.4)
    mix = saturation * np.eye(3) + (1 - saturation) * LUMA
    if chance.happens(0.3):
        mix = mix[chance.sample(range(3), 3)]
    gain = chance.uniform(0.35, 1.3) * (-1 if chance.happens(0.08) else 1)
    offset = 128 * (1 - gain) + chance.uniform(-35, 35) + 5 * chance.normal(3)
    return cv2.transform(image, np.column_stack([gain * mix, offset]))


def _is_faint(scene: Scene, polygon: np.ndarray, contrast: float) -> bool:
    """Whether a word is lost in its background. Finding those would take guessing."""
    box = Box.around(polygon).clip(Box.of(scene.image.shape)).slices
    ink = cv2.absdiff(scene.image[box], scene.label[box]).std()
    return bool(ink < max(4, contrast * cv2.meanStdDev(scene.label[box])[1].mean()))


def _shortness(word: np.ndarray) -> float:
    """1 for a lone character, and less for each further one. The shortest are the hardest."""
    return (thickness(word) + 1) ** 2 / (area_of(word) + 1)


def _marked(scene: Scene, contrast: float = 0.6) -> Crop:
    """Words with less than this share of their background's contrast are ignored."""
    return scene.image, scene.polygons, [_is_faint(scene, p, contrast) for p in scene.polygons]


@DATASETS.register_module()
class TextDetectionDataset(Dataset):
    """An endless, seeded mix of RGB crops, with targets for `TextKernelLoss`.

    Args:
        photos: `all_images` folders with polygons in `all_gts`. Repeat one to draw it more often.
        text_height: Photos are scaled to bring one of their words into this range. Words far
            outside it are ignored, since detection meets them at another scale.
        real: The share of crops taken from `photos`.
        distant: The share of those that show whole photos, very small.
        blank: The share of the others that get no text.
        synthesiser: Arguments of `Synthesiser`; None trains on `photos` alone.
        drawings: Folders of clip art without text, for its backgrounds.
        print_fonts: Folders of fonts for printed pages, charts, forms and captions.
        insets: The share of crops, other than those, that get scraps of photos with small words.
        icons: Folders of icon fonts, whose pictures are set among words.
    """

    def __init__(
        self,
        photos: Sequence[str],
        length: int,
        size: tuple[int, int] = (256, 256),
        text_height: tuple[float, float] = (8, 64),
        real: float = 0.62,
        distant: float = 0.25,
        blank: float = 0.25,
        synthesiser: dict[str, Any] | None = None,
        seed: int = 0,
        drawings: Sequence[str] = (),
        print_fonts: Sequence[str] = (),
        insets: float = 0.0,
        icons: Sequence[str] = (),
    ) -> None:
        self.photos, self.metainfo = Photos(photos), {"name": "text detection"}
        self.length, self.size, self.text_height = length, (size[0], size[1]), text_height
        self.real, self.distant, self.blank, self.seed = real, distant, blank, seed
        self.insets, self.icons = insets, Icons(icons) if icons else None
        self.drawings = (
            ClipArt(drawings, (synthesiser or {}).get("exclude", ())) if drawings else None
        )
        self.print_fonts = Typefaces(print_fonts) if print_fonts else None
        self.synthesiser = synthesiser and Synthesiser(
            **{"text_height": text_height, **synthesiser}, size=size, keep=0, looseness=0, seed=seed
        )

    def __len__(self) -> int:
        return self.length

    def _distant_views(self, chance: Chance) -> Crop:
        """Four whole photos, as small as the top of the pyramid sees them.

        Without these, any object of a letter's size passes for one.
        """
        cell = (self.size[0] // 2, self.size[1] // 2)
        image, polygons, ignored = np.zeros((*self.size, 3), np.uint8), [], []
        for y, x in product((0, cell[0]), (0, cell[1])):
            photos = (
                self.synthesiser.photos if self.synthesiser and chance.happens(0.4) else self.photos
            )
            photo = photos[chance.randrange(len(photos))]
            scale = chance.log_uniform(0.6, 2) * max(cell) / max(photo.image.shape)
            view = photo.random_view(chance, cell, scale, chance.gauss(0, 0.05))
            image[y : y + cell[0], x : x + cell[1]] = view._replace(
                border=cv2.BORDER_CONSTANT
            ).render(photo.image)
            for polygon, unclear in zip(view.polygons(photo), photo.unclear, strict=True):
                if thickness(polygon) > SMALLEST:
                    polygons.append(polygon.clip(0, cell[::-1]) + (x, y))
                    ignored.append(unclear)
        return image, polygons, ignored

    def _synthetic_crop(self, chance: Chance, number: int) -> Crop:
        assert self.synthesiser
        if self.icons and chance.happens(ICONS):
            return _marked(icons_and_words(chance, self.icons, self.synthesiser, number))
        if self.print_fonts and chance.happens(CAPTIONS):
            photo = self.synthesiser.photos[chance.randrange(len(self.synthesiser.photos))]
            view = photo.random_view(chance, self.size, chance.log_uniform(0.6, 1.4))
            scene = captioned(chance, self.print_fonts, surfaces.planes(view.render(photo.image)))
            return _marked(scene, 0.3)  # sharp edges give a faint one away
        backdrop = strange_view if chance.happens(0.45) else surfaces.backdrop
        picture = backdrop(chance, self.synthesiser.photos, self.size)
        blank = chance.happens(self.blank)
        if chance.happens(0.45 if blank else 0.15):
            repeated = surfaces.as_image(picture)
            add_repeats(chance, repeated, self.synthesiser.photos)
            picture = surfaces.planes(repeated)
        if self.drawings and chance.happens(0.55 if blank else 0.4):
            add_drawings(chance, picture, self.drawings)
        scene = self.synthesiser.write_on(picture, chance, number)
        if blank:  # it keeps its signs, rules and pictograms
            return _recolour(chance, scene.label), [], []
        return _marked(scene)

    def _real_crop(
        self, chance: Chance, size: surfaces.Shape, text_height: tuple[float, float]
    ) -> Crop:
        photo = self.photos[chance.randrange(len(self.photos))]
        clear = [p for p, skip in zip(photo.polygons, photo.unclear, strict=True) if not skip]
        scale, near = chance.log_uniform(0.4, 1.6), None
        if clear and chance.happens(0.8):
            (word,) = chance.choices(clear, [_shortness(polygon) for polygon in clear])
            scale = chance.log_uniform(*text_height) / max(thickness(word), 1)
            scale = min(max(scale, 0.9 * max(size) / max(photo.image.shape)), 2.2)
            near = word.mean(0)
        angle = chance.gauss(0, 0.12) if chance.happens(0.7) else chance.uniform(-2, 2)
        view = photo.random_view(chance, size, scale, angle, near)
        if chance.happens(0.5):  # seen from aside
            skew, centre = np.eye(2) + 0.14 * chance.normal(2, 2).clip(-2, 2), size[::-1]
            view.matrix[:] = skew @ view.matrix
            view.matrix[:, 2] += (np.eye(2) - skew) @ centre / 2
        image, polygons = view.render(photo.image), view.polygons(photo)
        if chance.happens(0.2):  # out of focus
            image = cv2.GaussianBlur(image, (0, 0), chance.uniform(0.5, 1.4))
        return image, polygons, photo.unclear

    def _with_writing(self, chance: Chance, crop: Crop, number: int) -> Crop:
        """Synthetic text beside the real, so that the two kinds look alike."""
        assert self.synthesiser
        image, polygons, ignored = crop
        scene = self.synthesiser.write_on(surfaces.planes(image), chance, number, polygons)
        image, written, faint = _marked(scene)
        return image, polygons + written, ignored + faint

    def _sample(self, crop: Crop) -> dict:
        image, polygons, ignored = crop
        low, high = SMALLEST, 1.5 * self.text_height[1]
        groups: tuple[list, list] = ([], [])
        for polygon, skip in zip(polygons, ignored, strict=True):
            if in_view(polygon, image.shape):
                groups[bool(skip or not low < thickness(polygon) < high)].append(polygon)
        return coverage_sample(image, *groups)

    def _add_inset(self, chance: Chance, sample: dict) -> None:
        """Lay a scrap of another photo over a sample.

        A whole crop seldom has room to show a word small, or out of its usual surroundings.
        """
        whole = Box.of(self.size).over(STRIDE)
        height, width = (max(int(side * chance.uniform(0.2, 0.5)), 1) for side in whole.shape)
        x, y = chance.randint(0, whole.x1 - width), chance.randint(0, whole.y1 - height)
        cells = Box(x, y, x + width, y + height)
        image, polygons, ignored = self._real_crop(chance, cells.times(STRIDE).shape, INSET_HEIGHTS)
        inset = self._sample((_recolour(chance, image), polygons, ignored))
        sample["inputs"][:, *cells.times(STRIDE).slices] = inset["inputs"]
        sample["data_samples"][:, *cells.slices] = inset["data_samples"]

    def __getitem__(self, index: int) -> dict:
        chance = Chance(f"{self.seed} crop {index}")
        if self.synthesiser and self.print_fonts and chance.happens(PRINT):
            if chance.happens(sum(SCREENS.values())):
                (draw,) = chance.choices(list(SCREENS), list(SCREENS.values()))
                image, _, polygons, _ = screen(chance, self.print_fonts, self.size, draw)
            else:
                photos = self.synthesiser.photos
                image, polygons = printed_page(chance, self.print_fonts, photos, self.size)
            return self._sample((image, polygons, [False] * len(polygons)))
        if self.synthesiser and not chance.happens(self.real):
            crop = self._synthetic_crop(chance, index // 2)
        else:
            if chance.happens(self.distant):
                crop = self._distant_views(chance)
            else:
                crop = self._real_crop(chance, self.size, self.text_height)
                if self.synthesiser and chance.happens(0.2):
                    crop = self._with_writing(chance, crop, index // 2)
            crop = (_recolour(chance, crop[0]), *crop[1:]) if chance.happens(0.7) else crop
        if chance.happens(WIRES):
            add_wires(chance, crop[0])
        sample = self._sample(crop)
        for _ in range(chance.randint(1, 3) if chance.happens(self.insets) else 0):
            self._add_inset(chance, sample)
        return sample
