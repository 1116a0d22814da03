"""What FINN's layers and the vendor's tools can build."""

from support.finn_models import (
    BINARY,
    WARNING,
    FinnTest,
    Stored,
    fifo,
    layer,
    mvau,
    pad,
    pool,
    threshold,
    vvau,
    window,
)


class Limits(FinnTest):
    def wide(self, pe, simd=32, **changes):
        return self.check(mvau(MW=64, MH=64, PE=pe, SIMD=simd, weightDataType="INT8", **changes))

    def test_the_weight_stream(self):
        text = "16384 bits wide, and Vitis HLS allows 8191\nwith 8 bits to a lane, keep PE x SIMD"
        self.assert_only(self.wide(64), "stream-too-wide", "fc", f"{text} at 1023")
        self.assert_only(self.wide(32), "stream-too-wide", "fc", "8192 bits")
        self.assert_clean(self.wide(16))
        self.assert_clean(self.wide(64, mem_mode="internal_embedded"))
        self.assert_clean(self.wide(64, op="MVAU_rtl"))

    def test_old_releases_allow_wider_streams(self):
        old = {"op": "MatrixVectorActivation", "mem_mode": "decoupled"}
        self.assert_only(self.wide(64, **old), "stream-too-wide", "fc", **WARNING)
        outcome = self.check(mvau(MW=64, MH=64, PE=64, SIMD=64, weightDataType="INT9", **old))
        self.assert_only(outcome, "stream-too-wide", "fc")

    def test_external_weights_go_through_a_platforms_port(self):
        outcome = self.wide(32, op="MVAU_rtl", mem_mode="external")
        self.assert_only(outcome, "stream-too-wide", "fc", "PE x SIMD at 64", **WARNING)
        self.assert_clean(self.wide(2, mem_mode="external"))

    def test_the_threshold_stream(self):
        sizes = {"PE": 8, "numSteps": 255, "weightDataType": "INT24", "outputDataType": "INT9"}
        outcome = self.check(threshold(op="Thresholding_hls", **sizes))
        self.assert_only(outcome, "stream-too-wide", "act", "48960 bits")
        embedded = threshold(op="Thresholding_hls", mem_mode="internal_embedded", **sizes)
        self.assert_clean(self.check(embedded))

    def test_a_data_stream(self):
        def copied(pe):
            sizes = {"NumChannels": 512, "PE": pe, "inputDataType": "INT32"}
            return self.check(layer("DuplicateStreams_hls", "copy", outputs=2, **sizes))

        self.assert_only(copied(512), "stream-too-wide", "copy")
        self.assert_clean(copied(128))
        outcome = self.check(pool(Channels=1025, PE=1025))
        self.assert_only(outcome, "stream-too-wide", "pool", "4096", **WARNING)

    def test_the_hls_units_input_buffer(self):
        outcome = self.check(mvau(MW=20736, MH=4))
        self.assert_only(outcome, "implementation-limit", "fc", "use SIMD = 24")
        self.assert_clean(self.check(mvau(MW=20736, MH=4, SIMD=24)))
        self.assert_clean(self.check(mvau(MW=4096, MH=4)))

    def test_a_model_that_is_not_folded_yet(self):
        self.assert_clean(self.check(mvau(PE=1, SIMD=1)))
        outcome = self.check(mvau(PE=1, SIMD=1, cycles_estimate=256))
        self.assert_only(outcome, "unfolded-design", "fc", "256 cycles", **WARNING)
        self.assert_clean(self.check(mvau(op="MVAU", PE=1, SIMD=1)))
        deep = mvau(MW=2048, MH=1, PE=1, SIMD=1)
        self.assertEqual(self.check(deep).status, 0)
        self.assertEqual(self.check(deep, finished=True).status, 1)

    def test_the_rtl_unit_is_bound_by_its_dsp_block(self):
        def fed(datatype, op="MVAU_rtl"):
            wide = {"accDataType": "INT48", "outputDataType": "INT48"}
            return self.check(mvau(op=op, MW=64, MH=24, inputDataType=datatype, **wide))

        self.assert_only(fed("UINT38"), "implementation-limit", "fc", "24 bits")
        self.assert_only(fed("INT20"), "implementation-limit", "fc", "18 bits", **WARNING)
        self.assert_only(fed("INT12"), "implementation-limit", "fc", "2 to 8 bits", **WARNING)
        self.assert_clean(fed("INT9"))
        self.assert_clean(fed("UINT38", op="MVAU_hls"))

    def test_what_a_form_cannot_build(self):
        rtl = {"op": "MVAU_rtl"}
        requant = {"NumChannels": 4, "inputDataType": "INT8", "outputDataType": "INT4"}
        norm = {"ifm_dim": [4], "inputDataType": "INT8", "outputDataType": "FLOAT32"}
        hls = "ConvolutionInputGenerator_hls"
        for faulty, text in [
            (mvau(**rtl, thresholds=Stored([1, 15], (0,))), "no thresholds"),
            (mvau(**rtl, **BINARY), "no XNOR"),
            (mvau(**rtl, weightDataType="UINT4", weights=(1,)), "signed weights"),
            (mvau(**rtl, resType="lut"), "DSP blocks"),
            (mvau(**rtl, SIMD=1, pumpedCompute=1), "single SIMD lane"),
            (window(depthwise=0, parallel_window=1), "use SIMD = 16"),
            (window(Stride=[5, 1], OFMDim=[1, 2]), "fits the image"),
            (window(op=hls, IFMDim=[4, 5], OFMDim=[2, 3]), "square"),
            (pad("pad", 4, inputDataType="BIPOLAR"), "pads with 0"),
            (layer("Requant_rtl", "requant", **requant), "unsigned"),
            (layer("LayerNorm_rtl", "norm", **norm), "FLOAT32"),
        ]:
            with self.subTest(text):
                self.assert_only(self.check(faulty), "implementation-limit", faulty.name, text)

    def test_what_depends_on_the_device_is_one_warning_for_all_layers(self):
        ultra = {"ram_style": "ultra", "thresholds": Stored([1, 15], (0,))}
        outcome = self.check(mvau("a", **ultra), mvau("b", **ultra))
        self.assertEqual(outcome.brief, [("warning", "device-dependent", ["a", "b"])])
        self.assert_clean(self.check(mvau(**ultra, runtime_writeable_weights=1)))
        outcome = self.check(vvau(op="VVAU_rtl"))
        self.assert_only(outcome, "device-dependent", "depthwise", "Versal", **WARNING)
        outcome = self.check(mvau(op="MVAU_rtl", weights=(-8, 1)))
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("ranges"), ["fc"])

    def test_fifo_depths(self):
        def deep(depth, style):
            return self.check(fifo(depth=depth, impl_style=style))

        self.assert_only(deep(1, "rtl"), "illegal-fifo-depth", "fifo", "2 or more")
        self.assert_only(deep(65536, "vivado"), "illegal-fifo-depth", "fifo", "split")
        self.assert_only(deep(32769, "vivado"), "illegal-fifo-depth", "fifo", "split")
        self.assert_only(deep(8, "vivado"), "illegal-fifo-depth", "fifo", "use 16")
        self.assert_clean(deep(5120, "vivado"))  # FINN rounds it up
        for depth, style in [(2, "rtl"), (65536, "rtl"), (8192, "vivado"), (32768, "vivado")]:
            self.assert_clean(deep(depth, style))
