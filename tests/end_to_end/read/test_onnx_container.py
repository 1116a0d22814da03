"""Damaged ONNX files are refused, and sound ones load however their writer ordered them."""

import random

from support import onnx_writer as onnx
from support.finn_models import fifo, mvau, network
from support.harness import GateTest, check

GRAPH = network(fifo(), mvau(MW=4, MH=4, numInputVectors=[4]))
MODEL = onnx.model(GRAPH)


class Container(GateTest):
    def test_it_is_recognised_by_content_in_any_field_order(self):
        for content in (MODEL, MODEL[2:] + MODEL[:2], MODEL + onnx.field(99, 1)):
            self.assert_clean(check(self.write("model.yaml", content)))
        self.assert_clean(check("-", stdin=MODEL))

    def test_a_file_cut_short(self):
        for size in range(2, len(GRAPH), 37):
            outcome = check(self.write("cut.onnx", MODEL[:size]))
            self.assert_refused(outcome, "cut.onnx: damaged ONNX model: at byte")

    def test_a_field_of_the_wrong_kind(self):
        outcome = check(self.write("bad.onnx", onnx.model(onnx.field(1, 5))))
        self.assert_refused(outcome, "bad.onnx", "wrong kind")

    def test_a_name_with_a_nul(self):
        outcome = check(self.write("nul.onnx", onnx.model(network(fifo("a\0b")))))
        self.assert_refused(outcome, "NUL")

    def test_subgraphs_nested_without_end(self):
        graph = GRAPH
        for _ in range(40):
            graph = onnx.graph([onnx.node("Loop", [], ["y"], body=graph)], [], [])
        self.assert_refused(check(self.write("deep.onnx", onnx.model(graph))), "more than 32 deep")

    def test_changed_bytes_never_crash_it(self):
        generator = random.Random(4)
        for _ in range(60):
            changed = bytearray(MODEL)
            for _ in range(2):
                changed[generator.randrange(len(changed))] = generator.randrange(256)
            outcome = check(self.write("changed.onnx", bytes(changed)))
            self.assertIn(outcome.status, (0, 1, 2))
            self.assertEqual(outcome.status == 2, "changed.onnx" in outcome.stderr, outcome.stderr)
