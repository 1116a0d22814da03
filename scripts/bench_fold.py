"""Times fold, and a check after one edit, against a fresh check of the same FINN model."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_finn import write_model
from timing import cpu_seconds

RUNS = 5
EDITS = 200


def least_seconds(command: list[str]) -> float:
    return min(cpu_seconds(command) for _ in range(RUNS))


def seconds_per_edit(hwgate: str, model: Path, layer: str, folder: Path) -> float:
    """That of a session with many edits and checks, less that of one with none."""
    requests = folder / "requests"
    session = [
        "sh",
        "-c",
        'exec "$0" session "$1" <"$2" >/dev/null',
        hwgate,
        str(model),
        str(requests),
    ]
    requests.write_text("")
    idle = least_seconds(session)
    requests.write_text("".join(f"set\0{layer}\0PE\0{1 + i % 2}\0check\0" for i in range(EDITS)))
    return (least_seconds(session) - idle) / EDITS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument("model", nargs="?", type=Path, help="by default, one of 513 nodes is made")
    parser.add_argument("--target-cycles", default="1000000")
    parser.add_argument("--board", default="ZCU104")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        model = args.model or Path(folder) / "units.onnx"
        if not args.model:
            write_model(model)
        fold = [args.hwgate, "fold", str(model), "--format=json"]
        for_target = [*fold, "--target-cycles", args.target_cycles]
        layers = json.loads(subprocess.run(for_target, capture_output=True, check=True).stdout)[
            "layers"
        ]
        layer = next(each["node"] for each in layers if each["PE"])
        fresh = least_seconds([args.hwgate, "check", str(model)])
        rows = [
            (
                "a check after one edit",
                seconds_per_edit(args.hwgate, model, layer, Path(folder)),
                0.1,
            ),
            ("fold for a target", least_seconds(for_target), 10),
            ("fold for a board", least_seconds([*fold, "--board", args.board]), 100),
        ]
    print(f"FINN, {model.name}: check {fresh * 1000:.1f} ms")
    for name, seconds, limit in rows:
        held = f"; the limit is {limit}" if args.model else ""
        print(f"  {name} {seconds * 1000:.1f} ms, ratio {seconds / fresh:.3f}{held}")
    # The limits are for a real network, whose weights take most of a fresh check.
    return int(bool(args.model) and any(seconds / fresh >= limit for _, seconds, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
