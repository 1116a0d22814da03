"""TFLite and Circle files: sound ones, faulty ones in a sound container, and damaged ones."""

import struct

from support import tflite_writer as tfl
from support.harness import check
from support.model_checks import ModelTest
from support.tflite_writer import (
    BOOL,
    INT8,
    INT32,
    Vector,
    encode,
    i8,
    i32,
    operator,
    subgraph,
    tensor,
)

TENSORS, INPUTS, OUTPUTS, OPERATORS = range(4)


def convnet():
    """The root table and its one subgraph. The strides differ, so that a swap would show."""
    main = subgraph(
        [
            tensor("image", [1, 8, 8, 1]),
            tensor("kernel", [2, 3, 3, 1], values=[0.5] * 18),
            tensor("conv", [1, 6, 3, 2]),
            tensor("shape", [2], INT32, [1, -1]),
            tensor("flat", [1, 36]),
            tensor("relu", [1, 36]),
        ],
        [
            operator("CONV_2D", [0, 1, -1], [2], 1, [tfl.VALID, 2, 1]),
            operator("RESHAPE", [2, 3], [4]),
            operator("RELU", [4], [5]),
        ],
        [0],
        [5],
    )
    return tfl.model(main), main


def changed(part, index, field, value):
    root, main = convnet()
    main[part][index][field] = value
    return encode(root)


def one(name, *tensors, identifier="TFL3"):
    """The last tensor is the result, and those without values are the inputs."""
    operands = list(range(len(tensors) - 1))
    inputs = [i for i in operands if "data" not in tensors[i]]
    made = operator(name, operands, [len(operands)])
    return encode(tfl.model(subgraph(list(tensors), [made], inputs, [len(operands)])), identifier)


def loop(flag=BOOL, body=2):
    def counter(name):
        return tensor(name, [1], INT32)

    def step(name, result):
        tensors = [counter("i"), tensor("by", [1], INT32, [1]), result]
        return subgraph(tensors, [operator(name, [0, 1], [2])], [0], [2], "twin")

    run = operator("WHILE", [0], [1], 93, [1, body])
    main = subgraph([counter("start"), counter("loop")], [run], [0], [1])
    test = step("LESS" if flag == BOOL else "ADD", tensor("more", [1], flag))
    return encode(tfl.model(main, test, step("ADD", counter("next"))))


class Sound(ModelTest):
    def test_every_result_of_a_small_network_is_inferred(self):
        self.assert_valid(encode(convnet()[0]))
        counts = [self.summary[key] for key in ("nodes", "edges", "inferred_nodes")]
        self.assertEqual(counts, [3, 2, 3])
        self.assertEqual(self.outcome.unchecked, [])
        self.assertFalse(self.summary["has_hardware"])

    def test_subgraphs_may_share_a_name(self):
        self.assert_valid(loop())

    def test_a_signature_makes_a_size_unknown(self):
        result = tensor("y", [5, 2])
        self.assert_valid(one("RELU", tensor("x", [1, 2], signature=[-1, 2]), result))
        self.assert_fault(one("RELU", tensor("x", [1, 2]), result), "result-shape", ["y"], "[5, 2]")

    def test_an_empty_shape_is_a_scalar_only_with_has_rank(self):
        unranked = tensor("x", [])
        del unranked[8]
        self.assert_valid(one("RELU", unranked, tensor("y", [3])))
        self.assert_fault(
            one("RELU", tensor("x", []), tensor("y", [3])), "result-shape", ["y"], "[]"
        )

    def test_an_opcode_beyond_the_old_field(self):
        self.assert_valid(one("GELU", tensor("x", [2]), tensor("y", [2])))
        self.assertIn("op: tflite.GELU", self.converted())

    def test_only_circle_has_negative_opcodes_and_types(self):
        def norm(identifier):
            return one("INSTANCE_NORM", tensor("x", [2]), tensor("y", [2]), identifier=identifier)

        def nibbles(identifier):
            tensors = tensor("x", [2], -1), tensor("y", [1, 2], -1)
            return one("RESHAPE", *tensors, identifier=identifier)

        self.assert_valid(norm("CIR0"))
        self.assertEqual([f["rule"] for f in self.findings_of(norm("TFL3"))], ["unknown-operator"])
        self.assert_valid(nibbles("CIR0"))
        self.assertIn("type: uint4", self.converted())
        self.assertEqual({f["rule"] for f in self.findings_of(nibbles("TFL3"))}, {"unknown-type"})

    def test_a_custom_operator_is_listed_as_unchecked(self):
        findings = self.findings_of(one("Mine", tensor("x", [2]), tensor("y", [7])))
        self.assertEqual([(f["severity"], f["nodes"]) for f in findings], [("warning", ["y"])])
        self.assertEqual(self.summary["inferred_nodes"], 0)
        self.assertEqual(self.outcome.unchecked_nodes("shapes"), ["y"])

    def test_a_sparse_constant_is_listed_as_unchecked(self):
        sparse = tensor("w", [4], values=[1.0]) | {6: {}}
        self.assert_valid(one("ADD", tensor("x", [4]), sparse, tensor("y", [4])))
        self.assertEqual(self.outcome.unchecked_nodes("shapes"), ["y"])

    def test_a_reshape_goes_by_its_operand_only_if_that_is_int32(self):
        def reshaped(element, result, option):
            tensors = [tensor("x", [2, 3]), tensor("s", [2], element, [6, 1]), tensor("y", result)]
            made = operator("RESHAPE", [0, 1], [2], 17)
            made[4][0] = Vector("i", option)
            return encode(tfl.model(subgraph(tensors, [made], [0], [2])))

        self.assert_valid(reshaped(INT32, [6, 1], [3, 2]))
        self.assert_valid(reshaped(tfl.INT64, [3, 2], [3, 2]))
        self.assert_fault(reshaped(tfl.INT64, [6, 1], [3, 2]), "result-shape", ["y"], "[3, 2]")
        self.assert_fault(reshaped(tfl.INT64, [6, 1], []), "operand-type", ["y"], "takes int32")

    def test_quantisation_lies_within_the_type(self):
        def quantised(scale, zero_point):
            x = tensor("x", [2], INT8, quantisation=([scale], [zero_point]))
            return one("RELU", x, tensor("y", [2], INT8))

        self.assert_valid(quantised(0.0, -128))
        self.assert_fault(quantised(0.5, 128), "invalid-quantisation", ["y"], "zero point 128")
        for scale in (-0.5, float("nan")):
            self.assert_fault(quantised(scale, 0), "invalid-quantisation", ["y"], "the scale")

    def test_data_after_the_flatbuffer(self):
        def with_shape(*sizes):
            root, _ = convnet()
            root[4][2] = {1: struct.pack("<Q", 4096), 2: struct.pack("<Q", 8)}
            return encode(root).ljust(4096, b"\0") + struct.pack("<2i", *sizes)

        self.assert_valid(with_shape(1, 36))
        self.assert_fault(with_shape(2, 18), "result-shape", ["flat"], "[2, 18]")
        self.assert_refused(check(self.write("cut", with_shape(1, 36)[:-1])), "a buffer's data")

    def test_quantisation_keeps_every_digit(self):
        def joined(scale):
            tensors = [
                tensor(name, [size], INT8, quantisation=([each], [3]))
                for name, size, each in (("a", 1, 1.0), ("b", 1, scale), ("y", 2, 1.0))
            ]
            return one("CONCATENATION", *tensors)

        self.assert_valid(joined(1.0))
        self.assertEqual([f["nodes"] for f in self.findings_of(joined(1 + 2**-23))], [["y"]])


class Faulty(ModelTest):
    def test_a_wrong_shape_or_type_is_an_error_on_its_operator(self):
        shape = Vector("i", [1, 3, 6, 2])
        self.assert_fault(changed(TENSORS, 2, 0, shape), "result-shape", ["conv"], "[1, 6, 3, 2]")
        self.assert_fault(changed(TENSORS, 5, 1, i8(INT8)), "result-type", ["relu"], "int8")

    def test_a_wrong_tensor_index_is_an_error_on_its_operator(self):
        for field, indices, rule, nodes, words in (
            (1, [99, 3], "dangling-input", ["flat"], "reads tensor 99, which does not exist"),
            (1, [-2, 3], "dangling-input", ["flat"], "reads tensor -2"),
            (1, [-1, 3], "operand-count", ["flat"], "leaves out"),
            (1, [4, 3], "cycle", ["flat"], "its own result"),
            (2, [99], "invalid-field", [""], "writes tensor 99"),
            (2, [2], "duplicate-name", ["", "conv"], "'conv' writes too"),
            (2, [1], "duplicate-name", [""], "is a constant"),
        ):
            with self.subTest(indices=indices):
                model = changed(OPERATORS, 1, field, Vector("i", indices))
                self.assert_fault(model, rule, nodes, words)

    def test_other_indices_out_of_range(self):
        self.assert_fault(changed(OPERATORS, 2, 0, i32(9)), "invalid-field", ["relu"], "code 9")
        self.assert_fault(changed(TENSORS, 1, 2, i32(9)), "invalid-field", [], "buffer 9")
        self.assert_fault(loop(body=3), "missing-subgraph", ["loop"], "is 3")
        for part, rule in ((INPUTS, "input-list"), (OUTPUTS, "dangling-output")):
            root, main = convnet()
            main[part] = Vector("i", [6])
            self.assert_fault(encode(root), rule, [], "tensor #6")

    def test_a_signature_names_a_subgraph_and_its_tensors(self):
        def signed(subgraph, result):
            sides = {0: [{0: "x", 1: i32(0)}], 1: [{0: "y", 1: i32(result)}]}
            return encode(convnet()[0] | {7: [sides | {2: "serve", 4: i32(subgraph)}]})

        self.assert_valid(signed(0, 5))
        self.assert_fault(signed(0, 6), "invalid-field", [], "tensor 6")
        self.assert_fault(signed(1, 5), "invalid-field", [], "subgraph 1")

    def test_a_constant_of_the_wrong_size(self):
        model = one("ADD", tensor("x", [3]), tensor("c", [3], values=[1, 2]), tensor("y", [3]))
        self.assert_fault(model, "constant-size", ["y"], "8 bytes")

    def test_a_signature_of_another_rank(self):
        model = changed(TENSORS, 5, 7, Vector("i", [-1]))
        self.assert_fault(model, "invalid-shape", ["relu"], "shape signature has 1")

    def test_an_option_that_the_schema_lacks(self):
        options = {0: i8(7), 1: i32(2), 2: i32(1)}
        findings = self.findings_of(changed(OPERATORS, 0, 4, options))
        self.assertIn("'auto_pad' of 'conv' has the value 7", findings[0]["message"])

    def test_a_custom_option(self):
        def detector(classes):
            tensors = [tensor(f"t{i}", [1]) for i in range(7)]
            detect = operator("TFLite_Detection_PostProcess", [0, 1, 2], [3, 4, 5, 6])
            # A FlexBuffer: the key, the vector of keys, the map, and the root.
            detect[5] = Vector(
                "B", b"num_classes\0" + bytes([1, 13, 1, 1, 1, classes, 4, 2, 36, 1])
            )
            return encode(tfl.model(subgraph(tensors, [detect], [0, 1, 2], [3, 4, 5, 6])))

        self.assert_valid(detector(1), "--profile", "onert")
        (finding,) = self.findings_of(detector(90), "--profile", "onert")
        self.assertRegex(finding["message"], "num_classes.*90")

    def test_a_condition_that_is_no_bool(self):
        self.assert_fault(loop(flag=INT32), "subgraph-signature", ["loop"], "int32")

    def test_no_subgraph(self):
        self.assert_fault(encode(tfl.model()), "missing-field", [], "no subgraph")


class Damaged(ModelTest):
    def test_every_truncation_is_refused(self):
        content = encode(convnet()[0])
        for outcome in self.outcomes_of([content[:size] for size in range(8, len(content))]):
            self.assertRegex(outcome, r"damaged TFLite file at byte \d+")

    def test_one_long_name_shared_by_many_tensors(self):
        count = 200
        tensors = [tensor("n" * 100_000, [1])] + [tensor("t", [1]) for _ in range(count - 1)]
        content = bytearray(encode(tfl.model(subgraph(tensors, [], list(range(count)), [0]))))
        offsets = content.index(i32(count)) + 4
        (first,) = struct.unpack_from("<i", content, offsets)
        for i in range(count):
            content[offsets + 4 * i : offsets + 4 * i + 4] = i32(first - 4 * i)
        self.assertIn("past the limit of 8 times its size", self.outcomes_of([bytes(content)])[0])

    def test_too_many_operands(self):
        def joining(count):
            tensors = [tensor("x", [1]), tensor("y", [count])]
            join = operator("CONCATENATION", [0] * count, [1], 10, [0])
            return encode(tfl.model(subgraph(tensors, [join], [0], [1])))

        most, more = self.outcomes_of([joining(32768), joining(32769)])
        self.assertEqual(most, [])
        self.assertIn("'y' has more than the limit of 32768 operands", more)

    def test_an_offset_or_a_count_beyond_the_file(self):
        content = encode(convnet()[0])
        name = content.index(b"image") - 4
        for at, number, cause in (
            (0, 2**32 - 1, "the root table"),
            (name, 2**32 - 1, "a tensor's name needs 4294967295 bytes"),
            (name, 3, "does not end in a zero byte"),
        ):
            damaged = content[:at] + struct.pack("<I", number) + content[at + 4 :]
            self.assert_refused(check(self.write("m.tflite", damaged)), "m.tflite", cause)

    def test_changed_bytes(self):
        self.assert_survives_changed_bytes(encode(convnet()[0]))
