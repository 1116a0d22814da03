"""What Python's yaml.dump and Git leave in a file."""

from support.harness import GateTest, check
from support.project import CLEAN


class Dumps(GateTest):
    def check(self, old, new):
        self.assertIn(old, CLEAN)
        return check("--no-rtl", self.write("g.yaml", CLEAN.replace(old, new)))

    def test_a_whole_float_is_that_integer(self):
        for old, new in [("IN_SIZE: 4", "IN_SIZE: 4.0"), ("[8, 3]", "[8., 0.3e+1]")]:
            self.assert_clean(self.check(old, new))
        self.assertIn("IN_SIZE to 3,", self.check("IN_SIZE: 4", "IN_SIZE: 3.0").stdout)
        self.assertIn("4.5", self.check("IN_SIZE: 4", "IN_SIZE: 4.5").findings[0]["message"])

    def test_a_tag_that_changes_the_meaning_is_refused_by_name(self):
        for tag, value in [
            ("!!python/object/apply:collections.defaultdict", "{dictitems: {a: 1}}"),
            ("!!python/object/apply:collections.OrderedDict", "[[[a, 1]]]"),
            ("!!set", "{8, 3}"),
            ("!include", "precision.yaml"),
        ]:
            self.assert_refused(self.check("[8, 3]", f"{tag} {value}"), "g.yaml:", f"'{tag}'")

    def test_a_tag_that_changes_nothing_is_read(self):
        self.assert_clean(self.check("[8, 3]", "!!python/tuple [!!int 8, 3]"))

    def test_a_key_that_is_too_long(self):
        for text in (CLEAN + "k" * 1100 + ": 1\n", "k" * 1100 + ": 1\n" + CLEAN):
            self.assert_refused(check(self.write("g.yaml", text)), "limit of 1024")

    def test_a_git_lfs_pointer(self):
        pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n"
        self.assert_refused(check(self.write("m.onnx", pointer)), "m.onnx", "git lfs pull")
