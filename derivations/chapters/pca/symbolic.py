"""PCA in SymPy, with matrices of any size."""

from sympy import (
    DiagMatrix,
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

from derivations.chapters.pca.marks import CENTRED_MARKS, FOURTH_STUDENT, MEAN_MARK
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _students_covariance() -> Matrix:
    """The dot products of the two centred tests, over the number of students."""
    X = Matrix(CENTRED_MARKS)
    return X.T * X / X.rows


def _coordinate(xs: IndexedBase, i: Symbol, w: IndexedBase, n: Symbol) -> Expr:
    """The dot product of input i with a direction."""
    j = Dummy("j", integer=True)
    return Sum(xs[i, j] * w[j], (j, 1, n))


def _shortest_weights(
    U: MatrixSymbol, D: MatrixSymbol, V: MatrixSymbol, y: MatrixSymbol
) -> MatrixExpr:
    """Undo the three factors of the SVD, in reverse order."""
    return V * D.inv() * U.T * y


@checks("pca-hand-variance")
def students_variance(a: Symbol, b: Symbol) -> Expr:
    """The mean square of the three students' coordinates."""
    coordinates = Matrix(CENTRED_MARKS) * Matrix([a, b])
    return coordinates.dot(coordinates) / coordinates.rows


@checks("pca-hand-eigenvector")
def students_stretch() -> Matrix:
    """The covariance matrix of the two tests, times a vector with equal entries."""
    return _students_covariance() * ones(2, 1)


@checks("pca-variance-along")
def variance_along(xs: IndexedBase, w: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """The mean square of the coordinates, which is their variance if the inputs are centred."""
    i = Dummy("i", integer=True)
    return Sum(_coordinate(xs, i, w, n) ** 2, (i, 1, m)) / m


@checks("pca-flat-points", "pca-zero-gradient")
def quotient_gradient(xs: IndexedBase, w: IndexedBase, m: Symbol, n: Symbol) -> Lambda:
    """Divide the variance by the squared length, and differentiate by each entry of w."""
    entry = Dummy("entry", integer=True)
    return Lambda(entry, rayleigh_quotient(xs, w, m, n).diff(w[entry]))


@checks("pca-eigenvalue-is-variance")
def rayleigh_quotient(xs: IndexedBase, q: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """The mean square of the dot products with q, over its squared length."""
    j = Dummy("j", integer=True)
    return variance_along(xs, q, m, n) / Sum(q[j] ** 2, (j, 1, n))


@checks("pca-eigenvector-is-flat")
def gradient_at_eigenvector(xs: IndexedBase, q: IndexedBase, m: Symbol, n: Symbol) -> Lambda:
    """Differentiate the quotient by each entry of the eigenvector."""
    return quotient_gradient(xs, q, m, n)


@checks("pca-largest-eigenvalue")
def average_eigenvalue(Q: IndexedBase, lam: IndexedBase, w: IndexedBase, n: Symbol) -> Expr:
    """Weight each eigenvalue by the squared coordinate of w along its eigenvector."""
    i, j = Dummy("i", integer=True), Dummy("j", integer=True)
    return Sum(lam[j] * Sum(Q[i, j] * w[i], (i, 1, n)) ** 2, (j, 1, n))


@checks("pca-best-coordinates")
def squared_error(x: MatrixSymbol, W: MatrixSymbol, z: MatrixSymbol) -> MatrixExpr:
    """The squared distance from an input to the point with the coordinates z."""
    return (x - W * z).T * (x - W * z)


@checks("pca-cancel-slip")
def reconstruction(x: MatrixSymbol, W: MatrixSymbol) -> MatrixExpr:
    """Take the coordinates of an input, and add up the directions by them."""
    return W * (W.T * x)


@checks("pca-error-and-variance")
def reconstruction_error(xs: IndexedBase, W: IndexedBase, m: Symbol, n: Symbol, k: Symbol) -> Expr:
    """Square the error in each entry of each reconstruction, add up, and average."""
    i, j, p, q = (Dummy(name, integer=True) for name in "ijpq")
    rebuilt = Sum(W[j, p] * Sum(W[q, p] * xs[i, q], (q, 1, n)), (p, 1, k))
    return Sum((xs[i, j] - rebuilt) ** 2, (j, 1, n), (i, 1, m)) / m


@checks("pca-variance-kept")
def variance_of_coordinates(
    xs: IndexedBase, W: IndexedBase, m: Symbol, n: Symbol, k: Symbol
) -> Expr:
    """The squared length of each input's coordinates, averaged over the examples."""
    i, j, p = (Dummy(name, integer=True) for name in "ijp")
    return Sum(Sum(xs[i, j] * W[j, p], (j, 1, n)) ** 2, (p, 1, k), (i, 1, m)) / m


@checks("pca-kept-by-shares")
def variance_kept(Q: MatrixSymbol, lam: MatrixSymbol, W: MatrixSymbol) -> Expr:
    """Build the covariance matrix from its eigenvectors, and add up the variances along W."""
    return Trace(W.T * Q * DiagMatrix(lam) * Q.T * W)


@checks("pca-share-at-most-one")
def share(Q: IndexedBase, W: IndexedBase, j: Symbol, n: Symbol, k: Symbol) -> Expr:
    """The sum of the squared coordinates of eigenvector j along the columns of W."""
    i, p = Dummy("i", integer=True), Dummy("p", integer=True)
    return Sum(Sum(Q[i, j] * W[i, p], (i, 1, n)) ** 2, (p, 1, k))


@checks("pca-shares-total")
def total_share(Q: IndexedBase, W: IndexedBase, n: Symbol, k: Symbol) -> Expr:
    """Add up the shares of all the eigenvectors."""
    j = Dummy("j", integer=True)
    return Sum(share(Q, W, j, n, k), (j, 1, n))


@checks("pca-top-eigenvalues")
def variance_from_shares(lam: MatrixSymbol, c: MatrixSymbol) -> MatrixExpr:
    """Each eigenvalue, times the share that is spent on it."""
    return lam.T * c


@checks("pca-bound-reached")
def kept_by_eigenvectors(Q: IndexedBase, lam: IndexedBase, n: Symbol, k: Symbol) -> Expr:
    """The variance kept when the directions are the first k columns of Q."""
    i, j, p = (Dummy(name, integer=True) for name in "ijp")
    return Sum(lam[j] * Sum(Q[i, j] * Q[i, p], (i, 1, n)) ** 2, (j, 1, n), (p, 1, k))


@checks("pca-total-variance")
def total_variance(Q: MatrixSymbol, lam: MatrixSymbol) -> Expr:
    """Build the covariance matrix from its eigenvectors, and add up its diagonal."""
    return Trace(Q * DiagMatrix(lam) * Q.T)


@checks("svd-right-angles")
def images_dot_product(X: MatrixSymbol, w: MatrixSymbol, q: MatrixSymbol) -> MatrixExpr:
    """Let X act on both vectors, and take the dot product of the results."""
    return (X * w).T * (X * q)


@checks("svd-stretch")
def image_squared_length(X: MatrixSymbol, q: MatrixSymbol) -> MatrixExpr:
    """Let X act on the eigenvector, and take the dot product of the result with itself."""
    return images_dot_product(X, q, q)


@checks("svd-layers")
def sum_of_layers(X: IndexedBase, Q: IndexedBase, n: Symbol) -> Lambda:
    """Each column of Q gives a layer: its image under X, times itself as a row."""
    i, j, p, entry = (Dummy(name, integer=True) for name in ("i", "j", "p", "entry"))
    image = Sum(X[i, p] * Q[p, j], (p, 1, n))
    return Lambda((i, entry), Sum(image * Q[entry, j], (j, 1, n)))


@checks("svd-three-factors")
def from_factors(U: IndexedBase, sigma: IndexedBase, V: IndexedBase, r: Symbol) -> Lambda:
    """Stretch each column of U by its singular value, and pair it with that column of V."""
    i, j, entry = (Dummy(name, integer=True) for name in ("i", "j", "entry"))
    return Lambda((i, entry), Sum(U[i, j] * sigma[j] * V[entry, j], (j, 1, r)))


@checks("svd-nearest-matrix", "svd-least-gap")
def low_rank_error(X: MatrixSymbol, W: MatrixSymbol, Z: MatrixSymbol) -> Expr:
    """The sum of the squared entries of the gap, written as a trace."""
    gap = X - Z * W.T
    return Trace(gap.T * gap)


@checks("svd-shares-traded")
def unspent_budget(V: IndexedBase, W: IndexedBase, n: Symbol, k: Symbol, r: Symbol) -> Expr:
    """The number of directions, less the shares of all the terms."""
    j = Dummy("j", integer=True)
    return k - Sum(share(V, W, j, n, k), (j, 1, r))


@checks("svd-truncation-gap")
def truncation_gap(
    U: IndexedBase, sigma: IndexedBase, V: IndexedBase, m: Symbol, n: Symbol, k: Symbol, r: Symbol
) -> Expr:
    """Square each entry of the terms that are left out, and add up."""
    i, j, entry = (Dummy(name, integer=True) for name in ("i", "j", "entry"))
    left_out = Sum(U[i, j] * sigma[j] * V[entry, j], (j, k + 1, r))
    return Sum(left_out**2, (entry, 1, n), (i, 1, m))


@checks("pseudo-inverse-solves")
def normal_left_side(
    X: MatrixSymbol, U: MatrixSymbol, D: MatrixSymbol, V: MatrixSymbol, y: MatrixSymbol
) -> MatrixExpr:
    """Predict with the pseudo-inverse's weights, and take the dot product with each column."""
    return X.T * X * _shortest_weights(U, D, V, y)


@checks("pseudo-inverse-perpendicular")
def overlap_with_difference(
    U: MatrixSymbol, D: MatrixSymbol, V: MatrixSymbol, y: MatrixSymbol, v: MatrixSymbol
) -> MatrixExpr:
    """The dot product of the pseudo-inverse's weights with a change that alters no prediction."""
    return _shortest_weights(U, D, V, y).T * v


@checks("pseudo-inverse-shortest")
def other_solution_length(
    U: MatrixSymbol, D: MatrixSymbol, V: MatrixSymbol, y: MatrixSymbol, v: MatrixSymbol
) -> MatrixExpr:
    """The squared length of the solution that differs from the pseudo-inverse's by v."""
    other = _shortest_weights(U, D, V, y) + v
    return other.T * other


@checks("pca-fourth-student")
def fourth_student_rebuilt() -> Matrix:
    """Find the eigenvector with the largest eigenvalue, and project the centred marks on it."""
    _, _, (leading,) = max(_students_covariance().eigenvects(), key=lambda found: found[0])
    mean = MEAN_MARK * ones(2, 1)
    return mean + (Matrix(FOURTH_STUDENT) - mean).project(leading)


@checks("pca-uncentred")
def raw_mean_square(xs: IndexedBase, mu: IndexedBase, w: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """Put the mean back into every input, and then take the mean square of the coordinates."""
    i, j = Dummy("i", integer=True), Dummy("j", integer=True)
    return Sum(Sum((xs[i, j] + mu[j]) * w[j], (j, 1, n)) ** 2, (i, 1, m)) / m


@checks("pca-uncorrelated")
def covariance_along(xs: IndexedBase, w: IndexedBase, q: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """The mean product of the coordinates along two directions."""
    i = Dummy("i", integer=True)
    return Sum(_coordinate(xs, i, w, n) * _coordinate(xs, i, q, n), (i, 1, m)) / m


@checks("pseudo-inverse-twins")
def twin_feature_weights() -> Matrix:
    """Enter the centred hours twice, and apply SymPy's pseudo-inverse to the centred marks."""
    centre = Matrix.eye(3) - ones(3, 3) / 3
    return (centre * Matrix([HOURS, HOURS]).T).pinv() * centre * Matrix(MARKS)
