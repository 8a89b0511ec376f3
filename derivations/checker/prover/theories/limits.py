"""Limits: by Taylor's theorem at a point, and by the dominant term at infinity."""

from dataclasses import replace
from functools import partial

from sympy import Expr, Mul, S, oo

from derivations.checker.tree import nodes as tree

from ..kernel import rewriting
from ..kernel.atoms import Atom, Undecided, Variable, is_moving
from ..kernel.rational import fraction, normal, reciprocal
from ..kernel.scope import Place, ProofScope, infinity
from ..kernel.sign_sets import NEGATIVE, POSITIVE
from ..kernel.state import ProofState
from . import equality, growth
from .derivatives import derivative
from .smoothness import HIGHEST_ORDER, holds_near_zero, is_smooth_at_zero


def read(scope: ProofScope, node: tree.Limit, place: Place) -> Expr:
    if (value := limit(scope, node)) in (oo, -oo):
        raise Undecided("a limit is infinite")
    return value


def limit(scope: ProofScope, node: tree.Limit) -> Expr:
    """A term, or an infinity."""
    try:
        return _directly(scope, node)
    except Undecided:
        return scope.lower(_inwards(node))


def _inwards(node: tree.Limit) -> tree.Expr:
    """The same limit, if those of its parts exist."""
    body = tree.unnamed(node.body)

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
        case tree.Reduce("sum", index, part) if of(index) is index and not infinity(
            tree.axis_of(index).last
        ):
            return replace(body, body=of(part))
    raise Undecided("no rule for this limit")


def _directly(scope: ProofScope, node: tree.Limit) -> Expr:
    far = infinity(node.point)
    sides = [far] if far else {"both": [1, -1], "above": [1], "below": [-1]}[node.side]
    values = []
    for side in sides:
        with scope.region() as region:
            state, whole = region.state, bool(far) and node.variable.domain.integer
            lower = S.One if whole else S.Zero
            variable = Variable(node.variable.name, whole, lower, lower_open=not whole, bound=True)
            s = rewriting.entry(state, variable)
            if far:
                body = region.at(node.variable, side * s).lower(node.body)
            else:
                point = scope.lower(node.point)
                near = replace(region, nearby=(*scope.nearby, partial(holds_near_zero, s)))
                body = near.at(node.variable, point + side * s).lower(node.body)
            if is_moving(body):
                raise Undecided("a derivative of a limit")
            values.append(growth.at_infinity(state, body, s) if far else at_zero(state, body, s))
    first, last = values[0], values[-1]
    if first != last and ({first, last} & {oo, -oo} or equality.reduced(scope.state, first - last)):
        raise Undecided("the limits from the two sides differ")
    return first


def _by_growth(state: ProofState, term: Expr, s: Atom) -> Expr:
    """In a new variable, because what is known of `s` holds only while it is small."""
    large = rewriting.entry(state, Variable(s.head.name, lower=S.Zero, lower_open=True, bound=True))
    return growth.at_infinity(state, rewriting.substitute(state, term, {s: 1 / large}), large)


def at_zero(state: ProofState, term: Expr, s: Atom) -> Expr:
    if not is_smooth_at_zero(state, term, s):
        return _by_growth(state, term, s)
    top, factors = fraction(term)
    bottom = Mul(*(base**k for base, k in factors))
    for _ in range(HIGHEST_ORDER):
        above, below = (rewriting.substitute(state, part, {s: S.Zero}) for part in (top, bottom))
        if normal(below) != 0:
            growth.decided(state, below, (POSITIVE, NEGATIVE, POSITIVE | NEGATIVE))
            return above * reciprocal(below)
        if equality.reduced(state, above) != 0:
            return _by_growth(state, term, s)
        state.theorems.append("taylor")
        top, bottom = (derivative(state, part, s) for part in (top, bottom))
    raise Undecided("no rule for this limit")
