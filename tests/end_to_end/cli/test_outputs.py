"""No command writes over a file that it reads."""

import subprocess

from support.harness import HWGATE
from support.project import CLEAN, ProjectTest


class Overwriting(ProjectTest):
    def test_an_input_is_spared_under_any_name(self):
        graph = self.write("g.dot", CLEAN)
        self.write("w.dot", "version: 1")
        before = self.snapshot()
        for command in (
            "convert - -o g.dot",
            "convert /dev/stdin -o g.dot",
            "convert clean.yaml --folding - -o g.dot",
            "report --no-rtl - -o g.dot",
            "report --no-rtl clean.yaml --waivers w.dot -o w.dot",
            "check --no-rtl - --depfile g.dot --depfile-target t",
        ):
            with self.subTest(command), graph.open() as stdin:
                run = subprocess.run(
                    [HWGATE, *command.split()], stdin=stdin, cwd=self.folder, capture_output=True
                )
                self.assertEqual(run.returncode, 2)
                self.assertIn(b"is an input", run.stderr)
                self.assertEqual(self.snapshot(), before)
