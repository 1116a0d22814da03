"""Seeded random graphs: each is clean, and one planted fault is one error on that node."""

import copy
import json
from collections import defaultdict

from support.harness import GateTest, check
from support.random_graphs import FAULTS, Generator

SEEDS = range(60)


class GeneratedGraphs(GateTest):
    def save(self, name, nodes):
        return self.write(f"{name}.json", json.dumps({"version": 1, "nodes": nodes})).name

    def test_a_valid_graph_is_clean(self):
        files = [self.save(seed, Generator(seed).nodes) for seed in SEEDS]
        outcome = check("--no-rtl", *files, cwd=self.folder)
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("lanes"), [])

    def test_a_valid_graph_agrees_with_the_stubs(self):
        files = [self.save(seed, Generator(seed).nodes) for seed in SEEDS[:4]]
        outcome = check(*files, cwd=self.folder)
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("rtl"), [])

    def test_one_fault_is_one_error_on_its_node(self):
        planted = {}
        for seed in SEEDS:
            generator = Generator(seed)
            victims = generator.hardware_nodes()
            for fault in FAULTS:
                nodes = copy.deepcopy(generator.nodes)
                victim = generator.rng.choice(victims)
                fault(generator.rng, nodes[victim])
                planted[self.save(f"{seed}-{fault.__name__}", nodes)] = victim

        found = defaultdict(list)
        for finding in check("--no-rtl", *planted, cwd=self.folder).findings:
            found[finding["file"]].append(finding)
        for file, victim in planted.items():
            with self.subTest(file):
                self.assertEqual(
                    [(f["severity"], victim in f["node_ids"]) for f in found[file]],
                    [("error", True)],
                    [f["message"] for f in found[file]],
                )
