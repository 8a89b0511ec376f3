"""Limits at infinity, by the term that grows fastest."""

from dataclasses import dataclass

from sympy import Add, Expr, Mul, S, oo

from ..kernel import certificates, rewriting, signs
from ..kernel.atoms import Atom, Undecided, Variable, atoms_of, is_ground, kind_of, mentions
from ..kernel.rational import fraction, linear_in, normal, reciprocal, terms
from ..kernel.sign_sets import NEGATIVE, POSITIVE, ZERO
from ..kernel.state import ProofState, Split
from .jumps import ABS
from .powers import EXP, LOG, POWER, ROOT, exp, log
from .special import ERF
from .trigonometry import ARCTAN, COS, PI, SIN

SMALL = "o(1)"  # the name of each variable that stands for something that tends to 0
_FLAT = (S.Zero,) * 4


def decided(
    state: ProofState, term: Expr, wanted: tuple[int, ...] = (POSITIVE, NEGATIVE, ZERO)
) -> int:
    sign = signs.sign(state, term)
    if sign in wanted:
        return sign
    if is_ground(term) and sign != ZERO:
        raise Split(term)
    raise Undecided("a limit depends on a sign that is not known")


@dataclass
class _Order:
    """coefficient * exp(a s^2 + b s) * s^degree * log(s)^logs, times what tends to 0 if `small`."""

    coefficient: Expr
    growth: tuple[Expr, ...]  # a, b, degree, logs
    small: bool


def at_infinity(state: ProofState, term: Expr, s: Atom) -> Expr:
    """The limit as the positive `s` grows without bound."""
    if not mentions(term, s):
        return term
    numerator, denominator = fraction(term)
    bottom = Mul(*(base**k for base, k in denominator))
    top, below = (_orders(state, part, s) for part in (numerator, bottom))
    state.theorems.append("growth" if len({o.growth for o in (*top, *below)}) > 1 else "")
    lead, base = _dominant(state, top), _dominant(state, below)
    if base.small:
        raise Undecided("no rule for this limit")
    decided(state, base.coefficient, (POSITIVE, NEGATIVE, POSITIVE | NEGATIVE))
    order, ratio = _compare(state, lead, base), lead.coefficient * reciprocal(base.coefficient)
    if order == NEGATIVE or (order == ZERO and lead.small):
        return S.Zero
    if order == ZERO:
        return ratio
    if lead.small:
        raise Undecided("no rule for this limit")
    return oo if decided(state, ratio, (POSITIVE, NEGATIVE)) == POSITIVE else -oo


def _compare(state: ProofState, first: _Order, second: _Order) -> int:
    found = (decided(state, a - b) for a, b in zip(first.growth, second.growth, strict=True))
    return next((sign for sign in found if sign != ZERO), ZERO)


def _dominant(state: ProofState, orders: list[_Order]) -> _Order:
    """The terms that grow fastest, added up."""
    while orders:
        best = orders[0]
        for order in orders[1:]:
            best = order if _compare(state, order, best) == POSITIVE else best
        peers = [order for order in orders if _compare(state, order, best) == ZERO]
        coefficient = normal(Add(*(order.coefficient for order in peers if not order.small)))
        if coefficient != 0 or any(order.small for order in peers):
            return _Order(coefficient, best.growth, coefficient == 0)
        orders = [order for order in orders if order not in peers]
    return _Order(S.Zero, _FLAT, True)


def _orders(state: ProofState, polynomial: Expr, s: Atom) -> list[_Order]:
    logarithm = log(state, s)
    # Each atom gets an infinitesimal of its own, so that two of them never cancel.
    settled = {
        atom: _settled(state, atom, s)
        for atom in atoms_of(polynomial)
        if s in atom.inside and _growth(atom, s, logarithm) is None
    }
    orders = []
    for term in terms(polynomial.xreplace(settled)):
        order = _Order(S.One, _FLAT, False)
        for base, exponent in term.as_powers_dict().items():
            if kind_of(base) is rewriting.ENTRY and base.head.name == SMALL:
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
        return (S.Zero, S.Zero, S(int(atom == s)), S(int(atom != s)))
    if kind_of(atom) is ROOT and atom.body == s:
        return (S.Zero, S.Zero, S.One / atom.head, S.Zero)
    for place, unit in enumerate((s**2, s, logarithm) if kind_of(atom) is EXP else ()):
        if not mentions(rate := atom.body / unit, s):
            return (*_FLAT[:place], rate, *_FLAT[place + 1 :])
    return None


def _settled(state: ProofState, atom: Atom, s: Atom) -> Expr:
    """An atom as terms of known growth, plus something that tends to 0."""
    small = rewriting.entry(state, Variable(SMALL, bound=True))
    if atom.kind is LOG:
        lead = _dominant(state, _orders(state, atom.body, s))
        if not fraction(atom.body)[1] and not lead.small:
            decided(state, lead.coefficient, (POSITIVE,))
            square, rate, degree, logs = lead.growth
            if logs == 0:
                constant = log(state, lead.coefficient)
                return constant + square * s**2 + rate * s + degree * log(state, s) + small
    elif atom.kind is POWER and not mentions(atom.body, s):
        base, exponent = atom.parts
        grows = at_infinity(state, exponent, s) == oo
        if grows and certificates.shows(state, 1 - base**2, POSITIVE):
            return small
    elif atom.kind in (ROOT, ABS) or _is_smooth_function(atom):
        value = at_infinity(state, atom.body, s)
        side = 1 if value == oo else -1
        if value not in (oo, -oo):
            return rewriting.build(state, atom, value) + small
        if atom.kind is ROOT and not fraction(atom.body)[1]:
            lead = _dominant(state, _orders(state, atom.body, s))
            square, rate, degree, logs = lead.growth
            if not lead.small and square == rate == logs == 0 and degree.is_Integer:
                scale, size = (
                    rewriting.build(state, atom, u) for u in (lead.coefficient, s**degree)
                )
                return (scale + small) * size
        if atom.kind is EXP and value == -oo:
            return small
        if atom.kind in (SIN, COS):
            return small * log(state, s)  # as is anything bounded
        if atom.kind is ARCTAN:
            return side * rewriting.entry(state, PI) / 2 + small
        if atom.kind is ERF:
            is_line = linear_in(atom.body, s) is not None
            return side + small * (exp(state, -(atom.body**2)) if is_line else 1)
    raise Undecided("no rule for this limit")


def _is_smooth_function(atom: Atom) -> bool:
    return (
        len(atom.parts) == 1
        and atom.head is None
        and not atom.binds
        and atom.kind.smooth_where(atom) == ()
    )
