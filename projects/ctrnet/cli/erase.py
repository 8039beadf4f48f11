"""`ctrnet erase`."""

import json
import sys
import threading
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from ctrnet.apis.batch import Outcome, Saving, check_paging, run_jobs
from ctrnet.apis.choices import Choices
from ctrnet.apis.jobs import plan_jobs, share
from ctrnet.apis.runtime import cores, load_pipeline, settings_of
from ctrnet.errors import CTRNetError, blaming, printable
from ctrnet.io.paging import Paging
from ctrnet.io.weights import DEFAULT_MODEL

MAX_WORKERS = 4  # each holds an image in memory


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _say(text: str, error: bool = False) -> None:
    """Print above the progress bar, in whatever encoding the terminal has."""
    shown = printable(text)
    stream = sys.stderr if error else sys.stdout
    tqdm.write(shown.encode(stream.encoding, "backslashreplace").decode(stream.encoding), stream)


def _announce(outcome: Outcome, sought: Callable[[], str]) -> None:
    job = outcome.job
    if outcome.error:
        _say(f"ctrnet: {outcome.error}", error=True)
    elif outcome.status == "skipped":
        _say(
            f"{job.source}: skipped, as {job.output} exists; use --overwrite to replace it",
            error=True,
        )
    elif outcome.regions:
        _say(f"{job.source}: erased {_count(outcome.regions, 'region')} -> {job.output}")
    else:
        _say(f"{job.source}: no {sought()} found -> {job.output}")


def _record(path: Path, outcome: Outcome | None) -> None:
    """Add a line in one write, so that ranks can share the file. None only checks the path."""
    with blaming(path, "cannot write the report"):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab", buffering=0) as file:
            if outcome:
                entry = {
                    "input": str(outcome.job.source),
                    "output": None if outcome.error else str(outcome.job.output),
                    "status": outcome.status,
                    "regions": outcome.regions,
                    "seconds": round(outcome.seconds, 4),
                    "error": outcome.error,
                }
                file.write(f"{json.dumps(entry)}\n".encode())


def erase(args: Namespace) -> int:
    choices = Choices(args.polygons, args.mask, args.invert_mask, args.box, args.keep)
    paging = Paging(args.pages, args.dpi)
    saving = Saving(**{name: getattr(args, name) for name in Saving.__annotations__})
    everything = plan_jobs(args.inputs, args.output, args.format)
    if not any(job.source.exists() for job in everything):
        raise CTRNetError(f"{everything[0].source}: no such file or folder")
    check_paging(everything, paging)
    if args.report:
        if args.report.suffix.lower() not in (".jsonl", ".json", ".ndjson", ".log"):
            raise CTRNetError(f"{args.report}: the report's name must end in .jsonl")
        _record(args.report, None)
    jobs = share(everything)
    workers = max(min(cores(), MAX_WORKERS, len(jobs)), 1)
    model = args.model or DEFAULT_MODEL
    sought = cache(lambda: "handwriting" if settings_of(model, None).whole_page else "text")
    networks = model, args.detector, args.device
    load = partial(load_pipeline, *networks, threads=cores() // workers, fast=args.fast)
    warnings.filterwarnings("ignore", module="PIL")  # what matters of them is raised as an error

    tqdm.set_lock(threading.RLock())  # its own lock starts a second Python process
    totals, regions = Counter[str](), 0
    pages = tqdm(unit=" pages", leave=False, delay=1, disable=None)
    outcomes = run_jobs(load, jobs, choices, paging, saving, workers, pages.update)
    with pages, closing(outcomes):
        for outcome in tqdm(
            outcomes, total=len(jobs), unit="image", leave=False, disable=len(jobs) < 2 or None
        ):
            totals[outcome.status] += 1
            regions += outcome.regions
            _announce(outcome, sought)
            if args.report:
                _record(args.report, outcome)
    if len(jobs) > 1:
        lacking = sought() if totals["no text"] else ""
        others = {"no text": f"without {lacking}", "skipped": "skipped", "error": "failed"}
        notes = "".join(f"; {totals[key]} {words}" for key, words in others.items() if totals[key])
        _say(f"Erased {_count(regions, 'region')} in {_count(totals['erased'], 'image')}{notes}.")
    # Skipping is how a batch resumes; for one named file it means that nothing asked for was done.
    refused = totals["skipped"] and len(everything) == 1 and not Path(args.inputs[0]).is_dir()
    return int(bool(totals["error"] or refused))
