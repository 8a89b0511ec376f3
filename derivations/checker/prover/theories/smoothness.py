"""Where a term is smooth, and how it behaves as a positive number `s` in it tends to 0."""

from collections.abc import Iterable

from sympy import Expr, Mul, S

from ..kernel import rewriting, signs
from ..kernel.atoms import Atom, Undecided, descend, mentions, variables_of
from ..kernel.rational import fraction, normal
from ..kernel.sign_sets import NONZERO, ZERO, Case
from ..kernel.state import ProofState
from .derivatives import derivative

HIGHEST_ORDER = 6


def divisors(*terms: Expr) -> list[Case]:
    return [(base, NONZERO) for term in terms for base, _ in fraction(term)[1]]


def conditions(atoms: Iterable[Atom]) -> list[Case]:
    """Under which these atoms are smooth functions of their parts."""
    found: list[Case] = []
    for atom in atoms:
        if (own := atom.kind.smooth_where(atom)) is None:
            raise Undecided(f"a {atom.kind.name} may not be smooth")
        found += [*own, *divisors(*atom.parts)]
    return found


def is_smooth_at_zero(state: ProofState, term: Expr, s: Atom) -> bool:
    try:
        return all(
            signs.has(state, rewriting.substitute(state, part, {s: S.Zero}), sign)
            for part, sign in conditions(a for a in descend(term) if s in a.inside and a != s)
        )
    except Undecided:
        return False


def holds_near_zero(s: Atom, state: ProofState, term: Expr, sign: int) -> bool:
    # How near is near enough must not depend on the variable of an inner limit or integral.
    has_inner = any(v.bound and v.serial > s.head.serial for v in variables_of(term))
    if has_inner or not mentions(term, s) or not is_smooth_at_zero(state, term, s):
        return False
    numerator, denominator = fraction(term)
    product = numerator * Mul(*(base**k for base, k in denominator))
    for _ in range(HIGHEST_ORDER):
        leading = rewriting.substitute(state, product, {s: S.Zero})
        if normal(leading) != 0:
            return signs.has(state, leading, sign & ~ZERO)
        product = derivative(state, product, s)
    return False
