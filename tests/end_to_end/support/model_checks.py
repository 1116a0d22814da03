"""Checks models of other formats, as they are and after `hwgate convert`."""

import json
import random
from collections import defaultdict

from support.harness import GateTest, check, hwgate


def essence(findings):
    return sorted((f["severity"], f["rule"], f["nodes"], f["node_ids"]) for f in findings)


class ModelTest(GateTest):
    def findings_of(self, model, *options, folding=()):
        """The model's findings, having seen that its conversion gets the same."""
        self.write("model", model if isinstance(model, (bytes, str)) else json.dumps(model))
        converted = hwgate("convert", "model", *folding, "-o", "model.yaml", cwd=self.folder)
        self.assertEqual((converted.status, converted.stdout, converted.stderr), (0, "", ""))
        before = check("--no-rtl", *options, *folding, "model", cwd=self.folder)
        after = check("--no-rtl", *options, "model.yaml", cwd=self.folder)
        self.assertEqual((before.stderr, after.stderr), ("", ""))
        self.assertEqual(essence(after.findings), essence(before.findings), self.converted())
        self.assertEqual((after.status, after.summary), (before.status, before.summary))
        self.assertEqual(after.unchecked_nodes("shapes"), before.unchecked_nodes("shapes"))
        self.summary, self.outcome = before.summary, before
        return before.findings

    def converted(self):
        return (self.folder / "model.yaml").read_text(encoding="utf-8")

    def assert_valid(self, model, *options):
        self.assertEqual([f["message"] for f in self.findings_of(model, *options)], [])

    def assert_fault(self, model, rule, nodes, words, *options):
        findings = self.findings_of(model, *options)
        found = [(f["severity"], f["rule"], f["nodes"]) for f in findings]
        self.assertEqual(found, [("error", rule, nodes)], [f["message"] for f in findings])
        self.assertIn(words, findings[0]["message"])
        self.assertTrue(findings[0]["help"])

    def outcomes_of(self, contents):
        """For each file, in one run: its trouble, or else the list of its findings."""
        names = [f"{index}.bin" for index in range(len(contents))]
        for name, content in zip(names, contents, strict=True):
            self.write(name, content)
        outcome = check(*names, cwd=self.folder)
        self.assertIn(outcome.status, (0, 1, 2), outcome.stderr)
        by_file = defaultdict(list)
        for finding in outcome.findings if outcome.stdout else []:
            by_file[finding["file"]].append(finding)
        for line in outcome.stderr.splitlines():
            self.assertRegex(line, r"^hwgate: \d+\.bin:")
            by_file[line.split(":")[1].strip()] = line
        return [by_file[name] for name in names]

    def assert_survives_changed_bytes(self, content, count=400, converted=12):
        """Each copy is refused or checked. Some of those with findings are converted too."""
        chance, copies = random.Random(5), []
        for _ in range(count):
            copy, at = bytearray(content), chance.randrange(8, len(content))
            copy[at] = chance.choice([0, 1, 255, copy[at] ^ 1, chance.randrange(256)])
            copies.append(bytes(copy))
        outcomes = list(zip(copies, self.outcomes_of(copies), strict=True))
        self.assertTrue(any(isinstance(outcome, str) for _, outcome in outcomes))
        faulty = [copy for copy, outcome in outcomes if outcome and isinstance(outcome, list)]
        self.assertGreater(len(faulty), converted)
        for copy in faulty[:converted]:
            self.findings_of(copy)
