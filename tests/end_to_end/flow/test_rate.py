"""The rate at the stated depths, the depths for full rate, and a target rate."""

import json

from support.flow_graphs import Design, StreamTest
from support.harness import check, hwgate


def residual(depth):
    """Beats take four cycles through the long arm, so a bypass of one beat quarters the rate."""
    design = Design()
    long, bypass = design.fork(design.source(64), "split")
    for i in range(4):
        long = design.block(long, name=f"stage{i}")
    design.add("add", [long, bypass], [(bypass.shape, 1)], "sum", "fixed_adder")
    design.deepen("sum", "data_in_1", depth)
    return design


class Depths(StreamTest):
    def test_a_shallow_bypass_holds_the_rate_back(self):
        for depth, cycles in (1, 256), (2, 128), (4, 64):
            design = residual(depth)
            sizing = self.sizing(design)
            self.assertEqual((sizing["cycles_per_frame"], sizing["cycles_at_depths"]), (64, cycles))
            self.assertEqual(json.loads(self.simulate(design).stdout)["cycles_per_frame"], cycles)
            held = [
                (e["to"], e["full_rate_depth"]) for e in sizing["edges"] if e["holds_back_rate"]
            ]
            self.assertEqual(held, [("sum", 4)] * (depth < 4))

    def test_text(self):
        text = hwgate("fifo", self.saved(residual(2))).stdout
        self.assertIn("64 cycles per frame at best", text)
        self.assertIn("the design runs at 128 cycles per frame", text)
        self.assertRegex(text, r"\nstage0 +64\n")
        self.assertRegex(text, r"sum.data_in_1 +2 +1 +4 +holds the rate back\n")

    def test_frames_that_are_too_long_get_no_guess(self):
        design = Design()
        long, bypass = design.fork(design.source(10**9))
        design.join(design.block(design.block(long)), bypass, name="sum")
        for depth, cycles in (1, None), (100, 10**9):
            design.deepen("sum", "data_in_1", depth)
            sizing = self.sizing(design)
            self.assertEqual((sizing["cycles_at_depths"], sizing["tight"]), (cycles, False))


class Target(StreamTest):
    def checked(self, design, *options):
        return check("--no-rtl", *options, self.saved(design))

    def chain(self):
        design = Design()
        design.block(design.block(design.source(64)), name="slow", cycles=1000)
        return design

    def test_a_slow_node(self):
        self.assert_clean(self.checked(self.chain(), "--target-cycles", 1000))
        outcome = self.checked(self.chain(), "--target-cycles", 999)
        self.assert_only(outcome, "missed-target", "slow", "takes 1000 cycles")

    def test_frames_per_second(self):
        self.assert_clean(self.checked(self.chain(), "--fps", 312500, "--clock-ns", 3.2))
        outcome = self.checked(self.chain(), "--fps", 312501, "--clock-ns", 3.2)
        self.assert_only(outcome, "missed-target", "slow", "is 999 (312501 frames")

    def test_shallow_fifos(self):
        self.assert_clean(self.checked(residual(2), "--target-cycles", 128))
        outcome = self.checked(residual(2), "--target-cycles", 100)
        self.assert_only(outcome, "missed-target", None, "takes 128 cycles")
        outcome = self.simulate(residual(2), "--target-cycles", 100)
        self.assert_only(outcome, "missed-target", None, "takes 128 cycles")

    def test_a_node_with_no_schedule_is_listed(self):
        design = self.chain()
        del design.nodes["slow"]["hardware"]["stream"]
        outcome = self.checked(design, "--target-cycles", 64, "--require", "schedule")
        self.assert_only(outcome, "not-checked", "slow", "may be slower than the target")

    def test_the_configuration_gives_it_and_a_flag_replaces_that(self):
        config = self.write("rate.yaml", "version: 1\nfps: 1e6\nclock_ns: 5\n")
        for flags, status in ([], 1), (["--fps", 1000], 0), (["--target-cycles", 1000], 0):
            outcome = hwgate("fifo", "--config", config, *flags, self.saved(self.chain()))
            self.assertEqual(outcome.status, status)

    def test_bad_values_are_refused(self):
        for flags, text in [
            (["--fps", 30], "needs --clock-ns"),
            (["--fps", 30, "--clock-ns", 5, "--target-cycles", 9], "not both"),
            (["--fps", "1e9", "--clock-ns", 5], "less than one cycle"),
            (["--target-cycles", 1.5], "whole number"),
            (["--target-cycles", 0], "above 0"),
            (["--clock-ns", "nan"], "'nan'"),
        ]:
            with self.subTest(text):
                outcome = hwgate("check", "--no-rtl", *flags, self.saved(self.chain()))
                self.assert_refused(outcome, text)
