"""Graphs to draw, and a reader of what was drawn."""

import json
import re
import xml.etree.ElementTree as ET
from dataclasses import dataclass

from support import finn_models as finn
from support import onnx_writer as onnx
from support.harness import ROOT

FAULTY = ROOT / "examples" / "faulty.yaml"
CASES = ROOT / "tests" / "cases"
SVG = "{http://www.w3.org/2000/svg}"
RED, AMBER, PURPLE = "#c62828", "#a65a00", "#6d3fc0"

# Each name as a file has it, and as it must be shown.
AWKWARD_NAMES = {
    name.encode(): name
    for name in [
        "<b>bold</b>",
        "</script><script>document.title='x'",
        "<img src=x onerror=document.title='x'>",
        "<!--<script>",
        "]]></table></svg>",
        'a"]; n0 -> n1 [label="b',
        "it's > 1",
        "&amp; &lt; &#65; &nothing; &",
        r"\N \G \E \L \n \l \\ \"",
        "ends in \\",
        "{{data}} {{page.css}}",
        "%s%n ${x} `y` @VERSION@",
        "a--b -->",
        "größe 数 🙂",
    ]
} | {
    b"line\nfeed\x1b[31m\x7f": r"line\x0afeed\x1b[31m\x7f",
    b"broken \xff\xc3( \xed\xa0\x80": r"broken \xff\xc3( \xed\xa0\x80",
    "turn\u202eround\u2028".encode(): r"turn\u202eround\u2028",
}


def fifos(names, **changes):
    """A FINN model that is a chain of FIFOs. A name may be any bytes."""
    marks = {"domain": "finn.custom_op.fpgadataflow", "backend": "fpgadataflow"}
    attributes = {**marks, **finn.fifo(**changes).attributes}
    nodes = [
        onnx.node("StreamingFIFO_rtl", [f"t{index}"], [f"t{index + 1}"], name, **attributes)
        for index, name in enumerate(names)
    ]
    ends = ([onnx.value_info(f"t{index}")] for index in (0, len(nodes)))
    return onnx.model(onnx.graph(nodes, *ends))


def awkward_model():
    return fifos(AWKWARD_NAMES)


def chain(length, reads=lambda index: [index - 1], hardware=lambda index: {}):
    """Native YAML: an input n0, the user's blocks n1 and so on, and an output."""
    tensor = {"type": "fixed", "precision": [8, 3], "shape": [1, 16]}
    results = {"data_out_0": tensor}
    lanes = {"DATA_IN_0_PARALLELISM_DIM_0": 1, "DATA_OUT_0_PARALLELISM_DIM_0": 1}
    block = {"toolchain": "EXTERNAL_RTL", "module": "stage", "verilog_parameters": lanes}
    nodes = [{"name": "n0", "common": {"op": "placeholder", "results": results}}]
    for index in range(1, length):
        args = {f"data_in_{k}": {"from": f"n{at}", **tensor} for k, at in enumerate(reads(index))}
        nodes.append(
            {
                "name": f"n{index}",
                "common": {"op": "custom", "args": args, "results": results},
                "hardware": {**block, "stream": {"cycles": 16}, **hardware(index)},
            }
        )
    last = {"data_in_0": {"from": f"n{length - 1}"}}
    nodes.append({"name": "out", "common": {"op": "output", "args": last}})
    return json.dumps({"version": 1, "nodes": nodes}, indent=1)


def loops(length, fed_back):
    """A chain in which each key of `fed_back` also reads the later block that is its value."""
    graph = json.loads(chain(length))
    for join, last in fed_back.items():
        node, fork = graph["nodes"][join], graph["nodes"][last]
        args, results = node["common"]["args"], fork["common"]["results"]
        args["data_in_1"] = {**args["data_in_0"], "from": f"n{last}", "from_result": 1}
        node["hardware"]["interface"] = {"data_in_1": {"initial_beats": 1, "fifo_depth": 4}}
        node["hardware"]["verilog_parameters"]["DATA_IN_1_PARALLELISM_DIM_0"] = 1
        results["data_out_1"] = results["data_out_0"]
        fork["hardware"]["verilog_parameters"]["DATA_OUT_1_PARALLELISM_DIM_0"] = 1
    return json.dumps(graph, indent=1)


@dataclass
class Shape:
    lines: list
    colour: str
    y: float  # of its first line, downwards
    ends: tuple = ()


class Picture:
    """An SVG file's shapes. A node is known by the first line of its label."""

    def __init__(self, path):
        root = ET.parse(path).getroot()
        self.tags = {element.tag.removeprefix(SVG) for element in root.iter()}
        self.caption = self.lines_of(root.find(f"{SVG}g"))
        groups = {"node": [], "edge": [], "cluster": [], "graph": []}
        for group in root.iter(f"{SVG}g"):
            outline = next(child for child in group if "stroke" in child.attrib)
            if group.get("class") == "graph":
                top = sum(map(float, re.findall(r"translate\(\S+ (\S+)\)", group.get("transform"))))
            y = top + next((float(text.get("y")) for text in group.findall(f"{SVG}text")), 0)
            shape = Shape(self.lines_of(group), outline.get("stroke"), y)
            groups[group.get("class")].append((group.findtext(f"{SVG}title"), shape))
        by_id = dict(groups["node"])
        for title, edge in groups["edge"]:
            edge.ends = tuple(by_id[end].lines[0] for end in title.split("->"))
        self.nodes, self.edges, self.clusters = (
            [shape for _, shape in groups[kind]] for kind in ("node", "edge", "cluster")
        )

    @staticmethod
    def lines_of(group):
        return [text.text for text in group.findall(f"{SVG}text")]

    def node(self, name):
        (found,) = (node for node in self.nodes if node.lines[0] == name)
        return found

    def edge(self, *ends):
        (found,) = (edge for edge in self.edges if edge.ends == ends)
        return found

    def coloured(self, colour):
        nodes = [node.lines[0] for node in self.nodes if node.colour == colour]
        return sorted(nodes), sorted(edge.ends for edge in self.edges if edge.colour == colour)
