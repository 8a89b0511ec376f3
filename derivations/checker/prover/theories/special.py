"""The gamma function of a positive number, the derivatives of its logarithm, and erf."""

import sympy
from sympy import Add, Expr, Mul, S

from ..kernel import rewriting, signs
from ..kernel.atoms import Kind, is_whole
from ..kernel.rational import factorise, normal, reciprocal, terms
from ..kernel.rewriting import inert
from ..kernel.sign_sets import ANY, NEGATIVE, POSITIVE
from ..kernel.state import ProofState
from . import powers
from .counting import factorial
from .trigonometry import PI

LONGEST_SHIFT = 24


def root_of_pi(state: ProofState) -> Expr:
    return powers.raised(state, rewriting.entry(state, PI), S.Half)


def _shifted(state: ProofState, x: Expr) -> tuple[Expr, int, list[Expr]]:
    """The argument that stands for all those a whole number from `x`; the way back, and its steps.

    It is the one whose constant term is in [0, 1), or the first after that which is positive.
    """
    shift = Add(*(term for term in terms(x) if term.is_Number)) // 1
    if abs(shift) > LONGEST_SHIFT or not (x.is_Number or signs.positive(state, x)):
        return x, 1, []
    if shift < 0 and not x.is_Integer:
        return x - shift, -1, [x + k for k in range(-shift)]
    steps = next((k for k in range(shift, 0, -1) if signs.positive(state, x - k)), 0)
    return x - steps, 1, [x - k for k in range(1, steps + 1)]


def gamma(state: ProofState, x: Expr) -> Expr:
    if is_whole(x := normal(x)):
        return factorial(state, x - 1)
    base, way, steps = _shifted(state, x)
    count = normal(base - S.Half)
    if is_whole(count) and signs.nonnegative(state, count):
        below = powers.raised(state, S(4), count) * factorial(state, count)
        value = factorial(state, 2 * count) * root_of_pi(state) * reciprocal(below)
    else:
        value = inert(state, GAMMA, base)
    return value * (Mul(*steps) if way > 0 else reciprocal(Mul(*steps)))


def polygamma(state: ProofState, order: int, x: Expr) -> Expr:
    """Derivative number `order` + 1 of the logarithm of gamma."""
    base, way, steps = _shifted(state, normal(x))
    changes = Add(*(reciprocal(step) ** (order + 1) for step in steps))
    return (
        _polygamma_value(state, order, base)
        + way * (-1) ** order * sympy.factorial(order) * changes
    )


def _polygamma_value(state: ProofState, order: int, x: Expr) -> Expr:
    """At halves and quarters it follows from its value at 1, which for an odd order is Euler's."""
    pi, is_quarter = rewriting.entry(state, PI), order == 0 and 4 * x in (1, 3)
    if not (x == S.Half or is_quarter or (x == 1 and order % 2)):
        return inert(state, POLYGAMMA, x, head=order)
    state.theorems.append("digamma-series")
    if x == 1:
        return 2**order * abs(sympy.bernoulli(order + 1)) * pi ** (order + 1) / (order + 1)
    at_one, log_two = _polygamma_value(state, order, S.One), powers.log(state, S(2))
    if is_quarter:
        return at_one - 3 * log_two + (2 * x - 1) * pi
    return (2 ** (order + 1) - 1) * at_one if order else at_one - 2 * log_two


def erf(state: ProofState, argument: Expr) -> Expr:
    side = sympy.sign(factorise(argument)[0])
    return side * inert(state, ERF, side * argument)


GAMMA = Kind(
    "gamma",
    gamma,
    sign=lambda state, atom: POSITIVE if signs.positive(state, atom.body) else ANY,
    derivative=lambda d, atom: atom * polygamma(d.state, 0, atom.body) * d(atom.body),
    smooth_where=lambda atom: [(atom.body, POSITIVE)],
    exact=lambda atom, u: sympy.gamma(u),
)
POLYGAMMA = Kind(
    "polygamma",
    polygamma,
    sign=lambda state, atom: (
        (NEGATIVE, POSITIVE)[atom.head % 2]
        if atom.head and signs.positive(state, atom.body)
        else ANY
    ),
    derivative=lambda d, atom: polygamma(d.state, atom.head + 1, atom.body) * d(atom.body),
    smooth_where=lambda atom: [(atom.body, POSITIVE)],
)
ERF = Kind(
    "erf",
    erf,
    sign=lambda state, atom: signs.sign(state, atom.body),
    bounds=lambda atom: [(1 + atom, POSITIVE), (1 - atom, POSITIVE)],
    derivative=lambda d, atom: (
        2 * powers.exp(d.state, -(atom.body**2)) * reciprocal(root_of_pi(d.state)) * d(atom.body)
    ),
    smooth_where=lambda atom: (),
    exact=lambda atom, u: sympy.erf(u),
)
