"""Gaussian elimination in either arithmetic."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from derivations.checker.sampler.numbers.arithmetic import RATIONALS, Arithmetic, each, sign
from derivations.checker.sampler.numbers.duals import Dual, Value, bilinear, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined
from derivations.checker.sampler.numbers.intervals import Interval


class Reduced(NamedTuple):
    rows: np.ndarray  # in reduced echelon form
    pivots: list[int]  # the column of each row that is not zero
    determinant: Value  # if there is a pivot in every row


def product(left: Value, right: Value) -> Value:
    return bilinear(dot, left, right)


def dot(left: np.ndarray, right: np.ndarray) -> Value:
    """Fractions are slow, so they are multiplied as whole numbers over one denominator."""
    if not (left.dtype.hasobject and right.dtype.hasobject):
        return left.dot(right)
    ones, others = left.ravel().tolist(), right.ravel().tolist()
    kinds = {*map(type, ones), *map(type, others)}
    if Fraction not in kinds or not kinds.issubset(RATIONALS):
        return left.dot(right)
    (first, below_first), (second, below_second) = _cleared(ones), _cleared(others)
    below, tops = (
        below_first * below_second,
        first.reshape(left.shape).dot(second.reshape(right.shape)),
    )
    return each(lambda top: Fraction(top, below) if top else 0, tops)


def _cleared(numbers: list[Value]) -> tuple[np.ndarray, int]:
    ratios = [number.as_integer_ratio() for number in numbers]
    below = math.lcm(*[bottom for _, bottom in ratios])
    return np.array([top * (below // bottom) for top, bottom in ratios], object), below


def _weight(entry: Value) -> float:
    if type(entry) is Interval:
        return -np.inf if entry.holds_zero else entry.magnitude
    if isinstance(entry, float):
        return np.log2(abs(entry)) if entry else -np.inf
    return 0 if entry else -np.inf


def _is_zero(entry: Value) -> bool:
    return type(entry) in RATIONALS and not entry


def eliminate(arithmetic: Arithmetic, matrix: np.ndarray, width: int) -> Reduced:
    """Pivots are taken from the first `width` columns."""
    rows, determinant = matrix.copy(), 1
    pivots: list[int] = []
    for column in range(width):
        top = len(pivots)
        if top == len(rows):
            break
        best = max(range(top, len(rows)), key=lambda row: _weight(rows[row, column]))
        if not arithmetic.bits and abs(rows[best, column]) < 1e-6 * abs(matrix[:, column]).max():
            raise Imprecise("a matrix is nearly singular")
        if not sign(rows[best, column]) and not any(map(sign, rows[top:, column])):
            continue
        if best != top:
            rows[[top, best]] = rows[[best, top]]
            determinant = -determinant
        determinant = determinant * rows[top, column]
        rows[top] = rows[top] * arithmetic.reciprocal(rows[top, column])
        live = [k for k, x in enumerate(rows[top]) if k != column and not _is_zero(x)]
        for row in range(len(rows)):
            if row != top:
                if not _is_zero(rows[row, column]):
                    rows[row, live] = rows[row, live] - rows[top, live] * rows[row, column]
                rows[row, column] = 0
        rows[top, column] = 1
        pivots.append(column)
    return Reduced(rows, pivots, determinant)


def inverse(arithmetic: Arithmetic, matrix: Value) -> Value:
    if type(matrix) is Dual:
        result = inverse(arithmetic, matrix.value)
        return Dual(matrix.tag, result, -product(product(result, matrix.slope), result))
    size = len(matrix)
    beside = np.hstack([matrix, np.eye(size, dtype=arithmetic.dtype)])
    reduced = eliminate(arithmetic, beside, size)
    if len(reduced.pivots) < size:
        raise Undefined("the inverse of a singular matrix")
    return reduced.rows[:, size:]


def determinant(arithmetic: Arithmetic, matrix: Value) -> Value:
    size = len(primal(matrix))
    if type(matrix) is Dual:  # linear in each row, which holds at singular matrices too
        slope = 0
        for varied in range(size):
            rows = [(matrix.slope if row == varied else matrix.value)[row] for row in range(size)]
            slope = slope + determinant(arithmetic, arithmetic.stack(rows, (size, size)))
        return Dual(matrix.tag, determinant(arithmetic, matrix.value), slope)
    reduced = eliminate(arithmetic, matrix, size)
    return reduced.determinant if len(reduced.pivots) == size else 0


def solve(arithmetic: Arithmetic, matrix: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A solution with as many zeros as possible, if there is any solution."""
    width = matrix.shape[1]
    reduced = eliminate(arithmetic, np.column_stack([matrix, target]), width)
    solution = np.zeros(width, arithmetic.dtype)
    solution[reduced.pivots] = reduced.rows[: len(reduced.pivots), width]
    return solution


def is_positive(arithmetic: Arithmetic, matrix: np.ndarray, strictly: bool) -> bool:
    """Of a symmetric matrix, by Schur complements."""
    while len(matrix):
        pivot = sign(matrix[0, 0])
        if pivot < 0 or (pivot == 0 and (strictly or any(map(sign, matrix[0])))):
            return False
        scale = arithmetic.reciprocal(matrix[0, 0]) if pivot else 0
        matrix = matrix[1:, 1:] - np.outer(matrix[1:, 0], matrix[0, 1:]) * scale
    return True
