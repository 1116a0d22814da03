"""Runs a corpus of real files against the verdicts in its expected.json.

Each file is checked as it is and after `hwgate convert`. Both must give the same findings.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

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


def essence(report: dict[str, Any]) -> list[tuple[str, str, list[str]]]:
    return sorted((f["severity"], f["rule"], f["nodes"]) for f in report["findings"])


class DisagreementError(Exception):
    pass


def run(command: list[str], allowed: tuple[int, ...]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in allowed:
        raise DisagreementError(f"{command[1]} exits with {done.returncode} {done.stderr.strip()}")
    return done.stdout


def judged(command: list[str], verdict: str, nodes: list[str]) -> dict[str, Any]:
    allowed = {"pass": (0,), "fail": (1,)}.get(verdict, (0, 1))
    report: dict[str, Any] = json.loads(run(command, allowed))
    if verdict in ("fail", "flag"):
        severities = ("error",) if verdict == "fail" else ("error", "warning")
        unnamed = set(nodes) - named_nodes(report, severities)
        if unnamed:
            raise DisagreementError(f"no finding names {', '.join(sorted(unnamed))}")
    return report


def hold(check: list[str], inputs: list[str], verdict: str, nodes: list[str]) -> None:
    """inputs are the file and any folding option."""
    before = judged(check + inputs, verdict, nodes)
    with tempfile.TemporaryDirectory() as folder:
        converted = f"{folder}/converted.yaml"
        run([check[0], "convert", *inputs, "-o", converted], (0,))
        after = judged([*check, converted], verdict, nodes)
    if essence(before) != essence(after):
        raise DisagreementError(f"convert turns {essence(before)} into {essence(after)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mase-rtl", help="MASE's src/mase_components, in place of the stubs")
    args = parser.parse_args()

    index = args.corpus / "expected.json"
    if not index.is_file():
        parser.error(f"{index} does not exist")
    passed = failed = 0
    for name, entry in json.loads(index.read_text()).items():
        check = [args.hwgate, "check", "--format", "json"]
        verdict, nodes = entry["verdict"], entry.get("nodes", [])
        if args.mase_rtl and name.startswith("mase/"):
            check += ["--rtl", args.mase_rtl]
        elif "needs_rtl" in entry:
            verdict = "loads"
        path = str(args.corpus / name)
        try:
            hold(check, [path], verdict, nodes)
            if name in FOLDINGS:
                hold(check, [path, "--folding", str(args.corpus / FOLDINGS[name])], verdict, nodes)
            passed += 1
        except DisagreementError as fault:
            print(f"{name}: expected '{verdict}', but {fault}")
            failed += 1
    print(f"corpus: {passed} passed, {failed} failed, before and after convert")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
