"""Limits at infinity, by the term that grows fastest."""

from __future__ import annotations

from dataclasses import dataclass

from sympy import Add, Expr, Mul, S, oo

from derivations.checker.prover import elementary, rewriting, signs
from derivations.checker.prover.atoms import (
    Atom,
    Undecided,
    Variable,
    atoms_of,
    is_ground,
    mentions,
)
from derivations.checker.prover.rational import fraction, linear_in, normal, reciprocal, terms
from derivations.checker.prover.world import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Split,
    World,
    by_sign,
)


def decided(world: World, term: Expr, wanted: tuple[int, ...] = (POSITIVE, NEGATIVE, ZERO)) -> int:
    sign = signs.sign(world, term)
    if sign in wanted:
        return sign
    if is_ground(term) and sign != ZERO:
        raise Split(by_sign(term))
    raise Undecided("a limit depends on a sign that is not known")


@dataclass
class _Order:
    """coefficient * exp(rate * s) * s^degree * log(s)^logs, times what tends to 0 if `small`."""

    coefficient: Expr
    growth: tuple[Expr, ...]  # rate, degree, logs
    small: bool


def at_infinity(world: World, term: Expr, s: Atom) -> Expr:
    """The limit as the positive `s` grows without bound."""
    if not mentions(term, s):
        return term
    vanishing = elementary.entry(world, Variable("o(1)", bound=True))
    numerator, denominator = fraction(term)
    bottom = Mul(*(base**k for base, k in denominator))
    top, below = (_orders(world, part, s, vanishing) for part in (numerator, bottom))
    lead, base = _dominant(world, top), _dominant(world, below)
    if base.small:
        raise Undecided("no rule for this limit")
    decided(world, base.coefficient, (POSITIVE, NEGATIVE, POSITIVE | NEGATIVE))
    order, ratio = _compare(world, lead, base), lead.coefficient * reciprocal(base.coefficient)
    if order == NEGATIVE or (order == ZERO and lead.small):
        return S.Zero
    if order == ZERO:
        return ratio
    if lead.small:
        raise Undecided("no rule for this limit")
    return oo if decided(world, ratio, (POSITIVE, NEGATIVE)) == POSITIVE else -oo


def _compare(world: World, first: _Order, second: _Order) -> int:
    found = (decided(world, a - b) for a, b in zip(first.growth, second.growth, strict=True))
    return next((sign for sign in found if sign != ZERO), ZERO)


def _dominant(world: World, orders: list[_Order]) -> _Order:
    """The terms that grow fastest, added up."""
    while orders:
        best = orders[0]
        for order in orders[1:]:
            best = order if _compare(world, order, best) == POSITIVE else best
        peers = [order for order in orders if _compare(world, order, best) == ZERO]
        coefficient = normal(Add(*(order.coefficient for order in peers if not order.small)))
        if coefficient != 0 or any(order.small for order in peers):
            return _Order(coefficient, best.growth, coefficient == 0)
        orders = [order for order in orders if order not in peers]
    return _Order(S.Zero, (S.Zero, S.Zero, S.Zero), True)


def _orders(world: World, polynomial: Expr, s: Atom, vanishing: Atom) -> list[_Order]:
    logarithm = elementary.log(world, s)
    # Each atom gets an infinitesimal of its own, so that two of them never cancel.
    settled = {
        atom: _settled(world, atom, s, vanishing)
        for atom in atoms_of(polynomial)
        if s in atom.inside and _growth(atom, s, logarithm) is None
    }
    orders = []
    for term in terms(polynomial.xreplace(settled)):
        order = _Order(S.One, (S.Zero,) * 3, False)
        for base, exponent in term.as_powers_dict().items():
            if (
                getattr(base, "head", None)
                and getattr(base.head, "name", "") == vanishing.head.name
            ):
                order.small = True
            elif not mentions(S(base), s):
                order.coefficient *= base**exponent
            elif (growth := _growth(base, s, logarithm)) is not None:
                order.growth = tuple(
                    a + exponent * b for a, b in zip(order.growth, growth, strict=True)
                )
            else:
                raise Undecided("no rule for this limit")
        orders.append(order)
    return orders


def _growth(atom: Expr, s: Atom, logarithm: Expr) -> tuple[Expr, ...] | None:
    if atom in (s, logarithm):
        return (S.Zero, S(int(atom == s)), S(int(atom != s)))
    tag = getattr(atom, "tag", None)
    if tag == "root" and atom.body == s:
        return (S.Zero, S.One / atom.head, S.Zero)
    for place, unit in enumerate((s, logarithm) if tag == "exp" else ()):
        line = linear_in(atom.body, unit)
        if line and line[1] == 0 and not mentions(line[0], s):
            return (S.Zero, line[0], S.Zero) if place else (line[0], S.Zero, S.Zero)
    return None


def _settled(world: World, atom: Atom, s: Atom, vanishing: Atom) -> Expr:
    """An atom as terms of known growth, plus something that tends to 0."""
    small = elementary.entry(world, Variable(vanishing.head.name, bound=True))
    if atom.tag == "log":
        lead = _dominant(world, _orders(world, atom.body, s, vanishing))
        if not fraction(atom.body)[1] and not lead.small:
            decided(world, lead.coefficient, (POSITIVE,))
            rate, degree, logs = lead.growth
            if logs == 0:
                constant = elementary.log(world, lead.coefficient)
                return constant + rate * s + degree * elementary.log(world, s) + small
    elif atom.tag == "power" and not mentions(atom.body, s):
        base, exponent = atom.parts
        if at_infinity(world, exponent, s) == oo and signs.shows(world, 1 - base**2, POSITIVE):
            return small
    elif atom.tag in ("exp", "root", "abs", "sin", "cos", "arctan"):
        value = at_infinity(world, atom.body, s)
        if value not in (oo, -oo):
            return rewriting.build(world, atom, value) + small
        if atom.tag == "exp" and value == -oo:
            return small
    raise Undecided("no rule for this limit")
