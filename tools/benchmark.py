"""Time ctrnet and its peers in turn, and print the ratios. Needs `pip install ".[benchmark]"`."""

import argparse
import copy
import itertools
import platform
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

import cv2
import numpy as np
from peer import Peer
from PIL import Image, ImageDraw, ImageFont

import ctrnet
from ctrnet.apis.runtime import cores
from ctrnet.io.files import IMAGE_SUFFIXES, find_files

Work = Mapping[str, Callable[[], object]]  # the first entry is the peer


def race(
    title: str, work: Work, rounds: int, per: int | list[int] = 1, also: Sequence[str] = ()
) -> None:
    """Print each entry's median time. They take turns, so that a busy spell hits all alike.

    Args:
        per: The items in one call, for all entries or for each.
        also: Entries besides the first to compare speeds with.
    """
    times: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds):
        for (name, function), items in zip(work.items(), np.resize(per, len(work)), strict=True):
            start = time.perf_counter()
            function()
            times[name].append((time.perf_counter() - start) / items)
    medians = {name: statistics.median(values) for name, values in times.items()}
    print(title)
    peers = [next(iter(work)), *also]
    for name, median in medians.items():
        ratios = ", ".join(f"{medians[peer] / median:.2f}x {peer}" for peer in peers)
        print(f"  {name:<28}{1000 * median:10.1f} ms   {ratios}", flush=True)


def quietly(*arguments: object) -> Callable[[], subprocess.CompletedProcess]:
    return lambda: subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, check=True
    )


class Benchmark:
    def __init__(
        self, images: Sequence[Path], scratch: Path, rounds: int, weights: str | None
    ) -> None:
        self.scratch, self.rounds, self.weights = scratch, rounds, weights
        self.photos = [np.asarray(cv2.imread(str(path))) for path in images]
        self.squares = [
            cv2.resize(p, (512, 512), interpolation=cv2.INTER_AREA) for p in self.photos
        ]

    @cached_property
    def peer(self) -> Peer:
        return Peer(cores())

    def api(self) -> None:
        import torch
        from spandrel.architectures.LaMa import LaMa

        def over_all(function: Callable) -> Callable[[], object]:
            function(self.squares[0])  # warm up
            return lambda: [function(square) for square in self.squares]

        lama = torch.inference_mode()(LaMa(in_nc=4).eval())
        inputs = torch.rand(1, 3, 512, 512), torch.rand(1, 1, 512, 512).round()
        lama(*inputs)
        work = {
            "RapidOCR + Telea": over_all(self.peer.erase),
            "ctrnet": over_all(ctrnet.TextRemovalInferencer(device="cpu")),
            "ctrnet, fast": over_all(ctrnet.TextRemovalInferencer(device="cpu", fast=True)),
            "LaMa's network alone": lambda: [lama(*inputs) for _ in range(2)],
        }
        items = [len(self.squares)] * 3 + [2]
        race("Detect and erase a 512x512 photo, warm", work, self.rounds, items, [*work][-1:])

    def startup(self) -> None:
        cv2.imwrite(str(photo := self.scratch / "photo.jpg"), self.squares[0])
        erase = quietly("-m", "ctrnet", "erase", photo, "--overwrite")
        erase()
        work = {
            "import torch": quietly("-c", "import torch"),
            "ctrnet erase photo.jpg": erase,
            "ctrnet --help": quietly("-m", "ctrnet", "--help"),
        }
        race("Whole commands", work, self.rounds)

    def _saved(self, images: Iterator[np.ndarray]) -> list[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for index, image in enumerate(images):
            cv2.imwrite(str(folder / f"{index}.jpg"), image)
        return sorted(folder.iterdir())

    def _command(self, source: Path) -> object:
        return quietly("-m", "ctrnet", "erase", source, "-o", self.scratch, "--overwrite")()

    def folder(self) -> None:
        paths = self._saved(itertools.islice(itertools.cycle(self.photos), 500))
        self.peer.erase(self.squares[0])
        with ThreadPoolExecutor(cores()) as pool:
            erase = partial(self.peer.erase_file, folder=self.scratch)
            work = {
                "RapidOCR + Telea, warm": lambda: list(pool.map(erase, paths)),
                "ctrnet erase, with start-up": lambda: self._command(paths[0].parent),
            }
            race("A folder of 500 photos, per photo", work, self.rounds, len(paths))

    def large(self) -> None:
        noise = np.random.default_rng(0).normal(0, 2, (3000, 4000, 3)).astype(np.float32)
        paths = self._saved(
            cv2.add(
                cv2.resize(p, (4000, 3000), None, 0, 0, cv2.INTER_CUBIC), noise, dtype=cv2.CV_8U
            )
            for p in self.photos[:: len(self.photos) // 8 + 1]
        )
        erase = ctrnet.TextRemovalInferencer(device="cpu")
        self.peer.erase(self.squares[0])
        script, out = Path(__file__).with_name("peer.py"), self.scratch
        work = {
            "RapidOCR + Telea": lambda: list(
                map(self.peer.erase_file, paths, itertools.repeat(out))
            ),
            "ctrnet": lambda: [erase(path, out_dir=out, overwrite=True) for path in paths],
        }
        race("A 12 MP photo, from file to file, warm", work, self.rounds, len(paths))
        commands = {
            "RapidOCR + Telea": lambda: [quietly(script, path, out)() for path in paths],
            "ctrnet erase": lambda: [self._command(path) for path in paths],
        }
        race("The same as whole commands", commands, self.rounds, len(paths))

    def dense(self) -> None:
        """A page of the licence's text, as a PDF viewer, a JPEG and a scanner give it."""
        text = " ".join((Path(__file__).parents[1] / "LICENSE").read_text().split())
        page, font = Image.new("RGB", (1654, 2339), "white"), ImageFont.load_default(28)
        ImageDraw.Draw(page).text((140, 140), "\n".join(textwrap.wrap(text, 100)[:54]), 0, font)
        drawn, noise = np.array(page), np.random.default_rng(0).normal(15, 3, (2339, 1654, 1))
        pictures = {
            "drawn": drawn,
            "JPEG": cv2.imdecode(cv2.imencode(".jpg", drawn)[1], cv2.IMREAD_COLOR),
            "scanned": (0.85 * cv2.GaussianBlur(drawn, (0, 0), 0.8) + noise).astype(np.uint8),
        }
        tools = {
            "RapidOCR + Telea": self.peer.erase,
            "ctrnet": ctrnet.TextRemovalInferencer(device="cpu"),
        }
        for erase in tools.values():
            erase(self.squares[0])
        for kind, picture in pictures.items():
            work = {name: partial(erase, picture) for name, erase in tools.items()}
            race(f"An A4 page of print at 200 dpi, {kind}, warm", work, self.rounds)

    def page(self) -> None:
        """The demo worksheet, repeated so that no part of the page is blank."""
        sheet = np.asarray(cv2.imread(str(Path(__file__).parents[1] / "demo/worksheet.jpg")))
        page = Image.fromarray(np.tile(sheet, (5, 3, 1))[:2339, :1654, ::-1])
        erase = ctrnet.TextRemovalInferencer("document", device="cpu")
        work: dict[str, Callable[[], object]] = {"warm, in Python": lambda: erase(np.array(page))}
        for path in (self.scratch / "page.jpg", self.scratch / "page.pdf"):
            page.save(path, resolution=200)
            work[f"ctrnet erase {path.name}"] = quietly(
                "-m", "ctrnet", "erase", path, "--model", "document", "--overwrite"
            )
        race("Handwriting on an A4 page at 200 dpi", work, self.rounds)

    def sizes(self) -> None:
        """On collages of the photos, so that the text grows with the pixels. Linux only."""
        print("The whole command by image size")
        script = "import sys, ctrnet.cli as c; c.main(sys.argv[1:])\n"
        script += "print(open('/proc/self/status').read())"
        cells = itertools.cycle([cv2.resize(photo, (1000, 750)) for photo in self.photos])
        for rows, columns in ((1, 1), (2, 2), (4, 4), (5, 7), (8, 8), (27, 1)):
            collage = np.vstack(
                [np.hstack([next(cells) for _ in range(columns)]) for _ in range(rows)]
            )
            cv2.imwrite(str(path := self.scratch / "collage.jpg"), collage)
            start = time.perf_counter()
            status = quietly("-c", script, "erase", path, "--overwrite")().stdout
            seconds, peak = time.perf_counter() - start, int(status.split(b"VmHWM:")[1].split()[0])
            print(
                f"  {columns * 1000}x{rows * 750}: {seconds:.1f} s, {peak // 1024} MB", flush=True
            )

    def paper(self) -> None:
        import torch

        from ctrnet.erasing.eraser import Eraser
        from ctrnet.models.graphs import EraserGraph

        if not self.weights:
            print("The paper's network needs --paper-weights")
            return
        model = ctrnet.load_model(self.weights)
        plain = EraserGraph(model.generator, blend=False).to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]
        tuned = copy.deepcopy(plain).tuned()
        word = np.array([[100, 200], [400, 200], [400, 280], [100, 280]], float)
        inputs = Eraser(tuned.run, model.settings).inputs(self.squares[0], [word])
        eager = torch.inference_mode()(
            lambda: plain(**{k: torch.from_numpy(v) for k, v in inputs.items()})
        )
        agreement = cv2.PSNR(eager()[0].numpy().ravel(), tuned.run(**inputs)[0].ravel(), 1)
        work = {"plain float32": eager, "as ctrnet erase runs it": lambda: tuned.run(**inputs)}
        race(
            f"The paper's network at 512x512; outputs agree to {agreement:.1f} dB",
            work,
            self.rounds,
        )


def main() -> None:
    parts = ["api", "startup", "folder", "large", "dense", "page", "sizes", "paper"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="+", help="folders of photos with text")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--paper-weights", help="from `ctrnet convert`")
    args = parser.parse_args()
    cpuinfo = Path("/proc/cpuinfo")
    processor = (
        cpuinfo.read_text().partition("model name")[2].split("\n")[0].strip("\t: ")
        if cpuinfo.exists()
        else ""
    )
    print(f"{processor or platform.processor()}, {cores()} cores, {platform.system()}")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(
            find_files(args.images, IMAGE_SUFFIXES), Path(scratch), args.rounds, args.paper_weights
        )
        for part in args.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
