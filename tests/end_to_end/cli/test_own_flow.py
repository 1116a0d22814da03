"""The Makefile of examples/own-flow goes on only while the graph, the RTL and the top agree."""

import os
import subprocess
import sys

from support.harness import HWGATE
from support.own_flow import FlowTest


class OwnFlow(FlowTest):
    def make(self):
        return subprocess.run(
            ["make", f"HWGATE={HWGATE}", f"PYTHON={sys.executable}"],
            cwd=self.folder,
            env={**os.environ, "HWGATE_CACHE": str(self.folder / "cache"), "MAKEFLAGS": ""},
            capture_output=True,
            text=True,
            check=False,
        )

    def assert_stops(self, rule, unmade):
        run = self.make()
        self.assertNotEqual(run.returncode, 0)
        self.assertIn(f"[{rule}]", run.stdout)
        self.assertFalse((self.folder / unmade).exists())

    def test_builds_a_design_that_verilator_accepts(self):
        run = self.make()
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertEqual(run.stdout.count("0 errors, 0 warnings"), 2)
        lint = [os.environ.get("VERILATOR") or "verilator", "--lint-only", "build/design.sv"]
        subprocess.run(lint, cwd=self.folder, capture_output=True, check=True)

    def test_checks_again_when_the_rtl_changes_and_not_before(self):
        self.make()
        self.assertNotIn("check graph.json", self.make().stdout)
        self.edit("rtl/axis_gain.sv", "m_axis_tvalid", "m_axis_valid")
        self.assert_stops("rtl-missing-port", "build/design.sv")
        self.assertFalse((self.folder / "build" / "graph.checked").exists())

    def test_emits_nothing_when_the_rtl_disagrees(self):
        self.edit("rtl/axis_gain.sv", "m_axis_tvalid", "m_axis_valid")
        self.assert_stops("rtl-missing-port", "build/top.sv")

    def test_stops_before_synthesis_when_the_emitter_is_wrong(self):
        self.edit("emit_top.py", "{source}_tready = {sink}_tready", "{source}_tready = 1")
        self.assert_stops("top-tied-off", "build/design.sv")
