"""Densities and likelihoods in SymPy, built from the density of the noise."""

from sympy import (
    Abs,
    Dummy,
    Expr,
    IndexedBase,
    Lambda,
    Product,
    Sum,
    Symbol,
    exp,
    integrate,
    log,
    oo,
    pi,
    solve,
    sqrt,
)


def _gaussian(noise: Expr, sigma: Expr) -> Expr:
    return exp(-(noise**2) / (2 * sigma**2)) / (sqrt(2 * pi) * sigma)


def _laplace(noise: Expr, b: Symbol) -> Expr:
    return exp(-Abs(noise) / b) / (2 * b)


def _residual(theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, n: Symbol, i: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return ys[i] - Sum(theta[k] * xs[i, k], (k, 1, n))


def _variance_log_likelihood(v: Expr, R: Symbol, m: Symbol) -> Expr:
    return -m * log(2 * pi * v) / 2 - R / (2 * v)


def gaussian_integral() -> Expr:
    u = Dummy("u", real=True)
    return integrate(exp(-(u**2)), (u, -oo, oo))


def density_area(sigma: Symbol) -> Expr:
    noise = Dummy("epsilon", real=True)
    return integrate(_gaussian(noise, sigma), (noise, -oo, oo))


def long_root_slip(sigma: Symbol) -> Expr:
    """The true area under the mistaken curve."""
    noise = Dummy("epsilon", real=True)
    curve = exp(-(noise**2) / (2 * sigma**2)) / sqrt(2 * pi * sigma)
    return integrate(curve, (noise, -oo, oo))


def target_density(theta: IndexedBase, x: IndexedBase, y: Symbol, sigma: Symbol, n: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return _gaussian(y - Sum(theta[k] * x[k], (k, 1, n)), sigma)


def gaussian_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(log(_gaussian(_residual(theta, xs, ys, n, i), sigma)), (i, 1, m))


def likelihood_to_cost(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """The likelihood, which the weights are chosen to maximise."""
    return gaussian_likelihood_product(theta, xs, ys, sigma, m, n)


def sign_flip(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Lambda:
    j = Dummy("j", integer=True)
    return Lambda(j, gaussian_log_likelihood(theta, xs, ys, sigma, m, n).diff(theta[j]))


def variance_form(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    i = Dummy("i", integer=True)
    squares = Sum(_residual(theta, xs, ys, n, i) ** 2, (i, 1, m))
    return _variance_log_likelihood(sigma**2, squares, m)


def variance_estimate(R: Symbol, m: Symbol) -> Expr:
    v = Dummy("v", positive=True)
    (best,) = solve(_variance_log_likelihood(v, R, m).diff(v), v)
    return best


def variance_maximum(v: Symbol, R: Symbol, m: Symbol) -> Expr:
    """The log-likelihood of the variance v, less that of the best variance."""
    best = variance_estimate(R, m)
    return _variance_log_likelihood(v, R, m) - _variance_log_likelihood(best, R, m)


def laplace_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, b: Symbol, m: Symbol, n: Symbol
) -> Expr:
    i = Dummy("i", integer=True)
    return log(Product(_laplace(_residual(theta, xs, ys, n, i), b), (i, 1, m)))


def laplace_to_cost(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, b: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """What the weights are chosen to maximise."""
    return laplace_log_likelihood(theta, xs, ys, b, m, n)


def laplace_area(b: Symbol) -> Expr:
    noise = Dummy("epsilon", real=True)
    return integrate(_laplace(noise, b), (noise, -oo, oo))


def weighted_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, ss: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """`ss` holds a standard deviation for each example."""
    i = Dummy("i", integer=True)
    return Sum(log(_gaussian(_residual(theta, xs, ys, n, i), ss[i])), (i, 1, m))


def constant_factor_slip(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """The true likelihood."""
    return gaussian_likelihood_product(theta, xs, ys, sigma, m, n)


def gaussian_likelihood_product(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    i = Dummy("i", integer=True)
    return Product(_gaussian(_residual(theta, xs, ys, n, i), sigma), (i, 1, m))
