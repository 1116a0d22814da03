"""Traces a model with torch.fx and attaches metadata laid out as MASE's is."""

from types import SimpleNamespace

import torch
from torch import fx, nn

# The names of an operator's options by position; its other positional operands are data.
POSITIONAL_OPTIONS = {
    "flatten": {1: "start_dim"},
    "getitem": {1: "select"},
    "cat": {1: "dim"},
    "size": {0: "dim"},
    "layer_norm": {1: "normalized_shape"},
    "linear": {1: "weight", 2: "bias"},
    "where": {0: "condition"},
}
DATA_KEYWORDS = {"input", "other", "weight", "bias"}
MODULES = {"linear": "fixed_linear", "relu": "fixed_relu"}
LANES = 2


@fx.wrap
def df_split(x):
    return x, x


class Model(nn.Module):
    """A few layers, and a forward pass given as a function of the model and its input."""

    def __init__(self, body):
        super().__init__()
        self.body = body
        self.fc1, self.fc2, self.act = nn.Linear(8, 8), nn.Linear(8, 8), nn.ReLU()
        self.norm = nn.BatchNorm1d(8)
        self.w = nn.Parameter(torch.ones(4, 8))
        self.scale, self.shift = nn.Parameter(torch.ones(8)), nn.Parameter(torch.ones(8))

    def forward(self, x):
        return self.body(self, x)


def mlp(m, x):
    return m.fc2(m.act(m.fc1(x)))


def second_of_split(m, x):
    return df_split(m.fc1(x))[1]


def residual(m, x):
    pair = df_split(m.fc1(x))
    return pair[0] + pair[-1]


def describe(value):
    if isinstance(value, torch.Tensor):
        kind = {"type": "fixed", "shape": value.shape, "torch_dtype": value.dtype}
    else:
        kind = {"type": type(value), "shape": [1], "torch_dtype": None}
    return kind | {"precision": [8, 3], "value": value}


def spread(value):
    is_tensors = isinstance(value, tuple) and all(map(torch.is_tensor, value))
    return value if is_tensors else [value]


class Annotator(fx.Interpreter):
    def run_node(self, node):
        result = super().run_node(node)
        layer = self.fetch_attr(node.target) if node.op == "call_module" else None
        if layer is not None:
            op = type(layer).__name__.lower()
        elif node.op.startswith("call_"):
            op = getattr(node.target, "__name__", node.target)
        else:
            op = "constant" if node.op == "get_attr" else node.op

        common = {"mase_op": op, "args": {}}
        if node.op.startswith("call_"):
            args, kwargs = self.fetch_args_kwargs_from_env(node)
            if node.op == "call_method":
                common["self"], *args = args
            common["args"] = self.describe_call(op, args, kwargs)
        for name, parameter in layer.named_parameters() if layer is not None else ():
            common["args"][name] = describe(torch.atleast_2d(parameter)) | {"from": None}
        common["results"] = {f"data_out_{k}": describe(x) for k, x in enumerate(spread(result))}
        sections = {"common": common, "software": {}, "hardware": {}}
        if node.op == "placeholder":
            sections["hardware"]["is_implicit"] = True
        node.meta["mase"] = SimpleNamespace(parameters=sections)
        return result

    @staticmethod
    def describe_call(op, args, kwargs):
        options = POSITIONAL_OPTIONS.get(op, {})
        named = [(options.get(k), x) for k, arg in enumerate(args) for x in spread(arg)]
        named += [(None if key in DATA_KEYWORDS else key, x) for key, x in kwargs.items()]
        data_names = (f"data_in_{k}" for k in range(len(named)))
        return {
            name or next(data_names): value if name == "inplace" else describe(value)
            for name, value in named
        }


def add_hardware(sections):
    common = sections["common"]
    if common["mase_op"] not in MODULES:
        sections["hardware"] = {"is_implicit": True}
        return
    parameters = {}
    for name, tensor in (common["args"] | common["results"]).items():
        for k, bits in enumerate(tensor["precision"]):
            parameters[f"{name.upper()}_PRECISION_{k}"] = bits
        for axis, size in enumerate(reversed(tensor["shape"])):
            parameters[f"{name.upper()}_TENSOR_SIZE_DIM_{axis}"] = size
            parameters[f"{name.upper()}_PARALLELISM_DIM_{axis}"] = min(size, LANES)
    sections["hardware"] = {
        "is_implicit": False,
        "toolchain": "INTERNAL_RTL",
        "module": MODULES[common["mase_op"]],
        "interface": {name: {"storage": "BRAM"} for name in common["args"] if "data" not in name},
        "verilog_param": parameters,
    }


class Graph:
    """Stands for a MaseGraph. `graph["fc1"]` is that node's metadata."""

    def __init__(self, body=mlp, hardware=False):
        self.model = fx.symbolic_trace(Model(body))
        self.fx_graph = self.model.graph
        Annotator(self.model).run(torch.ones(2, 8))
        for node in self.fx_graph.nodes if hardware else ():
            add_hardware(self[node.name])

    def node(self, name):
        return next(node for node in self.fx_graph.nodes if node.name == name)

    def __getitem__(self, name):
        return self.node(name).meta["mase"].parameters
