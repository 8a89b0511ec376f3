"""The exponential family in SymPy: one density, into which each distribution puts its own
parts.
"""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    Lambda,
    Matrix,
    Max,
    Rational,
    Sum,
    Symbol,
    exp,
    factorial,
    integrate,
    limit,
    log,
    oo,
    pi,
    solve,
)

from derivations.chapters.logistic_regression.symbolic import softplus
from derivations.chapters.sigmoid.symbolic import sigmoid
from derivations.chapters.students import EXTRA_HOURS, HOURS, MARKS, PASSED
from derivations.gate.labels import checks


def _density(y: Expr, z: Expr, log_normaliser: Expr, base_term: Expr) -> Expr:
    """The common form: target times score, less the log-normaliser, plus the base term, all in
    an exponent.
    """
    return exp(y * z - log_normaliser + base_term)


def _log_normaliser(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    """Adds up exp(value times score, plus base term) over the K values, and takes the logarithm."""
    k = Dummy("k", integer=True)
    return log(Sum(exp(u[k] * z + w[k]), (k, 1, K)))


def _dot(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """The score of one input: the sum of weight times feature."""
    k = Dummy("k", integer=True)
    return Sum(theta[k] * x[k], (k, 1, n))


@checks("counts-slope")
def counts_slope(z: Symbol) -> Expr:
    """Differentiates the three counts' log-likelihood by their common score."""
    return sum(log(poisson_probability(count, z)).diff(z) for count in MARKS)


@checks("counts-fit")
def best_count_score() -> Expr:
    """Solves for the score at which that slope is zero."""
    z = Dummy("z", real=True)
    (score,) = solve(counts_slope(z), z)
    return score


@checks("gaussian-family")
def gaussian_density(y: Symbol, z: Symbol) -> Expr:
    """The common form with the log-normaliser z² / 2, and the base term -(y² + log 2π) / 2."""
    return _density(y, z, z**2 / 2, -(y**2 + log(2 * pi)) / 2)


@checks("bernoulli-family")
def bernoulli_probability(y: Symbol, z: Symbol) -> Expr:
    """The common form with the softplus as the log-normaliser, and no base term."""
    return _density(y, z, softplus(z), 0)


@checks("poisson-family")
def poisson_probability(k: Symbol, z: Symbol) -> Expr:
    """The common form with the log-normaliser exp(z), and the base term -log k!."""
    return _density(k, z, exp(z), -log(factorial(k)))


@checks("bernoulli-mean")
def bernoulli_mean(z: Symbol) -> Expr:
    """Each of the two labels, times its probability."""
    return sum(y * bernoulli_probability(y, z) for y in (0, 1))


@checks("gaussian-mean")
def gaussian_mean(z: Symbol) -> Expr:
    """Integrates the target times its density, measuring the target from z."""
    u = Dummy("u", real=True)
    return integrate((z + u) * gaussian_density(z + u, z).expand(), (u, -oo, oo)).simplify()


@checks("poisson-mean")
def poisson_partial_mean(z: Symbol, N: Symbol) -> Expr:
    """Count times probability, added over the counts from 0 to N."""
    k = Dummy("k", integer=True)
    return Sum(k * poisson_probability(k, z), (k, 0, N))


@checks("family-total")
def family_total(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    """Adds up the probabilities of the K values."""
    k = Dummy("k", integer=True)
    return Sum(_density(u[k], z, _log_normaliser(z, u, w, K), w[k]), (k, 1, K))


@checks("family-mean")
def log_normaliser_slope(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    """Differentiates the log-normaliser. The page shows that the result is the mean."""
    return _log_normaliser(z, u, w, K).diff(z)


@checks("family-gradient")
def family_gradient(
    a: FunctionClass,
    B: FunctionClass,
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    m: Symbol,
    n: Symbol,
    j: Symbol,
) -> Expr:
    """The derivative of the log-likelihood by weight j, for any log-normaliser a and
    base term B.
    """
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    z = Sum(theta[k] * xs[i, k], (k, 1, n))
    return Derivative(Sum(ys[i] * z - a(z) + B(ys[i]), (i, 1, m)), theta[j])


@checks("perceptron-right")
def perceptron_gradient_if_right(
    theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol
) -> Lambda:
    """Differentiates max(0, -margin) by each weight. The margin is the score times the signed
    label.
    """
    j = Dummy("j", integer=True)
    margin = (2 * y - 1) * _dot(theta, x, n)
    return Lambda(j, Derivative(Max(0, -margin), theta[j]))


@checks("perceptron-update")
def update_after_mistake(
    theta: IndexedBase, x: IndexedBase, y: Symbol, eta: Symbol, n: Symbol
) -> Lambda:
    """Near a mistake the loss is minus the margin. Steps against its gradient."""
    j = Dummy("j", integer=True)
    loss = -(2 * y - 1) * _dot(theta, x, n)
    return Lambda(j, theta[j] - eta * loss.diff(theta[j]))


@checks("steep-positive")
def steep_limit_above_zero() -> Expr:
    """The limit of g(t z) as the steepness t grows, for a positive score z."""
    t, z = Dummy("t", positive=True), Dummy("z", positive=True)
    return limit(sigmoid(t * z), t, oo)


@checks("steep-negative")
def steep_limit_below_zero() -> Expr:
    """The limit of g(t z) as the steepness t grows, for a negative score z."""
    t, z = Dummy("t", positive=True), Dummy("z", negative=True)
    return limit(sigmoid(t * z), t, oo)


@checks("steep-gradient")
def steep_gradient(
    theta: IndexedBase, x: IndexedBase, y: Symbol, t: Symbol, n: Symbol, j: Symbol
) -> Expr:
    """Differentiates one example's log-likelihood under the steep sigmoid, divided by the
    steepness.
    """
    z = t * _dot(theta, x, n)
    return ((y * z - softplus(z)) / t).diff(theta[j])


@checks("family-deviations")
def mean_deviation(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    """Each value less the slope of the log-normaliser, weighted by its probability."""
    k = Dummy("k", integer=True)
    probability = _density(u[k], z, _log_normaliser(z, u, w, K), w[k])
    return Sum(probability * (u[k] - log_normaliser_slope(z, u, w, K)), (k, 1, K))


@checks("family-variance")
def log_normaliser_curvature(z: Symbol, u: IndexedBase, w: IndexedBase, K: Symbol) -> Expr:
    """Differentiates the log-normaliser twice. The page shows that the result is the variance."""
    return log_normaliser_slope(z, u, w, K).diff(z)


@checks("perceptron-correction")
def score_after_update(theta: IndexedBase, x: IndexedBase, eta: Symbol, n: Symbol) -> Expr:
    """The score of a missed yes, once eta times its input has been added to the weights."""
    k = Dummy("k", integer=True)
    return Sum((theta[k] + eta * x[k]) * x[k], (k, 1, n))


@checks("poisson-gradient", "poisson-without-chain-rule")
def poisson_gradient(theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol, j: Symbol) -> Expr:
    """Differentiates y z - exp(z) by weight j, through the score z."""
    z = _dot(theta, x, n)
    return (y * z - exp(z)).diff(theta[j])


@checks("counts-hours-slope")
def slope_for_hours() -> Expr:
    """Adds w times the hours to the fitted score, and differentiates the log-likelihood
    at w = 0.
    """
    w, intercept = Dummy("w", real=True), best_count_score()
    students = zip(HOURS, MARKS, strict=True)
    total: Expr = sum(log(poisson_probability(y, intercept + w * x)) for x, y in students)
    return total.diff(w).subs(w, 0)


@checks("student-corrected")
def third_students_new_score() -> Expr:
    """Adds a quarter of the third student's signed input to the weights, and scores that
    student again.
    """
    theta, x = Matrix([0, 1]), Matrix([1, EXTRA_HOURS[2]])
    return (theta + Rational(1, 4) * (2 * PASSED[2] - 1) * x).dot(x)
