"""Gaussian mixtures and EM, in NumPy. There are m examples, n features and K components. The
inputs X are (m, n), the shares phi (K,), the means (K, n), the covariances (K, n, n), and the
responsibilities (m, K).
"""

from typing import NamedTuple

import numpy as np


class Mixture(NamedTuple):
    """Each component's share, mean and covariance."""

    shares: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


def _log_joint(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    """The logarithm of share times density, for each example and component. A Cholesky factor
    gives both the determinant and the distances, with no inverse.
    """
    factors = np.linalg.cholesky(mixture.covariances)
    whitened = np.linalg.solve(factors, X.T - mixture.means[:, :, None])
    log_determinants = 2 * np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
    exponents = (whitened**2).sum(axis=1).T + log_determinants + X.shape[1] * np.log(2 * np.pi)
    return np.log(mixture.shares) - exponents / 2


def log_likelihood(X: np.ndarray, mixture: Mixture) -> float:
    """The logarithm of the mixture's density, added over the examples."""
    return np.logaddexp.reduce(_log_joint(X, mixture), axis=1).sum()


def e_step(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    """The responsibilities, by Bayes' rule. In logarithms, a far example does not give 0 / 0."""
    joint = _log_joint(X, mixture)
    return np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))


def m_step(X: np.ndarray, responsibilities: np.ndarray, floor: float = 0.0) -> Mixture:
    """Each component's weighted count, mean and covariance. The floor is added to every variance,
    to keep a component from collapsing on one example.
    """
    counts = responsibilities.sum(axis=0)
    if not counts.all():
        raise ValueError("a component is responsible for no example: start it nearer the data")
    weights = (responsibilities / counts).T
    means = weights @ X
    deviations = X - means[:, None]
    covariances = (weights[:, :, None] * deviations).mT @ deviations
    return Mixture(counts / len(X), means, covariances + floor * np.eye(X.shape[1]))


def fit(X: np.ndarray, start: Mixture, rounds: int, floor: float = 0.0) -> list[Mixture]:
    """The start, and the mixture after each round of EM."""
    path = [start]
    for _ in range(rounds):
        path.append(m_step(X, e_step(X, path[-1]), floor))
    return path
