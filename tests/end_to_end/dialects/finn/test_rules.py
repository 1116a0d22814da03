"""Faults of FINN's streams and names, each beside its corrected form."""

from dataclasses import replace

from support.finn_models import (
    WARNING,
    FinnTest,
    converter,
    fifo,
    layer,
    mvau,
    network,
    pad,
    pool,
    software,
    threshold,
    vvau,
    window,
)


def fork(name="copy", outputs=2):
    sizes = {"NumChannels": 16, "PE": 4, "NumOutputStreams": outputs}
    return layer("DuplicateStreams_hls", name, outputs=outputs, inputDataType="INT4", **sizes)


def add(*reads):
    return layer("AddStreams_hls", "add", reads=reads, NumChannels=16, PE=4, inputDataType="INT4")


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

    def test_external_weights_stay_on_the_tensor_that_their_dma_writes(self):
        def fed_by(source):
            source.reads, source.writes = ["memory"], "fc.param1"
            unit = mvau(mem_mode="external")
            unit.reads = ["in"]
            return self.check(source, unit, unread=[source.writes])

        sizes = {"NumChannels": 16, "numInputVectors": [16], "streamWidth": 64, "intfWidth": 32}
        dma = layer("IODMA_hls", "dma", dataType="INT4", direction="in", **sizes)
        self.assert_clean(fed_by(dma))
        self.assertIn("duplicate-name", [each["rule"] for each in fed_by(fifo("dma")).findings])

    def test_a_last_marker_counts_its_producers_beats(self):
        def marked(beats):
            marker = layer("TLastMarker_hls", "last", NumIters=beats, StreamWidth=16, ElemWidth=4)
            return self.check(threshold(), marker)

        self.assert_only(marked(16), "element-count", "last", "NumIters")
        self.assert_clean(marked(4))


class Annotations(FinnTest):
    def test_xnor_weights_keep_their_meaning_only_as_binary(self):
        def typed(datatype):
            types = {"inputDataType": "BINARY", "weightDataType": datatype}
            unit = mvau(weights=(0, 1, 1), binaryXnorMode=1, **types)
            return self.check(unit, datatypes={"fc.param1": "BINARY"})

        self.assert_only(typed("INT2"), "annotation-mismatch", "fc", "use BINARY")
        self.assert_clean(typed("BINARY"))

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
        self.assertEqual(outcome.brief, [("warning", "annotation-mismatch", ["act", "fc"])])

    def test_the_graphs_own_tensors(self):
        self.assert_only(
            self.check(mvau(), datatypes={"fc": "INT8"}),
            "annotation-mismatch",
            "fc",
            severity="warning",
        )
        self.assert_only(self.check(mvau(), datatypes={"fc": "INT"}), "unknown-type", "fc")
        self.assert_only(self.check(mvau(), shapes={"in": [1, 32]}), "element-count", "fc")
        self.assert_only(
            self.check(mvau(), shapes={"fc": [2, 16]}), "element-count", "fc", severity="warning"
        )
        self.assert_clean(self.check(mvau(), shapes={"in": [1, 4, 4], "fc": ["N", 16]}))


class Converters(FinnTest):
    def test_widths_of_which_neither_divides_the_other(self):
        rtl = converter(24, 64, shape=[1, 48])
        self.assert_only(self.check(rtl), "illegal-converter", "adapter", "192 bits", **WARNING)
        self.assert_clean(self.check(replace(rtl, op="StreamingDataWidthConverter_hls")))

    def test_a_word_that_spans_rows_depends_on_the_release(self):
        outcome = self.check(converter(16, 112, shape=[1, 7, 7, 16]))
        self.assert_only(
            outcome, "illegal-converter", "adapter", "28 lanes do not divide", **WARNING
        )
        outcome = self.check(converter(16, 112, shape=[1, 5, 5, 16]))
        self.assert_only(outcome, "indivisible-lanes", "adapter")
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

        self.assert_only(old("vivado", 12, 24), "illegal-converter", "adapter", "whole bytes")
        self.assert_clean(old("hls", 12, 24))
        self.assert_clean(old("vivado", 8, 24))

    def test_the_common_multiple_is_an_hls_integer_too(self):
        op = "StreamingDataWidthConverter_hls"
        outcome = self.check(converter(4 * 63, 4 * 64, op=op, shape=[63 * 64]))
        self.assert_only(outcome, "illegal-converter", "adapter", "by way of 16128")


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
