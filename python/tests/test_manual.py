"""The manual's example that needs neither MASE nor FINN."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_first_example_prints_findings(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    manual = Path("docs/python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert re.match(r"[a-z-]+ \('.+\) \d+\n", capsys.readouterr().out)
