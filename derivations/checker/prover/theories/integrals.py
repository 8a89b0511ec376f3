"""Integrals. Over a finite range they are sums; over an infinite one they must be evaluated."""

from dataclasses import replace

import sympy
from sympy import Add, Expr, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import facts, rewriting, signs
from ..kernel.atoms import (
    Atom,
    Undecided,
    Variable,
    bound_indices,
    descend,
    inside,
    is_ground,
    is_moving,
    kind_of,
    mentions,
    variables_of,
)
from ..kernel.certificates import admit, is_defined, is_rational, require
from ..kernel.rational import coefficients, normal, terms
from ..kernel.scope import Place, ProofScope, infinity
from ..kernel.sign_sets import ZERO
from ..kernel.state import ProofState, Split, proposals
from . import jumps, powers, rounding, smoothness, sums
from .derivatives import derivative
from .reductions import total_as_written
from .trigonometry import PI


def read(scope: ProofScope, node: tree.Integral, place: Place) -> Expr:
    below, above = infinity(node.lower), infinity(node.upper)
    if below > 0 or above < 0:
        raise Undecided("an integral runs backwards from infinity")
    return _improper(scope, node) if below or above else _proper(scope, node)


def _proper(scope: ProofScope, node: tree.Integral) -> Expr:
    state = scope.state
    first, last = (normal(scope.lower(end)) for end in (node.lower, node.upper))
    if not signs.nonnegative(state, last - first):
        if signs.nonnegative(state, first - last):
            return -_proper(scope, replace(node, lower=node.upper, upper=node.lower))
        if is_ground(last - first):
            raise Split(last - first)
        raise Undecided("an integral may run backwards")
    index = state.index(first, last, continuous=True)
    inner = scope.at(node.variable, index).over(index)
    body = inner.lower(node.body)
    if is_moving(body) and any(atom.kind.has_kink for atom in inside(body)):
        raise Undecided("a derivative under an integral, of what is not smooth")
    if _jumps(body, index) and not _is_bounded(state, body, index):
        raise Undecided("the integral may diverge")
    # The fundamental theorem of calculus: it gives the value, or relates integrals to each other.
    for primitive in proposals(state.store.tactics.primitives, inner.sandbox(), node, index, body):
        if not _is_smooth_along(state, primitive, index, body):
            continue
        slope = derivative(state, primitive, index)
        a, b = (rewriting.substitute(state, primitive, {index: end}) for end in index.parts)
        if normal(slope - body) == 0:
            state.theorems.append("fundamental-theorem")
            return b - a
        if not is_moving(primitive) and bound_indices(primitive) == (index,):
            gap = normal(sums.total(state, (index,), slope) - b + a)
            if gap != 0:
                state.theorems.append("fundamental-theorem")
                if not facts.add_rule(state, gap, (), only=sums.SUM):
                    facts.note(state, gap, ZERO)
    return total_as_written(state, index, body)


def _jumps(term: Expr, index: Atom) -> bool:
    kinds = (jumps.STEP, jumps.DELTA, rounding.FLOOR)
    return any(atom.kind in kinds and index in atom.inside for atom in descend(term))


def _is_bounded(state: ProofState, body: Expr, index: Atom) -> bool:
    """A divisor that jumps may come as near to 0 as it likes, without reaching it."""
    divisors = smoothness.divisors(body, *(part for atom in descend(body) for part in atom.parts))
    return is_defined(state, body) and not any(_jumps(base, index) for base, _ in divisors)


def _is_smooth_along(state: ProofState, primitive: Expr, index: Atom, integrand: Expr) -> bool:
    """It must be made of the integrand's own constants, by functions that are smooth throughout."""
    if not is_rational(primitive) or not variables_of(primitive) <= variables_of(integrand + index):
        return False
    constants = {index, *(atom for atom in descend(integrand) if index not in atom.inside)}
    try:
        needed = smoothness.conditions(a for a in descend(primitive) if a not in constants)
    except Undecided:
        return False
    return all(signs.has(state, *case) for case in (*needed, *smoothness.divisors(primitive)))


def _improper(scope: ProofScope, node: tree.Integral) -> Expr:
    """As half lines from a centre, on each of which every term has a closed form."""
    with scope.region() as region:
        state = region.state
        finite = [end for end in (node.lower, node.upper) if not infinity(end)]
        centre = scope.lower(finite[0]) if finite else _centre(region.sandbox(), node)
        halves: list[Expr] = []
        for side in filter(None, map(infinity, (node.lower, node.upper))):
            s = rewriting.entry(state, Variable("s", lower=S.Zero, lower_open=True, bound=True))
            body = region.at(node.variable, centre + side * s).lower(node.body)
            halves.extend(_half_line(state, term, s) for term in terms(body))
        return Add(*halves)


def _centre(scope: ProofScope, node: tree.Integral) -> Expr:
    """Any number will do, so long as it is defined."""
    state = scope.state
    x = rewriting.entry(state, Variable("x", bound=True))
    body = scope.at(node.variable, x).lower(node.body)
    centre = next(proposals(state.store.tactics.centres, state.sandbox(), body, x), S.Zero)
    admit(state, [body], centre)
    require(not mentions(centre, x))
    return centre


def exponent_in(term: Expr, x: Atom) -> tuple[Expr, Expr]:
    """(e, r) such that the monomial is exp(e) * r, with the exponentials of `x` in e."""
    factors = term.as_powers_dict().items()
    own = {base: k for base, k in factors if kind_of(base) is powers.EXP and x in base.inside}
    return Add(*(k * b.body for b, k in own.items())), term / Mul(*(b**k for b, k in own.items()))


def _half_line(state: ProofState, term: Expr, s: Atom) -> Expr:
    """The integral of s^k exp(-a s^p) from 0 is gamma((k + 1) / p) / (p a^((k + 1) / p))."""
    exponent, rest = exponent_in(term, s)
    rates, polynomial = coefficients(exponent, s), coefficients(rest, s)
    if not rates or not polynomial or set(rates) not in ({S.One}, {S(2)}):
        raise Undecided("no rule for this integral")
    ((p, rate),), ((k, constant),) = rates.items(), polynomial.items()
    if not 0 <= k <= 40 or not signs.positive(state, -rate):
        raise Undecided("the integral may diverge")
    order = (k + 1) / p
    gamma = sympy.gamma(order)
    if not order.is_Integer:
        gamma *= powers.raised(state, rewriting.entry(state, PI), S.Half) / sympy.sqrt(S.Pi)
    state.theorems.append("gaussian-integral" if p == 2 else "gamma-integral")
    return constant * gamma * powers.raised(state, -rate, -order) / p
