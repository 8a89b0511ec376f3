"""The value of an expression at a point, in one arithmetic."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from derivations.checker.sampler.evaluate.structure import STUDIED, Variable, facts
from derivations.checker.sampler.numbers.arithmetic import (
    EXACT,
    FLOATS,
    Arithmetic,
    is_infinite,
    whole,
)
from derivations.checker.sampler.numbers.duals import Dual, Value, linear, primal, split
from derivations.checker.sampler.numbers.errors import TooLarge, Undefined
from derivations.checker.tree import nodes as tree

if TYPE_CHECKING:
    from derivations.checker.sampler.evaluate.point import Point

LONGEST_RANGE = 20_000
MOST_WORK = 3_000_000  # nodes visited


class Truth(IntEnum):
    """Only exact arithmetic makes FALSE and TRUE certain. LIKELY: equal to many digits."""

    FALSE = -2
    UNLIKELY = -1
    UNKNOWN = 0
    LIKELY = 1
    TRUE = 2


@dataclass(slots=True)
class Meter:
    """Work is counted, never timed, so that a slow machine gives the same result."""

    limit: int = MOST_WORK
    spent: int = 0

    def charge(self, work: int) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise TooLarge("it takes too much work to evaluate")


class Machine:
    """Holds what is bound and what is remembered. The rule for each node comes with the point."""

    def __init__(
        self, point: Point, arithmetic: Arithmetic = EXACT, meter: Meter | None = None
    ) -> None:
        self.point, self.arithmetic, self.meter = point, arithmetic, meter or Meter()
        self.bound: dict[Variable, Value] = {}
        self.read: dict[Variable, Value] = {}  # from the point, in this arithmetic
        self.depth = 0  # of derivatives
        self.estimated = point.estimated  # an integral, a limit or an optimum went into a value
        self.probes = 16  # tries at breaking a "for all" over real numbers
        self._price = 1 if arithmetic is FLOATS else 4 + arithmetic.bits // 128
        self._memory: dict[tuple[int, ...], tuple[Value, Any]] = {}

    def using(self, arithmetic: Arithmetic) -> Machine:
        other = Machine(self.point, arithmetic, self.meter)
        other.bound = {name: arithmetic.convert(value) for name, value in self.bound.items()}
        other.depth = self.depth
        return other

    def value(self, node: tree.Expr) -> Value:
        if type(node) is tree.Symbol:
            variable = (node.name, node.serial)
            value = self.bound.get(variable)
            if value is None and (value := self.read.get(variable)) is None:
                return self.look_up(node)
            return value
        known = STUDIED.get(id(node)) or facts(node)
        if known.whole is not None:
            return known.whole
        if not known.remembered:
            return self.point.rules[type(node)](self, node)
        inputs = tuple(map(self.bound.get, known.free))
        name = (id(node), *map(id, inputs))
        if (found := self._memory.get(name)) is None:
            self.charge(known.size)
            value = self.arithmetic.bounded(self.point.rules[type(node)](self, node))
            found = self._memory[name] = value, (node, inputs)  # kept alive, so no id is reused
        return found[0]

    def recall(self, node: tree.Node, work: Callable[[], Any]) -> Any:
        """What `work` finds out about a node, once for each value of what it depends on."""
        inputs = tuple(map(self.bound.get, facts(node).free))
        if (name := (0, id(node), *map(id, inputs))) not in self._memory:
            self._memory[name] = work(), (node, inputs)
        return self._memory[name][0]

    def charge(self, nodes: int) -> None:
        self.meter.charge(nodes * self._price << self.depth)

    def look_up(self, symbol: tree.Symbol, indices: tuple[int, ...] = ()) -> Value:
        variable = (symbol.name, symbol.serial, *indices)
        value = self.bound.get(variable)
        if value is None and (value := self.read.get(variable)) is None:
            value = self.point.get(symbol, indices)
            if not symbol.parameters:
                value = self.arithmetic.convert(value)
            self.read[variable] = value
        return value

    def vary(self, values: Mapping[Variable, Value]) -> None:
        """Bind these for good. A new mark on a family tells the memory that a member changed."""
        marks = {variable[:2]: object() for variable in values if variable[2:]}
        self.bound = {**self.bound, **marks, **values}

    def under(self, values: Mapping[Variable, Value], action: Callable[..., Any], node: Any) -> Any:
        outer = self.bound
        self.bound = {**outer, **values}
        try:
            return action(node)
        finally:
            self.bound = outer

    def at(self, symbol: tree.Symbol, value: Value, body: tree.Expr) -> Value:
        self.charge((STUDIED.get(id(body)) or facts(body)).size)
        outer = self.bound
        self.bound = {**outer, (symbol.name, symbol.serial): value}
        try:
            return self.value(body)
        finally:
            self.bound = outer

    def index(self, node: tree.Expr) -> int:
        if type(value := self.value(node)) is int:
            return value
        if is_infinite(value):
            raise TooLarge("a range has no end")
        if (index := whole(value)) is None:
            raise Undefined("an index that is not a whole number")
        return index

    def span(self, first: tree.Expr, last: tree.Expr) -> range:
        start, end = self.index(first), self.index(last)
        if end - start >= LONGEST_RANGE:
            raise TooLarge(f"a range has more than {LONGEST_RANGE} terms")
        return range(start, end + 1)

    def choices(self, symbol: tree.Symbol) -> range | list[Value] | None:
        """All the values of a scalar, if they are finitely many."""
        domain = symbol.domain
        if symbol.shape.axes:
            return None
        if domain.values:
            return [self.number(value) for value in domain.values]
        if not domain.integer or domain.lower is None or domain.upper is None:
            return None
        first, last = self.value(domain.lower), self.value(domain.upper)
        if type(first) is type(last) is int and last - first < LONGEST_RANGE:
            return range(first + domain.lower_open, last + 1 - domain.upper_open)
        if is_infinite(first) or is_infinite(last):
            return None
        span = self.span(domain.lower, domain.upper)
        return range(span.start + domain.lower_open, span.stop - domain.upper_open)

    def number(self, value: Any) -> Value:
        return value.numerator if value.denominator == 1 else self.arithmetic.convert(value)

    def slope(self, function: Callable[[Value], Value], at: Value, direction: Value) -> Value:
        self.depth += 1
        try:
            return split(function(Dual(self.depth, at, direction)), self.depth)[1]
        finally:
            self.depth -= 1

    def derivative(self, function: Callable[[Value], Value], at: Value) -> Value:
        """The axes of the function's value, then those of its argument."""
        if not isinstance(primal(at), np.ndarray):
            return self.slope(function, at, 1)
        shape = primal(at).shape
        units = np.eye(math.prod(shape), dtype=self.arithmetic.dtype)
        slopes = [self.slope(function, at, unit.reshape(shape)) for unit in units]
        if not slopes or not isinstance(primal(slopes[0]), np.ndarray):
            return self.arithmetic.stack(slopes, shape)
        inner = primal(slopes[0]).shape
        return linear(lambda plain: np.stack(plain, -1).reshape(inner + shape), slopes)
