"""tools/average.py"""

import pytest
import torch

from ctrnet.io.weights import SHIPPED, read_weights, write_weights
from support import tool


def test_checkpoints_share_what_the_start_leaves(tmp_path, monkeypatch):
    config, start = read_weights(SHIPPED["pan_lite"])
    paths = [tmp_path / f"{shift}.safetensors" for shift in (1, 3)]
    for path in paths:
        write_weights(path, config, {k: v.float() + int(path.stem) for k, v in start.items()})
    for options, shift in (([], 2), (["--start", "pan_lite", "--share", 0.25], 1.5)):
        tool("average.py", monkeypatch, mean := tmp_path / f"mean{shift}", *paths, *options)
        assert read_weights(mean)[0] == config
        for key, value in read_weights(mean)[1].items():
            assert torch.allclose(value, start[key].float() + shift, atol=1e-5), key


def test_the_mean_of_one_file_is_that_file(tmp_path, monkeypatch):
    tool("average.py", monkeypatch, mean := tmp_path / "mean", "document", "--half")
    torch.testing.assert_close(
        read_weights(mean)[1], read_weights(SHIPPED["document"])[1], rtol=0, atol=0
    )


def test_other_networks_and_existing_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match=r"document\.safetensors: not the same network"):
        tool("average.py", monkeypatch, target := tmp_path / "mean", "lite", "document")
    assert not target.exists()
    target.write_text("mine")
    with pytest.raises(SystemExit, match="exists already"):
        tool("average.py", monkeypatch, target, "lite")
    assert target.read_text() == "mine"
