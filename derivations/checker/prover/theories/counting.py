"""Factorials and binomial coefficients, of whole numbers."""

import sympy
from sympy import Add, Expr, Mul, S

from ..kernel import signs
from ..kernel.atoms import Kind, Undecided
from ..kernel.rational import normal
from ..kernel.rewriting import inert
from ..kernel.sign_sets import NONNEGATIVE, POSITIVE
from ..kernel.state import ProofState
from .powers import spare_of


def factorial(state: ProofState, count: Expr) -> Expr:
    count = normal(count)
    if count.is_Number:
        if not (count.is_Integer and 0 <= count <= 1000):
            raise Undecided("a factorial is out of range")
        return sympy.factorial(count)
    spare = spare_of(state, count)
    return Mul(*(count - k for k in range(spare))) * inert(state, FACTORIAL, count - spare)


def binomial(state: ProofState, upper: Expr, lower: Expr) -> Expr:
    """For a whole `upper` of at least 0, which Pascal's rule brings down as far as it can."""
    upper, lower = normal(upper), normal(lower)
    if signs.positive(state, -lower) or signs.positive(state, lower - upper):
        return S.Zero
    for chosen in (lower, normal(upper - lower)):
        if chosen.is_Integer and (chosen <= 12 or (upper.is_Integer and upper <= 1000)):
            return Mul(*(upper - k for k in range(chosen))) / sympy.factorial(chosen)
    spare = spare_of(state, upper)
    if spare == 0:
        return inert(state, BINOMIAL, upper, lower)
    rows = (binomial(state, upper - spare, lower - k) for k in range(spare + 1))
    return Add(*(sympy.binomial(spare, k) * row for k, row in enumerate(rows)))


FACTORIAL = Kind("factorial", factorial, lambda state, atom: POSITIVE, is_whole=lambda atom: True)
BINOMIAL = Kind("binomial", binomial, lambda state, atom: NONNEGATIVE, is_whole=lambda atom: True)
