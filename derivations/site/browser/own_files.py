"""The part of this package that runs in a browser."""

from pathlib import Path

from derivations.site.browser.packs import files_in

PACKAGE = Path(__file__).parents[2]
FOLDERS = ("checker", "runtime", "gate", "practice", "site/browser/calls")
MODULES = (
    "__init__.py",
    "site/__init__.py",
    "site/browser/__init__.py",
    "site/typeset/__init__.py",
    "site/typeset/formulas.py",
    "site/typeset/macros.py",
    "site/typeset/rows.py",
)


def own_files() -> dict[str, bytes]:
    files = {name: (PACKAGE / name).read_bytes() for name in MODULES}
    for folder in FOLDERS:
        files |= files_in(PACKAGE, f"{folder}/**/*")
    return {f"derivations/{name}": content for name, content in files.items()}
