"""Small cases of each kind of input that has crashed or hung hwgate, or broken a promise."""

import json
import resource

from support import onnx_writer as onnx
from support.finn_models import FinnTest, fifo, layer, network
from support.harness import GateTest, check
from support.model_checks import ModelTest
from support.own_flow import FlowTest, TopTest

SECONDS_OF_A_HANG = 20


def seconds_used():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Timed:
    """Fails a test whose programs took so long that they can only have hung."""

    def setUp(self):
        super().setUp()
        before = seconds_used()
        self.addCleanup(lambda: self.assertLess(seconds_used() - before, SECONDS_OF_A_HANG))


class TopLevels(Timed, TopTest):
    def test_statements_that_never_end(self):
        text = self.read("top.sv")
        for opening in ("a b (\n", "assign\n"):
            self.write("top.sv", f"{text}`ifdef NEVER\nmodule m;\n{opening * 80_000}`endif\n")
            self.assert_clean(self.check_top())

    def test_a_memory_as_a_port(self):
        self.write("rtl/table.sv", "module lut (input [31:0] words[1 << 25]); endmodule")
        self.append("logic [31:0] words[1 << 25]; lut spare (.words);")
        self.assert_clean(self.check_top())

    def test_a_wide_loop_of_assignments(self):
        self.write("rtl/sink.sv", "module sink (input [7:0] d[1 << 14]); endmodule")
        self.append("wire [7:0] a[1 << 14], b[1 << 14]; assign a = b; assign b = a; sink s (a);")
        self.assert_clean(self.check_top())


class Conversions(ModelTest):
    """findings_of sees that the converted model gets the same findings."""

    def rules_of(self, model):
        return [finding["rule"] for finding in self.findings_of(model)]

    def test_a_finn_layer_that_is_named_like_a_native_operator(self):
        for name, rule in [("relu", "unknown-operator"), ("", "missing-field")]:
            self.assertIn(rule, self.rules_of(onnx.model(network(layer(name, "own", outputs=2)))))


class Sources(Timed, FlowTest):
    def test_lists_that_each_name_the_next_twice(self):
        for level in range(30):
            self.write(f"{level}.f", f"-f {level + 1}.f\n" * 2)
        self.write("30.f", "")
        self.assert_refused(self.check("-f", "0.f"), ".f:", "the limit of 10000 lists")

    def test_a_word_of_many_lint_pragmas(self):
        self.edit("rtl/axis_gain.sv", "endmodule", f"endmodule // {'lint_o' * 600_000}")
        self.assert_clean(self.check())

    def test_many_macros(self):
        macros = [f"MACRO_{i}" for i in range(200_000)]
        self.write("hwgate.yaml", json.dumps({"version": 1, "defines": macros}))
        self.assert_clean(self.check("--no-rtl"))


class Native(GateTest):
    def test_an_unknown_operator_on_a_known_module(self):
        tensor = {"type": "fixed", "precision": [8, 3], "shape": [1, 8]}
        results = {"results": {"data_out_0": tensor}}
        common = {"op": "delay", "args": {"data_in_0": {"from": "x", **tensor}}, **results}
        parameters = {"DATA_IN_0_PARALLELISM_DIM_0": 2, "DATA_OUT_0_PARALLELISM_DIM_0": 2}
        parameters["DATA_IN_0_TENSOR_SIZE_DIM_0"] = 8
        hardware = {
            "toolchain": "INTERNAL_RTL",
            "module": "buffer",
            "verilog_parameters": parameters,
        }
        nodes = [
            {"name": "x", "common": {"op": "placeholder", **results}},
            {"name": "item", "common": common, "hardware": hardware},
            {"name": "y", "common": {"op": "output", "args": {"data_in_0": {"from": "item"}}}},
        ]
        graph = self.write("g.json", json.dumps({"version": 1, "nodes": nodes}))
        self.assert_only(check("--no-rtl", graph), "unknown-operator", "item", severity="warning")


class Finn(Timed, FinnTest):
    def test_a_layer_whose_input_is_no_tensor(self):
        for args in ({"data_in_0": 3}, {"data_in_0": [[]]}):
            common = {"op": "StreamingDataWidthConverter_rtl", "args": args}
            common["results"] = {"data_out_0": "?"}
            widths = {"shape": [1, 16], "dataType": "INT4", "inWidth": 16, "outWidth": 32}
            node = {"name": "adapter", "common": common, "hardware": {"verilog_parameters": widths}}
            graph = json.dumps({"version": 1, "flow": "finn", "nodes": [node]})
            self.assert_only(
                check(self.write("g.json", graph)), "operand-count", "adapter", "no tensor"
            )

    def test_defaults_without_end(self):
        for defaults in ({"depth": [2, ["all"] * 256]}, {f"a{i}": [2, "all"] for i in range(257)}):
            outcome = self.check(fifo("buffer"), folding={"Defaults": defaults})
            self.assert_refused(outcome, "folding.json:", "the limit of 256")

    def test_a_suggestion_among_names_with_a_long_prefix(self):
        first, second = (f"{'block_' * 30}{end}" for end in ("first", "second"))
        outcome = self.check(fifo(first), fifo(second), folding={f"{second}s": {"depth": 2}})
        self.assert_only(outcome, "folding-unknown-node", None, f"is '{second}'")
