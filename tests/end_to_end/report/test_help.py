"""What `hwgate explain` prints is run as printed, and the rule manual is what the table says."""

import functools
import re
import subprocess
import textwrap
from collections import defaultdict

from support.harness import ROOT, GateTest, covers, hwgate

EXPLANATION = re.compile(
    r"\S+ \((?:error|warning|note)\): [^\n]+\n"
    r"\nWhat it means: .+?\.\n"
    r"\nWhy it matters: .+?\.\n"
    r"\nA faulty example, for 'hwgate (?P<command>[^\n]+)':\n(?P<files>.+)"
    r"\nCorrected:\n\n(?P<diff>    --- .+)",
    re.DOTALL,
)


@functools.cache
def explanations():
    rules = [line.split()[0] for line in hwgate("rules").stdout.splitlines()]
    texts = re.split(r"\n(?=\S+ \((?:error|warning|note)\): )", hwgate("explain", *rules).stdout)
    return dict(zip(rules, texts, strict=True))


class Explain(GateTest):
    def test_every_rule_has_its_meaning_its_consequence_and_an_example(self):
        """Add the texts to its row in src/diag/rules/, and see tests/examples/faults.txt."""
        lacking = [rule for rule, text in explanations().items() if not EXPLANATION.fullmatch(text)]
        self.assertEqual(lacking, [])

    def findings_by_rule(self, commands):
        """Examples that are one graph and the same options are checked in one run."""
        found, batches = {}, defaultdict(list)
        for rule, command in commands.items():
            if command[-1] == "graph.yaml":
                found[rule] = []
                batches[tuple(command[:-1])].append(f"{rule}/graph.yaml")
                continue
            runs_rtl = "relay.yaml" in command or "select.yaml" in command
            self.write(f"{rule}/frame.npy", (ROOT / "tests/examples/frame.npy").read_bytes())
            outcome = hwgate(*command, "--format=json", cwd=self.folder / rule, measures=runs_rtl)
            self.assertEqual(outcome.stderr, "", rule)
            found[rule] = [finding["rule"] for finding in outcome.findings]
        for command, graphs in batches.items():
            outcome = hwgate(*command, "--format=json", *graphs, cwd=self.folder)
            self.assertEqual(outcome.stderr, "")
            for finding in outcome.findings:
                found[finding["file"].split("/")[0]].append(finding["rule"])
        return found

    @covers("rtl-hang", "rtl-beat-count", "rtl-stall-corruption", "rtl-not-a-copy", "wrong-result")
    @covers("rtl-input-never-taken", "rtl-misplaced-last", "rtl-valid-withdrawn", "rtl-valid-waits")
    def test_each_example_breaks_its_rule_alone_and_its_correction_none(self):
        examples = {rule: EXPLANATION.fullmatch(text) for rule, text in explanations().items()}
        examples = {rule: example for rule, example in examples.items() if example}
        commands = {rule: example["command"].split() for rule, example in examples.items()}
        for rule, example in examples.items():
            for name, text in re.findall(r"^(\S+):\n((?: .*\n|\n(?= ))+)", example["files"], re.M):
                self.write(f"{rule}/{name}", textwrap.dedent(text))
        broken = {rule: set(found) for rule, found in self.findings_by_rule(commands).items()}
        self.assertEqual({rule: found for rule, found in broken.items() if found != {rule}}, {})

        for rule, example in examples.items():
            diff = re.sub(r"(?m)^    ", "", example["diff"]).encode()
            subprocess.run(["patch", "-s", "-F0"], input=diff, cwd=self.folder / rule, check=True)
        left = self.findings_by_rule(commands)
        self.assertEqual({rule: found for rule, found in left.items() if found}, {})

    def test_colour_marks_the_changed_lines(self):
        coloured = hwgate("explain", "--color=always", "precision-mismatch").stdout
        self.assertEqual(re.findall(r"\x1b\[3\dm(.)", coloured), ["-", "+"])
        self.assertEqual(re.sub(r"\x1b\[\d+m", "", coloured), explanations()["precision-mismatch"])

    def test_misuse(self):
        self.assert_refused(hwgate("explain"), "explain needs a rule")
        self.assert_refused(hwgate("explain", "dedlock"), "the nearest is 'deadlock'")


class Manual(GateTest):
    def test_it_is_current(self):
        is_current = (ROOT / "docs" / "rules.md").read_text() == hwgate("rules", "--manual").stdout
        self.assertTrue(is_current, "docs/rules.md is out of date: run 'make manual'")
