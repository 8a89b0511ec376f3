"""The exponential family in SymPy: one density, into which each distribution puts its own parts."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    Sum,
    Symbol,
    exp,
    factorial,
    limit,
    log,
    oo,
    pi,
)

from derivations.chapters.logistic_regression.symbolic import softplus
from derivations.chapters.sigmoid.symbolic import sigmoid


def _density(y: Expr, z: Expr, log_normaliser: Expr, log_weight: Expr) -> Expr:
    return exp(y * z - log_normaliser + log_weight)


def _log_normaliser(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return log(Sum(exp(u[k] * z + w[k]), (k, 1, K)))


def _dot(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(theta[k] * x[k], (k, 1, n))


def gaussian_family(y: Symbol, z: Symbol) -> Expr:
    return _density(y, z, z**2 / 2, -(y**2 + log(2 * pi)) / 2)


def bernoulli_family(y: Symbol, z: Symbol) -> Expr:
    return _density(y, z, softplus(z), 0)


def poisson_family(k: Symbol, z: Symbol) -> Expr:
    return _density(k, z, exp(z), -log(factorial(k)))


def gaussian_mean(z: Symbol) -> Expr:
    return (z**2 / 2).diff(z)


def bernoulli_mean(z: Symbol) -> Expr:
    return softplus(z).diff(z)


def poisson_mean(z: Symbol) -> Expr:
    return exp(z).diff(z)


def family_total(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(_density(u[k], z, _log_normaliser(z, u, w, K), w[k]), (k, 1, K))


def family_mean(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    return _log_normaliser(z, u, w, K).diff(z)


def family_gradient(
    a: FunctionClass,
    c: FunctionClass,
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    m: Symbol,
    n: Symbol,
    j: Symbol,
) -> Expr:
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    z = Sum(theta[k] * xs[i, k], (k, 1, n))
    return Derivative(Sum(ys[i] * z - a(z) + c(ys[i]), (i, 1, m)), theta[j])


def steep_positive() -> Expr:
    t, z = Dummy("t", positive=True), Dummy("z", positive=True)
    return limit(sigmoid(t * z), t, oo)


def steep_negative() -> Expr:
    t, z = Dummy("t", positive=True), Dummy("z", negative=True)
    return limit(sigmoid(t * z), t, oo)


def steep_gradient(
    theta: IndexedBase, x: IndexedBase, y: Symbol, t: Symbol, n: Symbol, j: Symbol
) -> Expr:
    z = t * _dot(theta, x, n)
    return ((y * z - softplus(z)) / t).diff(theta[j])


def family_variance(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    return family_mean(z, u, w, K).diff(z)


def perceptron_correction(theta: IndexedBase, x: IndexedBase, eta: Symbol, n: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum((theta[k] + eta * x[k]) * x[k], (k, 1, n))


def poisson_gradient(theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol, j: Symbol) -> Expr:
    z = _dot(theta, x, n)
    return (y * z - exp(z)).diff(theta[j])


def poisson_without_chain_rule(
    theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol, j: Symbol
) -> Expr:
    """The true derivative."""
    return poisson_gradient(theta, x, y, n, j)
