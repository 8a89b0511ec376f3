"""One tree for all that differ only in the names of their bound symbols, and in their labels."""

from dataclasses import fields, replace
from typing import Any

from derivations.checker.tree import nodes as t


def canonical(root: t.AnyNode) -> t.AnyNode:
    def visit(value: Any, renamed: dict[t.Symbol, t.Symbol]) -> Any:
        if isinstance(value, tuple):
            return tuple(visit(each, renamed) for each in value)
        if isinstance(value, t.Named):
            return visit(value.value, renamed)
        if not isinstance(value, t.Node):
            return value
        if isinstance(value, t.Symbol) and value in renamed:
            return renamed[value]
        for symbol in t.bound_by(value):
            fresh = replace(visit(symbol, renamed), name="", serial=-1 - len(renamed))
            renamed = {**renamed, symbol: fresh}
        parts = {field.name: visit(getattr(value, field.name), renamed) for field in fields(value)}
        return replace(value, **parts)

    return visit(root, {})
