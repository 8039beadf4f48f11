"""Every option of the command line."""

import argparse
import math
from pathlib import Path
from typing import NoReturn


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def box(text: str) -> list[float]:
    values = [float(value) for value in text.split(",")]
    if (
        len(values) != 4
        or not math.isfinite(sum(values))
        or values[0] >= values[2]
        or values[1] >= values[3]
    ):
        raise argparse.ArgumentTypeError(f"{text!r} is not X0,Y0,X1,Y1 with X0 < X1 and Y0 < Y1")
    return values


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _erase(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run="erase:erase")
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="images, PDFs, or folders of them"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a folder, or one file (default: NAME.erased.EXT beside each input)",
    )

    add = parser.add_argument_group("what goes (default: all the text that is found)").add_argument
    add(
        "--polygons",
        metavar="FILE_OR_DIR",
        help="x1,y1,x2,y2,... on each line; folders match by stem",
    )
    add("--mask", metavar="FILE_OR_DIR", help="an image, white on text; folders match by stem")
    add("--invert-mask", action="store_true", help="the mask is black on text")
    add(
        "--box",
        type=box,
        action="append",
        metavar="X0,Y0,X1,Y1",
        help="erase only inside; may be repeated",
    )
    add(
        "--keep",
        type=box,
        action="append",
        metavar="X0,Y0,X1,Y1",
        help="change nothing inside; may be repeated",
    )

    add = parser.add_argument_group("PDFs (erased pages become images)").add_argument
    add("--pages", metavar="1,3-5,8-", help="erase only these; the others stay (default: all)")
    add("--dpi", type=positive, help="the resolution of the erased pages (default: 200)")

    add = parser.add_argument_group("networks").add_argument
    add(
        "--model",
        metavar="NAME_OR_FILE",
        help="lite (default), document (handwriting only), a weights file or a checkpoint",
    )
    add(
        "--detector",
        nargs="+",
        metavar=("NAME_OR_FILE", "CHECKPOINT"),
        help="pan_lite (default), a PAN trained here, an mmocr detector's name, "
        "or its config and checkpoint",
    )
    add("--fast", action="store_true", help="a quicker, less thorough search and fill")
    add("--device", help="cpu, cuda, cuda:1, ... (default: cuda if there is one)")

    add = parser.add_argument_group("what is written").add_argument
    add(
        "--format",
        type=str.lower,
        choices=["png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp", "heic", "avif"],
        help="default: each input's own",
    )
    add("--overwrite", action="store_true", help="replace files that exist")
    add(
        "--strip-metadata",
        action="store_true",
        help="drop EXIF, XMP, the ICC profile, DPI and text",
    )
    add(
        "--save-mask",
        action="store_true",
        help="also write NAME.mask.png: the pixels that may have changed",
    )
    add(
        "--save-polygons",
        action="store_true",
        help="also write NAME.polygons.txt, to edit and feed back",
    )
    add("--compare", action="store_true", help="also write NAME.compare.png: before and after")
    add(
        "--report",
        type=Path,
        metavar="FILE.jsonl",
        help="add a line per image: regions, time, error",
    )


def _ui(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run="ui:ui")
    add = parser.add_argument
    add("--port", type=positive, help="default: the first free one from 7860")
    add("--no-browser", action="store_true", help="only print the page's address")
    add("--device", help="as for erase")


def _output_folder(parser: argparse.ArgumentParser, contents: str) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help=f"gets {contents}"
    )


def _synth(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run="research:synth")
    add = parser.add_argument
    _output_folder(parser, "all_images, all_labels, all_gts and all_strokes")
    add("--backgrounds", nargs="+", required=True, metavar="DIR", help="folders of photos")
    add(
        "--fonts",
        nargs="+",
        required=True,
        metavar="DIR",
        help="folders of .ttf, .otf and .ttc files",
    )
    add("-n", "--count", type=positive, default=100, help="default: %(default)s")
    add("--size", type=positive, default=512, help="the side in pixels (default: %(default)s)")
    add("--seed", type=int, default=0, help="default: %(default)s")
    add("--overwrite", action="store_true", help="replace files that exist")


def _evaluate(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run="research:evaluate")
    add = parser.add_argument
    add("results", type=Path, metavar="RESULTS", help="a folder of erased images")
    add("labels", type=Path, metavar="LABELS", help="a folder of clean images with the same names")
    add("--json", action="store_true", help="print one JSON object")
    add(
        "--fid",
        nargs="?",
        const=True,
        default=False,
        metavar="WEIGHTS",
        help="add FID; the Inception weights are downloaded unless a file is given",
    )
    add(
        "--polygons",
        type=Path,
        metavar="DIR",
        help="add the recall, precision and F with which this text is still detected",
    )
    add("--detector", nargs="+", metavar=("NAME_OR_FILE", "CHECKPOINT"), help="as for erase")


def _convert(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run="research:convert")
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="CHECKPOINT.pth",
        help="the authors' file, or a training checkpoint",
    )
    add("target", type=Path, metavar="OUT.safetensors")
    add("--half", action="store_true", help="store convolutions in 16 bits")
    add("--overwrite", action="store_true", help="replace the file if it exists")


def _export(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run="research:export")
    add = parser.add_argument
    _output_folder(parser, "eraser.onnx and, if the model needs one, detector.onnx")
    add("--model", metavar="NAME_OR_FILE", help="default: lite")
    add("--detector", metavar="NAME_OR_FILE", help="default: pan_lite")
    add("--overwrite", action="store_true", help="replace files that exist")


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="ctrnet", description="Remove text from images and restore what was behind it."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary, define in (
        ("erase", "erase the text in images and PDFs", _erase),
        ("ui", "open a local page to see and correct the result", _ui),
        ("synth", "make training pairs", _synth),
        ("evaluate", "score erased images against clean ones", _evaluate),
        ("convert", "turn a checkpoint into a weights file", _convert),
        ("export", "write the networks as ONNX", _export),
    ):
        define(commands.add_parser(name, help=summary, description=summary))
    return parser
