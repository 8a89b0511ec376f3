"""The logistic loss with its gradient, Hessian and Newton step, in NumPy.

X is (m, n) with one example in each row, y is (m,) with labels 0 or 1, and theta is (n,).
"""

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid, sigmoid_derivative


def logistic_loss(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """A sum of terms that are never negative, so nothing cancels and nothing overflows."""
    z = X @ theta
    return y @ np.logaddexp(0, -z) + (1 - y) @ np.logaddexp(0, z)


def logistic_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    z = X @ theta
    errors = (1 - y) * sigmoid(z) - y * sigmoid(-z)  # h - y, still accurate when h rounds to 1
    return X.T @ errors


def logistic_hessian(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Scales the rows of X instead of building the m x m matrix S. The labels play no part."""
    s = sigmoid_derivative(X @ theta)
    return X.T @ (s[:, None] * X)


def newton_direction(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return np.linalg.solve(logistic_hessian(X, theta), -logistic_gradient(X, y, theta))


def newton_step(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The weights after one full step."""
    return theta + newton_direction(X, y, theta)
