"""The valid models of ONNX's own test suite, from Debian's libonnx-testdata."""

import unittest
from pathlib import Path

from support.harness import GateTest, check

DATA = Path("/usr/share/libonnx-testdata/data")
LEAST_SHARE_INFERRED = 0.7


@unittest.skipUnless(DATA.is_dir(), "libonnx-testdata is not installed")
class OnnxTestData(GateTest):
    def test_all_are_clean_and_most_shapes_are_inferred(self):
        models = sorted(path.relative_to(DATA) for path in DATA.glob("*/*/model.onnx"))
        self.assertGreaterEqual(len(models), 1072)
        outcome = check(*models, cwd=DATA)
        self.assert_clean(outcome)
        summary = outcome.summary
        self.assertGreater(summary["inferred_nodes"], LEAST_SHARE_INFERRED * summary["nodes"])
