"""Converts one dense layer and saves it as model.fml. A list of layers needs no Keras."""

import numpy as np
from hls4ml.model import ModelGraph  # type: ignore[import-untyped]
from hls4ml.utils.config import create_config  # type: ignore[import-untyped]

config = {
    "Model": {"Precision": "fixed<16,6>", "ReuseFactor": 1, "Strategy": "Latency"},
    "LayerName": {
        "pixels": {"Precision": {"result": "ufixed<8,0>"}},
        "fc": {"Precision": {"accum": "fixed<16,6>", "result": "fixed<16,8>"}},
    },
}
layers = [
    {"class_name": "InputLayer", "name": "pixels", "input_shape": [64]},
    {
        "class_name": "Dense",
        "name": "fc",
        "n_in": 64,
        "n_out": 4,
        "weight_data": np.resize([1.5, -0.25, 0.75], (64, 4)),
        "bias_data": np.zeros(4),
    },
]
project = create_config(output_dir="project", backend="Vitis") | {"HLSConfig": config}
model = ModelGraph.from_layer_list(project, layers)
model.save("model.fml")
