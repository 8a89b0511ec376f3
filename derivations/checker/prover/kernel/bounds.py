"""A polynomial is at least 0 if it is a combination of things that are, with positive weights."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from types import MappingProxyType
from weakref import WeakValueDictionary

from sympy import Expr, PrecisionExhausted, Rational, S

from . import rewriting, sign_sets, signs
from .assembly import over, plus, times
from .atoms import Atom, Undecided, atoms_of, bound_indices, is_whole, variables_of
from .rational import Factors, factorise, fraction, monomials, normal, terms
from .sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Case, flip, of_product
from .state import ProofState, proposals

Bounds = dict[Expr, bool]  # polynomials that are at least 0, and whether they are more
Vector = Mapping[Hashable, int]
MOST_BOUNDS = 40


class _Name:
    """Stands for one monomial in every vector, and is far quicker to hash."""


_names: WeakValueDictionary[Expr, _Name] = WeakValueDictionary()


def sign_from_facts(state: ProofState, polynomial: Expr) -> int:
    facts = facts_about(state, polynomial)
    result = facts.get(polynomial, ANY)
    if result in (POSITIVE, NEGATIVE, ZERO) or not (bounds := related(state, polynomial, facts)):
        return result
    for side, orient in ((polynomial, int), (times(S.NegativeOne, polynomial), flip)):
        if combination(state, side, bounds, strict=False) is not None:
            if combination(state, side, bounds, strict=True) is not None:
                return result & orient(POSITIVE)
            result &= orient(NONNEGATIVE)
    return result


def facts_about(state: ProofState, term: Expr) -> dict[Expr, int]:
    """The facts, and the instances of general ones, that speak of no other bound index."""
    indices = set(bound_indices(term))
    found = {f: sign for f, sign in state.facts.items() if indices.issuperset(bound_indices(f))}
    for pattern in state.general_facts:
        shared = variables_of(pattern.term) & variables_of(term)
        if all(variable.integer for variable in shared) and not any(v.values for v in shared):
            continue
        for values in rewriting.instances(state, pattern, term):
            try:
                instance = rewriting.substitute(state, pattern.term, values)
            except Undecided:
                continue
            number = factorise(instance)[0]
            if number != 0 and not fraction(instance)[1]:
                monic, sign = normal(over(instance, number)), signs.sign(state, number)
                found[monic] = found.get(monic, ANY) & of_product(pattern.sign, sign)
    return found


def related(state: ProofState, polynomial: Expr, facts: Mapping[Expr, int]) -> Bounds:
    """The bounds that are linked to the polynomial through shared atoms, nearest first."""
    bounds: Bounds = {}
    atoms, unused = list(atoms_of(polynomial)), dict(facts)
    for atom in atoms:
        linked = [(fact, unused.pop(fact)) for fact in list(unused) if atom in atoms_of(fact)]
        if ("bounds", atom) not in state.memo:
            own = tuple(as_bounds(state, _of_atom(state, atom)).items())
            state.memo["bounds", atom] = own
        for bound, strict in (*state.memo["bounds", atom], *as_bounds(state, linked).items()):
            bounds[bound] = strict or bounds.get(bound, False)
            atoms.extend(other for other in atoms_of(bound) if other not in atoms)
        if len(bounds) > MOST_BOUNDS:
            break
    return bounds


def as_bounds(state: ProofState, cases: Iterable[Case]) -> Bounds:
    bounds: Bounds = {}
    for term, sign in cases:
        if sign in (ANY, NONZERO):
            continue
        polynomial, denominator = _cleared(term)
        for base, exponent in denominator:
            sign = of_product(sign, sign_sets.of_power(signs.sign(state, base), -exponent))
        for bound, strict in _sides(polynomial, sign):
            bounds[bound] = strict or bounds.get(bound, False)
    return bounds


def combination(
    state: ProofState, polynomial: Expr, bounds: Bounds, strict: bool
) -> list[Expr] | None:
    """The bounds that make up the polynomial, with the help of monomials of known sign."""
    every = dict.fromkeys(m for term in (polynomial, *bounds) for m in monomials(term))
    every.pop(polynomial, None)
    signed = as_bounds(state, [(m, signs.sign(state, m)) for m in every])
    columns = [*bounds.items(), *signed.items(), (S.One, True)]
    vectors = tuple(_vector(bound, strict and is_strict) for bound, is_strict in columns)
    state.spend(1 + len(vectors) // 8)
    target = _vector(polynomial)
    if strict:  # some multiple of the polynomial is a combination in which a strict bound counts
        target, vectors = (
            _vector(S.Zero, strict),
            (*vectors, _vector(times(S.NegativeOne, polynomial))),
        )
    for weights in proposals(state.store.tactics.weights, target, vectors, state.spend):
        if _adds_up(target, vectors, weights):
            return [bound for place, bound in enumerate(bounds) if place in weights]
    return None


def _adds_up(target: Vector, vectors: Sequence[Vector], weights: Mapping[int, Fraction]) -> bool:
    rest = defaultdict[Hashable, int | Fraction](int, target.items())
    for place, weight in weights.items():
        if not (place in range(len(vectors)) and type(weight) is Fraction and weight >= 0):
            return False
        for key, value in vectors[place].items():
            rest[key] -= weight * value
    return not any(rest.values())


@lru_cache(maxsize=8192)
def _vector(polynomial: Expr, strict: bool = False) -> Vector:
    """The coefficients of a positive multiple, as whole numbers."""
    parts = monomials(polynomial)
    scale = lcm(*(number.q for number in parts.values()))
    vector: dict[Hashable, int] = {
        _names.setdefault(monomial, _Name()): n.p * scale // n.q for monomial, n in parts.items()
    }
    return MappingProxyType(vector | {"strict": 1} if strict else vector)


@lru_cache(maxsize=8192)
def _cleared(term: Expr) -> tuple[Expr, Factors]:
    """A denominator of atoms alone stays in the monomials."""
    polynomial, denominator = fraction(term)
    if denominator and all(isinstance(base, Atom) for base, _ in denominator):
        return plus(*terms(term)), ()
    return polynomial, denominator


@lru_cache(maxsize=8192)
def _sides(polynomial: Expr, sign: int) -> tuple[tuple[Expr, bool], ...]:
    """What is positive and whole is at least 1."""
    found = []
    for factor, own in ((S.One, sign), (S.NegativeOne, flip(sign))):
        if not own & NEGATIVE and not polynomial.is_Number:
            side = times(factor, polynomial)
            found.append((side, own == POSITIVE))
            if own == POSITIVE and all(map(is_whole, monomials(side))):
                scale = lcm(*(number.q for number in monomials(side).values()))
                found.append((plus(side, Rational(-1, scale)), False))
    return tuple(found)


def _of_atom(state: ProofState, atom: Atom) -> Sequence[Case]:
    if (value := _enclosure(atom)) is not None:
        return [(atom - value[0], POSITIVE), (value[1] - atom, POSITIVE)]
    own = atom.kind.bounds(atom)
    return [(rewriting.refresh(state, term), sign) for term, sign in own] if state.rules else own


def _exact(term: Expr) -> Expr | None:
    values = {}
    for atom in atoms_of(term):
        parts = [_exact(part) for part in atom.parts if not atom.binds]
        if any(part is None or abs(part.evalf(5)) > 10**6 for part in parts):
            return None
        values[atom] = atom.kind.exact(atom, *parts)
    return None if None in values.values() else term.xreplace(values)


@lru_cache(maxsize=256)
def _enclosure(atom: Atom) -> tuple[Expr, Expr] | None:
    """Rational numbers strictly below and above a constant, such as log 2."""
    exact = None if any(v.exact is None for v in atom.variables) else _exact(atom)
    try:
        value = None if exact is None else exact.evalf(30, strict=True)
    except PrecisionExhausted:
        return None
    if value is None or not value.is_Float or abs(value) > 10**9:
        return None
    middle = int(value * 10**9)
    return Rational(middle - 2, 10**9), Rational(middle + 2, 10**9)
