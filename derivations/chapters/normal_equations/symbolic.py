"""Least squares with matrices of any size, in SymPy. A number here is a 1 x 1 matrix."""

from sympy import (
    Dummy,
    Identity,
    IndexedBase,
    Lambda,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Sum,
    Symbol,
)

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _design(hours: tuple[int, ...]) -> Matrix:
    """A row for each student: a 1 for the intercept, and then the hours."""
    return Matrix([[1, x] for x in hours])


@checks("hand-normal-equations")
def students_weights() -> Matrix:
    """Form the two normal equations of the three students, and solve them by elimination."""
    X = _design(HOURS)
    return (X.T * X).LUsolve(X.T * Matrix(MARKS))


@checks("hand-right-angles")
def students_residual_by_column() -> Matrix:
    """The dot product of the best line's residuals with each column."""
    X = _design(HOURS)
    return X.T * (Matrix(MARKS) - X * students_weights())


@checks("matrix-cost", "book-matrix-objective")
def matrix_cost(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """Half the dot product of the errors with themselves."""
    errors = X * theta - y
    return errors.T * errors / 2


@checks("matrix-gradient", "normal-equations")
def matrix_gradient(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """Differentiate the cost by the weights. The normal equations set this to zero."""
    return matrix_cost(X, y, theta).diff(theta)


@checks("cost-hessian")
def cost_hessian(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """Write the cost as a sum, and differentiate it by weight j and then by weight k."""
    i, j, k, feature = (Dummy(name, integer=True) for name in "ijkl")
    prediction = Sum(X[i, feature] * theta[feature], (feature, 1, n))
    cost = Sum((prediction - y[i]) ** 2, (i, 1, m)) / 2
    return Lambda((j, k), cost.diff(theta[j]).diff(theta[k]))


@checks("gram-semidefinite")
def curvature_along(X: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """The squared length of the change that v makes to the predictions."""
    return (X * v).T * (X * v)


@checks("cost-expansion", "global-minimum")
def cost_after_move(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol
) -> MatrixExpr:
    """Half the squared length of the errors, once the weights have moved by v."""
    errors = X * (theta + v) - y
    return errors.T * errors / 2


@checks("cost-convex")
def chord_above_graph(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol, t: Symbol
) -> MatrixExpr:
    """Mix the costs at the two ends, and subtract the cost at the same mix of the weights."""
    chord = (1 - t) * matrix_cost(X, y, theta) + t * matrix_cost(X, y, theta + v)
    return chord - matrix_cost(X, y, theta + t * v)


@checks("normal-solution")
def normal_solution(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The right side of the normal equations, times the inverse of their matrix."""
    return (X.T * X).inverse() * X.T * y


@checks("residual-orthogonal")
def best_residual_by_column(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The dot product of the best fit's residual with each column."""
    return X.T * (y - fitted_values(X, y))


@checks("projection-twice")
def project_twice(X: MatrixSymbol) -> MatrixExpr:
    """Build the matrix that turns targets into fitted values, and square it."""
    projection = X * (X.T * X).inverse() * X.T
    return projection * projection


@checks("pythagoras")
def squares_of_the_legs(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The squared length of the fit, plus that of the residual."""
    fit = fitted_values(X, y)
    residual = y - fit
    return fit.T * fit + residual.T * residual


@checks("split-inverse-slip")
def fitted_values(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The predictions of the best weights. X is not square, so nothing cancels."""
    return X * normal_solution(X, y)


@checks("book-matrix-gradient")
def gradient_of_squares(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """Equation 3.10: differentiate the squared length of the residual by the weights."""
    return squared_residual(X, y, theta).diff(theta)


@checks("gram-null-space")
def hessian_times(X: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """What the matrix of the normal equations does to v."""
    return X.T * X * v


@checks("flat-direction")
def change_of_predictions(X: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """The predictions after moving the weights by v, less those before."""
    return X * (theta + v) - X * theta


@checks("same-predictions")
def left_side_after_move(X: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """The left side of the normal equations, once the weights have moved by v."""
    return X.T * X * (theta + v)


@checks("gradient-by-chain-rule")
def gradient_by_chain_rule(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """Differentiate by the predictions first, and then go back through the matrix."""
    predictions = MatrixSymbol("predictions", *y.shape)
    outer = ((predictions - y).T * (predictions - y) / 2).diff(predictions)
    return X.T * outer.xreplace({predictions: X * theta})


@checks("error-recursion")
def difference_after_step(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, theta_star: MatrixSymbol, eta: Symbol
) -> MatrixExpr:
    """Take one step of gradient descent, and subtract the solution."""
    return theta - eta * matrix_gradient(X, y, theta) - theta_star


@checks("error-along-direction")
def difference_along(
    X: MatrixSymbol, theta: MatrixSymbol, theta_star: MatrixSymbol, q: MatrixSymbol, eta: Symbol
) -> MatrixExpr:
    """A step multiplies the difference from the solution by a matrix.

    Take the dot product of the result with q.
    """
    return q.T * (Identity(X.cols) - eta * X.T * X) * (theta - theta_star)


@checks("cross-term-slip")
def squared_residual(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """The dot product of the residual with itself, at any weights."""
    residual = y - X * theta
    return residual.T * residual


@checks("least-cost")
def residual_by_column(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """The residual's dot products with the columns are minus the gradient."""
    return -matrix_gradient(X, y, theta)


@checks("fourth-student-fit")
def four_students_weights() -> Matrix:
    """Add a student with 4 hours and 9 marks, and solve the normal equations again."""
    X, y = _design((*HOURS, 4)), Matrix([*MARKS, 9])
    return (X.T * X).LUsolve(X.T * y)
