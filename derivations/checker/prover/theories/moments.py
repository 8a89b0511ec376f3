"""The mean of a term over one variable with a named law, all else being held fixed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import sympy
from sympy import Add, Expr, Mul, S
from sympy.functions.combinatorial.numbers import stirling

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.densities import LAWS

from ..kernel import certificates, facts, rewriting, signs
from ..kernel.atoms import Atom, Indices, Undecided, Variable, descend, is_whole, kind_of, mentions
from ..kernel.rational import linear_in, normal, reciprocal, terms
from ..kernel.rewriting import ENTRY
from ..kernel.scope import ProofScope, finite_ends
from ..kernel.sign_sets import POSITIVE
from ..kernel.state import ProofState
from . import jumps, powers, sums

HIGHEST_MOMENT = 8
_INFINITY = tree.Constant("infinity")


class _Piece(NamedTuple):
    """The sum over `indices` of `weight` times the variable's entry at `place`."""

    indices: Indices
    weight: Expr
    place: tuple[Expr, ...]


@dataclass(frozen=True)
class Drawn:
    """The entries of `variable` whose subscripts begin with `prefix` have this law."""

    scope: ProofScope
    law: tree.Law
    variable: Variable
    prefix: tuple[Expr, ...] = ()

    @property
    def state(self) -> ProofState:
        return self.scope.state

    def _is_own(self, atom: Expr) -> bool:
        is_entry = kind_of(atom) is ENTRY and atom.head is self.variable
        return is_entry and atom.parts[: len(self.prefix)] == self.prefix

    def _varies(self, term: Expr) -> bool:
        ends = (end for atom in descend(term) for index in atom.binds for end in index.parts)
        return any(map(self._is_own, descend(term))) or any(map(self._varies, ends))

    def mean(self, term: Expr) -> Expr:
        """Raises `Undecided` where it finds no closed form."""
        parts = []
        for monomial in terms(term):
            own = Mul(*filter(self._varies, Mul.make_args(monomial)))
            parts.append(monomial / own * self._of_monomial(own))
        return Add(*parts)

    def _of_monomial(self, monomial: Expr) -> Expr:
        state, law = self.state, self.law
        if monomial == 1:
            return monomial
        if opened := finite_sum_in(state, monomial):
            inner = replace(self, scope=self.scope.over(*opened[0]))
            return sums.total(state, opened[0], inner.mean(opened[1]))
        value = self._from_table(monomial) if law.key == "normal" or law.key in _TILTED else None
        if value is not None:
            state.theorems.append("named-moments")
            return value
        if law.key == "normal" and law.parameters[0].shape.axes:
            raise Undecided("no rule for this mean of a normal vector")
        x = state.intern(ENTRY, self.variable, *self.prefix)
        if self._varies(
            rewriting.substitute(state, monomial, {x: rewriting.entry(state, Variable("x"))})
        ):
            raise Undecided("no rule for this mean")
        if law.key == "bernoulli":
            p = self.scope.lower(law.parameters[0])
            no, yes = (rewriting.substitute(state, monomial, {x: k}) for k in (S.Zero, S.One))
            value = normal((1 - p) * no + p * yes)
            if signs.positive(state, no) and signs.positive(state, yes):
                facts.note(state, value, POSITIVE)
            return value
        if law.key == "normal" and not signs.positive(state, self.scope.lower(law.parameters[1])):
            raise Undecided("a normal law whose variance may be 0 has no density")
        return self._by_density(monomial, x)

    def _linear(self, term: Expr) -> list[_Piece] | None:
        if self._is_own(term):
            return [_Piece((), S.One, term.parts[len(self.prefix) :])]
        indices, body = finite_sum_in(self.state, term) or ((), term)
        own = [atom for atom in descend(body) if self._is_own(atom)]
        line = linear_in(body, own[0]) if own else None
        if line is None or line[1] != 0 or self._varies(line[0]):
            return None
        return [_Piece(indices, line[0], own[0].parts[len(self.prefix) :])]

    def _from_table(self, monomial: Expr) -> Expr | None:
        """Of a product of entries, times the exponential of what is linear in them."""
        places: list[tuple[Expr, ...]] = []
        slopes: list[tuple[Expr, Expr]] = []
        for base, exponent in monomial.as_powers_dict().items():
            if self._is_own(base) and exponent > 0:
                places += [base.parts[len(self.prefix) :]] * int(min(exponent, HIGHEST_MOMENT + 1))
            elif kind_of(base) is powers.EXP and self._linear(base.body):
                slopes.append((base.body, exponent))
            else:
                return None

        def pieces() -> list[_Piece]:
            """With indices of their own, each time."""
            return [
                piece._replace(weight=times * piece.weight)
                for body, times in slopes
                for piece in self._linear(body) or ()
            ]

        if len(places) > HIGHEST_MOMENT:
            return None
        if self.law.key == "normal":
            return self._normal(places, pieces)
        slope = normal(self._total(pieces(), lambda scope: S.One))
        parameters = [self.scope.lower(each) for each in self.law.parameters]
        return _TILTED[self.law.key](self.state, len(places), slope, *parameters)

    def _total(self, pieces: Sequence[_Piece], value: Callable[..., Expr]) -> Expr:
        return Add(
            *(
                sums.total(self.state, indices, weight * value(self.scope.over(*indices), *place))
                for indices, weight, place in pieces
            )
        )

    def _normal(self, places: list[tuple[Expr, ...]], pieces: Callable[[], list[_Piece]]) -> Expr:
        """The exponential shifts the mean; the entries are then paired off in every way."""
        centre, spread = self.law.parameters

        def shift(scope: ProofScope, *place: Expr) -> Expr:
            inner = replace(self, scope=scope)
            return inner._total(pieces(), lambda s, *other: s.lower(spread, *place, *other))

        def moment(places: list[tuple[Expr, ...]]) -> Expr:
            if not places:
                return S.One
            first, *rest = places
            key = tuple(places)
            if key not in known:
                alone = (self.scope.lower(centre, *first) + shift(self.scope, *first)) * moment(
                    rest
                )
                paired = (
                    self.scope.lower(spread, *first, *other) * moment(rest[:k] + rest[k + 1 :])
                    for k, other in enumerate(rest)
                )
                known[key] = normal(alone + Add(*paired))
            return known[key]

        known: dict[object, Expr] = {}
        exponent = self._total(pieces(), lambda s, *at: s.lower(centre, *at) + shift(s, *at) / 2)
        return powers.exp(self.state, exponent) * moment(places)

    def _by_density(self, monomial: Expr, x: Atom) -> Expr:
        law, algebra = self.law, Algebra(-(10**6))
        if law.variable:
            variable, density = law.variable, law.parameters[0]
        else:
            variable = algebra.symbol("x", domain=LAWS[law.key].support(*law.parameters))
            density = LAWS[law.key].formula(algebra, variable, *law.parameters)
        ends = finite_ends(variable.domain)
        low, high = (None if end is None else normal(self.scope.lower(end)) for end in ends)
        if (domain := variable.domain).integer:
            low = low if low is None else low + int(domain.lower_open)
            high = high if high is None else high - int(domain.upper_open)
        return _Weighted(self.scope, variable, density, x).between(monomial, low, high)


@dataclass(frozen=True)
class _Weighted:
    """Sums or integrals against a density in `variable`. An end of None is infinite."""

    scope: ProofScope
    variable: tree.Symbol
    density: tree.Expr
    x: Atom

    def between(self, monomial: Expr, low: Expr | None, high: Expr | None) -> Expr:
        """A factor that says on which side of a point the variable lies narrows the range."""
        state, is_counted = self.scope.state, self.variable.domain.integer
        for jump in Mul.make_args(monomial):
            is_jump = kind_of(jump) in (jumps.STEP, jumps.DELTA) and mentions(jump, self.x)
            line = linear_in(jump.body, self.x) if is_jump else None
            if not line or mentions(Add(*line), self.x) or not signs.nonzero(state, line[0]):
                continue
            cut, rest = normal(-line[1] * reciprocal(line[0])), monomial / jump
            certificates.require(not is_counted or is_whole(cut))
            if jump.kind is jumps.DELTA:
                if not is_counted:
                    return S.Zero
                return self.between(rest, self._inner(low, cut, 1), self._inner(high, cut, -1))
            if signs.positive(state, -line[0]):
                return self.between(rest, low, self._inner(high, cut - int(is_counted), -1))
            certificates.require(signs.positive(state, line[0]))
            if is_counted and high is None:
                return self.between(rest, low, None) - self.between(rest, low, cut)
            return self.between(rest, self._inner(low, cut + int(is_counted), 1), high)
        if low is not None and high is not None:
            if signs.nonnegative(state, low - high - int(is_counted)):
                return S.Zero
            certificates.require(signs.nonnegative(state, high - low + int(is_counted)))
        return self._total(monomial, low, high)

    def _inner(self, end: Expr | None, cut: Expr, side: int) -> Expr:
        if end is None or signs.nonnegative(self.scope.state, side * (cut - end)):
            return cut
        certificates.require(signs.nonnegative(self.scope.state, side * (end - cut)))
        return end

    def _total(self, monomial: Expr, low: Expr | None, high: Expr | None) -> Expr:
        """As a page would write it, for each term of the density."""
        algebra, is_counted = Algebra(-3 * 10**6), self.variable.domain.integer
        hole = replace(algebra.symbol("g"), family=(None,))

        def filled(state: ProofState, value: Expr) -> Expr:
            return rewriting.substitute(state, monomial, {self.x: value})

        record = replace(self.scope.record, missing=[])
        scope = replace(self.scope, record=record, bound={**self.scope.bound, hole: filled})
        ends: list[tree.Expr] = [tree.Negate(_INFINITY), _INFINITY]
        for place, end in enumerate((low, high)):
            if end is not None:
                ends[place] = name = algebra.symbol("end", domain=tree.Domain(is_counted))
                scope = scope.at(name, end)
        bound = algebra.symbol(
            "x", domain=tree.Domain(True, ends[0], ends[1]) if is_counted else tree.REALS
        )
        parts = []
        for term in getattr(tree.unnamed(self.density), "terms", [self.density]):
            weight = tree.substitute(term, {self.variable: bound})
            body = tree.Multiply(weight, tree.Member(hole, (bound,)))
            whole = (
                tree.Reduce("sum", bound, body)
                if is_counted
                else tree.Integral(bound, ends[0], ends[1], body)
            )
            with scope.region() as region:
                parts.append(region.warily().lower(whole))
        if record.missing:
            raise Undecided("this mean may not exist")
        return Add(*parts)


def finite_sum_in(state: ProofState, monomial: Expr) -> tuple[Indices, Expr] | None:
    """The monomial as a sum, if a factor is one whose number of terms is not random."""
    for base, exponent in monomial.as_powers_dict().items():
        if kind_of(base) is sums.SUM and exponent > 0:
            if not any(_is_unlisted(index) for index in base.binds):
                indices, body = rewriting.opened(state, base)
                return indices, monomial / base * body
    return None


def _is_unlisted(index: Atom) -> bool:
    is_random = any(each.random or each.bound for each in index.variables)
    return index.head.continuous or is_random


# Each of these is the mean of x^k exp(t x), or None.


def _rising(a: Expr, k: int) -> Expr:
    return Mul(*(a + j for j in range(k)))


def _from_falling(k: int, falling: Callable[[int], Expr]) -> Expr:
    return Add(*(stirling(k, j) * falling(j) for j in range(k + 1)))


def _positive(state: ProofState, term: Expr) -> Expr:
    if not certificates.shows(state, term, POSITIVE):
        raise Undecided("this mean may not exist")
    facts.note(state, term, POSITIVE)
    return term


def _binomial(state: ProofState, k: int, t: Expr, n: Expr, p: Expr) -> Expr:
    tilted = p * powers.exp(state, t)
    facts.note(state, base := normal(1 - p + tilted), POSITIVE)
    share = tilted * reciprocal(base)
    return powers.raised(state, base, n) * _from_falling(
        k, lambda j: _rising(n - j + 1, j) * share**j
    )


def _poisson(state: ProofState, k: int, t: Expr, rate: Expr) -> Expr:
    tilted = rate * powers.exp(state, t)
    return powers.exp(state, tilted - rate) * _from_falling(k, lambda j: tilted**j)


def _geometric(state: ProofState, k: int, t: Expr, p: Expr) -> Expr:
    growth = powers.exp(state, t)
    ratio = (1 - p) * growth
    inverse = reciprocal(_positive(state, normal(1 - ratio)))

    def failures(power: int) -> Expr:
        return _from_falling(power, lambda j: sympy.factorial(j) * (ratio * inverse) ** j)

    return p * growth * inverse * Add(*(sympy.binomial(k, j) * failures(j) for j in range(k + 1)))


def _gamma(state: ProofState, k: int, t: Expr, shape: Expr, rate: Expr) -> Expr:
    inverse = reciprocal(_positive(state, normal(rate - t)))
    return powers.raised(state, rate * inverse, shape) * _rising(shape, k) * inverse**k


def _beta(state: ProofState, k: int, t: Expr, a: Expr, b: Expr) -> Expr | None:
    return None if t != 0 else _rising(a, k) * reciprocal(_rising(a + b, k))


def _laplace(state: ProofState, k: int, t: Expr, centre: Expr, scale: Expr) -> Expr:
    """Half of the time above its centre by an exponential variable, and half of it below."""
    parts = (
        sympy.binomial(k, j)
        * centre ** (k - j)
        * side**j
        * _gamma(state, j, side * t, S.One, reciprocal(scale))
        for side in (1, -1)
        for j in range(k + 1)
    )
    return powers.exp(state, t * centre) * Add(*parts) / 2


_TILTED: dict[str, Callable[..., Expr | None]] = {
    "binomial": _binomial,
    "poisson": _poisson,
    "geometric": _geometric,
    "exponential": lambda state, k, t, rate: _gamma(state, k, t, S.One, rate),
    "gamma": _gamma,
    "beta": _beta,
    "laplace": _laplace,
}
