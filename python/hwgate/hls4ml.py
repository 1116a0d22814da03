"""Check an hls4ml ModelGraph, stop its `write()` on errors, and size its FIFOs."""

import importlib
import json
import math
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hwgate import _program
from hwgate._errors import CannotCheckError
from hwgate._hls4ml_save import ModelGraph, save, stream_variables
from hwgate._program import Options, PathName
from hwgate._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["check", "install", "set_fifo_depths", "uninstall", "verify"]

_PASS = "hwgate:check"
_FLOWS = ("write", "fifo_depth_optimization")
# What the vendor's pipelining may add to a long arm, which hls4ml's C++ does not show.
_PIPELINE_MARGIN = 4
_SHALLOWEST = 2


def _run(run: Callable[..., Result], model: ModelGraph, options: Options) -> Result:
    # The saved model counts as lying beside the project, for hwgate.yaml and for waivers.
    project = Path(model.config.get_output_dir()).absolute()
    stated = options.copy()
    stated.setdefault("graph_path", project.with_name(f"{project.name}.fml"))
    stated.setdefault("no_rtl", True)
    with tempfile.TemporaryDirectory(prefix="hwgate-") as folder:
        return run(save(model, Path(folder)), **stated)


def check(model: ModelGraph, **options: "Unpack[Options]") -> Result:
    """Check the model as it stands, with its FIFO depths. The options are `hwgate.check`'s."""
    return _run(_program.check, model, options)


def verify(model: ModelGraph, **options: "Unpack[Options]") -> Result:
    """As `check`, but raise GraphError if there are errors, and otherwise log the warnings."""
    return _run(_program.verify, model, options)


def _writing_flows() -> list[Any]:
    flows = importlib.import_module("hls4ml.model.flow")
    return [flows.get_flow(n) for n in flows.flow.flow_map if n.rpartition(":")[2] in _FLOWS]


def install(**options: "Unpack[Options]") -> None:
    """Run `verify` before every `write()`, and so every `compile()`, of any model.

    A model with errors then leaves no project. Calling this again replaces the options.
    """
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"install() got an unexpected keyword argument '{unknown[0]}'")
    optimizer = importlib.import_module("hls4ml.model.optimizer.optimizer")

    def gate(model: ModelGraph) -> bool:
        verify(model, **options)
        return True

    uninstall()
    optimizer.optimizer_map[_PASS] = optimizer.ModelOptimizerPass(_PASS, gate)
    # update_flow can only append, which is after the project has been written.
    for flow in _writing_flows():
        flow.optimizers.insert(0, _PASS)


def uninstall() -> None:
    """Undo `install`."""
    for flow in _writing_flows():
        while _PASS in flow.optimizers:
            flow.optimizers.remove(_PASS)


def _sizing(model: ModelGraph, program: PathName | None) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory(prefix="hwgate-") as folder:
        command = [_program.find_program(program), "fifo", "--format=json", "--no-config"]
        run = subprocess.run(
            [*command, str(save(model, Path(folder)))],
            input="",
            env=_program.environment(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    try:
        return list(json.loads(run.stdout)["edges"])
    except (ValueError, LookupError):
        cause = run.stderr.strip() or "hwgate.hls4ml.check(model) tells why"
        raise CannotCheckError(f"the FIFOs cannot be sized: {cause}") from None


def set_fifo_depths(
    model: ModelGraph, *, full_rate: bool = True, program: PathName | None = None
) -> dict[str, int]:
    """Set each stream's depth from hwgate's analysis, and return the depths by C++ name.

    Without `full_rate`, they are only deep enough not to deadlock. A stream that hwgate cannot
    size keeps its depth, and is left out of the result.
    """
    variables = stream_variables(model)
    depths = {}
    for edge in _sizing(model, program) if variables else ():
        variable = variables.get((edge["from"], int(edge["from_port"].rpartition("_")[2])))
        is_port = variable in (*model.get_input_variables(), *model.get_output_variables())
        if variable is None or is_port or edge["min_depth"] is None:
            continue
        depth = edge["full_rate_depth" if full_rate else "min_depth"]
        if edge["min_depth"] > 1:
            depth = max(depth, min(edge["min_depth"] + _PIPELINE_MARGIN, math.prod(variable.shape)))
        depths[variable.name] = max(depth, _SHALLOWEST)
        variable.pragma = ("stream", depths[variable.name])
    return depths
