"""--rtl: each fault, planted in the example's RTL or graph, is one finding on the right node."""

from support.harness import check, covers
from support.own_flow import FlowTest

GAIN, CLIP = "rtl/axis_gain.sv", "rtl/axis_clip.sv"
RULES_THAT_STOP_A_CHECK = {
    "not-checked",
    "rtl-elaboration",
    "rtl-parameter-value",
    "rtl-port-direction",
}
RULES_THAT_STOP_NONE = {"rtl-port-width", "rtl-port-lanes", "rtl-unmentioned-port", "rtl-assertion"}


class Faults(FlowTest):
    def expect(self, rule, node, text="", at=None, severity="error"):
        outcome = self.check()
        finding = self.assert_only(outcome, rule, node, text, severity)
        if rule in RULES_THAT_STOP_A_CHECK:
            self.assertEqual(outcome.unchecked_nodes("rtl"), [node])
        elif rule in RULES_THAT_STOP_NONE:
            self.assertEqual(outcome.unchecked_nodes("rtl"), [])
        if at:
            self.assert_points_at(finding, *at)

    def add_parameter(self, declaration, name, value):
        self.edit(GAIN, "axis_gain #(", f"axis_gain #(parameter {declaration},")
        self.parameters("gain")[name] = value

    def test_the_example_is_clean(self):
        outcome = self.check()
        self.assert_clean(outcome)
        self.assertEqual((outcome.summary["rtl_checked"], outcome.unchecked_nodes("rtl")), (4, []))

    def test_missing_module(self):
        self.edit(CLIP, "module axis_clip", "module axis_clipp")
        self.expect("not-checked", "clip", "'axis_clipp'?", (CLIP, "module axis_clipp"))

    @covers("rtl-missing-module")
    def test_missing_inner_module(self):
        self.edit(CLIP, "endmodule", "limiter inner ();\nendmodule")
        self.expect("rtl-missing-module", "clip", "'limiter'", (CLIP, "limiter inner"))

    def test_a_missing_module_that_is_never_instantiated_is_no_fault(self):
        self.edit(CLIP, "endmodule", "if (BITS > 99) begin : g vendor_ip inner (); end\nendmodule")
        self.assert_clean(self.check())

    @covers("rtl-missing-file")
    def test_missing_dependence_file(self):
        self.hardware("gain")["dependence_files"].append("tables/gain_lut.sv")
        self.expect("rtl-missing-file", "gain", "tables/gain_lut.sv")
        self.write("rtl/tables/gain_lut.sv", "")
        self.assert_clean(self.check())

    @covers("rtl-unknown-parameter")
    def test_missing_parameter(self):
        self.edit(GAIN, "GAIN", "GAINS")
        self.expect("rtl-unknown-parameter", "gain", "GAINS?", (GAIN, "module axis_gain"))

    def test_a_localparam_cannot_be_set(self):
        self.edit(GAIN, "parameter int GAIN", "localparam int GAIN")
        self.expect("rtl-unknown-parameter", "gain", "GAIN")

    @covers("rtl-parameter-value")
    def test_value_cut_by_the_parameters_type(self):
        self.edit(GAIN, "parameter int GAIN", "parameter bit GAIN")
        self.expect("rtl-parameter-value", "gain", "becomes 1", (GAIN, "bit GAIN"))

    def test_values_of_every_kind_arrive(self):
        self.add_parameter("int UP[3] = '{0, 0, 0}", "UP", [1, -2, 3])
        self.add_parameter("[3:0] DOWN[2:0] = '{0, 0, 0}", "[3:0] DOWN [2:0]", [1, 2, 15])
        self.add_parameter("int GRID[2][2] = '{'{0, 0}, '{0, 0}}", "GRID", [[1, 2], [3, 4]])
        self.add_parameter("real SLOPE = 1.0", "SLOPE", 0.125)
        self.add_parameter('MODE = ""', "MODE", "fast")
        self.add_parameter("bit SIGNED = 0", "SIGNED", True)
        self.add_parameter("longint LOW = 0", "LOW", -(2**40))
        self.add_parameter("[79:0] MASK = 0", "MASK", 2**70 + 1)
        self.parameters("gain")["UNSET"] = None
        arrived = (
            "UP[1] == -2 && DOWN[0] == 15 && GRID[1][0] == 3 && SLOPE == 0.125 && SIGNED"
            " && MODE == \"fast\" && LOW == -(64'sd1 <<< 40) && MASK == (80'd1 << 70) + 1"
        )
        self.edit(GAIN, "GAIN != 0", arrived)
        self.assert_clean(self.check())
        self.parameters("gain")["MASK"] += 1
        self.expect("rtl-assertion", "gain")

    def test_wide_values(self):
        self.add_parameter("signed [95:0] LOW = 0", "LOW", -(2**70))
        self.add_parameter("[95:0] MASK = 0", "MASK", 2**95)
        self.edit(GAIN, "GAIN != 0", "LOW == -(96'sd1 <<< 70)")
        self.assert_clean(self.check())
        self.parameters("gain")["MASK"] *= 2
        self.expect("rtl-parameter-value", "gain", "MASK")

    def test_wide_values_in_every_base(self):
        value = 2**70 + 9
        self.add_parameter("signed [79:0] LOW = 0", "LOW", value)
        self.edit(GAIN, "GAIN != 0", "LOW == -(80'sd1 <<< 70) - 9")
        self.save_graph()

        def check_with(written):
            self.write("graph.yaml", self.read("graph.json").replace(str(value), written))
            return check("graph.yaml", "--rtl", "rtl", cwd=self.folder)

        for prefix, style in ("", "_d"), ("0x", "x"), ("0", "o"), ("0b", "_b"):
            with self.subTest(prefix):
                self.assert_clean(check_with(f"-{prefix}{value:{style}}"))
                self.assert_only(check_with(f"+{prefix}{value:{style}}"), "rtl-assertion", "gain")

    def test_lists_that_another_parameter_sizes(self):
        self.add_parameter("[79:0] WIDE[GAIN] = '{default: 0}", "WIDE", [2**70, 1, 2])
        self.add_parameter("int GRID[GAIN][2] = '{default: 0}", "GRID", [[1, 2], [3, 4], [5, 6]])
        self.edit(GAIN, "GAIN != 0", "WIDE[0] == 80'd1 << 70 && GRID[2][0] == 5")
        self.assert_clean(self.check())
        self.parameters("gain")["GRID"].append([7, 8])
        self.expect("rtl-parameter-value", "gain", "GRID")

    def test_a_list_for_a_number(self):
        self.add_parameter("int TAP = 0", "TAP", [[1, 2], [3, 4]])
        self.expect("rtl-parameter-value", "gain", "TAP")

    def test_an_enumeration_by_its_number(self):
        self.edit(GAIN, "module axis_gain", "typedef enum {SLOW, FAST} pace;\nmodule axis_gain")
        self.add_parameter("pace PACE = SLOW", "PACE", 1)
        self.edit(GAIN, "GAIN != 0", "PACE == FAST")
        self.assert_clean(self.check())

    def test_item_too_wide_for_a_packed_array(self):
        self.add_parameter("logic [1:0][3:0] CODES = 0", "CODES", [1, 16])
        self.expect("rtl-parameter-value", "gain", "CODES")

    def test_list_item_too_wide(self):
        self.add_parameter("[3:0] CODES[0:1] = '{0, 0}", "[7:0] CODES [0:1]", [1, 16])
        self.expect("rtl-parameter-value", "gain", "CODES")

    @covers("rtl-missing-port")
    def test_missing_port(self):
        self.edit(GAIN, "m_axis_tvalid", "m_axis_valid")
        self.expect("rtl-missing-port", "gain", "'m_axis_tvalid'", (GAIN, "module axis_gain"))

    @covers("rtl-port-width")
    def test_wrong_element_width(self):
        self.edit(GAIN, "[WIDTH-1:0] s_axis", "[WIDTH:0] s_axis")
        self.expect("rtl-port-width", "gain", "4 x 13 bits", (GAIN, "s_axis_tdata,"))

    def test_two_streams_on_one_port(self):
        interface = self.hardware("diff")["interface"]
        interface["data_in_1"].update(interface["data_in_0"])
        self.expect("rtl-missing-port", "diff", "no port of its own")

    def test_wrong_bus_width(self):
        self.edit(CLIP, "(s_axis, LANES * WIDTH)", "(s_axis, 2 * LANES * WIDTH)")
        self.expect("rtl-port-width", "clip", "96 bits", (CLIP, "AXIS_IN"))

    def test_wide_valid(self):
        self.edit(GAIN, "logic s_axis_tvalid", "logic [1:0] s_axis_tvalid")
        self.expect("rtl-port-width", "gain", "2 bits")

    @covers("rtl-port-lanes")
    def test_wrong_lane_count(self):
        self.edit(GAIN, "[LANES-1:0][WIDTH-1:0] m_axis", "[LANES:0][WIDTH-1:0] m_axis")
        self.expect("rtl-port-lanes", "gain", "5 x 12 bits", (GAIN, "m_axis_tdata,"))

    def test_as_many_bits_in_other_lanes(self):
        self.edit(GAIN, "[LANES-1:0][WIDTH-1:0] s_axis", "[WIDTH-1:0][LANES-1:0] s_axis")
        self.expect("rtl-port-width", "gain", "12 x 4 bits")

    @covers("rtl-port-direction")
    def test_wrong_direction(self):
        self.edit(GAIN, "input logic m_axis_tready", "output logic m_axis_tready")
        self.expect("rtl-port-direction", "gain", "is an output", (GAIN, "logic m_axis_tready"))

    def test_an_input_that_the_module_drives(self):
        self.edit(GAIN, "output logic s_axis_tready", "input logic s_axis_tready")
        self.expect("rtl-elaboration", "gain", "s_axis_tready", (GAIN, "assign s_axis_tready"))

    @covers("rtl-assertion")
    def test_initial_assertion(self):
        self.parameters("gain")["GAIN"] = 0
        self.expect("rtl-assertion", "gain", "silences the stream", (GAIN, "initial assert"))

    def test_elaboration_time_error(self):
        self.edit(GAIN, "WIDTH > 16", "WIDTH > 8")
        self.expect("rtl-assertion", "gain", "overflows", (GAIN, "$error"))

    def test_other_ways_to_fail_a_check(self):
        for statement in (
            'if (BITS > 9) $fatal(1, "no");',
            "initial assert (BITS < 9);",
            'initial if (BITS > 9) begin $display("no"); $finish; end',
            'initial begin if (BITS > 9) $fatal(1, "no"); end',
        ):
            with self.subTest(statement):
                self.restore()
                self.edit(CLIP, "endmodule", f"{statement}\nendmodule")
                self.expect("rtl-assertion", "clip", at=(CLIP, statement))

    def test_checks_that_are_not_about_parameters(self):
        checks = """
            initial assert (s_axis_tvalid);
            initial begin #100; $fatal(1, "timeout"); end
            initial $warning("slow");
            if (BITS > 9) $warning("wide");
            always @(posedge s_axis_tvalid) assert (0);
        """
        self.edit(CLIP, "endmodule", f"{checks}endmodule")
        self.assert_clean(self.check())

    def test_a_check_in_a_shared_module_names_each_node(self):
        self.write("rtl/guard.sv", 'module guard #(W = 1); if (W > 8) $error("wide"); endmodule\n')
        for name in (GAIN, CLIP):
            self.edit(name, "endmodule", "guard #(WIDTH) g ();\nendmodule")
        expected = [("error", "rtl-assertion", [node]) for node in ("gain", "clip")]
        self.assertEqual(self.check().brief, expected)

    @covers("rtl-elaboration")
    def test_syntax_error(self):
        self.edit(CLIP, "assign m_axis_tvalid =", "assign m_axis_tvalid = =")
        self.expect("rtl-elaboration", "clip", "syntax error", (CLIP, "= ="))

    def test_undeclared_name(self):
        self.edit(CLIP, "int'(sample)", "int'(simple)")
        self.expect("rtl-elaboration", "clip", "simple", (CLIP, "simple"))

    @covers("rtl-unmentioned-port")
    def test_unmentioned_input_is_a_warning(self):
        self.edit(GAIN, "input logic aclk,", "input logic aclk, input first, output busy,")
        self.expect("rtl-unmentioned-port", "gain", "'first'", (GAIN, "first"), "warning")

    def test_ports_of_an_edge_differ_where_the_graph_states_no_lanes(self):
        for node in self.graph["nodes"][1:-1]:
            for port in node["hardware"]["interface"].values():
                del port["lanes"]

        def faults():
            return self.check().brief

        self.assertEqual(faults(), [])
        self.parameters("diff")["LANES"] = 2
        self.assertEqual(
            faults(),
            [("error", "rtl-port-width", ["diff", producer]) for producer in ("clip", "split")],
        )

    def test_one_faulty_instance_hides_no_other(self):
        self.edit(CLIP, "assign m_axis_tvalid =", "assign m_axis_tvalid = =")
        self.parameters("gain")["GAIN"] = 0
        self.parameters("split")["DEPTH"] = 2
        self.edit("rtl/axis_subtract.sv", "(m_axis, LANES * WIDTH)", "(m_axis, 2 * LANES * WIDTH)")
        self.assertEqual(
            self.check().brief,
            [
                ("error", "rtl-unknown-parameter", ["split"]),
                ("error", "rtl-assertion", ["gain"]),
                ("error", "rtl-elaboration", ["clip"]),
                ("error", "rtl-port-width", ["diff"]),
            ],
        )


class UsersText(FlowTest):
    """Whatever the graph holds reaches Verilator as a value, or not at all."""

    def test_strings_stay_values(self):
        texts = [
            '"), .GAIN(0), .X("',
            '`include "absent.svh"',
            "\\",
            "a\nendmodule // */",
            "$(touch marker) `touch marker`; %m é",
        ]
        for i, text in enumerate(texts):
            self.edit(GAIN, "axis_gain #(", f'axis_gain #(parameter T{i} = "",')
            check = f"initial assert ($bits(T{i}) == {8 * len(text.encode())});"
            self.edit(GAIN, "endmodule", f"{check}\nendmodule")
            self.parameters("gain")[f"T{i}"] = text
        self.assert_clean(self.check())
        self.assertFalse((self.folder / "marker").exists())

    def test_names_that_are_not_identifiers_are_findings(self):
        self.parameters("gain")["X(0), .GAIN"] = 0
        self.hardware("clip")["module"] = "axis_clip a (); $error"
        self.hardware("diff")["interface"]["data_in_0"]["port"] = "x); --help"
        self.hardware("split")["instance"] = 'x"; end'
        found = self.check_top().brief
        for node in ("split", "gain", "clip", "diff"):
            self.assertIn(("error", "illegal-name", [node]), found)
        self.assertEqual([rule for _, rule, _ in found if "elaboration" in rule], [])

    def test_control_characters_in_an_assertion_stay_text(self):
        self.edit(GAIN, "a gain of 0", "\\033[2J <&> é")
        self.parameters("gain")["GAIN"] = 0
        self.assert_only(self.check(), "rtl-assertion", "gain", "[2J <&> é")
