"""--top: a correct top level is clean however it is written, and its wires are still followed."""

import re

from support.own_flow import TopTest

# Ways to get the 48 bits of `a` into `b`.
DATA_PATHS = {
    "assign chain": "wire [47:0] p = a; logic [47:0] q; assign q = p, b = q;",
    "concatenation": "wire [11:0] w, x, y, z; assign {w, x, y, z} = a; assign b = {w, x, y, z};",
    "slices": "assign b[47:20] = a[47:20]; assign b[0+:20] = a[19-:20];",
    "shifted range": "wire [63:16] p = a; wire [0:47] q = p; assign b = {q[0:7], q[8:47]};",
    "wider wire": "wire [63:0] p = 64'(a); assign b = p[47:0];",
    "sign casts": "wire signed [47:0] p = $signed(a); assign b = $unsigned(p);",
    "packed array": "logic [3:0][11:0] p; assign p = a; assign b = {p[3:2], p[1], p[0]};",
    "unpacked arrays": """
        logic [11:0] p[4], q[4];
        for (genvar i = 0; i < 4; i++) begin
          assign p[i] = a[12*i+:12];
          assign b[12*i+:12] = q[i];
        end
        assign q = p;""",
    "pattern": "wire [23:0] p[1:0]; assign p = '{a[47:24], a[23:0]}; assign b = {p[1], p[0]};",
    "array slices": """
        logic [23:0] p[1:2], q[4];
        assign p[1] = a[23:0], p[2] = a[47:24];
        assign q[2:3] = p;
        assign b = {q[3], q[2]};""",
    "array of arrays": """
        logic [23:0] p[3][2];
        assign p[2][0] = a[23:0], p[2][1] = a[47:24];
        assign p[0] = p[2];
        assign b = {p[0][1], p[0][0]};""",
    "structure": """
        struct packed {logic last; logic [47:0] data;} p, q;
        assign p = '{last: 1'b0, data: a};
        assign q = p;
        assign b = q.data;""",
    "always_comb": "logic [47:0] p, q; always_comb begin p = a; q = p; end always @* b = q;",
    "constant choice": "localparam BYPASS = 0; assign b = BYPASS ? '0 : a;",
    "generate blocks": """
        for (genvar i = 0; i < 3; i++) begin : g
          wire [47:0] p;
          if (i == 0) begin : head assign p = a; end else assign p = g[i-1].p;
        end
        assign b = g[2].p;""",
    "interfaces": "bus p (), q[2] (); assign p.d = a; assign q[1].d = p.d; assign b = q[1].d;",
    "streaming": "assign b = {>>{a[47:8], a[7:0]}};",
}


class Styles(TopTest):
    def route_data(self, paths, source):
        """Sends the data from gain to clip along each path in turn."""
        text = "interface bus; logic [47:0] d; endinterface\n"
        self.write("top.sv", text + self.read("top.sv"))
        blocks = f"logic [47:0] link[{len(paths) + 1}]; assign link[0] = {source};\n"
        for i, path in enumerate(paths):
            blocks += (
                f"if (1) begin : path{i} logic [47:0] a, b;\n"
                f"assign a = link[{i}]; assign link[{i + 1}] = b;\n{path}\nend\n"
            )
        self.change(self.instance("clip_inst"), blocks + self.instance("clip_inst"))
        self.connect("clip_inst", "s_axis_tdata", f"link[{len(paths)}]")

    def test_data_paths(self):
        self.route_data(DATA_PATHS.values(), "gain_out_0_tdata")
        self.assert_clean(self.check_top())

    def test_a_fault_is_seen_through_all_of_them(self):
        self.route_data(DATA_PATHS.values(), "{s_axis_tdata[47], gain_out_0_tdata[46:0]}")
        self.expect("top-miswired", "clip", "bit 47 of clip_inst.s_axis_tdata is wired to the top")

    def test_implicit_nets(self):
        self.change("logic gain_out_0_tvalid, gain_out_0_tready;", "")
        self.assert_clean(self.check_top())
        self.assert_clean(self.check("--top", "top.sv"))

    def test_wildcard_connections(self):
        self.change(".aclk(aclk),\n      .aresetn(aresetn),", ".aclk, .*,")
        self.change(
            self.instance("diff_inst"),
            re.sub(r",\s*\.m_axis[^;]*", ", .*)", self.instance("diff_inst")),
        )
        self.write("top.sv", re.sub(r"assign .*diff_out_0.*", "", self.read("top.sv")))
        self.assert_clean(self.check_top())
        self.assert_clean(self.check("--top", "top.sv"))

    def test_parameters_by_position_macro_and_defparam(self):
        self.write("rtl/sizes.svh", "`define LANES 4\n")
        self.change("module distortion (", '`include "sizes.svh"\nmodule distortion #(W = 6) (')
        self.change("#(.WIDTH(12), .LANES(4), .GAIN(3))", "#(2 * W, `LANES, 2'b11)")
        self.change(", .BITS(10)", "")
        self.append("defparam clip_inst.BITS = 'ha;")
        self.assert_clean(self.check_top())

    def test_instance_in_a_generate_block(self):
        clip = self.instance("clip_inst")
        other = clip.replace(".BITS(10)", ".BITS(3)")
        self.change(
            clip, f"generate if (0) begin {other} end else begin : on {clip} end endgenerate"
        )
        self.assert_clean(self.check_top())

    def test_reset_generators_are_not_extra(self):
        self.write(
            "rtl/clocks.sv",
            "module pll (input i, output o, output locked); endmodule\n"
            "module sync (input clk, input d, output q); endmodule\n",
        )
        self.append("pll p (aclk, fast, locked); sync s (aclk, locked, awake);")
        self.append("wire calm = awake && aresetn;")
        self.change("  axis_fork", "  wire fast, locked, awake;\n  axis_fork")
        self.connect("gain_inst", "aresetn", "calm")
        self.assert_clean(self.check_top())

    def test_a_buffer_with_names_of_its_own(self):
        self.write(
            "rtl/store.v",
            "module store (input clk, input [47:0] d, input put, output room,\n"
            "              output [47:0] q, output some, input get); endmodule\n",
        )
        wires = [
            f"{s}_t{w}" for s in ("split_out_1", "diff_in_1") for w in ("data", "valid", "ready")
        ]
        self.change(self.instance("diff_in_1_fifo"), f"store u0 (aclk, {', '.join(wires)});")
        self.assert_clean(self.check_top())
        self.change("diff_in_1_tready);", "1'b1);")
        self.expect("top-miswired", "diff", "does not reach a port of 'u0'")

    def test_a_buffer_at_the_input(self):
        self.hardware("split")["interface"]["data_in_0"]["fifo_depth"] = 2
        self.insert("axis_fifo #(48, 16)", "entry", "split_inst", "s_axis", "samples_out_0")
        self.assert_clean(self.check_top())

    def test_all_in_one_file_as_saved_on_windows(self):
        names = ["include/axis.svh", "sample_pkg.sv", "axis_gain.sv", "axis_clip.sv"]
        parts = [self.read(f"rtl/{name}") for name in [*names, "axis_subtract.sv", "plumbing.sv"]]
        text = "".join([*parts, self.read("top.sv")]).replace('`include "axis.svh"', "")
        self.write("top.sv", "\ufeff" + text.replace("\n", "\r\n"))
        self.assert_clean(self.check("--top", "top.sv"))
        self.assert_clean(self.check_top())
        self.hardware("gain")["dependence_files"] = self.hardware("clip")["dependence_files"] = []
        self.hardware("diff")["dependence_files"] = self.hardware("split")["dependence_files"] = []
        self.assert_clean(self.check("--rtl", "top.sv", "--top", "top.sv"))

    def test_without_the_rtl(self):
        outcome = self.check("--top", "top.sv")
        self.assert_clean(outcome)
        self.assertEqual(outcome.summary["rtl_checked"], 0)
        self.swap(".s_axis_a_", ".s_axis_b_")
        self.assert_only(self.check("--top", "top.sv"), "top-miswired", "diff")
