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
ABOVE = [".site", ".chapters", ".gate", ".reports", ".adoption", ".cli"]
OUTSIDE_WORLD = [".runtime", "psutil", "subprocess", "threading", "multiprocessing", "tempfile"]
LARGEST_CIRCLE = 3
# Within each folder, a part imports only from those before it.
ORDERS = {
    "checker": ["tree", "pages", "syntax", "elaborate", "sampler", "prover"],
    "checker/sampler": ["numbers", "evaluate", "search"],
}
FORBIDDEN = {
    "runtime": [*ABOVE, *SITE_ONLY],
    "checker": [*ABOVE, *OUTSIDE_WORLD, "pytest", *SITE_ONLY],
    "checker/sampler/numbers": [".checker.tree"],
    "checker/tree": [".checker.elaborate", *DECIDING],
    "checker/pages": [".checker.syntax", ".checker.elaborate", *DECIDING],
    "checker/syntax": [".checker.elaborate", *DECIDING],
    "checker/elaborate": DECIDING,
    "checker/prover": [*READING, ".checker.sampler"],
    "checker/sampler": [*READING, ".checker.prover", "sympy"],
    "reports": [".site", ".chapters", ".gate", ".adoption", *SITE_ONLY],
    "adoption": [".site", ".chapters", ".gate", *SITE_ONLY],
    "gate": [".site", ".chapters", ".adoption", *SITE_ONLY],
    "practice": [*ABOVE, *SITE_ONLY],
    "chapters": [".checker"],
}


def imports(file, root=PACKAGE):
    package = ".".join(file.relative_to(root.parent).parts[:-1])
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


@pytest.mark.parametrize("folder", ORDERS)
def test_the_parts_of_a_folder_go_one_way(folder):
    parts, package = ORDERS[folder], folder.replace("/", ".")
    for at, part in enumerate(parts):
        later = [f".{package}.{each}" for each in parts[at + 1 :]]
        assert offences(sorted((PACKAGE / folder / part).rglob("*.py")), later) == []


def circles(package):
    """The sets of modules that all import each other, wherever in a file the import stands."""
    paths = {f: f.relative_to(package.parent).with_suffix("") for f in package.rglob("*.py")}
    files = {".".join(path.parts).removesuffix(".__init__"): file for file, path in paths.items()}

    def module_of(name):
        return name if name in files or not name else module_of(name.rpartition(".")[0])

    reach = {name: {*map(module_of, imports(f, package))} - {""} for name, f in files.items()}
    for middle in files:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return {frozenset(b for b in reach[a] if a in reach[b]) for a in files} - {frozenset()}


def test_no_more_than_three_modules_import_each_other():
    assert [sorted(each) for each in circles(PACKAGE) if len(each) > LARGEST_CIRCLE] == []


def test_a_circle_is_found_behind_local_and_type_checking_imports(tmp_path):
    modules = {
        "a": "import ring.b",
        "b": "def f():\n    from ring.c import thing",
        "c": "if TYPE_CHECKING:\n    from . import d",
        "d": "from .a import thing",
        "e": "from ring import a",
    }
    (tmp_path / "ring").mkdir()
    for name, text in modules.items():
        (tmp_path / f"ring/{name}.py").write_text(text)
    assert circles(tmp_path / "ring") == {frozenset(f"ring.{name}" for name in "abcd")}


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
