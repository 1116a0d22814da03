"""Measures commands for the benchmarks."""

import os
import resource
import subprocess
import sys
from pathlib import Path


def cpu_seconds(
    command: list[str], env: dict[str, str] | None = None, cwd: Path | None = None
) -> float:
    """The time of a command and its children. A command that fails ends the benchmark."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, check=False
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{run.stdout}{run.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
