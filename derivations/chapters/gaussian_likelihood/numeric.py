"""Densities and likelihoods in NumPy. Logs are added up: a long product would round to zero."""

from collections.abc import Callable

import numpy as np

from derivations.chapters.smooth import Smooth
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _log_density(noise: np.ndarray | float, sigma: np.ndarray | float) -> np.ndarray:
    """The logarithm of the bell: a constant, less half the squared noise in units of sigma."""
    return -((noise / sigma) ** 2) / 2 - np.log(sigma) - np.log(2 * np.pi) / 2


def _area(curve: Callable[[np.ndarray], np.ndarray], reach: float) -> float:
    """Gauss-Legendre quadrature on each side of zero, where the curve may have a corner."""
    nodes, weights = np.polynomial.legendre.leggauss(60)
    points = reach * (nodes + 1) / 2
    return float(reach / 2 * weights @ (curve(points) + curve(-points)))


def _students_residuals(slope: float, intercept: float) -> np.ndarray:
    """Each student's mark, less what the line predicts."""
    return np.array(MARKS) - slope * np.array(HOURS) - intercept


@checks("gaussian-integral")
def gaussian_integral() -> float:
    """The area under exp(-u^2). Beyond 10 the curve is too low to count."""
    return _area(lambda u: np.exp(-(u**2)), reach=10)


@checks("density-area")
def gaussian_area(sigma: float) -> float:
    """The area under the density, out to ten standard deviations on each side."""
    return _area(lambda noise: np.exp(_log_density(noise, sigma)), reach=10 * sigma)


@checks("long-root-slip")
def area_with_long_root(sigma: float) -> float:
    """The area under the mistaken curve, whose square root covers sigma as well."""
    bell = _area(lambda noise: np.exp(-((noise / sigma) ** 2) / 2), reach=10 * sigma)
    return float(bell / np.sqrt(2 * np.pi * sigma))


@checks("hand-likelihood")
def students_likelihood(sigma: float) -> float:
    """Multiply the heights of the bell at the three residuals of the least-squares line."""
    return float(np.exp(np.sum(_log_density(_students_residuals(2, 1), sigma))))


@checks("hand-likelihood-ratio")
def best_over_guess(sigma: float) -> float:
    """The likelihood of the least-squares line, over that of three marks for each hour."""
    best, guess = _students_residuals(2, 1), _students_residuals(3, 0)
    return float(np.exp(np.sum(_log_density(best, sigma) - _log_density(guess, sigma))))


@checks("shifted-density")
def density_from_distribution(F: Smooth, theta: np.ndarray, x: np.ndarray, y: float) -> float:
    """The slope of the noise's distribution function at the residual."""
    return float(F.gradient(y - theta @ x))


@checks("target-density")
def target_density(theta: np.ndarray, x: np.ndarray, y: float, sigma: float) -> float:
    """The height of the bell at the target's distance from the prediction."""
    return float(np.exp(_log_density(y - theta @ x, sigma)))


@checks("gaussian-log-likelihood", "variance-form")
def gaussian_log_likelihood(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float
) -> float:
    """Add up the logarithm of the density of each residual."""
    return float(np.sum(_log_density(ys - xs @ theta, sigma)))


@checks("likelihood-to-cost", "constant-factor-slip", "gaussian-likelihood-product")
def gaussian_likelihood(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float) -> float:
    """The product of the densities of the residuals: add their logs, and exponentiate."""
    return float(np.exp(gaussian_log_likelihood(theta, xs, ys, sigma)))


@checks("sign-flip")
def log_likelihood_gradient(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float
) -> np.ndarray:
    """Uphill on the log-likelihood: residual times input, over the variance."""
    return xs.T @ (ys - xs @ theta) / sigma**2


@checks("hand-variance")
def students_derivative_by_variance(sigma: float) -> float:
    """A student whose squared residual is above the variance pulls it up, and one below pulls it
    down.
    """
    return float(np.sum(_students_residuals(2, 1) ** 2 - sigma**2) / (2 * sigma**4))


@checks("variance-estimate")
def derivative_by_variance(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float
) -> float:
    """Each example pulls the variance towards its own squared residual.

    The pulls cancel at the mean.
    """
    return float(np.sum((ys - xs @ theta) ** 2 - sigma**2) / (2 * sigma**4))


@checks("log-below-tangent-at-one")
def logarithm(u: float) -> float:
    """The natural logarithm, whose tangent at 1 is u - 1."""
    return float(np.log(u))


@checks("variance-maximum")
def shortfall_from_best_variance(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigma: float
) -> float:
    """The log-likelihood at sigma, less that at the root mean squared residual."""
    residuals = ys - xs @ theta
    best = np.sqrt(np.mean(residuals**2))
    return float(np.sum(_log_density(residuals, sigma) - _log_density(residuals, best)))


@checks("laplace-log-likelihood", "laplace-to-cost")
def laplace_log_likelihood(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, s: float) -> float:
    """Each example gives a constant, less its absolute residual in units of the scale."""
    return float(np.sum(-np.abs(ys - xs @ theta) / s - np.log(2 * s)))


@checks("laplace-area")
def laplace_area(s: float) -> float:
    """The area under the Laplace density. Its tails are heavy, so go out to forty scales."""
    return _area(lambda noise: np.exp(-np.abs(noise) / s) / (2 * s), reach=40 * s)


@checks("weighted-log-likelihood")
def weighted_log_likelihood(
    theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, sigmas: np.ndarray
) -> float:
    """Add up the log densities, where each example has a bell of its own width."""
    return float(np.sum(_log_density(ys - xs @ theta, sigmas)))


@checks("hand-laplace-ratio")
def students_laplace_ratio(s: float) -> float:
    """The constants cancel, and leave the difference of the two lines' absolute residuals."""
    through_two, least_squares = _students_residuals(2, 0), _students_residuals(2, 1)
    return float(np.exp(np.sum(np.abs(least_squares) - np.abs(through_two)) / s))
