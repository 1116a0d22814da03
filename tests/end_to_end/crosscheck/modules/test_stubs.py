"""The cross-check against stubs, and top levels in the style of MASE's emitter."""

import json
import os
import shlex

from support.harness import ROOT, GateTest, check


def tensor(*shape, **more):
    return {"type": "fixed", "precision": [8, 3], "shape": list(shape), **more}


def parameters_2024(tensors):
    parameters = {}
    for name, entry in tensors.items():
        for i, size in enumerate(reversed(entry["shape"])):
            parameters[f"{name.upper()}_PRECISION_{i}"] = entry["precision"][i]
            parameters[f"{name.upper()}_TENSOR_SIZE_DIM_{i}"] = size
            parameters[f"{name.upper()}_PARALLELISM_DIM_{i}"] = min(size, 2)
    return parameters


def layer(name, op, source, **weights):
    args = {"data_in_0": tensor(1, 8, **{"from": source}), **weights}
    results = {"data_out_0": tensor(1, 8)}
    return {
        "name": name,
        "common": {"op": op, "args": args, "results": results},
        "hardware": {
            "toolchain": "INTERNAL_RTL",
            "module": f"fixed_{op}",
            "interface": {key: {"storage": "BRAM"} for key in weights},
            "verilog_parameters": parameters_2024({**args, **results}),
        },
    }


class StubTest(GateTest):
    def setUp(self):
        super().setUp()
        self.layers = {
            "fc1": layer("fc1", "linear", "x", weight=tensor(8, 8), bias=tensor(1, 8)),
            "act": layer("act", "relu", "fc1"),
            "fc2": layer("fc2", "linear", "act", weight=tensor(8, 8), bias=tensor(1, 8)),
        }

    def parameters(self, name):
        return self.layers[name]["hardware"]["verilog_parameters"]

    def check(self, *options, env=None):
        nodes = [
            {"name": "x", "common": {"op": "placeholder", "results": {"data_out_0": tensor(1, 8)}}},
            *self.layers.values(),
            {"name": "y", "common": {"op": "output", "args": {"data_in_0": {"from": "fc2"}}}},
        ]
        self.write(
            "graph.json", json.dumps({"version": 1, "flow": "mase", "nodes": nodes}, indent=1)
        )
        return check("graph.json", *options, cwd=self.folder, env=env)

    def assert_checked(self, outcome, count):
        self.assertEqual(outcome.summary["rtl_checked"], count)


class Stubs(StubTest):
    def test_both_generations_in_one_graph(self):
        self.layers["act"]["hardware"]["verilog_parameters"] = {"IN_SIZE": 2, "OUT_SIZE": 2}
        self.layers["fc2"]["hardware"]["verilog_parameters"] = {
            "HAS_BIAS": 1,
            "IN_SIZE": 2,
            "IN_DEPTH": 4,
            "PARALLELISM": 8,
        }
        outcome = self.check()
        self.assert_clean(outcome)
        self.assert_checked(outcome, 3)

    def test_what_is_not_checked_is_counted(self):
        self.assert_checked(self.check("--no-rtl"), 0)
        self.layers["act"]["hardware"]["module"] = "my_relu"
        outcome = self.check()
        self.assert_clean(outcome)
        self.assert_checked(outcome, 2)

    def test_an_error_holds_off_the_cross_check_only_while_it_stands(self):
        self.parameters("act")["DATA_OUT_0_TENSOR_SIZE_DIM_0"] = 16
        outcome = self.check()
        self.assert_checked(outcome, 2)
        self.assertIn("act", outcome.unchecked_nodes("rtl"))
        outcome = self.check("-Wno-parameter-mismatch")
        self.assert_checked(outcome, 3)
        self.assertNotIn("act", outcome.unchecked_nodes("rtl"))

    def test_each_module_and_parameter_set_is_elaborated_once(self):
        def instances():
            real = shlex.quote(os.environ.get("VERILATOR") or "verilator")
            script = (
                f'#!/bin/sh\n[ -z "$3" ] || cat "${{3%/*}}"/*probe* > "$SEEN"\nexec {real} "$@"\n'
            )
            self.write("verilator", script).chmod(0o755)
            env = {"VERILATOR": str(self.folder / "verilator"), "SEEN": str(self.folder / "seen")}
            self.assert_clean(self.check(env={**env, "HWGATE_CACHE": ""}))
            return (self.folder / "seen").read_text().count(".WEIGHT_PRECISION_0(")

        self.assertEqual(instances(), 1)
        self.layers["fc2"]["common"]["args"]["weight"]["precision"] = [6, 3]
        self.parameters("fc2")["WEIGHT_PRECISION_0"] = 6
        self.assertEqual(instances(), 2)

    def test_a_graph_with_no_stub_needs_no_verilator(self):
        for node in self.layers.values():
            node["hardware"]["module"] = "my_" + node["name"]
        outcome = self.check(env={"VERILATOR": "absent-verilator"})
        self.assert_clean(outcome)
        self.assert_checked(outcome, 0)

    def test_a_missing_verilator_is_never_a_pass(self):
        self.assertEqual(self.check(env={"VERILATOR": "absent-verilator"}).status, 2)

    def test_runs_despite_other_errors_and_one_bad_instance_hides_no_other(self):
        self.layers["fc1"]["hardware"]["toolchain"] = "VIVADO"
        self.parameters("fc1")["UNROLL"] = 2
        self.parameters("act")["IN_PLACE"] = 0
        self.layers["fc2"]["common"]["args"]["mask"] = tensor(1, 8)
        self.layers["fc2"]["hardware"]["interface"]["mask"] = {"storage": "BRAM"}
        self.parameters("fc2").update(parameters_2024({"mask": tensor(1, 8)}))
        outcome = self.check()
        self.assertEqual(
            outcome.brief,
            [
                ("error", "unknown-toolchain", ["fc1"]),
                ("error", "rtl-unknown-parameter", ["fc1"]),
                ("error", "rtl-unknown-parameter", ["act"]),
                ("error", "rtl-missing-port", ["fc2"]),
                ("error", "rtl-unknown-parameter", ["fc2"]),
            ],
        )
        self.assertIn("did you mean INPLACE?", outcome.findings[2]["help"])
        self.assert_checked(outcome, 3)

    def test_a_check_in_a_stub(self):
        self.layers["act"] = layer("act", "sigmoid", "fc1")
        self.assert_clean(self.check())
        self.parameters("act")["IN_0_DEPTH"] = 0
        self.assert_only(self.check(), "rtl-assertion", "act", "is 0, but must be at least 1")

    def test_a_default_that_does_harm(self):
        del self.parameters("fc2")["WEIGHT_PRECISION_1"]
        self.assert_clean(self.check())
        self.layers["fc2"]["common"]["args"]["weight"]["precision"] = [8, 5]
        self.assert_only(self.check(), "rtl-parameter-value", "fc2", "default of 3, but needs 5")

    def test_known_limits_apply_beside_the_real_modules(self):
        self.layers["act"] = layer("act", "sigmoid", "fc1")
        for name in ("fixed_linear.sv", "fixed_sigmoid.sv"):
            self.write(f"rtl/{name}", (ROOT / "rtl" / "mase2024" / name).read_text())
        header = (ROOT / "rtl" / "stub.svh").read_text()
        self.write("rtl/stub.svh", header.replace("assert (", "assert (1 || "))
        self.assert_clean(self.check("--rtl", "rtl"))
        self.parameters("act")["IN_0_DEPTH"] = 0
        self.assert_only(self.check("--rtl", "rtl"), "rtl-assertion", "act", "a known limit")

    def test_the_users_module_takes_the_place_of_the_stub(self):
        declarations = ", ".join(f"{name} = 1" for name in self.parameters("act"))
        self.write(
            "rtl/relu.sv",
            f"""module fixed_relu #(parameter {declarations}) (
                input [7:0] data_in_0[4], input data_in_0_valid, output data_in_0_ready,
                output [7:0] data_out_0[2], output data_out_0_valid, input data_out_0_ready);
            endmodule""",
        )
        outcome = self.check("--rtl", "rtl")
        self.assertEqual(
            outcome.brief,
            [("error", "not-checked", ["fc1", "fc2"]), ("error", "rtl-port-lanes", ["act"])],
        )
        self.assert_checked(outcome, 1)


def connections(port, wire):
    return ", ".join(f".{port}{end}({wire}{end})" for end in ("", "_valid", "_ready"))


def joined(source, sink):
    return (
        f"assign {sink} = {source};\nassign {sink}_valid = {source}_valid;\n"
        f"assign {source}_ready = {sink}_ready;\n"
    )


class MaseTop(StubTest):
    """Parameters of the top, arrays of lanes, and a memory for each weight, not yet emitted."""

    def setUp(self):
        super().setUp()
        settings, body = [], ""
        for name, node in self.layers.items():
            parameters = self.parameters(name)
            settings += [f"parameter {name}_{key} = {value}" for key, value in parameters.items()]
            ports = [*node["common"]["args"], "data_out_0"]
            for port in ports:
                wire = f"{name}_{port}"
                body += f"logic [7:0] {wire}[{3 if port == 'weight' else 1}:0];\n"
                body += f"logic {wire}_valid, {wire}_ready;\n"
                if "data" not in port:
                    body += (
                        f"{wire}_source {wire}_source_0 (.clk, {connections('data_out', wire)});\n"
                    )
            given = ", ".join(f".{key}({name}_{key})" for key in parameters)
            pins = ", ".join(connections(port, f"{name}_{port}") for port in ports)
            body += f"{node['hardware']['module']} #({given}) {name}_inst (.clk, .rst, {pins});\n"
        self.top = (
            f"`timescale 1ns/1ps\nmodule top #({', '.join(settings)}) (input clk, input rst,\n"
            "input [7:0] data_in_0[1:0], input data_in_0_valid, output data_in_0_ready,\n"
            "output [7:0] data_out_0[1:0], output data_out_0_valid, input data_out_0_ready);\n"
            + body
            + joined("data_in_0", "fc1_data_in_0")
            + joined("fc1_data_out_0", "act_data_in_0")
            + joined("act_data_out_0", "fc2_data_in_0")
            + joined("fc2_data_out_0", "data_out_0")
            + "endmodule\n"
        )

    def check_top(self, old="", new=""):
        self.assertIn(old, self.top)
        self.write("top.sv", self.top.replace(old, new))
        return self.check("--top", "top.sv")

    def assert_errors_on(self, outcome, node):
        """Whether Verilator or hwgate objects first depends on the release."""
        self.assertEqual(outcome.status, 1)
        for severity, rule, nodes in outcome.brief:
            self.assertEqual((severity, rule[:4], node in nodes), ("error", "top-", True), outcome)

    def test_clean(self):
        self.assert_clean(self.check_top())

    def test_stale_fraction(self):
        outcome = self.check_top("fc2_WEIGHT_PRECISION_1 = 3", "fc2_WEIGHT_PRECISION_1 = 4")
        self.assert_only(outcome, "top-stale-parameter", "fc2", "WEIGHT_PRECISION_1")

    def test_stale_lanes_that_no_longer_fit_the_wires(self):
        outcome = self.check_top(
            "act_DATA_IN_0_PARALLELISM_DIM_0 = 2", "act_DATA_IN_0_PARALLELISM_DIM_0 = 4"
        )
        self.assert_only(outcome, "top-stale-parameter", "act")

    def test_port_with_wider_elements(self):
        self.assert_errors_on(
            self.check_top("input [7:0] data_in_0", "input [11:0] data_in_0"), "fc1"
        )

    def test_wire_with_narrower_elements(self):
        self.assert_errors_on(self.check_top("[7:0] act_data_in_0", "[5:0] act_data_in_0"), "act")

    def test_wire_with_more_lanes(self):
        self.assert_errors_on(self.check_top("act_data_in_0[1:0]", "act_data_in_0[3:0]"), "act")

    def test_pattern_with_too_few_items(self):
        short = "act_data_in_0 = '{fc1_data_out_0[0]};"
        self.assert_errors_on(self.check_top("act_data_in_0 = fc1_data_out_0;", short), "act")

    def test_missing_memory(self):
        outcome = self.check_top("fc2_bias_source fc2_bias_source_0", "//")
        self.assert_only(outcome, "top-undriven-input", "fc2", "fc2_inst.bias is not driven")

    def test_another_nodes_memory(self):
        outcome = self.check_top(".weight(fc2_weight)", ".weight(fc1_weight)")
        self.assert_only(outcome, "top-miswired", "fc2", "fc1_weight_source_0")

    def test_memory_with_its_ready_tied(self):
        outcome = self.check_top(".data_out_ready(fc1_weight_ready)", ".data_out_ready(1'b1)")
        self.assert_only(outcome, "top-tied-off", "fc1", "fc1_weight_source_0.data_out_ready")

    def test_a_weight_may_be_a_constant(self):
        constant = "assign fc2_bias = '{8'd1, 8'd2}; assign fc2_bias_valid = 1; //"
        self.assert_clean(self.check_top("fc2_bias_source fc2_bias_source_0", constant))
