"""The text that people read, and the JSON that scripts rely on."""

import json

from support.harness import ROOT, GateTest, check, hwgate

EXAMPLES = ROOT / "examples"
CLEAN = (EXAMPLES / "clean.yaml").read_text()


def unknown_type(spelling):
    return CLEAN.replace("type: fixed", f"type: {spelling}", 1)


class Text(GateTest):
    def text_of(self, graph, name="g.yaml"):
        self.write(name, graph)
        return hwgate("check", "--no-rtl", name, cwd=self.folder).stdout

    def test_a_node_with_no_name_is_listed_by_its_position(self):
        self.write("g.yaml", CLEAN.replace("name: fc2", "name: ''"))
        outcome = hwgate("check", "--no-rtl", "--verbose", "g.yaml", cwd=self.folder)
        self.assertIn("unchecked rtl of 'fc1', 'relu1', '#3'", outcome.stdout)

    def test_golden(self):
        outcome = hwgate("check", "--no-rtl", "clean.yaml", "faulty.yaml", cwd=EXAMPLES)
        self.assertEqual(outcome.stdout, (ROOT / "tests" / "golden" / "examples.txt").read_text())

    def test_the_caret_counts_characters(self):
        graph = CLEAN.replace("{type: fixed", "{note: größer,\ttype: fixd", 1)
        _, source, caret, *_ = self.text_of(graph).splitlines()
        self.assertEqual(caret.index("^~~~"), source.index("fixd"))

    def test_a_long_line_is_cut_around_the_value(self):
        graph = CLEAN.replace("{type: fixed", f"{{a: {'a' * 999}, type: fixd, b: {'b' * 999}", 1)
        _, source, caret, *_ = self.text_of(graph).splitlines()
        self.assertRegex(source, r"^ +9 \| \.\.\.a+, type: fixd, b: b+\.\.\.$")
        self.assertLess(len(source), 140)
        self.assertEqual(caret.index("^~~~"), source.index("fixd"))

    def test_control_characters_in_values_are_escaped(self):
        text = self.text_of(unknown_type(r'"\e[2J\a\r\n\x9b\u202e\0"'))
        self.assertIn(r"'\x1b[2J\x07\x0d\x0a\u009b\u202e␀'", text)

    def test_control_characters_in_the_source_line_are_escaped(self):
        text = self.text_of(unknown_type("fix\u202eed"))
        self.assertNotIn("\u202e", text)
        self.assertIn(r"{type: fix\u202eed,", text)

    def test_control_characters_in_a_file_name_are_escaped(self):
        self.assertTrue(self.text_of(CLEAN, "a\x1b[31m.yaml").startswith(r"a\x1b[31m.yaml: 0"))
        self.assert_refused(hwgate("check", "b\x1b\udcff"), r"b\x1b\xff: cannot be read")

    def test_a_percent_sign_is_only_text(self):
        self.assertIn("unknown type 'a%s%n'", self.text_of(unknown_type("a%s%n")))


class Json(GateTest):
    def test_a_finding(self):
        outcome = check("--no-rtl", "faulty.yaml", cwd=EXAMPLES)
        self.assertEqual(json.loads(outcome.stdout)["version"], 1)
        promised = {
            "rule": "precision-mismatch",
            "severity": "error",
            "message": "'fc2' reads fixed<8,5> but 'relu1' writes fixed<8,3>",
            "help": "every value would be read 4 times too small; use [8, 3] here, "
            "or put a cast between them",
            "file": "faulty.yaml",
            "line": 41,
            "column": 56,
            "nodes": ["fc2", "relu1"],
            "node_ids": [3, 2],
            "related": [
                {
                    "message": "'relu1' sets the format here",
                    "file": "faulty.yaml",
                    "line": 31,
                    "column": 44,
                }
            ],
        }
        self.assertEqual({key: outcome.findings[1][key] for key in promised}, promised)

    def test_findings_come_in_file_order(self):
        findings = check("--no-rtl", EXAMPLES / "faulty.yaml").findings
        places = [(finding["line"], finding["column"]) for finding in findings]
        self.assertEqual(places, [(23, 36), (41, 56), (48, 48), (48, 77)])

    def test_several_files_make_one_document(self):
        summary = check("--no-rtl", "clean.yaml", "faulty.yaml", cwd=EXAMPLES).summary
        promised = dict(errors=4, warnings=0, nodes=10, edges=8, rtl_checked=0)
        self.assertEqual({key: summary[key] for key in promised}, promised)

    def test_a_file_that_could_not_be_checked_is_listed(self):
        outcome = check("--no-rtl", "clean.yaml", "absent.yaml", cwd=EXAMPLES)
        self.assertEqual(outcome.status, 2)
        (trouble,) = json.loads(outcome.stdout)["trouble"]
        self.assertIn("absent.yaml: cannot be read", trouble)

    def test_repeated_names_are_told_apart_by_id(self):
        path = self.write("g.yaml", CLEAN.replace("relu1", "fc1"))
        finding = self.assert_only(check("--no-rtl", path), "duplicate-name", "fc1")
        self.assertEqual((finding["nodes"], finding["node_ids"]), (["fc1", "fc1"], [2, 1]))

    def test_any_name_comes_back_as_it_was(self):
        name = 'a"\\\x1b\x7f\x9b\u2028\né😀'
        quoted = '"' + "".join(f"\\U{ord(character):08x}" for character in name) + '"'
        outcome = check("--no-rtl", self.write("g.yaml", CLEAN.replace("relu1", quoted)))
        self.assert_only(outcome, "illegal-name", name)
        self.assertTrue(outcome.stdout.rstrip("\n").isprintable())

    def test_a_file_name_that_is_not_utf8(self):
        self.write("g\udcff.yaml", unknown_type("posit"))
        outcome = check("--no-rtl", "g\udcff.yaml", cwd=self.folder)
        self.assertEqual(outcome.findings[0]["file"], "g\ufffd.yaml")
