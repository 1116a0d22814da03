"""Writes small ONNX files with the standard library. Each function returns one message's bytes."""

import struct

FLOAT, INT8, INT32, INT64, BOOL, FLOAT16, DOUBLE = 1, 3, 6, 7, 9, 10, 11
_PACKING = {FLOAT: "f", INT8: "b", INT32: "i", INT64: "q", BOOL: "?", FLOAT16: "e", DOUBLE: "d"}


class Graph(bytes):
    pass


class Tensor(bytes):
    pass


def varint(number):
    number &= 2**64 - 1
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes([*out, number])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def fields(number, values):
    return b"".join(field(number, value) for value in values)


def tensor(name, dims, values, element=FLOAT):
    raw = struct.pack(f"<{len(values)}{_PACKING[element]}", *values)
    return Tensor(fields(1, dims) + field(2, element) + field(8, name) + field(9, raw))


def value_info(name, dims=None, element=FLOAT):
    """A dimension is a number or a symbol. With no dims, even the rank is unknown."""
    sizes = [field(2 if isinstance(dim, str) else 1, dim) for dim in dims or []]
    shape = b"" if dims is None else field(2, fields(1, sizes))
    return field(1, name) + field(2, field(1, field(1, element) + shape))


def attribute(name, value):
    is_list = isinstance(value, (list, tuple))
    sample = (value[0] if value else 0) if is_list else value
    kinds = [float, int, str, Tensor, Graph]
    kind = next(k for k, of in enumerate(kinds, 1) if isinstance(sample, of)) + 5 * is_list
    return field(1, name) + fields(kind + 1, value if is_list else [value]) + field(20, kind)


def node(op_type, inputs, outputs, name="", domain="", **attributes):
    return (
        fields(1, inputs)
        + fields(2, outputs)
        + field(3, name)
        + field(4, op_type)
        + fields(5, [attribute(*item) for item in attributes.items()])
        + field(7, domain)
    )


def graph(nodes, inputs, outputs, initializers=(), value_infos=(), datatypes=None):
    annotations = [
        field(1, name) + field(2, field(1, "finn_datatype") + field(2, datatype))
        for name, datatype in (datatypes or {}).items()
    ]
    return Graph(
        fields(1, nodes)
        + field(2, "graph")
        + fields(5, initializers)
        + fields(11, inputs)
        + fields(12, outputs)
        + fields(13, value_infos)
        + fields(14, annotations)
    )


def model(main, opset=13, metadata=None):
    entries = [field(1, key) + field(2, value) for key, value in (metadata or {}).items()]
    return field(1, 8) + field(7, main) + field(8, field(2, opset)) + fields(14, entries)
