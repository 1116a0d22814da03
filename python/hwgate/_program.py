"""Finds the hwgate program and runs it."""

import json
import logging
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from hwgate._errors import CannotCheckError, GraphError
from hwgate._result import Result, result_from_json, summary_line

if TYPE_CHECKING:
    from typing_extensions import Unpack

PathName = str | os.PathLike[str]

REPORT_VERSION = 1
OWN_PROGRAM = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "hwgate")

logger = logging.getLogger("hwgate")


class Options(TypedDict, total=False):
    """The keywords of `check`, for functions that hand them on."""

    program: PathName | None
    passes: str | Iterable[str]
    rtl: PathName | Iterable[PathName]
    top: PathName | None
    folding: PathName | None
    part: str | None
    release: str | None
    generated: PathName | None
    profile: str | Iterable[str]
    require: str | Iterable[str]
    target_cycles: int | None
    fps: float | None
    clock_ns: float | None
    input_ranges: Mapping[str, tuple[float, float]] | None
    no_rtl: bool
    no_measure: bool
    config: PathName | None
    no_config: bool
    graph_path: PathName | None
    waivers: PathName | Iterable[PathName]
    write_waivers: PathName | None
    arguments: PathName | Iterable[PathName]


def command_for(
    subcommand: str,
    file: PathName,
    *,
    program: PathName | None = None,
    passes: str | Iterable[str] = (),
    rtl: PathName | Iterable[PathName] = (),
    top: PathName | None = None,
    folding: PathName | None = None,
    part: str | None = None,
    release: str | None = None,
    generated: PathName | None = None,
    profile: str | Iterable[str] = (),
    require: str | Iterable[str] = (),
    target_cycles: int | None = None,
    fps: float | None = None,
    clock_ns: float | None = None,
    input_ranges: Mapping[str, tuple[float, float]] | None = None,
    no_rtl: bool = False,
    no_measure: bool = False,
    config: PathName | None = None,
    no_config: bool = False,
    graph_path: PathName | None = None,
    waivers: PathName | Iterable[PathName] = (),
    write_waivers: PathName | None = None,
    arguments: PathName | Iterable[PathName] = (),
) -> list[str]:
    """The command line of a subcommand that takes the options of `check`."""
    command = [find_program(program), subcommand, "--format=json"]
    options = {"pass": passes, "rtl": rtl, "top": top, "folding": folding, "profile": profile}
    options |= {"config": config, "waivers": waivers, "write-waivers": write_waivers}
    options |= {"require": require, "graph-path": graph_path}
    options |= {"part": part, "release": release, "generated": generated}
    for name, values in options.items():
        command += (f"--{name}={os.fspath(value)}" for value in _each(values))
    rate = {"target-cycles": target_cycles, "fps": fps, "clock-ns": clock_ns}
    command += (f"--{name}={value}" for name, value in rate.items() if value is not None)
    for name, (low, high) in (input_ranges or {}).items():
        command.append(f"--input-range={name}={float(low):.17e},{float(high):.17e}")
    if no_rtl:
        command.append("--no-rtl")
    if no_measure:
        command.append("--no-measure")
    if no_config:
        command.append("--no-config")
    command += (os.fspath(word) for word in _each(arguments))
    # Even after "--", a lone dash would be standard input.
    return [*command, "--", "./-" if os.fspath(file) == "-" else os.fspath(file)]


def check(file: PathName, **options: "Unpack[Options]") -> Result:
    """Run `hwgate check` on a file and return what it found, errors included.

    `program` defaults to $HWGATE, then to the package's own. `arguments` are further words for
    the command line, and the other keywords are its options, which override the nearest
    hwgate.yaml. Raises CannotCheckError if there is no verdict.
    """
    return run_program(command_for("check", file, **options))[0]


def verify(file: PathName, **options: "Unpack[Options]") -> Result:
    """As `check`, but raise GraphError if there are errors, and otherwise log the warnings."""
    return accept(check(file, **options))


def accept(result: Result) -> Result:
    if result.summary.errors:
        raise GraphError(result)
    for finding in result.findings:
        logger.warning("%s", finding)
    logger.info("%s", summary_line(result))
    return result


def _each(values: PathName | Iterable[PathName] | None) -> Iterable[PathName]:
    if values is None:
        return ()
    return [values] if isinstance(values, str | os.PathLike) else values


def find_program(program: PathName | None) -> str:
    if program is None:
        named, origin = os.environ.get("HWGATE"), "$HWGATE"
    else:
        # pathlib drops the "./" that keeps a name from being looked up on PATH.
        named = program if isinstance(program, str) else os.path.abspath(program)
        origin = "the 'program' option"
    found = shutil.which(named or OWN_PROGRAM)
    if found:
        return found
    if named:
        raise CannotCheckError(f"{origin} names '{named}', which is not an executable program")
    raise CannotCheckError(
        "this copy of the package has no program: install it with pip, or name one in $HWGATE"
    )


def environment() -> dict[str, str]:
    """Where /proc is not mounted, the loader needs this to find the libraries of a wheel."""
    return {**os.environ, "LD_ORIGIN_PATH": os.path.dirname(OWN_PROGRAM)}


def run_program(command: list[str]) -> tuple[Result, dict[str, Any]]:
    """Returns the result, and the whole report that it came from."""
    program = command[0]
    try:
        run = subprocess.run(
            command,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment(),
        )
    except OSError as error:
        raise CannotCheckError(f"cannot run '{program}': {error.strerror}") from error

    trouble = run.stderr.strip()
    result = _read_report(run.stdout)
    if run.returncode == 2 and trouble:
        # The metadata may have been checked before Verilator failed.
        raise CannotCheckError(trouble, result.findings if result else ())
    ending = (
        f"was stopped by signal {-run.returncode}"
        if run.returncode < 0
        else f"exited with status {run.returncode}"
    )
    if result is None or run.returncode != (1 if result.summary.errors else 0):
        message = f"'{program}' {ending} without a report that this package can use"
        raise CannotCheckError(f"{message}\n{trouble}".strip())
    if trouble:
        logger.warning("%s", trouble)
    return result, json.loads(run.stdout)


def _read_report(text: str) -> Result | None:
    try:
        report = json.loads(text)
        return result_from_json(report) if report["version"] == REPORT_VERSION else None
    except (ValueError, LookupError, TypeError):
        return None
