"""Logistic regression in SymPy: everything is built from the probability of one label."""

from sympy import Dummy, Expr, IndexedBase, Product, S, Sum, Symbol, exp, log, solve

from derivations.chapters.sigmoid.symbolic import logit_inverse, sigmoid


def _dot(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(theta[k] * x[k], (k, 1, n))


def _score(theta: IndexedBase, xs: IndexedBase, i: Symbol, n: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(theta[k] * xs[i, k], (k, 1, n))


def _probability(y: Expr, z: Expr) -> Expr:
    return sigmoid(z) ** y * (1 - sigmoid(z)) ** (1 - y)


def _cross_entropy(q: Expr, r: Expr) -> Expr:
    return -q * log(r) - (1 - q) * log(1 - r)


def probability_of_one(w: IndexedBase, x: IndexedBase, b: Symbol, d: Symbol) -> Expr:
    z = Dummy("z", real=True)
    return logit_inverse(z).xreplace({z: _dot(w, x, d) + b})


def probability_of_zero(w: IndexedBase, x: IndexedBase, b: Symbol, d: Symbol) -> Expr:
    return 1 - probability_of_one(w, x, b, d)


def bernoulli_one(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    return _probability(S.One, _dot(theta, x, n))


def bernoulli_zero(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    return _probability(S.Zero, _dot(theta, x, n))


def example_loss(z: Symbol, y: Symbol) -> Expr:
    return _cross_entropy(y, sigmoid(z))


def bernoulli_log_likelihood(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    i = Dummy("i", integer=True)
    return -Sum(example_loss(_score(theta, xs, i, n), ys[i]), (i, 1, m))


def bernoulli_score_slope(z: Symbol, y: Symbol) -> Expr:
    return log(_probability(y, z)).diff(z)


def bernoulli_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol, j: Symbol
) -> Expr:
    return bernoulli_log_likelihood(theta, xs, ys, m, n).diff(theta[j])


def logistic_ascent(
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    m: Symbol,
    n: Symbol,
    j: Symbol,
    eta: Symbol,
) -> Expr:
    return theta[j] + eta * bernoulli_gradient(theta, xs, ys, m, n, j)


def descent_is_ascent(
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    m: Symbol,
    n: Symbol,
    j: Symbol,
    eta: Symbol,
) -> Expr:
    loss = -bernoulli_log_likelihood(theta, xs, ys, m, n)
    return theta[j] - eta * loss.diff(theta[j])


def same_best_weights(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """The likelihood."""
    i = Dummy("i", integer=True)
    return Product(_probability(ys[i], _score(theta, xs, i, n)), (i, 1, m))


def book_log_likelihood(
    beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    return bernoulli_log_likelihood(beta, xs, ys, m, n)


def mixture_form(beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, n: Symbol, i: Symbol) -> Expr:
    return _probability(ys[i], _score(beta, xs, i, n))


def log_of_mixture(beta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol) -> Expr:
    return log(_probability(y, _dot(beta, x, n)))


def soft_label_mixture(q: Symbol, r: Symbol) -> Expr:
    """The true logarithm of the mixture."""
    return log(q * r + (1 - q) * (1 - r))


def book_loss(beta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    return -bernoulli_log_likelihood(beta, xs, ys, m, n)


def margin_loss(z: Symbol, y: Symbol) -> Expr:
    return -log(_probability(y, z))


def softplus(z: Symbol) -> Expr:
    return log(1 + exp(z))


def kl_divergence(q: Symbol, r: Symbol) -> Expr:
    return q * log(q / r) + (1 - q) * log((1 - q) / (1 - r))


def untrained_loss(ys: IndexedBase, m: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(example_loss(S.Zero, ys[i]), (i, 1, m))


def example_loss_slope(z: Symbol, y: Symbol) -> Expr:
    return example_loss(z, y).diff(z)


def intercept_only(q: Symbol) -> Expr:
    z = Dummy("z")
    (score,) = solve(_cross_entropy(q, sigmoid(z)).diff(z), z)
    return score


def mixed_codings(z: Symbol, y: Symbol) -> Expr:
    """The true loss."""
    return example_loss(z, y)


def recoded_labels(z: Symbol, y: Symbol) -> Expr:
    return example_loss(z, y)
