"""Bias and variance in SymPy. The noise is random, and so is all that is made from it."""

from sympy import Dummy, Expr, IndexedBase, Matrix, MatrixExpr, MatrixSymbol, Sum, Symbol, Trace

from derivations.chapters.random_variables.symbolic import variance
from derivations.chapters.ridge.symbolic import ridge_solution
from derivations.chapters.students import HOURS
from derivations.gate.calculus import expectation
from derivations.gate.labels import checks

STUDENTS = Matrix([[1, hours] for hours in HOURS])


def _fitting(X: MatrixSymbol) -> MatrixExpr:
    """The matrix that turns targets into least-squares weights."""
    return (X.T * X).inv() * X.T


def _students_slope(y: IndexedBase) -> Expr:
    """Solve the normal equations for any three marks, and keep the slope."""
    return (_fitting(STUDENTS) * Matrix([y[1], y[2], y[3]]))[1]


def _covariance_matrix(vector: MatrixExpr) -> MatrixExpr:
    """The expected product of the deviation and its transpose."""
    deviation = vector - expectation(vector)
    return expectation(deviation * deviation.T)


@checks("hand-slope-mean")
def mean_slope(y: IndexedBase) -> Expr:
    """Fit the three noisy marks, and average the slope over the noise."""
    return expectation(_students_slope(y))


@checks("hand-slope-variance")
def slope_variance(y: IndexedBase) -> Expr:
    """Fit the three noisy marks, and take the variance of the slope."""
    return variance(_students_slope(y))


@checks("rival-slope-variance")
def rival_slope_variance(y: IndexedBase) -> Expr:
    """The rival draws its line through the first two students."""
    return variance((y[2] - y[1]) / (HOURS[1] - HOURS[0]))


@checks("truth-plus-noise")
def fit(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """Solve the normal equations for the noisy targets."""
    return _fitting(X) * y


@checks("least-squares-unbiased")
def mean_weights(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """Average the fitted weights over the noise."""
    return expectation(fit(X, y))


@checks("weights-covariance")
def weights_covariance(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The covariance matrix of the fitted weights, from its definition."""
    return _covariance_matrix(fit(X, y))


@checks("rival-perpendicular")
def overlap_with_rival(X: MatrixSymbol, C: MatrixSymbol) -> MatrixExpr:
    """Multiply what the rival adds by the transpose of the fitting matrix."""
    return (C - _fitting(X)) * _fitting(X).T


@checks("gauss-markov-bound")
def rival_variance(C: MatrixSymbol, y: MatrixSymbol, v: MatrixSymbol) -> MatrixExpr:
    """The covariance matrix of the rival's weights, seen along v."""
    return v.T * _covariance_matrix(C * y) * v


@checks("residual-is-noise")
def residuals(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The targets, less the predictions of their own fit."""
    return y - X * fit(X, y)


@checks("projection-trace")
def projection_trace(X: MatrixSymbol) -> Expr:
    """Add up the diagonal of the matrix that turns targets into predictions."""
    return Trace(X * _fitting(X))


@checks("residual-degrees-of-freedom", "training-error-slip")
def training_error(X: MatrixSymbol, y: MatrixSymbol) -> MatrixExpr:
    """The expected sum of the squared residuals."""
    return expectation(residuals(X, y).T * residuals(X, y))


@checks("bias-variance-decomposition")
def error_on_new_example(h: Symbol, f: Symbol, xi: Symbol) -> Expr:
    """Average the squared error over both the prediction and the fresh noise."""
    return expectation((f + xi - h) ** 2)


@checks("ridge-bias")
def mean_ridge_weights(X: MatrixSymbol, y: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """Average the ridge weights over the noise."""
    return expectation(ridge_solution(X, y, lam))


@checks("ridge-covariance")
def ridge_covariance(X: MatrixSymbol, y: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """The covariance matrix of the ridge weights, from its definition."""
    return _covariance_matrix(ridge_solution(X, y, lam))


@checks("ridge-risk")
def ridge_error(x: IndexedBase, epsilon: IndexedBase, w: Symbol, lam: Symbol, m: Symbol) -> Expr:
    """Fit one weight with a penalty, and average its squared error over the noise."""
    i = Dummy("i", integer=True)
    fitted = Sum(x[i] * (w * x[i] + epsilon[i]), (i, 1, m)) / (Sum(x[i] ** 2, (i, 1, m)) + lam)
    return expectation((fitted - w) ** 2)


@checks("ridge-risk-slope")
def error_slope(c: Symbol, w: Symbol, sigma: Symbol, lam: Symbol) -> Expr:
    """Write the squared bias and the variance with the shrinkage factor, and differentiate."""
    shrinkage = c / (c + lam)
    return (((shrinkage - 1) * w) ** 2 + shrinkage**2 * sigma**2 / c).diff(lam)


@checks("some-penalty-helps")
def error_slope_at_zero(c: Symbol, w: Symbol, sigma: Symbol) -> Expr:
    """The same derivative, where there is no penalty yet."""
    lam = Dummy("lam")
    return error_slope(c, w, sigma, lam).subs(lam, 0)


@checks("best-ridge-penalty")
def excess_error(c: Symbol, w: Symbol, sigma: Symbol, lam: Symbol) -> Expr:
    """The error is a parabola in the shrinkage factor. Find its height above its lowest point."""
    curvature = w**2 + sigma**2 / c
    return curvature * (c / (c + lam) - w**2 / curvature) ** 2


@checks("ridge-risk-along-eigenvector")
def ridge_error_along(
    X: MatrixSymbol, y: MatrixSymbol, theta: MatrixSymbol, q: MatrixSymbol, lam: Symbol
) -> MatrixExpr:
    """Take the error of the ridge weights along q, and average its square over the noise."""
    error = q.T * (ridge_solution(X, y, lam) - theta)
    return expectation(error * error.T)


@checks("halved-slope-risk")
def halved_slope_error(epsilon: IndexedBase) -> Expr:
    """Least squares gives the true slope, 2, plus the slope of the noise. Halve that."""
    return expectation(((2 + _students_slope(epsilon)) / 2 - 2) ** 2)


@checks("prediction-variance")
def prediction_variance(u: Symbol, sigma: Symbol) -> Expr:
    """The prediction is a weighted sum of the marks, so add the squares of those weights."""
    shares = Matrix([[1, u]]) * _fitting(STUDENTS)
    return sigma**2 * shares.dot(shares)


@checks("fresh-targets-error")
def error_on_fresh_targets(X: MatrixSymbol, y: MatrixSymbol, t: MatrixSymbol) -> MatrixExpr:
    """Fit to the old targets, and score on the new ones."""
    errors = X * fit(X, y) - t
    return expectation(errors.T * errors)
