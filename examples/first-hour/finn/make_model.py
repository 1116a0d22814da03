"""Writes model.onnx: a 64-32-10 perceptron, as FINN has it after step_specialize_layers."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def matrix_unit(name: str, inputs: list[str], output: str, **settings: int | str) -> onnx.NodeProto:
    node = helper.make_node("MVAU_hls", inputs, [output], name)
    node.domain = "finn.custom_op.fpgadataflow.hls"
    settings |= {"backend": "fpgadataflow", "PE": 1, "SIMD": 1, "weightDataType": "INT2"}
    node.attribute.extend(helper.make_attribute(key, value) for key, value in settings.items())
    return node


hidden = matrix_unit(
    "MVAU_hls_0",
    ["x", "w0", "t0"],
    "hidden",
    MW=64,
    MH=32,
    inputDataType="UINT4",
    outputDataType="UINT2",
)
scores = matrix_unit(
    "MVAU_hls_1",
    ["hidden", "w1"],
    "y",
    MW=32,
    MH=10,
    inputDataType="UINT2",
    outputDataType="INT32",
    noActivation=1,
)
constants = {
    "w0": np.resize([1, 0, -1], (64, 32)),
    "t0": np.resize([-20, 0, 20], (32, 3)),
    "w1": np.resize([1, 0, -1], (32, 10)),
}
graph = helper.make_graph(
    [hidden, scores],
    "perceptron",
    [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 64])],
    [helper.make_tensor_value_info("y", TensorProto.FLOAT, [1, 10])],
    [numpy_helper.from_array(data.astype(np.float32), name) for name, data in constants.items()],
)
onnx.save(helper.make_model(graph), "model.onnx")
