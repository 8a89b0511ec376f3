"""Which signs a term can plainly have. `certificates.shows` goes further, with a tactic's help."""

from collections.abc import Hashable
from contextlib import suppress
from functools import reduce
from operator import or_

from sympy import Expr, Mul, S

from . import bounds, rewriting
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
from .world import World

DEEPEST = 12
STRICT = (POSITIVE, NEGATIVE)


def has(world: World, term: Expr, allowed: int) -> bool:
    return not sign(world, term) & ~allowed


def positive(world: World, term: Expr) -> bool:
    return has(world, term, POSITIVE)


def nonnegative(world: World, term: Expr) -> bool:
    return has(world, term, NONNEGATIVE)


def nonzero(world: World, term: Expr) -> bool:
    return not sign(world, term) & ZERO


def sign(world: World, term: Expr) -> int:
    if term.is_Number:
        return POSITIVE if term.is_positive else NEGATIVE if term.is_negative else ZERO
    key, memo = ("sign", _anonymous(world, term)), world.memo
    if key in memo:
        return memo[key]
    if world.store.depth > DEEPEST:
        return ANY
    world.spend()
    memo[key] = ANY  # a circular question learns nothing
    world.store.depth += 1
    try:
        # An empty answer means that the facts contradict each other; building on it gains nothing.
        memo[key] = result = _of_term(world, term) or ANY
    finally:
        world.store.depth -= 1
    return result


def _anonymous(world: World, term: Expr) -> Hashable:
    """One key for all terms that differ only in the names of indices that no fact mentions."""
    indices = of_kind(term, INDEX)
    if not indices or term.is_Pow or not world.mentioned().isdisjoint(indices):
        return term
    is_buried = any(len(a.inside & {*indices}) > (a in indices) for a in atoms_of(term))
    if is_buried or any(mentions(pattern.term, *indices) for pattern in world.general_facts):
        return term
    names = {i: (k, i.parts, i.head.continuous, i.head.bound) for k, i in enumerate(indices)}
    parts = monomials(term)
    if any(part not in names and mentions(part, *indices) for part in parts):
        return term
    return frozenset((names.get(part, part), number) for part, number in parts.items())


def _of_term(world: World, term: Expr) -> int:
    with suppress(Undecided):
        # A strict sign at the point of a derivative holds near it, by continuity.
        if is_moving(term) and nonzero(world, there := rewriting.at_the_point(world, term)):
            return sign(world, there)
    result = _as_written(world, term)
    if result in STRICT:
        return result
    number, factors = factorise(term)
    if number == 1 and factors == ((term, 1),):
        return result & _of_polynomial(world, term)
    parts = [of_power(sign(world, base), exponent) for base, exponent in factors]
    result &= reduce(of_product, parts, sign(world, number))
    if len(factors) > 1 and result not in STRICT and (world.facts or world.general_facts):
        rest, flipped = core(world, term)
        if len(factorise(rest)[1]) > 1:
            whole = bounds.sign_from_facts(world, rest)
            result &= flip(whole) if flipped else whole
    return result


def _as_written(world: World, term: Expr) -> int:
    """Before expanding, while a square still looks like one."""
    if isinstance(term, Atom):
        if values := term.kind.values(term):
            return reduce(or_, (sign(world, value) for value in values))
        return term.kind.sign(world, term)
    if term.is_Pow:
        return of_power(sign(world, term.base), term.exp)
    result, combine = (ZERO, of_sum) if term.is_Add else (POSITIVE, of_product)
    for part in term.args:
        result = combine(result, sign(world, part))
        if result == ANY:
            break
    return result


def _of_polynomial(world: World, polynomial: Expr) -> int:
    result = bounds.sign_from_facts(world, polynomial)
    if result in (*STRICT, ZERO) or isinstance(polynomial, Atom):
        return result
    if len(monomials(polynomial)) == 2 and (same := with_same_sign(world, polynomial)) is not None:
        result &= sign(world, same)
    labels = [atom for atom in by_age(inside(polynomial)) if atom.kind.values(atom)]
    if 0 < len(labels) <= 3 and result not in STRICT:
        with suppress(Undecided):
            cases = [{labels[0]: value} for value in labels[0].kind.values(labels[0])]
            found = (sign(world, rewriting.substitute(world, polynomial, case)) for case in cases)
            result &= reduce(or_, found)
    return result


def with_same_sign(world: World, polynomial: Expr) -> Expr | None:
    """An inequality between logarithms, say, is one between their arguments."""
    found = (atom.kind.same_sign(world, atom, polynomial) for atom in atoms_of(polynomial)[::-1])
    return next((same for same in found if same is not None), None)


def core(world: World, term: Expr) -> tuple[Expr, bool]:
    """A monic polynomial with the sign of `term`, or (True) with the opposite sign."""
    number, factors = factorise(term)
    flipped, kept = bool(number < 0), []
    for base, exponent in factors:
        own = of_power(sign(world, base), exponent)
        if own in STRICT:
            flipped ^= own == NEGATIVE
        else:
            kept.append(base ** (2 - abs(exponent) % 2))
    rest = normal(Mul(*kept)) if number != 0 else S.Zero
    scale = factorise(rest)[0] or S.One
    return normal(rest / scale), flipped ^ bool(scale < 0)
