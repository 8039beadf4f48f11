"""One visitor's pictures, their histories, and the files made from them."""

import tempfile
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from PIL import Image

from ctrnet.apis.batch import Page, Saving, open_source, save
from ctrnet.apis.jobs import plan_jobs
from ctrnet.errors import CTRNetError
from ctrnet.io.frames import Frame
from ctrnet.io.images import Picture
from ctrnet.io.paging import Paging
from ctrnet.ui.edits import Edits, Pipelines, Stroke

PREVIEW_SIDE = 2400
PREVIEW_BACKDROP = 200  # both black and white letters on a clear ground show on it


def _read(path: Path) -> tuple[Picture, Frame]:
    picture = open_source(path, Paging())
    frame = next(picture.frames)
    if next(picture.frames, None):
        raise CTRNetError(f"{path}: it has several pages; use `ctrnet erase` for such files")
    return picture, frame


@dataclass
class Sheet:
    """An upload. Its pixels stay on the disk, so that many can be open."""

    path: Path
    size: tuple[int, int]  # width, height
    before: Path  # a preview
    history: list[tuple[Edits, Path]] = field(default_factory=list)  # each with its preview
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def edits(self) -> Edits:
        return self.history[-1][0]

    @property
    def after(self) -> Path:
        return self.history[-1][1]


class Session:
    """Every change is to the current sheet. One that fails leaves things as they were.

    Args:
        folder: Where previews and results are written.
    """

    def __init__(self, folder: Path, pipelines: Pipelines) -> None:
        self.folder, self.pipelines = folder, pipelines
        self.sheets: dict[str, Sheet] = {}
        self.current: Sheet | None = None

    def add(self, paths: list[Path], model: str) -> list[str]:
        """Erase each upload, show the first, and return a message for each bad one."""
        added, messages = [], []
        for path in paths:
            try:
                frame = _read(path)[1]
                height, width = frame.pixels.shape[:2]
                sheet = Sheet(path, (width, height), self._preview(frame))
                self._push(sheet, frame, Edits(model, self.pipelines(model).detect(frame)))
                added.append(sheet)
            except CTRNetError as error:
                messages.append(str(error).replace(str(path), path.name))
        self.sheets |= {sheet.key: sheet for sheet in added}
        self.current = added[0] if added else self.current
        return messages

    def show(self, key: str) -> None:
        self.current = self.sheets.get(key, self.current)

    def toggle(self, index: int) -> None:
        if (sheet := self.current) and index in range(len(sheet.edits.regions)):
            self._push(sheet, _read(sheet.path)[1], sheet.edits.toggled(index))

    def brush(self, stroke: Stroke) -> None:
        if sheet := self.current:
            self._push(sheet, _read(sheet.path)[1], sheet.edits.brushed(stroke))

    def switch(self, model: str) -> None:
        """Search again with another model. What was brushed stays brushed."""
        if (sheet := self.current) and model != sheet.edits.model:
            frame = _read(sheet.path)[1]
            regions = self.pipelines(model).detect(frame)
            self._push(sheet, frame, Edits(model, regions, strokes=sheet.edits.strokes))

    def undo(self) -> None:
        if self.current and len(self.current.history) > 1:
            self.current.history.pop()

    def result(self, sheet: Sheet, strip_metadata: bool) -> Path:
        """The file at full size, named and written as by the command line."""
        (job,) = plan_jobs([sheet.path])
        job = job._replace(output=self._new_folder() / job.output.name)
        picture, frame = _read(sheet.path)
        page = Page(frame, sheet.edits.apply(frame, self.pipelines))
        save(job, picture, [page], Saving(strip_metadata=strip_metadata))
        return job.output

    def archive(self, strip_metadata: bool) -> Path:
        """Every result, in a ZIP file."""
        seen = Counter[str]()
        with zipfile.ZipFile(path := self._new_folder() / "erased.zip", "w") as archive:
            for sheet in self.sheets.values():
                result = self.result(sheet, strip_metadata)
                seen[name := result.name.casefold()] += 1
                archive.write(result, f"{seen[name]}/{result.name}".removeprefix("1/"))
        return path

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def _push(self, sheet: Sheet, frame: Frame, edits: Edits) -> None:
        sheet.history.append((edits, self._preview(edits.apply(frame, self.pipelines).frame)))

    def _preview(self, frame: Frame) -> Path:
        image = Image.fromarray(frame.shown_on(PREVIEW_BACKDROP))
        image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
        profile = frame.metadata.icc_profile if frame.mode.startswith("RGB") else None
        path = self.folder / f"{uuid4().hex}.jpg"
        image.save(path, quality=92, subsampling=0, icc_profile=profile)
        return path
