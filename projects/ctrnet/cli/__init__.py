"""The `ctrnet` command. Each sub-command imports what it needs only when it runs."""

import atexit
import gc
import importlib
import logging
import sys
from collections.abc import Sequence

from ctrnet.cli.arguments import build_parser
from ctrnet.errors import CTRNetError, printable


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    atexit.register(gc.freeze)  # a last search for garbage would add a tenth to a short run
    logger, handler = logging.getLogger("ctrnet"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    module, _, function = args.run.partition(":")
    try:
        return getattr(importlib.import_module(f"ctrnet.cli.{module}"), function)(args) or 0
    except CTRNetError as error:
        print(f"ctrnet: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("ctrnet: interrupted", file=sys.stderr)
        return 130
    finally:
        logger.removeHandler(handler)
