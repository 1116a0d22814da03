"""Times a check that runs the RTL, against building and running the same top level with
`verilator --binary`. Both may use every processor, so each figure is the least elapsed time.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODULES, BEATS = 10, 64
LIMITS = {"cold": 1.5, "cold with --top": 2.0}
EDITED_LIMIT = 0.5  # of the cold time

STAGE = """module stage{n} (
    input clk, rst, input [15:0] s_tdata, input s_tvalid, output s_tready,
    output [15:0] m_tdata, output m_tvalid, input m_tready);
  reg [15:0] store[{slots}];
  reg [7:0] put, got;
  assign s_tready = 8'(put - got) < {slots};
  assign {{m_tvalid, m_tdata}} = {{put != got, store[got % {slots}]}};
  always @(posedge clk) begin
    if (s_tvalid && s_tready) store[put % {slots}] <= s_tdata * 16'd{gain};
    put <= rst ? 0 : put + 8'(s_tvalid && s_tready);
    got <= rst ? 0 : got + 8'(m_tvalid && m_tready);
  end
endmodule
"""

BENCH = f"""module bench;
  reg clk = 0, rst = 1;
  integer beats = 0;
  wire valid;
  always #1 clk = !clk;
  initial #8 rst = 0;
  top dut (clk, rst, 16'(beats), 1'b1, , , valid, 1'b1);
  always @(posedge clk) if (valid) if (beats == {2 * BEATS}) $finish; else beats <= beats + 1;
endmodule
"""


def write_stage(folder: Path, n: int, gain: int) -> None:
    (folder / "rtl" / f"stage{n}.sv").write_text(STAGE.format(n=n, slots=2 << n % 5, gain=gain))


def write_design(folder: Path) -> None:
    (folder / "rtl").mkdir()
    tensor = {"type": "ufixed", "precision": [16, 0], "shape": [1, BEATS]}
    results = {"data_out_0": tensor}
    interface = {
        "data_in_0": {"protocol": "axis", "port": "s", "lanes": 1},
        "data_out_0": {"protocol": "axis", "port": "m", "lanes": 1},
    }
    names = ["x", *(f"n{n}" for n in range(MODULES))]
    streams = [*names[:-1], "y"]
    nodes: list[object] = [{"name": "x", "common": {"op": "placeholder", "results": results}}]
    top = """module top (input clk, rst, input [15:0] x_tdata, input x_tvalid, output x_tready,
        output [15:0] y_tdata, output y_tvalid, input y_tready);\n"""
    for n in range(MODULES):
        write_stage(folder, n, 3 + 2 * n)
        args = {"data_in_0": {"from": names[n], **tensor}}
        common = {"op": "custom", "args": args, "results": results}
        hardware = {"module": f"stage{n}", "interface": interface}
        nodes.append({"name": f"n{n}", "common": common, "hardware": hardware})
        if n + 1 < MODULES:
            top += f"wire [15:0] n{n}_tdata; wire n{n}_tvalid, n{n}_tready;\n"
        pins = ", ".join(f"{s}_tdata, {s}_tvalid, {s}_tready" for s in streams[n : n + 2])
        top += f"stage{n} n{n}_inst (clk, rst, {pins});\n"
    nodes.append(
        {"name": "y", "common": {"op": "output", "args": {"data_in_0": {"from": names[-1]}}}}
    )
    (folder / "graph.json").write_text(json.dumps({"version": 1, "nodes": nodes}))
    (folder / "top.sv").write_text(top + "endmodule\n")
    (folder / "bench.sv").write_text(BENCH)


def elapsed(folder: Path, cache: str, *commands: list[str]) -> float:
    env = os.environ | {"HWGATE_CACHE": str(folder / cache), "OBJCACHE": ""}
    start = time.monotonic()
    for command in commands:
        subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def time_once(folder: Path, hwgate: str, verilator: str) -> dict[str, float]:
    write_design(folder)
    build = [verilator, "--binary", "-j", "0", "-Wno-lint", "-y", "rtl", "bench.sv", "top.sv"]
    check = [hwgate, "check", "graph.json", "--rtl=rtl", "--require=handshake"]
    whole = [*check, "--top=top.sv"]
    times = {
        "verilator": elapsed(folder, "", build, ["obj_dir/Vbench"]),
        "cold": elapsed(folder, "modules", check),
        "cold with --top": elapsed(folder, "whole", whole),
        "repeated": elapsed(folder, "whole", whole),
    }
    write_stage(folder, 4, 101)
    return times | {"after an edit": elapsed(folder, "whole", whole)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    runs = []
    for _ in range(args.runs):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(
                time_once(Path(folder), args.hwgate, os.environ.get("VERILATOR") or "verilator")
            )
    least = {name: min(run[name] for run in runs) for name in runs[0]}
    base = least.pop("verilator")
    limits = LIMITS | {"after an edit": EDITED_LIMIT * least["cold with --top"] / base}
    print(f"{MODULES} distinct modules; verilator --binary and its run take {base:.2f} s")
    for name, seconds in least.items():
        limit = f" (limit {limits[name]:.2f})" if name in limits else ""
        print(f"  {name:16}{seconds:6.2f} s, {seconds / base:.3f} times that{limit}")
    return int(any(least[name] / base > limit for name, limit in limits.items()))


if __name__ == "__main__":
    sys.exit(main())
