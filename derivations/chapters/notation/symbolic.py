"""The notation in SymPy: each product is written out as a sum over its entries."""

from sympy import Dummy, Expr, IndexedBase, Matrix, Sum, Symbol

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

STUDENTS = Matrix([[1, hours] for hours in HOURS])
WEIGHTS = Matrix([1, 2])


@checks("hypothesis")
def prediction(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """The intercept, plus each feature times its weight."""
    j = Dummy("j", integer=True)
    return theta[0] + Sum(theta[j] * x[j], (j, 1, n))


@checks("three-predictions")
def predicted_marks() -> Matrix:
    """Each student's row, (1, hours), times the weights."""
    return STUDENTS * WEIGHTS


@checks("dot-symmetry")
def dot_product(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """Multiply matching entries, and add."""
    j = Dummy("j", integer=True)
    return Sum(theta[j] * x[j], (j, 1, n))


@checks("squared-length")
def squared_length(r: IndexedBase, m: Symbol) -> Expr:
    """Pythagoras' theorem in m dimensions: the sum of the squared entries."""
    i = Dummy("i", integer=True)
    return Sum(r[i] ** 2, (i, 1, m))


@checks("design-rows")
def prediction_for_example(xs: IndexedBase, theta: IndexedBase, n: Symbol, i: Symbol) -> Expr:
    """Entry i of Xθ: a sum over the features of example i."""
    j = Dummy("j", integer=True)
    return Sum(xs[i, j] * theta[j], (j, 1, n))


@checks("design-columns")
def total_for_feature(xs: IndexedBase, r: IndexedBase, m: Symbol, j: Symbol) -> Expr:
    """Entry j of Xᵀr: feature j, summed over the examples with the weights r."""
    i = Dummy("i", integer=True)
    return Sum(xs[i, j] * r[i], (i, 1, m))


@checks("transpose-product")
def product_entry(xs: IndexedBase, B: IndexedBase, n: Symbol, i: Symbol, k: Symbol) -> Expr:
    """Row i of the data times column k of B. Transposing moves it to row k, column i."""
    j = Dummy("j", integer=True)
    return Sum(xs[i, j] * B[j, k], (j, 1, n))


@checks("absorb-bias")
def score_with_bias(w: IndexedBase, b: Symbol, x: IndexedBase, n: Symbol) -> Expr:
    """The weighted features, with the bias added separately."""
    j = Dummy("j", integer=True)
    return Sum(w[j] * x[j], (j, 1, n)) + b


@checks("gram-entry")
def product_of_columns(xs: IndexedBase, m: Symbol, j: Symbol, q: Symbol) -> Expr:
    """An entry of XᵀX: feature j times feature q, summed over the examples."""
    i = Dummy("i", integer=True)
    return Sum(xs[i, j] * xs[i, q], (i, 1, m))


@checks("squared-predictions")
def sum_of_squared_predictions(xs: IndexedBase, theta: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """Predict for each example, square, and add."""
    i = Dummy("i", integer=True)
    return Sum(prediction_for_example(xs, theta, n, i) ** 2, (i, 1, m))


@checks("regroup-slip")
def squared_prediction(theta: IndexedBase, x: IndexedBase, n: Symbol) -> Expr:
    """The dot product is a number, and this is its square."""
    return dot_product(theta, x, n) ** 2


@checks("outer-entry")
def outer_product_entry(x: IndexedBase, j: Symbol, q: Symbol) -> Expr:
    """A column times a row has no sum: each entry is a single product."""
    return x[j] * x[q]


@checks("three-residual-sums")
def residual_totals() -> Matrix:
    """Marks minus predictions, summed against each column of the data."""
    return STUDENTS.T * (Matrix(MARKS) - predicted_marks())
