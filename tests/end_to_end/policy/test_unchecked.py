"""The unchecked list, and when an entry of it is the error not-checked."""

import json
from xml.etree import ElementTree

from support.harness import ROOT, covers, hwgate
from support.project import FAULTS, ProjectTest, rules_of

SOFTWARE = (ROOT / "tests" / "cases" / "no-outputs" / "pass.yaml").read_text()
NO_TOP = "no top level was given"


def checks_of(outcome):
    return [entry["check"] for entry in outcome.unchecked]


class Listing(ProjectTest):
    def test_what_a_flag_leaves_out_is_listed(self):
        outcome = self.check("clean.yaml")
        self.assert_clean(outcome)
        self.assertEqual(checks_of(outcome), ["rtl", "wiring", "handshake"])
        self.assertEqual(outcome.unchecked_nodes("rtl"), ["fc1", "fc2", "relu1"])
        hardware = ["lanes", "ranges", "schedule", "rtl", "wiring", "depth", "handshake"]
        self.assertEqual(checks_of(self.check("--pass=common", "clean.yaml")), hardware)
        outcome = self.check("--pass=software", "clean.yaml")
        self.assertEqual(checks_of(outcome), ["shapes", *hardware])
        self.assertEqual(self.check(self.write("software.yaml", SOFTWARE)).unchecked, [])

    def test_the_hardware_pass_includes_the_common_one(self):
        self.assertEqual(rules_of(self.check("--pass=hardware", "faulty.yaml")), FAULTS)

    def test_every_format_has_it(self):
        def printed(*flags):
            return self.check(*flags, "clean.yaml").stdout

        self.assertIn(
            "; unchecked: rtl of 3 nodes, wiring, handshake of 3 nodes\n", printed("--format=text")
        )
        self.assertNotIn(NO_TOP, printed("--format=text"))
        line = f"unchecked wiring: {NO_TOP}"
        self.assertIn(f"clean.yaml: {line}\n", printed("--format=text", "--verbose"))
        self.assertIn(f"hwgate: {line}\n", printed("--format=github"))
        suite = ElementTree.fromstring(printed("--format=junit"))
        self.assertEqual(suite.get("skipped"), "3")
        self.assertIn(line, [case.get("message") for case in suite.iter("skipped")])
        run = json.loads(printed("--format=sarif"))["runs"][0]
        self.assertEqual(run["properties"]["unchecked"], self.check("clean.yaml").unchecked)
        hwgate("report", "--no-rtl", "clean.yaml", "-o", "page.html", cwd=self.folder)
        self.assertIn(NO_TOP, (self.folder / "page.html").read_text())


class Requiring(ProjectTest):
    @covers("not-checked")
    def test_a_named_check_must_run(self):
        self.assert_clean(self.check("--require=shapes,lanes,depth", "clean.yaml"))
        for flags, node, words in [
            (["--require=wiring"], None, "--top"),
            (["--require=lanes,rtl"], "relu1", "--no-rtl"),
            (["--require=clocks"], None, "--top"),
            (["--require=ranges"], None, "'range'"),
            (["--require=lanes", "--pass=common"], None, "--pass hardware"),
        ]:
            with self.subTest(flags):
                self.assert_only(self.check(*flags, "clean.yaml"), "not-checked", node, words)
        self.assert_refused(
            self.check("--require=rtl,wires", "clean.yaml"), "unknown check 'wires'"
        )

    def test_all_is_what_is_listed(self):
        self.assertEqual(rules_of(self.check("--require=all", "clean.yaml")), ["not-checked"] * 3)
        self.assert_clean(self.check("--require=all", self.write("software.yaml", SOFTWARE)))

    def test_the_hardware_pass_needs_hardware(self):
        outcome = self.check("--pass=hardware", self.write("software.yaml", SOFTWARE))
        self.assert_only(outcome, "not-checked", None, "no hardware")

    def test_it_has_levels_and_waivers_and_stays_listed(self):
        flags = ["--require=rtl", "clean.yaml"]
        outcome = self.check("-Wno-error=not-checked", *flags)
        self.assert_only(outcome, "not-checked", "fc1", severity="warning")
        self.check("--write-waivers=w.yaml", *flags)
        for accepting in ("-Wno-not-checked", "--waivers=w.yaml"):
            outcome = self.check(accepting, *flags)
            self.assert_clean(outcome)
            self.assertIn("rtl", checks_of(outcome))

    def test_the_configuration_may_require_and_the_flag_replaces_it(self):
        self.write("hwgate.yaml", "version: 1\nrequire: [lanes, wiring]")
        self.assert_only(self.check("clean.yaml"), "not-checked", None, NO_TOP)
        self.assert_clean(self.check("--require=lanes", "clean.yaml"))
        self.assertEqual(hwgate("fifo", "clean.yaml", cwd=self.folder).status, 0)
