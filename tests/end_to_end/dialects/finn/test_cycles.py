"""The cycles per frame of FINN's layers."""

import json

from support.finn_models import (
    FinnTest,
    Stored,
    converter,
    fifo,
    layer,
    mvau,
    network,
    threshold,
    window,
)
from support.harness import hwgate

# Cycles from simulating FINN's RTL in Verilator, and then the image, kernel, stride, dilation,
# beats in a pixel, and whether it is depthwise.
WINDOWS = [
    (203, [8, 6], [2, 2], [3, 3], [1, 1], 4, 1),
    (782, [6, 16], [4, 4], [2, 2], [1, 1], 3, 0),
    (122, [1, 12], [1, 3], [1, 1], [1, 1], 4, 0),
    (199, [12, 4], [2, 2], [3, 3], [2, 2], 4, 1),
    (262, [5, 12], [3, 4], [2, 3], [1, 2], 3, 1),
    (80, [4, 5], [4, 3], [2, 3], [1, 1], 4, 0),
    (410, [9, 5], [4, 4], [2, 2], [1, 1], 8, 0),
    (1538, [12, 16], [3, 3], [2, 2], [1, 1], 4, 1),
]


class Cycles(FinnTest):
    def cycles(self, *layers):
        outcome = self.check(*layers)
        self.assertEqual(outcome.unchecked_nodes("schedule"), [])
        sizing = hwgate("fifo", "model.onnx", "--format=json", cwd=self.folder)
        return json.loads(sizing.stdout)["cycles_per_frame"]

    def test_the_rtl_window_generator(self):
        for measured, image, kernel, stride, dilation, folds, depthwise in WINDOWS:
            sizes = {"IFMDim": image, "ConvKernelDim": kernel, "Stride": stride, "OFMDim": None}
            sizes |= {"Dilation": dilation, "IFMChannels": folds, "SIMD": 1, "depthwise": depthwise}
            self.assertAlmostEqual(self.cycles(window(**sizes)), measured, delta=measured / 50)

    def test_the_two_stages_of_a_converter_overlap(self):
        adapter = converter(28, 12, op="StreamingDataWidthConverter_hls", shape=[100, 21])
        self.assertEqual(self.cycles(adapter), 700)

    def test_so_do_those_of_one_that_is_still_to_come(self):
        def copy(name, pe):
            sizes = {"NumChannels": 21, "inputDataType": "INT4", "numInputVectors": [100]}
            return layer("DuplicateStreams_hls", name, NumOutputStreams=1, PE=pe, **sizes)

        self.assertEqual(self.cycles(copy("a", 7), copy("b", 3)), 700)

    def test_streamed_weights_cost_no_more_than_stored_ones(self):
        for lanes, elements, changes in [
            (4, 256, {"dynamic_input": 1}),
            (16, 8 * 256, {"mem_mode": "external"}),
        ]:
            unit = mvau(numInputVectors=[1, 1, 8], **changes)
            unit.stored, unit.reads = [], ["x", "w"]
            self.assertEqual(self.cycles(fifo("w", lanes, elements, reads=["stored"]), unit), 128)

    def test_attention_passes_over_the_keys_for_each_query(self):
        sizes = {"QLen": 6, "KVLen": 8, "QKDim": 8, "VDim": 8, "EmbFold": 2, "SeqFold": 4}
        sizes |= {f"{name}Type": "INT4" for name in "QKVO"}
        head = layer(
            "ScaledDotProductAttention_hls", "head", reads=list("qkv"), mask_mode="none", **sizes
        )
        self.assertEqual(self.cycles(head), 6 * 2 * 4)

    def test_a_loop_runs_its_layers_in_turn_as_finn_estimates(self):
        body = network(mvau(thresholds=Stored([1, 15], (0,))), threshold())
        self.assertEqual(
            self.cycles(layer("FINNLoop", "loop", body=body, iteration=3)), 3 * (16 + 4 + 40)
        )

    def test_layers_that_spread_pixels_unevenly(self):
        image = {"NumChannels": 4, "SIMD": 2, "inputDataType": "INT4"}
        padding = layer("FMPadding_Pixel_hls", "pad", ImgDim=[3, 4], Stride=[2, 3], **image)
        self.assertEqual(self.cycles(padding), 5 * 10 * 2)
        upsampler = layer("UpsampleNearestNeighbour_hls", "up", HI=2, WI=2, HO=3, WO=5, **image)
        self.assertEqual(self.cycles(upsampler), 3 * 5 * 2)
