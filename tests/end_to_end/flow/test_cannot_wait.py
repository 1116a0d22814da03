"""Streams with no ready, and MASE's modules that ignore theirs."""

from support.flow_graphs import Design, StreamTest


def drop_ready(design, node, *ports):
    for port in ports:
        design.nodes[node]["hardware"]["interface"][port]["ready"] = "none"


class NoReady(StreamTest):
    def chain(self, **schedule):
        design = Design()
        design.block(design.block(design.source(16), name="adc"), name="reader", **schedule)
        drop_ready(design, "adc", "data_in_0", "data_out_0")
        return design

    def test_a_reader_that_can_stall_loses_beats(self):
        finding = self.assert_only(self.check(self.chain()), "cannot-wait", "reader", "no ready")
        self.assertEqual(finding["nodes"], ["adc", "reader"])

    def test_a_fifo_only_puts_that_off(self):
        design = self.chain()
        design.deepen("reader", "data_in_0", 32)
        self.assert_only(self.check(design), "cannot-wait", "reader", severity="warning")

    def test_a_reader_with_no_ready_is_sound(self):
        design = self.chain(cycles=64)
        drop_ready(design, "reader", "data_in_0")
        self.assert_clean(self.check(design))

    def test_so_is_one_that_keeps_up_and_is_never_stalled_itself(self):
        for cycles, status in (16, 0), (17, 1):
            design = self.chain(cycles=cycles)
            drop_ready(design, "reader", "data_out_0")
            self.assertEqual(self.check(design).status, status)


class Library(StreamTest):
    def chain(self, op, before, after):
        design = Design()
        fed = design.block(design.source((4, 2)), cycles=before)
        design.block(design.unary(op, fed, name="act", module=f"fixed_{op}"), cycles=after)
        return design

    def test_a_slower_reader_stalls_them(self):
        for op in "softplus", "softsign", "tanh", "selu", "softmax":
            with self.subTest(op):
                self.assert_only(self.check(self.chain(op, 8, 16)), "cannot-wait", "act", "stalls")

    def test_a_reader_that_keeps_up_does_not(self):
        outcome = self.check(self.chain("softplus", 16, 16))
        self.assert_clean(outcome)
        self.assertIn("must not be stalled", outcome.stdout)

    def test_other_modules_can_be_stalled(self):
        self.assert_clean(self.check(self.chain("sigmoid", 8, 16)))
