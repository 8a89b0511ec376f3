"""Fisher's discriminant in SymPy, for any number of features."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    IndexedBase,
    Lambda,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Sum,
    Symbol,
    Trace,
    ones,
)

from derivations.chapters.fisher.absences import INPUTS
from derivations.chapters.students import PASSED
from derivations.gate.labels import checks


def _students() -> tuple[Matrix, Matrix]:
    """The gap and the within-class scatter of the six students, as exact fractions."""
    classes = [Matrix([x for x, y in zip(INPUTS, PASSED, strict=True) if y == c]) for c in (0, 1)]
    means = [ones(1, X.rows) * X / X.rows for X in classes]
    zero, one = (X - ones(X.rows, 1) * mean for X, mean in zip(classes, means, strict=True))
    return (means[1] - means[0]).T, zero.T * zero + one.T * one


def _students_quotient(w: Matrix) -> Expr:
    """The students' quotient at these weights."""
    d, S_w = _students()
    return w.dot(d) ** 2 / w.dot(S_w * w)


def _score(xs: IndexedBase, i: Dummy, w: IndexedBase, n: Symbol) -> Expr:
    """The dot product of the weights with input i."""
    j = Dummy("j", integer=True)
    return Sum(w[j] * xs[i, j], (j, 1, n))


def _form(u: MatrixExpr, A: MatrixExpr) -> Expr:
    """The quadratic form of A at u. The trace makes a 1 by 1 matrix a number."""
    return Trace(u.T * A * u)


@checks("fisher-hours-alone")
def quotient_of_hours() -> Expr:
    """The students' quotient when the absences get no weight."""
    return _students_quotient(Matrix([1, 0]))


@checks("fisher-both-features")
def quotient_of_both() -> Expr:
    """The students' quotient at the weights 7 and -3."""
    return _students_quotient(Matrix([7, -3]))


@checks("class-mean-score")
def mean_score(xs: IndexedBase, w: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """Score every input of the class, and average."""
    i = Dummy("i", integer=True)
    return Sum(_score(xs, i, w, n), (i, 1, m)) / m


@checks("class-score-scatter")
def score_scatter(xs: IndexedBase, w: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """Add up the squared distances of the scores from their mean."""
    i = Dummy("i", integer=True)
    return Sum((_score(xs, i, w, n) - mean_score(xs, w, m, n)) ** 2, (i, 1, m))


@checks("fisher-quotient")
def quotient_of_classes(
    w: MatrixSymbol, mu_0: MatrixSymbol, mu_1: MatrixSymbol, S_0: MatrixSymbol, S_1: MatrixSymbol
) -> Expr:
    """Subtract the means and add the scatters, before meeting the weights."""
    return quotient(w, mu_1 - mu_0, S_0 + S_1)


@checks("fisher-scale-free", "fisher-matrix-division-slip", "fisher-is-best")
def quotient(w: MatrixSymbol, d: MatrixSymbol, S_w: MatrixSymbol) -> Expr:
    """The squared gap between the mean scores, over the scatter of the scores."""
    return Trace(w.T * d) ** 2 / _form(w, S_w)


@checks("fisher-gradient", "fisher-zero-gradient")
def quotient_gradient(w: MatrixSymbol, d: MatrixSymbol, S_w: MatrixSymbol) -> Expr:
    """Differentiate the quotient by the weights."""
    return Derivative(quotient(w, d, S_w), w)


@checks("fisher-flat-point")
def flat_point(w: MatrixSymbol, d: MatrixSymbol, S_w: MatrixSymbol, lam: Symbol) -> MatrixExpr:
    """Solve the equation of a flat point for the weights on its right side."""
    return S_w.inv() * d * d.T * w / lam


@checks("fisher-best-value", "noisy-feature-best")
def best_quotient(d: MatrixSymbol, S_w: MatrixSymbol) -> Expr:
    """The quotient at Fisher's weights."""
    return quotient(fisher_weights(d, S_w), d, S_w)


@checks("fisher-shortfall")
def shortfall(w: MatrixSymbol, d: MatrixSymbol, S_w: MatrixSymbol) -> Expr:
    """How far the quotient of these weights falls below the best."""
    return best_quotient(d, S_w) - quotient(w, d, S_w)


@checks("fisher-students-weights")
def students_weights() -> Matrix:
    """Fisher's weights for the six students, from their table."""
    return fisher_weights(*_students())


@checks("fisher-is-gda")
def gaussian_score(
    x: MatrixSymbol, mu_0: MatrixSymbol, mu_1: MatrixSymbol, Sigma: MatrixSymbol
) -> Expr:
    """Half the squared Mahalanobis distance from class 0, less half that from class 1."""
    return (_form(x - mu_0, Sigma.inv()) - _form(x - mu_1, Sigma.inv())) / 2


@checks("noisy-feature-weights")
def fisher_weights(d: MatrixSymbol, S_w: MatrixSymbol) -> MatrixExpr:
    """Correct the gap by the inverse of the within-class scatter."""
    return S_w.inv() * d


@checks("noisy-feature-joining")
def quotient_along_gap(d: MatrixSymbol, S_w: MatrixSymbol) -> Expr:
    """The quotient along the line that joins the means."""
    return quotient(d, d, S_w)


@checks("fisher-any-units")
def score_in_new_units(
    x: MatrixSymbol, d: MatrixSymbol, S_w: MatrixSymbol, A: MatrixSymbol
) -> MatrixExpr:
    """Change the features by A, fit again, and score the changed input."""
    return (A * x).T * fisher_weights(A * d, A * S_w * A.T)


@checks("scatter-about-a-point")
def scatter_about(xs: IndexedBase, u: IndexedBase, m: Symbol) -> Lambda:
    """The scatter matrix of a class, measured from u instead of from its mean."""
    i, j, k = (Dummy(name, integer=True) for name in "ijk")
    return Lambda((j, k), Sum((xs[i, j] - u[j]) * (xs[i, k] - u[k]), (i, 1, m)))


@checks("total-scatter-excess")
def scatter_of_means(mu_0: MatrixSymbol, mu_1: MatrixSymbol, m_0: Symbol, m_1: Symbol) -> Expr:
    """The scatter about the common mean, if every input sat at the mean of its class."""
    common = (m_0 * mu_0 + m_1 * mu_1) / (m_0 + m_1)
    return m_0 * mu_0 * mu_0.T + m_1 * mu_1 * mu_1.T - (m_0 + m_1) * common * common.T


@checks("labels-times-centred-inputs")
def normal_equations_right_side(xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Lambda:
    """Centre each feature, multiply by the labels, and add over the examples."""
    i, j, k = (Dummy(name, integer=True) for name in "ijk")
    return Lambda(j, Sum(ys[i] * (xs[i, j] - Sum(xs[k, j], (k, 1, m)) / m), (i, 1, m)))


@checks("fisher-total-scatter")
def total_scatter_times_weights(d: MatrixSymbol, S_w: MatrixSymbol, a: Symbol) -> MatrixExpr:
    """Add a multiple of the between-class scatter, and multiply Fisher's weights by the sum."""
    return (S_w + a * d * d.T) * fisher_weights(d, S_w)
