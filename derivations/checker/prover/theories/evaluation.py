"""An integral in closed form, piece by piece. The integrand need not be defined at their ends."""

from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Add, Expr, Mul, S, oo

from derivations.checker.tree import nodes as tree

from ..kernel import rewriting, signs
from ..kernel.atoms import (
    Atom,
    Undecided,
    Variable,
    atoms_of,
    descend,
    kind_of,
    mentions,
    variables_of,
)
from ..kernel.certificates import admit, is_rational, require
from ..kernel.rational import factorise, normal, terms
from ..kernel.scope import ProofScope, infinity
from ..kernel.sign_sets import NEGATIVE, POSITIVE, ZERO
from ..kernel.state import ProofState, proposals
from . import equality, euler_integrals, growth, limits, smoothness, sums
from .derivatives import derivative
from .trigonometry import PI

MOST_CUTS = 6
_ENDLESS = (oo, -oo)
_KINKED = ("abs", "max", "min", "sign")


def closed_form(scope: ProofScope, node: tree.Integral) -> Expr:
    first, last = (
        infinity(end) * oo if infinity(end) else normal(scope.lower(end))
        for end in (node.lower, node.upper)
    )
    is_finite = first not in _ENDLESS and last not in _ENDLESS
    if is_finite and signs.sign(scope.state, last - first) not in (POSITIVE, NEGATIVE):
        if (value := _in_either_order(scope, node, first, last)) is not None:
            return value
    order = _order(scope.state, first, last)
    if order == ZERO:
        require(is_finite)
        _Piece.of(scope, node, first, first + 1)  # the integrand must have values close by
        return S.Zero
    low, high = (first, last) if order == POSITIVE else (last, first)
    pieces = (_Piece.of(scope, node, *ends) for ends in pairwise(_cuts(scope, node, low, high)))
    value = Add(*(piece.integral(body) for piece, body in pieces))
    return value if order == POSITIVE else -value


def _order(state: ProofState, first: Expr, last: Expr) -> int:
    if first not in _ENDLESS and last not in _ENDLESS:
        return growth.decided(state, normal(last - first))
    return ZERO if first == last else POSITIVE if first == -oo or last == oo else NEGATIVE


def _in_either_order(
    scope: ProofScope, node: tree.Integral, first: Expr, last: Expr
) -> Expr | None:
    """A primitive on the whole line, or on the half that holds both ends, serves either way."""
    low = S.Zero if all(signs.positive(scope.state, end) for end in (first, last)) else -oo
    try:
        piece, body = _Piece.of(scope, node, low, oo)
        primitive = piece.primitive(body)
    except Undecided:
        return None
    a, b = (rewriting.substitute(scope.state, primitive, {piece.x: end}) for end in (first, last))
    return b - a


def between(state: ProofState, low: Expr, high: Expr) -> Atom:
    """A variable that stays clear of both ends."""
    lower, upper = (None if end in _ENDLESS else end for end in (low, high))
    variable = Variable("x", False, lower, upper, lower_open=True, upper_open=True, bound=True)
    return rewriting.entry(state, variable)


def throughout(scope: ProofScope, symbol: tree.Symbol, value: Expr, x: Atom) -> ProofScope:
    """A condition on `x` must be shown. It cannot be left for the page to state."""

    def refuse(state: ProofState, gap: Expr, sign: int) -> bool:
        if x.head in variables_of(gap):
            raise Undecided("a term may be undefined inside its range")
        return False

    return replace(scope.warily(), nearby=(refuse, *scope.nearby)).at(symbol, value)


def _cuts(scope: ProofScope, node: tree.Integral, low: Expr, high: Expr) -> list[Expr]:
    """The ends, and in order between them the kinks. Any numbers will do that are defined."""
    cuts, state = [low, high], scope.state
    parts = tree.walk(node.body)
    if not any(
        type(part) is tree.Cases or getattr(part, "function", "") in _KINKED for part in parts
    ):
        return cuts
    x = between(state, low, high)
    with scope.sandbox().region() as trial:
        body = trial.at(node.variable, x).lower(node.body)
    if not any(atom.kind.has_kink and x in atom.inside for atom in descend(body)):
        return cuts
    for cut in proposals(state.store.tactics.centres, state.sandbox(), body, x):
        admit(state, [body], cut)
        require(not mentions(cut, x) and len(cuts) < MOST_CUTS)
        for place, other in enumerate(cuts):
            if (order := _order(state, other, cut)) != POSITIVE:
                cuts[place:place] = [cut] if place and order == NEGATIVE else []
                break
    return cuts


def is_smooth_along(state: ProofState, primitive: Expr, x: Atom, integrand: Expr) -> bool:
    """It must be made of the integrand's own constants, by functions that are smooth throughout."""
    allowed = variables_of(integrand) | variables_of(x) | {PI}
    if not is_rational(primitive) or not variables_of(primitive) <= allowed:
        return False
    constants = {x, *(atom for atom in descend(integrand) if x not in atom.inside)}
    others = (atom for atom in descend(primitive) if atom not in constants and atom.head is not PI)
    try:
        needed = smoothness.conditions(others)
    except Undecided:
        return False
    return all(signs.has(state, *case) for case in (*needed, *smoothness.divisors(primitive)))


@dataclass(frozen=True)
class _Piece:
    """An open interval, over which `x` runs."""

    scope: ProofScope
    node: tree.Integral
    x: Atom
    low: Expr
    high: Expr

    @staticmethod
    def of(scope: ProofScope, node: tree.Integral, low: Expr, high: Expr) -> tuple["_Piece", Expr]:
        """With the integrand there."""
        with scope.region() as region:
            x = between(region.state, low, high)
            body = throughout(region, node.variable, x, x).lower(node.body)
        return _Piece(region, node, x, low, high), normal(body)

    @property
    def state(self) -> ProofState:
        return self.scope.state

    def integral(self, body: Expr) -> Expr:
        """The terms that are known integrals, and then the others together."""
        values, others, theorems = [], [], self.state.theorems
        for varying, constant in euler_integrals.by_varying_part(body, self.x).items():
            used = len(theorems)
            try:
                values.append(constant * self._known(varying))
            except Undecided:
                del theorems[used:]
                others.append(constant * varying)
        if others:
            primitive = self.primitive(normal(Add(*others)))
            values += [self._limit(primitive, self.high, -1), -self._limit(primitive, self.low, 1)]
        return Add(*values)

    def _known(self, term: Expr) -> Expr:
        state, x = self.state, self.x
        for total in Mul.make_args(term):
            if kind_of(total) is sums.SUM and not any(i.head.continuous for i in total.binds):
                require(not any(mentions(index, x) for index in total.binds))
                indices, body = rewriting.opened(state, total)
                return sums.total(state, indices, self.integral(normal(body * term / total)))
        is_finite = self.low != -oo and self.high != oo
        require(not is_finite or set(atoms_of(term)) - {x})  # a primitive is the plainer way
        s = between(state, S.Zero, S.One if is_finite else oo)
        if is_finite:
            rays = [(self.low, self.high - self.low)]
        else:
            ends = [end for end in (self.low, self.high) if end not in _ENDLESS]
            origin = ends[0] if ends else self._centre(term)
            rays = [(origin, side) for side in (1, -1) if side * oo in (self.low, self.high)]
        halves = []
        for origin, speed in rays:
            along = rewriting.substitute(state, term, {x: origin + speed * s})
            parts = (
                euler_integrals.from_zero(state, p, s, not is_finite) for p in _apart(along, s)
            )
            halves.append((speed if is_finite else 1) * Add(*parts))
        return Add(*halves)

    def _centre(self, term: Expr) -> Expr:
        """Any number will do, so long as it is defined."""
        found = proposals(self.state.store.tactics.centres, self.state.sandbox(), term, self.x)
        centre = next(found, S.Zero)
        admit(self.state, [term], centre)
        require(not mentions(centre, self.x))
        return centre

    def primitive(self, body: Expr) -> Expr:
        state, x = self.state, self.x
        tactic = state.store.tactics.primitives
        for primitive in proposals(tactic, self.scope.sandbox(), self.node, x, body):
            if is_smooth_along(state, primitive, x, body):
                if equality.reduced(state, derivative(state, primitive, x) - body) == 0:
                    state.theorems.append("fundamental-theorem")
                    return primitive
        raise Undecided("no rule for this integral")

    def _limit(self, primitive: Expr, end: Expr, inwards: int) -> Expr:
        state = self.state
        if end in _ENDLESS:
            s = between(state, S.Zero, oo)
            far = rewriting.substitute(state, primitive, {self.x: -inwards * s})
            value = growth.at_infinity(state, far, s)
        else:
            s = between(state, S.Zero, self.high - self.low)
            near = rewriting.substitute(state, primitive, {self.x: end + inwards * s})
            value = limits.at_zero(state, near, s)
        if value in _ENDLESS:
            raise Undecided("the integral diverges")
        return value


def _apart(term: Expr, s: Atom) -> list[Expr]:
    """Its monomials, with a factor 1 - s left whole: without it they might diverge."""
    order = dict(factorise(term)[1]).get(s - 1, 0) if s.head.upper is not None else 0
    return [part * (s - 1) ** order for part in terms(term * (s - 1) ** -order)]
