"""`ctrnet ui`."""

import os
import signal
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec

from ctrnet.errors import CTRNetError

STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def _stop(*_: object) -> None:
    for stop in STOPS:  # a second Ctrl-C must not cut the clearing up short
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def ui(args: Namespace) -> None:
    if not find_spec("gradio"):
        raise CTRNetError('the page needs Gradio; in ctrnet\'s folder, run: pip install ".[ui]"')
    from ctrnet.ui.server import private_folder, start

    for stop in STOPS:
        signal.signal(stop, _stop)
    with private_folder() as folder, suppress(KeyboardInterrupt):
        address = start(folder, args.port, args.device)
        print(f"The page is at {address}\nCtrl-C stops it, and deletes its files.", flush=True)
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while True:
            time.sleep(1)
    os._exit(0)  # a network that is still running would write new files, or crash a normal exit
