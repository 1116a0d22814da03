"""The real top level under the test bench, in `check` and in `sim`."""

import json
import struct

from support.harness import GateTest, hwgate
from support.real_designs import BLOCKS, Design, Stream, assigned, instance

BEATS = 8
RAMP = """module ramp(input clk, rst, output reg [7:0] m_tdata, output m_tvalid, input m_tready);
  assign m_tvalid = !rst;
  always @(posedge clk) m_tdata <= rst ? 0 : m_tdata + m_tready;
endmodule
"""


def residual(**queue):
    design = Design()
    long, short = design.fork("split", design.input("x", BEATS))
    short.queue, short.stated_depth = queue, BEATS - 1
    design.outputs["y"] = design.join("sum", design.add("frame", "batch", long, N=BEATS), short)
    return design


def npy(values, shape, kind="<f4", is_fortran=False):
    header = f"{{'descr': '{kind}', 'fortran_order': {is_fortran}, 'shape': {shape}, }}\n".encode()
    code = {"f4": "f", "i8": "q", "f2": "e"}[kind[1:]]
    return (
        b"\x93NUMPY\1\0"
        + struct.pack("<H", len(header))
        + header
        + struct.pack(f"{kind[0]}{len(values)}{code}", *values)
    )


class TopTest(GateTest):
    def run_on(self, command, design, *args, edit=lambda text: text, modules=None):
        self.write("g.json", json.dumps(json.loads(design.graph()) | {"modules": modules or {}}))
        self.write("top.v", edit(design.top()))
        return hwgate(
            command,
            "g.json",
            "--rtl",
            BLOCKS,
            "--top=top.v",
            "--format=json",
            *args,
            cwd=self.folder,
            measures=True,
        )


class Check(TopTest):
    def test_a_buffer_holds_what_is_measured(self):
        outcome = self.run_on("check", residual(SIZE=28, UNIT=4))
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked, [])
        short = residual(SIZE=6)
        short.blocks[-1].inputs["b"].stated_depth = 6
        self.assert_only(self.run_on("check", short), "deadlock", "sum", "by 1 beat")

    def test_an_endless_source_and_a_buffer_of_whole_frames_at_an_output(self):
        self.write("ramp.v", RAMP)
        design = Design()
        design.outputs["z"] = design.add("ramp", "ramp", Stream("none", 0, BEATS))
        design.blocks[0].inputs = {}
        design.outputs["y"] = design.add("first", "stage", design.input("x", 32))
        wires = "\n".join(assigned("y", "first_0"))
        buffer = instance("queue", {"SIZE": 32, "GATHER": 32}, "whole", s="first_0", m="y")
        outcome = self.run_on(
            "check", design, "--rtl=ramp.v", edit=lambda text: text.replace(wires, buffer)
        )
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked, [])

    def test_the_run_judges_logic_on_a_stream(self):
        def paused(ready):
            return lambda text: text.replace(
                "y_tvalid = sum_0_tvalid;\nassign sum_0_tready = y_tready;",
                f"y_tvalid = sum_0_tvalid && turn, sum_0_tready = {ready};"
                " reg turn; always @(posedge clk) turn <= !rst && (!turn || !y_tready);",
            )

        sound = self.run_on("check", residual(SIZE=8), edit=paused("y_tready && turn"))
        self.assert_clean(sound)
        self.assertEqual(sound.unchecked, [])
        self.assertEqual(
            self.run_on("check", residual(SIZE=8), edit=paused("y_tready || !turn")).status, 1
        )

    def test_a_late_reset_is_awaited_and_data_is_compared_across_logic(self):
        def edit(text):
            logic = """reg [9:0] age = 0; wire rst = !age[9];
                always @(posedge clk) age <= age + rst;
                reg full; reg [3:0] word; assign y_tdata = word, y_tvalid = full;
                assign sum_0_tready = !full || y_tready;
                always @(posedge clk)
                  if (rst) full <= 0;
                  else if (sum_0_tready) {full, word} <= {sum_0_tvalid, sum_0_tdata[3:0]};"""
            return text.replace("input rst, ", "").replace("\n".join(assigned("y", "sum_0")), logic)

        outcome = self.run_on("check", residual(SIZE=8), edit=edit)
        self.assertEqual(outcome.brief, [("warning", "top-miswired", ["y", "sum"])])
        self.assertIn("changes the data", outcome.findings[0]["message"])


class Sim(TopTest):
    def test_figures_and_a_waveform(self):
        outcome = self.run_on("sim", residual(SIZE=12), "--frames=6", "--trace=top.vcd")
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked, [])
        figures = json.loads(outcome.stdout)
        self.assertEqual((figures["frames"], figures["cycles_per_frame"]), (6, 2 * BEATS))
        self.assertEqual(
            [(e["depth"], e["peak"]) for e in figures["edges"] if e["depth"]], [(12, BEATS)]
        )
        self.assertIn("split_1_fifo", (self.folder / "top.vcd").read_text())

    def test_a_hang_names_the_join_and_its_edges(self):
        outcome = self.run_on("sim", residual(SIZE=24, UNIT=4))
        (hang,) = (f for f in outcome.findings if f["rule"] == "rtl-hang")
        self.assertRegex(
            hang["message"],
            "join 'sum' .* empty edge from 'frame' .* 'split' to 'data_in_1' of 'sum' is full",
        )
        self.assertFalse(json.loads(outcome.stdout)["completed"])


class Frames(TopTest):
    def test_the_first_element_that_differs_is_named(self):
        design, given = residual(SIZE=8), list(range(10, 10 + 2 * BEATS))
        doubled = [2 * value for value in given]
        self.write("x.npy", npy(given, (2, 1, BEATS)))
        self.write(
            "y.npy",
            npy(
                [doubled[f * BEATS + i] for i in range(BEATS) for f in range(2)],
                (2, BEATS),
                ">i8",
                True,
            ),
        )
        self.assert_clean(self.run_on("sim", design, "--input=x=x.npy", "--expect=y=y.npy"))
        self.write("y.npy", npy([*doubled[:11], 7, 7, *doubled[13:]], (2 * BEATS,), "<f2"))
        outcome = self.run_on("sim", design, "--input=x.npy", "--expect=y.npy")
        self.assert_only(
            outcome, "wrong-result", "y", "element [0, 3] of frame 1 of 'y' is 42, but y.npy has 7"
        )

        def with_offset(text):
            return text.replace("input clk,", "input clk, input [7:0] offset,").replace(
                "y_tdata = sum_0_tdata", "y_tdata = sum_0_tdata ^ (offset - 5)"
            )

        tied = {"top": {"tied": {"offset": 5}}}
        self.write("y.npy", npy(doubled, (2, BEATS)))
        self.assert_clean(
            self.run_on(
                "sim", design, "--input=x.npy", "--expect=y.npy", edit=with_offset, modules=tied
            )
        )

        for content, cause in [
            (npy([0.5] * BEATS, (BEATS,)), "is 0.5, which ufixed<8,0> cannot hold"),
            (npy([256] * BEATS, (BEATS,)), "is 256"),
            (npy([1] * 12, (12,)), "not whole frames"),
            (npy([1] * 16, (BEATS, 2)), "not whole frames"),
            (npy([1] * BEATS, (BEATS,))[:-1], "cut short"),
            (npy([], (1,)).replace(b"<f4", b"<U4"), "'<U4'"),
            (b"PK\3\4 an archive", "numpy.save"),
        ]:
            self.write("bad.npy", content)
            outcome = self.run_on("sim", design, "--input=x=bad.npy")
            self.assertEqual(outcome.status, 2)
            self.assertRegex(outcome.stderr, "bad.npy: ")
            self.assertIn(cause, outcome.stderr)
        self.assertIn("give --input", self.run_on("sim", design, "--expect=y=y.npy").stderr)


CROSSING = """
module handover #(parameter type word = logic) (input s_clk, m_clk, rst,
    input word s_tdata, input s_tvalid, output s_tready,
    output var word m_tdata, output m_tvalid, input m_tready);
  reg put, got;
  reg [1:0] put_seen, got_seen;
  assign s_tready = put == got_seen[1], m_tvalid = got != put_seen[1];
  always @(posedge s_clk) begin
    if (s_tvalid && s_tready) m_tdata <= s_tdata;
    {put, got_seen} <= rst ? 0 : {put ^ (s_tvalid && s_tready), got_seen[0], got};
  end
  always @(posedge m_clk)
    {got, put_seen} <= rst ? 0 : {got ^ (m_tvalid && m_tready), put_seen[0], put};
endmodule
"""


class Clocks(TopTest):
    def test_a_crossing_whose_word_is_a_type_parameter(self):
        design = Design()
        first = design.add("first", "stage", design.input("x", BEATS))
        first.queue = {"SIZE": 1}
        design.outputs["y"] = design.add("second", "stage", first)
        changes = {
            "input clk,": "input clk, input slow_clk,",
            "queue #(.SIZE(1))": "handover #(.word(logic [7:0]))",
            "first_0_fifo (.clk(clk)": "first_0_fifo (.s_clk(clk), .m_clk(slow_clk)",
            "second_inst (.clk(clk)": "second_inst (.clk(slow_clk)",
        }

        def edit(text):
            for old, new in changes.items():
                text = text.replace(old, new)
            return text + CROSSING

        outcome = self.run_on("check", design, edit=edit)
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked, [])
