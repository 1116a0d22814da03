"""Against real hls4ml. Its graphs are built from lists of layers, which needs no Keras."""

import re
import subprocess
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hls4ml.model import ModelGraph
from hls4ml.model.types import Source
from hls4ml.utils.config import create_config

import hwgate
from hwgate._hls4ml_save import save


def convert(layers, io_type="io_parallel", backend="Vitis", **entries):
    config = create_config(output_dir="project", backend=backend, io_type=io_type)
    config["HLSConfig"] = {
        "Model": {"Precision": "fixed<16,6>", "ReuseFactor": 1, "Strategy": "Latency"},
        "LayerName": {"x": {"Precision": {"result": "ufixed<8,0>"}}, **entries},
    }
    return ModelGraph.from_layer_list(config, layers, ["x"], [layers[-1]["name"]])


def source(*shape):
    return {"class_name": "InputLayer", "name": "x", "input_shape": list(shape)}


def dense(weights, reads="x"):
    n_in, n_out = np.shape(weights)
    data = {"weight_data": np.array(weights, float), "bias_data": np.zeros(n_out)}
    return {
        "class_name": "Dense",
        "name": "fc",
        "inputs": [reads],
        "n_in": n_in,
        "n_out": n_out,
        **data,
    }


def residual():
    sizes = {"in_width": 40, "out_width": 40, "filt_width": 25, "stride_width": 1}
    sizes |= {"pad_left": 12, "pad_right": 12, "n_chan": 1, "n_filt": 1}
    data = {"weight_data": np.full((25, 1, 1), 0.25), "bias_data": np.zeros(1)}
    conv = {"class_name": "Conv1D", "name": "conv", "inputs": ["x"], "data_format": "channels_last"}
    add = {"class_name": "Merge", "name": "sum", "inputs": ["x", "conv"], "op": "add"}
    return convert([source(40, 1), conv | sizes | data, add], "io_stream")


def rules(result):
    return [(finding.severity, finding.rule) for finding in result.findings]


def test_importing_needs_no_hls4ml():
    code = "import sys, hwgate.hls4ml; sys.exit('hls4ml' in sys.modules or 'numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_help_is_a_line_that_mends_the_configuration():
    layers = [source(2), dense([[3], [2]])]
    config = {"LayerName": {"fc": {"Precision": {"accum": "fixed<16,3>"}}}}
    model = convert(layers, **config["LayerName"])
    result = hwgate.hls4ml.check(model)
    assert rules(result) == [("error", "accumulator-overflow")]
    assert rules(hwgate.hls4ml.check(model, input_ranges={"x": (0, 0.5)})) == []
    model.save("model.fml")
    assert hwgate.check("model.fml").findings[0].message == result.findings[0].message

    exec(result.findings[0].help.removeprefix("set "), {"config": config})
    assert rules(hwgate.hls4ml.check(convert(layers, **config["LayerName"]))) == []


@pytest.mark.parametrize("backend", ["Vitis", "Vivado"])
def test_the_gate_leaves_no_project(backend):
    faulty = convert([source(2), dense([[40], [1]])], backend=backend)
    hwgate.hls4ml.install()
    try:
        with pytest.raises(hwgate.GraphError, match="constant-out-of-range"):
            faulty.write()
        assert not Path("project").exists()
        convert([source(2), dense([[4], [1]])], backend=backend).write()
        assert Path("project/firmware/myproject.cpp").exists()
    finally:
        hwgate.hls4ml.uninstall()
    faulty.write()


def test_fifo_depths_reach_the_project():
    model = residual()
    assert rules(hwgate.hls4ml.check(model)) == []
    skip = model.graph["sum"].get_input_variable()
    skip.pragma = ("stream", 1)
    assert rules(hwgate.hls4ml.check(model)) == [("error", "deadlock")]

    depths = hwgate.hls4ml.set_fifo_depths(model, full_rate=False)
    assert sorted(depths.values()) == [2, 2, 2, 16]
    assert rules(hwgate.hls4ml.check(model)) == []
    model.write()
    code = Path("project/firmware/myproject.cpp").read_text()
    written = re.findall(r"STREAM variable=(\w+) depth=(\d+)", code)
    assert {name: int(depth) for name, depth in written} == depths


def test_a_dilation_that_only_keras_knows():
    model = residual()
    layer = SimpleNamespace(name="conv", dilation_rate=(2,), kernel_size=(25,))
    model.config.config["KerasModel"] = SimpleNamespace(layers=[SimpleNamespace(layers=[layer])])
    assert rules(hwgate.hls4ml.check(model)) == [("error", "unsupported-layer")]


def test_a_layer_that_is_named_like_its_attribute():
    relu = {"class_name": "Activation", "name": "activation", "inputs": ["x"], "activation": "relu"}
    assert rules(hwgate.hls4ml.check(convert([source(2), relu]))) == []


def test_attributes_that_save_cannot_write():
    model = convert([source(2), dense([[1], [1]])])
    model.graph["fc"].set_attr("mask_kbi", (np.ones(2), np.ones(2)))
    assert rules(hwgate.hls4ml.check(model)) == []


def test_the_configuration_beside_the_project_applies():
    Path("hwgate.yaml").write_text("version: 1\nrules: {constant-out-of-range: warning}\n")
    result = hwgate.hls4ml.verify(convert([source(2), dense([[40], [1]])]))
    assert ("warning", "constant-out-of-range") in rules(result)


def test_generated_code_is_not_saved(tmp_path):
    model = convert([source(1), dense([[1]])])
    model.graph["fc"].set_attr("line_buffer_codegen", Source("fill_buffer"))
    with tarfile.open(save(model, tmp_path)) as archive:
        assert b"fill_buffer" not in archive.extractfile("model_arch.json").read()


def test_layers_that_refer_to_each_other():
    model = convert([source(1), dense([[1]])])
    model.graph["x"].set_attr("end_node", model.graph["fc"])
    model.graph["fc"].set_attr("start_node", model.graph["x"])
    assert rules(hwgate.hls4ml.check(model)) == []
