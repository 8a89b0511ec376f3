"""Least squares with matrices of any size, in SymPy. A number here is a 1 x 1 matrix."""

from sympy import Dummy, IndexedBase, Lambda, MatrixExpr, MatrixSymbol, Sum, Symbol


def matrix_cost(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    errors = X * theta - y
    return errors.T * errors / 2


def matrix_gradient(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    return matrix_cost(X, y, theta).diff(theta)


def normal_equations(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """What the equations set to zero."""
    return matrix_gradient(X, y, theta)


def cost_hessian(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    i, j, k, feature = (Dummy(name, integer=True) for name in "ijkl")
    prediction = Sum(X[i, feature] * theta[feature], (feature, 1, n))
    cost = Sum((prediction - y[i]) ** 2, (i, 1, m)) / 2
    return Lambda((j, k), cost.diff(theta[j]).diff(theta[k]))


def gram_semidefinite(X: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    return (X * v).T * (X * v)


def cost_expansion(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol
) -> MatrixExpr:
    return matrix_cost(X, y, theta + v)


def global_minimum(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol
) -> MatrixExpr:
    """The cost at any other weights."""
    return matrix_cost(X, y, theta + v)


def cost_convex(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol, t: Symbol
) -> MatrixExpr:
    """The height of the chord above the graph."""
    chord = (1 - t) * matrix_cost(X, y, theta) + t * matrix_cost(X, y, theta + v)
    return chord - matrix_cost(X, y, theta + t * v)


def normal_solution(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    return (X.T * X).inverse() * X.T * y


def residual_orthogonal(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    return X.T * (y - X * normal_solution(X, y))


def projection_twice(X: MatrixSymbol) -> MatrixExpr:
    projection = X * (X.T * X).inverse() * X.T
    return projection * projection


def pythagoras(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    fit = X * normal_solution(X, y)
    residual = y - fit
    return fit.T * fit + residual.T * residual


def split_inverse_slip(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The fitted values."""
    return X * normal_solution(X, y)


def gram_null_space(X: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    return X.T * X * v


def flat_direction(X: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """What changing the weights by v does to the predictions."""
    return X * (theta + v) - X * theta


def gradient_by_chain_rule(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """Differentiates by the predictions first, and then goes back through the matrix."""
    predictions = MatrixSymbol("predictions", *y.shape)
    outer = ((predictions - y).T * (predictions - y) / 2).diff(predictions)
    return X.T * outer.xreplace({predictions: X * theta})


def error_recursion(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, theta_star: MatrixSymbol, eta: Symbol
) -> MatrixExpr:
    return theta - eta * matrix_gradient(X, y, theta) - theta_star


def cross_term_slip(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """The true squared length of the residual."""
    return 2 * matrix_cost(X, y, theta)


def least_cost(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol) -> MatrixExpr:
    """The residual's dot products with the columns are minus the gradient."""
    return -matrix_gradient(X, y, theta)
