"""The integrals of Euler and Gauss. An integrand is recognised by its logarithm."""

from collections import defaultdict
from collections.abc import Callable

from sympy import Add, Expr, Mul, S

from ..kernel import certificates, rewriting, signs
from ..kernel.atoms import Atom, Undecided, Variable, kind_of, mentions
from ..kernel.rational import normal, reciprocal, terms
from ..kernel.sign_sets import NEGATIVE, POSITIVE
from ..kernel.state import ProofState
from . import powers, special
from .derivatives import derivative
from .sums import separate

Formula = Callable[..., Expr]  # of the exponents, each plus 1


def by_varying_part(term: Expr, s: Atom) -> dict[Expr, Expr]:
    """The coefficient of each product of factors that mention `s`."""
    found: dict[Expr, list[Expr]] = defaultdict(list)
    for part in terms(term):
        constant, varying = separate(part, [s])
        found[varying].append(constant)
    return {varying: normal(Add(*constants)) for varying, constants in found.items()}


def from_zero(state: ProofState, term: Expr, s: Atom, is_endless: bool) -> Expr:
    """Of a monomial, up to infinity or up to 1. Each logarithm in it is a derivative by a power."""
    constant, varying = separate(term, [s])
    logs = [powers.log(state, u) for u in ([s] if is_endless else [s, 1 - s])]
    orders = [S(varying.as_powers_dict().get(log, 0)) for log in logs]
    weight = varying / Mul(*(log**order for log, order in zip(logs, orders, strict=True)))
    side = {POSITIVE: 1, NEGATIVE: -1}.get(signs.sign(state, weight))
    if side is None or not all(0 <= order <= 4 for order in orders):
        raise Undecided("no rule for this integral")
    parts = by_varying_part(powers.log(state, side * weight), s)
    constant *= side * powers.exp(state, parts.pop(S.One, S.Zero))
    exponents = [normal(parts.pop(log, S.Zero) + 1) for log in logs]
    if len(parts) != is_endless:
        raise Undecided("no rule for this integral")
    if is_endless:
        formula = _to_infinity(state, s, exponents[0], *parts.popitem())
    else:
        _require_positive(state, *exponents)
        state.theorems.append("beta-integral")
        formula = lambda a, b: _beta(state, a, b)  # noqa: E731
    if not any(orders):
        return constant * formula(*exponents)
    generic = [rewriting.entry(state, Variable("a", bound=True)) for _ in logs]
    value = formula(*generic)
    state.theorems.append("leibniz")
    for variable, order in zip(generic, orders, strict=True):
        for _ in range(order):
            value = derivative(state, value, variable)
    return constant * rewriting.substitute(state, value, dict(zip(generic, exponents, strict=True)))


def _require_positive(state: ProofState, *values: Expr) -> None:
    if not all(certificates.shows(state, normal(value), POSITIVE) for value in values):
        raise Undecided("the integral may diverge")


def _beta(state: ProofState, a: Expr, b: Expr) -> Expr:
    above = special.gamma(state, a) * special.gamma(state, b)
    return above * reciprocal(special.gamma(state, a + b))


def _as_power(state: ProofState, term: Expr, s: Atom) -> tuple[Expr, Expr, Expr]:
    """(c, p, |p|) such that the term is c s^p."""
    parts = by_varying_part(powers.log(state, term), s) if signs.positive(state, term) else {}
    scale = powers.exp(state, parts.pop(S.One, S.Zero))
    degree = parts.pop(powers.log(state, s), S.Zero)
    side = {POSITIVE: 1, NEGATIVE: -1}.get(signs.sign(state, degree))
    if parts or side is None:
        raise Undecided("no rule for this integral")
    return scale, degree, side * degree


def _to_infinity(state: ProofState, s: Atom, exponent: Expr, shape: Expr, slope: Expr) -> Formula:
    """The integral of s^(a - 1) exp(slope * shape), for a near `exponent`."""
    rate = normal(-slope)
    _require_positive(state, rate)
    if shape == powers.log(state, s) ** 2:
        state.theorems.append("gaussian-integral")
        width = special.root_of_pi(state) * powers.raised(state, rate, -S.Half)
        return lambda a: width * powers.exp(state, a**2 * reciprocal(4 * rate))
    if kind_of(shape) is not powers.LOG:
        scale, p, size = _as_power(state, shape, s)
        _require_positive(state, exponent * p)
        state.theorems.append("gaussian-integral" if p == 2 else "gamma-integral")
        logarithm = powers.log(state, rate * scale)
        return lambda a: (
            special.gamma(state, a * reciprocal(p))
            * powers.exp(state, -a * reciprocal(p) * logarithm)
            * reciprocal(size)
        )
    offset = Add(*(part for part in terms(shape.body) if not mentions(part, s)))
    scale, p, size = _as_power(state, normal(shape.body - offset), s)
    _require_positive(state, offset, exponent * p, rate - exponent * reciprocal(p))
    state.theorems.append("beta-integral")

    def formula(a: Expr) -> Expr:
        order = a * reciprocal(p)
        logarithm = (order - rate) * powers.log(state, offset) - order * powers.log(state, scale)
        return _beta(state, order, rate - order) * powers.exp(state, logarithm) * reciprocal(size)

    return formula
