"""hwgate.yaml: where it is found, what it sets, and how flags override it."""

import json

from support.harness import ROOT, check, hwgate
from support.own_flow import FlowTest
from support.project import FAULTS, FAULTY, ProjectTest, rules_of


class Settings(ProjectTest):
    def configure(self, text, name="hwgate.yaml"):
        self.write(name, f"version: 1\n{text}\n")

    def test_rules(self):
        self.configure(
            "warnings_as_errors: true\n"
            "rules: {lane-mismatch: off, bias-mismatch: Warning, indivisible-lanes: false}"
        )
        self.assertEqual(
            [finding[:2] for finding in self.check("faulty.yaml", "warned.yaml").brief],
            [
                ("warning", "bias-mismatch"),
                ("error", "precision-mismatch"),
                ("error", "misspelt-key"),
            ],
        )
        flags = ["-Wlane-mismatch", "-Wno-bias-mismatch", "-Wno-error"]
        self.assertEqual(
            [finding[:2] for finding in self.check(*flags, "faulty.yaml", "warned.yaml").brief],
            [
                ("error", "precision-mismatch"),
                ("error", "lane-mismatch"),
                ("warning", "misspelt-key"),
            ],
        )

    def test_passes_and_profiles(self):
        self.configure("passes: common")
        self.assertEqual(rules_of(self.check("faulty.yaml")), ["precision-mismatch"])
        self.assertEqual(rules_of(self.check("--pass=hardware", "faulty.yaml")), FAULTS)
        self.configure("profiles: [mase-2023]")
        self.assertIn("mase-2023-restriction", rules_of(self.check("clean.yaml")))

    def test_it_is_found_from_a_folder_below_and_its_paths_are_its_own(self):
        self.check("--write-waivers=w.yaml", "faulty.yaml")
        self.configure("no_rtl: true\nwaivers: w.yaml")
        below = self.write("a/b/none.yaml", "version: 1").parent
        self.assert_clean(check("../../faulty.yaml", cwd=below))
        for flags in (["--no-config", "--no-rtl"], ["--waivers=none.yaml"]):
            self.assertEqual(rules_of(check(*flags, "../../faulty.yaml", cwd=below)), FAULTS)

        (below.parent / ".git").mkdir()
        self.assert_clean(check("../../faulty.yaml", cwd=below))
        self.configure("rules: {lane-mismatch: off}")
        self.write("a/b/faulty.yaml", FAULTY)
        self.assertEqual(rules_of(self.check("a/b/faulty.yaml")), FAULTS)
        self.assertEqual(
            self.check("--config=hwgate.yaml", "a/b/faulty.yaml").summary["ignored"], 1
        )

    def test_each_graph_has_the_file_nearest_to_it_and_the_output_names_it(self):
        self.configure("passes: software")
        self.configure("passes: common", "a/hwgate.yaml")
        self.write("a/b/g.yaml", FAULTY)
        (self.folder / "folder-link").symlink_to("a/b")
        (self.folder / "a" / "file-link.yaml").symlink_to("../faulty.yaml")
        used = {
            "faulty.yaml": "hwgate.yaml",
            "a/b/g.yaml": "a/hwgate.yaml",
            "folder-link/g.yaml": "a/hwgate.yaml",
            "a/file-link.yaml": "a/hwgate.yaml",
            "-": "hwgate.yaml",
        }
        outcome = check(*used, cwd=self.folder, stdin=FAULTY.encode())
        graphs = json.loads(outcome.stdout)["graphs"]
        self.assertEqual([graph["configuration"] for graph in graphs], list(used.values()))
        self.assertEqual(rules_of(outcome), ["precision-mismatch"] * 3)
        text = self.check("--format=text", "a/b/g.yaml").stdout
        self.assertTrue(text.endswith("; settings from a/hwgate.yaml\n"), text)

    def test_a_waiver_file_of_two_configurations_is_stale_only_if_neither_needs_it(self):
        waiver = "{rule: bias-mismatch, node: fc1, reason: r}"
        self.write("w.yaml", f"version: 1\nwaivers: [{waiver}]")
        self.configure("waivers: w.yaml")
        self.configure("waivers: ../w.yaml", "a/hwgate.yaml")
        self.write("a/g.yaml", FAULTY)
        self.assertEqual(rules_of(self.check("a/g.yaml", "clean.yaml")), FAULTS[1:])
        self.assertEqual(rules_of(self.check("clean.yaml")), ["stale-waiver"])

    def test_findings_name_a_folding_file_that_it_gave(self):
        for name in ("layer.yaml", "folding.json"):
            text = (ROOT / "tests" / "examples" / name).read_text()
            self.write(f"a/{name}", text.replace('"SIMD"', '"SMID"'))
        self.configure("folding: folding.json", "a/hwgate.yaml")
        self.assertEqual(self.check("a/layer.yaml").findings[0]["file"], "a/folding.json")

    def test_no_rtl(self):
        self.configure("no_rtl: yes\ntop: absent.sv")
        env = {"VERILATOR": "absent"}
        self.assert_clean(check("clean.yaml", cwd=self.folder, env=env))
        outcome = check("--cross-check", "clean.yaml", cwd=self.folder, env=env)
        self.assert_refused(outcome, "Verilator was not found")

    def test_faults_have_a_place_and_a_cause(self):
        for text, cause in [
            ("rlt: rtl", "2:1: a configuration file has no key 'rlt'; did you mean 'rtl'?"),
            ("verilator: x", "2:1: a configuration file has no key 'verilator'; use version, "),
            ("passes: [common, all]", "2:18: unknown pass 'all'; use common, software or hardware"),
            ("top: [a.sv]", "2:6: 'top' takes text here, not a list"),
            ("defines: {A: 1}", "2:10: 'defines' takes text here, not a mapping"),
            ("rtl: [a, '']", "2:10: 'rtl' has an empty value"),
            ("no_rtl: maybe", "2:9: 'no_rtl' must be true or false"),
            ("rules: [cycle]", "2:8: 'rules' must be a mapping"),
            ("rules: {cylce: off}", "2:9: unknown rule 'cylce'; the nearest is 'cycle'"),
            ("rules: {cycle: fatal}", "2:16: 'cycle' must be off, on, warning or error"),
            ("waivers: absent.yaml", "2:10: absent.yaml: cannot be read"),
            ("top: a\ntop: b", "3:1: the key 'top' is repeated"),
        ]:
            with self.subTest(text):
                self.configure(text)
                self.assert_refused(self.check("clean.yaml"), f"hwgate: hwgate.yaml:{cause}")
        self.assertEqual(hwgate("rules", cwd=self.folder).status, 0)
        self.write("hwgate.yaml", "jobs: 4\nversion: 2")
        self.assert_refused(self.check("clean.yaml"), "2:10: a configuration file of version 2 is")
        self.assert_refused(self.check("--config=absent", "clean.yaml"), "absent: cannot be read")


class Rtl(FlowTest):
    def check_from_below(self, settings, *flags):
        self.write("hwgate.yaml", f"version: 1\n{settings}\n")
        return check(*flags, "../graph.json", cwd=self.write("below/.keep", "").parent)

    def test_rtl_and_top(self):
        self.edit("top.sv", ".BITS(10)", ".BITS(9)")
        settings = "rtl: rtl\ntop: top.sv"
        self.assert_only(self.check_from_below(settings), "top-stale-parameter", "clip")
        self.assert_clean(self.check_from_below(settings, "--no-rtl"))
        self.assert_clean(self.check_from_below(settings, "--pass=common"))
        self.assert_refused(self.check_from_below("rtl: absent"), "../absent: cannot be read")
        self.assert_clean(self.check_from_below("rtl: absent", "--rtl=../rtl"))

    def test_lists_include_folders_and_defines(self):
        self.write("lists/a.f", "rtl/sample_pkg.sv rtl/plumbing.sv -f lists/b.f")
        self.write("lists/b.f", "rtl/axis_gain.sv rtl/axis_clip.sv")
        self.write("lists/c.f", "../rtl/axis_subtract.sv")
        self.edit("rtl/axis_gain.sv", "m_axis_tvalid", "`VALID")
        (self.folder / "rtl" / "include").rename(self.folder / "headers")
        settings = (
            "file_lists: lists/a.f\nrelative_file_lists: [lists/c.f]\n"
            "include_folders: headers\ndefines: [VALID=m_axis_tvalid]"
        )
        self.assert_clean(self.check_from_below(settings))
        outcome = self.check_from_below(settings, "-DVALID=m_axis_valid")
        self.assert_only(outcome, "rtl-missing-port", "gain")
