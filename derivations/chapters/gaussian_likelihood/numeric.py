"""Densities and likelihoods in NumPy. Logs are added up: a long product would round to zero."""

from collections.abc import Callable

import numpy as np


def _log_density(noise: np.ndarray | float, sigma: np.ndarray | float) -> np.ndarray:
    return -((noise / sigma) ** 2) / 2 - np.log(sigma) - np.log(2 * np.pi) / 2


def _area(curve: Callable[[np.ndarray], np.ndarray], reach: float) -> float:
    """Gauss-Legendre quadrature on each side of zero, where the curve may have a corner."""
    nodes, weights = np.polynomial.legendre.leggauss(60)
    points = reach * (nodes + 1) / 2
    return float(reach / 2 * weights @ (curve(points) + curve(-points)))


def gaussian_integral() -> float:
    return _area(lambda u: np.exp(-(u**2)), reach=10)


def density_area(sigma: float) -> float:
    return _area(lambda noise: np.exp(_log_density(noise, sigma)), reach=10 * sigma)


def long_root_slip(sigma: float) -> float:
    """The true area under the mistaken curve."""
    bell = _area(lambda noise: np.exp(-((noise / sigma) ** 2) / 2), reach=10 * sigma)
    return float(bell / np.sqrt(2 * np.pi * sigma))


def target_density(theta: np.ndarray, x: np.ndarray, y: float, sigma: float) -> float:
    return float(np.exp(_log_density(y - theta @ x, sigma)))


def gaussian_log_likelihood(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float
) -> float:
    return float(np.sum(_log_density(ys - xs @ theta, sigma)))


def likelihood_to_cost(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float) -> float:
    """The likelihood, which the weights are chosen to maximise."""
    return gaussian_likelihood_product(theta, xs, ys, sigma)


def sign_flip(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float) -> np.ndarray:
    """Uphill on the log-likelihood: residual times input."""
    return xs.T @ (ys - xs @ theta) / sigma**2


def variance_form(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float) -> float:
    residuals, variance = ys - xs @ theta, sigma**2
    return float(-(len(ys) * np.log(2 * np.pi * variance) + residuals @ residuals / variance) / 2)


def variance_estimate(R: float, m: int) -> float:
    return R / m


def variance_maximum(v: float, R: float, m: int) -> float:
    """The log-likelihood of the variance v, less that of the best variance."""
    ratio = variance_estimate(R, m) / v
    return float(m / 2 * (np.log(ratio) - ratio + 1))


def laplace_log_likelihood(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, b: float) -> float:
    return float(np.sum(-np.abs(ys - xs @ theta) / b - np.log(2 * b)))


def laplace_to_cost(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, b: float) -> float:
    """What the weights are chosen to maximise."""
    return laplace_log_likelihood(theta, xs, ys, b)


def laplace_area(b: float) -> float:
    return _area(lambda noise: np.exp(-np.abs(noise) / b) / (2 * b), reach=40 * b)


def weighted_log_likelihood(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, ss: np.ndarray
) -> float:
    """`ss` holds a standard deviation for each example."""
    return float(np.sum(_log_density(ys - xs @ theta, ss)))


def constant_factor_slip(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float) -> float:
    """The true likelihood."""
    return gaussian_likelihood_product(theta, xs, ys, sigma)


def gaussian_likelihood_product(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float
) -> float:
    return float(np.exp(gaussian_log_likelihood(theta, xs, ys, sigma)))
