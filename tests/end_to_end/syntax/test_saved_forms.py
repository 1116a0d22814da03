"""A file gives the same findings however it was saved."""

import json
from collections import defaultdict

from support.finn_models import FinnTest, mvau, threshold
from support.harness import ROOT, GateTest, check
from support.model_writer import fx_dump, fx_node, fx_reference
from support.own_flow import FlowTest
from support.project import FAULTS, ProjectTest, rules_of
from support.saved_forms import changed, quoted, saved_forms

SMILE = "\U0001f600"
QUANTISED = {
    "dtype": "torch.quint8",
    "is_quantized": True,
    "qscheme": "torch.per_tensor_affine",
    "q_scale": 0.5,
    "q_zero_point": 3,
}


def own_flow():
    return json.loads((ROOT / "examples" / "own-flow" / "graph.json").read_text())


def perceptron(lanes=2, fraction=3, scale=0.5):
    def tensor(*shape, fraction=3):
        return {"type": "fixed", "precision": [8, fraction], "shape": list(shape)}

    def node(name, op, args, result, **more):
        results = {"data_out_0": result} if result else {}
        return {"name": name, "common": {"op": op, "args": args, "results": results}, **more}

    def built(module, **parameters):
        return {"toolchain": "INTERNAL_RTL", "module": module, "verilog_parameters": parameters}

    operands = {"data_in_0": {"from": "x", **tensor(1, 16)}, "weight": tensor(8, 16)}
    linear = built("fixed_linear", HAS_BIAS=0, IN_SIZE=4, IN_DEPTH=4, PARALLELISM=2)
    read = {"data_in_0": {"from": "fc", **tensor(1, 8, fraction=fraction)}, "scale": scale}
    nodes = [
        node("x", "placeholder", {}, tensor(1, 16)),
        node("fc", "linear", operands, tensor(1, 8), hardware=linear),
        node("act", "relu", read, tensor(1, 8), hardware=built("fixed_relu", IN_SIZE=lanes)),
        node("out", "output", {"data_in_0": {"from": "act"}}, None),
    ]
    return {"version": 1, "name": f"größe {SMILE}", "nodes": nodes}


class Graphs(GateTest):
    def assert_every_form_gives(self, rules, forms):
        for name, content in forms.items():
            self.write(name, content)
        outcome, found = check("--no-rtl", *forms, cwd=self.folder), defaultdict(list)
        self.assertEqual(outcome.stderr, "")
        for finding in outcome.findings:
            found[finding["file"]].append([finding[key] for key in ("rule", "message", "nodes")])
        expected = sorted(found["json-compact"])
        self.assertEqual([rule for rule, _, _ in expected], rules)
        self.assertEqual(
            {name: sorted(found[name]) for name in forms}, dict.fromkeys(forms, expected)
        )

    def test_clean_graphs(self):
        self.assert_every_form_gives([], saved_forms(perceptron()))
        self.assert_every_form_gives([], saved_forms(own_flow()))

    def test_a_faulty_graph(self):
        forms = saved_forms(perceptron(lanes=4, fraction=5))
        self.assert_every_form_gives(["lane-mismatch", "precision-mismatch"], forms)

    def test_a_finn_layer_takes_its_inputs_by_their_names(self):
        def stored(*shape):
            return {"type": "float32", "shape": list(shape)}

        args = {"data_in_0": {"from": "x"}, "weight": stored(16, 8), "thresholds": stored(8, 15)}
        types = {"inputDataType": "INT4", "weightDataType": "INT4", "outputDataType": "UINT4"}
        layer = {
            "name": "fc",
            "common": {"op": "MVAU_hls", "args": args, "results": {"data_out_0": "?"}},
            "hardware": {"verilog_parameters": {"MW": 16, "MH": 8, "PE": 3, "SIMD": 4, **types}},
        }
        source = {"op": "placeholder", "results": {"data_out_0": stored(1, 16)}}
        sink = {"op": "output", "args": {"data_in_0": {"from": "fc"}}}
        nodes = [{"name": "x", "common": source}, layer, {"name": "out", "common": sink}]
        forms = saved_forms({"version": 1, "flow": "finn", "nodes": nodes})
        self.assert_every_form_gives(["indivisible-lanes"], forms)

    def test_fx_dumps(self):
        for shape, rules in [("[2, 4]", []), ("[2, 5]", ["result-shape"])]:
            call = {"target": "torch.relu", "args": [fx_reference("x")], "shape": shape}
            source = fx_node("x", "placeholder", **QUANTISED)
            dump = fx_dump(source, fx_node("y", "call_function", **call, **QUANTISED))
            self.assert_every_form_gives(rules, saved_forms(dump))


class Json(GateTest):
    def test_what_yaml_would_refuse_or_change(self):
        for name in (SMILE, "a\x7f\x85\u2028\uffffb", "a/b"):
            graph = perceptron(fraction=5) | {"k" * 2000: 1, "\u2028": 2}
            text = json.dumps(graph).replace('"act"', json.dumps(name)).replace("/", "\\/")
            raw = json.dumps(json.loads(text), ensure_ascii=False)
            for content in (text, raw):
                outcome = check("--no-rtl", self.write("g.json", content))
                self.assertIn(("error", "precision-mismatch", [name, "fc"]), outcome.brief)

    def test_places_count_lines_and_characters(self):
        for indent in (None, "\t"):
            text = json.dumps(perceptron(lanes="two"), indent=indent, ensure_ascii=False)
            before = text[: text.index('"two"')].split("\n")
            path = self.write("g.json", text.replace("\n", "\r\n").encode("utf-8-sig"))
            [finding] = check("--no-rtl", path).findings
            self.assertEqual(
                (finding["line"], finding["column"]), (len(before), len(before[-1]) + 1)
            )
            self.assertIn("^~~~~\n", check("--no-rtl", "--format=text", path).stdout)


class QuotedParameters(FlowTest):
    def test_they_are_numbers_to_the_rtl_and_the_top(self):
        self.graph = changed(self.graph, leaf=quoted)
        self.assert_clean(self.check_top())

    def test_they_are_strings_where_the_rtl_declares_one(self):
        declared = 'parameter string MODE = "", parameter CODE = "00", parameter real RATIO = 1,'
        self.edit("rtl/axis_gain.sv", "#(", f"#({declared}")
        wrong = 'MODE != "4" || CODE != "12" || RATIO != 0.5'
        self.edit("rtl/axis_gain.sv", "endmodule", f'if ({wrong}) $error("misread");\nendmodule')
        self.parameters("gain").update(MODE="4", CODE="12", RATIO="0.5")
        self.assert_clean(self.check())
        self.parameters("gain").update(MODE="5")
        self.assert_only(self.check(), "rtl-assertion", "gain", "misread")


class RtlLists(FlowTest):
    def test_as_windows_saves_them(self):
        names = sorted(f"rtl/{path.name}" for path in (self.folder / "rtl").glob("*.sv"))
        text = "\r\n".join(["+incdir+rtl/include", "// ours", "", *names, ""])
        self.write("rtl.f", text.encode("utf-8-sig"))
        self.write("top.sv", self.read("top.sv").replace("\n", "\r\n").encode("utf-8-sig"))
        outcome = self.check("-f", "rtl.f", "--top", "top.sv")
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("rtl"), [])


class Foldings(FinnTest):
    def test_every_form(self):
        folding = {"Defaults": {"SIMD": [1, ["MVAU_hls"]]}, "MVAU_hls_0": {"PE": 5}}
        layers = (threshold("Thresholding_rtl_0"), mvau("MVAU_hls_0"))
        for name, content in saved_forms(folding).items():
            if name == "quoted-numbers":
                continue  # FINN refuses those
            with self.subTest(name):
                outcome = self.check(*layers, options=["--folding", self.write("folding", content)])
                self.assert_only(outcome, "indivisible-lanes", "MVAU_hls_0", "5")


class ProjectFiles(ProjectTest):
    def test_every_form_of_the_configuration_and_the_waivers(self):
        waiver = {"rule": "bias-mismatch", "nodes": ["fc1"], "reason": f"known {SMILE}"}
        waivers = saved_forms({"version": 1, "waivers": [waiver]})
        settings = {"version": 1, "waivers": ["w.yaml"], "rules": {"precision-mismatch": "off"}}
        for name, content in saved_forms(settings).items():
            with self.subTest(name):
                self.write("hwgate.yaml", content)
                self.write("w.yaml", waivers[name])
                outcome = self.check("faulty.yaml")
                self.assertEqual((outcome.stderr, rules_of(outcome)), ("", FAULTS[2:]))
