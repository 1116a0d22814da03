"""Writes a MASE graph in hwgate's format, version 1."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from hwgate._mase_edges import link, sections_of
from hwgate._plain import Node, plain
from hwgate._program import PathName

FORMAT_VERSION = 1


def dump(graph: object, file: PathName) -> None:
    """Write a MaseGraph, or a torch.fx Graph or GraphModule with MASE's metadata, to a file."""
    nodes = [_describe(node) for node in _nodes_of(graph)]
    # MASE marks a graph's boundary implicit long before it has any hardware metadata.
    if all(node.get("hardware") in (None, {"is_implicit": True}) for node in nodes):
        for node in nodes:
            node.pop("hardware", None)
    document = {
        "version": FORMAT_VERSION,
        "name": type(getattr(graph, "model", graph)).__name__,
        "nodes": nodes,
    }
    # Only the innermost collections go on one line, so a finding's line names one field.
    text = yaml.dump(
        document,
        Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper),
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=100,
    )
    Path(file).write_text(text, encoding="utf-8")


def _nodes_of(graph: object) -> Iterable[Node]:
    for holder in (getattr(graph, "fx_graph", None), getattr(graph, "graph", None), graph):
        nodes: Iterable[Node] | None = getattr(holder, "nodes", None)
        if nodes is not None:
            return nodes
    raise TypeError(f"expected a MaseGraph or a torch.fx graph, not {type(graph).__name__}")


def _describe(node: Node) -> dict[str, Any]:
    """What is missing or ill-formed stays so, for the program to report."""
    sections = sections_of(node)
    description: dict[str, Any] = {"name": plain(node.name)}
    for key, section in sections.items():
        if key == "common" and isinstance(section, Mapping) and section:
            description[key] = _common(node, section)
        elif key != "name" and not (isinstance(section, Mapping) and not section):
            description[str(key)] = plain(section)
    _drop_unlisted_operands(node, description)
    return description


def _drop_unlisted_operands(node: Node, description: dict[str, Any]) -> None:
    """MASE's software pass describes operands that its common pass omits or names otherwise.

    They are real, but the file could not tell them from entries that name nothing.
    """
    try:
        listed, described = description["common"]["args"], description["software"]["args"]
    except (KeyError, TypeError):
        return
    if isinstance(listed, dict) and isinstance(described, dict):
        for name in _software_names(node) - listed.keys():
            described.pop(name, None)


def _software_names(node: Node) -> set[str]:
    names = {f"data_in_{index}" for index in range(len(node.all_input_nodes))}
    if node.op == "call_function":
        roles = ["data_in_0", "weight", "bias", "running_mean", "running_var"]
        names.update(roles[: len(node.all_input_nodes)])
    elif node.op == "call_module" and node.graph.owning_module is not None:
        module = node.graph.owning_module.get_submodule(node.target)
        names.update(name for name, _ in [*module.named_parameters(), *module.named_buffers()])
    return names


def _common(node: Node, section: Mapping[str, Any]) -> dict[str, Any]:
    # `self` is the tensor that a method was called on.
    common: dict[str, Any] = {
        str(key): plain(_without_values(field) if key in ("args", "results") else field)
        for key, field in section.items()
        if key != "self"
    }
    args = common.get("args") or {}
    if isinstance(args, dict):
        common["args"] = link(node, args)
    return common


def _without_values(entries: object) -> object:
    if not isinstance(entries, Mapping):
        return entries
    return {
        name: {key: field for key, field in entry.items() if key != "value"}
        if isinstance(entry, Mapping)
        else entry
        for name, entry in entries.items()
    }
