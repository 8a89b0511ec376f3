"""Support vector machines in SymPy, entry by entry, for data of any size."""

from sympy import (
    Abs,
    Derivative,
    Dummy,
    Expr,
    IndexedBase,
    Lambda,
    Matrix,
    Max,
    Sum,
    Symbol,
    exp,
    solve,
    sqrt,
)

from derivations.chapters.students import EXTRA_HOURS, HOURS, MARKS, PASSED
from derivations.gate.labels import checks

CENTRED_HOURS = Matrix(HOURS) - Matrix([sum(HOURS)] * len(HOURS)) / len(HOURS)
LABELS = Matrix([1 if mark >= 5 else -1 for mark in MARKS])


def _dot(u: IndexedBase, v: IndexedBase, n: Symbol) -> Expr:
    """Multiply matching entries, and add."""
    k = Dummy("k", integer=True)
    return Sum(u[k] * v[k], (k, 1, n))


def _margin(
    xs: IndexedBase, ys: IndexedBase, w: IndexedBase, b: Symbol, i: Symbol, n: Symbol
) -> Expr:
    """The label of example i times its score."""
    k = Dummy("k", integer=True)
    return ys[i] * (Sum(w[k] * xs[i, k], (k, 1, n)) + b)


def _small_dual(inputs: Matrix, labels: Matrix, multipliers: Matrix) -> Expr:
    """The dual function of a few examples, whose inputs are the rows."""
    weights = inputs.T * multipliers.multiply_elementwise(labels)
    return sum(multipliers) - weights.dot(weights) / 2


@checks("gentlest-slope")
def first_two_margins(w: Symbol, b: Symbol) -> Expr:
    """Add the margins of the two students who stand on either side of the gap."""
    return sum(LABELS[i] * (w * CENTRED_HOURS[i] + b) for i in range(2))


@checks("foot-on-hyperplane")
def score_at_foot(x: IndexedBase, w: IndexedBase, b: Symbol, n: Symbol) -> Expr:
    """Take a multiple of the weights from the input, and score what is left."""
    k, multiple = Dummy("k", integer=True), (_dot(w, x, n) + b) / _dot(w, w, n)
    return Sum(w[k] * (x[k] - multiple * w[k]), (k, 1, n)) + b


@checks("distance-to-hyperplane")
def distance_to_boundary(x: IndexedBase, w: IndexedBase, b: Symbol, n: Symbol) -> Expr:
    """The size of the score, over the fastest rate at which a move can change it."""
    return Abs(_dot(w, x, n) + b, evaluate=False) / sqrt(_dot(w, w, n))


@checks("svm-lagrangian-sorted", "svm-lagrangian-square")
def lagrangian(
    xs: IndexedBase,
    ys: IndexedBase,
    w: IndexedBase,
    b: Symbol,
    alphas: IndexedBase,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """The cost, plus each example's price times the shortfall of its margin."""
    i = Dummy("i", integer=True)
    return _dot(w, w, n) / 2 + Sum(alphas[i] * (1 - _margin(xs, ys, w, b, i, n)), (i, 1, m))


@checks("svm-stationary-weights")
def stationary_weights(
    xs: IndexedBase,
    ys: IndexedBase,
    w: IndexedBase,
    b: Symbol,
    alphas: IndexedBase,
    m: Symbol,
    n: Symbol,
) -> Lambda:
    """The Lagrangian has curvature 1 in each weight, so one gradient step lands on its bottom."""
    j = Dummy("j", integer=True)
    return Lambda(j, w[j] - Derivative(lagrangian(xs, ys, w, b, alphas, m, n), w[j]))


@checks("svm-stationary-bias")
def slope_in_bias(
    xs: IndexedBase,
    ys: IndexedBase,
    w: IndexedBase,
    b: Symbol,
    alphas: IndexedBase,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """Differentiate the Lagrangian by the bias."""
    return lagrangian(xs, ys, w, b, alphas, m, n).diff(b)


@checks("dual-with-one-index")
def squared_length_of_weights(
    xs: IndexedBase, ys: IndexedBase, alphas: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """Sum over the examples to get each weight, and only then square it."""
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    return Sum(Sum(alphas[i] * ys[i] * xs[i, k], (i, 1, m)) ** 2, (k, 1, n))


@checks("svm-dual-function")
def dual(xs: IndexedBase, ys: IndexedBase, alphas: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """The sum of the multipliers, less the cost of the weights that they give."""
    i = Dummy("i", integer=True)
    return Sum(alphas[i], (i, 1, m)) - cost_from_multipliers(xs, ys, alphas, m, n)


@checks("svm-duality-gap")
def duality_gap(
    xs: IndexedBase, ys: IndexedBase, w: IndexedBase, alphas: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """The cost of the weights, less the dual function of the multipliers."""
    return _dot(w, w, n) / 2 - dual(xs, ys, alphas, m, n)


@checks("students-dual")
def students_dual(p: Symbol, q: Symbol) -> Expr:
    """Solve the balance for the first multiplier, and put all three into the dual function."""
    unknown = Dummy("first")
    (first,) = solve(LABELS.dot([unknown, p, q]), unknown)
    return _small_dual(CENTRED_HOURS, LABELS, Matrix([first, p, q]))


@checks("svm-gap-one-term")
def total_refund(
    xs: IndexedBase,
    ys: IndexedBase,
    w: IndexedBase,
    b: Symbol,
    alphas: IndexedBase,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """The cost less the Lagrangian: what the examples are refunded for margin to spare."""
    return _dot(w, w, n) / 2 - lagrangian(xs, ys, w, b, alphas, m, n)


@checks("bias-from-support-vector")
def bias_from_example(
    xs: IndexedBase, ys: IndexedBase, w: IndexedBase, s: Symbol, n: Symbol
) -> Expr:
    """Solve for the bias that gives example s a margin of 1."""
    k, b, product = Dummy("k", integer=True), Dummy("b"), Dummy("product")
    (bias,) = solve(ys[s] * (product + b) - 1, b)
    return bias.xreplace({product: Sum(w[k] * xs[s, k], (k, 1, n))})


@checks("least-slack-is-hinge")
def hinge_loss(
    xs: IndexedBase, ys: IndexedBase, w: IndexedBase, b: Symbol, i: Symbol, n: Symbol
) -> Expr:
    """How far the margin of example i falls short of 1, if it does."""
    return Max(0, 1 - _margin(xs, ys, w, b, i, n), evaluate=False)


@checks("six-students-hinge", "six-students-dear-slack")
def six_students_cost(w: Symbol, C: Symbol) -> Expr:
    """Half the squared slope, plus C times the six hinge losses at the bias 0."""
    margins = [(2 * passed - 1) * w * x for x, passed in zip(EXTRA_HOURS, PASSED, strict=True)]
    return w**2 / 2 + C * sum(Max(0, 1 - margin) for margin in margins)


@checks("six-students-cheap-slack")
def cost_at_cheap_slope(C: Symbol) -> Expr:
    """The six students' cost at the slope 2 C."""
    return six_students_cost(2 * C, C)


@checks("soft-lagrangian")
def soft_lagrangian(
    xs: IndexedBase,
    ys: IndexedBase,
    w: IndexedBase,
    b: Symbol,
    xis: IndexedBase,
    alphas: IndexedBase,
    mus: IndexedBase,
    C: Symbol,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """The soft cost, less a refund for what each of the two constraints has to spare."""
    i = Dummy("i", integer=True)
    refund = alphas[i] * (_margin(xs, ys, w, b, i, n) + xis[i] - 1) + mus[i] * xis[i]
    return _dot(w, w, n) / 2 + Sum(C * xis[i] - refund, (i, 1, m))


@checks("soft-multiplier-cap")
def slope_in_slack(alphas: IndexedBase, mus: IndexedBase, C: Symbol, s: Symbol) -> Expr:
    """Differentiate what example s adds to the soft Lagrangian by its slack."""
    xi, margin = Dummy("xi"), Dummy("margin")
    return (C * xi + alphas[s] * (1 - xi - margin) - mus[s] * xi).diff(xi)


@checks("soft-gap-term")
def share_of_gap(
    xs: IndexedBase,
    ys: IndexedBase,
    w: IndexedBase,
    b: Symbol,
    alphas: IndexedBase,
    C: Symbol,
    i: Symbol,
    n: Symbol,
) -> Expr:
    """What example i adds to the soft cost, less what it adds to the Lagrangian."""
    return C * hinge_loss(xs, ys, w, b, i, n) - alphas[i] * (1 - _margin(xs, ys, w, b, i, n))


@checks("score-by-dot-products")
def score_from_multipliers(
    xs: IndexedBase,
    ys: IndexedBase,
    alphas: IndexedBase,
    x: IndexedBase,
    b: Symbol,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """Build each weight from the multipliers, and score x with them."""
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    return Sum(x[k] * Sum(alphas[i] * ys[i] * xs[i, k], (i, 1, m)), (k, 1, n)) + b


@checks("quadratic-kernel")
def squared_dot_product(x: IndexedBase, z: IndexedBase, n: Symbol) -> Expr:
    """Take the short dot product, and square it."""
    return _dot(x, z, n) ** 2


@checks("gaussian-kernel-factors")
def gaussian_kernel(x: Symbol, z: Symbol, sigma: Symbol) -> Expr:
    """A bell of width sigma in the difference of two numbers."""
    return exp(-(((x - z) / sigma) ** 2) / 2)


@checks("smo-rise")
def rise_of_dual(
    xs: IndexedBase,
    ys: IndexedBase,
    v: IndexedBase,
    r: Symbol,
    s: Symbol,
    t: Symbol,
    n: Symbol,
) -> Expr:
    """What the two multipliers gain, less what the cost of their weights gains."""
    k = Dummy("k", integer=True)
    moved = v[k] + t * xs[r, k] - t * xs[s, k]
    return t * ys[r] - t * ys[s] - Sum(moved**2 - v[k] ** 2, (k, 1, n)) / 2


@checks("smo-best-move")
def best_move(
    xs: IndexedBase, ys: IndexedBase, v: IndexedBase, r: Symbol, s: Symbol, n: Symbol
) -> Expr:
    """The slope of the dual function along the move, over its downward curvature."""
    k = Dummy("k", integer=True)
    apart = xs[r, k] - xs[s, k]
    return (ys[r] - ys[s] - Sum(v[k] * apart, (k, 1, n))) / Sum(apart**2, (k, 1, n))


@checks("two-example-multiplier")
def two_example_multiplier() -> Expr:
    """Give both examples one multiplier, and solve for the top of the dual function."""
    a = Dummy("a")
    height = _small_dual(Matrix([[3, 2], [1, 1]]), Matrix([1, -1]), Matrix([a, a]))
    (best,) = solve(height.diff(a), a)
    return best


@checks("length-from-multipliers")
def cost_from_multipliers(
    xs: IndexedBase, ys: IndexedBase, alphas: IndexedBase, m: Symbol, n: Symbol
) -> Expr:
    """The cost of the weights that the multipliers give."""
    return squared_length_of_weights(xs, ys, alphas, m, n) / 2


@checks("polynomial-kernel-features")
def polynomial_kernel(x: Symbol, z: Symbol) -> Expr:
    """Put a constant feature before each input, and square their dot product."""
    return Matrix([1, x]).dot([1, z]) ** 2
