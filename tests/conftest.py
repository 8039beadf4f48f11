import contextlib
import os
import shutil
from pathlib import Path

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import settings
from PIL import Image, ImageDraw

import ctrnet
from ctrnet.cli import main
from support import backdrop, sign

os.environ.setdefault("CUDA_VISIBLE_DEVICES", "")  # some tests compare results bit for bit
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ.setdefault("CTRNET_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session", autouse=True)
def empty_working_folder(tmp_path_factory):
    """So that no test passes thanks to a checkout's `data/`, which configs name relatively."""
    with contextlib.chdir(tmp_path_factory.mktemp("cwd")):
        yield


@pytest.fixture(scope="session")
def registered():
    ctrnet.register_all_modules()


@pytest.fixture(scope="session")
def pipeline(private_cache):
    from ctrnet.apis.runtime import load_pipeline

    return load_pipeline(device="cpu")


@pytest.fixture(scope="session")
def inferencer(private_cache):
    return ctrnet.TextRemovalInferencer(device="cpu", show_progress=False)


@pytest.fixture
def cli(capsys, pipeline):
    """Run the command line in this process; give its exit code, stdout and stderr."""

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def photo(tmp_path):
    sign().picture.save(path := tmp_path / "photo.png")
    return path


@pytest.fixture(scope="session")
def materials(tmp_path_factory):
    """Folders of backgrounds and fonts for the synthesiser."""
    root = tmp_path_factory.mktemp("materials")
    for name in ("backgrounds", "fonts"):
        (root / name).mkdir()
    for seed in range(3):
        backdrop((200, 260), seed).save(root / "backgrounds" / f"{seed}.jpg")
    for name in ("DejaVuSans-Bold.ttf", "DejaVuSerif.ttf"):
        shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf", name), root / "fonts")
    return {name: [str(root / name)] for name in ("backgrounds", "fonts")}


@pytest.fixture(scope="session")
def clipart(tmp_path_factory):
    """A folder with one drawing: a dark red disc on a transparent ground."""
    drawing, folder = Image.new("RGBA", (90, 60), (0, 255, 0, 0)), tmp_path_factory.mktemp("art")
    ImageDraw.Draw(drawing).ellipse((20, 10, 60, 50), (120, 0, 0))
    drawing.save(folder / "disc.png")
    return [str(folder)]


@pytest.fixture(scope="session")
def icon_fonts(tmp_path_factory):
    """A font with one icon, beside a lettered one and one at a code point that cannot be shaped."""
    pen, font = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0))
    pen.lineTo((500, 900))
    pen.lineTo((999, 0))
    pen.closePath()
    names = {0xE000: "tent", 0xE001: "circle-letter-a", 0xFE0F: "pyramid"}
    glyphs = dict.fromkeys([".notdef", *names.values()], pen.glyph())
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=1000)
    font.setupPost()
    font.save((folder := tmp_path_factory.mktemp("icons")) / "icons.ttf")
    return [str(folder)]


@pytest.fixture(scope="session")
def pairs(tmp_path_factory, materials):
    """A tiny data set in SCUT-EnsText's layout: 6 training pairs and 5 test pairs."""
    root = tmp_path_factory.mktemp("pairs")
    for seed, (split, count) in enumerate((("train", 6), ("test", 5))):
        options = ["--backgrounds", *materials["backgrounds"], "--fonts", *materials["fonts"]]
        assert (
            main(
                [
                    "synth",
                    "-o",
                    str(root / split),
                    f"-n{count}",
                    "--size=64",
                    f"--seed={seed}",
                    *options,
                ]
            )
            == 0
        )
    return root
