"""The cache, and Verilators that fail. Both are seen through a script that stands in between."""

import copy
import os
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from support.harness import check
from support.own_flow import FlowTest
from support.processes import is_running, wait_until

REAL = shlex.quote(shutil.which(os.environ.get("VERILATOR") or "verilator") or "verilator")
GAIN = "rtl/axis_gain.sv"


class RunTest(FlowTest):
    def setUp(self):
        super().setUp()
        self.cache, self.temporary = self.folder / "cache", self.folder / "tmp"
        self.temporary.mkdir()
        self.log = self.write("log", "")
        self.env = {
            "VERILATOR": str(self.folder / "verilator"),
            "HWGATE_CACHE": str(self.cache),
            "TMPDIR": str(self.temporary),
            "LOG": str(self.log),
        }
        self.verilator_does(f'exec {REAL} "$@"')

    def verilator_does(self, script):
        """The question of its version goes to $ANSWER, and is not logged."""
        version = f'[ "$1" != --version ] || exec ${{ANSWER:-{REAL} --version}}'
        self.write("verilator", f'#!/bin/sh\n{version}\necho $$ >> "$LOG"\n{script}\n').chmod(0o755)

    def check(self, *options, env=None):
        self.log.write_text("")
        return super().check(*options, env={**self.env, **(env or {})})

    def processes(self):
        return [int(word) for word in self.log.read_text().split()]

    def entries(self):
        return sorted(self.cache.glob("*"))


class Cache(RunTest):
    def edit_unseen(self, name, old, new):
        """Keeps the file's size and times."""
        before = (self.folder / name).stat()
        self.edit(name, old, new)
        os.utime(self.folder / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual((self.folder / name).stat().st_size, before.st_size)

    def test_a_repeated_check_elaborates_nothing(self):
        self.parameters("split")["DEPTH"] = 2
        self.parameters("clip")["BITS"] = 13
        self.edit("top.sv", ".GAIN(3)", ".GAIN(2)")
        cold = self.check_top()
        self.assertEqual({nodes[0] for _, _, nodes in cold.brief}, {"split", "clip", "gain"})
        self.assertTrue(self.processes())
        self.assertEqual(self.check_top(), cold)
        self.assertEqual(self.processes(), [])
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_what_verilator_did_not_read_is_not_in_the_key(self):
        self.check()
        self.write("rtl/unused.sv", "module unused; endmodule\n")
        (self.folder / GAIN).touch()
        self.assert_clean(self.check())
        self.assertEqual(self.processes(), [])

    def test_edits_that_keep_size_and_time(self):
        self.assert_clean(self.check_top())
        for name, old, new, rule in (
            ("top.sv", ".GAIN(3)", ".GAIN(2)", "top-stale-parameter"),
            (GAIN, "GAIN != 0", "GAIN == 0", "rtl-assertion"),
            ("rtl/include/axis.svh", "[(BITS)-1:0]", "[(BITS)+9:0]", "rtl-port-width"),
        ):
            self.edit_unseen(name, old, new)
            self.assertIn(rule, [rule for _, rule, _ in self.check_top().brief])

    def test_new_files_that_shadow_a_module_or_an_include(self):
        self.hardware("gain")["dependence_files"] = []
        self.assert_clean(self.check())
        self.write("rtl/a.sv", self.read(GAIN).replace("GAIN != 0", "GAIN == 0"))
        self.write("rtl/axis.svh", self.read("rtl/include/axis.svh").replace("-1:0", "+9:0"))
        self.assertEqual(
            {rule for _, rule, _ in self.check().brief},
            {"rtl-duplicate-module", "rtl-assertion", "rtl-port-width"},
        )

    def test_a_file_that_was_missing_turns_up(self):
        header = self.read("rtl/include/axis.svh")
        (self.folder / "rtl/include/axis.svh").unlink()
        self.assertEqual(self.check().status, 1)
        self.write("rtl/include/axis.svh", header)
        self.assert_clean(self.check())

    def test_another_verilator(self):
        self.check()
        script = self.folder / "verilator"
        os.utime(script, (1, 1))
        self.check()
        self.assertTrue(self.processes(), "its time")
        self.verilator_does(f'exec {REAL}  "$@"')
        os.utime(script, (1, 1))
        self.check()
        self.assertTrue(self.processes(), "its size")
        self.check(env={"VERILATOR": str(shutil.copy2(script, self.folder / "copy"))})
        self.assertTrue(self.processes(), "its path")

    def test_a_launcher_that_now_starts_another_release(self):
        self.check()
        version = subprocess.check_output(f"{REAL} --version", shell=True, text=True)
        self.assert_clean(self.check(env={"ANSWER": f"echo {version.strip()} patched"}))
        self.assertTrue(self.processes())

    def test_the_entries_that_were_used_longest_ago_make_room(self):
        self.check()
        [used] = self.entries()
        old, recent = self.cache / ("a" * 32), self.cache / ("b" * 32)
        own = self.cache / "notes.txt"
        for age, path in enumerate([used, own, old, recent], 1):
            if path != used:
                path.touch()
                os.truncate(path, 600 << 20)
            os.utime(path, (age, age))
        self.check()
        self.parameters("gain")["GAIN"] = 2
        self.check()
        self.assertEqual([path.exists() for path in (used, own, old, recent)], [1, 1, 0, 1])

    def test_damaged_entries_are_replaced(self):
        self.check()
        [entry] = self.entries()
        sound = entry.read_bytes()
        for damaged in (b"", sound[: len(sound) // 2], sound.replace(b"input", b"inout")):
            entry.write_bytes(damaged)
            self.assert_clean(self.check())
            self.assertTrue(self.processes())
        self.assert_clean(self.check())
        self.assertEqual(self.processes(), [])

    def test_a_cache_that_cannot_be_written(self):
        self.cache.mkdir(mode=0o555)
        self.assert_clean(self.check())
        self.assert_clean(self.check(env={"HWGATE_CACHE": str(self.folder / GAIN / "cache")}))

    def test_no_cache(self):
        home = self.folder / "home"
        self.check(env={"HWGATE_CACHE": "", "HOME": str(home), "XDG_CACHE_HOME": ""})
        self.assertFalse(home.exists())

    def test_parallel_runs(self):
        def run(_):
            return check("graph.json", "--rtl", "rtl", cwd=self.folder, env=self.env)

        with ThreadPoolExecutor(4) as pool:
            for outcome in pool.map(run, range(6)):
                self.assert_clean(outcome)
        self.assertEqual(len(self.entries()), 1)


class SharedFaults(RunTest):
    """Twelve nodes use one module, each with a GAIN of its own."""

    NAMES = tuple(f"gain{i}" for i in range(1, 13))

    def plant(self, text):
        self.edit(GAIN, "endmodule", f"{text}\nendmodule")
        source = self.node("clip")["common"]["args"]["data_in_0"]
        for gain, name in enumerate(self.NAMES, 1):
            node = copy.deepcopy(self.node("gain")) | {"name": name}
            node["common"]["args"]["data_in_0"] = dict(source)
            node["hardware"]["verilog_parameters"]["GAIN"] = 100 + gain
            source["from"] = name
            self.graph["nodes"].insert(self.graph["nodes"].index(self.node("clip")), node)
        outcome = self.check("--rtl", "rtl", "-Wno-deadlock")
        self.assertLessEqual(len(self.processes()), 5)
        return outcome, {node for f in outcome.findings for node in f["nodes"]}

    def test_a_missing_module(self):
        self.assertEqual(self.plant("absent inner ();")[1], {"gain", *self.NAMES})

    def test_many_files_that_verilator_rejects(self):
        for i in range(8):
            self.write(f"rtl/part{i}.sv", f"module part{i}; wire = ; endmodule")
        _, named = self.plant("".join(f"part{i} p{i} ();" for i in range(8)))
        self.assertEqual(named, {"gain", *self.NAMES})

    def test_an_elaboration_time_error_names_just_the_nodes_that_meet_it(self):
        _, named = self.plant('if (GAIN > 102) begin : g\n$error("loud");\nend')
        self.assertEqual(named, set(self.NAMES[2:]))

    def test_nodes_that_are_not_tried_again_are_listed(self):
        outcome, named = self.plant("wire [aresetn:0] w;")
        self.assertEqual(len(named), 4)
        self.assertEqual(set(outcome.unchecked_nodes("rtl")), {"gain", *self.NAMES})


class Failures(RunTest):
    HANG = 'sleep 100 & echo $! >> "$LOG"; wait'

    def assert_nothing_is_left(self):
        self.assertEqual(self.entries(), [])
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertTrue(wait_until(lambda: not any(map(is_running, self.processes()))))

    def expect_trouble(self, script, text, **env):
        self.verilator_does(script)
        outcome = self.check(env=env)
        self.assertEqual(outcome.status, 2, outcome.stdout)
        self.assertIn(text, outcome.stderr)
        self.assert_nothing_is_left()

    def test_missing(self):
        self.expect_trouble("", "--no-rtl", VERILATOR="absent-verilator")
        self.assert_clean(self.check("--no-rtl", env={"VERILATOR": "absent-verilator"}))

    def test_too_old(self):
        self.expect_trouble("", "Verilator 4.224", ANSWER="echo Verilator 4.224 2022-06-19")

    def test_crash(self):
        self.expect_trouble("kill -s KILL $$", "signal 9")

    def test_crash_after_an_error_in_the_design(self):
        error = "echo '%Error: probe.sv:2:3: something'"
        self.expect_trouble(f"{error}; echo '%Error: Verilator aborted'; exit 134", "status 134")

    def test_failure_with_no_place(self):
        self.expect_trouble("echo '%Error: out of memory'; exit 1", "out of memory")

    def test_success_with_no_netlist(self):
        self.expect_trouble("exit 0", "no usable netlist")

    def test_half_a_netlist(self):
        halve = 'truncate -s $(($(wc -c < "$3") / 2)) "$3"'
        self.expect_trouble(f'{REAL} "$@" || exit; {halve}', "no usable netlist")

    def test_hang(self):
        self.expect_trouble(self.HANG, "did not finish within 1 s", HWGATE_TIMEOUT="1")

    def test_findings_are_still_shown(self):
        self.node("clip")["common"]["args"]["data_in_0"]["precision"] = [12, 5]
        outcome = self.check(env={"VERILATOR": "absent-verilator"})
        self.assertEqual(outcome.status, 2)
        self.assertEqual(outcome.brief, [("error", "precision-mismatch", ["clip", "gain"])])
        self.assertEqual(outcome.summary["rtl_checked"], 0)
