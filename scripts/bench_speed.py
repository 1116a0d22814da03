"""Times `check --no-rtl` on large graphs against a bare libyaml event pass over the same file.

Runs are interleaved, and each time is the least CPU time of a few.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import big_graphs as graphs

SMALL, LARGE = 3_000, 30_000
FLOOR_LIMIT, GROWTH_LIMIT = 1.75, 12
LINEAR_LIMIT = 20  # for the odd shapes: linear growth gives 10, and quadratic 100
MEGABYTE = 1e6


@dataclass
class Shape:
    nodes: Callable[[int], Iterator[graphs.Node]]
    status: int = 0
    is_terse: bool = False


ORDINARY = {"chain": Shape(graphs.chain), "perceptron": Shape(graphs.perceptron, is_terse=True)}
ODD = {
    "fork-join pairs": Shape(graphs.diamonds),
    "wide fork": Shape(graphs.wide_fork),
    "implicit chain": Shape(graphs.implicit_run),
    "long prefix": Shape(graphs.long_prefix),
    "unforked fan-out": Shape(graphs.unforked_fanout, 1),
    "one cycle": Shape(graphs.one_cycle, 1),
    "all dangling": Shape(graphs.all_dangling, 1),
    "all faulty": Shape(graphs.all_faulty, 1),
}

# A child's peak memory starts at its parent's, so the parent is a fresh, small interpreter.
MEASURE = """
import os, sys
silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
"""


def run(command: list[str], status: int) -> tuple[float, int]:
    """CPU seconds, and peak memory in bytes."""
    words = subprocess.check_output([sys.executable, "-ISc", MEASURE, *command], text=True).split()
    if int(words[0]) != status:
        sys.exit(f"{' '.join(command)}: exit status {words[0]}, where {status} was expected")
    return float(words[1]), int(words[2])


def measure(name: str, hwgate: Path, folder: Path, runs: int) -> bool:
    """Prints a row, and returns whether it is within the limits."""
    shape = (ORDINARY | ODD)[name]
    small, large = folder / "small.yaml", folder / "large.yaml"
    for path, count in ((small, SMALL), (large, LARGE)):
        with path.open("w") as file:
            file.writelines(graphs.as_yaml(shape.nodes(count), shape.is_terse))
    check = [str(hwgate), "check", "--no-rtl"]
    commands = [
        ([str(hwgate.with_name("yaml_events")), str(large)], 0),
        ([*check, str(small)], shape.status),
        ([*check, str(large)], shape.status),
    ]
    rounds = [[run(*command) for command in commands] for _ in range(runs)]
    best = [min(each[index] for each in rounds) for index in range(len(commands))]
    (floor, _), (small_time, small_peak), (time, peak) = best

    size = large.stat().st_size
    allowed = 5 * size + 10 * MEGABYTE
    print(
        f"{name:18}{size / MEGABYTE:8.1f}{time * 1000:8.0f}{time / floor:9.2f}"
        f"{time / small_time:9.1f}{peak / MEGABYTE:9.0f}{peak / allowed:12.2f}"
        f"{peak / small_peak:9.1f}"
    )
    if name in ODD:
        return max(time / small_time, peak / small_peak) <= LINEAR_LIMIT
    return time / floor <= FLOOR_LIMIT and time / small_time <= GROWTH_LIMIT and peak <= allowed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate", type=Path, help="with the program yaml_events beside it")
    parser.add_argument("--shape", action="append", choices=list(ORDINARY | ODD))
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()

    print(f"check --no-rtl on {LARGE:,} nodes; growth is from {SMALL:,}")
    print(f"{'':18}{'file MB':>8}{'ms':>8}{'/libyaml':>9}{'growth':>9}", end="")
    print(f"{'peak MB':>9}{'/(5x+10MB)':>12}{'growth':>9}")
    with tempfile.TemporaryDirectory() as folder:
        missed = [
            name
            for name in args.shape or ORDINARY | ODD
            if not measure(name, args.hwgate, Path(folder), args.runs)
        ]
    print(f"Limits: {FLOOR_LIMIT}, {GROWTH_LIMIT} and 1.00 for {' and '.join(ORDINARY)}; ", end="")
    print(f"growth {LINEAR_LIMIT} for the rest. Over them: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
