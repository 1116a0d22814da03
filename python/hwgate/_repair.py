"""hwgate fix and hwgate fold."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hwgate._errors import GraphError
from hwgate._program import Options, PathName, command_for, run_program
from hwgate._result import Edit, Result, edit_from_json

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Repair:
    """`result` is the check of the repaired graph, and so has the errors that are left."""

    changes: tuple[Edit, ...]
    diff: str
    result: Result


@dataclass(frozen=True)
class Folding:
    """`estimate` and `layers` are as in the program's JSON."""

    cycles_per_frame: int
    cost: int
    estimate: dict[str, int]
    fifo_bits: int
    layers: list[dict[str, Any]]


class NoFoldingError(ValueError):
    """No folding meets the request."""


def fix(file: PathName, output: PathName | None = None, **options: "Unpack[Options]") -> Repair:
    """Run `hwgate fix`. It writes nothing unless `output` is given."""
    command = command_for("fix", file, **options)
    if output is not None:
        command[2:2] = ["-o", os.path.abspath(output)]
    result, report = run_program(command)
    return Repair(tuple(map(edit_from_json, report["changes"])), report["diff"], result)


def fold(
    model: PathName,
    output: PathName,
    *,
    board: str | None = None,
    budget: Mapping[str, int] | None = None,
    **options: "Unpack[Options]",
) -> Folding:
    """Run `hwgate fold`, for a board, a budget, or the `target_cycles` or `fps` of `options`.

    Raises NoFoldingError, or GraphError if the model has errors that no folding settles.
    """
    command = command_for("fold", model, **options)
    limits = ",".join(f"{name}={count}" for name, count in (budget or {}).items())
    own = [f"--{name}={value}" for name, value in (("board", board), ("budget", limits)) if value]
    command[2:2] = ["-o", os.path.abspath(output), *own]
    result, report = run_program(command)
    if report.get("refusal"):
        raise NoFoldingError(report["refusal"])
    if result.summary.errors:
        raise GraphError(result)
    return Folding(*(report[name] for name in Folding.__annotations__))
