r"""Γ(x), B(a, b), Φ(x) and densities such as N(x | μ, σ²): names that a bracket makes standard.

Each is so only on a page that gives its name no meaning.
"""

from __future__ import annotations

from collections.abc import Callable

from derivations.checker.elaborate.marks import marked, primes_of
from derivations.checker.elaborate.patterns import marks_of
from derivations.checker.elaborate.scope import Context, Row
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import word_of
from derivations.checker.tree import densities
from derivations.checker.tree import nodes as t
from derivations.checker.tree.sizes import number

_GIVEN = (r"\mid", ";")


def normal_probability(x: t.Expr) -> t.Expr:
    scaled = t.Divide(x, t.Apply("sqrt", (number(2),)))
    return t.Divide(t.Add((t.ONE, t.Apply("erf", (scaled,)))), number(2))


_OF_ONE: dict[str, Callable[[t.Expr], t.Expr]] = {
    r"\Gamma": densities.gamma,
    r"\Phi": normal_probability,
}


def call(context: Context, head: Syntax, rest: Row) -> tuple[t.Expr, Row] | None:
    """Its value, and the factors that it left."""
    listed = rest[0].base.inside("( )") if rest else None
    if listed is None or context.scope.named(head.name):
        return None
    items = listed.listed("items")
    value = _function(context, head, items) or _density(context, head, items)
    if value is None:
        return None
    if not isinstance(value, t.Apply):
        value = t.Named(f"{head}({listed})", value)
    return marked(context, value, marks_of(rest[0].scripts)), rest[1:]


def _function(context: Context, head: Syntax, items: Row) -> t.Expr | None:
    is_beta = head.text == "B" and [each.text for each in items[1::2]] == [","]
    is_primed = all(script.kind == "prime" for script in head.scripts)
    if not (is_beta or (head.name in _OF_ONE and len(items) == 1 and is_primed)):
        return None
    arguments = [context.read(item) for item in items[::2]]
    if any(argument.shape.axes for argument in arguments):
        return None
    if is_beta:
        return densities.beta(*arguments)
    if head.name == r"\Phi":
        context.doubt(r"with $\Phi$ the normal distribution function", "with another (define it)")

    def derivative(order: int, point: t.Expr) -> t.Expr:
        if not order:
            return _OF_ONE[head.name](point)
        variable = context.algebra.symbol("u")
        return t.Derivative(variable, derivative(order - 1, variable), point)

    return derivative(primes_of(marks_of(head.scripts))[0], arguments[0])


def _density(context: Context, head: Syntax, items: Row) -> t.Expr | None:
    key = densities.BY_WORD.get(word_of(head.name).lower() or head.name)
    first, *others = [each.text for each in items[1::2]] or [""]
    if key is None or head.scripts or first not in _GIVEN or set(others) - {","}:
        return None
    x, *parameters = map(context.read, items[::2])
    return densities.density(context.algebra, key, x, parameters)
