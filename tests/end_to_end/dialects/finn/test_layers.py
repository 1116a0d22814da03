"""Every FINN layer, under each of its names, between FIFOs that state what its streams must be."""

from dataclasses import dataclass, replace

from support.finn_models import (
    FinnTest,
    Stored,
    converter,
    fifo,
    layer,
    mvau,
    pool,
    threshold,
    vvau,
    window,
)


@dataclass
class Row:
    """Streams are (lanes, elements per frame, type)."""

    names: str
    layer: object
    inputs: list
    outputs: list
    folding: str = ""
    indivisible: int = 5


def made(stored=(), **attributes):
    return layer("", "", stored, **attributes)


VECTOR = {"NumChannels": 16, "PE": 4, "numInputVectors": [1, 3]}
PLAIN = {**VECTOR, "inputDataType": "INT4"}
IMAGE = {"NumChannels": 16, "SIMD": 4, "inputDataType": "INT4"}
PAIR = {**VECTOR, "inputDataType0": "UINT4", "inputDataType1": "UINT2"}
SIDES = {"lhs_dtype": "INT4", "rhs_dtype": "INT2", "out_dtype": "INT8", "PE": 4}
SIDES |= {"lhs_shape": [3, 16], "out_shape": [3, 16]}
TABLE = {"NumEmbeddings": 9, "EmbeddingDim": 16, "EmbeddingType": "INT4", "InputType": "UINT4"}
I4, U4, U2 = (4, 48, "INT4"), (4, 48, "UINT4"), (4, 48, "UINT2")

# fmt: off
ROWS = [
    Row("MVAU MVAU_hls MVAU_rtl MatrixVectorActivation StreamingFCLayer_Batch",
        mvau(MH=8, PE=2, numInputVectors=[1, 3]), [I4], [(2, 24, "INT32")], "PE SIMD"),
    Row("VVAU VVAU_hls VectorVectorActivation",
        vvau(SIMD=3), [(12, 576, "INT4")], [(4, 64, "INT32")], "PE SIMD"),
    Row("Vector_Vector_Activate_Batch",
        vvau(Dim=2, Kernel=3), [(4, 576, "INT4")], [(4, 64, "INT32")], "PE"),
    Row("Thresholding Thresholding_hls Thresholding_rtl Thresholding_Batch",
        threshold(**VECTOR, outputDataType="UINT4", ActVal=0), [I4], [U4], "PE"),
    Row("ChannelwiseOp ChannelwiseOp_hls ChannelwiseOp_Batch",
        made([Stored([16])], **{**PLAIN, "numInputVectors": [3]}, Func="add", paramDataType="INT2",
             outputDataType="INT5"),
        [I4], [(4, 48, "INT5")], "PE"),
    Row("Requant Requant_hls Requant_rtl",
        made([Stored([1]), Stored([1])], **PLAIN, outputDataType="UINT4"), [I4], [U4], "PE"),
    Row("DuplicateStreams DuplicateStreams_hls DuplicateStreams_Batch",
        made(**PLAIN, NumOutputStreams=3), [I4], [I4] * 3, "PE"),
    Row("AddStreams AddStreams_hls AddStreams_Batch",
        made(**PLAIN), [I4, I4], [(4, 48, "INT5")], "PE"),
    Row("AddStreams_hls", made(**VECTOR, inputDataType="UINT4"), [U4, U4], [(4, 48, "UINT5")]),
    Row("StreamingEltwise StreamingEltwise_hls",
        made(**PAIR, eltwiseOp="Add"), [U4, U2], [(4, 48, "UINT5")], "PE"),
    Row("StreamingEltwise_hls", made(**PAIR, eltwiseOp="Sub"), [U4, U2], [(4, 48, "INT5")]),
    Row("StreamingEltwise_hls", made(**PAIR, eltwiseOp="AbsDiff"), [U4, U2], [U4]),
    Row(" ".join(f"Elementwise{op} Elementwise{op}_hls" for op in ("Add", "Mul", "BitShift")),
        made(**SIDES, rhs_shape=[16]), [I4, (4, 16, "INT2")], [(4, 48, "INT8")], "PE"),
    Row("ElementwiseMax_hls",
        made(**SIDES, rhs_shape=[3, 1]), [I4, (1, 3, "INT2")], [(4, 48, "INT8")]),
    Row("ElementwiseSub_hls", made([Stored([1])], **SIDES, rhs_shape=[1], rhs_style="const"),
        [I4], [(4, 48, "INT8")]),
    Row("ElementwiseMul_hls", made([Stored([])], **SIDES, rhs_shape=[1], rhs_style="const"),
        [I4], [(4, 48, "INT8")]),
    Row("GlobalAccPool GlobalAccPool_hls GlobalAccPool_Batch",
        made(**{**PLAIN, "numInputVectors": [1, 2, 4]}), [(4, 128, "INT4")], [(4, 16, "INT7")],
        "PE"),
    Row("LabelSelect LabelSelect_hls LabelSelect_Batch",
        made(Labels=16, PE=4, K=2, inputDataType="INT4"), [(4, 16, "INT4")], [(1, 2, "UINT8")],
        "PE"),
    Row("ConvolutionInputGenerator ConvolutionInputGenerator_hls ConvolutionInputGenerator_rtl",
        window(), [(4, 256, "INT4")], [(4, 576, "INT4")], "SIMD"),
    Row("ConvolutionInputGenerator_rtl",
        window(IFMDim=[9, 7], OFMDim=[3, 3], Stride=[2, 1], Dilation=[2, 2], parallel_window=1),
        [(4, 1008, "INT4")], [(36, 1296, "INT4")]),
    Row("ConvolutionInputGenerator_hls",
        window(parallel_window=1), [(4, 256, "INT4")], [(4, 576, "INT4")]),
    Row("ConvolutionInputGenerator1D ConvolutionInputGenerator_hls",
        window(IFMDim=[1, 4], OFMDim=[1, 2], ConvKernelDim=[1, 3], SIMD=16, depthwise=0, is1D=1,
               parallel_window=1), [(16, 64, "INT4")], [(48, 96, "INT4")], "SIMD"),
    Row("FMPadding FMPadding_hls FMPadding_rtl FMPadding_Batch",
        made(**IMAGE, ImgDim=[1, 3], Padding=[1, 0, 2, 1]), [I4], [(4, 256, "INT4")], "SIMD"),
    Row("FMPadding_Batch",
        made(**IMAGE, ImgDim=2, Padding=2), [(4, 64, "INT4")], [(4, 256, "INT4")]),
    Row("FMPadding_Pixel FMPadding_Pixel_hls",
        made(**IMAGE, ImgDim=[1, 3], Stride=[2, 3]), [I4], [(4, 112, "INT4")], "SIMD"),
    Row("Pool Pool_hls Pool_Batch", pool(), [(4, 576, "INT4")], [(4, 64, "INT4")], "PE", 3),
    Row("StreamingMaxPool StreamingMaxPool_hls StreamingMaxPool_Batch",
        made(ImgDim=[4, 4], PoolDim=[2, 2], NumChannels=16, PE=1, dataType="INT4"),
        [(16, 256, "INT4")], [(16, 64, "INT4")]),
    Row("StreamingMaxPool_hls",
        made(ImgDim=[3, 1], PoolDim=[2, 1], NumChannels=16, PE=4, CeilMode=1, dataType="INT4"),
        [I4], [(4, 32, "INT4")], "PE"),
    Row("DownSampler DownSampler_hls",
        made(**IMAGE, ImgDim=3, Stride=2), [(4, 144, "INT4")], [(4, 64, "INT4")], "SIMD"),
    Row("DownSampler_hls", made(**IMAGE, ImgDim=3, Stride=2, is1D=1), [I4], [(4, 32, "INT4")]),
    Row("UpsampleNearestNeighbour_hls UpsampleNearestNeighbour_Batch",
        made(IFMDim=2, OFMDim=3, NumChannels=16, inputDataType="INT4"),
        [(16, 64, "INT4")], [(16, 144, "INT4")]),
    Row("UpsampleNearestNeighbour UpsampleNearestNeighbour_hls",
        made(**IMAGE, HI=1, WI=3, HO=2, WO=6), [I4], [(4, 192, "INT4")], "SIMD"),
    Row("StreamingConcat StreamingConcat_hls",
        made(ElemsPerStream=[2, 3], inputDataType="INT4", numInputVectors=[4]),
        [(2, 8, "INT4"), (3, 12, "INT4")], [(5, 20, "INT4")]),
    Row("StreamingConcat StreamingConcat_hls",
        made(ChannelsPerStream=[48, 8], SIMD=4, inputDataTypes=["UINT4", "INT2"]),
        [U4, (4, 8, "INT2")], [(4, 56, "INT5")], "SIMD", 16),
    Row("StreamingSplit StreamingSplit_hls",
        made(ChannelsPerStream=[48, 8], SIMD=4, inputDataType="INT4"),
        [(4, 56, "INT4")], [I4, (4, 8, "INT4")], "SIMD", 7),
    Row("Lookup Lookup_hls", made([Stored([9, 16])], **TABLE, InputShape=[1, 3]),
        [(1, 3, "UINT4")], [(16, 48, "INT4")]),
    Row("Lookup_hls",
        made([Stored([9, 16])], **{**TABLE, "EmbeddingType": "INT8"}, InputShape=[3],
             mem_mode="external", ext_mem_width=32),
        [(1, 3, "UINT4")], [(4, 48, "INT8")], "ext_mem_width", 18),
    Row("Crop Crop_hls",
        made(DataType="INT4", ImgDim=[3, 4], NumChannels=16, SIMD=4, CropNorth=1, CropSouth=1,
             CropWest=0, CropEast=1, numInputVectors=[0]), [(4, 192, "INT4")], [I4], "SIMD"),
    Row("HWSoftmax HWSoftmax_hls",
        made(ifm_dim=[3, 16], SIMD=4, input_data_type="INT4"), [I4], [(4, 48, "FLOAT32")], "SIMD"),
    Row("LayerNorm LayerNorm_hls",
        made(ifm_dim=[3, 16], SIMD=4, epsilon=0.1, inputDataType="INT4", outputDataType="FLOAT16"),
        [I4], [(4, 48, "FLOAT16")], "SIMD"),
    Row("Shuffle OuterShuffle OuterShuffle_hls",
        made(in_shape=[2, 3, 8], out_shape=[3, 2, 8], SIMD=4, data_type="INT4"),
        [I4], [I4], "SIMD"),
    Row("InnerShuffle InnerShuffle_rtl",
        made(in_shape=[16, 3], SIMD=4, data_type="INT4"), [I4], [I4], "SIMD", 3),
    Row(" ".join(f"StreamingDataWidthConverter{end}" for end in ("", "_hls", "_rtl", "_Batch")),
        converter(16, 32, shape=[3, 16]), [I4], [(8, 48, "INT4")]),
    Row("StreamingFIFO StreamingFIFO_rtl", fifo(elements=48), [I4], [I4]),
    Row("CheckSum CheckSum_hls", made(folded_shape=[3, 4, 4], inputDataType="INT4"), [I4], [I4]),
    Row("AddStreams_hls", made(**VECTOR, inputDataTypes=["UINT4", "INT6"]),
        [U4, (4, 48, "INT6")], [(4, 48, "INT7")]),
    Row("StreamingDataWidthConverter_rtl",
        converter(16, 32, shape=None, inShape=[12, 4], outShape=[48]), [I4], [(8, 48, "INT4")]),
    Row("StreamingFIFO_hls StreamingFIFO_rtl",
        fifo(elements=48, depth=1, impl_style="virtual"), [I4], [I4]),
    Row("ScaledDotProductAttention ScaledDotProductAttention_hls",
        made(QLen=6, KVLen=3, QKDim=8, VDim=16, EmbFold=2, SeqFold=1, mask_mode="none",
             QType="INT4", KType="UINT4", VType="INT2", OType="INT8"),
        [I4, (4, 24, "UINT4"), (8, 48, "INT2")], [(8, 96, "INT8")], "EmbFold SeqFold"),
    Row("SplitMultiHeads SplitMultiHeads_hls",
        made(heads=2, packed=0, dtype="INT4", num_elems=8, num_inputs=[12]),
        [(8, 96, "INT4")], [I4, I4], "heads"),
    Row("MergeMultiHeads MergeMultiHeads_hls",
        made(heads=2, packed=0, dtype="INT4", num_elems=4, num_inputs=[12]),
        [I4, I4], [(8, 96, "INT4")]),
    Row("ReplicateStream ReplicateStream_hls",
        made(num=3, dtype="INT4", num_elems=16, PE=4, num_inputs=[3]), [I4], [I4] * 3, "PE"),
    Row("Reshape Reshape_rtl",
        made(inp_shape=[3, 16], out_shape=[6, 8], dtype="INT4", PE=4), [I4], [I4], "PE", 16),
    Row("Squeeze_hls Unsqueeze_hls",
        made(inp_shape=[1, 48], out_shape=[48], inp_dtype="INT4", out_dtype="INT4", PE=4),
        [I4], [I4], "PE"),
]
# fmt: on


def between_fifos(row, op, inputs=None, outputs=None, **changes):
    before = [
        fifo(f"before{i}", lanes, elements, dataType=datatype, reads=[f"in{i}"])
        for i, (lanes, elements, datatype) in enumerate(inputs or row.inputs)
    ]
    after = [
        fifo(f"after{i}", lanes, elements, dataType=datatype, reads=[f"it.{i}" if i else "it"])
        for i, (lanes, elements, datatype) in enumerate(outputs or row.outputs)
    ]
    middle = replace(
        row.layer,
        op=op,
        name="it",
        attributes={**row.layer.attributes, **changes},
        reads=[each.name for each in before],
        outputs=len(after),
    )
    return [*before, middle, *after]


def wrong_forms(streams):
    for i, (lanes, elements, datatype) in enumerate(streams):
        for rule, wrong in [
            ("lane-mismatch", (1 if lanes > 1 else elements, elements, datatype)),
            ("element-count", (lanes, 2 * elements, datatype)),
            ("type-mismatch", (lanes, elements, "TERNARY")),
        ]:
            yield rule, [*streams[:i], wrong, *streams[i + 1 :]]


class Layers(FinnTest):
    def assert_one_error_each(self, cases):
        """Each case is (design, rule, words of the message)."""
        _, found = self.check_many([design for design, _, _ in cases])
        for (design, rule, text), findings in zip(cases, found, strict=True):
            with self.subTest(design):
                self.assertEqual([(f["severity"], f["rule"]) for f in findings], [("error", rule)])
                self.assertIn("it", findings[0]["nodes"])
                self.assertIn(text, findings[0]["message"])

    def test_each_name_of_each_layer_is_clean_and_fully_checked(self):
        designs = [between_fifos(row, op) for row in ROWS for op in row.names.split()]
        outcome, _ = self.check_many(designs)
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("shapes") + outcome.unchecked_nodes("lanes"), [])

    def test_a_neighbour_that_differs_on_any_port_is_one_error(self):
        self.assert_one_error_each(
            [
                (between_fifos(row, row.names.split()[-1], **{side: streams}), rule, "reads")
                for row in ROWS
                for side in ("inputs", "outputs")
                for rule, streams in wrong_forms(getattr(row, side))
            ]
        )

    def test_a_folding_that_does_not_divide_is_one_error(self):
        self.assert_one_error_each(
            [
                (
                    between_fifos(row, row.names.split()[0], **{name: row.indivisible}),
                    "indivisible-lanes",
                    name,
                )
                for row in ROWS
                for name in row.folding.split()
            ]
        )

    def test_any_value_in_any_attribute_is_survived(self):
        designs = [
            between_fifos(row, row.names.split()[-1], **{name: value})
            for row in ROWS
            for name in row.layer.attributes
            for value in (0, -1, 2**63 - 1, [], [2**40] * 2, "text")
        ]
        outcome, _ = self.check_many(designs)
        self.assertEqual(outcome.status, 1)

    def test_missing_operands_beside_a_bad_attribute_are_survived(self):
        designs = []
        for row in ROWS:
            for name in row.layer.attributes:
                for value in (4, "text"):
                    design = between_fifos(row, row.names.split()[0], **{name: value})
                    it = next(each for each in design if each.name == "it")
                    designs.append([replace(it, stored=[], reads=None, outputs=1)])
        outcome, _ = self.check_many(designs)
        self.assertEqual(outcome.status, 1)
        bare = replace(mvau(noActivation="text"), stored=[])
        self.assertIn(("error", "operand-count", ["fc"]), self.check(bare).brief)


class Attributes(FinnTest):
    def test_a_depth_for_each_of_many_ports(self):
        stream = {"NumChannels": 4, "PE": 1, "inputDataType": "INT4", "NumOutputStreams": 40}
        fork = layer("DuplicateStreams_hls", "dup", outputs=40, outFIFODepths=[2] * 40, **stream)
        self.assert_clean(self.check(fork))

    def test_nothing_has_to_read_a_checksum(self):
        sizes = {"words_per_frame": 4, "items_per_word": 4, "folded_shape": [1, 4, 4]}
        tap = layer("CheckSum_hls", "tap", outputs=2, inputDataType="INT4", **sizes)
        self.assert_clean(self.check(tap, fifo(), unread=["tap.1"]))

    def test_the_message_gives_the_nearest_legal_values(self):
        outcome = self.check(mvau(MH=24, PE=5))
        self.assert_only(outcome, "indivisible-lanes", "fc", "not divide MH = 24\nuse PE = 4 or 6")

    def test_faults_in_one_layer(self):
        levels = Stored([16, 15], (0,))
        for faulty, rule, text in [
            (mvau(PE=None), "missing-parameter", "has no PE"),
            (mvau(PE=0), "invalid-parameter", "1 or more"),
            (mvau(PE="many"), "invalid-parameter", "'many'"),
            (mvau(ram_style="bram"), "invalid-parameter", "auto, block, distributed or ultra"),
            (mvau(noActivation=2), "invalid-parameter", "0 or 1"),
            (mvau(inputDataType="INT"), "unknown-type", "inputDataType to 'INT'"),
            (mvau(inputDataType="FIXED<4,4>"), "unknown-type", "FIXED<4,4>"),
            (mvau(MW=15, dims=[16, 16]), "parameter-mismatch", "its weights are [16, 16]"),
            (mvau(dims=[256]), "operand-shape", "[MW, MH]"),
            (mvau(noActivation=0), "operand-count", "noActivation = 0 calls for 3"),
            (mvau(thresholds=replace(levels, dims=[8, 15])), "parameter-mismatch", "thresholds"),
            (mvau(numInputVectors=[2**40, 2**40]), "size-overflow", "64 bits"),
            (threshold(dims=[1, 7]), "parameter-mismatch", "numSteps to 15"),
            (
                window(op="ConvolutionInputGenerator_hls", OFMDim=[3, 2]),
                "parameter-relation",
                "give [2, 2]",
            ),
            (window(Dilation=[2, 2]), "parameter-relation", "does not fit"),
            (window(outputDataType="INT8"), "parameter-relation", "must be equal"),
            (pool(OutputDataType="INT8"), "parameter-relation", "must be equal"),
        ]:
            with self.subTest(text):
                self.assert_only(self.check(faulty), rule, faulty.name, text)

    def test_two_spellings_of_one_type_agree(self):
        for one, other in [
            ("BINARY", "UINT1"),
            ("FIXED<8,3>", "FIXED<8, 3>"),
            ("FLOAT<4,3>", "FLOAT<4, 3, 7>"),
        ]:
            self.assert_clean(self.check(fifo("a", dataType=one), fifo("b", dataType=other)))

    def test_types_of_one_width_can_differ(self):
        for one, other, rule in [
            ("BINARY", "BIPOLAR", "type-mismatch"),
            ("INT4", "UINT4", "sign-mismatch"),
            ("FIXED<8,3>", "FIXED<8,4>", "precision-mismatch"),
            ("FLOAT<4,3>", "FLOAT<4,3,8>", "type-mismatch"),
        ]:
            outcome = self.check(fifo("a", dataType=one), fifo("b", dataType=other))
            self.assert_only(outcome, rule, "b", "(dataType)")

    def test_an_unknown_layer_is_counted_as_unchecked(self):
        outcome = self.check(fifo("a"), layer("Attention_hls", "novel", heads=2), fifo("b", 8))
        self.assert_only(outcome, "unknown-operator", "novel", severity="warning")
