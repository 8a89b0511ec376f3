"""Runs the gate's pytest items, for a build of the site."""

import json
import os
import pickle
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from derivations.gate.report import Failure, GateReport


def run_gate(
    docs: Path,
    chapters: str | None = None,
    notation: Sequence[Path] = (),
    sources: Mapping[str, str] | None = None,
) -> GateReport:
    """Check every page in `docs`, or else `sources`: texts, by their paths in `docs`.

    `chapters` is a package, installed or beside `docs`.

    pytest runs in a process of its own, and reads none of the project's settings, plugins or
    `conftest.py` files: nothing there can leave a step out.
    """
    docs = Path(os.path.abspath(docs))
    settings = {
        "derivations_docs": str(docs),
        "derivations_chapters": chapters or "",
        "derivations_notation": shlex.join(map(os.path.abspath, notation)),
        "norecursedirs": ".*",
        "python_files": "",
    }
    imports = [*filter(None, sys.path), *([str(docs.parent)] if chapters else [])]
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONPATH": os.pathsep.join(imports),
        "PYTHONUTF8": "1",
    }
    with TemporaryDirectory() as scratch:
        report_file = Path(scratch, "report")
        sources_file = Path(scratch, "sources")
        sources_file.write_text(json.dumps(sources), "utf-8")
        command = [
            *(sys.executable, "-P", "-m", "pytest", "-q", "--noconftest", "--assert=plain"),
            *("-c", os.devnull, f"--rootdir={docs.parent}", f"--confcutdir={docs.parent}"),
            *("-p", "no:cacheprovider", "-p", "no:doctest", "-p", "derivations.pytest_plugin"),
            *(f"--override-ini={name}={value}" for name, value in settings.items()),
            f"--derivations-report={report_file}",
            f"--derivations-sources={sources_file}",
            str(docs),
        ]
        run = subprocess.run(
            command, cwd=docs.parent, env=environment, capture_output=True, encoding="utf-8"
        )
        output = run.stdout + run.stderr
        if report_file.exists():
            return replace(pickle.loads(report_file.read_bytes()), output=output)
    return GateReport({}, (Failure(docs.name, 1, f"pytest did not finish:\n{output}"),), output)
