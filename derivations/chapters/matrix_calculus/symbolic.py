"""The rules of matrix calculus in SymPy: build each function, and differentiate it."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    Lambda,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Sum,
    Symbol,
    symbols,
)

from derivations.gate.labels import checks


def _quadratic_form(A: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """xᵀAx, written out with a term for each entry of A."""
    row, column = Dummy("k", integer=True), Dummy("l", integer=True)
    return Sum(A[row, column] * x[row] * x[column], (row, 1, n), (column, 1, n))


@checks("first-gradient")
def example_gradient(x: IndexedBase) -> Matrix:
    """Differentiate by each entry in turn, and stack the results in a column."""
    height = x[1] ** 2 + 3 * x[1] * x[2]
    return Matrix([height.diff(x[1]), height.diff(x[2])])


@checks("entry-derivative")
def entry_derivative(x: IndexedBase, j: Symbol, k: Symbol) -> Expr:
    """Entry k by entry j. SymPy answers with a Kronecker delta."""
    return x[k].diff(x[j])


@checks("linear-partial")
def linear_partial(a: IndexedBase, x: IndexedBase, n: Symbol, j: Symbol) -> Expr:
    """Write aᵀx as a sum over another letter, k, and differentiate by entry j."""
    k = Dummy("k", integer=True)
    return Sum(a[k] * x[k], (k, 1, n)).diff(x[j])


@checks("linear-rule")
def linear_gradient(a: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """Differentiate aᵀx by the whole vector at once."""
    return (a.T * x).diff(x)


@checks("quadratic-partial")
def quadratic_partial(A: IndexedBase, x: IndexedBase, n: Symbol, j: Symbol) -> Expr:
    """Differentiate the double sum by entry j, which appears in row j and in column j."""
    return _quadratic_form(A, x, n).diff(x[j])


@checks("quadratic-rule", "quadratic-slip", "symmetric-rule")
def quadratic_gradient(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """The gradient of xᵀAx for any square A. It is 2Ax everywhere only if A is symmetric."""
    return (x.T * A * x).diff(x)


@checks("length-rule")
def squared_length_gradient(x: MatrixSymbol) -> MatrixExpr:
    """The squared length is xᵀx."""
    return (x.T * x).diff(x)


@checks("jacobian-entry")
def jacobian_entry(B: IndexedBase, x: IndexedBase, n: Symbol, i: Symbol, j: Symbol) -> Expr:
    """How output i of Bx changes with input j."""
    k = Dummy("k", integer=True)
    return Sum(B[i, k] * x[k], (k, 1, n)).diff(x[j])


@checks("chain-partial")
def composite_partial(phi: FunctionClass, B: MatrixSymbol, x: MatrixSymbol, j: Symbol) -> Expr:
    """φ(Bx) by entry j. SymPy counts the entries of a matrix from 0."""
    return Derivative(phi(B * x), x[j - 1, 0])


@checks("chain-rule")
def composite_gradient(phi: FunctionClass, B: MatrixSymbol, x: MatrixSymbol) -> Expr:
    """φ(Bx) by the whole vector. As φ is unknown, the derivative is left for the prover."""
    return Derivative(phi(B * x), x)


@checks("hessian-entry")
def second_partial(A: IndexedBase, x: IndexedBase, n: Symbol, j: Symbol, k: Symbol) -> Expr:
    """Differentiate xᵀAx by entry j, and then by entry k."""
    return _quadratic_form(A, x, n).diff(x[j]).diff(x[k])


@checks("hessian-rule")
def quadratic_hessian(A: IndexedBase, x: IndexedBase, n: Symbol) -> Lambda:
    """The table of all the second partial derivatives."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda((j, k), second_partial(A, x, n, j, k))


@checks("matrix-partial")
def partial_by_weight(
    phi: FunctionClass, W: MatrixSymbol, x: MatrixSymbol, i: Symbol, j: Symbol
) -> Expr:
    """φ(Wx) by the weight in row i and column j, which SymPy counts from 0."""
    return Derivative(phi(W * x), W[i - 1, j - 1])


@checks("gradient-by-matrix")
def gradient_by_matrix(phi: FunctionClass, W: MatrixSymbol, x: MatrixSymbol) -> Expr:
    """φ(Wx) by the whole matrix. The result has the shape of W."""
    return Derivative(phi(W * x), W)


@checks("distance-gradient")
def squared_distance_gradient(x: MatrixSymbol, a: MatrixSymbol) -> MatrixExpr:
    """The squared distance is the dot product of x − a with itself."""
    return ((x - a).T * (x - a)).diff(x)


@checks("squared-linear-gradient")
def squared_linear_gradient(x: IndexedBase, a: IndexedBase, n: Symbol) -> Lambda:
    """Square the sum aᵀx, and differentiate by each entry."""
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    return Lambda(j, (Sum(a[k] * x[k], (k, 1, n)) ** 2).diff(x[j]))


@checks("image-length-gradient", "transpose-slip")
def image_length_gradient(A: MatrixSymbol, x: MatrixSymbol) -> MatrixExpr:
    """The squared length of Ax is (Ax)ᵀ(Ax), so it is the first A that is transposed."""
    image = A * x
    return (image.T * image).diff(x)


@checks("quadratic-by-hand")
def example_gradient_at_point() -> Matrix:
    """Multiply out the quadratic form, differentiate, and only then put in the point."""
    x = Matrix(symbols("x1 x2"))
    height = x.T * Matrix([[1, 3], [0, 0]]) * x
    return height.jacobian(x).T.subs({x[0]: 1, x[1]: 2})
