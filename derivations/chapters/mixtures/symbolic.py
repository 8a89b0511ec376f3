"""Mixtures in SymPy, for any number of examples, features and components."""

from collections.abc import Callable

from sympy import (
    Derivative,
    Determinant,
    Dummy,
    Eq,
    Expr,
    IndexedBase,
    Lambda,
    MatrixSymbol,
    Mul,
    Piecewise,
    Rational,
    Sum,
    Symbol,
    Trace,
    exp,
    limit,
    log,
    pi,
    sqrt,
)

from derivations.chapters.students import MARKS
from derivations.gate.labels import checks


def _total(term: Callable[[Symbol], Expr], size: Symbol) -> Expr:
    """The sum of a term over a fresh index, from 1 to size."""
    index = Dummy("l", integer=True)
    return Sum(term(index), (index, 1, size))


def _bell(x: Expr, mu: Expr, sigma: Expr) -> Expr:
    """The Gaussian density of one number."""
    return exp(-((x - mu) ** 2) / (2 * sigma**2)) / (sqrt(2 * pi) * sigma)


def _first_bells_part(mark: int, share: Rational) -> Expr:
    """Bayes' rule for the bells at 4 and 6, when the first has this share."""
    first, second = (2 ** Rational(-((mark - centre) ** 2), 4) for centre in (4, 6))
    return 1 / (1 + (1 - share) / share * (second / first))


@checks("em-hand-responsibility")
def first_students_part() -> Expr:
    """The first bell's responsibility for the mark 2."""
    return _first_bells_part(MARKS[0], Rational(1, 2))


@checks("em-hand-mean")
def first_bells_new_mean() -> Expr:
    """The mean of the three marks, weighted by the first bell's responsibilities."""
    parts = {mark: _first_bells_part(mark, Rational(1, 2)) for mark in MARKS}
    return sum(mark * part for mark, part in parts.items()) / sum(parts.values())


def _log_height(Sigma: MatrixSymbol) -> Expr:
    """The logarithm of a Gaussian's density at its own mean."""
    return -(Sigma.rows * log(2 * pi) + log(Determinant(Sigma))) / 2


@checks("component-log-density")
def gaussian_log_density(x: MatrixSymbol, mu: MatrixSymbol, Sigma: MatrixSymbol) -> Expr:
    """The log density at the mean, less half the squared distance."""
    return _log_height(Sigma) - Trace((x - mu).T * Sigma.inv() * (x - mu)) / 2


@checks("mixture-log-likelihood", "em-bound")
def log_likelihood(P: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """The logarithm of each row's total, added over the rows."""
    return _total(lambda i: log(_total(lambda k: P[i, k], K)), m)


@checks("mixture-responsibility")
def responsibility(P: IndexedBase, K: Symbol, i: Symbol, k: Symbol) -> Expr:
    """Bayes' rule: one entry over the total of its row."""
    return P[i, k] / _total(lambda other: P[i, other], K)


@checks("log-through-mixture-slip")
def log_of_mean(q: IndexedBase, u: IndexedBase, K: Symbol) -> Expr:
    """The mean comes first, and the logarithm after it."""
    return log(_total(lambda k: q[k] * u[k], K))


@checks("jensen-for-log")
def jensen_difference(q: IndexedBase, u: IndexedBase, K: Symbol) -> Expr:
    """The mean of the logarithms, less the logarithm of the mean."""
    return _total(lambda k: q[k] * log(u[k]), K) - log_of_mean(q, u, K)


def _bound(guess: Callable[[Symbol, Symbol], Expr], P: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """The lower bound, for the guesses that a function gives entry by entry."""
    return _total(lambda i: _total(lambda k: guess(i, k) * log(P[i, k] / guess(i, k)), K), m)


@checks("em-gap")
def bound_gap(Q: IndexedBase, P: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """The log-likelihood, less the bound."""
    return log_likelihood(P, m, K) - _bound(lambda i, k: Q[i, k], P, m, K)


@checks("em-bound-touches")
def bound_after_e_step(P: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """The bound, with the responsibilities as the guesses."""
    return _bound(lambda i, k: responsibility(P, K, i, k), P, m, K)


@checks("em-ascent")
def new_log_likelihood(P_hat: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """The log-likelihood of the new parameters."""
    return log_likelihood(P_hat, m, K)


def _distances(
    xs: IndexedBase,
    r: IndexedBase,
    centre: Callable[[Symbol], Expr],
    Sigma: MatrixSymbol,
    m: Symbol,
) -> Expr:
    """J, entry by entry, about a centre that a function gives entry by entry."""

    def distance(i: Symbol) -> Expr:
        def term(a: Symbol, b: Symbol) -> Expr:
            return (xs[i, a] - centre(a)) * Sigma.inv()[a - 1, b - 1] * (xs[i, b] - centre(b))

        return _total(lambda a: _total(lambda b: term(a, b), Sigma.rows), Sigma.rows)

    return _total(lambda i: r[i] * distance(i), m)


@checks("em-component-term")
def component_term(
    xs: IndexedBase, r: IndexedBase, phi: Symbol, mu: IndexedBase, Sigma: MatrixSymbol, m: Symbol
) -> Expr:
    """What every example would score at the mean itself, less half of J."""
    at_mean = _total(lambda i: r[i] * (log(phi) + _log_height(Sigma)), m)
    return at_mean - _distances(xs, r, lambda a: mu[a], Sigma, m) / 2


@checks("em-mean-gradient")
def distance_gradient(
    xs: IndexedBase, r: IndexedBase, mu: IndexedBase, Sigma: MatrixSymbol, m: Symbol
) -> Lambda:
    """Differentiates J by each entry of the mean."""
    j = Dummy("j", integer=True)
    return Lambda(j, Derivative(_distances(xs, r, lambda a: mu[a], Sigma, m), mu[j]))


@checks("em-mean")
def weighted_mean(xs: IndexedBase, r: IndexedBase, m: Symbol) -> Lambda:
    """Each feature's weighted total, over the count."""
    j = Dummy("j", integer=True)
    return Lambda(j, _total(lambda i: r[i] * xs[i, j], m) / _total(lambda i: r[i], m))


@checks("em-mean-is-best")
def excess_distance(
    xs: IndexedBase, r: IndexedBase, mu: IndexedBase, Sigma: MatrixSymbol, m: Symbol
) -> Expr:
    """J at mu, less J at the weighted mean."""
    return _distances(xs, r, lambda a: mu[a], Sigma, m) - least_distance(xs, r, Sigma, m)


@checks("em-covariance")
def weighted_covariance(xs: IndexedBase, r: IndexedBase, m: Symbol) -> Lambda:
    """The weighted mean of a product of two features, less the product of their weighted means."""
    a, b = Dummy("a", integer=True), Dummy("b", integer=True)
    mean = weighted_mean(xs, r, m)
    product = _total(lambda i: r[i] * xs[i, a] * xs[i, b], m) / _total(lambda i: r[i], m)
    return Lambda((a, b), product - mean(a) * mean(b))


@checks("em-distance-trace")
def least_distance(xs: IndexedBase, r: IndexedBase, Sigma: MatrixSymbol, m: Symbol) -> Expr:
    """J at the weighted mean, entry by entry and with no trace."""
    return _distances(xs, r, lambda a: weighted_mean(xs, r, m)(a), Sigma, m)


@checks("em-component-cost")
def component_cost(
    xs: IndexedBase, r: IndexedBase, mu: IndexedBase, Sigma: MatrixSymbol, m: Symbol
) -> Expr:
    """Each example pays the log determinant and its squared distance, by its responsibility."""
    widths = _total(lambda i: r[i] * log(Determinant(Sigma)), m)
    return widths + _distances(xs, r, lambda a: mu[a], Sigma, m)


@checks("em-covariance-is-best")
def excess_covariance_cost(Sigma: MatrixSymbol, Sigma_hat: MatrixSymbol) -> Expr:
    """The cost of Sigma, less that of the weighted covariance."""
    other, best = (log(Determinant(S)) + Trace(S.inv() * Sigma_hat) for S in (Sigma, Sigma_hat))
    return other - best


@checks("em-new-bell-is-best")
def new_bells_gain(
    xs: IndexedBase,
    r: IndexedBase,
    mu: IndexedBase,
    mu_hat: IndexedBase,
    Sigma: MatrixSymbol,
    Sigma_hat: MatrixSymbol,
    m: Symbol,
) -> Expr:
    """What the examples pay under any bell, less what they pay under the new one."""
    return component_cost(xs, r, mu, Sigma, m) - component_cost(xs, r, mu_hat, Sigma_hat, m)


@checks("em-counts-total")
def total_count(P: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """Adds up the responsibilities, a column at a time."""
    return _total(lambda k: _total(lambda i: responsibility(P, K, i, k), m), K)


@checks("em-shares-are-best")
def gain_of_other_shares(N: IndexedBase, phi: IndexedBase, m: Symbol, K: Symbol) -> Expr:
    """The shares' part of the objective at phi, less that at the counts over m."""
    return _total(lambda k: N[k] * log(phi[k]), K) - _total(lambda k: N[k] * log(N[k] / m), K)


@checks("em-m-step-gains")
def objective_gain(
    R: IndexedBase, A: IndexedBase, A_hat: IndexedBase, m: Symbol, K: Symbol
) -> Expr:
    """The log of each new joint density over the old, weighted by its responsibility."""
    return _total(lambda i: _total(lambda k: R[i, k] * log(A_hat[i, k] / A[i, k]), K), m)


@checks("mixture-collapse")
def collapsing_likelihood(sigma: Symbol) -> Expr:
    """Multiplies the mixture's densities at the three marks."""
    return Mul(*((_bell(x, 2, sigma) + _bell(x, 6, Rational(1))) / 2 for x in MARKS))


@checks("k-means-responsibility")
def round_responsibility(
    x: IndexedBase, mus: IndexedBase, sigma: Symbol, n: Symbol, K: Symbol, k: Symbol
) -> Expr:
    """Bayes' rule for equal shares and round bells, each measured against its own peak."""

    def height(component: Symbol) -> Expr:
        return exp(-_total(lambda a: (x[a] - mus[component, a]) ** 2, n) / (2 * sigma**2))

    return height(k) / _total(height, K)


def _limiting_height(extra: Expr) -> Expr:
    """A narrowing bell's height over a nearer one's, from the gap in their squared distances."""
    sigma, gap = Dummy("sigma", positive=True), Dummy("gap", positive=True)
    level, farther = (limit(exp(-each / (2 * sigma**2)), sigma, 0, "+") for each in (0, gap))
    return Piecewise((level, Eq(extra, 0)), (farther, True))


@checks("k-means-limit")
def farther_components_part(d: IndexedBase, j: Symbol, k: Symbol) -> Expr:
    """The limit of the bound on the responsibility: its bell's height over the nearer one's."""
    return _limiting_height(d[k] - d[j])


@checks("k-means-nearest")
def sharers_of_the_example(d: IndexedBase, K: Symbol, j: Symbol) -> Expr:
    """Adds up the limits of all the bells' heights, each over that of the nearest."""
    return _total(lambda other: _limiting_height(d[other] - d[j]), K)


@checks("em-unequal-shares")
def common_kinds_part() -> Expr:
    """The first bell's responsibility for the mark 6, when its share is four fifths."""
    return _first_bells_part(6, Rational(4, 5))


@checks("em-identical-start")
def mean_from_identical_start(xs: IndexedBase, R: IndexedBase, m: Symbol, k: Symbol) -> Lambda:
    """The mean of the inputs, weighted by column k of the responsibilities."""
    j = Dummy("j", integer=True)
    return Lambda(j, _total(lambda i: R[i, k] * xs[i, j], m) / _total(lambda i: R[i, k], m))


@checks("mixture-mean-gradient")
def mean_slope(
    x: Symbol, phi: IndexedBase, mu: IndexedBase, sigma: IndexedBase, K: Symbol, k: Symbol
) -> Expr:
    """Differentiates the logarithm of the mixture's density by mean k."""
    return log(_total(lambda c: phi[c] * _bell(x, mu[c], sigma[c]), K)).diff(mu[k])
