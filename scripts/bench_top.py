"""Times the check of a whole top level, with an empty cache, against `verilator --lint-only`.

The design is a chain of the example's gain stages and FIFOs. Runs are interleaved, and each figure
is the least CPU time of a command and its children.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from timing import cpu_seconds

RTL = Path(__file__).resolve().parents[1] / "examples" / "own-flow" / "rtl"
LINT_LIMIT, GROWTH_LIMIT = 1.0, 15.0
WIRES = ("tdata", "tvalid", "tready")


def write_top(path: Path, count: int) -> None:
    lines = [
        f"module top (input aclk, aresetn, input [47:0] s0_tdata, output [47:0] s{count}_tdata,",
        f"  input s0_tvalid, s{count}_tready, output s0_tready, s{count}_tvalid);",
    ]
    lines += [f"wire [47:0] s{i}_tdata; wire s{i}_tvalid, s{i}_tready;" for i in range(1, count)]
    for i in range(count):
        module = "axis_fifo #(48, 4)" if i % 4 == 1 else f"axis_gain #(12, 4, {1 + i % 8})"
        pins = [f".{s}_axis_{w}(s{n}_{w})" for s, n in (("s", i), ("m", i + 1)) for w in WIRES]
        lines.append(f"{module} n{i}_inst (.aclk, .aresetn, {', '.join(pins)});")
    path.write_text("\n".join([*lines, "endmodule\n"]), encoding="utf-8")


def write_graph(path: Path, count: int) -> None:
    results = {"data_out_0": {"type": "fixed", "precision": [12, 0], "shape": [16]}}
    port = {"protocol": "axis", "lanes": 4}
    last = "x"
    nodes: list[object] = [{"name": last, "common": {"op": "placeholder", "results": results}}]
    for i in range(count):
        if i % 4 != 1:
            common = {"op": "custom", "args": {"data_in_0": {"from": last}}, "results": results}
            parameters = {"WIDTH": 12, "LANES": 4, "GAIN": 1 + i % 8}
            hardware = {"module": "axis_gain", "verilog_parameters": parameters}
            last = f"n{i}"
            nodes.append({"name": last, "common": common, "hardware": hardware})
    nodes.append({"name": "y", "common": {"op": "output", "args": {"data_in_0": {"from": last}}}})
    modules = {"axis_gain": {"interface": {"data_in_0": port, "data_out_0": port}}}
    path.write_text(json.dumps({"version": 1, "modules": modules, "nodes": nodes}), "utf-8")


def measure(hwgate: list[str], count: int, runs: int, lints: bool) -> dict[str, float]:
    verilator = os.environ.get("VERILATOR") or "verilator"
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as name:
        top, graph = Path(name) / "top.sv", Path(name) / "graph.json"
        write_top(top, count)
        write_graph(graph, count)
        sources = [str(RTL / file) for file in ("sample_pkg.sv", "axis_gain.sv", "plumbing.sv")]
        lint = [verilator, "--lint-only", "-Wno-fatal", f"-I{RTL}/include", "--top-module", "top"]
        check = [*hwgate, "--no-config", "--rtl", str(RTL), "--top", str(top)]
        commands = {
            "lint": [*lint, *sources, str(top)],
            "with a graph": [*check, str(graph)],
            "with none": check,
        }
        if not lints:
            del commands["lint"]
        for run in range(runs):
            for key, command in commands.items():
                env = {"HWGATE_CACHE": f"{name}/{key}{run}"}
                times.setdefault(key, []).append(cpu_seconds(command, env))
    return {key: min(values) for key, values in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument("--instances", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    hwgate = [args.hwgate, "check", "--no-measure"]
    small = measure(hwgate, args.instances, args.runs, lints=True)
    large = measure(hwgate, 10 * args.instances, args.runs, lints=False)
    print(f"{args.instances} instances: lint {small['lint']:.2f} s")
    within = True
    for key in ("with a graph", "with none"):
        share, growth = small[key] / small["lint"], large[key] / small[key]
        print(f"{key}: {share:.2f} of lint's time; ten times the instances, {growth:.1f} times")
        within &= share <= LINT_LIMIT and growth <= GROWTH_LIMIT
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
