"""Build the erasing pipeline from the user's choice of model, detector and device.

Importing PyTorch and OpenMMLab takes many times longer than erasing a photo. So on a CPU, ONNX
Runtime runs the small networks: the shipped ones from 8-bit graphs in the package, and others from
graphs that are exported once and kept in the user's cache.
"""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ctrnet.erasing.detection import PANDetector
from ctrnet.erasing.pipeline import Pipeline, pipeline_of
from ctrnet.erasing.tiles import Detector, Network
from ctrnet.erasing.windows import Settings
from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.weights import (
    DEFAULT_DETECTOR,
    DEFAULT_MODEL,
    SHIPPED,
    graph_of,
    locate,
    read_config,
)

MAX_EXPORTED_BYTES = 60_000_000  # larger networks gain little from a quick start
FAST_SCALE = 0.8
MODELS_FOLDER = Path(__file__).parents[1] / "models"
DetectorChoice = str | Path | Sequence[str | Path]
Loader = Callable[[int], Network]  # takes the number of threads for each call
logger = logging.getLogger("ctrnet")


def cores() -> int:
    return os.process_cpu_count() or 1


def default_device() -> str:
    if not shutil.which("nvidia-smi"):  # spares the import of PyTorch
        return "cpu"
    import torch

    return f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if torch.cuda.is_available() else "cpu"


def _session(path: Path, graph: bytes, threads: int) -> Network:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # its own default is to report usage
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it keeps a plan for every input size, without limit
    options.enable_mem_reuse = False  # it holds dead tensors until one of the same shape is needed
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    with blaming(path, "damaged; delete it"):
        session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    return lambda **arrays: session.run(None, arrays)


def onnx_loader(path: Path) -> Loader:
    """The file is read at once, so it may be gone when the loader is called."""
    with blaming(path, "cannot read it"):
        return partial(_session, path, path.read_bytes())


def _graph(weights: Path, folder: Path) -> Path:
    """A cached graph's name changes with the weights, and with the code of the networks."""
    if (shipped := graph_of(weights)).exists():
        return shipped
    digest = hashlib.sha256(shipped.name.encode())
    for path in sorted(MODELS_FOLDER.glob("*.py")):
        digest.update(path.read_bytes())
    return folder / f"{digest.hexdigest()[:24]}.onnx"


def _export(targets: dict[Path, Path]) -> None:
    """In a process of its own, which gives PyTorch's memory back."""
    command: list = [sys.executable, "-P", "-m", "ctrnet.apis.export", *chain(*targets.items())]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        raise CTRNetError((run.stderr.strip() or "the export was cut short").splitlines()[-1])


def _onnx_loaders(weights: list[Path], device: str) -> dict[Path, Loader]:
    """For those of the weights that ONNX Runtime is to run. Any that need it share one export."""

    def exportable(path: Path) -> bool:
        needs_rtv = read_config(path).get("erasing", {}).get("rtv")
        return device == "cpu" and path.stat().st_size < MAX_EXPORTED_BYTES and not needs_rtv

    folder = Path(os.environ.get("CTRNET_CACHE") or user_cache_path("ctrnet"))
    graphs = {path: _graph(path, folder) for path in weights if exportable(path)}
    with tempfile.TemporaryDirectory() as scratch:
        if missing := [path for path, graph in graphs.items() if not os.path.exists(graph)]:
            logger.info("Preparing the networks. This happens once, and takes up to a minute.")
            nearest = next(p for p in (folder, *folder.absolute().parents) if os.path.exists(p))
            if not os.access(nearest, os.W_OK):  # then it happens on every run
                graphs |= {path: Path(scratch, graphs[path].name) for path in missing}
            _export({path: graphs[path] for path in missing})
        return {path: onnx_loader(graph) for path, graph in graphs.items()}


def _torch_network(weights: Path, device: str) -> Network:
    from ctrnet.models.graphs import DetectorGraph, EraserGraph
    from ctrnet.models.loading import load_model

    model = load_model(weights, device)
    graph = EraserGraph(model.generator) if model.cfg["type"] == "CTRNet" else DetectorGraph(model)
    return graph.tuned().run


def _mmocr_detector(device: str, model: str, weights: str | None = None) -> Detector:
    if weights is None and model.endswith(".py"):
        raise CTRNetError(f"{model}: a detector's config needs its checkpoint too")
    from mmengine.registry import DefaultScope
    from mmocr.apis import TextDetInferencer

    in_mmocr = partial(DefaultScope.overwrite_default_scope, "mmocr")  # it would keep the scope
    with blaming(model, "cannot load this detector"), in_mmocr():
        inferencer = TextDetInferencer(model, weights, device)
    inferencer.show_progress = False

    def detect(image: np.ndarray) -> list[np.ndarray]:
        with blaming(model, "the detector failed"), in_mmocr():
            (found,) = inferencer(image[..., ::-1].copy(), progress_bar=False)["predictions"]
        return [np.reshape(polygon, (-1, 2)).astype(float) for polygon in found["polygons"]]

    return detect


def _config_of(path: Path, kind: str) -> dict:
    config = read_config(path)
    if config.get("type") != kind:
        raise CTRNetError(
            f"{path}: these are weights of {config.get('type')}, where {kind} is needed"
        )
    return config


def _network(weights: Path, loaders: dict[Path, Loader], device: str, threads: int) -> Network:
    return loaders[weights](threads) if weights in loaders else _torch_network(weights, device)


def _pan_weights(detector: DetectorChoice) -> Path | None:
    """The weights, if the choice is one of our PANs."""
    name, *rest = _words(detector)
    if rest or not (name in SHIPPED or name.endswith((".safetensors", ".pth"))):
        return None
    _config_of(path := locate(name), "PANet")
    return path


def _words(detector: DetectorChoice) -> list[str]:
    words = [str(word) for word in ([detector] if isinstance(detector, str | Path) else detector)]
    if len(words) not in (1, 2):
        raise CTRNetError("the detector is a name, a weights file, or a config and its checkpoint")
    return words


def load_detector(detector: DetectorChoice, device: str | None = None) -> Detector:
    device = str(device or default_device())
    if path := _pan_weights(detector):
        return PANDetector(_network(path, _onnx_loaders([path], device), device, cores()))
    return _mmocr_detector(device, *_words(detector))


def settings_of(model: str | Path, detector: DetectorChoice | None) -> Settings:
    """An eraser's settings, if it can be used with this detector."""
    with blaming(eraser := locate(model), "its config is not a ctrnet model's"):
        settings = Settings(**_config_of(eraser, "CTRNet").get("erasing", {}))
    if settings.whole_page and detector:
        raise CTRNetError(f"{model}: this model finds handwriting by itself, and takes no detector")
    return settings


def _when_called(load: Loader, threads: int) -> Network:
    network, loading = cache(partial(load, threads)), threading.Lock()

    def run(**arrays: np.ndarray) -> Sequence[np.ndarray]:
        with loading:
            loaded = network()
        return loaded(**arrays)

    return run


def _eraser_networks(load: Loader, threads: int, pages: bool) -> tuple[Network, Network | None]:
    """On all the threads, and on half. The one that most images do without is loaded late."""
    if threads == 1:
        return load(1), None
    if pages:
        return _when_called(load, threads), load(threads // 2)
    return load(threads), _when_called(load, threads // 2)


def load_pipeline(
    model: str | Path = DEFAULT_MODEL,
    detector: DetectorChoice | None = None,
    device: str | None = None,
    threads: int | None = None,
    fast: bool = False,
) -> Pipeline:
    """Load the networks.

    Args:
        model: A shipped eraser's name, or a weights file or checkpoint.
        detector: The same for PAN; or an mmocr detector's name; or its config and checkpoint.
            By default the shipped one. A model that finds handwriting by itself takes none.
        device: A PyTorch device. By default CUDA if there is one.
        threads: For each call of an exported network. By default, all cores.
        fast: Search less thoroughly, and fill at a lower resolution, without grain or texture.
    """
    device, eraser = str(device or default_device()), locate(model)
    settings = settings_of(model, detector)
    if fast:
        settings = replace(settings, text_height=settings.text_height * FAST_SCALE, grain=False)
    threads, detector = threads or cores(), detector or DEFAULT_DETECTOR
    pan = None if settings.whole_page else _pan_weights(detector)
    loaders = _onnx_loaders([eraser, pan] if pan else [eraser], device)
    if eraser in loaders:
        erase, shared = _eraser_networks(loaders[eraser], threads, bool(settings.whole_page))
    else:
        erase, shared = _torch_network(eraser, device), None

    def finder() -> Detector:
        if not pan:
            return load_detector(detector, device)
        return PANDetector(_network(pan, loaders, device, threads), closer_look=not fast)

    return pipeline_of(erase, settings, finder, shared)
