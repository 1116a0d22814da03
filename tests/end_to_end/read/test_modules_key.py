"""`modules` says a module's keys once, and each node of that module inherits them."""

import json

from support.harness import GateTest, check, hwgate

TENSOR = {"type": "ufixed", "precision": [8, 0], "shape": [1, 8]}
LANES = {"interface": {"data_in_0": {"lanes": 2}, "data_out_0": {"lanes": 2}}}


def stage(name, source, **hardware):
    common = {
        "op": "custom",
        "args": {"data_in_0": {"from": source}},
        "results": {"data_out_0": TENSOR},
    }
    return {"name": name, "common": common, "hardware": {"module": "stage", **hardware}}


def chain(**second):
    return [
        {"name": "x", "common": {"op": "placeholder", "results": {"data_out_0": TENSOR}}},
        stage("a", "x"),
        stage("b", "a", **second),
        {"name": "y", "common": {"op": "output", "args": {"data_in_0": {"from": "b"}}}},
    ]


class Modules(GateTest):
    def graph(self, entry, modules_first=True, **second):
        parts = [("modules", {"stage": entry}), ("nodes", chain(**second))]
        graph = {"version": 1, **dict(parts if modules_first else parts[::-1])}
        return self.write("graph.json", json.dumps(graph, indent=1))

    def test_nodes_inherit_wherever_the_key_stands(self):
        for modules_first in (True, False):
            outcome = check(self.graph(LANES, modules_first), "--no-rtl")
            self.assert_clean(outcome)
            self.assertEqual(outcome.unchecked_nodes("lanes"), [])

    def test_it_may_come_by_a_merge_key(self):
        modules, nodes = json.dumps({"modules": {"stage": LANES}}), json.dumps(chain())
        graph = self.write("graph.yaml", f"version: 1\n<<: {modules}\nnodes: {nodes}\n")
        outcome = check(graph, "--no-rtl")
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("lanes"), [])

    def test_a_nodes_own_key_wins_and_the_rest_is_kept(self):
        for modules_first in (True, False):
            graph = self.graph(LANES, modules_first, interface={"data_in": {"lanes": 4}})
            self.assert_only(check(graph, "--no-rtl"), "lane-mismatch", "b")
        graph = self.graph(LANES, interface={"data_in_0": {"fifo_depth": 4}})
        self.assertEqual(check(graph, "--no-rtl").unchecked_nodes("lanes"), [])

    def test_convert_keeps_it(self):
        entry = {**LANES, "tied": {"pause": 0}, "depth": {"parameter": "N", "unit": "bytes"}}
        converted = hwgate("convert", self.graph(entry)).stdout
        for text in ("modules:", "pause: 0", "unit: bytes"):
            self.assertIn(text, converted)
        self.assert_clean(check(self.write("again.yaml", converted), "--no-rtl"))

    def test_a_module_may_have_streams_that_a_node_does_not_use(self):
        entry = {"interface": {**LANES["interface"], "data_out_1": {"lanes": 2}}}
        self.assert_clean(check(self.graph(entry), "--no-rtl"))

    def test_a_fault_in_an_entry_is_reported_once(self):
        for entry, rule, text in [
            ({"instance": "u0"}, "misplaced-key", "the module 'stage'"),
            ({"colour": 1}, "unknown-key", "'colour'"),
            ({"black_box": 3}, "invalid-field", "true or false"),
            ({"depth": {"unit": "bytes"}}, "missing-field", "'parameter'"),
            ({"depth": {"parameter": "N", "unit": "words"}}, "invalid-field", "address_bits"),
            ({"output_depth": -1}, "invalid-field", "0 or more"),
            ({"tied": {"pause": "low"}}, "invalid-field", "an integer"),
            ({"interface": {"data_in_0": {"protocol": "axi"}}}, "invalid-field", "axis or ap_fifo"),
            ({"interface": {"data_in_0": {"valid": "none"}}}, "invalid-field", "has a valid"),
        ]:
            with self.subTest(entry):
                self.assert_only(check(self.graph(entry), "--no-rtl"), rule, None, text)

    def test_pins_are_paths(self):
        for pin in ("m[3]", "m[15:8]", "m[8 +: 8]", "m[1].tdata[7:0]", "\\a+b ", "none"):
            graph = self.graph(LANES, interface={"data_out_0": {"port": pin}})
            self.assert_clean(check(graph, "--no-rtl"))
        for pin in ("m[", "m[a]", "m[1:0][1]", "m[0+:0]", "m.", "m[0]); x(", '\\a"b'):
            graph = self.graph(LANES, interface={"data_out_0": {"port": pin}})
            self.assert_only(check(graph, "--no-rtl"), "illegal-name", "b")
