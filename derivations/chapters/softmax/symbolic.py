"""Softmax regression in SymPy, for any number of classes."""

from collections.abc import Sequence

from sympy import Dummy, Expr, ImmutableMatrix, IndexedBase, Lambda, Sum, Symbol, exp, log

from derivations.chapters.students import PASSED
from derivations.gate.labels import checks

GRADE_COUNTS = (PASSED.count(0), PASSED.count(1) - 1, 1)  # one pass is a distinction
LARGE_SCORES = [1000 + log(weight) for weight in (1, 1, 2)]


def _total(z: IndexedBase, K: Symbol) -> Expr:
    """The sum of the exponentials of the scores."""
    r = Dummy("r", integer=True)
    return Sum(exp(z[r]), (r, 1, K))


def _softmax(scores: Sequence[Expr]) -> ImmutableMatrix:
    """Exponentiates a few scores, and divides by their total."""
    weights = ImmutableMatrix([exp(score) for score in scores])
    return weights / sum(weights)


def _loss_gradient(scores: Sequence[Expr], counts: Sequence[int]) -> ImmutableMatrix:
    """Differentiates the loss of so many examples of each class, and then puts in the scores."""
    z = [Dummy("z", real=True) for _ in scores]
    loss: Expr = -sum(count * log(p) for count, p in zip(counts, _softmax(z), strict=True))
    gradient = ImmutableMatrix([loss.diff(score) for score in z])
    return gradient.subs(dict(zip(z, scores, strict=True))).applyfunc(lambda entry: entry.expand())


@checks("grades-probabilities")
def grade_probabilities() -> ImmutableMatrix:
    """The softmax of the logarithms of the numbers of students."""
    return _softmax([log(count) for count in GRADE_COUNTS])


@checks("grades-gradient")
def grade_gradient() -> ImmutableMatrix:
    """The gradient of the six students' loss, at those scores."""
    return _loss_gradient([log(count) for count in GRADE_COUNTS], GRADE_COUNTS)


@checks("softmax-probabilities")
def softmax_probabilities(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    """The exponential of score k, as a share of the total."""
    return exp(z[k]) / _total(z, K)


@checks("softmax-total")
def softmax_total(z: IndexedBase, K: Symbol) -> Expr:
    """Adds up the probabilities of all the classes."""
    k = Dummy("k", integer=True)
    return Sum(softmax_probabilities(z, K, k), (k, 1, K))


@checks("softmax-log-odds")
def softmax_log_odds(z: IndexedBase, K: Symbol, k: Symbol, l: Symbol) -> Expr:  # noqa: E741
    """The logarithm of class k's probability over class l's."""
    return log(softmax_probabilities(z, K, k) / softmax_probabilities(z, K, l))


@checks("two-class-softmax")
def two_class_softmax(u: IndexedBase, w: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """The softmax of two linear scores: the share that goes to yes."""
    j = Dummy("j", integer=True)
    yes, no = (exp(Sum(weights[j] * x[j], (j, 1, n))) for weights in (u, w))
    return yes / (yes + no)


@checks("log-sum-exp-lower", "log-sum-exp-upper")
def log_sum_exp(z: IndexedBase, K: Symbol) -> Expr:
    """The logarithm of the total: a smooth stand-in for the largest score."""
    return log(_total(z, K))


@checks("log-sum-exp-slope")
def log_sum_exp_slope(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    """Differentiates the log-sum-exp by score k."""
    return log_sum_exp(z, K).diff(z[k])


@checks("softmax-jacobian", "log-sum-exp-hessian")
def softmax_jacobian(z: IndexedBase, K: Symbol, k: Symbol, l: Symbol) -> Expr:  # noqa: E741
    """Differentiates probability k by score l. As the probability is a slope of the
    log-sum-exp, this is also an entry of its Hessian.
    """
    return softmax_probabilities(z, K, k).diff(z[l])


@checks("softmax-example-loss")
def softmax_example_loss(z: IndexedBase, y: IndexedBase, K: Symbol) -> Expr:
    """The cross-entropy: minus the log-probabilities, weighted by the label."""
    k = Dummy("k", integer=True)
    return -Sum(y[k] * log(softmax_probabilities(z, K, k)), (k, 1, K))


@checks("softmax-example-slope")
def softmax_example_slope(z: IndexedBase, y: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    """Differentiates the cross-entropy by score k."""
    return softmax_example_loss(z, y, K).diff(z[k])


@checks("softmax-curvature", "softmax-variance")
def softmax_curvature(z: IndexedBase, v: IndexedBase, K: Symbol) -> Expr:
    """The second derivative of the log-sum-exp along the line z + t v."""
    k, t = Dummy("k", integer=True), Dummy("t", real=True)
    along = log(Sum(exp(z[k] + t * v[k]), (k, 1, K)))
    return along.diff(t).diff(t).xreplace({t: 0})


@checks("softmax-loss")
def softmax_loss(
    X: IndexedBase, Y: IndexedBase, Theta: IndexedBase, m: Symbol, n: Symbol, K: Symbol
) -> Expr:
    """Adds up the cross-entropies of the examples, whose scores are the rows of X Theta."""
    i, j, k, r = (Dummy(name, integer=True) for name in "ijkr")

    def score(column: Symbol) -> Expr:
        return Sum(X[i, j] * Theta[j, column], (j, 1, n))

    log_probability = score(k) - log(Sum(exp(score(r)), (r, 1, K)))
    return -Sum(Y[i, k] * log_probability, (k, 1, K), (i, 1, m))


@checks("softmax-partial")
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
    """Differentiates the loss by the weight of feature j in class k."""
    return softmax_loss(X, Y, Theta, m, n, K).diff(Theta[j, k])


@checks("softmax-gradient")
def softmax_gradient(
    X: IndexedBase, Y: IndexedBase, Theta: IndexedBase, m: Symbol, n: Symbol, K: Symbol
) -> Lambda:
    """The matrix of those derivatives, in the shape of Theta."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), softmax_partial(X, Y, Theta, m, n, K, j, k))


@checks("shift-penalty")
def shifted_penalty(w: IndexedBase, tau: Symbol, K: Symbol) -> Expr:
    """The sum of squares of a row of weights, once tau has been added to each."""
    k = Dummy("k", integer=True)
    return Sum((w[k] + tau) ** 2, (k, 1, K))


@checks("softmax-gradient-rows")
def gradient_row_sum(
    X: IndexedBase, Y: IndexedBase, Theta: IndexedBase, m: Symbol, n: Symbol, K: Symbol, j: Symbol
) -> Expr:
    """Adds up row j of the gradient, over the classes."""
    k = Dummy("k", integer=True)
    return Sum(softmax_partial(X, Y, Theta, m, n, K, j, k), (k, 1, K))


@checks("softmax-own-slope", "constant-total")
def softmax_own_slope(z: IndexedBase, K: Symbol, k: Symbol) -> Expr:
    """Differentiates a probability by its own score, which is in the total too."""
    return softmax_probabilities(z, K, k).diff(z[k])


@checks("large-scores-loss")
def large_scores_loss() -> Expr:
    """Minus the log-probability of the first class. In exact arithmetic, exp(1000) simply
    cancels.
    """
    return -log(_softmax(LARGE_SCORES)[0].expand())


@checks("large-scores-gradient")
def large_scores_gradient() -> ImmutableMatrix:
    """The gradient by the scores, for one example of the first class."""
    return _loss_gradient(LARGE_SCORES, (1, 0, 0))
