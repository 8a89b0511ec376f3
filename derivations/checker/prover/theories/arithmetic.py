"""Reading names, entries and the four operations: one entry at a time, in index notation."""

from collections.abc import Callable, Sequence
from typing import Any

from sympy import Expr, Rational, S

from derivations.checker.tree import nodes as tree

from ..kernel import rewriting
from ..kernel.assembly import plus, times
from ..kernel.atoms import INDEX, Undecided, kind_of
from ..kernel.rational import normal, reciprocal
from ..kernel.scope import Place, ProofScope
from . import norms, powers, sums
from .trigonometry import PI


def _symbol(scope: ProofScope, node: tree.Symbol, place: Place) -> Expr:
    if node in scope.bound:
        return scope.bound[node](scope.state, *place)
    return rewriting.entry(scope.state, scope.variable(node), *place)


def subscripts_of(scope: ProofScope, nodes: Sequence[tree.Expr], axes: Sequence[Any]) -> list[Expr]:
    place = [normal(scope.lower(node)) for node in nodes]
    for node, index, axis in zip(nodes, place, axes, strict=True):
        own = index.parts if kind_of(index) is INDEX else None
        if axis is not None and (ends := scope.ends(axis)) != own:
            scope.require(index - ends[0], node, ">=", axis.first)
            scope.require(index - ends[1], node, "<=", axis.last)
    return place


def _member(scope: ProofScope, node: tree.Member, place: Place) -> Expr:
    which = subscripts_of(scope, node.indices, node.family.family)
    return _symbol(scope, node.family, [*which, *place])


def _entry(scope: ProofScope, node: tree.Entry, place: Place) -> Expr:
    return scope.lower(node.operand, *subscripts_of(scope, node.indices, node.operand.shape.axes))


def _constant(scope: ProofScope, node: tree.Constant, place: Place) -> Expr:
    if node.name == "infinity":
        raise Undecided("infinity is not a number")
    return powers.exp(scope.state, S.One) if node.name == "e" else rewriting.entry(scope.state, PI)


def _multiply(scope: ProofScope, node: tree.Multiply, place: Place) -> Expr:
    left, right = node.left.shape, node.right.shape
    if not left.axes or not right.axes or left.columns is None:
        split = len(left.axes)
        first = scope.lower(node.left, *place[:split])
        return times(first, scope.lower(node.right, *place[split:]))
    (index,) = scope.indices_for(tree.Shape(left.columns))
    inner, split = scope.over(index), len(left.axes) - 1
    first = inner.lower(node.left, *place[:split], index)
    second = inner.lower(node.right, index, *place[split:])
    if place:
        return sums.total(scope.state, (index,), times(first, second))
    return norms.inner_product(scope.state, index, first, second)


def _divide(scope: ProofScope, node: tree.Divide, place: Place) -> Expr:
    above, below = scope.lower(node.numerator, *place), scope.lower(node.denominator)
    scope.require(below, node.denominator, "!=")
    return times(above, reciprocal(below))


def _table(scope: ProofScope, node: tree.Table, place: Place) -> Expr:
    for symbol, index in zip(tree.bound_by(node), place, strict=True):
        scope = scope.at(symbol, index)
    return scope.lower(node.body)


READINGS: dict[type, Callable[[ProofScope, Any, Place], Expr]] = {
    tree.Number: lambda scope, node, place: Rational(node.value),
    tree.Constant: _constant,
    tree.Symbol: _symbol,
    tree.Member: _member,
    tree.Named: lambda scope, node, place: scope.lower(node.value, *place),
    tree.Add: lambda scope, node, place: plus(*(scope.lower(t, *place) for t in node.terms)),
    tree.Negate: lambda scope, node, place: times(S.NegativeOne, scope.lower(node.operand, *place)),
    tree.Multiply: _multiply,
    tree.Divide: _divide,
    tree.Entry: _entry,
    tree.Table: _table,
    tree.Transpose: lambda scope, node, place: scope.lower(node.operand, *reversed(place)),
}
