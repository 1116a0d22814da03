"""Running the program, and reading its report."""

import pickle
import subprocess
import sys
from importlib import resources
from pathlib import Path

import pytest

import hwgate

GRAPH = """\
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
- name: act
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 4]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 4]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: act}
"""
FAULTY = GRAPH.replace("[1, 4]", "[1, 5]", 1)


def write(text, name="graph.yaml"):
    Path(name).write_text(text)
    return name


def script(body):
    file = Path("stand-in")
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)
    return file


def test_the_package_is_typed_and_imports_no_framework():
    assert resources.files(hwgate).joinpath("py.typed").is_file()
    code = "import sys, hwgate; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {"hwgate.mase", "hwgate.finn"} <= modules
    assert not modules & {"torch", "numpy", "onnx", "chop", "finn", "qonnx", "typing_extensions"}


def test_clean_graph():
    result = hwgate.verify(write(GRAPH))
    assert result.findings == ()
    assert (result.summary.nodes, result.summary.edges) == (3, 2)
    assert not result.summary.has_hardware


def test_check_returns_errors_as_data():
    result = hwgate.check(write(FAULTY))
    (finding,) = result.findings
    assert (finding.severity, finding.file, finding.line) == ("error", "graph.yaml", 12)
    assert (finding.nodes, finding.node_ids) == (("act", "x"), (1, 0))
    assert finding.related[0].line == 7
    assert result.summary.errors == 1


def test_verify_raises_readable_findings():
    with pytest.raises(hwgate.GraphError) as caught:
        hwgate.verify(write(FAULTY))
    (finding,) = caught.value.findings
    lines = str(caught.value).splitlines()
    assert lines[0] == f"graph.yaml:12:{finding.column}: error: {finding.message} [{finding.rule}]"
    assert lines[1].startswith("graph.yaml:7:")
    assert lines[-1].startswith("1 error, 0 warnings in 3 nodes")
    assert pickle.loads(pickle.dumps(caught.value)).result == caught.value.result


def test_the_exception_shows_errors_ahead_of_warnings():
    with pytest.raises(hwgate.GraphError) as caught:
        hwgate.verify(write(FAULTY.replace("op: relu", "op: home_grown")))
    assert [finding.severity for finding in caught.value.findings] == ["warning", "error"]
    text = str(caught.value)
    assert text.index(": error:") < text.index(": warning:")


def test_text_has_no_control_characters():
    result = hwgate.check(write(FAULTY.replace("name: act", 'name: "a\\e[2Jb"')))
    assert "a\x1b[2Jb" in result.findings[0].nodes
    assert "\x1b" not in str(result)


@pytest.mark.parametrize("name", ["--help", "-", "+incdir+x", "a b;$(c).yaml", "größe.yaml"])
def test_file_names_stay_text(name):
    assert hwgate.check(write(GRAPH, name)).summary.nodes == 3


def test_passes_select_the_rules():
    assert hwgate.check(write(FAULTY), passes="software").summary.errors == 0
    assert hwgate.check(write(FAULTY), passes=["software", "common"]).summary.errors == 1


def test_options_reach_the_program_one_word_each():
    program = script('printf "%s\\n" "$@" >&2; exit 2')
    with pytest.raises(hwgate.CannotCheckError) as caught:
        hwgate.check(
            "g",
            program=program,
            rtl=["my rtl", Path("-x")],
            top=Path("top.sv"),
            folding="f.json",
            profile="mase-2023",
            no_rtl=True,
            arguments=["-f", Path("my list.f")],
        )
    assert str(caught.value).splitlines()[2:] == [
        "--rtl=my rtl",
        "--rtl=-x",
        "--top=top.sv",
        "--folding=f.json",
        "--profile=mase-2023",
        "--no-rtl",
        "-f",
        "my list.f",
        "--",
        "g",
    ]


def test_exit_2_is_not_a_verdict():
    with pytest.raises(hwgate.CannotCheckError, match="absent.yaml"):
        hwgate.check("absent.yaml")
    with pytest.raises(hwgate.CannotCheckError, match="nonesuch"):
        hwgate.check(write(GRAPH), profile="nonesuch")
    assert not issubclass(hwgate.CannotCheckError, AssertionError)


@pytest.mark.parametrize(
    ("body", "message"),
    [("exit 0", "status 0"), ("echo '[]'; exit 1", "status 1"), ("kill -TERM $$", "signal 15")],
)
def test_no_report_is_not_a_pass(body, message):
    with pytest.raises(hwgate.CannotCheckError, match=message):
        hwgate.check(write(GRAPH), program=script(body))


def test_program_is_the_argument_then_the_variable_then_the_packages_own(
    monkeypatch, program, tmp_path
):
    graph = write(GRAPH)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("HWGATE")
    assert hwgate.check(graph).summary.nodes == 3

    monkeypatch.setenv("HWGATE", "absent")
    with pytest.raises(hwgate.CannotCheckError, match=r"\$HWGATE names 'absent'"):
        hwgate.check(graph)
    assert hwgate.check(graph, program=program).summary.nodes == 3


def test_the_command_is_the_program(monkeypatch):
    monkeypatch.setenv("HWGATE", "absent")
    command = [Path(sys.executable).with_name("hwgate"), "check", "--no-rtl", write(FAULTY)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (1, "")
    assert "1 error" in run.stdout


def test_waivers_are_written_read_and_counted():
    graph = write(FAULTY)
    assert hwgate.check(graph, write_waivers="waivers.yaml").summary.errors == 1
    result = hwgate.verify(graph, waivers=Path("waivers.yaml"))
    assert (result.findings, result.summary.waived) == ((), 1)
    assert "; 1 waived" in str(result)
    (stale,) = hwgate.verify(write(GRAPH), waivers=["waivers.yaml"]).findings
    assert (stale.rule, stale.file, stale.nodes) == ("stale-waiver", "waivers.yaml", ())


def test_the_nearest_configuration_applies_unless_told_otherwise():
    graph = write(FAULTY)
    write("version: 1\nrules: {shape-mismatch: off}", "hwgate.yaml")
    assert hwgate.verify(graph).summary.ignored == 1
    assert hwgate.check(graph, no_config=True).summary.errors == 1
    other = write("version: 1\nrules: {shape-mismatch: warning}", "other.yaml")
    assert hwgate.check(graph, config=other).summary.warnings == 1
    write("version: 2", "hwgate.yaml")
    with pytest.raises(hwgate.CannotCheckError, match=r"hwgate\.yaml:1:10: .* is newer"):
        hwgate.check(graph)
