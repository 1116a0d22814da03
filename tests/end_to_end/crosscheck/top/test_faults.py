"""--top: each fault, planted in the example's top level, is one finding on the right node."""

import copy

from support.harness import covers
from support.own_flow import TopTest


class Instances(TopTest):
    def test_the_emitted_top_is_clean(self):
        self.assert_clean(self.check_top())

    @covers("top-missing-instance")
    def test_missing(self):
        self.change(self.instance("clip_inst"), "")
        self.expect("top-missing-instance", "clip", "no instance 'clip_inst'")

    def test_renamed_until_the_graph_names_it(self):
        self.change("clip_inst", "u_clip")
        self.expect("top-missing-instance", "clip")
        self.hardware("clip")["instance"] = "u_clip"
        self.assert_clean(self.check_top())

    @covers("top-extra-instance")
    def test_extra_beside_the_graph(self):
        self.append("axis_clip #(12, 4) stale (.s_axis_tdata(gain_out_0_tdata));")
        finding = self.expect("top-extra-instance", "gain", "'stale' of 'axis_clip'")
        self.assert_points_at(finding, "top.sv", "stale")

    def test_a_buffer_need_not_be_declared(self):
        self.insert("axis_fifo #(48)", "spare", "clip_inst", "s_axis", "gain_out_0")
        self.assert_clean(self.check_top())

    def test_a_stage_does_not_pass_for_a_buffer(self):
        self.insert("axis_gain #(12, 4)", "again", "diff_inst", "s_axis_b", "diff_in_1")
        self.expect("top-extra-instance", "diff", "'again'")

    @covers("top-wrong-module")
    def test_wrong_module(self):
        self.change("axis_clip #(.WIDTH(12), .LANES(4), .BITS(10))", "axis_gain #(12, 4)")
        self.expect("top-wrong-module", "clip", "instance of 'axis_gain'")

    @covers("top-stale-parameter")
    def test_stale_parameter(self):
        self.change(".GAIN(3)", ".GAIN(2)")
        finding = self.expect("top-stale-parameter", "gain", "is 2 in the top level, but 3")
        self.assert_points_at(finding, "top.sv", "gain_inst")

    def test_stale_values_of_other_kinds(self):
        for declaration, value, right, stale in (
            ("[79:0] K = 0", 2**70, "80'd1 << 70", "80'd1 << 71"),
            ("signed [79:0] K = 0", -5, "-80'sd5", "-80'sd6"),
            ("K = 0", 8, "8", "56"),
            ("int K[GAIN] = '{default: 0}", [1, -2, 3], "'{1, -2, 3}", "'{1, 2, 3}"),
            ("int K[GAIN] = '{default: 0}", [1, -2, 3], "'{1, -2, 3}", "'{1, -2}"),
            (
                "int K[GAIN][1] = '{default: 0}",
                [[1], [2], [3]],
                "'{'{1}, '{2}, '{3}}",
                "'{'{1}, '{2}, '{4}}",
            ),
        ):
            with self.subTest(stale):
                self.restore()
                self.edit("rtl/axis_gain.sv", "GAIN  = 1", f"GAIN = 1, parameter {declaration}")
                self.parameters("gain")["K"] = value
                self.change(".GAIN(3)", f".GAIN(3), .K({right})")
                self.assert_clean(self.check_top())
                self.change(f".K({right})", f".K({stale})")
                self.expect("top-stale-parameter", "gain", "K of")

    def test_parameter_left_at_its_default(self):
        self.change(", .GAIN(3)", "")
        self.expect("top-stale-parameter", "gain", "is 1 in the top level")

    def test_stale_width_is_one_mistake(self):
        self.change(".WIDTH(12), .LANES(4), .GAIN", ".WIDTH(8), .LANES(2), .GAIN")
        self.expect("top-stale-parameter", "gain", "WIDTH")

    def test_stale_parameter_without_the_rtl(self):
        self.change(".GAIN(3)", ".GAIN(1 + 1)")
        self.assert_only(self.check("--top", "top.sv"), "top-stale-parameter", "gain", "is 2")

    def test_a_parameter_that_only_the_top_level_sets(self):
        del self.parameters("gain")["GAIN"]
        self.expect("top-stale-parameter", "gain", "is 3 in the top level, but the graph leaves it")

    @covers("top-elaboration")
    def test_unknown_pin(self):
        self.change("clip_inst (", "clip_inst (.aclk(aclk),")
        self.expect("top-elaboration", "clip", "aclk")

    def test_a_missing_port_is_one_mistake_after_an_implied_node(self):
        self.node("samples")["implied"] = True
        self.edit("rtl/axis_clip.sv", "m_axis", "out")
        self.expect("rtl-missing-port", "clip", "m_axis_tdata")

    def test_syntax_error(self):
        self.append("assign = ;")
        finding = self.expect("top-elaboration", None, "syntax error")
        self.assert_points_at(finding, "top.sv", "assign = ;")

    def test_a_file_with_no_top_is_refused(self):
        self.write("top.sv", "// nothing\n")
        self.assert_refused(self.check_top(), "top.sv", "defines no module")
        self.assert_refused(self.check("--top", "absent.sv"), "absent.sv")

    def test_one_fault_hides_no_other(self):
        self.change(".BITS(10)", ".BITS(9)")
        self.change("gain_inst (", "gain_inst (.enable(1'b1),")
        self.connect("diff_inst", "s_axis_b_tdata", "diff_in_1_tdata[23:0]")
        self.assertCountEqual(
            [(rule, nodes[0]) for _, rule, nodes in self.check_top().brief],
            [
                ("top-stale-parameter", "clip"),
                ("top-elaboration", "gain"),
                ("top-tied-off", "diff"),
            ],
        )


class Wires(TopTest):
    @covers("top-miswired")
    def test_swapped_inputs(self):
        self.swap(".s_axis_a_", ".s_axis_b_")
        self.expect("top-miswired", "diff", "should come from clip_inst.m_axis_tdata")

    def test_swapped_stages(self):
        self.connect_stream("clip_inst", "s_axis", "split_out_0")
        self.change(self.instance("gain_inst"), "")
        self.append(
            "axis_gain #(12, 4, 3) gain_inst (aclk, aresetn, clip_out_0_tdata, clip_out_0_tvalid,"
            " clip_out_0_tready, gain_out_0_tdata, gain_out_0_tvalid, gain_out_0_tready);"
        )
        self.connect_stream("diff_inst", "s_axis_a", "gain_out_0")
        finding = self.expect("top-miswired", "gain")
        self.assertLessEqual({"gain", "clip", "diff"}, set(finding["nodes"]))

    def test_valid_from_another_stream(self):
        self.connect("clip_inst", "s_axis_tvalid", "split_out_0_tvalid")
        self.expect("top-miswired", "clip", "should come from gain_inst.m_axis_tvalid")

    def test_one_lane_twice(self):
        self.connect(
            "clip_inst", "s_axis_tdata", "{gain_out_0_tdata[47:24], {2{gain_out_0_tdata[11:0]}}}"
        )
        self.expect("top-miswired", "clip", "its bit 12 is bit 0")

    def test_two_drivers(self):
        self.append("assign gain_out_0_tready = m_axis_tready;")
        self.expect("top-miswired", "gain", "several drivers")

    @covers("top-tied-off")
    def test_ready_tied_at_the_pin(self):
        self.connect("gain_inst", "m_axis_tready", "1'b1")
        finding = self.expect("top-tied-off", "gain", "gain_inst.m_axis_tready")
        self.assert_points_at(finding, "top.sv", "1'b1")

    def test_ready_tied_through_wires(self):
        self.change("assign diff_out_0_tready = m_axis_tready;", "wire high = '1;")
        self.append("assign diff_out_0_tready = high;")
        self.expect("top-tied-off", "diff")

    def test_the_tops_own_ready_tied(self):
        self.change("s_axis_tready = samples_out_0_tready", "s_axis_tready = 1'b1")
        self.expect("top-tied-off", "split", "the top level's 's_axis_tready'")

    def test_a_wire_too_narrow(self):
        self.change("[47:0] clip_out_0_tdata", "[39:0] clip_out_0_tdata")
        self.expect("top-tied-off", "diff", "bit 40 of")

    def test_a_port_too_narrow(self):
        self.change("[47:0] m_axis_tdata", "[31:0] m_axis_tdata")
        self.expect("top-miswired", "diff", "has 32 bits, but a beat has 48")

    @covers("top-undriven-input")
    def test_undriven_data(self):
        self.change("assign samples_out_0_tdata = s_axis_tdata;", "")
        self.expect("top-undriven-input", "split", "split_inst.s_axis_tdata is not driven")

    def test_connection_left_out(self):
        self.change(".s_axis_tvalid(gain_out_0_tvalid),", "")
        self.expect("top-undriven-input", "clip", "s_axis_tvalid")

    def test_an_input_with_a_default_may_be_left_out(self):
        self.edit("rtl/axis_gain.sv", "logic aclk,", "logic aclk, input logic clk_en = 1'b1,")
        outcome = self.check_top()
        if "Default value on module input" in outcome.stderr:
            self.skipTest("this Verilator has no default values for ports")
        self.assert_clean(outcome)

    def test_misspelt_clock(self):
        self.connect("gain_inst", "aclk", "clk")
        self.expect("top-undriven-input", "gain", "gain_inst.aclk")

    def test_a_loop_of_assignments_drives_nothing(self):
        self.append("wire a, b; assign a = b; assign b = a;")
        self.connect("clip_inst", "s_axis_tvalid", "a")
        self.expect("top-undriven-input", "clip")

    def test_output_from_the_wrong_stage(self):
        self.change("m_axis_tdata = diff_out_0_tdata", "m_axis_tdata = clip_out_0_tdata")
        self.expect("top-miswired", "diff", "should come from diff_inst.m_axis_tdata")

    def test_logic_that_ignores_the_producer_is_an_error(self):
        self.append("logic late; always_ff @(posedge aclk) if (aresetn) late <= s_axis_tvalid;")
        self.connect("clip_inst", "s_axis_tvalid", "late")
        self.expect("top-miswired", "clip", "computed from other signals")


class Buffers(TopTest):
    def test_missing(self):
        self.change(self.instance("diff_in_1_fifo"), "")
        self.connect_stream("diff_inst", "s_axis_b", "split_out_1")
        self.expect("top-missing-instance", "diff", "a buffer of 4 beats")

    def test_too_shallow_until_a_second_makes_up_for_it(self):
        self.change(".DEPTH(4)", ".DEPTH(2)")
        self.expect("top-stale-parameter", "diff", "has a depth of 2")
        self.insert("axis_fifo #(48, 2)", "more", "diff_inst", "s_axis_b", "diff_in_1")
        self.assert_clean(self.check_top())

    def test_too_narrow(self):
        self.change(".BITS(48), .DEPTH", ".BITS(32), .DEPTH")
        self.expect("top-miswired", "diff", "has 32 bits")

    def test_data_goes_around_it(self):
        self.connect("diff_inst", "s_axis_b_tdata", "split_out_1_tdata")
        self.expect("top-miswired", "diff", "goes round 'diff_in_1_fifo'")

    def test_ready_tied(self):
        self.connect("diff_in_1_fifo", "m_axis_tready", "1'b1")
        self.expect("top-tied-off", "diff", "diff_in_1_fifo.m_axis_tready")

    def test_no_clock(self):
        self.connect("diff_in_1_fifo", "aclk", "")
        self.expect("top-undriven-input", None, "diff_in_1_fifo.aclk")

    def test_its_own_check_fails(self):
        self.edit("rtl/plumbing.sv", "int oldest,", 'if (DEPTH < 8) $error("shallow"); int oldest,')
        self.expect("top-elaboration", None, "diff_in_1_fifo: shallow")


class OuterPorts(TopTest):
    """A top level with two inputs, whose ports the graph does not name."""

    def check_ports(self, first, second):
        source, diff, result = map(self.node, ("samples", "diff", "result"))
        self.graph["nodes"] = [{**copy.deepcopy(source), "name": n} for n in ("left", "right")]
        self.graph["nodes"] += [diff, result]
        for arg, name in zip(diff["common"]["args"].values(), ("left", "right"), strict=True):
            arg.update({"from": name, "from_result": "data_out_0"})
        del diff["hardware"]["interface"]["data_in_1"]["fifo_depth"]
        ports = "".join(
            f"input [47:0] {p}_d, input {p}_v, output {p}_r, " for p in sorted((first, second))
        )
        wires = ", ".join(f"{p}_{w}" for p in (first, second, "y") for w in "dvr")
        self.write(
            "top.sv",
            f"module top ({ports} output [47:0] y_d, output y_v, input y_r);\n"
            f"  axis_subtract #(12, 4) diff_inst ({wires});\nendmodule\n",
        )
        outcome = self.check_top()
        self.restore()
        return outcome

    def test_named_after_the_graphs_inputs(self):
        self.assert_clean(self.check_ports("s_left", "s_right"))
        self.assert_only(self.check_ports("s_right", "s_left"), "top-miswired", "diff", "swapped")

    def test_numbered(self):
        self.assert_clean(self.check_ports("in0", "in1"))
        self.assert_only(self.check_ports("in1", "in0"), "top-miswired", "diff", "swapped")

    def test_other_names_may_come_in_any_order(self):
        self.assert_clean(self.check_ports("wet", "dry"))
