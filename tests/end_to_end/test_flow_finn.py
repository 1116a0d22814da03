"""Deadlocks in FINN's models."""

import onnx_writer as onnx
from harness import GateTest, check, covers


class Stages(GateTest):
    def residual(self, bypass_depth=None):
        def layer(op, name, inputs, outputs, **attributes):
            domain = "finn.custom_op.fpgadataflow"
            return onnx.node(
                op, inputs, outputs, name, domain, backend="fpgadataflow", **attributes
            )

        stream = {"NumChannels": 64, "PE": 2, "inputDataType": "INT4"}
        weights = {"weightDataType": "INT4", "inputDataType": "INT4", "outputDataType": "INT4"}
        sizes = {"MW": 64, "MH": 64, "PE": 2, "SIMD": 2, "ActVal": -8, "cycles_estimate": 1024}
        fifo = {"depth": bypass_depth, "dataType": "INT4", "folded_shape": [1, 32, 2]}
        nodes = [
            layer("DuplicateStreams_hls", "dup", ["x"], ["a", "b"], NumOutputStreams=2, **stream),
            layer("MVAU_hls", "fc", ["a", "w", "t"], ["c"], **weights, **sizes),
            *([layer("StreamingFIFO_rtl", "fifo", ["b"], ["d"], **fifo)] if bypass_depth else []),
            layer("AddStreams_hls", "add", ["c", "d" if bypass_depth else "b"], ["y"], **stream),
        ]
        stored = [onnx.tensor("w", [64, 64], [1] * 4096), onnx.tensor("t", [1, 15], range(15))]
        graph = onnx.graph(nodes, [onnx.value_info("x")], [onnx.value_info("y")], stored)
        return check(self.write("model.onnx", onnx.model(graph)))

    @covers("fifo-needed")
    def test_a_model_without_fifos_gets_a_note(self):
        self.assert_only(self.residual(), "fifo-needed", "add", "a FIFO of 31 beats", "note")
        self.assert_only(self.residual(16), "deadlock", "add", "by 15 beats")
        self.assert_clean(self.residual(31))
