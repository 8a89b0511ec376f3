"""Softmax regression in NumPy.

Scores z have their classes on the last axis. X is (m, n), Theta is (n, K), and Y is (m, K) with
rows that sum to 1.
"""

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid


def _log_softmax(z: np.ndarray) -> np.ndarray:
    shifted = z - z.max(axis=-1, keepdims=True)
    return shifted - np.logaddexp.reduce(shifted, axis=-1, keepdims=True)


def softmax_probabilities(z: np.ndarray) -> np.ndarray:
    """Subtracting the largest score changes nothing, and rules out overflow."""
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def softmax_loss(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray) -> float:
    return -np.sum(Y * _log_softmax(X @ Theta))


def softmax_gradient(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray) -> np.ndarray:
    log_P = _log_softmax(X @ Theta)
    errors = (1 - Y) * np.exp(log_P) + Y * np.expm1(log_P)  # P - Y, accurate when P rounds to 1
    return X.T @ errors


def softmax_total(z: np.ndarray) -> float:
    return softmax_probabilities(z).sum()


def softmax_log_odds(z: np.ndarray) -> np.ndarray:
    """Of each class against each other class."""
    log_p = _log_softmax(z)
    return np.subtract.outer(log_p, log_p)


def two_class_softmax(u: np.ndarray, w: np.ndarray, x: np.ndarray) -> np.ndarray:
    return sigmoid((u - w) @ x)


def log_sum_exp_slope(z: np.ndarray) -> np.ndarray:
    return softmax_probabilities(z)


def softmax_jacobian(z: np.ndarray) -> np.ndarray:
    p = softmax_probabilities(z)
    return np.diag(p) - np.outer(p, p)


def softmax_example_loss(z: np.ndarray, y: np.ndarray) -> float:
    return -y @ _log_softmax(z)


def softmax_example_slope(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return softmax_probabilities(z) - y


def softmax_curvature(z: np.ndarray, v: np.ndarray) -> float:
    p = softmax_probabilities(z)
    return p @ (v - p @ v) ** 2


def softmax_partial(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray, j: int, k: int) -> float:
    """For feature j and class k, both counted from 1."""
    return softmax_gradient(X, Y, Theta)[j - 1, k - 1]


def log_sum_exp_lower(z: np.ndarray) -> float:
    return np.logaddexp.reduce(z)


def log_sum_exp_upper(z: np.ndarray) -> float:
    return np.logaddexp.reduce(z)


def softmax_gradient_rows(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray) -> np.ndarray:
    return softmax_gradient(X, Y, Theta).sum(axis=1)


def softmax_own_slope(z: np.ndarray) -> np.ndarray:
    return np.diag(softmax_jacobian(z))


def constant_total(z: np.ndarray) -> np.ndarray:
    """The true slopes."""
    return softmax_own_slope(z)
