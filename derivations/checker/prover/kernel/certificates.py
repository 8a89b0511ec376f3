"""Checking a tactic's proof that a term has a sign. Each move leaves premises that imply it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar

from sympy import Add, Expr, Mul, Pow, Rational, preorder_traversal

from . import bounds, signs
from .assembly import times
from .atoms import Atom, Undecided, by_age, descend, inside
from .rational import factorise, normal
from .sign_sets import ANY, NONNEGATIVE, POSITIVE, ZERO, Case, flip, of_power, of_product, within
from .state import ProofState, proposals


@dataclass(frozen=True)
class SignMove:
    """A witness, with the rule that checks it."""

    theorem: ClassVar[str] = ""

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        """`wanted` is positive, or at least 0. Raises `Undecided` if the move does not apply."""
        raise NotImplementedError


@dataclass(frozen=True)
class Certificate:
    move: SignMove | None = None  # with none, the sign must be plain
    parts: tuple[Certificate, ...] = ()  # one for each premise


def shows(state: ProofState, term: Expr, wanted: int) -> bool:
    known = signs.sign(state, term)
    if within(known, wanted) or not known & wanted:
        return within(known, wanted)
    found = proposals(state.store.tactics.certificates, state.sandbox(), term, wanted)
    return any(confirms(state, term, wanted, *proposal) for proposal in found)


def confirms(
    state: ProofState, term: Expr, wanted: int, hints: Collection[str], certificate: Certificate
) -> bool:
    """With the hints that these theorems give."""
    used = len(state.theorems)
    with suppress(Undecided):
        if _follows(hinted(state, hints), term, wanted, certificate):
            return True
    del state.theorems[used:]
    return False


def hinted(state: ProofState, theorems: Collection[str]) -> ProofState:
    """A copy, because the facts that hints add make every later question slower."""
    state = state.branch()
    while theorems and state.hints:
        if (hint := state.hints.pop(0)).theorem in theorems:
            with suppress(Undecided):
                hint.draw(state)
                state.theorems.append(hint.theorem)
    return state


def _follows(state: ProofState, term: Expr, wanted: int, certificate: Certificate) -> bool:
    if signs.has(state, term, wanted):
        return True
    (polynomial, wanted), move = oriented(state, term, wanted), certificate.move
    if not isinstance(move, SignMove) or type(move) not in state.store.rules.moves:
        return False
    require(wanted in (POSITIVE, NONNEGATIVE) or type(move) is Factors)
    premises, parts = move.premises(state, polynomial, wanted), certificate.parts
    state.theorems.append(move.theorem)
    return len(parts) == len(premises) and all(
        _follows(state, *premise, part) for premise, part in zip(premises, parts, strict=True)
    )


def oriented(state: ProofState, term: Expr, wanted: int) -> Case:
    """The same question about a polynomial, turned so that it may be positive."""
    polynomial, flipped = signs.core(state, term)
    wanted = flip(wanted) if flipped else wanted
    return (polynomial, wanted) if wanted & POSITIVE else (normal(-polynomial), flip(wanted))


def require(condition: object) -> None:
    if not condition:
        raise Undecided("a witness does not fit")


def admit(state: ProofState, context: Iterable[Expr], *offered: Expr) -> None:
    """A tactic's terms must be defined: made of the context's atoms, with no new zero divisor."""
    context = tuple(context)
    atoms = frozenset().union(*map(inside, context))
    # Beside a factor that is 0 or 1 may stand an atom that is defined only where that is 1.
    is_guarded = any(atom.kind.has_kink for atom in atoms)
    divisors = {base for term in context for base in _divisors(term)}
    for term in offered:
        require(is_rational(term) and inside(term) <= atoms)
        require(all(base in divisors or signs.nonzero(state, base) for base in _divisors(term)))
        require(not is_guarded or all(_has_its_domain(state, a) for a in by_age(inside(term))))


def _has_its_domain(state: ProofState, atom: Atom) -> bool:
    needs = () if atom.kind.has_kink else atom.kind.smooth_where(atom) or ()
    return all(signs.has(state, part, sign | ZERO) for part, sign in needs)


def is_defined(state: ProofState, term: Expr) -> bool:
    """Whether giving it a sign excludes nothing, as it would for 1/x or a root of x."""
    atoms = list(descend(term))
    parts = (term, *(part for atom in atoms for part in atom.parts))
    divides = all(signs.nonzero(state, base) for part in parts for base in _divisors(part))
    return divides and all(_has_its_domain(state, atom) for atom in atoms)


def is_rational(term: object) -> bool:
    """Whether it is a term at all: a rational function of atoms."""
    if isinstance(term, Pow) and not term.exp.is_Integer:
        return term.exp.is_Rational and isinstance(term.base, Atom) and bool(term.base.kind.power)
    if isinstance(term, Pow) and term.exp == 0:
        return False
    return isinstance(term, Atom | Rational | Add | Mul | Pow) and all(map(is_rational, term.args))


def _divisors(term: Expr) -> Iterator[Expr]:
    return (part.base for part in preorder_traversal(term) if part.is_Pow and part.exp < 0)


def known_about(state: ProofState, polynomial: Expr) -> tuple[dict[Expr, int], bounds.Bounds]:
    facts = bounds.facts_about(state, polynomial)
    return facts, bounds.related(state, polynomial, facts)


def less(polynomial: Expr, wanted: int, part: Expr, sign: int) -> list[Case]:
    """What is left to show, once a part that has this sign is taken away."""
    require(within(sign, NONNEGATIVE))
    return [(polynomial - part, NONNEGATIVE if sign == POSITIVE else wanted)]


@dataclass(frozen=True)
class Factors(SignMove):
    """A sign for each factor."""

    signs: tuple[int, ...]

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        number, factors = factorise(polynomial)
        require(len(factors) == len(self.signs) and all(0 < sign <= ANY for sign in self.signs))
        pairs = list(zip(factors, self.signs, strict=True))
        found = (of_power(sign, exponent) for (_, exponent), sign in pairs)
        require(within(reduce(of_product, found, signs.sign(state, number)), wanted))
        return [(base, sign) for (base, _), sign in pairs]


@dataclass(frozen=True)
class Subtract(SignMove):
    """Take away a multiple of a square, or of anything else whose sign is plain."""

    multiplier: Expr
    bound: Expr

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        admit(state, [polynomial, *known_about(state, polynomial)[1]], self.multiplier, self.bound)
        sign = of_product(signs.sign(state, self.multiplier), signs.sign(state, self.bound))
        return less(polynomial, wanted, self.multiplier * self.bound, sign)


@dataclass(frozen=True)
class Products(SignMove):
    """It is a combination of the known bounds, and of products of factors whose sign is plain."""

    products: tuple[tuple[Expr, ...], ...]

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        facts, known = known_about(state, polynomial)
        admit(state, [polynomial, *known], *(part for parts in self.products for part in parts))
        more = [product_of(state, facts, known, parts) for parts in self.products]
        every = known | bounds.as_bounds(state, more)
        require(bounds.combination(state, polynomial, every, wanted == POSITIVE) is not None)
        return []


def product_of(
    state: ProofState, facts: dict[Expr, int], known: bounds.Bounds, parts: tuple[Expr, ...]
) -> Case:
    def sign(part: Expr) -> int:
        if part not in known:
            return signs.sign(state, part)
        return ZERO if facts.get(part) == ZERO else POSITIVE if known[part] else NONNEGATIVE

    found = [sign(part) for part in parts]
    return times(*parts), ZERO if ZERO in found else reduce(of_product, found, POSITIVE)


@dataclass(frozen=True)
class Increasing(SignMove):
    """Apply to both sides the increasing function that undoes this atom."""

    atom: Atom

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        admit(state, [polynomial], self.atom)
        same = self.atom.kind.same_sign(state, self.atom, polynomial)
        require(same is not None)
        return [(same, wanted)]


@dataclass(frozen=True)
class Outweighs(SignMove):
    """One part is at least 0, and its square is at least that of the rest."""

    part: Expr

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        admit(state, [polynomial], self.part)
        rest = normal(polynomial - self.part)
        return [(self.part, NONNEGATIVE), (self.part**2 - rest**2, wanted)]
