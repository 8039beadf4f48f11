import numpy as np
import pytest

import ctrnet
from ctrnet.apis.runtime import onnx_loader
from ctrnet.erasing.tiles import as_input
from ctrnet.models.graphs import DetectorGraph, EraserGraph
from support import sign, worksheet


def test_exported_graphs_match_pytorch_at_several_sizes(cli, pipeline, tmp_path):
    assert cli("export", "-o", tmp_path)[0] == 0
    graphs = {
        "eraser": EraserGraph(ctrnet.load_model("lite").generator),
        "detector": DetectorGraph(ctrnet.load_model("pan_lite")),
    }
    for name, graph in graphs.items():
        exported = onnx_loader(tmp_path / f"{name}.onnx")(1)
        for shape in ((32, 32), (160, 224), (288, 96)):
            scene = sign(shape)
            inputs = pipeline.eraser.inputs(np.asarray(scene.picture), scene.polygons)
            inputs = inputs if name == "eraser" else {"image": inputs["image"]}
            for ours, theirs in zip(exported(**inputs), graph.run(**inputs), strict=True):
                assert ours == pytest.approx(theirs, abs=1e-3)


def test_the_document_model_is_one_graph_that_takes_the_image_alone(cli, tmp_path):
    assert cli("export", "--model", "document", "-o", tmp_path)[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["eraser.onnx"]
    exported = onnx_loader(tmp_path / "eraser.onnx")(1)
    graph = EraserGraph(ctrnet.load_model("document").generator)
    page = as_input(worksheet().filled, 255)
    for height, width in ((32, 32), (160, 224), (288, 96)):
        image = page[..., :height, :width].copy()
        for ours, theirs in zip(exported(image=image), graph.run(image=image), strict=True):
            assert ours == pytest.approx(theirs, abs=1e-3)
    code, _, error = cli("export", "--model", "document", "--detector", "pan_lite", "-o", tmp_path)
    assert code == 1 and "takes no detector" in error
