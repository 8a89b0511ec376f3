"""Softmax regression in NumPy.

Scores z have their classes on the last axis. X is (m, n), Theta is (n, K), and Y is (m, K) with
rows that sum to 1.
"""

import numpy as np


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
    return X.T @ (softmax_probabilities(X @ Theta) - Y)
