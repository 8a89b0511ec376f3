"""Generative classifiers in SymPy, for any number of examples and features."""

from sympy import (
    Derivative,
    Determinant,
    Dummy,
    Expr,
    IndexedBase,
    Integral,
    Lambda,
    MatrixSymbol,
    Product,
    Rational,
    Sum,
    Symbol,
    Trace,
    exp,
    log,
    pi,
    solve,
    sqrt,
)

from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


def _hours(label: int) -> list[int]:
    """The extra hours of the students with this result."""
    return [x for x, y in zip(EXTRA_HOURS, PASSED, strict=True) if y == label]


def _mean_hours(label: int) -> Expr:
    """The mean of those hours."""
    return Rational(sum(_hours(label)), len(_hours(label)))


def _bell(u: Expr, variance: Expr) -> Expr:
    """The Gaussian density of one feature, at a displacement u from its mean."""
    return exp(-(u**2) / (2 * variance)) / sqrt(2 * pi * variance)


def _density(squared: Expr, Sigma: MatrixSymbol) -> Expr:
    """The Gaussian density of several features, from the squared Mahalanobis distance."""
    return exp(-squared / 2) / sqrt((2 * pi) ** Sigma.rows * Determinant(Sigma))


def _class_density(x: MatrixSymbol, mu: MatrixSymbol, Sigma: MatrixSymbol) -> Expr:
    """The density of x in the class with this mean. The trace makes a 1 by 1 matrix a number."""
    return _density(Trace((x - mu).T * Sigma.inv() * (x - mu)), Sigma)


def _mahalanobis(
    x: IndexedBase, y: Expr, i: Dummy, mu_0: MatrixSymbol, mu_1: MatrixSymbol, Sigma: MatrixSymbol
) -> Expr:
    """The squared distance of input i from the mean of class y. SymPy's matrices count from 0."""
    j, k, last = Dummy("j", integer=True), Dummy("k", integer=True), Sigma.rows - 1
    r_j, r_k = (x[i, at + 1] - y * mu_1[at, 0] - (1 - y) * mu_0[at, 0] for at in (j, k))
    return Sum(r_j * Sigma.inv()[j, k] * r_k, (j, 0, last), (k, 0, last))


def _spam_odds(imagined: int) -> Expr:
    """The odds for "prize" without "meeting", after adding to every count of the table."""
    spam, wanted = (
        Rational(prize + imagined, 4 + 2 * imagined)
        * Rational(4 - meeting + imagined, 4 + 2 * imagined)
        for prize, meeting in ((3, 1), (1, 2))
    )
    return spam / wanted


@checks("students-bayes")
def pass_rate_after_more_study() -> Expr:
    """Count the prior and the two likelihoods, and apply Bayes' rule."""
    p_0, p_1 = (Rational(_hours(y).count(1), len(_hours(y))) for y in (0, 1))
    return two_class_posterior(Rational(sum(PASSED), len(PASSED)), p_0, p_1)


@checks("bayes-from-table")
def posterior_table(T: IndexedBase, x: Symbol, c: Symbol, K: Symbol) -> Expr:
    """One cell of the joint table, over the total of its row."""
    k = Dummy("k", integer=True)
    return T[x, c] / Sum(T[x, k], (k, 1, K))


@checks("base-rate-slip", "base-rate")
def chance_of_disease() -> Expr:
    """The posterior of a rare disease, after one positive test."""
    return two_class_posterior(phi=Rational(1, 100), p_0=Rational(1, 10), p_1=Rational(9, 10))


@checks("bayes-sigmoid")
def two_class_posterior(phi: Symbol, p_0: Symbol, p_1: Symbol) -> Expr:
    """Weight each likelihood by its prior, and take the share of class 1."""
    return phi * p_1 / (phi * p_1 + (1 - phi) * p_0)


@checks("students-pooled-variance")
def students_variance() -> Expr:
    """The mean squared distance of a student from the mean of their own class."""
    return sum((x - _mean_hours(y)) ** 2 for y in (0, 1) for x in _hours(y)) / len(PASSED)


@checks("students-gda-score")
def students_score(x: Symbol) -> Expr:
    """Fit a bell to each class of students, and compare the two at x."""
    failed, passed = (_bell(x - _mean_hours(y), students_variance()) for y in (0, 1))
    return log(passed / failed)


@checks("gda-log-ratio")
def gaussian_log_ratio(
    x: MatrixSymbol, mu_0: MatrixSymbol, mu_1: MatrixSymbol, Sigma: MatrixSymbol
) -> Expr:
    """The log of one class's density over the other's."""
    return log(_class_density(x, mu_1, Sigma) / _class_density(x, mu_0, Sigma))


@checks("gda-posterior")
def gaussian_posterior(
    x: MatrixSymbol, phi: Symbol, mu_0: MatrixSymbol, mu_1: MatrixSymbol, Sigma: MatrixSymbol
) -> Expr:
    """Bayes' rule, with a Gaussian density for each class."""
    return two_class_posterior(phi, _class_density(x, mu_0, Sigma), _class_density(x, mu_1, Sigma))


@checks("gda-log-likelihood")
def joint_log_likelihood(
    xs: IndexedBase,
    ys: IndexedBase,
    phi: Symbol,
    mu_0: MatrixSymbol,
    mu_1: MatrixSymbol,
    Sigma: MatrixSymbol,
    m: Symbol,
) -> Expr:
    """For each example, the log chance of its label plus the log density of its input."""
    i = Dummy("i", integer=True)
    label = ys[i] * log(phi) + (1 - ys[i]) * log(1 - phi)
    density = _density(_mahalanobis(xs, ys[i], i, mu_0, mu_1, Sigma), Sigma)
    return Sum(label + log(density), (i, 1, m))


@checks("gda-prior-estimate")
def class_share(m_1: Symbol, m: Symbol) -> Expr:
    """Differentiate the log chance of the labels by the prior, and solve for zero."""
    phi = Dummy("phi")
    (best,) = solve((m_1 * log(phi) + (m - m_1) * log(1 - phi)).diff(phi), phi)
    return best


@checks("gda-prior-curvature")
def prior_curvature(phi: Symbol, m_1: Symbol, m: Symbol) -> Expr:
    """Differentiate the log chance of the labels twice by the prior."""
    return (m_1 * log(phi) + (m - m_1) * log(1 - phi)).diff(phi, 2)


@checks("gda-mean-gradient")
def mean_gradient(
    xs: IndexedBase,
    ys: IndexedBase,
    mu_0: MatrixSymbol,
    mu_1: MatrixSymbol,
    Sigma: MatrixSymbol,
    m: Symbol,
) -> Expr:
    """Only the Mahalanobis distances hold the mean, so differentiate minus half their total."""
    return Derivative(-total_mahalanobis(xs, ys, mu_0, mu_1, Sigma, m) / 2, mu_1)


@checks("gda-mean-estimate")
def class_mean(xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Lambda:
    """Average each feature over the examples, with the labels as weights."""
    i, j = Dummy("i", integer=True), Dummy("j", integer=True)
    return Lambda(j, Sum(ys[i] * xs[i, j], (i, 1, m)) / Sum(ys[i], (i, 1, m)))


@checks("gda-mean-curvature")
def mean_hessian(
    xs: IndexedBase,
    ys: IndexedBase,
    mu_0: MatrixSymbol,
    mu_1: MatrixSymbol,
    Sigma: MatrixSymbol,
    m: Symbol,
) -> Expr:
    """Differentiate the gradient by the mean once more."""
    return Derivative(mean_gradient(xs, ys, mu_0, mu_1, Sigma, m), mu_1)


@checks("gda-trace")
def total_mahalanobis(
    xs: IndexedBase,
    ys: IndexedBase,
    mu_0: MatrixSymbol,
    mu_1: MatrixSymbol,
    Sigma: MatrixSymbol,
    m: Symbol,
) -> Expr:
    """Add up the squared Mahalanobis distances of the inputs from their class means."""
    i = Dummy("i", integer=True)
    return Sum(_mahalanobis(xs, ys[i], i, mu_0, mu_1, Sigma), (i, 1, m))


@checks("gda-covariance-estimate")
def covariance_excess(Sigma: MatrixSymbol, S: MatrixSymbol) -> Expr:
    """How far the log-likelihood at Sigma falls below that at S, times 2 / m."""
    rival, best = (log(Determinant(C)) + Trace(C.inv() * S) for C in (Sigma, S))
    return rival - best


@checks("spam-odds")
def spam_odds() -> Expr:
    """Run naive Bayes on the counts as they stand."""
    return _spam_odds(imagined=0)


@checks("naive-bayes-score")
def naive_bayes_log_ratio(x: IndexedBase, s: IndexedBase, t: IndexedBase, n: Symbol) -> Expr:
    """In each class, multiply a coin's chance for each word. Take the log of the ratio."""
    j = Dummy("j", integer=True)
    p_1, p_0 = (Product(q[j] ** x[j] * (1 - q[j]) ** (1 - x[j]), (j, 1, n)) for q in (s, t))
    return log(p_1 / p_0)


@checks("word-share-is-best")
def gain_over_share(q: Symbol, k: Symbol, k_bar: Symbol) -> Expr:
    """The log-likelihood of the counts at the chance q, less that at the word's share."""
    rival, best = (k * log(p) + k_bar * log(1 - p) for p in (q, k / (k + k_bar)))
    return rival - best


@checks("lunch-chance")
def chance_of_unseen_word() -> Expr:
    """Work out the posterior mean for no hits and four misses."""
    return posterior_mean_chance(k=0, k_bar=4).doit()


@checks("beta-integral-of-counts")
def area_under_likelihood(k: Symbol, k_bar: Symbol) -> Expr:
    """Integrate the likelihood of the counts over every chance from 0 to 1."""
    q = Dummy("q")
    return Integral(q**k * (1 - q) ** k_bar, (q, 0, 1))


@checks("beta-integral-by-parts")
def area_after_a_miss(k: Symbol, k_bar: Symbol) -> Expr:
    """The area under the likelihood, once one more email has lacked the word."""
    return area_under_likelihood(k, k_bar + 1)


@checks("rule-of-succession")
def posterior_mean_chance(k: Symbol, k_bar: Symbol) -> Expr:
    """Average the chances, weighted by their likelihood. A factor of q is one more hit."""
    return area_under_likelihood(k + 1, k_bar) / area_under_likelihood(k, k_bar)


@checks("smoothed-spam-odds")
def smoothed_spam_odds() -> Expr:
    """Run naive Bayes with 1 added to every count."""
    return _spam_odds(imagined=1)


@checks("unequal-widths-score")
def unequal_widths_score(x: Symbol) -> Expr:
    """Compare a bell of variance 4 with one of variance 1, both around zero."""
    return log(_bell(x, 4) / _bell(x, 1))


@checks("smoothed-total")
def smoothed_total(a: IndexedBase, N: Symbol) -> Expr:
    """Add 1 to every count, and add up."""
    v = Dummy("v", integer=True)
    return Sum(a[v] + 1, (v, 1, N))


@checks("evidence-counted-twice")
def posterior_with_twin_word() -> Expr:
    """Multiply in the chance of the same word twice, in each class."""
    return two_class_posterior(Rational(1, 2), Rational(1, 4) ** 2, Rational(3, 4) ** 2)
