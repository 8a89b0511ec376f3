"""The search for a proof of an inequality: each move leaves simpler ones that imply it."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from sympy import Add, Expr, S

from derivations.checker.prover import certificates, convexity, elementary, equality, signs, sums
from derivations.checker.prover.atoms import TooLarge, Undecided, atoms_of, is_ground
from derivations.checker.prover.rational import (
    coefficients,
    factorise,
    linear_in,
    normal,
    reciprocal,
)
from derivations.checker.prover.world import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    OutOfPatience,
    World,
    flip,
    within,
)

Prover = Callable[[Expr, int], bool]
MOST_MOVES = 3


def patiently(world: World, term: Expr, allowed: int) -> bool:
    """Without the hints and then with them, each within the work that one search may take."""
    store = world.store
    if store.search_ends is not None:
        return search(_hinted(world), term, allowed)
    for hints, share in ((False, 4), (True, 1)) if world.hints else ((False, 1),):
        store.search_ends = store.work + store.patience // share
        try:
            inner = _hinted(world) if hints else world.branch()
            if any(search(inner, term, allowed, moves) for moves in range(MOST_MOVES + 1)):
                return True
        except OutOfPatience:
            store.gave_up |= share == 1
        finally:
            store.search_ends = None
    return False


def _hinted(world: World) -> World:
    """A copy, because the facts that hints add make every later question slower."""
    world = world.branch()
    while world.hints:
        try:
            world.hints.pop(0)(world)
        except TooLarge:
            raise
        except Undecided:
            continue
    return world


def search(world: World, term: Expr, allowed: int, moves: int = MOST_MOVES) -> bool:
    if signs.has(world, term, allowed):
        return True
    if allowed == NONZERO:
        return (
            all(
                any(search(world, base, side, moves) for side in (POSITIVE, NEGATIVE))
                for base, exponent in factorise(term)[1]
                if exponent > 0
            )
            and normal(term) != 0
        )
    polynomial, flipped = signs.core(world, term)
    allowed = flip(allowed) if flipped else allowed
    if within(allowed, NONPOSITIVE):
        polynomial, allowed = normal(-polynomial), flip(allowed)
    key = ("search", polynomial, allowed)
    if polynomial.is_Number or world.memo.get(key, -1) >= moves:
        return signs.has(world, polynomial, allowed)
    is_new = key not in world.memo
    world.memo[key] = moves  # so that a failure is not repeated

    def prove(part: Expr, sign: int) -> bool:
        return search(world, part, sign, moves - 1)

    proved = is_new and certificates.with_products(world, polynomial, strict=allowed == POSITIVE)
    for move in _MOVES if moves else ():
        try:
            proved = proved or move(world, polynomial, allowed, prove)
        except TooLarge:
            raise
        except Undecided:
            continue
    if proved:
        world.memo.pop(key, None)
    return proved


def _by_factors(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    def sign_of(base: Expr, exponent: Expr) -> int:
        if exponent % 2 == 0:
            return POSITIVE if allowed == POSITIVE and prove(base, NONZERO) else NONNEGATIVE
        return next((side for side in (allowed, flip(allowed)) if prove(base, side)), ANY)

    number, factors = factorise(polynomial)
    if len(factors) == 1 and factors[0][1] == 1:
        return False
    found = (sign_of(*factor) for factor in factors)
    return within(reduce(signs.times, found, signs.sign(world, number)), allowed)


def _by_exponentiating(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    if not any(atom.tag == "log" for atom in atoms_of(polynomial)):
        return False
    value = elementary.exp(world, polynomial)
    plain = all(
        a.tag != "log" for atom in atoms_of(value) if atom.tag == "exp" for a in atoms_of(atom.body)
    )
    return plain and prove(value - 1, allowed)


def _by_logarithms(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    """Compare two products of positive factors, which are exponentials of sums, by those sums."""
    sides = Add.make_args(polynomial)
    exponents = (atom.body for atom in atoms_of(polynomial) if atom.tag == "exp")
    if len(sides) != 2 or not any(a.tag == "sum" for body in exponents for a in atoms_of(body)):
        return False
    return any(
        signs.positive(world, more)
        and signs.positive(world, -less)
        and prove(elementary.log(world, more) - elementary.log(world, -less), allowed)
        for more, less in (sides, sides[::-1])
    )


def _by_squaring(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    """a r + b, for a square root or an absolute value r."""
    for atom in atoms_of(polynomial):
        if atom.tag not in ("root", "abs") or not (line := linear_in(polynomial, atom)):
            continue
        a, b = line
        gap = (a * atom) ** 2 - b**2
        if atom.relation and atom.relation[0] == 2 and b != 0:
            if signs.nonnegative(world, a) and prove(gap, allowed):
                return True
            if prove(b, NONNEGATIVE) and prove(-gap, allowed):
                return True
    return False


def _by_completing_the_square(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    for atom in atoms_of(polynomial):
        powers = coefficients(polynomial, atom) or {}
        if 2 in powers and 1 in powers and set(powers) <= {0, 1, 2}:
            a, b, c = (powers.get(k, S.Zero) for k in (2, 1, 0))
            if signs.positive(world, a) and prove(4 * a * c - b**2, allowed):
                return True
    return False


def _term_by_term(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    """Write everything as one sum, whose terms have the sign."""
    ranges = {i.parts: i for a in atoms_of(polynomial) if a.tag == "sum" for i in a.binds}
    for like in ranges.values():
        index = world.fresh(like)
        if signs.positive(world, sums.length(index)):
            summand, rest = equality.as_one_sum(world, polynomial, index, lambda atom, i: True)
            if prove(summand + rest / sums.length(index), allowed):
                return True
            if rest != 0 and prove(rest, allowed) and prove(summand, NONNEGATIVE):
                return True
    return False


def _by_one_term(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    """A sum of terms that are at least 0, like a maximum, is at least any one of them."""
    for atom in atoms_of(polynomial):
        if atom.tag not in ("sum", "max") or len(atom.binds) > 1:
            continue
        (index,), line = atom.binds, linear_in(polynomial, atom)
        if index.head.continuous or not line or not signs.nonnegative(world, line[0]):
            continue
        if atom.tag == "max" or signs.nonnegative(world, atom.body):
            for term in equality.terms_at(world, atom, polynomial):
                if prove(line[0] * term + line[1], allowed):
                    return True
    return False


def _by_tangent(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    """1 - 1/u <= log u <= u - 1, in a term of a sum. Elsewhere the hints say so."""
    for atom in atoms_of(polynomial):
        if atom.tag != "log" or is_ground(atom) or not (line := linear_in(polynomial, atom)):
            continue
        (a, b), u = line, atom.body
        if signs.positive(world, u):
            if signs.nonnegative(world, -a) and prove(a * (u - 1) + b, allowed):
                return True
            if signs.nonnegative(world, a) and prove(a * (1 - reciprocal(u)) + b, allowed):
                return True
    return False


def _by_convexity(world: World, polynomial: Expr, allowed: int, prove: Prover) -> bool:
    return any(prove(bound, allowed) for bound in convexity.lower_bounds(world, polynomial))


_MOVES = (
    _by_factors,
    _by_exponentiating,
    _by_logarithms,
    _by_squaring,
    _by_completing_the_square,
    _by_one_term,
    _term_by_term,
    _by_convexity,
    _by_tangent,
)
