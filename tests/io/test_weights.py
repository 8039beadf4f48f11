import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import ctrnet
from ctrnet.io.weights import SHIPPED, describe, read_weights


def test_shipped_files_describe_themselves():
    assert {name: ctrnet.load_model(name).cfg["type"] for name in SHIPPED} == {
        "document": "CTRNet",
        "lite": "CTRNet",
        "pan_lite": "PANet",
    }


@pytest.mark.parametrize(
    "data",
    [b"", b"junk" * 50, SHIPPED["lite"].read_bytes()[:100_000]],
    ids=["empty", "junk", "cut"],
)
def test_damaged_files_get_one_line(cli, photo, tmp_path, data):
    (tmp_path / "w.safetensors").write_bytes(data)
    code, _, error = cli("erase", photo, "--model", tmp_path / "w.safetensors")
    assert code == 1 and error.count("\n") == 1 and "w.safetensors" in error


def test_foreign_newer_and_misfit_files_are_named(tmp_path):
    config, state = read_weights(SHIPPED["lite"])
    cases = {
        "not ctrnet weights": (state, None),
        "needs a newer ctrnet": (state, {**describe(config), "format_version": "2"}),
        "extra is unexpected": ({**state, "extra": torch.zeros(1)}, describe(config)),
        "is missing": (dict(list(state.items())[1:]), describe(config)),
    }
    for message, (tensors, metadata) in cases.items():
        save_file(tensors, tmp_path / "w.safetensors", metadata)
        with pytest.raises(ctrnet.CTRNetError, match=message):
            ctrnet.load_model(tmp_path / "w.safetensors")


def test_neither_a_pickle_nor_a_config_runs_code(tmp_path):
    marker = tmp_path / "ran"

    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(marker),)

    torch.save({"state_dict": Payload()}, tmp_path / "w.pth")
    config = {"type": "CTRNet", "generator": {"type": "os.mkdir", "path": str(marker)}}
    save_file({}, tmp_path / "w.safetensors", {"format_version": "1", "model": json.dumps(config)})
    for name, message in (("w.pth", "holds code"), ("w.safetensors", "unknown part")):
        with pytest.raises(ctrnet.CTRNetError, match=message):
            ctrnet.load_model(tmp_path / name)
    assert not marker.exists()


@pytest.mark.parametrize(
    "name",
    [
        "paper.pth",
        *(
            f"{n}.safetensors"
            for n in ("lite", "document", "document_consensus", "pan", "pan_top_down")
        ),
    ],
)
def test_format_1_files_still_give_their_results(name):
    """These tiny files stand for those that users have saved. Never regenerate them."""
    folder = Path(__file__).with_name("format1")
    model, expected = (
        ctrnet.load_model(folder / name),
        torch.from_numpy(np.load(folder / "outputs.npz")[name]),
    )
    image = torch.linspace(0, 200, 3 * 64 * 64).sin().abs().view(1, 3, 64, 64)
    mask = (image[:, :1] > 0.5).float()
    with torch.no_grad():
        output = (
            model(image, mode="tensor")
            if "pan" in name
            else model.generator(image, mask, mask, image).image
        )
    assert torch.allclose(output[..., ::4, ::4], expected, atol=1e-4) and expected.std() > 1e-3
