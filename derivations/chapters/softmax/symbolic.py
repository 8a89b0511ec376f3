"""Softmax regression in SymPy, for any number of classes."""

from sympy import Dummy, Expr, IndexedBase, Lambda, Sum, Symbol, exp, log


def _total(z: IndexedBase, K: Symbol) -> Expr:
    r = Dummy("r", integer=True)
    return Sum(exp(z[r]), (r, 1, K))


def softmax_probabilities(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    return exp(z[k]) / _total(z, K)


def softmax_total(z: IndexedBase, K: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(softmax_probabilities(z, K, k), (k, 1, K))


def softmax_log_odds(z: IndexedBase, K: Symbol, k: Symbol, l: Symbol) -> Expr:  # noqa: E741
    return log(softmax_probabilities(z, K, k) / softmax_probabilities(z, K, l))


def two_class_softmax(u: IndexedBase, w: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    j = Dummy("j", integer=True)
    yes, no = (exp(Sum(weights[j] * x[j], (j, 1, n))) for weights in (u, w))
    return yes / (yes + no)


def log_sum_exp_slope(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    return log(_total(z, K)).diff(z[k])


def softmax_jacobian(z: IndexedBase, K: Symbol, k: Symbol, l: Symbol) -> Expr:  # noqa: E741
    return softmax_probabilities(z, K, k).diff(z[l])


def softmax_example_loss(z: IndexedBase, y: IndexedBase, K: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return -Sum(y[k] * log(softmax_probabilities(z, K, k)), (k, 1, K))


def softmax_example_slope(z: IndexedBase, y: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    return softmax_example_loss(z, y, K).diff(z[k])


def softmax_curvature(z: IndexedBase, v: IndexedBase, K: Symbol) -> Expr:
    """The second derivative of the log-sum-exp along the line z + t v."""
    k, t = Dummy("k", integer=True), Dummy("t", real=True)
    along = log(Sum(exp(z[k] + t * v[k]), (k, 1, K)))
    return along.diff(t).diff(t).xreplace({t: 0})


def softmax_loss(
    X: IndexedBase, Y: IndexedBase, Theta: IndexedBase, m: Symbol, n: Symbol, K: Symbol
) -> Expr:
    i, j, k, r = (Dummy(name, integer=True) for name in "ijkr")

    def score(column: Symbol) -> Expr:
        return Sum(X[i, j] * Theta[j, column], (j, 1, n))

    log_probability = score(k) - log(Sum(exp(score(r)), (r, 1, K)))
    return -Sum(Y[i, k] * log_probability, (k, 1, K), (i, 1, m))


def softmax_partial(
    X: IndexedBase,
    Y: IndexedBase,
    Theta: IndexedBase,
    m: Symbol,
    n: Symbol,
    K: Symbol,
    j: Symbol,
    k: Symbol,
) -> Expr:
    return softmax_loss(X, Y, Theta, m, n, K).diff(Theta[j, k])


def softmax_gradient(
    X: IndexedBase, Y: IndexedBase, Theta: IndexedBase, m: Symbol, n: Symbol, K: Symbol
) -> Lambda:
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), softmax_partial(X, Y, Theta, m, n, K, j, k))


def log_sum_exp_lower(z: IndexedBase, K: Symbol) -> Expr:
    return log(_total(z, K))


def log_sum_exp_upper(z: IndexedBase, K: Symbol) -> Expr:
    return log(_total(z, K))


def softmax_gradient_rows(
    X: IndexedBase, Y: IndexedBase, Theta: IndexedBase, m: Symbol, n: Symbol, K: Symbol, j: Symbol
) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(softmax_partial(X, Y, Theta, m, n, K, j, k), (k, 1, K))


def softmax_own_slope(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    return softmax_jacobian(z, K, k, k)


def constant_total(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    """The true slope."""
    return softmax_own_slope(z, K, k)
