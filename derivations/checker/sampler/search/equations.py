"""Solving equations: exactly in rationals, or within a box that is proved to hold a root."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from derivations.checker.sampler.evaluate.machine import Machine, Meter
from derivations.checker.sampler.evaluate.point import Point
from derivations.checker.sampler.evaluate.structure import Variable
from derivations.checker.sampler.numbers import matrices
from derivations.checker.sampler.numbers.arithmetic import (
    FLOATS,
    Arithmetic,
    each,
    entries,
    is_rational,
    plain,
)
from derivations.checker.sampler.numbers.duals import Dual, Value, split
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.sampler.numbers.intervals import Rational, around, centre, enclose
from derivations.checker.sampler.search.degrees import is_affine
from derivations.checker.sampler.search.requirements import FINE, Requirement

MOST_UNKNOWNS = 40
MOST_CURVED_UNKNOWNS = 12
NEWTON_STEPS = 25
BOX = Fraction(1, 2**140)


class System:
    """`left - right = gap` for the last equation, and `left = right` for those before it."""

    def __init__(
        self,
        point: Point,
        equations: Sequence[Requirement],
        variables: Sequence[Variable],
        meter: Meter,
        gap: Rational = 0,
    ) -> None:
        self.point, self.equations, self.variables = point, equations, variables
        self.meter, self.gap = meter, gap
        values = [point.values[variable] for variable in variables]
        self.shapes = [np.shape(value) for value in values]
        self.start = np.array([centre(x) for value in values for x in entries(value)], object)
        # A machine remembers the parts that have no unknown. With it: the work of its first use.
        self._machines: dict[tuple[Requirement, Arithmetic], tuple[Machine, int]] = {}
        self._slopes: dict[tuple[Arithmetic, int], np.ndarray] = {}

    def solutions(self) -> Iterator[Point]:
        if not 0 < len(self.start) <= MOST_UNKNOWNS:
            return
        try:
            found = False
            for flat in self._linear_steps():
                if self._is_root(flat):
                    found = True
                    yield self._point_at(flat)
            if not found and (vertex := self._vertex()) is not None:
                yield self._point_at(vertex)
            elif not found:
                yield from self._nonlinear()
        except (Undefined, Imprecise, ArithmeticError, np.linalg.LinAlgError):
            return

    def _unpack(self, flat: Value, arithmetic: Arithmetic) -> dict[Variable, Value]:
        values, offset = {}, 0
        for variable, shape in zip(self.variables, self.shapes, strict=True):
            cells = [flat[offset + k] for k in range(math.prod(shape))]
            values[variable] = arithmetic.stack(cells, shape) if shape else cells[0]
            offset += len(cells)
        return values

    def _point_at(self, flat: np.ndarray) -> Point:
        return self.point.changed(self._unpack(each(plain, flat), FINE))

    def _residual(self, flat: Value, arithmetic: Arithmetic, depth: int = 0) -> Value:
        unknowns, cells = self._unpack(flat, arithmetic), []
        for equation in self.equations:
            left, right = self._sides(equation, unknowns, arithmetic, depth)
            gap = arithmetic.convert(self.gap) if equation is self.equations[-1] else 0
            cells += [cell - gap for cell in entries(left - right)]
        return arithmetic.stack(cells, (len(cells),))

    def _sides(
        self,
        equation: Requirement,
        unknowns: dict[Variable, Value],
        arithmetic: Arithmetic,
        depth: int,
    ) -> tuple[Value, Value]:
        """Each use is charged like the first, so that work measures the formula, not the memory."""
        key = equation, arithmetic
        machine, work = equation.machine(self.point, self.meter, arithmetic), 0
        if key in self._machines:
            machine, work = self._machines[key]
        before = self.meter.spent
        machine.vary(unknowns)
        machine.depth = depth
        left, right = map(machine.value, equation.sides)
        spent = self.meter.spent - before
        self._machines.setdefault(key, (machine, spent >> depth))
        self.meter.charge(max((work << depth) - spent, 0))
        if machine.estimated and not self.point.estimated:
            raise Imprecise("an equation between estimates")
        return left, right

    def _jacobian(
        self, flat: np.ndarray, arithmetic: Arithmetic, columns: Sequence[int]
    ) -> np.ndarray:
        units, slopes = np.eye(len(flat), dtype=arithmetic.dtype), []
        for column in columns:
            if (slope := self._slopes.get((arithmetic, column))) is None:
                slope = split(self._residual(Dual(1, flat, units[column]), arithmetic, 1), 1)[1]
                if self._is_affine:
                    self._slopes[arithmetic, column] = slope
            slopes.append(slope)
        return np.column_stack(slopes)

    @cached_property
    def _is_affine(self) -> bool:
        """Then the slopes are the same everywhere."""
        unknowns = {variable[:2] for variable in self.variables}
        return all(is_affine(side, unknowns) for each in self.equations for side in each.sides)

    @cached_property
    def _first_residual(self) -> np.ndarray:
        return self._residual(self.start, FINE)

    def _is_root(self, flat: np.ndarray) -> bool:
        try:
            return all(x == 0 for x in self._residual(flat, FINE))
        except (Undefined, Imprecise):
            return False

    def _linear_steps(self) -> Iterator[np.ndarray]:
        """Newton's step, exactly: moving few entries, then each in proportion to its size."""
        try:
            residual = self._first_residual
            if not is_rational(residual):
                return
            jacobian = self._jacobian(self.start, FINE, range(len(self.start)))
        except (Undefined, Imprecise):
            return
        if not is_rational(jacobian):
            return
        self.meter.charge(4 * jacobian.size * len(jacobian))
        yield self.start - matrices.solve(FINE, jacobian, residual)
        if len(self.start) > 1:
            weighted = (jacobian * abs(self.start)).T
            yield self.start - weighted @ matrices.solve(FINE, jacobian @ weighted, residual)

    def _vertex(self) -> np.ndarray | None:
        """The root of a quadratic that only touches zero, as a squared length does.

        Newton's method crawls there, and no box can hold it; but the gradient is zero too.
        """
        everything = range(len(self.start))
        direction = np.arange(1, len(self.start) + 1).astype(object)
        try:
            if len(first := self._first_residual) > 1 or not is_rational(first):
                return None
            further = [self._residual(self.start + k * direction, FINE) for k in (1, 2, 3)]
            if not is_rational(along := np.array([first, *further])):
                return None
            if np.diff(along[:, 0], 3)[0] or len(self.start) > MOST_CURVED_UNKNOWNS:
                return None
            moves = (0, *np.eye(len(self.start), dtype=object))
            gradient, *moved = (self._jacobian(self.start + m, FINE, everything)[0] for m in moves)
            flat = self.start - matrices.solve(FINE, np.array(moved) - gradient, gradient)
        except (Undefined, Imprecise):
            return None
        return flat if self._is_root(flat) else None

    def _newton(self, flat: np.ndarray, columns: Sequence[int]) -> np.ndarray:
        residual = self._residual(flat, FLOATS)
        for _ in range(NEWTON_STEPS):
            step = np.zeros(len(flat))
            step[columns] = np.linalg.lstsq(self._jacobian(flat, FLOATS, columns), residual)[0]
            if np.abs(step).max() <= 1e-12 * (1 + np.abs(flat).max()):
                if np.abs(residual).max() > 1e-8:
                    break
                return flat - step
            for _ in range(12):
                try:
                    tried = self._residual(flat - step, FLOATS)
                    if np.linalg.norm(tried) < np.linalg.norm(residual) + 1e-14:
                        break
                except (Undefined, Imprecise, ArithmeticError):
                    pass
                step /= 3
            else:
                break
            flat, residual = flat - step, tried
        raise Imprecise("no root was found")

    def _nonlinear(self) -> Iterator[Point]:
        with np.errstate(under="ignore"):
            everything = list(range(len(self.start)))
            root = self._newton(self.start.astype(float), everything)
            jacobian = self._jacobian(root, FLOATS, everything)
            columns = _independent(jacobian)
            rows = _independent(jacobian[:, columns].T)
            flat = np.array([Fraction(x).limit_denominator(12) for x in root], object)
            if len(columns) < len(root) and columns:
                root = self._newton(
                    np.where(np.isin(everything, columns), root, flat.astype(float)), columns
                )
            flat[columns] = [Fraction(x).limit_denominator(10_000) for x in root[columns]]
            if self._is_root(flat):
                yield self._point_at(flat)
            elif columns:
                flat[columns] = [Fraction(x) for x in root[columns]]
                inverse = np.linalg.inv(self._jacobian(root, FLOATS, columns)[rows])
                point = self._point_at(self._box(flat, rows, columns, FINE.convert(inverse)))
                if len(rows) == len(jacobian) and not self.gap:  # else the rest may merely be tiny
                    for equation in self.equations:
                        equation.grant(point)
                yield point

    def _box(
        self, flat: np.ndarray, rows: list[int], columns: list[int], inverse: np.ndarray
    ) -> np.ndarray:
        """Krawczyk's test: a box that Newton's map sends into itself holds a root."""
        for _ in range(5):
            step = inverse @ self._residual(flat, FINE)[rows]
            flat[columns] = [centre(enclose(x, FINE.bits)) for x in flat[columns] - step]
        step = inverse @ self._residual(flat, FINE)[rows]
        radius = max(BOX, *(1000 * centre(abs(enclose(x, 64))) for x in step))
        spread = np.array([around(0, radius, FINE.bits)] * len(columns), object)
        box = flat.copy()
        box[columns] = flat[columns] + spread
        slopes = self._jacobian(box, FINE, columns)[rows]
        image = (np.eye(len(columns), dtype=object) - inverse @ slopes) @ spread - step
        if not all(spread[0].contains(enclose(x, FINE.bits)) for x in image):
            raise Imprecise("a root could not be confirmed")
        return box


def _independent(matrix: np.ndarray) -> list[int]:
    """As many independent columns as there are, the longest first."""
    rest, chosen = matrix.copy(), []
    while rest.size and (norms := np.linalg.norm(rest, axis=0)).max() > 1e-9 * np.abs(matrix).max():
        chosen.append(int(norms.argmax()))
        unit = rest[:, chosen[-1]] / norms.max()
        rest -= np.outer(unit, unit @ rest)
    return sorted(chosen)
