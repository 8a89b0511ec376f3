"""A polynomial is at least 0 if it is a combination of things that are, with positive weights."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from math import lcm

from sympy import Add, Expr, Rational, S

from derivations.checker.prover import export, rewriting, signs
from derivations.checker.prover.atoms import Atom, atoms_of, is_whole
from derivations.checker.prover.rational import Factors, fraction, monomials, terms
from derivations.checker.prover.simplex import Vector, in_cone
from derivations.checker.prover.world import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Case,
    World,
    flip,
    within,
)

Bounds = dict[Expr, bool]  # polynomials that are at least 0, and whether they are more
MOST_BOUNDS = 40
MOST_PRODUCTS = 160


def linear_sign(world: World, polynomial: Expr, facts: Mapping[Expr, int]) -> int:
    bounds = _related(world, polynomial, facts)
    if not bounds:
        return ANY
    result = ANY
    for side, orient in ((1, int), (-1, flip)):
        if _certified(world, side * polynomial, bounds, strict=False):
            strict = _certified(world, side * polynomial, bounds, strict=True)
            result &= orient(POSITIVE if strict else NONNEGATIVE)
            if strict:
                break
    return result


def with_products(world: World, polynomial: Expr, strict: bool) -> bool:
    """Also use the facts times monomials of known sign, and times each other."""
    facts = dict(signs.facts_about(world, polynomial))
    known = _related(world, polynomial, facts)
    bounds, targets = dict(known), list(monomials(polynomial))
    for _ in range(2):
        found = _multiples(world, known, targets, facts)
        bounds |= found
        if _certified(world, polynomial, bounds, strict):
            return True
        targets = [m for bound in found for m in monomials(bound) if m not in targets]
    short = [bound for bound in known if len(monomials(bound)) <= 4][:14]
    products = [(a * b, _sign(known[a] and known[b])) for a, b in combinations(short, 2)]
    bounds |= _as_bounds(world, products)
    return bool(products) and _certified(world, polynomial, bounds, strict)


def _sign(strict: bool) -> int:
    return POSITIVE if strict else NONNEGATIVE


def _multiples(
    world: World, known: Bounds, targets: list[Expr], facts: Mapping[Expr, int]
) -> Bounds:
    """Multiples of the bounds that share a monomial with the targets."""
    found: dict[Expr, int] = {}
    for bound, strict in known.items():
        for ratio in dict.fromkeys(t / own for t in targets for own in monomials(bound)):
            world.spend()
            if ratio == 1 or len(found) >= MOST_PRODUCTS:
                continue
            divisors = [base for base, k in ratio.as_powers_dict().items() if k < 0]
            if all(not signs.sign(world, base) & ZERO for base in divisors):
                vanishes = facts.get(bound) == ZERO
                own = ZERO if vanishes else signs.times(signs.sign(world, ratio), _sign(strict))
                if within(own, NONNEGATIVE) or within(own, NONPOSITIVE):
                    found[ratio * bound] = own
    return _as_bounds(world, found.items())


def _as_bounds(world: World, cases: Iterable[Case]) -> Bounds:
    bounds: Bounds = {}
    for term, sign in cases:
        if sign in (ANY, NONZERO):
            continue
        polynomial, denominator = _cleared(term)
        for base, exponent in denominator:
            sign = signs.times(sign, signs.raised(signs.sign(world, base), -exponent))
        for bound, strict in _sides(polynomial, sign):
            bounds[bound] = strict or bounds.get(bound, False)
    return bounds


@lru_cache(maxsize=8192)
def _cleared(term: Expr) -> tuple[Expr, Factors]:
    """A denominator of atoms alone stays in the monomials."""
    polynomial, denominator = fraction(term)
    if denominator and all(isinstance(base, Atom) for base, _ in denominator):
        return Add(*terms(term)), ()
    return polynomial, denominator


@lru_cache(maxsize=8192)
def _sides(polynomial: Expr, sign: int) -> tuple[tuple[Expr, bool], ...]:
    found = []
    for factor, own in ((1, sign), (-1, flip(sign))):
        if within(own, NONNEGATIVE) and not polynomial.is_Number:
            side = factor * polynomial
            found.append((side, own == POSITIVE))
            if own == POSITIVE and all(map(is_whole, monomials(side))):
                scale = lcm(*(number.q for number in monomials(side).values()))
                found.append((side - Rational(1, scale), False))
    return tuple(found)


def _standard_bounds(world: World, atom: Atom) -> list[Case]:
    if atom.tag in ("index", "entry", "delta", "step"):
        ranges = signs.range_of(atom)
        return [(rewriting.refresh(world, t) if world.rules else t, s) for t, s in ranges]
    if (value := export.enclosure(atom)) is not None:
        return [(atom - value[0], POSITIVE), (value[1] - atom, POSITIVE)]
    if atom.tag in ("sin", "cos", "abs"):
        return [
            ((atom + side * atom.body) if atom.tag == "abs" else (1 + side * atom), NONNEGATIVE)
            for side in (1, -1)
        ]
    return []


def _either(first: Bounds, second: Bounds) -> Bounds:
    return first | {bound: strict or first.get(bound, False) for bound, strict in second.items()}


def _related(world: World, polynomial: Expr, facts: Mapping[Expr, int]) -> Bounds:
    """The bounds that are linked to the polynomial through shared atoms, nearest first."""
    bounds: Bounds = {}
    atoms, unused = list(atoms_of(polynomial)), dict(facts)
    for atom in atoms:
        linked = [(fact, unused.pop(fact)) for fact in list(unused) if atom in atoms_of(fact)]
        if ("bounds", atom) not in world.memo:
            own = _as_bounds(world, _standard_bounds(world, atom))
            world.memo["bounds", atom] = own
        new = _either(world.memo["bounds", atom], _as_bounds(world, linked))
        bounds = _either(bounds, new)
        atoms.extend(
            a for a in dict.fromkeys(a for b in new for a in atoms_of(b)) if a not in atoms
        )
        if len(bounds) > MOST_BOUNDS:
            break
    return bounds


@lru_cache(maxsize=8192)
def _vector(polynomial: Expr, strict: bool = False) -> Vector:
    """The coefficients of a positive multiple, as whole numbers."""
    parts = monomials(polynomial)
    scale = lcm(*(number.q for number in parts.values()))
    vector: dict[Hashable, int] = {key: n.p * scale // n.q for key, n in parts.items()}
    return vector | {"strict": 1} if strict else vector


def _certified(world: World, polynomial: Expr, bounds: Bounds, strict: bool) -> bool:
    every = dict.fromkeys(m for term in (polynomial, *bounds) for m in monomials(term))
    signed = _as_bounds(world, [(m, signs.sign(world, m)) for m in every if m != polynomial])
    columns = [*bounds.items(), *signed.items(), (S.One, True)]
    vectors = [_vector(bound, strict and is_strict) for bound, is_strict in columns]
    world.spend(1 + len(vectors) // 8)
    if strict:  # some multiple of the polynomial is a combination in which a strict bound counts
        return in_cone({"strict": 1}, [*vectors, _vector(-polynomial)], world.spend)
    return in_cone(_vector(polynomial), vectors, world.spend)
