"""Runs hwgate on a pseudo-terminal."""

import contextlib
import os
import pty
import subprocess

from support.harness import HWGATE


def on_terminal(*args, env=None, cwd=None):
    """What the terminal was sent, from both standard output and standard error."""
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    screen, device = pty.openpty()
    with subprocess.Popen(
        [HWGATE, *map(str, args)],
        stdin=subprocess.DEVNULL,
        stdout=device,
        stderr=device,
        cwd=cwd,
        env={**inherited, "TERM": "xterm", "HWGATE_CACHE": "", **(env or {})},
    ):
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError):  # Linux's way of saying that the other end has closed
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")
