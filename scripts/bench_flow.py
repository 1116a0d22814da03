"""Times `hwgate fifo` against `hwgate sim`, and against itself on longer frames and larger graphs.

Each figure is the CPU time of a command and its children; for `fifo`, the least of several runs.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

RUNS = 5
LEAST_SPEEDUP = 100  # of the search for deadlocks
LEAST_RATE_SPEEDUP = 10  # of fifo, which also works out the rate beat by beat
WORST_FRAME_RATIO = 2  # for frames 10,000 times as long
SMALL, LARGE = 3_000, 30_000
WORST_SIZE_RATIO = 20  # linear growth gives 10, and quadratic 100

Stream = tuple[str, int, int]  # a node, which of its results, and the beats in a frame


class Graph:
    """Users' blocks with stated schedules, and a beat for each element."""

    def __init__(self, beats: int) -> None:
        common = {"op": "placeholder", "results": {"data_out_0": tensor(beats)}}
        self.nodes: list[dict[str, Any]] = [{"name": "x", "common": common}]
        self.input: Stream = ("x", 0, beats)

    def block(
        self, inputs: list[Stream], ways: int = 1, beats: int = 0, **stream: int
    ) -> list[Stream]:
        """Every edge into a join can hold a frame, so that nothing hangs."""
        name, beats = f"n{len(self.nodes)}", beats or inputs[0][2]
        args = {f"data_in_{i}": reading(each) for i, each in enumerate(inputs)}
        results = {f"data_out_{i}": tensor(beats) for i in range(ways)}
        interface = {port: {"lanes": 1} for port in (*args, *results)}
        if len(inputs) > 1:
            for port, each in zip(args, inputs, strict=True):
                interface[port]["fifo_depth"] = each[2]
        hardware = {"toolchain": "EXTERNAL_RTL", "module": "block", "interface": interface}
        common = {"op": "custom", "args": args, "results": results}
        self.nodes.append(
            {"name": name, "common": common, "hardware": {**hardware, "stream": stream}}
        )
        return [(name, i, beats) for i in range(ways)]

    def save(self, path: Path, last: Stream) -> Path:
        output = {"name": "out", "common": {"op": "output", "args": {"data_in_0": reading(last)}}}
        path.write_text(
            json.dumps({"version": 1, "nodes": [*self.nodes, output]}), encoding="utf-8"
        )
        return path


def tensor(beats: int) -> dict[str, Any]:
    return {"type": "fixed", "precision": [8, 3], "shape": [1, beats]}


def reading(stream: Stream) -> dict[str, Any]:
    return {"from": stream[0], "from_result": f"data_out_{stream[1]}", **tensor(stream[2])}


def residuals(graph: Graph, nodes: int) -> Stream:
    """One after another, each with an arm that changes its rate and changes it back."""
    last = graph.input
    beats = last[2]
    while len(graph.nodes) < nodes:
        arm, bypass = graph.block([last], 2)
        inner = graph.block([arm], beats=beats * 3 // 7, lookahead=beats // 20)
        (last,) = graph.block([*graph.block(inner, beats=beats, lookahead=beats // 50), bypass])
    return last


def nested(graph: Graph, nodes: int) -> Stream:
    last, bypasses = graph.input, []
    for _ in range(nodes // 2):
        last, bypass = graph.block([last], 2, lookahead=2)
        bypasses.append(bypass)
    while bypasses:
        (last,) = graph.block([last, bypasses.pop()])
    return last


def many_arms(graph: Graph, nodes: int) -> Stream:
    arms = graph.block([graph.input], nodes)
    ends = [graph.block([arm], lookahead=1 + i % 100)[0] for i, arm in enumerate(arms)]
    return graph.block(ends)[0]


def overlapping(graph: Graph, nodes: int, reach: int = 4) -> Stream:
    """Each block forks again, and joins a bypass from any of several before it."""
    rng = random.Random(1)
    last, *bypasses = graph.block([graph.input], reach + 1)
    while len(graph.nodes) < nodes:
        at = rng.randrange(reach)
        last, bypasses[at] = graph.block([last, bypasses[at]], 2, lookahead=rng.randint(1, 9))
    return graph.block([last, *bypasses])[0]


def tangled(graph: Graph, nodes: int) -> Stream:
    return overlapping(graph, nodes, reach=nodes // 10)


def cpu_seconds(command: list[str], cache: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = {**os.environ, "HWGATE_CACHE": str(cache), "CCACHE_DISABLE": "1"}
    run = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{run.stdout[:2000]}{run.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Bench:
    def __init__(self, hwgate: str, folder: Path) -> None:
        self.hwgate, self.folder = hwgate, folder

    def graph(self, shape: Callable[[Graph, int], Stream], nodes: int, beats: int) -> Path:
        graph = Graph(beats)
        return graph.save(self.folder / "graph.json", shape(graph, nodes))

    def time(self, command: str, graph: Path, runs: int = 1) -> float:
        words = [self.hwgate, *command.split(), str(graph)]
        return min(cpu_seconds(words, self.folder / "cache") for _ in range(runs))

    def against_simulation(self) -> bool:
        graph = self.graph(residuals, 32, 100_000)
        check, fifo = self.time("check --no-rtl", graph, RUNS), self.time("fifo", graph, 2)
        cold, warm = self.time("sim", graph), self.time("sim", graph)
        print(
            f"8 residual blocks, 100,000 beats: sim {cold:.1f} s, already built {warm:.2f} s; "
            f"check {check * 1000:.1f} ms, 1/{cold / check:.0f} (limit 1/{LEAST_SPEEDUP}); "
            f"fifo {fifo:.2f} s, 1/{cold / fifo:.0f} (limit 1/{LEAST_RATE_SPEEDUP})"
        )
        return cold / check >= LEAST_SPEEDUP and cold / fifo >= LEAST_RATE_SPEEDUP

    def on_longer_frames(self) -> bool:
        short, long = (
            self.time("fifo", self.graph(residuals, SMALL, beats), RUNS)
            for beats in (70_000, 700_000_000)
        )
        print(f"frames 10,000 times as long: {long / short:.2f} times (limit {WORST_FRAME_RATIO})")
        return long / short <= WORST_FRAME_RATIO

    def on_larger_graphs(self, shape: Callable[[Graph, int], Stream]) -> bool:
        small, large = (
            self.time("fifo", self.graph(shape, nodes, 70_000), 2) for nodes in (SMALL, LARGE)
        )
        print(
            f"{shape.__name__}: {LARGE:,} nodes {large:.2f} s, "
            f"{large / small:.1f} times {SMALL:,} (limit {WORST_SIZE_RATIO})"
        )
        return large / small <= WORST_SIZE_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(parser.parse_args().hwgate, Path(folder))
        within = [bench.against_simulation(), bench.on_longer_frames()]
        within += map(bench.on_larger_graphs, (residuals, nested, many_arms, overlapping, tangled))
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
