"""Writes what `ModelGraph.save` would, with the FIFO depths and the dilations that it loses.

`save` itself raises on layers whose attributes hold arrays inside tuples, as HGQ's do, and on
TimeDistributed.
"""

import importlib
import io
import json
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

ModelGraph: TypeAlias = Any  # hls4ml has no type annotations, and need not be installed
Layer: TypeAlias = Any


def stream_variables(model: ModelGraph) -> dict[tuple[str, int], Any]:
    """The variables that become FIFOs, by their layer's name and their position in it."""
    return {
        (name, position): variable
        for name, layer in model.graph.items()
        for position, output in enumerate(layer.outputs)
        for variable in [layer.get_output_variable(output)]
        if isinstance(getattr(variable, "pragma", None), tuple)
        and variable.pragma[0] == "stream"
        and not hasattr(variable, "input_var")
    }


def _keras_layers(source: object) -> Iterator[Any]:
    for layer in getattr(source, "layers", ()):
        yield layer
        yield from _keras_layers(layer)


def _dilations(model: ModelGraph) -> dict[str, int]:
    """Along an axis where the kernel has one tap, a dilation changes nothing."""
    found = {}
    for layer in _keras_layers(model.config.config.get("KerasModel")):
        axes = zip(
            getattr(layer, "dilation_rate", ()), getattr(layer, "kernel_size", ()), strict=False
        )
        rate = max((rate for rate, taps in axes if taps > 1), default=1)
        if rate > 1:
            found[layer.name] = found[f"{layer.name}_depthwise"] = int(rate)
    return found


def _serialized(layer: Layer) -> dict[str, Any]:
    """Leaves out generated code, which can run to gigabytes, and other layers, which refer back."""
    left_out = (
        importlib.import_module("hls4ml.model.types").Source,
        importlib.import_module("hls4ml.model.layers").Layer,
    )
    attributes = {
        key: value.serialize() if hasattr(value, "serialize_state") else value
        for key, value in layer.attributes.items()
        if not isinstance(value, left_out)
    }
    state = {"inputs": layer.inputs, "outputs": layer.outputs, "attributes": attributes}
    return {"class_name": layer.serialize_class_name(), "state": state}


def save(model: ModelGraph, folder: Path) -> Path:
    import numpy as np  # type: ignore[import-not-found,unused-ignore]

    members: dict[str, bytes] = {}

    def plain(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            return None
        name, content = f"{len(members)}.npy", io.BytesIO()
        np.save(content, value)
        members[name] = content.getvalue()
        return f"@ndarray:{name}"

    layers = {name: _serialized(layer) for name, layer in model.graph.items()}
    for name, rate in _dilations(model).items():
        if name in layers:
            layers[name]["state"]["attributes"]["dropped_dilation"] = rate
    for name, tree in {
        "model_arch.json": layers,
        "config.json": model.config.serialize(),
        "graph_state.json": model.serialize(),
        "version.json": {"model_graph": "1"},
    }.items():
        members[name] = json.dumps(tree, default=plain, skipkeys=True, ensure_ascii=False).encode()

    file = folder / "model.fml"
    with tarfile.open(file, "w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    depths = {v.name: {"optimized": int(v.pragma[1])} for v in stream_variables(model).values()}
    (folder / "fifo_depths.json").write_text(json.dumps(depths), encoding="utf-8")
    return file
