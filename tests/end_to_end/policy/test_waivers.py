"""Reading, matching and writing waivers."""

import json
from concurrent.futures import ThreadPoolExecutor

from support.harness import ROOT, check, covers
from support.project import FAULTS, FAULTY, WARNED, ProjectTest, rules_of

HEAD = "version: 1\nwaivers:\n"
BIAS = "- {rule: bias-mismatch, node: fc1, reason: added by the next block}\n"


class WaiverTest(ProjectTest):
    def with_waivers(self, *waivers, args=("faulty.yaml",)):
        entries = [{"reason": "agreed", **waiver} for waiver in waivers]
        self.write("w.yaml", json.dumps({"version": 1, "waivers": entries}))
        return self.check("--waivers", "w.yaml", *args)


class Matching(WaiverTest):
    def test_what_a_waiver_matches(self):
        message = "'fc2' reads 4 lanes but 'relu1' writes 2 lanes"
        for fields, waived in [
            ({"node": "fc2"}, 1),
            ({"node": "relu1"}, 1),
            ({"nodes": ["relu1", "fc2"]}, 1),
            ({"message": message}, 1),
            ({"node": "fc2", "graph": "./faulty.yaml"}, 1),
            ({"node": "fc2", "graph": f"{self.folder.name}/faulty.yaml"}, 1),
            ({"node": "fc"}, 0),
            ({"nodes": ["fc2", "fc1"]}, 0),
            ({"node": "fc1", "message": message}, 0),
            ({"node": "fc2", "message": "other words"}, 0),
            ({"node": "fc2", "graph": "ulty.yaml"}, 0),
            ({}, 0),
        ]:
            with self.subTest(fields):
                outcome = self.with_waivers({"rule": "lane-mismatch", **fields})
                self.assertEqual(outcome.summary["waived"], waived)
                self.assertEqual(outcome.summary["errors"], 4 - waived)
                self.assertEqual(rules_of(outcome).count("lane-mismatch"), 1 - waived)

    def test_a_finding_that_names_no_node(self):
        self.assert_clean(self.with_waivers({"rule": "misspelt-key"}, args=["warned.yaml"]))

    def test_files_add_up_and_text_counts_them(self):
        self.write("more.yaml", HEAD + BIAS)
        args = ["--waivers=more.yaml", "--format=text", "faulty.yaml"]
        outcome = self.with_waivers({"rule": "lane-mismatch", "node": "fc2"}, args=args)
        self.assertIn("2 errors, 0 warnings in 5 nodes and 4 edges; 2 waived;", outcome.stdout)


class Stale(WaiverTest):
    @covers("stale-waiver")
    def test_it_is_reported_where_it_stands(self):
        self.write("w.yaml", HEAD + BIAS)
        self.assertEqual(rules_of(self.check("--waivers=w.yaml", "faulty.yaml")), FAULTS[1:])
        outcome = self.check("--waivers=w.yaml", "clean.yaml")
        finding = self.assert_only(outcome, "stale-waiver", None, "for 'fc1'", "warning")
        self.assertEqual([finding[key] for key in ("file", "line", "column")], ["w.yaml", 3, 10])
        self.assertEqual(self.check("--waivers=w.yaml", "-Werror", "clean.yaml").status, 1)
        self.assert_clean(self.check("--waivers=w.yaml", "-Wno-stale-waiver", "clean.yaml"))

    def test_one_graph_of_several_keeps_it_fresh(self):
        waiver = {"rule": "bias-mismatch", "node": "fc1"}
        for graphs, stale in [
            (["faulty.yaml", "clean.yaml"], 0),
            (["clean.yaml", "faulty.yaml"], 0),
            (["warned.yaml", "clean.yaml"], 1),
            (["absent.yaml", "clean.yaml"], 0),
        ]:
            with self.subTest(graphs):
                outcome = self.with_waivers(waiver, args=graphs)
                self.assertEqual(rules_of(outcome).count("stale-waiver"), stale)

    def test_it_is_not_stale_if_its_rule_did_not_run(self):
        idle = ["rtl-port-width", "top-miswired", "folding-unknown-node", "simulation-hang"]
        waivers = [{"rule": rule, "node": "fc1"} for rule in [*idle, "mase-2023-restriction"]]
        waivers.append({"rule": "bias-mismatch", "node": "fc1", "graph": "other.yaml"})
        self.assert_clean(self.with_waivers(*waivers, args=["clean.yaml"]))
        waiver = {"rule": "lane-mismatch", "node": "fc2"}
        self.assert_clean(self.with_waivers(waiver, args=["--pass=common", "clean.yaml"]))
        outcome = self.with_waivers({"rule": "deadlock", "node": "add"})
        self.assertEqual(rules_of(outcome), FAULTS)


class Reading(WaiverTest):
    def test_faults_have_a_place_and_a_cause(self):
        for content, cause in [
            ("", " the file is empty"),
            ("Nothing to waive.", "1:1: a waiver file must be a mapping with 'version: 1'"),
            ("waivers: []", "1:1: a waiver file must be a mapping with 'version: 1'"),
            ("scopes: []\nversion: 2", "2:10: a waiver file of version 2 is newer than this"),
            ("version: one", "1:10: 'version' must be the whole number 1"),
            ("version: 1\nwavers: []", "2:1: a waiver file has no key 'wavers'; did you mean"),
            (HEAD + "  rule: cycle", "3:3: 'waivers' must be a list"),
            (HEAD + "- cycle", "3:3: a waiver must be a mapping"),
            (HEAD + "- {node: a, reason: r}", "3:3: the waiver has no 'rule'"),
            (HEAD + "- {rule: cycle, node: a}", "3:3: the waiver has no 'reason'"),
            (HEAD + "- {rule: cycle, reason: ' '}", "3:3: the waiver has no 'reason'"),
            (HEAD + "- {rule: cylce}", "3:10: unknown rule 'cylce'; the nearest is 'cycle'"),
            (HEAD + "- {rule: cycle, nod: a}", "3:17: a waiver has no key 'nod'"),
            (HEAD + "- {rule: cycle, node: [a]}", "3:23: 'node' takes text here, not a list"),
            (HEAD + "- {rule: cycle, graph: ~}", "3:24: 'graph' has an empty value"),
            (HEAD + "- {rule: cycle, node: a, nodes: [b]}", "3:26: a waiver has 'node' or"),
            (HEAD + "- {rule: stale-waiver}", "3:10: a stale waiver cannot be waived"),
        ]:
            with self.subTest(content):
                self.write("w.yaml", content)
                self.assert_refused(self.check("--waivers=w.yaml", "clean.yaml"), f"w.yaml:{cause}")
        self.assert_refused(self.check("--waivers=absent", "clean.yaml"), "absent: cannot be read")


class Writing(WaiverTest):
    def write_waivers(self, *graphs):
        """Afterwards the graphs pass, and no waiver is stale."""
        written = self.check("--write-waivers=w.yaml", *graphs)
        outcome = self.check("--waivers=w.yaml", "-Werror", *graphs)
        self.assertEqual((outcome.status, outcome.stderr), (0, ""), written.stderr)
        return written

    def text(self):
        return (self.folder / "w.yaml").read_bytes().decode()

    def test_a_new_file(self):
        outcome = self.write_waivers("faulty.yaml")
        self.assertEqual((outcome.status, rules_of(outcome)), (1, FAULTS))
        self.assertEqual(outcome.stderr, "hwgate: w.yaml: added 4 waivers\n")
        self.assertIn(
            '- rule: lane-mismatch\n  nodes: ["fc2", "relu1"]\n'
            "  message: \"'fc2' reads 4 lanes but 'relu1' writes 2 lanes\"\n"
            '  graph: "faulty.yaml"\n  exact: true\n  reason: "Not reviewed yet"\n',
            self.text(),
        )
        before = self.text()
        self.assertIn("added 0 waivers", self.write_waivers("faulty.yaml").stderr)
        self.assertEqual(self.text(), before)

    def test_they_survive_edits_elsewhere_and_hide_no_new_fault(self):
        self.write_waivers("faulty.yaml")
        unused = "- name: y\n  common: {op: placeholder, results: {data_out_0: %s}}\n"
        unused %= "{type: fixed, precision: [8, 3], shape: [4]}"
        edited = FAULTY.replace("nodes:\n", "\n# moved\nnodes:\n" + unused)
        self.assert_clean(self.check("--waivers=w.yaml", self.write("faulty.yaml", edited)))
        self.write("faulty.yaml", FAULTY.replace("IN_DEPTH: 4, PARALLELISM: 2", "PARALLELISM: 4"))
        outcome = self.check("--waivers=w.yaml", "faulty.yaml")
        self.assertIn(("error", "lane-mismatch", ["relu1", "fc1"]), outcome.brief)

    def test_what_the_file_held_is_kept(self):
        kept = {"rule": "bias-mismatch", "node": "fc1", "reason": "größer"}
        for before, added in [
            (f"# Ask the lab first\n{HEAD}# block A\n{BIAS}# the end", 3),
            ((HEAD + BIAS).replace("\n", "\r\n"), 3),
            (f"\ufeff---\nwaivers:\n    {BIAS}version: 1\n...\n", 3),
            (f"---\n{HEAD}- rule: bias-mismatch\n  node: fc1\n  reason: |\n    a\n    b\n---\n", 3),
            (json.dumps({"version": 1, "waivers": [kept]}, indent="\t"), 3),
            ("version: 1\nwaivers: []  # none yet\n", 4),
            ("version: 1", 4),
        ]:
            with self.subTest(before):
                self.write("w.yaml", before)
                self.assertIn(f"added {added} ", self.write_waivers("faulty.yaml").stderr)
                rest = iter(self.text())
                self.assertTrue(all(character in rest for character in before), self.text())
                if "\r" in before:
                    self.assertNotIn("\n", self.text().replace("\r\n", ""))
                if before.startswith("{"):
                    entries = json.loads(self.text())["waivers"]
                    self.assertTrue(any(kept.items() <= entry.items() for entry in entries))

    def test_a_stale_waiver_keeps_its_reason(self):
        self.write("w.yaml", HEAD + BIAS)
        self.check("--waivers=w.yaml", "--write-waivers=w.yaml", "warned.yaml")
        self.assertTrue(self.text().startswith(HEAD + BIAS + "- rule: misspelt-key\n  message: "))
        self.assertNotIn("stale-waiver", self.text())

    def test_any_name(self):
        names = ["null", "1", "*", 'a"b\\c: #d', "\x1b[2J\n\t\x85\u2028\ufeff\uffff😀", "x" * 2000]
        graphs = []
        for number, name in enumerate(names):
            quoted = '"' + "".join(f"\\U{ord(character):08x}" for character in name) + '"'
            graphs.append(self.write(f"{number}/g.yaml", FAULTY.replace("relu1", quoted)))
        self.write_waivers(*graphs)
        self.assertTrue(self.text().replace("\n", "").isprintable())

    def test_each_of_several_graphs_gets_its_own(self):
        self.write_waivers("faulty.yaml", "clean.yaml")
        self.assert_clean(self.check("--waivers=w.yaml", "clean.yaml"))
        self.write("clean.yaml", FAULTY)
        self.assertEqual(rules_of(self.check("--waivers=w.yaml", "clean.yaml")), FAULTS)

    def test_a_graph_of_the_same_name_elsewhere_is_not_waived(self):
        self.write_waivers("faulty.yaml")
        below = self.write("below/faulty.yaml", FAULTY).parent
        flags = ["--no-rtl", "--waivers=../w.yaml"]
        self.assertEqual(rules_of(check(*flags, "faulty.yaml", cwd=below)), FAULTS)
        self.assert_clean(check(*flags, "../faulty.yaml", cwd=below))
        piped = dict(cwd=below, stdin=FAULTY.encode())
        self.assertEqual(rules_of(check(*flags, "-", **piped)), FAULTS)
        self.assert_clean(check(*flags, "--graph-path=../faulty.yaml", "-", **piped))

    def test_another_finding_of_the_rule_on_the_node_is_not_waived(self):
        self.write_waivers("faulty.yaml")
        self.write("faulty.yaml", FAULTY.replace("[8, 5]", "[8, 6]"))
        outcome = self.check("--waivers=w.yaml", "faulty.yaml")
        self.assertCountEqual(rules_of(outcome), ["precision-mismatch", "stale-waiver"])

    def test_a_node_that_joins_a_finding_is_not_waived(self):
        flags = ["--require=rtl", "clean.yaml"]
        self.write_waivers(*flags)
        self.write("w.yaml", self.text().replace(', "fc2"]', "]"))
        self.assert_only(self.check("--waivers=w.yaml", *flags), "not-checked", "fc2")

    def test_a_wide_entry_is_narrowed_and_keeps_its_reason(self):
        self.write("warned.yaml", WARNED + "nmae: a\n")
        for entry in (
            "- rule: misspelt-key  # from the lab\n  reason: agreed\n",
            "  - {reason: agreed, rule: misspelt-key}  # from the lab\n",
        ):
            with self.subTest(entry):
                self.write("w.yaml", HEAD + entry)
                said = self.write_waivers("--waivers=w.yaml", "warned.yaml").stderr
                self.assertRegex(said, "added 1 waiver\n.*narrowed 1 waiver")
                for kept in ("reason: agreed", "# from the lab", "A wider waiver said: agreed"):
                    self.assertIn(kept, self.text())
                other = self.check("--waivers=w.yaml", self.write("other.yaml", WARNED))
                self.assertEqual(rules_of(other), ["misspelt-key"])
                self.assertNotIn("narrowed", self.write_waivers("warned.yaml").stderr)

    def test_an_entry_may_stay_wide(self):
        text = HEAD + "- {rule: misspelt-key, exact: false, reason: our own keys}\n"
        self.write("w.yaml", text)
        self.write_waivers("warned.yaml")
        self.assertEqual(self.text(), text)

    def test_parallel_runs_keep_every_entry(self):
        graphs = [self.write(f"{number}/g.yaml", FAULTY) for number in range(8)]
        self.write("w.yaml", HEAD + BIAS)
        flags = ["--waivers=w.yaml", "--write-waivers=w.yaml"]
        with ThreadPoolExecutor(len(graphs)) as pool:
            list(pool.map(lambda graph: self.check(*flags, graph), graphs))
        self.assertEqual(self.text().count("rule: "), 32)
        self.assert_clean(self.check("--waivers=w.yaml", *graphs))

    def test_every_faulty_case_can_be_waived(self):
        cases = sorted((ROOT / "tests" / "cases").glob("*/fail*.yaml"))
        self.write_waivers(*cases)

    def test_nothing_is_lost_when_it_cannot_be_done(self):
        self.write("w.yaml", HEAD + BIAS)
        self.write("broken.yaml", HEAD + "- {rule: cycle\n")
        self.write("odd.yaml", "version: 1\nwaivers: ~\n")
        before = self.snapshot()
        for run, target, graph, cause in [
            (self.check, "clean.yaml", "faulty.yaml", "a waiver file has no key 'name'"),
            (self.check, "broken.yaml", "faulty.yaml", "not valid YAML"),
            (self.check, "odd.yaml", "faulty.yaml", "odd.yaml: cannot be added to"),
            (self.check, "w.yaml", "absent.yaml", "the check did not finish"),
            (self.check, "no/w.yaml", "faulty.yaml", "cannot be written: No such file"),
            (self.check_on_a_full_disk, "w.yaml", "faulty.yaml", "cannot be written: File too"),
        ]:
            with self.subTest(cause):
                outcome = run("--write-waivers", target, graph)
                self.assertEqual(outcome.status, 2)
                self.assertIn(cause, outcome.stderr)
                self.assertEqual(self.snapshot(), before)

    def test_a_link_and_permissions_stay(self):
        target = self.write("shared/w.yaml", HEAD)
        target.chmod(0o640)
        (self.folder / "w.yaml").symlink_to(target)
        self.write_waivers("faulty.yaml")
        self.assertIn("lane-mismatch", target.read_text())
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)
