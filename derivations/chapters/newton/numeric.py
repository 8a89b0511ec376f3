"""The logistic loss with its gradient, Hessian and Newton step, in NumPy.

X is (m, n) with one example in each row, y is (m,) with labels 0 or 1, and theta is (n,).
"""

import numpy as np

from derivations.chapters.logistic_regression.numeric import softplus
from derivations.chapters.sigmoid.numeric import sigmoid, sigmoid_derivative


def logistic_loss(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """A sum of terms that are never negative, so nothing cancels and nothing overflows."""
    z = X @ theta
    return y @ softplus(-z) + (1 - y) @ softplus(z)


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


def logistic_partial(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return logistic_gradient(X, y, theta)


def logistic_second_partial(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return logistic_hessian(X, theta)


def logistic_curvature(X: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    """Needs no Hessian: two products with X are enough."""
    return sigmoid_derivative(X @ theta) @ (X @ v) ** 2


def softplus_tangent(a: float, b: float) -> float:
    """How far the softplus at b lies above its tangent at a."""
    return softplus(b) - softplus(a) - sigmoid(a) * (b - a)


def logistic_tangent(X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    tangent = logistic_loss(X, y, theta) + logistic_gradient(X, y, theta) @ v
    return logistic_loss(X, y, theta + v) - tangent


def reweighted_least_squares(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The Newton step again, as ordinary least squares on rescaled rows."""
    z = X @ theta
    s = sigmoid_derivative(z)
    working_targets = z + (y * sigmoid(-z) - (1 - y) * sigmoid(z)) / s
    scale = np.sqrt(s)
    return np.linalg.lstsq(scale[:, None] * X, scale * working_targets)[0]


def weighted_fit_gradient(X: np.ndarray, s: np.ndarray, r: np.ndarray, v: np.ndarray) -> np.ndarray:
    return X.T @ (s * (X @ v - r))


def separable_descent(X: np.ndarray, y: np.ndarray, theta: np.ndarray, u: np.ndarray) -> float:
    return logistic_loss(X, y, theta + u)


def separable_limit(gamma: float) -> np.ndarray:
    return softplus(-np.inf * gamma)


def squared_sigmoid_slope(a: float) -> np.ndarray:
    return sigmoid(a) * sigmoid_derivative(a)


def squared_sigmoid_curvature(a: float) -> np.ndarray:
    return squared_sigmoid_slope(a) * (2 - 3 * sigmoid(a))


def squared_sigmoid_not_convex() -> np.ndarray:
    return squared_sigmoid_curvature(np.log(3))


def logistic_curvature_bound(X: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    return logistic_curvature(X, theta, v)


def newton_overshoot(a: float) -> float:
    """One step on two examples with the same input and opposite labels."""
    return newton_step(np.ones((2, 1)), np.array([0.0, 1.0]), np.array([a]))[0]


def label_in_hessian(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The true Hessian."""
    return logistic_hessian(X, theta)


def error_slope(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """A row for each example, and a column for each weight."""
    return sigmoid_derivative(X @ theta)[:, None] * X
