"""What the marks that are no part of a name do: pick entries, transpose, raise to a power."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from derivations.checker.elaborate.dependence import followed, value_names
from derivations.checker.elaborate.patterns import Mark, Pattern, spread
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import CONSTANT_LETTERS
from derivations.checker.tree import nodes as t
from derivations.checker.tree.constructors import scalar, transpose, whole
from derivations.checker.tree.errors import ambiguous, unsupported
from derivations.checker.tree.sizes import constant, describe, fits, is_open, is_whole, number

MAX_ORDER = 6
_DEGREE = t.Divide(t.Constant("pi"), number(180))
_UNITS = {r"\%": t.Divide(t.ONE, number(100)), "°": _DEGREE, r"\circ": _DEGREE}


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
        elif (
            exponent.isdigit() and marks[0].slot == "^" and value.shape.rows == value.shape.columns
        ):
            ways = (f"as $(A_{{ij}})^{exponent}$", f"as $(A^{exponent})_{{ij}}$")
            if context.fork(*ways, rule="customary"):
                value = _raised(context, value, others.pop(0))
    if subscripts:
        value = entry(context, value, subscripts)
    for mark in others:
        value = _raised(context, value, mark)
    return value


def index_in(context: Context, syntax: Syntax, axis: t.Axis | None) -> t.Expr:
    """An index whose range was left unsaid takes that of what it indexes, and the reverse."""
    if syntax.kind == "group" and not syntax.parts[0].parts:
        raise unsupported(f"an index in brackets, {syntax}, is not read", syntax.start)
    index = whole(context.read(syntax), f"the index {syntax}")
    if axis and isinstance(index, t.Symbol) and index.domain.lower and index.domain.upper:
        own = t.axis_of(index)
        if is_open(own) or is_open(axis):
            fits(own, axis)
    return index


def derivative_order(power: Syntax | None) -> int:
    if power is None:
        return 1
    if not power.text.isdigit() or not 1 <= int(power.text) <= MAX_ORDER:
        raise unsupported(f"a derivative's order must be a number up to {MAX_ORDER}", power.start)
    return int(power.text)


def primes_of(marks: Sequence[Mark]) -> tuple[int, list[Mark]]:
    """The order that a function's primes or its ^{(2)} ask for, and its other marks."""
    orders = [mark for mark in marks if mark.slot in ("'", "( )")]
    order = sum(1 if mark.slot == "'" else derivative_order(mark.syntax) for mark in orders)
    return derivative_order(Syntax("number", str(order))) if order else 0, [
        m for m in marks if m not in orders
    ]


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
    if mark.slot == "!!":
        return _double_factorial(value, syntax)
    if unit := _UNITS.get(syntax.text):
        return t.Multiply(value, unit)
    if mark.slot == "'":
        return _primed(context, value, syntax)
    if mark.slot != "^" and value.shape.axes:
        raise unsupported("a bracketed superscript needs a declared family", syntax.start)
    if mark.slot != "^" and not syntax.parts and not all(map(is_whole, value_names(value))):
        raise ambiguous(
            f"^{{({syntax})}}", syntax.start, r"write \frac{d^n}{dx^n}, or a bare power"
        )
    if is_transposition(mark):
        if value.shape.axes or syntax.text != "T":
            return transpose(value)
        if _has_arrays(value) and not context.scope.named("T"):
            return value
        product = t.unnamed(value)
        if isinstance(product, t.Multiply) and product.left.shape.axes:
            raise ambiguous("^T, where T is declared,", syntax.start, r"write ^\top")
    if str(syntax) in ("- T", r"- \top") and value.shape.axes:
        return transpose(context.algebra.power(value, t.Negate(t.ONE)))
    return context.algebra.power(value, context.read(syntax))


def _has_arrays(value: t.Expr) -> bool:
    return any(isinstance(node, t.Expr) and node.shape.axes for node in t.walk(value))


def _double_factorial(value: t.Expr, place: Syntax) -> t.Expr:
    top = constant(value)
    if top is None or top.denominator != 1 or not 0 <= top <= 100:
        raise unsupported(r"n!! is read only of a small number: write a \prod", place.start)
    return number(prod(range(int(top), 0, -2)))


def _primed(context: Context, value: t.Expr, prime: Syntax) -> t.Expr:
    """A transpose, as in X'X, or the derivative of a formula in one variable, as in (x^2)'."""
    if value.shape.axes:
        is_other = context.doubt("with ' as a transpose (write ^T)", "with it as part of a name")
        return value if is_other else transpose(value)
    names = [n for n in value_names(value) if not is_whole(n) and n.name not in CONSTANT_LETTERS]
    if len(names) != 1 or names[0] == value or names[0].name not in ("x", "t", "z", r"\theta"):
        raise ambiguous("this prime", prime.start, r"write \frac{d}{dx} or ^T, or declare the name")
    [point] = names
    if _has_arrays(value) or point.family:
        raise ambiguous("this prime", prime.start, r"write \nabla or ^T")
    if isinstance(value, t.Named):
        context.doubt(r"with ' as a derivative (write \frac{d}{dx})", "with it as part of a name")
    meaning, variable = context.scope.find(Pattern(point.name)), context.algebra.symbol(point.name)
    body = followed(context, meaning, variable, t.substitute(value, {point: variable}), True)
    return t.Derivative(variable, body, point)
