"""Small top levels and their graphs, built from a few blocks with AXI-Stream ports.

A design may hold many separate lanes, so that one run of Verilator tries many things."""

import json

from support.harness import GateTest, check

WIRES = ("data", "valid", "ready", "last", "keep", "user")
BITS = {"data": 16, "keep": 2}


def ports(prefix, is_input):
    def declared(wire):
        direction = "input" if is_input != (wire == "ready") else "output"
        return f"{direction} logic [{BITS.get(wire, 1) - 1}:0] {prefix}_t{wire}"

    return ", ".join(map(declared, WIRES))


def beat(prefix):
    return f"{{{prefix}_tuser, {prefix}_tkeep, {prefix}_tlast, {prefix}_tdata}}"


def stage(name, header, data, edge="posedge clk", in_reset="rst"):
    return f"""
module {name} (input clk, {header}, {ports("s", True)}, {ports("m", False)});
  assign s_tready = !m_tvalid || m_tready;
  always_ff @({edge})
    if ({in_reset}) m_tvalid <= 0;
    else if (s_tready) {{m_tvalid, {beat("m")}}} <= {{s_tvalid, s_tuser, s_tkeep, s_tlast, {data}}};
endmodule"""


def fifo(name, clocks, write_clock, read_clock):
    return f"""
module {name} #(DEPTH = 4, LAST = 1) ({clocks}, input rst, {ports("s", True)}, {ports("m", False)});
  logic [19:0] words[DEPTH];
  logic [7:0] written, read;
  wire [19:0] word = words[read % DEPTH];
  assign s_tready = {"written - read" if write_clock == read_clock else "written"} < DEPTH;
  assign m_tvalid = {"written != read" if write_clock == read_clock else "read != 9"};
  assign {beat("m")} = {{word[19:17], LAST ? word[16] : 1'b1, word[15:0]}};
  always_ff @(posedge {write_clock}) if (s_tready) words[written % DEPTH] <= {beat("s")};
  always_ff @(posedge {write_clock}) written <= rst ? 0 : written + 8'(s_tvalid && s_tready);
  always_ff @(posedge {read_clock}) read <= rst ? 0 : read + 8'(m_tvalid && m_tready);
endmodule"""


RTL = "".join(
    [
        stage("add", "input rst", "s_tdata + 16'd1"),
        stage("scale", "input rst, input [3:0] gain", "16'(s_tdata * gain)"),
        stage("limit", "input rst", "s_tdata > 99 ? 16'd99 : s_tdata"),
        stage("hold", "input rst", "s_tdata"),
        stage("add_low", "input reset", "s_tdata + 16'd1", in_reset="!reset"),
        stage(
            "add_async", "input clear", "s_tdata + 16'd1", "posedge clk, negedge clear", "!clear"
        ),
        fifo("fifo", "input clk", "clk", "clk"),
        fifo("crossing", "input left, right", "left", "right"),
        f"""
module invert ({ports("s", True)}, {ports("m", False)});
  assign m_tvalid = s_tvalid, s_tready = m_tready;
  assign {beat("m")} = {{s_tuser, s_tkeep, s_tlast, -s_tdata}};
endmodule
module counter (input clk, input [15:0] tdata, input tvalid, tready, output logic [7:0] beats);
  always_ff @(posedge clk) beats <= beats + 8'(tvalid && tready && tdata != 0);
endmodule
""",
    ]
)

CONTROL = {
    "scale": {"clk": "clk", "rst": "rst", "gain": "gain"},
    "add_low": {"clk": "clk", "reset": "!rst"},
    "add_async": {"clk": "clk", "clear": "!rst"},
    "crossing": {"left": "clk", "right": "other_clk", "rst": "rst"},
    "invert": {},
}
AXIS = {
    "data_in_0": {"protocol": "axis", "port": "s", "lanes": 2},
    "data_out_0": {"protocol": "axis", "port": "m", "lanes": 2},
}
TENSOR = {"type": "ufixed", "precision": [8, 0], "shape": [8]}


def wires(stream):
    return "".join(f"logic [{BITS.get(w, 1) - 1}:0] {stream}_t{w}; " for w in WIRES)


def instance(module, name, source, sink, **changes):
    """A pin that is changed to None is left out."""
    pins = dict(CONTROL.get(module.split()[0], {"clk": "clk", "rst": "rst"}))
    pins |= {f"{side}_t{w}": f"{s}_t{w}" for side, s in (("s", source), ("m", sink)) for w in WIRES}
    pins |= changes
    given = ", ".join(f".{pin}({net})" for pin, net in pins.items() if net is not None)
    return f"{module} {name} ({given});\n"


class DesignTest(GateTest):
    def setUp(self):
        super().setUp()
        self.header = ["input clk, other_clk, rst, enable", "input [3:0] gain"]
        self.body, self.rtl = "", RTL
        self.graph = {"version": 1, "modules": {}, "nodes": []}

    def add_nodes(self, lane, **modules):
        """A chain from <lane>_x to <lane>_y. Returns the hardware of its last block."""
        self.header += [ports(f"{lane}_x", True), ports(f"{lane}_y", False)]
        nodes, results, last = self.graph["nodes"], {"data_out_0": TENSOR}, f"{lane}_x"
        nodes.append({"name": last, "common": {"op": "placeholder", "results": results}})
        for name, module in modules.items():
            self.graph["modules"][module] = {"interface": AXIS}
            common = {"op": "custom", "args": {"data_in_0": {"from": last}}, "results": results}
            last = f"{lane}_{name}"
            nodes.append({"name": last, "common": common, "hardware": {"module": module}})
        args = {"data_in_0": {"from": last}}
        nodes.append({"name": f"{lane}_y", "common": {"op": "output", "args": args}})
        return nodes[-2]["hardware"]

    def lane(self, lane, text="", a=None, b=None, modules=("add", "add"), between=None):
        """Two blocks on the stream @, or with an instance between them, on @ and @_q.

        `a` and `b` change their pins. In all texts, @ stands for the lane's name."""
        hardware = self.add_nodes(lane, a=modules[0], b=modules[1])
        body = wires("@") + wires("@_q") + text + "\n"
        body += instance(modules[0], "@_a_inst", "@_x", "@", **(a or {}))
        if between:
            body += instance(between[0], "@_between", "@", "@_q", **between[1])
        body += instance(modules[1], "@_b_inst", "@_q" if between else "@", "@_y", **(b or {}))
        self.body += body.replace("posedge", "\0").replace("@(", "\1").replace("@", lane)
        self.body = self.body.replace("\0", "posedge").replace("\1", "@(")
        return hardware

    def write_design(self):
        self.write("blocks.sv", self.rtl)
        self.write("top.sv", f"module top ({', '.join(self.header)});\n{self.body}endmodule\n")
        self.write("graph.json", json.dumps(self.graph))

    def check(self, *options, graph="graph.json"):
        """With no graph, one is drafted."""
        self.write_design()
        files = [graph] if graph else []
        return check(*files, "--rtl", "blocks.sv", "--top", "top.sv", *options, cwd=self.folder)

    def assert_findings(self, outcome, expected):
        """Each lane has the one finding given for it as (rule, words), and the others have none."""
        self.assertEqual(outcome.stderr, "")
        found = {}
        for finding in outcome.findings:
            lane = finding["nodes"][0].split("_")[0]
            rule = finding["rule"] + ("?" if finding["severity"] == "warning" else "")
            words = expected.get(lane, ("", ""))[1]
            said = words if words and words in finding["message"] else finding["message"]
            found[lane] = (*found.get(lane, ()), rule, said)
        self.assertEqual(found, expected)
