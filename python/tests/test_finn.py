"""The FINN build step, on an ONNX model of two matrix-vector layers."""

import json
import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import hwgate
from hwgate.finn import add_checks, make_step, step_hwgate

SIZE = 8


class Model:
    """Stands for a ModelWrapper."""

    def __init__(self, nodes):
        ends = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, SIZE]) for name in "xhy"]
        weights = numpy_helper.from_array(np.ones((SIZE, SIZE), np.float32), "w")
        graph = helper.make_graph(nodes, "g", ends[:1], ends[2:], [weights], value_info=ends[1:2])
        self.model = helper.make_model(graph)

    def save(self, filename):
        onnx.save(self.model, filename)


def mvau(index, source, target, **attributes):
    return helper.make_node(
        "MVAU_hls",
        [source, "w"],
        [target],
        name=f"MVAU_hls_{index}",
        domain="finn.custom_op.fpgadataflow.hls",
        backend="fpgadataflow",
        MW=SIZE,
        MH=SIZE,
        SIMD=2,
        noActivation=1,
        weightDataType="INT2",
        **attributes,
    )


def mlp(pe=2):
    return Model(
        [
            mvau(0, "x", "h", PE=2, inputDataType="INT4", outputDataType="INT32"),
            mvau(
                1,
                "h",
                "y",
                PE=pe,
                inputDataType="INT32",
                outputDataType="INT64",
                accDataType="INT64",
            ),
        ]
    )


def config(folding=None):
    if folding is not None:
        Path("folding.json").write_text(json.dumps(folding, indent=2))
    return SimpleNamespace(output_dir="my build", folding_config_file=folding and "folding.json")


def findings_of(step, model, cfg):
    with pytest.raises(hwgate.GraphError) as caught:
        step(model, cfg)
    return caught.value.findings


def test_a_clean_model_passes_without_verilator_and_leaves_no_file(monkeypatch, caplog):
    monkeypatch.setenv("VERILATOR", "absent-verilator")
    model = mlp()
    assert step_hwgate(model, config()) is model
    assert caplog.messages == []
    assert list(Path("my build").iterdir()) == []


def test_a_fault_stops_the_build_and_the_model_stays_to_try_a_folding_on():
    (finding,) = findings_of(step_hwgate, mlp(pe=3), config())
    assert finding.nodes == ("MVAU_hls_1",)
    assert "PE" in finding.message
    assert str(finding).startswith("my build/step_hwgate.onnx: error:")
    folding = config({"MVAU_hls_1": {"PE": 4}}).folding_config_file
    assert hwgate.check(finding.file, folding=folding).findings == ()


def test_the_folding_file_is_applied_only_on_request():
    model, cfg = mlp(), config({"Defaults": {}, "MVAU_hls_1": {"PE": 3}})
    assert step_hwgate(model, cfg) is model
    step = make_step(apply_folding_config=True)
    (finding,) = findings_of(step, model, cfg)
    assert (finding.file, finding.line, finding.nodes) == ("folding.json", 4, ("MVAU_hls_1",))
    assert step(model, config()) is model


def test_a_misspelt_key_in_the_folding_file_stops_the_build():
    cfg = config({"MVA_hls_1": {"PE": 4}})
    (finding,) = findings_of(make_step(apply_folding_config=True), mlp(), cfg)
    assert "MVA_hls_1" in finding.message
    assert "MVAU_hls_1" in str(finding)


def test_a_step_ahead_of_the_hardware_says_so(caplog):
    nodes = [helper.make_node("MatMul", [source, "w"], [target]) for source, target in ["xh", "hy"]]
    model = Model(nodes)
    assert step_hwgate(model, config()) is model
    assert "step_hwgate found no hardware layers" in caplog.messages[-1]


def test_a_step_has_the_name_that_finn_calls_it_by_and_can_be_pickled():
    step = pickle.loads(pickle.dumps(make_step("step_final")))
    assert (step.__name__, step_hwgate.__name__) == ("step_final", "step_hwgate")
    assert findings_of(step, mlp(pe=3), config())[0].file == "my build/step_final.onnx"


def test_no_program_stops_the_build():
    with pytest.raises(hwgate.CannotCheckError, match="absent"):
        make_step(program="absent")(mlp(), config())


def test_bad_options_are_refused_before_the_build_starts():
    with pytest.raises(TypeError, match="'foldng'"):
        make_step(foldng="f.json")
    with pytest.raises(ValueError, match="not both"):
        make_step(apply_folding_config=True, folding="f.json")


STEPS = ["step_specialize_layers", "step_apply_folding_config", "step_minimize_bit_width"]
STEPS += ["step_hw_codegen", "step_hw_ipgen", "step_set_fifo_depths"]


def build(folding=None, **changes):
    settings = {"steps": STEPS, "start_step": None, "stop_step": None, "target_fps": None}
    settings |= {"fpga_part": "xc7z020clg400-1", "board": None, "synth_clk_period_ns": 10}
    settings["auto_fifo_depths"] = False
    return SimpleNamespace(**vars(config(folding)), **{**settings, **changes})


def checks_of(cfg, **options):
    add_checks(cfg, **options)
    return {step.__name__: step for step in cfg.steps if not isinstance(step, str)}


def test_one_call_places_every_step():
    cfg = build()
    add_checks(cfg)
    assert [getattr(step, "__name__", step)[5:] for step in cfg.steps] == [
        *("specialize_layers", "hwgate_folding", "apply_folding_config", "minimize_bit_width"),
        *("hwgate_bit_widths", "hw_codegen", "hwgate_generated", "hw_ipgen", "set_fifo_depths"),
        "hwgate_fifos",
    ]
    with pytest.raises(ValueError, match="already"):
        add_checks(cfg)
    with pytest.raises(ValueError, match="none of"):
        add_checks(build(steps=["step_tidy_up"]))


@pytest.mark.parametrize(
    ("ends", "widened"),
    [
        (("apply_folding_config", "hw_codegen"), ("hwgate_folding", "hwgate_generated")),
        (("hw_ipgen", "hw_ipgen"), ("hwgate_generated", "hw_ipgen")),
    ],
)
def test_a_partial_build_keeps_the_checks_at_its_ends(ends, widened):
    cfg = build(start_step=f"step_{ends[0]}", stop_step=f"step_{ends[1]}")
    add_checks(cfg)
    assert (cfg.start_step[5:], cfg.stop_step[5:]) == widened


def test_the_first_check_judges_the_folding_and_leaves_the_types_to_the_second():
    cfg = build({"MVAU_hls_1": {"PE": 3}})
    (finding,) = findings_of(checks_of(cfg)["step_hwgate_folding"], mlp(), cfg)
    assert finding.nodes == ("MVAU_hls_1",)

    cfg = build()
    checks = checks_of(cfg)
    narrow = Model(
        [mvau(0, "x", "y", PE=2, inputDataType="INT4", outputDataType="INT4", accDataType="INT4")]
    )
    assert checks["step_hwgate_folding"](narrow, cfg) is narrow
    assert (
        findings_of(checks["step_hwgate_bit_widths"], narrow, cfg)[0].rule == "accumulator-overflow"
    )


def test_the_part_and_the_rate_are_passed_on():
    cfg = build({"MVAU_hls_1": {"ram_style": "ultra"}})
    assert "xc7z020" in str(findings_of(checks_of(cfg)["step_hwgate_folding"], mlp(), cfg)[0])
    cfg = build(target_fps=10_000_000)
    assert "16 cycles" in str(findings_of(checks_of(cfg)["step_hwgate_bit_widths"], mlp(), cfg)[0])
    cfg, model = build(target_fps=10_000_000), mlp()
    assert checks_of(cfg, fps=None)["step_hwgate_bit_widths"](model, cfg) is model


def test_the_release_is_that_of_the_installed_finn(tmp_path, monkeypatch):
    (tmp_path / "site/finn/custom_op/fpgadataflow/rtl").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    cfg = build({"MVAU_hls_1": {"PE": 4}})
    assert "v0.10" in findings_of(checks_of(cfg)["step_hwgate_folding"], mlp(), cfg)[0].message
    cfg = build({"Defaults": {"PE": [4, "all"]}})
    assert "FIFOs" in findings_of(checks_of(cfg)["step_hwgate_folding"], mlp(), cfg)[0].message
