import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from derivations.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def amiss(self):
        """Of a JSON report: the verdict of each finding, and what ignores it."""
        steps = json.loads(self.out)["steps"]
        return [(step["verdict"], step["ignored"]) for step in steps if step["severity"] != "ok"]


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Runs the command in a copy of the stored book."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored", tmp_path / "book"))

    def run(call):
        return Run(main(["check", "--jobs", "1", *call.split()]), *capsys.readouterr())

    return run
