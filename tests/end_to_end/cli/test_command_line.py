"""Commands, options and exit codes."""

import re
import subprocess

from support.harness import HWGATE, ROOT, GateTest, check, hwgate

CLEAN = ROOT / "examples" / "clean.yaml"
FAULTY = ROOT / "examples" / "faulty.yaml"


class Commands(GateTest):
    def test_help_goes_to_standard_output(self):
        for args in (["--help"], ["-h"], ["help"], ["check", "--help"]):
            with self.subTest(args):
                outcome = hwgate(*args)
                self.assertEqual((outcome.status, outcome.stderr), (0, ""))
                self.assertIn("Usage: hwgate check", outcome.stdout)

    def test_each_command_lists_just_the_options_that_it_takes(self):
        def options(text):
            return set(re.findall(r"^  (--[a-z-]+|-[ofF])\b", text, re.MULTILINE))

        every = options(hwgate("help", "all").stdout)
        self.assertLessEqual({"--no-measure", "--board", "-o"}, every)
        commands = re.findall(r"^(?:Usage:)? +hwgate (\w+)", hwgate("-h").stdout, re.MULTILINE)
        self.assertIn("explain", commands)
        for command in commands:
            with self.subTest(command):
                text = hwgate(command, "--help").stdout
                self.assertEqual(text, hwgate("help", command).stdout)
                self.assertRegex(text, rf"\nExamples?:\n  .*hwgate {command} ")
                self.assertLessEqual(max(map(len, text.splitlines())), 100)
                words = [word for option in every for word in (option, "x")]
                said = hwgate(command, "--help", *words, cwd=self.folder).stderr
                refused = set(re.findall(r"(\S+) is not an option of", said))
                self.assertEqual(options(text), every - refused)

    def test_version_is_that_of_the_header(self):
        header = (ROOT / "include" / "hwgate" / "hwgate.h").read_text()
        version = re.search(r'HWGATE_VERSION "(.*)"', header)[1]
        self.assertEqual(hwgate("--version").stdout, f"hwgate {version}\n")

    def test_rules_lists_each_rule_once(self):
        lines = hwgate("rules").stdout.splitlines()
        for line in lines:
            self.assertRegex(line, r"^[a-z0-9-]+ +(error|warning|note) +\S")
        names = [line.split()[0] for line in lines]
        self.assertIn("precision-mismatch", names)
        self.assertEqual(len(names), len(set(names)))

    def test_misuse_is_refused(self):
        for args, cause in [
            ([], "Usage:"),
            (["chek"], "unknown command 'chek'"),
            (["rules", "all"], "takes no arguments"),
            (["check"], "needs a file"),
            (["fix", "--top", CLEAN], "fix needs a file"),
            (["sim", "--top", CLEAN], "sim needs a file"),
            (["session", "--top", CLEAN], "session needs a file"),
            (["help", "chek"], "unknown command 'chek'"),
            (["check", "--fast", CLEAN], "unknown option '--fast'"),
            (["check", CLEAN, "--pass"], "--pass needs a value"),
            (["check", CLEAN, "--format"], "--format needs a value"),
            (["check", "--pass=", CLEAN], "the value is empty"),
            (["check", "--pass", "all", CLEAN], "use common, software or hardware"),
            (["check", "--profile", "tvm", CLEAN], "unknown profile 'tvm'"),
            (["check", "--format", "xml", CLEAN], "unknown format 'xml'"),
            (["check", "--no-rtl", "--rtl", ROOT / "rtl", CLEAN], "--no-rtl turns off"),
            (["check", "--pass", "common", "--top", "top.sv", CLEAN], "needs the hardware pass"),
        ]:
            with self.subTest(args):
                self.assert_refused(hwgate(*args), cause)


class ExitCodes(GateTest):
    def status(self, *args):
        return hwgate("check", "--no-rtl", *args).status

    def test_errors_fail_and_warnings_do_not(self):
        warned = self.write("warned.yaml", CLEAN.read_text() + "flwo: generic\n")
        self.assertEqual(check("--no-rtl", warned).summary["warnings"], 1)
        self.assertEqual([self.status(path) for path in (CLEAN, warned, FAULTY)], [0, 0, 1])

    def test_the_worst_file_decides(self):
        absent = self.folder / "absent.yaml"
        self.assertEqual(self.status(CLEAN, CLEAN), 0)
        self.assertEqual(self.status(FAULTY, CLEAN), 1)
        self.assertEqual(self.status(absent, FAULTY, CLEAN), 2)

    def test_an_unreadable_file_does_not_hide_the_others(self):
        outcome = hwgate("check", "--no-rtl", "absent.yaml", FAULTY, cwd=self.folder)
        self.assertIn("absent.yaml: cannot be read: No such file", outcome.stderr)
        self.assertIn("4 errors", outcome.stdout)
        self.assertNotIn("absent.yaml", outcome.stdout)

    def test_verilator_is_needed_only_for_the_cross_check(self):
        env = {"VERILATOR": str(self.folder / "absent")}
        self.assert_clean(check("--no-rtl", CLEAN, env=env))
        self.assert_clean(check("--pass", "common", CLEAN, env=env))
        self.assert_refused(check(CLEAN, env=env), "absent")

    def test_findings_survive_a_missing_verilator(self):
        outcome = hwgate("check", FAULTY, env={"VERILATOR": str(self.folder / "absent")})
        self.assertEqual(outcome.status, 2)
        self.assertIn("[bias-mismatch]", outcome.stdout)
        self.assertIn("the check did not finish", outcome.stdout)

    def test_output_that_cannot_be_written_is_no_pass(self):
        with open("/dev/full", "wb") as full:
            run = subprocess.run(
                [HWGATE, "check", "--no-rtl", CLEAN],
                stdout=full,
                stderr=subprocess.PIPE,
                check=False,
            )
        self.assertEqual(run.returncode, 2)
        self.assertIn(b"cannot write the output: No space left", run.stderr)


class Arguments(GateTest):
    def test_standard_input(self):
        outcome = check("--no-rtl", "-", stdin=FAULTY.read_bytes())
        self.assertEqual([finding["file"] for finding in outcome.findings], ["<stdin>"] * 4)

    def test_options_may_follow_files_and_take_an_equals_sign(self):
        outcome = hwgate("check", FAULTY, "--pass=common", "--format=json")
        self.assertEqual(outcome.brief, [("error", "precision-mismatch", ["fc2", "relu1"])])

    def test_a_file_may_look_like_an_option(self):
        self.write("--pass", CLEAN.read_text())
        self.assert_clean(check("--no-rtl", "--", "--pass", cwd=self.folder))
