"""--top: hierarchy, gates, sidebands, clocks and control. A rule with a '?' is a warning."""

import itertools
import random

from support.designs import DesignTest, fifo, instance, ports, wires
from support.harness import covers


class Sound(DesignTest):
    def add_sound_lanes(self):
        self.lane("plain")
        self.lane("buffered", between=("fifo", {}))
        self.lane("sliced", between=("hold", {}))
        self.lane("crossed", between=("crossing", {}), b={"clk": "other_clk"})
        self.lane("low", modules=("add_low", "add_async"))
        self.lane("tied", modules=("scale", "scale"), a={"gain": "4'd3"}, b={"rst": "1'b0"})
        self.lane("masked", b={"s_tlast": "@_tlast && @_tvalid"})
        probes = ", ".join(f".slot_t{wire}(@_t{wire})" for wire in ("data", "valid", "ready"))
        self.rtl += f"""
module offset (input other_clk, enable, {ports("s", True)}, {ports("m", False)});
  logic [15:0] amount;
  always_ff @(posedge other_clk) amount <= 16'(enable);
  assign {{m_tdata, m_tlast, m_tkeep, m_tuser}} = {{s_tdata + amount, s_tlast, s_tkeep, s_tuser}};
  assign m_tvalid = s_tvalid, s_tready = m_tready;
endmodule"""
        setting = {"clk": None, "rst": None, "other_clk": "other_clk", "enable": "enable"}
        self.lane("setting", modules=("add", "offset"), b=setting)
        self.lane("probed", f"vendor_ila @_ila (.clk, {probes});")
        self.lane("ones", b={"s_tkeep": "'1"})
        self.lane(
            "paused", a={"m_tready": "@_tready && enable"}, b={"s_tvalid": "enable & @_tvalid"}
        )
        self.lane("quiet", b={"s_tvalid": "@_tvalid && !rst"})
        self.lane(
            "compared",
            "wire [2:0] @_n = {enable, other_clk, rst};",
            a={"m_tready": "@_tready && @_n == 5"},
            b={"s_tvalid": "@_tvalid && @_n == 5"},
        )
        self.lane("gated", "wire @_clk = clk & enable;", b={"clk": "@_clk"})
        self.lane(
            "looped",
            "always_comb for (int i = 0; i < 2; i++) @_q_tdata[8*i+:8] = @_tdata[8*i+:8];",
            b={"s_tdata": "@_q_tdata"},
        )
        self.header.append("output [7:0] beats")
        self.lane("watched", "counter @_counter (clk, @_tdata, @_tvalid, @_tready, beats);")

    def test_with_a_graph_and_without(self):
        self.add_sound_lanes()
        self.assert_clean(self.check("--require", "wiring,clocks"))
        self.assert_clean(self.check("--require", "wiring,clocks", graph=None))

    def test_nodes_at_any_depth(self):
        links = "".join(wires(f"s{i}") for i in range(2))
        self.rtl += f"""
module inner (input clk, rst, {ports("s", True)}, {ports("m", False)});
  {links}
  {instance("add", "deep_a_inst", "s", "s0")}
  for (genvar i = 0; i < 1; i++) begin : g {instance("fifo", "q", "s0", "s1")} end
  for (genvar i = 1; i < 2; i++) begin : h {instance("add", "u", "s1", "m")} end
endmodule
module outer (input clk, rst, {ports("s", True)}, {ports("m", False)});
  inner both (.*);
endmodule"""
        last = self.add_nodes("deep", a="add", b="add")
        last |= {"instance": "one.both.h[1].u", "interface": {"data_in_0": {"fifo_depth": 4}}}
        self.body = instance("outer", "one", "deep_x", "deep_y")
        self.assert_clean(self.check("--require", "wiring"))
        self.rtl = self.rtl.replace(".s_tvalid(s1_tvalid)", ".s_tvalid(s0_tvalid)")
        for graph in ("graph.json", None):
            words = "one.both.h[1].u.s_tvalid is wired to one.both.deep_a_inst.m_tvalid"
            finding = self.assert_only(self.check(graph=graph), "top-miswired", None, words)
            self.assertEqual(finding["file"], "blocks.sv")

    def test_depths_are_read_against_the_memory(self):
        bare = fifo("bare", "input clk", "clk", "clk").replace("DEPTH = 4", "N = 8")
        self.rtl += bare.replace("DEPTH", "N")
        for name, words in (("in_bytes", "(DEPTH / 2)"), ("in_address_bits", "(1 << DEPTH)")):
            header, body = fifo(name, "input clk", "clk", "clk").split(";", 1)
            self.rtl += f"{header};{body.replace('DEPTH', words)}"
        for lane, module, depth in (
            ("bare", "bare", 8),
            ("vague", "bare", 6),
            ("short", "bare", 9),
            ("bytes", "in_bytes #(16)", 8),
            ("few", "in_bytes #(16)", 16),
            ("bits", "in_address_bits #(3)", 8),
        ):
            self.lane(lane, between=(module, {}))["interface"] = {
                "data_in_0": {"fifo_depth": depth}
            }
        outcome = self.check()
        too_few = {"short": "registers for only 8", "few": "has a depth of 8"}
        self.assert_findings(outcome, {k: ("top-stale-parameter", v) for k, v in too_few.items()})
        self.assertNotIn("bare_b", outcome.unchecked_nodes("depth"))

    def test_a_buffer_with_odd_data_pins_or_none(self):
        odd = fifo("odd_fifo", "input clk", "clk", "clk")
        self.rtl += odd.replace("s_tdata", "word_in").replace("m_tdata", "word_out")
        self.rtl += """
module pause_reg (input clk, rst, s_tvalid, m_tready, output s_tready, m_tvalid);
  assign m_tvalid = s_tvalid && !rst, s_tready = m_tready && !rst;
endmodule"""
        pins = {"s_tdata": None, "m_tdata": None, "word_in": "@_tdata", "word_out": "@_q_tdata"}
        self.lane("odd", between=("odd_fifo", pins))
        payload = ("data", "last", "keep", "user")
        none = {f"{side}_t{wire}": None for side in "sm" for wire in payload}
        direct = {f"s_t{wire}": f"@_t{wire}" for wire in payload}
        hardware = self.lane("none", between=("pause_reg", none), b=direct)
        hardware["interface"] = {"data_in_0": {"fifo_depth": 2}}
        self.assert_findings(self.check(), {"none": ("top-miswired", "none_between.m_tvalid")})

    def test_a_black_box_must_be_declared(self):
        self.lane("boxed", between=("vendor_fifo", {}))
        self.assert_only(self.check(), "not-checked", None, "'vendor_fifo' is not among the RTL")
        self.graph["modules"]["vendor_fifo"] = {"black_box": True}
        self.assert_clean(self.check())
        self.lane("crossed", between=("vendor_fifo", {"m_tready": "1'b1"}))
        self.assert_only(self.check(), "top-tied-off", "crossed_b", "crossed_between.m_tready")


class Broken(DesignTest):
    def assert_found_either_way(self, expected, **in_a_draft):
        self.assert_findings(self.check(), expected)
        drafted = {lane: found for lane, found in (expected | in_a_draft).items() if found}
        self.assert_findings(self.check(graph=None), drafted)

    @covers("top-unfollowed-wire")
    def test_handshakes_and_data(self):
        self.lane("valid", b={"s_tvalid": "!@_tvalid"})
        self.lane("ready", a={"m_tready": "~@_tready"})
        self.lane("never", b={"s_tvalid": "@_tvalid && !@_tready"})
        self.lane("onesided", b={"s_tvalid": "@_tvalid && enable"})
        late = "always_ff @(posedge clk) @_q_tdata <= @_tdata;"
        self.lane("late", late, b={"s_tdata": "@_q_tdata"})
        inline = """assign @_tready = !@_q_tvalid || @_q_tready;
            always_ff @(posedge clk)
              if (@_tready) {@_q_tvalid, @_q_tdata} <= {@_tvalid, @_tdata};"""
        pins = {f"s_t{wire}": f"@_q_t{wire}" for wire in ("data", "valid", "ready")}
        self.lane("inline", inline, b=pins)
        self.lane("masked", b={"s_tdata": "@_tdata ^ 16'(gain)"})
        self.lane("turned", b={"s_tdata": "{@_tdata[7:0], @_tdata[15:8]}"})
        arrays = """logic [7:0] @_up[0:1], @_down[1:0];
            assign @_up[0] = @_tdata[7:0], @_up[1] = @_tdata[15:8], @_down = @_up;"""
        self.lane("arrays", arrays, b={"s_tdata": "{@_down[1], @_down[0]}"})
        self.lane("narrow", "wire [7:0] @_n;", a={"m_tdata": "@_n"}, b={"s_tdata": "@_n"})
        self.lane("fifo", between=("fifo", {"s_tvalid": "1'b1"}))
        self.assert_found_either_way(
            {
                "valid": ("top-miswired", "s_tvalid is the inverse of valid_a_inst.m_tvalid"),
                "ready": ("top-miswired", "m_tready is the inverse of ready_b_inst.s_tready"),
                "never": ("top-miswired", "lets no beat across"),
                "onesided": ("not-checked", "logic that may lose or repeat beats"),
                "late": ("top-miswired", "passes through a register"),
                "inline": ("not-checked", "inline_b_inst.s_tvalid comes through logic"),
                "masked": ("not-checked", "masked_b_inst.s_tdata comes through logic"),
                "turned": ("top-miswired", "its bit 0 is bit 8 there"),
                "arrays": ("top-miswired", "its bit 0 is bit 8 there"),
                "narrow": ("top-tied-off", "a net is too narrow"),
                "fifo": ("top-tied-off", "fifo_between.s_tvalid is tied to 1"),
            },
            onesided=None,
            inline=None,
            masked=None,
            turned=("top-unfollowed-wire?", "another order"),
            arrays=("top-unfollowed-wire?", "another order"),
        )

    def test_sidebands(self):
        self.lane("last", b={"s_tlast": "1'b0"})
        self.lane("open", b={"s_tlast": None})
        self.lane("keep", b={"s_tkeep": "2'b00"})
        self.lane("half", "wire @_one = enable;", b={"s_tkeep": "@_tkeep[0]"})
        self.lane("user", b={"s_tuser": "1'b0"})
        self.lane("swapped", b={"s_tlast": "@_tuser", "s_tuser": "@_tlast"})
        self.lane("round", between=("fifo", {}), b={"s_tuser": "@_tuser"})
        self.lane("dropped", between=("fifo #(.LAST(0))", {}))
        framed = fifo("frame_fifo", "input clk", "clk", "clk")
        self.rtl += framed.replace("written != read", "written != read && word[16]")
        self.lane("framed", between=("frame_fifo", {"s_tlast": "1'b0"}), b={"m_tlast": ""})
        self.header[-1] = self.header[-1].replace(", output logic [0:0] framed_y_tlast", "")
        self.lane("unused", b={"s_tlast": "1'b0", "m_tlast": ""})
        self.body += "assign unused_y_tlast = unused_x_tlast;\n"
        self.assert_found_either_way(
            {
                "last": ("top-tied-off", "last_b_inst.s_tlast is tied to 0"),
                "open": ("top-undriven-input", "open_b_inst.s_tlast"),
                "keep": ("top-tied-off", "marks the bytes as absent"),
                "half": ("top-tied-off", "in its upper bits"),
                "user": ("top-tied-off", "user_b_inst.s_tuser"),
                "swapped": ("top-miswired", "s_tlast is wired to swapped_a_inst.m_tuser"),
                "round": ("top-miswired", "goes round 'round_between'"),
                "dropped": ("top-tied-off", "'dropped_between' does not pass 'last' on"),
                "framed": ("top-tied-off", "framed_between.s_tlast is tied to 0"),
                "unused": ("top-miswired", "'unused_y_tlast' is wired to the top level's"),
            },
            user=("top-tied-off?", "user_b_inst.s_tuser"),
        )

    @covers("top-dead-clock", "top-stuck-reset", "top-reset-polarity", "top-clock-crossing")
    def test_clocks_and_resets(self):
        self.lane("dead", b={"clk": "1'b0"})
        self.lane("swapped", b={"clk": "rst", "rst": "clk"})
        self.lane("held", b={"rst": "1'b1"})
        self.lane("heldlow", modules=("add", "add_async"), b={"clear": "1'b0"})
        self.lane("polarity", modules=("add", "add_low"), b={"reset": "rst"})
        synchroniser = """logic [1:0] @_q;
            always_ff @(posedge clk, posedge rst) if (rst) @_q <= '1; else @_q <= {@_q[0], 1'b0};"""
        self.lane("synced", synchroniser, b={"rst": "@_q[1]"})
        self.lane("backsynced", synchroniser, b={"rst": "!@_q[1]"})
        self.lane("misspelt", b={"rst": "rst | @_clear"}, text="wire @_clear;")
        self.lane("made", "wire @_c; pll @_pll (.i(other_clk), .o(@_c));", b={"clk": "@_c"})
        self.lane("two", b={"clk": "other_clk"})
        self.lane("plainfifo", between=("fifo", {}), b={"clk": "other_clk"})
        self.lane("backwards", between=("crossing", {"left": "other_clk"}), b={"clk": "other_clk"})
        self.lane(
            "divided", "logic @_clk; always_ff @(posedge clk) @_clk <= !@_clk;", b={"clk": "@_clk"}
        )
        self.add_nodes("through", a="add", b="invert", c="add")
        self.body += (
            wires("t0") + wires("t1") + instance("add", "through_a_inst", "through_x", "t0")
        )
        self.body += instance("invert", "through_b_inst", "t0", "t1")
        self.body += instance("add", "through_c_inst", "t1", "through_y", clk="other_clk")
        self.assert_found_either_way(
            {
                "dead": ("top-dead-clock", "tied to a constant"),
                "swapped": ("top-dead-clock", "is wired to a reset"),
                "held": ("top-stuck-reset", "tied to 1"),
                "heldlow": ("top-stuck-reset", "tied to 0"),
                "polarity": ("top-reset-polarity", "polarity_b_inst.reset is in reset while"),
                "backsynced": ("top-reset-polarity?", "the other level during its own reset"),
                "misspelt": ("top-undriven-input", "'misspelt_clear' is not driven"),
                "made": ("top-clock-crossing", "runs on made_pll.o"),
                "two": ("top-clock-crossing", "'two_b_inst' runs on the top level's 'other_clk'"),
                "plainfifo": ("top-clock-crossing", "'plainfifo_between' runs on"),
                "backwards": ("top-clock-crossing", "'backwards_between' runs on"),
                "divided": ("top-clock-crossing?", "divided_clk"),
                "through": ("top-clock-crossing", "'through_a_inst' runs on"),
            }
        )

    def test_control_pins_and_instances(self):
        scales = ("add", "scale")
        self.lane("implicit", modules=scales, b={"gain": "@_gain"})
        self.lane("narrow", modules=scales, b={"gain": "enable"})
        self.lane("open", modules=scales, b={"gain": None})
        self.lane("half", "wire [3:0] @_g; assign @_g[1:0] = 1;", modules=scales, b={"gain": "@_g"})
        self.lane("other", modules=scales, b={"gain": "4'd2"})["tied"] = {"gain": 3}
        self.lane("clipped", between=("limit", {}))
        shallow = self.lane("shallow", between=("hold", {}))
        shallow["interface"] = {"data_in_0": {"fifo_depth": 8}}
        self.assert_findings(
            self.check(),
            {
                "implicit": ("top-undriven-input", "implicit_b_inst.gain is not driven"),
                "narrow": ("top-miswired", "has 4 bits, but its net has only 1"),
                "open": ("top-undriven-input", "open_b_inst.gain"),
                "half": ("top-undriven-input", "bit 2 of"),
                "other": ("top-tied-off", "another value than the graph's 3"),
                "clipped": ("top-extra-instance", "'clipped_between' of 'limit'"),
                "shallow": ("top-stale-parameter", "has registers for only 1"),
            },
        )

    @covers("top-combinational-loop")
    def test_a_loop_through_valid_and_ready(self):
        for name, valid, ready in (
            ("waits_for_ready", "s_tvalid && m_tready", "m_tready"),
            ("waits_for_valid", "s_tvalid", "m_tready && s_tvalid"),
        ):
            self.rtl += f"""
module {name} (input clk, rst, {ports("s", True)}, {ports("m", False)});
  assign {{m_tdata, m_tlast, m_tkeep, m_tuser}} = {{-s_tdata, s_tlast, s_tkeep, s_tuser}};
  always_comb begin m_tvalid = {valid}; s_tready = {ready}; end
endmodule"""
        both = ("waits_for_ready", "waits_for_valid")
        self.lane("loop", modules=both)
        self.lane("cut", modules=both, between=("fifo", {}))
        self.lane("reversed", modules=both[::-1])
        self.assert_found_either_way({"loop": ("top-combinational-loop", "loop_a_inst.m_tvalid")})

    def test_a_waived_fault_hides_no_other(self):
        self.lane("both", b={"s_tvalid": "1'b1", "s_tlast": "@_tuser"})
        self.assert_only(self.check(), "top-tied-off", "both_b", "s_tvalid")
        self.assert_only(self.check("-Wno-top-tied-off"), "top-miswired", "both_b", "s_tlast")


class RandomWiring(DesignTest):
    @staticmethod
    def shuffle(generator, order, source, target):
        """Assignments that put bit order[i] of the source into bit i, in random pieces."""
        cuts = [0, *sorted(generator.sample(range(1, 16), 3)), 16]
        return "".join(
            f"assign {target}[{high - 1}:{low}] = "
            f"{{{', '.join(f'{source}[{order[i]}]' for i in reversed(range(low, high)))}}};"
            for low, high in itertools.pairwise(cuts)
        )

    def test_only_the_order_at_the_end_counts(self):
        generator, expected = random.Random(13), {}
        for number in range(24):
            first, second = (generator.sample(range(16), 16) for _ in range(2))
            undo = [[first[i] for i in second].index(bit) for bit in range(16)]
            if number % 2:
                a, b = generator.sample(range(16), 2)
                undo[a], undo[b] = undo[b], undo[a]
                expected[f"r{number}"] = (
                    "top-miswired",
                    f"its bit {min(a, b)} is bit {max(a, b)} ",
                )
            nets = ("@_tdata", "@_one", "@_two", "@_q_tdata")
            text = "wire [15:0] @_one, @_two;" + "".join(
                self.shuffle(generator, order, *pair)
                for order, pair in zip((first, second, undo), itertools.pairwise(nets), strict=True)
            )
            self.lane(f"r{number}", text, b={"s_tdata": "@_q_tdata"})
        self.assert_findings(self.check(), expected)
