"""Graphs of any size, in the shapes that the speed benchmark measures."""

import json
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]
TENSOR = {"type": "fixed", "precision": [8, 3], "shape": [2, 8]}


def source(name: str = "n0") -> Node:
    return {"name": name, "common": {"mase_op": "placeholder", "results": {"data_out_0": TENSOR}}}


def sink(*producers: str) -> Node:
    args = {f"data_in_{index}": {"from": name} for index, name in enumerate(producers)}
    return {"name": "out", "common": {"mase_op": "output", "args": args}}


def layer(name: str, op: str, module: str | None, *producers: str, results: int = 1) -> Node:
    """A node as MASE describes it. A producer written 'name/1' is that node's second result."""
    args: Node = {}
    for index, producer in enumerate(producers):
        node, _, result = producer.partition("/")
        result = f"data_out_{result or 0}"
        args[f"data_in_{index}"] = {**TENSOR, "from": node, "from_result": result}
    outputs = {f"data_out_{index}": TENSOR for index in range(results)}
    described = {"PRECISION": (8, 3), "TENSOR_SIZE_DIM": (8, 2), "PARALLELISM_DIM": (2, 2)}
    parameters = {
        f"{port.upper()}_{meaning}_{index}": value
        for port in (*args, *outputs)
        for meaning, values in described.items()
        for index, value in enumerate(values)
    }
    hardware = {"toolchain": "INTERNAL_RTL", "module": module, "verilog_param": parameters}
    return {
        "name": name,
        "common": {"mase_op": op, "args": args, "results": outputs},
        "hardware": hardware if module else {"is_implicit": True},
    }


def relu(index: int, producer: str) -> Node:
    return layer(f"n{index}", "relu", "fixed_relu", producer)


def chain(count: int) -> Iterator[Node]:
    yield source()
    yield from (relu(index, f"n{index - 1}") for index in range(1, count))
    yield sink(f"n{count - 1}")


def diamonds(count: int) -> Iterator[Node]:
    yield source()
    for index in range(0, count, 3):
        fork = f"n{index + 1}"
        yield layer(fork, "df_split", "df_split", f"n{index}", results=2)
        yield layer(f"n{index + 2}", "getitem", "buffer", f"{fork}/1")
        join = layer(f"n{index + 3}", "add", "fixed_adder", fork, f"n{index + 2}")
        join["hardware"]["interface"] = {"data_in_0": {"fifo_depth": 4}}
        yield join
    yield sink(f"n{count}")


def implicit_run(count: int) -> Iterator[Node]:
    yield source()
    yield from (layer(f"n{index}", "view", None, f"n{index - 1}") for index in range(1, count))
    yield relu(count, f"n{count - 1}")
    yield sink(f"n{count}")


def unforked_fanout(count: int) -> Iterator[Node]:
    yield source()
    yield relu(1, "n0")
    yield from (relu(index, "n1") for index in range(2, count))
    yield sink(*(f"n{index}" for index in range(2, count)))


def wide_fork(count: int) -> Iterator[Node]:
    yield source()
    fork = layer("fork0", "fork", "broadcast", "n0", results=count)
    fork["hardware"]["verilog_param"] = {}
    yield fork
    yield from (relu(index + 1, f"fork0/{index}") for index in range(count))
    yield sink(*(f"n{index + 1}" for index in range(count)))


def one_cycle(count: int) -> Iterator[Node]:
    yield from (relu(index, f"n{(index - 1) % count}") for index in range(count))
    yield sink("n0")


def all_dangling(count: int) -> Iterator[Node]:
    yield from (relu(index, f"gone{index}") for index in range(count))
    yield sink("n0")


def long_prefix(count: int) -> Iterator[Node]:
    prefix = "model_encoder_layer_attention_output_dense_" * 4
    yield source(f"{prefix}0")
    for index in range(1, count):
        yield layer(f"{prefix}{index}", "relu", "fixed_relu", f"{prefix}{index - 1}")
    yield sink(f"{prefix}{count - 1}")


def all_faulty(count: int) -> Iterator[Node]:
    for node in chain(count):
        if "hardware" in node:
            node["hardware"]["verilog_param"]["DATA_OUT_0_PRECISION_1"] = 4
        yield node


def perceptron(count: int) -> Iterator[Node]:
    """Linear layers and ReLUs by turns, with the short parameters of MASE's 2023 library."""
    row = {**TENSOR, "shape": [1, 16]}
    yield {"name": "n0", "common": {"op": "placeholder", "results": {"data_out_0": row}}}
    for index in range(1, count):
        args: Node = {"data_in_0": {"from": f"n{index - 1}", **row}}
        hardware: Node = {"toolchain": "INTERNAL_RTL", "module": "fixed_relu"}
        parameters = {"IN_SIZE": 4, "OUT_SIZE": 4}
        if index % 2:
            args["weight"] = {**TENSOR, "shape": [16, 16]}
            hardware |= {"module": "fixed_linear", "interface": {"weight": {"storage": "BRAM"}}}
            parameters |= {"HAS_BIAS": 0, "IN_DEPTH": 4, "PARALLELISM": 4, "WEIGHT_SIZE": 16}
        op = "linear" if index % 2 else "relu"
        yield {
            "name": f"n{index}",
            "common": {"op": op, "args": args, "results": {"data_out_0": row}},
            "hardware": {**hardware, "verilog_parameters": parameters},
        }
    last = {"from": f"n{count - 1}"}
    yield {"name": "out", "common": {"op": "output", "args": {"data_in_0": last}}}


def flow_style(value: object) -> str:
    return json.dumps(value).replace('"', "")


def block_lines(mapping: Node, flat_keys: tuple[str, ...]) -> Iterator[str]:
    for key, value in mapping.items():
        if isinstance(value, dict) and value and not key.startswith(flat_keys):
            yield f"{key}:"
            yield from (f"  {line}" for line in block_lines(value, flat_keys))
        else:
            yield f"{key}: {flow_style(value)}"


def as_yaml(nodes: Iterator[Node], is_terse: bool) -> Iterator[str]:
    """A terse file has each tensor and parameter list on one line; a dump, each key."""
    flat_keys = ("data_", "weight", "verilog_") if is_terse else ()
    yield "version: 1\nnodes:\n"
    for node in nodes:
        yield "- " + "\n  ".join(block_lines(node, flat_keys)) + "\n"
