"""SARIF, JUnit and GitHub's annotations carry what text does; and colour changes only colour."""

import json
import re
import xml.etree.ElementTree as ET
from urllib.parse import unquote

from support.harness import ROOT, GateTest, hwgate
from support.terminal import on_terminal

EXAMPLES = ROOT / "examples"
CLEAN = (EXAMPLES / "clean.yaml").read_text()
HEADLINE = re.compile(
    r"^(.*?)(?::(\d+):(\d+))?: (error|warning|note): (.*) \[([a-z0-9-]+)\]$", re.M
)
AWKWARD_NAME = '<b a="1">&amp;\']]>{0}[x](y)%0A::,##[\x1b[2J\r\n::error::\x9b\u202e\uffff\\é😀'


def from_text(text):
    """Each finding as (file, line, column, severity, message, rule)."""
    return [
        (file, int(line or 0), int(column or 0), *rest)
        for file, line, column, *rest in HEADLINE.findall(text)
    ]


def from_sarif(text):
    (run,) = json.loads(text)["runs"]
    findings = []
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        region = place["region"]
        message = result["message"]["text"].split("\n")[0].replace("{{", "{").replace("}}", "}")
        if "](" in message:
            message = re.sub(r"\\(.)", r"\1", message)
        file = unquote(place["artifactLocation"]["uri"]).removeprefix("file://")
        position = (
            (region["startLine"], region["startColumn"]) if "startColumn" in region else (0, 0)
        )
        findings.append((file, *position, result["level"], message, result["ruleId"]))
    return findings


def from_junit(text):
    findings = []
    for case in ET.fromstring(text).iter("testcase"):
        for finding in from_text((case[0].text or "").split("\n")[0]):
            assert (case[0].tag == "failure") == (finding[3] == "error")
            assert (case.get("file"), int(case.get("line", 0))) == finding[:2]
            findings.append(finding)
    return findings


def from_github(text):
    findings = []
    for command, listed, message in re.findall(r"^::(\w+) (file=.*?)::(.*)$", text, re.M):
        properties = dict(map(unquote, item.split("=", 1)) for item in listed.split(","))
        position = (int(properties.get("line", 0)), int(properties.get("col", 0)))
        words = from_text(unquote(message))[0][4]
        severity = command.replace("notice", "note")
        findings.append((properties["file"], *position, severity, words, properties["title"]))
    return findings


READERS = {"sarif": from_sarif, "junit": from_junit, "github": from_github}


class Formats(GateTest):
    def run_as(self, format_name, *files, cwd=EXAMPLES):
        return hwgate("check", "--no-rtl", "--format", format_name, "--", *files, cwd=cwd)

    def assert_same_as_text(self, files, cwd, status):
        text = self.run_as("text", *files, cwd=cwd)
        self.assertEqual(text.status, status)
        for name, read in READERS.items():
            with self.subTest(name):
                outcome = self.run_as(name, *files, cwd=cwd)
                self.assertEqual((outcome.status, outcome.stderr), (status, text.stderr))
                self.assertTrue(
                    outcome.stdout.replace("\n", "").replace("\uffff", "").isprintable()
                )
                expected = text.stdout
                if name == "junit":
                    expected = expected.replace("\uffff", r"\uffff")
                self.assertEqual(read(outcome.stdout), from_text(expected))
        return from_text(text.stdout)

    def test_the_faulty_example_of_every_rule(self):
        cases = ROOT / "tests" / "cases"
        files = sorted(path.relative_to(cases) for path in cases.glob("*/fail.yaml"))
        findings = self.assert_same_as_text(files, cases, 1)
        self.assertEqual({finding[3] for finding in findings}, {"error", "warning", "note"})

    def test_exit_codes(self):
        self.assertEqual(self.assert_same_as_text(["clean.yaml"], EXAMPLES, 0), [])
        self.assertEqual(len(self.assert_same_as_text(["absent", "faulty.yaml"], EXAMPLES, 2)), 4)

    def test_levels_and_waivers_apply_to_all(self):
        waivers = "version: 1\nwaivers:\n- {rule: %s, node: fc2, reason: r}\n"
        self.write("used.yaml", waivers % "lane-mismatch")
        self.write("stale.yaml", waivers % "cycle")
        settings = "waivers: [used.yaml, stale.yaml]\nrules: {bias-mismatch: off}"
        self.write("hwgate.yaml", f"version: 1\n{settings}")
        self.write("faulty.yaml", (EXAMPLES / "faulty.yaml").read_text())
        findings = self.assert_same_as_text(["faulty.yaml"], self.folder, 1)
        self.assertEqual(
            [finding[5] for finding in findings],
            ["precision-mismatch", "indivisible-lanes", "stale-waiver"],
        )

    def test_names_stay_text(self):
        quoted = '"' + "".join(f"\\U{ord(character):08x}" for character in AWKWARD_NAME) + '"'
        file = "::a b,c%41#&<é>##[x].yaml"
        self.write(file, CLEAN.replace("relu1", quoted))
        (finding,) = self.assert_same_as_text([file], self.folder, 1)
        self.assertIn(r"\x1b[2J\x0d\x0a", finding[4])

        (run,) = json.loads(self.run_as("sarif", file, cwd=self.folder).stdout)["runs"]
        (result,) = run["results"]
        self.assertEqual(result["locations"][0]["logicalLocations"][0]["name"], AWKWARD_NAME)
        self.assertIn(r"{{0}}\[x\](y)", result["message"]["text"])

        annotation, *_, summary = self.run_as("github", file, cwd=self.folder).stdout.splitlines()
        self.assertIn("file=%3A%3Aa b%2Cc%2541#&<é>##[x].yaml,line=", annotation)
        self.assertRegex(summary, r"^hwgate: ::a b.*##\\x5bx\]\.yaml: 1 error")

    def test_sarif_has_the_rule_the_span_and_the_other_end(self):
        log = json.loads(self.run_as("sarif", "./faulty.yaml").stdout)
        (run,) = log["runs"]
        self.assertEqual((log["version"], run["tool"]["driver"]["name"]), ("2.1.0", "hwgate"))
        self.assertEqual(
            {rule["id"] for rule in run["tool"]["driver"]["rules"]},
            {result["ruleId"] for result in run["results"]},
        )
        result = run["results"][1]
        self.assertEqual(
            result["locations"][0]["physicalLocation"],
            {
                "artifactLocation": {"uri": "faulty.yaml"},
                "region": {"startLine": 41, "startColumn": 56, "endColumn": 62},
            },
        )
        self.assertIn("\nhelp: every value would be read 4 times", result["message"]["text"])
        (related,) = result["relatedLocations"]
        self.assertEqual(related["message"]["text"], "'relu1' sets the format here")
        self.assertTrue(run["invocations"][0]["executionSuccessful"])

    def test_sarif_fingerprints_differ_and_outlast_a_move(self):
        def fingerprints(text):
            self.write("g.yaml", text)
            log = json.loads(self.run_as("sarif", "g.yaml", cwd=self.folder).stdout)
            return [
                r["partialFingerprints"]["primaryLocationLineHash"]
                for r in log["runs"][0]["results"]
            ]

        faulty = (EXAMPLES / "faulty.yaml").read_text()
        self.assertEqual(len(set(fingerprints(faulty))), 4)
        self.assertEqual(fingerprints(faulty), fingerprints("# moved\n\n" + faulty))

    def test_json_is_printed_when_no_file_could_be_read(self):
        (trouble,) = json.loads(self.run_as("json", "absent").stdout)["trouble"]
        self.assertIn("absent", trouble)

    def test_json_is_printed_when_the_command_is_refused(self):
        for options, cause in [
            (["--waivers", "absent.yaml"], "absent.yaml"),
            (["--config", "faulty.yaml"], "faulty.yaml"),
            (["--nonesuch"], "--nonesuch"),
        ]:
            outcome = hwgate("check", "--format=json", "clean.yaml", *options, cwd=self.folder)
            (trouble,) = json.loads(outcome.stdout)["trouble"]
            self.assertEqual(outcome.status, 2)
            self.assertIn(cause, trouble)

    def test_junit_counts_its_cases(self):
        root = ET.fromstring(self.run_as("junit", "clean.yaml", "faulty.yaml", "absent").stdout)
        counts = [
            [int(suite.get(count)) for count in ("tests", "failures", "errors")]
            for suite in (root, *root)
        ]
        self.assertEqual(counts, [[19, 4, 1], [4, 0, 0], [14, 4, 0], [1, 0, 1]])
        self.assertEqual([len(suite) for suite in root], [4, 14, 1])

    def test_a_check_that_could_not_be_made_is_no_pass(self):
        (run,) = json.loads(self.run_as("sarif", "absent").stdout)["runs"]
        self.assertNotIn("results", run)
        (invocation,) = run["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn(
            "absent: cannot", invocation["toolExecutionNotifications"][0]["message"]["text"]
        )
        error = ET.fromstring(self.run_as("junit", "absent").stdout).find(".//error")
        self.assertIn("absent: cannot", error.get("message"))
        self.assertRegex(self.run_as("github", "absent").stdout, r"^::error title=hwgate::absent: ")

    def test_figures_have_no_ci_format(self):
        self.assert_refused(hwgate("fifo", "--format=sarif", "clean.yaml"), "text or json only")


class Colour(GateTest):
    ARGS = ("check", "--no-rtl", EXAMPLES / "faulty.yaml")

    def test_colour_is_all_that_changes(self):
        plain = hwgate(*self.ARGS).stdout
        coloured = hwgate(*self.ARGS, "--color=always").stdout
        self.assertIn("\x1b[1;31merror:\x1b[0m", coloured)
        self.assertEqual(re.sub(r"\x1b\[[0-9;]*m", "", coloured), plain)

    def test_when_a_terminal_gets_colour(self):
        for flags, env, expected in [
            ([], {}, True),
            ([], {"NO_COLOR": ""}, True),
            ([], {"NO_COLOR": "1"}, False),
            ([], {"TERM": "dumb"}, False),
            (["--color", "never"], {}, False),
            (["--color", "always"], {"NO_COLOR": "1"}, True),
            (["--color", "always", "--format", "json"], {}, False),
        ]:
            with self.subTest(flags=flags, env=env):
                self.assertEqual("\x1b" in on_terminal(*self.ARGS, *flags, env=env), expected)

    def test_an_unknown_choice(self):
        self.assert_refused(hwgate(*self.ARGS, "--color=red"), "use auto, always or never")
