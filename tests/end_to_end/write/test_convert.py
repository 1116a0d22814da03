"""hwgate convert. The tests of each format convert all of their models too."""

import json

from support import onnx_writer as onnx
from support.finn_models import fifo, mvau, network, software
from support.harness import ROOT, check, hwgate
from support.model_checks import ModelTest
from support.model_writer import graph, node, source

CLEAN = ROOT / "examples" / "clean.yaml"
FOLDING = ("--folding", "folding.json")


def finn(*layers, **metadata):
    return onnx.model(network(*layers), metadata=metadata)


def rules(findings):
    return sorted(f["rule"] for f in findings if f["severity"] == "error")


class Command(ModelTest):
    def test_it_prints_without_an_output_and_reads_standard_input(self):
        printed = hwgate("convert", "-", stdin=CLEAN.read_bytes())
        self.assertEqual(hwgate("convert", CLEAN, "-o", "-"), printed)
        self.assert_clean(check("--no-rtl", "-", stdin=printed.stdout.encode()))
        self.assertEqual(hwgate("convert", "-", stdin=printed.stdout.encode()), printed)

    def test_a_failure_leaves_the_old_file_and_no_other(self):
        self.write("cut.onnx", finn(mvau())[:99])
        old = self.write("old.yaml", "kept")
        for output in ("old.yaml", "new.yaml"):
            outcome = hwgate("convert", "cut.onnx", "-o", output, cwd=self.folder)
            self.assert_refused(outcome, "cut.onnx: damaged")
        self.assertEqual(sorted(p.name for p in self.folder.iterdir()), ["cut.onnx", "old.yaml"])
        self.assertEqual(old.read_text(), "kept")

    def test_an_output_that_cannot_be_written(self):
        outcome = hwgate("convert", CLEAN, "-o", self.folder / "absent" / "x.yaml")
        self.assert_refused(outcome, "absent/x.yaml: cannot be written")

    def test_it_does_not_overwrite_an_input(self):
        model, folding = self.write("m.onnx", finn(mvau())), self.write("folding.json", "{}")
        (self.folder / "link").symlink_to(model)
        for output in (model, "link", folding):
            outcome = hwgate("convert", model, *FOLDING, "-o", output, cwd=self.folder)
            self.assert_refused(outcome, "is an input")
        self.assertEqual((model.read_bytes(), folding.read_text()), (finn(mvau()), "{}"))

    def test_options_that_it_would_ignore_are_refused(self):
        self.assert_refused(hwgate("convert", CLEAN, "--profile", "luci"), "not an option")
        self.assert_refused(hwgate("convert", CLEAN, CLEAN), "takes one file")


class Content(ModelTest):
    def test_a_native_file_keeps_keys_that_hwgate_ignores(self):
        text = CLEAN.read_text() + "mine: {base: &b {n: '4'}, copy: {<<: *b, size: 0x10}}\n"
        self.assert_valid(text)
        self.assertIn('copy: {size: 0x10, n: "4"}', self.converted())

    def test_names_stay_text(self):
        names = ["null", "1e3", "?", "a: [b", "- #", "line\nbreak", "\x1b[2J", "é\u2028", "x" * 300]
        names += [b"not \xff UTF-8", "<<", " "]
        tensors = ["x", *names]
        nodes = [onnx.node("Relu", [tensors[i]], [name], name) for i, name in enumerate(names)]
        ends = [onnx.value_info("x", [2])], [onnx.value_info(names[-1], [3])]
        self.assert_fault(onnx.model(onnx.graph(nodes, *ends)), "result-shape", [" "], "[2]")
        self.assertNotIn("\x1b", self.converted())

    def test_attributes_that_yaml_could_not_hold(self):
        made = onnx.node("Relu", ["x"], ["y"], data_in_0="clash", alpha=float("inf"), tiny=1e-20)
        made += onnx.field(5, onnx.attribute("alpha", 2))
        ends = [onnx.value_info("x")], [onnx.value_info("y")]
        self.write("odd.onnx", onnx.model(onnx.graph([made], *ends)))
        printed = hwgate("convert", self.folder / "odd.onnx").stdout
        self.assertIn("alpha: .inf\n      tiny: 9.99999968e-21\n", printed)
        findings = check("-", stdin=printed.encode()).findings
        self.assertEqual([f["rule"] for f in findings], ["unknown-attribute"] * 2)


class Hardware(ModelTest):
    def test_layers_keep_their_faults(self):
        model = finn(software("Relu", "before"), mvau(PE=3), fifo(dataType="INT8"))
        self.assertEqual(
            rules(self.findings_of(model)), ["indivisible-lanes", "precision-mismatch"]
        )

    def test_what_was_measured_of_the_weights_is_kept(self):
        model = finn(mvau(weights=(9, 1)))
        self.assertEqual(rules(self.findings_of(model)), ["constant-out-of-range"])

    def test_a_layer_stays_unnamed(self):
        model = finn(fifo(), mvau(""), vivado_stitch_proj="project")
        self.assertEqual(rules(self.findings_of(model)), ["illegal-name"])

    def test_a_folding_is_applied_with_its_own_faults(self):
        folding = {"fc": {"SIMD": 5, "PEE": 2, "ram_style": "block"}, "fcc": {"PE": 2}}
        self.write("folding.json", json.dumps(folding))
        self.assert_valid(finn(mvau()))
        expected = ["folding-unknown-attribute", "folding-unknown-node", "indivisible-lanes"]
        for model in (finn(mvau()), self.converted()):
            findings = self.findings_of(model, folding=FOLDING)
            self.assertEqual(sorted(f["rule"] for f in findings), expected)
            self.assertIn("ram_style: block", self.converted())


class KeysOfConvertedFiles(ModelTest):
    def relu(self, reads="x", **keys):
        return node("y", "relu", [reads], ["f32[2]"]) | keys

    def test_incomplete_needs_a_defect(self):
        model = graph(source("x", "f32[2]"), self.relu("lost"), incomplete=True)
        self.assert_fault(model, "invalid-field", [], "'incomplete' turns checks off")
        model["defects"] = [{"rule": "dangling-input", "message": "it was lost"}]
        self.assert_fault(model, "dangling-input", [], "it was lost")

    def test_only_a_source_may_be_implied(self):
        model = graph(source("x", "f32[2]") | {"implied": True}, self.relu())
        self.assert_valid(model)
        self.assertEqual(self.summary["nodes"], 1)
        model["nodes"][1]["implied"] = True
        self.assert_fault(model, "invalid-field", [], "'implied'")

    def test_an_id_is_unique(self):
        self.assert_valid(graph(source("x", "f32[2]") | {"id": "first"}, self.relu("first")))
        model = graph(source("x", "f32[2]"), self.relu(id="x"), outputs=["x"])
        self.assert_fault(model, "duplicate-name", ["y"], "go by 'x'")
