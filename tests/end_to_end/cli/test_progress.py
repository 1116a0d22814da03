"""A terminal is told that Verilator is still at work; a log is not."""

import os

from support.harness import ROOT, GateTest, hwgate
from support.terminal import on_terminal

CLEAN = ROOT / "examples" / "clean.yaml"
ERASE = "\r\x1b[K"


class Progress(GateTest):
    def setUp(self):
        super().setUp()
        real = os.environ.get("VERILATOR") or "verilator"
        script = f'#!/bin/sh\n[ -e "$0.ran" ] || sleep 1.2\n: > "$0.ran"\nexec "{real}" "$@"\n'
        slow = self.write("slow", script)
        slow.chmod(0o755)
        self.env = {"VERILATOR": str(slow), "HWGATE_CACHE": ""}

    def test_one_line_is_shown_and_erased(self):
        shown = on_terminal("check", CLEAN, env=self.env)
        before, first, *_, report = shown.split(ERASE)
        self.assertEqual(before, "")
        self.assertRegex(first, r"^hwgate: \d+ s, starting Verilator$")
        self.assertTrue(report.startswith(f"{CLEAN}: 0 errors"), report)

    def test_a_pipe_gets_none(self):
        outcome = hwgate("check", CLEAN, env={**self.env, "TERM": "xterm"})
        self.assertEqual((outcome.status, outcome.stderr), (0, ""))
