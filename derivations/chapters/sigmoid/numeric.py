"""Odds, log-odds and the sigmoid in NumPy. Functions of an array work entry by entry."""

import numpy as np
from numpy.typing import ArrayLike

from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


@checks("odds")
def odds(p: ArrayLike) -> np.ndarray:
    """The probability of yes over the probability of no: p / (1 - p)."""
    return np.divide(p, np.subtract(1, p))


@checks("logit")
def logit(p: ArrayLike) -> np.ndarray:
    """The logarithm of the odds: negative below one half, and positive above."""
    return np.log(odds(p))


@checks("sigmoid", "logit-inverse", "sigmoid-below-one", "sigmoid-threshold")
def sigmoid(z: ArrayLike) -> np.ndarray:
    """1 / (1 + exp(-z)) for z ≥ 0, and exp(z) / (1 + exp(z)) below, so nothing overflows. In
    floating point it does reach 1, from a score of about 37.
    """
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


@checks("sigmoid-derivative", "sigmoid-rises", "square-kept", "sigmoid-steepest")
def sigmoid_derivative(z: ArrayLike) -> np.ndarray:
    """The slope g(z) g(-z). The factor g(-z) keeps the digits that 1 - g(z) would round away."""
    return sigmoid(z) * sigmoid(np.negative(z))


@checks("step-is-flat")
def step_slope(z: float) -> float:
    """The rise of the step over an interval that stays clear of the jump, divided by its width."""
    width = abs(z) / 2
    return (np.heaviside(z + width, 0.5) - np.heaviside(z - width, 0.5)) / (2 * width)


@checks("two-to-one")
def log_odds_of_passing() -> np.ndarray:
    """The logit of the pass rate among the students who studied more."""
    return logit(np.mean(PASSED, where=np.greater(EXTRA_HOURS, 0)))


@checks("sigmoid-of-log-two")
def chance_of_passing() -> np.ndarray:
    """The sigmoid turns the log-odds of those who studied more back into their pass rate."""
    return sigmoid(log_odds_of_passing())


@checks("logit-sign")
def probability_from_logit(p: ArrayLike) -> np.ndarray:
    """From probability to score and back again: the sigmoid undoes the logit."""
    return sigmoid(logit(p))


@checks("sigmoid-mirror")
def probability_of_no(z: ArrayLike) -> np.ndarray:
    """1 - g(z), computed as g(-z), which stays accurate where g(z) rounds to 1."""
    return sigmoid(np.negative(z))


@checks("sigmoid-right-limit")
def sigmoid_right_limit() -> np.ndarray:
    """Floating point has an infinity, at which exp(-z) is exactly 0."""
    return sigmoid(np.inf)


@checks("sigmoid-left-limit")
def sigmoid_left_limit() -> np.ndarray:
    """At minus infinity the numerator exp(z) of the second form is exactly 0."""
    return sigmoid(-np.inf)


@checks("sigmoid-at-zero")
def sigmoid_at_zero() -> np.ndarray:
    """A score of zero means odds of one to one."""
    return sigmoid(0.0)


@checks("odds-ratio")
def odds_after_change(z: float, Delta_z: float) -> np.ndarray:
    """The probability of yes over the probability of no, both at the changed score."""
    return sigmoid(z + Delta_z) / probability_of_no(z + Delta_z)


@checks("tanh-from-sigmoid")
def tanh_from_sigmoid(z: ArrayLike) -> np.ndarray:
    """The sigmoid, made twice as steep and stretched from (0, 1) to (-1, 1)."""
    return 2 * sigmoid(np.multiply(2, z)) - 1


@checks("log-sigmoid-slope", "lost-inner-sign")
def log_sigmoid_slope(z: ArrayLike) -> np.ndarray:
    """The slope of log g(-z) is -g(z): a higher score makes no less likely."""
    return -sigmoid(z)


@checks("two-hours-more")
def chance_after_two_hours() -> np.ndarray:
    """Two extra hours give twice the score of one."""
    return sigmoid(2 * log_odds_of_passing())


@checks("two-hours-slope")
def slope_after_two_hours() -> np.ndarray:
    """The chance of a pass after two extra hours, times the chance of a fail."""
    chance = chance_after_two_hours()
    return chance * (1 - chance)
