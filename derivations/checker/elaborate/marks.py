"""What the marks that are no part of a name do: pick entries, transpose, raise to a power."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.checker.elaborate.patterns import Mark, spread
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import scalar, transpose, whole
from derivations.checker.tree.errors import ambiguous, unsupported
from derivations.checker.tree.sizes import describe, fits, is_open


def marked(context: Context, value: t.Expr, marks: Sequence[Mark]) -> t.Expr:
    subscripts = [mark.syntax for mark in marks if mark.slot == "_"]
    others = [mark for mark in marks if mark.slot != "_"]
    # Sub- and superscript stand one above the other, so their order in the source says little.
    picks_entry = len(value.shape.axes) == 2 and all(each.text != ":" for each in subscripts)
    if subscripts and others and picks_entry:
        exponent = str(others[0].syntax)
        if exponent == "- 1" and marks[0].slot == "_":
            raise ambiguous("the inverse of an entry", subscripts[0].start)
        if exponent in ("T", r"\top", "- 1"):
            value = _raised(context, value, others.pop(0))
    if subscripts:
        value = entry(context, value, subscripts)
    for mark in others:
        value = _raised(context, value, mark)
    return value


def index_in(context: Context, syntax: Syntax, axis: t.Axis | None) -> t.Expr:
    """An index whose range was left unsaid takes that of what it indexes, and the reverse."""
    index = whole(context.read(syntax), f"the index {syntax}")
    if axis and isinstance(index, t.Symbol) and index.domain.lower and index.domain.upper:
        own = t.axis_of(index)
        if is_open(own) or is_open(axis):
            fits(own, axis)
    return index


def entry(context: Context, value: t.Expr, subscripts: Sequence[Syntax]) -> t.Expr:
    axes = value.shape.axes
    subscripts = spread(subscripts, len(axes))
    if len(subscripts) != len(axes):
        advice = ": write X_{i,:} for a row, X_{:,j} for a column" * (len(axes) > len(subscripts))
        message = f"{describe(value.shape)} takes {len(axes)} indices, not {len(subscripts)}"
        raise unsupported(message + advice, subscripts[0].start)
    pairs = list(zip(subscripts, axes, strict=True))
    indices = [None if each.text == ":" else index_in(context, each, axis) for each, axis in pairs]
    if all(indices):
        return t.Entry(value, tuple(filter(None, indices)))
    if not any(indices):
        return value
    row, column = indices
    shape = t.Shape(None if row else axes[0], None if column else axes[1])
    return context.algebra.table(shape, lambda k: t.Entry(value, (row or k, column or k)))


def is_transposition(mark: Mark) -> bool:
    return mark.slot == "^" and mark.syntax.text in ("T", r"\top")


def _raised(context: Context, value: t.Expr, mark: Mark) -> t.Expr:
    syntax = mark.syntax
    if mark.slot == "!":
        return t.Apply("factorial", (scalar(value, "what ! follows"),))
    if mark.slot in (r"\%", "°"):
        raise unsupported(f"{mark.slot} is not read", syntax.start)
    if mark.slot == "'":
        raise ambiguous(
            "this prime", syntax.start, r"write \frac{d}{dx} or ^T, or declare the name"
        )
    if mark.slot != "^" and value.shape.axes:
        raise unsupported("a bracketed superscript needs a declared family", syntax.start)
    if is_transposition(mark):
        if value.shape.axes or syntax.text != "T" or not context.scope.named("T"):
            return transpose(value)
        product = t.unnamed(value)
        if isinstance(product, t.Multiply) and product.left.shape.axes:
            raise ambiguous("^T, where T is declared,", syntax.start, r"write ^\top")
    if str(syntax) in ("- T", r"- \top") and value.shape.axes:
        return transpose(context.algebra.power(value, t.Negate(t.ONE)))
    return context.algebra.power(value, context.read(syntax))
