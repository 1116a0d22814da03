"""The exceptions for the program's two failing exit statuses."""

from dataclasses import replace

from hwgate._result import Finding, Result


class GraphError(AssertionError):
    """The graph has errors. An AssertionError, as the passes that hwgate replaces raise."""

    __module__ = "hwgate"  # as tracebacks name it

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        # A traceback's reader wants what stopped the run ahead of the warnings.
        errors_first = sorted(self.findings, key=lambda finding: finding.severity != "error")
        return str(replace(self.result, findings=tuple(errors_first)))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.result.findings


class CannotCheckError(RuntimeError):
    """There is no verdict: the program, Verilator, an option or the input is at fault.

    `findings` holds whatever was found before the check stopped.
    """

    __module__ = "hwgate"

    def __init__(self, cause: str, findings: tuple[Finding, ...] = ()) -> None:
        super().__init__(cause, findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, [self.args[0], *self.findings]))
