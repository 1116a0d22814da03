"""The stamp and the depfile, as make itself reads them."""

import os
import shutil
import signal
import subprocess
import time
import unittest

from support.harness import HWGATE, ROOT
from support.own_flow import FlowTest
from support.project import CLEAN, FAULTY, ProjectTest

FILES = ("--stamp=ok", "--depfile=ok.d")
MAKEFILE = "ok:\n\t@echo check\n.PHONY: rtl\n-include ok.d\n"


def would_check_again(folder):
    question = ["make", "--question", "--file=-", "ok"]
    env = {**os.environ, "MAKEFLAGS": ""}
    run = subprocess.run(question, input=MAKEFILE.encode(), cwd=folder, env=env, check=False)
    return {0: False, 1: True}[run.returncode]


def counts_as_input(folder, name):
    """Whether make would check again if this file or folder were newer than the stamp."""
    path = folder / name
    before = path.stat().st_mtime_ns
    os.utime(path, ns=(before, (folder / "ok").stat().st_mtime_ns + 1))
    answer = would_check_again(folder)
    os.utime(path, ns=(before, before))
    return answer


class Stamp(ProjectTest):
    def test_it_exists_only_after_a_pass(self):
        for args, status in [
            (["warned.yaml"], 0),
            (["faulty.yaml"], 1),
            (["-Werror", "warned.yaml"], 1),
            (["clean.yaml", "faulty.yaml"], 1),
            (["absent.yaml"], 2),
            (["--fast", "clean.yaml"], 2),
            (["--config=absent", "clean.yaml"], 2),
            (["--depfile=no/ok.d", "clean.yaml"], 2),
            ([], 2),
        ]:
            with self.subTest(args):
                stamp = self.write("ok", "")
                self.assertEqual(self.check(*args, "--stamp=ok").status, status)
                self.assertEqual(stamp.exists(), status == 0)

    def test_no_file_of_the_users_is_lost_to_a_slip(self):
        before = self.snapshot()
        self.assert_refused(self.check("--stamp", "clean.yaml", "faulty.yaml"), "is not a stamp")
        outcome = self.check("--stamp=ok", "--depfile=./clean.yaml", "clean.yaml")
        self.assertIn("is an input of the command", outcome.stderr)
        self.assert_refused(self.check("--depfile=ok.d", "clean.yaml"), "needs --stamp")
        self.assertEqual(self.snapshot(), before)

    def test_a_full_disk_leaves_nothing(self):
        before = self.snapshot()
        self.write("ok", "")
        outcome = self.check_on_a_full_disk(*FILES, "clean.yaml")
        self.assertEqual(outcome.status, 2)
        self.assertIn("ok.d: cannot be written", outcome.stderr)
        self.assertEqual(self.snapshot(), before)

    def test_output_that_does_not_get_out_leaves_nothing(self):
        before = self.snapshot()
        reader, closed_pipe = os.pipe()
        os.close(reader)
        for output in (closed_pipe, os.open("/dev/full", os.O_WRONLY)):
            self.write("ok", "")
            command = [HWGATE, "check", "--no-rtl", *FILES, "clean.yaml"]
            run = subprocess.run(
                command, cwd=self.folder, stdout=output, stderr=subprocess.DEVNULL, check=False
            )
            os.close(output)
            self.assertIn(run.returncode, (2, -signal.SIGPIPE))
            self.assertEqual(self.snapshot(), before)

    def start_on_a_pipe(self):
        """Checks clean.yaml, and then waits for a second graph."""
        os.mkfifo(self.folder / "pipe")
        command = [HWGATE, "check", "--no-rtl", *FILES, "clean.yaml", "pipe"]
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        return process, (self.folder / "pipe").open("w")

    def test_an_interrupt_leaves_nothing(self):
        before = self.snapshot()
        self.write("ok", "")
        process, pipe = self.start_on_a_pipe()
        with pipe:
            process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.snapshot(), before)

    def test_an_edit_during_the_check_is_checked_next_time(self):
        os.utime(self.folder / "clean.yaml", (time.time() - 9,) * 2)
        process, pipe = self.start_on_a_pipe()
        with pipe:
            self.write("clean.yaml", FAULTY)
            pipe.write(CLEAN)
        self.assertEqual(process.wait(), 0)
        self.assertTrue(would_check_again(self.folder))


class Depfile(ProjectTest):
    def test_its_text(self):
        self.write("hwgate.yaml", "version: 1\nwaivers: my waivers.yaml")
        self.write("my waivers.yaml", "version: 1")
        self.assert_clean(self.check("--depfile=d", "--depfile-target=out/top.sv", "./clean.yaml"))
        self.assertEqual(
            (self.folder / "d").read_text(),
            "out/top.sv: \\\n  clean.yaml \\\n  hwgate.yaml \\\n  my\\ waivers.yaml\n\n"
            "clean.yaml:\nhwgate.yaml:\nmy\\ waivers.yaml:\n",
        )

    def test_any_path(self):
        names = [f"a{c}b" for c in " #$:=*?[]&'\"(~é"] + ["define", "a[0] $(b)/c (1).yaml"]
        for name in names:
            self.write(name, CLEAN)
        self.assert_clean(self.check(*FILES, *names))
        self.assertFalse(would_check_again(self.folder))
        for name in names:
            with self.subTest(name):
                self.assertTrue(counts_as_input(self.folder, name))
                (self.folder / name).rename(self.folder / "aside")
                self.assertTrue(would_check_again(self.folder))
                (self.folder / "aside").rename(self.folder / name)

    def test_a_path_that_make_cannot_name_is_always_checked(self):
        for name in ("a;b", "a%b", "a|b", "a\nb", "a\\ b", "a(b)"):
            with self.subTest(name):
                self.assert_clean(self.check(*FILES, self.write(name, CLEAN)))
                self.assertTrue(would_check_again(self.folder))

    @unittest.skipUnless(shutil.which("ninja"), "needs Ninja")
    def test_ninja_reads_it_too(self):
        def ninja(*options):
            run = subprocess.run(
                ["ninja", *options], cwd=self.folder, capture_output=True, text=True, check=True
            )
            return run.stdout

        command = f"command = '{HWGATE}' check --no-rtl graphs/* {' '.join(FILES)}"
        self.write("build.ninja", f"rule gate\n  {command}\n  depfile = ok.d\nbuild ok: gate\n")
        graphs = [self.write(f"graphs/a{c}b", CLEAN) for c in " #$:é"]
        ninja()
        self.assertIn("no work", ninja("-n"))
        os.utime(graphs[0], (4e9, 4e9))
        self.assertNotIn("no work", ninja("-n"))
        for c in "%|=*?[&'\";":
            self.write(f"graphs/a{c}b", CLEAN)
        ninja()
        self.assertNotIn("no work", ninja("-n"))

    def test_the_folding_file(self):
        self.write("folding.json", "{}")
        graph = ROOT / "tests" / "cases" / "accumulator-overflow" / "pass.yaml"
        self.assertEqual(self.check(*FILES, "--folding=folding.json", graph).status, 0)
        self.assertTrue(counts_as_input(self.folder, "folding.json"))


class Rtl(FlowTest):
    def passes(self, *options):
        self.assert_clean(self.check(*options, *FILES))
        self.assertFalse(would_check_again(self.folder))

    def inputs(self):
        names = (str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))
        return {n for n in names if n not in ("ok", "ok.d") and counts_as_input(self.folder, n)}

    def test_a_folder(self):
        self.write("rtl/notes.txt", "")
        self.write("rtl/my ip/unused.v", "module unused; endmodule")
        self.passes("--rtl=rtl", "--top=top.sv")
        rtl = {str(path.relative_to(self.folder)) for path in (self.folder / "rtl").rglob("*")}
        self.assertEqual(self.inputs(), {"graph.json", "top.sv", "rtl"} | rtl - {"rtl/notes.txt"})

    def test_a_new_file_that_defines_a_module_again(self):
        self.write("rtl/my ip/.keep", "")
        self.passes("--rtl=rtl")
        time.sleep(0.02)  # longer than a tick of the file system's clock
        self.write("rtl/my ip/gain.sv", self.read("rtl/axis_gain.sv"))
        self.assertTrue(would_check_again(self.folder))

    def test_lists_and_the_folder_where_an_include_could_appear(self):
        sources = [f"rtl/{path.name}" for path in (self.folder / "rtl").glob("*.sv")]
        self.write("a.f", "+incdir+first+rtl/include+last -f b.f")
        self.write("b.f", "\n".join(sources))
        self.write("first/other.svh", "")
        self.write("last/axis.svh", "")
        self.passes("-f", "a.f")
        expected = {"graph.json", "a.f", "b.f", "first", "rtl/include/axis.svh", *sources}
        expected |= {"rtl/include", "last"}  # where a listed file is sought first
        self.assertEqual(self.inputs(), expected)

    def test_an_include_whose_name_a_macro_gives(self):
        self.write("headers/extra.svh", "")
        self.write("rtl/axis_gain.sv", "`include `EXTRA\n" + self.read("rtl/axis_gain.sv"))
        self.passes("--rtl=rtl", "-Iheaders", '-DEXTRA="extra.svh"')
        self.assertTrue(counts_as_input(self.folder, "headers/extra.svh"))

    def test_a_memory_file(self):
        load = 'logic gains[1]; initial $readmemb("gains.mem", gains);'
        self.edit("rtl/axis_gain.sv", "endmodule", f"{load}\nendmodule")
        self.write("rtl/gains.mem", "1")
        self.passes("--rtl=rtl")
        self.assertTrue(counts_as_input(self.folder, "rtl/gains.mem"))

    def test_a_searched_folder_where_a_module_could_appear(self):
        self.edit("rtl/axis_gain.sv", "endmodule", "BUFG tree (.I(aclk));\nendmodule")
        self.write("models/.keep", "")
        self.passes("--rtl=rtl", "+incdir+models")
        self.assertTrue(counts_as_input(self.folder, "models"))

    def test_make_cannot_watch_a_variable_so_it_checks_again(self):
        self.write("all.f", "-y $BLOCKS")
        self.assert_clean(self.check("-f", "all.f", *FILES, env={"BLOCKS": "rtl"}))
        self.assertTrue(would_check_again(self.folder))

    def test_a_stamp_among_the_rtl(self):
        (self.folder / "top.sv").unlink()
        self.passes("--rtl=.")
        self.passes("--rtl=.")
