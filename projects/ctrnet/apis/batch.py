"""Erasing files: read, erase, write, and carry on past a bad one."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctrnet.apis.choices import Choices
from ctrnet.apis.jobs import Job
from ctrnet.erasing.pipeline import Erased, Pipeline
from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.encoding import encode, encode_png
from ctrnet.io.files import FORMATS, write_bytes
from ctrnet.io.frames import Frame
from ctrnet.io.images import Picture, check_header, open_picture
from ctrnet.io.polygons import format_polygons


@dataclass(frozen=True)
class Saving:
    overwrite: bool = False
    strip_metadata: bool = False
    save_mask: bool = False
    save_polygons: bool = False
    compare: bool = False


class Outcome(NamedTuple):
    job: Job
    status: str  # "erased", "no text", "skipped" (its result exists) or "error"
    regions: int = 0
    seconds: float = 0.0
    error: str | None = None


class Page(NamedTuple):
    before: Frame
    erased: Erased

    def side_by_side(self) -> np.ndarray:
        """(H, 2W, 3) uint8 RGB."""
        return np.hstack([self.before.shown_on(255), self.erased.frame.shown_on(255)])


def _extras(job: Job, saving: Saving, number: int, page: Page) -> dict[Path, bytes]:
    prefix, files = f"page{number}." if number > 1 else "", {}
    if saving.save_mask:
        files[job.beside(f"{prefix}mask.png")] = encode_png(page.erased.mask)
    if saving.save_polygons:
        files[job.beside(f"{prefix}polygons.txt")] = format_polygons(page.erased.polygons)
    if saving.compare:
        files[job.beside(f"{prefix}compare.png")] = encode_png(page.side_by_side())
    return files


def erase_pages(
    pipeline: Pipeline, picture: Picture, name: Path, choices: Choices
) -> Iterator[Page]:
    for frame in picture.frames:
        yield Page(frame, pipeline(frame, choices.select(name, frame.pixels.shape)))


def save(job: Job, picture: Picture, pages: Iterable[Page], saving: Saving) -> int:
    """Write a job's files, and return the count of regions."""
    named = FORMATS.get(job.output.suffix.lower())
    format = picture.format if named in (None, FORMATS.get(job.source.suffix.lower())) else named
    format = "PNG" if format in (None, "GIF") else str(format)
    files: dict[Path, bytes] = {}
    regions = 0

    def frames() -> Iterator[Frame]:
        nonlocal regions
        for number, page in enumerate(pages, 1):
            files.update(_extras(job, saving, number, page))
            regions += len(page.erased.polygons)
            yield page.erased.frame

    with blaming(job.source, "cannot erase it"):
        result = encode(frames(), format, format == picture.format, saving.strip_metadata)
        if picture.data and not regions and format == picture.format and not saving.strip_metadata:
            result = picture.data  # spares a lossy file another generation
        for path, data in files.items():
            if not saving.overwrite and path.exists() and path.read_bytes() != data:
                raise CTRNetError(f"{path}: exists already; use --overwrite to replace it")
    for path, data in (
        *files.items(),
        (job.output, result),
    ):  # the result last: it marks the job done
        write_bytes(path, data)
    return regions


def is_done(job: Job, saving: Saving) -> bool:
    """Whether the job's result exists and must stay."""
    if saving.overwrite or not os.path.exists(job.output):
        return False
    if os.path.exists(job.source) and job.output.samefile(job.source):
        raise CTRNetError(
            f"{job.source}: the result would replace it; use --overwrite to allow that"
        )
    return True


def _settled(job: Job, saving: Saving) -> Outcome | None:
    """The outcome of a job that needs no network: it is done, or its file is plainly bad."""
    try:
        if is_done(job, saving):
            return Outcome(job, "skipped")
        check_header(job.source)
    except CTRNetError as error:
        return Outcome(job, "error", error=str(error))
    return None


def _run(pipeline: Pipeline, job: Job, choices: Choices, saving: Saving) -> Outcome:
    start = time.perf_counter()
    try:
        picture = open_picture(job.source)
        regions = save(job, picture, erase_pages(pipeline, picture, job.name, choices), saving)
    except CTRNetError as error:
        message = str(error) if job.source.name in str(error) else f"{job.source}: {error}"
        return Outcome(job, "error", 0, time.perf_counter() - start, message)
    return Outcome(job, "erased" if regions else "no text", regions, time.perf_counter() - start)


def run_jobs(
    load: Callable[[], Pipeline],
    jobs: Iterable[Job],
    choices: Choices,
    saving: Saving,
    workers: int = 1,
) -> Iterator[Outcome]:
    """Each job's outcome. Only `workers` images are in memory at a time.

    Args:
        load: Gives the pipeline. It is called when the first job needs it.
    """
    pool, pending, pipeline = ThreadPoolExecutor(workers), deque[Future[Outcome]](), None
    try:
        for job in jobs:
            if outcome := _settled(job, saving):
                yield outcome
                continue
            pipeline = pipeline or load()
            pending.append(pool.submit(_run, pipeline, job, choices, saving))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
