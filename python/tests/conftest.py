import os
import tempfile
from pathlib import Path

import pytest

PROGRAM = os.path.abspath(os.environ.get("HWGATE", Path(__file__).parents[2] / "build" / "hwgate"))


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Every test works in its own folder, which also takes the temporary files."""
    monkeypatch.setenv("HWGATE", PROGRAM)
    monkeypatch.setenv("HWGATE_CACHE", "")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    return Path(PROGRAM)
