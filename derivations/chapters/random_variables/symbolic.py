"""Random variables in SymPy. Every spread is built from expectations alone."""

from itertools import product

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    MatrixExpr,
    MatrixSymbol,
    Rational,
    Sum,
    Symbol,
    Trace,
)

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.calculus import expectation
from derivations.gate.labels import checks


def _fair_mean(values: list[Expr]) -> Expr:
    """The expectation, where all outcomes are equally likely."""
    return Rational(1, len(values)) * sum(values)


def _fair_covariance(first: list[int], second: list[int]) -> Expr:
    """The mean of the products, less the product of the means."""
    products = [a * b for a, b in zip(first, second, strict=True)]
    return _fair_mean(products) - _fair_mean(first) * _fair_mean(second)


def _average(values: IndexedBase, m: Symbol) -> Expr:
    """Add up m values, and divide by m."""
    i = Dummy("i", integer=True)
    return Sum(values[i], (i, 1, m)) / m


@checks("drawn-mark-mean")
def mean_mark() -> Expr:
    """Each of the three marks is as likely as the others."""
    return _fair_mean([*MARKS])


@checks("drawn-mark-variance")
def mark_variance() -> Expr:
    """The covariance of the mark with itself."""
    return _fair_covariance([*MARKS], [*MARKS])


@checks("drawn-covariance")
def mark_hours_covariance() -> Expr:
    """One draw decides both the mark and the hours."""
    return _fair_covariance([*MARKS], [*HOURS])


@checks("expectation-linear")
def mean_of_combination(
    p: IndexedBase, y: IndexedBase, z: IndexedBase, a: Symbol, b: Symbol, c: Symbol, K: Symbol
) -> Expr:
    """Combine the two values at each outcome, and then weigh by its probability."""
    k = Dummy("k", integer=True)
    return Sum(p[k] * (a * y[k] + b * z[k] + c), (k, 1, K))


@checks("covariance-of-pair", "independent-uncorrelated")
def covariance(Y: Symbol, Z: Symbol) -> Expr:
    """The expected product of the two deviations."""
    return expectation((Y - expectation(Y)) * (Z - expectation(Z)))


@checks("variance-shortcut")
def variance(Y: Symbol) -> Expr:
    """The covariance of a variable with itself."""
    return covariance(Y, Y)


@checks("variance-scaling")
def variance_after_rescaling(Y: Symbol, a: Symbol, c: Symbol) -> Expr:
    """Stretch and shift the variable, and take the variance afresh."""
    return variance(a * Y + c)


@checks("distance-from-constant")
def cost_of_guess(Y: Symbol, c: Symbol) -> Expr:
    """The expected squared error of always guessing c."""
    return expectation((Y - c) ** 2)


@checks("variance-of-sum")
def variance_of_sum(Y: Symbol, Z: Symbol) -> Expr:
    """Treat the sum as a single variable."""
    return variance(Y + Z)


@checks("independent-product")
def mean_of_product(
    p: IndexedBase, q: IndexedBase, y: IndexedBase, z: IndexedBase, K: Symbol, L: Symbol
) -> Expr:
    """Go through all pairs of values. The probability of a pair is a product."""
    k, j = Dummy("k", integer=True), Dummy("j", integer=True)
    return Sum(y[k] * z[j] * p[k] * q[j], (k, 1, K), (j, 1, L))


@checks("subtracted-variances-slip", "variance-of-difference")
def variance_of_difference(Y: Symbol, Z: Symbol) -> Expr:
    """Treat the difference as a single variable."""
    return variance(Y - Z)


@checks("sample-mean-unbiased")
def mean_of_sample_mean(Ys: IndexedBase, m: Symbol) -> Expr:
    """Average over the draws, and then over all samples."""
    return expectation(_average(Ys, m))


@checks("sample-mean-variance")
def variance_of_sample_mean(Ys: IndexedBase, m: Symbol) -> Expr:
    """Treat the average of the draws as a single variable."""
    return variance(_average(Ys, m))


@checks("nine-pairs-scatter")
def scatter_of_two_marks() -> Expr:
    """Two values each lie half their gap from their mean. Average over the nine pairs."""
    return _fair_mean([2 * Rational(a - b, 2) ** 2 for a, b in product(MARKS, repeat=2)])


@checks("scatter-about-sample-mean")
def scatter(Ys: IndexedBase, m: Symbol) -> Expr:
    """The sum of the squares, less m times the square of the sample mean."""
    i = Dummy("i", integer=True)
    return Sum(Ys[i] ** 2, (i, 1, m)) - m * _average(Ys, m) ** 2


@checks("bessel-correction")
def expected_scatter(Ys: IndexedBase, m: Symbol) -> Expr:
    """Average the sum of squared deviations over all samples."""
    return expectation(scatter(Ys, m))


@checks("covariance-sandwich")
def covariance_after_map(A: MatrixSymbol, z: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """Map the vector first. Then take its deviation, times that deviation as a row."""
    deviation = A * z + v - expectation(A * z + v)
    return expectation(deviation * deviation.T)


@checks("total-variance-trace")
def total_variance(z: MatrixSymbol) -> Expr:
    """Take the outer product of the mean from the expected outer product, and add the diagonal."""
    mean = expectation(z)
    return Trace(expectation(z * z.T) - mean * mean.T)


@checks("batch-gradient-unbiased")
def expected_batch_gradient(
    phi: FunctionClass, theta: MatrixSymbol, zs: IndexedBase, Cs: IndexedBase, m: Symbol, B: Symbol
) -> Expr:
    """Take the expected loss of the batch first, and differentiate afterwards."""
    i = Dummy("i", integer=True)
    return Derivative(Sum(expectation(Cs[i]) * phi(theta, zs[i]), (i, 1, m)) / B, theta)


@checks("unexplained-variance")
def variance_left_over() -> Expr:
    """Take 2 marks for each hour from each student, and find the variance of the rest."""
    left = [mark - 2 * hours for mark, hours in zip(MARKS, HOURS, strict=True)]
    return _fair_covariance(left, left)


@checks("correlated-average")
def variance_of_ensemble(Ts: IndexedBase, m: Symbol) -> Expr:
    """Treat the average of the predictions as a single variable."""
    return variance(_average(Ts, m))


@checks("root-is-biased")
def squared_mean(R: Symbol) -> Expr:
    """Take the expectation first, and square afterwards."""
    return expectation(R) ** 2
