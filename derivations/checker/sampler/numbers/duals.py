"""Forward differentiation. Tags keep nested derivatives apart: a later one is outermost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

Value = Any  # a rational, float or interval; an array of them; or a Dual of values


class Dual:
    __slots__ = ("slope", "tag", "value")
    __array_ufunc__ = None  # so that `array * dual` comes here

    def __init__(self, tag: int, value: Value, slope: Value) -> None:
        self.tag, self.value, self.slope = tag, value, slope

    def __add__(self, other: Value) -> Dual:
        if type(other) is not Dual or other.tag < self.tag:
            return Dual(self.tag, self.value + other, self.slope)
        if other.tag > self.tag:
            return other + self
        return Dual(self.tag, self.value + other.value, self.slope + other.slope)

    def __mul__(self, other: Value) -> Dual:
        if type(other) is not Dual or other.tag < self.tag:
            return Dual(self.tag, self.value * other, self.slope * other)
        if other.tag > self.tag:
            return other * self
        slope = self.slope * other.value + self.value * other.slope
        return Dual(self.tag, self.value * other.value, slope)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Dual:
        return Dual(self.tag, -self.value, -self.slope)

    def __sub__(self, other: Value) -> Dual:
        return self + -other

    def __rsub__(self, other: Value) -> Dual:
        return -self + other

    def __getitem__(self, place: Any) -> Dual:
        return Dual(self.tag, self.value[place], self.slope[place])


def primal(value: Value) -> Value:
    while type(value) is Dual:
        value = value.value
    return value


def split(value: Value, tag: int) -> tuple[Value, Value]:
    """The value and its slope. No tag may be later than `tag`."""
    if type(value) is Dual and value.tag == tag:
        return value.value, value.slope
    return value, primal(value) * 0


def linear(function: Callable[[Sequence[Value]], Value], values: Sequence[Value]) -> Value:
    """Apply a function that is linear in all of its plain values together."""
    tags = [value.tag for value in values if type(value) is Dual]
    if not tags:
        return function(values)
    tag = max(tags)
    plain, slopes = zip(*[split(value, tag) for value in values], strict=True)
    return Dual(tag, linear(function, plain), linear(function, slopes))


def bilinear(function: Callable[[Value, Value], Value], left: Value, right: Value) -> Value:
    """Apply a product of plain values."""
    left_tag = left.tag if type(left) is Dual else -1
    right_tag = right.tag if type(right) is Dual else -1
    if left_tag > right_tag:
        parts = bilinear(function, left.value, right), bilinear(function, left.slope, right)
        return Dual(left_tag, *parts)
    if right_tag > left_tag:
        parts = bilinear(function, left, right.value), bilinear(function, left, right.slope)
        return Dual(right_tag, *parts)
    if left_tag < 0:
        return function(left, right)
    slope = bilinear(function, left.slope, right.value)
    slope = slope + bilinear(function, left.value, right.slope)
    return Dual(left_tag, bilinear(function, left.value, right.value), slope)
