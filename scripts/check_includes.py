"""Checks that includes in src/ point only up the table of folders, and form no cycle."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"

# A folder may include from itself and from those before it, as in docs/architecture.md.
LAYERS = (
    *("base", "diag", "syntax", "ir", "read", "infer", "rules", "flow", "rtl", "crosscheck", "sim"),
    *("dialects", "fix", "policy", "report", "picture", "write", "api", "cli"),
)
# What a folder must do without, though it comes earlier.
BARRED = {
    "rtl": {"ir", "read", "infer", "rules", "flow"},
    "cli": set(LAYERS) - {"cli"},
}
# Subfolders that may not include from each other.
APART = {"dialects", "read"}
# Subfolders that may include only from those before them.
ORDERED = {"flow": ["model", "solve"], "crosscheck": ["modules", "top"]}


def fault_in(user: tuple[str, ...], used: tuple[str, ...]) -> str | None:
    """Both are paths below src/, as parts."""
    if user[0] not in LAYERS:
        return f"{user[0]}/ is not in the table of folders"
    if LAYERS.index(used[0]) > LAYERS.index(user[0]):
        return f"{used[0]}/ comes after {user[0]}/"
    if used[0] in BARRED.get(user[0], ()):
        return f"{user[0]}/ must not know of {used[0]}/"
    if user[0] == "dialects" or used[0] != "dialects" or len(used) == 2:
        return fault_among_subfolders(user, used)
    return "only dialects/table.c may name a flow"


def fault_among_subfolders(user: tuple[str, ...], used: tuple[str, ...]) -> str | None:
    if user[0] != used[0] or len(user) < 3 or len(used) < 3 or user[1] == used[1]:
        return None
    order = ORDERED.get(user[0], [])
    is_later = {user[1], used[1]} <= set(order) and order.index(used[1]) > order.index(user[1])
    return f"{user[1]}/ must not know of {used[1]}/" if is_later or user[0] in APART else None


def main() -> int:
    faults = []
    units: dict[Path, set[Path]] = {}
    for path in sorted(SOURCE.rglob("*.[ch]")):
        user = path.relative_to(SOURCE)
        for name in re.findall(
            r'^#include "(?!hwgate/|testbench/)(.+)"', path.read_text(), re.MULTILINE
        ):
            used = Path(name)
            if fault := fault_in(user.parts, used.parts):
                faults.append(f"src/{user}: includes {name}, but {fault}")
            if used.with_suffix("") != user.with_suffix("") and used.suffix == ".h":
                units.setdefault(user.with_suffix(""), set()).add(used.with_suffix(""))
    try:
        TopologicalSorter(units).prepare()
    except CycleError as cycle:
        faults.append(f"these include each other: {', '.join(map(str, cycle.args[1]))}")
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
