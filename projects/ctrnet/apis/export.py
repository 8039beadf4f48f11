"""The networks as ONNX graphs with free height and width."""

import logging
import sys
import warnings
from pathlib import Path

import torch

from ctrnet.errors import CTRNetError
from ctrnet.io.files import write_bytes
from ctrnet.models.ctrnet import CTRNet
from ctrnet.models.graphs import DetectorGraph, EraserGraph
from ctrnet.models.loading import load_model


def export(name_or_file: str | Path, path: Path) -> None:
    """Write an eraser or a detector. docs/python.md lists their inputs and outputs."""
    model = load_model(name_or_file).to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]
    graph: torch.nn.Module
    if isinstance(model, CTRNet):
        graph, multiple = EraserGraph(model.generator), model.settings.multiple
        inputs = {"image": 3} | ({} if model.settings.whole_page else {"mask": 1, "soft_mask": 1})
        inputs |= {"structure": 3} if model.settings.rtv else {}
        outputs = ["erased", "replaced"]
    else:
        graph, multiple, inputs, outputs = DetectorGraph(model), 32, {"image": 3}, ["maps"]
    sides = {2: multiple * torch.export.Dim("rows"), 3: multiple * torch.export.Dim("columns")}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            graph.eval(),
            kwargs={
                name: torch.rand(1, channels, 4 * multiple, 5 * multiple)
                for name, channels in inputs.items()
            },
            dynamic_shapes=dict.fromkeys(inputs, sides),
            output_names=outputs,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with this computer's paths
    write_bytes(path, program.model_proto.SerializeToString())


if __name__ == "__main__":  # pairs of weights and ONNX paths, for `runtime`
    try:
        for weights, target in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
            export(weights, Path(target))
    except CTRNetError as error:
        sys.exit(str(error))
