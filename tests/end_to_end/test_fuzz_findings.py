"""Small cases of each kind of input that has crashed or hung hwgate, or broken a promise."""

import resource

import onnx_writer as onnx
from finn_models import layer, network
from model_checks import ModelTest
from own_flow import TopTest

SECONDS_OF_A_HANG = 20


def seconds_used():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class TopLevels(TopTest):
    def check_top(self):
        before = seconds_used()
        outcome = super().check_top()
        self.assertLess(seconds_used() - before, SECONDS_OF_A_HANG)
        return outcome

    def test_statements_that_never_end(self):
        text = self.read("top.sv")
        for opening in ("a b (\n", "assign\n"):
            self.write("top.sv", f"{text}`ifdef NEVER\nmodule m;\n{opening * 80_000}`endif\n")
            self.assert_clean(self.check_top())

    def test_a_memory_as_a_port(self):
        self.write("rtl/table.sv", "module lut (input [31:0] words[1 << 25]); endmodule")
        self.append("logic [31:0] words[1 << 25]; lut spare (.words);")
        self.expect("top-extra-instance", None, "'spare'")

    def test_a_wide_loop_of_assignments(self):
        self.write("rtl/sink.sv", "module sink (input [7:0] d[1 << 14]); endmodule")
        self.append("wire [7:0] a[1 << 14], b[1 << 14]; assign a = b; assign b = a; sink s (a);")
        self.expect("top-extra-instance", None, "'s'")


class Conversions(ModelTest):
    """findings_of sees that the converted model gets the same findings."""

    def rules_of(self, model):
        return [finding["rule"] for finding in self.findings_of(model)]

    def test_a_finn_layer_that_is_named_like_a_native_operator(self):
        for name, rule in [("relu", "unknown-operator"), ("", "missing-field")]:
            self.assertIn(rule, self.rules_of(onnx.model(network(layer(name, "own", outputs=2)))))
