"""The value of an expression at a point, in one arithmetic."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from derivations.checker.sampler import calculus, matrices, optima, truth
from derivations.checker.sampler.arithmetic import FLOATS, Arithmetic, Exact, entries, whole
from derivations.checker.sampler.duals import Dual, Value, bilinear, linear, primal, split
from derivations.checker.sampler.errors import Imprecise, TooLarge, Undefined
from derivations.checker.sampler.structure import facts, is_whole, unnamed
from derivations.checker.tree import nodes as tree

if TYPE_CHECKING:
    from derivations.checker.sampler.point import Point

Variable = tuple[Any, ...]  # a symbol's name and serial, then a member's indices
EXACT = Exact(128)
LONGEST_RANGE = 20_000
MOST_WORK = 3_000_000  # nodes visited


def variable_of(symbol: tree.Symbol, indices: tuple[int, ...] = ()) -> Variable:
    return (symbol.name, symbol.serial, *indices)


@dataclass
class Meter:
    """Work is counted, never timed, so that a slow machine gives the same result."""

    limit: int = MOST_WORK
    spent: int = 0

    def charge(self, work: int) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise TooLarge("it takes too much work to evaluate")


class Machine:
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
            return self.look_up(node)
        known = facts(node)
        if not known.remembered:
            return RULES[type(node)](self, node)
        inputs = tuple(map(self.bound.get, known.free))
        name = (id(node), *map(id, inputs))
        if name not in self._memory:
            self.charge(known.size)
            value = self.arithmetic.bounded(RULES[type(node)](self, node))
            self._memory[name] = value, (node, inputs)  # kept alive, so that no id is reused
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

    def under(self, values: Mapping[Variable, Value], action: Callable[..., Any], node: Any) -> Any:
        outer = self.bound
        self.bound = {**outer, **values}
        try:
            return action(node)
        finally:
            self.bound = outer

    def at(self, symbol: tree.Symbol, value: Value, body: tree.Expr) -> Value:
        self.charge(facts(body).size)
        return self.under({(symbol.name, symbol.serial): value}, self.value, body)

    def index(self, node: tree.Expr) -> int:
        value = self.value(node)
        if isinstance(value, float) and math.isinf(value):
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
        if any(isinstance(end := self.value(e), float) and math.isinf(end) for e in _ends(domain)):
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


def _ends(domain: tree.Domain) -> list[tree.Expr]:
    return [end for end in (domain.lower, domain.upper) if end is not None]


def _constant(machine: Machine, node: tree.Constant) -> Value:
    if node.name == "infinity":
        return math.inf
    return machine.arithmetic.pi() if node.name == "pi" else machine.arithmetic.smooth("exp", 1)


def _member(machine: Machine, node: tree.Member) -> Value:
    indices = tuple(map(machine.index, node.indices))
    for index, axis in zip(indices, node.family.family, strict=True):
        if axis and not machine.value(axis.first) <= index <= machine.value(axis.last):
            raise Undefined(f"an index of {node.family.name} outside its range")
    return machine.look_up(node.family, indices)


def _call(machine: Machine, node: tree.Call) -> Value:
    machine.charge(30)
    arguments = [machine.value(argument) for argument in node.arguments]
    return machine.look_up(node.function).at(machine.arithmetic, arguments)


def _add(machine: Machine, node: tree.Add) -> Value:
    first, *others = map(machine.value, node.terms)
    return sum(others, first)


def _multiply(machine: Machine, node: tree.Multiply) -> Value:
    left, right = machine.value(node.left), machine.value(node.right)
    left_rank, right_rank, rank = facts(node).ranks
    if not left_rank or not right_rank:
        return left * right
    if rank == left_rank + right_rank:
        return bilinear(np.outer, left, right)
    if not primal(right).size or not primal(left).size:
        raise Imprecise("an empty matrix")
    machine.charge(primal(left).size * primal(right).size // len(primal(right)) // 4)
    return matrices.product(left, right)


def _divide(machine: Machine, node: tree.Divide) -> Value:
    return machine.value(node.numerator) * machine.arithmetic.reciprocal(
        machine.value(node.denominator)
    )


def _squares(machine: Machine, operand: tree.Expr) -> Value:
    return sum(machine.arithmetic.whole_power(x, 2) for x in entries(machine.value(operand)))


def _power(machine: Machine, node: tree.Power) -> Value:
    base, exponent = unnamed(node.base), machine.value(node.exponent)
    if type(base) is tree.Constant and base.name == "e":
        return machine.arithmetic.smooth("exp", exponent)
    if type(exponent) is int and exponent > 0 and exponent % 2 == 0:
        match base:  # an even power has no corner, and stays rational
            case tree.Norm(operand) | tree.Apply("abs", (operand,)):
                return machine.arithmetic.whole_power(_squares(machine, operand), exponent // 2)
    whole_type = type(exponent) is not Dual and exponent == 0 and is_whole(node.exponent)
    return machine.arithmetic.power(machine.value(base), exponent, whole_type)


def _entry(machine: Machine, node: tree.Entry) -> Value:
    array = machine.value(node.operand)
    pairs = zip(node.indices, node.operand.shape.axes, strict=True)
    place = tuple(machine.index(index) - machine.index(axis.first) for index, axis in pairs)
    if not all(0 <= k < size for k, size in zip(place, primal(array).shape, strict=True)):
        raise Undefined("an index outside its range")
    return array[place]


def _table(machine: Machine, node: tree.Table) -> Value:
    indices = tree.bound_by(node)
    spans = [machine.span(*_ends(index.domain)) for index in indices]
    shape = tuple(map(len, spans))
    machine.charge(math.prod(shape) * facts(node.body).size)
    names = [variable_of(index) for index in indices]
    cells = [
        machine.under(dict(zip(names, place, strict=True)), machine.value, node.body)
        for place in itertools.product(*spans)
    ]
    return machine.arithmetic.stack(cells, shape)


def _blocks(machine: Machine, node: tree.Blocks) -> Value:
    cells = [cell for row in node.cells for cell in row]

    def join(values: Any) -> np.ndarray:
        pieces = (
            np.array(value, machine.arithmetic.dtype, ndmin=2).T
            if cell.shape.columns is None
            else np.array(value, machine.arithmetic.dtype, ndmin=2)
            for cell, value in zip(cells, values, strict=True)
        )
        joined = np.vstack([np.hstack([next(pieces) for _ in row]) for row in node.cells])
        if len(node.form.axes) == 2:
            return joined
        return joined.ravel() if node.form.axes else joined[0, 0]

    return linear(join, [machine.value(cell) for cell in cells])


def _transpose(machine: Machine, node: tree.Transpose) -> Value:
    return linear(lambda plain: getattr(plain[0], "T", plain[0]), [machine.value(node.operand)])


def _eliminating(function: Callable[[Arithmetic, Value], Value]) -> Callable[..., Value]:
    def rule(machine: Machine, node: tree.Inverse | tree.Determinant) -> Value:
        matrix = machine.value(node.operand)
        machine.charge(len(primal(matrix)) ** 3)
        return function(machine.arithmetic, matrix)

    return rule


def _reduce(machine: Machine, node: tree.Reduce) -> Value:
    choices = machine.choices(node.index)
    if choices is None:
        return calculus.series(machine, node)
    terms = [machine.at(node.index, choice, node.body) for choice in choices]
    if node.operation == "product":
        result = 1
        for term in terms:
            result = machine.arithmetic.bounded(result * term)
        return result
    if node.operation != "sum":
        if not terms:
            raise Undefined(f"the {node.operation} of nothing")
        return machine.arithmetic.apply(node.operation, terms)
    if terms:
        return sum(terms[1:], terms[0])
    shape = tuple(len(machine.span(axis.first, axis.last)) for axis in node.shape.axes)
    return np.zeros(shape, machine.arithmetic.dtype) if shape else 0


def _cases(machine: Machine, node: tree.Cases) -> Value:
    for condition, value in node.branches:
        if truth.is_certainly(machine, condition):
            return machine.value(value)
    if node.otherwise is None:
        raise Undefined("no case applies")
    return machine.value(node.otherwise)


RULES: dict[type, Callable[[Machine, Any], Value]] = {
    tree.Number: lambda m, node: m.number(node.value),
    tree.Constant: _constant,
    tree.Member: _member,
    tree.Call: _call,
    tree.Named: lambda m, node: m.value(node.value),
    tree.Add: _add,
    tree.Negate: lambda m, node: -m.value(node.operand),
    tree.Multiply: _multiply,
    tree.Divide: _divide,
    tree.Power: _power,
    tree.Apply: lambda m, node: m.arithmetic.apply(node.function, [*map(m.value, node.arguments)]),
    tree.Entry: _entry,
    tree.Table: _table,
    tree.Blocks: _blocks,
    tree.Transpose: _transpose,
    tree.Inverse: _eliminating(matrices.inverse),
    tree.Determinant: _eliminating(matrices.determinant),
    tree.Norm: lambda m, node: m.arithmetic.smooth("sqrt", _squares(m, node.operand)),
    tree.Reduce: _reduce,
    tree.Cases: _cases,
    tree.Derivative: lambda m, node: m.derivative(
        lambda x: m.at(node.variable, x, node.body), m.value(node.point)
    ),
    tree.Integral: calculus.integral,
    tree.Limit: calculus.limit,
    tree.Optimum: optima.optimum,
}
