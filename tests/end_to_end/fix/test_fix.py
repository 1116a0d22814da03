"""hwgate fix on native graphs."""

import json
import random
import subprocess
from pathlib import Path

from support.flow_graphs import Design
from support.harness import GateTest, check, hwgate
from support.random_graphs import Generator, change_parameter, change_precision, change_type

EXAMPLES = Path(__file__).parents[3] / "examples"


def drop_depth(_, node):
    for entry in node["hardware"].get("interface", {}).values():
        entry["fifo_depth"] = 0


def spoil_format(rng, node):
    if node["common"]["args"]["data_in_0"]["type"] == "fixed":
        rng.choice((change_precision, change_type))(rng, node)


def spoil_lanes(rng, node):
    parameters = node["hardware"]["verilog_parameters"]
    names = [name for name in parameters if "PARALLELISM" in name or name.endswith("_SIZE")]
    parameters[rng.choice(names)] = rng.choice((0, 1, 2, 3, 4, 5, 8))


def misspell_key(rng, node):
    owner, key, typo = rng.choice(
        [
            (node["hardware"], "toolchain", "toolchian"),
            (node["common"]["results"]["data_out_0"], "precision", "precison"),
        ]
    )
    if key in owner:
        owner[typo] = owner.pop(key)


FAULTS = (change_parameter, spoil_format, drop_depth, spoil_lanes, misspell_key)


class FixTest(GateTest):
    def fix(self, text, *options, status=0):
        """Returns the new text, and the changes as (node, key, value)."""
        source, target = self.write("graph.yaml", text), self.folder / "fixed.yaml"
        outcome = hwgate("fix", source, "-o", target, "--format=json", *(options or ["--no-rtl"]))
        self.assertEqual((outcome.status, outcome.stderr), (status, ""), outcome.stdout)
        changes = json.loads(outcome.stdout)["changes"]
        return target.read_bytes().decode(), [(c["node"], c["key"], c["value"]) for c in changes]


class PlantedFaults(FixTest):
    def test_up_to_three_faults_are_fixed_and_stay_so(self):
        changed = 0
        for seed in range(60):
            with self.subTest(seed=seed):
                graph, rng = Generator(seed), random.Random(seed)
                planted = rng.randint(1, 3)
                for _ in range(planted):
                    rng.choice(FAULTS)(rng, graph.nodes[rng.choice(graph.hardware_nodes())])
                text = json.dumps({"version": 1, "nodes": graph.nodes}, indent=1)
                fixed, changes = self.fix(text if seed % 3 else f"# YAML\n{text}")
                changed += bool(changes)
                self.assertEqual(self.fix(fixed), (fixed, []))
                self.assertEqual(check(self.folder / "fixed.yaml", "--no-rtl").status, 0)
                after = json.loads(fixed.removeprefix("# YAML"))["nodes"]
                self.assertEqual(list(map(structure, after)), list(map(structure, graph.nodes)))
        self.assertGreater(changed, 40)


def structure(node):
    common = node["common"]
    ports = {**common.get("args", {}), **common.get("results", {})}
    return common["op"], {name: (p.get("shape"), p.get("from")) for name, p in ports.items()}


def chain(*lanes, size=64):
    """Relus with these (in, out) lanes."""
    design = Design()
    stream = design.source(size)
    for index, (taken, given) in enumerate(lanes):
        stream = design.unary("relu", stream, lanes=given, name=f"r{index}")
        design.nodes[stream.node]["hardware"]["interface"]["data_in_0"]["lanes"] = taken
    return design


class Lanes(FixTest):
    def test_the_odd_one_out_changes(self):
        _, changes = self.fix(chain((4, 4), (2, 2), (4, 4), (4, 4)).text())
        self.assertEqual(changes, [("r1", "lanes", "4")] * 2)

    def test_a_chain_is_solved_as_a_whole(self):
        _, changes = self.fix(chain((3, 3), (3, 3), (3, 3)).text())
        self.assertEqual(len(changes), 6)
        self.assertEqual(len({value for _, _, value in changes}), 1)

    def test_more_changes_are_made_to_keep_the_bottleneck(self):
        text = (EXAMPLES / "clean.yaml").read_text()
        design = Design()
        stream = design.unary("relu", design.source(64, 1), name="r0", module="fixed_relu")
        stream = design.linear(design.unary("relu", stream, module="fixed_relu"), 64, "fc")
        design.nodes["fc"]["hardware"]["verilog_parameters"]["DATA_IN_0_PARALLELISM_DIM_0"] = 8
        _, changes = self.fix(design.text())
        self.assertEqual([value for _, _, value in changes], ["8"] * 4)
        # The depth would settle it too, at half the rate.
        slowed = text.replace("IN_SIZE: 4, IN_DEPTH: 4", "IN_SIZE: 2, IN_DEPTH: 4")
        self.assertEqual(self.fix(slowed)[0], text)


class Depths(FixTest):
    def test_a_deadlocked_arm_gets_the_depth_for_the_full_rate(self):
        design = Design()
        long, short = design.fork(design.source((4, 16)))
        design.join(design.linear(long, 16), short, name="sum")
        self.assertIn("deadlock", check(self.write("g.yaml", design.text()), "--no-rtl").stdout)
        _, changes = self.fix(design.text())
        self.assertEqual([change[:2] for change in changes], [("sum", "fifo_depth")])
        sizing = json.loads(hwgate("fifo", self.folder / "fixed.yaml", "--format=json").stdout)
        (edge,) = (e for e in sizing["edges"] if (e["to"], e["to_port"]) == ("sum", "data_in_1"))
        self.assertEqual(edge["depth"], edge["full_rate_depth"])

    def test_a_missed_target_behind_a_possible_hang_is_fixed_too(self):
        design = Design()
        long, short = design.fork(design.source(64))
        long = design.block(design.block(design.block(long)))
        long, short = design.fork(design.join(long, short, name="slow"))
        design.join(design.block(long, lookahead=8), short, name="stuck")
        design.deepen("slow", "data_in_1", 1)
        design.deepen("stuck", "data_in_1", 7)
        options = "--no-rtl", "--target-cycles=64"
        self.assert_only(
            check(self.write("g.yaml", design.text()), *options), "not-checked", "stuck"
        )
        _, changes = self.fix(design.text(), *options)
        self.assertEqual([change[0] for change in changes], ["slow", "stuck"])


GRAPH = """\
version: 1   # a comment
nodes:
- name: x
  common:
    op: placeholder
    results: {data_out_0: &narrow {type: fixed, precision: [8, 3], shape: [4]}}
- name: a
  common:
    op: custom
    args: {data_in_0: {from: x}}
    results: {data_out_0: *narrow}
  hardware: &block {module: m, interface: {data_in_0: {lanes: 1}, data_out_0: {lanes: 1}}}
- name: b
  common:
    op: custom
    args:
      data_in_0: %s
    results: {data_out_0: %s}
  hardware: *block
- {name: y, common: {op: output, args: {data_in_0: {from: b}}}}
"""


class Text(FixTest):
    def assert_becomes(self, before, after):
        self.assertEqual(self.fix(GRAPH % before)[0], GRAPH % after)

    def test_only_the_value_changes(self):
        entry = "\n        from: a\n        type: 'fixed'\n        precision:\n        - %d # é\n"
        entry += "        - 3\n        shape: [4]"
        before, after = (GRAPH % (entry % bits, "*narrow") for bits in (16, 8))
        for ending in ("\n", "\r\n"):
            wrong, right = ("\ufeff" + text.replace("\n", ending) for text in (before, after))
            self.assertEqual(self.fix(wrong)[0], right)
            self.assertEqual(self.fix(right), (right, []))

    def test_an_anchor_that_changes_leaves_its_aliases_as_they_were(self):
        arg = "{from: a, type: fixed, precision: &p [%s], shape: [4]}"
        result = "{type: fixed, precision: %s, shape: [4]}"
        self.assert_becomes((arg % "9, 3", result % "*p"), (arg % "8, 3", result % "[9, 3]"))

    def test_a_merged_value_gets_an_override(self):
        wide = "{<<: &wide {type: fixed, precision: [9, 3], shape: [4]}, from: a%s}"
        self.assert_becomes((wide % "", "*wide"), (wide % ", precision: [8, 3]", "*wide"))

    def test_an_alias_changes_alone_and_an_anchor_for_all(self):
        text = GRAPH % ("{from: a}", "*narrow")
        fixed, _ = self.fix(text.replace("data_out_0: {lanes: 1}", "data_out_0: {lanes: 2}"))
        self.assertIn(
            "&block {module: m, interface: {data_in_0: {lanes: 1}, data_out_0: {lanes: 2}}}", fixed
        )
        self.assertIn(
            "{<<: *block, interface: {data_in_0: {lanes: 2}, data_out_0: {lanes: 2}}}", fixed
        )
        fixed, _ = self.fix(text.replace("lanes: 1", "lanes: 3"))
        self.assertIn("hardware: *block\n", fixed)
        self.assertNotIn("lanes: 3", fixed)

    def test_an_inherited_value_changes_in_its_module(self):
        text = (EXAMPLES / "own-flow" / "graph.json").read_text()
        before, gain, after = text.partition('"axis_gain"')
        self.assertEqual(
            self.fix(before + gain + after.replace('"lanes": 4', '"lanes": 2', 1))[0], text
        )

    def test_a_near_miss_key_is_renamed_unless_that_repeats_one(self):
        arg = "{from: a, type: fixed, %s: [8, 3], shape: [4]}"
        self.assert_becomes((arg % "precisoin", "*narrow"), (arg % "precision", "*narrow"))
        both = (arg % "precisoin: 1, precision", "*narrow")
        self.assert_becomes(both, both)

    def test_what_it_may_not_change_is_left_and_listed(self):
        text = GRAPH % ("{from: a, type: fixed, precision: [9, 3], shape: [2]}", "*narrow")
        fixed, _ = self.fix(text, status=1)
        self.assertEqual(fixed, text.replace("[9, 3]", "[8, 3]"))
        outcome = hwgate("fix", "--no-rtl", self.folder / "graph.yaml")
        self.assertIn("[shape-mismatch]", outcome.stderr)
        self.assertIn("changed: data_in_0.precision of 'b' from [9, 3] to [8, 3]", outcome.stderr)


class Command(FixTest):
    def setUp(self):
        super().setUp()
        self.faulty = (EXAMPLES / "faulty.yaml").read_text().rstrip()
        self.fixed, _ = self.fix(self.faulty)

    def test_the_diff_and_in_place_give_the_same_file(self):
        for name in "graph.yaml", "my graph.yaml":
            path = self.write(name, self.faulty)
            diff = hwgate("fix", "--no-rtl", name, cwd=self.folder).stdout
            subprocess.run(["patch", "-stp0"], input=diff, text=True, cwd=self.folder, check=True)
            self.assertEqual(path.read_text(), self.fixed)
        path = self.write("graph.yaml", self.faulty)
        self.assertEqual(hwgate("fix", "--no-rtl", "--in-place", path).status, 0)
        self.assertEqual(path.read_text(), self.fixed)
        self.assertEqual(hwgate("fix", "--no-rtl", path).stdout, "")

    def test_the_verdict_names_the_output_and_uses_the_settings_of_the_input(self):
        (self.folder / "in").mkdir()
        self.write("in/graph.yaml", self.faulty)
        self.write("in/hwgate.yaml", "version: 1\nno_rtl: true")
        lines = hwgate(
            "fix", "in/graph.yaml", "-o", "out.yaml", cwd=self.folder
        ).stdout.splitlines()
        self.assertRegex(lines[0], "^in/graph.yaml:.* changed: ")
        self.assertRegex(lines[-1], "^out.yaml: 0 errors.*settings from in/hwgate.yaml")

    def test_it_is_a_filter(self):
        outcome = hwgate("fix", "--no-rtl", "-", "-o", "-", stdin=self.faulty.encode())
        self.assertEqual((outcome.status, outcome.stdout), (0, self.fixed))

    def test_refusals(self):
        path = self.folder / "graph.yaml"
        self.assert_refused(hwgate("fix", path, "--in-place", "-o", "x"), "either -o or --in-place")
        self.assert_refused(hwgate("fix", "-", "--in-place"), "not standard input")
        self.assert_refused(hwgate("fix", path, "--format=sarif"), "text or json")
        self.assert_refused(hwgate("fix", self.write("bad.yaml", "nodes: [")), "not valid YAML")
        wide = self.write("wide.yaml", self.faulty.encode("utf-16"))
        self.assert_refused(hwgate("fix", "--no-rtl", wide, "--in-place"), "UTF-16")

    def test_findings_carry_their_edits(self):
        path = self.folder / "graph.yaml"
        (edit,) = check(path, "--no-rtl").findings[0]["edits"]
        self.assertEqual(
            [edit[k] for k in ("kind", "node", "key", "value")],
            ["parameter", "fc1", "HAS_BIAS", "1"],
        )
        log = json.loads(hwgate("check", path, "--no-rtl", "--format=sarif").stdout)
        lines = self.faulty.split("\n")
        for result in log["runs"][0]["results"][:2]:
            (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
            region, text = replacement["deletedRegion"], replacement["insertedContent"]["text"]
            line = lines[region["startLine"] - 1]
            lines[region["startLine"] - 1] = (
                line[: region["startColumn"] - 1] + text + line[region["endColumn"] - 1 :]
            )
        left = check(self.write("edited.yaml", "\n".join(lines)), "--no-rtl").findings
        self.assertEqual([f["rule"] for f in left], ["lane-mismatch", "indivisible-lanes"])


MODULE = """module %s #(parameter GAIN = 1) (input logic clk, rst,
  input logic [%d:0] data_in_0, input logic data_in_0_valid, output logic data_in_0_ready,
  output logic [%d:0] data_out_0, output logic data_out_0_valid, input logic data_out_0_ready);
  assign data_out_0 = data_in_0;
  assign data_out_0_valid = data_in_0_valid;
  assign data_in_0_ready = data_out_0_ready;
endmodule
"""


class WithRtl(FixTest):
    def test_the_rtl_tells_which_side_is_wrong_and_what_a_parameter_is_called(self):
        design = chain((2, 2), (4, 4))
        design.nodes["r0"]["hardware"]["verilog_parameters"] = {"GIAN": 2}
        bits = 2 * design.nodes["r0"]["common"]["args"]["data_in_0"]["precision"][0]
        rtl = self.write("own_relu.sv", MODULE % ("own_relu", bits - 1, bits - 1))
        _, changes = self.fix(design.text(), "--rtl", rtl, "--no-measure")
        self.assertCountEqual(changes, [(None, None, "GAIN"), *[("r1", "lanes", "2")] * 2])
