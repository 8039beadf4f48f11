"""Train a config, running first any of its stages that have no checkpoint."""

import sys

from ctrnet import CTRNetError
from ctrnet.engine.options import config_parser, load_config
from ctrnet.engine.stages import train


def main() -> None:
    parser = config_parser(__doc__)
    parser.add_argument(
        "--resume",
        nargs="?",
        const=True,
        metavar="CHECKPOINT",
        help="continue from this checkpoint, or the last one",
    )
    parser.add_argument("--amp", action="store_true", help="mixed precision, in bfloat16")
    parser.add_argument("--stage", help="run this stage alone: pan or structure")
    args = parser.parse_args()
    try:
        cfg = load_config(args)
        cfg.resume = args.resume or cfg.get("resume", False)
        print(train(cfg, args.amp, args.stage))
    except CTRNetError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
