"""Ridge regression in NumPy. X is (m, n), y is (m,), theta is (n,), and lam is positive."""

import numpy as np


def ridge_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    return X.T @ (X @ theta - y) + lam * theta


def ridge_solution(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Through the singular values of X, since forming X^T X squares its condition number."""
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (d / (d**2 + lam) * (U.T @ y))


def _cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    residual = X @ theta - y
    return (residual @ residual + lam * theta @ theta) / 2


def _log_gaussian(values: np.ndarray, deviation: float) -> float:
    return np.sum(-0.5 * (values / deviation) ** 2 - np.log(np.sqrt(2 * np.pi) * deviation))


def log_prior(theta: np.ndarray, tau: float) -> float:
    return _log_gaussian(theta, tau)


def log_posterior(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, sigma: float, tau: float
) -> float:
    """Up to the constant that would make the posterior integrate to 1."""
    return _log_gaussian(y - X @ theta, sigma) + log_prior(theta, tau)


def ridge_is_map(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, sigma: float, tau: float
) -> float:
    """The likelihood times the prior."""
    return np.exp(log_posterior(X, y, theta, sigma, tau))


def ridge_positive_definite(X: np.ndarray, v: np.ndarray, lam: float) -> float:
    return np.sum((X @ v) ** 2) + lam * v @ v


def ridge_excess(X: np.ndarray, y: np.ndarray, v: np.ndarray, lam: float) -> float:
    best = ridge_solution(X, y, lam)
    return _cost(X, y, best + v, lam) - _cost(X, y, best, lam)


def ridge_shrinkage(x: np.ndarray, y: np.ndarray, lam: float) -> float:
    return ridge_solution(x[:, None], y, lam)[0]


def ridge_mean_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    return (np.mean((X @ theta - y) ** 2) + lam * theta @ theta) / 2


def weight_decay(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, eta: float
) -> np.ndarray:
    return theta - eta * ridge_gradient(X, y, theta, lam)


def ridge_ball(theta: np.ndarray) -> float:
    return theta @ theta


def half_a_penalty(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """The true gradient."""
    return ridge_gradient(X, y, theta, lam)


def penalty_gradient(theta: np.ndarray, lam: float) -> np.ndarray:
    return lam * theta
