"""Building a model from a weights file."""

from pathlib import Path
from typing import Any

import torch
from mmagic.registry import MODELS
from mmengine.model import BaseModel
from mmengine.registry import DefaultScope
from torch import Tensor, nn

from ctrnet.errors import CTRNetError, blaming
from ctrnet.io.weights import DEFAULT_MODEL, locate, read_weights

# A registry would import and call any dotted name, so a file may name only these and our own.
MMOCR_PARTS = (
    "PANet",
    "TextDetDataPreprocessor",
    "ImgDataPreprocessor",
    "TimmPyramid",
    "mmdet.ResNet",
    "FPEM_FFM",
    "FPNC",
    "TopDownNeck",
    "PANHead",
)


def _check_types(config: Any) -> None:
    if isinstance(config, dict):
        if "type" in config or "_scope_" in config:
            kind = config.get("type")
            part = MODELS.module_dict.get(kind)
            ours = part and not part.__module__.startswith(("mmagic.", "torch."))
            if not (ours or kind in MMOCR_PARTS) or config.get("_scope_", "mmocr") != "mmocr":
                raise ValueError(f"unknown part {kind!r}")
        if isinstance(config.get("pretrained"), str) or ":" in str(config.get("name")):
            raise ValueError("it refers to another file")
        config = list(config.values())
    if isinstance(config, list):
        for value in config:
            _check_types(value)


def fill(
    model: nn.Module, state: dict[str, Tensor], source: object, names: dict[str, str] | None = None
) -> None:
    """Load exactly these tensors, or name those that do not fit, by `names` if they have others."""
    expected = model.state_dict()
    faults = [f"{key} is missing" for key in expected.keys() - state.keys()]
    for key, value in state.items():
        name = (names or {}).get(key, key)
        if key not in expected:
            faults.append(f"{name} is unexpected")
        elif value.shape != expected[key].shape:
            faults.append(f"{name} is {tuple(value.shape)}, not {tuple(expected[key].shape)}")
        elif not value.isfinite().all():
            faults.append(f"{name} is not finite")
    if faults:
        more = f"; and {len(faults) - 8} more" if len(faults) > 8 else ""
        raise CTRNetError(
            f"{source}: the weights do not fit: {'; '.join(sorted(faults)[:8])}{more}"
        )
    model.load_state_dict(state)


def load_part(model: nn.Module, part: str, name_or_file: str | Path) -> None:
    """Fill one sub-module from the same part of a weights file; "" is the whole model."""
    state, prefix = read_weights(locate(name_or_file))[1], f"{part}." if part else ""
    tensors = {key.removeprefix(prefix): v for key, v in state.items() if key.startswith(prefix)}
    fill(model.get_submodule(part), tensors, name_or_file)


def load_model(
    name_or_file: str | Path = DEFAULT_MODEL, device: str | torch.device = "cpu"
) -> BaseModel:
    """A `CTRNet` or a `PANet` in evaluation mode, with its config as `cfg`.

    Args:
        name_or_file: A shipped model's name, a safetensors file, or a training checkpoint.
    """
    path = locate(name_or_file)
    config, state = read_weights(path)
    with (
        blaming(path, "its config is not a ctrnet model's"),
        DefaultScope.overwrite_default_scope("mmagic"),
    ):
        _check_types(config)
        model = MODELS.build(config)
    fill(model, state, path)
    model.cfg = config
    with blaming(device, "cannot use this device"):
        return model.to(device).to(memory_format=torch.channels_last).eval()
