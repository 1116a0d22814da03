"""In MASE's older naming no parameter states a width: the emitter derives it from the precision."""

from support.harness import GateTest, check

GRAPH = """version: 1
nodes:
- {name: x, common: {op: placeholder, results: {data_out_0: &t {type: fixed, precision: [12, 3],
                                                                shape: [1, 8]}}}}
- name: act
  common: {op: relu, args: {data_in_0: {<<: *t, from: x}}, results: {data_out_0: *t}}
  hardware: {module: own, verilog_parameters: {IN_SIZE: 2, OUT_SIZE: 2}}
- {name: out, common: {op: output, args: {data_in_0: {from: act}}}}
"""
PORTS = """(input clk, input rst,
  input [{0}-1:0] data_in [IN_SIZE-1:0], input data_in_valid, output data_in_ready,
  output [{0}-1:0] data_out [OUT_SIZE-1:0], output data_out_valid, input data_out_ready);
"""
PINS = "clk rst data_in data_in_valid data_in_ready data_out data_out_valid data_out_ready"


class DerivedWidths(GateTest):
    def check(self, width, parameters="", given=None):
        header = f"module own #(parameter IN_SIZE = 1, OUT_SIZE = 1{parameters})"
        self.write("own.sv", f"{header} {PORTS.format(width)} endmodule")
        options = []
        if given:
            pins = ", ".join(f".{pin}" for pin in PINS.split())
            instance = f"own #(.IN_SIZE(2), .OUT_SIZE(2), {given}) act_inst ({pins});"
            ports = PORTS.format(12).replace("IN_SIZE", "2").replace("OUT_SIZE", "2")
            options = ["--top", self.write("top.sv", f"module top {ports} {instance} endmodule")]
        return check(self.write("g.yaml", GRAPH), "--rtl", self.folder / "own.sv", *options)

    def test_a_module_need_not_take_them(self):
        self.assert_clean(self.check(12))
        self.assertEqual({rule for _, rule, _ in self.check(8).brief}, {"rtl-port-width"})

    def test_the_top_level_must_pass_them_on(self):
        module = ("IN_WIDTH", ", IN_WIDTH = 8, IN_FRAC_WIDTH = 0")
        self.assert_clean(self.check(*module, ".IN_WIDTH(12), .IN_FRAC_WIDTH(3)"))
        outcome = self.check(*module, ".IN_WIDTH(12), .IN_FRAC_WIDTH(4)")
        self.assert_only(outcome, "top-stale-parameter", "act", "IN_FRAC_WIDTH of 'act_inst' is 4")
