"""Runs the table in catalogue.py: one process for each profile."""

from support.catalogue import ENTRIES, ROWS
from support.harness import GateTest
from support.model_writer import findings_of


class Catalogue(GateTest):
    def run_rows(self, profile):
        rows = [row for row in ROWS if row.profile == profile]
        options = ("--profile", profile) if profile else ()
        failing = findings_of(self, [row.failing for row in rows], *options)
        passing = findings_of(self, [row.passing for row in rows], *options)
        for row, faults, none in zip(rows, failing, passing, strict=True):
            with self.subTest(entries=row.entries, rule=row.rule, words=row.words):
                self.assertEqual([f["message"] for f in none], [], row.passing)
                found = [(f["severity"], f["rule"]) for f in faults]
                self.assertEqual(found, [("error", row.rule)], [f["message"] for f in faults])
                self.assertIn(row.words, f"{faults[0]['message']}\n{faults[0]['help']}")
                self.assertTrue(faults[0]["help"], "the finding gives no help")

    def test_every_entry_has_a_row(self):
        self.assertEqual({entry for row in ROWS for entry in row.entries.split()}, set(ENTRIES))

    def test_rules_that_always_apply(self):
        self.run_rows("")

    def test_rules_of_the_profiles(self):
        for profile in sorted({row.profile for row in ROWS} - {""}):
            self.run_rows(profile)

    def test_what_only_a_profile_refuses_is_valid_without_it(self):
        rows = [row for row in ROWS if row.profile]
        for row, found in zip(rows, findings_of(self, [row.failing for row in rows]), strict=True):
            with self.subTest(entries=row.entries, words=row.words):
                self.assertEqual([f["message"] for f in found if f["severity"] == "error"], [])
