"""What commit 0226c42 released keeps working. The files in `stored` are never to be edited."""

import inspect
import json
import shutil
import subprocess
import sys
from importlib import import_module, metadata
from pathlib import Path
from tomllib import loads

import pytest

import derivations
from derivations.cli import main
from derivations.site.plugin import DerivationsPlugin
from tests.release.addresses import lost, released

HERE = Path(__file__).parent
IMPORTS = loads((HERE / "imports.toml").read_text("utf-8"))
STEP_KEYS = (
    "id file line column latex label role verdict severity assumes message reading suggestion"
    " counterexample"
)
VERDICTS = ["proved", "tested", "conditional", "refuted", "unchecked", "cited", "skipped"]
CLAIMS = {
    "cost-gradient-1": ("step", "proved", []),
    "cost-gradient-2": ("step", "proved", []),
    "penalised-gradient-1": ("step", "proved", ["A = A^T"]),
    "square-slip-1": ("pitfall", "proved", []),
    "square-slip-2": ("pitfall", "refuted", []),
}
NOTATION = ["--notation", "notation.md"]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "stored", tmp_path / "stored"))
    Path("wrong.md").write_text("$$(z + 1)^2 = z^2 + 1$$")
    Path("empty.md").write_text("No mathematics.")


def test_the_stored_page_keeps_its_verdicts_and_the_json_its_keys(capsys):
    assert main(["check", "docs/bowl.md", *NOTATION, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert {"steps", "summary", "errors"} <= set(report) and set(VERDICTS) <= set(report["summary"])
    assert all(set(STEP_KEYS.split()) <= set(step) for step in report["steps"])
    claims = [step for step in report["steps"] if step["verdict"] != "skipped"]
    assert {s["id"]: (s["role"], s["verdict"], s["assumes"]) for s in claims} == CLAIMS
    assert list(claims[-1]["counterexample"]) == ["values", "left", "right"]


@pytest.mark.parametrize(
    ("call", "code", "printed"),
    [
        ("check docs --notation notation.md --format text --verbose", 0, "read as:"),
        ("check wrong.md --notation notation.md --format github", 1, "::error file=wrong.md"),
        ("check missing.md --no-cache --jobs 1", 2, "1 file not read"),
        ("check wrong.md", 3, "z is not declared"),
        ("check empty.md", 3, "no step was found"),
        ("check empty.md --allow-empty", 0, "no step was found"),
        ("init wrong.md --output drafted.md", 0, "drafted.md"),
    ],
)
def test_the_flags_and_exit_codes(capsys, call, code, printed):
    assert main(call.split()) == code
    assert printed in capsys.readouterr().out


def test_the_python_api():
    assert {"Instance", "Report", "StepResult", "Verdict", "check"} <= set(derivations.__all__)
    report = derivations.check(paths=["wrong.md"], notation="notation.md", cache=False, jobs=1)
    assert (report.exit_code, report.errors, report.summary["refuted"]) == (1, (), 1)
    (step,) = report.steps
    assert all(hasattr(step, key) for key in STEP_KEYS.split())
    found = step.counterexample
    assert list(found.values) == ["z"] and found.left != found.right
    assert derivations.Instance({"z": "1"}, "4", "2").right == "2"


@pytest.mark.parametrize("module", IMPORTS)
def test_what_notebooks_and_chapter_modules_import(module):
    assert set(IMPORTS[module].split()) <= set(dir(import_module(module)))


def test_the_stored_chapter_passes_under_the_pytest_options_and_a_spoilt_one_fails():
    Path("pytest.ini").write_text(
        "[pytest]\nderivations_docs = docs\nderivations_notation = notation.md\n"
        "derivations_chapters = stored_book\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "--derivations", "--derivations-report=out"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert "13 passed" in run.stdout and run.returncode == 0 and Path("out").exists(), run.stdout
    module = Path("stored_book/bowl/numeric.py")
    module.write_text(module.read_text().replace("2 * A", "3 * A"))
    run = subprocess.run(command, capture_output=True, text=True)
    assert "2 failed, 11 passed" in run.stdout, run.stdout


def test_the_plugins_options_and_the_entry_points():
    options = {"chapters": "stored_book", "notation": ["notation.md"], "search": True}
    assert DerivationsPlugin().load_config(options) == ([], [])
    points = metadata.distribution("derivations").entry_points
    groups = {point.group for point in points if point.name == "derivations"}
    assert groups >= {"console_scripts", "pytest11", "mkdocs.plugins"}


def test_a_lost_page_or_anchor_is_noticed(tmp_path):
    anchors = released()["zh/sigmoid/"]
    assert {"odds", "odds-2", "先试试阶跃函数"} <= anchors
    assert lost(tmp_path, "zh/sigmoid/") == ["zh/sigmoid/"]
    (tmp_path / "zh/sigmoid").mkdir(parents=True)
    page = "".join(f'<p id="{anchor}"></p>' for anchor in anchors - {"odds-2"})
    (tmp_path / "zh/sigmoid/index.html").write_text(page, "utf-8")
    assert lost(tmp_path, "zh/sigmoid/") == ["zh/sigmoid/#odds-2"]


def test_todays_public_surface(capsys):
    """What is added here is promised from the next release on, so add it on purpose."""
    names = ["Instance", "Report", "StepResult", "Verdict", "check", "check_text"]
    assert derivations.__all__ == names
    assert list(inspect.signature(derivations.check_text).parameters) == ["text", "notation"]
    main(["check", "wrong.md", "--format", "json"])
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    assert list(step) == [*STEP_KEYS.split(), "uses", "theorems", "guessed", "ignored"]
    assert [name for name, _ in DerivationsPlugin.config_class._schema] == [
        "chapters",
        "notation",
        "search",
        "browser",
    ]
