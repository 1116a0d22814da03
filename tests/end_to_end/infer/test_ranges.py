"""Value ranges: small random networks are evaluated on every input, against hwgate's bounds."""

import itertools
import json
import math
import random
import re
from fractions import Fraction

from support.harness import GateTest, check, hwgate
from support.hls4ml_models import Model

HALF = Fraction(1, 2)
ROUNDINGS = {
    "TRN": math.floor,
    "TRN_ZERO": math.trunc,
    "RND": lambda v: math.floor(v + HALF),
    "RND_MIN_INF": lambda v: math.ceil(v - HALF),
    "RND_ZERO": lambda v: math.ceil(v - HALF) if v > 0 else math.floor(v + HALF),
    "RND_INF": lambda v: math.floor(v + HALF) if v > 0 else math.ceil(v - HALF),
    "RND_CONV": round,
}
MERGES = {
    "Add": lambda a, b: a + b,
    "Subtract": lambda a, b: a - b,
    "Multiply": lambda a, b: a * b,
    "Average": lambda a, b: (a + b) / 2,
    "Maximum": max,
    "Minimum": min,
}


class Type:
    def __init__(self, rng):
        self.width, self.fraction = rng.randint(4, 9), rng.randint(1, 4)
        self.signed = rng.random() < 0.85
        self.rounding = rng.choice(list(ROUNDINGS))
        self.overflow = rng.choice(["WRAP", "WRAP", "WRAP", "SAT", "SAT_SYM", "SAT_ZERO"])
        sign, integer = "" if self.signed else "u", self.width - self.fraction
        self.text = f"{sign}fixed<{self.width},{integer},{self.rounding},{self.overflow}>"
        self.low = -(2 ** (self.width - 1)) if self.signed else 0
        self.high = self.low + 2**self.width - 1
        self.has_wrapped = False

    def __call__(self, value):
        steps = ROUNDINGS[self.rounding](value * 2**self.fraction)
        low = -self.high if self.overflow == "SAT_SYM" and self.signed else self.low
        if not low <= steps <= self.high:
            self.has_wrapped |= self.overflow == "WRAP"
            wrapped = (steps - low) % 2**self.width + low
            clipped = min(max(steps, low), self.high)
            steps = {"WRAP": wrapped, "SAT_ZERO": 0}.get(self.overflow, clipped)
        return Fraction(steps, 2**self.fraction)

    def total(self, terms):
        """With wrapping, only the whole sum has to fit."""
        if self.overflow == "WRAP":
            scale = 2**self.fraction
            return self(Fraction(sum(ROUNDINGS[self.rounding](t * scale) for t in terms), scale))
        total = 0
        for term in terms:
            total = self(total + self(term))
        return total


class Networks:
    """Many in one model. `values` has each tensor for every input of its network."""

    def __init__(self, seed, count):
        self.rng, self.model, self.values, self.types = random.Random(seed), Model(), {}, {}
        for network in range(count):
            x = self.model.input([3], "fixed<2,1>", f"x{network}")
            self.values[x] = list(itertools.product([-1, -HALF, 0, HALF], repeat=3))
            tensors = [x]
            for _ in range(4):
                name, result = f"n{len(self.values)}", Type(self.rng)
                self.types[name] = [result]
                add = self.rng.choice(
                    [self.dense] * 3 + [self.relu, self.scale, self.merge, self.cat, self.pool]
                )
                exact = add(name, tensors[-1], tensors, result.text)
                self.values[name] = [[result(value) for value in row] for row in exact]
                tensors.append(name)

    def constants(self, count):
        return [Fraction(self.rng.randint(-12, 12), 4) for _ in range(count)]

    def accumulator(self, name):
        self.types[name].append(Type(self.rng))
        return self.types[name][-1]

    def dense(self, name, x, _, result):
        rows = [self.constants(3) for _ in self.values[x][0]]
        biases, accumulator = self.constants(3), self.accumulator(name)
        self.model.dense(x, rows, name, biases=biases, result=result, accum_t=accumulator.text)
        return [
            [
                accumulator.total(
                    [bias, *(v * row[o] for v, row in zip(vector, rows, strict=True))]
                )
                for o, bias in enumerate(biases)
            ]
            for vector in self.values[x]
        ]

    def relu(self, name, x, _, result):
        slope = self.rng.choice([0, 0.25, -0.5])
        more = {"activation": "LeakyReLU", "activ_param": slope, "param_t": "fixed<8,2>"}
        self.model.add("ParametrizedActivation", name, [x], self.model.shapes[x], result, **more)
        return [[v if v > 0 else v * Fraction(slope) for v in row] for row in self.values[x]]

    def scale(self, name, x, _, result):
        shape = self.model.shapes[x]
        scales, biases = self.constants(shape[0]), self.constants(shape[0])
        more = {"scale": (scales, shape, "fixed<8,4>"), "bias": (biases, shape, "fixed<8,4>")}
        self.model.add("BatchNormalization", name, [x], shape, result, **more)
        return [
            [v * s + b for v, s, b in zip(row, scales, biases, strict=True)]
            for row in self.values[x]
        ]

    def merge(self, name, x, tensors, result):
        shape, op = self.model.shapes[x], self.rng.choice(list(MERGES))
        y = self.rng.choice([t for t in tensors if self.model.shapes[t] == shape])
        self.model.add("Merge", name, [x, y], shape, result, op=op)
        return [
            list(map(MERGES[op], a, b)) for a, b in zip(self.values[x], self.values[y], strict=True)
        ]

    def cat(self, name, x, tensors, result):
        y = self.rng.choice(tensors)
        shape = [self.model.shapes[x][0] + self.model.shapes[y][0]]
        self.model.add("Concatenate", name, [x, y], shape, result, axis=-1)
        return [[*a, *b] for a, b in zip(self.values[x], self.values[y], strict=True)]

    def pool(self, name, x, _, result):
        count, accumulator = self.model.shapes[x][0], self.accumulator(name)
        column = self.model.add("Reshape", f"{name}_column", [x], [count, 1], alias=True)
        op, step = self.rng.choice(["Max", "Average"]), Fraction(1, 2**accumulator.fraction)
        self.model.add(
            "GlobalPooling1D", name, [column], [1], result, pool_op=op, accum_t=accumulator.text
        )
        if op == "Max":
            return [[accumulator(max(row))] for row in self.values[x]]
        return [
            [math.trunc(accumulator.total(row) / count / step) * step] for row in self.values[x]
        ]


def page_facts(path):
    page = hwgate("report", path, "-o", path.with_suffix(".html"))
    assert page.status < 2, page.stderr
    text = path.with_suffix(".html").read_text(encoding="utf-8")
    data, _ = json.JSONDecoder().raw_decode(text, re.search(r'\{\s*"file"', text).start())
    return {node["name"]: dict(node["facts"]) for node in data["nodes"] if node["facts"]}


class Properties(GateTest):
    def test_bounds_are_sound_and_errors_are_reached(self):
        networks = Networks(seed=17, count=40)
        path = self.write("model.fml", networks.model.content())
        facts, outcome = page_facts(path), check(path)
        flagged = {n[0]: s for s, rule, n in outcome.brief if rule == "accumulator-overflow"}
        held_off = outcome.unchecked_nodes("ranges")
        exact = 0
        for name, types in networks.types.items():
            wraps = any(each.has_wrapped for each in types)
            self.assertTrue(name in flagged or name in held_off or not wraps, name)
            self.assertTrue(wraps or flagged.get(name) != "error", name)
            bounds = re.match(r"(\S+) to (\S+):", facts[name]["result range"]).groups()
            low, high = map(Fraction, bounds)
            values = [value for row in networks.values[name] for value in row]
            self.assertTrue(low <= min(values) and max(values) <= high, name)
            exact += (low, high) == (min(values), max(values))
        self.assertGreater(exact, 40)
        self.assertGreater(list(flagged.values()).count("error"), 5)


def tensor(shape, precision=(8, 4), **more):
    return {"type": "fixed", "precision": precision, "shape": shape, **more}


def graph(source, *layers):
    """Each layer is (operator, args, result), and reads the one before."""
    nodes = [{"name": "x", "common": {"op": "placeholder", "results": {"data_out_0": source}}}]
    for op, args, result in layers:
        args = {"data_in_0": {"from": nodes[-1]["name"]}, **args}
        common = {"op": op, "args": args, "results": {"data_out_0": result}}
        nodes.append(
            {"name": f"{op}_{len(nodes)}", "common": common, "hardware": {"module": "mine"}}
        )
    return json.dumps({"version": 1, "nodes": nodes, "outputs": [nodes[-1]["name"]]})


class NativeGraphs(GateTest):
    def check(self, *args):
        return check("--no-rtl", self.write("graph.json", graph(*args)))

    def test_real_weights_and_a_stated_range(self):
        weight = {"weight": tensor([1, 2], data=[1.5, -1])}
        fc = ("linear", weight, tensor([1, 1]))
        text = (
            "run from -19.9375 to 19.9375, which its type fixed<8,4> cannot hold\nuse fixed<10,4>"
        )
        self.assert_only(self.check(tensor([1, 2]), fc), "accumulator-overflow", "linear_1", text)
        self.assert_clean(self.check(tensor([1, 2], range=[-3, 3]), fc))
        clipping = ("linear", weight | {"overflow": "saturate"}, tensor([1, 1]))
        self.assert_clean(self.check(tensor([1, 2]), clipping))

    def test_fix_widens_the_result(self):
        fc = ("linear", {"weight": tensor([1, 2], data=[1.5, -1])}, tensor([1, 1]))
        path = self.write("graph.json", graph(tensor([1, 2]), fc))
        self.assertEqual(hwgate("fix", "--no-rtl", "--in-place", path).status, 0)
        results = json.loads(path.read_text())["nodes"][1]["common"]["results"]
        self.assertEqual(results["data_out_0"]["precision"], [10, 4])

    def test_past_the_first_sum_an_overflow_is_a_warning(self):
        twice = ("linear", {"weight": tensor([2, 1], data=[1, 1])}, tensor([1, 2]))
        difference = ("linear", {"weight": tensor([1, 2], data=[1, -1])}, tensor([1, 1]))
        outcome = self.check(tensor([1, 1]), twice, difference)
        self.assert_only(outcome, "accumulator-overflow", "linear_2", "may run", "warning")

    def test_channels_come_first_in_an_image(self):
        conv = ("conv2d", {"weight": tensor([2, 1, 1, 1], data=[-1, 1])}, tensor([1, 2, 2, 2]))
        relu, flat = ("relu", {}, tensor([1, 2, 2, 2])), ("reshape", {}, tensor([1, 8]))
        fc = ("linear", {"weight": tensor([1, 8], data=[7] * 4 + [1] * 4)}, tensor([1, 1]))
        outcome = self.check(tensor([1, 1, 2, 2], range=[0, 1]), conv, relu, flat, fc)
        self.assert_only(outcome, "constant-channels", "relu_2", "1 of 2 channels", "note")
        facts = page_facts(self.folder / "graph.json")
        self.assertEqual(facts["linear_4"]["result range"], "0 to 4: needs 7 bits, 1 spare")

    def test_what_a_stated_range_cannot_pass_is_unchecked(self):
        outcome = self.check(tensor([1, 2], range=[0, 1]), ("custom", {}, tensor([1, 2])))
        self.assertEqual(outcome.unchecked_nodes("ranges"), ["custom_1"])

    def test_bad_ranges(self):
        relu = ("relu", {}, tensor([1, 2]))
        self.assert_only(self.check(tensor([1, 2], range=[1, 0]), relu), "invalid-field", "x")
        outcome = self.check(tensor([1, 2]), ("relu", {}, tensor([1, 2], range=[0, 1])))
        self.assert_only(outcome, "invalid-field", "relu_1", "placeholder")
        path = self.write("graph.json", graph(tensor([1, 2]), relu))
        for text, cause in ("x=1", "x=0,1"), ("x=a,b", "x=0,1"), ("y=0,1", "no input named 'y'"):
            self.assert_refused(hwgate("check", path, "--input-range", text), cause)
        self.write("hwgate.yaml", "version: 1\ninput_ranges: {x: 3}\n")
        self.assert_refused(hwgate("check", path), "hwgate.yaml:2", "two numbers")
