"""Each module alone under the test bench. A graph has many, since they then share one build."""

import json
import os
import tempfile

from support import blocks
from support.harness import GateTest, check, hwgate
from support.real_designs import BLOCKS, Design, run_in_icarus

CORRUPTS, BEATS = "rtl-stall-corruption", 8
# The module, what is given to Design.add, and the rule that it breaks.
BLOCK_ROWS = {
    "stage": ("stage", {}, None),
    "batch": ("batch", {"N": 8}, None),
    "deep": ("queue", {"SIZE": 700, "op": "fifo"}, None),
    "slow": ("pipeline", {"N": 300}, None),
    "total": ("total", {"N": 4, "beats": 2}, None),
    "repeater": ("repeater", {"N": 3, "beats": 24}, None),
    "overwrites": ("stage", {"FAULT": "overwrites"}, CORRUPTS),
    "samples": ("stage", {"FAULT": "samples"}, CORRUPTS),
    "overflows": ("queue", {"SIZE": 5, "FAULT": "overflows"}, CORRUPTS),
    "repeats": ("stage", {"FAULT": "repeats"}, CORRUPTS),
    "miscounts": ("total", {"N": 4, "beats": 4}, "rtl-beat-count"),
    "too_long": ("batch", {"N": 64}, "rtl-beat-count"),
    "never_fills": ("queue", {"SIZE": 4, "GATHER": 8}, "rtl-hang"),
    "late_hang": ("batch", {"N": 8, "FRAMES": 40}, "rtl-hang"),
}
# Random frames and stalls from another bench do not show these.
SUBTLE_ROWS = {
    "deep_overflow": ("queue", {"SIZE": 900, "FAULT": "overflows"}, CORRUPTS),
    "narrow": ("queue", {"FAULT": "narrow", "op": "fifo"}, "rtl-not-a-copy"),
    "filters": ("stage", {"FAULT": "filters"}, None),
    "stamps": ("stage", {"FAULT": "stamps"}, None),
}


def side_by_side(rows):
    design = Design()
    for name, (module, arguments, _) in rows.items():
        design.outputs[f"{name}_y"] = design.add(
            f"{name}_n", module, design.input(f"{name}_x", BEATS), **arguments
        )
    return design


def reasons(outcome, kind="handshake"):
    return {
        node: e["reason"] for e in outcome.unchecked if e["check"] == kind for node in e["nodes"]
    }


class Blocks(GateTest):
    def measure(self, design, *args):
        return check("--rtl", BLOCKS, self.write("g.json", design.graph()), *args, measures=True)

    def test_each_fault_is_one_error_and_icarus_agrees(self):
        rows = BLOCK_ROWS | SUBTLE_ROWS
        outcome = self.measure(side_by_side(rows))
        self.assertCountEqual(
            outcome.brief,
            [("error", rule, [f"{name}_n"]) for name, (_, _, rule) in rows.items() if rule],
        )
        for finding in outcome.findings:
            self.assertRegex(finding["help"], rf"at cycle \d+ .* --trace {finding['nodes'][0]}=")
        self.assertIn("depends on its data", reasons(outcome)["filters_n"])
        self.assertIn("depends on the time", reasons(outcome)["stamps_n"])
        self.assertNotIn("slow_n", reasons(outcome))

        design, frames = side_by_side(BLOCK_ROWS), 45
        free, busy = (run_in_icarus(self.folder, design, frames, percent) for percent in (0, 50))
        for name, (_, _, rule) in BLOCK_ROWS.items():
            y = f"{name}_y"
            is_sound = free[y] == busy[y] and len(free[y]) == frames * design.outputs[y].beats
            self.assertEqual(is_sound, rule is None, name)

    def test_no_measure_lists_what_it_leaves(self):
        design = side_by_side({"samples": BLOCK_ROWS["samples"]})
        outcome = self.measure(design, "--no-measure")
        self.assert_clean(outcome)
        self.assertIn("--no-measure", reasons(outcome)["samples_n"])
        self.write("hwgate.yaml", "version: 1\nno_measure: true")
        self.assert_only(self.measure(design, "--require=handshake"), "not-checked", "samples_n")


class Handshakes(GateTest):
    def test_warnings_an_untaken_input_and_a_waveform(self):
        design = side_by_side({"waits": ("stage", {"FAULT": "waits"}, None)})
        a, b = design.fork("split", design.input("x", BEATS))
        design.outputs["y"] = design.join("pick", a, b, IGNORES_B=1)
        design.outputs["z"] = design.join("uneven", design.input("p", BEATS), design.input("q", 2))
        graph, waveform = self.write("g.json", design.graph()), self.folder / "a b.vcd"
        outcome = check("--rtl", BLOCKS, graph, f"--trace=waits_n={waveform}", measures=True)
        self.assertCountEqual(
            outcome.brief,
            [
                ("warning", "rtl-valid-waits", ["waits_n"]),
                ("error", "rtl-input-never-taken", ["pick", "split"]),
                ("error", "rtl-hang", ["uneven"]),
            ],
        )
        self.assertIn("used up 'data_in_1'", " ".join(f["help"] for f in outcome.findings))
        self.assertIn("m_tvalid", waveform.read_text())
        outcome = hwgate("check", "--rtl", BLOCKS, graph, "--trace=absent=x.vcd", measures=True)
        self.assertEqual(outcome.status, 2)
        self.assertIn("waits_n, split, pick or uneven", outcome.stderr)


def passing(name, body="", ports="", clocking="input clk, input rst"):
    return f"""module {name}({clocking},
        input [7:0] s_tdata, input s_tvalid, output s_tready,
        output [7:0] m_tdata, output m_tvalid, input m_tready{ports});
      {"" if name == "empty" or "m_tdata =" in body else "assign m_tdata = s_tdata;"}
      {body if "m_tvalid =" in body else "assign m_tvalid = s_tvalid, s_tready = m_tready; " + body}
    endmodule
    """


class OwnModules(GateTest):
    def measure(self, modules, *args, pins=None, **keywords):
        """A module whose name ends in fifo is one in the graph. `pins` names some at its output."""
        design = side_by_side(
            {
                name: (name, {"op": "fifo"} if name.endswith("fifo") else {}, None)
                for name in modules
            }
        )
        self.write("rtl.sv", "".join(passing(name, *parts) for name, parts in modules.items()))
        described = {name: {"interface": {"data_out_0": p}} for name, p in (pins or {}).items()}
        self.write("g.json", json.dumps(json.loads(design.graph()) | {"modules": described}))
        return check("--rtl=rtl.sv", "g.json", *args, cwd=self.folder, measures=True, **keywords)


class Strangers(OwnModules):
    def test_what_would_reach_outside_is_not_run_and_stops_no_other(self):
        mark = self.folder / "mark"
        hazards = {
            "runs": (f'initial $system("touch {mark}");', "$system"),
            "pastes": (f'`define CALL(n) $sys``n\ninitial `CALL(tem)("touch {mark}");', "$system"),
            "embeds": (f'initial $c("fclose(fopen(\\"{mark}\\", \\"w\\"));");', "$c"),
            "header": ("\n`systemc_header\nint unused;\n`verilog\n", "`systemc"),
            "calls": (
                f'import "DPI-C" function int creat(string p, int m);'
                f' initial void\'(creat("{mark}", 0));',
                "DPI",
            ),
            "opens": (
                f'integer f; initial begin f = $fopen("{mark}", "w"); $fwrite(f, "x"); end',
                "$fopen",
            ),
            "appends": (f'integer f; initial f = $fopen("{mark}", "r+");', "$fopen"),
            "dumps": (f'reg [7:0] m[2]; initial $writememh("{mark}", m);', "$writemem"),
            "ends": ("always @(posedge clk) if (s_tvalid) $finish;", "$finish"),
            "spins": (
                "wire p = s_tvalid && !p; assign m_tvalid = s_tvalid, s_tready = m_tready | p;",
                "ended its run",
            ),
            "idle": (
                "assign m_tvalid = s_tvalid && mode == 5, s_tready = m_tready;",
                "control pin 'mode'",
            ),
        }
        modules = {
            name: [body, ", input [3:0] mode" * (name == "idle")]
            for name, (body, _) in hazards.items()
        }
        self.write("k.txt", "3")
        modules["reads"] = [
            'integer f, k, n; initial begin f = $fopen("k.txt", "r");'
            ' n = $fscanf(f, "%d", k); if (n != 1 || k != 3) $finish; $fclose(f); end'
        ]
        modules["talks"] = ['always @(posedge clk) $display("%0d", s_tdata);']
        modules["enabled"] = [
            "assign m_tvalid = s_tvalid && on, s_tready = m_tready && on;",
            ", input on",
        ]
        modules["loses"] = ["assign m_tvalid = s_tvalid, s_tready = 1;"]
        modules["empty"] = ["// m_tvalid ="]
        outcome = self.measure(modules)
        self.assertIn("only ports", reasons(outcome)["empty_n"])
        self.assertEqual(
            [f for f in outcome.brief if f[0] == "error"], [("error", CORRUPTS, ["loses_n"])]
        )
        for name, (_, word) in hazards.items():
            self.assertIn(word, reasons(outcome)[f"{name}_n"])
        self.assertFalse({"talks_n", "enabled_n", "reads_n"} & reasons(outcome).keys())
        self.assertFalse(mark.exists())


class TimeZero(OwnModules):
    def test_a_check_that_only_a_run_decides(self):
        check = "initial begin int q[$]; q.push_back(3); assert (q[0] < %d) else $fatal(1); end"
        unreset = "reg [1:0] state; always @(posedge clk) state <= 1; always @* assert (state);"
        outcome = self.measure({"fails": [check % 3], "holds": [check % 4], "unreset": [unreset]})
        self.assertIn(("error", "rtl-assertion", ["fails_n"]), outcome.brief)
        self.assertEqual(list(reasons(outcome)), ["fails_n"])
        self.assertEqual([f["nodes"] for f in outcome.findings], [["fails_n"]])


class Flags(OwnModules):
    def test_last_ends_a_frame_or_a_row(self):
        counted = """reg [2:0] n; assign m_tlast = n == %d;
            always @(posedge clk) n <= rst ? 0 : n + (m_tvalid && m_tready);"""
        last = ", output m_tlast"
        outcome = self.measure(
            {
                "right": [counted % 7, last],
                "early": [counted % 6, last],
                "unused": ["assign m_tlast = 1;", last],
                "lastless_fifo": ["assign m_tlast = 1;", ", input s_tlast" + last],
                "passed": ["assign m_tlast = s_tlast;", ", input s_tlast" + last],
            }
        )
        self.assert_only(outcome, "rtl-misplaced-last", "early_n", "beat 7 of frame 1")
        self.assertEqual(list(reasons(outcome)), ["lastless_fifo_n"])
        self.assertIn("does not pass 'last' on", reasons(outcome)["lastless_fifo_n"])

    def test_a_frames_first_beat_keeps_its_user_flag(self):
        stage = """reg full, flag; assign m_tvalid = full, s_tready = !full || m_tready;
            reg [7:0] word; assign m_tdata = word + 1, m_tuser = flag;
            always @(posedge clk) begin
              if (s_tready) {full, word} <= {s_tvalid && !rst, s_tdata};
              if (%s) flag <= s_tuser;
            end"""
        user = ", input s_tuser, output m_tuser"
        outcome = self.measure({"held": [stage % "s_tready", user], "strays": [stage % "1", user]})
        self.assert_only(outcome, CORRUPTS, "strays_n")
        self.assertNotIn("held_n", reasons(outcome))

    def test_flags_that_a_block_makes_wrongly_and_a_write_enable(self):
        late = """reg flag; assign m_tuser = flag, m_tlast = 0, m_tkeep = 0;
            always @(posedge clk) if (m_tvalid && m_tready) flag <= s_tuser;"""
        flags = ", input s_tuser, output m_tuser, output m_tlast, output m_tkeep"
        modules = {
            "late": [late, flags],
            "named": [late, flags],
            "holed_fifo": [
                "assign m_tkeep = s_tkeep && !s_tlast;",
                ", input s_tlast, input s_tkeep, output m_tkeep",
            ],
            "writes": ["assign m_tvalid = s_tvalid && !full, s_tready = !full;", ", input full"],
        }
        pins = {"named": {"user": "m_tuser"}, "writes": {"ready": "~full"}}
        outcome = self.measure(modules, pins=pins)
        self.assertCountEqual(
            [f for f in outcome.brief if f[1] != "rtl-unmentioned-port"],
            [
                ("warning", "rtl-not-a-copy", ["named_n"]),
                ("error", "rtl-not-a-copy", ["holed_fifo_n"]),
            ],
        )
        listed = " ".join(e["reason"] for e in outcome.unchecked if "late_n" in e["nodes"])
        for words in ("never sets 'last'", "as absent", "'user' on just a frame's first beat"):
            self.assertIn(words, listed)
        self.assertNotIn("writes_n", reasons(outcome))


class SidePins(OwnModules):
    def test_a_module_is_not_judged_while_it_is_held_in_reset(self):
        # Held in reset, it passes beats through, and loses those that are stalled.
        skid = """reg full; reg [7:0] word; assign m_tdata = full ? word : s_tdata;
            assign m_tvalid = full || s_tvalid, s_tready = !full;
            always @(posedge {0}) begin
              full <= {1} && m_tvalid && !m_tready;
              word <= m_tdata;
            end"""
        names = {"domain": ("clk_sys", "rst_sys_n"), "low": ("clk", "reset"), "odd": ("clk", "run")}
        outcome = self.measure(
            {n: [skid.format(*p), "", "input {}, input {}".format(*p)] for n, p in names.items()}
        )
        self.assertEqual(outcome.brief, [("warning", "rtl-unmentioned-port", ["odd_n"])])
        self.assertEqual(list(reasons(outcome)), ["odd_n"])
        self.assertIn("only with its control pin 'run' high", reasons(outcome)["odd_n"])


class Cache(OwnModules):
    def test_a_repeat_builds_nothing_and_a_memory_file_counts(self):
        body = """reg m[1]; always @(posedge clk) if (rst) $readmemb("on.mem", m);
            assign m_tvalid = s_tvalid, s_tready = m_tready | m[0];"""
        self.write("on.mem", "0\n")
        with tempfile.TemporaryDirectory(prefix="hwgate test ") as spaced:
            self.assert_clean(self.measure({"reads": [body]}, env={"TMPDIR": spaced}))
            self.assertEqual(os.listdir(spaced), [])
        self.write("bin/make", "#!/bin/sh\nexit 1\n").chmod(0o755)
        broken = {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}
        self.assertEqual(reasons(self.measure({"reads": [body]}, env=broken)), {})
        outcome = self.measure({"reads": [body], "other": []}, env=broken)
        self.assertEqual(list(reasons(outcome)), ["other_n"])
        self.write("on.mem", "1\n")
        self.assert_only(self.measure({"reads": [body]}), CORRUPTS, "reads_n")


class PartialBeats(blocks.BlocksTest):
    def packets_of_ten(self, *named):
        self.nodes, self.rtl = [], []
        pins = "input [3:0] s_keep, output [3:0] m_keep,"
        interface = {
            "data_in_0": {"port": "s_data", **dict.fromkeys(named, "s_keep")},
            "data_out_0": {"port": "m_data", **dict.fromkeys(named, "m_keep")},
        }
        body = "assign m_data = s_data, m_keep = s_keep;"
        rtl = blocks.module("relay", "[31:0]", "[31:0]", ports=pins, body=body)
        self.add("relay", rtl, interface, lanes=4)
        self.nodes[0]["common"]["results"]["data_out_0"]["shape"] = [10]
        graph = self.write("g.json", json.dumps({"version": 1, "nodes": self.nodes}))
        return check(graph, "--rtl", self.write("relay.sv", rtl), measures=True)

    def test_keep_allows_one_and_the_module_is_not_run(self):
        self.assertIn(("error", "indivisible-lanes", ["relay"]), self.packets_of_ten().brief)
        outcome = self.packets_of_ten("keep")
        self.assert_clean(outcome)
        self.assertIn("only partly filled", reasons(outcome)["relay"])
