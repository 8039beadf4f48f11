"""Have Chromium draw test sets that share no code with training: panels, toolbars and captions.

Each set is written with its text (`all_images`), without it (`all_labels`), and without its icons
and rules too (`all_grounds`). Needs `pip install ".[dev]"` and Chromium.
"""

import argparse
import base64
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import skimage.data
from playwright.sync_api import sync_playwright

from ctrnet.datasets.icons import LETTERED

COUNT, WIDTH, HEIGHT = 24, 600, 400
WORDS = (
    "Home Search Settings Inbox OK Go 3 12 24 4.99 2019 Save Share Profile Cart Map Edit New Menu "
    "Photos Total never river Maria quickly the of 首页 设置 我的 消息 购物车 新"
)
FONTS = ["Liberation Sans", "Liberation Serif", "Liberation Mono", "DejaVu Sans", "DejaVu Serif"]
THEMES = [("#fff", "#222"), ("#1e1e24", "#eee"), ("#f3f0e8", "#345"), ("#1565c0", "#fff")]
PHOTOS = ["chelsea.png", "coffee.png", "rocket.jpg", "gravel.png", "brick.png", "ihc.png"]
STYLE = """body {margin: 0; height: 100vh; overflow: hidden; white-space: nowrap}
b {font-weight: inherit} p {display: flex; gap: 1.2em; margin: 1em} td {padding: .2em .5em}
span {display: flex; gap: .45em; align-items: center} table {border-collapse: collapse; margin: 1em}
svg {width: 1.25em; height: 1.25em; flex: none}"""
LAYERS = {
    "all_images": "",
    "all_labels": "b {visibility: hidden}",
    "all_grounds": "b, svg {visibility: hidden} * {border-color: transparent !important}",
}


def words(chance: Random, most: int = 1) -> str:
    return f"<b>{' '.join(chance.choices(WORDS.split(), k=chance.randint(1, most)))}</b>"


def screen(chance: Random, content: str) -> str:
    (ground, ink), size = chance.choice(THEMES), chance.choice([13, 15, 18, 24, 30, 40])
    look = f"background: {ground}; color: {ink}; font: {size}px {chance.choice(FONTS)}"
    return f"<body style='{look}'>{content}"


def panel(chance: Random) -> str:
    rule = (
        f"border: {chance.choice([1, 1, 2])}px {chance.choice(['solid', 'solid', 'dashed'])} #888"
    )
    looks = ["", "", f"background: #{chance.randrange(4096):03x}5"]

    def cell() -> str:
        return f"<td style='{rule}; {chance.choice(looks)}'>{words(chance, 2)}"

    rows = ("<tr>" + "".join(cell() for _ in range(4)) for _ in range(chance.randint(4, 9)))
    return screen(chance, f"<table>{''.join(rows)}</table>")


def toolbars(icons: list[Path], chance: Random) -> str:
    def row() -> str:
        look = chance.choice(["", "flex-direction: column", "border: 1px solid; padding: .3em"])
        named = chance.random() < 0.75
        items = (chance.choice(icons).read_text() + named * words(chance) for _ in range(14))
        return "<p>" + "".join(f"<span style='{look}'>{item}</span>" for item in items)

    return screen(chance, "".join(row() for _ in range(12)))


def over_photo(chance: Random, sizes: tuple[int, int], look: str, content: str) -> str:
    photo = base64.b64encode(Path(skimage.data.data_dir, chance.choice(PHOTOS)).read_bytes())
    font = f"{chance.choice([400, 700])} {chance.randint(*sizes)}px {chance.choice(FONTS)}"
    return (
        f"<body style='background: url(data:;base64,{photo.decode()}) center / cover'>"
        f"<div style='position: absolute; color: #fff; font: {font}; {look}'>{content}"
    )


def subtitle(chance: Random) -> str:
    edge = chance.choice(["text-shadow: 2px 2px 2px #000", "-webkit-text-stroke: 3px #000"])
    look = f"bottom: 6%; width: 100%; text-align: center; paint-order: stroke; {edge}"
    return over_photo(chance, (18, 36), look, f"{words(chance, 6)}<br>{words(chance, 5)}")


def credit(chance: Random) -> str:
    corner = f"{chance.choice(['top', 'bottom'])}: 2%; {chance.choice(['left', 'right'])}: 2%"
    return over_photo(chance, (11, 18), corner, f"<b>© </b>{words(chance, 4)}")


def watermark(chance: Random) -> str:
    look = f"left: 15%; top: 35%; rotate: {chance.choice([0, -20, -35])}deg"
    opacity = chance.uniform(0.3, 0.6)
    return over_photo(chance, (30, 80), f"{look}; opacity: {opacity}", words(chance, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("icons", type=Path, help="a folder of SVG icons")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    icons = [path for path in sorted(args.icons.glob("*.svg")) if not LETTERED.search(path.stem)]
    if not icons or args.out.exists():
        parser.error(f"{args.out} exists already" if icons else f"no icons in {args.icons}")
    kinds: dict[str, Callable[[Random], str]] = {
        "panels": panel,
        "toolbars": partial(toolbars, icons),
        "subtitles": subtitle,
        "credits": credit,
        "watermarks": watermark,
    }
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        for name, draw in kinds.items():
            for number in range(COUNT):
                page.set_content(f"<!doctype html>{draw(Random(f'{args.seed} {name} {number}'))}")
                for layer, hidden in LAYERS.items():
                    target = args.out / name / layer / f"{number:02}.png"
                    page.screenshot(path=target, style=STYLE + hidden)


if __name__ == "__main__":
    main()
