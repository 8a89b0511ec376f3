"""Changes to a point that may make a requirement hold. Each is only a proposal, and is checked."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random

import numpy as np

from derivations.checker.sampler.evaluate.machine import Meter
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import (
    Variable,
    is_counter,
    is_real,
    variable_of,
)
from derivations.checker.sampler.numbers.abstract import Function
from derivations.checker.sampler.numbers.arithmetic import each, entries, is_rational, plain
from derivations.checker.sampler.numbers.draws import Style
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.sampler.numbers.intervals import Rational
from derivations.checker.sampler.search import tables
from derivations.checker.sampler.search.equations import System
from derivations.checker.sampler.search.requirements import FINE, Requirement
from derivations.checker.sampler.search.shares import shares, whole_tables
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import symbol_of

Reshape = Callable[[Value], Value]  # None where it does not apply


def _square(function: Reshape) -> Reshape:
    return lambda x: function(x) if np.ndim(x) == 2 and x.shape[0] == x.shape[1] else None


def _identity(x: np.ndarray) -> np.ndarray:
    return np.eye(*x.shape, dtype=object)


def _orthonormal(x: Value) -> Value:
    """Columns (or rows) of a product of reflections, which is rational."""
    if not np.ndim(x):
        return None
    tall = x.reshape(len(x), -1)
    tall = tall.T if (wide := tall.shape[0] < tall.shape[1]) else tall
    result = _identity(tall)
    for normal in tall.T[:2]:
        if any(normal):
            result = result - np.outer(normal, normal @ result) * (Fraction(2) / (normal @ normal))
    return (result.T if wide else result).reshape(x.shape)


def _one_hot(x: Value) -> Value:
    return np.eye(len(x), dtype=object)[np.argmax(x)] if np.ndim(x) == 1 else None


def _scaled(factor: Fraction | int) -> Reshape:
    return lambda x: x * factor


SYMMETRIC = _square(lambda x: np.triu(x) + np.triu(x, 1).T)
GRAM = _square(lambda x: x.T @ x)
DEFINITE = _square(lambda x: x.T @ x + _identity(x))
OPPOSITE = _square(lambda x: -(x.T @ x) - _identity(x))
SIGNS = (abs, lambda x: -x, lambda x: -abs(x))
SCALINGS = tuple(_scaled(Fraction(f)) for f in ("4", "1/4", "20", "1/20"))
RESHAPES: dict[str, tuple[Reshape, ...]] = {
    "=": (SYMMETRIC, _orthonormal),
    "succ": (DEFINITE, OPPOSITE, *SIGNS[:1], *SCALINGS),
    "succeq": (GRAM, DEFINITE, OPPOSITE, *SIGNS[:1], *SCALINGS),
    "!=": (),
    "search": (GRAM, DEFINITE, abs, *SCALINGS, _scaled(0)),
}
ORDERS = (*SIGNS, *SCALINGS, DEFINITE)
GAPS: dict[str, tuple[Rational, ...]] = {
    ">": (1, Fraction(1, 100), 0),
    "<": (-1, Fraction(-1, 100), 0),
}
REDRAWS = (Style("whole"), Style("simple"), Style("generic"), Style("mixed"))


class Proposer:
    def __init__(
        self, point: Point, wanted: Requirement, met: Sequence[Requirement], meter: Meter
    ) -> None:
        self.point, self.wanted, self.met, self.meter = point, wanted, met, meter
        self.random = Random(point.seed * 1009 + len(met))

    def proposals(self, locked: frozenset[Variable]) -> Iterator[Point]:
        """The cheapest and least disturbing first. No `locked` variable is changed."""
        symbols, relation = self.point.symbols, self.wanted.relation
        free = [v for v in self.wanted.reads if v not in locked and v in symbols]
        free = [v for v in free if not is_counter(symbols[v])]
        self.random.shuffle(free)
        free.sort(key=lambda v: sum(v in other.reads for other in self.met))
        yield from self._changes(relation, free)
        if relation == "=" and (
            cells := [v for v in whole_tables(self.point, free) if v not in locked]
        ):
            yield from self._solutions(cells, 0)
        if isinstance(self.wanted.statement, tree.Connect):
            for part in self.wanted.statement.parts:
                wanted = Requirement(part, self.wanted.case)
                wanted.judge(self.point, self.meter)
                yield from Proposer(self.point, wanted, self.met, self.meter).proposals(locked)

    def _changes(self, relation: str, free: list[Variable]) -> Iterator[Point]:
        numbers = [v for v in free if not self.point.symbols[v].parameters]
        real = [v for v in numbers if is_real(self.point.symbols[v])]
        if relation == "=":
            yield from self._assignments([v for v in numbers if not self.point.symbols[v].random])
            yield from self._moments([v for v in real if self.point.symbols[v].random])
            yield from self._irrational_tables(real)
            yield from shares(self.point, self.wanted, real, self.meter, self.random)
        if relation in ("=", "search"):
            yield from self._centres(real)
        if relation == "search" and len(free) == 1 and not numbers:
            yield from self._redraws(free, 6)
        if relation in ("<=", ">=") and self.point.style.manner == "edge":
            yield from self._solutions(real[:2], 0)
        yield from self._reshapes(numbers[:6], RESHAPES.get(relation, ORDERS))
        if relation == "=":
            yield from self._solutions(real, 0)
        yield from self._redraws(free, 3 if relation in ("=", "succ", "succeq") and real else 8)
        yield from self._reshapes([v for v in numbers if v not in real], (_one_hot,))
        for gap in GAPS.get(relation[0], ()):
            yield from self._solutions(real[:2], gap)

    def _assignments(self, variables: Sequence[Variable]) -> Iterator[Point]:
        """`name = value`, where the value does not read the name."""
        for target, source in (self.wanted.sides, self.wanted.sides[::-1]):
            target = tree.unnamed(target)
            machine = self.wanted.machine(self.point, self.meter, FINE)
            with contextlib.suppress(Undefined, Imprecise, ArithmeticError):
                if isinstance(target, tree.Member):
                    variable = variable_of(target.family, tuple(map(machine.index, target.indices)))
                elif isinstance(target, tree.Symbol):
                    variable = variable_of(target)
                else:
                    continue
                value = FINE.bounded(machine.value(source))
                is_free = variable in variables and variable not in machine.read
                if is_free and type(value) is not float:
                    point = self.point.changed({variable: each(plain, value)})
                    point.estimated = machine.estimated
                    self.wanted.grant(point)
                    yield point

    def _moments(self, variables: list[Variable]) -> Iterator[Point]:
        """Of a random variable, where one side says what its mean or its covariance is."""
        for variable, side in itertools.product(
            variables * (len(variables) == 1), self.wanted.sides
        ):
            machine = self.wanted.machine(self.point, self.meter)
            with contextlib.suppress(Undefined, Imprecise):
                moment, old = machine.value(side), self.point.values[variable]
                if variable not in machine.read and is_rational(moment) and is_rational(old):
                    for table in tables.with_moment(self.point.world, old, moment, self.random):
                        yield self.point.changed({variable: each(plain, table)})

    def _irrational_tables(self, variables: Sequence[Variable]) -> Iterator[Point]:
        """Of a random vector. Intervals cannot show its moments, so those are granted."""
        world = self.point.world
        for variable in (v for v in variables if self.point.symbols[v].random):
            with contextlib.suppress(Undefined, Imprecise):
                mean, of_mean = self._stated(tables.averaged, variable)
                covariance, of_covariance = self._stated(tables.spread, variable)
                if not of_covariance:
                    square, of_covariance = self._stated(tables.squared, variable)
                    covariance = square - np.outer(mean, mean)
                is_due = of_covariance and self.wanted in (*of_mean, *of_covariance)
                if is_due and len(covariance) < len(world.roots):
                    table = tables.with_both(world, mean, covariance, self.random)
                    point = self.point.changed({variable: each(plain, table)})
                    for requirement in (*of_mean, *of_covariance):
                        requirement.grant(point)
                    yield point

    def _stated(
        self, subject: Callable[[tree.Expr], tree.Expr | None], variable: Variable
    ) -> tuple[Value, list[Requirement]]:
        """The rational value that an equation gives to this moment, and that equation; or 0."""
        for equation in (r for r in (self.wanted, *self.met) if r.relation == "="):
            for moment, other in (equation.sides, equation.sides[::-1]):
                name = subject(moment)
                if (
                    not isinstance(name, tree.Symbol | tree.Member)
                    or variable not in equation.reads
                ):
                    continue
                machine = equation.machine(self.point, self.meter)
                value, is_own = machine.value(other), variable_of(symbol_of(name)) == variable[:2]
                if is_own and variable not in machine.read and is_rational(value):
                    return value, [equation]
        return 0, []

    def _centres(self, variables: Sequence[Variable]) -> Iterator[Point]:
        """An abstract function's centre is where it is stationary, and often least."""
        values = self.point.values
        for function in [f for f in map(values.get, self.wanted.reads) if isinstance(f, Function)]:
            for variable in variables:
                if np.size(values[variable]) == len(function.centre):
                    middle = np.array(function.centre, object).reshape(np.shape(values[variable]))
                    yield self.point.changed({variable: middle if middle.ndim else middle.item()})

    def _reshapes(self, variables: Sequence[Variable], ways: Sequence[Reshape]) -> Iterator[Point]:
        for reshape in ways:
            for variable in variables:
                old = self.point.values[variable]
                if not is_rational(old):
                    continue
                new = reshape(old)
                if new is not None and not np.array_equal(new, old):
                    yield self.point.changed({variable: each(plain, new)})

    def _redraws(self, variables: Sequence[Variable], rounds: int) -> Iterator[Point]:
        """One variable at a time, then all together."""
        for turn in range(rounds * bool(variables)):
            style = REDRAWS[turn % len(REDRAWS)]
            chosen = variables if turn % 2 else [variables[turn // 2 % len(variables)]]
            with contextlib.suppress(Undefined, Imprecise):
                symbols = self.point.symbols
                yield self.point.changed(
                    {v: self.point.draw(symbols[v], self.random, style) for v in chosen}
                )

    def _solutions(self, variables: Sequence[Variable], gap: Rational) -> Iterator[Point]:
        """For each symbol (all the members of a family together), then for all at once."""
        groups: dict[Variable, list[Variable]] = {}
        trivial = []  # u = 0 solves A u = λ u, but tests nothing
        for variable in variables:
            groups.setdefault(variable[:2], []).append(variable)
        for group in [*groups.values(), *([list(variables)] if len(groups) > 1 else [])]:
            linked = [r for r in self.met if r.relation == "=" and any(v in r.reads for v in group)]
            with contextlib.suppress(Imprecise):
                system = System(self.point, [*linked, self.wanted], group, self.meter, gap)
                for point in system.solutions():
                    if self.wanted.relation != "=":
                        point.granted.pop(self.wanted.name(point), None)
                    if self.point.style.manner != "edge" and _vanish(point, group):
                        trivial.append(point)
                    else:
                        yield point
        yield from trivial


def _vanish(point: Point, variables: Sequence[Variable]) -> bool:
    return all(x == 0 for variable in variables for x in entries(point.values[variable]))
