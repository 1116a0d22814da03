"""hwgate sim. Most designs are wired alike, so that one build serves them all."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

from support.flow_graphs import Design, StreamTest
from support.harness import HWGATE, covers, hwgate
from support.processes import GIVES_A_VERSION


def residual(depth, name="slow", **schedule):
    design = Design()
    long, bypass = design.fork(design.source(64), "split")
    ends = [design.block(long, name=name, lookahead=12, **schedule), bypass]
    design.add("add", ends, [(bypass.shape, 1)], "sum", "fixed_adder")
    design.deepen("sum", "data_in_1", depth)
    return design


def bypass_of(outcome):
    edges = json.loads(outcome.stdout)["edges"]
    return next((e["peak"], e["full"]) for e in edges if e["to_port"] == "data_in_1")


class Verdicts(StreamTest):
    @covers("simulation-hang")
    def test_a_bypass_one_beat_short_hangs(self):
        outcome = self.simulate(residual(11))
        finding = self.assert_only(outcome, "simulation-hang", "sum", "'split' -> 'sum' is full")
        self.assertEqual(finding["nodes"], ["split", "sum"])
        self.assertEqual(bypass_of(outcome), (11, True))
        self.assertIsNone(json.loads(outcome.stdout)["cycles_per_frame"])

    def test_a_run_gives_its_rate_and_peaks(self):
        for schedule, cycles in ({}, 64), ({"cycles": 1000}, 1000):
            outcome = self.simulate(residual(40, **schedule))
            self.assert_clean(outcome)
            self.assertEqual(json.loads(outcome.stdout)["cycles_per_frame"], cycles)
            self.assertEqual(bypass_of(outcome), (12, False))

    def test_a_slow_block_cannot_make_up_for_a_wait(self):
        design = Design()
        long, bypass = design.fork(design.source((2, 6), 3))
        slow = design.block(long, lanes=1, lookahead=3, holds=3, cycles=142)
        design.join(design.linear(slow, 6), bypass)
        design.apply(self.sizing(design)["edges"], "full_rate_depth")
        outcome = self.simulate(design, "--frames", 8)
        self.assertEqual(json.loads(outcome.stdout)["cycles_per_frame"], 142)

    def test_text(self):
        outcome = hwgate("sim", "--frames", 5, self.saved(residual(40)))
        self.assertRegex(outcome.stdout, r"5 frames in \d+ cycles; 64 cycles per frame")
        self.assertRegex(outcome.stdout, r"split -> sum.data_in_1 +40 +12\n")

    def test_an_arm_with_an_unknown_schedule_is_refused(self):
        design = residual(40)
        del design.nodes["slow"]["hardware"]["stream"]
        self.assert_refused(hwgate("sim", self.saved(design)), "'slow'", "states no schedule")

    def test_too_few_frames_are_refused(self):
        self.assert_refused(hwgate("sim", "--frames", 1, self.saved(residual(40))), "--frames")


class Tools(StreamTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.env = {"TMPDIR": str(self.temporary)}

    def fake_verilator(self, script):
        path = self.write("verilator", f"#!/bin/sh\n{GIVES_A_VERSION}\n{script}\n")
        path.chmod(0o755)
        return {
            **self.env,
            "VERILATOR": str(path),
            "HWGATE_CACHE": "",
            "KEPT": str(self.folder / "kept"),
        }

    def test_without_verilator(self):
        outcome = hwgate("sim", self.saved(residual(40)), env={"VERILATOR": "absent"})
        self.assert_refused(outcome, "Verilator was not found")

    def test_a_failed_build_is_no_verdict_and_holds_no_name(self):
        env = self.fake_verilator('cat ./* > "$KEPT"; echo "%Error: out of order"; exit 1')
        outcome = hwgate("sim", self.saved(residual(40, "a_users_name")), env=env)
        self.assert_refused(outcome, "out of order")
        sources = (self.folder / "kept").read_text()
        self.assertIn("module top", sources)
        self.assertNotIn("a_users_name", sources)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_a_run_leaves_nothing_behind(self):
        self.assert_clean(self.simulate(residual(40), env=self.env))
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_an_interrupt_leaves_nothing_behind(self):
        env = self.fake_verilator('echo $$ > "$KEPT.new"; mv "$KEPT.new" "$KEPT"; exec sleep 100')
        command, kept = [HWGATE, "sim", self.saved(residual(40))], self.folder / "kept"
        with subprocess.Popen(command, env={**os.environ, **env}, stderr=subprocess.DEVNULL) as run:
            while not kept.exists() and run.poll() is None:
                time.sleep(0.01)
            run.terminate()
            self.assertEqual(run.wait(30), -signal.SIGTERM)
        self.assertFalse(Path("/proc", kept.read_text().strip()).exists())
        self.assertEqual(list(self.temporary.iterdir()), [])
