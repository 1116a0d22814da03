"""Writes small TFLite and Circle files with the standard library.

A table is a dict from field id to value. A value is bytes for a scalar, a str, a Vector, a list of
tables or a table. The functions below build those, so a test can change one before `encode`.
"""

import struct
from dataclasses import dataclass

FLOAT32, FLOAT16, INT32, UINT8, INT64, STRING, BOOL, INT16, COMPLEX64, INT8 = range(10)
SAME, VALID = 0, 1
_PACKING = {FLOAT32: "f", INT32: "i", UINT8: "B", INT64: "q", BOOL: "?", INT16: "h", INT8: "b"}
BUILTINS = {
    "ADD": 0,
    "CONCATENATION": 2,
    "CONV_2D": 3,
    "FULLY_CONNECTED": 9,
    "MAX_POOL_2D": 17,
    "RELU": 19,
    "RESHAPE": 22,
    "CUSTOM": 32,
    "SPLIT": 49,
    "LESS": 58,
    "IF": 118,
    "WHILE": 119,
    "GELU": 150,
    "INSTANCE_NORM": -2,
}


@dataclass
class Vector:
    packing: str
    items: list


def i8(number):
    return struct.pack("<b", number)


def i32(number):
    return struct.pack("<i", number)


def _append(out, value):
    """Writes the value, and after it all that it refers to. Returns where it starts."""
    out += bytes(-len(out) % 4)
    start, references = len(out), []
    if isinstance(value, str):
        text = value.encode(errors="surrogateescape")
        out += i32(len(text)) + text + b"\0"
    elif isinstance(value, Vector):
        out += struct.pack(f"<i{len(value.items)}{value.packing}", len(value.items), *value.items)
    elif isinstance(value, list):
        references = [(start + 4 + 4 * i, item) for i, item in enumerate(value)]
        out += i32(len(value)) + bytes(4 * len(value))
    else:
        offsets, body = [0] * (max(value, default=0) // 2 * 2 + 2), b""
        start += 4 + 2 * len(offsets)
        for field, item in value.items():
            offsets[field] = 4 + len(body)
            if not isinstance(item, bytes):
                references.append((start + offsets[field], item))
            body += (item if isinstance(item, bytes) else b"").ljust(4, b"\0")
        vtable = struct.pack(f"<{2 + len(offsets)}H", 4 + 2 * len(offsets), 4 + len(body), *offsets)
        out += vtable + i32(len(vtable)) + body
    for at, item in references:
        out[at : at + 4] = i32(_append(out, item) - at)
    return start


def encode(root, identifier="TFL3"):
    out = bytearray(bytes(4) + identifier.encode())
    out[:4] = i32(_append(out, root))
    return bytes(out)


def tensor(name, shape, element=FLOAT32, values=None, signature=None, quantisation=None):
    """quantisation is (scales, zero points). `model` moves the values into a buffer."""
    table = {0: Vector("i", shape), 1: i8(element), 3: name, 8: i8(1)}
    if values is not None:
        table["data"] = struct.pack(f"<{len(values)}{_PACKING[element]}", *values)
    if signature is not None:
        table[7] = Vector("i", signature)
    if quantisation:
        table[4] = {2: Vector("f", quantisation[0]), 3: Vector("q", quantisation[1])}
    return table


def operator(name, inputs, outputs, tag=0, options=()):
    """A name that is no builtin's is a custom operator's. Options are integers, by field id."""
    table = {"name": name, 1: Vector("i", inputs), 2: Vector("i", outputs)}
    if tag:
        table |= {3: bytes([tag]), 4: {i: i32(number) for i, number in enumerate(options)}}
    return table


def subgraph(tensors, operators, inputs, outputs, name=""):
    return {0: tensors, 1: Vector("i", inputs), 2: Vector("i", outputs), 3: operators, 4: name}


def _opcode(name):
    code = BUILTINS.get(name, BUILTINS["CUSTOM"])
    return {0: i8(min(code, 127)), 3: i32(code), **({} if name in BUILTINS else {1: name})}


def model(*subgraphs):
    """The root table. It takes over the subgraphs' tables, and fills in their indices."""
    opcodes, buffers = [], [{}]
    for each in subgraphs:
        for table in each[0]:
            if "data" in table:
                table[2] = i32(len(buffers))
                buffers.append({0: Vector("B", table.pop("data"))})
        for table in each[3]:
            table[0] = i32(len(opcodes))
            opcodes.append(_opcode(table.pop("name")))
    return {0: i32(3), 1: opcodes, 2: list(subgraphs), 4: buffers}
