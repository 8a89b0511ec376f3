"""Logistic regression in SymPy: everything is built from the probability of one label."""

from sympy import Dummy, Expr, IndexedBase, Product, S, Sum, Symbol, exp, log, prod, solve

from derivations.chapters.sigmoid.symbolic import log_odds_of_passing, sigmoid
from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


def _dot(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """The score of one input: the sum of weight times feature."""
    k = Dummy("k", integer=True)
    return Sum(theta[k] * x[k], (k, 1, n))


def _score(theta: IndexedBase, xs: IndexedBase, i: Symbol, n: Symbol) -> Expr:
    """The score of example i."""
    k = Dummy("k", integer=True)
    return Sum(theta[k] * xs[i, k], (k, 1, n))


def _probability(y: Expr, z: Expr) -> Expr:
    """The Bernoulli probability of label y at score z. The exponents switch one factor on."""
    return sigmoid(z) ** y * (1 - sigmoid(z)) ** (1 - y)


def _cross_entropy(q: Expr, r: Expr) -> Expr:
    """The expected loss of forecasting r, when a yes has the probability q."""
    return -q * log(r) - (1 - q) * log(1 - r)


def _group_likelihood(hours: int, b: Expr, w: Expr) -> Expr:
    """Multiplies the probabilities of the results of the students with these extra hours."""
    students = zip(EXTRA_HOURS, PASSED, strict=True)
    return prod(_probability(y, b + w * x) for x, y in students if x == hours)


@checks("probability-of-one")
def log_odds_of_one(q: Symbol) -> Expr:
    """The left side of 3.22: the logarithm of the chance of label 1 over that of label 0."""
    return log(q / (1 - q))


@checks("probability-of-zero")
def chance_of_one(q: Symbol) -> Expr:
    """The two labels share a total of 1, so label 1 has whatever label 0 leaves."""
    return 1 - 1 / (1 + exp(log_odds_of_one(q)))


@checks("students-less-study")
def less_study_likelihood(b: Symbol, w: Symbol) -> Expr:
    """One pass and two fails, all at the score b - w."""
    return _group_likelihood(-1, b, w)


@checks("students-more-study")
def more_study_likelihood(b: Symbol, w: Symbol) -> Expr:
    """Two passes and one fail, all at the score b + w."""
    return _group_likelihood(1, b, w)


@checks("students-best-likelihood")
def best_likelihood() -> Expr:
    """Both groups together, with no intercept, and the log-odds of the second group as the
    slope.
    """
    w = log_odds_of_passing()
    return less_study_likelihood(S.Zero, w) * more_study_likelihood(S.Zero, w)


@checks("bernoulli-one")
def probability_of_yes(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """Puts the label 1 into the Bernoulli formula."""
    return _probability(S.One, _dot(theta, x, n))


@checks("bernoulli-zero")
def probability_of_no(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """Puts the label 0 into the Bernoulli formula."""
    return _probability(S.Zero, _dot(theta, x, n))


@checks("example-loss", "margin-loss", "mixed-codings", "recoded-labels")
def example_loss(z: Symbol, y: Symbol) -> Expr:
    """The cross-entropy of the label and the prediction: -log g(z) for a yes, and
    -log(1 - g(z)) for a no.
    """
    return _cross_entropy(y, sigmoid(z))


@checks("bernoulli-log-likelihood")
def bernoulli_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """Independent labels multiply their probabilities, so the logarithms add. Each logarithm is
    minus that example's loss.
    """
    i = Dummy("i", integer=True)
    return -Sum(example_loss(_score(theta, xs, i, n), ys[i]), (i, 1, m))


@checks("bernoulli-score-slope")
def bernoulli_score_slope(z: Symbol, y: Symbol) -> Expr:
    """Differentiates the log-probability of one label by its score."""
    return log(_probability(y, z)).diff(z)


@checks("bernoulli-gradient")
def bernoulli_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol, j: Symbol
) -> Expr:
    """Differentiates the whole log-likelihood by weight j."""
    return bernoulli_log_likelihood(theta, xs, ys, m, n).diff(theta[j])


@checks("logistic-ascent")
def logistic_ascent(
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    m: Symbol,
    n: Symbol,
    j: Symbol,
    eta: Symbol,
) -> Expr:
    """Adds to weight j the step size times the slope of the log-likelihood."""
    return theta[j] + eta * bernoulli_gradient(theta, xs, ys, m, n, j)


@checks("descent-is-ascent")
def logistic_descent(
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    m: Symbol,
    n: Symbol,
    j: Symbol,
    eta: Symbol,
) -> Expr:
    """Subtracts from weight j the step size times the slope of the loss."""
    loss = -bernoulli_log_likelihood(theta, xs, ys, m, n)
    return theta[j] - eta * loss.diff(theta[j])


@checks("same-best-weights")
def likelihood(theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """The product, over all examples, of the probability of the label that was seen."""
    i = Dummy("i", integer=True)
    return Product(_probability(ys[i], _score(theta, xs, i, n)), (i, 1, m))


@checks("book-log-likelihood")
def book_log_likelihood(
    beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """Equation 3.25: the sum of the logarithms of the labels' probabilities."""
    i = Dummy("i", integer=True)
    return Sum(log(_probability(ys[i], _score(beta, xs, i, n))), (i, 1, m))


@checks("mixture-form")
def label_probability(
    beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, n: Symbol, i: Symbol
) -> Expr:
    """The probability of example i's label, written with exponents where 3.26 has factors."""
    return _probability(ys[i], _score(beta, xs, i, n))


@checks("log-of-mixture")
def label_log_probability(
    beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, n: Symbol, i: Symbol
) -> Expr:
    """The logarithm of that product of powers. Its exponents come down as the two factors."""
    return log(label_probability(beta, xs, ys, n, i))


@checks("soft-label-mixture")
def log_of_soft_mixture(q: Symbol, r: Symbol) -> Expr:
    """The true logarithm of the mixture, which cannot be split when both terms are positive."""
    return log(q * r + (1 - q) * (1 - r))


@checks("book-loss")
def book_loss(beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """Equation 3.27: adds up the losses of the examples, each at its own score."""
    i = Dummy("i", integer=True)
    return Sum(example_loss(_score(beta, xs, i, n), ys[i]), (i, 1, m))


@checks("log-of-numerator")
def log_of_numerator(z: Symbol, y: Symbol) -> Expr:
    """Both labels' probabilities have the denominator 1 + exp(z). Clears it, and takes the
    logarithm.
    """
    return log(_probability(y, z) * (1 + exp(z)))


@checks("example-loss-curvature")
def example_loss_curvature(z: Symbol, y: Symbol) -> Expr:
    """Differentiates one example's loss twice by its score. The label drops out."""
    return example_loss(z, y).diff(z, 2)


@checks("logistic-convex")
def curvature_along(
    theta: IndexedBase, v: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """The second derivative of the loss along the line theta + t v, at t = 0."""
    i, t = Dummy("i", integer=True), Dummy("t", real=True)
    score = _score(theta, xs, i, n) + t * _score(v, xs, i, n)
    return Sum(example_loss(score, ys[i]), (i, 1, m)).diff(t).diff(t).xreplace({t: 0})


@checks("softplus")
def softplus(z: Symbol) -> Expr:
    """log(1 + exp(z)): close to 0 for a low score, and close to z for a high one."""
    return log(1 + exp(z))


@checks("kl-divergence")
def kl_divergence(q: Symbol, r: Symbol) -> Expr:
    """The logarithm of true over predicted probability, averaged under the truth."""
    return q * log(q / r) + (1 - q) * log((1 - q) / (1 - r))


@checks("untrained-loss")
def untrained_loss(ys: IndexedBase, m: Symbol) -> Expr:
    """With zero weights every score is zero, and every label has the probability one half."""
    i = Dummy("i", integer=True)
    return Sum(example_loss(S.Zero, ys[i]), (i, 1, m))


@checks("example-loss-slope")
def example_loss_slope(z: Symbol, y: Symbol) -> Expr:
    """Differentiates one example's loss by its score."""
    return example_loss(z, y).diff(z)


@checks("intercept-only")
def best_common_score(q: Symbol) -> Expr:
    """Sets the slope of the mean loss to zero, and solves for the score."""
    z = Dummy("z")
    (score,) = solve(_cross_entropy(q, sigmoid(z)).diff(z), z)
    return score


@checks("students-ascent")
def first_ascent_step() -> Expr:
    """Differentiates the six students' log-likelihood at the slope zero, and steps half of that."""
    w = Dummy("w", real=True)
    students = zip(EXTRA_HOURS, PASSED, strict=True)
    slope = sum(-example_loss(w * x, y).diff(w) for x, y in students)
    return (w + slope / 2).subs(w, 0)
