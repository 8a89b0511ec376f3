"""The logistic loss in SymPy, for any number of examples and features, differentiated twice."""

from sympy import (
    Dummy,
    Expr,
    ImmutableMatrix,
    IndexedBase,
    Lambda,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Sum,
    Symbol,
    hessian,
    limit,
    log,
    oo,
)

from derivations.chapters.logistic_regression.symbolic import softplus
from derivations.chapters.sigmoid.symbolic import sigmoid
from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


def _score(X: IndexedBase, theta: IndexedBase, i: Symbol, n: Symbol) -> Expr:
    """The score of example i: row i of X times the weights."""
    column = Dummy("l", integer=True)
    return Sum(X[i, column] * theta[column], (column, 1, n))


def _loss(z: Expr, y: Expr) -> Expr:
    """The loss of one example with the score z and the label y."""
    return softplus(z) - y * z


def _students_loss(b: Expr, w: Expr) -> Expr:
    """Adds up the six students' losses, at the intercept b and the slope w."""
    return sum(_loss(b + w * x, y) for x, y in zip(EXTRA_HOURS, PASSED, strict=True))


def _loss_along(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """The loss at theta + t v, as a function of t."""
    i, t = Dummy("i", integer=True), Dummy("t", real=True)
    score = _score(X, theta, i, n) + t * _score(X, v, i, n)
    return Lambda(t, Sum(_loss(score, y[i]), (i, 1, m)))


@checks("students-loss-slope")
def students_slope(w: Symbol) -> Expr:
    """Differentiates the six students' loss by the slope, with no intercept."""
    return _students_loss(0, w).diff(w)


@checks("students-loss-curvature")
def students_curvature(w: Symbol) -> Expr:
    """Differentiates the six students' loss a second time."""
    return students_slope(w).diff(w)


@checks("students-newton-step")
def students_first_step() -> Expr:
    """From zero, moves back by the first derivative over the second."""
    w = Dummy("w", real=True)
    return (w - students_slope(w) / students_curvature(w)).subs(w, 0)


@checks("logistic-loss")
def logistic_loss(X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """The sum over the examples of softplus(score) - label * score."""
    i = Dummy("i", integer=True)
    return Sum(_loss(_score(X, theta, i, n), y[i]), (i, 1, m))


@checks("logistic-partial")
def logistic_partial(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol, j: Symbol
) -> Expr:
    """Differentiates the loss by weight j."""
    return logistic_loss(X, y, theta, m, n).diff(theta[j])


@checks("logistic-gradient")
def logistic_gradient(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """The vector whose entry j is the derivative by weight j."""
    j = Dummy("j", integer=True)
    return Lambda(j, logistic_partial(X, y, theta, m, n, j))


@checks("logistic-second-partial", "label-in-hessian")
def logistic_second_partial(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol, j: Symbol, k: Symbol
) -> Expr:
    """Differentiates by weight j, and then by weight k."""
    return logistic_partial(X, y, theta, m, n, j).diff(theta[k])


@checks("logistic-hessian", "independent-columns")
def logistic_hessian(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """The matrix of all the second derivatives."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), logistic_second_partial(X, y, theta, m, n, j, k))


@checks("logistic-curvature", "hessian-definite", "logistic-curvature-bound")
def logistic_curvature(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """The second derivative of the loss along the line theta + t v, at t = 0."""
    t = Dummy("t", real=True)
    return _loss_along(X, y, theta, v, m, n)(t).diff(t).diff(t).xreplace({t: 0})


@checks("softplus-change")
def softplus_change(a: Symbol, b: Symbol) -> Expr:
    """How much the softplus rises from a to b."""
    return softplus(b) - softplus(a)


@checks("score-change")
def log_odds_change(a: Symbol, b: Symbol) -> Expr:
    """The logarithm of the ratio of the odds at b to the odds at a."""
    before, after = (sigmoid(z) / (1 - sigmoid(z)) for z in (a, b))
    return log(after / before)


@checks("softplus-tangent")
def softplus_above_tangent(a: Symbol, b: Symbol) -> Expr:
    """The softplus at b, less the height there of its tangent at a."""
    return softplus(b) - softplus(a) - softplus(a).diff(a) * (b - a)


@checks("logistic-tangent")
def loss_above_tangent(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, v: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """Along the line theta + t v: the loss at t = 1, less its tangent from t = 0."""
    t = Dummy("t", real=True)
    loss = _loss_along(X, y, theta, v, m, n)
    return loss(1) - loss(0) - loss(t).diff(t).xreplace({t: 0})


@checks("newton-direction")
def newton_direction(
    X: MatrixSymbol, y: MatrixSymbol, h: MatrixSymbol, S: MatrixSymbol
) -> MatrixExpr:
    """The bottom of the quadratic model: minus the inverse Hessian times the gradient."""
    hessian, gradient = X.T * S * X, X.T * (h - y)
    return -hessian.inv() * gradient


@checks("newton-step")
def newton_step(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, h: MatrixSymbol, S: MatrixSymbol
) -> MatrixExpr:
    """The weights after one full step."""
    return theta + newton_direction(X, y, h, S)


@checks("reweighted-least-squares")
def reweighted_least_squares(X: MatrixSymbol, S: MatrixSymbol, z_tilde: MatrixSymbol) -> MatrixExpr:
    """The normal equations of the weighted fit to the adjusted scores, solved."""
    return (X.T * S * X).inv() * X.T * S * z_tilde


@checks("weighted-fit-gradient")
def weighted_fit_gradient(
    X: MatrixSymbol, S: MatrixSymbol, z_tilde: MatrixSymbol, u: MatrixSymbol
) -> MatrixExpr:
    """Differentiates half the weighted sum of squared errors by the weights u of the fit."""
    error = X * u - z_tilde
    return (error.T * S * error / 2).diff(u)


@checks("book-gradient")
def gradient_by_examples(
    xs_hat: IndexedBase, y: IndexedBase, beta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """Equation 3.30: differentiates loss 3.27 by each entry of beta."""
    j = Dummy("j", integer=True)
    return Lambda(j, logistic_loss(xs_hat, y, beta, m, n).diff(beta[j]))


@checks("book-hessian")
def hessian_by_examples(
    xs_hat: IndexedBase, y: IndexedBase, beta: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """Equation 3.31: differentiates loss 3.27 by each pair of entries of beta."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), logistic_loss(xs_hat, y, beta, m, n).diff(beta[j]).diff(beta[k]))


@checks("separable-descent")
def loss_after_adding(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, u: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """The loss once the separating weights u have been added to theta."""
    return _loss_along(X, y, theta, u, m, n)(1)


@checks("separable-limit")
def loss_at_infinite_scale(gamma: Symbol) -> Expr:
    """The loss of an example with a positive margin, as the weights are scaled up for ever."""
    t = Dummy("t", positive=True)
    return limit(softplus(-t * gamma), t, oo)


@checks("squared-sigmoid-slope")
def squared_sigmoid_slope(a: Symbol) -> Expr:
    """Differentiates half the squared prediction, the squared error for label 0."""
    return (sigmoid(a) ** 2 / 2).diff(a)


@checks("squared-sigmoid-curvature")
def squared_sigmoid_curvature(a: Symbol) -> Expr:
    """Differentiates the squared error a second time."""
    return squared_sigmoid_slope(a).diff(a)


@checks("squared-sigmoid-not-convex")
def curvature_at_three_to_one() -> Expr:
    """Puts the score log 3 into the second derivative."""
    a = Dummy("a", real=True)
    return squared_sigmoid_curvature(a).subs(a, log(3))


@checks("squared-sigmoid-chord")
def chord_midpoint() -> Expr:
    """The mean of the squared errors at the scores log 2 and log 8."""
    return sum(sigmoid(log(odds)) ** 2 / 2 for odds in (2, 8)) / 2


@checks("newton-overshoot")
def step_between_opposite_labels(a: Symbol) -> Expr:
    """One Newton step on two examples with the same input and opposite labels."""
    loss = _loss(a, 0) + _loss(a, 1)
    return a - loss.diff(a) / loss.diff(a, 2)


@checks("error-slope")
def error_slope(
    X: IndexedBase, y: IndexedBase, theta: IndexedBase, n: Symbol, i: Symbol, k: Symbol
) -> Expr:
    """Differentiates example i's error by weight k. The label is a constant."""
    return (sigmoid(_score(X, theta, i, n)) - y[i]).diff(theta[k])


@checks("students-newton-matrix")
def students_joint_step() -> ImmutableMatrix:
    """Differentiates by the intercept and the slope, puts in zero for both, and solves for the
    step.
    """
    weights = Dummy("b", real=True), Dummy("w", real=True)
    loss, zero = _students_loss(*weights), dict.fromkeys(weights, 0)
    gradient = Matrix([loss.diff(weight) for weight in weights]).subs(zero)
    return ImmutableMatrix(hessian(loss, weights).subs(zero).solve(-gradient))
