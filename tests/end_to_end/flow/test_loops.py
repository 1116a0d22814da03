"""Feedback loops, and edges that start with beats on them."""

import json

from support.flow_graphs import Design, StreamTest
from support.harness import check, hwgate


def accumulator(initial, depth, **delay):
    """'sum' adds its own results back in, through the block 'delay'."""
    design = Design()
    source = design.source(64)
    result, back = design.fork(design.join(source, source, name="sum"), "split")
    design.feed_back(design.block(back, name="delay", **delay), "sum", "data_in_1", initial, depth)
    return design


class Loops(StreamTest):
    def test_a_loop_needs_as_many_beats_as_its_blocks_look_ahead(self):
        for lookahead in 1, 10:
            design = accumulator(lookahead - 1, 16, lookahead=lookahead)
            remedy = f"'initial_beats: {lookahead}'"
            finding = self.assert_only(self.check(design), "deadlock", "sum", remedy)
            self.assertEqual(finding["nodes"], ["sum", "delay"])
            self.assert_only(self.simulate(design), "simulation-hang", "sum", "run out of beats")
            self.assert_clean(self.check(accumulator(lookahead, 16, lookahead=lookahead)))

    def test_its_beats_need_room(self):
        self.assert_only(self.check(accumulator(5, 4)), "deadlock", "sum", "'fifo_depth: 5'")
        self.assert_only(self.check(accumulator(100, 0)), "deadlock", "sum", "no room")
        self.assert_clean(self.check(accumulator(4, 4)))
        self.assert_clean(self.check(accumulator(1, 0)))

    def test_the_depth_in_the_help_and_the_edit_is_enough(self):
        for depth in 0, 2:
            finding = self.assert_only(
                self.check(accumulator(5, depth)), "deadlock", "sum", "'fifo_depth: 5'"
            )
            self.assertEqual([edit["value"] for edit in finding["edits"]], ["5"])

    def test_a_loop_limits_the_rate(self):
        """A beat takes three cycles to go round: one in each block, and one in the FIFO."""
        for initial, cycles in (1, 192), (2, 96), (3, 64):
            design = accumulator(initial, 16)
            sizing = self.sizing(design)
            self.assertEqual([sizing["cycles_per_frame"], sizing["cycles_at_depths"]], [cycles] * 2)
            self.assertEqual(sizing["loop_bound"], cycles > 64)
            self.assertEqual(json.loads(self.simulate(design).stdout)["cycles_per_frame"], cycles)

    def test_a_node_can_read_its_own_result(self):
        for initial, status in (0, 1), (1, 0):
            design = Design()
            source = design.source(8)
            _, back = design.add("custom", [source] * 2, [((1, 8), 1)] * 2, "sum", stream={})
            design.feed_back(back, "sum", "data_in_1", initial, 2)
            self.assertEqual(self.check(design).status, status)

    def test_a_block_with_no_schedule_leaves_a_short_loop_unchecked(self):
        design = accumulator(8, 128)
        del design.nodes["delay"]["hardware"]["stream"]
        self.assert_only(self.check(design), "not-checked", "delay", "'initial_beats: 64'")

    def test_without_the_key_it_is_a_cycle(self):
        design = accumulator(1, 4)
        del design.nodes["sum"]["hardware"]["interface"]["data_in_1"]["initial_beats"]
        self.assert_only(self.check(design), "cycle", "sum", "'initial_beats'")

    def test_the_edge_that_closes_it_is_compared_like_any(self):
        design = accumulator(1, 4)
        design.nodes["sum"]["common"]["args"]["data_in_1"]["precision"] = [8, 4]
        self.assert_only(self.check(design), "precision-mismatch", "delay")

    def test_it_survives_convert_and_is_drawn(self):
        graph, copy = self.saved(accumulator(1, 4)), self.folder / "copy.yaml"
        self.assertEqual(hwgate("convert", graph, "-o", copy).status, 0)
        self.assert_clean(check("--no-rtl", copy))
        picture = self.folder / "picture.dot"
        self.assertEqual(hwgate("report", "--no-rtl", copy, "-o", picture).status, 0)
        self.assertIn("1 initial beat", picture.read_text())

    def test_a_delay_line_on_one_arm_needs_room_for_its_beats_and_one_more(self):
        for depth, status in (0, 1), (10, 1), (11, 0):
            design = Design()
            now, earlier = design.fork(design.source(64), "split")
            design.add("add", [now, earlier], [((1, 64), 1)], "sum", "fixed_adder")
            design.feed_back(earlier, "sum", "data_in_1", 10, depth)
            outcome = self.check(design)
            self.assertEqual(outcome.status, status)
            if status:
                self.assertIn("the edge into", outcome.findings[0]["message"])
                self.assertIn("'fifo_depth: 11'", outcome.findings[0]["help"])
