"""The files that $readmemh loads."""

from support.harness import covers
from support.own_flow import FlowTest

GAIN = "rtl/axis_gain.sv"


class MemoryFiles(FlowTest):
    def load(self, statement, name="gains.hex", declaration="parameter"):
        self.edit(GAIN, "axis_gain #(", f'axis_gain #({declaration} FILE = "",')
        self.edit(GAIN, "endmodule", f"logic [7:0] gains[1:4];\n{statement}\nendmodule")
        self.parameters("gain")["FILE"] = name

    @covers("rtl-missing-memory-file", "rtl-short-memory-file")
    def test_missing_then_short_then_whole(self):
        self.load("initial $readmemh(FILE, gains);")
        finding = self.assert_only(self.check(), "rtl-missing-memory-file", "gain", "'gains.hex'")
        self.assert_points_at(finding, GAIN, "$readmemh")
        self.write("rtl/data/gains.hex", "// 4 words\n@1 0a ff /* 00 */ 1_0\n")
        self.assert_only(self.check(), "rtl-short-memory-file", "gain", "which has 3", "warning")
        self.write("gains.hex", "0a ff 10 xx\n")
        self.assert_clean(self.check())

    def test_a_range_of_addresses(self):
        self.load("initial begin $readmemb(FILE, gains, 3); $readmemb(FILE, gains, 2, 1); end")
        self.write("rtl/gains.hex", "01 10")
        self.assert_clean(self.check())
        self.write("rtl/gains.hex", "01")
        self.assert_only(self.check(), "rtl-short-memory-file", "gain", "of 2 words", "warning")

    def test_a_name_that_the_netlist_mangles(self):
        name = "gains__001->a.hex"
        self.load("initial $readmemh(FILE, gains);", name, "parameter string")
        self.write(name, "1 2 3 4")
        outcome = self.check()
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("rtl"), [])

    def test_a_load_that_is_not_made_and_one_that_may_be(self):
        self.load('initial if (FILE != "") $readmemh(FILE, gains);', "")
        self.assert_clean(self.check())
        self.edit(GAIN, 'FILE != ""', '$test$plusargs("load")')
        self.parameters("gain")["FILE"] = "gains.hex"
        outcome = self.check()
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("rtl"), ["gain"])
