"""Logistic regression in NumPy. `xs` has a row for each example, and labels are 0 or 1.
Losses are computed from scores, never from probabilities, so they hold up at any score.
"""

import numpy as np
from numpy.typing import ArrayLike

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.sigmoid.numeric import (
    log_odds_of_passing,
    sigmoid,
)
from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


def _students() -> tuple[np.ndarray, np.ndarray]:
    """The six students' inputs, with the constant feature first, and their labels."""
    return with_ones(np.array(EXTRA_HOURS)), np.array(PASSED)


@checks("probability-of-one")
def log_odds_of_one(q: float) -> float:
    """The left side of 3.22: the log-probability of label 1, less that of label 0."""
    return np.log(q) - np.log1p(-q)


@checks("probability-of-zero")
def chance_of_one(q: float) -> np.ndarray:
    """Label 0 has the sigmoid of minus the log-odds, and label 1 has the rest."""
    return 1 - sigmoid(-log_odds_of_one(q))


@checks("students-less-study")
def less_study_likelihood(b: float, w: float) -> float:
    """The likelihood of the three students who studied less."""
    xs, ys = _students()
    group = xs[:, 1] < 0
    return likelihood(np.array([b, w]), xs[group], ys[group])


@checks("students-more-study")
def more_study_likelihood(b: float, w: float) -> float:
    """The likelihood of the three students who studied more."""
    xs, ys = _students()
    group = xs[:, 1] > 0
    return likelihood(np.array([b, w]), xs[group], ys[group])


@checks("students-best-likelihood")
def best_likelihood() -> float:
    """All six students, with no intercept, and the log-odds of the second group as the slope."""
    return likelihood(np.array([0, log_odds_of_passing()]), *_students())


@checks("bernoulli-one")
def probability_of_yes(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The sigmoid of the score."""
    return sigmoid(theta @ x)


@checks("bernoulli-zero")
def probability_of_no(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The sigmoid of the opposite score, which is 1 minus the probability of yes."""
    return sigmoid(-theta @ x)


@checks("softplus")
def softplus(z: ArrayLike) -> np.ndarray:
    """log(1 + exp(z)), with the larger of 1 and exp(z) taken out first so that nothing
    overflows.
    """
    return np.logaddexp(0, z)


@checks("example-loss", "margin-loss", "mixed-codings", "recoded-labels")
def example_loss(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The softplus of minus the margin. It equals `softplus(z) - y * z`, but that form would
    cancel to 0 for a confident, correct yes.
    """
    margin = np.where(y, z, np.negative(z))
    return softplus(-margin)


@checks("bernoulli-log-likelihood")
def bernoulli_log_likelihood(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    """Scores every example, and adds up the log-probabilities of the labels: minus their losses."""
    return -example_loss(xs @ theta, ys).sum()


@checks("bernoulli-score-slope")
def bernoulli_score_slope(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The residual y - g(z): g(-z) for a yes, and -g(z) for a no. It stays accurate when g(z)
    rounds to 1.
    """
    return np.where(y, sigmoid(np.negative(z)), -sigmoid(z))


@checks("bernoulli-gradient")
def bernoulli_gradient(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Adds up the inputs, each multiplied by its residual."""
    return xs.T @ bernoulli_score_slope(xs @ theta, ys)


@checks("logistic-ascent")
def logistic_ascent(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    """One step up the log-likelihood, for all the weights at once."""
    return theta + eta * bernoulli_gradient(theta, xs, ys)


@checks("descent-is-ascent")
def logistic_descent(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    """One step down the loss, whose gradient is the sum of error times input."""
    return theta - eta * xs.T @ example_loss_slope(xs @ theta, ys)


@checks("same-best-weights")
def likelihood(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    """The probability of all the labels. With a few thousand examples it usually underflows to
    0.
    """
    return np.exp(bernoulli_log_likelihood(theta, xs, ys))


@checks("book-log-likelihood")
def book_log_likelihood(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    """Equation 3.25: the sum of the logarithms of the labels' probabilities."""
    return label_log_probability(beta, xs, ys).sum()


@checks("mixture-form")
def label_probability(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The probability of each example's own label is the sigmoid of its margin."""
    return sigmoid((2 * ys - 1) * (xs @ beta))


@checks("log-of-mixture")
def label_log_probability(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Lets each label pick its case: log g(z) for a yes, and log g(-z) for a no."""
    z = xs @ beta
    return np.where(ys, -softplus(-z), -softplus(z))


@checks("soft-label-mixture")
def log_of_soft_mixture(q: float, r: float) -> float:
    """The true logarithm of the mixture, which cannot be split when both terms are positive."""
    return np.log(np.dot([q, 1 - q], [r, 1 - r]))


@checks("book-loss")
def book_loss(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    """Equation 3.27: adds up the losses of the examples, each at its own score."""
    return example_loss(xs @ beta, ys).sum()


@checks("log-of-numerator")
def log_of_numerator(z: float, y: float) -> float:
    """Over the common denominator 1 + exp(z), a yes has the numerator exp(z), and a no has 1."""
    return np.log(np.exp(z) if y else 1.0)


@checks("example-loss-curvature")
def example_loss_curvature(z: ArrayLike) -> np.ndarray:
    """The chance of yes times the chance of no, whatever the label."""
    return sigmoid(z) * sigmoid(np.negative(z))


@checks("logistic-convex")
def curvature_along(theta: np.ndarray, v: np.ndarray, xs: np.ndarray) -> float:
    """Each example's curvature, times the square of the rate at which v changes its score."""
    return example_loss_curvature(xs @ theta) @ (xs @ v) ** 2


@checks("kl-divergence")
def kl_divergence(q: float, r: float) -> float:
    """The logarithm of true over predicted probability, averaged under the truth."""
    truth, forecast = np.array([q, 1 - q]), np.array([r, 1 - r])
    return truth @ np.log(truth / forecast)


@checks("untrained-loss")
def untrained_loss(ys: np.ndarray) -> float:
    """With zero weights every score is zero, and every label has the probability one half."""
    return example_loss(np.zeros(len(ys)), ys).sum()


@checks("example-loss-slope")
def example_loss_slope(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The error g(z) - y, which is the residual with its sign changed."""
    return -bernoulli_score_slope(z, y)


@checks("intercept-only")
def best_common_score(q: float) -> float:
    """The score whose sigmoid is the observed frequency: the logarithm of the observed odds."""
    return np.log(q / (1 - q))


@checks("students-ascent")
def first_ascent_step() -> float:
    """The six students' slope after one step of size one half, from zero weights."""
    return logistic_ascent(np.zeros(2), *_students(), eta=0.5)[1]
