"""The eigenvalues of a matrix, from the largest down, and its root, in either arithmetic."""

from fractions import Fraction

import numpy as np
from mpmath import MPContext

from derivations.checker.sampler.numbers import matrices
from derivations.checker.sampler.numbers.arithmetic import Arithmetic, is_rational, plain, sign
from derivations.checker.sampler.numbers.duals import Dual, Value
from derivations.checker.sampler.numbers.errors import Imprecise, Undefined, Unsettled
from derivations.checker.sampler.numbers.functions import apply
from derivations.checker.sampler.numbers.intervals import Interval, around, centre, enclose

NOT_REAL = "the eigenvalues of a matrix that is not symmetric"


def eigenvalues(arithmetic: Arithmetic, matrix: Value) -> Value:
    if type(matrix) is Dual:
        raise Imprecise("the derivative of an eigenvalue")
    if len(matrix) == 2:
        return _of_two_rows(arithmetic, matrix)
    if not _is_symmetric(arithmetic, matrix):
        raise Unsettled(NOT_REAL)
    return _enclosed(arithmetic, matrix) if arithmetic.bits else np.linalg.eigvalsh(matrix)[::-1]


def root(arithmetic: Arithmetic, matrix: Value) -> Value:
    """The roots of two semidefinite matrices differ by at most the root of their difference."""
    if type(matrix) is Dual:
        raise Imprecise("the derivative of the root of a matrix")
    if not _is_symmetric(arithmetic, matrix):
        raise Undefined("the root of a matrix that is not symmetric")
    if not arithmetic.bits:
        values, basis = np.linalg.eigh(matrix)
        if values[0] <= 0:
            raise Imprecise("the root of a matrix that may not be semidefinite")
        return (basis * np.sqrt(values)) @ basis.T
    if not matrices.is_positive(arithmetic, matrix, False):
        raise Undefined("the root of a matrix that is not semidefinite")
    bits, (values, basis) = arithmetic.bits, _decomposed(arithmetic, matrix)
    roots = np.array([apply("sqrt", arithmetic, abs(value)) for value in values], object)
    near = (basis * roots) @ basis.T
    radius = apply("sqrt", arithmetic, _size_of(matrix - near @ near, bits))
    return near + around(0, radius, bits)


def _is_symmetric(arithmetic: Arithmetic, matrix: np.ndarray) -> bool:
    if not arithmetic.bits:
        return np.allclose(matrix, matrix.T, 1e-12, 0)
    gaps = (matrix - matrix.T).flat
    return all(gap.holds_zero if type(gap) is Interval else not gap for gap in gaps)


def _of_two_rows(arithmetic: Arithmetic, matrix: np.ndarray) -> np.ndarray:
    """These may be real without symmetry, and so show a claim that needs it to be false."""
    (a, b), (c, d) = matrix
    discriminant = arithmetic.whole_power(a - d, 2) + 4 * b * c
    if sign(discriminant) < 0:
        raise Unsettled(NOT_REAL)
    gap, half = apply("sqrt", arithmetic, discriminant), arithmetic.reciprocal(2)
    return arithmetic.stack([(a + d + gap) * half, (a + d - gap) * half], (2,))


def _decomposed(arithmetic: Arithmetic, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """D and Q, exact numbers such that it is nearly Q D Q^T."""
    digits = MPContext()
    digits.prec = bits = arithmetic.bits
    middle = [[digits.make_mpf(enclose(x, bits).middle) for x in row] for row in matrix]
    found, vectors = digits.eigsy(digits.matrix(middle))
    values = np.array([Interval((x._mpf_,) * 2, bits) for x in found], object)
    basis = np.array([[Interval((x._mpf_,) * 2, bits) for x in row] for row in vectors.tolist()])
    return values, basis


def _size_of(errors: np.ndarray, bits: int) -> Value:
    return sum(abs(enclose(x, bits)) for x in errors.flat)


def _enclosed(arithmetic: Arithmetic, matrix: np.ndarray) -> np.ndarray:
    """By Weyl's and Ostrowski's bounds, from how nearly Q D Q^T is it, and Q is orthogonal."""
    bits, (values, basis) = arithmetic.bits, _decomposed(arithmetic, matrix)
    skew = basis.T @ basis - np.eye(len(matrix), dtype=object)
    radius = _size_of(matrix - (basis * values) @ basis.T, bits)
    radius += _size_of(skew, bits) * _size_of(values, bits)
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
