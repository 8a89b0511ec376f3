"""Values as NumPy, for comparison with code that computes the same thing."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import is_real, variable_of
from derivations.checker.sampler.numbers.abstract import Function
from derivations.checker.sampler.numbers.arithmetic import FLOATS, LADDER, Exact, each, entries
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import Imprecise, NoValue, Undefined
from derivations.checker.sampler.numbers.intervals import Interval, enclose
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import OUTCOME
from derivations.checker.tree.sizes import is_whole
from derivations.gate.outcomes import listed

RELATIVE_TOLERANCE = 1e-9
NUDGE = Fraction(1, 10**12)  # some thousands of roundings
ROUNDING_BITS = 42


@dataclass(frozen=True)
class AbstractFunction:
    """The derivatives are by the first argument."""

    function: Function
    point: Point

    def __call__(self, *arguments: Any) -> Any:
        return self._derivative(0, arguments)

    def gradient(self, *arguments: Any) -> Any:
        return self._derivative(1, arguments)

    def hessian(self, *arguments: Any) -> Any:
        return self._derivative(2, arguments)

    def _derivative(self, order: int, arguments: Sequence[Any]) -> Any:
        first, *others = (np.array(argument, float)[()] for argument in arguments)
        machine = Machine(self.point, FLOATS)

        def at(x: Value, order: int) -> Value:
            if order:
                return machine.derivative(lambda y: at(y, order - 1), x)
            return self.function.at(FLOATS, [x, *others])

        return np.array(at(first, order), float)[()]


def evaluate(expr: tree.Expr, point: Point, over: Sequence[tree.Symbol] = ()) -> Any:
    """Exact, then rounded once. The free indices in `over` become leading axes."""
    if isinstance(expr, tree.Symbol) and expr.parameters:
        return AbstractFunction(point.get(expr), point)
    if isinstance(expr, tree.Symbol) and expr.family:
        return evaluate_family(expr, point, expr.family)
    value = _enclosure(expr, point, over)
    return int(value) if is_whole(expr) and not np.ndim(value) else _floats(value)


def evaluate_family(
    symbol: tree.Symbol, point: Point, axes: Sequence[tree.Axis | None] = ()
) -> np.ndarray:
    spans = member_spans(symbol, point, axes)
    shape = tuple(map(len, spans))
    places = (tuple(span[k] for span, k in zip(spans, p, strict=True)) for p in np.ndindex(shape))
    members = np.array([_floats(point.get(symbol, place)) for place in places])
    members = members.reshape(shape + point.lengths(symbol.form))
    return members.astype(int) if symbol.domain.integer else members


def member_spans(
    symbol: tree.Symbol, point: Point, axes: Sequence[tree.Axis | None] = ()
) -> list[range]:
    machine = Machine(point)
    return [
        machine.span(axis.first, axis.last) if axis else range(1, point.horizon + 1)
        for axis in axes or symbol.family
    ]


@dataclass(eq=False)
class Target:
    """An expression at a point, to which code is held. Each part is worked out once."""

    expr: tree.Expr
    point: Point
    over: Sequence[tree.Symbol] = ()

    @cached_property
    def _exact(self) -> Value:
        return _enclosure(self.expr, self.point, self.over)

    @cached_property
    def value(self) -> Any:
        return _floats(self._exact)

    @cached_property
    def _spread(self) -> Any:
        total = 0
        for spread in (_sensitivity, _cancellation):
            with contextlib.suppress(NoValue):
                total = total + spread(self.expr, self.point, self.over, self._exact)
        return total

    def allows(self, value: Any) -> bool:
        """Could `value` be the expression's value, computed in floats?"""
        expected, given = np.array(self.value), np.asarray(value)
        if given.shape != expected.shape or given.dtype.kind not in "biuf" or np.isnan(given).any():
            return False
        if not np.isfinite(expected).all():
            return bool(np.array_equal(given, expected))
        error = np.abs(given - expected)
        allowed = RELATIVE_TOLERANCE * np.abs(expected) + _widths(self._exact)
        return bool((error <= allowed).all() or (error <= allowed + self._spread).all())


def _sensitivity(expr: tree.Expr, point: Point, over: Sequence[tree.Symbol], exact: Value) -> Any:
    """How far the value moves when the inputs are rounded."""
    random, moves = Random(0), []
    for _ in range(2):
        nudged = _disturbed(point, lambda x: x * (1 + NUDGE * random.randint(-99, 99) / 50))
        moves.append(np.abs(_floats(_enclosure(expr, nudged, over) - exact)))
    return np.maximum(*moves)


def _cancellation(expr: tree.Expr, point: Point, over: Sequence[tree.Symbol], _: Value) -> Any:
    """How much is lost in the formula itself, when it is worked in fewer digits than a float's."""
    rounded = _disturbed(point, lambda x: enclose(x + x * NUDGE / 1000, ROUNDING_BITS))
    value = _values(Machine(rounded, Exact(ROUNDING_BITS)), expr, over)
    return np.minimum(_widths(value), 1e-9)


def _disturbed(point: Point, change: Any) -> Point:
    real = {
        variable: each(change, point.values[variable])
        for variable, symbol in point.symbols.items()
        if is_real(symbol)
    }
    return point.changed(real)


def _enclosure(expr: tree.Expr, point: Point, over: Sequence[tree.Symbol]) -> Value:
    for arithmetic in LADDER:
        machine = Machine(point, arithmetic)
        try:
            value = _values(machine, expr, over)
        except Imprecise:
            if arithmetic is LADDER[-1]:
                raise
            continue
        if machine.estimated or all(map(_is_sharp, entries(value))):
            return value
    return value


def _values(machine: Machine, expr: tree.Expr, over: Sequence[tree.Symbol]) -> Value:
    if not over:
        with np.errstate(all="raise"):
            try:
                return machine.value(expr)
            except ArithmeticError as error:
                raise Imprecise(str(error)) from error
    choices = listed(machine.point) if over[0] == OUTCOME else machine.choices(over[0])
    if choices is None:
        raise Undefined(f"{over[0].name} has no finite range")
    rest = [
        machine.under({variable_of(over[0]): x}, lambda e: _values(machine, e, over[1:]), expr)
        for x in choices
    ]
    return np.array(rest, object)


def _is_sharp(x: Value) -> bool:
    return not isinstance(x, Interval) or x.uncertainty < max(x.magnitude - 60, -400)


def _widths(value: Value) -> Any:
    def width(x: Value) -> float:
        return 2.0 ** min(x.uncertainty, 1000) if isinstance(x, Interval) else 0.0

    return np.array(each(width, value), float)


def _floats(value: Value) -> Any:
    def rounded(x: Value) -> float:
        try:
            return 0.0 if isinstance(x, Interval) and x.holds_zero else float(x)
        except OverflowError:
            return math.inf if x > 0 else -math.inf

    result = each(rounded, value)
    return result.astype(float) if isinstance(result, np.ndarray) else result
