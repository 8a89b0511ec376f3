"""Moves on the sign of a polynomial in sums and logarithms."""

from dataclasses import dataclass

from sympy import Expr

from ..kernel import binders, rewriting, signs
from ..kernel.atoms import INDEX, Atom, Undecided, is_whole, kind_of, mentions
from ..kernel.certificates import SignMove, admit, less, require
from ..kernel.rational import linear_in, normal, reciprocal
from ..kernel.sign_sets import NONNEGATIVE, Case, of_product
from ..kernel.state import ProofState
from . import equality, powers, sums
from .reductions import MAX

# Convex functions, and whether their argument must be positive.
CONVEX = {
    "square": (lambda state, u: u**2, False),
    "exp": (powers.exp, False),
    "-log": (lambda state, u: -powers.log(state, u), True),
}


def tangents(u: Expr, logarithm: Expr) -> tuple[Expr, Expr]:
    """1 - 1/u <= log u <= u - 1, as two terms that are at least 0, and are 0 only where u is 1."""
    return u - 1 - logarithm, logarithm - 1 + reciprocal(u)


def _less_multiple(
    state: ProofState, polynomial: Expr, wanted: int, times: Expr, bound: Expr
) -> list:
    return less(
        polynomial, wanted, times * bound, of_product(signs.sign(state, times), NONNEGATIVE)
    )


@dataclass(frozen=True)
class Tangent(SignMove):
    """Take away a multiple of the gap between a logarithm and one of its bounds."""

    theorem = "tangent-bounds"
    multiplier: Expr
    logarithm: Atom
    is_upper: bool

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        admit(state, [polynomial], self.multiplier, self.logarithm)
        require(
            kind_of(self.logarithm) is powers.LOG and signs.positive(state, self.logarithm.body)
        )
        bound = tangents(self.logarithm.body, self.logarithm)[not self.is_upper]
        return _less_multiple(state, polynomial, wanted, self.multiplier, bound)


@dataclass(frozen=True)
class OneTerm(SignMove):
    """A sum of terms that are at least 0, like a maximum, is at least any one of them."""

    multiplier: Expr
    total: Atom
    place: Expr

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        total, place = self.total, self.place
        admit(state, [polynomial], self.multiplier, total, place)
        require(kind_of(total) in (sums.SUM, MAX) and len(total.binds) == 1)
        (index,) = total.binds
        require(
            is_whole(index) and is_whole(place) and rewriting.fits(state, index, {index: place})
        )
        require(total.kind is MAX or signs.nonnegative(state, total.body))
        rest = total - rewriting.at(state, total, place)
        return _less_multiple(state, polynomial, wanted, self.multiplier, rest)


@dataclass(frozen=True)
class BothEnds(SignMove):
    """What is linear in an atom has any sign that it has at two values on either side of it."""

    atom: Atom
    low: Expr
    high: Expr

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        admit(state, [polynomial], self.atom, self.low, self.high)
        if not isinstance(self.atom, Atom) or not (line := linear_in(polynomial, self.atom)):
            raise Undecided("a witness does not fit")
        between = [(self.atom - self.low, NONNEGATIVE), (self.high - self.atom, NONNEGATIVE)]
        return [*between, *((line[0] * end + line[1], wanted) for end in (self.low, self.high))]


def under_one_sum(state: ProofState, polynomial: Expr, index: Atom) -> tuple[Expr, Expr]:
    """`index` must be new, so that what is shown of it holds for its whole range."""
    require(kind_of(index) is INDEX and index.is_bound)
    require(any(own.parts == index.parts for own in equality.ranges_in(polynomial)))
    known = [pattern.term for pattern in (*state.general_facts, *state.general_rules)]
    require(index not in state.mentioned())
    require(not any(mentions(term, index) for term in (polynomial, *known)))
    require(signs.positive(state, binders.length(index)))
    return equality.as_one_sum(state, polynomial, index)


@dataclass(frozen=True)
class OneSum(SignMove):
    """Write everything as one sum whose terms have the sign, or leave the rest beside it."""

    index: Atom
    with_the_rest: bool

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        summand, rest = under_one_sum(state, polynomial, self.index)
        if self.with_the_rest:
            return [(summand + rest / binders.length(self.index), wanted)]
        return [(rest, wanted), (summand, NONNEGATIVE)]


@dataclass(frozen=True)
class Jensen(SignMove):
    """A weighted sum of a convex function is at least its weight times its value at the mean."""

    theorem = "jensen"
    index: Atom
    function: str
    weight: Expr
    argument: Expr

    def premises(self, state: ProofState, polynomial: Expr, wanted: int) -> list[Case]:
        def total(term: Expr) -> Expr:
            return sums.total(state, (self.index,), term)

        weight, argument = self.weight, self.argument
        summand, rest = under_one_sum(state, polynomial, self.index)
        admit(state, [summand], weight, argument)
        require(self.function in CONVEX and signs.nonnegative(state, weight))
        require(signs.positive(state, mass := total(weight)))
        convex, needs_positive = CONVEX[self.function]
        mean = normal(total(weight * argument) * reciprocal(mass))
        require(not needs_positive or all(signs.positive(state, u) for u in (argument, mean)))
        others = total(summand - weight * convex(state, argument))
        return [(mass * convex(state, mean) + others + rest, wanted)]
