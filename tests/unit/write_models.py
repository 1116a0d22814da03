"""Writes a small model of each format, each with one fault, for test_out_of_memory.c.

usage: write_models.py FOLDER
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from support import finn_models as finn
from support import hls4ml_models as hls4ml
from support import onnx_writer as onnx
from support import tflite_writer as tflite
from support.model_writer import fx_dump, fx_node, fx_reference


def tflite_model():
    tensors = [tflite.tensor("x", [2]), tflite.tensor("w", [2], values=[1, 2])]
    tensors.append(tflite.tensor("y", [3]))
    graph = tflite.subgraph(tensors, [tflite.operator("ADD", [0, 1], [2])], [0], [2])
    return tflite.encode(tflite.model(graph))


def fx_model():
    y = fx_node("y", "call_function", target="torch.relu", args=[fx_reference("x")], shape="[9]")
    return json.dumps(fx_dump(fx_node("x", "placeholder"), y)).encode()


def hls4ml_model():
    model = hls4ml.Model("io_stream")
    model.relu(model.dense(model.input([2]), [[20], [30]], accum_t="fixed<8,2>"))
    return model.content()


if __name__ == "__main__":
    for name, content in {
        "finn.onnx": onnx.model(finn.network(finn.mvau(PE=3))),
        "model.tflite": tflite_model(),
        "fx.json": fx_model(),
        "hls4ml.fml": hls4ml_model(),
    }.items():
        Path(sys.argv[1], name).write_bytes(content)
