"""Text that was pasted from elsewhere gets a message that names the cause."""

from support.harness import ROOT, GateTest, check

EXAMPLES = ROOT / "tests" / "examples"


class Pasted(GateTest):
    def test_a_no_break_space_in_a_module_or_a_top_level(self):
        for name, options, rule in (
            ("relay.sv", ["--rtl"], "rtl-elaboration"),
            ("relay_top.sv", ["--rtl", EXAMPLES / "relay.sv", "--top"], "top-elaboration"),
        ):
            with self.subTest(name):
                text = (EXAMPLES / name).read_text().replace("logic clk", "logic\u00a0clk")
                (finding,) = check(
                    EXAMPLES / "relay.yaml", *options, self.write(name, text)
                ).findings
                self.assertEqual(finding["rule"], rule)
                self.assertIn("no-break space", finding["help"])

    def test_a_comment_in_a_folding_file(self):
        folding = self.write("folding.json", '// ours\n{"MVAU_hls_0": {"PE": 4}}')
        outcome = check(EXAMPLES / "layer.yaml", "--folding", folding)
        self.assert_refused(outcome, "JSON has no comments")
