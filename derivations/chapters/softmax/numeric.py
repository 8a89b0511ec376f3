"""Softmax regression in NumPy. Scores z have their classes on the last axis. X is (m, n),
Theta is (n, K), and Y is (m, K) with rows that sum to 1.
"""

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid
from derivations.chapters.students import PASSED
from derivations.gate.labels import checks

GRADE_COUNTS = np.array([PASSED.count(0), PASSED.count(1) - 1, 1])  # one pass is a distinction
LARGE_SCORES = 1000 + np.log([1, 1, 2])


def _log_softmax(z: np.ndarray) -> np.ndarray:
    """The log-probabilities: each score less the log-sum-exp, after a shift by the largest
    score.
    """
    shifted = z - z.max(axis=-1, keepdims=True)
    return shifted - np.logaddexp.reduce(shifted, axis=-1, keepdims=True)


@checks("softmax-probabilities", "log-sum-exp-slope")
def softmax_probabilities(z: np.ndarray) -> np.ndarray:
    """Exponentiates the scores and divides by their total, which gives the gradient of the
    log-sum-exp too. Subtracting the largest score changes nothing, and rules out overflow.
    """
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@checks("grades-probabilities")
def grade_probabilities() -> np.ndarray:
    """The softmax of the logarithms of the numbers of students."""
    return softmax_probabilities(np.log(GRADE_COUNTS))


@checks("grades-gradient")
def grade_gradient() -> np.ndarray:
    """The predicted number of students in each class, less the actual number."""
    return GRADE_COUNTS.sum() * grade_probabilities() - GRADE_COUNTS


@checks("softmax-loss")
def softmax_loss(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray) -> float:
    """The cross-entropy of every example, added up. It is computed from log-probabilities,
    which stay finite where a probability would round to 0.
    """
    return -np.sum(Y * _log_softmax(X @ Theta))


@checks("softmax-gradient")
def softmax_gradient(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray) -> np.ndarray:
    """Xᵀ(P - Y): error times input, with a column for each class."""
    log_P = _log_softmax(X @ Theta)
    errors = (1 - Y) * np.exp(log_P) + Y * np.expm1(log_P)  # P - Y, accurate when P rounds to 1
    return X.T @ errors


@checks("softmax-total")
def softmax_total(z: np.ndarray) -> float:
    """Adds up the probabilities of all the classes."""
    return softmax_probabilities(z).sum()


@checks("softmax-log-odds")
def softmax_log_odds(z: np.ndarray) -> np.ndarray:
    """The log-probability of each class, less that of each other class."""
    log_p = _log_softmax(z)
    return np.subtract.outer(log_p, log_p)


@checks("two-class-softmax")
def two_class_softmax(u: np.ndarray, w: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Logistic regression, with the difference of the two weight vectors as its weights."""
    return sigmoid((u - w) @ x)


@checks("softmax-jacobian", "log-sum-exp-hessian")
def softmax_jacobian(z: np.ndarray) -> np.ndarray:
    """diag(p) - p pᵀ: the slopes of the probabilities, and so the Hessian of the log-sum-exp."""
    p = softmax_probabilities(z)
    return np.diag(p) - np.outer(p, p)


@checks("softmax-example-loss")
def softmax_example_loss(z: np.ndarray, y: np.ndarray) -> float:
    """The cross-entropy: minus the log-probabilities, weighted by the label."""
    return -y @ _log_softmax(z)


@checks("softmax-example-slope")
def softmax_example_slope(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of the cross-entropy by the scores: prediction minus label."""
    return softmax_probabilities(z) - y


@checks("softmax-curvature", "softmax-variance")
def softmax_curvature(z: np.ndarray, v: np.ndarray) -> float:
    """The variance of the entries of v, when a class is drawn with the softmax probabilities."""
    p = softmax_probabilities(z)
    return p @ (v - p @ v) ** 2


@checks("softmax-partial")
def softmax_partial(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray, j: int, k: int) -> float:
    """Class k's errors, weighted by feature j. Both are counted from 1."""
    errors = softmax_probabilities(X @ Theta) - Y
    return X[:, j - 1] @ errors[:, k - 1]


@checks("shift-penalty")
def shifted_penalty(w: np.ndarray, tau: float) -> float:
    """The sum of squares of a row of weights, once tau has been added to each."""
    return np.sum((w + tau) ** 2)


@checks("log-sum-exp-lower", "log-sum-exp-upper")
def log_sum_exp(z: np.ndarray) -> float:
    """log Σ exp(z), taking the larger term out of each pair so that nothing overflows."""
    return np.logaddexp.reduce(z)


@checks("softmax-gradient-rows")
def gradient_row_sums(X: np.ndarray, Y: np.ndarray, Theta: np.ndarray) -> np.ndarray:
    """Adds up each row of the gradient. Anything but rounding error would be a bug."""
    return softmax_gradient(X, Y, Theta).sum(axis=1)


@checks("softmax-own-slope", "constant-total")
def softmax_own_slope(z: np.ndarray) -> np.ndarray:
    """The diagonal of the matrix of slopes: p (1 - p) for each class."""
    return np.diag(softmax_jacobian(z))


@checks("large-scores-loss")
def large_scores_loss() -> float:
    """The cross-entropy for the first class. The shift inside keeps exp(1000) from overflowing."""
    return softmax_example_loss(LARGE_SCORES, np.array([1, 0, 0]))


@checks("large-scores-gradient")
def large_scores_gradient() -> np.ndarray:
    """Prediction minus label, for one example of the first class."""
    return softmax_example_slope(LARGE_SCORES, np.array([1, 0, 0]))
