"""Odds, log-odds and the sigmoid in NumPy. Every function works entry by entry on arrays."""

import numpy as np
from numpy.typing import ArrayLike


def odds(p: ArrayLike) -> np.ndarray:
    return np.divide(p, np.subtract(1, p))


def logit(p: ArrayLike) -> np.ndarray:
    return np.log(odds(p))


def sigmoid(z: ArrayLike) -> np.ndarray:
    """Never exponentiates a positive number, so it cannot overflow."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def sigmoid_derivative(z: ArrayLike) -> np.ndarray:
    """g(-z) keeps the digits that 1 - g(z) would round away."""
    return sigmoid(z) * sigmoid(np.negative(z))
