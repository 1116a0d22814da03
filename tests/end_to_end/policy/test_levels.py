"""-Wno-RULE, -Werror and their kin."""

from support.harness import ROOT, hwgate
from support.project import FAULTS, ProjectTest, rules_of

CASES = ROOT / "tests" / "cases"
DEADLOCKED = (CASES / "deadlock" / "fail.yaml").read_text()


class Levels(ProjectTest):
    def test_a_rule_that_is_off_is_counted(self):
        outcome = self.check("-Wno-lane-mismatch", "faulty.yaml")
        self.assertEqual(rules_of(outcome), [rule for rule in FAULTS if rule != "lane-mismatch"])
        self.assertEqual((outcome.summary["errors"], outcome.summary["ignored"]), (3, 1))
        text = self.check(*(f"-Wno-{rule}" for rule in FAULTS), "--format=text", "faulty.yaml")
        self.assertEqual(text.status, 0)
        self.assertIn("0 errors, 0 warnings in 5 nodes and 4 edges; 4 ignored;", text.stdout)

    def test_what_becomes_of_a_warning(self):
        for flags, severities in [
            ("", ["warning"]),
            ("-Werror", ["error"]),
            ("-Werror=misspelt-key", ["error"]),
            ("-Werror=unread-stream", ["warning"]),
            ("-Werror -Wno-error", ["warning"]),
            ("-Wno-error=misspelt-key -Werror", ["warning"]),
            ("-Werror -Wno-misspelt-key", []),
            ("-Wno-misspelt-key -Wmisspelt-key", ["warning"]),
        ]:
            with self.subTest(flags):
                outcome = self.check(*flags.split(), "warned.yaml")
                self.assertEqual([finding[0] for finding in outcome.brief], severities)
                self.assertEqual(outcome.status, severities.count("error"))
                self.assertEqual(outcome.summary["warnings"], severities.count("warning"))

    def test_an_error_can_be_made_a_warning(self):
        outcome = self.check(*(f"-Wno-error={rule}" for rule in FAULTS), "faulty.yaml")
        self.assertEqual((outcome.status, outcome.summary["warnings"]), (0, 4))

    def test_a_note_is_an_error_only_by_name(self):
        noted = CASES / "unknown-schedule" / "fail.yaml"
        self.assertEqual(self.check("-Werror", noted).status, 0)
        self.assertEqual(self.check("-Werror=unknown-schedule", noted).status, 1)

    def test_an_unknown_rule_is_refused_with_the_nearest(self):
        for flag, nearest in [
            ("-Wno-lane-mismtach", "lane-mismatch"),
            ("-Werror=PRECISION_MISMATCH", "precision-mismatch"),
            ("-Wno-error=indivisible", "indivisible-lanes"),
            ("-Wdedlock", "deadlock"),
        ]:
            with self.subTest(flag):
                self.assert_refused(self.check(flag, "clean.yaml"), flag, f"is '{nearest}'")


class AcceptedErrors(ProjectTest):
    def test_one_in_a_number_format_does_not_stop_the_figures(self):
        graph = self.write("g.yaml", DEADLOCKED.replace("[8, 3]", "[8, 5]", 1))
        outcome = hwgate("fifo", "--format=json", graph)
        self.assertIn('"min_depth":12,', outcome.stdout)
        self.assertIn("precision-mismatch", [finding["rule"] for finding in outcome.findings])

    def test_an_ignored_gap_in_the_graph_is_no_verdict_that_it_runs(self):
        graph = self.write("g.yaml", DEADLOCKED.replace("from: slow", "from: gone"))
        outcome = hwgate("fifo", "--format=json", "-Wno-dangling-input", graph)
        self.assertIn('"verdict":"not-known"', outcome.stdout)
        self.assertIn("an edge is missing", outcome.stdout)

    def test_every_faulty_case_can_be_accepted(self):
        rules = [line.split()[0] for line in hwgate("rules").stdout.splitlines()]
        outcome = self.check(*(f"-Wno-{rule}" for rule in rules), *CASES.glob("*/fail*.yaml"))
        self.assert_clean(outcome)
        self.assertGreater(outcome.summary["ignored"], 100)
