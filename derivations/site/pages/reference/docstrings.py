"""A module's text with its docstrings in another language, from `docstrings.LANGUAGE.toml`."""

import ast
import re
import textwrap
import tomllib
from pathlib import Path

from derivations.site.errors import SiteError

MODULE = "module"  # the key of the module's own docstring
_WIDTH = 44  # characters, which in Chinese are twice as wide as those of the code


def docstrings(source: str) -> dict[str, ast.expr]:
    """Of the module and of its functions and classes, by name."""
    module = ast.parse(source)
    owners = {MODULE: module} | {
        node.name: node for node in module.body if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    return {
        name: first.value
        for name, owner in owners.items()
        if ast.get_docstring(owner) and isinstance(first := owner.body[0], ast.Expr)
    }


def translations(module: Path, language: str) -> dict[str, str]:
    file = module.with_name(f"docstrings.{language[:2]}.toml")
    if not file.exists():
        return {}
    try:
        table = tomllib.loads(file.read_text("utf-8-sig")).get(module.stem, {})
    except ValueError as error:
        raise SiteError(f"{file}: {error}") from None
    if not isinstance(table, dict) or not all(isinstance(text, str) for text in table.values()):
        raise SiteError(f"{file}: [{module.stem}] must give a string for each function's name")
    return table


def translated_lines(module: Path, language: str) -> list[str | None]:
    """One item for each line of the file. A docstring's lines after its first are `None`."""
    source = module.read_text("utf-8-sig")
    lines: list[str | None] = [*source.split("\n")]
    said = translations(module, language)
    for name, node in docstrings(source).items() if said else ():
        first, last = node.lineno - 1, node.end_lineno or node.lineno
        indent = (lines[first] or "")[: node.col_offset]
        if name in said and not indent.strip():
            rows = [row for line in said[name].strip().split("\n") for row in _wrapped(line)]
            text = textwrap.indent('"""' + "\n".join(rows) + '"""', indent)
            lines[first:last] = [text, *[None] * (last - first - 1)]
    return lines


def _wrapped(line: str) -> list[str]:
    """Chinese has no spaces to break at, so a line breaks after a punctuation mark."""
    rows = [""]
    for clause in re.split(r"(?<=[，。；：])", line.strip()):
        if rows[-1] and len(rows[-1] + clause) > _WIDTH:
            rows.append("")
        rows[-1] += clause
    return rows
