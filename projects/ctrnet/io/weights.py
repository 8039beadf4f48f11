"""Weights files, which describe the network that they fill. Reading one never runs code.

Format 1 is a safetensors file with the metadata `format_version` and `model`, a config as JSON.
A training checkpoint holds the same two under `meta["ctrnet"]`.
"""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import safe_open

from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.files import write_bytes

if TYPE_CHECKING:
    from torch import Tensor

FORMAT_VERSION = 1
FOLDER = Path(__file__).parents[1] / "weights"
SHIPPED = {path.stem: path for path in sorted(FOLDER.glob("*.safetensors"))}
DEFAULT_MODEL, DEFAULT_DETECTOR = "lite", "pan_lite"
_TRAINING_ONLY = (
    "losses",
    "discriminator",
    "perception",
    "structure_weights",
    "test_cfg",
    "init_cfg",
    "module_loss",
    "postprocessor",
)


def locate(name_or_file: str | Path) -> Path:
    path = SHIPPED.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise CTRNetError(f"{path}: no such weights file, and not one of {', '.join(SHIPPED)}")
    return path


def graph_of(weights: Path) -> Path:
    """Where the package has these very weights as an 8-bit ONNX graph, if it ships them."""
    return FOLDER / f"{hashlib.sha256(weights.read_bytes()).hexdigest()[:12]}.onnx"


def _for_inference(config: Any) -> Any:
    if not isinstance(config, dict):
        return config
    return {
        key: _for_inference(value) for key, value in config.items() if key not in _TRAINING_ONLY
    }


def describe(model: dict) -> dict[str, str]:
    """The metadata for a model's config."""
    return {"format_version": str(FORMAT_VERSION), "model": json.dumps(_for_inference(model))}


def _config(path: Path, metadata: dict[str, str] | None) -> dict:
    if not metadata or "format_version" not in metadata:
        raise CTRNetError(
            f"{path}: not ctrnet weights. For the authors' file, run `ctrnet convert` first"
        )
    if int(metadata["format_version"]) > FORMAT_VERSION:
        raise CTRNetError(
            f"{path}: weights format {metadata['format_version']} needs a newer ctrnet"
        )
    return _for_inference(dict(json.loads(metadata["model"])))


def _is_safetensors(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(9)[8:] == b"{"


def read_pickled(path: Path) -> Any:
    """A `torch.save` file that holds tensors and plain data alone."""
    import pickle

    import mmengine.runner.checkpoint  # noqa: F401 (makes compat allow mmengine's logs)
    import torch

    with blaming(path, "damaged, or not a weights file"):
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except pickle.UnpicklingError as error:
            raise CTRNetError(
                f"{path}: not a weights file, or one that holds code, which is never run"
            ) from error


def read_config(path: Path) -> dict:
    """The model's config. For safetensors this reads the header alone, without PyTorch."""
    with blaming(path, "damaged weights"):
        if not _is_safetensors(path):
            return read_weights(path)[0]
        with safe_open(path, "numpy") as file:
            return _config(path, file.metadata())


def read_weights(path: Path) -> tuple[dict, dict[str, Tensor]]:
    """The model's config and its tensors."""
    from safetensors.torch import load_file

    with blaming(path, "damaged weights"):
        if _is_safetensors(path):
            return read_config(path), load_file(path)
        checkpoint = read_pickled(path)
        config = _config(path, checkpoint.get("meta", {}).get("ctrnet"))
        state = checkpoint["state_dict"]
        return config, {k: v for k, v in state.items() if not k.startswith("discriminator.")}


def write_weights(path: Path, model: dict, state: dict[str, Tensor], half: bool = False) -> None:
    """Write a weights file. `half` stores convolution kernels in 16 bits."""
    from safetensors.torch import save

    tensors = {k: (v.half() if half and v.ndim == 4 else v).contiguous() for k, v in state.items()}
    write_bytes(path, save(tensors, describe(model)))
