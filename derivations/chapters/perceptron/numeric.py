"""The perceptron in NumPy. Labels are -1 or 1. zs has a row for each mistake: label times input."""

import numpy as np

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

LABELS = np.where(np.array(MARKS) >= 5, 1, -1)
INPUTS = with_ones(np.array(HOURS) - np.mean(HOURS))


def _bound(xs: np.ndarray, ys: np.ndarray, theta: np.ndarray) -> float:
    """The longest input over the least margin that theta gives at length 1, squared."""
    gamma = np.min(ys * (xs @ theta)) / np.linalg.norm(theta)
    return (np.linalg.norm(xs, axis=1).max() / gamma) ** 2


@checks("five-corrections")
def students_weights() -> np.ndarray:
    """Add label times input for each student who was a mistake, in the table's order."""
    mistakes = [0, 1, 1, 0, 1]
    return LABELS[mistakes] @ INPUTS[mistakes]


@checks("three-final-margins")
def students_margins() -> np.ndarray:
    """Each student's label times the score that the final weights give."""
    return LABELS * (INPUTS @ students_weights())


@checks("signed-perceptron-step")
def corrected_weights(theta: np.ndarray, x: np.ndarray, y: float, eta: float) -> np.ndarray:
    """Move the weights towards the input for a yes, and away from it for a no."""
    return theta + eta * (x if y > 0 else -x)


@checks("margin-after-update", "one-update-is-enough")
def margin_after_update(theta: np.ndarray, x: np.ndarray, y: float, eta: float) -> float:
    """Update the weights, and score the same example again."""
    return y * (corrected_weights(theta, x, y, eta) @ x)


@checks("step-to-margin-one")
def step_to_margin_one(theta: np.ndarray, x: np.ndarray, y: float) -> float:
    """The margin is a straight line in the step size. Extend it from steps 0 and 1 to height 1."""
    before, after = (margin_after_update(theta, x, y, eta) for eta in (0, 1))
    return (1 - before) / (after - before)


@checks("progress-of-one-mistake")
def progress_after_update(theta: np.ndarray, z: np.ndarray, u: np.ndarray) -> float:
    """Add the signed input, and measure the new weights along u."""
    return np.dot(theta + z, u)


@checks("growth-of-one-mistake")
def squared_length_after_update(theta: np.ndarray, z: np.ndarray) -> float:
    """Add the signed input, and add up the squares of the new weights."""
    return np.sum((theta + z) ** 2)


@checks("progress-within-length")
def squared_length_across(theta: np.ndarray, u: np.ndarray) -> float:
    """The squared length of the part of the weights that is perpendicular to u."""
    return theta @ (np.eye(len(u)) - np.outer(u, u)) @ theta


@checks("growth-of-all-mistakes")
def final_squared_length(zs: np.ndarray) -> float:
    """The weights are the sum of the signed inputs. Add up their squares."""
    return np.sum(zs.sum(axis=0) ** 2)


@checks("progress-adds-up", "progress-of-all-mistakes")
def final_progress(zs: np.ndarray, u: np.ndarray) -> float:
    """Add up the signed inputs, and measure the result along u."""
    return zs.sum(axis=0) @ u


@checks("perceptron-squeeze")
def least_squared_progress(K: int, gamma: float) -> float:
    """Each of K mistakes moves the weights at least gamma along u. Square the total."""
    return np.full(K, gamma).sum() ** 2


@checks("novikoff-bound", "hinge-mistake-bound")
def mistakes(K: int) -> int:
    """The number of updates, which is what both theorems bound."""
    return K


@checks("students-mistake-bound")
def students_bound() -> float:
    """The bound for the centred hours, from the weights that the perceptron found."""
    return _bound(INPUTS, LABELS, students_weights())


@checks("progress-against-any-rival")
def doubled_progress(zs: np.ndarray, u: np.ndarray) -> float:
    """Twice the progress along u: the cross term of the square that is completed."""
    return 2 * final_progress(zs, u)


@checks("uncentred-mistake-bound")
def uncentred_bound() -> float:
    """The bound for the hours as they were, from the same boundary."""
    return _bound(with_ones(np.array(HOURS)), LABELS, np.array([-3, 2]))


@checks("exclusive-or-margins")
def exclusive_or_total(w: np.ndarray, b: float) -> float:
    """Label the corners of the square by exclusive or, and add up their margins."""
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    return (2 * (corners[:, 0] ^ corners[:, 1]) - 1) @ (corners @ w + b)
