"""hwgate sim."""

import json

from harness import ROOT, GateTest, covers, hwgate

CASES = ROOT / "tests" / "cases" / "deadlock"


class Verdicts(GateTest):
    @covers("simulation-hang")
    def test_a_short_bypass_hangs(self):
        hung = hwgate("sim", "--format", "json", CASES / "fail.yaml")
        self.assert_only(hung, "simulation-hang", "add", "'split' -> 'add' is full")
        ran = hwgate("sim", "--format", "json", CASES / "pass.yaml")
        self.assert_clean(ran)
        self.assertEqual(json.loads(ran.stdout)["cycles_per_frame"], 16)
