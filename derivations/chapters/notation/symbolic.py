"""The notation in SymPy: each product is written out as a sum over its entries."""

from sympy import Dummy, Expr, IndexedBase, MatrixExpr, MatrixSymbol, Sum, Symbol


def hypothesis(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    j = Dummy("j", integer=True)
    return theta[0] + Sum(theta[j] * x[j], (j, 1, n))


def dot_symmetry(theta: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    return theta.T * x


def squared_length(r: IndexedBase, m: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(r[i] ** 2, (i, 1, m))


def design_rows(xs: IndexedBase, theta: IndexedBase, n: Symbol, i: Symbol) -> Expr:
    """The prediction for example i: a sum over the features."""
    j = Dummy("j", integer=True)
    return Sum(xs[i, j] * theta[j], (j, 1, n))


def design_columns(xs: IndexedBase, r: IndexedBase, m: Symbol, j: Symbol) -> Expr:
    """The total for feature j: a sum over the examples."""
    i = Dummy("i", integer=True)
    return Sum(xs[i, j] * r[i], (i, 1, m))


def transpose_product(xs: IndexedBase, B: IndexedBase, n: Symbol, i: Symbol, k: Symbol) -> Expr:
    """Row i of the data, times column k of B."""
    j = Dummy("j", integer=True)
    return Sum(xs[i, j] * B[j, k], (j, 1, n))


def absorb_bias(w: IndexedBase, b: Symbol, x: IndexedBase, n: Symbol) -> Expr:
    j = Dummy("j", integer=True)
    return Sum(w[j] * x[j], (j, 1, n)) + b


def gram_entry(xs: IndexedBase, m: Symbol, j: Symbol, q: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(xs[i, j] * xs[i, q], (i, 1, m))


def squared_predictions(xs: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    i = Dummy("i", integer=True)
    return Sum(design_rows(xs, theta, n, i) ** 2, (i, 1, m))


def regroup_slip(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    j = Dummy("j", integer=True)
    return Sum(theta[j] * x[j], (j, 1, n)) ** 2


def outer_entry(x: IndexedBase, j: Symbol, q: Symbol) -> Expr:
    return x[j] * x[q]
