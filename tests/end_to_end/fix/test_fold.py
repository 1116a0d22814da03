"""hwgate fold, and hwgate fix on FINN's models."""

import itertools
import json
import math
import random

from support import onnx_writer as onnx
from support.finn_models import (
    QUIET,
    Stored,
    converter,
    fifo,
    layer,
    mvau,
    network,
    pool,
    threshold,
    window,
)
from support.harness import GateTest, check, hwgate

LEVELS = Stored([1, 15], tuple(range(15)))


def unit(index, width, height, **changes):
    attributes = {"MW": width, "MH": height, "PE": 1, "SIMD": 1, "mem_mode": "internal_decoupled"}
    return mvau(f"MVAU_hls_{index}", thresholds=LEVELS, **{**attributes, **changes})


def mlp(*sizes):
    return [unit(index, *pair) for index, pair in enumerate(itertools.pairwise(sizes))]


def divisors(size):
    return [d for d in range(1, size + 1) if size % d == 0]


def unit_cost(width, height, pe, simd):
    """FINN's formulas for 4-bit operands, a 32-bit accumulator and weights in block RAM."""
    accumulator = math.ceil(1 + math.log2(1 + width * 64))
    luts = int(300 + 1.1 * (pe * (24 * simd + 8 * (2 * simd - 1) + accumulator)))
    bits, depth = 4 * pe * simd, width * height // (pe * simd)
    across, down = (
        (4, 4096)
        if bits <= 4
        else (9, 2048)
        if bits <= 9
        else (18, 1024)
        if bits <= 18 or depth > 512
        else (36, 512)
    )
    return luts + 369 * math.ceil(bits / across) * math.ceil(depth / down)


def converter_cost(given, taken):
    both = math.lcm(given, taken)
    gather = 4 * both + int(math.log2(both // given)) if both > given else 0
    return gather + (4 * taken + math.ceil(math.log2(both // taken)) if both > taken else 0)


def least_cost(sizes, target):
    """By trying every folding."""
    options = [
        [
            (pe, simd, unit_cost(w, h, pe, simd))
            for pe in divisors(h)
            for simd in divisors(w)
            if w * h <= target * pe * simd
        ]
        for w, h in itertools.pairwise(sizes)
    ]
    return min(
        sum(cost for *_, cost in folding)
        + sum(converter_cost(a[0], b[1]) for a, b in itertools.pairwise(folding))
        for folding in itertools.product(*options)
    )


def residual(*arms, side=16):
    """Each arm is a list of layers. FINN's order is by distance from the input."""
    common = {"NumChannels": side, "PE": 1, "inputDataType": "INT4"}
    fork = layer(
        "DuplicateStreams_hls",
        "DuplicateStreams_hls_0",
        outputs=2,
        NumOutputStreams=2,
        outFIFODepths=[2, 2],
        **common,
    )
    ends = []
    for last, arm in zip((fork.name, f"{fork.name}.1"), arms, strict=True):
        for each in arm:
            each.reads = [ends.pop() if each is not arm[0] else last]
            ends.append(each.name)
        ends += [] if arm else [last]
    rows = [each for row in itertools.zip_longest(*arms) for each in row if each]
    return [fork, *rows, layer("AddStreams_hls", "AddStreams_hls_0", reads=ends, **common)]


class FoldTest(GateTest):
    def save(self, layers):
        self.model, self.output = (
            self.write("model.onnx", onnx.model(network(*layers))),
            self.folder / "out.json",
        )

    def run_json(self, command, *options, status=0):
        outcome = hwgate(command, self.model, "--format=json", *QUIET, *options)
        self.assertEqual((outcome.status, outcome.stderr), (status, ""), outcome.stdout)
        return json.loads(outcome.stdout)

    def write_folding(self, command, *options):
        """Returns the report and the file, which must pass."""
        report = self.run_json(command, "-o", self.output, *options)
        self.run_json("check", "--folding", self.output)
        return report, json.loads(self.output.read_text())


class Fold(FoldTest):
    def test_the_cost_is_the_least_of_all_foldings(self):
        for seed in range(12):
            rng = random.Random(seed)
            sizes, target = [rng.choice((6, 8, 12, 20)) for _ in range(4)], rng.choice((3, 10, 40))
            with self.subTest(sizes=sizes, target=target):
                self.save(mlp(*sizes))
                report, _ = self.write_folding("fold", "--target-cycles", target)
                self.assertLessEqual(report["cycles_per_frame"], target)
                self.assertEqual(report["cost"], least_cost(sizes, target))

    def test_a_budget_gives_the_fastest_that_fits(self):
        self.save(mlp(32, 16, 8))
        for target in (4, 32):
            wanted, _ = self.write_folding("fold", "--target-cycles", target)
            budget = ",".join(f"{name}={count}" for name, count in wanted["estimate"].items())
            report, _ = self.write_folding("fold", "--budget", budget)
            self.assertEqual((report["cycles_per_frame"], report["cost"]), (target, wanted["cost"]))
        self.assertEqual(self.write_folding("fold", "--board", "zcu104")[0]["cycles_per_frame"], 1)

    def test_the_depths_keep_the_rate_in_a_residual_block(self):
        self.save(residual([unit(0, 16, 16), unit(1, 16, 16)], []))
        report, folding = self.write_folding("fold", "--target-cycles", 32)
        self.assertGreater(folding["AddStreams_hls_0"]["inFIFODepths"][1], 2)
        self.assertGreater(report["fifo_bits"], 0)
        self.assertEqual(self.run_json("fifo", "--folding", self.output)["cycles_at_depths"], 32)

    def test_no_two_layers_take_each_others_entries(self):
        for seed in range(20):
            rng = random.Random(seed)
            long, short = rng.choice((24, 48, 64)), rng.choice((4, 6, 16))
            self.save(
                residual(
                    [unit(0, 16, long), unit(2, long, 16)], [unit(1, 16, short), unit(3, short, 16)]
                )
            )
            _, folding = self.write_folding(
                "fold", "--target-cycles", rng.choice((4, 8, 16, 32, 64))
            )
            units = [
                (folding[f"MVAU_hls_{i}"]["SIMD"], folding[f"MVAU_hls_{i}"]["PE"]) for i in range(4)
            ]
            distances = [
                1 + (units[i][0] != folding["DuplicateStreams_hls_0"]["PE"]) for i in (0, 1)
            ]
            distances += [distances[i] + 1 + (units[i][1] != units[i + 2][0]) for i in (0, 1)]
            renamed = sorted(range(4), key=distances.__getitem__)
            self.assertEqual([units[i] for i in renamed], units, seed)

    def test_layers_that_are_named_out_of_order_get_equal_entries(self):
        self.save([unit(1, 16, 64), unit(0, 64, 4)])
        _, folding = self.write_folding("fold", "--target-cycles", 64)
        self.assertEqual(folding["MVAU_hls_0"], folding["MVAU_hls_1"])

    def test_the_depths_keep_the_rate_of_windows_and_converters(self):
        for seed in range(15):
            rng = random.Random(seed)
            side, channels = rng.choice((8, 10, 12)), rng.choice((2, 4, 6))
            inner, outer = [side - 2] * 2, [side // 2 - 1] * 2
            halving = {"OFMDim": outer, "Stride": [2, 2], "ConvKernelDim": [2, 2]}
            self.save(
                [
                    window(
                        "w0",
                        IFMChannels=channels,
                        IFMDim=[side, side],
                        OFMDim=inner,
                        SIMD=1,
                        depthwise=0,
                    ),
                    unit(0, 9 * channels, 4, numInputVectors=[1, *inner]),
                    window("w1", IFMChannels=4, IFMDim=inner, **halving),
                    pool(Channels=4, KernelSize=[2, 2], OutImgDims=outer),
                ]
            )
            report, _ = self.write_folding("fold", "--target-cycles", rng.choice((250, 400, 600)))
            sizing = self.run_json("fifo", "--folding", self.output)
            slowest = max(each["cycles"] for each in report["layers"])
            self.assertEqual(sizing["cycles_at_depths"], slowest, seed)

    def test_a_depthwise_window_is_folded_as_its_reader(self):
        self.save([window(), pool()])
        _, folding = self.write_folding("fold", "--target-cycles", 200)
        self.assertEqual(folding["window"]["SIMD"], folding["pool"]["PE"])
        self.assertIn("parallel_window", folding["window"])

    def test_a_model_with_fifos_and_converters_is_folded_without_them(self):
        first, second = unit(0, 16, 16, PE=4), unit(1, 16, 16, SIMD=8)
        self.save([first, second])
        bare = self.write_folding("fold", "--target-cycles", 16)[1]
        self.save([first, fifo(), converter(16, 32), second])
        self.assertEqual(self.write_folding("fold", "--target-cycles", 16)[1], bare)
        self.assertIn("were set aside", check(self.model, "--folding", self.output).stdout)

    def test_estimates(self):
        cases = [
            (
                unit(0, 64, 64, ram_style="ultra", runtime_writeable_weights=1),
                {"bram18": 0, "uram": 1},
            ),
            (unit(0, 64, 64, resType="dsp"), {"lut": 324, "dsp": 1}),
            (unit(0, 64, 64, ram_style="distributed"), {"lut": 606, "bram18": 0}),
            (mvau(op="MVAU_rtl", mem_mode="internal_decoupled"), {"lut": 0, "dsp": 1}),
            (threshold(NumChannels=1), {"lut": 32}),
            (threshold(op="Thresholding_hls", NumChannels=1), {"lut": 4}),
            (window(IFMChannels=1, ram_style="block", depthwise=0), {"lut": 300, "bram18": 1}),
        ]
        for each, expected in cases:
            self.save([each])
            estimate = self.run_json("fold", "--target-cycles=100000")["estimate"]
            self.assertEqual({name: estimate[name] for name in expected}, expected, each)

    def test_text_warns_that_the_estimate_is_low(self):
        self.save(mlp(8, 8))
        text = hwgate("fold", self.model, "--fps=25e6", "--clock-ns=5").stdout
        self.assertRegex(text, r"total +- +- +- +8 ")
        self.assertIn("2 to 5 times", text)

    def test_a_request_that_cannot_be_met_writes_nothing(self):
        self.save([window(), pool()])
        for options, words in [
            ("--target-cycles=2", "the fastest takes 36, in 'pool'"),
            ("--budget=lut=5", "the cheapest needs lut="),
        ]:
            self.assertIn(
                words, self.run_json("fold", options, "-o", self.output, status=1)["refusal"]
            )
        self.assertFalse(self.output.exists())
        self.assert_refused(hwgate("fold", self.model), "--target-cycles")
        self.assert_refused(hwgate("fold", self.model, "--board=x"), "unknown board 'x'", "ZCU104")
        self.assert_refused(hwgate("fold", self.model, "--budget=luts=1"), "'luts=1'")


class Session(FoldTest):
    def test_each_check_after_an_edit_equals_a_fresh_one(self):
        self.save(residual([unit(0, 16, 16), unit(1, 16, 16)], []))
        edits = [("SIMD", 16), ("PE", 3), ("PE", 16), ("SIMD", 1), ("PE", 1), ("PE", 16)]
        requests = "".join(f"set\0MVAU_hls_0\0{key}\0{value}\0check\0" for key, value in edits)
        outcome = hwgate("session", self.model, stdin=f"{requests}set\0x\0PE\x001\0".encode())
        replies, entry = outcome.stdout.split("\0"), {}
        self.assertEqual(replies[-2], "no hardware node is named 'x'")
        for (key, value), reply in zip(edits, replies[2:-2:2], strict=True):
            entry[key] = value
            folding = self.write("folding.json", json.dumps({"MVAU_hls_0": entry}))
            fresh = check(self.model, "--folding", folding).findings
            messages = [finding["message"] for finding in json.loads(reply)["findings"]]
            self.assertEqual(messages, [finding["message"] for finding in fresh])
            self.assertTrue(messages)


class Fix(FoldTest):
    def test_a_new_folding_file_goes_by_its_own_name(self):
        self.save(residual([unit(0, 16, 16), unit(1, 16, 16)], []))
        report, _ = self.write_folding("fix")
        self.assertEqual({change["file"] for change in report["changes"]}, {str(self.output)})

    def test_planted_faults_in_a_folding_file(self):
        self.save(residual([unit(0, 16, 16), unit(1, 16, 16)], []))
        _, sound = self.write_folding("fold", "--target-cycles", 32)
        faults = [
            {"PE": 3},
            {"SIMD": 7},
            {"accDataType": "INT4"},
            {"inputDataType": "INT8"},
            {"ram_stlye": "block"},
        ]
        for seed in range(15):
            with self.subTest(seed=seed):
                rng, folding = random.Random(seed), json.loads(json.dumps(sound))
                for fault in rng.sample(faults, rng.randint(1, 3)):
                    folding[f"MVAU_hls_{rng.randrange(2)}"].update(fault)
                if seed % 2:
                    del folding["AddStreams_hls_0"]["inFIFODepths"]
                given = self.write("given.json", json.dumps(folding, indent=2))
                self.assertTrue(self.write_folding("fix", "--folding", given)[0]["changes"])
                sizing = self.run_json("fifo", "--folding", self.output)
                self.assertEqual(sizing["cycles_at_depths"], sizing["cycles_per_frame"])
                self.assertLessEqual(sizing["cycles_per_frame"], 32)
                self.assertEqual(self.run_json("fix", "--folding", self.output)["diff"], "")

    def test_a_new_file_has_only_what_changes(self):
        self.save([window(SIMD=8), pool(PE=4)])
        _, folding = self.write_folding("fix")
        lanes = [
            (name, key) for name, entry in folding.items() for key in entry if "FIFO" not in key
        ]
        self.assertEqual(len(lanes), 1, folding)
        self.assert_refused(hwgate("fix", self.model, "--in-place"), "needs --folding")

    def test_a_finished_model_keeps_its_fifos_if_it_can(self):
        self.save([unit(0, 16, 16, PE=2), fifo(), unit(1, 16, 16, SIMD=4)])
        self.assertEqual(self.write_folding("fix")[1], {"Defaults": {}, "MVAU_hls_0": {"PE": 4}})

    def test_a_finished_model_with_no_fifo_to_deepen_gets_new_ones(self):
        layers = residual([unit(0, 16, 16, numInputVectors=[1]), unit(1, 16, 16)], [])
        self.save([fifo(lanes=1), *layers])
        self.run_json("check", "-Werror=possible-deadlock", status=1)
        _, folding = self.write_folding("fix")
        self.assertGreater(folding["AddStreams_hls_0"]["inFIFODepths"][1], 2)
