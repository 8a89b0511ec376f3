"""Functions with a kink or a jump. Whoever differentiates one has required that it is not there."""

from typing import Any

from sympy import Expr, Mul, S

from ..kernel import rewriting, signs
from ..kernel.atoms import Atom, Kind, between, is_whole
from ..kernel.rational import factorise, reciprocal
from ..kernel.sign_sets import NONNEGATIVE, NONZERO, POSITIVE, ZERO, is_one_sided
from ..kernel.state import ProofState


def absolute(state: ProofState, argument: Expr) -> Expr:
    def of_factor(base: Expr) -> Expr:
        if is_one_sided(signs.sign(state, base)):
            return base if signs.nonnegative(state, base) else -base
        return rewriting.inert(state, ABS, base)

    number, factors = factorise(argument)
    return abs(number) * Mul(*(of_factor(base) ** k for base, k in factors))


def delta(state: ProofState, argument: Expr) -> Expr:
    """1 where the argument is zero, else 0."""
    sign = signs.sign(state, argument)
    if sign == ZERO or not sign & ZERO:
        return S(int(sign == ZERO))
    return rewriting.inert(state, DELTA, signs.core(state, argument)[0])


def step(state: ProofState, argument: Expr) -> Expr:
    """1 where the argument is positive, else 0."""
    sign = signs.sign(state, argument)
    if sign == POSITIVE or not sign & POSITIVE:
        return S(int(sign == POSITIVE))
    if sign == NONNEGATIVE:
        return 1 - delta(state, argument)
    if sign == NONZERO and not is_whole(argument):
        return (1 + absolute(state, argument) * reciprocal(argument)) / 2
    core, flipped = signs.core(state, argument)
    atom = state.intern(STEP, None, core)
    return 1 - atom - delta(state, core) if flipped else atom


def sign_of_a_size(state: ProofState, atom: Atom) -> int:
    return POSITIVE if signs.nonzero(state, atom.body) else NONNEGATIVE


_KINKED: dict[str, Any] = {"has_kink": True, "smooth_where": lambda atom: [(atom.body, NONZERO)]}
_INDICATOR: dict[str, Any] = {
    **_KINKED,
    "values": lambda atom: (S.Zero, S.One),
    "bounds": lambda atom: between(atom, S.Zero, S.One),
    "is_whole": lambda atom: True,
    "relation": lambda state, atom: (2, atom),
    "derivative": lambda d, atom: S.Zero,
}
DELTA = Kind("delta", delta, solved_rank=8, **_INDICATOR)
STEP = Kind("step", step, **_INDICATOR)
ABS = Kind(
    "abs",
    absolute,
    sign=sign_of_a_size,
    bounds=lambda atom: between(atom.body, -atom, atom),
    is_whole=lambda atom: is_whole(atom.body),
    relation=lambda state, atom: (2, atom.body**2),
    if_zero=lambda state, atom, polynomial: [(atom.body, ZERO, ())] if polynomial == atom else [],
    derivative=lambda d, atom: atom * reciprocal(atom.body) * d(atom.body),
    **_KINKED,
)
