"""Which signs a term can plainly have. `certificates.shows` goes further, with a tactic's help."""

from collections.abc import Hashable
from contextlib import suppress
from functools import reduce
from operator import or_

from sympy import Expr, S

from . import bounds, rewriting
from .assembly import over, raised, times
from .atoms import INDEX, Atom, Undecided, atoms_of, by_age, inside, is_moving, mentions, of_kind
from .rational import factorise, monomials, normal
from .sign_sets import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    flip,
    of_power,
    of_product,
    of_sum,
)
from .state import ProofState

DEEPEST = 12
STRICT = (POSITIVE, NEGATIVE)


def has(state: ProofState, term: Expr, allowed: int) -> bool:
    return not sign(state, term) & ~allowed


def positive(state: ProofState, term: Expr) -> bool:
    return has(state, term, POSITIVE)


def nonnegative(state: ProofState, term: Expr) -> bool:
    return has(state, term, NONNEGATIVE)


def nonzero(state: ProofState, term: Expr) -> bool:
    return not sign(state, term) & ZERO


def sign(state: ProofState, term: Expr) -> int:
    if term.is_Rational:
        return POSITIVE if term.p > 0 else NEGATIVE if term.p < 0 else ZERO
    if term.is_Number:
        return POSITIVE if term.is_positive else NEGATIVE if term.is_negative else ZERO
    key, memo = ("sign", _anonymous(state, term)), state.memo
    if key in memo:
        return memo[key]
    if state.store.depth > DEEPEST:
        return ANY
    state.spend()
    memo[key] = ANY  # a circular question learns nothing
    state.store.depth += 1
    try:
        # An empty answer means that the facts contradict each other; building on it gains nothing.
        memo[key] = result = _of_term(state, term) or ANY
    finally:
        state.store.depth -= 1
    return result


def _anonymous(state: ProofState, term: Expr) -> Hashable:
    """One key for all terms that differ only in the names of indices that no fact mentions."""
    indices = of_kind(term, INDEX)
    if not indices or term.is_Pow or not state.mentioned().isdisjoint(indices):
        return term
    is_buried = any(len(a.inside & {*indices}) > (a in indices) for a in atoms_of(term))
    if is_buried or any(mentions(pattern.term, *indices) for pattern in state.general_facts):
        return term
    names = {i: (k, i.parts, i.head.continuous, i.head.bound) for k, i in enumerate(indices)}
    parts = monomials(term)
    if any(part not in names and mentions(part, *indices) for part in parts):
        return term
    return frozenset((names.get(part, part), number) for part, number in parts.items())


def _of_term(state: ProofState, term: Expr) -> int:
    with suppress(Undecided):
        # A strict sign at the point of a derivative holds near it, by continuity.
        if is_moving(term) and nonzero(state, there := rewriting.at_the_point(state, term)):
            return sign(state, there)
    result = _as_written(state, term)
    if result in STRICT:
        return result
    number, factors = factorise(term)
    if number == 1 and factors == ((term, 1),):
        return result & _of_polynomial(state, term)
    parts = [of_power(sign(state, base), exponent) for base, exponent in factors]
    result &= reduce(of_product, parts, sign(state, number))
    if len(factors) > 1 and result not in STRICT and (state.facts or state.general_facts):
        rest, flipped = core(state, term)
        if len(factorise(rest)[1]) > 1:
            whole = bounds.sign_from_facts(state, rest)
            result &= flip(whole) if flipped else whole
    return result


def _as_written(state: ProofState, term: Expr) -> int:
    """Before expanding, while a square still looks like one."""
    if isinstance(term, Atom):
        if values := term.kind.values(term):
            return reduce(or_, (sign(state, value) for value in values))
        return term.kind.sign(state, term)
    if term.is_Pow:
        return of_power(sign(state, term.base), term.exp)
    result, combine = (ZERO, of_sum) if term.is_Add else (POSITIVE, of_product)
    for part in term.args:
        result = combine(result, sign(state, part))
        if result == ANY:
            break
    return result


def _of_polynomial(state: ProofState, polynomial: Expr) -> int:
    result = bounds.sign_from_facts(state, polynomial)
    if result in (*STRICT, ZERO) or isinstance(polynomial, Atom):
        return result
    if len(monomials(polynomial)) == 2 and (same := with_same_sign(state, polynomial)) is not None:
        result &= sign(state, same)
    labels = [atom for atom in by_age(inside(polynomial)) if atom.kind.values(atom)]
    if 0 < len(labels) <= 3 and result not in STRICT:
        with suppress(Undecided):
            cases = [{labels[0]: value} for value in labels[0].kind.values(labels[0])]
            found = (sign(state, rewriting.substitute(state, polynomial, case)) for case in cases)
            result &= reduce(or_, found)
    return result


def with_same_sign(state: ProofState, polynomial: Expr) -> Expr | None:
    """An inequality between logarithms, say, is one between their arguments."""
    found = (atom.kind.same_sign(state, atom, polynomial) for atom in atoms_of(polynomial)[::-1])
    return next((same for same in found if same is not None), None)


def core(state: ProofState, term: Expr) -> tuple[Expr, bool]:
    """A monic polynomial with the sign of `term`, or (True) with the opposite sign."""
    number, factors = factorise(term)
    flipped, kept = number.p < 0, []
    for base, exponent in factors:
        own = of_power(sign(state, base), exponent)
        if own in STRICT:
            flipped ^= own == NEGATIVE
        else:
            kept.append(raised(base, 2 - abs(exponent) % 2))
    rest = normal(times(*kept)) if number != 0 else S.Zero
    scale = factorise(rest)[0] or S.One
    return normal(over(rest, scale)), flipped ^ (scale.p < 0)
