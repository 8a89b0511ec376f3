"""Ridge regression in SymPy, with matrices of any size."""

from sympy import (
    Dummy,
    Expr,
    Identity,
    IndexedBase,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Product,
    Rational,
    Sum,
    Symbol,
    exp,
    eye,
    log,
    pi,
    solve,
    sqrt,
)

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _centred(values: tuple[int, ...]) -> Matrix:
    """A column of the values, each less their mean."""
    return Matrix([value - Rational(sum(values), len(values)) for value in values])


def _gaussian(value: Expr, deviation: Symbol) -> Expr:
    """The height of the bell with mean zero and this standard deviation."""
    return exp(-(value**2) / (2 * deviation**2)) / (sqrt(2 * pi) * deviation)


def _prior(theta: IndexedBase, tau: Symbol, n: Symbol) -> Expr:
    """The weights are independent, so multiply a bell for each."""
    j = Dummy("j", integer=True)
    return Product(_gaussian(theta[j], tau), (j, 1, n))


@checks("parabola-weights")
def parabola_through_students() -> Matrix:
    """Ask that a parabola give each student's mark exactly: three equations for three weights."""
    return Matrix([[1, x, x**2] for x in HOURS]).LUsolve(Matrix(MARKS))


@checks("hand-ridge-slope")
def students_ridge_slope(lam: Symbol) -> Expr:
    """Centre the data, add the penalty to the squared errors, and solve for a zero derivative."""
    w = Dummy("w")
    errors = w * _centred(HOURS) - _centred(MARKS)
    (best,) = solve((errors.dot(errors) + lam * w**2).diff(w), w)
    return best


@checks("book-ridge-objective")
def ridge_cost(X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """The squared length of the errors, plus lam times that of the weights, all halved."""
    errors = X * theta - y
    return (errors.T * errors + lam * theta.T * theta) / 2


@checks("log-prior")
def log_prior(theta: IndexedBase, tau: Symbol, n: Symbol) -> Expr:
    """The logarithm of the product of the weights' bells."""
    return log(_prior(theta, tau, n))


@checks("ridge-is-map")
def likelihood_times_prior(
    X: IndexedBase,
    y: IndexedBase,
    theta: IndexedBase,
    sigma: Symbol,
    tau: Symbol,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """A bell for each residual, times a bell for each weight."""
    i, j = Dummy("i", integer=True), Dummy("j", integer=True)
    noise = y[i] - Sum(X[i, j] * theta[j], (j, 1, n))
    return Product(_gaussian(noise, sigma), (i, 1, m)) * _prior(theta, tau, n)


@checks("log-posterior")
def log_posterior(
    X: IndexedBase,
    y: IndexedBase,
    theta: IndexedBase,
    sigma: Symbol,
    tau: Symbol,
    m: Symbol,
    n: Symbol,
) -> Expr:
    """The logarithm of likelihood times prior.

    It lacks only the constant that would make the area 1.
    """
    return log(likelihood_times_prior(X, y, theta, sigma, tau, m, n))


@checks("ridge-gradient", "half-a-penalty")
def ridge_gradient(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol
) -> MatrixExpr:
    """Differentiate the ridge cost by the weights."""
    return ridge_cost(X, y, theta, lam).diff(theta)


@checks("ridge-positive-definite")
def curvature_along(X: MatrixSymbol, v: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """The data's curvature along v, plus the penalty's, which is the same in every direction."""
    return (X * v).T * (X * v) + lam * v.T * v


@checks("ridge-solution")
def ridge_solution(X: MatrixSymbol, y: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """Solve the normal equations, with lam added along the diagonal."""
    return (X.T * X + lam * Identity(X.cols)).inv() * X.T * y


@checks("ridge-expansion")
def cost_after_move(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, v: MatrixSymbol, lam: Symbol
) -> MatrixExpr:
    """Move the weights by v, and charge for both the new errors and the new weights."""
    moved = theta + v
    errors = X * moved - y
    return (errors.T * errors + lam * moved.T * moved) / 2


@checks("ridge-excess")
def rise_from_solution(
    X: MatrixSymbol, y: MatrixSymbol, v: MatrixSymbol, lam: Symbol
) -> MatrixExpr:
    """The cost a step v away from the ridge weights, less the cost at them."""
    best = ridge_solution(X, y, lam)
    return cost_after_move(X, y, best, v, lam) - ridge_cost(X, y, best, lam)


@checks("ridge-shrinkage")
def one_feature_weight(x: IndexedBase, y: IndexedBase, lam: Symbol, m: Symbol) -> Expr:
    """Minimise the cost of a single weight, in which the data appear through two sums."""
    i, weight, xx, xy = Dummy("i", integer=True), Dummy("w"), Dummy("xx"), Dummy("xy")
    cost = (xx * weight**2 - 2 * xy * weight + lam * weight**2) / 2
    (best,) = solve(cost.diff(weight), weight)
    return best.xreplace({xx: Sum(x[i] ** 2, (i, 1, m)), xy: Sum(x[i] * y[i], (i, 1, m))})


@checks("same-right-side", "ridge-along-eigenvector")
def left_side_at_solution(X: MatrixSymbol, y: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """Multiply the ridge weights by the ridge matrix. This is the side that meets q."""
    return (X.T * X + lam * Identity(X.cols)) * ridge_solution(X, y, lam)


@checks("ridge-mean-cost")
def penalised_mean(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol, m: Symbol
) -> MatrixExpr:
    """To average the errors, make the penalty m times as strong, and divide by m."""
    return ridge_cost(X, y, theta, m * lam) / m


@checks("weight-decay")
def ridge_step(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, lam: Symbol, eta: Symbol
) -> MatrixExpr:
    """One step against the gradient of the ridge cost."""
    return theta - eta * ridge_gradient(X, y, theta, lam)


@checks("ridge-ball")
def squared_length(theta: MatrixSymbol) -> MatrixExpr:
    """The dot product of the weights with themselves, which the penalty keeps bounded."""
    return theta.T * theta


@checks("penalty-gradient")
def penalty_gradient(theta: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """Differentiate the penalty alone. The weights stand in both of its factors."""
    return (lam * theta.T * theta / 2).diff(theta)


@checks("twin-feature-weights")
def twin_feature_weights() -> Matrix:
    """Enter the centred hours twice, add 1 along the diagonal, and solve."""
    X = _centred(HOURS).row_join(_centred(HOURS))
    return (X.T * X + eye(2)).LUsolve(X.T * _centred(MARKS))
