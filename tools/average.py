"""Average checkpoints of one network into a weights file, which is steadier than any of them."""

import argparse
import sys
from pathlib import Path

from ctrnet import CTRNetError
from ctrnet.io.weights import locate, read_weights, write_weights


def average(target: Path, shares: list[tuple[Path, float]], half: bool) -> None:
    """Write the weighted mean of files whose shares sum to 1. Counters are the first file's."""
    if target.exists():
        raise CTRNetError(f"{target}: exists already")
    config, first = read_weights(shares[0][0])
    total = {key: 0.0 * value.float() for key, value in first.items() if value.is_floating_point()}
    for path, share in shares:
        other, state = read_weights(path)
        if other != config:
            raise CTRNetError(f"{path}: not the same network as {shares[0][0]}")
        for key, value in total.items():
            value += share * state[key].float()
    write_weights(target, config, first | total, half)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("target", type=Path, metavar="OUT.safetensors")
    add("checkpoints", nargs="+", metavar="CHECKPOINT", help="files, or names of shipped weights")
    add("--start", help="the weights that the run began with, to mix back in")
    add("--share", type=float, default=1 / 3, help="of --start in the result (default: a third)")
    add("--half", action="store_true", help="store convolutions in 16 bits")
    args = parser.parse_args()
    if not 0 <= args.share <= 1:
        parser.error("--share must be from 0 to 1")
    try:
        start = [(locate(args.start), args.share)] if args.start else []
        each = (1 - args.share if start else 1) / len(args.checkpoints)
        average(args.target, [(locate(name), each) for name in args.checkpoints] + start, args.half)
    except CTRNetError as error:
        sys.exit(str(error))
    print(f"Wrote {args.target}")


if __name__ == "__main__":
    main()
