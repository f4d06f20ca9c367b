"""ResNet-18 for ONNX Runtime, with random weights: its time does not depend on them."""

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

ONNX_VERSIONS = {"ir_version": 8, "opset": 17}


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self._random = np.random.default_rng(1)

    def add(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def convolve(self, source: str, inputs: int, outputs: int, side: int, stride: int) -> str:
        """With batch normalization folded in, as an exported model has it."""
        names = []
        for shape in ((outputs, inputs, side, side), (outputs,)):
            names.append(f"weights{len(self.weights)}")
            values = self._random.normal(0, (inputs * side * side) ** -0.5, shape)
            self.weights.append(numpy_helper.from_array(values.astype(np.float32), names[-1]))
        return self.add("Conv", source, *names, strides=[stride] * 2, pads=[side // 2] * 4)


def resnet_session(height: int, width: int) -> Any:
    """On one thread, with full graph optimization."""
    graph = Graph()
    top = graph.add("Relu", graph.convolve("pixels", 3, 64, 7, 2))
    top = graph.add("MaxPool", top, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    inputs = 64
    for outputs in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = outputs // inputs
        inner = graph.add("Relu", graph.convolve(top, inputs, outputs, 3, stride))
        inner = graph.convolve(inner, outputs, outputs, 3, 1)
        shortcut = top if stride == 1 else graph.convolve(top, inputs, outputs, 1, stride)
        top, inputs = graph.add("Relu", graph.add("Add", inner, shortcut)), outputs
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "resnet18",
            [helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, height, width])],
            [helper.make_tensor_value_info(top, TensorProto.FLOAT, None)],
            graph.weights,
        ),
        ir_version=ONNX_VERSIONS["ir_version"],
        opset_imports=[helper.make_opsetid("", ONNX_VERSIONS["opset"])],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options)
