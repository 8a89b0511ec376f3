"""The notation in NumPy. A vector is a 1-D array, and `@` is the dot or matrix product."""

import numpy as np

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

STUDENTS = np.array([[1, hours] for hours in HOURS])
WEIGHTS = np.array([1, 2])


@checks("hypothesis", "dot-symmetry")
def prediction(theta: np.ndarray, x: np.ndarray) -> float:
    """A dot product. If the input starts with the constant 1, it takes in the intercept too."""
    return float(theta @ x)


@checks("three-predictions")
def predicted_marks() -> np.ndarray:
    """Each student's row, (1, hours), times the weights."""
    return STUDENTS @ WEIGHTS


@checks("squared-length")
def squared_length(r: np.ndarray) -> float:
    """The dot product of a vector with itself adds its squared entries."""
    return float(r @ r)


@checks("design-rows")
def predictions(xs: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Xθ, one number for each example. The inputs, stacked, are the design matrix already."""
    return xs @ theta


@checks("design-columns")
def feature_totals(xs: np.ndarray, r: np.ndarray) -> np.ndarray:
    """Xᵀr, one number for each feature: a sum over the examples."""
    return xs.T @ r


@checks("transpose-product")
def transposed_product_entry(X: np.ndarray, B: np.ndarray, i: int, k: int) -> float:
    """Multiply, transpose, and pick an entry. The page counts from 1, and NumPy from 0."""
    return float((X @ B).T[k - 1, i - 1])


@checks("absorb-bias")
def stacked_score(w: np.ndarray, b: float, x: np.ndarray) -> float:
    """Put the bias under the weights and a 1 under the input: one dot product does it all."""
    return float(np.append(w, b) @ np.append(x, 1))


@checks("gram-entry")
def products_of_columns(xs: np.ndarray) -> np.ndarray:
    """XᵀX holds the dot product of every pair of columns."""
    return xs.T @ xs


@checks("squared-predictions")
def sum_of_squared_predictions(xs: np.ndarray, theta: np.ndarray) -> float:
    """Predict for each example, square, and add."""
    return float(np.sum(predictions(xs, theta) ** 2))


@checks("regroup-slip")
def squared_prediction(theta: np.ndarray, x: np.ndarray) -> float:
    """The dot product is a number, and this is its square."""
    return prediction(theta, x) ** 2


@checks("outer-entry")
def outer_product(x: np.ndarray) -> np.ndarray:
    """A column times a row. `x @ x.T` would not do: a 1-D array is its own transpose."""
    return np.outer(x, x)


@checks("three-residual-sums")
def residual_totals() -> np.ndarray:
    """Marks minus predictions, summed against each column of the data."""
    return feature_totals(STUDENTS, MARKS - predicted_marks())
