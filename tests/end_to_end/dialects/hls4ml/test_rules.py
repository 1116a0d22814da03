"""Each of hls4ml's faults is found in a saved model, and its neighbour with no fault passes."""

import json

from support.harness import GateTest, check, hwgate
from support.hls4ml_models import Model


class ModelTest(GateTest):
    def check(self, model, *options):
        """Converting the model must not change what is found."""
        path = self.write("model.fml", model.content())
        outcome = check(path, *options)
        converted = self.write("model.yaml", hwgate("convert", path).stdout)
        self.assertEqual(sorted(check(converted, *options).brief), sorted(outcome.brief))
        return outcome


def dense(rows, input_t="ufixed<8,0>", backend="Vitis", io_type="io_parallel", **more):
    model = Model(io_type, backend)
    model.dense(model.input([len(rows)], input_t), rows, **more)
    return model


class Numbers(ModelTest):
    def test_a_sum_that_surely_wraps(self):
        rows = [[3, -1], [2, 1]]
        line = "set config['LayerName']['fc']['Precision']['accum'] = 'fixed<17,4>'"
        finding = self.assert_only(
            self.check(dense(rows, accum_t="fixed<16,3>")), "accumulator-overflow", "fc", line
        )
        self.assertIn("run from -0.9960938 to 4.980469", finding["message"])
        self.assert_clean(self.check(dense(rows, accum_t="fixed<17,4>")))
        self.assert_clean(self.check(dense(rows, accum_t="fixed<16,3,TRN,SAT>")))

    def test_a_default_input_type_gives_a_warning_that_a_range_settles(self):
        model = dense([[3], [2]], "fixed<16,6>", accum_t="fixed<16,6>")
        self.assert_only(self.check(model), "accumulator-overflow", "fc", "input_ranges", "warning")
        self.assert_clean(self.check(model, "--input-range", "x=-6,6.25"))
        self.assert_only(self.check(model, "--input-range=x=0,7"), "accumulator-overflow", "fc")
        self.write("hwgate.yaml", "version: 1\ninput_ranges: {x: [-1, 1]}\n")
        self.assert_clean(self.check(model))
        self.assert_only(self.check(model, "--input-range=x=0,7"), "accumulator-overflow", "fc")

    def test_a_type_that_was_fitted_to_data_gives_a_warning(self):
        model = dense([[3], [2]], accum_t="fixed<16,3>")
        model.layers["x"]["state"]["attributes"]["bit_exact_transformed"] = True
        self.assert_only(self.check(model), "accumulator-overflow", "fc", "", "warning")

    def test_a_stated_range_that_the_input_cannot_hold(self):
        outcome = self.check(dense([[1]]), "--input-range=x=0,1")
        self.assert_only(outcome, "accumulator-overflow", "x", "ufixed<9,1>", "warning")

    def test_weights_in_either_layout(self):
        for transposed, fortran, values in [
            (False, False, [3, 0.5, 3, 0.5]),
            (True, False, [3, 3, 0.5, 0.5]),
            (False, True, [3, 3, 0.5, 0.5]),
        ]:
            weight = (values, [2, 2], "fixed<16,6>", fortran)
            more = {"weight": weight, "_weights_transposed": transposed, "accum_t": "fixed<16,3>"}
            outcome = self.check(dense([[0, 0]] * 2, **more))
            self.assert_only(outcome, "accumulator-overflow", "fc", "to 5.976562")

    def test_an_average_wraps_in_its_sum(self):
        for accumulator, rules in ("fixed<16,6>", ["accumulator-overflow"]), ("fixed<17,7>", []):
            model = Model("io_stream")
            x = model.input([8, 8, 2])
            model.add("GlobalPooling2D", "gap", [x], [2], pool_op="Average", accum_t=accumulator)
            self.assertEqual(self.check(model).brief, [("error", rule, ["gap"]) for rule in rules])

    def test_a_window_that_always_covers_padding_is_not_sure_to_overflow(self):
        for side, severity in (2, "warning"), (3, "error"):
            model = Model()
            model.conv(model.input([side, side, 1]), (3, 3), pad=1, accum_t="fixed<16,2>")
            self.assert_only(self.check(model), "accumulator-overflow", "conv", "", severity)

    def test_constants_after_rounding(self):
        wraps = self.check(dense([[1.99]], weight_t="fixed<6,2,RND,WRAP>"))
        self.assert_only(wraps, "constant-out-of-range", "fc", "'fixed<7,3,RND,WRAP>'")
        self.assert_clean(self.check(dense([[1.99]], weight_t="fixed<6,2>")))
        clips = self.check(dense([[-2]], weight_t="fixed<6,2,RND,SAT_SYM>"))
        self.assert_only(clips, "constant-out-of-range", "fc", "saturate", "warning")

    def test_the_constants_of_a_recurrent_layer(self):
        model = Model()
        model.add("GRU", "memory", [model.input([3, 1])], [1], weight=([40], [1], "fixed<16,6>"))
        self.assert_only(self.check(model), "constant-out-of-range", "memory")

    def test_weights_vanish(self):
        outcome = self.check(dense([[0.01], [-0.02]], weight_t="fixed<6,2,RND,SAT>"))
        self.assert_only(outcome, "weights-vanish", "fc", "all of the 2")
        most = self.check(dense([[0.01], [0.02], [1]], weight_t="fixed<6,2>"))
        self.assert_only(most, "weights-vanish", "fc", "2 of the 3", "warning")
        self.assert_clean(self.check(dense([[-0.01], [-0.02]], weight_t="fixed<6,2>")))

    def test_the_spacing_of_a_softmax(self):
        for integer, severity in (10, None), (11, "warning"), (13, "warning"), (14, "error"):
            model = dense([[1, 2]], result=f"fixed<24,{integer}>")
            table = {"table_size": "1024", "exp_table_t": "fixed<18,8,RND,SAT>"}
            model.add("Softmax", "probs", ["fc"], [2], implementation="stable", **table)
            expected = [(severity, "coarse-softmax", ["probs"])] if severity else []
            self.assertEqual(self.check(model).brief, expected)


class Structure(ModelTest):
    def refused(self, io_type, build, text):
        """It is an error with this I/O type, and not with the other."""
        for each in "io_stream", "io_parallel":
            model = Model(each)
            build(model, model.input([6, 6, 2]))
            if each == io_type:
                self.assert_only(self.check(model), "unsupported-layer", None, text)
            else:
                self.assert_clean(self.check(model))

    def test_in_streams(self):
        pool = {"pool_op": "Max", "accum_t": "fixed<16,6>", "pool_height": 3, "pool_width": 3}
        strides = {"stride_height": 2, "stride_width": 2}
        even = {"stride_height": 3, "stride_width": 3, "pad_right": 1}
        for text, build in {
            "neither divides": lambda m, x: m.add("Repack", "r", [x], [24, 3]),
            "reads 2 lanes but writes 72": lambda m, x: m.relu(m.flatten(x)),
            "must be equal": lambda m, x: m.add(
                "Pooling2D", "p", [x], [2, 2, 2], **pool, **strides
            ),
            "pads its input": lambda m, x: m.add("Pooling2D", "p", [x], [2, 2, 2], **pool, **even),
            "skips no rows": lambda m, x: m.conv(x, (1, 3), (2, 1)),
        }.items():
            with self.subTest(text):
                self.refused("io_stream", build, text)

    def test_in_arrays(self):
        resource = {"strategy": "resource", "reuse_factor": 36}
        depthwise = {"strategy": "resource", "kind": "DepthwiseConv2D"}
        self.refused("io_parallel", lambda m, x: m.conv(x, (3, 3), **resource), "at most the 18")
        self.refused("io_parallel", lambda m, x: m.conv(x, (3, 3), **depthwise), "'Latency'")

    def test_a_pointwise_convolution_keeps_any_reuse_factor(self):
        for filters, reuse, text in (
            (2, 3, "'] = 2"),
            (1, 8, "at most the 4"),
            (2, 8, ""),
            (2, 5, "multiple"),
        ):
            model = Model("io_stream")
            more = {"filters": filters, "strategy": "resource", "reuse_factor": reuse}
            model.conv(model.input([2, 2, 4]), (1, 1), kind="PointwiseConv2D", **more)
            if text:
                self.assert_only(self.check(model), "unsupported-layer", "conv", text)
            else:
                self.assert_clean(self.check(model))

    def test_only_a_broadcast_of_the_whole_operand_is_right(self):
        for shape, rules in ([4, 1], ["unsupported-layer"]), ([1, 3], []):
            model = Model()
            operands = [model.input([4, 3]), model.input(shape, name="y")]
            model.add("Merge", "sum", operands, [4, 3], op="Add")
            self.assertEqual([rule for _, rule, _ in self.check(model).brief], rules)

    def test_in_either(self):
        for text, more in {
            "depth_multiplier": {"kind": "DepthwiseConv2D", "depth_multiplier": 2},
            "ignores groups": {"weight": ([1] * 18, [3, 3, 1, 2], "fixed<16,6>")},
            "dilation of 2": {"dropped_dilation": 2},
        }.items():
            model = Model()
            model.conv(model.input([6, 6, 2]), (3, 3), **more)
            self.assert_only(self.check(model), "unsupported-layer", "conv", text)

    def test_names(self):
        for first, second, rule in [
            ("signed", "fc", "keyword-name"),
            ("w2", "fc", "name-collision"),
            ("x", "fc-1", "illegal-name"),
            ("w3", "switch", None),
            ("x", "output", None),
        ]:
            model = Model()
            model.dense(model.input([1], name=first), [[1]], second)
            self.assertEqual([r for _, r, _ in self.check(model).brief], [rule] if rule else [])

    def test_names_that_differ_in_case_need_equal_settings(self):
        model = dense([[1]])
        model.dense("fc", [[1]], "FC")
        model.entries |= {"fc": {"ReuseFactor": 1}, "FC": {"ReuseFactor": 1}}
        self.assert_clean(self.check(model))
        model.entries["FC"] = {"ReuseFactor": 2}
        self.assert_only(self.check(model), "name-collision", "FC", "case")

    def test_what_is_not_known_is_unchecked(self):
        model = dense([[1]], io_type="io_stream")
        model.add("LSTM", "memory", ["fc"], [4])
        outcome = self.check(model)
        self.assert_clean(outcome)
        for kind in "ranges", "schedule":
            self.assertEqual(outcome.unchecked_nodes(kind), ["memory"])
        outcome = self.check(dense([[100]], backend="oneAPI"))
        self.assert_clean(outcome)
        self.assertEqual(outcome.unchecked_nodes("ranges"), ["fc", "x"])


class Settings(ModelTest):
    def test_a_reuse_factor_is_replaced(self):
        model = dense([[1] * 6] * 10, strategy="resource", reuse_factor=5)
        model.config["HLSConfig"]["LayerType"] = {"Dense": {"ReuseFactor": 7}}
        self.assert_only(self.check(model), "setting-replaced", "fc", "7, and gets 5", "warning")
        model.entries["FC"] = {"ReuseFactor": 5}
        self.assert_clean(self.check(model))

    def test_a_parallelisation_factor_is_replaced(self):
        model = Model()
        model.conv(model.input([6, 6, 1]), (3, 3), n_partitions=4)
        model.entries["conv"] = {"ParallelizationFactor": 5}
        self.assert_only(self.check(model), "setting-replaced", "conv", "gets 4", "warning")

    def test_entries_with_no_effect(self):
        model = dense([[1]], name="fc1")
        model.entries["fused"] = {"Trace": False}
        self.assert_clean(self.check(model))
        model.entries["fc_1"] = {"ReuseFactor": 2}
        self.assert_only(self.check(model), "setting-ignored", None, "mean 'fc1'", "warning")
        model = dense([[1]])
        model.entries["fc"] = {"Strategy": "Resources"}
        self.assert_only(self.check(model), "setting-ignored", "fc", "'Resource'", "warning")

    def test_the_vendors_limits_by_backend(self):
        wide = {"strategy": "resource", "weight_t": "fixed<32,6>"}
        for backend, rows, more, severity in [
            ("Vivado", 64, {}, None),
            ("Vivado", 65, {}, "error"),
            ("Vitis", 65, {}, "warning"),
            ("Vivado", 65, {"strategy": "resource", "weight_t": "fixed<8,2>"}, "warning"),
            ("Vivado", 32, wide, None),
            ("Vivado", 33, wide, "error"),
            ("Vitis", 33, wide, "warning"),
        ]:
            outcome = self.check(dense([[1] * 64] * rows, backend=backend, **more))
            expected = [(severity, "synthesis-limit", ["fc"])] if severity else []
            self.assertEqual(outcome.brief, expected)

    def test_a_wide_input_array(self):
        model = Model(backend="Vivado")
        model.relu(model.input([8193]))
        self.assert_only(self.check(model), "synthesis-limit", "x", "65544 bits")

    def test_only_an_inner_stream_is_too_wide(self):
        model = dense([[1] * 129], io_type="io_stream")
        self.assert_clean(self.check(model))
        model.relu("fc")
        self.assert_only(self.check(model), "synthesis-limit", "fc", "at most 31 bits")


class Streams(ModelTest):
    def residual(self, io_type="io_stream"):
        model = Model(io_type)
        x = model.input([12, 16, 2])
        long, short = model.clone(x) if io_type == "io_stream" else (x, x)
        model.add(
            "Merge", "sum", [short, model.conv(model.padded(long), (3, 3))], [12, 16, 2], op="Add"
        )
        return model

    def test_a_skip_needs_a_line_and_a_pixel(self):
        self.assert_clean(self.check(self.residual()))
        for depth, rules in (2, ["deadlock"]), (16, ["possible-deadlock"]), (17, []):
            self.write("fifo_depths.json", json.dumps({"layer2_cpy2": {"optimized": depth}}))
            outcome = self.check(self.residual())
            self.assertEqual([rule for _, rule, _ in outcome.brief], rules)
            for finding in outcome.findings:
                self.assertIn("to a depth of 17 for layer2_cpy2", finding["help"])
        sizing = json.loads(hwgate("fifo", "--format=json", self.folder / "model.fml").stdout)
        needs = {(e["from"], e["to"]): e["min_depth"] for e in sizing["edges"] if e["min_depth"]}
        self.assertEqual(needs, {("clone", "sum"): 17})

    def test_fix_mends_a_converted_model(self):
        model = self.residual()
        model.layers["conv"]["state"]["attributes"]["accum_t"]["state"]["precision"]["state"] |= {
            "width": 18,
            "integer": 2,
        }
        self.write("fifo_depths.json", json.dumps({"layer2_cpy2": {"optimized": 2}}))
        self.assertEqual(self.check(model).summary["errors"], 2)
        mended = self.folder / "mended.yaml"
        self.assertEqual(hwgate("fix", self.folder / "model.yaml", "-o", mended).status, 0)
        self.assertIn("fixed<20,4>", mended.read_text())
        self.assert_clean(check(mended))

    def test_arrays_need_no_fork(self):
        self.assert_clean(self.check(self.residual("io_parallel"), "--target-cycles=1"))

    def test_a_concatenation_reads_its_first_operand_first(self):
        for skip_is_first in False, True:
            model = Model("io_stream")
            long, short = model.clone(model.flatten(model.input([6, 6, 2])), lanes=2)
            operands = [model.dense(long, [[0.5]] * 72), short]
            model.add("Concatenate", "cat", operands[:: -1 if skip_is_first else 1], [73], axis=-1)
            expected = [] if skip_is_first else [("error", "deadlock", ["clone", "cat"])]
            self.assertEqual(self.check(model).brief, expected)


class Configuration(ModelTest):
    def test_the_default_backend_is_vivado(self):
        model = dense([[0.25] * 65] * 64)
        del model.config["Backend"]
        self.assert_only(self.check(model), "synthesis-limit", "fc", "4160")

    def test_entries_that_an_optimiser_wrote_or_copied(self):
        model = dense([[1]], name="Dense_product")
        model.entries.update(product={"ReuseFactor": 1}, bn_sum={}, fc_alpha={"Precision": "auto"})
        self.assert_only(self.check(model), "setting-ignored", None, "['product']", "warning")
        model.entries["Dense_product"] = model.entries["product"]
        self.assert_clean(self.check(model))
