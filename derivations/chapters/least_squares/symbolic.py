"""Least squares in SymPy: build the cost as a sum of any length, and differentiate it."""

from sympy import Dummy, Expr, IndexedBase, Lambda, Sum, Symbol


def _cost(theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    prediction = Sum(theta[k] * xs[i, k], (k, 1, n))
    return Sum((prediction - ys[i]) ** 2, (i, 1, m)) / 2


def _line_cost(w: Expr, b: Expr, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum((w * xs[i] + b - ys[i]) ** 2, (i, 1, m)) / 2


def _mean(values: IndexedBase, m: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(values[i], (i, 1, m)) / m


def _vertex(parabola: Expr, position: Symbol) -> Expr:
    """Minus the slope at zero, over the curvature."""
    slope = parabola.diff(position)
    return -slope.xreplace({position: 0}) / slope.diff(position)


def one_example_gradient(
    theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol, j: Symbol
) -> Expr:
    k = Dummy("k", integer=True)
    prediction = Sum(theta[k] * x[k], (k, 1, n))
    return ((prediction - y) ** 2 / 2).diff(theta[j])


def wrong_index_slip(theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol, j: Symbol) -> Expr:
    """The true derivative."""
    return one_example_gradient(theta, x, y, n, j)


def cost_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol, j: Symbol
) -> Expr:
    return _cost(theta, xs, ys, m, n).diff(theta[j])


def cost_gradient_vector(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    j = Dummy("j", integer=True)
    return Lambda(j, cost_gradient(theta, xs, ys, m, n, j))


def batch_update(
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    eta: Symbol,
    m: Symbol,
    n: Symbol,
    j: Symbol,
) -> Expr:
    return theta[j] - eta * cost_gradient(theta, xs, ys, m, n, j)


def sum_or_mean(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, eta: Symbol, m: Symbol, n: Symbol
) -> Lambda:
    j = Dummy("j", integer=True)
    mean_cost = _cost(theta, xs, ys, m, n) / m
    return Lambda(j, theta[j] - eta * mean_cost.diff(theta[j]))


def intercept_derivative(w: Symbol, b: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    return _line_cost(w, b, xs, ys, m).diff(b)


def best_intercept(w: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """The cost is a parabola in the intercept."""
    b = Dummy("b", real=True)
    return _vertex(_line_cost(w, b, xs, ys, m), b)


def centred_cost(w: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    return _line_cost(w, _mean(ys, m) - w * _mean(xs, m), xs, ys, m)


def best_slope(xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """With the best intercept, the cost is a parabola in the slope too."""
    w = Dummy("w", real=True)
    return _vertex(centred_cost(w, xs, ys, m), w)


def best_constant(b: Symbol, ys: IndexedBase, m: Symbol) -> Expr:
    """The squared error of always predicting b."""
    i = Dummy("i", integer=True)
    return Sum((b - ys[i]) ** 2, (i, 1, m))


def residual_after_update(
    theta: IndexedBase, x: IndexedBase, y: Symbol, eta: Symbol, n: Symbol
) -> Expr:
    j = Dummy("j", integer=True)
    updated = theta[j] - eta * one_example_gradient(theta, x, y, n, j)
    return y - Sum(updated * x[j], (j, 1, n))


def split_sum_slip(w: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """The true derivative."""
    return _line_cost(w, 0, xs, ys, m).diff(w)


def covariance_shortcut(xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum((xs[i] - _mean(xs, m)) * (ys[i] - _mean(ys, m)), (i, 1, m))
