"""The options that tools/train.py and tools/test.py share."""

import argparse
from pathlib import Path

from mmengine.config import Config, DictAction

from ctrnet.errors import blaming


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
    add("--launcher", choices=["none", "pytorch", "slurm", "mpi"], default="none")
    add("--local-rank", "--local_rank", help=argparse.SUPPRESS)
    return parser


def load_config(args: argparse.Namespace) -> Config:
    with blaming(args.config, "cannot read the config"):
        cfg = Config.fromfile(args.config)
    cfg.merge_from_dict(args.cfg_options)
    cfg.launcher = args.launcher
    cfg.work_dir = (
        args.work_dir or cfg.get("work_dir") or str(Path("work_dirs", Path(args.config).stem))
    )
    return cfg
