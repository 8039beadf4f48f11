"""Forms of an 8-bit graph's nodes that give the same values, and that ONNX Runtime runs quicker.

It keeps 8-bit features with their channels last, so it drops the Transposes to and from that order.
"""

from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.helper import get_node_attr_value, make_node

LAST, FIRST = [0, 2, 3, 1], [0, 3, 1, 2]  # where the channels go


class Rewriter:
    """Builds a new list of nodes for a graph, whose quantised values pass `DequantizeLinear`."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph, self.nodes = graph, list[onnx.NodeProto]()
        self.makers = {node.output[0]: node for node in graph.node}
        self.constants = {tensor.name: tensor for tensor in graph.initializer}

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        name = f"rewritten/constant{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Append a node, whose inputs are names or constants. Returns its output's name."""
        output = f"rewritten/{len(self.nodes)}"
        self.nodes.append(make_node(kind, [*map(self._name, inputs)], [output], **attributes))
        return output

    def rounded(self, value: str) -> list[str]:
        """A value's integers, scale and zero point; nothing if it is not quantised."""
        maker = self.makers.get(value)
        return list(maker.input) if maker and maker.op_type == "DequantizeLinear" else []

    def doubling(self, node: onnx.NodeProto) -> str | None:
        """Copy whole pixels and rows, where Resize copies bytes."""
        if get_node_attr_value(node, "mode") != b"nearest":
            return None
        small, *scale = self.rounded(node.input[0])
        last = self.add("Transpose", small, perm=LAST)
        size = self.add("Mul", self.add("Shape", last), [1, 2, 2, 1])
        wide = self.add("Concat", last, last, axis=3)
        large = self.add("Reshape", self.add("Concat", wide, wide, axis=2), size)
        return self.add("DequantizeLinear", self.add("Transpose", large, perm=FIRST), *scale)

    def shuffle(self, node: onnx.NodeProto) -> str | None:
        """Interleave columns and then rows: a Transpose is quick only if it moves one axis."""
        if not self.rounded(node.input[0]):
            return None
        x, *scale = self.rounded(node.input[0])
        shape, sides = self.add("Shape", x), self.add("Shape", x, start=2)
        pairs = self.add("Concat", [-1, 2], sides, axis=0)
        wide = self.add("Transpose", self.add("Reshape", x, pairs), perm=[0, 2, 3, 1])
        rows = self.add("Reshape", wide, self.add("Mul", pairs, [1, 1, 1, 2]))
        size = self.add("Div", self.add("Mul", shape, [1, 1, 2, 2]), [1, 4, 1, 1])
        large = self.add("Reshape", self.add("Transpose", rows, perm=[0, 2, 1, 3]), size)
        return self.add("DequantizeLinear", large, *scale)

    def stem(self, node: onnx.NodeProto) -> str | None:
        """Take two columns of a 6x6 layer's input as one. The quick kernel wants 4n channels."""
        image, kernel = (self.rounded(value) for value in node.input[:2])
        if not (image and kernel) or self.constants[kernel[0]].dims[2:] != [6, 6]:
            return None
        weight = numpy_helper.to_array(self.constants[kernel[0]])
        extra, x = -weight.shape[1] % 4, image[0]
        if extra:
            weight = np.pad(weight, ((0, 0), (0, extra), (0, 0), (0, 0)))
            x = self.add("Pad", x, [0, 0, 0, 0, 0, extra, 0, 0])
        weight = weight.transpose(LAST).reshape(len(weight), 6, 3, -1).transpose(FIRST)
        x = self.add("Reshape", self.add("Transpose", x, perm=LAST), [0, 0, -1, weight.shape[1]])
        x = self.add("DequantizeLinear", self.add("Transpose", x, perm=FIRST), *image[1:])
        folded = self.add("DequantizeLinear", weight, *kernel[1:], axis=0)
        return self.add("Conv", x, folded, *node.input[2:], strides=[2, 1], pads=[2, 1, 2, 1])


def speed_up(graph: onnx.GraphProto) -> None:
    new = Rewriter(graph)
    forms = {"Resize": new.doubling, "DepthToSpace": new.shuffle, "Conv": new.stem}
    for node in graph.node:
        if node.op_type in forms and forms[node.op_type](node):
            new.nodes[-1].output[:] = node.output
        else:
            new.nodes.append(node)
    used, kept = {value.name for value in graph.output}, []
    for node in reversed(new.nodes):
        if used.intersection(node.output):
            used.update(node.input)
            kept.append(node)
    constants = [tensor for tensor in graph.initializer if tensor.name in used]
    for field, values in (("node", kept[::-1]), ("initializer", constants)):
        graph.ClearField(field)  # type: ignore[arg-type]
        getattr(graph, field).extend(values)
