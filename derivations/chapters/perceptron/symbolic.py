"""The perceptron in SymPy, for any number of features and of mistakes."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    IndexedBase,
    Lambda,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Max,
    Rational,
    Sum,
    Symbol,
    solve,
)

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

MEAN_HOURS = Rational(sum(HOURS), len(HOURS))


def _signed_inputs(origin: Expr) -> Matrix:
    """A row for each student: the label times the input, with hours measured from the origin."""
    labels = [1 if mark >= 5 else -1 for mark in MARKS]
    return Matrix([[y, y * (x - origin)] for x, y in zip(HOURS, labels, strict=True)])


def _bound(signed: Matrix, theta: Matrix) -> Expr:
    """The longest input over the least margin that theta gives at length 1, squared."""
    longest = max(signed.row(i).norm() for i in range(signed.rows))
    return (longest / min(signed * theta.normalized())) ** 2


@checks("five-corrections")
def students_weights() -> Matrix:
    """Run the perceptron on the three students until no margin is zero or less."""
    signed, theta = _signed_inputs(MEAN_HOURS), Matrix([0, 0])
    while min(signed * theta) <= 0:
        for i in range(signed.rows):
            if signed.row(i).dot(theta) <= 0:
                theta += signed.row(i).T
    return theta


@checks("three-final-margins")
def students_margins() -> Matrix:
    """The signed inputs times the final weights."""
    return _signed_inputs(MEAN_HOURS) * students_weights()


@checks("signed-perceptron-step")
def descent_step(theta: IndexedBase, x: IndexedBase, y: Symbol, eta: Symbol, n: Symbol) -> Lambda:
    """Move each weight against the derivative of the perceptron loss."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    loss = Max(0, -y * Sum(theta[k] * x[k], (k, 1, n)), evaluate=False)
    return Lambda(j, theta[j] - eta * Derivative(loss, theta[j]))


@checks("margin-after-update", "one-update-is-enough")
def margin_after_update(theta: MatrixSymbol, x: MatrixSymbol, y: Symbol, eta: Symbol) -> MatrixExpr:
    """Update the weights, and score the same example again."""
    return y * x.T * (theta + eta * y * x)


@checks("step-to-margin-one")
def step_to_margin_one(theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol) -> Expr:
    """Solve for a new margin of 1. The vectors enter through two dot products."""
    j, eta, score, square = Dummy("j", integer=True), Dummy("eta"), Dummy("score"), Dummy("square")
    (step,) = solve(y * (score + eta * y * square) - 1, eta)
    return step.xreplace(
        {score: Sum(theta[j] * x[j], (j, 1, n)), square: Sum(x[j] ** 2, (j, 1, n))}
    )


@checks("progress-of-one-mistake")
def progress_after_update(theta: MatrixSymbol, z: MatrixSymbol, u: MatrixSymbol) -> MatrixExpr:
    """Add the signed input, and measure the new weights along u."""
    return (theta + z).T * u


@checks("growth-of-one-mistake")
def squared_length_after_update(theta: MatrixSymbol, z: MatrixSymbol) -> MatrixExpr:
    """The dot product of the new weights with themselves."""
    return (theta + z).T * (theta + z)


@checks("progress-within-length")
def squared_length_across(theta: MatrixSymbol, u: MatrixSymbol) -> MatrixExpr:
    """Project the weights on u, take that part away, and square what is left."""
    across = theta - u * u.T * theta
    return across.T * across


@checks("growth-of-all-mistakes")
def final_squared_length(thetas: IndexedBase, K: Symbol, n: Symbol) -> Expr:
    """Add up the squares of the weights after K mistakes."""
    j = Dummy("j", integer=True)
    return Sum(thetas[K, j] ** 2, (j, 1, n))


@checks("progress-adds-up", "progress-of-all-mistakes")
def final_progress(zs: IndexedBase, u: IndexedBase, K: Symbol, n: Symbol) -> Expr:
    """Add up the signed inputs, and measure the result along u."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Sum(u[j] * Sum(zs[k, j], (k, 1, K)), (j, 1, n))


@checks("perceptron-squeeze")
def least_squared_progress(K: Symbol, gamma: Symbol) -> Expr:
    """Each of K mistakes moves the weights at least gamma along u. Square the total."""
    return Sum(gamma, (Dummy("k", integer=True), 1, K)) ** 2


@checks("novikoff-bound", "hinge-mistake-bound")
def mistakes(K: Symbol) -> Expr:
    """Count 1 for each update. This is what both theorems bound."""
    return Sum(1, (Dummy("k", integer=True), 1, K))


@checks("students-mistake-bound")
def students_bound() -> Expr:
    """The bound for the centred hours, from the weights that the perceptron found."""
    return _bound(_signed_inputs(MEAN_HOURS), students_weights())


@checks("progress-against-any-rival")
def doubled_progress(thetas: IndexedBase, u: IndexedBase, K: Symbol, n: Symbol) -> Expr:
    """Twice the progress along u: the cross term of the square that is completed."""
    j = Dummy("j", integer=True)
    return 2 * Sum(u[j] * thetas[K, j], (j, 1, n))


@checks("uncentred-mistake-bound")
def uncentred_bound() -> Expr:
    """The bound for the hours as they were, from the same boundary."""
    return _bound(_signed_inputs(0), Matrix([-3, 2]))


@checks("exclusive-or-margins")
def exclusive_or_total(w: IndexedBase, b: Symbol) -> Expr:
    """Label the corners of the square by exclusive or, and add up their margins."""
    corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
    return sum((1 if p != q else -1) * (w[1] * p + w[2] * q + b) for p, q in corners)
