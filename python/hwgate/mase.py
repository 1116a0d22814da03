"""Drop-in forms of MASE's four verification passes, and the dump that they check.

Each pass returns `(graph, {})` or raises GraphError. `pass_args` may hold `program`, `rtl`,
`top`, `profile`, `no_rtl` and `arguments`, as for `hwgate.check`, and `dump`, the file to write
the graph to.
"""

import os
import tempfile
from collections.abc import Mapping
from typing import Any, TypeVar

from hwgate._errors import CannotCheckError, GraphError
from hwgate._mase_dump import dump
from hwgate._program import Options, PathName, logger, verify
from hwgate._result import Finding, Result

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
    # MASE's passes take any key, so an unknown one cannot be an error.
    for key in pass_args:
        if key not in (*_OPTIONS, "dump"):
            logger.warning("pass_args[%r] is ignored: hwgate has no such option", key)
    options = {key: pass_args[key] for key in _OPTIONS if key in pass_args}
    options["passes"] = passes
    if "hardware" not in passes:
        # So that one `pass_args` can serve every pass.
        options |= {"rtl": (), "top": None}

    if pass_args.get("dump") is None:
        _verify_temporary_dump(graph, options)
    else:
        _verify_dump(graph, pass_args["dump"], options)


def _verify_dump(graph: object, file: PathName, options: dict[str, Any]) -> Result:
    dump(graph, file)
    result = verify(file, **options)
    if "hardware" in options["passes"] and not result.summary.has_hardware:
        raise CannotCheckError(
            "the graph has no hardware metadata: run add_hardware_metadata_analysis_pass first",
            result.findings,
        )
    return result


def _verify_temporary_dump(graph: object, options: dict[str, Any]) -> None:
    """The file is kept if there are findings, since they point at its lines."""
    descriptor, file = tempfile.mkstemp(prefix="hwgate-", suffix=".yaml")
    os.close(descriptor)
    findings: tuple[Finding, ...] = ()
    try:
        findings = _verify_dump(graph, file, options).findings
    except (GraphError, CannotCheckError) as error:
        findings = error.findings
        raise
    finally:
        if not findings:
            os.remove(file)
