"""Routers, selectors, and frames whose length varies."""

import json

from support.flow_graphs import Design, StreamTest


def optional(design, stream, *lookaheads):
    """Each frame goes through one of the blocks, or round them all."""
    *ways, bare = design.copy(stream, len(lookaheads) + 1, outputs="one_of")
    ends = [design.block(way, lookahead=n) for way, n in zip(ways, lookaheads, strict=True)]
    return design.join(*ends, bare, inputs="one_of")


def beside_bypass(arm, length=256):
    design = Design()
    long, bypass = design.fork(design.source(length), "split")
    design.add("add", [arm(design, long), bypass], [(bypass.shape, 1)], "sum", "fixed_adder")
    return design


class Routers(StreamTest):
    def test_a_router_and_a_selector_are_no_fork_and_join(self):
        design = Design()
        optional(design, design.source(256), 200)
        self.assert_clean(self.check(design))
        self.assertEqual({edge["min_depth"] for edge in self.sizing(design)["edges"]}, {0})

    def test_a_bypass_must_cover_the_worst_choice_of_every_router(self):
        design = beside_bypass(lambda d, s: optional(d, optional(d, s, 30, 10), 5, 20))
        design.deepen("sum", "data_in_1", 48)
        self.assert_only(self.check(design), "deadlock", "sum", "'fifo_depth: 49'")
        self.assert_only(self.simulate(design), "simulation-hang", "sum")
        design.deepen("sum", "data_in_1", 49)
        self.assert_clean(self.check(design))
        self.assertEqual(
            json.loads(self.simulate(design).stdout)["cycles_per_frame"],
            self.sizing(design)["cycles_at_depths"],
        )

    def test_too_many_choices_are_listed(self):
        def arm(design, stream):
            for _ in range(40):
                stream = optional(design, stream, 2)
            return stream

        design = beside_bypass(arm)
        design.deepen("sum", "data_in_1", 256)
        outcome = self.check(design)
        self.assert_clean(outcome)
        self.assertIn("only 64 of the ways", outcome.stdout)

    def test_a_plain_join_of_a_routers_outputs_is_not_passed(self):
        design = Design()
        design.join(*design.copy(design.source(16), 2, outputs="one_of"), name="sum")
        self.assert_only(self.check(design), "not-checked", "sum", "'inputs: one_of'")

    def test_a_selector_of_a_forks_outputs_is_not_passed(self):
        design = Design()
        design.join(*design.fork(design.source(16)), name="pick", inputs="one_of")
        self.assert_only(self.check(design), "not-checked", "pick", "one input at a time")

    def test_an_arbiter_of_separate_streams_passes(self):
        design = Design()
        ends = [design.block(design.source(16), lookahead=n) for n in (1, 16)]
        design.join(*ends, inputs="one_of")
        self.assert_clean(self.check(design))

    def test_another_word_is_an_error(self):
        for key in "inputs", "outputs":
            design = Design()
            design.block(design.source(16), name="mine", **{key: "any"})
            self.assert_only(self.check(design), "invalid-field", "mine", "one_of")


class VaryingLength(StreamTest):
    def test_a_lookahead_does_not_depend_on_the_length(self):
        design = beside_bypass(lambda d, s: d.block(s, lookahead=64), ("?", 3))
        self.assert_only(self.check(design), "deadlock", "sum", "'fifo_depth: 64'")
        design.deepen("sum", "data_in_1", 64)
        self.assert_clean(self.check(design))
        self.assertIsNone(self.sizing(design)["cycles_per_frame"])

    def test_a_block_that_waits_for_the_whole_frame_does(self):
        def arm(design, stream):
            return design.block(design.block(stream, (1, 1)), stream.shape)

        design = beside_bypass(arm, ("?", 3))
        design.deepen("sum", "data_in_1", 4096)
        self.assert_only(self.check(design), "not-checked", "sum", "the length of a frame")
