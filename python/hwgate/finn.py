"""Steps for FINN's dataflow builder that stop the build when the model has errors."""

import importlib
import importlib.util
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from hwgate._program import Options, logger, verify
from hwgate._repair import fold

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["add_checks", "add_folding", "make_step", "step_hwgate"]


class _ModelWrapper(Protocol):
    def save(self, filename: str, /) -> object: ...


class _BuildConfig(Protocol):
    @property
    def output_dir(self) -> str: ...

    @property
    def folding_config_file(self) -> str | None: ...


class _WholeConfig(Protocol):
    steps: list[object] | None
    start_step: str | None
    stop_step: str | None
    fpga_part: str | None
    board: str | None
    target_fps: float | None
    synth_clk_period_ns: float
    auto_fifo_depths: bool
    output_dir: str
    folding_config_file: str | None

    def _resolve_fpga_part(self) -> str: ...


_Model = TypeVar("_Model", bound=_ModelWrapper)


class _Step:
    """A class, not a closure, so that a configuration that holds one can be pickled."""

    def __init__(self, name: str, apply_folding_config: bool, options: Options) -> None:
        self.__name__ = name
        self._apply_folding_config = apply_folding_config
        self._options = options

    def __call__(self, model: _Model, cfg: _BuildConfig) -> _Model:
        options = self._options.copy()
        if self._apply_folding_config:
            options["folding"] = cfg.folding_config_file
        options.setdefault("no_rtl", not (options.get("rtl") or options.get("top")))

        # The file stays if the build stops, for `hwgate check` to try a correction on.
        file = Path(cfg.output_dir, f"{self.__name__}.onnx")
        file.parent.mkdir(parents=True, exist_ok=True)
        model.save(str(file))
        result = verify(file, **options)
        file.unlink()
        if not result.summary.has_hardware:
            logger.warning(
                "%s found no hardware layers to check: put it after step_specialize_layers",
                self.__name__,
            )
        return model


def step_hwgate(model: _Model, cfg: _BuildConfig) -> _Model:
    """Check the model as it stands. Returns it unchanged, or raises GraphError."""
    return make_step()(model, cfg)


def make_step(
    name: str = "step_hwgate", *, apply_folding_config: bool = False, **options: "Unpack[Options]"
) -> _Step:
    """Make a form of `step_hwgate` with the options of `hwgate.check`.

    FINN names checkpoints, `start_step` and `stop_step` by `name`, so each step of a build needs
    its own. `apply_folding_config` checks the model as if `cfg.folding_config_file`, when there
    is one, had been applied.
    """
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"make_step() got an unexpected keyword argument '{unknown[0]}'")
    if apply_folding_config and options.get("folding") is not None:
        raise ValueError("give either 'folding' or 'apply_folding_config', not both")
    return _Step(name, apply_folding_config, options)


# step_minimize_bit_width changes what these rules judge, so the step after it has the say.
_RULES_OF_TYPES = (
    "accumulator-overflow",
    "accumulator-oversized",
    "constant-out-of-range",
    "narrow-threshold-type",
    "threshold-type-mismatch",
)
_FOLDING = "step_apply_folding_config"
_CHECKS = {
    _FOLDING: "step_hwgate_folding",
    "step_minimize_bit_width": "step_hwgate_bit_widths",
    "step_hw_codegen": "step_hwgate_generated",
    "step_set_fifo_depths": "step_hwgate_fifos",
    "step_create_stitched_ip": "step_hwgate_stitched",
}


def add_checks(cfg: _WholeConfig, **options: "Unpack[Options]") -> None:
    """Put hwgate's steps among those of a `DataflowBuildConfig`.

    One goes before the folding is applied, and one each after bit widths, code generation, FIFOs
    and stitching. They get the build's part, release and target rate, unless `options`, which are
    those of `hwgate.check`, say otherwise. Call it once `cfg` is complete.
    """
    steps = list(cfg.steps or _default_steps())
    names = [_name_of(step) for step in steps]
    if set(names) & set(_CHECKS.values()):
        raise ValueError("the configuration already has hwgate's steps")
    if not set(names) & _CHECKS.keys():
        raise ValueError(f"cfg.steps has none of {', '.join(_CHECKS)}; place make_step() yourself")
    options = _options_of_build(cfg, options)

    placed: list[object] = []
    for step, name in zip(steps, names, strict=True):
        if name not in _CHECKS or _CHECKS[name] in map(_name_of, placed):
            placed.append(step)
        elif name == _FOLDING:
            sizes_later = "step_minimize_bit_width" in names[names.index(name) :]
            placed += [_folding_step(cfg, options, sizes_later), step]
        else:
            placed += [step, make_step(_CHECKS[name], **options)]
    cfg.steps = placed
    _widen_range(cfg, [_name_of(step) for step in placed])


class _FoldStep:
    def __init__(
        self, board: str | None, budget: Mapping[str, int] | None, options: Options
    ) -> None:
        self.__name__ = "step_hwgate_fold"
        self._board = board
        self._budget = budget
        self._options = options

    def __call__(self, model: _Model, cfg: _BuildConfig) -> _Model:
        file = Path(cfg.output_dir, f"{self.__name__}.onnx")
        file.parent.mkdir(parents=True, exist_ok=True)
        model.save(str(file))
        output = str(cfg.folding_config_file)
        folding = fold(file, output, board=self._board, budget=self._budget, **self._options)
        file.unlink()
        logger.info("%s: %d cycles per frame", output, folding.cycles_per_frame)
        return model


def add_folding(
    cfg: _WholeConfig,
    *,
    board: str | None = None,
    budget: Mapping[str, int] | None = None,
    **options: "Unpack[Options]",
) -> None:
    """Let `hwgate fold` choose the folding and the FIFO depths of a `DataflowBuildConfig`.

    It folds for `cfg.target_fps`, or for a `board` or a `budget`, and turns FINN's own FIFO sizing
    off. A `cfg.folding_config_file` gives the other settings, such as `ram_style`.
    """
    steps = list(cfg.steps or _default_steps())
    names = [_name_of(step) for step in steps]
    if _FOLDING not in names or "step_hwgate_fold" in names:
        raise ValueError(f"cfg.steps must have {_FOLDING}, and no step_hwgate_fold yet")
    options = _options_of_build(cfg, options)
    if not (board or budget or options.get("fps") or options.get("target_cycles")):
        raise ValueError("give cfg.target_fps, or a board or a budget")
    at = min(names.index(name) for name in (_FOLDING, _CHECKS[_FOLDING]) if name in names)
    options["folding"] = cfg.folding_config_file
    options["arguments"] = _words_before_sizing(options, "step_minimize_bit_width" in names[at:])
    steps.insert(at, _FoldStep(board, budget, options))
    cfg.steps = steps
    cfg.folding_config_file = str(Path(cfg.output_dir, "hwgate_folding.json"))
    cfg.auto_fifo_depths = False
    if cfg.start_step in (_FOLDING, _CHECKS[_FOLDING]):
        cfg.start_step = "step_hwgate_fold"


def _name_of(step: object) -> str:
    return str(getattr(step, "__name__", step))


def _default_steps() -> Iterable[object]:
    config = importlib.import_module("finn.builder.build_dataflow_config")
    return list(config.default_build_dataflow_steps)


def _options_of_build(cfg: _WholeConfig, given: Options) -> Options:
    if given.get("folding") is not None:
        raise ValueError("the folding file is cfg.folding_config_file")
    options: Options = {"release": _installed_release(), "no_rtl": False}
    if cfg.fpga_part or cfg.board:
        options["part"] = cfg.fpga_part or cfg._resolve_fpga_part()
    if cfg.target_fps and not given.keys() & {"fps", "target_cycles"}:
        options["fps"] = cfg.target_fps
    options.update(given)
    if options.get("fps"):
        options.setdefault("clock_ns", cfg.synth_clk_period_ns)
    return options


def _installed_release() -> str | None:
    """FINN states no version, so its modules tell. None for one between the known releases."""
    spec = importlib.util.find_spec("finn")
    folders = list(spec.submodule_search_locations or ()) if spec else []

    def has(path: str) -> bool:
        return any(Path(folder, path).exists() for folder in folders)

    layers = "custom_op/fpgadataflow"
    if has("interface"):
        return "plus" if has(f"{layers}/reshape.py") else None
    if has(f"{layers}/requant.py") and not has(f"{layers}/addstreams.py"):
        return "dev"
    is_later = has(f"{layers}/split.py") or has(f"{layers}/elementwise_binary.py")
    return "0.10" if has(f"{layers}/rtl") and not is_later else None


def _words_before_sizing(options: Options, sizes_later: bool) -> list[str | os.PathLike[str]]:
    given = options.get("arguments", ())
    words = [given] if isinstance(given, str | os.PathLike) else list(given)
    return words + [f"-Wno-{rule}" for rule in _RULES_OF_TYPES if sizes_later]


def _folding_step(cfg: _WholeConfig, options: Options, sizes_later: bool) -> _Step:
    words = _words_before_sizing(options, sizes_later)
    if options.get("release") == "0.10" and not cfg.auto_fifo_depths:
        words.append("-Werror=folding-dropped")  # it will apply Defaults to the FIFOs too
    own: Options = {**options, "arguments": words}
    return make_step(_CHECKS[_FOLDING], apply_folding_config=True, **own)


def _widen_range(cfg: _WholeConfig, names: list[str]) -> None:
    """A partial build takes in the checks at its two ends. It then also starts from the checkpoint
    of one of FINN's own steps, which an earlier build has left with or without hwgate."""
    if cfg.start_step and cfg.start_step in names:
        start = names.index(cfg.start_step)
        while start > 0 and names[start - 1] in _CHECKS.values():
            start -= 1
        cfg.start_step = names[start]
    if cfg.stop_step and cfg.stop_step in _CHECKS and cfg.stop_step != _FOLDING:
        cfg.stop_step = _CHECKS[cfg.stop_step]
