"""Stated schedules and depths, against what is measured on the RTL."""

from support.harness import GateTest, covers, hwgate
from support.real_designs import BLOCKS, Design

# A FIFO of 6 beats that gives nothing until it has 4, and what each statement about it gets.
STATEMENTS = {
    "right": ({"lookahead": 4}, None),
    "hasty": ({"lookahead": 1}, ("warning", "needs 4 beats on 'data_in_0' for output beat 0")),
    "roomy": ({"holds": 50}, ("warning", "states 'holds: 50'")),
    "quick": ({"cycles": 2}, ("warning", "states 'cycles: 2'")),
    "modest": ({"cycles": 500}, ("note", "states 'cycles: 500'")),
}


class Measured(GateTest):
    def mismatches(self, design, *options):
        graph = self.write("g.json", design.graph())
        outcome = hwgate("check", "--format=json", "--rtl", BLOCKS, *options, graph, measures=True)
        found = [f for f in outcome.findings if f["rule"] == "schedule-mismatch"]
        return {f["nodes"][-1]: (f["severity"], f["message"]) for f in found}

    @covers("schedule-mismatch")
    def test_a_figure_that_the_rtl_contradicts_is_a_finding(self):
        design = Design()
        for name, (stream, _) in STATEMENTS.items():
            source = design.input(f"{name}_x", 8)
            design.outputs[f"{name}_y"] = design.add(
                name, "queue", source, hardware={"stream": stream}, SIZE=6, GATHER=4
            )
        found = self.mismatches(design)
        self.assertEqual(set(found), set(STATEMENTS) - {"right"})
        for name, (severity, message) in found.items():
            self.assertEqual(severity, STATEMENTS[name][1][0])
            self.assertIn(STATEMENTS[name][1][1], message)

    def test_so_is_a_buffer_that_holds_less_than_its_edge_states(self):
        design = Design()
        stream = design.add("first", "stage", design.input("x", 8))
        stream.stated_depth, stream.queue = 16, {"SIZE": 4}
        design.outputs["y"] = design.add("second", "stage", stream)
        found = self.mismatches(design, "--top", self.write("top.sv", design.top()))
        self.assertRegex(found["second"][1], "'fifo_depth: 16', but .* holds 4 beats")
