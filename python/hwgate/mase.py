"""Drop-in forms of MASE's four verification passes, and the dump that they check.

Each pass returns `(graph, {})` or raises GraphError. `pass_args` may hold the options of
`hwgate.check`, and `dump`, the file to write the graph to.
"""

import difflib
import os
import tempfile
from collections.abc import Mapping
from typing import Any, TypeVar

from hwgate._errors import CannotCheckError, GraphError
from hwgate._mase_dump import dump
from hwgate._program import Options, PathName, accept, check

__all__ = [
    "dump",
    "verify_common_metadata_analysis_pass",
    "verify_hardware_metadata_analysis_pass",
    "verify_metadata_analysis_pass",
    "verify_software_metadata_analysis_pass",
]

_Graph = TypeVar("_Graph")
_PassArgs = Mapping[str, Any] | None

# A pass chooses its own `passes`, and a folding is for FINN.
_OPTIONS = tuple(key for key in Options.__annotations__ if key not in ("passes", "folding"))


def verify_common_metadata_analysis_pass(
    graph: _Graph, pass_args: _PassArgs = None
) -> tuple[_Graph, dict[str, Any]]:
    """Check operators, types, shapes, names and edges. Verilator is not needed."""
    _run(graph, pass_args, ["common"])
    return graph, {}


def verify_software_metadata_analysis_pass(
    graph: _Graph, pass_args: _PassArgs = None
) -> tuple[_Graph, dict[str, Any]]:
    """Check that the software metadata names real args and results. Verilator is not needed."""
    _run(graph, pass_args, ["software"])
    return graph, {}


def verify_hardware_metadata_analysis_pass(
    graph: _Graph, pass_args: _PassArgs = None
) -> tuple[_Graph, dict[str, Any]]:
    """Check parameters, streams and RTL. Raises CannotCheckError without hardware metadata."""
    _run(graph, pass_args, ["hardware"])
    return graph, {}


def verify_metadata_analysis_pass(
    graph: _Graph, pass_args: _PassArgs = None
) -> tuple[_Graph, dict[str, Any]]:
    """Run the other three passes at once, so that one exception has all their findings."""
    _run(graph, pass_args, ["common", "software", "hardware"])
    return graph, {}


def _run(graph: object, pass_args: _PassArgs, passes: list[str]) -> None:
    pass_args = pass_args or {}
    for key in pass_args:
        if key not in (*_OPTIONS, "dump"):
            nearest = difflib.get_close_matches(str(key), (*_OPTIONS, "dump"), 1)
            advice = f"; did you mean {nearest[0]!r}?" if nearest else ""
            raise TypeError(f"pass_args has the unknown option {key!r}{advice}")
    options = {key: pass_args[key] for key in _OPTIONS if key in pass_args}
    options["passes"] = passes
    if "hardware" not in passes:
        # So that one `pass_args` can serve every pass.
        options |= {"rtl": (), "top": None}

    if pass_args.get("dump") is None:
        _verify_temporary_dump(graph, options)
    else:
        _verify_dump(graph, pass_args["dump"], options)


def _verify_dump(graph: object, file: PathName, options: dict[str, Any]) -> None:
    dump(graph, file)
    result = check(file, **options)
    if "hardware" in options["passes"] and not result.summary.has_hardware:
        raise CannotCheckError(
            "the graph has no hardware metadata: run add_hardware_metadata_analysis_pass first",
            result.findings,
        )
    accept(result)


def _verify_temporary_dump(graph: object, options: dict[str, Any]) -> None:
    """The file is kept only if an exception points at its lines."""
    # It counts as being in the working folder, under one name, for hwgate.yaml and for waivers.
    options.setdefault("graph_path", "mase-graph.yaml")
    descriptor, file = tempfile.mkstemp(prefix="hwgate-", suffix=".yaml")
    os.close(descriptor)
    is_named = False
    try:
        _verify_dump(graph, file, options)
    except (GraphError, CannotCheckError) as error:
        is_named = file in str(error)
        raise
    finally:
        if not is_named:
            os.remove(file)
