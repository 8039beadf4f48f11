"""Score a checkpoint on a config's test set."""

import json
import sys
from pathlib import Path

from mmengine.dist import is_main_process

from ctrnet import CTRNetError
from ctrnet.engine.options import config_parser, load_config
from ctrnet.engine.stages import test


def main() -> None:
    parser = config_parser(__doc__)
    parser.add_argument("checkpoint", help="a checkpoint, a weights file or a shipped model's name")
    parser.add_argument("--out", type=Path, help="also write the figures to this JSON file")
    args = parser.parse_args()
    try:
        figures = test(load_config(args), args.checkpoint)
    except CTRNetError as error:
        sys.exit(str(error))
    if args.out and is_main_process():
        args.out.write_text(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
