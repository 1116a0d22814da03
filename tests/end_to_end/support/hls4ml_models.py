"""Writes the .fml files that hls4ml's ModelGraph.save does, with no hls4ml and no NumPy."""

import io
import json
import math
import re
import struct
import tarfile


def saved(kind, **state):
    return {"class_name": f"hls4ml.model.{kind}", "state": state}


def precision(text):
    sign, width, integer, modes = re.fullmatch(r"(u?)fixed<(\d+),(-?\d+),?(.*)>", text).groups()
    rounding, saturation = (modes or "TRN,WRAP").split(",")
    return saved(
        "FixedPrecisionType",
        width=int(width),
        signed=not sign,
        integer=int(integer),
        rounding_mode=rounding,
        saturation_mode=saturation,
    )


def npy(values, shape, fortran=False):
    header = f"{{'descr': '<f8', 'fortran_order': {fortran}, 'shape': {tuple(shape)}, }}\n".encode()
    data = struct.pack(f"<{len(values)}d", *values)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


def archive(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as tar:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


class Model:
    """Each method adds a layer and returns the name of its result."""

    def __init__(self, io_type="io_parallel", backend="Vitis", **model):
        self.layers, self.arrays, self.shapes, self.inputs, self.read = {}, {}, {}, [], set()
        self.entries = {}
        settings = {"Precision": {"default": "fixed<16,6>"}, "BramFactor": math.inf, **model}
        hls_config = {"Model": settings, "LayerName": self.entries}
        self.config = {"Backend": backend, "IOType": io_type, "HLSConfig": hls_config}

    def add(self, kind, name, inputs, shape, result="fixed<32,16>", outputs=None, **attributes):
        """A text that starts like a type is one, and (values, shape, type) is a weight."""
        index, alias = len(self.layers) + 1, attributes.pop("alias", False)
        lanes = attributes.pop("lanes", shape[-1])

        def named(key, text, **more):
            return saved("NamedType", name=f"{name}_{key}", precision=precision(text), **more)

        for key, value in attributes.items():
            if isinstance(value, tuple):
                self.arrays[f"{name}_{key}.npy"] = npy(*value[:2], *value[3:])
                attributes[key] = saved(
                    "WeightVariable",
                    name=f"{key[0]}{index}",
                    type=named(f"{key}_t", value[2]),
                    data=f"@ndarray:{name}_{key}.npy",
                )
            elif isinstance(value, str) and "fixed<" in value:
                attributes[key] = named(key, value)
        for output in outputs or [name]:
            self.shapes[output] = shape
            attributes[output] = saved(
                "InplaceTensorVariable" if alias else "TensorVariable",
                name=name if kind == "Input" else f"layer{index}_{output if outputs else 'out'}",
                type=named("result_t", result, n_elem=lanes),
                shape=shape,
            )
        self.read.update(inputs)
        self.layers[name] = saved(
            kind, inputs=inputs, outputs=outputs or [name], attributes=attributes
        )
        return outputs or name

    def input(self, shape, result="ufixed<8,0>", name="x"):
        self.inputs.append(name)
        self.entries[name] = {"Trace": False, "Precision": {"result": result}}
        return self.add("Input", name, ["input"], shape, result)

    def dense(self, x, rows, name="fc", weight_t="fixed<16,6>", biases=None, **more):
        """A row of weights for each input."""
        n_in, n_out = len(rows), len(rows[0])
        attributes = {
            "n_in": n_in,
            "n_out": n_out,
            "accum_t": "fixed<32,16>",
            "strategy": "latency",
            "weight": ([w for row in rows for w in row], [n_in, n_out], weight_t),
            "bias": (biases or [0] * n_out, [n_out], weight_t),
        }
        return self.add("Dense", name, [x], [n_out], **attributes | more)

    def conv(self, x, kernel, stride=(1, 1), pad=0, name="conv", kind="Conv2D", **more):
        height, width, channels = self.shapes[x]
        filters = channels if kind == "DepthwiseConv2D" else more.pop("filters", channels)
        count = math.prod(kernel) * channels * (1 if kind == "DepthwiseConv2D" else filters)
        weight_t = more.pop("weight_t", "fixed<16,6>")
        attributes = {
            **dict(zip(("filt_height", "filt_width"), kernel, strict=True)),
            **dict(zip(("stride_height", "stride_width"), stride, strict=True)),
            **dict.fromkeys(("pad_top", "pad_bottom", "pad_left", "pad_right"), pad),
            "n_chan": channels,
            "n_filt": filters,
            "accum_t": "fixed<32,16>",
            "weight": (more.pop("values", [0.25] * count), [count], weight_t),
            "bias": ([0] * filters, [filters], weight_t),
        }
        sides = zip((height, width), kernel, stride, strict=True)
        shape = [(side + 2 * pad - taps) // step + 1 for side, taps, step in sides]
        return self.add(kind, name, [x], [*shape, filters], **attributes | more)

    def padded(self, x, name="pad"):
        height, width, channels = self.shapes[x]
        sides = dict.fromkeys(("pad_top", "pad_bottom", "pad_left", "pad_right"), 1)
        return self.add("ZeroPadding2D", name, [x], [height + 2, width + 2, channels], **sides)

    def flatten(self, x, name="flat"):
        shape = self.shapes[x]
        return self.add("Reshape", name, [x], [math.prod(shape)], alias=True, lanes=shape[-1])

    def clone(self, x, name="clone", **more):
        return self.add("Clone", name, [x], self.shapes[x], outputs=["cpy1", "cpy2"], **more)

    def relu(self, x, name="relu", **more):
        return self.add("Activation", name, [x], self.shapes[x], activation="relu", **more)

    def members(self):
        outputs = [name for name in self.shapes if name not in self.read]
        trees = {
            "version.json": {"hls4ml": "1.3.1", "model_graph": "1"},
            "config.json": {"config": self.config},
            "graph_state.json": {"inputs": self.inputs, "outputs": outputs},
            "model_arch.json": self.layers,
        }
        return {name: json.dumps(tree).encode() for name, tree in trees.items()} | self.arrays

    def content(self):
        return archive(self.members())
