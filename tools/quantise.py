"""Write the 8-bit graph of shipped weights. Run it, with their training data, when they change."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
from mmagic.registry import DATASETS
from mmengine import Config
from onnxruntime import quantization

import ctrnet
from ctrnet.apis.export import export
from ctrnet.apis.rewrites import speed_up
from ctrnet.io.weights import FOLDER, SHIPPED, graph_of

SAMPLES = 48
PERCENTILE = 99.999  # of a layer's outputs; the rest are clipped
NARROW = 16  # no more channels than this hold a picture or a map, in which rounding would show
Ranges = Sequence[tuple[float, float]]
# A page's stems and heads are a quarter of its time. They bear 8 bits over just the values that
# matter: the flattened page, the stroke logits short of certainty, the fill, and its correction.
RANGES: dict[str, Ranges] = {"document": [(-4, 1.1), (-8, 6), (-4, 1.1), (-6, 6)]}


class Samples(quantization.CalibrationDataReader):
    """A config's first training samples, as a graph's inputs."""

    def __init__(self, config: Path, graph: onnx.GraphProto) -> None:
        ctrnet.register_all_modules()
        self.dataset = DATASETS.build(Config.fromfile(config).train_dataloader.dataset)
        self.names = [value.name for value in graph.input]
        self.feeds: Iterator = map(self._feed, range(SAMPLES))

    def _feed(self, index: int) -> dict[str, np.ndarray]:
        inputs = self.dataset[index]["inputs"]
        if not isinstance(inputs, dict):  # a detector's, with its channels first
            inputs = {"image": np.moveaxis(np.asarray(inputs), 0, 2)}
        return {n: np.moveaxis(np.asarray(inputs[n], "f"), 2, 0)[None] / 255 for n in self.names}

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.feeds, None)


def choose_layers(graph: onnx.GraphProto, ranges: Ranges) -> tuple[list[str], dict[str, list]]:
    """The nodes to quantise, and the values whose range is set and not calibrated.

    The nodes are those between features; with `ranges`, also the stems and heads.
    """
    shapes = {value.name: value.type.tensor_type.shape.dim for value in graph.value_info}
    wide = {name for name, dims in shapes.items() if len(dims) == 4 and dims[1].dim_value > NARROW}
    ends = [v for n in graph.node if n.op_type == "Conv" for v in (n.input[0], n.output[0])]
    narrow = [value for value in ends if ranges and value not in wide]
    fixed = {
        value: [{"rmin": np.array(low, "f"), "rmax": np.array(high, "f")}]
        for value, (low, high) in zip(narrow, ranges, strict=True)
    }
    nodes = [
        node.name
        for node in graph.node
        if node.op_type in ("Conv", "Relu", "Add")
        and {node.input[0], node.output[0]} <= wide | set(fixed)
    ]
    return nodes, fixed


def quantise(weights: Path, config: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        export(weights, plain := Path(scratch, "plain.onnx"))
        graph = onnx.load(plain).graph
        nodes, fixed = choose_layers(graph, RANGES.get(config.stem, ()))
        quantization.quantize_static(
            plain,
            target,
            Samples(config, graph),
            nodes_to_quantize=nodes,
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow AVX2's sums
            calibrate_method=quantization.CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": PERCENTILE, "TensorQuantOverrides": fixed},
        )
    speed_up((model := onnx.load(target)).graph)
    onnx.save(model, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SHIPPED)
    weights = SHIPPED[name := parser.parse_args().name]
    quantise(weights, Path(__file__).parents[1] / f"configs/{name}.py", target := graph_of(weights))
    for stale in set(FOLDER.glob("*.onnx")) - set(map(graph_of, SHIPPED.values())):
        stale.unlink()
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
