"""Native graphs as people save them: what only text shows, such as places and spellings."""

import re

from support.harness import ROOT, GateTest, check

FAULTY = (ROOT / "examples" / "faulty.yaml").read_text()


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

    def test_a_name_that_yaml_would_take_for_something_else(self):
        for name in ("no", "0", "1e3"):
            graph = FAULTY.replace("name: x", f"name: {name}").replace("from: x", f"from: {name}")
            self.assertEqual(self.findings(graph, "message"), self.findings(FAULTY, "message"))
