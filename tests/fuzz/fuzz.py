"""Runs the fuzzer on each target in turn, and fails if any of them finds something.

usage: fuzz.py BUILD SECONDS [TARGET...]
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import seeds

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parents[1] / "src"

# The sources whose string literals make each target's dictionary.
VOCABULARY = {
    "native": "read/native/*.c ir/*.def ir/ops/*.def ir/*.c infer/*.c dialects/mase/*.c",
    "fx": "read/fx/*.c ir/*.def ir/ops/*.def",
    "onnx": "read/onnx/*.c dialects/finn/*.def dialects/finn/layers/*.c ir/ops/*.def",
    "tflite": "read/tflite/*.c",
    "hls4ml": "read/hls4ml/*.c dialects/hls4ml/*.c",
    "folding": "dialects/finn/*.def dialects/finn/layers/*.c dialects/finn/folding/*.c",
    "project": "api/configuration.c api/options.c policy/*.c diag/rules/*.def",
    "netlist": "rtl/netlist/*.c rtl/verilator/*.c",
    "rtl": "rtl/sources/*.c crosscheck/top/*.c",
}


def dictionary(target):
    words = set()
    for pattern in VOCABULARY[target].split():
        paths = list(SOURCES.glob(pattern))
        if not paths:
            sys.exit(f"fuzz.py: no source matches {pattern}; update VOCABULARY")
        for path in paths:
            text = re.sub("#include.*", "", path.read_text(encoding="utf-8"))
            for literal in re.findall(r'"([\w +`$.:|=-]+)"', text, re.ASCII):
                words.update(re.split("[ |]", literal))
    return "".join(f'"{word}"\n' for word in sorted(words) if 0 < len(word) < 64)


def fuzz(build, seconds, target):
    corpus, found = build / "corpus" / target, build / "found"
    found.mkdir(exist_ok=True)
    if not corpus.exists():
        corpus.mkdir(parents=True)
        subprocess.run([sys.executable, HERE / "seeds.py", target, corpus], check=True)
    with tempfile.TemporaryDirectory(prefix="hwgate-fuzz-") as scratch:
        Path(scratch, "words").write_text(dictionary(target), encoding="utf-8")
        command = [
            build / "fuzzer",
            f"--target={target}",
            f"-dict={scratch}/words",
            f"-max_total_time={seconds}",
            f"-max_len={seeds.LARGEST.get(target, seeds.USUALLY_LARGEST)}",
            f"-artifact_prefix={found}/{target}-",
            "-rss_limit_mb=1024",
            "-timeout=20",
            "-print_funcs=0",
            "-print_final_stats=1",
            corpus,
        ]
        # AddressSanitizer's 256 MB of freed memory would count against the limit. Stack traces of
        # allocations are slow, and running a finding again gives them.
        asan = "quarantine_size_mb=32:malloc_context_size=2"
        env = {"ASAN_OPTIONS": asan, **os.environ, "TMPDIR": scratch}
        return subprocess.run(command, env=env, check=False).returncode == 0


def main(build, seconds, *targets):
    unknown = [target for target in targets if target not in VOCABULARY]
    if unknown:
        sys.exit(f"fuzz.py: no target '{unknown[0]}'; use {', '.join(VOCABULARY)}")
    build = Path(build).resolve()
    failed = [target for target in targets or VOCABULARY if not fuzz(build, seconds, target)]
    if failed:
        sys.exit(f"fuzz.py: findings in {', '.join(failed)}; the inputs are in {build}/found")


if __name__ == "__main__":
    main(*sys.argv[1:])
