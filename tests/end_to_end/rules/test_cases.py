"""Runs tests/cases/<rule>/*.yaml, each of which carries its own expected findings.

    # options: --no-rtl --pass common
    precision: [8, 5]  # expect-error[precision-mismatch]: reads fixed<8,5>

An expectation stands on the line of its finding. A missing finding fails, and so does an extra one.
A file named fail*.yaml must expect its folder's rule, and one named pass*.yaml must not.
"""

import importlib
import re
import shlex
from pathlib import Path

from support.harness import ROOT, RULES_COVERED_IN_CODE, GateTest, check, hwgate

CASES = ROOT / "tests" / "cases"
EXPECTATION = re.compile(r"# expect-(error|warning|note)\[([a-z0-9-]+)\](?:: ([^#]*))?")


def expectations(text):
    return [
        (number, severity, rule, words.strip())
        for number, line in enumerate(text.split("\n"), 1)
        for severity, rule, words in EXPECTATION.findall(line)
    ]


class Cases(GateTest):
    def run_case(self, path):
        text = path.read_text(encoding="utf-8")
        options = shlex.split(" ".join(re.findall(r"^# options: (.*)", text, re.MULTILINE)))
        expected = expectations(text)
        provokes_its_rule = any(rule == path.parent.name for _, _, rule, _ in expected)
        self.assertEqual(provokes_its_rule, path.name.startswith("fail"))

        outcome = check(*options, path.name, cwd=path.parent)
        self.assertEqual(outcome.stderr, "")
        found = sorted(
            (f["line"], f["severity"], f["rule"], f"{f['message']}\n{f['help']}")
            for f in outcome.findings
        )
        self.assertEqual([f[:3] for f in found], sorted(e[:3] for e in expected), outcome.stdout)
        for *key, words in expected:
            said = [f[3] for f in found if list(f[:3]) == key]
            self.assertTrue(any(words in message for message in said), f"{words!r} not in {said}")
        self.assertEqual(outcome.status, int(any(e[1] == "error" for e in expected)))

    def test_every_rule_has_a_failing_and_a_passing_case(self):
        tests = Path(__file__).parents[1]
        for module in tests.rglob("test_*.py"):
            importlib.import_module(".".join(module.relative_to(tests).with_suffix("").parts))
        rules = {line.split()[0] for line in hwgate("rules").stdout.splitlines()}
        with_files = {
            folder.name
            for folder in CASES.iterdir()
            if any(folder.glob("fail*.yaml")) and any(folder.glob("pass*.yaml"))
        }
        self.assertEqual(rules, with_files | RULES_COVERED_IN_CODE)


for case in sorted(CASES.glob("*/*.yaml")):
    name = re.sub(r"\W", "_", f"test_{case.parent.name}_{case.stem}")
    setattr(Cases, name, lambda self, case=case: self.run_case(case))
