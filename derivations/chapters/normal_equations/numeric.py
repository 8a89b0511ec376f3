"""Least squares with matrices, in NumPy. No inverse is ever formed: QR keeps more digits."""

import numpy as np

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


@checks("hand-normal-equations")
def students_weights() -> np.ndarray:
    """Put a column of ones beside the hours, and fit the marks. The intercept comes first."""
    return normal_solution(with_ones(np.array(HOURS)), np.array(MARKS))


@checks("hand-right-angles")
def students_residual_by_column() -> np.ndarray:
    """The dot product of the best line's residuals with each column."""
    X = with_ones(np.array(HOURS))
    # The weights are whole numbers, so without QR's last digits the zeros come out exact.
    return X.T @ (MARKS - X @ students_weights().round(12))


@checks("matrix-cost", "book-matrix-objective")
def matrix_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Half the dot product of the errors with themselves."""
    errors = X @ theta - y
    return float(errors @ errors / 2)


@checks("matrix-gradient", "normal-equations", "gradient-by-chain-rule")
def matrix_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Error times input: the transpose carries the errors back to the weights.

    The normal equations set this to zero.
    """
    return X.T @ (X @ theta - y)


@checks("cost-hessian")
def cost_hessian(X: np.ndarray) -> np.ndarray:
    """Entry (j, k) is the dot product of columns j and k, whatever the weights."""
    return X.T @ X


@checks("gram-semidefinite")
def curvature_along(X: np.ndarray, v: np.ndarray) -> float:
    """The sum of the squares of the changes that v makes to the predictions."""
    return float(np.sum((X @ v) ** 2))


@checks("cost-expansion", "global-minimum")
def cost_after_move(X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray) -> float:
    """Half the sum of the squared errors, once the weights have moved by v."""
    return float(np.sum((X @ (theta + v) - y) ** 2) / 2)


@checks("cost-convex")
def chord_above_graph(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, v: np.ndarray, t: float
) -> float:
    """Mix the costs at the two ends, and subtract the cost at the same mix of the weights."""
    chord = (1 - t) * matrix_cost(X, y, theta) + t * matrix_cost(X, y, theta + v)
    return chord - matrix_cost(X, y, theta + t * v)


@checks("normal-solution")
def normal_solution(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """With X = QR and full column rank, the normal equations become R theta = Q^T y."""
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


@checks("residual-orthogonal")
def best_residual_by_column(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The dot product of the best fit's residual with each column: zero, but for rounding."""
    return X.T @ (y - fitted_values(X, y))


@checks("projection-twice")
def project_twice(X: np.ndarray) -> np.ndarray:
    """The square of the projection Q Q^T.

    The columns of Q are perpendicular, of length 1, and span the column space.
    """
    Q, _ = np.linalg.qr(X)
    projection = Q @ Q.T
    return projection @ projection


@checks("pythagoras")
def squares_of_the_legs(X: np.ndarray, y: np.ndarray) -> float:
    """The squared length of the fit, plus that of the residual."""
    fit = fitted_values(X, y)
    residual = y - fit
    return float(fit @ fit + residual @ residual)


@checks("split-inverse-slip")
def fitted_values(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The predictions of the best weights, which need not be the targets."""
    return X @ normal_solution(X, y)


@checks("book-matrix-gradient")
def gradient_of_squares(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Equation 3.10: with no half in the cost, the gradient is twice error times input."""
    return 2 * X.T @ (X @ theta - y)


@checks("gram-null-space")
def hessian_times(X: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Apply X to v, and then its transpose. If the first gives zero, so does the second."""
    return X.T @ (X @ v)


@checks("flat-direction")
def change_of_predictions(X: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Predictions are linear in the weights, so moving the weights by v adds X v to them."""
    return X @ v


@checks("same-predictions")
def left_side_after_move(X: np.ndarray, theta: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The left side of the normal equations, once the weights have moved by v."""
    return X.T @ (X @ (theta + v))


@checks("error-recursion")
def difference_after_step(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, theta_star: np.ndarray, eta: float
) -> np.ndarray:
    """Take one step of gradient descent, and subtract the solution."""
    return theta - eta * matrix_gradient(X, y, theta) - theta_star


@checks("error-along-direction")
def difference_along(
    X: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    theta_star: np.ndarray,
    q: np.ndarray,
    eta: float,
) -> float:
    """Take a real step, and measure along q how far the weights still are from the solution."""
    return float(q @ difference_after_step(X, y, theta, theta_star, eta))


@checks("cross-term-slip")
def squared_residual(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """The sum of the squared residuals, at any weights."""
    return float(np.sum((y - X @ theta) ** 2))


@checks("least-cost")
def residual_by_column(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The dot product of the residual with each column: all zero at the best weights."""
    return X.T @ (y - X @ theta)


@checks("fourth-student-fit")
def four_students_weights() -> np.ndarray:
    """Add a student with 4 hours and 9 marks, and fit again."""
    return normal_solution(with_ones(np.array([*HOURS, 4])), np.array([*MARKS, 9]))
