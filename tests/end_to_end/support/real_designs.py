"""Designs of the blocks in stream_blocks.v, as a graph for hwgate and as a top level."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

BLOCKS = Path(__file__).with_name("stream_blocks.v")
WIRES = ("tdata", "tvalid", "tready")


@dataclass
class Block:
    name: str
    module: str
    parameters: dict
    inputs: dict  # from a port's prefix to its stream
    outputs: dict
    op: str = "custom"
    hardware: dict = field(default_factory=dict)


@dataclass(eq=False)
class Stream:
    writer: str
    result: int
    beats: int
    stated_depth: int = 0
    queue: dict = field(default_factory=dict)  # the parameters of a buffer in the top level

    @property
    def name(self):
        return f"{self.writer}_{self.result}"

    @property
    def tensor(self):
        return {"type": "ufixed", "precision": [8, 0], "shape": [1, self.beats]}


class Design:
    def __init__(self):
        self.inputs, self.blocks, self.outputs = [], [], {}

    def input(self, name, beats):
        self.inputs.append(Stream(name, 0, beats))
        return self.inputs[-1]

    def add(self, name, module, stream, beats=None, op="custom", hardware=None, **parameters):
        output = Stream(name, 0, beats or stream.beats)
        self.blocks.append(
            Block(name, module, parameters, {"s": stream}, {"m": output}, op, hardware or {})
        )
        return output

    def fork(self, name, stream, module="eager_fork", **parameters):
        outputs = {port: Stream(name, i, stream.beats) for i, port in enumerate("ab")}
        self.blocks.append(Block(name, module, parameters, {"s": stream}, outputs, "fork"))
        return outputs.values()

    def join(self, name, a, b, module="adder", **parameters):
        output = Stream(name, 0, a.beats)
        self.blocks.append(Block(name, module, parameters, {"a": a, "b": b}, {"m": output}))
        return output

    def graph(self):
        nodes = [
            {"name": s.writer, "common": {"op": "placeholder", "results": {"data_out_0": s.tensor}}}
            for s in self.inputs
        ]
        nodes += map(node_of, self.blocks)
        nodes += [
            {
                "name": name,
                "common": {
                    "op": "output",
                    "args": {"data_in_0": {"from": s.writer, "from_result": s.result}},
                },
            }
            for name, s in self.outputs.items()
        ]
        return json.dumps({"version": 1, "nodes": nodes}, indent=1)

    def top(self):
        ports, lines = ["input clk", "input rst"], []
        for stream in self.inputs:
            ports.append(declared(stream.writer, "input", "output"))
            lines += wires(stream.name) + assigned(stream.name, stream.writer)
        for block in self.blocks:
            pins = {}
            for port, stream in block.inputs.items():
                pins[port] = stream.name + ("_q" if stream.queue else "")
                if stream.queue:
                    lines += wires(pins[port])
                    lines.append(
                        instance(
                            "queue",
                            stream.queue,
                            f"{stream.name}_fifo",
                            s=stream.name,
                            m=pins[port],
                        )
                    )
            for port, stream in block.outputs.items():
                pins[port] = stream.name
                lines += wires(stream.name)
            lines.append(instance(block.module, block.parameters, f"{block.name}_inst", **pins))
        for name, stream in self.outputs.items():
            ports.append(declared(name, "output", "input"))
            lines += assigned(name, stream.name)
        return "module top({});\n{}\nendmodule\n".format(", ".join(ports), "\n".join(lines))


def node_of(block):
    args, results, interface = {}, {}, {}
    for i, (port, stream) in enumerate(block.inputs.items()):
        args[f"data_in_{i}"] = {
            **stream.tensor,
            "from": stream.writer,
            "from_result": stream.result,
        }
        interface[f"data_in_{i}"] = {
            "protocol": "axis",
            "port": port,
            "lanes": 1,
            "fifo_depth": stream.stated_depth,
        }
    for i, (port, stream) in enumerate(block.outputs.items()):
        results[f"data_out_{i}"] = stream.tensor
        interface[f"data_out_{i}"] = {"protocol": "axis", "port": port, "lanes": 1}
    hardware = {
        "module": block.module,
        "verilog_parameters": block.parameters,
        "interface": interface,
    }
    return {
        "name": block.name,
        "common": {"op": block.op, "args": args, "results": results},
        "hardware": hardware | block.hardware,
    }


def declared(name, forward, backward):
    return f"{forward} [7:0] {name}_tdata, {forward} {name}_tvalid, {backward} {name}_tready"


def wires(name):
    return [f"wire [7:0] {name}_tdata; wire {name}_tvalid, {name}_tready;"]


def assigned(to, source):
    return [
        f"assign {to}_tdata = {source}_tdata, {to}_tvalid = {source}_tvalid;",
        f"assign {source}_tready = {to}_tready;",
    ]


def instance(module, parameters, name, **streams):
    overrides = ", ".join(f".{key}({json.dumps(value)})" for key, value in parameters.items())
    pins = "".join(
        f", .{port}_{wire}({stream}_{wire})" for port, stream in streams.items() for wire in WIRES
    )
    return f"{module} {overrides and f'#({overrides})'} {name} (.clk(clk), .rst(rst){pins});"


def run_in_icarus(folder, design, frames, busy_percent=0, cycles=6000):
    """The bytes that each output gives. Streams pause at random for that share of the cycles."""
    pins, lines = ".clk(clk), .rst(rst)", []
    for stream in design.inputs:
        n = stream.writer
        pins += f", .{n}_tdata({n}_on ? {n}_sent[7:0] * 8'd37 : noise)"
        pins += f", .{n}_tvalid({n}_on), .{n}_tready({n}_ready)"
        lines.append(f"""integer {n}_sent = 0; reg {n}_on = 0; wire {n}_ready;
            always @(posedge clk) if (!rst && (!{n}_on || {n}_ready)) begin
              {n}_sent <= {n}_sent + {n}_on;
              {n}_on <= {n}_sent + {n}_on < {frames * stream.beats}
                        && $urandom % 100 >= {busy_percent};
            end""")
    for n in design.outputs:
        pins += f", .{n}_tdata({n}_data), .{n}_tvalid({n}_valid), .{n}_tready({n}_ready)"
        lines.append(f"""wire [7:0] {n}_data; wire {n}_valid; reg {n}_ready = 1;
            always @(posedge clk) if (!rst) begin
              if ({n}_valid && {n}_ready) $display("{n} %0d", {n}_data);
              {n}_ready <= $urandom % 100 >= {busy_percent};
            end""")
    body = "\n".join(lines)
    (folder / "oracle.v").write_text(f"""{design.top()}
        module oracle; reg clk = 0, rst = 1; reg [7:0] noise = 0; always #1 clk = !clk;
          always @(posedge clk) noise <= {busy_percent} ? $urandom : 0;
          initial begin #8 rst = 0; #{2 * cycles} $finish; end
          {body}
          top dut({pins});
        endmodule""")
    subprocess.run(
        ["iverilog", "-g2012", "-soracle", "-ooracle", BLOCKS, "oracle.v"], cwd=folder, check=True
    )
    printed = subprocess.run(
        ["vvp", "-n", "oracle"], cwd=folder, check=True, capture_output=True, text=True
    )
    beats = {name: [] for name in design.outputs}
    for name, value, *_ in map(str.split, printed.stdout.splitlines()):
        beats.get(name, []).append(value)
    return beats
