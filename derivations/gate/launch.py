"""Runs the gate's pytest items, for a build of the site."""

import json
import os
import pickle
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from derivations.gate.report import Failure, GateReport

SECONDS_BETWEEN_NEWS = 5


def run_gate(
    docs: Path,
    chapters: str | None = None,
    notation: Sequence[Path] = (),
    sources: Mapping[str, str] | None = None,
    tell: Callable[[str], None] = lambda news: None,
) -> GateReport:
    """Check every page in `docs`, or else `sources`: texts, by their paths in `docs`.

    `chapters` is a package, installed or beside `docs`. `tell` hears how far a long run is.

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
        progress_file = Path(scratch, "progress")
        progress_file.write_text("Starting the checks\n", "utf-8")
        command = [
            *(sys.executable, "-P", "-m", "pytest", "-q", "--noconftest", "--assert=plain"),
            *("-c", os.devnull, f"--rootdir={docs.parent}", f"--confcutdir={docs.parent}"),
            *("-p", "no:cacheprovider", "-p", "no:doctest", "-p", "derivations.pytest_plugin"),
            *(f"--override-ini={name}={value}" for name, value in settings.items()),
            f"--derivations-report={report_file}",
            f"--derivations-sources={sources_file}",
            f"--derivations-progress={progress_file}",
            str(docs),
        ]
        output = _output_of(
            subprocess.Popen(
                command,
                cwd=docs.parent,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            ),
            lambda: tell(progress_file.read_text("utf-8").splitlines()[-1]),
        )
        if report_file.exists():
            return replace(pickle.loads(report_file.read_bytes()), output=output)
    return GateReport({}, (Failure(docs.name, 1, f"pytest did not finish:\n{output}"),), output)


def _output_of(run: subprocess.Popen[str], meanwhile: Callable[[], None]) -> str:
    with run:
        try:
            while True:
                try:
                    return run.communicate(timeout=SECONDS_BETWEEN_NEWS)[0]
                except subprocess.TimeoutExpired:
                    meanwhile()
        finally:
            run.kill()
