"""Pairs the operands of an fx node with the entries of its MASE `args`, which hold no edges.

MASE writes an entry for each operand, in the order of the call. Data operands are renamed
data_in_K, a tuple of tensors gets an entry per element, and a method's object gets none.
"""

import itertools
import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hwgate._plain import Node, is_node

Entries = dict[str, Any]


@dataclass(frozen=True)
class Source:
    """One result of a producer."""

    node: str
    result: str | None = None

    def fields(self) -> Entries:
        return {"from": self.node} | ({"from_result": self.result} if self.result else {})


@dataclass(frozen=True)
class Operand:
    """What one entry describes. A constant has no sources, and a list may have several."""

    sources: tuple[Source, ...] = ()
    is_list: bool = False

    def fields(self) -> Entries:
        if self.is_list:
            return {"from": [source.node for source in self.sources]}
        return self.sources[0].fields()


def sections_of(node: Node) -> Mapping[str, Any]:
    """The node's common, software and hardware metadata; empty if it has none."""
    metadata = node.meta.get("mase")
    sections = getattr(metadata, "parameters", metadata)
    return sections if isinstance(sections, Mapping) else {}


def link(node: Node, entries: Entries) -> Entries:
    """Return the node's plain `args` with a `from` for each of its fx edges."""
    entries = dict(entries)
    if node.op == "output":
        _link_output(node, entries)
    elif any(isinstance(entry, dict) and entry.get("from") for entry in entries.values()):
        _link_by_index(node, entries)
    else:
        _link_in_order(node, entries)
    return entries


def _link_output(node: Node, entries: Entries) -> None:
    sources = [source for producer in _nodes_in(node.args) for source in _sources(producer)]
    for index, source in enumerate(sources):
        name = _data_name(entries, index)
        entries.setdefault(name, {})
        _attach(entries, name, Operand((source,)))


def _link_by_index(node: Node, entries: Entries) -> None:
    """The 2023 generation: data_in_K is operand K, and a renamed entry keeps its `from`.

    That `from` goes stale when a pass replaces the producer, so the fx edge wins.
    """
    for index, value in enumerate([*node.args, *node.kwargs.values()]):
        operand, name = _operand(value), _data_name(entries, index)
        if name not in entries and operand.sources:
            stated = operand.fields()["from"]
            renamed = (
                key
                for key, entry in entries.items()
                if isinstance(entry, dict) and entry.get("from") == stated
                if _data_index(key) is None
            )
            name = next(renamed, name)
        _attach(entries, name, operand)


def _link_in_order(node: Node, entries: Entries) -> None:
    values = node.args[1:] if node.op == "call_method" else node.args
    operands = [operand for value in values for operand in _positional_operands(value)]
    if node.target is operator.getitem:
        operands = _keep_selected(node, operands)
    operands += (_operand(value) for key, value in node.kwargs.items() if key not in entries)

    for name, operand in zip(_names_in_order(node, entries, len(operands)), operands, strict=False):
        _attach(entries, name, operand)
    for key, value in node.kwargs.items():
        if key in entries:
            _attach(entries, key, _operand(value))
    if node.op == "call_method" and is_node(node.args[0]):
        others = dict(entries)
        entries.clear()
        entries.update({"self": {"from": node.args[0].name}} | others)


def _names_in_order(node: Node, entries: Entries, count: int) -> list[str]:
    """The entries for `count` operands that are not passed by an entry's own name."""
    indexed = sorted((k, name) for name in entries if (k := _data_index(name)) is not None)
    data = (name for _, name in indexed)
    names = [
        name if _data_index(name) is None else next(data)
        for name, entry in entries.items()
        if name not in node.kwargs and not _is_module_parameter(node, name, entry)
    ]
    # With every operand data, or with an entry missing, only the numbers can be trusted.
    if len(indexed) >= count or len(names) < count:
        return [_data_name(entries, index) for index in range(count)]
    return names


def _is_module_parameter(node: Node, name: str, entry: object) -> bool:
    has_null_from = isinstance(entry, dict) and "from" in entry
    return node.op == "call_module" and has_null_from and _data_index(name) is None


def _keep_selected(node: Node, operands: list[Operand]) -> list[Operand]:
    """A getitem has an entry for every element of a tuple, but reads only one."""
    producer, index = node.args
    count = len(_sources(producer)) if is_node(producer) else 0
    if count < 2 or not isinstance(index, int):
        return operands
    return [operand if k == index % count else Operand() for k, operand in enumerate(operands)]


def _attach(entries: Entries, name: str, operand: Operand) -> None:
    if not operand.sources:
        return
    # An edge with no entry is a fault. The nulls have it reported, where a bare `from` would pass.
    entry = entries.get(name, {"type": None, "precision": None, "shape": None})
    if isinstance(entry, dict):
        entries[name] = entry | operand.fields()


def _positional_operands(value: object) -> list[Operand]:
    if is_node(value):
        return [Operand((source,)) for source in _sources(value)]
    if isinstance(value, tuple) and all(is_node(item) and _is_tensor(item) for item in value):
        return [_operand(item) for item in value]
    return [_operand(value)]


def _operand(value: object) -> Operand:
    sources = tuple(Source(producer.name) for producer in _nodes_in(value))
    return Operand(sources, is_list=not is_node(value))


def _nodes_in(value: object) -> Iterator[Node]:
    if is_node(value):
        yield value
    elif isinstance(value, slice):
        yield from _nodes_in((value.start, value.stop, value.step))
    elif isinstance(value, Mapping):
        yield from _nodes_in(tuple(value.values()))
    elif isinstance(value, list | tuple):
        yield from itertools.chain.from_iterable(map(_nodes_in, value))


def _results(node: Node) -> Mapping[str, Any]:
    common = sections_of(node).get("common")
    results = common.get("results") if isinstance(common, Mapping) else None
    return results if isinstance(results, Mapping) else {}


def _sources(producer: Node) -> list[Source]:
    results = _results(producer)
    later = itertools.takewhile(results.__contains__, (f"data_out_{k}" for k in itertools.count(1)))
    return [Source(producer.name), *(Source(producer.name, name) for name in later)]


def _is_tensor(producer: Node) -> bool:
    # Any other result has a Python class for its type.
    results = _results(producer).values()
    return not any(isinstance(r, Mapping) and isinstance(r.get("type"), type) for r in results)


def _data_index(name: str) -> int | None:
    match = re.fullmatch(r"data_in(?:_([0-9]+))?", name)
    return int(match[1] or 0) if match else None


def _data_name(entries: Entries, index: int) -> str:
    unnumbered = index == 0 and "data_in" in entries and "data_in_0" not in entries
    return "data_in" if unnumbered else f"data_in_{index}"
