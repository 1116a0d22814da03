"""Small FINN models. A layer reads the one before it, unless it names its `reads`."""

import json
import math
from dataclasses import dataclass, field

from support import onnx_writer as onnx
from support.harness import GateTest, check

WARNING = {"severity": "warning"}
# The usual window here has 64 beats, which earns that warning. It has tests of its own.
QUIET = ["-Wno-window-may-hang"]
BINARY = {"inputDataType": "BINARY", "weightDataType": "BINARY", "weights": (0, 1, 1)}
BINARY |= {"binaryXnorMode": 1}


@dataclass
class Stored:
    """An initializer, whose values repeat to fill it."""

    dims: list
    values: tuple = (1, -1)
    datatype: str = ""

    def encode(self, name):
        count = math.prod(self.dims)
        return onnx.tensor(name, self.dims, (list(self.values) * count)[:count])


@dataclass
class Layer:
    op: str
    name: str
    attributes: dict
    stored: list = field(default_factory=list)
    reads: list = None
    outputs: int = 1
    is_hardware: bool = True
    writes: str = ""  # the first output, where it is not named after the layer


def layer(op, name, stored=(), reads=None, outputs=1, **attributes):
    given = {key: value for key, value in attributes.items() if value is not None}
    return Layer(op, name, given, list(stored), reads, outputs)


def software(op, name, stored=(), **attributes):
    return Layer(op, name, attributes, list(stored), is_hardware=False)


def network(*layers, datatypes=None, shapes=None, unread=()):
    """A layer's outputs are the tensors NAME, NAME.1 and so on. The input is 'in'."""
    nodes, initializers, written, read = [], [], [], dict.fromkeys(unread)
    datatypes, shapes, last = dict(datatypes or {}), shapes or {}, "in"
    for position, each in enumerate(layers):
        stem = each.name if each.name and each.name not in written else f"t{position}"
        inputs = list(each.reads or [last])
        read.update(dict.fromkeys(inputs))
        for stored in each.stored:
            inputs.append(f"{stem}.param{len(inputs)}")
            initializers.append(stored.encode(inputs[-1]))
            if stored.datatype:
                datatypes[inputs[-1]] = stored.datatype
        outputs = [each.writes or stem, *(f"{stem}.{i}" for i in range(1, each.outputs))]
        marks = {"domain": "finn.custom_op.fpgadataflow", "backend": "fpgadataflow"}
        attributes = {**(marks if each.is_hardware else {}), **each.attributes}
        nodes.append(onnx.node(each.op, inputs, outputs, each.name, **attributes))
        written += outputs
        last = stem

    def described(names):
        return [onnx.value_info(name, shapes.get(name)) for name in names]

    return onnx.graph(
        nodes,
        described(name for name in read if name not in written),
        described(name for name in written if name not in read),
        initializers,
        described(name for name in written if name in read),
        datatypes,
    )


def mvau(name="fc", op="MVAU_hls", weights=(1, -1), thresholds=None, **changes):
    attributes = {
        "MW": 16,
        "MH": 16,
        "PE": 4,
        "SIMD": 4,
        "inputDataType": "INT4",
        "weightDataType": "INT4",
        "outputDataType": "INT4" if thresholds else changes.get("accDataType", "INT32"),
        "noActivation": int(not thresholds),
        **({"ActVal": -8} if thresholds else {}),
        **changes,
    }
    dims = attributes.pop("dims", None) or [attributes["MW"], attributes["MH"]]
    stored = [Stored(dims, weights), *([thresholds] if thresholds else [])]
    return layer(op, name, stored, **attributes)


def vvau(name="depthwise", op="VVAU_hls", weights=(1, -1), **changes):
    attributes = {
        "Channels": 16,
        "Dim": [2, 2],
        "Kernel": [3, 3],
        "PE": 4,
        "inputDataType": "INT4",
        "weightDataType": "INT4",
        "outputDataType": changes.get("accDataType", "INT32"),
        "noActivation": 1,
        **changes,
    }
    return layer(op, name, [Stored([attributes["Channels"], 1, 3, 3], weights)], **attributes)


def threshold(name="act", op="Thresholding_rtl", values=(0,), **changes):
    attributes = {
        "NumChannels": 16,
        "PE": 4,
        "numSteps": 15,
        "ActVal": -8,
        "inputDataType": "INT4",
        "weightDataType": "INT8",
        "outputDataType": "INT4",
        **changes,
    }
    dims = attributes.pop("dims", None) or [1, attributes["numSteps"]]
    row = sorted((list(values) * dims[-1])[: dims[-1]])
    return layer(op, name, [Stored(dims, row)], **attributes)


def window(name="window", op="ConvolutionInputGenerator_rtl", **changes):
    attributes = {
        "IFMChannels": 16,
        "IFMDim": [4, 4],
        "OFMDim": [2, 2],
        "ConvKernelDim": [3, 3],
        "Stride": [1, 1],
        "Dilation": [1, 1],
        "SIMD": 4,
        "depthwise": 1,
        "inputDataType": "INT4",
        "outputDataType": "INT4",
    }
    return layer(op, name, **{**attributes, **changes})


def pad(name, side, **changes):
    sizes = {"ImgDim": [side, side], "Padding": [0, 0, 1, 1], "NumChannels": 4}
    return layer("FMPadding_rtl", name, **{**sizes, "inputDataType": "INT4", **changes})


def pool(name="pool", op="Pool_hls", **changes):
    attributes = {
        "Channels": 16,
        "KernelSize": [3, 3],
        "OutImgDims": [2, 2],
        "PE": 4,
        "Function": "MaxPool",
        "InputDataType": "INT4",
        "OutputDataType": "INT4",
    }
    return layer(op, name, **{**attributes, **changes})


def fifo(name="fifo", lanes=4, elements=16, op="StreamingFIFO_rtl", **changes):
    attributes = {"depth": 2, "dataType": "INT4", "folded_shape": [1, elements // lanes, lanes]}
    return layer(op, name, **{**attributes, **changes})


def converter(in_width, out_width, name="adapter", op="StreamingDataWidthConverter_rtl", **changes):
    attributes = {"inWidth": in_width, "outWidth": out_width, "dataType": "INT4", "shape": [1, 16]}
    return layer(op, name, **{**attributes, **changes})


class FinnTest(GateTest):
    def check(self, *layers, folding=None, finished=False, options=(), **described):
        """A finished model is one that FINN has stitched. No Verilator is to be had."""
        metadata = {"vivado_stitch_proj": "project"} if finished else {}
        model = onnx.model(network(*layers, **described), metadata=metadata)
        if folding is not None:
            is_saved = isinstance(folding, (str, bytes))
            self.write("folding.json", folding if is_saved else json.dumps(folding, indent=2))
            options = [*options, "--folding", "folding.json"]
        self.write("model.onnx", model)
        return check("model.onnx", *QUIET, *options, cwd=self.folder, env={"VERILATOR": "absent"})

    def check_many(self, designs):
        """Checks them in one run. Returns the outcome, and the findings of each."""
        names = [f"{index}.onnx" for index in range(len(designs))]
        for name, layers in zip(names, designs, strict=True):
            self.write(name, onnx.model(network(*layers)))
        outcome = check(*names, *QUIET, cwd=self.folder)
        self.assertEqual(outcome.stderr, "")
        by_file = {name: [] for name in names}
        for finding in outcome.findings:
            by_file[finding["file"]].append(finding)
        return outcome, list(by_file.values())
