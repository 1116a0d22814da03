"""Plants one fault at a time in each operator of valid models, and counts those that are caught.

A fault is caught if it gives an error on that operator. The models are changed as `hwgate convert`
writes them, where each tensor is one line.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FILES_PER_RUN = 500
SOURCES = ("placeholder", "constant", "variable", "buffer", "capture", "output")
NODE = re.compile(r"(?m)^( *)- (?:name|id): (.*)\n(?:\1  .*\n){1,3}?\1    op: (.*)\n(?:\1  .*\n)*")
RESULT = re.compile(r"data_out_\d+: \{.*?type: (\w+), shape: (\[[^\]]*\]|\"\?\")")
OPERAND = re.compile(r"data_in_\d+: \{from: ('[^']*'|[^,}]*)\}")


@dataclass
class Fault:
    kind: str
    operator: str
    text: str
    lines: range


def wrong_shape(shape: str) -> str | None:
    if shape == "[]":
        return "[2]"
    grown, count = re.subn(r"\d+(?=\D*$)", lambda size: str(int(size[0]) + 1), shape)
    return grown if count else None


def changes(node: str, earlier: dict[str, str]) -> Iterator[tuple[str, tuple[int, int], str]]:
    """Each as its kind, what it replaces in the node's text, and with what."""
    for result in RESULT.finditer(node):
        yield "element type", result.span(1), "float32" if result[1] == "bool" else "bool"
        if shape := wrong_shape(result[2]):
            yield "output shape", result.span(2), shape
    for operand in OPERAND.finditer(node):
        yield "missing tensor", operand.span(1), "no_such_tensor"
        own = earlier.get(operand[1], "?")
        unlike = (name for name, tensor in earlier.items() if "?" not in tensor and tensor != own)
        if "?" not in own and (other := next(unlike, None)):
            yield "unlike tensor", operand.span(1), other


def faults(text: str) -> Iterator[Fault]:
    for graph in re.finditer(r"^ *nodes:\n(?:(?! *nodes:\n).*\n)*", text, re.MULTILINE):
        earlier: dict[str, str] = {}
        for node in NODE.finditer(text, graph.start(), graph.end()):
            start, first_line = node.start(), text.count("\n", 0, node.start()) + 1
            lines = range(first_line, first_line + node[0].count("\n"))
            for kind, (begin, end), new in () if node[3] in SOURCES else changes(node[0], earlier):
                yield Fault(kind, node[3], text[: start + begin] + new + text[start + end :], lines)
            if result := RESULT.search(node[0]):
                earlier = {node[2]: result[1] + result[2], **earlier}


def are_caught(hwgate: str, batch: list[Fault]) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        for index, fault in enumerate(batch):
            Path(folder, str(index)).write_text(fault.text)
        command = [hwgate, "check", "--format", "json", *map(str, range(len(batch)))]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"hwgate failed: {run.stderr}")
    caught = [False] * len(batch)
    for finding in json.loads(run.stdout)["findings"]:
        index = int(finding["file"])
        caught[index] |= finding["severity"] == "error" and finding["line"] in batch[index].lines
    return caught


def converted(hwgate: str, model: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        native = Path(folder, "model.yaml")
        for command in (["convert", str(model), "-o", str(native)], ["check", str(native)]):
            run = subprocess.run([hwgate, *command], capture_output=True, text=True, check=False)
            if run.returncode:
                sys.exit(f"{model} is not a valid model:\n{run.stdout}{run.stderr}")
        return native.read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("models", nargs="+", type=Path)
    args = parser.parse_args()

    planted = [fault for model in args.models for fault in faults(converted(args.hwgate, model))]
    missed: dict[str, Counter[str]] = {fault.kind: Counter() for fault in planted}
    for first in range(0, len(planted), FILES_PER_RUN):
        batch = planted[first : first + FILES_PER_RUN]
        for fault, is_caught in zip(batch, are_caught(args.hwgate, batch), strict=True):
            missed[fault.kind][fault.operator] += not is_caught
    for kind, total in sorted(Counter(fault.kind for fault in planted).items()):
        print(f"{kind}: {total - missed[kind].total()} of {total} caught")
        if operators := (+missed[kind]).most_common():
            print("  missed in", ", ".join(f"{name} ({count})" for name, count in operators))


if __name__ == "__main__":
    main()
