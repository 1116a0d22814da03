"""Editing a loaded graph, fix, fold, and the folding step of a FINN build."""

import json
import pickle
from pathlib import Path
from types import SimpleNamespace

import pytest
from test_finn import mlp

import hwgate
from hwgate.finn import add_checks, add_folding

EXAMPLES = Path(__file__).parents[2] / "examples"


def rules(result):
    return [finding.rule for finding in result.findings]


def test_a_loaded_graph_follows_its_edits():
    with hwgate.Graph(EXAMPLES / "clean.yaml", no_rtl=True) as graph:
        assert graph.check() == hwgate.check(EXAMPLES / "clean.yaml", no_rtl=True)
        graph.set("fc1", HAS_BIAS=0)
        (finding,) = graph.check().findings
        (edit,) = finding.edits
        assert (edit.kind, edit.node, edit.key, edit.value) == ("parameter", "fc1", "HAS_BIAS", "1")
        graph.set(edit.node, **{edit.key: edit.value})
        assert rules(graph.check()) == []
        with pytest.raises(ValueError, match="no hardware node is named 'absent'"):
            graph.set("absent", PE=1)


def test_a_graph_that_cannot_be_loaded_or_checked():
    with pytest.raises(hwgate.CannotCheckError, match=r"absent\.yaml"):
        hwgate.Graph("absent.yaml")
    with (
        hwgate.Graph(EXAMPLES / "clean.yaml", no_rtl=True, fps=30) as graph,
        pytest.raises(hwgate.CannotCheckError, match="--clock-ns"),
    ):
        graph.check()


def test_fix_writes_a_graph_that_passes():
    repair = hwgate.fix(EXAMPLES / "faulty.yaml", "fixed.yaml", no_rtl=True)
    assert "HAS_BIAS" in [change.key for change in repair.changes]
    assert "\n+    verilog_parameters: {HAS_BIAS: 1" in repair.diff
    assert rules(repair.result) == rules(hwgate.check("fixed.yaml", no_rtl=True)) == []


def test_fold_meets_the_target_or_raises():
    mlp().save("mlp.onnx")
    assert hwgate.fold("mlp.onnx", "f.json", target_cycles=8).cycles_per_frame == 8
    assert not hwgate.check("mlp.onnx", folding="f.json", target_cycles=8).summary.errors
    with pytest.raises(hwgate.NoFoldingError, match="the cheapest needs lut="):
        hwgate.fold("mlp.onnx", "none.json", budget={"lut": 10})
    assert not Path("none.json").exists()


def test_the_build_step_writes_the_file_that_the_builder_applies():
    Path("styles.json").write_text('{"MVAU_hls_0": {"ram_style": "distributed"}}')
    cfg = SimpleNamespace(steps=["step_apply_folding_config"], start_step=None, stop_step=None)
    vars(cfg).update(output_dir="out", folding_config_file="styles.json", auto_fifo_depths=True)
    vars(cfg).update(fpga_part=None, board=None, target_fps=25e6, synth_clk_period_ns=10)
    add_folding(cfg)
    add_checks(cfg)
    for step in pickle.loads(pickle.dumps(cfg.steps))[:-1]:
        step(mlp(), cfg)
    entry = json.loads(Path(cfg.folding_config_file).read_text())["MVAU_hls_0"]
    assert (entry["PE"] * entry["SIMD"], entry["ram_style"]) == (16, "distributed")
    assert not cfg.auto_fifo_depths
