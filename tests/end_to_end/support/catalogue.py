"""The checks of oxfuse (IR), onert (OP), luci (CF) and Glow (FX), each with the rule that makes it.

A row is: the entries, the rule, words of the finding, a model that fails and one that passes.
A rule named for a profile is run under it, and the model that fails must be clean without it.
A model is a graph, a dump, the bytes of a file, or a line for model_writer.one; `both` writes the
two at once, as `<failing|passing>`.
"""

import re
from typing import NamedTuple

from support import tflite_writer as tflite
from support.model_writer import (
    ABSENT,
    calling,
    fx_dump,
    fx_node,
    fx_reference,
    graph,
    node,
    one,
    source,
)

NUMBERED = {"IR": 14, "OP": 72, "CF": 19, "FX": 28}
NEIGHBOURING = {"IR": 9, "OP": 17, "CF": 5, "FX": 5}
ENTRIES = [f"{part}-{n:02}" for part, last in NUMBERED.items() for n in range(1, last + 1)] + [
    f"{part}-S{n}" for part, last in NEIGHBOURING.items() for n in range(1, last + 1)
]


class Row(NamedTuple):
    entries: str
    rule: str
    words: str
    failing: object
    passing: object
    profile: str = ""


class Either(NamedTuple):
    failing: object
    passing: object


def both(make, *args, **keys):
    """Calls make for the failing and for the passing side of each Either or <a|b>."""

    def pick(value, side):
        if isinstance(value, str):
            return re.sub(r"<(.*?)\|(.*?)(?<!-)>", lambda choice: choice[side + 1], value)
        return value[side] if isinstance(value, Either) else value

    return [
        make(*(pick(v, side) for v in args), **{k: pick(v, side) for k, v in keys.items()})
        for side in (0, 1)
    ]


def row(entries, rule, words, make, *args, profile="", **keys):
    if rule.endswith("-restriction"):
        profile = rule.split("-")[0]
    return Row(entries, rule, words, *both(make, *args, **keys), profile)


def op(entries, rule, words, line, **attributes):
    """One row for each operator in a line such as `A,B f32[2] -> f32[2]`."""
    names, rest = line.split(" ", 1)
    prefix = "tflite." if entries.startswith("OP") else ""
    return [
        row(entries, rule, words, one, f"{prefix}{name} {rest}", **attributes)
        for name in names.split(",")
    ]


def chain(first="x", second="y", reads="x", shape="f32[2]", **keys):
    return graph(source(first, shape), node(second, "relu", [reads], [shape]), **keys)


def pair(shape="f32[2]", names=("a", "b"), **keys):
    return graph(source("a", shape, name=names[0]), source("b", shape, name=names[1]), **keys)


def backwards(is_backwards):
    made = chain()
    return made | {"nodes": made["nodes"][:: -1 if is_backwards else 1]}


def alone(text, **keys):
    return graph(source("y", text), **keys)


def several(count, text):
    return graph(*(source(f"x{i}", text) for i in range(count)))


def call(callee):
    return calling(f"call f32[2] -> {callee.split('->')[1]}", {"callee": callee})


def branch(then="f32[2] -> f32[2]", other="f32[2] -> f32[2]", line="bool[] f32[2] -> ?", **keys):
    return calling(f"tflite.IF {line}", {"then": then, "else": other}, **keys)


def loop(test="f32[2] -> bool[]", does="f32[2] -> f32[2]", line="f32[2] -> ?", **keys):
    return calling(f"tflite.WHILE {line}", {"condition": test, "body": does}, **keys)


def tflite_file(subgraphs=1, signature=None):
    tensors = [tflite.tensor("x", [2, 3], signature=signature)]
    return tflite.encode(tflite.model(*[tflite.subgraph(tensors, [], [0], [0])] * subgraphs))


X, BUFFER = fx_reference("x"), "fba_ops.fba_alloc_activation"
VIEW = {"is_tensor_view": True, "alloc": "memory", "offset": "[0, 0]", "shape": "[2, 4]"}
VIEW["stride"] = "[4, 1]"
QUANTISED = {"dtype": "torch.quint8", "q_scale": 0.5, "q_zero_point": 3}
TWO = {"dtype": ["torch.float32"] * 2, "shape": ["[2, 4]"] * 2, "stride": ["[4, 1]"] * 2}
WEIGHT = {"dtype": "torch.float32", "shape": "[2, 4]", "stride": "[4, 1]"}


def fx_input(**fields):
    return fx_dump(fx_node("y", "placeholder", **fields))


def fx_quantised(**fields):
    return fx_input(**QUANTISED | fields)


def fx_call(*before, outputs=("y",), **fields):
    called = fx_node("y", "call_function", **{"target": "torch.relu", "args": [X]} | fields)
    return fx_dump(fx_node("x", "placeholder"), *before, called, outputs=outputs)


def fx_reading(operand):
    return fx_call(args=[operand])


def fx_writing(views, target=BUFFER, **fields):
    memory = fx_node("memory", "call_function", target=target)
    kwargs = {} if views is ABSENT else {"out_memref": views}
    return fx_call(memory, kwargs=kwargs, **fields)


def fx_view(**fields):
    return fx_writing({k: v for k, v in (VIEW | fields).items() if v is not ABSENT})


def fx_two(views=ABSENT, **fields):
    return fx_writing(views, **TWO | fields, op_code="call_module", parameters={})


def fx_slice(**kwargs):
    return fx_call(target="acc_ops.slice_tensor", args=[], kwargs={"input": X, **kwargs})


def fx_pool(**kwargs):
    image = {"shape": "[1, 1, 4, 4]", "stride": "[16, 16, 4, 1]"}
    kwargs = {"input": X, "kernel_size": 1, "stride": 1, "padding": 0} | kwargs
    called = fx_node("y", "call_function", target="acc_ops.max_pool2d", kwargs=kwargs, **image)
    return fx_dump(fx_node("x", "placeholder", **image), called)


def fx_module(ph_type):
    """Calls a module with one operand, so that it matters what counts as an input there."""
    inner = fx_dump(fx_node("y", "placeholder"), fx_node("z", "placeholder", ph_type=ph_type))
    bare = dict.fromkeys(WEIGHT, ABSENT)
    return fx_call(op_code="call_module", target="inner", **bare) | {"modules": {"inner": inner}}


def fx_output_buffer(ph_type):
    return fx_dump(fx_node("y", "placeholder", ph_type=ph_type), outputs=())


def fx_weights(first="w", target="w"):
    nodes = (fx_node(first, "get_attr", target="w"), fx_node("y", "get_attr", target=target))
    return fx_dump(*nodes, weights={"w": WEIGHT})


def fx_reshape_by(target):
    """oxfuse wants a reshape's shape to be a constant, so it matters what counts as one."""
    code = "placeholder" if target == "s" else "get_attr" if target == "w" else "call_function"
    sizes = fx_node("s", code, target=target, dtype="torch.int64", shape="[2]", stride="[1]")
    return fx_call(sizes, target="torch.reshape", args=[X, fx_reference("s")])


def fx_read_twice(target):
    """Only a graph with buffers needs a destination for each result."""
    return fx_call(fx_node("memory", "call_function", target=target), outputs=("y", "y"))


E = Either
OPERAND, RESULT, ATTRIBUTE = "operand-type", "result-type", "invalid-attribute"
MISSING, INVALID, SIGNATURE = "missing-field", "invalid-field", "subgraph-signature"
OXFUSE, ONERT = "oxfuse-restriction", "onert-restriction"
LUCI, GLOW = "luci-restriction", "glow-restriction"
LIMIT, RESCALED = "limit-exceeded", "quantisation-mismatch"
IN0, IN1, IN2, OUT0 = "'data_in_0' of", "'data_in_1' of", "'data_in_2' of", "'data_out_0' of"
SAME = {"auto_pad": "SAME", "strides": [1, 1]}
CONV = "f32[1,4,4,2] f32[2,1,1,2] -> f32[1,4,4,2]"
DEPTHWISE = "f32[1,4,4,2] f32[1,1,1,2] -> f32[1,4,4,2]"
BLOCKS = "i32[2]=[2,2] i32[2,2]=[0,0,0,0]"
COMPARISONS = "EQUAL,NOT_EQUAL,GREATER,GREATER_EQUAL,LESS,LESS_EQUAL"
RELUS = "RELU,RELU6,RELU_N1_TO_1"
BINARY = "MINIMUM,MAXIMUM,FLOOR_DIV,FLOOR_MOD"
UNARY = "ABS,COS,EXP,LOG,NEG,ROUND,RSQRT,SIN,SQRT,SQUARE,ZEROS_LIKE,Erf"
PADS = "i32[1,2]=[1,1]"
SLICE = "i32[1]=[0] i32[1]=[2] i32[1]=[1]"


def attention(query="f32[1,1,8]", cos="f32[1,1,8]", sin="f32[1,1,8]", position="i64[1]"):
    weights, caches = "f32[8,8] " * 4, "f32? " * 3
    return one(f"tflite.ATTENTION {query} {weights} {cos} {sin} {caches} {position} -> ?")


def split(count, results):
    line = f"tflite.SPLIT i32[]=0 f32[?] -> {'? ' * results}"
    return one(line, count=count)


def split_many(count):
    """Under names of its own, since only so many results can have a number."""
    made = split(count, 0)
    made["outputs"] = [{"from": "y", "from_result": "part0"}]
    made["nodes"][-1]["common"]["results"] = {f"part{index}": "?" for index in range(count)}
    return made


# fmt: off
ROWS = [
    row("IR-01", "no-outputs", "no outputs", chain, outputs=E([], ["y"])),
    row("IR-01", OXFUSE, "no outputs", call, "f32[2] -> <|f32[2]>"),
    row("IR-02", "output-names", "2 names", chain, output_names=E(["a", "b"], ["a"])),
    row("IR-03", OXFUSE, "empty", alone, "f32<[2,0]|[]>"),
    row("IR-04", "duplicate-name", "'x'", chain, second="<x|X>"),
    row("IR-04", "duplicate-name", "'t'", pair, names=E("tt", "tT"), profile="oxfuse"),
    row("IR-05", "size-overflow", "63 bits", alone, "f32[4294967296,<4294967296|4>]=?"),
    row("IR-06", "constant-size", "holds 3", alone, "i32[2,2]=[1,2,3<|,4>]"),
    row("IR-06", "constant-size", "holds 4 bytes", alone, 'i32[4]={"bytes":<4|16>}'),
    row("IR-07", "forward-reference", "'x'", backwards, E(True, False)),
    row("IR-07", "cycle", "'y'", chain, reads="<y|x>"),
    row("IR-07", "dangling-input", "'z'", chain, reads="<z|x>"),
    *op("IR-08 IR-S7", "operand-shape", "columns", "matmul f32[2,3] f32[<4|3>,5] -> f32[2,5]"),
    *op("IR-09 IR-S5", "result-shape", "gives [2]", "relu,sigmoid f32[2] -> f32[<3|2>]"),
    *op("IR-09 IR-S5", RESULT, "float16", "relu,sigmoid f32[2] -> <f16|f32>[2]"),
    row("IR-10", "input-list", "does not list", pair, inputs=E(["a"], ["a", "b"])),
    row("IR-10", "input-list", "twice", pair, inputs=E(["a", "b", "a"], ["a", "b"])),
    row("IR-10", "input-list", "produces it", chain, inputs=E(["x", "y"], ["x"])),
    row("IR-10", OXFUSE, "listed after", pair, inputs=E(["b", "a"], ["a", "b"])),
    row("IR-11", "dangling-output", "'z'", chain, outputs=E(["z"], ["x", "y", "y"])),
    row("IR-12", LIMIT, "2 values", chain, limits=E({"values": 1}, {"values": 2})),
    row("IR-13", LIMIT, "is 268435456", alone, "f32[<268435457|268435456>]", profile="oxfuse"),
    row("IR-14", LIMIT, "'x2' brings", several, E(3, 2), "f32[268435456]", profile="oxfuse"),
    row("IR-S1", LIMIT, "is 8", alone, "f32[1,1,1,1,1,1,1,1<,1|>]", profile="oxfuse"),
    row("IR-S2", "size-overflow", "63 bits", alone, "f32[4294967296,<4294967296|4>]"),
    row("IR-S3", LIMIT, "bytes", chain, limits=E({"file_bytes": 100}, {"file_bytes": 10000})),
    *op("IR-S4", "operand-count", "takes 1", "relu,sigmoid f32[2] <f32[2]|> -> f32[2]"),
    *op("IR-S4", "operand-count", "takes 2", "add,mul,matmul f32[2,2] <|f32[2,2]> -> f32[2,2]"),
    *op("IR-S4", "operand-count", "0 data inputs", "reshape,permute <|f32[2]> -> f32[2]"),
    *op("IR-S6", "operand-shape", "must be 1", "add,mul f32[2,3] f32[<2|3>] -> f32[2,3]"),
    *op("IR-S6", "result-shape", "gives [2, 3]", "add,mul f32[2,1] f32[3] -> f32[2,<1|3>]"),
    *op("IR-S7", "result-shape", "gives [2, 5]", "matmul f32[2,3] f32[3,5] -> f32[<5,2|2,5>]"),
    *op("IR-S7", OXFUSE, "2 dimensions", "matmul f32[<7,|>2,3] f32[3,5] -> ?"),
    *op("IR-S8", ATTRIBUTE, "6 elements", "reshape f32[2,3] -> ?", shape=E([7], [6])),
    *op("IR-S8", "result-shape", "[3, 2]", "reshape f32[2,3] -> f32[<6|3,2>]", shape=[3, 2]),
    *op("IR-S9", ATTRIBUTE, "once", "permute f32[2,3] -> ?", perm=E([1, 1], [1, 0])),
    *op("IR-S9", "result-shape", "gives [3, 4, 2]", "permute f32[2,3,4] -> f32[<4,2,3|3,4,2>]",
        perm=[1, 2, 0]),

    *op("OP-01", OPERAND, "takes float32 or int32", "ADD_N <i8|i32>[2] <i8|i32>[2] -> ?"),
    *op("OP-02", OPERAND, IN1, "ADD_N f32[2] <i32|f32>[2] -> f32[2]"),
    *op("OP-02", RESULT, OUT0, "ADD_N f32[2] f32[2] -> <i32|f32>[2]"),
    *op("OP-03", OPERAND, IN0, "ARG_MAX,ARG_MIN <f64|bool>[2] i32[]=0 -> i32[]"),
    *op("OP-03", ONERT, IN0, "ARG_MAX,ARG_MIN <bool|u8>[2] i32[]=0 -> i32[]"),
    *op("OP-04", OPERAND, IN1, "ARG_MAX,ARG_MIN f32[2] <i16|i64>[]=0 -> i32[]"),
    *op("OP-05", RESULT, "gives int32 or int64", "ARG_MAX,ARG_MIN f32[2] i32[]=0 -> <f32|i64>[]"),
    *op("OP-06", RESULT, "'dtype'", "ARG_MAX,ARG_MIN f32[2] i32[]=0 -> i32[]",
        dtype="<int64|int32>"),
    *op("OP-07", ONERT, "a constant", "BATCH_MATMUL f32[1,1]<=[1]|> f32[1,1] -> ?"),
    *op("OP-07", ONERT, "a constant", "BATCH_MATMUL f32[1,1] f32[1,1]<=[1]|> -> ?"),
    *op("OP-08", OPERAND, IN0, "BATCH_MATMUL <i64|i16>[2,2] <i64|i16>[2,2] -> ?"),
    *op("OP-08", ONERT, IN0, "BATCH_MATMUL <u8|i8>[2,2] <u8|i8>[2,2] -> ?"),
    *op("OP-09", OPERAND, IN1, "BATCH_MATMUL i16[2,2] <f32|i8>[2,2] -> i16[2,2]"),
    *op("OP-09", ONERT, "int16", "BATCH_MATMUL <i16|f32>[2,2] i8[2,2] -> <i16|f32>[2,2]"),
    *op("OP-10", RESULT, OUT0, "BATCH_MATMUL i8[2,2] i8[2,2] -> <f32|i32>[2,2]"),
    *op("OP-10", ONERT, OUT0, "BATCH_MATMUL i8[2,2] i8[2,2] -> <i32|i8>[2,2]"),
    *op("OP-11", RESULT, OUT0, f"BATCH_TO_SPACE_ND f32[4,1,1,1] {BLOCKS} -> <i8|f32>[1,2,2,1]"),
    *op("OP-12", OPERAND, IN1, "ADD,SUB,MUL,DIV f32[2] <i32|f32>[2] -> f32[2]"),
    *op("OP-13", RESULT, OUT0, "ADD,SUB,MUL,DIV i8[2] i8[2] -> <f32|i8>[2]"),
    *op("OP-13", ONERT, OUT0, "MUL i16[2] i16[2] -> <i8|i16>[2]"),
    *op("OP-14", OPERAND, IN1, f"{COMPARISONS} f32[2] <i32|f32>[2] -> bool[2]"),
    *op("OP-15", RESULT, "gives bool", f"{COMPARISONS} f32[2] f32[2] -> <f32|bool>[2]"),
    *op("OP-16", OPERAND, IN1, "CONCATENATION f32[2] <i32|f32>[2] -> f32[4]"),
    *op("OP-16", RESULT, OUT0, "CONCATENATION f32[2] f32[2] -> <i32|f32>[4]"),
    *op("OP-17", RESCALED, "scale 2",
        "CONCATENATION <i8|u8>[2]@1:0 <i8|u8>[2]@2:0 -> <i8|u8>[4]@1:0"),
    *op("OP-17", RESCALED, "point 5", "CONCATENATION i8[2]@1:0 i8[2]@1:<5|0> -> i8[4]@1:0"),
    *op("OP-18", ATTRIBUTE, "'strides'", f"CONV_2D {CONV}", auto_pad="SAME",
        strides=E([1, 0], [1, 1])),
    *op("OP-18", ATTRIBUTE, "'strides'", f"CONV_2D {CONV}", auto_pad="SAME",
        strides=E([-1, 1], [1, 1])),
    *op("OP-19", ATTRIBUTE, "'dilations'", f"CONV_2D {CONV}", **SAME, dilations=E([0, 1], [2, 1])),
    *op("OP-20", RESULT, OUT0, "CONV_2D f32[1,4,4,2] i8[2,1,1,2] -> <i8|f32>[1,4,4,2]", **SAME),
    *op("OP-21", OPERAND, IN0, "DEPTH_TO_SPACE <bool|i64>[1,1,1,4] -> ?", blocksize=2),
    *op("OP-22", RESULT, OUT0, "DEPTH_TO_SPACE f32[1,1,1,4] -> <i32|f32>[1,2,2,1]", blocksize=2),
    *op("OP-23", ATTRIBUTE, "'blocksize'", "DEPTH_TO_SPACE f32[1,1,1,4] -> ?", blocksize=E(0, 1)),
    *op("OP-24", ATTRIBUTE, "'strides'", f"DEPTHWISE_CONV_2D {DEPTHWISE}", auto_pad="SAME",
        strides=E([0, 1], [1, 1])),
    *op("OP-25", ATTRIBUTE, "'dilations'", f"DEPTHWISE_CONV_2D {DEPTHWISE}", **SAME,
        dilations=E([1, -2], [1, 2])),
    *op("OP-26", RESULT, OUT0, "DEPTHWISE_CONV_2D f32[1,4,4,2] i8[1,1,1,2] -> <i8|f32>[1,4,4,2]",
        **SAME),
    *op("OP-27", RESULT, OUT0, f"ELU,LEAKY_RELU,LOGISTIC,TANH,{RELUS} f32[2] -> <i8|f32>[2]"),
    *op("OP-28", OPERAND, IN0, "ELU <u8|i8>[2] -> ?"),
    *op("OP-28", ONERT, IN0, "ELU <i8|f32>[2] -> ?"),
    *op("OP-29", OPERAND, IN0, "LEAKY_RELU <i32|i16>[2] -> ?"),
    *op("OP-30", OPERAND, IN0, "LOGISTIC <i32|bf16>[2] -> ?"),
    *op("OP-30", ONERT, IN0, "LOGISTIC <f16|i16>[2] -> ?"),
    *op("OP-31", OPERAND, IN0, f"{RELUS} <bool|i16>[2] -> ?"),
    *op("OP-31", ONERT, IN0, f"{RELUS} <i16|u8>[2] -> ?"),
    *op("OP-32", OPERAND, IN0, "TANH <i32|f16>[2] -> ?"),
    *op("OP-32", ONERT, IN0, "TANH <f16|i16>[2] -> ?"),
    *op("OP-33", OPERAND, IN1, f"{BINARY} f32[2] <i32|f32>[2] -> f32[2]"),
    *op("OP-33", OPERAND, IN1, "LOGICAL_AND,LOGICAL_OR bool[2] <u8|bool>[2] -> bool[2]"),
    *op("OP-34", RESULT, OUT0, f"{BINARY} f32[2] f32[2] -> <i32|f32>[2]"),
    *op("OP-34", RESULT, OUT0, "LOGICAL_AND,LOGICAL_OR bool[2] bool[2] -> <u8|bool>[2]"),
    *op("OP-35", OPERAND, "takes bool", "LOGICAL_AND,LOGICAL_OR <u8|bool>[2] <u8|bool>[2] -> ?"),
    *op("OP-36", OPERAND, IN0, "DEQUANTIZE <f32|f16>[2] -> f32[2]"),
    *op("OP-36", ONERT, IN0, "DEQUANTIZE <i16|i8>[2] -> f32[2]"),
    *op("OP-37", RESULT, "gives float32", "DEQUANTIZE i8[2] -> <f16|f32>[2]"),
    *op("OP-38", OPERAND, IN0, "QUANTIZE <bool|i32>[2] -> u8[2]"),
    *op("OP-38", ONERT, IN0, "QUANTIZE <i8|f32>[2] -> u8[2]"),
    *op("OP-39", RESULT, OUT0, "QUANTIZE f32[2] -> <f32|i4>[2]"),
    *op("OP-39", ONERT, OUT0, "QUANTIZE f32[2] -> <i8|u8>[2]"),
    *op("OP-40", OPERAND, IN0, "FLOOR <i32|bf16>[2] -> ?"),
    *op("OP-40", ONERT, IN0, "FLOOR <f16|f32>[2] -> ?"),
    *op("OP-41", RESULT, OUT0, "FLOOR f32[2] -> <i32|f32>[2]"),
    *op("OP-42", RESULT, OUT0, f"{UNARY} f32[2] -> <i32|f32>[2]"),
    *op("OP-42", RESULT, OUT0, "LOGICAL_NOT bool[2] -> <i32|bool>[2]"),
    row("OP-42", RESULT, OUT0, one, "tflite.<ABS|CAST> f32[2] -> i32[2]"),
    *op("OP-43", OPERAND, IN0, "EMBEDDING_LOOKUP <i64|i32>[3] f32[9,4] -> f32[3,4]"),
    *op("OP-44", RESULT, OUT0, "EMBEDDING_LOOKUP i32[3] i4[9,4] -> <i32|f32>[3,4]"),
    *op("OP-44", ONERT, OUT0, "EMBEDDING_LOOKUP i32[3] <u8|i8>[9,4] -> f32[3,4]"),
    *op("OP-45", RESULT, OUT0, "EXPAND_DIMS f32[2] i32[]=0 -> <i32|f32>[1,2]"),
    *op("OP-46", OPERAND, IN1, "EXPAND_DIMS f32[2] <f32|i64>[]=0 -> f32[1,2]"),
    *op("OP-47", RESULT, OUT0, "FILL i32[1]=[2] f32[] -> <i32|f32>[2]"),
    *op("OP-48", OPERAND, IN0, "FILL <u8|i64>[1]=[2] f32[] -> f32[2]"),
    *op("OP-49", RESULT, OUT0, "FILL i32[1]=[2] <complex64|u8>[] -> <complex64|u8>[2]"),
    *op("OP-49", ONERT, OUT0, "FILL i32[1]=[2] <f16|bool>[] -> <f16|bool>[2]"),
    *op("OP-50", OPERAND, IN0, "HASHTABLE_LOOKUP <i64|i32>[3] i32[9] f32[9,4] -> f32[3,4] u8[3]"),
    *op("OP-51", OPERAND, IN1, "HASHTABLE_LOOKUP i32[3] <i64|i32>[9] f32[9,4] -> f32[3,4] u8[3]"),
    *op("OP-52", RESULT, "'data_out_1'",
        "HASHTABLE_LOOKUP i32[3] i32[9] f32[9,4] -> f32[3,4] <bool|u8>[3]"),
    *op("OP-53", ATTRIBUTE, "2 operands", "PACK f32[3] f32[3] -> f32[2,3]", count=E(3, 2)),
    *op("OP-54", OPERAND, IN1, "PAD,PADV2 f32[2] <u32|i64>[1,2]=[1,1] -> f32[4]"),
    *op("OP-54", ONERT, IN1, "PAD,PADV2 f32[2] <i64|i32>[1,2]=[1,1] -> f32[4]"),
    *op("OP-55", RESULT, "gives int32", "RANK f32[2] -> <i64|i32>[]"),
    *op("OP-56", ATTRIBUTE, "excludes", "RESIZE_BILINEAR f32[1,2,2,1] i32[2]=[4,4] -> f32[1,4,4,1]",
        align_corners=True, half_pixel_centers=E(True, False)),
    *op("OP-57", OPERAND, IN1, "REVERSE_V2 f32[2] <i64|i32>[1]=[0] -> f32[2]"),
    *op("OP-58", RESULT, OUT0, "REVERSE_V2 f32[2] i32[1]=[0] -> <i32|f32>[2]"),
    *op("OP-59", OPERAND, "takes bool", "SELECT,SELECT_V2 <u8|bool>[2] f32[2] f32[2] -> f32[2]"),
    *op("OP-60", OPERAND, IN2, "SELECT,SELECT_V2 bool[2] f32[2] <i32|f32>[2] -> f32[2]"),
    *op("OP-61", RESULT, OUT0, "SHAPE f32[2,3] -> <f32|u32>[2]"),
    *op("OP-62", ONERT, IN1,
        "SPACE_TO_BATCH_ND f32[1,2,2,1] i32[2]<|=[2,2]> i32[2,2]=[0,0,0,0] -> f32[4,1,1,1]"),
    *op("OP-63", ONERT, IN2,
        "SPACE_TO_BATCH_ND f32[1,2,2,1] i32[2]=[2,2] i32[2,2]<|=[0,0,0,0]> -> f32[4,1,1,1]"),
    *op("OP-64", ATTRIBUTE, "'blocksize'", "SPACE_TO_DEPTH f32[1,2,2,1] -> ?", blocksize=E(0, 1)),
    row("OP-65", ATTRIBUTE, "from 1 up", split, E(0, 1), 1),
    row("OP-65", ONERT, "to 65535", split_many, E(65536, 2)),
    row("OP-66", ATTRIBUTE, "2 results", split, E(3, 2), 2),
    *op("OP-67", RESULT, OUT0, "SQUARED_DIFFERENCE f32[2] f32[2] -> <i32|f32>[2]"),
    *op("OP-68", OPERAND, IN1, "SQUARED_DIFFERENCE f32[2] <i32|f32>[2] -> f32[2]"),
    *op("OP-69", RESULT, OUT0, f"STRIDED_SLICE f32[4] {SLICE} -> <i32|f32>[2]"),
    *op("OP-70", ATTRIBUTE, "SAME or VALID",
        "TRANSPOSE_CONV i32[4]=[1,4,4,2] f32[2,1,1,2] f32[1,4,4,2] -> ?", strides=1,
        padding=E([0, 0], "VALID")),
    *op("OP-71", ATTRIBUTE, "2 results", "UNPACK f32[2,3] -> f32[3] f32[3]", count=E(3, 2)),
    row("OP-72 CF-S3", "result-count", "2 results", loop, line="f32[2] -> ? <?|>"),
    *op("OP-S1", RESCALED, "2 scales",
        "CONCATENATION i8[2,1]@[1,<3|2>]:0 i8[2,1]@[1,2]:0 -> i8[2,2]@[1,2]:0", axis=1),
    *op("OP-S2", RESCALED, "scale 2", "CONCATENATION i16[2]@1:0 i16[2]@<2|1>:0 -> i16[4]@1:0"),
    *op("OP-S3", "invalid-quantisation", "point 3",
        "CONV_2D,DEPTHWISE_CONV_2D i8[1,4,4,1] i8[1,1,1,1]@1:<3|0>=[7] -> ?", **SAME),
    *op("OP-S4", RESULT, OUT0, f"PAD f32[2] {PADS} -> <i8|f32>[4]"),
    *op("OP-S4", RESCALED, OUT0, f"PAD u8[2]@1:0 {PADS} -> u8[4]@<2|1>:0"),
    *op("OP-S4", OPERAND, IN2, f"PADV2 i8[2] {PADS} <f32|i32>[] -> i8[4]"),
    *op("OP-S4", RESCALED, IN2, f"PADV2 i8[2]@1:0 {PADS} i8[]@<2|1>:0 -> i8[4]@1:0"),
    *op("OP-S5", RESCALED, OUT0, f"STRIDED_SLICE i16[4]@1:0 {SLICE} -> i16[2]@<2|1>:0"),
    *op("OP-S6", RESULT, OUT0, "BROADCAST_TO f32[2] i32[2]=[3,2] -> <i32|f32>[3,2]"),
    *op("OP-S6", OPERAND, IN1, "BROADCAST_TO f32[2] <u8|i64>[2]=[3,2] -> f32[3,2]"),
    *op("OP-S7", OPERAND, IN1, "DYNAMIC_UPDATE_SLICE f32[4] <i8|f32>[2] i32[1] -> f32[4]"),
    *op("OP-S7", OPERAND, IN2, "DYNAMIC_UPDATE_SLICE f32[4] f32[2] <f32|i64>[1] -> f32[4]"),
    *op("OP-S7", RESULT, OUT0, "DYNAMIC_UPDATE_SLICE f32[4] f32[2] i32[1] -> <i8|f32>[4]"),
    *op("OP-S8", RESULT, OUT0, "GATHER <i8|ggml_q4_0>[9,32] i32[3] -> f32[3,32]"),
    *op("OP-S8", OPERAND, IN1, "GATHER f32[9] <f32|i64>[3] -> f32[3]"),
    *op("OP-S8", ONERT, IN1, "GATHER f32[9] <i16|i64>[3] -> f32[3]"),
    *op("OP-S8", ONERT, OUT0, "GATHER <i4|i8>[9] i32[3] -> i8[3]"),
    *op("OP-S9", OPERAND, IN1, "SLICE f32[4] <u8|i64>[1] <u8|i64>[1] -> ?"),
    *op("OP-S9", OPERAND, IN2, "SLICE f32[4] i32[1] <i64|i32>[1] -> ?"),
    *op("OP-S10", RESULT, OUT0, "TRANSPOSE f32[2,3] i32[2]=[1,0] -> <i32|f32>[3,2]"),
    *op("OP-S11", RESULT, OUT0, "TOPK_V2 f32[4] i32[]=2 -> <i32|f32>[2] i32[2]"),
    *op("OP-S11", ATTRIBUTE, "'k'", "TOPK_V2 f32[4] i32[]=<-1|0> -> ? ?"),
    *op("OP-S12", RESULT, OUT0, "SOFTMAX i8[2] -> <f32|i16>[2]"),
    *op("OP-S12", ONERT, IN0, "SOFTMAX <i16|i8>[2] -> <i16|i8>[2]"),
    *op("OP-S12", ONERT, OUT0, "SOFTMAX i8[2] -> <i16|i8>[2]"),
    *op("OP-S13", RESULT, OUT0, "GELU f32[2] -> <i8|f32>[2]"),
    *op("OP-S13", ONERT, IN0, "GELU <i8|f32>[2] -> ?"),
    *op("OP-S14", RESULT, OUT0, "ROPE f32[2] f32[2] f32[2] -> <f16|f32>[2]"),
    *op("OP-S14", ONERT, IN2, "ROPE f32[2] f32[2] <f16|f32>[2] -> f32[2]"),
    *op("OP-S15", ONERT, OUT0, "StatelessRandomUniform i32[1]=[3] i32[2] -> <f16|f32>[3]"),
    *op("OP-S15", ONERT, IN1, "StatelessRandomUniform i32[1]=[3] <i64|i32>[2] -> f32[3]"),
    *op("OP-S16", ONERT, "must be 1", "TFLite_Detection_PostProcess f32? f32? f32? -> ? ? ? ?",
        num_classes=E(90, 1)),
    row("OP-S17", ONERT, IN0, attention, query="f32[1,<2|1>,8]"),
    row("OP-S17", ONERT, "'data_in_5'", attention, cos="f32[<2|1>,1,8]"),
    row("OP-S17", ONERT, "'data_in_6'", attention, sin="f32[<|1,>1,8]"),
    row("OP-S17", ONERT, "'data_in_10'", attention, position="i64[<2|1>]"),
    row("OP-S17", ONERT, "int64", attention, position="<i32|i64>[1]"),

    row("CF-01", MISSING, "no subgraph", tflite_file, subgraphs=E(0, 1)),
    row("CF-02", "missing-subgraph", "'then'",
        lambda n: calling("if bool[] -> ?", {"else": "-> f32[2]"}, then=n), E(2, 1)),
    row("CF-03", "missing-subgraph", "'else'", branch, **{"else": E(-1, 2)}),
    row("CF-04", "missing-subgraph", "'condition'", loop, condition=E(3, 1)),
    row("CF-05", "missing-subgraph", "'body'", loop, body=E(3, 2)),
    row("CF-06", SIGNATURE, "2 outputs", branch, other="f32[2] -> f32[2] <f32[2]|>"),
    row("CF-07", LUCI, "[?, ?]", branch, other="f32[2] -> f32[?<,?|>]"),
    row("CF-08", LUCI, "[3]", branch, other="f32[2] -> f32[<3|?>]"),
    row("CF-09", SIGNATURE, "int32", branch, other="f32[2] -> <i32|f32>[2]"),
    row("CF-10", SIGNATURE, "2 outputs", loop, does="f32[2] -> f32[2] <f32[2]|>"),
    row("CF-11", SIGNATURE, "2 inputs", loop, does="f32[2] <f32[2]|> -> f32[2]"),
    row("CF-12", SIGNATURE, "2 outputs", loop, test="f32[2] -> bool[] <bool[]|>"),
    row("CF-13", SIGNATURE, "int32", loop, test="f32[2] -> <i32|bool>[]"),
    row("CF-14", SIGNATURE, "[?, ?]", loop, does="f32[?<,?|>] -> f32[2]"),
    row("CF-15", SIGNATURE, "[3]", loop, does="f32[<3|?>] -> f32[2]"),
    row("CF-16", SIGNATURE, "input 0 of its body", loop, does="<i32|f32>[2] -> f32[2]"),
    row("CF-17", LUCI, "[?, ?]", loop, does="f32[2] -> f32[?<,?|>]"),
    row("CF-18", LUCI, "[4]", loop, test="f32[<3|?>] -> bool[]", does="f32[3] -> f32[4]",
        line="f32[3] -> ?"),
    row("CF-19", SIGNATURE, "output 0 of its body", loop, does="f32[2] -> <i32|f32>[2]"),
    row("CF-S1", LUCI, "at least 2 operands", branch, "<|f32[2]> -> f32[2]", "<|f32[2]> -> f32[2]",
        "bool[] <|f32[2]> -> ?"),
    row("CF-S1", LUCI, "at least 1 result", branch, "f32[2] -> <|f32[2]>", "f32[2] -> <|f32[2]>",
        "bool[] f32[2] -> <|?>"),
    row("CF-S2", OPERAND, "takes bool", branch, line="<i32|bool>[] f32[2] -> ?"),
    row("CF-S2", LUCI, "[1, 1]", branch, line="bool[1<,1|>] f32[2] -> ?"),
    row("CF-S4", "invalid-shape", "signature has 1", tflite_file, signature=E([-1], [-1, 3])),
    row("CF-S5", SIGNATURE, "[2]", loop, test="f32[2] -> bool[<2|1>]"),

    row("FX-01", "unknown-type", "torch.Float32", fx_input, dtype="torch.<Float32|half>"),
    row("FX-01", GLOW, "int16", fx_input, dtype="<torch.int16|acc.uint4fused>"),
    row("FX-02", MISSING, "'op_code'", fx_call, op_code=E(ABSENT, "call_function")),
    row("FX-02", INVALID, "'op_code'", fx_call, op_code=E(3, "anything")),
    row("FX-03", MISSING, "'name'", fx_call, name=E(ABSENT, "y")),
    row("FX-03", INVALID, "'name'", fx_call, name=E(7, "y")),
    row("FX-04", MISSING, "'target'", fx_input, target=E(ABSENT, "y")),
    row("FX-04", INVALID, "'target'", fx_input, target=E(["y"], "y")),
    row("FX-05", MISSING, "'dtype'", fx_writing, VIEW | {"dtype": "torch.float32"},
        dtype=E(ABSENT, "torch.float32")),
    row("FX-06", INVALID, "for each result", fx_two, dtype=E(["torch.float32", 1], TWO["dtype"])),
    row("FX-07", MISSING, "'q_scale'", fx_quantised, q_scale=E(ABSENT, 0.5)),
    row("FX-07", INVALID, "floating-point", fx_quantised, q_scale=E(1, 1.0)),
    row("FX-08", MISSING, "'q_zero_point'", fx_quantised, q_zero_point=E(ABSENT, 255)),
    row("FX-08", INVALID, "an integer", fx_quantised, q_zero_point=E(3.5, 3)),
    row("FX-09", MISSING, "'args'", fx_input, args=E(ABSENT, [])),
    row("FX-10", MISSING, "'kwargs'", fx_input, kwargs=E(ABSENT, {})),
    row("FX-10", INVALID, "'kwargs'", fx_input, kwargs=E([], {})),
    row("FX-11", "invalid-strides", "3 strides", fx_input, stride="<[8, 4, 1]|[1]>"),
    row("FX-12", "invalid-strides", "2 strides", fx_input, shape="[2, 4, 3]",
        stride="[<|32, >8, 1]"),
    row("FX-13", "dangling-input", "'z'", fx_reading, E(fx_reference("z"), X)),
    row("FX-13", "cycle", "'y'", fx_reading, E(fx_reference("y"), X)),
    row("FX-14 FX-24", MISSING, "'shape'", fx_writing, E(ABSENT, VIEW), shape=ABSENT),
    row("FX-15", INVALID, "'out_memref'", fx_writing, E(None, VIEW)),
    row("FX-15", INVALID, "'out_memref'", fx_two, E("memory", [VIEW, VIEW])),
    row("FX-16 FX-S4", GLOW, "no view and 2 readers", fx_writing, E(ABSENT, VIEW),
        outputs=("y", "y")),
    row("FX-17", INVALID, "its one result", fx_writing, E([VIEW], VIEW)),
    row("FX-18", INVALID, "an array", fx_two, E(VIEW, [VIEW, VIEW])),
    row("FX-18", INVALID, "result 1", fx_two, E([VIEW], [VIEW, VIEW])),
    row("FX-18", INVALID, "an object", fx_two, E([VIEW, 1], [VIEW, VIEW])),
    row("FX-19", MISSING, "'start'", lambda keys: fx_slice(dim=1, **keys), E({}, {"start": 0})),
    row("FX-19", ATTRIBUTE, "'dim'", fx_slice, dim=E("last", 1), start=0),
    row("FX-20", ATTRIBUTE, "'dim'", fx_slice, dim=E(2, 1), start=0),
    row("FX-20", GLOW, "'dim'", fx_slice, dim=E(-1, 0), start=0),
    row("FX-21", INVALID, "no tensor view", fx_view, is_tensor_view=E(False, True)),
    row("FX-22", MISSING, "'offset'", fx_view, offset=E(ABSENT, "[0, 0]")),
    row("FX-22", INVALID, "'offset'", fx_view, offset=E([0, 0], "0")),
    row("FX-23", MISSING, "'stride'", fx_view, stride=E(ABSENT, "[4, 1]")),
    row("FX-23", "result-shape", "[2, 5]", fx_writing, E(VIEW | {"shape": "[2, 5]"}, VIEW),
        shape="<[2, 4]|[2, 5]>"),
    row("FX-24", INVALID, "'stride'", fx_input, stride=E([4, 1], "[4, 1]")),
    row("FX-24", INVALID, "result 1", fx_two, shape=E(["[2, 4]"], TWO["shape"])),
    row("FX-25", SIGNATURE, "2 inputs", fx_module, E(ABSENT, "state")),
    row("FX-25", SIGNATURE, "2 inputs", fx_module, "<input_ph|state>"),
    row("FX-25", INVALID, "'ph_type'", fx_input, ph_type=E(1, "input_ph")),
    row("FX-26", "no-outputs", "no outputs", fx_output_buffer, "<input_ph|output_ph>"),
    row("FX-27", OXFUSE, "not a constant", fx_reshape_by, "<s|w>"),
    row("FX-27", OXFUSE, "not a constant", fx_reshape_by, "<s|acc_ops.xl_weight>"),
    row("FX-28", GLOW, "2 readers", fx_read_twice, E(BUFFER, "acc_ops.xl_weight")),
    row("FX-S1", INVALID, "'shape'", fx_input, shape="<[2, -4]|(2, 4)>"),
    row("FX-S1", INVALID, "'shape'", fx_input, shape="<2 x 4|8>", stride="[]"),
    row("FX-S2", INVALID, "both", fx_reading, E(X | {"is_tensor_view": True}, X)),
    row("FX-S2", INVALID, "neither", fx_reading, E({"name": "x"}, VIEW | {"alloc": "x"})),
    row("FX-S2", "operand-count", "'y'", fx_reading, E(None, X)),
    row("FX-S3", "duplicate-name", "'y'", fx_weights, first="<y|w>"),
    row("FX-S3", INVALID, "not listed", fx_weights, target="<v|w>"),
    row("FX-S4", "dangling-input", "'nowhere'", fx_view, alloc="<nowhere|memory>"),
    row("FX-S5", ATTRIBUTE, "'kernel_size'", fx_pool, kernel_size=E("big", [1])),
    row("FX-S5", ATTRIBUTE, "'stride'", fx_pool, stride=E([1.5], [1])),
    row("FX-S5", GLOW, "'stride'", fx_pool, stride=E([], [1, 1])),
]
# fmt: on
