"""Least squares in SymPy: build the cost as a sum of any length, and differentiate it."""

from sympy import Dummy, Expr, IndexedBase, Lambda, Matrix, Rational, Sum, Symbol, solve

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _cost(theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol) -> Expr:
    """Half the sum of the squared errors. Each prediction is itself a sum, over the features."""
    i, k = Dummy("i", integer=True), Dummy("k", integer=True)
    prediction = Sum(theta[k] * xs[i, k], (k, 1, n))
    return Sum((prediction - ys[i]) ** 2, (i, 1, m)) / 2


def _line_cost(w: Expr, b: Expr, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Half the sum of the squared errors of the line with slope w and intercept b."""
    i = Dummy("i", integer=True)
    return Sum((w * xs[i] + b - ys[i]) ** 2, (i, 1, m)) / 2


def _mean(values: IndexedBase, m: Symbol) -> Expr:
    """The sum over the count."""
    i = Dummy("i", integer=True)
    return Sum(values[i], (i, 1, m)) / m


def _vertex(parabola: Expr, position: Symbol) -> Expr:
    """A parabola is flat at minus its slope at zero, over its curvature."""
    slope = parabola.diff(position)
    return -slope.xreplace({position: 0}) / slope.diff(position)


@checks("hand-least-cost")
def students_cost(w: Symbol, b: Symbol) -> Expr:
    """Predict each student's mark as w times the hours plus b.

    Halve the sum of the squared errors.
    """
    return sum(Rational(1, 2) * (w * x + b - y) ** 2 for x, y in zip(HOURS, MARKS, strict=True))


@checks("guessed-line-cost")
def cost_of_the_guess() -> Expr:
    """The guess is three marks for each hour: slope 3, intercept 0."""
    return students_cost(3, 0)


@checks("hand-intercept")
def students_intercept(w: Symbol) -> Expr:
    """Set the derivative by the intercept to zero, and solve for the intercept."""
    b = Dummy("b")
    (best,) = solve(students_cost(w, b).diff(b), b)
    return best


@checks("hand-slope")
def students_slope() -> Expr:
    """Set both partial derivatives to zero, and solve the two equations together."""
    w, b = Dummy("w"), Dummy("b")
    cost = students_cost(w, b)
    return solve([cost.diff(w), cost.diff(b)], [w, b])[w]


@checks("one-example-gradient", "wrong-index-slip")
def one_example_derivative(
    theta: IndexedBase, x: IndexedBase, y: Symbol, n: Symbol, j: Symbol
) -> Expr:
    """Differentiate half of one squared error by weight j.

    The index k of the prediction's sum does not survive.
    """
    k = Dummy("k", integer=True)
    prediction = Sum(theta[k] * x[k], (k, 1, n))
    return ((prediction - y) ** 2 / 2).diff(theta[j])


@checks("cost-gradient")
def cost_derivative(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol, j: Symbol
) -> Expr:
    """Differentiate the whole cost by weight j."""
    return _cost(theta, xs, ys, m, n).diff(theta[j])


@checks("cost-gradient-vector")
def cost_gradient(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, m: Symbol, n: Symbol
) -> Lambda:
    """The vector whose entry j is the derivative of the cost by weight j."""
    j = Dummy("j", integer=True)
    return Lambda(j, _cost(theta, xs, ys, m, n).diff(theta[j]))


@checks("batch-update")
def batch_update(
    theta: IndexedBase,
    xs: IndexedBase,
    ys: IndexedBase,
    eta: Symbol,
    m: Symbol,
    n: Symbol,
    j: Symbol,
) -> Expr:
    """Weight j moves against its partial derivative, by the step size times that derivative."""
    return theta[j] - eta * cost_derivative(theta, xs, ys, m, n, j)


@checks("sum-or-mean")
def step_on_the_mean(
    theta: IndexedBase, xs: IndexedBase, ys: IndexedBase, eta: Symbol, m: Symbol, n: Symbol
) -> Lambda:
    """Divide the cost by the number of examples first, and then take a step on that."""
    j = Dummy("j", integer=True)
    mean_cost = _cost(theta, xs, ys, m, n) / m
    return Lambda(j, theta[j] - eta * mean_cost.diff(theta[j]))


@checks("intercept-derivative")
def intercept_derivative(w: Symbol, b: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Differentiate the cost of a line by its intercept."""
    return _line_cost(w, b, xs, ys, m).diff(b)


@checks("best-intercept")
def best_intercept(w: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """With the slope fixed, the cost is a parabola in the intercept. Find its vertex."""
    b = Dummy("b", real=True)
    return _vertex(_line_cost(w, b, xs, ys, m), b)


@checks("centred-cost")
def centred_cost(w: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """The cost of the line with slope w through the point of the two means."""
    return _line_cost(w, _mean(ys, m) - w * _mean(xs, m), xs, ys, m)


@checks("best-slope", "book-slope")
def best_slope(xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """With the best intercept, the cost is a parabola in the slope too. Find its vertex."""
    w = Dummy("w", real=True)
    return _vertex(centred_cost(w, xs, ys, m), w)


@checks("best-line")
def sum_of_squares(w: Symbol, b: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """The squared residuals of a line, added up, with no half in front."""
    i = Dummy("i", integer=True)
    return Sum((ys[i] - w * xs[i] - b) ** 2, (i, 1, m))


@checks("book-line-objective")
def line_cost(w: Symbol, b: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Our cost is half the book's sum of squares."""
    return sum_of_squares(w, b, xs, ys, m) / 2


@checks("book-slope-derivative")
def squares_by_slope(w: Symbol, b: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Equation 3.5: differentiate the sum of squares by the slope."""
    return sum_of_squares(w, b, xs, ys, m).diff(w)


@checks("book-intercept-derivative")
def squares_by_intercept(w: Symbol, b: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Equation 3.6: differentiate the sum of squares by the intercept."""
    return sum_of_squares(w, b, xs, ys, m).diff(b)


@checks("best-constant")
def squares_of_a_constant(b: Symbol, ys: IndexedBase, m: Symbol) -> Expr:
    """The sum of the squared errors of always predicting b."""
    i = Dummy("i", integer=True)
    return Sum((b - ys[i]) ** 2, (i, 1, m))


@checks("residual-after-update")
def residual_after_update(
    theta: IndexedBase, x: IndexedBase, y: Symbol, eta: Symbol, n: Symbol
) -> Expr:
    """Step each weight on one example, and predict that example again."""
    j = Dummy("j", integer=True)
    updated = theta[j] - eta * one_example_derivative(theta, x, y, n, j)
    return y - Sum(updated * x[j], (j, 1, n))


@checks("split-sum-slip")
def derivative_through_origin(w: Symbol, xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Hold the intercept at zero, and differentiate the cost by the slope."""
    return _line_cost(w, 0, xs, ys, m).diff(w)


@checks("covariance-shortcut")
def joint_spread(xs: IndexedBase, ys: IndexedBase, m: Symbol) -> Expr:
    """Multiply each input's deviation from its mean by the target's, and add up."""
    i = Dummy("i", integer=True)
    return Sum((xs[i] - _mean(xs, m)) * (ys[i] - _mean(ys, m)), (i, 1, m))


@checks("first-batch-step")
def students_first_step() -> Matrix:
    """From zero, go a tenth of the gradient downhill. The intercept comes first."""
    w, b = Dummy("w"), Dummy("b")
    cost = students_cost(w, b)
    return -Matrix([cost.diff(b), cost.diff(w)]).subs({w: 0, b: 0}) / 10


@checks("cost-after-batch-step")
def cost_after_first_step() -> Expr:
    """The cost of the line that the first step lands on."""
    intercept, slope = students_first_step()
    return students_cost(slope, intercept)
