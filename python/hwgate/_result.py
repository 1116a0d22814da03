"""What a check found, as data and as text."""

from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Note:
    """A second place that a finding concerns."""

    message: str
    file: str | None
    line: int | None
    column: int | None

    def __str__(self) -> str:
        return _located(self, f"note: {self.message}")


@dataclass(frozen=True)
class Finding:
    """One fault. `line` and `column` are None in a binary file."""

    rule: str
    severity: str
    message: str
    help: str
    file: str | None
    line: int | None
    column: int | None
    nodes: tuple[str, ...]
    node_ids: tuple[int, ...]
    related: tuple[Note, ...]

    def __str__(self) -> str:
        lines = [_located(self, f"{self.severity}: {self.message} [{self.rule}]")]
        lines += map(str, self.related)
        if self.help:
            lines.append(_printable(f"help: {self.help}"))
        return "\n".join(lines)


@dataclass(frozen=True)
class Summary:
    """How much was found, and how much could not be checked."""

    errors: int
    warnings: int
    nodes: int
    edges: int
    rtl_checked: int
    rtl_skipped: int
    unchecked_nodes: int
    unchecked_edges: int
    has_hardware: bool
    waived: int
    ignored: int
    unchecked_schedules: int
    inferred_nodes: int

    def __str__(self) -> str:
        text = f"{_count(self.errors, 'error')}, {_count(self.warnings, 'warning')}"
        text += f" in {_count(self.nodes, 'node')}"
        if self.waived:
            text += f"; {self.waived} waived"
        if self.ignored:
            text += f"; {self.ignored} ignored"
        if self.has_hardware:
            text += f"; RTL: {self.rtl_checked} checked, {self.rtl_skipped} skipped"
        unchecked = [
            _count(number, noun)
            for number, noun in [
                (self.unchecked_nodes, "node"),
                (self.unchecked_edges, "edge"),
                (self.unchecked_schedules, "schedule"),
            ]
            if number
        ]
        return f"{text}; {', '.join(unchecked)} not fully checked" if unchecked else text


@dataclass(frozen=True)
class Result:
    """The findings of one run, in file order."""

    findings: tuple[Finding, ...]
    summary: Summary

    def __str__(self) -> str:
        return "\n".join(map(str, [*self.findings, self.summary]))


def result_from_json(report: dict[str, Any]) -> Result:
    findings = tuple(_finding_from_json(finding) for finding in report["findings"])
    return Result(findings, Summary(**_fields_of(Summary, report["summary"])))


def _finding_from_json(finding: dict[str, Any]) -> Finding:
    values = _fields_of(Finding, finding)
    values["nodes"] = tuple(finding["nodes"])
    values["node_ids"] = tuple(finding["node_ids"])
    values["related"] = tuple(Note(**_fields_of(Note, note)) for note in finding["related"])
    return Finding(**values)


def _fields_of(kind: type[Note | Finding | Summary], values: dict[str, Any]) -> dict[str, Any]:
    # A newer program may add keys without changing the report's version.
    return {field.name: values[field.name] for field in fields(kind)}


def _located(place: Note | Finding, text: str) -> str:
    where = ":".join(str(part) for part in (place.file, place.line, place.column) if part)
    return _printable(f"{where}: {text}" if where else text)


def _printable(text: str) -> str:
    # Names come from the graph, and the text goes to a terminal.
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
