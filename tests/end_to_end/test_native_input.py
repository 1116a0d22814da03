"""Native graphs as people save them, and files that cannot be read as one."""

import json
import re

from harness import ROOT, GateTest, check

FAULTY = (ROOT / "examples" / "faulty.yaml").read_text()
TENSOR = {"type": "fixed", "precision": [8, 3], "shape": [1, 8]}
GRAPH = {
    "version": 1,
    "name": "größe/1",
    "nodes": [
        {"name": "x", "common": {"op": "placeholder", "results": {"data_out_0": TENSOR}}},
        {
            "name": "out",
            "common": {
                "op": "output",
                "args": {"data_in_0": {**TENSOR, "from": "x", "precision": [8, 5]}},
            },
        },
    ],
}


class SavedFiles(GateTest):
    def findings(self, content, *keys):
        outcome = check("--no-rtl", self.write("graph", content))
        self.assertEqual(outcome.stderr, "")
        return [[finding[key] for key in keys] for finding in outcome.findings]

    def test_encodings_and_line_ends_keep_every_place(self):
        keys = ("message", "line", "column")
        expected = self.findings(FAULTY, *keys)
        self.assertEqual(len(expected), 4)
        for name, content in {
            "byte-order mark": FAULTY.encode("utf-8-sig"),
            "UTF-16 LE": ("\ufeff" + FAULTY).encode("utf-16-le"),
            "UTF-16 BE": ("\ufeff" + FAULTY).encode("utf-16-be"),
            "CRLF": FAULTY.replace("\n", "\r\n"),
            "CR": FAULTY.replace("\n", "\r"),
            "no last line end": FAULTY.rstrip(),
            "trailing spaces": FAULTY.replace("\n", "  \n"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.findings(content, *keys), expected)

    def test_the_source_line_is_shown_in_any_encoding(self):
        for encoding in ("utf-8-sig", "utf-16"):
            path = self.write("graph", FAULTY.replace("\n", "\r\n").encode(encoding))
            text = check("--no-rtl", "--format", "text", path).stdout
            self.assertIn(f"   23 | {FAULTY.splitlines()[22]}\n", text)

    def test_other_spellings_of_the_same_yaml(self):
        expected = self.findings(FAULTY, "message")
        for name, content in {
            "document markers": f"%YAML 1.1\n---\n{FAULTY}...\n",
            "a closing marker": f"{FAULTY}---\n",
            "version last": FAULTY.replace("version: 1\n", "") + "version: 1\n",
            "quoted keys": re.sub(r"(\w+):", r'"\1":', FAULTY),
            "quoted words": FAULTY.replace("fixed,", "'fixed',"),
            "hexadecimal": FAULTY.replace("16", "0x10"),
            "an anchor on the nodes": FAULTY.replace("nodes:", "nodes: &all"),
            "aliases": FAULTY.replace("[8, 3]", "*q").replace("*q", "&q [8, 3]", 1),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.findings(content, "message"), expected)

    def test_json(self):
        for style in [
            {},
            {"separators": (",", ":")},
            {"indent": "\t"},
            {"indent": 2, "sort_keys": True, "ensure_ascii": False},
        ]:
            with self.subTest(style):
                self.assertEqual(
                    self.findings(json.dumps(GRAPH, **style), "message"),
                    [["'out' reads fixed<8,5> but 'x' writes fixed<8,3>"]],
                )

    def test_a_name_that_yaml_would_take_for_something_else(self):
        for name in ("no", "0", "1e3"):
            graph = FAULTY.replace("name: x", f"name: {name}").replace("from: x", f"from: {name}")
            self.assertEqual(self.findings(graph, "message"), self.findings(FAULTY, "message"))


class UnparsableFiles(GateTest):
    def test_each_is_refused_with_its_place_and_cause(self):
        doubling = "".join(f"k{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
        deepening = "".join(f"k{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(70))
        for content, place, cause in [
            ("", "", "the file is empty"),
            ("# nothing yet\n", "", "the file is empty"),
            ("just words\n", ":1:1", "not a graph"),
            ("services: {}\n", ":1:1", "not a graph"),
            ("version: 2\nnodes: []\n", ":1:10", "version 2 is newer than this hwgate"),
            ("version: 1\nnodes: [a, b\n", ":3:1", "did not find expected ',' or ']'"),
            ("version: 1\nnodes:\n\t- a\n", ":3:1", "indent with spaces"),
            ("version: 1\nname: 'a\n", ":3:1", "from line 2"),
            (b"version: 1\nname: \xc3\xa9\xff\n", ":2:8", "not UTF-8"),
            ("version: 1\nname: a\0b\n", ":2:8", "control characters"),
            ("version: 1\nnodes: []\nversion: 1\n", ":3:1", "the key 'version' is repeated"),
            ("version: 1\n[a]: b\n", ":2:1", "a key must be plain text"),
            ("version: 1\nnodes: *gone\n", ":2:8", "alias '*gone' has no anchor"),
            ("version: 1\nnodes: &a [*a]\n", ":2:12", "inside its own anchor"),
            ("version: 1\n<<: 3\n", ":2:5", "'<<' merges a mapping"),
            ("version: 1\n---\nversion: 1\n", ":3:1", "a second document"),
            ("[" * 100_000, ":1:65", "nested deeper than the limit"),
            ("k0: &a0 [1]\n" + doubling, ":22:18", "aliases expand to more than the limit"),
            ("k0: &a0 [1]\n" + deepening, ":64:12", "aliases nest deeper than the limit"),
            ("".join(f"%TAG !t{i}! x\n" for i in range(200)), ":101:1", "%TAG directives"),
        ]:
            with self.subTest(cause):
                self.write("g.yaml", content)
                outcome = check("--no-rtl", "g.yaml", cwd=self.folder)
                self.assert_refused(outcome, f"hwgate: g.yaml{place}: ", cause)

    def test_a_fault_late_in_the_file_leaves_no_verdict(self):
        self.assert_refused(check("--no-rtl", self.write("g.yaml", FAULTY + "- {name: [\n")))

    def test_a_folder(self):
        self.assert_refused(check("--no-rtl", self.folder), f"{self.folder}: cannot be read")
