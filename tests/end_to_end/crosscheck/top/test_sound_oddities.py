"""What a draft accepts of unusual wiring, each beside the fault that looks like it."""

from support.designs import DesignTest
from support.harness import check


def block(name, body, bits=8, more=""):
    return f"""
module {name} (input clk, input [{bits - 1}:0] s_data, input s_valid, output s_ready,
    output logic [{bits - 1}:0] m_data, output logic m_valid, input m_ready{more});
  {body}
endmodule"""


def registered(data, ready="m_ready"):
    return f"""assign s_ready = {ready};
  always_ff @(posedge clk) if (s_ready) {{m_valid, m_data}} <= {{s_valid, {data}}};"""


USER = "always_ff @(posedge clk) m_user <= s_user + 1;"
BLOCKS = "".join(
    [
        block("add", registered("s_data + 8'd1")),
        block("eager", registered("s_data + 8'd1", "1")),
        block("tap", "assign {m_data, m_valid, s_ready} = {~s_data, s_valid, m_ready};"),
        block("hold", registered("s_data"), 16),
        block("square", registered("s_data * s_data"), 16),
        block("boxed", "vendor ip (clk, s_data, s_valid, s_ready, m_data, m_valid, m_ready);", 16),
        block("tag", registered("~s_data") + USER, 8, ", input s_user, output logic m_user"),
        block(
            "tags",
            registered("~s_data") + USER,
            8,
            ", input [8:0] s_user, output logic [8:0] m_user",
        ),
    ]
)


class SoundOddities(DesignTest):
    def run_lanes(self, **lanes):
        """Each lane is a chain of (module, changed pins) from @x to @y, by way of @1, @2, ..."""
        header, body = "input clk", ""
        for lane, chain in lanes.items():
            header += ", input [7:0] @x_data, input @x_valid, output @x_ready, input @flag"
            header += ", output [7:0] @y_data, output @y_valid, input @y_ready, output [8:0] @out"
            streams = ["@x", *(f"@{i}" for i in range(1, len(chain))), "@y"]
            body += "wire @user;"
            body += "".join(
                f"wire [7:0] {s}_data; wire {s}_valid, {s}_ready;" for s in streams[1:-1]
            )
            for i, (module, changes) in enumerate(chain):
                ends = zip("sm", streams[i : i + 2], strict=True)
                pins = {f"{p}_{w}": f"{s}_{w}" for p, s in ends for w in ("data", "valid", "ready")}
                given = "".join(f", .{pin}({net})" for pin, net in (pins | changes).items())
                body += f"{module} @b{i} (.clk{given});\n"
            header, body = header.replace("@", lane + "_"), body.replace("@", lane + "_")
        self.write("top.sv", f"{BLOCKS}\nmodule top ({header});\n{body}endmodule\n")
        return check("--top", "top.sv", cwd=self.folder)

    def lanes_with(self, outcome, severity):
        found = [f for f in outcome.findings if f["severity"] == severity]
        return {f["nodes"][0].split("_")[0] for f in found}

    def test_wiring(self):
        add = ("add", {})
        tag = ("tag", {"s_user": "@flag", "m_user": "@user"})
        outcome = self.run_lanes(
            tapped=[("add", {"m_ready": "@y_ready"}), ("tap", {"s_ready": ""})],
            skipped=[("add", {"m_ready": "!@y_ready"}), ("tap", {"s_ready": ""})],
            ignored=[("eager", {"m_ready": ""}), add],
            needed=[("add", {"m_ready": ""}), add],
            held=[add, ("hold", {}), add],
            boxed=[add, ("boxed", {}), add],
            squared=[add, ("square", {}), add],
            packed=[tag, ("tags", {"s_user": "{@user, @1_data}", "m_user": "@out"})],
            lost=[tag, ("tags", {"s_user": "{@flag, @1_data}", "m_user": "@out"})],
        )
        self.assertEqual(
            self.lanes_with(outcome, "error"), {"skipped", "needed", "squared", "lost"}
        )
        warned = self.lanes_with(outcome, "warning")
        self.assertIn("ignored", warned)
        self.assertFalse(warned & {"tapped", "packed"})
        self.assertIn("boxed_b2", outcome.unchecked_nodes("wiring"))

    def test_a_ready_that_is_tied_high_beyond_the_reader(self):
        outcome = self.run_lanes(
            p=[("add", {"m_ready": "1'b1"}), ("tap", {"s_ready": ""}), ("eager", {})]
        )
        self.assertEqual(self.lanes_with(outcome, "error"), set())

    def run_inner(self, body):
        self.write("inner.sv", block("inner", registered("s_data + 8'd1") + body))
        self.write(
            "top.sv",
            """module top (input clk, input [7:0] x_data, input x_valid, output x_ready,
                           output [7:0] y_data, output y_valid, input y_ready);
  wire [7:0] d; wire v, r;
  inner a (.clk, .s_data(x_data), .s_valid(x_valid), .s_ready(x_ready),
           .m_data(d), .m_valid(v), .m_ready(r));
  inner b (.clk, .s_data(d), .s_valid(v), .s_ready(r),
           .m_data(y_data), .m_valid(y_valid), .m_ready(y_ready));
endmodule""",
        )
        return check("--rtl", "inner.sv", "--top", "top.sv", cwd=self.folder)

    def test_an_interface_with_no_source_is_named(self):
        (finding,) = self.run_inner("lost_if #(8) bus (clk); vendor ip (.port(bus));").findings
        self.assertIn("interface: 'lost_if'", finding["message"])
        self.assertIn("--rtl", finding["help"])

    def test_a_limit_of_verilator_is_not_called_a_fault(self):
        outcome = self.run_inner("wire p, q; tranif1 t (p, q, clk);")
        self.assertEqual(outcome.findings, [])
        self.assertEqual(set(outcome.unchecked_nodes("rtl")), {"a", "b"})

    def test_with_a_graph_that_limit_does_not_pass(self):
        self.write("odd.sv", "module odd (input a); wire p, q; tranif1 t (p, q, a); endmodule")
        self.lane("p", "odd @_odd (clk);")
        outcome = self.check("--rtl", "odd.sv", "--no-measure")
        self.assert_only(outcome, "not-checked", None, "Verilator cannot elaborate 'odd'")

    def test_one_modules_macro_does_not_break_another(self):
        (self.folder / "rtl").mkdir()
        self.write("rtl/inner.sv", "`define DEBUG\n" + block("inner", "late u (.*);"))
        broken = "\n`ifdef DEBUG\n assign = ;\n`endif\n"
        self.write("rtl/late.sv", block("late", registered("s_data + 8'd1") + broken))
        self.write("top.sv", block("top", "inner a (.*);"))
        outcome = check("--rtl", "rtl", "--top", "top.sv", cwd=self.folder)
        self.assertEqual((outcome.findings, outcome.summary["rtl_checked"]), ([], 1))
        self.assertEqual(
            check("--rtl", "rtl", "-DDEBUG", "--top", "top.sv", cwd=self.folder).status, 1
        )

    def test_an_error_below_two_instances_is_reported_once(self):
        outcome = self.run_inner("wire w = s_data[0+:s_valid];")
        self.assertEqual([f["rule"] for f in outcome.findings], ["top-elaboration"])

    def test_a_missing_include_names_the_option(self):
        self.write("top.sv", '`include "inc/lost.svh"\nmodule top (input a);\nendmodule\n')
        (finding,) = check("--top", "top.sv", cwd=self.folder).findings
        self.assertIn("-I", finding["help"])

    def test_a_black_box_that_is_connected_with_a_wildcard(self):
        outcome = self.run_inner("vendor ip (.clock(clk), .*);")
        self.assertEqual(outcome.findings, [])
        self.assertEqual(set(outcome.unchecked_nodes("rtl")), {"a", "b"})

    def test_a_rejected_module_that_leaves_no_streams_is_named(self):
        self.write("inner.sv", block("inner", "assign = ;"))
        self.write("top.sv", block("top", "inner a (.*);"))
        (finding,) = check("--rtl", "inner.sv", "--top", "top.sv", cwd=self.folder).findings
        self.assertIn("syntax error", finding["message"])
