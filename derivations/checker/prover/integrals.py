"""Integrals. Over a finite range they are sums; over an infinite one they must be evaluated."""

from __future__ import annotations

from dataclasses import replace

import sympy
from sympy import Add, Expr, Mul, S

from derivations.checker.prover import (
    calculus,
    elementary,
    hints,
    knowledge,
    limits,
    lowering,
    rewriting,
    signs,
    sums,
)
from derivations.checker.prover.atoms import (
    PI,
    Atom,
    Undecided,
    Variable,
    by_age,
    descend,
    inside,
    is_ground,
)
from derivations.checker.prover.rational import coefficients, linear_in, normal, reciprocal, terms
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import ZERO, Split, World, by_sign
from derivations.checker.tree import nodes as tree


def integral(scope: Scope, node: tree.Integral) -> Expr:
    below, above = limits.infinity(node.lower), limits.infinity(node.upper)
    if below > 0 or above < 0:
        raise Undecided("an integral runs backwards from infinity")
    return _improper(scope, node) if below or above else _proper(scope, node)


def _proper(scope: Scope, node: tree.Integral) -> Expr:
    world = scope.world
    first, last = (normal(lowering.lower(scope, end)) for end in (node.lower, node.upper))
    if not signs.nonnegative(world, last - first):
        if signs.nonnegative(world, first - last):
            return -_proper(scope, replace(node, lower=node.upper, upper=node.lower))
        if is_ground(last - first):
            raise Split(by_sign(last - first))
        raise Undecided("an integral may run backwards")
    index = world.index(first, last, continuous=True)
    body = lowering.lower(scope.at(node.variable, index).over(index), node.body)
    if is_moving(body) and any(a.tag in ("step", "delta", "abs") for a in inside(body)):
        raise Undecided("a derivative under an integral, of what is not smooth")
    plain = lowering.unnamed(node.body)
    if isinstance(plain, tree.Derivative) and plain.point == node.variable:
        if node.variable not in tree.free_symbols(plain.body):
            a, b = (
                lowering.lower(scope.at(plain.variable, end), plain.body) for end in (first, last)
            )
            return b - a
    _learn_fundamental_theorem(world, index, body)
    value = sums.total(world, (index,), body)
    hints.total(world, index, body, value)
    return value


def _learn_fundamental_theorem(world: World, index: Atom, body: Expr) -> None:
    """For each abstract function whose derivative is in the integrand."""
    for atom in dict.fromkeys(descend(body)):
        if atom.tag != "call" or len(atom.head.by) != 1 or index not in atom.inside:
            continue
        own = atom.parts[: atom.head.arguments + atom.head.value_indices]
        primitive = calculus.call(world, replace(atom.head, by=()), *own)
        rough = any(
            a.tag not in ("call", "table", "entry", "index", "sum", "exp")
            for a in descend(primitive)
        )
        if rough or is_moving(primitive) or rewriting.bound_indices(primitive) != (index,):
            continue
        a, b = (rewriting.substitute(world, primitive, {index: end}) for end in index.parts)
        change = sums.total(world, (index,), calculus.derivative(world, primitive, index))
        if normal(change - b + a) != 0:
            knowledge.add_rule(world, normal(change - b + a), (), only="sum")


def _improper(scope: Scope, node: tree.Integral) -> Expr:
    """As half lines from a centre, on each of which every term has a closed form."""
    with scope.region() as region:
        world = region.world
        finite = [end for end in (node.lower, node.upper) if not limits.infinity(end)]
        centre = lowering.lower(scope, finite[0]) if finite else _centre(region.branch(), node)
        halves: list[Expr] = []
        for side in filter(None, map(limits.infinity, (node.lower, node.upper))):
            s = elementary.entry(world, Variable("s", lower=S.Zero, lower_open=True, bound=True))
            body = lowering.lower(region.at(node.variable, centre + side * s), node.body)
            halves.extend(_half_line(world, term, s) for term in terms(body))
        return Add(*halves)


def _exponent(term: Expr, x: Atom) -> tuple[Expr, Expr]:
    """(e, r) such that the monomial is exp(e) * r, with the exponentials of `x` in e."""
    powers = term.as_powers_dict()
    own = [b for b in powers if getattr(b, "tag", None) == "exp" and x in b.inside]
    return Add(*(powers[b] * b.body for b in own)), term / Mul(*(b ** powers[b] for b in own))


def _centre(scope: Scope, node: tree.Integral) -> Expr:
    """The kink of an absolute value, or the peak of a Gaussian."""
    x = elementary.entry(scope.world, Variable("x", bound=True))
    missing = len(scope.record.missing)
    body = lowering.lower(scope.at(node.variable, x), node.body)
    del scope.record.missing[missing:]  # each half line is read again
    for atom in by_age(inside(body)):
        if atom.tag in ("abs", "step") and (line := linear_in(atom.body, x)):
            if not signs.sign(scope.world, line[0]) & ZERO:
                return normal(-line[1] * reciprocal(line[0]))
    powers = coefficients(_exponent(next(iter(terms(body)), S.One), x)[0], x) or {}
    if 2 in powers and not signs.sign(scope.world, powers[2]) & ZERO:
        return normal(-powers.get(1, S.Zero) * reciprocal(2 * powers[2]))
    return S.Zero


def _half_line(world: World, term: Expr, s: Atom) -> Expr:
    """The integral of s^k exp(-a s^p) from 0 is gamma((k + 1) / p) / (p a^((k + 1) / p))."""
    exponent, rest = _exponent(term, s)
    powers, polynomial = coefficients(exponent, s), coefficients(rest, s)
    if not powers or not polynomial or set(powers) not in ({S.One}, {S(2)}):
        raise Undecided("no rule for this integral")
    ((p, rate),), ((k, constant),) = powers.items(), polynomial.items()
    if not 0 <= k <= 40 or not signs.positive(world, -rate):
        raise Undecided("the integral may diverge")
    order = (k + 1) / p
    root_of_pi = elementary.raised(world, elementary.entry(world, PI), S.Half)
    gamma = sympy.gamma(order)
    if not order.is_Integer:
        gamma = gamma / sympy.sqrt(S.Pi) * root_of_pi
    return constant * gamma * elementary.raised(world, -rate, -order) / p
