"""FINN's types against the values that they must hold."""

from support import onnx_writer as onnx
from support.finn_models import (
    BINARY,
    WARNING,
    FinnTest,
    Stored,
    layer,
    mvau,
    pool,
    threshold,
    vvau,
)
from support.harness import check, hwgate


class Ranges(FinnTest):
    def test_the_accumulator_holds_exactly_the_range_of_each_column(self):
        # Eight weights of 1 over inputs from -8 to 7, and in the next column eight of -2.
        def summed(datatype):
            return self.check(mvau(MW=8, weights=(1, -2), accDataType=datatype))

        text = "run from -112 to 128, which its accDataType INT8 cannot hold\nuse INT9"
        self.assert_only(summed("INT8"), "accumulator-overflow", "fc", text)
        self.assert_only(summed("UINT16"), "accumulator-overflow", "fc")
        self.assert_clean(summed("INT9"))

    def test_the_sums_follow_an_input_type_that_a_folding_sets(self):
        # Three columns, each of which is the extreme under some input type.
        columns = [(7, 7, 7, 0), (-8, -8, -4, 0), (7, 7, -8, -8), (1, 0, 0, 0)]
        weights = tuple(weight for row in zip(*columns, strict=True) for weight in row)
        unit = mvau(MW=4, MH=4, weights=weights, inputDataType="TERNARY", accDataType="INT6")
        self.assert_clean(self.check(unit))
        for datatype, text in [("UINT4", "-300 to 315"), ("INT4", "-224 to 226")]:
            outcome = self.check(unit, folding={"fc": {"inputDataType": datatype}})
            self.assert_only(outcome, "accumulator-overflow", "fc", text)
        unit = mvau(MW=4, MH=4, weights=weights, accDataType="INT6")
        self.assert_clean(self.check(unit, folding={"fc": {"inputDataType": "TERNARY"}}))

    def test_a_depthwise_unit_sums_each_channels_taps(self):
        weights = (7,) * 9 + (1,) * 9
        outcome = self.check(vvau(weights=weights, accDataType="INT9"))
        self.assert_only(outcome, "accumulator-overflow", "depthwise", "-504 to 441")
        self.assert_clean(self.check(vvau(weights=weights, accDataType="INT10")))

    def test_a_type_that_finn_has_still_to_size_is_a_warning(self):
        def clipped(top, **changes):
            return [threshold(values=(0, top), weightDataType="INT4"), mvau(**changes)]

        wide, text = mvau(inputDataType="INT31"), "step_minimize_bit_width"
        unit = mvau(thresholds=Stored([1, 15], (0, 2**31), "INT32"))
        for layers, rule in [
            ([wide], "accumulator-overflow"),
            ([unit], "constant-out-of-range"),
            (clipped(8), "constant-out-of-range"),
        ]:
            self.assert_only(self.check(*layers), rule, layers[0].name, text, **WARNING)
            self.assert_only(self.check(*layers, finished=True), rule, layers[0].name)
        for layers in (clipped(9), clipped(8, accDataType="INT16")):
            self.assert_only(self.check(*layers), "constant-out-of-range", "act")

    def test_xnor_mode_counts_matches_only_of_binary_operands(self):
        for changes, text in [
            ({"weights": (7,)}, "-896 to 784"),
            ({"weights": (7,), "inputDataType": "BINARY"}, "-112 to 112"),
            ({"weights": (0,), "weightDataType": "BINARY"}, "-112 to 128"),
        ]:
            outcome = self.check(mvau(binaryXnorMode=1, accDataType="INT6", **changes))
            self.assert_only(outcome, "accumulator-overflow", "fc", text)

    def test_a_range_that_float32_would_round(self):
        def summed(datatype):
            types = {"inputDataType": "INT29", "accDataType": datatype, "outputDataType": datatype}
            return self.check(mvau(MW=8, weights=(-1,), **types))

        self.assert_only(summed("INT32"), "accumulator-overflow", "fc", "2147483648")
        self.assert_clean(summed("INT33"))

    def test_sums_beyond_64_bits(self):
        outcome = self.check(mvau(inputDataType="INT64", weights=(-1,), accDataType="INT64"))
        self.assert_only(outcome, "accumulator-overflow", "fc", f"to {2**67}, ")

    def test_weights_that_can_change_count_at_their_worst(self):
        self.assert_clean(self.check(mvau(accDataType="INT9")))
        self.assert_clean(self.check(mvau(accDataType="INT9", mem_mode="external")))
        outcome = self.check(mvau(accDataType="INT9", runtime_writeable_weights=1))
        self.assert_only(outcome, "accumulator-overflow", "fc", "use INT12")

    def test_finn_sizes_the_accumulator_after_a_folding_frees_the_weights(self):
        folding = {"fc": {"runtime_writeable_weights": 1}}
        outcome = self.check(mvau(accDataType="INT9"), folding=folding)
        self.assert_only(outcome, "accumulator-overflow", "fc", "step_minimize", **WARNING)

    def test_two_default_types_are_no_proof_of_an_overflow(self):
        outcome = self.check(mvau(inputDataType="INT32"), finished=True)
        self.assert_only(outcome, "accumulator-overflow", "fc", "FINN's defaults", **WARNING)

    def test_a_bare_unit_gives_its_sums_in_the_output_type(self):
        outcome = self.check(mvau(outputDataType="INT8", accDataType="INT16"))
        self.assert_only(outcome, "accumulator-overflow", "fc", "outputDataType INT8")

    def test_the_zero_of_an_integer_relu_is_a_signed_bit(self):
        def relu(value, **changes):
            sides = {"lhs_shape": [8], "rhs_shape": [1], "out_shape": [8], "rhs_style": "const"}
            sides |= {"lhs_dtype": "INT8", "rhs_dtype": "BIPOLAR", "out_dtype": "INT8", **changes}
            return self.check(layer("ElementwiseMax_hls", "relu", [Stored([1], (value,))], **sides))

        self.assert_clean(relu(0))
        self.assert_only(relu(2), "constant-out-of-range", "relu")
        self.assert_only(relu(0, mem_mode="internal_decoupled"), "constant-out-of-range", "relu")

    def test_thresholds_are_numbers_of_their_inputs_kind(self):
        def typed(taken, stored, values=(0,), **options):
            types = {"inputDataType": taken, "weightDataType": stored}
            return self.check(threshold(values=values, **types), **options)

        rule = "threshold-type-mismatch"
        self.assert_clean(typed("FLOAT32", "FLOAT32", (0.5,)))
        self.assert_only(typed("FLOAT32", "INT8"), rule, "act")
        self.assert_only(typed("FIXED<8,4>", "FIXED<8,3>", finished=True), rule, "act")
        self.assert_only(typed("INT4", "FLOAT32"), rule, "act", "step_minimize", **WARNING)
        self.assert_only(typed("INT4", "FLOAT32", finished=True), rule, "act")
        self.assert_only(typed("UINT4", "INT8", (-1, 3)), rule, "act", "UINT4 inputs")
        self.assert_only(
            typed("INT4", "INT8", (0.5,), finished=True), "constant-out-of-range", "act"
        )
        counts = mvau(**BINARY, thresholds=Stored([1, 15], (-1,), "INT8"), accDataType="INT8")
        self.assert_only(self.check(counts), rule, "fc", "counts of matches")

    def test_only_the_rtl_form_needs_sorted_thresholds_also_once_converted(self):
        act = threshold(dims=[16, 15])
        act.stored[0].values = range(15)
        self.assert_clean(self.check(act))
        act.stored[0].values = [*range(15), *range(14), 0]
        self.assert_only(self.check(act), "unsorted-thresholds", "act")
        hwgate("convert", "model.onnx", "-o", "graph.yaml", cwd=self.folder)
        self.assert_only(check("graph.yaml", cwd=self.folder), "unsorted-thresholds", "act")
        act.op = "Thresholding_hls"
        self.assert_clean(self.check(act))

    def test_xnor_counts_matches(self):
        def counted(datatype):
            return self.check(mvau(**BINARY, accDataType=datatype))

        self.assert_clean(counted("UINT5"))
        self.assert_only(counted("UINT4"), "accumulator-overflow", "fc", "0 to 16")
        self.assert_only(counted("INT5"), "accumulator-overflow", "fc", "FINN sizes", **WARNING)

    def test_thresholds_narrower_than_the_accumulator(self):
        def compared(datatype, weight=7):
            levels = Stored([16, 15], (0,), datatype)
            return self.check(mvau(weights=(weight,), thresholds=levels, accDataType="INT14"))

        self.assert_only(compared("INT8"), "narrow-threshold-type", "fc", "as INT14")
        self.assert_only(compared("INT8", weight=1), "narrow-threshold-type", "fc", **WARNING)
        self.assert_clean(compared("INT14"))

    def test_rtl_thresholding_needs_a_value_below_its_lowest_threshold(self):
        def lowest(value, op="Thresholding_rtl"):
            return self.check(threshold(op=op, inputDataType="INT16", values=(value, 5)))

        self.assert_only(lowest(-128), "narrow-threshold-type", "act", "use INT9")
        self.assert_clean(lowest(-127))
        self.assert_clean(lowest(-128, "Thresholding_hls"))

    def test_a_threshold_one_past_its_type(self):
        outcome = self.check(threshold(values=(-5, 128)))
        self.assert_only(outcome, "constant-out-of-range", "act", "-5 to 128, but weightDataType")
        self.assert_clean(self.check(threshold(values=(-5, 128), weightDataType="INT9")))
        for datatype in ("", "INT8"):
            levels = Stored([1, 15], (-5, 128), datatype)
            outcome = self.check(mvau(weights=(1,), thresholds=levels, accDataType="INT8"))
            self.assert_only(outcome, "constant-out-of-range", "fc", "use INT9")

    def test_weights_fit_their_type(self):
        for weights, datatype, text in [
            ((1, -3), "INT2", "use INT3"),
            ((1, -1), "UINT4", "use INT2"),
            ((1, 0, -1), "BIPOLAR", "include 0"),
            ((1, 0.5), "INT4", "include fractions"),
            ((1, float("nan")), "INT4", "run from 1 to"),
        ]:
            outcome = self.check(mvau(weights=weights, weightDataType=datatype))
            self.assert_only(outcome, "constant-out-of-range", "fc", text)
        self.assert_clean(self.check(mvau(weights=(1, 0.5), weightDataType="FIXED<4,2>")))

    def test_weights_in_any_encoding_are_measured(self):
        head = onnx.fields(1, [16, 16]) + onnx.field(8, "w")
        unit = mvau()
        node = onnx.node(unit.op, ["in", "w"], ["out"], "fc", "finn", **unit.attributes)
        for weights in [
            *(onnx.tensor("w", [16, 16], [-9] * 256, e) for e in (3, 6, 7, 10, 11)),
            head + onnx.field(2, onnx.FLOAT) + onnx.fields(4, [-9.0] * 256),
            head + onnx.field(2, onnx.FLOAT) + onnx.field(4, onnx.field(4, -9.0)[1:] * 256),
            head + onnx.field(2, onnx.INT32) + onnx.field(5, onnx.varint(-9) * 256),
        ]:
            ends = [onnx.value_info("in")], [onnx.value_info("out")]
            path = self.write("model.onnx", onnx.model(onnx.graph([node], *ends, [weights])))
            self.assert_only(check(path), "constant-out-of-range", "fc", "from -9 to -9")

    def test_outputs_hold_their_levels_and_labels(self):
        outcome = self.check(threshold(outputDataType="UINT4"))
        self.assert_only(outcome, "accumulator-overflow", "act", "-8 to 7")
        select = {"Labels": 17, "PE": 1, "K": 1, "inputDataType": "INT4"}
        outcome = self.check(layer("LabelSelect_hls", "top", outputDataType="UINT4", **select))
        self.assert_only(outcome, "accumulator-overflow", "top", "use UINT5")

    def test_an_average_pool_sums_in_more_bits_than_its_data(self):
        outcome = self.check(pool(Function="QuantAvgPool", AccumBits=7))
        self.assert_only(outcome, "accumulator-overflow", "pool", "use 8")
        self.assert_clean(self.check(pool(Function="QuantAvgPool", AccumBits=8)))

    def test_a_sum_sized_from_a_placeholder(self):
        def pooled(datatype):
            sides = {f"{side}_shape": [1, 8, 8, 4] for side in ("lhs", "rhs", "out")}
            sides |= {"lhs_dtype": "UINT4", "rhs_dtype": "UINT4", "out_dtype": datatype}
            sizes = {"NumChannels": 4, "PE": 1, "numInputVectors": [1, 8, 8]}
            return self.check(
                layer("ElementwiseAdd_hls", "add", reads=["a", "b"], **sides),
                layer("GlobalAccPool_hls", "sum", inputDataType=datatype, **sizes),
            )

        text = "0 to 1920, which fits UINT11"
        self.assert_only(pooled("UINT32"), "accumulator-oversized", "sum", text, **WARNING)
        self.assert_only(pooled("UINT4"), "accumulator-overflow", "add", "use UINT5")
        self.assert_clean(pooled("UINT5"))
