"""The manual says what the program does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
# The README comes first, since the others change the examples.
SESSIONS = [ROOT / "README.md", *sorted(ROOT.glob("docs/first-hour/*.md"))]


def test_the_first_example_prints_findings(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    manual = Path("docs/python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert re.match(r"[a-z-]+ \('.+\) \d+\n", capsys.readouterr().out)


def session_of(page):
    """Each command of the console blocks, with the output that is shown for it."""
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)


def outputs_of(commands, folder, program):
    """They run in one shell, so that 'cd' lasts."""
    path = [program.parent, Path(sys.executable).parent, os.environ["PATH"]]
    settings = {"PATH": os.pathsep.join(map(str, path)), "HWGATE_CACHE": str(folder / "cache")}
    run = subprocess.run(
        ["sh", "-c", "".join(f"{command}\nprintf '\\0'\n" for command in commands)],
        cwd=folder,
        env=os.environ | settings | {"MAKEFLAGS": "", "MAKELEVEL": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return run.stdout.split("\0")[:-1]


def test_each_command_prints_what_its_page_shows(tmp_path, program):
    """A line of '...' stands for any lines."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    assert len(SESSIONS) == 5
    for page in SESSIONS:
        commands, shown = zip(*session_of(page), strict=True)
        outputs = outputs_of(commands, tmp_path, program)
        for command, expected, output in zip(commands, shown, outputs, strict=True):
            pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", expected)))
            if not re.fullmatch(pattern, output):
                assert output == expected, f"{page.name}: {command}"


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_page_is_listed_and_its_links_lead_somewhere(page):
    assert page == PAGES[0] or f"({page.relative_to(ROOT)})" in prose_of(PAGES[0])
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"
