"""Outward-rounded intervals that mix with exact rationals, on the kernels of `mpmath.iv`."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from mpmath import libmp

from derivations.checker.sampler.numbers.errors import Imprecise, TooLarge

Ends = tuple[Any, Any]
Rational = int | Fraction
LONGEST_RATIONAL = 8_000  # bits; a longer one is rounded to an interval


def _operator(
    kernel: Callable[..., Ends], neutral: int | None = None, swapped: bool = False
) -> Callable[..., Any]:
    recalled = lru_cache(maxsize=4096)(kernel)  # steps share their points, and most of their sides

    def operate(self: Interval, other: Any) -> Any:
        if isinstance(other, Interval):
            bits, ends = max(self.bits, other.bits), other.ends
        elif isinstance(other, (int, Fraction)):
            if not other and kernel is libmp.mpi_mul:
                return 0
            if type(other) is int and other == neutral:
                return self
            bits, ends = self.bits, enclose(other, self.bits).ends
        elif isinstance(other, float) and math.isinf(other):
            raise Imprecise("an infinite limit stands in a sum or a product")
        else:
            return NotImplemented
        if swapped:
            return Interval(recalled(ends, self.ends, bits), bits)
        return Interval(recalled(self.ends, ends, bits), bits)

    return operate


class Interval:
    """Some real number between two ends."""

    __slots__ = ("bits", "ends")

    def __init__(self, ends: Ends, bits: int) -> None:
        self.ends, self.bits = ends, bits

    __add__ = __radd__ = _operator(libmp.mpi_add, neutral=0)
    __mul__ = __rmul__ = _operator(libmp.mpi_mul, neutral=1)
    __sub__ = _operator(libmp.mpi_sub, neutral=0)
    __rsub__ = _operator(libmp.mpi_sub, swapped=True)
    __truediv__ = _operator(libmp.mpi_div)
    __rtruediv__ = _operator(libmp.mpi_div, swapped=True)

    def __neg__(self) -> Interval:
        return Interval(libmp.mpi_neg(self.ends), self.bits)

    def __abs__(self) -> Interval:
        return self.map(libmp.mpi_abs)

    def __float__(self) -> float:
        return libmp.to_float(self.middle)

    def map(self, kernel: Callable[..., Ends], *arguments: int) -> Interval:
        return Interval(_image(kernel, self.ends, *arguments, self.bits), self.bits)

    def widened(self) -> Interval:
        """By a few last digits, by which mpmath's exp, log and arctan can miss the true value."""
        return self * _nearly_one(self.bits)

    @property
    def nearest_whole(self) -> int:
        if self.magnitude > LONGEST_RATIONAL:
            raise TooLarge("a number is too large")
        if self.uncertainty >= 0:
            raise Imprecise("a whole number could not be recognised")
        return int(libmp.to_int(self.middle, libmp.round_nearest))  # with gmpy2, an mpz

    @property
    def middle(self) -> Any:
        return libmp.mpi_mid(self.ends, self.bits)

    @property
    def holds_zero(self) -> bool:
        return libmp.mpf_sign(self.ends[0]) <= 0 <= libmp.mpf_sign(self.ends[1])

    @property
    def sign(self) -> int:
        low, high = map(libmp.mpf_sign, self.ends)
        if low != high:
            raise Imprecise("a sign could not be decided")
        return low

    @property
    def magnitude(self) -> float:
        """A whole number k with |self| < 2^k."""
        return max(map(_magnitude, self.ends))

    @property
    def uncertainty(self) -> float:
        """A whole number k with width < 2^k."""
        return _magnitude(libmp.mpi_delta(self.ends, 30))

    def contains(self, other: Interval) -> bool:
        """Does `other` lie inside, touching neither end?"""
        (low, high), (inner_low, inner_high) = self.ends, other.ends
        return libmp.mpf_lt(low, inner_low) and libmp.mpf_lt(inner_high, high)

    def digits(self, count: int) -> str:
        return libmp.to_str(self.middle, count)


@lru_cache(maxsize=4096)
def _image(kernel: Callable[..., Ends], ends: Ends, *arguments: int) -> Ends:
    return kernel(ends, *arguments)


@cache
def _nearly_one(bits: int) -> Interval:
    return around(1, Fraction(4, 2**bits), bits)


def _magnitude(end: Any) -> float:
    _, mantissa, exponent, length = end
    if mantissa:
        return int(exponent + length)
    return float("-inf") if end == libmp.fzero else float("inf")


def enclose(value: Rational | float | Interval, bits: int) -> Interval:
    if isinstance(value, Interval):
        return value if value.bits >= bits else Interval(value.ends, bits)
    return _of_ratio(*value.as_integer_ratio(), bits)


@lru_cache(maxsize=4096)
def _of_ratio(top: int, bottom: int, bits: int) -> Interval:
    if bottom == 1:
        return Interval((libmp.from_int(top),) * 2, bits)
    low = libmp.from_rational(top, bottom, bits, libmp.round_floor)
    return Interval((low, libmp.from_rational(top, bottom, bits, libmp.round_ceiling)), bits)


def around(centre: Any, radius: Any, bits: int) -> Interval:
    reach = abs(enclose(radius, bits)).ends[1]
    return enclose(centre, bits) + Interval((libmp.mpf_neg(reach), reach), bits)


def centre(value: Rational | Interval) -> Rational:
    """A rational in the interval, or zero if that is too small to write down."""
    if not isinstance(value, Interval):
        return value
    if value.magnitude > 10_000:
        raise Imprecise("a value is too large to write down")
    if value.magnitude <= -10_000:
        return 0
    return Fraction(*map(int, libmp.to_rational(value.middle)))


def pi(bits: int) -> Interval:
    return Interval(libmp.libmpi.mpi_pi(bits), bits).widened()
