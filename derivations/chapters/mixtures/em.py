"""The EM algorithm, put together from the chapter's checked functions. X has a row for each
example, and R a row for each example and a column for each component.
"""

from typing import NamedTuple

import numpy as np

from derivations.chapters.mixtures.numeric import (
    mixture_log_likelihood,
    responsibilities,
    weighted_covariance,
    weighted_mean,
)


class Mixture(NamedTuple):
    """Each component's share, mean and covariance, stacked on axis 0."""

    shares: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


def log_likelihood(X: np.ndarray, mixture: Mixture) -> float:
    """Added over the examples, not averaged."""
    return mixture_log_likelihood(X, *mixture)


def e_step(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    return responsibilities(X, *mixture)


def m_step(X: np.ndarray, R: np.ndarray, floor: float = 0.0) -> Mixture:
    """The floor is added to every variance, to keep a component from collapsing on one example."""
    if not R.any(axis=0).all():
        raise ValueError("a component is responsible for no example: start it nearer the data")
    means = np.array([weighted_mean(X, r) for r in R.T])
    covariances = np.array([weighted_covariance(X, r) for r in R.T])
    return Mixture(R.mean(axis=0), means, covariances + floor * np.eye(X.shape[1]))


def fit(X: np.ndarray, start: Mixture, rounds: int, floor: float = 0.0) -> list[Mixture]:
    """The start, and the mixture after each round of EM."""
    path = [start]
    for _ in range(rounds):
        path.append(m_step(X, e_step(X, path[-1]), floor))
    return path
