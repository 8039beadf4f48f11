"""Pictures, paths and configs that several tests use."""

import runpy
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="no reference data beside the checkout"
)


class Sign(NamedTuple):
    picture: Image.Image
    clean: Image.Image
    polygons: list

    def left(self, result, index=None):
        """The share of the text's contrast that is still in an RGB result."""
        image, clean = (np.asarray(x, float) for x in (self.picture, self.clean))
        ink = np.abs(image - clean).max(2) > 40
        if index is not None:
            ink &= region(self.polygons[index], ink.shape)
        return (
            np.abs(np.asarray(result, float) - clean)[ink].mean()
            / np.abs(image - clean)[ink].mean()
        )


def region(polygon, shape):
    (x0, y0), (x1, y1) = np.maximum(polygon[0], 0).astype(int), polygon[2].astype(int)
    inside = np.zeros(shape[:2], bool)
    inside[y0 : y1 + 1, x0 : x1 + 1] = True
    return inside


def backdrop(shape, seed=0):
    colours = np.random.default_rng(seed).integers(150, 230, (3, 3, 3), dtype=np.uint8)
    return Image.fromarray(colours).resize(shape[::-1], Image.Resampling.BICUBIC)


def sign(shape=(160, 240), words=(("COFFEE", 30, 20, 34), ("Open daily", 40, 100, 26))):
    """Dark words, each given as (text, x, y, size), on a smooth background."""
    clean = backdrop(shape)
    picture, polygons = clean.copy(), []
    draw = ImageDraw.Draw(picture)
    for text, x, y, size in words:
        style = {"font": ImageFont.load_default(size), "stroke_width": size // 30}
        draw.text((x, y), text, (20, 30, 60), **style)
        x0, y0, x1, y1 = draw.textbbox((x, y), text, **style)
        polygons.append(np.array([[x0 - 1, y0 - 1], [x1, y0 - 1], [x1, y1], [x0 - 1, y1]], float))
    return Sign(picture, clean, polygons)


class Worksheet(NamedTuple):
    filled: np.ndarray
    blank: np.ndarray


def worksheet(ink=(30, 45, 160)):
    """Printed sums, with strokes of a pen in the blanks and one through the print."""
    page = Image.new("RGB", (1600, 1200), (236, 233, 226))
    draw = ImageDraw.Draw(page)
    for row, text in enumerate(("1. Add 27 + 15 =", "2. Take 40 - 18 =", "3. Circle the noun.")):
        draw.text((80, 120 + 320 * row), text, (25, 25, 25), ImageFont.load_default(100))
        draw.line((960, 220 + 320 * row, 1500, 220 + 320 * row), (25, 25, 25), 5)
    blank, t = page.reduce(4), np.linspace(0, 1, 200)
    loops = 1000 + 380 * t - 42 * np.sin(31 * t), 150 + (50 + 14 * np.sin(9 * t)) * np.cos(31 * t)
    tick = 1050 + 330 * t, 590 - 300 * np.hypot(t - 0.25, 0.04) ** 0.9
    ring = 790 + (170 + 25 * t) * np.cos(7 * t), 820 + (85 + 20 * t) * np.sin(7 * t + 0.2)
    for x, y in (loops, tick, ring):
        draw.line(list(zip(x, y, strict=True)), ink, 8, "curve")
    return Worksheet(np.array(page.reduce(4)), np.array(blank))


def rectangle(x0, y0, x1, y1):
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], float)


def pixels(path):
    return np.asarray(Image.open(path))


def tiny(config, data_root, work_dir, steps=2):
    """A config at a small width, with no downloads, that takes a few steps in each stage."""
    from mmengine import Config

    cfg = Config.fromfile(ROOT / "configs" / config)
    widths = {
        "structure_generator": {"channels": 4},
        "context_encoder": {"channels": 16, "dense_blocks": 1, "teacher_channels": 24},
        "encoder_decoder": {"channels": 16},
        "lgcm": {"channels": 16, "heads": 2},
    }
    for part, options in widths.items():
        if cfg.model.generator[part]:
            cfg.model.generator[part].update(options)
    if spade := cfg.model.generator.lgcm.res_spade:
        spade.update(context_channels=16, hidden=8)
    helpers = {
        "align": {"teacher": "mobilenetv3_small_100"},
        "perceptual": {"vgg": "vgg11"},
        "style": {"vgg": "vgg11"},
    }
    for name, options in helpers.items():
        if cfg.model.losses[name]:
            cfg.model.losses[name].update(options, pretrained=False)
    cfg.merge_from_dict(
        {
            "data_root": str(data_root),
            "work_dir": str(work_dir),
            "model.discriminator.channels": 4,
            "model.erasing.min_window": 64,
            "model.test_cfg": {"polygons": ["given"], "outputs": ["com"]},
            "train_dataloader.num_workers": 0,
            "train_dataloader.dataset.size": (64, 64),
            "train_cfg.max_iters": steps,
            "default_hooks.checkpoint.interval": 2,
            "log_level": "WARNING",
            "log_processor.window_size": 1,
            "default_hooks.logger.interval": 1,
            "stages.pan.model.backbone.pretrained": False,
            "stages.pan.model.neck.conv_out": 8,
            "stages.pan.model.det_head": {"in_channels": [8] * 4, "hidden_dim": 8},
            "stages.pan.train_dataloader.batch_size": 2,
        }
    )
    if cfg.train_dataloader.dataset.rtv_cache:
        cfg.train_dataloader.dataset.rtv_cache = str(Path(data_root, "rtv"))
    return cfg


def tool(name, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "tools" / name), run_name="__main__")
