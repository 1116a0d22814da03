"""Seeded random graphs of MASE's modules, and faults to plant in their nodes."""

import random

SIZES = (4, 8, 12, 16)


def divisor_of(rng, size):
    return rng.choice([lanes for lanes in range(1, size + 1) if size % lanes == 0])


class Generator:
    """Builds a chain of linear layers, relus, implicit views and residual joins."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.is_2023 = seed % 2 == 0
        self.rows = self.rng.choice((1, 2, 4))
        self.row_lanes = 1 if self.is_2023 else divisor_of(self.rng, self.rows)
        self.nodes = []
        self.features = self.rng.choice(SIZES)
        self.lanes = divisor_of(self.rng, self.features)
        self.precision = self.any_precision()
        self.add("placeholder", {})
        self.linear()
        for _ in range(self.rng.randint(2, 8)):
            self.rng.choice((self.linear, self.relu, self.view, self.residual))()
        self.relu()
        output = {"op": "output", "args": {"data_in_0": {"from": self.nodes[-1]["name"]}}}
        self.nodes.append({"name": "out", "common": output})

    def hardware_nodes(self):
        return [i for i, node in enumerate(self.nodes) if "module" in node.get("hardware", {})]

    def any_precision(self):
        return [self.rng.randint(8, 16), self.rng.randint(1, 4)]

    def tensor(self, shape=None, precision=None):
        return {
            "type": "fixed",
            "precision": list(precision or self.precision),
            "shape": shape or [self.rows, self.features],
        }

    def stream_in(self, **source):
        return {**self.tensor(), "from": self.nodes[-1]["name"], **source}

    def add(self, op, args, module=None, lanes=None, results=1, **parameters):
        outputs = {f"data_out_{index}": self.tensor() for index in range(results)}
        for port, tensor in {**args, **outputs}.items() if module else ():
            beat = (lanes or {}).get(port, (self.lanes, self.row_lanes))
            parameters.update(self.describe(port, tensor, beat))
        hardware = {"toolchain": "INTERNAL_RTL", "module": module, "verilog_parameters": parameters}
        self.nodes.append(
            {
                "name": f"{op}{len(self.nodes)}",
                "common": {"op": op, "args": args, "results": outputs},
                "hardware": hardware if module else {"is_implicit": True},
            }
        )

    def describe(self, port, tensor, lanes):
        stem = port.upper()
        if self.is_2023:
            return {f"{stem.removeprefix('DATA_').removesuffix('_0')}_SIZE": lanes[0] * lanes[1]}
        return {
            f"{stem}_{meaning}_{index}": values[index]
            for meaning, values in [
                ("PRECISION", tensor["precision"]),
                ("TENSOR_SIZE_DIM", tensor["shape"][::-1]),
                ("PARALLELISM_DIM", lanes),
            ]
            for index in (0, 1)
        }

    def linear(self):
        args = {"data_in_0": self.stream_in()}
        in_features, in_lanes = self.features, self.lanes
        self.features = self.rng.choice(SIZES)
        self.lanes = divisor_of(self.rng, self.features)
        self.precision = self.any_precision()
        args["weight"] = self.tensor([self.features, in_features], self.any_precision())
        if self.rng.random() < 0.5:
            args["bias"] = self.tensor([1, self.features], self.any_precision())
        lanes = {
            "data_in_0": (in_lanes, self.row_lanes),
            "weight": (in_lanes, self.lanes),
            "bias": (self.lanes, 1),
        }
        own = {"IN_DEPTH": in_features // in_lanes, "PARALLELISM": self.lanes}
        own = own if self.is_2023 else {}
        self.add("linear", args, "fixed_linear", lanes, HAS_BIAS=int("bias" in args), **own)

    def relu(self):
        self.add("relu", {"data_in_0": self.stream_in()}, "fixed_relu")

    def view(self):
        self.add("view", {"data_in_0": self.stream_in()})

    def residual(self):
        if self.is_2023:  # that library has no fork and no adder
            return
        self.add("fork", {"data_in_0": self.stream_in()}, "df_split", results=2)
        bypass = self.stream_in(from_result="data_out_1")
        self.relu()
        self.add("add", {"data_in_0": self.stream_in(), "data_in_1": bypass}, "fixed_adder")
        # The relu is only wires, which would hang beside a FIFO.
        self.nodes[-1]["hardware"]["interface"] = {
            f"data_in_{i}": {"fifo_depth": 4} for i in (0, 1)
        }


def change_shape(rng, node):
    entries = [*node["common"]["args"].values(), *node["common"]["results"].values()]
    tensors = [entry for entry in entries if isinstance(entry, dict)]
    rng.choice(tensors)["shape"][rng.randrange(2)] *= rng.choice((2, 5))


def change_precision(rng, node):
    node["common"]["args"]["data_in_0"]["precision"][rng.randrange(2)] += 1


def change_type(_, node):
    node["common"]["args"]["data_in_0"].update(type="float", precision=[32])


def change_parameter(rng, node):
    parameters = node["hardware"]["verilog_parameters"]
    name = rng.choice(sorted(parameters))
    parameters[name] = parameters[name] * 2 or 1


def change_producer(rng, node):
    node["common"]["args"]["data_in_0"]["from"] = rng.choice(("nowhere", node["name"]))


def drop_field(rng, node):
    del node["common"]["results"]["data_out_0"][rng.choice(("type", "precision", "shape"))]


def drop_module(_, node):
    del node["hardware"]["module"]


FAULTS = (
    change_shape,
    change_precision,
    change_type,
    change_parameter,
    change_producer,
    drop_field,
    drop_module,
)
