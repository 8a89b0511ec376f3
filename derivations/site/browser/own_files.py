"""The part of this package that runs in a browser."""

from pathlib import Path

from derivations.site.browser.packs import files_in

PACKAGE = Path(__file__).parents[2]
_APART = ("chapters", "site", "__pycache__")  # a site ships the chapters that it names, as text
_OF_THE_SITE = ("__init__.py", "browser/__init__.py", "browser/calls/**/*", "typeset/*.py")


def own_files() -> dict[str, bytes]:
    """Whole folders, with their data, so that a new module or table needs no mention here."""
    folders = [each.name for each in PACKAGE.iterdir() if each.is_dir() and each.name not in _APART]
    patterns = ["*.py", *(f"{f}/**/*" for f in folders), *(f"site/{p}" for p in _OF_THE_SITE)]
    return {
        f"derivations/{name}": content
        for pattern in patterns
        for name, content in files_in(PACKAGE, pattern).items()
    }
