"""From the typed tree to scalar terms: one entry at a time, in index notation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sympy import Add, Expr, Rational, S

from derivations.checker.prover import (
    calculus,
    definite,
    elementary,
    functions,
    hints,
    integrals,
    knowledge,
    limits,
    matrices,
    piecewise,
    rewriting,
    signs,
    sums,
)
from derivations.checker.prover.atoms import PI, Atom, Undecided, Variable, atoms_of, is_ground
from derivations.checker.prover.rational import normal, reciprocal
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import (
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Pattern,
    Split,
    by_sign,
)
from derivations.checker.tree import nodes as tree

Place = Sequence[Expr]  # one index for each axis


def lower(scope: Scope, node: tree.Expr, *place: Expr) -> Expr:
    scope.world.spend()
    if type(node) not in _RULES:
        raise Undecided("no rule for the best value of a function")
    return _RULES[type(node)](scope, node, place)


def ends(scope: Scope, axis: tree.Axis) -> tuple[Expr, Expr]:
    return normal(lower(scope, axis.first)), normal(lower(scope, axis.last))


def indices_for(scope: Scope, shape: tree.Shape, bound: bool = True) -> tuple[Atom, ...]:
    indices = tuple(scope.world.index(*ends(scope, axis), bound=bound) for axis in shape.axes)
    for index in indices:
        if not signs.positive(scope.world, sums.length(index)):
            raise Undecided("a vector may have no entries")
    return indices


def whole(scope: Scope, node: tree.Expr) -> Expr:
    """A scalar, or a vector or matrix as one atom."""
    indices = indices_for(scope, node.shape)
    value = lower(scope.over(*indices), node, *indices)
    return matrices.table(scope.world, indices, value) if indices else value


def declare(scope: Scope, symbol: tree.Symbol, bound: bool = False) -> Variable:
    domain, reading = symbol.domain, replace(scope, trusting=True)
    low, high = (end and normal(lower(reading, end)) for end in finite_ends(domain))
    axes = (*symbol.family, *symbol.shape.axes)
    return Variable(
        symbol.name,
        domain.integer,
        low,
        high,
        domain.lower_open,
        domain.upper_open,
        tuple(Rational(value) for value in domain.values),
        bound,
        tuple(ends(reading, axis) if axis else () for axis in axes),
    )


def finite_ends(domain: tree.Domain) -> list[Any]:
    return [None if e is None or limits.infinity(e) else e for e in (domain.lower, domain.upper)]


def standing_for(scope: Scope, symbol: tree.Symbol, variable: Variable) -> Scope:
    return scope.binding(symbol, lambda world, *place: elementary.entry(world, variable, *place))


def _variable(scope: Scope, symbol: tree.Symbol) -> Variable:
    if symbol not in scope.record.variables:
        scope.record.variables[symbol] = declare(scope, symbol)
    return scope.record.variables[symbol]


def _symbol(scope: Scope, node: tree.Symbol, place: Place) -> Expr:
    if node in scope.bound:
        return scope.bound[node](scope.world, *place)
    return elementary.entry(scope.world, _variable(scope, node), *place)


def _subscripts(scope: Scope, nodes: Sequence[tree.Expr], axes: Sequence[Any]) -> list[Expr]:
    place = [normal(lower(scope, node)) for node in nodes]
    for node, index, axis in zip(nodes, place, axes, strict=True):
        if axis is not None and (limit := ends(scope, axis)) != getattr(index, "parts", None):
            scope.require(index - limit[0], NONNEGATIVE, tree.Compare(">=", node, axis.first))
            scope.require(limit[1] - index, NONNEGATIVE, tree.Compare("<=", node, axis.last))
    return place


def _member(scope: Scope, node: tree.Member, place: Place) -> Expr:
    which = _subscripts(scope, node.indices, node.family.family)
    return _symbol(scope, node.family, [*which, *place])


def _entry(scope: Scope, node: tree.Entry, place: Place) -> Expr:
    return lower(scope, node.operand, *_subscripts(scope, node.indices, node.operand.shape.axes))


def _call(scope: Scope, node: tree.Call, place: Place) -> Expr:
    if node.function in scope.bound:
        raise Undecided("a function is bound")
    head = calculus.Partial(_variable(scope, node.function), len(node.arguments), len(place))
    return calculus.call(scope.world, head, *(whole(scope, a) for a in node.arguments), *place)


def _constant(scope: Scope, node: tree.Constant, place: Place) -> Expr:
    if node.name == "infinity":
        raise Undecided("infinity is not a number")
    if node.name == "e":
        return elementary.exp(scope.world, S.One)
    return elementary.entry(scope.world, PI)


def _multiply(scope: Scope, node: tree.Multiply, place: Place) -> Expr:
    left, right = node.left.shape, node.right.shape
    if not left.axes or not right.axes or left.columns is None:
        split = len(left.axes)
        return lower(scope, node.left, *place[:split]) * lower(scope, node.right, *place[split:])
    (index,) = indices_for(scope, tree.Shape(left.columns))
    inner, split = scope.over(index), len(left.axes) - 1
    first = lower(inner, node.left, *place[:split], index)
    second = lower(inner, node.right, index, *place[split:])
    value = sums.total(scope.world, (index,), first * second)
    if not place:
        hints.inner_product(scope.world, index, first, second, value)
    return value


def _divide(scope: Scope, node: tree.Divide, place: Place) -> Expr:
    above, below = lower(scope, node.numerator, *place), lower(scope, node.denominator)
    scope.require(below, NONZERO, tree.Compare("!=", node.denominator, tree.ZERO))
    return above * reciprocal(below)


def squared_norm(scope: Scope, operand: tree.Expr) -> Expr:
    indices = indices_for(scope, operand.shape)
    entry = lower(scope.over(*indices), operand, *indices)
    value = sums.total(scope.world, indices, entry**2)
    if not is_moving(value):
        knowledge.note(scope.world, value)
        scope.world.totals.append(Pattern(indices, entry**2, value=value))
        hints.vector(scope.world, indices, entry)
    return value


def _norm(scope: Scope, node: tree.Norm, place: Place) -> Expr:
    square = squared_norm(scope, node.operand)
    if is_moving(square):
        squared_norm_there = rewriting.at_the_point(scope.world, square)
        knowledge.note(scope.world, squared_norm_there)
        scope.require(square, POSITIVE, tree.Compare("!=", node, tree.ZERO))
    elif isinstance(terms := unnamed(node.operand), tree.Add) and len(terms.shape.axes) == 1:
        hints.triangle(scope, terms)
    return elementary.raised(scope.world, square, S.Half)


def _table(scope: Scope, node: tree.Table, place: Place) -> Expr:
    for symbol, index in zip(tree.bound_by(node), place, strict=True):
        scope = scope.at(symbol, index)
    return lower(scope, node.body)


def _transpose(scope: Scope, node: tree.Transpose, place: Place) -> Expr:
    return lower(scope, node.operand, *reversed(place))


def unnamed(node: Any) -> Any:
    return unnamed(node.value) if isinstance(node, tree.Named) else node


def _square_factors(node: tree.Expr) -> tuple[tree.Expr, tree.Expr] | None:
    node = unnamed(node)
    if isinstance(node, tree.Multiply) and node.left.shape == node.right.shape == node.shape:
        return node.left, node.right
    return None


def invertible(scope: Scope, node: tree.Expr, matrix: Atom) -> None:
    world, there = scope.world, rewriting.at_the_point(scope.world, matrix)
    determinant = matrices.determinant(world, there)
    unknown = not scope.trusting and not signs.has(world, determinant, NONZERO)
    if unknown and (
        (there is matrix and definite.form_sign(scope, node) == POSITIVE)
        or matrices.form_has_sign(world, there, POSITIVE)
    ):
        knowledge.assume(world, determinant, POSITIVE, scope.indices)
    scope.require(determinant, NONZERO, tree.Compare("!=", tree.Determinant(node), tree.ZERO))


def _inverse(scope: Scope, node: tree.Inverse, place: Place) -> Expr:
    operand = unnamed(node.operand)
    if factors := _square_factors(operand):
        return lower(scope, tree.Multiply(*map(tree.Inverse, factors[::-1])), *place)
    matrix = whole(scope, operand)
    if isinstance(operand, tree.Inverse):
        return lower(scope, operand.operand, *place)
    invertible(scope, node.operand, matrix)
    return matrices.inverse(scope.world, matrix, *place)


def _determinant(scope: Scope, node: tree.Determinant, place: Place) -> Expr:
    operand = unnamed(node.operand)
    if factors := _square_factors(operand):
        return lower(scope, tree.Multiply(*map(tree.Determinant, factors)))
    matrix = whole(scope, operand)
    if isinstance(operand, tree.Inverse):
        return reciprocal(lower(scope, tree.Determinant(operand.operand)))
    value = matrices.determinant(scope.world, matrix)
    if any(atom.tag == "det" for atom in atoms_of(value)):
        if is_moving(matrix):
            invertible(scope, node.operand, matrix)
        else:
            hints.determinant(scope.world, matrix, value)
    return value


def _reduce(scope: Scope, node: tree.Reduce, place: Place) -> Expr:
    world = scope.world
    index = world.index(*ends(scope, tree.axis_of(node.index)))
    size, may_be_empty = sums.length(index), node.operation in ("sum", "product")
    if not may_be_empty:
        axis = tree.axis_of(node.index)
        scope.require(size, POSITIVE, tree.Compare("<=", axis.first, axis.last))
    if signs.has(world, size, NONPOSITIVE):
        return S.Zero if node.operation == "sum" else S.One
    if signs.positive(world, size):
        body = lower(scope.at(node.index, index).over(index), node.body, *place)
    elif is_ground(size):
        raise Split(by_sign(size))
    elif signs.nonnegative(world, size):
        with scope.region() as region:
            body = lower(region.at(node.index, index).over(index), node.body, *place)
    else:
        raise Undecided("a range may run backwards")
    if node.operation == "product":
        return sums.product(world, index, body)
    if node.operation == "sum":
        value = sums.total(world, (index,), body)
        hints.total(world, index, body, value)
        return value
    side = 1 if node.operation == "max" else -1
    value = sums.maximum(world, index, side * body)
    hints.maximum(world, (*scope.indices, index), side * body, value)
    return side * value


def _derivative(scope: Scope, node: tree.Derivative, place: Place) -> Expr:
    generic = indices_for(scope, node.variable.shape)
    point = lower(scope.over(*generic), node.point, *generic)
    variable = Variable(node.variable.name, bound=True, near=(generic, point))
    split = len(node.body.shape.axes)
    body = lower(standing_for(scope, node.variable, variable), node.body, *place[:split])
    by = elementary.entry(scope.world, variable, *place[split:])
    return rewriting.release(scope.world, calculus.derivative(scope.world, body, by), variable)


_RULES: dict[type, Callable[[Scope, Any, Place], Expr]] = {
    tree.Number: lambda scope, node, place: Rational(node.value),
    tree.Constant: _constant,
    tree.Symbol: _symbol,
    tree.Member: _member,
    tree.Call: _call,
    tree.Named: lambda scope, node, place: lower(scope, node.value, *place),
    tree.Add: lambda scope, node, place: Add(*(lower(scope, t, *place) for t in node.terms)),
    tree.Negate: lambda scope, node, place: -lower(scope, node.operand, *place),
    tree.Multiply: _multiply,
    tree.Divide: _divide,
    tree.Power: lambda scope, node, place: functions.power(scope, node),
    tree.Apply: lambda scope, node, place: functions.apply(scope, node),
    tree.Entry: _entry,
    tree.Table: _table,
    tree.Blocks: lambda scope, node, place: piecewise.blocks(scope, node, place),
    tree.Cases: lambda scope, node, place: piecewise.cases(scope, node, place),
    tree.Transpose: _transpose,
    tree.Inverse: _inverse,
    tree.Determinant: _determinant,
    tree.Norm: _norm,
    tree.Reduce: _reduce,
    tree.Derivative: _derivative,
    tree.Integral: lambda scope, node, place: integrals.integral(scope, node),
    tree.Limit: lambda scope, node, place: limits.finite(scope, node),
}
