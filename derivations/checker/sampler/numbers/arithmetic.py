"""The two arithmetics: NumPy floats, and rationals that become intervals when they must."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import truediv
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
    return all(issubclass(kind, RATIONALS) for kind in set(map(type, entries(value))))


def is_infinite(value: Value) -> bool:
    return isinstance(value, float) and math.isinf(value)


def length(value: int | Fraction) -> int:
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def entries(value: Value) -> list[Value]:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist() if value.dtype.hasobject else list(value.flat)
    if type(value) is not Dual or not isinstance(primal(value), np.ndarray):
        return [value]
    pairs = zip(entries(value.value), entries(value.slope), strict=True)
    return [Dual(value.tag, plain, slope) for plain, slope in pairs]


def each(function: Callable[[Any], Any], value: Value) -> Value:
    if isinstance(value, np.ndarray):
        return np.fromiter(map(function, value.flat), object, value.size).reshape(value.shape)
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


def _float(value: Value) -> float:
    return truediv(*value.as_integer_ratio()) if type(value) is Fraction else float(value)


class Floats(Arithmetic):
    """Whole numbers stay ints, so that they can index."""

    def convert(self, value: Value) -> Value:
        if type(value) is int or type(value) is np.float64:
            return value
        if type(value) is Dual:
            return Dual(value.tag, self.convert(value.value), self.convert(value.slope))
        if type(value) is Fraction:
            return np.float64(_float(value))
        if not isinstance(value, np.ndarray):
            return np.float64(float(value))
        if not value.dtype.hasobject:
            return value.astype(float)
        return np.fromiter(map(_float, value.flat), float, value.size).reshape(value.shape)

    def pi(self) -> Value:
        return np.float64(np.pi)

    def reciprocal(self, x: Value) -> Value:
        return x**-1 if type(x) is np.float64 and (x > 0 or x < 0) else super().reciprocal(x)

    def whole_power(self, x: Value, exponent: int) -> Value:
        is_plain = type(x) is np.float64 and exponent > 1
        return x**exponent if is_plain else super().whole_power(x, exponent)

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
            is_short = value.dtype.hasobject and not any(map(_is_long, value.flat))
            return value if is_short else each(self.bounded, value)
        return enclose(value, self.bits) * 1 if _is_long(value) else value


def _is_long(value: Value) -> bool:
    if type(value) is int:
        return value.bit_length() > LONGEST_RATIONAL
    return type(value) is Fraction and length(value) > LONGEST_RATIONAL


FLOATS = Floats()
EXACT = Exact(128)
LADDER = (EXACT, Exact(512), Exact(2048))  # for what fewer digits leave open
