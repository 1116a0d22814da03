"""hwgate draft, and checking with no graph."""

from support.designs import WIRES, DesignTest, beat, instance, ports, stage, wires
from support.harness import check, hwgate

INTERFACES = """
interface bus #(W = 8);
  logic [W-1:0] tdata; logic tvalid, tready;
  modport src(output tdata, tvalid, input tready);
  modport snk(input tdata, tvalid, output tready);
endinterface
module copy #(N = 1) (input clk, bus.snk s, bus.src m[N]);
  logic [N-1:0] sent, ready;
  for (genvar i = 0; i < N; i++)
    assign m[i].tdata = s.tdata, m[i].tvalid = s.tvalid && !sent[i], ready[i] = m[i].tready;
  assign s.tready = &(sent | ready);
  always_ff @(posedge clk) sent <= s.tvalid && !s.tready ? sent | ready : 0;
endmodule
module sync #(N = 1) (input [N-1:0] valid_i, output [N-1:0] ready_o, output valid_o, input ready_i);
  assign valid_o = &valid_i, ready_o = {N{valid_o && ready_i}};
endmodule
"""
FORK_AND_JOIN = """
module top (input clk, input [11:0] x, input x_valid, output x_ready,
            output [11:0] y, output y_valid, input y_ready);
  bus #(.W(12)) in (), arm[2] ();
  assign in.tdata = x, in.tvalid = x_valid, x_ready = in.tready;
  copy #(.N(2)) split (clk, in, arm);
  sync #(.N(2)) meet ({arm[1].tvalid, arm[0].tvalid}, {arm[1].tready, arm[0].tready},
                      y_valid, y_ready);
  assign y = arm[0].tdata + arm[1].tdata;
endmodule
"""


class Draft(DesignTest):
    def draft(self, *options, top="top.sv"):
        return hwgate("draft", "--rtl", "blocks.sv", "--top", top, *options, cwd=self.folder)

    def test_it_has_the_nodes_the_parameters_and_the_buffers(self):
        self.lane("p", between=("fifo #(.DEPTH(8))", {}))
        self.write_design()
        self.assertEqual(self.draft("-o", "draft.yaml").status, 0)
        text = (self.folder / "draft.yaml").read_text()
        self.assertEqual(text.count("{protocol: axis, port: s}"), 1, text)
        self.assertIn("args: {data_in_0: {from: p_a}}", text)
        self.assertIn("interface: {data_in_0: {fifo_depth: 8}}", text)
        self.assertNotIn("p_between", text)

        outcome = self.check(graph="draft.yaml")
        self.assert_clean(outcome)
        self.assertEqual(outcome.summary["rtl_checked"], 2)
        self.assertIn("p_b", outcome.unchecked_nodes("shapes"))
        self.assertIn("draft: true", hwgate("convert", "draft.yaml", cwd=self.folder).stdout)
        self.body = self.body.replace("DEPTH(8)", "DEPTH(2)")
        self.assert_only(self.check(graph="draft.yaml"), "top-stale-parameter", "p_b", "depth of 2")

    def test_a_fifo_with_no_parameter_and_one_with_its_state_in_a_structure(self):
        self.rtl += f"""
module bundled_fifo (input clk, rst, {ports("s", True)}, {ports("m", False)});
  struct packed {{logic [19:0] word; logic [1:0] count;}} now, next;
  assign {beat("m")} = now.word, m_tvalid = now.count != 0, s_tready = now.count == 0;
  always_comb begin
    next = now;
    if (s_tready) next.word = {beat("s")};
    next.count = now.count + 2'(s_tvalid && s_tready) - 2'(m_tvalid && m_tready);
  end
  always_ff @(posedge clk) now <= rst ? 0 : next;
endmodule"""
        self.rtl = self.rtl.replace("DEPTH", "WORDS")
        self.lane("p", between=("fifo", {}))
        self.lane("q", between=("bundled_fifo", {}))
        self.write_design()
        self.assert_clean(self.check())
        text = self.draft().stdout
        self.assertIn("interface: {data_in_0: {fifo_depth: 4}}", text)
        self.assertNotIn("between", text)

    def test_interfaces_and_a_join_with_no_data_pins(self):
        self.write("blocks.sv", INTERFACES + FORK_AND_JOIN)
        text = self.draft(top="top").stdout
        self.assertIn("verilog_parameters: {N: 2}", text.replace('"', "").replace("'", ""))
        self.assertRegex(text, r"data_out_1: \{protocol: axis, port: .m\[1\]., parameters: \{W: 12")
        self.assertRegex(text, r"data_in_1: \{port: none, valid: .valid_i\[1\].")
        options = ("--rtl", "blocks.sv", "--top", "top", "--require", "wiring")
        self.assert_clean(check(*options, cwd=self.folder))
        crossed = FORK_AND_JOIN.replace("1].tready, arm[0].tready", "0].tready, arm[1].tready")
        self.write("blocks.sv", INTERFACES + crossed)
        self.assert_only(check(*options, cwd=self.folder), "top-miswired", "meet", "ready_o[")

    def test_a_black_box_between_interfaces(self):
        self.write("blocks.sv", INTERFACES)
        boxed = FORK_AND_JOIN.replace("in (),", "in (), q (),").replace(
            "copy #(.N(2)) split (clk, in,",
            "vhdl u (.clk, .s(in), .m(q));\ncopy #(2) split (clk, q,",
        )
        options = ("--rtl", "blocks.sv", "--top", "top.sv", "--require", "wiring")
        self.write("top.sv", boxed)
        self.assert_clean(check(*options, cwd=self.folder))
        self.write("top.sv", boxed.replace("x_ready = in.tready", "x_ready = 1"))
        self.assert_only(check(*options, cwd=self.folder), "top-tied-off", "u", "u.s.tready")

    def test_a_black_box_in_a_sub_block_with_vectors_of_streams(self):
        both = {f"m_t{wire}": f"{{q_t{wire}, p_t{wire}}}" for wire in WIRES}
        self.rtl += f"""
module inner (input clk, rst, {ports("s", True)}, {ports("m", False)}, {ports("n", False)});
  {wires("p")} {wires("q")}
  {instance("vendor_fork", "split", "s", "", rst=None, rst_n="~rst", **both)}
  {instance("add", "one", "p", "m")} {instance("add", "two", "q", "n")}
endmodule"""
        self.header += [ports("s", True), ports("m", False), ports("n", False)]
        self.body = "inner u (.*);\n"
        self.assert_clean(self.check("--require", "wiring,clocks", graph=None))
        self.rtl = self.rtl.replace("{q_tdata, p_tdata}", "{p_tdata, q_tdata}")
        self.assert_only(self.check(graph=None), "top-miswired", "u_split", "split.m_tdata")

    def test_directions_that_are_only_guessed_give_no_error(self):
        self.body = """wire v, r, s, t;
            gate j (.out_valid(v), .out_ready(r));
            layer u (.in_valid(v), .in_ready(r), .weight_valid(v), .weight_ready(s));
            layer w (.in_valid(v), .in_ready(t), .weight_valid(v), .weight_ready());"""
        outcome = self.check(graph=None)
        self.assertEqual((outcome.status, outcome.stderr), (0, ""), outcome.stdout)
        self.assertEqual(outcome.unchecked_nodes("rtl"), ["j", "u", "w"])

    def test_a_writer_that_cannot_wait(self):
        design = """
module adc (input clk, output logic [7:0] m_data, output m_valid);
  assign m_valid = 1; always_ff @(posedge clk) m_data <= m_data + 1;
endmodule
module total (input clk, en, input [7:0] s_data, input s_valid, output s_ready, output int sum);
  assign s_ready = READY; always_ff @(posedge clk) if (s_valid && s_ready) sum <= sum + 32'(s_data);
endmodule
module top (input clk, en, output int sum);
  wire [7:0] data; wire valid;
  adc a (clk, data, valid); total b (clk, en, data, valid, , sum);
endmodule"""
        self.write("top.sv", design.replace("READY", "1"))
        self.assert_clean(check("--top", "top.sv", cwd=self.folder))
        self.write("top.sv", design.replace("READY", "en"))
        outcome = check("--top", "top.sv", cwd=self.folder)
        self.assert_only(outcome, "cannot-wait", "a", severity="warning")

    def test_each_kind_of_parameter(self):
        declared = """type T = logic, int N = 1, M = N + 1, string S = "", P = "a", real R = 0,
            int L[2] = '{0, 0}, logic [47:0] H = 0, logic [31:0] U = 0"""
        given = """.T(logic [11:0]), .N(-2), .S("4"), .P("fast"), .R(0.5), .L('{3, 4}), .H(-1)"""
        given += ", .U(32'h80000000)"
        self.write(
            "blocks.sv",
            f"""module block #({declared}) (input T x, input x_valid, output T y, output y_valid);
              assign y = -x, y_valid = x_valid;
            endmodule
            module top (input [11:0] x, input x_valid, output [11:0] y, output y_valid);
              block #({given}) u (.*);
            endmodule""",
        )
        text = " ".join(self.draft(top="top").stdout.replace('"', "").replace("'", "").split())
        self.assertIn("{T: logic [11:0], N: -2, S: 4, P: fast, R: 0.5, L: [3, 4], H: ", text)
        self.assertIn("U: 32h80000000", text)
        self.assertIn("{port: x, valid: x_valid, ready: none}", text)
        self.assert_clean(check("--rtl", "blocks.sv", "--top", "top", cwd=self.folder))

    def test_a_width_that_is_not_passed_down(self):
        narrow = "wire [31:0] wide = {2{s_tdata}};" + instance(
            "add", "inner", "s", "m", s_tdata="wide"
        )
        self.rtl += f"""
module wrapper (input clk, rst, {ports("s", True)}, {ports("m", False)}); {narrow} endmodule"""
        self.lane("p", modules=("add", "wrapper"))
        words = "p_b_inst.inner.s_tdata has 16 bits, but is given 32"
        self.assert_only(self.check(graph=None), "top-miswired", "p_b", words, "warning")

    def test_lanes_in_step_and_oversized_nets_stay_within_their_block(self):
        self.rtl += f"""
module lanes #(APART = 0) (input clk, rst, {ports("s", True)}, {ports("m", False)});
  wire [1:0] ready, valid; wire [15:0] data[2]; wire [31:0] roomy = 32'(s_tdata);
  for (genvar i = 0; i < 2; i++)
    add u (.clk, .rst, .s_tdata(roomy), .s_tvalid, .s_tready(ready[i]), .m_tdata(data[i]),
           .m_tvalid(valid[i]), .m_tready(APART && i ? clk : m_tready));
  assign s_tready = ready[0], m_tvalid = valid[0], m_tdata = data[0] + data[1];
  assign m_tlast = 1, m_tkeep = 3, m_tuser = 0;
endmodule"""
        self.lane("p", modules=("lanes", "add"))
        self.assert_clean(self.check(graph=None))
        self.rtl = self.rtl.replace("APART = 0", "APART = 1")
        self.assertIn("p_a_inst.genblk1[1].u", str(self.check(graph=None).findings))

    def test_what_sound_designs_do_and_the_faults_that_resemble_it(self):
        self.rtl += stage("deaf", "input rst", "-s_tdata").replace("!m_tvalid || m_tready", "1")
        self.rtl += stage("sized", "input rst, output m_tuser_size, size", "-s_tdata")
        self.rtl += stage("wide", "input rst", "s_tdata[15:0] + s_tdata[17:2]").replace(
            "[15:0] s_tdata", "[17:0] s_tdata"
        )
        self.rtl += stage("taker", "input rst", "-s_tdata").replace("_tready", "_taccept")
        tied = {"m_tready": "1'b1"}
        self.lane("deaf", a=tied, modules=("deaf", "add"))
        self.lane("slice", a=tied | {"s_tready": ""}, modules=("hold", "add"))
        self.lane("waits", a=tied, modules=("hold", "add"))
        for lane, pin in (("field", "m_tuser_size"), ("other", "size")):
            self.lane(lane, "wire @_n;", {pin: "@_n"}, {"s_tuser": "@_n"}, ("sized", "add"))
        for lane, low in (("sign", "@_tdata[7], @_tdata[7:0]"), ("overlap", "@_tdata[9:1]")):
            data = f"{{@_tdata[15], @_tdata[15:8], {low}}}"
            self.lane(lane, b={"s_tdata": data}, modules=("add", "wide"))
        pins = {"s_tready": None, "m_tready": None, "s_taccept": "@_x_tready", "m_taccept": "1'b1"}
        self.lane("accept", a=pins, modules=("taker", "add"))
        self.body += "assign slice_x_tready = 1;"
        self.assert_findings(
            self.check(graph=None),
            {
                "deaf": ("top-tied-off?", "m_tready is tied to 1"),
                "slice": ("top-tied-off?", "is tied to 1") * 2,
                "waits": ("top-tied-off", "m_tready is tied to 1"),
                "other": ("top-miswired", "other_a_inst.size"),
                "overlap": ("top-unfollowed-wire?", "another order"),
                "accept": ("top-tied-off", "m_taccept is tied to 1"),
            },
        )

    def test_a_value_that_is_sampled_on_a_strobe(self):
        design = """
module source (input clk, output logic [7:0] m_data, output logic m_valid, input m_ready,
               input s_valid, output s_ready);
  assign s_ready = m_ready; always_ff @(posedge clk) {m_data, m_valid} <= {m_data + 8'd1, s_valid};
endmodule
module timer (input clk, output logic now, m_valid, input m_ready);
  always_ff @(posedge clk) {now, m_valid} <= {!now, m_ready};
endmodule
module latest (input clk, input [7:0] s_data, input s_valid, output logic [7:0] kept);
  always_ff @(posedge clk) if (s_valid) kept <= s_data;
endmodule
module top (input clk, output [7:0] kept);
  wire [7:0] data; wire now, valid, ready;
  timer t (clk, now, valid, ready); source a (clk, data, , 1'b1, valid, ready);
  latest b (clk, data, now, kept);
endmodule"""
        self.write("top.sv", design)
        outcome = check("--top", "top.sv", cwd=self.folder)
        self.assert_only(outcome, "top-miswired", "b", "t.now", "warning")

    def test_a_clock_that_a_model_makes(self):
        clock = "logic @_clk; initial begin @_clk = 1; forever #5 @_clk = ~@_clk; end"
        self.lane("p", clock, {"clk": "@_clk"}, {"clk": "@_clk"})
        self.assert_clean(self.check(graph=None))

    def test_an_error_beside_an_interface_is_the_users_own(self):
        self.write("blocks.sv", INTERFACES.replace("logic tvalid,", "logic [lost:0] tvalid,"))
        self.write("top.sv", FORK_AND_JOIN.replace("in (), arm", "in (); bus #(.W(12)) arm"))
        self.assert_refused(self.draft(), "blocks.sv:3", "lost")

    def test_a_loop_is_still_checked(self):
        self.body = "".join(f"logic [15:0] {s}_tdata; wire [1:0] {s}_tkeep;" for s in "pq")
        self.body += instance("add", "a", "p", "q") + instance("fifo", "b", "q", "p")
        self.header.append("output [15:0] seen")
        self.body += "assign seen = p_tdata;\n"
        self.assert_clean(self.check(graph=None))
        for stream in "pq":
            body = self.body
            self.body = body.replace(f".s_tvalid({stream}_tvalid)", f".s_tvalid(!{stream}_tvalid)")
            self.assert_only(self.check(graph=None), "top-miswired", "a", "inverse")
            self.body = body

    def test_refusals(self):
        self.write_design()
        self.assert_refused(self.draft(), "top.sv", "named like a stream's")
        self.assert_refused(self.draft("-o", "top.sv"), "is an input")
        self.assert_refused(hwgate("draft"), "needs --top")
        self.write("top.sv", "module top (input a);\nassign = ;\nendmodule\n")
        self.assert_refused(self.draft(), "top.sv:2", "syntax error")
        self.assert_only(
            check("--top", "top.sv", cwd=self.folder), "top-elaboration", None, "syntax"
        )
