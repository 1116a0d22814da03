"""Times the cross-check, cold and warm, against `verilator --lint-only` on the same design.

The design is a top level and the files that it needs. Without a top level it is one instance of
each distinct module and parameter set, which is the least that any top level could hold. Runs are
interleaved, and each figure is the least CPU time of a command and its children.
"""

import argparse
import copy
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import cpu_seconds

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "own-flow"
COLD_LIMIT, WARM_LIMIT = 1.0, 0.1

# On the example as it is, every time would be that of starting Verilator.
EXAMPLE_STAGES = 100

# Stands in for Verilator, to keep what hwgate gave it. A run on the stubs is not the design.
RECORDER = """#!/bin/sh
folder=${3%/*}
if [ -n "$folder" ] && [ ! -e "$folder/hwgate-copies/stub.svh" ]; then
    rm -rf "$KEPT" && cp -R "$folder" "$KEPT" && printf %s "$folder" > "$KEPT/folder"
fi
exec "$REAL" "$@"
"""


def lint_command(check: list[str], verilator: str, design: Path) -> list[str]:
    """Copies the design into its folder, and returns the command that lints it."""
    recorder = design.with_name("recorder")
    recorder.write_text(RECORDER)
    recorder.chmod(0o755)
    env = {"VERILATOR": str(recorder), "REAL": verilator, "KEPT": str(design), "HWGATE_CACHE": ""}
    cpu_seconds(check, env)
    # Each slash in the arguments is escaped.
    old, new = (path.replace("/", "\\/") for path in ((design / "folder").read_text(), str(design)))
    arguments = design / "hwgate-arguments"
    arguments.write_text(arguments.read_text().replace(old, new))
    return [verilator, "--lint-only", "--timing", "-Wno-fatal", "-f", str(arguments)]


def measure(check: list[str], tops: list[Path], verilator: str, runs: int) -> dict[str, float]:
    checks = {"--rtl": check}
    for top in tops:
        checks["--top"] = [*check, "--rtl", str(top.parent), "--top", str(top)]
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as name:
        design = Path(name) / "design"
        lint = lint_command(checks.get("--top", check), verilator, design)
        for run in range(runs):
            times.setdefault("lint", []).append(cpu_seconds(lint, {}))
            for option, command in checks.items():
                env = {"VERILATOR": verilator, "HWGATE_CACHE": f"{name}/cache{option}{run}"}
                for state in ("cold", "warm"):
                    times.setdefault(f"{state} {option}", []).append(cpu_seconds(command, env))
    return {key: min(values) for key, values in times.items()}


def report(name: str, times: dict[str, float]) -> bool:
    """Prints a row, and returns whether it is within the limits."""
    lint = times.pop("lint")
    ratios = {key: seconds / lint for key, seconds in times.items()}
    print(f"{name}: lint {lint:.2f} s; " + ", ".join(f"{k} {r:.3f}" for k, r in ratios.items()))
    return ratios["cold --rtl"] <= COLD_LIMIT and ratios["warm --rtl"] < WARM_LIMIT


def emit_example(folder: Path) -> list[Path]:
    """The example's graph with a chain of gain stages in place of its one, and its top level."""
    graph = json.loads((EXAMPLE / "graph.json").read_text(encoding="utf-8"))
    names = [node["name"] for node in graph["nodes"]]
    gain, clip = (graph["nodes"][names.index(name)] for name in ("gain", "clip"))
    source = clip["common"]["args"]["data_in_0"]
    for i in range(1, EXAMPLE_STAGES):
        stage = copy.deepcopy(gain)
        stage["name"] = f"gain{i}"
        stage["common"]["args"]["data_in_0"] = dict(source)
        stage["hardware"]["verilog_parameters"]["GAIN"] = 1 + i % 8
        source["from"] = stage["name"]
        graph["nodes"].insert(names.index("gain") + i, stage)
    path, top = folder / "own-flow.json", folder / "top.sv"
    path.write_text(json.dumps(graph), encoding="utf-8")
    top.write_bytes(subprocess.check_output([sys.executable, EXAMPLE / "emit_top.py", path]))
    return [path, top]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument(
        "--design",
        nargs="+",
        action="append",
        type=Path,
        metavar=("GRAPH", "TOP"),
        help="a graph and any top level, with the emitted files beside that; repeatable",
    )
    parser.add_argument("--rtl", default=str(EXAMPLE / "rtl"), help="the folder of the modules")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    verilator = shutil.which(os.environ.get("VERILATOR") or "verilator")
    if not verilator:
        parser.error("Verilator was not found")

    print(f"CPU time as a share of lint's; limits with --rtl: cold {COLD_LIMIT}, warm {WARM_LIMIT}")
    within = True
    with tempfile.TemporaryDirectory() as folder:
        for graph, *tops in args.design or [emit_example(Path(folder))]:
            check = [args.hwgate, "check", "--no-measure", str(graph), "--rtl", args.rtl]
            within &= report(
                graph.stem, measure(check, tops, os.path.abspath(verilator), args.runs)
            )
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
