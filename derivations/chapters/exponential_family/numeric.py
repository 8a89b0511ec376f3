"""Three distributions and their one gradient, in NumPy. `xs` has a row for each example."""

from math import lgamma
from typing import Protocol

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid
from derivations.chapters.students import EXTRA_HOURS, HOURS, MARKS, PASSED
from derivations.gate.labels import checks


class LogNormaliser(Protocol):
    def gradient(self, z: float) -> float: ...


def _probabilities(z: float, u: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Exponentiates value times score plus base term, and scales the results to a total of 1."""
    exponents = u * z + w
    return np.exp(exponents - np.logaddexp.reduce(exponents))


@checks("counts-slope")
def counts_slope(z: float) -> float:
    """The three students' residuals, count minus rate, added up."""
    return np.sum(MARKS - np.exp(z))


@checks("counts-fit")
def best_count_score() -> float:
    """The residuals balance when the rate is the average count. The score is its logarithm."""
    return np.log(np.mean(MARKS))


@checks("gaussian-family")
def gaussian_density(y: float, z: float) -> float:
    """The bell curve centred at z, with variance 1."""
    return np.exp(-0.5 * (y - z) ** 2) / np.sqrt(2 * np.pi)


@checks("bernoulli-family")
def bernoulli_probability(y: float, z: float) -> np.ndarray:
    """g(z) for a yes, and g(-z) for a no."""
    return sigmoid(z if y else -z)


@checks("poisson-family")
def poisson_probability(k: int, z: float) -> float:
    """μᵏ exp(-μ) / k! at the rate μ = exp(z). It works in logarithms, since the power and the
    factorial overflow long before their quotient.
    """
    return np.exp(k * z - np.exp(z) - lgamma(k + 1))


@checks("bernoulli-mean")
def bernoulli_mean(z: float) -> float:
    """Each of the two labels, times its probability."""
    return sum(y * float(bernoulli_probability(y, z)) for y in (0, 1))


@checks("gaussian-mean")
def gaussian_mean(z: float) -> float:
    """Integrates target times density by the trapezoid rule. Beyond 12 from z the density is
    too small to count.
    """
    ys = z + np.linspace(-12, 12, 97)
    return float(np.trapezoid([y * gaussian_density(y, z) for y in ys], ys))


@checks("poisson-mean")
def poisson_partial_mean(z: float, N: int) -> float:
    """Count times probability, added over the counts from 0 to N."""
    return sum(k * poisson_probability(k, z) for k in range(N + 1))


@checks("family-total")
def family_total(z: float, u: np.ndarray, w: np.ndarray) -> float:
    """Adds up the probabilities of the values."""
    return _probabilities(z, u, w).sum()


@checks("family-mean")
def family_mean(z: float, u: np.ndarray, w: np.ndarray) -> float:
    """Each value times its probability, added up."""
    return _probabilities(z, u, w) @ u


@checks("family-gradient")
def family_gradient(
    a: LogNormaliser, theta: np.ndarray, xs: np.ndarray, ys: np.ndarray
) -> np.ndarray:
    """Residual times input, added over the examples. Each prediction is the slope of the
    log-normaliser at that example's score.
    """
    predictions = np.array([a.gradient(score) for score in xs @ theta])
    return xs.T @ (ys - predictions)


@checks("perceptron-right")
def perceptron_gradient(theta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    """Error times input, with the step as the prediction. A right answer has no error."""
    prediction = float(theta @ x > 0)
    return (prediction - y) * x


@checks("perceptron-update")
def perceptron_update(theta: np.ndarray, x: np.ndarray, y: float, eta: float) -> np.ndarray:
    """One step of stochastic gradient descent, on one example."""
    return theta - eta * perceptron_gradient(theta, x, y)


@checks("steep-positive", "steep-negative")
def infinitely_steep_sigmoid(z: float) -> np.ndarray:
    """An infinite steepness sends a score to plus or minus infinity, where the sigmoid is 1 or
    0.
    """
    return sigmoid(np.inf * z)


@checks("steep-gradient")
def steep_gradient(theta: np.ndarray, x: np.ndarray, y: float, t: float) -> np.ndarray:
    """Residual times input, with the steep sigmoid as the prediction."""
    return (y - sigmoid(t * theta @ x)) * x


@checks("family-deviations")
def mean_deviation(z: float, u: np.ndarray, w: np.ndarray) -> float:
    """Each value less the mean, weighted by its probability."""
    return _probabilities(z, u, w) @ (u - family_mean(z, u, w))


@checks("family-variance")
def family_variance(z: float, u: np.ndarray, w: np.ndarray) -> float:
    """The squared distance of each value from the mean, weighted by its probability."""
    return _probabilities(z, u, w) @ (u - family_mean(z, u, w)) ** 2


@checks("perceptron-correction")
def score_after_update(theta: np.ndarray, x: np.ndarray, eta: float) -> float:
    """The score of a missed yes, once eta times its input has been added to the weights."""
    return (theta + eta * x) @ x


@checks("poisson-gradient", "poisson-without-chain-rule")
def poisson_gradient(theta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    """Residual times input, where the prediction is the exponential of the score."""
    return (y - np.exp(theta @ x)) * x


@checks("counts-hours-slope")
def slope_for_hours() -> float:
    """Each student's residual under the fitted rate, times that student's hours."""
    return (MARKS - np.exp(best_count_score())) @ np.array(HOURS)


@checks("student-corrected")
def third_students_new_score() -> float:
    """Updates the weights on the third student, and scores that student again."""
    x = np.array([1, EXTRA_HOURS[2]])
    return perceptron_update(np.array([0, 1]), x, PASSED[2], eta=0.25) @ x
