"""A copy of examples/own-flow for each test to plant its fault in."""

import copy
import functools
import json
import re
import shutil
import subprocess
import sys

from support.harness import ROOT, GateTest, check

EXAMPLE = ROOT / "examples" / "own-flow"


@functools.cache
def emitted_top():
    command = [sys.executable, EXAMPLE / "emit_top.py", EXAMPLE / "graph.json"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def spelled_out(graph):
    """The same graph with nothing shared or implied, so that a test can change any one thing."""
    modules, results = graph.pop("modules"), {}
    for node in graph["nodes"]:
        results[node["name"]] = node["common"].get("results")
        if "hardware" not in node:
            continue
        for arg in node["common"]["args"].values():
            arg |= copy.deepcopy(results[arg["from"]][arg.get("from_result", "data_out_0")])
        own = node["hardware"]
        node["hardware"] = hardware = copy.deepcopy(modules[own["module"]]) | own
        hardware["interface"] = {
            port: {
                "port": f"{entry['port']}_tdata",
                "valid": f"{entry['port']}_tvalid",
                "ready": f"{entry['port']}_tready",
                "lanes": entry["lanes"],
                **own.get("interface", {}).get(port, {}),
            }
            for port, entry in modules[own["module"]]["interface"].items()
        }
    return graph


class FlowTest(GateTest):
    def setUp(self):
        super().setUp()
        self.restore()

    def restore(self):
        shutil.rmtree(self.folder)
        shutil.copytree(EXAMPLE, self.folder, ignore=shutil.ignore_patterns("build"))
        self.graph = spelled_out(json.loads(self.read("graph.json")))
        self.write("top.sv", emitted_top())

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        text = self.read(name)
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def node(self, name):
        return next(node for node in self.graph["nodes"] if node["name"] == name)

    def hardware(self, name):
        return self.node(name)["hardware"]

    def parameters(self, name):
        return self.hardware(name)["verilog_parameters"]

    def save_graph(self):
        self.write("graph.json", json.dumps(self.graph, indent=1))

    def check(self, *options, env=None):
        """With no options, against the example's RTL."""
        self.save_graph()
        return check("graph.json", *(options or ("--rtl", "rtl")), cwd=self.folder, env=env)

    def check_top(self):
        return self.check("--rtl", "rtl", "--top", "top.sv")

    def assert_points_at(self, finding, name, text):
        """The finding, or a note of it, is on a line of that file that has this text."""
        lines = self.read(name).split("\n")
        places = [place for place in [finding, *finding["related"]] if place["file"] == name]
        self.assertTrue(any(text in lines[place["line"] - 1] for place in places), finding)


class TopTest(FlowTest):
    def change(self, old, new):
        self.edit("top.sv", old, new)

    def append(self, text):
        self.change("endmodule", f"{text}\nendmodule")

    def swap(self, a, b):
        self.change(a, "\0")
        self.change(b, a)
        self.change("\0", b)

    def instance(self, name):
        return re.search(rf"^.* {name} \([^;]*;", self.read("top.sv"), re.MULTILINE)[0]

    def connect(self, instance, pin, wire):
        old = self.instance(instance)
        self.change(old, re.sub(rf"\.{pin}\(\w*\)", f".{pin}({wire})", old))

    def connect_stream(self, instance, port, stream):
        for wire in ("tdata", "tvalid", "tready"):
            self.connect(instance, f"{port}_{wire}", f"{stream}_{wire}")

    def insert(self, module, name, consumer, port, stream):
        """Puts an instance between a stream and its consumer."""
        sides = {"s_axis": stream, "m_axis": name}
        pins = [
            f".{s}_t{w}({n}_t{w})" for s, n in sides.items() for w in ("data", "valid", "ready")
        ]
        self.change(
            self.instance(consumer),
            f"logic [47:0] {name}_tdata; logic {name}_tvalid, {name}_tready;\n"
            f"{module} {name} (.aclk, .aresetn, {', '.join(pins)});\n{self.instance(consumer)}",
        )
        self.connect_stream(consumer, port, name)

    def expect(self, rule, node, text="", severity="error"):
        return self.assert_only(self.check_top(), rule, node, text, severity)
