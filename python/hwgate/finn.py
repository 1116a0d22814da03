"""A step for FINN's dataflow builder that stops the build when the model has errors."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from hwgate._program import Options, logger, verify

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["make_step", "step_hwgate"]


class _ModelWrapper(Protocol):
    def save(self, filename: str, /) -> object: ...


class _BuildConfig(Protocol):
    @property
    def output_dir(self) -> str: ...

    @property
    def folding_config_file(self) -> str | None: ...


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
