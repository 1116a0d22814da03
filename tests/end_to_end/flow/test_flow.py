"""Deadlocks in `check`, and `hwgate fifo`, on graphs whose depths can be worked out by hand."""

import json

from support.flow_graphs import Design, StreamTest
from support.harness import check, hwgate


def residual(arm, shape=256, lanes=1):
    """The arm's stream meets the bypass at 'sum', an adder that takes nothing ahead."""
    design = Design()
    long, bypass = design.fork(design.source(shape, lanes), "split")
    design.add("add", [arm(design, long), bypass], [(bypass.shape, lanes)], "sum", "fixed_adder")
    return design


def waiting(**schedule):
    return lambda design, stream: design.block(stream, name="slow", **schedule)


class Exact(StreamTest):
    def assert_needs(self, design, needs):
        """`needs` maps a join and its port to the fork and the least depth."""
        sizing = self.sizing(design)
        found = {(e["to"], e["to_port"]): e["min_depth"] for e in sizing["edges"] if e["min_depth"]}
        self.assertEqual(found, {edge: depth for edge, (_, depth) in needs.items()})
        design.apply(sizing["edges"], "min_depth")
        self.assert_clean(self.check(design))
        for (join, port), (fork, depth) in needs.items():
            design.deepen(join, port, depth - 1)
            remedy = f"'{port}' of '{join}' by 1 beat, to 'fifo_depth: {depth}'"
            finding = self.assert_only(self.check(design), "deadlock", join, remedy)
            self.assertEqual(finding["nodes"], [fork, join])
            design.deepen(join, port, depth)

    def assert_bypass_needs(self, design, depth):
        self.assert_needs(design, {("sum", "data_in_1"): ("split", depth)})

    def test_a_lookahead_is_capped_at_the_frame(self):
        self.assert_bypass_needs(residual(waiting(lookahead=64)), 64)
        self.assert_bypass_needs(residual(waiting(lookahead=1000)), 256)

    def test_lookaheads_in_a_row_overlap_by_a_beat(self):
        def arm(design, stream):
            return design.block(design.block(stream, lookahead=10), lookahead=20)

        self.assert_bypass_needs(residual(arm), 29)

    def test_what_the_short_arm_holds_counts(self):
        design = Design()
        long, short = design.fork(design.source(256), "split")
        ends = [design.block(long, lookahead=64), design.block(short, lookahead=1, holds=9)]
        design.add("add", ends, [((1, 256), 1)], "sum", "fixed_adder")
        self.assert_bypass_needs(design, 54)

    def test_a_change_of_rate(self):
        def arm(design, stream):
            """The first result needs 3 beats of 8 inputs each."""
            return design.block(design.block(stream, (1, 32)), (1, 256), lookahead=3)

        self.assert_bypass_needs(residual(arm), 24)

    def test_a_change_of_width(self):
        def arm(design, stream):
            return design.block(design.block(stream, lanes=16), lanes=2)

        self.assert_bypass_needs(residual(arm, lanes=2), 8)

    def test_frames_of_a_million_million_beats(self):
        def arm(design, stream):
            return design.block(design.block(stream, (1, 10**9)), stream.shape, lookahead=10**6)

        self.assert_bypass_needs(residual(arm, 10**12), 10**9)

    def test_nested_forks(self):
        def arm(design, stream):
            long, bypass = design.fork(design.block(stream, lookahead=5), "inner_split")
            ends = [design.block(long, lookahead=30), bypass]
            return design.add("add", ends, [(stream.shape, 1)], "inner_sum", "fixed_adder")[0]

        needs = {
            ("inner_sum", "data_in_1"): ("inner_split", 30),
            ("sum", "data_in_1"): ("split", 34),
        }
        self.assert_needs(residual(arm), needs)

    def test_overlapping_forks(self):
        design, form = Design(), [((1, 256), 1)]
        long, first = design.fork(design.source(256), "a")
        long, second = design.fork(design.block(long, lookahead=10), "b")
        (long,) = design.add(
            "add", [design.block(long, lookahead=20), first], form, "c", "fixed_adder"
        )
        design.add("add", [design.block(long, lookahead=40), second], form, "d", "fixed_adder")
        self.assert_needs(design, {("c", "data_in_1"): ("a", 29), ("d", "data_in_1"): ("b", 59)})

    def test_many_arms(self):
        """Each arm also has a beat in the fork's block, and one in the join's."""
        design = Design()
        arms = design.copy(design.source(256), 4, "split")
        ends = [
            design.block(arm, lookahead=n) for arm, n in zip(arms, (1, 50, 20, 49), strict=True)
        ]
        design.eager_join(*ends, name="sum")
        needs = {("sum", "data_in_0"): ("split", 48), ("sum", "data_in_2"): ("split", 29)}
        self.assert_needs(design, needs)

    def test_a_users_fork_is_wires(self):
        design = Design()
        long, *short = design.add("fork", [design.source(256)], [((1, 256), 1)] * 3, "split")
        design.eager_join(design.block(long, name="slow", lookahead=64), *short, name="sum")
        self.assert_needs(design, {("sum", f"data_in_{i}"): ("split", 63) for i in (1, 2)})
        self.assertEqual(self.sizing(design)["bottleneck"], "slow")

    def test_each_input_can_have_its_own_schedule(self):
        design = Design()
        long, short = design.fork(design.source(256), "split")
        inputs = {"data_in_0": {"lookahead": 40}, "data_in_1": {"holds": 9}}
        design.join(long, short, name="sum", lookahead=1, inputs=inputs)
        self.assert_bypass_needs(design, 30)

    def test_a_forks_own_storage_counts(self):
        design = Design()
        source, form = design.source(256), ((1, 256), 1)
        long, short = design.add("fork", [source], [form] * 2, "split", output_depth=3)
        design.add("add", [design.block(long, lookahead=64), short], [form], "sum", "fixed_adder")
        self.assert_bypass_needs(design, 61)

    def test_a_fifo_modules_depth_is_read_in_its_unit(self):
        for unit, beats in ("beats", 4), ("bytes", 2), ("address_bits", 16):
            design = Design()
            long, short = design.fork(design.source(256, 2), "split")
            stated = {"depth": {"parameter": "N", "unit": unit}, "verilog_parameters": {"N": 4}}
            ends = [design.block(long, lookahead=64), design.unary("custom", short, **stated)]
            design.add("add", ends, [((1, 256), 2)], "sum", "fixed_adder")
            self.assert_bypass_needs(design, 64 - beats)

    def test_a_module_of_mases_with_a_pipeline_needs_a_buffer_beside_it(self):
        self.assert_bypass_needs(residual(lambda d, s: d.unary("tanh", s, module="fixed_tanh")), 1)
        self.assert_needs(residual(lambda d, s: d.unary("relu", s, module="fixed_relu")), {})


class Doubt(StreamTest):
    def test_three_verdicts(self):
        design = Design()
        long, short = design.fork(design.source((4, 100)), "split")
        ends = [design.linear(long, 100), design.batch_norm(short)]
        design.add("add", ends, [((4, 100), 1)], "sum", "fixed_adder")
        for depth, rule, severity in (
            (66, "deadlock", "error"),
            (67, "possible-deadlock", "warning"),
        ):
            design.deepen("sum", "data_in_1", depth)
            self.assert_only(self.check(design), rule, "sum", "'fifo_depth: 99'", severity)
        design.deepen("sum", "data_in_1", 99)
        self.assert_clean(self.check(design))

    def test_a_buffer_beside_bare_wires_runs_only_if_beats_fall_through_it(self):
        design = residual(lambda _, stream: stream)
        design.deepen("sum", "data_in_1", 4)
        self.assert_only(self.check(design), "possible-deadlock", "sum", "'data_in_0'", "warning")

    def unchecked_schedules(self, outcome):
        entries = json.loads(outcome.stdout)["unchecked"]
        return {node for e in entries if e["check"] == "schedule" for node in e["nodes"]}

    def test_a_users_module_has_no_schedule_whatever_its_operator(self):
        for op in "custom", "relu", "softmax", "fifo":
            with self.subTest(op):
                design = residual(lambda d, stream, op=op: d.unary(op, stream, name="mine"))
                design.deepen("sum", "data_in_1", 255)
                finding = self.assert_only(self.check(design), "not-checked", "mine", "depth: 256")
                self.assertCountEqual(finding["nodes"], ["split", "mine", "sum"])
                sizing = self.sizing(design)
                self.assertEqual(sizing["verdict"], "not-known")
                depths = {e["min_depth"] for e in sizing["edges"] if e["to"] == "sum"}
                self.assertEqual(depths, {None})

    def test_a_bypass_of_a_whole_frame_runs_whatever_the_schedule_is(self):
        design = residual(lambda d, stream: d.unary("custom", stream, name="mine"))
        design.deepen("sum", "data_in_1", 256)
        outcome = self.check(design)
        self.assert_only(outcome, "unknown-schedule", "mine", severity="note")
        self.assertEqual(self.unchecked_schedules(outcome), {"mine"})

    def test_a_deadlock_that_no_schedule_could_prevent_is_certain(self):
        design = residual(lambda d, stream: d.unary("custom", d.block(stream, lookahead=64)))
        self.assertIn(("error", "deadlock", ["split", "sum"]), self.check(design).brief)

    def test_a_join_is_not_assumed_to_take_a_beat_while_it_waits(self):
        design = Design()
        long, short = design.fork(design.source(256), "split")
        design.join(design.block(long, lookahead=64), short, name="sum", lookahead=1, holds=0)
        for depth, rule in (62, "deadlock"), (63, "not-checked"):
            design.deepen("sum", "data_in_1", depth)
            self.assert_only(self.check(design), rule, "sum", "'fifo_depth: 64'")
        design.deepen("sum", "data_in_1", 64)
        self.assert_clean(self.check(design))

    def test_a_users_adder_may_buffer_any_amount_or_nothing(self):
        design = Design()
        long, short = design.fork(design.source(256), "split")
        design.add("add", [design.block(long, lookahead=64), short], [((1, 256), 1)], "sum")
        self.assert_only(self.check(design), "not-checked", "sum", "'fifo_depth: 64'")
        design.deepen("sum", "data_in_1", 64)
        self.assert_clean(self.check(design))
        self.assertEqual(self.unchecked_schedules(self.check(design)), {"sum"})

    def test_an_error_holds_off_the_analysis_only_while_it_stands(self):
        design = residual(waiting(lookahead=64))
        design.nodes["slow"]["hardware"]["interface"]["data_in_0"]["lanes"] = 2
        self.assert_only(self.check(design), "lane-mismatch", "slow")
        self.assertIn("slow", self.unchecked_schedules(self.check(design)))
        outcome = check("--no-rtl", "-Wno-lane-mismatch", self.saved(design))
        self.assert_only(outcome, "deadlock", "sum")

    def test_an_unknown_schedule_on_no_arm_hides_nothing(self):
        design = residual(waiting(lookahead=64))
        design.unary("custom", *design.unread)
        self.assert_only(self.check(design), "deadlock", "sum")

    def test_a_deadlock_is_found_beside_a_fault_in_formats(self):
        design = residual(waiting(lookahead=64))
        design.nodes["slow"]["common"]["args"]["data_in_0"]["precision"] = [8, 4]
        rules = [finding["rule"] for finding in self.check(design).findings]
        self.assertCountEqual(rules, ["precision-mismatch", "deadlock"])

    def test_a_bad_figure_is_one_finding(self):
        for bad in -1, 1.5, "deep", [4], 2**70:
            design = residual(waiting(lookahead=64))
            design.deepen("sum", "data_in_1", bad)
            for each in design, residual(waiting(lookahead=bad)):
                outcome = self.check(each)
                self.assert_only(outcome, "invalid-field", None)

    def test_the_largest_figures_do_not_overflow(self):
        most = 2**63 - 1
        design = residual(waiting(lookahead=most, holds=most, cycles=most))
        design.deepen("sum", "data_in_1", most)
        self.assert_clean(self.check(design))
        self.assertEqual(self.sizing(design)["cycles_per_frame"], most)

    def test_a_subgraph_is_checked(self):
        graph = json.loads(residual(waiting(lookahead=64)).text())
        design = Design()
        design.block(design.source(4))
        main = {
            **json.loads(design.text()),
            "subgraphs": [{"name": "body", "nodes": graph["nodes"]}],
        }
        path = self.write("graph.json", json.dumps(main))
        outcome = hwgate("check", "--no-rtl", "--format", "json", path)
        self.assertIn(("error", "deadlock", ["split", "sum"]), outcome.brief)


class Fifo(StreamTest):
    def setUp(self):
        super().setUp()
        self.design = residual(waiting(lookahead=16, cycles=128), lanes=4)
        self.design.deepen("sum", "data_in_1", 8)

    def test_json(self):
        sizing = self.sizing(self.design)
        self.assertEqual(
            [sizing[key] for key in ("verdict", "cycles_per_frame", "bottleneck", "bottleneck_id")],
            ["hangs", 128, "slow", 2],
        )
        bypass = {
            "fork": "split",
            "join": "sum",
            "join_port": "data_in_1",
            "fork_id": 1,
            "join_id": 3,
        }
        self.assertEqual(sizing["bypasses"], [{**bypass, "needs": 64, "has": 32}])
        ends = {"from": "split", "from_port": "data_out_1", "to": "sum", "to_port": "data_in_1"}
        figures = {"depth": 8, "min_depth": 16, "full_rate_depth": 16, "exact": True}
        figures["holds_back_rate"] = False
        self.assertIn({**ends, "from_id": 1, "to_id": 3, **figures}, sizing["edges"])

    def test_text(self):
        outcome = hwgate("fifo", "-", stdin=self.design.text().encode())
        self.assertEqual(outcome.status, 1)
        lines = [" ".join(line.split()) for line in outcome.stdout.splitlines()]
        self.assertIn("[deadlock]", lines[0])
        self.assertIn("128 cycles per frame at best, set by 'slow'", outcome.stdout)
        self.assertIn("split ... sum.data_in_1 64 32", lines)
        self.assertIn("split -> sum.data_in_1 8 16 16", lines)

    def test_a_graph_with_errors_is_not_sized(self):
        self.design.nodes["slow"]["hardware"]["interface"]["data_in_0"]["lanes"] = 2
        outcome = hwgate("fifo", "--format", "json", self.saved(self.design))
        self.assert_only(outcome, "lane-mismatch", "slow")
        self.assertNotIn("edges", json.loads(outcome.stdout))

    def test_a_graph_without_hardware_is_refused(self):
        for node in self.design.nodes.values():
            node.pop("hardware", None)
        self.assert_refused(hwgate("fifo", self.saved(self.design)), "no hardware to size")
