"""FX dumps as whole files: modules, weights and calls. The catalogue has their single fields."""

import json

from support.harness import check
from support.model_checks import ModelTest
from support.model_writer import fx_dump, fx_node, fx_reference

X = fx_node("x", "placeholder")
ACC_OPS = "torch.fx.experimental.fx_acc.acc_ops."


def described(shape, dtype="torch.float32", **more):
    return {"dtype": dtype, "shape": str(shape), "stride": "[1]", **more}


def relu(name, reads, **fields):
    args = [fx_reference(reads)]
    return fx_node(name, "call_function", target="torch.relu", args=args, **fields)


def linear(result=(2, 8), weight=(8, 4), target="fc.weight"):
    """As acc_tracer writes it, with every operand in kwargs."""
    kwargs = {"input": fx_reference("x"), "weight": fx_reference("w"), "bias": None}
    return fx_dump(
        X,
        fx_node("w", "get_attr", target=target, **described([8, 4])),
        fx_node(
            "y", "call_function", target=ACC_OPS + "linear", kwargs=kwargs, shape=str(list(result))
        ),
        weights={"fc.weight": described(list(weight))},
    )


def leaf(class_name, result, weights=None, **parameters):
    parameters["name"] = f"torch.nn.modules.{class_name}"
    call = fx_node("y", "call_module", args=[fx_reference("x")], parameters=parameters)
    image = fx_node("x", "placeholder", **described([1, 2, 8, 8]))
    return fx_dump(image, call | described(result), weights=weights)


def nested(picked=1, outputs=("y", "wide")):
    wide = fx_node("wide", "call_method", target="t", args=[fx_reference("x")], shape="[4, 2]")
    inner = fx_dump(X, relu("y", "x"), wide, outputs=outputs)
    call = {"name": "call", "op_code": "call_module", "target": "part", "kwargs": {}}
    pick = {"target": "_operator.getitem", "args": [fx_reference("call"), picked]}
    outer = fx_dump(
        X,
        call | {"args": [fx_reference("x")]},
        fx_node("y", "call_function", **pick, shape="[4, 2]"),
    )
    return outer | {"modules": {"part": inner}}


class Dumps(ModelTest):
    def test_operands_by_name(self):
        self.assert_valid(linear())
        self.assert_fault(linear(result=(2, 4)), "result-shape", ["y"], "[2, 8]")

    def test_the_input_of_addmm_is_its_addend(self):
        def addmm(result):
            operands = {"input": "b", "mat1": "x", "mat2": "w"}
            kwargs = {key: fx_reference(name) for key, name in operands.items()}
            return fx_dump(
                X,
                fx_node("w", "placeholder", **described([4, 8])),
                fx_node("b", "placeholder", **described([8])),
                fx_node("y", "call_function", target="torch.addmm", kwargs=kwargs, shape=result),
            )

        self.assert_valid(addmm("[2, 8]"))
        self.assert_fault(addmm("[2, 4]"), "result-shape", ["y"], "[2, 8]")

    def test_a_view_as_another_type(self):
        args = [fx_reference("x"), "torch.int32"]
        view = fx_node("y", "call_method", target="view", args=args)
        self.assert_valid(fx_dump(X, view | {"dtype": "torch.int32"}))
        self.assert_fault(fx_dump(X, view), "result-type", ["y"], "int32")

    def test_a_get_attr_is_held_against_its_weight(self):
        self.assert_fault(linear(weight=(8, 5)), "result-shape", ["w"], "[8, 5]")
        self.assert_fault(linear(target="fc.wait"), "invalid-field", ["w"], "not listed")

    def test_a_leaf_module_has_its_settings_as_text(self):
        def conv(result):
            weights = {"y.weight": described([4, 2, 3, 3])}
            return leaf("conv.Conv2d", result, weights, stride="(2, 1)", padding="(0, 0)")

        self.assert_valid(conv([1, 4, 3, 6]))
        self.assert_fault(conv([1, 4, 6, 3]), "result-shape", ["y"], "[1, 4, 3, 6]")
        self.assert_valid(leaf("batchnorm.BatchNorm2d", [1, 2, 8, 8], eps="1e-05"))

    def test_a_nested_module_gives_its_outputs(self):
        self.assert_valid(nested())
        self.assert_fault(nested(picked=0), "result-shape", ["y"], "[2, 4]")
        self.assert_fault(nested(picked=2), "dangling-input", ["y", "call"], "result 2")
        self.assert_fault(nested(outputs=()), "dangling-input", ["y", "call"], "has 0")

    def test_a_negative_index_picks_from_the_end(self):
        self.assert_valid(nested(picked=-1))
        self.assert_fault(nested(picked=-1, outputs=("wide", "y")), "result-shape", ["y"], "[2, 4]")
        self.assert_fault(nested(picked=-2), "result-shape", ["y"], "[2, 4]")

    def test_scales_per_channel_are_weights(self):
        def quantised(scales):
            names = {"q_per_channel_scales": "s", "q_per_channel_zero_points": "z"}
            scheme = {"qscheme": "torch.per_channel_affine", "q_per_channel_axis": 0, **names}
            weights = {
                "w": described([8, 4], "torch.qint8", **scheme),
                "s": described([scales]),
                "z": described([8], "torch.int64"),
            }
            return fx_dump(X, relu("y", "x"), weights=weights)

        self.assert_valid(quantised(8))
        self.assert_fault(quantised(4), "invalid-field", [], "8 elements")

    def test_a_repeated_name_is_one_finding(self):
        model = fx_dump(X, relu("x", "x"), relu("y", "lost"))
        self.assert_fault(model, "duplicate-name", ["", "x"], "'x'")

    def test_the_order_of_keys_is_no_matter(self):
        model = linear(result=(2, 4))
        for saved in (json.dumps(model, sort_keys=True), json.dumps(dict(reversed(model.items())))):
            self.assert_fault(saved, "result-shape", ["y"], "[2, 8]")

    def test_a_finding_has_its_line(self):
        saved = json.dumps(linear(result=(2, 5)), indent=1)
        line = saved[: saved.index('"[2, 5]"')].count("\n") + 1
        self.assertEqual([f["line"] for f in self.findings_of(saved)], [line])

    def test_a_dump_cut_short_is_refused(self):
        saved = json.dumps(linear()).encode()
        for outcome in self.outcomes_of([saved[:size] for size in range(1, len(saved), 11)]):
            self.assertIsInstance(outcome, str)
        self.assert_refused(check(self.write("cut.json", saved[:-1])), "cut.json:", "from line 1")
