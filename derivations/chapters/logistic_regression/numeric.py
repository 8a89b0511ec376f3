"""Logistic regression in NumPy. `xs` has a row for each example, and labels are 0 or 1.

Losses are computed from scores, never from probabilities, so they hold up at any score.
"""

import numpy as np
from numpy.typing import ArrayLike

from derivations.chapters.sigmoid.numeric import logit, sigmoid


def probability_of_one(w: np.ndarray, x: np.ndarray, b: float) -> np.ndarray:
    return sigmoid(w @ x + b)


def probability_of_zero(w: np.ndarray, x: np.ndarray, b: float) -> np.ndarray:
    return sigmoid(-(w @ x + b))


def bernoulli_one(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    return sigmoid(theta @ x)


def bernoulli_zero(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    return sigmoid(-theta @ x)


def softplus(z: ArrayLike) -> np.ndarray:
    return np.logaddexp(0, z)


def margin_loss(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    margin = np.where(y, z, np.negative(z))
    return softplus(-margin)


def example_loss(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    """By the margin: `softplus(z) - y * z` would cancel to 0 for a confident, correct yes."""
    return margin_loss(z, y)


def bernoulli_log_likelihood(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    return -margin_loss(xs @ theta, ys).sum()


def bernoulli_score_slope(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The error y - g(z), still accurate when g(z) rounds to 1."""
    return np.where(y, sigmoid(np.negative(z)), -sigmoid(z))


def bernoulli_gradient(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    return xs.T @ bernoulli_score_slope(xs @ theta, ys)


def logistic_ascent(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    return theta + eta * bernoulli_gradient(theta, xs, ys)


def descent_is_ascent(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    return theta - eta * xs.T @ example_loss_slope(xs @ theta, ys)


def same_best_weights(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    """The likelihood itself. With a few thousand examples it usually underflows to 0."""
    return np.exp(bernoulli_log_likelihood(theta, xs, ys))


def book_log_likelihood(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    return bernoulli_log_likelihood(beta, xs, ys)


def mixture_form(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The probability of each example's own label."""
    return sigmoid((2 * ys - 1) * (xs @ beta))


def log_of_mixture(beta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    return -margin_loss(beta @ x, y)


def soft_label_mixture(q: float, r: float) -> float:
    """The true logarithm of the mixture."""
    return np.log(np.dot([q, 1 - q], [r, 1 - r]))


def book_loss(beta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float:
    return margin_loss(xs @ beta, ys).sum()


def kl_divergence(q: float, r: float) -> float:
    truth, forecast = np.array([q, 1 - q]), np.array([r, 1 - r])
    return truth @ np.log(truth / forecast)


def untrained_loss(ys: np.ndarray) -> float:
    return margin_loss(np.zeros(len(ys)), ys).sum()


def example_loss_slope(z: ArrayLike, y: ArrayLike) -> np.ndarray:
    return -bernoulli_score_slope(z, y)


def intercept_only(q: float) -> np.ndarray:
    return logit(q)


def mixed_codings(z: float, y: float) -> np.ndarray:
    """The true loss."""
    return margin_loss(z, y)


def recoded_labels(z: float, y: float) -> float:
    return np.logaddexp(-y * z, (1 - y) * z)
