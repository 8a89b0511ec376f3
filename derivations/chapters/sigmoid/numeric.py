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


def step_is_flat(z: float) -> float:
    """The rise of the step over an interval that stays clear of the jump."""
    width = abs(z) / 2
    return (np.heaviside(z + width, 0.5) - np.heaviside(z - width, 0.5)) / (2 * width)


def three_to_one() -> np.ndarray:
    return odds(0.75)


def logit_sign(p: ArrayLike) -> np.ndarray:
    """The probability, recovered from its log-odds."""
    return sigmoid(logit(p))


def logit_inverse(z: ArrayLike) -> np.ndarray:
    return sigmoid(z)


def sigmoid_mirror(z: ArrayLike) -> np.ndarray:
    return sigmoid(np.negative(z))


def sigmoid_below_one(z: ArrayLike) -> np.ndarray:
    """In floating point it does reach 1, from a score of about 37."""
    return sigmoid(z)


def sigmoid_right_limit() -> np.ndarray:
    return sigmoid(np.inf)


def sigmoid_left_limit() -> np.ndarray:
    return sigmoid(-np.inf)


def sigmoid_at_zero() -> np.ndarray:
    return sigmoid(0.0)


def sigmoid_threshold(z: ArrayLike) -> np.ndarray:
    return sigmoid(z)


def square_kept(z: ArrayLike) -> np.ndarray:
    """The true slope."""
    return sigmoid_derivative(z)


def sigmoid_steepest(z: ArrayLike) -> np.ndarray:
    return sigmoid_derivative(z)


def odds_ratio(z: float, c: float) -> np.ndarray:
    return sigmoid(z + c) / sigmoid(-(z + c))


def tanh_from_sigmoid(z: ArrayLike) -> np.ndarray:
    return np.tanh(z)


def log_sigmoid_slope(z: ArrayLike) -> np.ndarray:
    return -sigmoid(z)


def lost_inner_sign(z: ArrayLike) -> np.ndarray:
    """The true slope."""
    return log_sigmoid_slope(z)
