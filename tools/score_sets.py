"""Erase the sets of `draw_sets.py`, and print what text is left and what else is harmed."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from peer import Peer

from ctrnet.apis.runtime import cores, load_pipeline
from ctrnet.evaluation.pages import differs
from ctrnet.io.frames import Frame
from ctrnet.io.images import read_rgb

COLUMNS = "PSNR", "text left, %", "text wrong, %", "lines wrong, %"
BEST_PSNR = 60  # an exact result would count without limit


def scores(erase: Callable[[np.ndarray], np.ndarray], path: Path) -> list[float]:
    """The `COLUMNS`. Lines are icons and rules; text is left if it is wrong and has not moved."""
    image, label, ground = (
        read_rgb(path.parent.with_name(layer) / path.name)
        for layer in ("all_images", "all_labels", "all_grounds")
    )
    result, text = erase(image), differs(image, label)
    wrong, same = differs(result, label), ~differs(result, image)
    cases = (wrong & same, text), (wrong, text), (wrong, differs(label, ground))
    shares = [100 * (fault & kind).sum() / max(kind.sum(), 1) for fault, kind in cases]
    return [min(cv2.PSNR(result, label), BEST_PSNR), *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--detector", help="weights, in place of the shipped ones")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--peer", action="store_true", help="score the benchmark's peer instead")
    args = parser.parse_args()
    pipeline = load_pipeline(detector=args.detector, fast=args.fast)

    def ours(image: np.ndarray) -> np.ndarray:
        return pipeline(Frame(image, "RGB")).frame.pixels

    erase = Peer(cores()).erase if args.peer else ours
    print(" " * 12 + "".join(f"{name:>18}" for name in COLUMNS))
    for folder in sorted(args.sets.glob("*/all_images")):
        means = np.mean([scores(erase, path) for path in folder.glob("*.png")], 0)
        print(f"{folder.parent.name:<12}" + "".join(f"{mean:18.1f}" for mean in means))


if __name__ == "__main__":
    main()
