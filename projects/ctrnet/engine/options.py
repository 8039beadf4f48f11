"""The options that tools/train.py and tools/test.py share."""

import argparse
from pathlib import Path

from mmengine.config import Config, DictAction

from ctrnet.errors import blaming
from ctrnet.io.weights import locate, read_config


def config_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("config")
    add("--work-dir", help="for logs and checkpoints (default: work_dirs/CONFIG_NAME)")
    add(
        "--cfg-options",
        nargs="+",
        action=DictAction,
        default={},
        metavar="KEY=VALUE",
        help="override entries of the config",
    )
    add(
        "--generator-of",
        metavar="WEIGHTS",
        help="build the generator that these weights were saved with, in place of the config's",
    )
    add("--launcher", choices=["none", "pytorch", "slurm", "mpi"], default="none")
    add("--local-rank", "--local_rank", help=argparse.SUPPRESS)
    return parser


def load_config(args: argparse.Namespace) -> Config:
    with blaming(args.config, "cannot read the config"):
        cfg = Config.fromfile(args.config)
    if args.generator_of:
        saved = read_config(locate(args.generator_of))
        with blaming(args.generator_of, "these are not an eraser's weights"):
            cfg.model.generator = saved["generator"]
    cfg.merge_from_dict(args.cfg_options)
    cfg.launcher = args.launcher
    cfg.work_dir = (
        args.work_dir or cfg.get("work_dir") or str(Path("work_dirs", Path(args.config).stem))
    )
    return cfg
