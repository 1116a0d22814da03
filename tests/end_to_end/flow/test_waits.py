"""How long an operator makes the other arm wait, and graphs too tangled to work out exactly."""

import json

from support.flow_graphs import Design, StreamTest
from support.harness import hwgate


class Operators(StreamTest):
    def test_each_waits_for_all_that_its_first_result_depends_on(self):
        for op, module, attributes, beats in [
            ("softmax", "fixed_softmax", {}, 10),
            ("softmax", "fixed_softmax", {"dim": 2}, 10 * 10),
            ("group_norm", "norm", {}, 4 * 10 * 10),
        ]:
            with self.subTest(op=op, **attributes):
                design = Design()
                slow, bypass = design.fork(design.block(design.source((1, 4, 10, 10))))
                result = design.unary(op, slow, module=module, attributes=attributes)
                design.join(result, bypass, name="add")
                edges = [edge for edge in self.sizing_of(design) if edge["to"] == "add"]
                self.assertEqual([edge["min_depth"] for edge in edges], [0, beats])

    def sizing_of(self, design):
        design.deepen("add", "data_in_1", 1000)
        return self.sizing(design)["edges"]


class Cycles(StreamTest):
    def test_mases_linear_layer_waits_for_its_weights_to_be_transposed(self):
        """The cycles are those of MASE's RTL in Verilator."""
        for shape, outputs, is_transposed, cycles in [
            ((1, 8), 8, 0, 87),
            ((1, 8), 8, 1, 64),
            ((2, 8), 8, 0, 130),
            ((4, 4), 2, 0, 34),
            ((1, 16), 4, 0, 71),
            ((1, 16), 16, 0, 423),
        ]:
            design = Design()
            design.linear(design.source(shape), outputs, "fc")
            parameters = design.nodes["fc"]["hardware"]["verilog_parameters"]
            parameters["WEIGHTS_PRE_TRANSPOSED"] = is_transposed
            self.assertEqual(self.sizing(design)["cycles_per_frame"], cycles)


class Tangle(StreamTest):
    def test_depths_that_are_only_bounds_are_safe(self):
        """Frames whose lengths share no factor leave no pattern to exploit."""
        design, beats = Design(), 30030
        row = design.copy(design.source(beats), 3)
        for lengths in [(29989, 30011, 29983), (17011, 29983, 30011)]:
            pairs = [design.copy(stream, 2) for stream in row]
            detours = [
                design.block(design.block(pairs[i - 1][1], (1, length)), (1, beats), lookahead=30)
                for i, length in enumerate(lengths)
            ]
            row = [design.join(pair[0], arm) for pair, arm in zip(pairs, detours, strict=True)]
        design.join(*row)
        self.assertIn("simulation-hang", [rule for _, rule, _ in self.simulate(design).brief])

        edges = json.loads(hwgate("fifo", "--format=json", self.saved(design)).stdout)["edges"]
        self.assertIn(False, [edge["exact"] for edge in edges])
        design.apply(edges, "min_depth")
        self.assertTrue(json.loads(self.simulate(design).stdout)["completed"])
