"""The eigenvalues of a matrix, from the largest down, in either arithmetic."""

from fractions import Fraction

import numpy as np
from mpmath import MPContext

from derivations.checker.sampler.numbers import matrices
from derivations.checker.sampler.numbers.arithmetic import Arithmetic, is_rational, plain, sign
from derivations.checker.sampler.numbers.duals import Dual, Value
from derivations.checker.sampler.numbers.errors import Imprecise, Unsettled
from derivations.checker.sampler.numbers.functions import apply
from derivations.checker.sampler.numbers.intervals import Interval, around, centre, enclose

NOT_REAL = "the eigenvalues of a matrix that is not symmetric"


def eigenvalues(arithmetic: Arithmetic, matrix: Value) -> Value:
    if type(matrix) is Dual:
        raise Imprecise("the derivative of an eigenvalue")
    if len(matrix) == 2:
        return _of_two_rows(arithmetic, matrix)
    if not arithmetic.bits:
        if not np.allclose(matrix, matrix.T, 1e-12, 0):
            raise Unsettled(NOT_REAL)
        return np.linalg.eigvalsh(matrix)[::-1]
    gaps = (matrix - matrix.T).flat
    if any(not gap.holds_zero if type(gap) is Interval else gap for gap in gaps):
        raise Unsettled(NOT_REAL)
    return _enclosed(arithmetic, matrix)


def _of_two_rows(arithmetic: Arithmetic, matrix: np.ndarray) -> np.ndarray:
    """These may be real without symmetry, and so show a claim that needs it to be false."""
    (a, b), (c, d) = matrix
    discriminant = arithmetic.whole_power(a - d, 2) + 4 * b * c
    if sign(discriminant) < 0:
        raise Unsettled(NOT_REAL)
    root, half = apply("sqrt", arithmetic, discriminant), arithmetic.reciprocal(2)
    return arithmetic.stack([(a + d + root) * half, (a + d - root) * half], (2,))


def _enclosed(arithmetic: Arithmetic, matrix: np.ndarray) -> np.ndarray:
    """By Weyl's and Ostrowski's bounds, from how nearly Q D Q^T is it, and Q is orthogonal."""
    digits, size = MPContext(), len(matrix)
    digits.prec = bits = arithmetic.bits
    middle = [[digits.make_mpf(enclose(x, bits).middle) for x in row] for row in matrix]
    found, vectors = digits.eigsy(digits.matrix(middle))
    values = np.array([Interval((x._mpf_,) * 2, bits) for x in found], object)
    basis = np.array([[Interval((x._mpf_,) * 2, bits) for x in row] for row in vectors.tolist()])

    def size_of(errors: np.ndarray) -> Value:
        return sum(abs(enclose(x, bits)) for x in errors.flat)

    radius = size_of(matrix - (basis * values) @ basis.T)
    radius += size_of(basis.T @ basis - np.eye(size, dtype=object)) * size_of(values)
    boxes = [around(value, radius, bits) for value in values[::-1]]
    if is_rational(matrix):
        _recognise(arithmetic, matrix, boxes)
    return np.array(boxes, object)


def _recognise(arithmetic: Arithmetic, matrix: np.ndarray, boxes: list[Value]) -> None:
    """Put in a simple fraction if it is an eigenvalue as many times as there are boxes at it."""
    size = len(matrix)
    for guess in {plain(Fraction(centre(box)).limit_denominator(10_000)) for box in boxes}:
        near = [k for k, x in enumerate(boxes) if type(x) is Interval and (x - guess).holds_zero]
        shifted = matrix - np.eye(size, dtype=object) * guess
        if near and len(matrices.eliminate(arithmetic, shifted, size).pivots) == size - len(near):
            for k in near:
                boxes[k] = guess
