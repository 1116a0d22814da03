"""Runs hwgate as a user would. HWGATE names the program, and VERILATOR the Verilator it uses."""

import json
import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
HWGATE = os.environ.get("HWGATE", str(ROOT / "build" / "hwgate"))

# Rules whose failing and passing cases are built by a test, because they are not YAML.
RULES_COVERED_IN_CODE = set()

_cache = tempfile.TemporaryDirectory(prefix="hwgate-test-cache-")


def covers(*rules):
    """Marks a test that provokes these rules, and shows that the corrected input is clean."""
    RULES_COVERED_IN_CODE.update(rules)
    return lambda test: test


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def findings(self):
        return json.loads(self.stdout)["findings"]

    @property
    def summary(self):
        return json.loads(self.stdout)["summary"]

    @property
    def unchecked(self):
        return json.loads(self.stdout)["unchecked"]

    def unchecked_nodes(self, check):
        """The names of the nodes that are listed as unchecked for this check, sorted."""
        return sorted({n for e in self.unchecked if e["check"] == check for n in e["nodes"]})

    @property
    def brief(self):
        """Each finding as (severity, rule, nodes)."""
        return [(f["severity"], f["rule"], f["nodes"]) for f in self.findings]


def hwgate(*args, env=None, cwd=None, stdin=b"", measures=False):
    """Most tests' RTL is only a sketch, so it is not run unless `measures` says so."""
    if not measures and args and args[0] in ("check", "report"):
        args = (args[0], "--no-measure", *args[1:])
    run = subprocess.run(
        [HWGATE, *map(str, args)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, "HWGATE_CACHE": _cache.name, **(env or {})},
        timeout=300,
        check=False,
    )
    return Outcome(run.returncode, run.stdout.decode(), run.stderr.decode())


def check(*args, **kwargs):
    return hwgate("check", "--format", "json", *args, **kwargs)


class GateTest(unittest.TestCase):
    """Gives each test a folder of its own."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="hwgate-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def assert_clean(self, outcome):
        self.assertEqual((outcome.status, outcome.stderr), (0, ""), outcome.stdout)
        self.assertEqual(outcome.findings, [])

    def assert_only(self, outcome, rule, node, text="", severity="error"):
        """There is one finding, on that node. Returns it."""
        self.assertEqual(outcome.stderr, "")
        found = [(f["severity"], f["rule"]) for f in outcome.findings]
        self.assertEqual(found, [(severity, rule)], outcome.stdout)
        self.assertEqual(outcome.status, 1 if severity == "error" else 0)
        finding = outcome.findings[0]
        if node is not None:
            self.assertIn(node, finding["nodes"])
        self.assertIn(text, f"{finding['message']}\n{finding['help']}")
        return finding

    def assert_refused(self, outcome, *texts):
        self.assertEqual(outcome.status, 2, outcome.stderr)
        if outcome.stdout:
            self.assertEqual(outcome.findings, [])
            self.assertTrue(json.loads(outcome.stdout)["trouble"])
        for text in texts:
            self.assertIn(text, outcome.stderr)
