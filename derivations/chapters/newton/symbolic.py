"""The logistic loss in SymPy, for any number of examples and features, differentiated twice."""

from sympy import (
    Dummy,
    Expr,
    IndexedBase,
    Lambda,
    MatrixExpr,
    MatrixSymbol,
    Sum,
    Symbol,
    limit,
    log,
    oo,
)

from derivations.chapters.logistic_regression.symbolic import softplus
from derivations.chapters.sigmoid.symbolic import sigmoid


def _score(X: IndexedBase, theta: IndexedBase, i: Symbol, n: Symbol) -> Expr:
    column = Dummy("l", integer=True)
    return Sum(X[i, column] * theta[column], (column, 1, n))


def _loss(z: Expr, y: Expr) -> Expr:
    return softplus(z) - y * z


def logistic_loss(X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(_loss(_score(X, theta, i, n), y[i]), (i, 1, m))


def logistic_partial(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol, j: Symbol
) -> Expr:
    return logistic_loss(X, y, theta, m, n).diff(theta[j])


def logistic_gradient(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    j = Dummy("j", integer=True)
    return Lambda(j, logistic_partial(X, y, theta, m, n, j))


def logistic_second_partial(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol, j: Symbol, k: Symbol
) -> Expr:
    return logistic_partial(X, y, theta, m, n, j).diff(theta[k])


def logistic_hessian(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), logistic_second_partial(X, y, theta, m, n, j, k))


def _loss_along(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """The loss at theta + t v, as a function of t."""
    i, t = Dummy("i", integer=True), Dummy("t", real=True)
    score = _score(X, theta, i, n) + t * _score(X, v, i, n)
    return Lambda(t, Sum(_loss(score, y[i]), (i, 1, m)))


def logistic_curvature(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    t = Dummy("t", real=True)
    return _loss_along(X, y, theta, v, m, n)(t).diff(t).diff(t).xreplace({t: 0})


def softplus_tangent(a: Symbol, b: Symbol) -> Expr:
    return softplus(b) - softplus(a) - softplus(a).diff(a) * (b - a)


def logistic_tangent(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    t = Dummy("t", real=True)
    loss = _loss_along(X, y, theta, v, m, n)
    return loss(1) - loss(0) - loss(t).diff(t).xreplace({t: 0})


def newton_direction(
    X: MatrixSymbol, y: MatrixSymbol, h: MatrixSymbol, S: MatrixSymbol
) -> MatrixExpr:
    hessian, gradient = X.T * S * X, X.T * (h - y)
    return -hessian.inv() * gradient


def newton_step(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, h: MatrixSymbol, S: MatrixSymbol
) -> MatrixExpr:
    return theta + newton_direction(X, y, h, S)


def reweighted_least_squares(X: MatrixSymbol, S: MatrixSymbol, r: MatrixSymbol) -> MatrixExpr:
    """The normal equations of the weighted fit, solved."""
    return (X.T * S * X).inv() * X.T * S * r


def weighted_fit_gradient(
    X: MatrixSymbol, S: MatrixSymbol, r: MatrixSymbol, v: MatrixSymbol
) -> MatrixExpr:
    residual = X * v - r
    return (residual.T * S * residual / 2).diff(v)


def separable_descent(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, u: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    return _loss_along(X, y, theta, u, m, n)(1)


def separable_limit(gamma: Symbol) -> Expr:
    c = Dummy("c", positive=True)
    return limit(softplus(-c * gamma), c, oo)


def squared_sigmoid_slope(a: Symbol) -> Expr:
    return (sigmoid(a) ** 2 / 2).diff(a)


def squared_sigmoid_curvature(a: Symbol) -> Expr:
    return squared_sigmoid_slope(a).diff(a)


def squared_sigmoid_not_convex() -> Expr:
    a = Dummy("a", real=True)
    return squared_sigmoid_curvature(a).subs(a, log(3))


def logistic_curvature_bound(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    return logistic_curvature(X, y, theta, v, m, n)


def newton_overshoot(a: Symbol) -> Expr:
    loss = _loss(a, 0) + _loss(a, 1)
    return a - loss.diff(a) / loss.diff(a, 2)


def label_in_hessian(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol, j: Symbol, k: Symbol
) -> Expr:
    """The true entry of the Hessian."""
    return logistic_second_partial(X, y, theta, m, n, j, k)


def error_slope(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, n: Symbol, i: Symbol, k: Symbol
) -> Expr:
    return (sigmoid(_score(X, theta, i, n)) - y[i]).diff(theta[k])
