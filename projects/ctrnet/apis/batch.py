"""Erasing files: read, erase, write, and carry on past a bad one."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctrnet.apis.choices import Choices
from ctrnet.apis.jobs import Job
from ctrnet.erasing.pipeline import Erased, Pipeline
from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.encoding import encode, encode_png
from ctrnet.io.files import ERASABLE, atomic, is_pdf
from ctrnet.io.frames import Frame
from ctrnet.io.images import Picture, open_picture
from ctrnet.io.paging import Paging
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
    number: int = 1

    def side_by_side(self) -> np.ndarray:
        """(H, 2W, 3) uint8 RGB."""
        return np.hstack([self.before.shown_on(255), self.erased.frame.shown_on(255)])


def open_source(path: Path, paging: Paging) -> Picture:
    if not is_pdf(path):
        return open_picture(path)
    from ctrnet.io.pdf.reading import open_pdf

    return open_pdf(path, paging)


def check_paging(jobs: Sequence[Job], paging: Paging) -> None:
    if paging.chosen and not any(is_pdf(job.source) for job in jobs):
        raise CTRNetError("pages can be chosen only in a PDF, and there is none among the inputs")


def erase_pages(
    pipeline: Pipeline, picture: Picture, name: Path, choices: Choices
) -> Iterator[Page]:
    for frame, number in zip(picture.frames, picture.numbers or count(1), strict=False):
        selection = choices.select(name, frame.pixels.shape, number)
        yield Page(frame, pipeline(frame, selection), number)


def _format(job: Job, picture: Picture) -> str:
    """The result's format. Unless another is asked for, the source's content decides."""
    named, own = (ERASABLE.get(path.suffix.lower()) for path in (job.output, job.source))
    format = picture.format if named is None or named == own else named
    if format == "PDF" != picture.format:
        raise CTRNetError(f"{job.source}: only a PDF can be saved as a PDF")
    if len(picture.numbers) > 1 and format not in ("PDF", "TIFF"):
        raise CTRNetError(
            f"{job.source}: {format} cannot hold {len(picture.numbers)} pages; "
            "keep it a PDF, use TIFF, or choose one with --pages"
        )
    return "PNG" if format == "GIF" else format


def _extras(saving: Saving, page: Page) -> Iterator[tuple[str, bytes]]:
    if saving.save_mask:
        yield "mask.png", encode_png(page.erased.mask)
    if saving.save_polygons:
        yield "polygons.txt", format_polygons(page.erased.polygons)
    if saving.compare:
        yield "compare.png", encode_png(page.side_by_side())


def _write_image(
    picture: Picture, pages: Iterator[Page], target: Path, format: str, strip_metadata: bool
) -> None:
    found = False

    def erased() -> Iterator[Frame]:
        nonlocal found
        for page in pages:
            found |= bool(page.erased.polygons)
            yield page.erased.frame

    def original() -> bytes | None:
        """Spares a lossy file another generation."""
        return None if found or strip_metadata or format != picture.format else picture.data

    frames = erased() if format == "TIFF" else list(erased())  # a TIFF's pages may be many
    data = None if format == "TIFF" else original()
    data = data or encode(frames, format, format == picture.format, strip_metadata)
    target.write_bytes(original() or data)


def _write_pdf(source: Path, pages: Iterator[Page], target: Path, strip_metadata: bool) -> None:
    from ctrnet.io.pdf.writing import write_pdf

    erased = ((page.number, page.erased.frame) for page in pages if page.erased.polygons)
    write_pdf(source, erased, target, strip_metadata)


def save(job: Job, picture: Picture, pages: Iterable[Page], saving: Saving) -> int:
    """Write a job's files, all or none, and return the count of regions."""
    format, regions = _format(job, picture), 0

    def with_extras(staged: ExitStack) -> Iterator[Page]:
        nonlocal regions
        for page in pages:
            regions += len(page.erased.polygons)
            prefix = f"page{page.number}." if page.number > 1 or picture.format == "PDF" else ""
            for ending, data in _extras(saving, page):
                path = job.beside(prefix + ending)
                if not saving.overwrite and path.exists() and path.read_bytes() != data:
                    raise CTRNetError(f"{path}: exists already; use --overwrite to replace it")
                with blaming(path, "cannot write"):
                    staged.enter_context(atomic(path)).write_bytes(data)
            yield page

    # The result appears last: it marks the job done.
    with blaming(job.output, "cannot write"), atomic(job.output) as target, ExitStack() as staged:
        target.touch()  # fail before the work is done
        with blaming(job.source, "cannot erase it"):
            if format == "PDF":
                _write_pdf(job.source, with_extras(staged), target, saving.strip_metadata)
            else:
                _write_image(picture, with_extras(staged), target, format, saving.strip_metadata)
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


def _failed(job: Job, error: CTRNetError, seconds: float = 0.0) -> Outcome:
    message = str(error) if job.source.name in str(error) else f"{job.source}: {error}"
    return Outcome(job, "error", 0, seconds, message)


def _read_ahead(picture: Picture, pool: ThreadPoolExecutor) -> Picture:
    """Start decoding the first frame, to use the time that the networks take to load."""
    first = pool.submit(list, islice(picture.frames, 1))

    def frames() -> Iterator[Frame]:
        if first.result():
            yield first.result().pop()  # so that the future does not keep it
        yield from picture.frames

    return picture._replace(frames=frames())


def _outcome(future: Future[Outcome]) -> Outcome:
    """Wait in short spells. One long wait would miss a Ctrl-C that came just before it began."""
    while not future.done():
        wait([future], 0.2)
    return future.result()


def run_jobs(
    load: Callable[[], Pipeline],
    jobs: Iterable[Job],
    choices: Choices,
    paging: Paging,
    saving: Saving,
    workers: int = 1,
    progress: Callable[[], object] = lambda: None,
) -> Generator[Outcome]:
    """Each job's outcome. Only `workers` images are in memory at a time.

    Args:
        load: Gives the pipeline. It is called for the first file that is not plainly bad.
        progress: Called after each page of a PDF.
    """
    pool, pending, pipeline = ThreadPoolExecutor(workers), deque[Future[Outcome]](), None
    stopped = threading.Event()

    def watched(pipeline: Pipeline, picture: Picture, job: Job) -> Iterator[Page]:
        for page in erase_pages(pipeline, picture, job.name, choices):
            if stopped.is_set():  # Ctrl-C does not wait for the rest of a long document
                raise CTRNetError("interrupted")
            if picture.format == "PDF":
                progress()
            yield page

    def run(pipeline: Pipeline, job: Job, picture: Picture | None) -> Outcome:
        start = time.perf_counter()
        try:
            picture = picture or open_source(job.source, paging)
            regions = save(job, picture, watched(pipeline, picture, job), saving)
        except CTRNetError as error:
            return _failed(job, error, time.perf_counter() - start)
        status = "erased" if regions else "no text"
        return Outcome(job, status, regions, time.perf_counter() - start)

    try:
        for job in jobs:
            try:
                if is_done(job, saving):
                    yield Outcome(job, "skipped")
                    continue
                picture = None if pipeline else _read_ahead(open_source(job.source, paging), pool)
            except CTRNetError as error:
                yield _failed(job, error)
                continue
            pipeline = pipeline or load()
            pending.append(pool.submit(run, pipeline, job, picture))
            if len(pending) > 4 * workers:
                yield _outcome(pending.popleft())
        while pending:
            yield _outcome(pending.popleft())
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
