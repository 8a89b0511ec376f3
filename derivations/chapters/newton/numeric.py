"""The logistic loss with its gradient, Hessian and Newton step, in NumPy. X is (m, n) with
one example in each row, y is (m,) with labels 0 or 1, and theta is (n,).
"""

import numpy as np

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.logistic_regression.numeric import softplus
from derivations.chapters.sigmoid.numeric import sigmoid, sigmoid_derivative
from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


@checks("students-loss-slope")
def students_slope(w: float) -> float:
    """Error times input, added over the six students."""
    hours = np.array(EXTRA_HOURS)
    return (sigmoid(w * hours) - PASSED) @ hours


@checks("students-loss-curvature")
def students_curvature(w: float) -> float:
    """The sigmoid's slope times the squared input, added over the six students."""
    hours = np.array(EXTRA_HOURS)
    return sigmoid_derivative(w * hours) @ hours**2


@checks("students-newton-step")
def students_first_step() -> float:
    """From zero, moves back by the first derivative over the second."""
    return -students_slope(0) / students_curvature(0)


@checks("logistic-loss")
def logistic_loss(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """A yes costs softplus(-z), and a no softplus(z). No term is negative, so nothing cancels,
    and nothing overflows.
    """
    z = X @ theta
    return y @ softplus(-z) + (1 - y) @ softplus(z)


@checks("logistic-gradient", "logistic-partial")
def logistic_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Xᵀ(h - y): each entry adds up the errors, weighted by one column of X."""
    z = X @ theta
    errors = (1 - y) * sigmoid(z) - y * sigmoid(-z)  # h - y, still accurate when h rounds to 1
    return X.T @ errors


@checks("logistic-hessian", "logistic-second-partial", "independent-columns", "label-in-hessian")
def logistic_hessian(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """XᵀSX, by scaling the rows of X instead of building the m by m matrix S. The labels play
    no part.
    """
    s = sigmoid_derivative(X @ theta)
    return X.T @ (s[:, None] * X)


@checks("logistic-curvature", "hessian-definite", "logistic-curvature-bound")
def logistic_curvature(X: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    """Each example's slope times the squared change of its score, added up. It needs no
    Hessian: two products with X are enough.
    """
    return sigmoid_derivative(X @ theta) @ (X @ v) ** 2


@checks("softplus-change")
def softplus_change(a: float, b: float) -> float:
    """How much the softplus rises from a to b."""
    return softplus(b) - softplus(a)


@checks("score-change")
def log_odds_change(a: float, b: float) -> float:
    """The logarithm of the ratio of the odds at b to the odds at a."""
    before, after = (sigmoid(z) / sigmoid(-z) for z in (a, b))
    return np.log(after / before)


@checks("softplus-tangent")
def softplus_above_tangent(a: float, b: float) -> float:
    """How far the softplus at b lies above its tangent at a."""
    return softplus(b) - softplus(a) - sigmoid(a) * (b - a)


@checks("logistic-tangent")
def loss_above_tangent(X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    """How far the loss at theta + v lies above its tangent plane at theta."""
    tangent = logistic_loss(X, y, theta) + logistic_gradient(X, y, theta) @ v
    return logistic_loss(X, y, theta + v) - tangent


@checks("newton-direction")
def newton_direction(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Solves Hessian times step = -gradient, without forming an inverse."""
    return np.linalg.solve(logistic_hessian(X, theta), -logistic_gradient(X, y, theta))


@checks("newton-step")
def newton_step(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The weights after one full step."""
    return theta + newton_direction(X, y, theta)


@checks("reweighted-least-squares")
def reweighted_least_squares(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The Newton step again, as ordinary least squares. Scaling a row by the root of its slope
    weights its squared error by the slope.
    """
    z = X @ theta
    s = sigmoid_derivative(z)
    adjusted_scores = z + (y * sigmoid(-z) - (1 - y) * sigmoid(z)) / s
    scale = np.sqrt(s)
    return np.linalg.lstsq(scale[:, None] * X, scale * adjusted_scores)[0]


@checks("weighted-fit-gradient")
def weighted_fit_gradient(
    X: np.ndarray, s: np.ndarray, z_tilde: np.ndarray, u: np.ndarray
) -> np.ndarray:
    """The gradient of least squares, with each error weighted by its example's slope."""
    return X.T @ (s * (X @ u - z_tilde))


@checks("book-gradient")
def gradient_by_examples(xs_hat: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Equation 3.30: minus the sum of each input times its residual."""
    residuals = y - sigmoid(xs_hat @ beta)
    return -np.sum(residuals[:, None] * xs_hat, axis=0)


@checks("book-hessian")
def hessian_by_examples(xs_hat: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Equation 3.31: each input times its own transpose, weighted by the sigmoid's slope."""
    return np.sum([sigmoid_derivative(beta @ x) * np.outer(x, x) for x in xs_hat], axis=0)


@checks("separable-descent")
def loss_after_adding(X: np.ndarray, y: np.ndarray, theta: np.ndarray, u: np.ndarray) -> float:
    """The loss once the separating weights u have been added to theta."""
    return logistic_loss(X, y, theta + u)


@checks("separable-limit")
def loss_at_infinite_scale(gamma: float) -> np.ndarray:
    """A positive margin, scaled to infinity, costs softplus(-inf), which is 0."""
    return softplus(-np.inf * gamma)


@checks("squared-sigmoid-slope")
def squared_sigmoid_slope(a: float) -> np.ndarray:
    """The error, which for label 0 is the prediction, times the slope of the sigmoid."""
    return sigmoid(a) * sigmoid_derivative(a)


@checks("squared-sigmoid-curvature")
def squared_sigmoid_curvature(a: float) -> np.ndarray:
    """The first derivative times 2 - 3 g(a), so it is negative once g(a) exceeds two thirds."""
    return squared_sigmoid_slope(a) * (2 - 3 * sigmoid(a))


@checks("squared-sigmoid-not-convex")
def curvature_at_three_to_one() -> np.ndarray:
    """The curvature at the score log 3, where the prediction is three quarters."""
    return squared_sigmoid_curvature(np.log(3))


@checks("squared-sigmoid-chord")
def chord_midpoint() -> float:
    """The mean of the squared errors at the scores log 2 and log 8."""
    return np.mean(sigmoid(np.log([2, 8])) ** 2 / 2)


@checks("newton-overshoot")
def step_between_opposite_labels(a: float) -> float:
    """One Newton step on two examples with the same input and opposite labels."""
    return newton_step(np.ones((2, 1)), np.array([0.0, 1.0]), np.array([a]))[0]


@checks("error-slope")
def error_slope(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The sigmoid's slope times the feature: a row for each example, and a column for each
    weight.
    """
    return sigmoid_derivative(X @ theta)[:, None] * X


@checks("students-newton-matrix")
def students_joint_step() -> np.ndarray:
    """One Newton step for the six students' intercept and slope, from zero."""
    return newton_step(with_ones(np.array(EXTRA_HOURS)), np.array(PASSED), np.zeros(2))
