"""Only an error that stands holds off another check, and then that check is listed."""

import copy
import json
from collections import defaultdict

from support.harness import GateTest, check
from support.random_graphs import FAULTS, Generator

SEEDS = range(40)


def unsigned_after_relu(nodes, rng):
    """A relu's reader may call its input unsigned. Returns the reader."""
    relus = {node["name"] for node in nodes if node["common"]["op"] == "relu"}
    readers = [
        node
        for node in nodes
        if node["common"]["op"] == "linear" and node["common"]["args"]["data_in_0"]["from"] in relus
    ]
    if readers:
        rng.choice(readers)["common"]["args"]["data_in_0"]["signed"] = False


def stray_key(nodes, rng):
    rng.choice([node for node in nodes if "hardware" in node])["hardware"]["colour"] = "red"


def stale_attribute(nodes, rng):
    node = rng.choice([node for node in nodes if node["common"]["op"] == "relu"])
    name = "DATA_IN_0_PRECISION_0"
    if name in node["hardware"]["verilog_parameters"]:
        node["common"]["args"][name.lower()] = 99


def key_of(finding):
    return finding["rule"], tuple(finding["nodes"]), finding["message"]


class Doubts(GateTest):
    def check_all(self, graphs, *options):
        """Each graph's findings, and the nodes that its list of unchecked things names."""
        for name, nodes in graphs.items():
            self.write(name, json.dumps({"version": 1, "nodes": nodes}))
        outcome = check("--no-rtl", *options, *graphs, cwd=self.folder)
        self.assertEqual(outcome.stderr, "")
        findings, unchecked = defaultdict(list), defaultdict(set)
        for finding in outcome.findings:
            findings[finding["file"]].append(finding)
        for entry in outcome.unchecked:
            # With --no-rtl every node is listed for that, whatever its faults.
            if entry["check"] != "rtl":
                unchecked[entry["file"]].update(entry["nodes"])
        return findings, unchecked

    def test_a_warning_removes_no_error(self):
        plain, warned = {}, {}
        for seed in SEEDS:
            generator = Generator(seed)
            for plant_warning in (unsigned_after_relu, stray_key, stale_attribute):
                with_warning = copy.deepcopy(generator.nodes)
                plant_warning(with_warning, generator.rng)
                # The fault goes where the warning is, which is where it could be hidden.
                changed = [
                    i for i in generator.hardware_nodes() if with_warning[i] != generator.nodes[i]
                ]
                for fault in FAULTS if changed else ():
                    name = f"{seed}-{plant_warning.__name__}-{fault.__name__}.json"
                    state = generator.rng.getstate()
                    for graphs, nodes in [(plain, generator.nodes), (warned, with_warning)]:
                        generator.rng.setstate(state)
                        graphs[name] = copy.deepcopy(nodes)
                        fault(generator.rng, graphs[name][changed[0]])

        before, _ = self.check_all(plain)
        after, _ = self.check_all(warned)
        warning_rules = set()
        for name in plain:
            with self.subTest(name):
                errors = [
                    {(f["rule"], *f["nodes"]) for f in found[name] if f["severity"] == "error"}
                    for found in (before, after)
                ]
                self.assertTrue(errors[0])
                self.assertLessEqual(errors[0], errors[1])
            warning_rules.update(f["rule"] for f in after[name] if f["severity"] == "warning")
        self.assertLessEqual({"sign-mismatch", "unknown-key", "parameter-mismatch"}, warning_rules)

    def test_with_any_one_error_waived_every_other_fault_is_reported_or_listed(self):
        graphs, victims = {}, {}
        for seed in range(4 * len(SEEDS)):
            generator = Generator(seed)
            name, rng = f"{seed}.json", generator.rng
            # Neighbours, or one node twice, since that is where one fault can hide another.
            candidates = generator.hardware_nodes()
            first = rng.randrange(len(candidates) - 1)
            chosen = [candidates[first + rng.randrange(2)] for _ in range(3)]
            for index, fault in zip(
                chosen, sorted(rng.sample(FAULTS, 3), key=FAULTS.index), strict=True
            ):
                fault(rng, generator.nodes[index])
            graphs[name], victims[name] = (
                generator.nodes,
                {generator.nodes[i]["name"] for i in chosen},
            )

        standing, _ = self.check_all(graphs)
        variants, waivers, waived = {}, [], {}
        for name, nodes in graphs.items():
            for number, finding in enumerate(standing[name]):
                variant = f"{number}-{name}"
                variants[variant], waived[variant] = nodes, finding
                entry = {"rule": finding["rule"], "nodes": finding["nodes"], "graph": variant}
                waivers.append({**entry, "message": finding["message"], "reason": "a test"})
        self.write("waivers.json", json.dumps({"version": 1, "waivers": waivers}))
        findings, unchecked = self.check_all(variants, "--waivers", "waivers.json")

        for variant, finding in waived.items():
            name = variant.split("-")[1]
            with self.subTest(variant, waived=finding["message"]):
                left = {key_of(f) for f in findings[variant]}
                self.assertNotIn(key_of(finding), left)
                for other in standing[name]:
                    if key_of(other) != key_of(finding):
                        self.assertIn(key_of(other), left)
                named = {node for f in findings[variant] for node in f["nodes"]}
                accounted = named | unchecked[variant] | set(finding["nodes"])
                self.assertLessEqual(victims[name], accounted)

    def test_a_waived_error_hides_no_second_fault_on_its_port(self):
        graphs = {}
        for seed in range(1, len(SEEDS), 2):
            nodes = Generator(seed).nodes
            relu = nodes[-2]
            relu["hardware"]["verilog_parameters"]["DATA_IN_0_PRECISION_0"] += 2
            relu["common"]["args"]["data_in_0"]["precision"][1] += 1
            relu["hardware"]["verilog_parameters"]["DATA_IN_0_PRECISION_1"] += 1
            graphs[f"{seed}.json"] = nodes
        findings, _ = self.check_all(graphs, "-Wno-parameter-mismatch")
        for name in graphs:
            self.assertIn("precision-mismatch", [f["rule"] for f in findings[name]])
