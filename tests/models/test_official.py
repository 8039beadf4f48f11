import runpy

import cv2
import numpy as np
import pytest
import torch

import ctrnet
from ctrnet.cli import main
from ctrnet.models.graphs import EraserGraph
from support import SHARED, needs_shared, pixels, sign

pytestmark = needs_shared


@pytest.fixture(scope="module")
def official():
    return runpy.run_path(str(SHARED / "reference/make_checkpoint.py"))["make_state"]()


@pytest.fixture(scope="module")
def converted(official, tmp_path_factory):
    folder = tmp_path_factory.mktemp("official")
    state = {
        key.replace("generator.", "generator.module.", 1): value for key, value in official.items()
    }
    torch.save({**state, "vgg.features.0.weight": torch.zeros(1)}, folder / "official.pth")
    assert main(["convert", str(folder / "official.pth"), str(folder / "paper.safetensors")]) == 0
    (folder / "official.pth").unlink()
    yield folder / "paper.safetensors"
    (folder / "paper.safetensors").unlink()


def test_the_network_computes_what_the_authors_does(converted):
    golden = {
        key: torch.from_numpy(value)
        for key, value in np.load(SHARED / "reference/golden.npz").items()
    }
    with torch.no_grad():
        output = ctrnet.load_model(converted).generator(
            *(golden[k] for k in ("image", "mask", "soft_mask", "structure_in"))
        )
    ours = {
        "structure_out": output.structure.image,
        "aligned": output.mapped_context,
        "out_quarter": output.scales[0],
        "out_half": output.scales[1],
        "out": output.image,
    }
    for name, value in ours.items():
        assert (value - golden[name]).abs().max() < 1e-4, name


def test_the_tuned_network_is_50_db_from_the_plain_one(converted):
    golden = np.load(SHARED / "reference/golden.npz")
    inputs = {name: golden[name] for name in ("image", "mask", "soft_mask")}
    graph = EraserGraph(ctrnet.load_model(converted).generator, blend=False).tuned()
    result = graph.run(**inputs, structure=golden["structure_in"])[0]
    assert cv2.PSNR(result.ravel(), golden["out"].ravel(), 1) > 50


def test_erase_runs_it_with_rtv_and_pan(converted, cli, photo):
    assert cli("erase", photo, "--model", converted, "--save-mask")[0] == 0
    mask, result = (
        pixels(photo.with_name("photo.erased.mask.png")) > 0,
        pixels(photo.with_name("photo.erased.png")),
    )
    same = (result == np.asarray(sign().picture)).all(2)
    assert same[~mask].all() and same[mask].mean() < 0.5


def test_keys_that_do_not_fit_are_named(official, cli, tmp_path):
    key = "generator.texture_generator.dc3.1.bias"
    state = {name: torch.zeros(()).expand(value.shape) for name, value in official.items()}
    del state["generator.texture_generator.gff.0.bias"]
    torch.save(
        {**state, key: torch.zeros(4), "generator.stranger": torch.zeros(1)}, tmp_path / "a.pth"
    )
    code, _, error = cli("convert", tmp_path / "a.pth", tmp_path / "a.safetensors")
    assert code == 1 and f"{key} is (4,)" in error and "generator.stranger" in error
    assert "generator.context_encoder.fuse.0.bias is missing" in error
