"""Seeds for a target: runs end-to-end tests, and keeps what they give hwgate to read.

usage: seeds.py TARGET FOLDER
"""

import hashlib
import itertools
import os
import re
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from support import harness

TESTS = {
    "native": "read.test_native_input infer.test_shapes flow.test_flow flow.test_properties "
    "write.test_convert dialects.finn.test_layers dialects.finn.test_rules dialects.finn.test_flow",
    "fx": "read.test_fx infer.test_catalogue",
    "onnx": "read.test_onnx read.test_onnx_container dialects.finn.test_layers "
    "dialects.finn.test_rules dialects.finn.test_flow",
    "tflite": "read.test_tflite infer.test_catalogue",
    "hls4ml": "dialects.hls4ml.test_rules",
    "folding": "dialects.finn.test_folding",
    "project": "api.test_configuration policy.test_waivers",
    "netlist": "crosscheck.top.test_styles crosscheck.top.test_faults crosscheck.top.test_ends "
    "crosscheck.modules.test_faults",
    "rtl": "rtl.test_sources crosscheck.top.test_styles",
}
GRAPH_FORMATS = ("native", "fx", "onnx", "tflite")
FLAGS = ("--rtl", "-f", "-F", "--top", "--folding", "--waivers")
LARGEST = {"netlist": 400_000, "rtl": 400_000}
USUALLY_LARGEST = 40_000

RECORDER = """#!/bin/sh
[ "$1" != --version ] || exec "$REAL_VERILATOR" "$@"
run=$RUNS/$(find "$RUNS" -name '*.output' | wc -l) folder=${3%/*}
"$REAL_VERILATOR" "$@" > "$folder/hwgate-output" 2>&1
status=$?
cat "$folder/hwgate-output"
for file in output $([ $status != 0 ] || echo netlist metadata); do
    made=$folder/hwgate-$file
    [ ! -f "$made" ] || sed "s|$folder|@FOLDER@|g" "$made" > "$run.$file"
done
exit $status
"""


def format_of(content):
    if content[4:8] in (b"TFL3", b"CIR0"):
        return "tflite"
    if content.startswith(b"\x08"):
        return "onnx"
    return "fx" if b'"target"' in content else "native"


def files_in(folder):
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    names = [str(path.relative_to(folder)) for path in paths]
    return {
        name: path.read_bytes()
        for name, path in zip(names, paths, strict=True)
        if re.fullmatch(r"[\w./-]+", name, re.ASCII) and path.suffix not in (".md", ".py")
    }


class Collector:
    def __init__(self, target, folder, recorder):
        self.target, self.folder, self.recorder = target, folder, recorder
        self.run_hwgate = harness.hwgate

    def keep(self, seed):
        if len(seed) <= LARGEST.get(self.target, USUALLY_LARGEST):
            (self.folder / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)

    def keep_bundle(self, parts):
        self.keep(b"\n".join(b"=== %s\n%s" % (name.encode(), parts[name]) for name in parts))

    def __call__(self, *args, env=None, cwd=None, **rest):
        """Stands in for harness.hwgate."""
        words, folder = [str(arg) for arg in args], Path(cwd or ".")
        pairs = list(itertools.pairwise(words))
        flags = [(flag, value) for flag, value in pairs if flag in FLAGS]
        graphs = [folder / word for before, word in pairs if before not in (*FLAGS, "--config")]
        graphs = [path for path in graphs if os.path.isfile(path)]
        if self.target == "hls4ml":
            for path in graphs:
                if path.suffix == ".fml":
                    with tarfile.open(path) as tar:
                        self.keep_bundle({m.name: tar.extractfile(m).read() for m in tar})
            return self.run_hwgate(*args, env=env, cwd=cwd, **rest)
        if self.target in GRAPH_FORMATS:
            for content in map(Path.read_bytes, graphs):
                if format_of(content) == self.target:
                    self.keep(content)
                elif self.target == "native" and b"fpgadataflow" in content:
                    self.keep(self.run_hwgate("convert", "-", stdin=content).stdout.encode())
        if self.target in GRAPH_FORMATS or not graphs or "hwgate-test-" not in str(folder):
            return self.run_hwgate(*args, env=env, cwd=cwd, **rest)

        # Other graphs beside it would only draw mutations away.
        parts = {name: text for name, text in files_in(folder).items() if b"\nnodes:" not in text}
        parts.pop(os.path.relpath(graphs[0], folder), None)
        parts["graph"] = graphs[0].read_bytes()
        parts["flags"] = "".join(f"{flag} {value}\n" for flag, value in flags).encode()
        with tempfile.TemporaryDirectory() as runs:
            if self.target in ("netlist", "rtl"):
                real = os.environ.get("VERILATOR", "verilator")
                recording = {"VERILATOR": self.recorder, "REAL_VERILATOR": real, "RUNS": runs}
                env = {**recording, "HWGATE_CACHE": f"{runs}/cache", **(env or {})}
            outcome = self.run_hwgate(*args, env=env, cwd=cwd, **rest)
            parts |= {f"run/{path.name}": path.read_bytes() for path in Path(runs).glob("*.*")}
        self.keep_bundle(parts)
        if self.target == "folding":
            converted = self.run_hwgate("convert", graphs[0]).stdout
            self.keep_bundle(parts | {"graph": converted.encode()})
        return outcome


def main(target, folder):
    with tempfile.TemporaryDirectory() as scratch:
        recorder = Path(scratch, "record")
        recorder.write_text(RECORDER, encoding="utf-8")
        recorder.chmod(0o700)
        harness.hwgate = collector = Collector(target, folder, str(recorder))
        if target == "native":
            for path in [*harness.ROOT.glob("tests/cases/*/*"), *harness.ROOT.glob("examples/*")]:
                if path.suffix == ".yaml":
                    collector.keep(path.read_bytes())
        # Whether they pass is for `make check` to say.
        names = [name for name in TESTS[target].split()]
        unittest.defaultTestLoader.loadTestsFromNames(names).run(unittest.TestResult())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
