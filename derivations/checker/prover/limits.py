"""Limits: by Taylor's theorem at a point, and by the dominant term at infinity."""

from __future__ import annotations

from dataclasses import replace

from sympy import Expr, Mul, S, oo

from derivations.checker.prover import (
    calculus,
    continuity,
    elementary,
    equality,
    growth,
    lowering,
    rewriting,
)
from derivations.checker.prover.atoms import (
    Atom,
    TooLarge,
    Undecided,
    Variable,
)
from derivations.checker.prover.rational import fraction, normal, reciprocal
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import (
    NEGATIVE,
    POSITIVE,
    World,
)
from derivations.checker.tree import nodes as tree


def infinity(node: tree.Expr) -> int:
    """1 for infinity, -1 for its negative, else 0."""
    if isinstance(node, tree.Negate):
        return -infinity(node.operand)
    return int(node == tree.Constant("infinity"))


def finite(scope: Scope, node: tree.Limit) -> Expr:
    if (value := limit(scope, node)) in (oo, -oo):
        raise Undecided("a limit is infinite")
    return value


def limit(scope: Scope, node: tree.Limit) -> Expr:
    """A term, or an infinity."""
    try:
        return _directly(scope, node)
    except TooLarge:
        raise
    except Undecided:
        return lowering.lower(scope, _inwards(node))


def _inwards(node: tree.Limit) -> tree.Expr:
    """The same limit, if those of its parts exist."""
    body = lowering.unnamed(node.body)

    def of(part: tree.Expr) -> tree.Expr:
        if part.shape.axes:
            raise Undecided("no rule for this limit")
        return replace(node, body=part) if node.variable in tree.free_symbols(part) else part

    match body:
        case tree.Add(parts):
            return tree.Add(tuple(map(of, parts)))
        case tree.Negate(part):
            return tree.Negate(of(part))
        case tree.Multiply(left, right):
            return tree.Multiply(of(left), of(right))
        case tree.Divide(top, bottom) if of(bottom) is bottom:
            return tree.Divide(of(top), bottom)
        case tree.Reduce("sum", index, part) if of(index) is index:
            return replace(body, body=of(part))
    raise Undecided("no rule for this limit")


def _directly(scope: Scope, node: tree.Limit) -> Expr:
    far = infinity(node.point)
    sides = [far] if far else {"both": [1, -1], "above": [1], "below": [-1]}[node.side]
    values = []
    for side in sides:
        with scope.region() as region:
            world, whole = region.world, bool(far) and node.variable.domain.integer
            lower = S.One if whole else S.Zero
            variable = Variable(node.variable.name, whole, lower, lower_open=not whole, bound=True)
            s = elementary.entry(world, variable)
            if far:
                body = lowering.lower(region.at(node.variable, side * s), node.body)
            else:
                point = lowering.lower(scope, node.point)
                near = replace(region, vanishing=(*scope.vanishing, s))
                body = lowering.lower(near.at(node.variable, point + side * s), node.body)
            if is_moving(body):
                raise Undecided("a derivative of a limit")
            values.append(growth.at_infinity(world, body, s) if far else _at_zero(world, body, s))
    first, last = values[0], values[-1]
    if first != last and ({first, last} & {oo, -oo} or equality.reduced(scope.world, first - last)):
        raise Undecided("the limits from the two sides differ")
    return first


def _at_zero(world: World, term: Expr, s: Atom) -> Expr:
    if not continuity.is_smooth_at_zero(world, term, s):
        return growth.at_infinity(world, rewriting.substitute(world, term, {s: 1 / s}), s)
    top, factors = fraction(term)
    bottom = Mul(*(base**k for base, k in factors))
    for _ in range(continuity.HIGHEST_ORDER):
        above, below = (rewriting.substitute(world, part, {s: S.Zero}) for part in (top, bottom))
        if normal(below) != 0:
            growth.decided(world, below, (POSITIVE, NEGATIVE, POSITIVE | NEGATIVE))
            return above * reciprocal(below)
        if equality.reduced(world, above) != 0:
            return growth.at_infinity(world, rewriting.substitute(world, term, {s: 1 / s}), s)
        top, bottom = (calculus.derivative(world, part, s) for part in (top, bottom))
    raise Undecided("no rule for this limit")
