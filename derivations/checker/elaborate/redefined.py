"""Notation that the page redefines is read both ways: as usual, and as the page has it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.checker.elaborate.marks import marked
from derivations.checker.elaborate.names import uses_of
from derivations.checker.elaborate.patterns import Mark, Pattern, marks_of
from derivations.checker.elaborate.scope import Context, Redefinition, Row
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.signs import script_sign, sign_of
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable, unsupported


def taken(context: Context, first: Syntax, rest: Row) -> tuple[t.Expr, Row] | None:
    """The page's value of the notation that opens a row, if this reading goes that way."""
    if not context.redefined:
        return None
    is_name = any(not use.rest for use in uses_of(context, first))  # as σ^2 or x^{(i)} may be
    if script_sign(first) and not (is_name or context.operator(first)):
        below = joined("scripted", first.parts[:-1])
        if value := meant(context, script_sign(first), lambda: [context.read(below)]):
            return value, rest
    sign = sign_of(first)
    found = _of(context, sign)
    if not found or context.scope.named(first.name):
        return None
    if first.name and not word_of(first.name) and not all(each.body for each in found):
        message = f"{first.name} is not declared, and line {found[0].line} gives it a meaning"
        raise Unreadable("undeclared", message, first.start, first.name)
    operands, marks, rest = _operands(context, first, rest, len(found[0].formals))
    value = meant(context, sign, lambda: [context.read(each) for each in operands])
    return (marked(context, value, marks), rest) if value else None


def between(context: Context, signs: Sequence[str], operands: Sequence[t.Expr]) -> t.Expr | None:
    """The same, of a product, a sum or a comparison that has these signs."""
    if not (context.redefined and operands[1:]):
        return None
    return next(filter(None, (meant(context, sign, lambda: operands) for sign in signs)), None)


def _of(context: Context, sign: str) -> list[Redefinition]:
    return [each for each in context.redefined if each.sign == sign]


def _operands(
    context: Context, first: Syntax, rest: Row, count: int
) -> tuple[Row, list[Mark], Row]:
    """With the marks for its value, and the factors that it leaves."""
    base, marks = first.base, [mark for mark in marks_of(first.scripts) if mark.slot != "_"]
    if base.kind == "group":
        return base.parts[0].listed("items")[::2], marks, rest
    if operator := context.operator(first):
        reach = operator.factors(context, first, rest)
        return [joined("product", reach.operand)], [*marks, *reach.marks], reach.rest
    if base.name and count and rest and (listed := rest[0].base.inside("( )", "[ ]")):
        return listed.listed("items")[::2], [*marks, *marks_of(rest[0].scripts)], rest[1:]
    return base.parts[-count:], marks, rest


def meant(context: Context, sign: str, read: Callable[[], Sequence[t.Expr]]) -> t.Expr | None:
    """The same, of any notation. `read` gives its operands."""
    found = _of(context, sign)
    operands = read() if found else ()
    if not any(each.shape.axes for each in operands):
        found = [each for each in found if not _is_for_arrays(each)]
    ways = [f"with that of line {each.line} (name it in a given)" for each in found]
    way = context.fork("with the usual notation", *ways, rule="stated") if found else 0
    if not way:
        return None
    own = found[way - 1]
    if own.body is None or len(own.formals) != len(operands):
        raise unsupported(f"the notation of line {own.line} is not read")
    inner = replace(context, redefined=tuple(e for e in context.redefined if e.sign != sign))
    for name, value in zip(own.formals, operands, strict=True):
        inner = inner.binding(Pattern(name), value)
    return inner.read(own.body)


def _is_for_arrays(own: Redefinition) -> bool:
    """Whether it works on the entries of an operand, or transposes one."""
    parts = list(own.body.walk()) if own.body and own.formals else []
    operands = (each for each in parts if each.name in own.formals)
    is_marked = any(e.script("sub") or script_sign(e) in ("^T", r"^\top") for e in operands)
    return is_marked or any(each.text == r"\odot" for each in parts)
