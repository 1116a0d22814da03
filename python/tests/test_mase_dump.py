"""The dump of real torch.fx graphs: its edges, its values, and that the program takes it."""

from pathlib import Path

import mase_like
import numpy as np
import pytest
import torch
import torch.nn.functional as F
import yaml
from mase_like import Graph

import hwgate


def dumped(graph):
    hwgate.mase.dump(graph, "graph.yaml")
    document = yaml.safe_load(Path("graph.yaml").read_text(encoding="utf-8"))
    return {node["name"]: node for node in document["nodes"]}


def edges_into(node):
    return {
        name: (arg["from"], arg["from_result"]) if "from_result" in arg else arg["from"]
        for name, arg in node["common"]["args"].items()
        if isinstance(arg, dict) and arg.get("from")
    }


def findings():
    return hwgate.check("graph.yaml", no_rtl=True).findings


EDGES = {
    "module": (mase_like.mlp, "fc2", {"data_in_0": "act"}),
    "same twice": (
        lambda m, x: (h := m.fc1(x)) + h,
        "add",
        {"data_in_0": "fc1", "data_in_1": "fc1"},
    ),
    "scalar last": (lambda m, x: x + 1, "add", {"data_in_0": "x"}),
    "scalar first": (lambda m, x: 1 - x, "sub", {"data_in_1": "x"}),
    "option": (lambda m, x: torch.flatten(x, 1), "flatten", {"data_in_0": "x"}),
    "flag": (lambda m, x: F.relu(x), "relu", {"data_in_0": "x"}),
    "keyword": (
        lambda m, x: torch.add(x, other=m.fc1(x)),
        "add",
        {"data_in_0": "x", "data_in_1": "fc1"},
    ),
    "module keyword": (lambda m, x: m.fc1(input=x), "fc1", {"data_in_0": "x"}),
    "method": (lambda m, x: x.view(4, 4), "view", {"self": "x"}),
    "method with a size": (
        lambda m, x: x.view(-1, x.size(0)),
        "view",
        {"self": "x", "data_in_1": "size"},
    ),
    "list": (lambda m, x: torch.cat([m.fc1(x), x], 1), "cat", {"data_in_0": ["fc1", "x"]}),
    "tuple": (
        lambda m, x: torch.cat((m.fc1(x), x), dim=1),
        "cat",
        {"data_in_0": "fc1", "data_in_1": "x"},
    ),
    "first element": (mase_like.residual, "getitem", {"data_in_0": "df_split"}),
    "last element": (mase_like.residual, "getitem_1", {"data_in_1": ("df_split", "data_out_1")}),
    "slice": (lambda m, x: x[:, : x.size(0)], "getitem", {"data_in_0": "x", "select": ["size"]}),
    "option first": (
        lambda m, x: torch.where(x > 0, m.fc1(x), x),
        "where",
        {"condition": "gt", "data_in_0": "fc1", "data_in_1": "x"},
    ),
    "parameter": (lambda m, x: F.linear(x, m.w), "linear", {"data_in_0": "x", "weight": "w"}),
    "parameters by keyword": (
        lambda m, x: F.layer_norm(x, (8,), m.scale, m.shift),
        "layer_norm",
        {"data_in_0": "x", "data_in_1": "scale", "data_in_2": "shift"},
    ),
    "outputs": (
        lambda m, x: (m.fc1(x), {"second": m.fc2(x)}),
        "output",
        {"data_in_0": "fc1", "data_in_1": "fc2"},
    ),
    "tuple as output": (
        lambda m, x: torch.split(x, split_size_or_sections=1),
        "output",
        {"data_in_0": "split", "data_in_1": ("split", "data_out_1")},
    ),
}


@pytest.mark.parametrize(("body", "name", "expected"), EDGES.values(), ids=EDGES)
def test_edges(body, name, expected):
    assert edges_into(dumped(Graph(body))[name]) == expected
    assert [str(finding) for finding in findings() if finding.severity == "error"] == []


def test_getitem_whose_unused_input_is_null():
    graph = Graph(mase_like.second_of_split)
    graph["getitem"]["common"]["args"] |= {"data_in_0": None, "select": 1}
    node = dumped(graph)["getitem"]
    assert edges_into(node) == {"data_in_1": ("df_split", "data_out_1")}
    assert node["common"]["args"]["data_in_0"] is None


def test_args_in_another_order():
    graph = Graph(lambda m, x: m.fc1(x) - x)
    for name in ("fc1", "sub"):
        graph[name]["common"]["args"] = dict(reversed(graph[name]["common"]["args"].items()))
    nodes = dumped(graph)
    assert edges_into(nodes["fc1"]) == {"data_in_0": "x"}
    assert edges_into(nodes["sub"]) == {"data_in_0": "fc1", "data_in_1": "x"}


def test_an_edge_without_its_arg_is_an_error():
    graph = Graph(lambda m, x: torch.flatten(x, 1))
    del graph["flatten"]["common"]["args"]["data_in_0"]
    assert edges_into(dumped(graph)["flatten"]) == {"data_in_0": "x"}
    assert {(f.rule, f.nodes) for f in findings()} == {("missing-field", ("flatten",))}


def test_a_node_without_metadata_is_an_error():
    graph = Graph()
    del graph.node("act").meta["mase"]
    assert dumped(graph)["act"] == {"name": "act"}
    assert [(f.rule, f.nodes) for f in findings()] == [("missing-field", ("act",))]


def test_2023_generation():
    graph = Graph(lambda m, x: m.act(F.linear(x, m.w)))
    for node in graph.fx_graph.nodes:
        common = graph[node.name]["common"]
        if node.op == "output":
            common["args"] = {"data_in_0": dict(common["results"]["data_out_0"])}
        for arg, producer in zip(common["args"].values(), node.args, strict=False):
            arg["from"] = producer
        for tensor in (common["args"] | common["results"]).values():
            tensor["size"] = tensor.pop("shape")
    args = graph["act"]["common"]["args"]
    args["data_in"] = args.pop("data_in_0") | {"from": graph.node("x")}
    graph["act"]["hardware"] = {"verilog_parameters": {"IN_SIZE": 1, "OUT_SIZE": 1}}

    nodes = dumped(graph)
    assert edges_into(nodes["linear"]) == {"data_in_0": "x", "weight": "w"}
    assert edges_into(nodes["act"]) == {"data_in": "linear"}, "the fx edge beats a stale 'from'"
    assert nodes["output"]["common"]["args"]["data_in_0"]["size"] == [2, 4]
    assert nodes["act"]["hardware"] == graph["act"]["hardware"]
    assert hwgate.check("graph.yaml", passes="common").findings == ()


def test_values_become_plain_and_tensors_stay_out():
    graph = Graph(lambda m, x: x.view(4, 4))
    shared = (np.int64(8), np.int32(3))
    graph["x"]["common"]["results"]["data_out_0"]["precision"] = shared
    graph["x"]["software"] = {
        "again": shared,
        "numbers": [np.float64(0.5), np.bool_(True), torch.tensor(2), np.arange(2)],
        "large": torch.zeros(100, 100),
        "unreadable": torch.zeros(2, device="meta"),
        1: {"no", "null"},
    }
    nodes = dumped(graph)
    assert nodes["x"]["common"]["results"]["data_out_0"] == {
        "type": "fixed",
        "precision": [8, 3],
        "shape": [2, 8],
        "torch_dtype": "torch.float32",
    }
    assert nodes["x"]["software"] == {
        "again": [8, 3],
        "numbers": [0.5, True, 2, [0, 1]],
        "large": "<Tensor of shape [100, 100]>",
        "unreadable": "<Tensor of shape [2]>",
        "1": ["no", "null"],
    }
    assert nodes["view"]["common"]["args"]["data_in_0"]["type"] == "<class 'int'>"
    assert "self" not in nodes["view"]["common"]
    assert "&" not in Path("graph.yaml").read_text()


@pytest.mark.parametrize("name", ["größe", "層", "null", "1e3", "a: b"])
def test_names_reach_the_findings_unchanged(name):
    graph = Graph()
    graph["act"]["common"]["results"]["data_out_0"]["precision"] = [0, 0]
    graph.node("act").name = name
    assert edges_into(dumped(graph)["fc2"]) == {"data_in_0": name}
    assert [f.nodes for f in findings() if f.severity == "error"] == [(name,)]


def test_the_metadata_is_left_alone():
    graph = Graph()
    dumped(graph)
    assert graph["output"]["common"]["args"] == {}
    assert "from" not in graph["fc1"]["common"]["args"]["data_in_0"]
    assert "value" in graph["fc1"]["common"]["args"]["weight"]


def test_anything_with_an_fx_graph_will_do():
    graph = Graph()
    assert dumped(graph) == dumped(graph.model) == dumped(graph.fx_graph)
    with pytest.raises(TypeError, match="not Linear"):
        dumped(torch.nn.Linear(1, 1))
