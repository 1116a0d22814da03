"""--top: the top level's own ports and its buffers, whose names and layouts no graph states."""

import copy

from support.own_flow import TopTest


def stream(pattern):
    return [pattern.replace("@", role) for role in ("data", "valid", "ready")]


def ports(inputs, outputs):
    sides = [(names, "input", "output") for names in inputs]
    sides += [(names, "output", "input") for names in outputs]
    return ", ".join(f"{a} [47:0] {d}, {a} {v}, {b} {r}" for (d, v, r), a, b in sides)


class TwoStreams(TopTest):
    """Two gains side by side."""

    def check_ends(self, header, first, second, extra="", before=""):
        self.restore()
        source, gain, result = map(self.node, ("samples", "gain", "result"))
        self.graph["nodes"] = []
        for name in ("left", "right"):
            block = {**copy.deepcopy(gain), "name": f"{name}_gain"}
            block["common"]["args"]["data_in_0"].update({"from": name, "from_result": 0})
            self.graph["nodes"] += [{**source, "name": name}, block]
        result["common"]["args"] = {
            "data_in_0": {"from": "left_gain"},
            "data_in_1": {"from": "right_gain"},
        }
        self.graph["nodes"].append(result)
        self.write(
            "top.sv",
            f"{before}\nmodule top (input clk, rst, {header});\n{extra}\n"
            f"axis_gain #(12, 4, 3) left_gain_inst (clk, rst, {', '.join(first)});\n"
            f"axis_gain #(12, 4, 3) right_gain_inst (clk, rst, {', '.join(second)});\nendmodule\n",
        )
        return self.check_top()

    def assert_only_right_when_straight(self, header, first, second, **texts):
        self.assert_clean(self.check_ends(header, first, second, **texts))
        for i in (1, 2, 4, 5):
            a, b = list(first), list(second)
            a[i], b[i] = b[i], a[i]
            outcome = self.check_ends(header, a, b, **texts)
            self.assertEqual({f["rule"] for f in outcome.findings}, {"top-miswired"}, (a, b))

    def test_handshakes_by_name(self):
        for inputs, outputs in (
            ("i_#data i_#valid o_#ready", "o_#data o_#valid i_#ready"),
            ("#data_i #valid_i #ready_o", "#data_o #valid_o #ready_i"),
            ("s_#dat s_#vld s_#rdy", "m_#dat m_#vld m_#rdy"),
        ):
            a, b, x, y = (
                names.replace("#", mark).split()
                for names in (inputs, outputs)
                for mark in ("a_", "b_")
            )
            with self.subTest(inputs):
                self.assert_only_right_when_straight(ports([a, b], [x, y]), a + x, b + y)

    def test_streams_that_share_ports(self):
        header = (
            "input [95:0] s_data, input [1:0] s_valid, output [1:0] s_ready,"
            "output [95:0] m_data, output [1:0] m_valid, input [1:0] m_ready"
        )
        first, second = (
            [f"{name}[{48 * i}+:48]" if "data" in name else f"{name}[{i}]" for name in names]
            for i, names in enumerate([stream("s_@") + stream("m_@")] * 2)
        )
        self.assert_only_right_when_straight(header, first, second)
        self.assert_clean(self.check_ends(header.replace("[1:0]", "[0:1]"), first, second))

    def test_another_port_does_not_pass_for_the_right_one(self):
        a, b, x, y = ["ad", "av", "ar"], ["bd", "bv", "br"], stream("x_@"), stream("y_@")
        header = ports([a, b], [x, y]) + ", output [95:0] probe"
        self.assert_clean(self.check_ends(header, a + x, b + y, "assign probe = {y_data, ad};"))
        for second, extra in (
            (["ad", "bv", "br", *y], ""),
            (["bd", "ad[0]", "br", *y], ""),
            ([*b, "d", *y[1:]], "wire [47:0] d; assign probe = {d, ad}, y_data = bd;"),
        ):
            outcome = self.check_ends(header, a + x, second, extra)
            self.assert_only(outcome, "top-miswired", "right_gain")

    def test_structures_and_padded_lanes(self):
        header = (
            "input beat s, output s_go, output beat m, input m_go, "
            f"{ports([stream('a_@')], [])}, output [63:0] y_data, output y_valid, input y_ready"
        )
        first = ["s.data", "s.full", "s_go", "m.data", "m.full", "m_go"]
        second = [*stream("a_@"), "d", "y_valid", "y_ready"]
        before = "typedef struct packed {logic [47:0] data; logic full;} beat;"
        padding = "wire [47:0] d; for (genvar i = 0; i < 4; i++) assign y_data[16*i+:16] = "
        outcome = self.check_ends(header, first, second, padding + "16'(d[12*i+:12]);", before)
        self.assert_clean(outcome)
        outcome = self.check_ends(header, first, second, padding + "16'(d[12*i+:11]);", before)
        self.assert_only(outcome, "top-miswired", "right_gain")


class Buffers(TopTest):
    def use_buffer(self, data_in, data_out):
        self.write(
            "rtl/store.v",
            "module store (input [48:0] i_data, input i_valid, output o_ready,\n"
            "              output [48:0] o_data, output o_valid, input i_ready); endmodule\n",
        )
        self.change(
            self.instance("diff_in_1_fifo"),
            f"wire last; store u0 ({data_in}, split_out_1_tvalid, split_out_1_tready,"
            f" {data_out}, diff_in_1_tvalid, diff_in_1_tready);",
        )

    def test_a_flag_below_the_data(self):
        self.use_buffer("{split_out_1_tdata, 1'b0}", "{diff_in_1_tdata, last}")
        self.assert_clean(self.check_top())

    def test_a_flag_that_changes_sides(self):
        self.use_buffer("{1'b0, split_out_1_tdata}", "{diff_in_1_tdata, last}")
        self.expect("top-miswired", "diff", "another order")


class AbsentModules(TopTest):
    def check_alone(self):
        return self.check("--top", "top.sv")

    def test_conditional_connections(self):
        pin = ".s_axis_tvalid(gain_out_0_tvalid),"
        self.change(pin, f"`ifdef LOOSE .s_axis_tvalid(1'b1), `else {pin} `endif")
        self.change(".GAIN(3)", "`ifdef LOOSE .GAIN(3) `else .GAIN(3) `endif")
        self.assert_clean(self.check_alone())
        self.assert_only(self.check("--top", "top.sv", "-DLOOSE"), "top-tied-off", "clip")

    def test_connections_from_a_macro(self):
        pin = ".s_axis_tvalid(gain_out_0_tvalid)"
        self.change(pin, "`VALID")
        self.change("module distortion", f"`define VALID {pin}\nmodule distortion")
        self.assert_only(self.check_alone(), "not-checked", "clip", "by a macro")

    def test_what_follows_an_instance_keeps_its_meaning(self):
        buffer = self.instance("diff_in_1_fifo")
        self.change(buffer, f"if (0) vendor_fifo spare ();else {buffer}")
        self.assert_clean(self.check_top())
