"""Three distributions and their one gradient, in NumPy. `xs` has a row for each example."""

from math import lgamma
from typing import Protocol

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid


class LogNormaliser(Protocol):
    def gradient(self, z: float) -> float:
        """The mean of the target at this score."""


def _probabilities(z: float, u: np.ndarray, w: np.ndarray) -> np.ndarray:
    exponents = u * z + w
    return np.exp(exponents - np.logaddexp.reduce(exponents))


def gaussian_family(y: float, z: float) -> float:
    return np.exp(-0.5 * (y - z) ** 2) / np.sqrt(2 * np.pi)


def bernoulli_family(y: float, z: float) -> np.ndarray:
    return sigmoid(z if y else -z)


def poisson_family(k: int, z: float) -> float:
    """In logarithms, since the power and the factorial overflow long before their quotient."""
    return np.exp(k * z - np.exp(z) - lgamma(k + 1))


def gaussian_mean(z: float) -> float:
    return z


def bernoulli_mean(z: float) -> np.ndarray:
    return sigmoid(z)


def poisson_mean(z: float) -> float:
    return np.exp(z)


def family_total(z: float, u: np.ndarray, w: np.ndarray) -> float:
    return _probabilities(z, u, w).sum()


def family_mean(z: float, u: np.ndarray, w: np.ndarray) -> float:
    return _probabilities(z, u, w) @ u


def family_gradient(
    a: LogNormaliser, theta: np.ndarray, xs: np.ndarray, ys: np.ndarray
) -> np.ndarray:
    predictions = np.array([a.gradient(score) for score in xs @ theta])
    return xs.T @ (ys - predictions)


def steep_positive(z: float) -> np.ndarray:
    return sigmoid(np.inf * z)


def steep_negative(z: float) -> np.ndarray:
    return sigmoid(np.inf * z)


def steep_gradient(theta: np.ndarray, x: np.ndarray, y: float, t: float) -> np.ndarray:
    return (y - sigmoid(t * theta @ x)) * x


def family_variance(z: float, u: np.ndarray, w: np.ndarray) -> float:
    return _probabilities(z, u, w) @ (u - family_mean(z, u, w)) ** 2


def perceptron_correction(theta: np.ndarray, x: np.ndarray, eta: float) -> float:
    """The score of a missed yes, after the update."""
    return (theta + eta * x) @ x


def poisson_gradient(theta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    return (y - poisson_mean(theta @ x)) * x


def poisson_without_chain_rule(theta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    """The true gradient."""
    return poisson_gradient(theta, x, y)
