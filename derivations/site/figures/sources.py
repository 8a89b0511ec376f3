"""Caching by content: a digest of all that a drawing or a notebook's output depends on."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]
_LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "statsmodels")


def digest(maker: str, *code: str) -> str:
    """Of `code`, the project's modules that it imports at any remove, and the libraries.

    `maker` is the file that runs it. Its folder counts too, as it decides what is kept.
    """
    texts = {file: file.read_text("utf-8") for file in Path(maker).parent.glob("*.py")}
    waiting = [name for part in code for name in _imports(part)]
    while waiting:
        parts = waiting.pop().split(".")
        for path in (root.joinpath(*parts) for root in (ROOT, Path.cwd())):
            for file in (path.with_suffix(".py"), path / "__init__.py"):
                if file not in texts and file.is_file():
                    texts[file] = file.read_text("utf-8")
                    waiting += _imports(texts[file])
    everything = [_versions(), *code, *(texts[file] for file in sorted(texts))]
    return hashlib.sha256("\0".join(everything).encode()).hexdigest()[:20]


def recall(file: Path) -> Any:
    """`None` if it is missing or damaged."""
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None


def store(file: Path, value: object) -> None:
    """Written aside and then renamed, so that another build never reads half of it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    aside = file.with_suffix(f".{os.getpid()}")
    aside.write_text(json.dumps(value), "ascii")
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
