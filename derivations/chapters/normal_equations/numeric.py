"""Least squares with matrices, in NumPy. No inverse is ever formed: QR keeps more digits."""

import numpy as np


def matrix_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    errors = X @ theta - y
    return float(errors @ errors / 2)


def matrix_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return X.T @ (X @ theta - y)


def normal_equations(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The left side minus the right: zero exactly at a solution."""
    return X.T @ X @ theta - X.T @ y


def cost_hessian(X: np.ndarray) -> np.ndarray:
    return X.T @ X


def gram_semidefinite(X: np.ndarray, v: np.ndarray) -> float:
    """The curvature along v."""
    return float(np.sum((X @ v) ** 2))


def cost_expansion(X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    return matrix_cost(X, y, theta + v)


def global_minimum(X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    """The cost at any other weights, where theta solves the normal equations."""
    return matrix_cost(X, y, theta) + gram_semidefinite(X, v) / 2


def cost_convex(X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray, t: float) -> float:
    """The height of the chord above the graph."""
    chord = (1 - t) * matrix_cost(X, y, theta) + t * matrix_cost(X, y, theta + v)
    return chord - matrix_cost(X, y, theta + t * v)


def normal_solution(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """With X = QR and full column rank, the normal equations become R theta = Q^T y."""
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


def residual_orthogonal(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Zero, but for rounding."""
    return X.T @ (y - X @ normal_solution(X, y))


def projection_twice(X: np.ndarray) -> np.ndarray:
    """The columns of Q are perpendicular, of length 1, and span the column space."""
    Q, _ = np.linalg.qr(X)
    projection = Q @ Q.T
    return projection @ projection


def pythagoras(X: np.ndarray, y: np.ndarray) -> float:
    fit = X @ normal_solution(X, y)
    residual = y - fit
    return float(fit @ fit + residual @ residual)


def split_inverse_slip(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The fitted values, which need not be the targets."""
    return X @ normal_solution(X, y)


def gram_null_space(X: np.ndarray, v: np.ndarray) -> np.ndarray:
    return X.T @ (X @ v)


def flat_direction(X: np.ndarray, v: np.ndarray) -> np.ndarray:
    """What changing the weights by v does to the predictions."""
    return X @ v


def gradient_by_chain_rule(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    outer_gradient = X @ theta - y
    return X.T @ outer_gradient


def error_recursion(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, theta_star: np.ndarray, eta: float
) -> np.ndarray:
    return theta - eta * matrix_gradient(X, y, theta) - theta_star


def cross_term_slip(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """The true squared length of the residual."""
    return 2 * matrix_cost(X, y, theta)


def least_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The dot product of the residual with each column: all zero at the best weights."""
    return X.T @ (y - X @ theta)
