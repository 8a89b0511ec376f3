"""Ridge regression in NumPy. X is (m, n), y is (m,), theta is (n,), and lam is positive."""

import numpy as np

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _centred(values: tuple[int, ...]) -> np.ndarray:
    """Each value, less their mean."""
    return np.array(values) - np.mean(values)


def _log_gaussian(values: np.ndarray, deviation: float) -> float:
    """The log density of independent draws from one bell around zero."""
    return np.sum(-0.5 * (values / deviation) ** 2 - np.log(np.sqrt(2 * np.pi) * deviation))


@checks("parabola-weights")
def parabola_through_students() -> np.ndarray:
    """Fit a polynomial of degree 2 to the three students. The constant comes first."""
    return np.polynomial.polynomial.polyfit(HOURS, MARKS, deg=2)


@checks("hand-ridge-slope")
def students_ridge_slope(lam: float) -> float:
    """Centre the hours and the marks, so that the intercept escapes the penalty, and fit one
    weight.
    """
    return one_feature_weight(_centred(HOURS), _centred(MARKS), lam)


@checks("book-ridge-objective")
def ridge_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """The squared length of the errors, plus lam times that of the weights, all halved."""
    errors = X @ theta - y
    return (errors @ errors + lam * theta @ theta) / 2


@checks("log-prior")
def log_prior(theta: np.ndarray, tau: float) -> float:
    """Each weight gives a constant, less half its square in units of tau."""
    return np.sum(-0.5 * (theta / tau) ** 2) - len(theta) * np.log(np.sqrt(2 * np.pi) * tau)


@checks("log-posterior")
def log_posterior(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, sigma: float, tau: float
) -> float:
    """The log-likelihood plus the log prior.

    It lacks only the constant that would make the area 1.
    """
    return _log_gaussian(y - X @ theta, sigma) + log_prior(theta, tau)


@checks("ridge-is-map")
def likelihood_times_prior(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, sigma: float, tau: float
) -> float:
    """A bell for each residual times a bell for each weight, multiplied by adding their logs."""
    return np.exp(log_posterior(X, y, theta, sigma, tau))


@checks("ridge-gradient", "half-a-penalty")
def ridge_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """Error times input, plus a pull towards zero of lam times each weight."""
    return X.T @ (X @ theta - y) + lam * theta


@checks("ridge-positive-definite")
def curvature_along(X: np.ndarray, v: np.ndarray, lam: float) -> float:
    """The data's curvature along v, plus the penalty's, which is the same in every direction."""
    return np.sum((X @ v) ** 2) + lam * v @ v


@checks("ridge-solution")
def ridge_solution(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Least squares divides by each singular value d of X; ridge multiplies by d / (d^2 + lam).

    Forming X^T X instead would square the condition number.
    """
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (d / (d**2 + lam) * (U.T @ y))


@checks("ridge-expansion")
def cost_after_move(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray, lam: float
) -> float:
    """Move the weights by v, and charge for both the new errors and the new weights."""
    moved = theta + v
    return (np.sum((X @ moved - y) ** 2) + lam * moved @ moved) / 2


@checks("ridge-excess")
def rise_from_solution(X: np.ndarray, y: np.ndarray, v: np.ndarray, lam: float) -> float:
    """The cost a step v away from the ridge weights, less the cost at them."""
    best = ridge_solution(X, y, lam)
    return cost_after_move(X, y, best, v, lam) - ridge_cost(X, y, best, lam)


@checks("ridge-shrinkage")
def one_feature_weight(x: np.ndarray, y: np.ndarray, lam: float) -> float:
    """Run the general ridge fit on a single column, and take its one weight."""
    return ridge_solution(x[:, None], y, lam)[0]


@checks("same-right-side", "ridge-along-eigenvector")
def left_side_at_solution(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Multiply the ridge weights by the ridge matrix. This is the side that meets q."""
    best = ridge_solution(X, y, lam)
    return X.T @ (X @ best) + lam * best


@checks("ridge-mean-cost")
def penalised_mean(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """Average the squared errors instead of adding them up, and then add the same penalty."""
    return (np.mean((X @ theta - y) ** 2) + lam * theta @ theta) / 2


@checks("weight-decay")
def ridge_step(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, eta: float
) -> np.ndarray:
    """One step against the gradient of the ridge cost."""
    return theta - eta * ridge_gradient(X, y, theta, lam)


@checks("ridge-ball")
def squared_length(theta: np.ndarray) -> float:
    """The dot product of the weights with themselves, which the penalty keeps bounded."""
    return theta @ theta


@checks("penalty-gradient")
def penalty_gradient(theta: np.ndarray, lam: float) -> np.ndarray:
    """Each weight's square gives twice that weight, and the half cancels the 2."""
    return lam * theta


@checks("twin-feature-weights")
def twin_feature_weights() -> np.ndarray:
    """Enter the centred hours twice, and fit with a penalty of 1."""
    return ridge_solution(np.column_stack([_centred(HOURS)] * 2), _centred(MARKS), lam=1)
