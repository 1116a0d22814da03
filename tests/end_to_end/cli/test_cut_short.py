"""A full disk, a closed pipe or an interrupt leaves no file, no folder and no process behind."""

import os
import resource
import signal
import subprocess

from support.harness import HWGATE
from support.processes import GIVES_A_VERSION, is_running, wait_until
from support.project import WITHOUT_GCOV, ProjectTest

HANG = 'sleep 100 & echo $$ $! > "$LOG"; wait'
COMPILE = f"mktemp; {HANG}"  # a compiler keeps files where TMPDIR says


class CutShort(ProjectTest):
    def setUp(self):
        super().setUp()
        self.temporary, self.log = self.folder / "tmp", self.write("log", "")
        self.temporary.mkdir()
        self.write("out.svg", "old")
        self.write("out.yaml", "old")
        self.env = {
            **os.environ,
            "TMPDIR": str(self.temporary),
            "HWGATE_CACHE": str(self.folder / "cache"),
            "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}",
            "LOG": str(self.log),
        }

    def program(self, name, script):
        path = self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return str(path)

    def start(self, args, prepare=None, stdout=subprocess.DEVNULL):
        self.log.write_text("")
        self.before = self.snapshot()
        return subprocess.Popen(
            [HWGATE, *args.split()],
            cwd=self.folder,
            env=self.env,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=prepare,  # noqa: PLW1509
        )

    def assert_nothing_is_left(self):
        children = self.log.read_text().split()
        self.assertTrue(wait_until(lambda: not any(map(is_running, children))))
        self.log.write_text("")
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(self.snapshot(), self.before)

    def test_a_parent_that_ignores_its_children_hides_no_failure(self):
        self.program("dot", "echo '<svg></svg>'; exit 3")
        with self.start(
            "report --no-rtl clean.yaml -o out.svg",
            lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        ) as run:
            self.assertIn("status 3", run.communicate()[1])
            self.assertEqual(run.returncode, 2)
            self.assert_nothing_is_left()

    def interrupt(self, args):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):

            def heed(number=number):
                signal.signal(number, signal.SIG_DFL)

            with self.subTest(number.name), self.start(args, heed) as run:
                self.assertTrue(wait_until(self.log.read_text))
                run.send_signal(number)
                self.assertEqual(run.wait(30), -number)
                self.assert_nothing_is_left()

    def test_an_interrupt_in_verilator(self):
        self.env["VERILATOR"] = self.program("hang", HANG)
        self.interrupt("check clean.yaml --stamp=ok --depfile=ok.d --write-waivers=w.yaml")

    def test_an_interrupt_in_the_compiler(self):
        self.program("compile", COMPILE)
        self.env["VERILATOR"] = self.program(
            "generate", f"{GIVES_A_VERSION}\necho 'all: ; compile' > Vtop.mk"
        )
        self.interrupt("sim clean.yaml")

    def test_an_interrupt_in_graphviz(self):
        self.program("dot", HANG)
        self.interrupt("report --no-rtl clean.yaml -o out.svg")

    def test_a_full_disk(self):
        def fill_the_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.env |= WITHOUT_GCOV
        for args in (
            "check clean.yaml --stamp=ok",
            "sim clean.yaml",
            "convert clean.yaml -o out.yaml",
            "report --no-rtl clean.yaml -o out.svg",
            "report --no-rtl clean.yaml -o out.dot",
        ):
            with self.subTest(args), self.start(args, fill_the_disk) as run:
                self.assertIn("cannot be written: File too large", run.communicate()[1])
                self.assertEqual(run.returncode, 2)
                self.assert_nothing_is_left()

    def test_output_that_does_not_get_out(self):
        reader, closed_pipe = os.pipe()
        os.close(reader)
        for output, status in [
            (closed_pipe, -signal.SIGPIPE),
            (os.open("/dev/full", os.O_WRONLY), 2),
        ]:
            self.addCleanup(os.close, output)
            for args in (
                "fifo clean.yaml",
                "convert clean.yaml",
                "report --no-rtl clean.yaml -o out.svg",
                "check --no-rtl faulty.yaml --write-waivers=w.yaml",
            ):
                with self.subTest(args), self.start(args, stdout=output) as run:
                    said = run.communicate()[1]
                    self.assertEqual(run.returncode, status)
                    self.assertEqual("No space left" in said, status == 2)
                    self.assert_nothing_is_left()
