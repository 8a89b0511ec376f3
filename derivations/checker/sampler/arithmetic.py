"""The two arithmetics: NumPy floats, and rationals that become intervals when they must."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from mpmath import libmp

from derivations.checker.sampler.duals import Dual, Value, linear, primal
from derivations.checker.sampler.errors import Imprecise, TooLarge, Undefined
from derivations.checker.sampler.intervals import Interval, enclose, pi

LONGEST_RATIONAL = 8_000  # bits; a longer one is rounded to an interval
LARGEST_POWER = 1_000_000  # bits
LARGEST_ARGUMENT = 400  # bits, of exp or sin
LARGEST_FACTORIAL = 2_000


class Smooth(NamedTuple):
    floats: Callable[[Any], Any]
    intervals: Callable[[Interval], Interval]
    slope: Callable[[Arithmetic, Value, Value], Value]  # from the argument and the value
    exact: tuple[int, int] = (0, 0)  # the one rational argument with a rational value


def _kernel(kernel: Callable[..., Any]) -> Callable[[Interval], Interval]:
    def apply(x: Interval) -> Interval:
        if x.magnitude > LARGEST_ARGUMENT:
            raise TooLarge("a number is too large")
        return x.map(kernel)

    return apply


_exp = _kernel(libmp.mpi_exp)
SMOOTH = {
    "exp": Smooth(np.exp, _exp, lambda a, x, y: y, (0, 1)),
    "log": Smooth(np.log, lambda x: x.map(libmp.mpi_log), lambda a, x, y: a.reciprocal(x), (1, 0)),
    "sqrt": Smooth(np.sqrt, lambda x: x.map(libmp.mpi_sqrt), lambda a, x, y: a.reciprocal(2 * y)),
    "sin": Smooth(np.sin, _kernel(libmp.mpi_sin), lambda a, x, y: a.smooth("cos", x)),
    "cos": Smooth(np.cos, _kernel(libmp.mpi_cos), lambda a, x, y: -a.smooth("sin", x), (0, 1)),
    "sinh": Smooth(
        np.sinh, lambda x: (_exp(x) - _exp(-x)) / 2, lambda a, x, y: a.smooth("cosh", x)
    ),
    "cosh": Smooth(
        np.cosh, lambda x: (_exp(x) + _exp(-x)) / 2, lambda a, x, y: a.smooth("sinh", x), (0, 1)
    ),
    "tanh": Smooth(np.tanh, lambda x: 1 - 2 / (_exp(2 * x) + 1), lambda a, x, y: 1 - y * y),
    "arctan": Smooth(
        np.arctan, lambda x: x.map(libmp.mpi_atan), lambda a, x, y: a.reciprocal(1 + x * x)
    ),
}


def sign(value: Value) -> int:
    value = primal(value)
    if type(value) is Interval:
        return value.sign
    return 1 if value > 0 else -1 if value < 0 else 0


def whole(value: Value) -> int | None:
    """The value as an int, or None if it is certainly not one."""
    if type(value) is int:
        return value
    if type(value) is Dual:
        raise Imprecise("a whole number cannot be varied")
    if type(value) is Interval:
        if value.magnitude > LONGEST_RATIONAL:
            raise TooLarge("a number is too large")
        if value.uncertainty >= 0:
            raise Imprecise("a whole number could not be recognised")
        nearest = libmp.to_int(value.middle, libmp.round_nearest)
        return None if (value - nearest).sign else nearest
    return int(value) if value == int(value) else None


def length(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def entries(value: Value) -> list[Value]:
    shape = np.shape(primal(value)) if isinstance(primal(value), np.ndarray) else None
    return [value] if shape is None else [value[place] for place in np.ndindex(shape)]


def each(function: Callable[[Any], Any], value: Value) -> Value:
    if isinstance(value, np.ndarray):
        return np.array([function(entry) for entry in value.flat], object).reshape(value.shape)
    return function(value)


class Arithmetic:
    """What both arithmetics share: domains and the chain rule."""

    bits = 0
    dtype: Any = float

    def convert(self, value: Value) -> Value:
        raise NotImplementedError

    def pi(self) -> Value:
        raise NotImplementedError

    def _smooth(self, name: str, x: Value) -> Value:
        raise NotImplementedError

    def _power(self, x: Value, exponent: int) -> Value:
        raise NotImplementedError

    def bounded(self, value: Value) -> Value:
        """The same number, in a form that cannot grow without end."""
        return value

    def stack(self, values: Sequence[Value], shape: tuple[int, ...]) -> Value:
        return linear(lambda plain: np.array(plain, self.dtype).reshape(shape), values)

    def reciprocal(self, x: Value) -> Value:
        if type(x) is Dual:
            y = self.reciprocal(x.value)
            return Dual(x.tag, y, -(y * y) * x.slope)
        if not sign(x):
            raise Undefined("division by zero")
        return self._power(x, -1)

    def smooth(self, name: str, x: Value) -> Value:
        if type(x) is Dual:
            if name == "sqrt" and not sign(x):
                raise Imprecise("a derivative at a corner")
            y = self.smooth(name, x.value)
            return Dual(x.tag, y, SMOOTH[name].slope(self, x.value, y) * x.slope)
        if name == "log" and sign(x) <= 0:
            raise Undefined("the logarithm of a number that is not positive")
        if name == "sqrt" and sign(x) < 0:
            raise Undefined("the square root of a negative number")
        return self._smooth(name, x)

    def whole_power(self, x: Value, exponent: int) -> Value:
        if exponent < 0:
            return self.whole_power(self.reciprocal(x), -exponent)
        if exponent < 2:
            return x if exponent else 1
        if type(x) is Dual:
            lower = self.whole_power(x.value, exponent - 1)
            return Dual(x.tag, lower * x.value, exponent * lower * x.slope)
        return self._power(x, exponent)

    def power(self, x: Value, exponent: Value, whole_type: bool) -> Value:
        if type(exponent) not in (Dual, Interval) or sign(x) < 0:
            if type(exponent) is Dual:
                raise Undefined("a varying power of a negative number")
            if (count := whole(exponent)) is not None:
                if count == 0 and not whole_type and not sign(x):
                    raise Undefined("zero to the power of zero")
                return self.whole_power(x, count)
        if sign(x) < 0:
            raise Undefined("a fractional power of a negative number")
        if not sign(x):
            if sign(exponent) <= 0:
                raise Undefined("zero to a power that is not positive")
            if type(x) is Dual:
                raise Imprecise("a derivative at a corner")
            return 0
        if type(exponent) is Fraction and exponent.denominator == 2:
            return self.whole_power(self.smooth("sqrt", x), exponent.numerator)
        return self.smooth("exp", exponent * self.smooth("log", x))

    def apply(self, name: str, arguments: Sequence[Value]) -> Value:
        if name in SMOOTH:
            return self.smooth(name, arguments[0])
        return OTHERS[name](self, *arguments)


class Floats(Arithmetic):
    """Whole numbers stay ints, so that they can index."""

    def convert(self, value: Value) -> Value:
        if type(value) is int:
            return value
        if type(value) is Dual:
            return Dual(value.tag, self.convert(value.value), self.convert(value.slope))
        return value.astype(float) if isinstance(value, np.ndarray) else np.float64(float(value))

    def pi(self) -> Value:
        return np.float64(np.pi)

    def _smooth(self, name: str, x: Value) -> Value:
        return SMOOTH[name].floats(float(x))

    def _power(self, x: Value, exponent: int) -> Value:
        return np.float64(x) ** exponent

    def bounded(self, value: Value) -> Value:
        return np.float64(value) if type(value) is int and value.bit_length() > 53 else value


class Exact(Arithmetic):
    dtype = object

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def convert(self, value: Value) -> Value:
        if type(value) is Dual:
            return Dual(value.tag, self.convert(value.value), self.convert(value.slope))
        if isinstance(value, np.ndarray):
            return value if value.dtype == object else each(self.convert, value)
        return Fraction(value) if isinstance(value, float) else value

    def pi(self) -> Value:
        return pi(self.bits)

    def _smooth(self, name: str, x: Value) -> Value:
        if type(x) is not Interval:
            if x == SMOOTH[name].exact[0]:
                return SMOOTH[name].exact[1]
            if name == "sqrt":
                root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
                if root * root == x:
                    return root
        return SMOOTH[name].intervals(enclose(x, self.bits))

    def _power(self, x: Value, exponent: int) -> Value:
        if type(x) is not Interval:
            size = (length(x) - 1) * exponent
            if size > LARGEST_POWER:
                raise TooLarge("a power is too large")
            if size <= LONGEST_RATIONAL:
                return x**exponent if exponent > 0 else Fraction(x) ** exponent
        if exponent.bit_length() > LARGEST_ARGUMENT:
            raise TooLarge("a power is too large")
        return enclose(x, self.bits).map(libmp.mpi_pow_int, exponent)

    def bounded(self, value: Value) -> Value:
        if type(value) is Dual:
            return Dual(value.tag, self.bounded(value.value), self.bounded(value.slope))
        if isinstance(value, np.ndarray):
            return each(self.bounded, value)
        if isinstance(value, (int, Fraction)) and length(value) > LONGEST_RATIONAL:
            return enclose(value, self.bits) * 1
        return value


FLOATS = Floats()


def _side(_: Arithmetic, x: Value) -> int:
    if type(x) is Dual and not sign(x):
        raise Imprecise("a derivative at a corner")
    return sign(x)


def _absolute(arithmetic: Arithmetic, x: Value) -> Value:
    return x * _side(arithmetic, x) if type(x) is Dual else abs(x)


def _largest(arithmetic: Arithmetic, best: Value, *others: Value) -> Value:
    for other in others:
        gap = other - best
        if type(gap) is Interval and gap.holds_zero:
            best = best + (gap + abs(gap)) / 2
        elif _side(arithmetic, gap) > 0:
            best = other
    return best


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
    result = int(count >= 0)
    for step in range(count):
        result = arithmetic.bounded(result * (top - step) * arithmetic.reciprocal(step + 1))
    return result


def _tangent(arithmetic: Arithmetic, x: Value) -> Value:
    return arithmetic.smooth("sin", x) * arithmetic.reciprocal(arithmetic.smooth("cos", x))


OTHERS: dict[str, Callable[..., Value]] = {
    "abs": _absolute,
    "sign": _side,
    "tan": _tangent,
    "max": _largest,
    "min": lambda arithmetic, *values: -_largest(arithmetic, *(-value for value in values)),
    "factorial": _factorial,
    "binomial": _binomial,
}
