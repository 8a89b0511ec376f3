"""The rules of matrix calculus in SymPy: build each function, and differentiate it."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    Lambda,
    MatrixExpr,
    MatrixSymbol,
    Sum,
    Symbol,
)


def _quadratic_form(A: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    row, column = Dummy("k", integer=True), Dummy("l", integer=True)
    return Sum(A[row, column] * x[row] * x[column], (row, 1, n), (column, 1, n))


def entry_derivative(x: IndexedBase, j: Symbol, k: Symbol) -> Expr:
    return x[k].diff(x[j])


def linear_partial(a: IndexedBase, x: IndexedBase, n: Symbol, j: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(a[k] * x[k], (k, 1, n)).diff(x[j])


def linear_rule(a: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    return (a.T * x).diff(x)


def quadratic_partial(A: IndexedBase, x: IndexedBase, n: Symbol, j: Symbol) -> Expr:
    return _quadratic_form(A, x, n).diff(x[j])


def quadratic_rule(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    return (x.T * A * x).diff(x)


def quadratic_slip(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """The true gradient."""
    return quadratic_rule(A, x)


def symmetric_rule(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """The general rule: the page's assumption of symmetry does the rest."""
    return quadratic_rule(A, x)


def length_rule(x: MatrixSymbol) -> MatrixExpr:
    return (x.T * x).diff(x)


def jacobian_entry(B: IndexedBase, x: IndexedBase, n: Symbol, i: Symbol, j: Symbol) -> Expr:
    k = Dummy("k", integer=True)
    return Sum(B[i, k] * x[k], (k, 1, n)).diff(x[j])


def chain_partial(g: FunctionClass, B: MatrixSymbol, x: MatrixSymbol, j: Symbol) -> Expr:
    """SymPy counts the entries of a matrix from 0."""
    return Derivative(g(B * x), x[j - 1, 0])


def chain_rule(g: FunctionClass, B: MatrixSymbol, x: MatrixSymbol) -> Expr:
    return Derivative(g(B * x), x)


def hessian_entry(A: IndexedBase, x: IndexedBase, n: Symbol, j: Symbol, k: Symbol) -> Expr:
    return _quadratic_form(A, x, n).diff(x[j]).diff(x[k])


def hessian_rule(A: IndexedBase, x: IndexedBase, n: Symbol) -> Lambda:
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), hessian_entry(A, x, n, j, k))


def distance_gradient(x: MatrixSymbol, a: MatrixSymbol) -> MatrixExpr:
    return ((x - a).T * (x - a)).diff(x)


def squared_linear_gradient(x: IndexedBase, a: IndexedBase, n: Symbol) -> Lambda:
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda(j, (Sum(a[k] * x[k], (k, 1, n)) ** 2).diff(x[j]))


def transpose_slip(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """The true value of the first line."""
    return image_length_gradient(A, x)


def image_length_gradient(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    image = A * x
    return (image.T * image).diff(x)
