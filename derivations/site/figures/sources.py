"""Caching by content: a digest of all that a drawing or a notebook's output depends on."""

import ast
import hashlib
import os
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[3]
_LIBRARIES = ("matplotlib", "mkdocs-jupyter", "numpy", "scikit-learn", "scipy", "statsmodels")


def digest(code: str, root: Path = ROOT) -> str:
    """Of `code`, the modules under `root` that it imports at any remove, and the libraries."""
    texts: dict[Path, str] = {}
    waiting = list(_imports(code))
    while waiting:
        path = root.joinpath(*waiting.pop().split("."))
        for file in (path.with_suffix(".py"), path / "__init__.py"):
            if file not in texts and file.is_file():
                texts[file] = file.read_text("utf-8")
                waiting += _imports(texts[file])
    parts = [_versions(), code, *(texts[file] for file in sorted(texts))]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def store(file: Path, text: str) -> None:
    """Written aside and then renamed, so that a killed build leaves no half of it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    aside = file.with_suffix(f".{os.getpid()}")
    aside.write_text(text, "utf-8")
    aside.replace(file)


@lru_cache(maxsize=256)
def _imports(code: str) -> Iterable[str]:
    try:
        tree = ast.parse(code)
    except SyntaxError:  # running it will say where
        return ()
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return tuple(names)


@cache
def _versions() -> str:
    return " ".join([sys.version, *map(version, _LIBRARIES)])
