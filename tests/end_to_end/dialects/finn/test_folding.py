"""--folding: FINN's folding files, applied before the check."""

from support.finn_models import FinnTest, converter, fifo, mvau, threshold
from support.harness import ROOT, check, covers, hwgate

ACT, FC = "Thresholding_rtl_0", "MVAU_hls_0"
LAYERS = (threshold(ACT), mvau(FC))


def place(finding):
    return finding["file"], finding["line"], finding["column"]


class Folding(FinnTest):
    def test_a_finding_points_at_the_line_in_the_folding_file(self):
        outcome = self.check(*LAYERS, folding={"Defaults": {}, FC: {"PE": 2, "SIMD": 5}})
        finding = self.assert_only(outcome, "indivisible-lanes", FC, "use SIMD = 4 or 8")
        self.assertEqual(place(finding), ("folding.json", 5, 13))

    def test_it_can_mend_a_model(self):
        self.assert_clean(self.check(mvau(FC, PE=5), folding={FC: {"PE": 8}}))

    def test_an_edge_points_at_whichever_end_the_file_sets(self):
        for folding in ({ACT: {"PE": 8}}, {FC: {"SIMD": 8}}):
            outcome = self.check(*LAYERS, folding=folding, finished=True)
            finding = self.assert_only(outcome, "lane-mismatch", FC)
            self.assertEqual(place(finding)[:2], ("folding.json", 3))

    def test_defaults_apply_by_operator_and_yield_to_a_nodes_own_entry(self):
        by_operator = {"PE": [2, ["Thresholding_rtl"], 5, ["MVAU_hls", "VVAU_hls"]]}
        outcome = self.check(*LAYERS, folding={"Defaults": by_operator})
        self.assert_only(outcome, "indivisible-lanes", FC)
        self.assert_clean(self.check(*LAYERS, folding={FC: {"PE": 8}, "Defaults": by_operator}))

    @covers("folding-unknown-node")
    def test_a_key_that_names_no_node(self):
        for key in ("MVA_hls_0", "MatrixVectorActivation_0", "MVAU_hls_7"):
            outcome = self.check(*LAYERS, folding={key: {"PE": 2}})
            finding = self.assert_only(outcome, "folding-unknown-node", None, f"name is '{FC}'")
            self.assertEqual(place(finding), ("folding.json", 2, 3))
        outcome = self.check(*LAYERS, folding={"Defaults": {"PE": [2, ["MVAU_hsl"]]}})
        self.assert_only(outcome, "folding-unknown-node", None, "'MVAU_hls'")
        self.assert_clean(self.check(*LAYERS, folding={FC: {"PE": 2}}))

    def test_a_default_for_an_operators_name_in_another_release(self):
        def given(*operators):
            return self.check(*LAYERS, folding={"Defaults": {"PE": [2, operators]}})

        for stale in ("MatrixVectorActivation", "MVAU"):
            self.assert_only(given(stale), "folding-unknown-node", None, "name is 'MVAU_hls'")
            self.assert_clean(given(stale, "MVAU_hls"))
        self.assert_clean(given("MVAU_rtl", "VectorVectorActivation"))

    def test_finn_removes_a_fifo_of_depth_0_unless_it_is_first(self):
        first, second, gone = (f"StreamingFIFO_rtl_{i}" for i in range(3))
        layers = (fifo(first), threshold(ACT), fifo(second), mvau(FC))
        self.assert_clean(self.check(*layers, folding={second: {"depth": 0}, gone: {"depth": 0}}))
        outcome = self.check(*layers, folding={first: {"depth": 0}})
        self.assert_only(outcome, "illegal-fifo-depth", first)
        outcome = self.check(*layers, folding={gone: {"depth": 2}})
        self.assert_only(outcome, "folding-unknown-node", None)

    def test_a_removed_fifo_stays_removed_in_a_converted_graph(self):
        layers = (threshold(ACT), fifo("buffer"), mvau(FC))
        self.assert_clean(self.check(*layers, folding={"buffer": {"depth": 0}}))
        convert = ("convert", "model.onnx", "--folding", "folding.json", "-o", "model.yaml")
        hwgate(*convert, cwd=self.folder)
        self.assert_clean(check("model.yaml", cwd=self.folder))

    def test_a_value_of_the_wrong_sort(self):
        for name, value in [("depth_trigger_bram", "block"), ("deep_pipeline", 2), ("slr", [1])]:
            outcome = self.check(*LAYERS, folding={ACT: {name: value}})
            self.assert_only(outcome, "invalid-parameter", ACT, name)
        self.assert_clean(self.check(*LAYERS, folding={ACT: {"slr": -1, "deep_pipeline": 0}}))

    @covers("folding-unknown-attribute")
    def test_an_attribute_that_the_layer_lacks(self):
        for folding, node, text in [
            ({FC: {"SMID": 2}}, FC, "nearest is 'SIMD'"),
            ({FC: {"pe": 2}}, FC, "nearest is 'PE'"),
            ({ACT: {"ram_style": "block"}}, ACT, "HLS form"),
            ({"Defaults": {"ram_stile": ["block", "all"]}}, None, "nearest is 'ram_style'"),
            ({"Defaults": {"SIMD": [2, ["Thresholding_rtl"]]}}, ACT, "no attribute 'SIMD'"),
        ]:
            outcome = self.check(*LAYERS, folding=folding)
            self.assert_only(outcome, "folding-unknown-attribute", node, text)
        known = {"ram_style": "block", "resType": "lut", "inFIFODepths": [32], "slr": -1}
        self.assert_clean(self.check(*LAYERS, folding={FC: known}))

    def test_values_of_the_wrong_kind(self):
        for entry in ({"PE": 2.5}, {"PE": None}, {"mem_mode": "inside"}, {"inFIFODepths": [-1]}):
            self.assert_only(self.check(*LAYERS, folding={FC: entry}), "invalid-parameter", FC)
        for folding in ({FC: 4}, {"Defaults": []}, {"Defaults": {"PE": [2]}}):
            self.assert_only(self.check(*LAYERS, folding=folding), "invalid-field", None)

    def test_values_that_finn_would_not_take(self):
        for op, entry, text in [
            ("MVAU_hls", {"inFIFODepths": 32}, "a list"),
            ("MVAU_hls", {"mem_mode": "decoupled"}, "internal_embedded, internal_decoupled or"),
            ("MatrixVectorActivation", {"mem_mode": "internal_embedded"}, "const or decoupled"),
        ]:
            outcome = self.check(mvau(FC, op=op), folding={FC: entry})
            self.assert_only(outcome, "invalid-parameter", FC, text)

    def test_a_converters_width_is_given_in_bits(self):
        outcome = self.check(converter(16, 32), folding={"adapter": {"inWidth": 12, "outWidth": 4}})
        finding = self.assert_only(
            outcome, "indivisible-lanes", "adapter", "inWidth to 12, or 3 lanes"
        )
        self.assertIn("use 8 or 16", finding["help"])

    def test_only_a_key_without_a_number_is_taken_for_defaults(self):
        for key, nearest in [("LabelSelect_0", "_0'"), ("defaults", "'Defaults'")]:
            outcome = self.check(*LAYERS, folding={key: {}})
            finding = self.assert_only(outcome, "folding-unknown-node", None)
            self.assertTrue(finding["help"].endswith(nearest), finding["help"])

    def test_unnamed_nodes_have_the_names_that_finn_will_give_them(self):
        layers = threshold(""), threshold(""), mvau("")
        outcome = self.check(*layers, folding={"Thresholding_rtl_1": {"PE": 5}})
        self.assertEqual([finding["node_ids"] for finding in outcome.findings], [[1]])

    def test_a_split_fifo_still_matches_its_key(self):
        key = "StreamingFIFO_rtl_3"
        pieces = fifo(f"{key}_0", depth=32768, impl_style="vivado"), fifo(f"{key}_1", depth=200)
        for depth in (32968, 100000, 600, 3):
            entry = {"depth": depth, "impl_style": "vivado", "ram_style": "block"}
            self.assert_clean(self.check(*pieces, folding={key: entry}))
        outcome = self.check(*pieces, folding={key: {"dept": 2}})
        self.assert_only(outcome, "folding-unknown-attribute", f"{key}_0")
        outcome = self.check(*pieces, folding={"StreamingFIFO_rtl_4": {"depth": 2}})
        self.assert_only(outcome, "folding-unknown-node", None)

    @covers("folding-deferred")
    def test_entries_for_fifos_that_are_still_to_come(self):
        folding = {f"StreamingFIFO_rtl_{i}": {"depth": 32} for i in range(2)}
        outcome = self.check(*LAYERS, folding=folding)
        self.assert_only(outcome, "folding-deferred", None, severity="note")
        self.assert_clean(self.check(*map(fifo, folding), *LAYERS, folding=folding))

    def test_a_file_that_is_no_folding(self):
        for saved, cause in [
            ("", "folding.json"),
            ('{"a": {"PE": 2}', "folding.json:"),
            ("[1, 2]", "not a folding file"),
            ('{"a": {}, "a": {}}', "'a'"),
        ]:
            self.assert_refused(self.check(*LAYERS, folding=saved), "folding.json", cause)
        self.assert_refused(self.check(*LAYERS, options=["--folding", "gone.json"]), "gone.json")
        outcome = check(ROOT / "examples" / "clean.yaml", "--folding", self.write("f.json", "{}"))
        self.assert_refused(outcome, "has no layers")
