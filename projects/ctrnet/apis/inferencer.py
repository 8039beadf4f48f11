"""The Python interface, as an mmengine inferencer."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.infer import BaseInferencer
from mmengine.structures import BaseDataElement
from tqdm import tqdm

from ctrnet.apis.batch import Page, Saving, check_paging, erase_pages, is_done, open_source, save
from ctrnet.apis.choices import Choices
from ctrnet.apis.jobs import Job, plan_jobs
from ctrnet.apis.runtime import load_pipeline
from ctrnet.errors import CTRNetError
from ctrnet.io.frames import Frame
from ctrnet.io.images import Picture
from ctrnet.io.paging import Paging
from ctrnet.io.weights import DEFAULT_MODEL

Input = str | Path | np.ndarray
Report = tuple[dict, list[np.ndarray]]  # a page's prediction and visualisations
ARRAYS = Path("<array>")  # the folder that arrays are said to come from


class TextRemovalInferencer(BaseInferencer):
    """Erase text from images, PDFs, folders or BGR arrays.

    Args:
        model: A shipped model's name, or a weights file or checkpoint.
        weights: The same; it wins over `model`, which may then be the checkpoint's config.
        detector: A PAN's name or file, an mmocr detector's name, or (config, checkpoint).
            By default the model chooses.
        device: By default CUDA if there is one.
        show_progress: Show a bar when there are several images.
        fast: A quicker, less thorough search and fill.
    """

    preprocess_kwargs = {"out_dir", "format"}  # noqa: RUF012
    forward_kwargs = {"polygons", "mask", "invert_mask", "box", "keep", "pages", "dpi"}  # noqa: RUF012
    forward_kwargs |= Saving.__annotations__.keys()
    visualize_kwargs = {"return_vis"}  # noqa: RUF012
    postprocess_kwargs = {"return_images"}  # noqa: RUF012

    def __init__(
        self,
        model: str | Path | None = DEFAULT_MODEL,
        weights: str | Path | None = None,
        detector: str | Path | Sequence[str | Path] | None = None,
        device: str | None = None,
        show_progress: bool = True,
        fast: bool = False,
    ) -> None:
        # Weights describe themselves, so none of the base class's config handling applies.
        self.pipeline = self._init_pipeline(
            {
                "model": weights or model or DEFAULT_MODEL,
                "detector": detector,
                "device": device,
                "fast": fast,
            }
        )
        self.show_progress = show_progress

    def _init_pipeline(self, cfg: Any) -> Any:
        return load_pipeline(**cfg)

    def __call__(
        self,
        inputs: Input | Sequence[Input],
        return_datasamples: bool = False,
        batch_size: int = 1,
        **kwargs: Any,
    ) -> dict:
        """Erase, and return `{"predictions": [...], "visualization": [...]}`.

        docs/python.md lists the options and the entries of a prediction. A lone bad image raises
        `CTRNetError`. Among several it gives a warning, and a prediction that holds the error.
        """
        planning, options, showing, returning = self._dispatch_kwargs(**kwargs)
        saving = Saving(
            **{key: options.pop(key) for key in Saving.__annotations__ if key in options}
        )
        paging = Paging(options.pop("pages", None), options.pop("dpi", None))
        choices, items = Choices(**options), self.preprocess(inputs, **planning)
        check_paging([job for job, _ in items], paging)
        saved = bool(planning.get("out_dir"))

        def report(page: Page) -> Report:
            return self.postprocess(page, **returning), self.visualize([page], **showing)

        predictions, pictures = [], []
        for job, array in (
            tqdm(items, unit="image") if self.show_progress and len(items) > 1 else items
        ):
            paths = {"img_path": str(job.source) if array is None else None, "out_path": None}
            try:
                reports = self.forward(
                    job, array, choices, paging, saving if saved else None, report
                )
            except CTRNetError as error:
                if len(items) == 1:
                    raise
                warnings.warn(str(error), stacklevel=2)
                predictions.append({**paths, **self.postprocess(None), "error": str(error)})
                continue
            paths["out_path"] = str(job.output) if saved else None
            for prediction, shown in reports:
                predictions.append({**paths, **prediction})
                pictures += shown
        if return_datasamples:
            return {
                "predictions": [BaseDataElement(**p) for p in predictions],
                "visualization": pictures,
            }
        return {"predictions": predictions, "visualization": pictures}

    def preprocess(
        self,
        inputs: Any,
        batch_size: int = 1,
        out_dir: str | Path | None = None,
        format: str | None = None,
    ) -> list[tuple[Job, np.ndarray | None]]:
        """A job for each image. The array at position N of the inputs is named N.png."""
        paths, arrays = [], {}
        for index, item in enumerate(inputs if isinstance(inputs, list | tuple) else [inputs]):
            if isinstance(item, np.ndarray):
                arrays[path := ARRAYS / f"{index}.png"] = item
                paths.append(path)
            elif isinstance(item, str | Path):
                paths.append(Path(item))
            else:
                raise CTRNetError(f"expected a path or a BGR array, not {type(item).__name__}")
        # Unsaved results have no names to clash, so a path that is given twice gets two.
        groups = [paths] if out_dir else [[path] for path in paths]
        jobs = [job for group in groups for job in plan_jobs(group, out_dir or None, format)]
        return [(job, arrays.get(job.source)) for job in jobs]

    def forward(
        self,
        job: Job,
        array: np.ndarray | None,
        choices: Choices,
        paging: Paging,
        saving: Saving | None,
        report: Callable[[Page], Report],
    ) -> list[Report]:
        """Erase one file, and keep only what `report` makes of each page.

        A result that is on the disk already stays, with a warning.
        """
        picture = (
            open_source(job.source, paging)
            if array is None
            else Picture("PNG", iter([Frame.from_bgr(array)]))
        )
        pages = erase_pages(self.pipeline, picture, job.name, choices)
        if saving and is_done(job, saving):
            warnings.warn(
                f"{job.output} exists and was kept; pass overwrite=True to replace it", stacklevel=3
            )
            saving = None
        if not saving:
            return [report(page) for page in pages]
        reports = []

        def reported() -> Iterator[Page]:
            for page in pages:
                reports.append(report(page))
                yield page

        save(job, picture, reported(), saving)
        return reports

    def visualize(self, pages: list[Page], return_vis: bool = False) -> list[np.ndarray]:
        """Before-and-after pictures, in RGB as is the custom for visualisations."""
        return [page.side_by_side() for page in pages] if return_vis else []

    def postprocess(self, page: Page | None, return_images: bool = True) -> dict:
        erased = page and page.erased
        return {
            "image": erased.frame.to_bgr() if erased and return_images else None,
            "mask": erased.mask if erased and return_images else None,
            "polygons": erased.polygons if erased else [],
            "page": page.number if page else None,
            "error": None,
        }
