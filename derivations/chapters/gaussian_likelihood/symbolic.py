"""Densities and likelihoods in SymPy, built from the density of the noise."""

from sympy import (
    Abs,
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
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
    prod,
    sqrt,
)

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _gaussian(noise: Expr, sigma: Expr) -> Expr:
    """The height of the bell with mean zero and standard deviation sigma."""
    return exp(-(noise**2) / (2 * sigma**2)) / (sqrt(2 * pi) * sigma)


def _laplace(noise: Expr, s: Symbol) -> Expr:
    """The Laplace density falls by a factor of e for each distance s from zero."""
    return exp(-Abs(noise) / s) / (2 * s)


def _residual(theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, n: Symbol, i: Symbol) -> Expr:
    """The target of example i, less its prediction."""
    k = Dummy("k", integer=True)
    return ys[i] - Sum(theta[k] * xs[i, k], (k, 1, n))


def _students_residuals(slope: int, intercept: int) -> list[int]:
    """Each student's mark, less what the line predicts."""
    return [y - slope * x - intercept for x, y in zip(HOURS, MARKS, strict=True)]


@checks("gaussian-integral")
def gaussian_integral() -> Expr:
    """SymPy's own value for the area under exp(-u^2)."""
    u = Dummy("u", real=True)
    return integrate(exp(-(u**2)), (u, -oo, oo))


@checks("density-area")
def gaussian_area(sigma: Symbol) -> Expr:
    """Integrate the density over the whole line."""
    noise = Dummy("epsilon", real=True)
    return integrate(_gaussian(noise, sigma), (noise, -oo, oo))


@checks("long-root-slip")
def area_with_long_root(sigma: Symbol) -> Expr:
    """Integrate the mistaken curve, whose square root covers sigma as well."""
    noise = Dummy("epsilon", real=True)
    curve = exp(-(noise**2) / (2 * sigma**2)) / sqrt(2 * pi * sigma)
    return integrate(curve, (noise, -oo, oo))


@checks("hand-likelihood")
def students_likelihood(sigma: Symbol) -> Expr:
    """Multiply the heights of the bell at the three residuals of the least-squares line."""
    return prod(_gaussian(r, sigma) for r in _students_residuals(2, 1))


@checks("hand-likelihood-ratio")
def best_over_guess(sigma: Symbol) -> Expr:
    """The likelihood of the least-squares line, over that of three marks for each hour."""
    return students_likelihood(sigma) / prod(_gaussian(r, sigma) for r in _students_residuals(3, 0))


@checks("shifted-density")
def density_from_distribution(
    F: FunctionClass, theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol
) -> Expr:
    """The target is at most y when the noise is at most the residual.

    Differentiate that probability by y.
    """
    k = Dummy("k", integer=True)
    return Derivative(F(y - Sum(theta[k] * x[k], (k, 1, n))), y)


@checks("target-density")
def target_density(theta: IndexedBase, x: IndexedBase, y: Symbol, sigma: Symbol, n: Symbol) -> Expr:
    """The height of the bell at the target's distance from the prediction."""
    k = Dummy("k", integer=True)
    return _gaussian(y - Sum(theta[k] * x[k], (k, 1, n)), sigma)


@checks("gaussian-log-likelihood", "variance-form")
def gaussian_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """Add up the logarithm of the density of each residual."""
    i = Dummy("i", integer=True)
    return Sum(log(_gaussian(_residual(theta, xs, ys, n, i), sigma)), (i, 1, m))


@checks("likelihood-to-cost", "constant-factor-slip", "gaussian-likelihood-product")
def gaussian_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """Multiply the densities of the residuals. Every factor brings its own constant."""
    i = Dummy("i", integer=True)
    return Product(_gaussian(_residual(theta, xs, ys, n, i), sigma), (i, 1, m))


@checks("sign-flip")
def log_likelihood_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Lambda:
    """Entry j is the derivative of the log-likelihood by weight j."""
    j = Dummy("j", integer=True)
    return Lambda(j, gaussian_log_likelihood(theta, xs, ys, sigma, m, n).diff(theta[j]))


@checks("hand-variance")
def students_derivative_by_variance(sigma: Symbol) -> Expr:
    """Differentiate the students' log-likelihood by sigma.

    The variance grows 2 sigma times as fast, so divide by that.
    """
    return log(students_likelihood(sigma)).diff(sigma) / (2 * sigma)


@checks("variance-estimate")
def derivative_by_variance(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """Differentiate the log-likelihood by sigma.

    The variance grows 2 sigma times as fast, so divide by that.
    """
    return gaussian_log_likelihood(theta, xs, ys, sigma, m, n).diff(sigma) / (2 * sigma)


@checks("log-below-tangent-at-one")
def logarithm(u: Symbol) -> Expr:
    """The natural logarithm, as the area under 1/t from 1 to u."""
    t = Dummy("t", positive=True)
    return integrate(1 / t, (t, 1, u))


@checks("variance-maximum")
def shortfall_from_best_variance(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigma: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """The log-likelihood at sigma, less that at the root mean squared residual."""
    i = Dummy("i", integer=True)
    squares = Sum(_residual(theta, xs, ys, n, i) ** 2, (i, 1, m))
    here, best = (-m * log(2 * pi * v) / 2 - squares / (2 * v) for v in (sigma**2, squares / m))
    return here - best


@checks("laplace-log-likelihood", "laplace-to-cost")
def laplace_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, s: Symbol, m: Symbol, n: Symbol
) -> Expr:
    """Multiply the Laplace densities of the residuals, and take the logarithm."""
    i = Dummy("i", integer=True)
    return log(Product(_laplace(_residual(theta, xs, ys, n, i), s), (i, 1, m)))


@checks("laplace-area")
def laplace_area(s: Symbol) -> Expr:
    """Integrate the Laplace density over the whole line."""
    noise = Dummy("epsilon", real=True)
    return integrate(_laplace(noise, s), (noise, -oo, oo))


@checks("weighted-log-likelihood")
def weighted_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, sigmas: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """Add up the log densities, where each example has a bell of its own width."""
    i = Dummy("i", integer=True)
    return Sum(log(_gaussian(_residual(theta, xs, ys, n, i), sigmas[i])), (i, 1, m))


@checks("hand-laplace-ratio")
def students_laplace_ratio(s: Symbol) -> Expr:
    """The Laplace likelihood of the line through two students, over that of least squares."""
    through_two = prod(_laplace(r, s) for r in _students_residuals(2, 0))
    return through_two / prod(_laplace(r, s) for r in _students_residuals(2, 1))
