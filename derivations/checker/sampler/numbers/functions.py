"""The standard functions of numbers, each as one record of all that the sampler knows of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, partial
from typing import Any, Literal, NamedTuple

import numpy as np
from mpmath import libmp

from derivations.checker.sampler.numbers.arithmetic import LARGEST_ARGUMENT, Arithmetic, sign, whole
from derivations.checker.sampler.numbers.duals import Dual, Value, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Known, TooLarge, Undefined
from derivations.checker.sampler.numbers.intervals import Interval, Rational, enclose

LARGEST_FACTORIAL = 2_000
CORNER = "a derivative at a corner"

Breaks = Literal["never", "at corners", "at jumps"]


class HalfLine(NamedTuple):
    least_sign: int
    outside: str  # what any other argument amounts to


LOGARITHMS = HalfLine(1, "the logarithm of a number that is not positive")
ROOTS = HalfLine(0, "the square root of a negative number")


def _only(argument: int, value: int) -> Callable[[Rational], Rational | None]:
    return lambda x: value if x == argument else None


@dataclass(frozen=True)
class Smooth:
    """Known to NumPy and to mpmath, and differentiated by the chain rule."""

    floats: Callable[[Any], Any]
    intervals: Callable[[Interval], Interval]
    slope: Callable[[Arithmetic, Value, Value], Value]  # from the argument and the value
    exact: Callable[[Rational], Rational | None] = _only(0, 0)  # the value, where it is rational
    domain: HalfLine | None = None
    breaks: Breaks = "never"

    def __call__(self, arithmetic: Arithmetic, x: Value) -> Value:
        if self.domain and sign(x) < self.domain.least_sign:
            raise Undefined(self.domain.outside)
        if type(x) is Dual:
            if self.domain and not sign(x):
                raise Imprecise(CORNER)
            y = self(arithmetic, x.value)
            return Dual(x.tag, y, self.slope(arithmetic, x.value, y) * x.slope)
        if not arithmetic.bits:
            return self.floats(float(x))
        value = None if type(x) is Interval else self.exact(x)
        return self.intervals(enclose(x, arithmetic.bits)) if value is None else value


@dataclass(frozen=True)
class Composed:
    """Worked out from arithmetic and the smooth functions, which supply its derivative too."""

    value: Callable[..., Value]
    breaks: Breaks = "never"

    def __call__(self, arithmetic: Arithmetic, *arguments: Value) -> Value:
        return self.value(arithmetic, *arguments)


def _kernel(kernel: Any, largest: float = LARGEST_ARGUMENT) -> Callable[[Interval], Interval]:
    def apply(x: Interval) -> Interval:
        if x.magnitude > largest:
            raise TooLarge("a number is too large")
        return x.map(kernel).widened()

    return apply


def _root(x: Interval) -> Interval:
    return x.map(libmp.mpi_sqrt)  # rounded correctly, unlike the other kernels


def _rational_root(x: Rational) -> Rational | None:
    root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
    return None if root * root != x else root if x else 0


def _side(_: Arithmetic, x: Value) -> int:
    if type(x) is Dual and not sign(x):
        raise Imprecise(CORNER)
    return sign(x)


def _largest(arithmetic: Arithmetic, best: Value, *others: Value) -> Value:
    for other in others:
        gap = other - best
        if type(gap) is Interval and gap.holds_zero:
            best = best + (gap + abs(gap)) / 2
        elif _side(arithmetic, gap) > 0:
            best = other
    return best


def _floor(arithmetic: Arithmetic, x: Value) -> int:
    plain = primal(x)
    near = plain.nearest_whole if type(plain) is Interval else round(plain)
    return near - (_side(arithmetic, x - near) < 0)


def _count(x: Value, function: str) -> int:
    count = whole(x)
    if count is None:
        raise Undefined(f"the {function} of a number that is not whole")
    if count > LARGEST_FACTORIAL:
        raise TooLarge(f"a {function} is too large")
    return count


def _factorial(arithmetic: Arithmetic, x: Value) -> Value:
    if (count := _count(x, "factorial")) < 0:
        raise Undefined("the factorial of a negative number")
    return arithmetic.bounded(math.factorial(count))


def _binomial(arithmetic: Arithmetic, top: Value, bottom: Value) -> Value:
    count = _count(bottom, "binomial")
    if type(top) is int and top >= 0 and count >= 0:
        return arithmetic.bounded(math.comb(top, count))
    result = int(count >= 0)
    for step in range(count):
        result = arithmetic.bounded(result * (top - step) * arithmetic.reciprocal(step + 1))
    return result


def _monotone(function: Callable[..., Any]) -> Callable[[Interval], Interval]:
    """From its values at the two ends, which mpmath gives to more digits than are kept."""

    def apply(x: Interval) -> Interval:
        ends = (function(end, x.bits + 30, libmp.round_nearest) for end in x.ends)
        low, high = sorted(ends, key=cmp_to_key(libmp.mpf_cmp))
        return Interval((low, high), x.bits).widened()

    return apply


def _gamma(arithmetic: Arithmetic, x: Value) -> Value:
    if type(x) is int or (type(x) is Fraction and x.denominator == 1):
        if 0 < x <= LARGEST_FACTORIAL:
            return _factorial(arithmetic, x - 1)
    if sign(x) > 0:
        return _GAMMA_OF_POSITIVE(arithmetic, x)
    if whole(primal(x)) is not None:
        raise Undefined("gamma at 0 or a negative whole number")
    sine = apply("sin", arithmetic, arithmetic.pi() * x)
    return arithmetic.pi() * arithmetic.reciprocal(sine * _gamma(arithmetic, 1 - x))


def _polygamma(order: int) -> Smooth:
    """The derivatives of the logarithm of gamma, each of which is monotone above 0."""
    function = partial(libmp.mpf_psi, order)
    return Smooth(
        lambda x: np.float64(libmp.to_float(function(libmp.from_float(x), 53))),
        _monotone(function),
        lambda a, x, y: _polygamma(order + 1)(a, x),
        lambda x: None,
    )


def _erf_slope(arithmetic: Arithmetic, x: Value, _: Value) -> Value:
    root = apply("sqrt", arithmetic, arithmetic.pi())
    return 2 * apply("exp", arithmetic, -(x * x)) * arithmetic.reciprocal(root)


def apply(name: str, arithmetic: Arithmetic, *arguments: Value) -> Value:
    return FUNCTIONS[name](arithmetic, *arguments)


_exp = _kernel(libmp.mpi_exp)
_log, _arctan = _kernel(libmp.mpi_log, math.inf), _kernel(libmp.mpi_atan, math.inf)
_GAMMA_OF_POSITIVE = Smooth(
    lambda x: np.float64(math.gamma(x)) if x < 171 else np.exp(math.lgamma(x)),
    _kernel(libmp.mpi_gamma),
    lambda a, x, y: y * _polygamma(0)(a, x),
    lambda x: None,
)
FUNCTIONS: Known[str, Smooth | Composed] = Known(
    exp=Smooth(np.exp, _exp, lambda a, x, y: y, _only(0, 1)),
    log=Smooth(np.log, _log, lambda a, x, y: a.reciprocal(x), _only(1, 0), LOGARITHMS),
    sqrt=Smooth(np.sqrt, _root, lambda a, x, y: a.reciprocal(2 * y), _rational_root, ROOTS),
    sin=Smooth(np.sin, _kernel(libmp.mpi_sin), lambda a, x, y: apply("cos", a, x)),
    cos=Smooth(np.cos, _kernel(libmp.mpi_cos), lambda a, x, y: -apply("sin", a, x), _only(0, 1)),
    tan=Composed(lambda a, x: apply("sin", a, x) * a.reciprocal(apply("cos", a, x))),
    sinh=Smooth(np.sinh, lambda x: (_exp(x) - _exp(-x)) / 2, lambda a, x, y: apply("cosh", a, x)),
    cosh=Smooth(
        np.cosh,
        lambda x: (_exp(x) + _exp(-x)) / 2,
        lambda a, x, y: apply("sinh", a, x),
        _only(0, 1),
    ),
    tanh=Smooth(np.tanh, lambda x: 1 - 2 / (_exp(2 * x) + 1), lambda a, x, y: 1 - y * y),
    arctan=Smooth(np.arctan, _arctan, lambda a, x, y: a.reciprocal(1 + x * x)),
    erf=Smooth(lambda x: np.float64(math.erf(x)), _monotone(libmp.mpf_erf), _erf_slope),
    gamma=Composed(_gamma),
    abs=Composed(lambda a, x: x * _side(a, x) if type(x) is Dual else abs(x), "at corners"),
    max=Composed(_largest, "at corners"),
    min=Composed(lambda a, *values: -_largest(a, *(-x for x in values)), "at corners"),
    sign=Composed(_side, "at jumps"),
    floor=Composed(_floor, "at jumps"),
    ceil=Composed(lambda a, x: -_floor(a, -x), "at jumps"),
    factorial=Composed(_factorial),
    binomial=Composed(_binomial),
)


def power(arithmetic: Arithmetic, x: Value, exponent: Value, whole_type: bool) -> Value:
    if type(exponent) not in (Dual, Interval) or sign(x) < 0:
        if type(exponent) is Dual:
            raise Undefined("a varying power of a negative number")
        if (count := whole(exponent)) is not None:
            if count == 0 and not whole_type and not sign(x):
                raise Undefined("zero to the power of zero")
            return arithmetic.whole_power(x, count)
    if sign(x) < 0:
        raise Undefined("a fractional power of a negative number")
    if not sign(x):
        if sign(exponent) <= 0:
            raise Undefined("zero to a power that is not positive")
        if type(x) is Dual:
            raise Imprecise(CORNER)
        return 0
    if type(exponent) is Fraction and exponent.denominator == 2:
        return arithmetic.whole_power(apply("sqrt", arithmetic, x), exponent.numerator)
    return apply("exp", arithmetic, exponent * apply("log", arithmetic, x))
