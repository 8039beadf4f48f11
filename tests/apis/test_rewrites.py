import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from onnxruntime import quantization
from torch import nn

from ctrnet.apis.rewrites import speed_up


class Feeds(list):
    def get_next(self):
        return self.pop() if self else None


@pytest.mark.parametrize("channels", [4, 7])
def test_a_rewritten_graph_gives_the_same_values(tmp_path, channels):
    torch.manual_seed(0)
    stem, double = nn.Conv2d(channels, 16, 6, 2, 2), nn.Upsample(scale_factor=2)
    network = nn.Sequential(stem, double, nn.Conv2d(16, 8, 3, padding=1), nn.PixelShuffle(2))
    image = torch.rand(1, channels, 12, 20)
    torch.onnx.export(network.eval(), (image,), plain := tmp_path / "a.onnx", input_names=["x"])
    quantization.quantize_static(
        plain,
        rounded := tmp_path / "b.onnx",
        Feeds([feed := {"x": image.numpy()}]),
        op_types_to_quantize=["Conv"],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,
    )
    speed_up((model := onnx.load(rounded)).graph)
    before, after = (
        onnxruntime.InferenceSession(graph).run(None, feed)[0]
        for graph in (rounded, model.SerializeToString())
    )
    assert np.array_equal(before, after) and len(np.unique(before)) > 100
    assert not {"Resize", "DepthToSpace"} & {node.op_type for node in model.graph.node}
    assert [16, channels, 6, 6] not in [tensor.dims for tensor in model.graph.initializer]
