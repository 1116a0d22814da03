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
            self.assert_gives([2, 3], node("MultiThreshold", ["x", "x"], ["y"], "n", domain))
        for op, count in (("Quant", 4), ("Im2Col", 1), ("StreamingDataflowPartition", 1)):
            self.assert_valid(giving(None, node(op, ["x"] * count, ["y"], "", "finn")))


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
