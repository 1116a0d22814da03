"""What FINN's code generation refuses, and what the release and the part settle."""

from support.finn_models import (
    WARNING,
    FinnTest,
    Stored,
    converter,
    fifo,
    layer,
    mvau,
    software,
    threshold,
    window,
)
from support.harness import covers

ZYNQ, ULTRASCALE, VERSAL = "xc7z020clg400-1", "xczu7ev-ffvc1156-2-e", "xcvc1902-vsva2197-2MP-e-S"
LIMIT = "implementation-limit"


def fork(**changes):
    stream = {"NumChannels": 16, "PE": 4, "inputDataType": "INT4", "NumOutputStreams": 2}
    return layer("DuplicateStreams_hls", "copy", outputs=2, **stream, **changes)


class CodeGeneration(FinnTest):
    def test_layers_that_finn_cannot_generate(self):
        floats = {f"{side}_dtype": "FLOAT32" for side in ("lhs", "rhs", "out")}
        floats |= {f"{side}_shape": [8] for side in ("lhs", "rhs", "out")}
        table = {
            "NumEmbeddings": 4,
            "EmbeddingDim": 8,
            "InputType": "UINT2",
            "mem_mode": "external",
        }
        ordinary = {"IFMChannels": 4, "depthwise": 0}
        for faulty, text in [
            (mvau(inputDataType="BINARY"), "only with binaryXnorMode"),
            (mvau(weightDataType="BINARY", weights=(0, 1)), "only with binaryXnorMode"),
            (
                layer("Lookup_hls", "words", [Stored([4, 8])], EmbeddingType="INT4", **table),
                "bytes",
            ),
            (
                layer(
                    "ElementwiseAdd_rtl",
                    "add",
                    [Stored([8])],
                    rhs_style="const",
                    mem_mode="internal_embedded",
                    **floats,
                ),
                "internal_decoupled",
            ),
            (
                layer(
                    "ElementwiseAdd_hls",
                    "add",
                    [Stored([8])],
                    lhs_style="const",
                    mem_mode="internal_decoupled",
                    **floats,
                ),
                "constant on the left",
            ),
            (window(parallel_window=1, dynamic_mode=1), "dynamic_mode"),
            (window(parallel_window=1, M=2), "one window"),
            (
                window(IFMDim=[4, 2], ConvKernelDim=[1, 1], Stride=[2, 2], OFMDim=[2, 1]),
                "miscounts",
            ),
            (window(IFMDim=[4, 3], OFMDim=[2, 1], parallel_window=1, **ordinary), "math domain"),
            (
                window(
                    IFMDim=[9, 9], ConvKernelDim=[1, 2], Stride=[3, 5], OFMDim=[3, 2], **ordinary
                ),
                "cannot step 21 beats in a buffer of 20",
            ),
        ]:
            with self.subTest(text):
                self.assert_only(
                    self.check(faulty, options=["--part", VERSAL]), LIMIT, faulty.name, text
                )

    def test_pumped_memory_needs_two_lanes(self):
        outcome = self.check(mvau(PE=1, SIMD=1), folding={"fc": {"pumpedMemory": 1}})
        self.assert_only(outcome, LIMIT, "fc", "raise PE or SIMD")
        self.assert_clean(self.check(mvau(pumpedMemory=1)))
        narrow = mvau(pumpedMemory=1, PE=2, SIMD=1, weightDataType="INT2")
        self.assert_only(self.check(narrow), LIMIT, "fc", "4 bits or fewer")

    def test_a_depthwise_window_hangs_only_near_a_power_of_two(self):
        def pooled(channels):
            sizes = {"IFMDim": [2, 2], "ConvKernelDim": [2, 2], "OFMDim": [1, 1], "SIMD": 1}
            return self.check(window(IFMChannels=channels, **sizes), options=["-Wwindow-may-hang"])

        self.assert_only(pooled(14), "window-may-hang", "window", "counts to 68", **WARNING)
        self.assert_clean(pooled(13))

    def test_each_stream_has_its_entry_in_a_list_of_depths(self):
        outcome = self.check(fork(outFIFODepths=[200]))
        self.assert_only(
            outcome, "invalid-parameter", "copy", "no outFIFODepths[1], for its out1_V"
        )
        self.assert_clean(self.check(fork(outFIFODepths=[200, 2])))
        self.assert_clean(self.check(fork(outFIFODepths=[200]), finished=True))
        self.assert_only(
            self.check(fork(), options=["--release", "dev"]), "invalid-parameter", "copy"
        )

    def test_a_node_named_as_another_nodes_inner_module(self):
        outcome = self.check(fifo("window_impl", elements=256), window())
        self.assertEqual(outcome.brief, [("error", "name-collision", ["window_impl", "window"])])
        outcome = self.check(converter(16, 32, "dwc"), finished=True)
        self.assert_only(outcome, "name-collision", "dwc", **WARNING)

    def test_software_nodes_may_share_a_name_until_finn_names_them_again(self):
        twins = software("Relu", "twin"), software("Relu", "twin")
        outcome = self.check(*twins, datatypes={"in": "INT4"})
        self.assertEqual((outcome.status, len(outcome.findings)), (0, 1))
        self.assertIn("#0 and #1", outcome.findings[0]["message"])


class StreamedWeights(FinnTest):
    def fed(self, weights, **changes):
        unit = mvau(**changes)
        unit.stored, unit.reads = [], ["x", "w"]
        return self.check(fifo("w", reads=["stored"], **weights), unit)

    def test_external_weights_are_an_edge_like_any_other(self):
        external = {"mem_mode": "external", "numInputVectors": [3]}
        self.assert_clean(self.fed({"lanes": 16, "elements": 768}, **external))
        for weights, rule in [
            ({"lanes": 4, "elements": 768}, "lane-mismatch"),
            ({"lanes": 16, "elements": 256}, "element-count"),
            ({"lanes": 16, "elements": 768, "dataType": "INT2"}, "precision-mismatch"),
        ]:
            self.assertEqual(self.fed(weights, **external).brief, [("error", rule, ["fc", "w"])])

    def test_live_weights_come_once_for_each_entry_of_two_axes(self):
        live = {"lanes": 4, "elements": 256}
        self.assert_clean(self.fed(live, dynamic_input=1, numInputVectors=[1, 1, 8]))
        outcome = self.fed(live, dynamic_input=1, numInputVectors=[1, 8])
        self.assert_only(outcome, "element-count", "fc", "2048")

    def test_a_unit_with_its_own_memory_has_no_port_for_them(self):
        self.assert_only(self.fed({"lanes": 16, "elements": 256}), LIMIT, "fc", "no port")


class Target(FinnTest):
    def test_the_part_settles_what_depends_on_the_device(self):
        for unit, unfit, fit in [
            (mvau(ram_style="ultra"), ULTRASCALE, VERSAL),
            (mvau(op="MVAU_rtl", weights=(-8, 1)), ZYNQ, ULTRASCALE),
        ]:
            self.assert_only(self.check(unit, options=["--part", unfit]), "device-dependent", "fc")
            self.assert_clean(self.check(unit, options=["--part", fit]))

    def test_the_release_settles_what_it_can_build(self):
        for layers, rule, node in [
            ([converter(16, 24, shape=[1, 12])], "illegal-converter", "adapter"),
            ([threshold(numSteps=3, ActVal=0, outputDataType="UINT4")], LIMIT, "act"),
        ]:
            self.assert_only(self.check(*layers), rule, node, **WARNING)
            self.assert_only(self.check(*layers, options=["--release", "0.10"]), rule, node)
        old = window(op="ConvolutionInputGenerator_hls")
        self.assert_clean(self.check(old, options=["--release", "v0.10.1"]))
        self.assert_only(self.check(old, options=["--release", "dev"]), LIMIT, "window", "not have")

    def test_they_are_settings_too(self):
        self.write("hwgate.yaml", f"version: 1\npart: {ZYNQ}\nrelease: 0.10\n")
        self.assert_only(self.check(mvau(op="MVAU_rtl", weights=(-8,))), "device-dependent", "fc")
        self.assert_only(self.check(mvau(ram_style="ultra")), LIMIT, "fc", "v0.10")

    def test_unknown_ones_are_refused(self):
        self.assert_refused(self.check(mvau(), options=["--part", "Pynq-Z1"]), "unknown part")
        self.assert_refused(self.check(mvau(), options=["--release", "7"]), "0.10, dev or plus")


class AsFinnReadsAFolding(FinnTest):
    def folded(self, folding, release=None):
        options = ["--release", release] if release else []
        return self.check(threshold(), mvau(), folding=folding, options=options)

    @covers("folding-dropped")
    def test_a_default_that_a_layer_lacks_costs_it_its_other_settings(self):
        harmless = {"Defaults": {"ram_style": ["block", "all"]}, "fc": {"PE": 8}}
        self.assert_clean(self.folded(harmless, "dev"))
        self.assert_only(self.folded(harmless), "folding-dropped", "act", **WARNING)
        self.assert_only(self.folded(harmless, "0.10"), "folding-dropped", "act", "stops")
        for harmful in (
            {**harmless, "act": {"PE": 8}},
            {"Defaults": {"ram_style": ["block", "all"], "PE": [8, "all"]}},
        ):
            self.assert_only(self.folded(harmful, "dev"), "folding-dropped", "act", "skips")

    def test_the_fifos_that_are_still_to_come_have_no_pe(self):
        outcome = self.folded({"Defaults": {"PE": [8, "all"]}, "StreamingFIFO_rtl_0": {"depth": 9}})
        self.assertIn(("error", "folding-dropped", []), outcome.brief)
        outcome = self.folded({"Defaults": {"PE": [8, "all"]}}, "0.10")
        self.assert_only(outcome, "folding-dropped", None, "auto_fifo_depths", **WARNING)

    def test_forms_that_finn_does_not_read(self):
        two = {"Defaults": {"PE": [8, ["MVAU_hls"], 2, ["Thresholding_rtl"]]}}
        self.assert_clean(self.folded(two, "dev"))
        overwritten = {"Defaults": {"resType": ["DSP", ["MVAU_hls"]]}, "fc": {"resType": "dsp"}}
        for folding, release, rule, node, text in [
            (two, "0.10", "folding-dropped", None, "only the first"),
            ({"Defaults": {"PE": [8, ["all"]]}}, None, "folding-unknown-node", None, "brackets"),
            ({"Defaults": {"PE": [8, "all", 2, ["MVAU_hls"]]}}, None, "folding-dropped", None, ""),
            (overwritten, None, "invalid-parameter", "fc", "auto, lut or dsp"),
            ({"fc": {"slr": [1]}}, None, "invalid-parameter", "fc", "a whole number"),
            ({"fc": {"PE": "8"}}, None, "invalid-parameter", "fc", "no quotes"),
            ({"fc": {"PE": 8.0}}, None, "invalid-parameter", "fc", "no quotes or point"),
            ({"fc": {"PE": 8}}, "0.10", "missing-field", None, "Defaults"),
            ('{"fc": {"PE": 8,}}', None, "invalid-field", None, "not JSON"),
            (
                {"Defaults": {}, "fc": {"pumpedMemory": 0}},
                "0.10",
                "folding-unknown-attribute",
                "fc",
                "",
            ),
        ]:
            with self.subTest(folding):
                self.assert_only(self.folded(folding, release), rule, node, text)

    def test_a_decomposed_shuffle_goes_by_its_old_name(self):
        sizes = {"in_shape": [8, 3], "SIMD": 4, "data_type": "INT4", "original_simd": 3}
        piece = layer("InnerShuffle_rtl", "inner", original_node_name="Shuffle_0", **sizes)
        self.assert_clean(self.check(piece, folding={"Shuffle_0": {"SIMD": 3}}))
        outcome = self.check(piece, folding={"Shuffle_0": {"SMID": 3}})
        self.assert_only(outcome, "folding-unknown-attribute", "inner")
