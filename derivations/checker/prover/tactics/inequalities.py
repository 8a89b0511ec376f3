"""The search for a certificate of a sign: each move leaves simpler questions that imply it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from sympy import Expr, S

from ..kernel import rewriting, signs
from ..kernel.atoms import Atom, Undecided, atoms_of, is_ground, of_kind
from ..kernel.certificates import (
    Certificate,
    Factors,
    Increasing,
    Outweighs,
    SignMove,
    Subtract,
    confirms,
    hinted,
    known_about,
    oriented,
)
from ..kernel.rational import coefficients, factorise, linear_in, normal, reciprocal, terms
from ..kernel.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Case
from ..kernel.state import IndexedFact, OutOfPatience, ProofState
from ..theories import equality
from ..theories.inequalities import BothEnds, OneSum, OneTerm, Tangent
from ..theories.jumps import ABS
from ..theories.powers import EXP, LOG, ROOT
from ..theories.reductions import MAX
from ..theories.sums import SUM
from . import convexity, multipliers

MOST_MOVES = 3


def certificates(
    state: ProofState, term: Expr, wanted: int
) -> Iterator[tuple[set[str], Certificate]]:
    """Without the hints and then with them, each within the work that one search may take."""
    store, offered = state.store, {hint.theorem for hint in state.hints}
    every = offered and offered | {""}
    if store.search_ends is not None:  # a hint has a question of its own
        found = _Search(hinted(state, every)).run(term, wanted, MOST_MOVES)
        yield from [(every, found)] if found else []
        return
    for theorems, share in ((set[str](), 4), (every, 1)) if every else ((every, 1),):
        store.search_ends, found = store.work + store.patience // share, None
        try:
            search = _Search(hinted(state, theorems))
            tries = (search.run(term, wanted, moves) for moves in range(MOST_MOVES + 1))
            found = next(filter(None, tries), None)
        except OutOfPatience:
            store.gave_up |= share == 1
        finally:
            store.search_ends = None
        if found:
            for theorem in sorted(theorems - {""}):  # a proof should cite only what it needs
                if confirms(state, term, wanted, theorems - {theorem}, found):
                    theorems = theorems - {theorem}
            yield theorems, found


@dataclass
class _Search:
    state: ProofState
    failed: dict[Case, int] = field(default_factory=dict)  # with how many moves

    def run(self, term: Expr, wanted: int, moves: int) -> Certificate | None:
        if signs.has(self.state, term, wanted):
            return Certificate()
        polynomial, wanted = question = oriented(self.state, term, wanted)
        if polynomial.is_Number or self.failed.get(question, -1) >= moves:
            return None
        is_new, self.failed[question] = question not in self.failed, moves
        if wanted == NONZERO:
            found = self._by_factors(polynomial, wanted, moves)
        elif is_new and (move := multipliers.products(self.state, polynomial, wanted == POSITIVE)):
            found = Certificate(move)
        else:
            found = self._by_moves(polynomial, wanted, moves - 1) if moves else None
        if found:
            self.failed.pop(question, None)
        return found

    def _by_moves(self, polynomial: Expr, wanted: int, moves: int) -> Certificate | None:
        if [exponent for _, exponent in factorise(polynomial)[1]] != [1]:
            if found := self._by_factors(polynomial, wanted, moves):
                return found
        for propose in _PROPOSERS:
            with suppress(Undecided):
                for move in propose(self.state, polynomial):
                    if found := self._after(move, polynomial, wanted, moves):
                        return found
        return None

    def _after(
        self, move: SignMove, polynomial: Expr, wanted: int, moves: int
    ) -> Certificate | None:
        parts = []
        with suppress(Undecided):
            for premise in move.premises(self.state, polynomial, wanted):
                if not (part := self.run(*premise, moves)):
                    return None
                parts.append(part)
            return Certificate(move, tuple(parts))
        return None

    def _by_factors(self, polynomial: Expr, wanted: int, moves: int) -> Certificate | None:
        chosen = []
        for base, exponent in factorise(polynomial)[1]:
            if wanted == NONNEGATIVE:
                options = [NONNEGATIVE, NONPOSITIVE] if exponent % 2 else []
            else:
                may_be_either = wanted == NONZERO or exponent % 2 == 0
                is_plain = may_be_either and signs.nonzero(self.state, base)
                options = [NONZERO] if is_plain else [POSITIVE, NEGATIVE]
            chosen.append(next((side for side in options if self.run(base, side, moves)), ANY))
        return self._after(Factors(tuple(chosen)), polynomial, wanted, moves)


def _lines(polynomial: Expr, atoms: list[Atom]) -> Iterator[tuple[Atom, Expr, Expr]]:
    """(x, a, b) such that the polynomial is a x + b."""
    return ((atom, *line) for atom in atoms if (line := linear_in(polynomial, atom)))


def _increasing(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    products = [atom for atom in of_kind(polynomial, EXP) if of_kind(atom.body, SUM)]
    return map(Increasing, (*of_kind(polynomial, LOG)[:1], *products[:1]))


def _squaring(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    for atom, a, b in _lines(polynomial, of_kind(polynomial, ROOT, ABS)):
        if atom.relation and atom.relation[0] == 2 and b != 0:
            yield from map(Outweighs, (a * atom, b) if signs.nonnegative(state, a) else (b,))


def _completing_the_square(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    for atom in atoms_of(polynomial):
        powers = coefficients(polynomial, atom) or {}
        if {1, 2} <= set(powers) <= {0, 1, 2} and signs.positive(state, powers[2]):
            yield Subtract(reciprocal(4 * powers[2]), (2 * powers[2] * atom + powers[1]) ** 2)


def _one_term(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    for atom, a, _ in _lines(polynomial, of_kind(polynomial, SUM, MAX)):
        if len(atom.binds) == 1 and signs.nonnegative(state, a):
            for values in rewriting.instances(
                state, IndexedFact(atom.binds, atom.body), polynomial
            ):
                yield OneTerm(a, atom, *values.values())


def _one_sum(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    for index in map(state.fresh, equality.ranges_in(polynomial)):
        yield OneSum(index, with_the_rest=True)
        if equality.as_one_sum(state, polynomial, index)[1] != S.Zero:
            yield OneSum(index, with_the_rest=False)


def _tangents(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    """For a logarithm in a term of a sum. Elsewhere the hints give its bounds."""
    for atom, a, _ in _lines(polynomial, of_kind(polynomial, LOG)):
        if not is_ground(atom):
            yield from (Tangent(-a, atom, is_upper=True), Tangent(a, atom, is_upper=False))


def _both_ends(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    """For a short weighted mean, as (1 - t) a + t b is, whose weights may be 0."""
    entries = of_kind(polynomial, rewriting.ENTRY) if len(terms(polynomial)) <= 4 else []
    for atom, _, _ in _lines(polynomial, entries):
        if all(end is not None and end.is_Number for end in (atom.head.lower, atom.head.upper)):
            yield BothEnds(atom, atom.head.lower, atom.head.upper)


def _eliminating(state: ProofState, polynomial: Expr) -> Iterator[SignMove]:
    """Take away that multiple of a bound on a logarithm which cancels one of its terms."""
    for bound in known_about(state, polynomial)[1] if of_kind(polynomial, LOG) else ():
        for atom in atoms_of(bound) if of_kind(bound, LOG) and not bound.is_Atom else ():
            ours, its = polynomial.coeff(atom), bound.coeff(atom)
            if atom.kind is not EXP and ours != 0 and its != 0 and bound.coeff(atom, 2) == 0:
                multiplier = normal(ours * reciprocal(its))
                if not of_kind(multiplier, LOG) and signs.nonnegative(state, multiplier):
                    yield Subtract(multiplier, bound)


_PROPOSERS: tuple[Callable[[ProofState, Expr], Iterator[SignMove]], ...] = (
    _eliminating,
    _increasing,
    _squaring,
    _completing_the_square,
    _one_term,
    _one_sum,
    convexity.moves,
    _tangents,
    _both_ends,
)
