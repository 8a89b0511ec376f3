"""Bias and variance in NumPy. X is (m, n), and y is (outcomes, m): a row for each draw of noise.

Each function fits every row afresh, and `chances` weighs the results.
"""

import numpy as np

from derivations.chapters.random_variables.numeric import mean, mean_squared_distance, variance
from derivations.chapters.ridge.numeric import ridge_solution
from derivations.chapters.students import HOURS
from derivations.gate.labels import checks

STUDENTS = np.column_stack([np.ones(len(HOURS)), HOURS])
CENTRED_HOURS = np.array(HOURS) - np.mean(HOURS)


def _ridge_fits(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """A row of ridge weights for each row of targets."""
    return np.array([ridge_solution(X, targets, lam) for targets in y])


@checks("truth-plus-noise")
def fit(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A row of least-squares weights for each row of targets."""
    return np.linalg.lstsq(X, y.T, rcond=None)[0].T


@checks("hand-slope-mean")
def mean_slope(y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Fit a line to each possible set of three marks, and average the slopes."""
    return mean(fit(STUDENTS, y)[:, 1], chances)


@checks("hand-slope-variance")
def slope_variance(y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Fit a line to each possible set of three marks, and see how the slopes scatter."""
    return variance(fit(STUDENTS, y)[:, 1], chances)


@checks("rival-slope-variance")
def rival_slope_variance(y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The same, with a line through the first two students alone."""
    return variance(fit(STUDENTS[:2], y[:, :2])[:, 1], chances)


@checks("least-squares-unbiased")
def mean_weights(X: np.ndarray, y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Weigh each possible fit by its probability."""
    return mean(fit(X, y), chances)


@checks("weights-covariance")
def weights_covariance(X: np.ndarray, y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The covariance matrix of the weights, over all possible fits."""
    return variance(fit(X, y), chances)


@checks("rival-perpendicular")
def overlap_with_rival(X: np.ndarray, C: np.ndarray) -> np.ndarray:
    """Dot each row of what the rival adds with each row of the fitting matrix."""
    fitting = np.linalg.pinv(X)
    return (C - fitting) @ fitting.T


@checks("gauss-markov-bound")
def rival_variance(C: np.ndarray, y: np.ndarray, v: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Apply the rival to each row of targets, and see how its estimates scatter along v."""
    return variance(y @ C.T @ v, chances)


@checks("residual-is-noise")
def residuals(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row of targets, less the predictions of its own fit."""
    return y - fit(X, y) @ X.T


@checks("projection-trace")
def projection_trace(X: np.ndarray) -> float:
    """Raise one target by 1, and its own prediction rises by its leverage. Add those up."""
    return np.sum(fit(X, np.eye(len(X))) * X)


@checks("fresh-targets-error")
def error_on_targets(
    X: np.ndarray, y: np.ndarray, t: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """Fit to y, and take the expected sum of the squared errors on t."""
    return mean(np.sum((fit(X, y) @ X.T - t) ** 2, axis=1), chances)


@checks("residual-degrees-of-freedom", "training-error-slip")
def training_error(X: np.ndarray, y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Score each fit on the very targets that it was fitted to."""
    return error_on_targets(X, y, y, chances)


@checks("bias-variance-decomposition")
def error_on_new_example(h: np.ndarray, t: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """An outcome decides both the prediction and the new target. Average the squared gap."""
    return mean((h - t) ** 2, chances)


@checks("ridge-bias")
def mean_ridge_weights(X: np.ndarray, y: np.ndarray, lam: float, chances: np.ndarray) -> np.ndarray:
    """Weigh each possible ridge fit by its probability."""
    return mean(_ridge_fits(X, y, lam), chances)


@checks("ridge-covariance")
def ridge_covariance(X: np.ndarray, y: np.ndarray, lam: float, chances: np.ndarray) -> np.ndarray:
    """The covariance matrix of the ridge weights, over all possible fits."""
    return variance(_ridge_fits(X, y, lam), chances)


@checks("ridge-risk")
def ridge_error(
    x: np.ndarray, w: float, epsilon: np.ndarray, lam: float, chances: np.ndarray
) -> np.ndarray:
    """Fit one weight to each row of noisy targets, and measure it against the true one."""
    fitted = _ridge_fits(x[:, None], w * x + epsilon, lam)[:, 0]
    return mean_squared_distance(fitted, w, chances)


@checks("ridge-risk-slope")
def error_slope(c: float, w: float, sigma: float, lam: float) -> float:
    """By the chain rule, through the shrinkage factor s. The error is (1 - s)² w² + s² σ² / c."""
    s = c / (c + lam)
    return (2 * (s - 1) * w**2 + 2 * s * sigma**2 / c) * -s / (c + lam)


@checks("some-penalty-helps")
def error_slope_at_zero(c: float, w: float, sigma: float) -> float:
    """The same derivative, where there is no penalty yet."""
    return error_slope(c, w, sigma, lam=0)


@checks("best-ridge-penalty")
def excess_error(c: float, w: float, sigma: float, lam: float) -> float:
    """Squared bias plus variance at this strength, less the same at noise over signal."""
    s = c / (c + np.array([lam, sigma**2 / w**2]))
    here, best = (1 - s) ** 2 * w**2 + s**2 * sigma**2 / c
    return here - best


@checks("ridge-risk-along-eigenvector")
def ridge_error_along(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, q: np.ndarray, lam: float, chances: np.ndarray
) -> np.ndarray:
    """Measure each possible ridge fit along q, against the true weights along q."""
    return mean_squared_distance(_ridge_fits(X, y, lam) @ q, theta @ q, chances)


@checks("halved-slope-risk")
def halved_slope_error(epsilon: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The error of a ridge fit to the centred hours, with a true slope of 2 and a penalty of 2."""
    return ridge_error(CENTRED_HOURS, 2, epsilon, 2, chances)


@checks("prediction-variance")
def prediction_variance(u: float, sigma: float) -> float:
    """Move each mark by sigma in turn, and add the squared changes in the prediction."""
    return np.sum((fit(STUDENTS, sigma * np.eye(len(HOURS))) @ [1, u]) ** 2)
