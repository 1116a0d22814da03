"""A folder with graphs in it, as a project that uses hwgate has."""

import os
import resource
import subprocess

from support.harness import HWGATE, ROOT, GateTest, Outcome, check

CLEAN = (ROOT / "examples" / "clean.yaml").read_text()
FAULTY = (ROOT / "examples" / "faulty.yaml").read_text()
WARNED = CLEAN + "flwo: generic\n"
FAULTS = ["bias-mismatch", "precision-mismatch", "lane-mismatch", "indivisible-lanes"]
# Under a limit on file size, gcov would damage the counts of all other runs.
WITHOUT_GCOV = {"GCOV_PREFIX": os.devnull, "GCOV_ERROR_FILE": os.devnull}


def rules_of(outcome):
    return [finding["rule"] for finding in outcome.findings]


class ProjectTest(GateTest):
    def setUp(self):
        super().setUp()
        (self.folder / ".git").mkdir()
        for name, graph in [("clean", CLEAN), ("faulty", FAULTY), ("warned", WARNED)]:
            self.write(f"{name}.yaml", graph)

    def check(self, *args):
        return check("--no-rtl", *args, cwd=self.folder)

    def check_on_a_full_disk(self, *args):
        """No file may grow past a few bytes."""
        run = subprocess.run(
            [HWGATE, "check", "--no-rtl", *args],
            cwd=self.folder,
            capture_output=True,
            text=True,
            env=os.environ | WITHOUT_GCOV,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
            check=False,
        )
        return Outcome(run.returncode, run.stdout, run.stderr)

    def snapshot(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
