"""Modules with no source, and code for synthesis or for simulation alone."""

from support.own_flow import FlowTest

GAIN = "rtl/axis_gain.sv"
READY = "assign s_axis_tready = !m_axis_tvalid || m_axis_tready;"

CLOCKING = """
    wire pad, fast, locked, clock;
    wire [1:0] lights;
    IBUF #(.IOSTANDARD("LVCMOS33")) pad_buffer (.I(aclk), .O(pad));
    MMCME2_BASE #(.CLKFBOUT_MULT_F(8.0)) mmcm (.CLKIN1(pad), .CLKOUT0(fast),
        .LOCKED(locked), .RST());
    BUFG tree (fast, clock);
    OBUF drivers[1:0] (.I({s_axis_tvalid, m_axis_tvalid}), .O(lights));
    altsyncram ram (.clock0(clock));
    defparam ram.width_a = 8;
    logic awake;
    always_ff @(posedge clock) awake <= locked && !glbl.GSR;
    assign s_axis_tready = m_axis_tready && awake;
"""


class BlackBoxes(FlowTest):
    def reasons(self, outcome):
        return [entry["reason"] for entry in outcome.unchecked if entry["check"] == "rtl"]

    def test_primitives_beside_the_stream_are_only_listed(self):
        self.edit(GAIN, READY, CLOCKING)
        outcome = self.check()
        self.assert_clean(outcome)
        self.assertEqual(outcome.summary["rtl_checked"], 4)
        self.assertEqual(len(self.reasons(outcome)), 5)
        self.edit(GAIN, "[WIDTH-1:0] s_axis", "[WIDTH:0] s_axis")
        self.assert_only(self.check(), "rtl-port-width", "gain")

    def test_a_primitive_on_the_stream_is_an_error_until_the_graph_owns_to_it(self):
        self.write("rtl/delay.sv", "module delay (input d, output q); SRL16E s (d, q); endmodule")
        for text in (
            "SRL16E s (.CLK(aclk), .D(m_axis_tready), .Q(s_axis_tready));",
            "wire late; delay d (m_axis_tready, late); assign s_axis_tready = late;",
            f"{READY} logic [7:0] lanes[4]; SRL16E s (.D(lanes));",
        ):
            with self.subTest(text):
                self.hardware("gain")["black_box"] = False
                self.edit(GAIN, READY, text)
                outcome = self.check()
                self.assert_only(outcome, "not-checked", "gain", "'SRL16E'")
                self.assertEqual(outcome.summary["rtl_checked"], 3)
                self.hardware("gain")["black_box"] = True
                outcome = self.check()
                self.assert_clean(outcome)
                self.assertEqual(outcome.unchecked_nodes("rtl"), ["gain"])
                self.edit(GAIN, text, READY)

    def test_vhdl_is_named_with_the_way_out(self):
        (self.folder / GAIN).unlink()
        self.hardware("gain")["dependence_files"] = []
        self.write("rtl/gain.vhd", "ENTITY Axis_Gain IS\nEND ENTITY;\n")
        finding = self.assert_only(self.check(), "not-checked", "gain", "black_box: true")
        self.assertIn("VHDL (rtl/gain.vhd)", finding["message"])
        self.hardware("gain")["black_box"] = True
        outcome = self.check()
        self.assert_clean(outcome)
        self.assertEqual(self.reasons(outcome), ["the module 'axis_gain' is a black box"])
        self.write(GAIN, "module axis_gain;\n`pragma protect begin_protected\nq83v+/==")
        self.assert_clean(self.check())

    def test_a_buffers_module_that_is_missing_or_does_not_compile(self):
        sound = self.read("rtl/plumbing.sv")
        self.edit("rtl/plumbing.sv", "module axis_fifo", "module other")
        self.assertIn(("error", "not-checked"), [found[:2] for found in self.check_top().brief])
        start = sound.index("module axis_fifo")
        broken = sound[start:].replace("endmodule", "wire w = typo;\nendmodule", 1)
        self.write("rtl/plumbing.sv", sound[:start] + broken)
        outcome = self.check_top()
        [finding] = [f for f in outcome.findings if f["severity"] == "error"]
        self.assert_points_at(finding, "rtl/plumbing.sv", "typo")

    def test_widths_are_those_of_synthesis(self):
        self.edit(GAIN, "[WIDTH-1:0] s_axis", "[WIDTH `ifndef SYNTHESIS -1 `endif :0] s_axis")
        self.assert_only(self.check(), "rtl-port-width", "gain", "13 bits")
        self.write("plain.f", "-USYNTHESIS")
        self.assert_clean(self.check("--rtl", "rtl", "-f", "plain.f"))

    def test_checks_for_simulation_count(self):
        text = "`ifndef SYNTHESIS\ninitial assert (GAIN < 4);\n`endif\nendmodule"
        self.edit(GAIN, "endmodule", text)
        self.assert_clean(self.check())
        self.parameters("gain")["GAIN"] = 4
        self.assert_only(self.check(), "rtl-assertion", "gain")
        self.edit(GAIN, "GAIN < 4", "bench.limit")
        outcome = self.check()
        self.assert_clean(outcome)
        self.assertIn("only for simulation", self.reasons(outcome)[0])
        self.assertIn("only for simulation", self.reasons(self.check_top())[1])

    def test_checks_for_simulation_count_in_the_top_level_and_only_once(self):
        self.edit(
            GAIN, "endmodule", "`ifndef SYNTHESIS\ninitial assert (GAIN < 3);\n`endif\nendmodule"
        )
        self.assert_only(self.check_top(), "rtl-assertion", "gain")
        self.edit(GAIN, "GAIN < 3", "GAIN < 4")
        self.assert_clean(self.check_top())
        text = '`ifndef SYNTHESIS\ninitial $fatal(1, "unfinished");\n`endif\nendmodule'
        self.edit("top.sv", "endmodule", text)
        self.assert_only(self.check_top(), "top-elaboration", None, "unfinished")
