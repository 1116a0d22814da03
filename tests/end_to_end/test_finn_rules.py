"""Faults that have reached FINN's users, each beside its corrected form."""

from dataclasses import replace

import onnx_writer as onnx
from finn_models import (
    FinnTest,
    Stored,
    converter,
    fifo,
    layer,
    mvau,
    network,
    pool,
    software,
    threshold,
    vvau,
    window,
)
from harness import check

WARNING = {"severity": "warning"}
BINARY = {"inputDataType": "BINARY", "weightDataType": "BINARY", "weights": (0, 1, 1)}
BINARY |= {"binaryXnorMode": 1}


def fork(name="copy", outputs=2):
    sizes = {"NumChannels": 16, "PE": 4, "NumOutputStreams": outputs}
    return layer("DuplicateStreams_hls", name, outputs=outputs, inputDataType="INT4", **sizes)


def add(*reads):
    return layer("AddStreams_hls", "add", reads=reads, NumChannels=16, PE=4, inputDataType="INT4")


def pad(name, side, **changes):
    sizes = {"ImgDim": [side, side], "Padding": [0, 0, 1, 1], "NumChannels": 4}
    return layer("FMPadding_rtl", name, **{**sizes, "inputDataType": "INT4", **changes})


class Edges(FinnTest):
    def test_equal_lanes_of_another_type(self):
        outcome = self.check(threshold(), mvau(inputDataType="INT8"), finished=True)
        text = "reads INT8 (inputDataType) but 'act' writes INT4 (outputDataType)"
        self.assert_only(outcome, "precision-mismatch", "fc", text)
        self.assert_clean(self.check(threshold(), mvau(), finished=True))

    def test_lanes_may_change_only_until_converters_are_inserted(self):
        first, second = threshold(PE=16), mvau(SIMD=8)
        text = "reads 8 x INT4 = 32 bits (SIMD) but 'act' writes 16 x INT4 = 64 bits (PE)"
        self.assert_clean(self.check(first, second))
        for outcome in [
            self.check(first, second, finished=True),
            self.check(fifo(lanes=16), first, second),
            self.check(converter(16, 64), first, second),
        ]:
            finding = self.assert_only(outcome, "lane-mismatch", "fc", text)
            self.assertEqual(finding["nodes"], ["fc", "act"])
        self.assert_clean(self.check(first, converter(64, 32), second, finished=True))

    def test_the_output_has_pe_lanes(self):
        unit = mvau(SIMD=2, PE=4)
        self.assert_only(self.check(unit, fifo(lanes=2, dataType="INT32")), "lane-mismatch", "fc")
        self.assert_clean(self.check(unit, fifo(lanes=4, dataType="INT32")))

    def test_one_wrong_attribute_between_two_neighbours_is_one_finding(self):
        for faulty, rule in [
            (threshold("it", PE=8), "lane-mismatch"),
            (threshold("it", NumChannels=32), "element-count"),
            (fifo("it", lanes=8), "lane-mismatch"),
            (fifo("it", dataType="INT8"), "precision-mismatch"),
            (converter(16, 16, "it", dataType="INT8"), "precision-mismatch"),
            (converter(16, 16, "it", dataType="INT3"), "precision-mismatch"),
            (converter(32, 16, "it"), "lane-mismatch"),
            (converter(16, 32, "it"), "lane-mismatch"),
            (converter(16, 18, "it"), "illegal-converter"),
        ]:
            with self.subTest(faulty):
                self.assert_only(self.check(fifo("a"), faulty, fifo("b")), rule, "it")

    def test_a_flatten_needs_no_node(self):
        image = threshold(NumChannels=32, numInputVectors=[1, 8, 1])
        self.assert_clean(self.check(image, mvau(MW=256), finished=True))

    def test_two_paddings_on_one_arm_and_none_on_the_other(self):
        sizes = {"NumChannels": 4, "PE": 1, "inputDataType": "INT4"}
        split = layer("DuplicateStreams_hls", "copy", outputs=2, numInputVectors=[1, 4, 4], **sizes)
        join = layer("AddStreams_hls", "add", reads=["a", "b"], numInputVectors=[1, 5, 5], **sizes)
        outcome = self.check(split, pad("a", 4), pad("b", 4), replace(join, reads=["copy.1", "b"]))
        self.assertIn(("error", "element-count", ["b", "a"]), outcome.brief)
        self.assert_clean(self.check(split, pad("a", 4), pad("b", 4, reads=["copy.1"]), join))

    def test_a_stream_has_one_reader(self):
        outcome = self.check(threshold(), add("act", "act"))
        self.assert_only(outcome, "unforked-fanout", "act", "InferDuplicateStreamsLayer")
        self.assert_clean(self.check(threshold(), fork(), add("copy", "copy.1")))
        early = self.check(threshold(op="Thresholding"), add("act", "act"))
        self.assert_only(early, "unforked-fanout", "act", **WARNING)

    def test_a_fork_has_an_output_for_each_copy(self):
        outcome = self.check(replace(fork(outputs=3), outputs=2), add("copy", "copy.1"))
        self.assert_only(outcome, "result-count", "copy", "NumOutputStreams calls for 3")

    def test_software_between_layers_ends_the_stream(self):
        layers = [threshold(), software("Relu", "relu"), mvau(inputDataType="UINT3", SIMD=16)]
        self.assert_clean(self.check(*layers, datatypes={"relu": "UINT3"}))
        outcome = self.check(*layers, datatypes={"relu": "INT4"})
        self.assert_only(outcome, "annotation-mismatch", "fc")

    def test_a_dma_is_compared_by_padded_width_and_beats(self):
        def through(lanes, **changes):
            sizes = {"NumChannels": 2, "numInputVectors": [1, 4], "streamWidth": 16, **changes}
            dma = layer("IODMA_hls", "dma", dataType="UINT8", direction="in", **sizes)
            return self.check(dma, threshold(NumChannels=4 * lanes, PE=lanes))

        self.assert_clean(through(3))
        self.assert_only(through(5), "lane-mismatch", "dma", "streamWidth = 24")
        self.assert_only(through(4, numInputVectors=[1, 5]), "element-count", "dma", "4 beats")
        self.assert_only(through(4, streamWidth=12), "indivisible-lanes", "dma")

    def test_a_last_marker_counts_its_producers_beats(self):
        def marked(beats):
            marker = layer("TLastMarker_hls", "last", NumIters=beats, StreamWidth=16, ElemWidth=4)
            return self.check(threshold(), marker)

        self.assert_only(marked(16), "element-count", "last", "NumIters")
        self.assert_clean(marked(4))


class Annotations(FinnTest):
    def test_a_pool_that_kept_its_old_type(self):
        def after_narrowing(datatype):
            source = threshold(numInputVectors=[36], outputDataType="UINT4", ActVal=0)
            stale = pool(InputDataType=datatype, OutputDataType=datatype)
            return self.check(source, stale, datatypes={"act": "UINT4"})

        self.assert_only(
            after_narrowing("UINT8"), "precision-mismatch", "pool", "annotation, UINT4"
        )
        self.assert_clean(after_narrowing("UINT4"))

    def test_attributes_that_lag_the_annotation(self):
        def typed(datatype):
            generator = window(inputDataType=datatype, outputDataType=datatype)
            return self.check(generator, datatypes={"in": "INT8"})

        self.assert_only(typed("INT32"), "annotation-mismatch", "window", "annotated INT8")
        self.assert_clean(typed("INT8"))

    def test_an_annotation_that_differs_from_both_ends_names_both(self):
        outcome = self.check(threshold(), mvau(), datatypes={"act": "INT8"})
        self.assertEqual(outcome.brief, [("error", "annotation-mismatch", ["act", "fc"])])

    def test_the_graphs_own_tensors(self):
        self.assert_only(self.check(mvau(), datatypes={"fc": "INT8"}), "annotation-mismatch", "fc")
        self.assert_only(self.check(mvau(), datatypes={"fc": "INT"}), "unknown-type", "fc")
        self.assert_only(self.check(mvau(), shapes={"in": [1, 32]}), "element-count", "fc")
        self.assert_only(self.check(mvau(), shapes={"fc": [2, 16]}), "element-count", "fc")
        self.assert_clean(self.check(mvau(), shapes={"in": [1, 4, 4], "fc": ["N", 16]}))


class Converters(FinnTest):
    def test_widths_of_which_neither_divides_the_other(self):
        rtl = converter(24, 64, shape=[1, 48])
        self.assert_only(self.check(rtl), "illegal-converter", "dwc", "192 bits", **WARNING)
        self.assert_clean(self.check(replace(rtl, op="StreamingDataWidthConverter_hls")))

    def test_a_word_that_spans_rows_depends_on_the_release(self):
        outcome = self.check(converter(16, 112, shape=[1, 7, 7, 16]))
        self.assert_only(outcome, "illegal-converter", "dwc", "28 lanes do not divide", **WARNING)
        outcome = self.check(converter(16, 112, shape=[1, 5, 5, 16]))
        self.assert_only(outcome, "indivisible-lanes", "dwc")
        self.assert_clean(self.check(converter(16, 112, shape=[1, 7, 7, 28])))

    def test_a_converter_still_to_be_inserted(self):
        image = threshold(numInputVectors=[1, 2, 2])
        outcome = self.check(image, mvau(MW=64, SIMD=32))
        self.assert_only(outcome, "illegal-converter", "fc", "FINN will put", **WARNING)
        self.assert_clean(self.check(image, mvau(MW=64, SIMD=16)))

    def test_vivados_converter_takes_whole_bytes(self):
        def old(style, *widths):
            op = "StreamingDataWidthConverter_Batch"
            return self.check(converter(*widths, op=op, shape=[1, 12], impl_style=style))

        self.assert_only(old("vivado", 12, 24), "illegal-converter", "dwc", "whole bytes")
        self.assert_clean(old("hls", 12, 24))
        self.assert_clean(old("vivado", 8, 24))

    def test_the_common_multiple_is_an_hls_integer_too(self):
        op = "StreamingDataWidthConverter_hls"
        outcome = self.check(converter(4 * 63, 4 * 64, op=op, shape=[63 * 64]))
        self.assert_only(outcome, "illegal-converter", "dwc", "by way of 16128")


class Windows(FinnTest):
    def test_a_depthwise_window_matches_its_consumer_at_any_stage(self):
        for consumer in (pool(PE=2), vvau(PE=2)):
            bridge = [converter(16, 8, shape=[1, 2, 2, 144]), fifo(lanes=2, elements=576)]
            for between in ([], bridge):
                outcome = self.check(window(), *between, consumer)
                finding = self.assert_only(outcome, "window-order", consumer.name, "SIMD = 4")
                self.assertIn("window", finding["nodes"])
            self.assert_clean(self.check(window(SIMD=2), consumer, finished=True))

    def test_unequal_lanes_in_a_finished_design_name_both_layers(self):
        outcome = self.check(window(SIMD=8), vvau(PE=4), finished=True)
        self.assertEqual(outcome.brief, [("error", "lane-mismatch", ["depthwise", "window"])])

    def test_the_kind_of_window_fits_the_consumer(self):
        dense = mvau(MW=144, numInputVectors=[1, 2, 2])
        self.assert_only(self.check(window(), dense), "window-order", "fc", "depthwise = 0")
        self.assert_only(self.check(window(depthwise=0), pool()), "window-order", "pool")
        self.assert_clean(self.check(window(depthwise=0), dense))
        self.assert_clean(self.check(window(depthwise=0), pool(PE=16)))

    def test_a_single_tap_has_only_one_order(self):
        single = window(ConvKernelDim=[1, 1], Stride=[2, 2])
        self.assert_clean(self.check(single, pool(KernelSize=[1, 1], PE=2)))

    def test_finns_own_settings_before_folding_are_a_warning(self):
        layers = [window(SIMD=16), pool(PE=1), mvau(op="MVAU", MW=64, PE=1, SIMD=1)]
        self.assert_only(self.check(*layers), "window-order", "pool", **WARNING)
        outcome = self.check(*layers, folding={"pool": {"PE": 1}})
        self.assert_only(outcome, "window-order", "pool")


class Loops(FinnTest):
    def loop(self, first, last, *between):
        body = network(threshold("first", PE=first), *between, threshold("last", PE=last))
        return layer("FINNLoop", "loop", body=body, iteration=3)

    def test_the_edge_back_to_the_start_is_an_edge_too(self):
        outcome = self.check(self.loop(2, 4, converter(8, 16)))
        finding = self.assert_only(outcome, "lane-mismatch", "loop", "8 bits (PE) but 'last' feeds")
        self.assertEqual(finding["nodes"], ["loop", "first", "last"])
        self.assert_only(self.check(self.loop(2, 4)), "lane-mismatch", "loop", **WARNING)
        self.assert_clean(self.check(fifo("a"), self.loop(4, 4), fifo("b")))

    def test_the_body_is_checked_and_gives_the_loop_its_ports(self):
        self.assert_only(self.check(self.loop(4, 4, threshold(PE=5))), "indivisible-lanes", "act")
        self.assert_only(self.check(fifo(lanes=8), self.loop(4, 4)), "lane-mismatch", "loop")

    def test_a_folding_reaches_into_the_body(self):
        outcome = self.check(self.loop(4, 4), folding={"loop_body_last": {"PE": 5}})
        self.assert_only(outcome, "indivisible-lanes", "last")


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
        unit = mvau(MW=4, MH=4, weights=weights, inputDataType="BINARY", accDataType="INT6")
        self.assert_clean(self.check(unit))
        for datatype, text in [("UINT4", "-300 to 315"), ("INT4", "-224 to 226")]:
            outcome = self.check(unit, folding={"fc": {"inputDataType": datatype}})
            self.assert_only(outcome, "accumulator-overflow", "fc", text)
        unit = mvau(MW=4, MH=4, weights=weights, accDataType="INT6")
        self.assert_clean(self.check(unit, folding={"fc": {"inputDataType": "BINARY"}}))

    def test_a_depthwise_unit_sums_each_channels_taps(self):
        weights = (7,) * 9 + (0,) * 9
        outcome = self.check(vvau(weights=weights, accDataType="INT9"))
        self.assert_only(outcome, "accumulator-overflow", "depthwise", "-504 to 441")
        self.assert_clean(self.check(vvau(weights=weights, accDataType="INT10")))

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
        for change in ({"runtime_writeable_weights": 1}, {"mem_mode": "external"}):
            outcome = self.check(mvau(accDataType="INT9", **change))
            self.assert_only(outcome, "accumulator-overflow", "fc", "use INT12")

    def test_a_bare_unit_gives_its_sums_in_the_output_type(self):
        outcome = self.check(mvau(outputDataType="INT8"))
        self.assert_only(outcome, "accumulator-overflow", "fc", "outputDataType INT8")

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
        self.assert_only(pooled("UINT4"), "accumulator-overflow", "add", "use UINT5", **WARNING)
        self.assert_clean(pooled("UINT5"))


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
        outcome = self.check(mvau(PE=1, SIMD=1))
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
        for unit, text in [
            (vvau(op="VVAU_rtl"), "Versal"),
            (mvau(op="MVAU_rtl", weights=(-8, 1)), "DSP48E1"),
        ]:
            self.assert_only(self.check(unit), "device-dependent", unit.name, text, **WARNING)

    def test_fifo_depths(self):
        def deep(depth, style):
            return self.check(fifo(depth=depth, impl_style=style))

        self.assert_only(deep(1, "rtl"), "illegal-fifo-depth", "fifo", "2 or more")
        self.assert_only(deep(65536, "vivado"), "illegal-fifo-depth", "fifo", "split")
        self.assert_only(deep(32769, "vivado"), "illegal-fifo-depth", "fifo", "split")
        self.assert_only(deep(8, "vivado"), "illegal-fifo-depth", "fifo", "use 16")
        self.assert_only(deep(5120, "vivado"), "illegal-fifo-depth", "fifo", "8192", **WARNING)
        for depth, style in [(2, "rtl"), (65536, "rtl"), (8192, "vivado"), (32768, "vivado")]:
            self.assert_clean(deep(depth, style))


class Names(FinnTest):
    def test_unnamed_nodes_go_by_position_and_operator(self):
        self.assert_clean(self.check(threshold(""), mvau("")))
        outcome = self.check(threshold(""), mvau("", SIMD=5))
        finding = self.assert_only(outcome, "indivisible-lanes", "", "'MVAU_hls #1'")
        self.assertEqual((finding["node_ids"], finding["line"]), ([1], None))

    def test_a_finished_design_names_every_layer(self):
        self.assert_only(self.check(fifo(), mvau("")), "illegal-name", "", "has no name")
        self.assert_clean(self.check(fifo(""), mvau()))

    def test_names_become_verilog_modules(self):
        for first, second, rule in [
            ("fc", "fc", "duplicate-name"),
            ("a.b", "a_b", "name-collision"),
            ("A A", "A_A", "name-collision"),
            ("act", "2nd", "illegal-name"),
            ("act", "my layer", "illegal-name"),
            ("act", "fc.1", "illegal-name"),
            ("act", "input", "keyword-name"),
        ]:
            with self.subTest(rule):
                self.assert_only(self.check(threshold(first), mvau(second)), rule, second)

    def test_a_name_that_finn_has_yet_to_replace_is_a_warning(self):
        outcome = self.check(mvau("MVAU_/fc/MatMul", op="MVAU"))
        self.assert_only(outcome, "illegal-name", "MVAU_/fc/MatMul", **WARNING)

    def test_finns_provisional_names_may_repeat(self):
        unspecialised = threshold("Thresholding_", op="Thresholding")
        self.assert_clean(self.check(unspecialised, unspecialised))
