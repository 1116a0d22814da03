"""Files so large that their text is not kept while they are checked."""

import json

from support.harness import GateTest, hwgate

NODES = 6000
PADDING = "x" * 1000


def graph():
    tensor = {"type": "fixed", "precision": [8, 3], "shape": [4]}
    nodes = [{"name": "n0", "common": {"op": "placeholder", "results": {"data_out_0": tensor}}}]
    for i in range(1, NODES):
        read = {**tensor, "from": f"n{i - 1}", "precision": [8, 5 if i == NODES // 2 else 3]}
        common = {"op": "relu", "args": {"data_in_0": read}, "results": {"data_out_0": tensor}}
        nodes.append({"name": f"n{i}", "common": common, "remark": PADDING})
    return {"version": 1, "outputs": [f"n{NODES - 1}"], "nodes": nodes}


class LargeFiles(GateTest):
    def test_a_finding_shows_the_same_line_as_from_standard_input(self):
        as_json = json.dumps(graph(), indent=1)
        as_yaml = "# not JSON\n" + as_json
        for content in (as_json.encode(), as_yaml.encode(), as_yaml.encode("utf-16")):
            self.write("<stdin>", content)
            outcome = hwgate("check", "<stdin>", cwd=self.folder)
            self.assertIn('|       "precision": [\n', outcome.stdout)
            self.assertEqual(outcome, hwgate("check", "-", stdin=content))

    def test_a_byte_that_is_not_text_is_placed_rightly(self):
        text = "# not JSON\n" + json.dumps(graph(), indent=1)
        outcome = hwgate("check", self.write("graph.yaml", text.encode() + b"\n\xff"))
        line = text.count("\n") + 2
        self.assert_refused(outcome, f"graph.yaml:{line}:1: not UTF-8")
