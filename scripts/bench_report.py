"""Times the HTML report, with Graphviz, on a graph and on one with ten times the nodes.

Runs are interleaved, and each figure is the least CPU time of the command and its children.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from big_graphs import chain, diamonds
from timing import cpu_seconds

GROWTH_LIMIT = 20.0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument("--nodes", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    within = True
    with tempfile.TemporaryDirectory() as folder:
        report = [args.hwgate, "report", "--no-config", "--no-rtl", "-o", f"{folder}/page.html"]
        for shape in (chain, diamonds):
            graphs = [Path(folder, "small.json"), Path(folder, "large.json")]
            for graph, count in zip(graphs, (args.nodes, 10 * args.nodes), strict=True):
                graph.write_text(json.dumps({"version": 1, "nodes": list(shape(count))}), "utf-8")
            runs = [[cpu_seconds([*report, str(g)]) for g in graphs] for _ in range(args.runs)]
            small, large = map(min, zip(*runs, strict=True))
            print(
                f"report of {shape.__name__}: {args.nodes} nodes {small:.2f} s;"
                f" ten times the nodes, {large / small:.1f} times"
            )
            within &= large / small <= GROWTH_LIMIT
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
