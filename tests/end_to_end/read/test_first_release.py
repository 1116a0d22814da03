"""The files of tests/first_release open whole: each key is still taken, with its old meaning."""

import json
import shutil

from support.harness import ROOT, GateTest, check, hwgate

STORED = ROOT / "tests" / "first_release"
UNWIRED = ("warning", "mase-unwired-edge", ["relu1", "fc1"])
LANES = ("error", "lane-mismatch", ["relu1", "fc1"])
SHORT = ("error", "constant-size", ["short"])
OVERRUN = ("warning", "view-overrun", ["window", "memory"])
OVERFLOW = ("error", "accumulator-overflow", ["fc"])
VERDICTS = {
    "mase.yaml": [UNWIRED, LANES],
    "own.yaml": [],
    "bypass.yaml": [("error", "deadlock", ["split", "sum"])],
    "model.yaml": [SHORT, OVERRUN],
    "defects.yaml": [
        ("error", "dangling-output", []),
        ("error", "dangling-input", ["broken", "x"]),
    ],
    "finn.yaml": [OVERFLOW],
}

# A key that were ignored would leave the verdict as it is, so each is changed to provoke a rule.
CHANGES = [
    ("mase.yaml", "size: [1, 16]", "size: [1, 15]", "shape-mismatch"),
    ("mase.yaml", "storage: BRAM", "storage: TAPE", "unknown-storage"),
    ("mase.yaml", "args: {weight: {stat", "args: {absent: {stat", "unknown-software-entry"),
    ("mase.yaml", "results: {data_out_0: {st", "results: {absent: {st", "unknown-software-entry"),
    ("mase.yaml", "INTERNAL_RTL", "BY_HAND", "unknown-toolchain"),
    ("mase.yaml", "IN_FRAC_WIDTH: 3", "IN_FRAC_WIDTH: 2", "parameter-mismatch"),
    ("mase.yaml", "SIZE_DIM_0: 8", "SIZE_DIM_0: 16", "parameter-mismatch"),
    ("own.yaml", "signed: false", "signed: true", "sign-mismatch"),
    ("own.yaml", "from_result: 0", "from_result: 1", "dangling-input"),
    ("model.yaml", "[scores, rest]", "[scores]", "output-names"),
    ("model.yaml", "inputs: [x, flag]", "inputs: [x]", "input-list"),
    ("model.yaml", "values: 100", "values: 2", "limit-exceeded"),
    ("model.yaml", "rank: 4", "rank: 2", "limit-exceeded"),
    ("model.yaml", "tensor_elements: 64", "tensor_elements: 4", "limit-exceeded"),
    ("model.yaml", "total_elements: 1000", "total_elements: 4", "limit-exceeded"),
    ("model.yaml", "file_bytes: 100000", "file_bytes: 10", "limit-exceeded"),
    ("model.yaml", "{bytes: 16}", "{bytes: 12}", "constant-size"),
    ("model.yaml", "axis: 1}", "axis: 2}", "invalid-quantisation"),
    ("model.yaml", "zero_point: [0, 0]", "zero_point: [0, 0, 0]", "invalid-quantisation"),
    ("model.yaml", "offset: 0", "offset: 6", "view-overrun"),
    ("model.yaml", "data: [-1, 6]", "data: [-1, 3]", "result-shape"),
    ("model.yaml", "else: 1", "else: 2", "missing-subgraph"),
    ("finn.yaml", "datatype: INT4", "datatype: INT8", "annotation-mismatch"),
    ("finn.yaml", "input1_range: [-8", "input1_range: [-9", "constant-out-of-range"),
    (
        "finn.yaml",
        "-30, 20], weight_sums: [[-40, 30",
        "-300, 20], weight_sums: [[-4, 3",
        "constant-out-of-range",
    ),
    ("finn.yaml", ", folded_away: 1", "", "illegal-fifo-depth"),
]


def stored(*args):
    return check(*args, cwd=STORED)


class Graphs(GateTest):
    def test_each_has_its_verdict_and_keeps_it_when_converted(self):
        for name, verdict in VERDICTS.items():
            with self.subTest(name):
                self.assertEqual(stored("--no-rtl", name).brief, verdict)
                converted = hwgate("convert", STORED / name).stdout.encode()
                self.assertCountEqual(check("--no-rtl", "-", stdin=converted).brief, verdict)

    def test_each_key_still_counts(self):
        for name, old, new, rule in CHANGES:
            with self.subTest(old):
                text = (STORED / name).read_text().replace(old, new, 1)
                after = check("--no-rtl", "-", stdin=text.encode()).brief
                counts = [[f[1] for f in found].count(rule) for found in (after, VERDICTS[name])]
                self.assertGreater(*counts, after)

    def test_the_figures_are_read(self):
        sizing = json.loads(hwgate("fifo", "--format=json", STORED / "bypass.yaml").stdout)
        self.assertEqual((sizing["cycles_per_frame"], sizing["bottleneck"]), (100, "slow"))
        self.assertEqual([(each["needs"], each["has"]) for each in sizing["bypasses"]], [(16, 6)])
        self.assertIn("from -520 to 530", stored("finn.yaml").findings[0]["message"])
        defect = stored("defects.yaml").findings[1]
        self.assertEqual(defect["message"], "it reads tensor 7 of 2")
        self.assertRegex(defect["help"], "^export it again")
        self.assertEqual(stored("model.yaml").summary["nodes"], 13)


class Settings(GateTest):
    def test_the_keys_that_name_rtl(self):
        outcome = stored("--config=with_rtl.yaml", "own.yaml")
        self.assert_clean(outcome)
        self.assertEqual([entry["check"] for entry in outcome.unchecked], ["handshake"])

    def test_the_file_is_found_under_its_usual_name(self):
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)
        (self.folder / "with_folding.yaml").rename(self.folder / "hwgate.yaml")
        outcome = check("finn.yaml", cwd=self.folder)
        self.assertEqual(outcome.brief, [OVERFLOW, ("error", "indivisible-lanes", ["fc"])])

    def test_levels_and_waivers(self):
        names = ["mase.yaml", "bypass.yaml", "model.yaml", "defects.yaml"]
        outcome = stored("--config=with_policy.yaml", *names)
        self.assertEqual(
            outcome.brief,
            [("error", *UNWIRED[1:]), ("warning", *SHORT[1:]), ("error", *OVERRUN[1:])],
        )
        self.assertEqual((outcome.summary["waived"], outcome.summary["ignored"]), (3, 1))

    def test_passes_and_profiles(self):
        outcome = stored("--config=with_profile.yaml", "mase.yaml", "model.yaml")
        rules = [finding["rule"] for finding in outcome.findings]
        self.assertEqual(rules, ["oxfuse-restriction", "constant-size", "view-overrun"])
