"""The plugin in somebody else's project, which has no chapter modules."""

import os
import subprocess
import sys

import pytest

NOTES = r"""
<!-- given: $z \in \mathbb{R}$ -->

$$ (z + 1)^2 = z^2 + 2z + 1 \label{square} $$

$$ 2(z + 1) = 2z + 1 $$
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/algebra.md").write_text(NOTES)
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_own.py").write_text(
        "import sys\n"
        "def test_own():\n"
        "    assert not {'sympy', 'numpy', 'lark'} & set(sys.modules)\n"
    )

    def run(*arguments, settings=""):
        (tmp_path / "pytest.ini").write_text(f"[pytest]\n{settings}\n")
        command = [sys.executable, "-m", "pytest", "-v", "-p", "derivations", *arguments]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )

    return run


def test_it_does_nothing_until_asked(run, tmp_path):
    (tmp_path / "tests/test_imports.py").write_text(
        "import sys\ndef test_imports():\n    assert 'derivations.gate' not in sys.modules\n"
    )
    assert "= 2 passed" in run().stdout


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [(["--derivations"], ""), ([], "derivations_docs = notes\ntestpaths = tests")],
)
def test_each_step_is_an_item(run, arguments, settings):
    done = run(*arguments, settings=settings)
    assert done.returncode == 1
    assert "notes/algebra.md::square-1 PASSED" in done.stdout
    assert "notes/algebra.md:6:" in done.stdout and "refuted" in done.stdout
    assert "1 failed, 3 passed" in done.stdout


def test_a_label_selects_its_steps(run):
    assert "1 passed, 3 deselected" in run("--derivations", "-k", "square").stdout


def test_a_notation_file_applies_to_every_page(run, tmp_path):
    (tmp_path / "notation.md").write_text("!!! given\n    $q \\in \\mathbb{R}$\n")
    (tmp_path / "notes/algebra.md").write_text("$$ q + q = 2 q $$\n")
    assert run("--derivations", "notes").returncode == 1
    settings = "derivations_notation = notation.md"
    assert run("--derivations", "notes", settings=settings).returncode == 0


@pytest.mark.parametrize("mark", ["skip", "xfail"])
def test_a_wrong_step_cannot_be_marked_away(run, tmp_path, mark):
    (tmp_path / "conftest.py").write_text(
        "def pytest_collection_modifyitems(items):\n"
        f"    for item in items: item.add_marker('{mark}')\n"
    )
    done = run("--derivations", "notes")
    assert done.returncode == 1
    assert "a step may not be skipped" in done.stdout


def test_a_folder_that_is_not_there_is_named(run):
    assert "nodes is not a folder" in run(settings="derivations_docs = nodes").stderr
