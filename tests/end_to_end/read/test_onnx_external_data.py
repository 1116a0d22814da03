"""ONNX tensors whose bytes are in a file beside the model."""

import struct

from support.harness import GateTest, check, hwgate
from support.onnx_writer import FLOAT, INT64, Tensor, field, fields, graph, model, node, value_info

WEIGHTS = struct.pack("<256f", *[-8.0] * 256)


def external(name, dims, element=FLOAT, **entries):
    places = [field(1, key) + field(2, str(value)) for key, value in entries.items()]
    described = fields(1, dims) + field(2, element) + field(8, name)
    return Tensor(described + fields(13, places) + field(14, 1))


def unit(accumulator, **entries):
    """Its sums reach -1920."""
    layer = node(
        "MVAU_hls",
        ["x", "w"],
        ["y"],
        name="fc",
        domain="finn.custom_op.fpgadataflow.hls",
        backend="fpgadataflow",
        MW=16,
        MH=16,
        PE=4,
        SIMD=4,
        noActivation=1,
        inputDataType="UINT4",
        weightDataType="INT4",
        accDataType=accumulator,
        outputDataType="INT16",
    )
    ends = [value_info("x", [1, 16])], [value_info("y", [1, 16])]
    return model(graph([layer], *ends, initializers=[external("w", [16, 16], **entries)]))


class ExternalData(GateTest):
    def check(self, content, *options):
        return check("--no-rtl", self.write("model/m.onnx", content), *options)

    def test_weights_are_held_against_the_accumulator(self):
        self.write("model/data/w.bin", b"junk" + WEIGHTS + b"more")
        place = {"location": "data/w.bin", "offset": 4, "length": len(WEIGHTS)}
        self.assert_only(self.check(unit("INT11", **place)), "accumulator-overflow", "fc", "-1920")
        outcome = self.check(unit("INT12", **place), "--require", "ranges")
        self.assert_clean(outcome)

    def test_a_small_tensor_gives_a_shape(self):
        self.write("model/shape.bin", struct.pack("<2q", 1, 6))
        sizes = [external("s", [2], INT64, location="shape.bin")]
        reshape = [node("Reshape", ["x", "s"], ["y"], name="flat")]
        ends = [value_info("x", [2, 3])], [value_info("y", [6, 1])]
        outcome = self.check(model(graph(reshape, *ends, initializers=sizes)))
        self.assert_only(outcome, "result-shape", "flat", "[1, 6]")

    def test_data_that_cannot_be_used_is_no_pass(self):
        outside = self.write("w.bin", WEIGHTS)
        self.write("model/short.bin", WEIGHTS[:100])
        (self.folder / "model" / "link.bin").symlink_to(outside)
        for place, cause in [
            ({"location": "absent.bin"}, "No such file"),
            ({"location": "../w.bin"}, "not in the model's folder"),
            ({"location": outside}, "not in the model's folder"),
            ({"location": "link.bin"}, "not in the model's folder"),
            ({"location": "short.bin", "length": len(WEIGHTS)}, "past its end"),
            ({"location": "short.bin", "offset": -1}, "past its end"),
        ]:
            with self.subTest(place):
                self.assert_only(self.check(unit("INT12", **place)), "not-checked", None, cause)

    def test_a_file_of_the_wrong_size_is_reported(self):
        self.write("model/w.bin", WEIGHTS[:100])
        outcome = self.check(unit("INT12", location="w.bin"))
        self.assert_only(outcome, "constant-size", "fc", "100 bytes")

    def test_the_file_is_in_the_depfile(self):
        self.write("model/w.bin", WEIGHTS)
        files = "--stamp", self.folder / "ok", "--depfile", self.folder / "ok.d"
        self.assert_clean(self.check(unit("INT12", location="w.bin"), *files))
        self.assertIn("model/w.bin", (self.folder / "ok.d").read_text())

    def test_a_converted_graph_keeps_the_verdict(self):
        self.write("model/w.bin", WEIGHTS)
        for location, rule in [("w.bin", "accumulator-overflow"), ("absent.bin", "not-checked")]:
            path = self.write("model/m.onnx", unit("INT11", location=location))
            converted = self.write("g.yaml", hwgate("convert", path).stdout)
            self.assert_only(check("--no-rtl", converted), rule, None)
