"""The value of an expression at a point, in one arithmetic."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from derivations.checker.sampler.evaluate.structure import STUDIED, Facts, Variable, facts
from derivations.checker.sampler.numbers.arithmetic import (
    EXACT,
    FLOATS,
    Arithmetic,
    is_infinite,
    whole,
)
from derivations.checker.sampler.numbers.duals import Dual, Value, linear, primal, split
from derivations.checker.sampler.numbers.errors import NoValue, TooLarge, Undefined
from derivations.checker.tree import nodes as tree

if TYPE_CHECKING:
    from derivations.checker.sampler.evaluate.point import Point

LONGEST_RANGE = 20_000
MOST_WORK = 3_000_000  # nodes visited

# What to do for one node, with all that is the same at every point worked out. It must not hold
# the node itself, which could then never be forgotten.
Plan = Callable[["Machine"], Value]
Planner = Callable[[tree.Expr], Plan]
Rules = Mapping[type, Callable[[Any, Planner], Plan]]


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

    __slots__ = (
        *("point", "arithmetic", "meter", "bound", "read", "depth", "estimated", "probes"),
        *("_price", "_memory"),
    )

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
        known = STUDIED.get(id(node))
        return (known and known.plan or _planned(self.point.rules, node))(self)

    def recall(self, node: tree.Node, work: Callable[[], Any]) -> Any:
        """What `work` finds out about a node, once for each value of what it depends on."""
        inputs = tuple(map(self.bound.get, facts(node).free))
        if (name := (0, id(node), *map(id, inputs))) not in self._memory:
            self._memory[name] = work(), (node, inputs)
        return self._memory[name][0]

    def charge(self, nodes: int) -> None:
        meter = self.meter
        meter.spent += nodes * self._price << self.depth
        if meter.spent > meter.limit:
            meter.charge(0)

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

    def across(self, variable: Variable, values: Iterable[Value], body: Plan, size: int) -> list:
        """As `at`, for each of the values. Each costs `size` nodes."""
        outer, meter, found = self.bound, self.meter, []
        inner = self.bound = dict(outer)
        work = size * self._price << self.depth
        try:
            for inner[variable] in values:
                meter.spent += work
                if meter.spent > meter.limit:
                    meter.charge(0)
                found.append(body(self))
        finally:
            self.bound = outer
        return found

    def index(self, node: tree.Expr) -> int:
        return value if type(value := self.value(node)) is int else self.as_index(value)

    def as_index(self, value: Value) -> int:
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


def _planned(rules: Rules, node: tree.Expr) -> Plan:
    known = facts(node)
    if known.plan is None:
        if type(node) is tree.Symbol:
            known.plan = _looking_up(node)
        elif type(node) is tree.Number and node.value.denominator == 1:
            number = node.value.numerator
            known.plan = lambda machine: number
        else:
            plan = rules[type(node)](node, partial(_planned, rules))
            plan = _folded(plan) if known.is_constant else plan
            known.plan = _remembering(plan, known) if known.remembered else plan
    return known.plan


def _looking_up(symbol: tree.Symbol) -> Plan:
    variable, itself = (symbol.name, symbol.serial), weakref.ref(symbol)

    def look_up(machine: Machine) -> Value:
        value = machine.bound.get(variable)
        if value is None and (value := machine.read.get(variable)) is None:
            return machine.look_up(itself())  # type: ignore[arg-type]
        return value

    return look_up


def _folded(plan: Plan) -> Plan:
    """A constant is worked out once in each arithmetic, unless that meets any trouble."""
    values: dict[int, Value] = {}

    def constant(machine: Machine) -> Value:
        if (bits := machine.arithmetic.bits) not in values:
            try:
                with np.errstate(all="raise"):
                    values[bits] = plan(machine)
            except (NoValue, ArithmeticError):
                values[bits] = None
        return plan(machine) if (value := values[bits]) is None else value

    return constant


def _remembering(plan: Plan, known: Facts) -> Plan:
    free, size, token = known.free, known.size, object()  # a name shares its value's plan
    mark = id(token)
    unbound = (mark, *[id(None)] * len(free))

    def remembered(machine: Machine) -> Value:
        inputs = [*map(machine.bound.get, free)] if machine.bound else None
        name = (mark, *map(id, inputs)) if inputs else unbound
        if (found := machine._memory.get(name)) is None:
            machine.charge(size)
            value = machine.arithmetic.bounded(plan(machine))
            machine._memory[name] = value, (token, inputs)  # kept alive, so no id is reused
            return value
        return found[0]

    return remembered
