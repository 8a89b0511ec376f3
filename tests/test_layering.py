"""Data flows one way: page, tree, verdict, and then a report or the site."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "derivations"
SITE_ONLY = ["mkdocs", "material", "markdown", "matplotlib", "scipy", "sklearn", "statsmodels"]
READING = [".checker.pages", ".checker.syntax", ".checker.elaborate"]
DECIDING = [".checker.prover", ".checker.sampler", "sympy", "numpy"]
FORBIDDEN = {
    "runtime": [".site", ".chapters", ".gate", ".reports", ".cli", *SITE_ONLY],
    "checker": [
        ".runtime",
        "psutil",
        "subprocess",
        "threading",
        ".site",
        ".chapters",
        ".gate",
        ".reports",
        ".cli",
        "pytest",
        *SITE_ONLY,
    ],
    "checker/tree": [".checker.elaborate", *DECIDING],
    "checker/pages": [".checker.syntax", ".checker.elaborate", *DECIDING],
    "checker/syntax": [".checker.elaborate", *DECIDING],
    "checker/elaborate": DECIDING,
    "checker/prover": [*READING, ".checker.sampler"],
    "checker/sampler": [*READING, ".checker.prover", "sympy"],
    "reports": [".site", ".chapters", ".gate", *SITE_ONLY],
    "gate": [".site", ".chapters", *SITE_ONLY],
    "chapters": [".checker"],
}


def imports(file):
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def offences(files, forbidden):
    assert files
    prefixes = tuple(f"{resolve_name(name, 'derivations')}." for name in forbidden)
    return [(f.name, name) for f in files for name in imports(f) if f"{name}.".startswith(prefixes)]


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_a_layer_imports_nothing_above_or_beside_it(folder):
    assert offences(sorted((PACKAGE / folder).rglob("*.py")), FORBIDDEN[folder]) == []


def test_a_chapters_two_modules_are_independent():
    assert offences(sorted(PACKAGE.glob("chapters/*/numeric.py")), ["sympy", ".site"]) == []
    assert offences(sorted(PACKAGE.glob("chapters/*/symbolic.py")), ["numpy", ".site"]) == []


def test_the_search_finds_an_import_that_is_there():
    assert offences([PACKAGE / "gate/from_sympy.py"], [".checker.tree"])


@pytest.mark.parametrize("module", ["cli", "pytest_plugin", "gate.launch", "gate.items"])
def test_starting_up_loads_no_heavy_library(module):
    code = f"import sys, derivations.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sympy", "numpy", "lark", "mkdocs"} & set(loaded)
