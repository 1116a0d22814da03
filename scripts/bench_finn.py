"""Times the check of a FINN model against Python importing onnx and loading the same file."""

import argparse
import importlib.util
import sys
import tempfile
from pathlib import Path

from timing import cpu_seconds

LIMIT = 0.2
RUNS = 5
UNITS, SIDE = 256, 64


def write_model(path: Path) -> None:
    """Matrix units with a FIFO before and after each: 513 nodes and a million weights."""
    import numpy as np
    from onnx import TensorProto, helper, numpy_helper, save

    common = {"domain": "finn.custom_op.fpgadataflow", "backend": "fpgadataflow"}
    fifo = {"depth": 2, "dataType": "INT4", "folded_shape": [1, SIDE // 4, 4]}
    unit = {"MW": SIDE, "MH": SIDE, "PE": 4, "SIMD": 4, "ActVal": -8}
    types = dict.fromkeys(["inputDataType", "weightDataType", "outputDataType"], "INT4")
    random = np.random.default_rng(1)
    nodes, constants = [], []
    for i in range(2 * UNITS + 1):
        operands = [f"t{i}"]
        if i % 2:
            weights = random.integers(-8, 8, (SIDE, SIDE))
            for name, values in ((f"w{i}", weights), (f"levels{i}", np.arange(15)[None])):
                constants.append(numpy_helper.from_array(values.astype(np.float32), name))
                operands.append(name)
        op, attributes = ("MVAU_hls", unit | types) if i % 2 else ("StreamingFIFO_rtl", fifo)
        node = helper.make_node(op, operands, [f"t{i + 1}"], f"{op}_{i}", None, common["domain"])
        attributes = {**attributes, "backend": common["backend"]}
        node.attribute.extend(helper.make_attribute(*pair) for pair in attributes.items())
        nodes.append(node)
    first, last = (
        [helper.make_tensor_value_info(f"t{i}", TensorProto.FLOAT, [1, SIDE])]
        for i in (0, len(nodes))
    )
    save(helper.make_model(helper.make_graph(nodes, "bench", first, last, constants)), path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hwgate")
    parser.add_argument("model", nargs="?", type=Path, help="by default, one of 513 nodes is made")
    args = parser.parse_args()
    if not importlib.util.find_spec("onnx"):
        parser.error(f"{sys.executable} has no onnx package to compare with")

    with tempfile.TemporaryDirectory() as folder:
        model = args.model or Path(folder) / "units.onnx"
        if not args.model:
            write_model(model)
        check = [args.hwgate, "check", str(model)]
        load = [sys.executable, "-c", "import onnx, sys; onnx.load(sys.argv[1])", str(model)]
        runs = [(cpu_seconds(check), cpu_seconds(load)) for _ in range(RUNS)]
    ours, theirs = map(min, zip(*runs, strict=True))
    print(f"FINN, {model.name}: check {ours * 1000:.1f} ms, onnx.load {theirs * 1000:.0f} ms")
    print(f"  ratio {ours / theirs:.3f}; the limit is {LIMIT}")
    return int(ours / theirs >= LIMIT)


if __name__ == "__main__":
    sys.exit(main())
