"""The files in examples/ do what their comments say."""

import os
import subprocess

from support.harness import HWGATE, ROOT, GateTest, check

EXAMPLES = ROOT / "examples"


class Examples(GateTest):
    def make(self, graph):
        return subprocess.run(
            ["make", f"HWGATE={HWGATE}", f"GRAPH={graph}", f"OUT={self.folder}"],
            cwd=EXAMPLES,
            env={**os.environ, "MAKEFLAGS": "", "HWGATE_CACHE": ""},
            capture_output=True,
            text=True,
            check=False,
        )

    def test_the_clean_graph_is_checked_in_full(self):
        outcome = check(EXAMPLES / "clean.yaml")
        self.assert_clean(outcome)
        self.assertEqual(outcome.summary["rtl_checked"], 3)
        self.assertEqual([entry["check"] for entry in outcome.unchecked], ["wiring", "handshake"])

    def test_the_faulty_graph_has_one_finding_for_each_mistake(self):
        self.assertEqual(
            check(EXAMPLES / "faulty.yaml").brief,
            [
                ("error", "bias-mismatch", ["fc1"]),
                ("error", "precision-mismatch", ["fc2", "relu1"]),
                ("error", "lane-mismatch", ["fc2", "relu1"]),
                ("error", "indivisible-lanes", ["fc2"]),
            ],
        )

    def test_make_emits_from_a_clean_graph(self):
        run = self.make("clean.yaml")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertIn("module top;", (self.folder / "clean.sv").read_text())
        self.assertIn("is up to date", self.make("clean.yaml").stdout)

    def test_make_leaves_no_verilog_for_a_faulty_graph(self):
        stale = self.write("faulty.sv", "module top; endmodule\n")
        os.utime(stale, (0, 0))
        run = self.make("faulty.yaml")
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("[precision-mismatch]", run.stdout)
        self.assertFalse(stale.exists())
