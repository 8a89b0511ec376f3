"""Ridge regression in SymPy, with matrices of any size."""

from sympy import (
    Dummy,
    Expr,
    Identity,
    IndexedBase,
    MatrixExpr,
    MatrixSymbol,
    Product,
    Sum,
    Symbol,
    exp,
    log,
    pi,
    solve,
    sqrt,
)


def _cost(X: MatrixExpr, y: MatrixExpr, theta: MatrixExpr, lam: Expr) -> MatrixExpr:
    residual = X * theta - y
    return (residual.T * residual + lam * theta.T * theta) / 2


def _gaussian(value: Expr, deviation: Symbol) -> Expr:
    return exp(-(value**2) / (2 * deviation**2)) / (sqrt(2 * pi) * deviation)


def _prior(theta: IndexedBase, tau: Symbol, n: Symbol) -> Expr:
    j = Dummy("j", integer=True)
    return Product(_gaussian(theta[j], tau), (j, 1, n))


def log_prior(theta: IndexedBase, tau: Symbol, n: Symbol) -> Expr:
    return log(_prior(theta, tau, n))


def ridge_is_map(
    X: IndexedBase,
    y: IndexedBase,
    theta: IndexedBase,
    sigma: Symbol,
    tau: Symbol,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """The likelihood times the prior."""
    i, j = Dummy("i", integer=True), Dummy("j", integer=True)
    noise = y[i] - Sum(X[i, j] * theta[j], (j, 1, n))
    return Product(_gaussian(noise, sigma), (i, 1, m)) * _prior(theta, tau, n)


def log_posterior(
    X: IndexedBase,
    y: IndexedBase,
    theta: IndexedBase,
    sigma: Symbol,
    tau: Symbol,
    m: Symbol,
    n: Symbol,
) -> Expr:
    return log(ridge_is_map(X, y, theta, sigma, tau, m, n))


def ridge_gradient(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol
) -> MatrixExpr:
    return _cost(X, y, theta, lam).diff(theta)


def ridge_positive_definite(X: MatrixSymbol, v: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    return (X * v).T * (X * v) + lam * v.T * v


def ridge_solution(X: MatrixSymbol, y: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    return (X.T * X + lam * Identity(X.cols)).inv() * X.T * y


def ridge_excess(X: MatrixSymbol, y: MatrixSymbol, v: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    best = ridge_solution(X, y, lam)
    return _cost(X, y, best + v, lam) - _cost(X, y, best, lam)


def ridge_shrinkage(x: IndexedBase, y: IndexedBase, lam: Symbol, m: Symbol) -> Expr:
    """Minimise the cost of a single weight, in which the data appear through two sums."""
    i, weight, xx, xy = Dummy("i", integer=True), Dummy("w"), Dummy("xx"), Dummy("xy")
    cost = (xx * weight**2 - 2 * xy * weight + lam * weight**2) / 2
    (best,) = solve(cost.diff(weight), weight)
    return best.xreplace({xx: Sum(x[i] ** 2, (i, 1, m)), xy: Sum(x[i] * y[i], (i, 1, m))})


def ridge_mean_cost(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol, m: Symbol
) -> MatrixExpr:
    return _cost(X, y, theta, m * lam) / m


def weight_decay(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol, eta: Symbol
) -> MatrixExpr:
    return theta - eta * ridge_gradient(X, y, theta, lam)


def ridge_ball(theta: MatrixSymbol) -> MatrixExpr:
    return theta.T * theta


def half_a_penalty(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol
) -> MatrixExpr:
    """The true gradient."""
    return ridge_gradient(X, y, theta, lam)


def penalty_gradient(theta: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    return (lam * theta.T * theta / 2).diff(theta)
