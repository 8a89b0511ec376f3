"""The two arithmetics: NumPy floats, and rationals that become intervals when they must."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from mpmath import libmp

from derivations.checker.sampler.numbers.duals import Dual, Value, linear, primal
from derivations.checker.sampler.numbers.errors import Imprecise, TooLarge, Undefined
from derivations.checker.sampler.numbers.intervals import LONGEST_RATIONAL, Interval, enclose, pi

LARGEST_POWER = 1_000_000  # bits
LARGEST_ARGUMENT = 400  # bits, of exp or sin
RATIONALS = (int, Fraction)


def sign(value: Value) -> int:
    value = primal(value)
    if type(value) is Interval:
        return value.sign
    if type(value) is Fraction:
        value = value.numerator
    return 1 if value > 0 else -1 if value < 0 else 0


def whole(value: Value) -> int | None:
    """The value as an int, or None if it is certainly not one."""
    if type(value) is int:
        return value
    if type(value) is Dual:
        raise Imprecise("a whole number cannot be varied")
    if type(value) is Interval:
        nearest = value.nearest_whole
        return None if (value - nearest).sign else nearest
    return int(value) if value == int(value) else None


def plain(x: Value) -> Value:
    """An int where it can be one: ints are quicker than fractions, and can index."""
    return x.numerator if type(x) is Fraction and x.denominator == 1 else x


def rational(x: Value) -> Value:
    """Exactly a float, or the middle of an interval."""
    return plain(Fraction(float(x) if type(x) is Interval else x))


def is_rational(value: Value) -> bool:
    return all(isinstance(x, RATIONALS) for x in entries(value))


def is_infinite(value: Value) -> bool:
    return isinstance(value, float) and math.isinf(value)


def length(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def entries(value: Value) -> list[Value]:
    if isinstance(value, np.ndarray):
        return list(value.flat)
    if not isinstance(primal(value), np.ndarray):
        return [value]
    return [value[place] for place in itertools.product(*map(range, primal(value).shape))]


def each(function: Callable[[Any], Any], value: Value) -> Value:
    if isinstance(value, np.ndarray):
        return np.array([function(entry) for entry in value.flat], object).reshape(value.shape)
    return function(value)


class Arithmetic(ABC):
    """What both arithmetics share."""

    bits = 0
    dtype: Any = float

    @abstractmethod
    def convert(self, value: Value) -> Value: ...

    @abstractmethod
    def pi(self) -> Value: ...

    @abstractmethod
    def _power(self, x: Value, exponent: int) -> Value: ...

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

    def whole_power(self, x: Value, exponent: int) -> Value:
        if exponent < 0:
            return self.whole_power(self.reciprocal(x), -exponent)
        if exponent < 2:
            return x if exponent else 1
        if type(x) is Dual:
            lower = self.whole_power(x.value, exponent - 1)
            return Dual(x.tag, lower * x.value, exponent * lower * x.slope)
        return self._power(x, exponent)


class Floats(Arithmetic):
    """Whole numbers stay ints, so that they can index."""

    def convert(self, value: Value) -> Value:
        if type(value) is int:
            return value
        if type(value) is Dual:
            return Dual(value.tag, self.convert(value.value), self.convert(value.slope))
        if type(value) is Fraction:
            return np.float64(value.numerator / value.denominator)
        return value.astype(float) if isinstance(value, np.ndarray) else np.float64(float(value))

    def pi(self) -> Value:
        return np.float64(np.pi)

    def _power(self, x: Value, exponent: int) -> Value:
        return (x if type(x) is np.float64 else np.float64(x)) ** exponent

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

    def _power(self, x: Value, exponent: int) -> Value:
        if exponent == -1 and type(x) in RATIONALS:
            return Fraction(x.denominator, x.numerator)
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
        if type(value) in RATIONALS and length(value) > LONGEST_RATIONAL:
            return enclose(value, self.bits) * 1
        return value


FLOATS = Floats()
EXACT = Exact(128)
LADDER = (EXACT, Exact(512), Exact(2048))  # for what fewer digits leave open
