"""Which form of a network runs on a CPU, and that each gives PyTorch's result."""

import cv2
import numpy as np
import pytest

import ctrnet
from ctrnet.apis.runtime import load_pipeline
from ctrnet.io.frames import Frame
from ctrnet.io.weights import FOLDER, SHIPPED, graph_of, read_weights, write_weights
from support import sign, worksheet


def test_each_shipped_file_has_its_graph_and_all_stay_small():
    assert set(FOLDER.glob("*.onnx")) == set(map(graph_of, SHIPPED.values())), "tools/quantise.py"
    sizes = [path.stat().st_size for path in FOLDER.iterdir()]
    assert max(sizes) <= 10e6 and sum(sizes) <= 25e6


@pytest.mark.parametrize("name", ["lite", "document"])
def test_shipped_graphs_need_no_cache_and_agree_with_pytorch(name, tmp_path, monkeypatch):
    monkeypatch.setenv("CTRNET_CACHE", str(tmp_path))
    frame = Frame(np.asarray(sign().picture) if name == "lite" else worksheet().filled, "RGB")
    quick, plain = load_pipeline(name, device="cpu"), ctrnet.load_model(name).pipeline()
    result = plain(frame).frame.pixels
    assert cv2.PSNR(quick(frame).frame.pixels, result) > 42 > cv2.PSNR(frame.pixels, result) + 10
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("tiles", [1, 2, 3])
def test_a_page_has_one_result_whether_or_not_its_tiles_run_in_pairs(tiles):
    strip = np.tile(worksheet().filled[:192], (1, 9, 1))[:, : 1000 * tiles]
    one, two = (
        load_pipeline("document", device="cpu", threads=threads)(Frame(strip, "RGB"))
        for threads in (1, 2)
    )
    assert np.array_equal(one.frame.pixels, two.frame.pixels) and one.mask[:, -800:].any()


def test_other_weights_are_exported_once_and_in_float32(tmp_path, monkeypatch):
    monkeypatch.setenv("CTRNET_CACHE", str(cache := tmp_path / "cache"))
    config, state = read_weights(SHIPPED["document"])
    config["erasing"]["text_height"] += 1
    write_weights(weights := tmp_path / "mine.safetensors", config, state)
    frame = Frame(worksheet().filled, "RGB")
    quick, plain = load_pipeline(weights, device="cpu"), ctrnet.load_model(weights).pipeline()
    assert cv2.PSNR(quick(frame).frame.pixels, plain(frame).frame.pixels) > 60
    (graph,) = cache.iterdir()
    written = graph.stat().st_mtime_ns
    load_pipeline(weights, device="cpu")
    assert graph.stat().st_mtime_ns == written
