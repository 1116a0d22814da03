"""Runs a corpus of real files against the verdicts in its expected.json."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SUPPORTED_FOLDERS = ("mase/", "finn/")
# A model gets the same verdict with the folding file of its own build.
FOLDINGS = {
    "finn/finnplus-resnet-folded.onnx": "finn/folding/finnplus-resnet-auto.json",
    "finn/finnplus-resnet-fifos.onnx": "finn/folding/finnplus-resnet-final.json",
}


def named_nodes(report: dict[str, Any], severities: tuple[str, ...]) -> set[str]:
    return {
        node
        for finding in report["findings"]
        if finding["severity"] in severities
        for node in finding["nodes"]
    }


def disagreement(command: list[str], verdict: str, nodes: list[str]) -> str | None:
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    allowed = {"pass": (0,), "fail": (1,)}.get(verdict, (0, 1))
    if run.returncode not in allowed:
        return f"exit {run.returncode} {run.stderr.strip()}"
    if verdict in ("fail", "flag"):
        severities = ("error",) if verdict == "fail" else ("error", "warning")
        unnamed = set(nodes) - named_nodes(json.loads(run.stdout), severities)
        if unnamed:
            return f"no finding names {', '.join(sorted(unnamed))}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mase-rtl", help="MASE's src/mase_components, in place of the stubs")
    args = parser.parse_args()

    index = args.corpus / "expected.json"
    if not index.is_file():
        parser.error(f"{index} does not exist")
    passed = failed = skipped = 0
    for name, entry in json.loads(index.read_text()).items():
        if not name.startswith(SUPPORTED_FOLDERS):
            skipped += 1
            continue
        command = [args.hwgate, "check", "--format", "json", str(args.corpus / name)]
        verdict = entry["verdict"]
        if args.mase_rtl and name.startswith("mase/"):
            command += ["--rtl", args.mase_rtl]
        elif "needs_rtl" in entry:
            verdict = "loads"
        fault = disagreement(command, verdict, entry.get("nodes", []))
        if not fault and name in FOLDINGS:
            command += ["--folding", str(args.corpus / FOLDINGS[name])]
            fault = disagreement(command, verdict, entry.get("nodes", []))
        if fault:
            print(f"{name}: expected '{verdict}', but {fault}")
        passed += not fault
        failed += bool(fault)
    print(f"corpus: {passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
