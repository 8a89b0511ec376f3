"""The notation in NumPy. A vector is a 1-D array, and `@` is the dot or matrix product."""

import numpy as np


def hypothesis(theta: np.ndarray, x: np.ndarray) -> float:
    """The input starts with the constant feature, 1."""
    return float(theta @ x)


def dot_symmetry(theta: np.ndarray, x: np.ndarray) -> float:
    return float(theta @ x)


def squared_length(r: np.ndarray) -> float:
    return float(r @ r)


def design_rows(xs: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The inputs, stacked, are the design matrix already."""
    return xs @ theta


def design_columns(xs: np.ndarray, r: np.ndarray) -> np.ndarray:
    return xs.T @ r


def transpose_product(X: np.ndarray, B: np.ndarray, i: int, k: int) -> float:
    """The page counts from 1, and NumPy from 0."""
    return float((X @ B).T[k - 1, i - 1])


def absorb_bias(w: np.ndarray, b: float, x: np.ndarray) -> float:
    return float(np.append(w, b) @ np.append(x, 1))


def gram_entry(xs: np.ndarray) -> np.ndarray:
    return xs.T @ xs


def squared_predictions(xs: np.ndarray, theta: np.ndarray) -> float:
    return squared_length(design_rows(xs, theta))


def regroup_slip(theta: np.ndarray, x: np.ndarray) -> float:
    return float(theta @ x) ** 2


def outer_entry(x: np.ndarray) -> np.ndarray:
    """`x @ x.T` would be the dot product: a 1-D array is its own transpose."""
    return np.outer(x, x)
