"""`ctrnet synth`, `evaluate`, `convert` and `export`."""

import json
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from ctrnet.errors import CTRNetError
from ctrnet.io.files import write_bytes
from ctrnet.io.weights import DEFAULT_DETECTOR, DEFAULT_MODEL


def _check_free(paths: Iterable[Path], args: Namespace) -> None:
    for path in paths:
        if path.exists() and not args.overwrite:
            raise CTRNetError(f"{path}: exists already; use --overwrite to replace it")


def synth(args: Namespace) -> None:
    from ctrnet.datasets.synthesis import Synthesiser
    from ctrnet.io.encoding import encode_png
    from ctrnet.io.polygons import format_polygons

    def paths(number: int) -> list[Path]:
        kinds = {"all_images": "png", "all_labels": "png", "all_strokes": "png", "all_gts": "txt"}
        return [args.output / folder / f"{number:06}.{suffix}" for folder, suffix in kinds.items()]

    _check_free((path for number in range(args.count) for path in paths(number)), args)
    heights = (10, max(args.size / 6, 24))
    synthesiser = Synthesiser(
        args.backgrounds, args.fonts, (args.size, args.size), heights, seed=args.seed
    )
    for number in tqdm(range(args.count), unit="pair", leave=False, disable=None):
        scene = synthesiser.scene(number)
        files = [
            *map(encode_png, (scene.image, scene.label, scene.strokes * 255)),
            format_polygons(scene.polygons),
        ]
        for path, data in zip(paths(number), files, strict=True):
            write_bytes(path, data)
    print(f"Wrote {args.count} pairs to {args.output}")


def evaluate(args: Namespace) -> None:
    from ctrnet.apis.runtime import load_detector
    from ctrnet.evaluation.folders import score_folders
    from ctrnet.evaluation.scorer import Scorer

    detector = load_detector(args.detector or DEFAULT_DETECTOR) if args.polygons else None
    figures = score_folders(Scorer(args.fid, detector), args.results, args.labels, args.polygons)
    print(
        json.dumps(figures)
        if args.json
        else "\n".join(f"{k:<10}{v:.6g}" for k, v in figures.items())
    )


def convert(args: Namespace) -> None:
    _check_free([args.target], args)
    from ctrnet.models import official

    official.convert(args.source, args.target, args.half)
    print(f"Wrote {args.target}")


def export(args: Namespace) -> None:
    from ctrnet.apis.runtime import settings_of

    model = args.model or DEFAULT_MODEL
    targets = {args.output / "eraser.onnx": model}
    if not settings_of(model, args.detector).whole_page:
        targets[args.output / "detector.onnx"] = args.detector or DEFAULT_DETECTOR
    _check_free(targets, args)
    from ctrnet.apis import export

    for path, weights in targets.items():
        export.export(weights, path)
        print(f"Wrote {path}")
