"""Shows that time and peak memory grow in step with the graph, from 3,000 to 30,000 nodes."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

SMALL, LARGE = 3_000, 30_000
RUNS = 3
WORST_RATIO = 20  # linear growth gives 10, and quadratic 100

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
        yield layer(f"n{index + 3}", "add", "fixed_adder", fork, f"n{index + 2}")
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


# Each with the exit status that it must give.
GRAPHS: list[tuple[Callable[[int], Iterator[Node]], int]] = [
    (chain, 0),
    (diamonds, 0),
    (implicit_run, 0),
    (wide_fork, 0),
    (unforked_fanout, 1),
    (one_cycle, 1),
    (all_dangling, 1),
]

# A child's peak memory starts at its parent's, so the parent is a fresh, small interpreter.
MEASURE = """
import os, sys
silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def measure(hwgate: str, path: Path, nodes: Iterator[Node], status: int) -> tuple[float, float]:
    """The least CPU seconds of a few runs, and that run's peak memory in MiB."""
    with path.open("w") as file:
        file.write("version: 1\nnodes:\n")
        file.writelines(f"- {json.dumps(node)}\n" for node in nodes)
    command = [sys.executable, "-ISc", MEASURE, hwgate, "check", "--no-rtl", str(path)]
    runs = []
    for _ in range(RUNS):
        code, seconds, memory = subprocess.check_output(command, text=True).split()
        if int(code) != status:
            sys.exit(f"{path.name}: exit status {code}, where {status} was expected")
        runs.append((float(seconds), float(memory)))
    return min(runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    hwgate = parser.parse_args().hwgate

    print(f"From {SMALL:,} to {LARGE:,} nodes with --no-rtl; a ratio of 10 is linear")
    print(f"{'graph':16}{'CPU seconds':>16}{'ratio':>7}{'peak MiB':>16}{'ratio':>7}")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for graph, status in GRAPHS:
            path = Path(folder) / f"{graph.__name__}.yaml"
            (time, memory), (large_time, large_memory) = (
                measure(hwgate, path, graph(count), status) for count in (SMALL, LARGE)
            )
            worst = max(worst, large_time / time, large_memory / memory)
            print(
                f"{graph.__name__:16}{time:8.3f}{large_time:8.3f}{large_time / time:7.1f}"
                f"{memory:8.1f}{large_memory:8.1f}{large_memory / memory:7.1f}"
            )
    return int(worst > WORST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
