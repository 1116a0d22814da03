"""Watching other processes."""

import time
from pathlib import Path

# The first line of a script that stands in for Verilator.
GIVES_A_VERSION = '[ "$1" != --version ] || exec echo Verilator 5.006'


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()
