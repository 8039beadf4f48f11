"""The widgets, and what each one does to the session."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr
import numpy as np

from ctrnet.errors import CTRNetError, printable
from ctrnet.geometry import Box
from ctrnet.io.weights import DEFAULT_MODEL
from ctrnet.ui.edits import Pipelines, Stroke
from ctrnet.ui.session import Session, Sheet

HERE = Path(__file__).parent
MODELS = [("Photo: all text", DEFAULT_MODEL), ("Document: handwriting only", "document")]
WELCOME = """<div class="welcome"><h2>Drop in a picture to begin</h2>
<p>Its text is found and erased. You can then bring words back, and brush away any that were missed.
Nothing leaves this computer.</p></div>"""
SAVE = """file => file && Object.assign(
    document.createElement("a"), {href: file.url, download: file.orig_name}).click()"""
Updates = dict[Any, Any]


def _largest_first(numbered: tuple[int, np.ndarray]) -> float:
    """A small region inside a large one must be on top, to be clicked."""
    return -Box.around(numbered[1]).area


def _stage(sheet: Sheet) -> str:
    """The result under its regions' outlines. It holds no text of the user's."""
    (width, height), edits = sheet.size, sheet.edits
    regions = "".join(
        f'<polygon data-index="{index}" points="{" ".join(f"{v:.1f}" for v in region.ravel())}" '
        f'role="checkbox" tabindex="0" aria-label="Erase region {index + 1}" '
        f'aria-checked="{str(index not in edits.kept).lower()}"/>'
        for index, region in sorted(enumerate(edits.regions), key=_largest_first)
    )
    return (
        f'<svg viewBox="-0.5 -0.5 {width} {height}" data-view="{_view(sheet)}" '
        f'style="--shape: {width / height}"><image x="-0.5" y="-0.5" width="{width}" '
        f'height="{height}" href="gradio_api/file={quote(sheet.after.as_posix())}"/>'
        f"<g>{regions}</g></svg>"
    )


def _view(sheet: Sheet) -> str:
    """Tells a late click on another picture, or on another model's regions, from a fresh one."""
    return f"{sheet.key}-{sheet.edits.model}"


def _summary(sheet: Sheet) -> str:
    edits = sheet.edits
    counts = f"{len(edits.regions) - len(edits.kept)} erased", f"{len(edits.kept)} kept"
    return (
        f'<span class="erased">{counts[0]}</span><span class="kept">{counts[1]}</span>'
        f"<span>{len(edits.strokes)} brushed</span>"
        "<em>Click a region to keep or erase it. Drag over any text that was missed.</em>"
    )


class Page:
    """Build it inside a `gr.Blocks`."""

    def __init__(self, folder: Path, pipelines: Pipelines) -> None:
        self.session = gr.State(lambda: Session(folder, pipelines))
        gr.HTML("<h1>ctrnet</h1><p>Remove the text from a picture</p>", elem_id="title")
        with gr.Row():
            with gr.Column(scale=0, min_width=300):
                self._lay_out_controls()
            with gr.Column(min_width=320):
                self._lay_out_views()
        self._connect()

    def _lay_out_controls(self) -> None:
        self.upload = gr.File(file_count="multiple", show_label=False, height=130, elem_id="upload")
        self.pictures = gr.Radio([], label="Pictures", visible=False, elem_id="pictures")
        self.model = gr.Radio(MODELS, value=DEFAULT_MODEL, label="Model", elem_id="model")
        self.strip = gr.Checkbox(label="Strip metadata (EXIF, GPS)")
        self.download = gr.Button("Download", variant="primary", interactive=False)
        self.download_all = gr.Button("Download all", visible=False)
        self.file = gr.File(visible="hidden")

    def _lay_out_views(self) -> None:
        self.messages = gr.HTML(elem_id="messages")
        with gr.Tabs():
            with gr.Tab("Correct"):
                with gr.Row(elem_id="tools"):
                    gr.HTML((HERE / "tools.html").read_text(), min_width=320)
                    self.undo = gr.Button(
                        "Undo", size="md", scale=0, min_width=90, interactive=False
                    )
                self.stage = gr.HTML(
                    WELCOME, js_on_load=(HERE / "stage.js").read_text(), elem_id="stage"
                )
                self.summary = gr.HTML(elem_id="summary")
            with gr.Tab("Compare"):
                self.slider = gr.ImageSlider(
                    label="Before and after",
                    interactive=False,
                    buttons=[],  # its own download would be of the preview
                    max_height=640,
                    elem_id="compare",
                )

    def _show(self, session: Session, messages: Sequence[str] = ()) -> Updates:
        alerts = "".join(f'<p role="alert">{escape(printable(text))}</p>' for text in messages)
        updates: Updates = {self.messages: alerts}
        if sheet := session.current:
            names = [(other.path.name, key) for key, other in session.sheets.items()]
            updates |= {
                self.pictures: gr.update(choices=names, value=sheet.key, visible=True),
                self.model: sheet.edits.model,
                self.stage: _stage(sheet),
                self.summary: _summary(sheet),
                self.slider: (sheet.before, sheet.after),
                self.undo: gr.update(interactive=len(sheet.history) > 1),
                self.download: gr.update(interactive=True),
                self.download_all: gr.update(visible=len(names) > 1),
            }
        return updates

    def _attempt(self, session: Session, change: Callable[[], object]) -> Updates:
        try:
            change()
        except CTRNetError as error:
            return self._show(session, [str(error)])
        return self._show(session)

    def _connect(self) -> None:
        def add(session: Session, paths: list[str], model: str) -> Updates:
            messages = session.add([Path(path) for path in paths], model)
            return self._show(session, messages) | {self.upload: None}

        def show(session: Session, key: str) -> Updates:
            return self._attempt(session, lambda: session.show(key))

        def switch(session: Session, model: str) -> Updates:
            return self._attempt(session, lambda: session.switch(model))

        def undo(session: Session) -> Updates:
            return self._attempt(session, session.undo)

        def edit(session: Session, event: gr.EventData) -> Updates:
            if not session.current or event.view != _view(session.current):
                return self._show(session)
            if event.points:
                stroke = Stroke(event.points, event.width)
                return self._attempt(session, lambda: session.brush(stroke))
            return self._attempt(session, lambda: session.toggle(event.index))

        def offer(session: Session, make: Callable[[], Path]) -> Updates:
            try:
                return {self.file: str(make())}
            except CTRNetError as error:
                return self._show(session, [str(error)]) | {self.file: None}

        def download(session: Session, strip: bool) -> Updates:
            sheet = session.current
            return (
                offer(session, lambda: session.result(sheet, strip)) if sheet else {self.file: None}
            )

        def download_all(session: Session, strip: bool) -> Updates:
            return offer(session, lambda: session.archive(strip))

        self._on(self.upload.upload, add, self.upload, self.model)
        self._on(self.pictures.input, show, self.pictures)
        self._on(self.model.input, switch, self.model)
        self._on(self.undo.click, undo)
        self._on(self.stage.edit, edit)
        for button, make in ((self.download, download), (self.download_all, download_all)):
            self._on(button.click, make, self.strip).success(None, self.file, js=SAVE)

    def _on(self, listen: Callable, handler: Callable, *inputs: Any) -> Any:
        """Events share one queue, so that quick clicks all count, and in their order."""
        outputs = [
            self.upload, self.pictures, self.model, self.download, self.download_all, self.file,
            self.messages, self.undo, self.stage, self.summary, self.slider,
        ]  # fmt: skip
        return listen(
            handler,
            [self.session, *inputs],
            outputs,
            trigger_mode="multiple",
            concurrency_id="session",
            show_progress="minimal",
            show_progress_on=self.stage,
            api_visibility="private",
        )
