"""Turns the Python objects found in metadata into plain data, without importing their packages."""

import enum
import math
from collections.abc import Mapping, Sequence, Set
from typing import Any, Protocol, TypeGuard

# An array up to this size may be a shape, a precision or a table; a larger one is a tensor's data.
LARGEST_ARRAY = 4096


class Node(Protocol):
    """What is used of a torch.fx.Node."""

    name: str
    op: str
    target: Any
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]
    meta: Mapping[str, Any]
    all_input_nodes: list[Any]
    graph: Any


def is_node(value: object) -> TypeGuard[Node]:
    return not isinstance(value, type) and hasattr(value, "all_input_nodes")


def plain(value: object) -> object:
    """A copy made of None, bool, int, float, str, list and dict, which shares nothing."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, enum.Enum):
        return plain(value.value) if isinstance(value, int | str) else value.name
    # YAML's safe writer refuses subclasses, such as numpy.float64.
    for scalar in (int, float, str):
        if isinstance(value, scalar):
            return scalar(value)
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(plain, value), key=str)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [plain(item) for item in value]
    if is_node(value):
        return value.name
    if not isinstance(value, type) and hasattr(value, "tolist") and hasattr(value, "shape"):
        shape = list(value.shape)
        if math.prod(shape) > LARGEST_ARRAY or getattr(value, "is_meta", False):
            return f"<{type(value).__name__} of shape {shape}>"
        items = value.tolist()
        # numpy.longdouble has no Python equal, and gives itself back.
        return str(items) if type(items) is type(value) else plain(items)
    return str(value)
