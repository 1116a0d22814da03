"""The drop-in verification passes."""

import pickle
import tempfile
from pathlib import Path

import pytest
import torch.nn.functional as F
from mase_like import Graph

import hwgate
from hwgate.mase import verify_common_metadata_analysis_pass as common_pass
from hwgate.mase import verify_hardware_metadata_analysis_pass as hardware_pass
from hwgate.mase import verify_metadata_analysis_pass as all_passes
from hwgate.mase import verify_software_metadata_analysis_pass as software_pass


def error_of(run, graph, pass_args=None):
    with pytest.raises(AssertionError) as caught:
        run(graph, pass_args)
    assert isinstance(caught.value, hwgate.GraphError)
    return caught.value


@pytest.mark.parametrize("run", [common_pass, software_pass, hardware_pass, all_passes])
def test_a_clean_graph_comes_back_and_leaves_no_file(run, caplog):
    graph = Graph(hardware=True)
    assert run(graph=graph, pass_args={}) == (graph, {})
    assert getattr(hwgate, run.__name__) is run
    assert caplog.messages == []
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("run", "nodes"),
    [
        (common_pass, {"fc1"}),
        (software_pass, {"act"}),
        (hardware_pass, {"fc1", "fc2"}),
        (all_passes, {"fc1", "act", "fc2"}),
    ],
)
def test_each_pass_reports_its_own_faults(run, nodes):
    graph = Graph(hardware=True)
    graph["fc1"]["common"]["args"]["weight"]["type"] = "nonesuch"
    graph["act"]["software"] = {"args": {"weight": {"stat": {}}}}
    graph["fc2"]["hardware"]["toolchain"] = "nonesuch"
    assert {finding.nodes[0] for finding in error_of(run, graph).findings} == nodes


def test_software_entries_for_real_operands_pass():
    graph = Graph(lambda m, x: F.layer_norm(m.norm(x), (8,), m.scale, m.shift).contiguous())
    for node, name in [
        ("norm", "running_var"),
        ("layer_norm", "bias"),
        ("contiguous", "data_in_0"),
    ]:
        graph[node]["software"] = {"args": {name: {"stat": {}}}}
    assert software_pass(graph) == (graph, {})
    graph["norm"]["software"]["args"]["running_vat"] = {"stat": {}}
    (finding,) = error_of(software_pass, graph).findings
    assert "running_vat" in finding.message


def test_a_finding_points_at_a_line_that_can_be_read():
    graph = Graph()
    graph["fc1"]["common"]["args"]["weight"]["precision"] = [8, 9]
    (finding,) = error_of(common_pass, graph).findings
    line = Path(finding.file).read_text().splitlines()[finding.line - 1]
    assert line.strip() == "precision: [8, 9]"


def test_dump_names_the_file():
    graph = Graph()
    common_pass(graph, {"dump": "my graph.yaml"})
    assert hwgate.check("my graph.yaml").summary.nodes == 5
    graph["fc1"]["common"]["args"]["weight"]["shape"] = [8, 6]
    assert "my graph.yaml:" in str(error_of(common_pass, graph, {"dump": Path("my graph.yaml")}))


def test_only_the_hardware_pass_needs_verilator(monkeypatch):
    monkeypatch.setenv("VERILATOR", "absent-verilator")
    graph = Graph(hardware=True)
    for run in (common_pass, software_pass):
        assert run(graph, {"rtl": ".", "top": "top.sv"}) == (graph, {})
    with pytest.raises(hwgate.CannotCheckError, match="absent-verilator"):
        hardware_pass(graph)
    assert hardware_pass(graph, {"no_rtl": True}) == (graph, {})


def test_findings_outlive_a_check_that_stops(monkeypatch):
    monkeypatch.setenv("VERILATOR", "absent-verilator")
    graph = Graph(hardware=True)
    graph["fc2"]["hardware"]["toolchain"] = "nonesuch"
    with pytest.raises(hwgate.CannotCheckError, match="(?s)absent-verilator.*nonesuch") as caught:
        hardware_pass(graph)
    (finding,) = pickle.loads(pickle.dumps(caught.value)).findings
    assert "nonesuch" in Path(finding.file).read_text().splitlines()[finding.line - 1]


def test_the_summary_says_whether_the_rtl_was_checked(caplog):
    caplog.set_level("INFO", "hwgate")
    hardware_pass(Graph(hardware=True))
    hardware_pass(Graph(hardware=True), {"no_rtl": True})
    checked, skipped = caplog.messages
    assert "RTL: 3 checked;" in checked
    assert "RTL: 0 checked; unchecked: rtl" in skipped


def test_the_users_rtl_is_held_against_the_graph():
    Path("my rtl").mkdir()
    Path("my rtl/relu.sv").write_text("module fixed_relu(input clk, input rst); endmodule\n")
    error = error_of(hardware_pass, Graph(hardware=True), {"rtl": "my rtl"})
    assert any(finding.nodes == ("act",) for finding in error.findings)


@pytest.mark.parametrize("run", [hardware_pass, all_passes])
def test_no_hardware_metadata_is_not_a_pass(run):
    with pytest.raises(hwgate.CannotCheckError, match="no hardware metadata"):
        run(Graph())


def test_a_misspelt_option_raises():
    with pytest.raises(TypeError, match="'rlt'; did you mean 'rtl'"):
        common_pass(Graph(), {"rlt": "."})


def test_warnings_are_logged_and_leave_no_dump(caplog, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    graph = Graph()
    graph["act"]["common"]["mase_op"] = "home_grown"
    assert common_pass(graph) == (graph, {})
    assert list(tmp_path.glob("hwgate-*.yaml")) == []
    (warning,) = caplog.messages
    assert "warning:" in warning and "home_grown" in warning


def test_waivers_hold_from_one_temporary_dump_to_the_next(caplog):
    graph = Graph(hardware=True)
    graph["fc2"]["hardware"]["toolchain"] = "nonesuch"
    error_of(all_passes, graph, {"write_waivers": "waivers.yaml", "no_rtl": True})
    caplog.clear()
    Path("hwgate.yaml").write_text("version: 1\nwaivers: waivers.yaml\nno_rtl: true")
    for run in (common_pass, software_pass, hardware_pass, all_passes):
        assert run(graph, {}) == (graph, {})
    assert caplog.messages == []
