import numpy as np
import pytest

import ctrnet
from ctrnet.apis.runtime import onnx_network
from ctrnet.io.frames import Frame
from ctrnet.models.graphs import DetectorGraph, EraserGraph
from support import sign


def test_exported_graphs_match_pytorch_at_several_sizes(cli, pipeline, tmp_path):
    assert cli("export", "-o", tmp_path)[0] == 0
    graphs = {
        "eraser": EraserGraph(ctrnet.load_model("lite").generator),
        "detector": DetectorGraph(ctrnet.load_model("pan_lite")),
    }
    for name, graph in graphs.items():
        exported = onnx_network(tmp_path / f"{name}.onnx", 1)
        for shape in ((32, 32), (160, 224), (288, 96)):
            scene = sign(shape)
            inputs = pipeline.eraser.inputs(np.asarray(scene.picture), scene.polygons)
            inputs = inputs if name == "eraser" else {"image": inputs["image"]}
            for ours, theirs in zip(exported(**inputs), graph.run(**inputs), strict=True):
                assert ours == pytest.approx(theirs, abs=1e-3)


def test_the_fast_and_plain_pipelines_agree(pipeline):
    frame = Frame(np.asarray(sign().picture), "RGB")
    fast, plain = pipeline(frame), ctrnet.load_model("lite").pipeline()(frame)
    assert len(fast.polygons) == len(plain.polygons) > 0
    assert np.abs(fast.frame.pixels.astype(int) - plain.frame.pixels).max() <= 2
