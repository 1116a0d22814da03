"""Deadlocks in FINN's models, on a residual block of two padded 3x3 convolutions."""

import json

from support.finn_models import FinnTest, Stored, fifo, layer, mvau, window
from support.harness import covers, hwgate

HEIGHT, WIDTH, CHANNELS = 6, 10, 4
IMAGE = [1, HEIGHT, WIDTH]

# Each convolution waits for a line and a pixel more, and the fork's register holds one beat.
NEEDS = (2 * (WIDTH + 1) + 1) * CHANNELS - 1


def convolution(name, source):
    padding = {"ImgDim": IMAGE[1:], "NumChannels": CHANNELS, "Padding": [1] * 4, "SIMD": 1}
    sizes = {"IFMChannels": CHANNELS, "IFMDim": [HEIGHT + 2, WIDTH + 2], "OFMDim": IMAGE[1:]}
    matrix = {"MW": 9 * CHANNELS, "MH": CHANNELS, "numInputVectors": IMAGE, "PE": 1, "SIMD": 1}
    return [
        layer("FMPadding_rtl", f"{name}_pad", reads=[source], inputDataType="INT4", **padding),
        window(f"{name}_window", SIMD=1, depthwise=0, **sizes),
        mvau(name, thresholds=Stored([1, 15], (0,)), **matrix),
    ]


def residual(*depths, **join):
    stream = {"NumChannels": CHANNELS, "PE": 1, "inputDataType": "INT4", "numInputVectors": IMAGE}
    layers = [layer("DuplicateStreams_hls", "dup", outputs=2, NumOutputStreams=2, **stream)]
    layers += convolution("first", "dup") + convolution("second", "first")
    bypass = "dup.1"
    for i, depth in enumerate(depths):
        shape = [*IMAGE, CHANNELS, 1]
        layers.append(fifo(f"fifo{i}", depth=depth, folded_shape=shape, reads=[bypass]))
        bypass = f"fifo{i}"
    return [*layers, layer("AddStreams_hls", "add", reads=["second", bypass], **stream, **join)]


class Residual(FinnTest):
    def flow_findings(self, *layers):
        findings = self.check(*layers).findings
        return [f for f in findings if f["rule"] != "unfolded-design"]

    def assert_finds(self, layers, rule, text):
        (finding,) = self.flow_findings(*layers)
        self.assertEqual((finding["rule"], finding["nodes"]), (rule, ["dup", "add"]))
        self.assertIn(text, f"{finding['message']}\n{finding['help']}")

    def run_command(self, command, *layers):
        self.check(*layers)
        return json.loads(hwgate(command, "--format", "json", self.folder / "model.onnx").stdout)

    @covers("fifo-needed")
    def test_a_model_without_fifos_gets_a_note(self):
        self.assert_finds(residual(), "fifo-needed", f"a FIFO of {NEEDS} beats")
        self.assert_finds(residual(), "fifo-needed", "'in1_V' of 'add', as its inFIFODepths[1]")
        self.assertEqual(self.check(*residual()).status, 0)
        self.assertEqual(self.flow_findings(*residual(inFIFODepths=[2, NEEDS])), [])

    def test_a_chain_of_fifos_adds_up(self):
        self.assertEqual(self.flow_findings(*residual(NEEDS - 32, 32)), [])
        self.assert_finds(residual(NEEDS - 33, 32), "possible-deadlock", "by 1 beat")
        self.assert_finds(residual(NEEDS // 2), "deadlock", "the depth of 'fifo0'")
        (bypass,) = self.run_command("fifo", *residual(64, 32))["bypasses"]
        self.assertEqual((bypass["needs"], bypass["has"]), (NEEDS, 96))

    def test_a_fifo_that_a_folding_removes_holds_nothing(self):
        outcome = self.check(*residual(NEEDS - 1, 32), folding={"fifo1": {"depth": 0}})
        helps = {finding["rule"]: finding["help"] for finding in outcome.findings}
        self.assertIn("by 1 beat", helps["possible-deadlock"])

    def test_the_simulation_agrees(self):
        self.assertFalse(self.run_command("sim", *residual(NEEDS - 1))["completed"])
        run = self.run_command("sim", *residual(NEEDS))
        self.assertTrue(run["completed"])
        self.assertEqual([(f["node"], f["peak"]) for f in run["fifos"]], [("fifo0", NEEDS)])


class Broadcast(FinnTest):
    """An image of 3 x 5 pixels and 4 channels, scaled by an operand that is made from it."""

    SHAPE = (1, 3, 5, 4)
    STREAM = {"NumChannels": 4, "PE": 2, "inputDataType": "INT4", "numInputVectors": [1, 3, 5]}

    def scaled(self, arm, shape, datatype, depth):
        fork = layer("DuplicateStreams_hls", "dup", outputs=2, NumOutputStreams=2, **self.STREAM)
        bypass = fifo(depth=depth, folded_shape=[1, 3, 5, 2, 2], reads=["dup.1"])
        types = {"lhs_dtype": "INT4", "rhs_dtype": datatype, "out_dtype": "INT36"}
        shapes = {"lhs_shape": list(self.SHAPE), "rhs_shape": shape, "out_shape": list(self.SHAPE)}
        join = layer("ElementwiseMul_hls", "mul", reads=["fifo", arm.name], PE=2, **types, **shapes)
        return self.check(fork, arm, bypass, join)

    def completes(self):
        return hwgate("sim", self.folder / "model.onnx").status == 0

    def test_a_factor_for_each_channel_waits_for_the_whole_image(self):
        squeeze = (layer("GlobalAccPool_hls", "sum", **self.STREAM), [1, 1, 1, 4], "INT8")
        self.assert_only(self.scaled(*squeeze, 2), "deadlock", "mul", "by 27 beats")
        self.assert_only(self.scaled(*squeeze, 28), "possible-deadlock", "mul", severity="warning")
        self.assertFalse(self.completes())
        self.assert_clean(self.scaled(*squeeze, 29))
        self.assertTrue(self.completes())

    def test_a_factor_for_each_pixel_waits_for_that_pixel(self):
        unit = mvau(MW=4, MH=1, SIMD=2, PE=1, numInputVectors=[1, 3, 5])
        self.assert_clean(self.scaled(unit, [1, 3, 5, 1], "INT32", 2))
        self.assertTrue(self.completes())


class ImageLayers(FinnTest):
    """Arms that give back an image of 8 x 8 pixels, one to a beat, beside a bare bypass."""

    PIXELS = {"NumChannels": 4, "SIMD": 4, "inputDataType": "INT4"}

    def beats_needed(self, *arm):
        stream = {"NumChannels": 4, "PE": 4, "inputDataType": "INT4", "numInputVectors": [1, 8, 8]}
        fork = layer("DuplicateStreams_hls", "dup", outputs=2, NumOutputStreams=2, **stream)
        join = layer("AddStreams_hls", "add", reads=[arm[-1].name, "dup.1"], **stream)
        self.assertEqual(self.check(fork, *arm, join).status, 0)
        sizing = json.loads(hwgate("fifo", "--format", "json", self.folder / "model.onnx").stdout)
        self.assertEqual(sizing["unknown_schedules"], [])
        return next(
            e["min_depth"] for e in sizing["edges"] if (e["from"], e["to"]) == ("dup", "add")
        )

    def upsampler(self):
        return layer("UpsampleNearestNeighbour_hls", "up", HI=4, WI=4, HO=8, WO=8, **self.PIXELS)

    def padding(self, side, sides):
        return layer("FMPadding_hls", "pad", ImgDim=[side, side], Padding=sides, **self.PIXELS)

    def test_a_crop_holds_back_what_it_drops_at_the_start(self):
        edges = {"CropNorth": 2, "CropWest": 2, "CropSouth": 0, "CropEast": 0}
        sizes = {"ImgDim": [8, 8], "NumChannels": 4, "SIMD": 4, "numInputVectors": [0]}
        crop = layer("Crop_hls", "crop", DataType="INT4", **sizes, **edges)
        self.assertEqual(self.beats_needed(crop, self.padding(6, [0, 0, 2, 2])), 2 * 8 + 2)

    def test_a_pool_may_wait_for_its_two_lines(self):
        sizes = {"ImgDim": [8, 8], "PoolDim": [2, 2], "NumChannels": 4, "PE": 1}
        pool = layer("StreamingMaxPool_hls", "pool", dataType="INT4", **sizes)
        self.assertEqual(self.beats_needed(pool, self.upsampler()), 2 * 8 - 1)

    def test_dropping_pixels_and_repeating_them_holds_nothing_back(self):
        down = layer("DownSampler_hls", "down", ImgDim=8, Stride=2, **self.PIXELS)
        self.assertEqual(self.beats_needed(down, self.upsampler()), 0)

    def test_the_hls_window_reads_whole_lines_and_the_rtl_one_does_not(self):
        def convolved(op):
            sizes = {"IFMChannels": 4, "IFMDim": [10, 10], "OFMDim": [8, 8], "depthwise": 0}
            unit = mvau(MW=36, MH=4, numInputVectors=[1, 8, 8], thresholds=Stored([1, 15], (0,)))
            return self.beats_needed(self.padding(8, [1] * 4), window(op=op, **sizes), unit)

        self.assertEqual(convolved("ConvolutionInputGenerator_rtl"), 8 + 1)
        self.assertEqual(convolved("ConvolutionInputGenerator_hls"), 3 * 8 - 1)
