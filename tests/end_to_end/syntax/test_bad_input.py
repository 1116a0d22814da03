"""Files that cannot be read as a graph are refused with the place and the cause, in 1 GB."""

import json
import os
import re
import resource
import subprocess
from pathlib import Path

from support.harness import HWGATE, GateTest, Outcome
from support.project import CLEAN, FAULTY

# AddressSanitizer reserves terabytes of address space.
IS_SANITIZED = b"__asan_init" in Path(HWGATE).read_bytes()
# Refused in any case, but with another message: whoever reads this far has read too much.
TOO_FAR = "".join(f"  k{i}: 1\n" for i in range(1000)) + "  - ]\n"


def limit_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class CappedTest(GateTest):
    def check(self, *args, stdin=subprocess.DEVNULL):
        run = subprocess.run(
            [HWGATE, "check", "--no-rtl", *args],
            cwd=self.folder,
            stdin=stdin,
            capture_output=True,
            text=True,
            preexec_fn=limit_resources,
            check=False,
        )
        return Outcome(run.returncode, run.stdout, run.stderr)


class Refusals(CappedTest):
    def assert_each_is_refused(self, *cases):
        names = [self.write(f"{i}.yaml", case[0]).name for i, case in enumerate(cases)]
        outcome = self.check(*names)
        self.assert_refused(outcome)
        lines = outcome.stderr.splitlines()
        for name, line, (_, place, cause) in zip(names, lines, cases, strict=True):
            with self.subTest(cause):
                self.assertIn(f"hwgate: {name}{place}: ", line)
                self.assertIn(cause, line)

    def test_what_is_no_graph(self):
        self.assert_each_is_refused(
            ("", "", "the file is empty"),
            ("# nothing yet\n", "", "the file is empty"),
            ("just words\n", ":1:1", "not a graph"),
            ("Dear all,\nsee: this: graph\n", ":2:4", "not valid YAML"),
            ("services: {}\n", ":1:1", "not a graph"),
            ("{}", ":1:1", "not a graph"),
            ("version: 2\nnodes:\n" + TOO_FAR, ":1:10", "version 2 is newer than this hwgate"),
            ('{"nodes": [], "version": 2}', ":1:26", "version 2 is newer than this hwgate"),
            ("version: 1\n---\nnodes:\n" + TOO_FAR, ":3:1", "a second document"),
            ('{"version": 1}\n{"version": 1}', ":2:1", "not valid YAML"),
        )

    def test_broken_syntax_and_encodings(self):
        cut = ("\ufeff" + CLEAN).encode("utf-16-le")
        self.assert_each_is_refused(
            ("version: 1\nnodes: [a, b\n", ":3:1", "did not find expected ',' or ']'"),
            ("version: 1\nnodes:\n\t- a\n", ":3:1", "indent with spaces"),
            ("```yaml\nversion: 1\n```", ":1:1", "remove the Markdown fence"),
            ("version:\u00a01\nnodes: []\n", ":2:6", "followed by a no-break space"),
            ('// ours\n{"version": 1}', ":2:11", "comments start with '#'"),
            ("version: 1\nname: 'a\n", ":3:1", "from line 2"),
            ('name: "\\ud83d\\ude00"', ":1:10", "only in a file that is all valid JSON"),
            (b"version: 1\nname: \xc3\xa9\xff\n", ":2:8", "not UTF-8"),
            (b'{"version": 1,\n"name": "\xff"}', ":2:10", "not UTF-8"),
            ("version: 1\nname: a\0b\n", ":2:8", "control characters"),
            (cut + b"\0\xdc" + cut, f":{CLEAN.count(chr(10)) + 1}:1", "a broken UTF-16 character"),
            (CLEAN.encode("utf-16-le"), ":1:2", "UTF-16 with a byte-order mark"),
        )

    def test_ambiguous_keys(self):
        self.assert_each_is_refused(
            ("version: 1\nnodes: []\nversion: 1\n", ":3:1", "the key 'version' is repeated"),
            ('{"version": 1, "version": 1}', ":1:16", "the key 'version' is repeated"),
            ("a: 1\na: 2\nnodes:\n" + TOO_FAR, ":2:1", "the key 'a' is repeated"),
            ("nodes:\n- a: 1\n  a: 2\n" + TOO_FAR, ":3:3", "the key 'a' is repeated"),
            ("version: 1\n[a]: b\n", ":2:1", "a key must be plain text"),
            ("version: 1\n<<: 3\n", ":2:5", "'<<' merges a mapping"),
        )

    def test_aliases(self):
        doubling = "".join(f"k{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
        merging = "".join(f"k{i + 1}: &a{i + 1} {{<<: [*a{i}], b{i}: *a{i}}}\n" for i in range(40))
        deepening = "".join(f"k{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(70))
        long_text = f"k: &a {'x' * 64_000}\nnodes:\n" + "- *a\n" * 20_000
        self.assert_each_is_refused(
            ("version: 1\nnodes: *gone\n", ":2:8", "alias '*gone' has no anchor"),
            ("version: 1\nnodes: &a [*a]\n", ":2:12", "inside its own anchor"),
            ("version: 1\na: &a {<<: *a}\n", ":2:12", "inside its own anchor"),
            ("k0: &a0 [1]\n" + doubling, ":22:18", "aliases expand to more than the limit"),
            ("k0: &a0 {a: 1}\n" + merging, ":22:17", "aliases expand to more than the limit"),
            (long_text, ":9993:3", "aliases expand to more than the limit"),
            ("k0: &a0 [1]\n" + deepening, ":64:12", "aliases nest deeper than the limit"),
        )

    def test_what_libyaml_takes_quadratic_time_over(self):
        flood = "".join(f"%TAG !t{i}! x\n" for i in range(300_000)) + "---\n"
        self.assert_each_is_refused(
            ("[" * 1_000_000, ":1:65", "nested deeper than the limit"),
            ("# %TAG\n" + "[" * 1_000_000, ":2:65", "nested deeper than the limit"),
            ('{"a":' * 100_000 + "1" + "}" * 100_000, ":1:321", "nested deeper than the limit"),
            ("- " * 100_000, ":1:129", "nested deeper than the limit"),
            (flood, ":101:1", "%TAG directives"),
            (flood.encode("utf-16"), ":101:1", "%TAG directives"),
            ("version: 1\n...\n" + flood, ":103:1", "%TAG directives"),
            (f"%TAG !t! {'x' * 2000}\n---\n", ":1:1", "prefix is over the limit"),
        )

    def test_what_only_looks_like_that(self):
        comments, lines = "# %TAG %TAG\n" * 200, "%TAG !t! x\n" * 200
        anchors = "".join(f"- &a{i} x\n" for i in range(200_000))
        self.write("g.yaml", f'{comments}{CLEAN}remark: "\n{lines}"\nspare:\n{anchors}')
        self.assert_clean(self.check("--format=json", "g.yaml"))

    def test_a_fault_late_in_the_file_leaves_no_verdict(self):
        self.assert_refused(self.check(self.write("g.yaml", FAULTY + "- {name: [\n")))

    def test_a_folder(self):
        self.assert_refused(self.check(self.folder), f"{self.folder}: cannot be read")

    def test_input_without_end(self):
        self.assert_refused(self.check("/dev/zero"), "/dev/zero: goes on past the limit of 256 MiB")
        with subprocess.Popen(["yes", "# more"], stdout=subprocess.PIPE) as endless:
            self.assert_refused(self.check("-", stdin=endless.stdout), "goes on past the limit")

    def test_a_long_pipe_that_ends(self):
        path = self.write("g.yaml", f"#{' ' * 1000}\n" * 3000 + CLEAN)
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as pipe:
            self.assert_clean(self.check("--format=json", "-", stdin=pipe.stdout))

    def test_files_that_are_too_large(self):
        os.truncate(self.write("huge", ""), 3 << 30)
        self.assert_refused(self.check("huge"), "huge: is larger than the limit of 2 GiB")
        if not IS_SANITIZED:
            os.truncate(self.folder / "huge", 3 << 29)
            self.assert_refused(self.check("huge"), "huge: out of memory")


TENSOR = {"type": "fixed", "precision": [8, 3], "shape": [1, 8]}


def many(pattern, value, count=100_000):
    return {pattern.format(i): value for i in range(count)}


class HugeNodes(CappedTest):
    """In quadratic time any of these would overrun the limit on the processor."""

    def check_node(self, args=(), results=(), software=None, readers=(), **hardware):
        ports = {"args": dict(args), "results": dict(results)}
        node = {"name": "n", "common": {"op": "custom", **ports}, "software": software}
        nodes = [node | {"hardware": {"module": "m", **hardware}}, *readers]
        self.write("g.json", json.dumps({"version": 1, "nodes": nodes}))
        return self.check("--format=json", "-Wno-unread-stream", "-Wno-no-outputs", "g.json")

    def test_args_and_their_entries(self):
        entries = many("w{}x", {})
        outcome = self.check_node(many("w{}x", TENSOR), {}, {"args": entries}, interface=entries)
        self.assert_clean(outcome)

    def test_attributes_and_parameters(self):
        parameters = many("[3:0] A{} [0:0]", [1]) | {"A7": 1}
        outcome = self.check_node(many("a{}", 1), verilog_parameters=parameters)
        self.assert_only(outcome, "invalid-field", "n", "sets the parameter A7 twice")

    def test_entries_that_name_nothing(self):
        args, entries = many("w{}x", TENSOR, 20_000), many("nothing{}", {}, 20_000)
        outcome = self.check_node(args, interface=entries)
        self.assertEqual(outcome.stdout.count('"unknown-interface-entry"'), 20_000)

    def test_many_ports_are_found_by_name_and_by_number(self):
        results = dict(reversed(many("data_out_{}", TENSOR, 100).items()))
        results["data_out_7"] = TENSOR | {"shape": [1, 9]}
        for picked in ("data_out_7", 7):
            args = {"data_in_0": {"from": "n", "from_result": picked, **TENSOR}}
            reader = {"name": "out", "common": {"op": "output", "args": args}}
            outcome = self.check_node({}, results, readers=[reader])
            self.assert_only(outcome, "shape-mismatch", "out", "[1, 9]")

    def test_too_many_ports_and_parameters_at_once(self):
        outcome = self.check_node(
            many("w{}", TENSOR, 5000), verilog_parameters=many("P{}", 1, 5000)
        )
        self.assertEqual(outcome.status, 2)
        self.assertRegex(outcome.stderr, r"g.json:1:\d+: 'n' has 5000 ports and 5000 parameters")


class Overflows(CappedTest):
    def test_a_huge_number_anywhere_is_a_finding(self):
        """Wrapped to 32 or to 64 bits, each would be the number that was there."""
        body, names = CLEAN.partition("nodes:")[2], []
        for number in re.finditer(r"(?<=[\[ ])\d+(?=[\],}])", body):
            for bits in (32, 64):
                huge = f"{body[: number.start()]}{int(number[0]) + 2**bits}{body[number.end() :]}"
                names.append(self.write(f"{len(names)}.yaml", f"version: 1\nnodes:{huge}").name)
        outcome = self.check("--format=json", *names)
        self.assertEqual((outcome.stderr, len(names) > 80), ("", True))
        failed = {f["file"] for f in outcome.findings if f["severity"] == "error"}
        self.assertEqual(failed, set(names))
