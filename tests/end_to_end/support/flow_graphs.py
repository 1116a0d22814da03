"""Graphs of streams, for the tests of deadlocks, depths and simulation."""

import json
import math
from dataclasses import dataclass

from support.harness import GateTest, check, hwgate


@dataclass(frozen=True)
class Stream:
    node: str
    port: str
    shape: tuple
    lanes: int

    @property
    def beats(self):
        return math.prod(self.shape) // self.lanes

    @property
    def tensor(self):
        return {"type": "fixed", "precision": [8, 3], "shape": list(self.shape)}


class Design:
    """Each method adds a node, and returns the stream or streams that it gives."""

    def __init__(self):
        self.nodes, self.unread, self.prefix = {}, {}, ""

    def fresh(self, name, stem):
        return name or f"{self.prefix}{stem}{len(self.nodes)}"

    def source(self, shape, lanes=1):
        shape = (1, shape) if isinstance(shape, int) else shape
        stream = Stream(self.fresh(None, "x"), "data_out_0", shape, lanes)
        common = {"op": "placeholder", "results": {stream.port: stream.tensor}}
        self.nodes[stream.node] = {"name": stream.node, "common": common}
        return stream

    def add(self, op, inputs, forms, name=None, module=None, attributes=None, **hardware):
        """A form is the (shape, lanes) of a result. A module is one of MASE's library."""
        name = self.fresh(name, op)
        outputs = [Stream(name, f"data_out_{i}", *form) for i, form in enumerate(forms)]
        args = {f"data_in_{i}": stream for i, stream in enumerate(inputs)}
        ports = {**args, **{stream.port: stream for stream in outputs}}
        if module:
            lanes = {f"{port.upper()}_PARALLELISM_DIM_0": s.lanes for port, s in ports.items()}
            hardware.update(toolchain="INTERNAL_RTL", module=module, verilog_parameters=lanes)
        else:
            lanes = {port: {"lanes": stream.lanes} for port, stream in ports.items()}
            hardware.update(toolchain="EXTERNAL_RTL", module=f"own_{op}", interface=lanes)
        described = {
            port: {"from": stream.node, "from_result": stream.port, **stream.tensor}
            for port, stream in args.items()
        }
        common = {
            "op": op,
            "args": {**described, **(attributes or {})},
            "results": {stream.port: stream.tensor for stream in outputs},
        }
        self.nodes[name] = {"name": name, "common": common, "hardware": hardware}
        for stream in inputs:
            self.unread.pop(stream, None)
        self.unread.update(dict.fromkeys(outputs))
        return outputs

    def unary(self, op, stream, shape=None, lanes=None, **rest):
        return self.add(op, [stream], [(shape or stream.shape, lanes or stream.lanes)], **rest)[0]

    def block(self, stream, shape=None, lanes=None, name=None, **schedule):
        return self.add(
            "custom",
            [stream],
            [(shape or stream.shape, lanes or stream.lanes)],
            name,
            stream=schedule,
        )[0]

    def linear(self, stream, outputs, name=None):
        """MASE's."""
        rows, inputs = stream.shape
        weight = {**stream.tensor, "shape": [outputs, inputs]}
        result = self.unary(
            "linear",
            stream,
            (rows, outputs),
            1,
            name=name,
            module="fixed_linear",
            attributes={"weight": weight},
        )
        hardware = self.nodes[result.node]["hardware"]
        hardware["verilog_parameters"]["HAS_BIAS"] = 0
        hardware["interface"] = {"weight": {"storage": "BRAM"}}
        return result

    def batch_norm(self, stream):
        """MASE's, which holds from 1 to 33 beats."""
        result = self.unary("batch_norm", stream, module="norm")
        self.nodes[result.node]["hardware"]["verilog_parameters"]["NORM_TYPE"] = "BATCH_NORM"
        return result

    def fork(self, stream, name=None):
        """MASE's, which is only wires."""
        return self.add("fork", [stream], [(stream.shape, stream.lanes)] * 2, name, "df_split")

    def copy(self, stream, ways, name=None, **schedule):
        """A user's fork, with a register."""
        forms = [(stream.shape, stream.lanes)] * ways
        return self.add("custom", [stream], forms, name, stream=schedule)

    def join(self, *streams, name=None, **schedule):
        form = (streams[0].shape, streams[0].lanes)
        return self.add("custom", streams, [form], name, stream=schedule)[0]

    def eager_join(self, *streams, name=None, **schedule):
        """It takes beats on each input, whatever the others do."""
        inputs = {f"data_in_{i}": {} for i in range(len(streams))}
        return self.join(*streams, name=name, inputs=inputs, **schedule)

    def deepen(self, node, port, depth):
        interface = self.nodes[node]["hardware"].setdefault("interface", {})
        interface.setdefault(port, {})["fifo_depth"] = depth

    def feed_back(self, stream, node, port, initial, depth):
        """Makes an arg read the stream, with so many beats waiting on it."""
        arg = self.nodes[node]["common"]["args"][port]
        arg.update({"from": stream.node, "from_result": stream.port})
        self.deepen(node, port, depth)
        self.nodes[node]["hardware"]["interface"][port]["initial_beats"] = initial
        self.unread.pop(stream, None)

    def apply(self, edges, key):
        for edge in edges:
            if edge["to"] in self.nodes:
                self.deepen(edge["to"], edge["to_port"], edge[key])

    def text(self):
        """The streams that nothing reads are the outputs."""
        args = {
            f"data_in_{i}": {"from": stream.node, "from_result": stream.port}
            for i, stream in enumerate(self.unread)
        }
        output = {"name": "out", "common": {"op": "output", "args": args}}
        return json.dumps({"version": 1, "nodes": [*self.nodes.values(), output]})


class StreamTest(GateTest):
    def saved(self, design):
        return self.write("graph.json", design.text())

    def check(self, design):
        return check("--no-rtl", self.saved(design))

    def sizing(self, design):
        outcome = hwgate("fifo", "--format", "json", self.saved(design))
        sizing = json.loads(outcome.stdout)
        fails = sizing["verdict"] in ("hangs", "not-known")
        self.assertEqual((outcome.status, outcome.stderr), (int(fails), ""))
        return sizing

    def simulate(self, design, *options, **rest):
        return hwgate("sim", "--format", "json", *options, self.saved(design), **rest)
