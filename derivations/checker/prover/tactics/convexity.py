"""Seeing a summand as a weight times a convex function, for Jensen's inequality."""

from collections.abc import Iterator

from sympy import Add, Expr, Mul, S

from ..kernel import signs
from ..kernel.atoms import Atom, kind_of, mentions, of_kind
from ..kernel.rational import linear_in, normal, reciprocal, terms
from ..kernel.state import ProofState
from ..theories import equality, powers
from ..theories.inequalities import Jensen


def moves(state: ProofState, polynomial: Expr) -> Iterator[Jensen]:
    for index in map(state.fresh, equality.ranges_in(polynomial)):
        summand, _ = equality.as_one_sum(state, polynomial, index)
        for function, weight, argument in _readings(state, summand, index):
            if signs.nonnegative(state, weight):
                yield Jensen(index, function, weight, argument)


def _readings(state: ProofState, summand: Expr, index: Atom) -> Iterator[tuple[str, Expr, Expr]]:
    yield from _logarithm(state, summand, index)
    for term in terms(summand):
        factors = [(base, k) for base, k in term.as_powers_dict().items() if mentions(base, index)]
        grown = Mul(*(base**k for base, k in factors if kind_of(base) is powers.EXP))
        if grown != 1:
            yield "exp", term / grown, powers.log(state, grown)
        root = Mul(*(base ** (k // 2) for base, k in factors if S(k).is_Integer and k >= 2))
        if root != 1:
            yield "square", term / root**2, root


def _logarithm(state: ProofState, summand: Expr, index: Atom) -> Iterator[tuple[str, Expr, Expr]]:
    """The normal form has split the logarithm of a quotient, so its pieces are joined again."""
    logs = [atom for atom in of_kind(summand, powers.LOG) if mentions(atom, index)]
    slopes = [line[0] for log in logs if (line := linear_in(summand, log))]
    if not logs or len(slopes) < len(logs):
        return
    weight = slopes[0] if signs.nonnegative(state, slopes[0]) else -slopes[0]
    shares = [normal(slope * reciprocal(weight)) for slope in slopes]
    if all(share.is_Integer for share in shares):
        joined = Add(*(share * log for share, log in zip(shares, logs, strict=True)))
        yield "-log", weight, powers.exp(state, -joined)
