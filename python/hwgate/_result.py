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
class Edit:
    """A change to what a file states. `value` is YAML."""

    kind: str
    node: str | None
    port: str | None
    key: str | None
    value: str
    file: str | None
    line: int | None
    column: int | None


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
    edits: tuple[Edit, ...] = ()

    def __str__(self) -> str:
        lines = [_located(self, f"{self.severity}: {self.message} [{self.rule}]")]
        lines += map(str, self.related)
        if self.help:
            lines.append(_printable(f"help: {self.help}"))
        return "\n".join(lines)


@dataclass(frozen=True)
class Unchecked:
    """Something that the verdict does not cover. With no nodes, it is about the whole graph."""

    check: str
    nodes: tuple[str, ...]
    node_ids: tuple[int, ...]
    reason: str
    file: str | None
    line: int | None
    column: int | None

    def __str__(self) -> str:
        names = ", ".join(f"'{name}'" for name in self.nodes)
        return _located(self, f"unchecked {self.check}{names and ' of '}{names}: {self.reason}")


@dataclass(frozen=True)
class Summary:
    """How much was checked, and how much was found."""

    errors: int
    warnings: int
    nodes: int
    edges: int
    rtl_checked: int
    has_hardware: bool
    waived: int
    ignored: int
    inferred_nodes: int

    def __str__(self) -> str:
        text = f"{_count(self.errors, 'error')}, {_count(self.warnings, 'warning')}"
        text += f" in {_count(self.nodes, 'node')}"
        if self.waived:
            text += f"; {self.waived} waived"
        if self.ignored:
            text += f"; {self.ignored} ignored"
        if self.has_hardware:
            text += f"; RTL: {self.rtl_checked} checked"
        return text


@dataclass(frozen=True)
class Result:
    """The findings of one run, in file order. `configuration` is the file that was used."""

    findings: tuple[Finding, ...]
    summary: Summary
    unchecked: tuple[Unchecked, ...] = ()
    configuration: str | None = None

    def __str__(self) -> str:
        return "\n".join([*map(str, self.findings), summary_line(self)])


def summary_line(result: Result) -> str:
    text = str(result.summary)
    if result.unchecked:
        text += f"; unchecked: {', '.join(dict.fromkeys(e.check for e in result.unchecked))}"
    if result.configuration:
        text += f"; settings from {_printable(result.configuration)}"
    return text


def result_from_json(report: dict[str, Any]) -> Result:
    return Result(
        tuple(map(_finding_from_json, report["findings"])),
        Summary(**_fields_of(Summary, report["summary"])),
        tuple(Unchecked(**_fields_of(Unchecked, entry)) for entry in report["unchecked"]),
        report["graphs"][0]["configuration"],
    )


def _finding_from_json(finding: dict[str, Any]) -> Finding:
    values = _fields_of(Finding, finding)
    values["related"] = tuple(Note(**_fields_of(Note, note)) for note in finding["related"])
    values["edits"] = tuple(map(edit_from_json, finding["edits"]))
    return Finding(**values)


def edit_from_json(edit: dict[str, Any]) -> Edit:
    return Edit(**_fields_of(Edit, edit))


def _fields_of(
    kind: type[Note | Edit | Finding | Unchecked | Summary], values: dict[str, Any]
) -> dict[str, Any]:
    # A newer program may add keys without changing the report's version.
    known = {field.name: values[field.name] for field in fields(kind)}
    return {name: tuple(v) if isinstance(v, list) else v for name, v in known.items()}


def _located(place: Note | Finding | Unchecked, text: str) -> str:
    where = ":".join(str(part) for part in (place.file, place.line, place.column) if part)
    return _printable(f"{where}: {text}" if where else text)


def _printable(text: str) -> str:
    # Names come from the graph, and the text goes to a terminal.
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
