"""A value for every symbol. Each is drawn when first asked for, from a seed of its own."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine, Rules
from derivations.checker.sampler.evaluate.structure import Variable
from derivations.checker.sampler.evaluate.worlds import World
from derivations.checker.sampler.numbers import abstract
from derivations.checker.sampler.numbers.arithmetic import entries, plain, sign, whole
from derivations.checker.sampler.numbers.descent import Space
from derivations.checker.sampler.numbers.draws import Manner, Range, Style, draw
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import TooLarge
from derivations.checker.sampler.numbers.intervals import Interval, Rational, centre
from derivations.checker.tree.nodes import Axis, Expr, Number, Shape, Symbol

MOST_ENTRIES = 2_500
ANY_REAL = Range()


@dataclass
class Point:
    rules: Rules = field(repr=False)  # what each kind of node means, as `values` says of symbols
    style: Style
    seed: int
    turn: int = 0
    values: dict[Variable, Value] = field(default_factory=dict)
    symbols: dict[Variable, Symbol] = field(default_factory=dict)
    # Equations known to hold although intervals cannot show it, and the variables that they read.
    granted: dict[Any, frozenset[Variable]] = field(default_factory=dict)
    estimated: bool = False  # some value came from an integral, a limit or an optimum
    horizon: int = 6  # "for every whole number" is met up to here
    constant_from: int | None = None  # a sequence that a series runs over stays as it is here
    world: World = field(default_factory=World, repr=False)

    def get(self, symbol: Symbol, indices: tuple[int, ...] = ()) -> Value:
        variable = (symbol.name, symbol.serial, *indices)
        if (value := self.values.get(variable)) is None:
            value = self.values[variable] = self._seeded(symbol, variable)
            self.symbols[variable] = symbol
        return value

    def _seeded(self, symbol: Symbol, variable: Variable) -> Value:
        style = self.style
        label = "" if style.manner == "tied" and not symbol.domain.integer else variable
        if symbol.parameters:
            return self.draw(symbol, Random(f"{self.seed} {label}"), style)
        marks = style.landmarks if style.manner == "landmark" else ()
        shape, within = self.shape_of(symbol), self.range_of(symbol)
        return _seeded_numbers(
            self.seed, label, style.manner, style.scale, marks, shape, within, self.turn
        )

    def changed(self, values: Mapping[Variable, Value]) -> Point:
        granted = {name: read for name, read in self.granted.items() if read.isdisjoint(values)}
        other = object.__new__(Point)  # `replace` takes several times as long
        vars(other).update(vars(self), values={**self.values, **values}, granted=granted)
        other.symbols = dict(self.symbols)
        return other

    def draw(self, symbol: Symbol, random: Random, style: Style) -> Value:
        shape = self.shape_of(symbol)
        within = self.range_of(symbol)
        if symbol.parameters:
            return self._function(symbol, random, shape, within)
        return _numbers(random, style, shape, within, self.turn)

    def space(self, symbols: Mapping[Variable, Symbol]) -> Space:
        return Space({v: (self.shape_of(s), self.range_of(s)) for v, s in symbols.items()})

    def shape_of(self, symbol: Symbol) -> tuple[int, ...]:
        """A random symbol is a table, with a value for each outcome."""
        shape = self.lengths(symbol.form)
        return (self.world.table_size(math.prod(shape)), *shape) if symbol.random else shape

    def lengths(self, shape: Shape) -> tuple[int, ...]:
        if shape.rows is None and shape.columns is None:
            return ()
        lengths = tuple([self._length(axis) for axis in shape.axes])
        if math.prod(lengths) > MOST_ENTRIES:
            raise TooLarge(f"a matrix has more than {MOST_ENTRIES} entries")
        return lengths

    def _length(self, axis: Axis) -> int:
        first, last = self._exactly(axis.first), self._exactly(axis.last)
        if type(first) is type(last) is int and last - first < MOST_ENTRIES:
            return max(last - first + 1, 0)
        return len(Machine(self).span(axis.first, axis.last))

    def _exactly(self, end: Expr) -> Value:
        """Most ends of a range are a number or a size, which need no machine."""
        if type(end) is Number:
            return plain(end.value)
        if type(end) is Symbol and type(size := self.get(end)) is int:
            return size
        return Machine(self).value(end)

    def range_of(self, symbol: Symbol) -> Range:
        """An irrational end is moved inward a little."""
        domain = symbol.domain
        if domain.lower is None and domain.upper is None:
            return (
                Range(domain.integer, values=domain.values)
                if domain.integer or domain.values
                else ANY_REAL
            )
        ends = []
        for end, inward in ((domain.lower, math.ceil), (domain.upper, math.floor)):
            value = None if end is None else self._exactly(end)
            if isinstance(value, Interval):
                value = Fraction(inward(centre(value) * 1000 + inward(0.5) - Fraction(1, 2)), 1000)
            ends.append(None if isinstance(value, float) else value)
        lower, upper = ends
        flags = domain.lower_open, domain.upper_open
        return Range(domain.integer, lower, upper, *flags, domain.values)

    def is_in_domains(self) -> bool:
        return all(map(self.in_domain, list(self.symbols)))

    def in_domain(self, variable: Variable) -> bool:
        symbol = self.symbols[variable]
        domain = symbol.domain
        if symbol.parameters:
            return True
        if domain.lower is domain.upper is None and not (domain.values or domain.integer):
            return True
        values = entries(self.values[variable])
        if domain.values:
            return all(value in domain.values for value in values)
        if domain.integer and any(whole(value) is None for value in values):
            return False
        ends = ((domain.lower, 1, domain.lower_open), (domain.upper, -1, domain.upper_open))
        for end, side, strict in ends:
            limit = None if end is None else self._exactly(end)
            if limit is None or isinstance(limit, float):
                continue
            if any(side * sign(value - limit) < strict for value in values):
                return False
        return True

    def _function(
        self, symbol: Symbol, random: Random, shape: tuple[int, ...], within: Range
    ) -> abstract.Function:
        if within.integer or within.values:
            raise TooLarge("no smooth function takes only whole values")
        width = sum(math.prod(self.lengths(parameter)) for parameter in symbol.parameters)
        first = not any(other.parameters for other in self.symbols.values())
        turn = self.seed if first else random.randrange(len(abstract.KINDS))
        kind = abstract.KINDS[turn % len(abstract.KINDS)]
        outputs = [abstract.draw_output(random, kind, width) for _ in range(math.prod(shape))]
        middle = tuple(random.choice((0, 0, 1, -1)) for _ in range(width))
        return abstract.Function(middle, tuple(outputs), shape, within.lower, within.upper)


@lru_cache(maxsize=8192)
def _seeded_numbers(
    seed: int,
    label: object,
    manner: Manner,
    scale: Rational,
    landmarks: tuple[Rational, ...],
    shape: tuple[int, ...],
    within: Range,
    turn: int,
) -> Value:
    """The steps of a page draw the same names from the same seeds."""
    style = Style(manner, scale=scale, landmarks=landmarks)
    value = _numbers(Random(f"{seed} {label}"), style, shape, within, turn)
    if shape:
        value.flags.writeable = False
    return value


def _numbers(
    random: Random, style: Style, shape: tuple[int, ...], within: Range, turn: int
) -> Value:
    if not shape:
        return draw(random, style, within, turn)
    if style.manner == "edge" and random.random() < 0.6:  # all of it at an edge, or none
        style = replace(style, scale=int(random.random() < style.scale))
    if style.manner == "tied" and turn % 2 == 0:
        return np.full(shape, draw(random, style, within, turn), object)
    drawn = [draw(random, style, within, turn) for _ in range(math.prod(shape))]
    return np.array(drawn, object).reshape(shape)
