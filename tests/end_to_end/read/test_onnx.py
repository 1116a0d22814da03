"""Plain ONNX: constants, subgraphs, domains and old opsets."""

from support import onnx_writer as onnx
from support.model_checks import ModelTest
from support.onnx_writer import (
    BOOL,
    FLOAT,
    INT32,
    INT64,
    field,
    fields,
    graph,
    node,
    tensor,
    value_info,
)

COMPLEX64, BFLOAT16, INT4, FLOAT4, FLOAT8_E8M0, UINT2 = 14, 16, 22, 23, 24, 25
X = value_info("x", [2, 3])
FLAG = value_info("flag", [], BOOL)


def giving(result, *nodes, inputs=(X,), opset=13, element=FLOAT, **parts):
    """A model whose output is 'y', of that shape."""
    return onnx.model(graph(nodes, inputs, [value_info("y", result, element)], **parts), opset)


def reshaped(result, shape):
    return giving(result, node("Reshape", ["x", "shape"], ["y"], "reshape"), initializers=[shape])


def typed(values, rest=b""):
    """The int64 vector 'shape' of two entries, outside raw_data."""
    packed = field(7, b"".join(map(onnx.varint, values)))
    return field(1, 2) + field(2, INT64) + field(8, "shape") + packed + rest


def branch(reads, result=None):
    return graph([node("Identity", [reads], ["out"], "inner")], [], [value_info("out", result)])


def choice(then, other=None, name="choice", result="y"):
    return node("If", ["flag"], [result], name, then_branch=then, else_branch=other or branch("x"))


class Constants(ModelTest):
    def test_values_are_read_raw_or_typed(self):
        for shape in (tensor("shape", [2], [-1, 2], INT64), typed([-1, 2])):
            self.assert_valid(reshaped([3, 2], shape))
            self.assert_fault(reshaped([1, 6], shape), "result-shape", ["reshape"], "[3, 2]")

    def test_a_constant_node_in_either_spelling(self):
        for value in ({"value": tensor("", [2], [3, 2], INT64)}, {"value_ints": [3, 2]}):
            nodes = node("Constant", [], ["s"], **value), node("Reshape", ["x", "s"], ["y"], "r")
            self.assert_fault(giving([1, 6], *nodes), "result-shape", ["r"], "[3, 2]")

    def test_a_constant_node_is_held_against_its_declaration(self):
        constant = node("Constant", [], ["y"], "c", value_float=1.5)
        self.assert_valid(giving([], constant))
        self.assert_fault(giving([1], constant), "result-shape", ["c"], "declared as [1]")
        self.assert_fault(giving([], constant, element=INT32), "result-type", ["c"], "int32")
        self.assert_fault(giving([], node("Constant", [], ["y"], "c")), "missing-field", ["c"], "")

    def test_data_of_the_wrong_size(self):
        raw = tensor("shape", [2], [6], INT64)
        self.assert_fault(reshaped(None, raw), "constant-size", ["reshape"], "8 bytes")
        self.assert_fault(reshaped(None, typed([1, 2, 3])), "constant-size", ["reshape"], "3 elem")

    def test_each_type_has_its_own_number_of_elements_in_an_entry(self):
        def constant(element, entries):
            data = fields(4 if element == COMPLEX64 else 5, entries)
            weights = field(1, 5) + field(2, element) + field(8, "w") + data
            made = node("Identity", ["w"], ["y"], "n")
            return giving([5], made, element=element, initializers=[weights], opset=25)

        for element, count in (
            (BFLOAT16, 5),
            (FLOAT8_E8M0, 5),
            (INT4, 3),
            (FLOAT4, 3),
            (UINT2, 2),
            (COMPLEX64, 10),
        ):
            entry = 1.0 if element == COMPLEX64 else 1
            self.assert_valid(constant(element, [entry] * count))
            self.assert_fault(
                constant(element, [entry] * (count + 1)), "constant-size", ["n"], "holds"
            )
        self.assert_valid(constant(onnx.INT8, [0, 0, 0, -128, 127]))
        self.assert_fault(constant(onnx.INT8, [0, 0, 0, 0, 128]), "constant-range", [], "128")

    def test_a_sparse_constant_is_listed_as_unchecked(self):
        sparse = field(1, tensor("w", [1], [1.0])) + fields(3, [2, 3])
        main = graph([node("Add", ["x", "w"], ["y"], "n")], [X], [value_info("y", [2, 3])])
        self.assert_valid(onnx.model(main + field(15, sparse)))
        self.assertEqual(self.outcome.unchecked_nodes("shapes"), ["n"])

    def test_large_data_is_not_copied(self):
        weights = tensor("w", [3, 5000], [0.25] * 15000)
        product = node("MatMul", ["x", "w"], ["y"])
        self.assert_valid(giving([2, 5000], product, initializers=[weights]))
        self.assertIn("data: {bytes: 60000}", self.converted())


class Subgraphs(ModelTest):
    def choosing(self, *nodes):
        return giving(None, *nodes, inputs=[X, FLAG])

    def test_an_outer_tensor_brings_its_shape(self):
        self.assert_valid(self.choosing(choice(branch("x", [2, 3]))))
        model = self.choosing(choice(branch("x", [2, 4])))
        self.assert_fault(model, "result-shape", ["inner"], "[2, 3]")

    def test_it_is_handed_down_through_a_graph_that_does_not_use_it(self):
        def nested(reads):
            middle = [choice(branch(reads), name="deep", result="mid")]
            return self.choosing(choice(graph(middle, [], [value_info("mid")])))

        self.assert_valid(nested("x"))
        self.assert_fault(nested("flag"), "result-type", ["inner"], "bool")

    def test_a_branch_may_give_an_outer_tensor_as_it_is(self):
        self.assert_valid(self.choosing(choice(graph([], [], [X]))))

    def test_a_tensor_that_no_graph_has(self):
        model = self.choosing(choice(branch("z")))
        self.assert_fault(model, "dangling-input", ["inner"], "'z'")

    def test_an_outer_tensor_that_comes_too_late(self):
        model = self.choosing(choice(branch("late")), node("Relu", ["x"], ["late"], "after"))
        self.assert_fault(model, "forward-reference", ["choice", "after"], "listed after")

    def test_a_loop(self):
        def looping(carried):
            inputs = [value_info("i", [], INT64), value_info("go", [], BOOL), carried]
            outputs = [value_info("go", [], BOOL), value_info("sum")]
            body = graph([node("Add", ["v", "x"], ["sum"], "add")], inputs, outputs)
            return self.choosing(node("Loop", ["", "flag", "x"], ["y"], "loop", body=body))

        self.assert_valid(looping(value_info("v", [2, 3])))
        self.assert_fault(looping(value_info("v", [2, 4])), "operand-shape", ["add"], "[2, 4]")

    def test_a_loop_counts_in_integers_and_stops_on_one_element(self):
        def looping(counter):
            inputs = [value_info("i", [], counter), value_info("go", [], BOOL), X]
            stop = node("Constant", [], ["on"], value=tensor("", [1, 1], [False], BOOL))
            body = graph([stop], inputs, [value_info("on", [1, 1], BOOL), X])
            loop = node("Loop", ["n", "", "x"], ["y"], "loop", body=body)
            return giving([2, 3], loop, inputs=[X, value_info("n", [], INT64)])

        self.assert_valid(looping(INT64))
        self.assert_fault(looping(FLOAT), "subgraph-signature", ["loop"], "float32")

    def test_a_scan_agrees_with_its_body(self):
        def scanning(*operands, **parts):
            row = value_info("row", [3])
            body = graph([], [row], [row])
            scan = node("Scan", operands, ["y"], "scan", body=body, num_scan_inputs=1)
            return giving([2, 3], scan, **parts)

        self.assert_valid(scanning("x"))
        self.assert_valid(scanning("", "x", opset=8))
        self.assert_fault(scanning(""), "subgraph-signature", ["scan"], "0 operands")
        self.assert_fault(scanning("x", "x"), "subgraph-signature", ["scan"], "2 operands")
        self.assert_fault(scanning("x", element=INT32), "subgraph-signature", ["scan"], "int32")


class Operators(ModelTest):
    def assert_gives(self, shape, made, **parts):
        wrong = [size + 1 for size in shape]
        self.assert_valid(giving(shape, made, **parts))
        self.assert_fault(giving(wrong, made, **parts), "result-shape", ["n"], str(shape))

    def test_an_attribute_that_became_an_input(self):
        self.assert_gives([1, 2, 3], node("Unsqueeze", ["x"], ["y"], "n", axes=[0]), opset=11)
        axes = [tensor("axes", [1], [0], INT64)]
        self.assert_gives(
            [1, 2, 3], node("Unsqueeze", ["x", "axes"], ["y"], "n"), initializers=axes
        )

    def test_prelu_had_a_slope_for_each_channel(self):
        inputs = [value_info("x", [1, 2, 3]), value_info("slope", [2])]
        made = node("PRelu", ["x", "slope"], ["y"], "n")
        self.assert_gives([1, 2, 3], made, inputs=inputs, opset=6)
        self.assert_fault(giving(None, made, inputs=inputs), "operand-shape", ["n"], "[2]")

    def test_resize_before_it_had_a_region(self):
        scales = [tensor("scales", [2], [1, 2])]
        made = node("Resize", ["x", "scales"], ["y"], "n")
        self.assert_gives([2, 6], made, opset=10, initializers=scales)

    def test_the_first_forms_of_concat_and_upsample(self):
        self.assert_gives([2, 6], node("Concat", ["x", "x"], ["y"], "n"), opset=1)
        made = node("Upsample", ["x"], ["y"], "n", height_scale=2.0, width_scale=3.0)
        self.assert_gives([1, 1, 4, 6], made, opset=1, inputs=[value_info("x", [1, 1, 2, 2])])

    def test_gemm_takes_any_rank_only_in_late_opsets(self):
        made = node("Gemm", ["x", "w"], ["y"], "n")
        inputs = [value_info("x", [5, 2, 3]), value_info("w", [3, 4])]
        self.assert_gives([5, 2, 4], made, opset=29, inputs=inputs)
        self.assert_fault(giving(None, made, inputs=inputs), "operand-shape", ["n"], "2 dim")

    def test_gemm_takes_a_matrix_second_in_every_opset(self):
        made = node("Gemm", ["x", "w"], ["y"], "n")
        inputs = [value_info("x", [5, 2, 3]), value_info("w", [5, 3, 4])]
        model = giving(None, made, opset=29, inputs=inputs)
        self.assert_fault(model, "operand-shape", ["n"], "2 dim")

    def test_a_type_in_an_attribute(self):
        cast = node("Cast", ["x"], ["y"], "n", to=INT32)
        self.assert_valid(giving([2, 3], cast, element=INT32))
        self.assert_fault(giving([2, 3], cast), "result-type", ["n"], "int32")

    def test_symbolic_sizes_are_unknown(self):
        relu = node("Relu", ["x"], ["y"])
        self.assert_valid(giving([7, "width"], relu, inputs=[value_info("x", ["batch", 3])]))

    def test_a_standard_name_in_another_domain_is_another_operator(self):
        findings = self.findings_of(giving([9], node("Relu", ["x"], ["y"], "n", "com.example")))
        self.assertEqual([f["rule"] for f in findings], ["unknown-operator"])
        self.assertIn("onnx.com.example.Relu", findings[0]["message"])
        self.assert_gives([2, 3], node("Relu", ["x"], ["y"], "n", "ai.onnx"))

    def test_qonnx_operators_are_known_in_each_of_their_domains(self):
        for domain in ("finn", "finn.custom_op.general", "qonnx.custom_op.general"):
            made = node("MultiThreshold", ["x", "t"], ["y"], "n", domain, out_dtype="BINARY")
            self.assert_gives([2, 3], made, initializers=[tensor("t", [3, 1], [0, 1, 2])])
        for op, count in (("BipolarQuant", 2), ("Im2Col", 1), ("StreamingDataflowPartition", 1)):
            self.assert_valid(giving(None, node(op, ["x"] * count, ["y"], "", "finn")))


class Signatures(ModelTest):
    def applied(self, op, operands=("x",), opset=13, element=FLOAT, extra=b"", **attributes):
        made = node(op, operands, ["y"], "n", **attributes) + extra
        x = value_info("x", [2, 3], element)
        return giving(None, made, inputs=[x], opset=opset, element=0)

    def test_an_attribute_has_exactly_its_kind(self):
        self.assert_valid(self.applied("LeakyRelu", alpha=1.0))
        for value, kind in ((1, "int"), ([1.0], "floats"), ("1", "string")):
            wrong = self.applied("LeakyRelu", alpha=value)
            self.assert_fault(wrong, "invalid-attribute", ["n"], f"of the kind {kind},")
        self.assert_fault(self.applied("Flatten", axis=1.0), "invalid-attribute", ["n"], "float")

    def test_an_attribute_is_given_once(self):
        twice = self.applied("Flatten", axis=1, extra=field(5, onnx.attribute("axis", 0)))
        self.assert_fault(twice, "invalid-attribute", ["n"], "twice")

    def test_a_required_attribute(self):
        self.assert_fault(self.applied("Cast"), "missing-field", ["n"], "no 'to'")
        self.assert_fault(self.applied("Cast", to=99), "invalid-attribute", ["n"], "no type")
        self.assert_fault(self.applied("LRN"), "missing-field", ["n"], "no 'size'")

    def test_cast_once_named_its_type(self):
        self.assert_valid(self.applied("Cast", opset=5, to="DOUBLE"))
        self.assertIn("dtype: float64", self.converted())
        self.assert_fault(
            self.applied("Cast", to="DOUBLE"), "invalid-attribute", ["n"], "takes int"
        )

    def test_an_attribute_of_another_opset_is_a_warning(self):
        self.assert_valid(self.applied("ReduceSum", opset=11, axes=[0]))
        (found,) = self.findings_of(self.applied("ReduceSum", axes=[0]))
        self.assertEqual((found["severity"], found["rule"]), ("warning", "unknown-attribute"))
        self.assertIn("only other opsets", found["help"])

    def test_a_constant_has_one_value_and_nothing_else(self):
        both = self.applied("Constant", [], value_int=1, value_float=1.0)
        self.assert_fault(both, "invalid-attribute", ["n"], "second value")
        more = self.applied("Constant", [], value_int=1, colour=1)
        self.assertEqual([f["rule"] for f in self.findings_of(more)], ["unknown-attribute"])

    def test_types_operands_and_operators_belong_to_an_opset(self):
        self.assert_valid(self.applied("Relu", opset=14, element=INT32))
        self.assert_fault(self.applied("Relu", element=INT32), "operand-type", ["n"], "is int32")
        self.assertIn("opset 14 allows this type", self.outcome.findings[0]["help"])
        self.assert_fault(self.applied("Clip", ["x", "x"], 6), "operand-count", ["n"], "opset 6")
        self.assert_fault(self.applied("Unsqueeze"), "operand-count", ["n"], "no 'data_in_1'")
        self.assert_fault(self.applied("Mish"), "invalid-field", ["n"], "opset 13 does not have")

    def test_an_opset_allows_no_short_list(self):
        image = [value_info("x", [1, 1, 4, 4])]
        made = node("MaxPool", ["x"], ["y"], "n", kernel_shape=[2])
        self.assert_fault(giving(None, made, inputs=image), "invalid-attribute", ["n"], "kernel")

    def test_one_of_two_arguments_is_needed(self):
        self.assert_valid(self.applied("Split", opset=18, num_outputs=1))
        self.assert_fault(self.applied("Split", opset=18), "missing-field", ["n"], "num_outputs")
        self.assert_fault(self.applied("Resize"), "missing-field", ["n"], "scales")

    def test_a_qonnx_model_is_tied_to_no_opset(self):
        nodes = node("Mish", ["x"], ["t"]), node("BipolarQuant", ["t", "x"], ["y"], "", "finn")
        self.assert_valid(giving([2, 3], *nodes))

    def test_a_newer_opset_is_listed_as_unchecked(self):
        self.assert_valid(self.applied("Relu", opset=99))
        self.assertEqual(self.outcome.unchecked_nodes("shapes"), ["n"])

    def test_softmax_once_took_the_rank_as_its_axis(self):
        self.assert_valid(self.applied("Softmax", opset=9, axis=2))
        for opset, axis in ((9, 3), (11, 2)):
            wrong = self.applied("Softmax", opset=opset, axis=axis)
            self.assert_fault(wrong, "invalid-attribute", ["n"], "[2, 3]")

    def test_a_type_number_that_onnx_lacks(self):
        self.assert_fault(self.applied("Relu", element=99), "unknown-type", [], "number 99")


class Structure(ModelTest):
    def test_a_tensor_written_twice(self):
        model = giving(None, node("Relu", ["x"], ["y"], "a"), node("Abs", ["x"], ["y"], "b"))
        self.assert_fault(model, "duplicate-name", ["b", "a"], "'y'")

    def test_a_missing_tensor_that_has_the_name_of_a_node(self):
        model = giving(None, node("Relu", ["x"], ["t"], "a"), node("Abs", ["a"], ["y"], "b"))
        self.assert_fault(model, "dangling-input", ["b"], "'a'")

    def test_nodes_that_share_a_name_keep_their_edges(self):
        model = giving([9], node("Relu", ["x"], ["t"], "a"), node("Abs", ["t"], ["y"], "a"))
        rules = {f["rule"] for f in self.findings_of(model)}
        self.assertEqual(rules, {"duplicate-name", "result-shape"})

    def test_no_operator_no_nodes_and_no_opset(self):
        self.assert_fault(giving(None, node("", ["x"], ["y"], "n")), "missing-field", ["n"], "op_")
        self.assert_fault(onnx.model(graph([], [], [])), "no-outputs", [], "")
        cut = field(1, 8) + fields(7, [graph([], [X], [X])])
        self.assert_fault(cut, "missing-field", [], "no opset")

    def test_changed_bytes(self):
        first = node("Reshape", ["x", "shape"], ["t"], "reshape")
        model = giving(
            [3, 2],
            first,
            choice(branch("t", [3, 2]), branch("t")),
            inputs=[X, FLAG],
            initializers=[typed([-1, 2])],
        )
        self.assert_valid(model)
        self.assert_survives_changed_bytes(model)
