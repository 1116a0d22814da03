"""Small models for the tests, as native graphs and as FX dumps.

A tensor is written `f32[2,?]`, or `f32?` if its rank is unknown. `=[1,2]` after it makes it a
constant, `@0.5:3` gives its scale and zero point, and `-` is an operand that is left out.
"""

import json
import re
from collections import defaultdict

from support.harness import check

SHORT_TYPES = {"f": "float", "i": "int", "u": "uint", "bf": "bfloat"}
TENSOR = re.compile(r"(\w+|\?)(\[.*?\]|\?)(?:@(.+?):([^=]+))?(?:=(.+))?")
ABSENT = object()


def literal(text):
    return json.loads(text.replace("?", '"?"'))


def tensor(text):
    if text == "?":
        return text
    kind, shape, scale, zero_point, data = TENSOR.fullmatch(text).groups()
    kind = re.sub(r"^(bf|[fiu])(?=\d)", lambda short: SHORT_TYPES[short[1]], kind)
    fields = {"type": kind, "shape": literal(shape)}
    if scale:
        fields["quantisation"] = {"scale": literal(scale), "zero_point": literal(zero_point)}
    if data:
        fields["data"] = literal(data)
    return fields


def node(name, op, reads=(), gives=(), **attributes):
    args = {f"data_in_{i}": source and {"from": source} for i, source in enumerate(reads)}
    results = {f"data_out_{i}": tensor(text) for i, text in enumerate(gives)}
    return {"name": name, "common": {"op": op, "args": args | attributes, "results": results}}


def source(name, text, /, **details):
    made = node(name, "constant" if "=" in text else "placeholder", gives=[text])
    made["common"]["results"]["data_out_0"].update(details)
    return made


def graph(*nodes, **keys):
    """Its output is the last node's, unless the keys say otherwise."""
    return {"version": 1, "outputs": [nodes[-1]["name"]], **keys, "nodes": list(nodes)}


def one(line, **attributes):
    """A graph of the one operator in `relu f32[2] -> f32[2]`, as the node 'y'."""
    operands, results = line.split("->")
    op, *operands = operands.split()
    names = [None if text == "-" else f"x{i}" for i, text in enumerate(operands)]
    sources = [source(name, text) for name, text in zip(names, operands, strict=True) if name]
    made = node("y", op, names, results.split(), **attributes)
    return graph(*sources, made, outputs=["y" if results.split() else "x0"])


def subgraph(name, signature):
    """Has the inputs and outputs in `f32[2] -> bool[]`, with a custom block between them."""
    inputs, outputs = (side.split() for side in signature.split("->"))
    names = [f"x{i}" for i in range(len(inputs))]
    return {
        "name": name,
        "outputs": [{"from": "block", "from_result": i} for i in range(len(outputs))],
        "nodes": [*map(source, names, inputs), node("block", "custom", names, outputs)],
    }


def calling(line, signatures, **attributes):
    """As one(), with a subgraph under each attribute in signatures."""
    made = one(line, **{key: key for key in signatures} | attributes)
    return made | {"subgraphs": [subgraph(*pair) for pair in signatures.items()]}


def present(fields):
    return {key: value for key, value in fields.items() if value is not ABSENT}


def fx_reference(name):
    return {"is_node": True, "name": name}


def fx_node(called, code, **fields):
    """A node with a result of float32 [2, 4]. A field that is ABSENT is left out."""
    usual = {"name": called, "op_code": code, "target": called, "args": [], "kwargs": {}}
    return present(
        usual | {"dtype": "torch.float32", "shape": "[2, 4]", "stride": "[4, 1]"} | fields
    )


def fx_dump(*nodes, outputs=("y",), weights=None):
    references = [fx_reference(name) for name in outputs]
    end = {"name": "end", "op_code": "output", "target": "output", "args": references, "kwargs": {}}
    return {
        "modules": {},
        "weights": weights or {},
        "nodes": [*nodes, end][: len(nodes) + bool(outputs)],
    }


def findings_of(test, models, *options):
    """The findings of each model, from one run in the test's folder."""
    names = [f"{index}.model" for index in range(len(models))]
    for name, model in zip(names, models, strict=True):
        test.write(name, model if isinstance(model, bytes) else json.dumps(model))
    outcome = check(*options, *names, cwd=test.folder)
    test.assertEqual((outcome.stderr, outcome.status in (0, 1)), ("", True))
    by_file = defaultdict(list)
    for finding in outcome.findings:
        by_file[finding["file"]].append(finding)
    return [by_file[name] for name in names]
