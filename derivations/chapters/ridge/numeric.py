"""Ridge regression in NumPy. X is (m, n), y is (m,), theta is (n,), and lam is positive."""

import numpy as np


def ridge_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    return X.T @ (X @ theta - y) + lam * theta


def ridge_solution(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Through the singular values of X, since forming X^T X squares its condition number."""
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (d / (d**2 + lam) * (U.T @ y))
