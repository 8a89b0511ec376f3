"""Step sizes and rates in SymPy. For an inequality, a function returns its left side."""

from sympy import (
    Abs,
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Max,
    Rational,
    S,
    Sum,
    Symbol,
    Trace,
    eye,
    hessian,
    symbols,
)

from derivations.chapters.students import HOURS, MARKS
from derivations.gate.calculus import gradient
from derivations.gate.labels import checks

WEIGHTS = symbols("intercept slope")


def _cost(intercept: Expr, slope: Expr, shift: Expr = 0) -> Expr:
    """Half the sum of the three students' squared errors, with `shift` taken off their hours."""
    students = zip(HOURS, MARKS, strict=True)
    return sum((intercept + slope * (x - shift) - y) ** 2 for x, y in students) / 2


def _cost_gradient(intercept: int, slope: int) -> Matrix:
    """Differentiate the cost by each weight, and then put in a line."""
    slopes = Matrix([_cost(*WEIGHTS).diff(weight) for weight in WEIGHTS])
    return slopes.subs(dict(zip(WEIGHTS, (intercept, slope), strict=True)))


def _parabola(s: Expr, c: Symbol) -> Expr:
    """The parabola whose second derivative is c."""
    return c * s**2 / 2


def _factor(eta: Expr, c: Symbol) -> Expr:
    """By how much one step stretches the position, measured from the minimum."""
    s = Dummy("s", real=True)
    return parabola_step(s, eta, c).diff(s)


def _squared_length(v: MatrixExpr) -> Expr:
    """vᵀv. The trace turns a 1 × 1 matrix into a number."""
    return Trace(v.T * v)


@checks("students-start-gradient")
def gradient_at_start() -> Matrix:
    """The gradient of the three students' cost where both weights are zero."""
    intercept, slope = 0, 0
    return _cost_gradient(intercept, slope)


@checks("students-cost-after-step")
def cost_after_first_step(eta: Symbol) -> Expr:
    """From zero, one step gives the weights −η times the gradient. Put them in the cost."""
    intercept, slope = -eta * gradient_at_start()
    return _cost(intercept, slope)


@checks("slope-drift")
def slope_drift(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> MatrixExpr:
    """The slope along v after a fraction t of the move, minus the slope at the start."""
    return (gradient(f, x + t * v) - gradient(f, x)).T * v


@checks("descent-lemma")
def height_above_tangent(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol) -> Expr:
    """The height after the move v, minus what the tangent predicts."""
    tangent = f(x) + Trace(gradient(f, x).T * v)
    return f(x + v) - tangent


@checks("guaranteed-decrease", "half-the-promise")
def change_in_height(f: FunctionClass, x: MatrixSymbol, eta: Symbol) -> Expr:
    """The height after one step of gradient descent, minus the height before."""
    return f(x - eta * gradient(f, x)) - f(x)


@checks("safe-step")
def guaranteed_share(M: Symbol, eta: Symbol) -> Expr:
    """The guaranteed fall, as a share of the predicted one."""
    return (guaranteed_fall(M, eta) / eta).expand()


@checks("best-guarantee")
def guaranteed_fall(M: Symbol, eta: Symbol) -> Expr:
    """How far the ceiling falls in one step, where the slope is 1."""
    move = -eta
    return -(move + _parabola(move, M))


@checks("closer-each-step")
def change_in_distance(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol, eta: Symbol) -> Expr:
    """The squared distance to z after a step, minus that before, over 2η."""
    moved = x - eta * gradient(f, x)
    return (_squared_length(moved - z) - _squared_length(x - z)) / (2 * eta)


@checks("account-falls")
def change_in_account(
    f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol, eta: Symbol, k: Symbol
) -> Expr:
    """Step k charges the new excess height k times, in place of the old one k − 1 times, and
    changes the distance.
    """
    before, after = f(x) - f(z), f(x - eta * gradient(f, x)) - f(z)
    return k * after - (k - 1) * before + change_in_distance(f, x, z, eta)


def _account(
    f: FunctionClass, xs: IndexedBase, z: MatrixSymbol, eta: Symbol, k: Expr, n: Symbol
) -> Expr:
    """k times the excess height at point k, plus its squared distance to z over 2η."""
    i = Dummy("i", integer=True)
    distance = Sum((xs[k, i + 1] - z[i, 0]) ** 2, (i, 0, n - 1))
    return k * excess_height(f, xs, z, k) + distance / (2 * eta)


@checks("account-total")
def change_over_walk(
    f: FunctionClass, xs: IndexedBase, z: MatrixSymbol, eta: Symbol, K: Symbol, n: Symbol
) -> Expr:
    """K times the final excess height, plus the whole change in squared distance over 2η."""
    return _account(f, xs, z, eta, K, n) - _account(f, xs, z, eta, S.Zero, n)


@checks("every-step-falls")
def change_at_step(
    f: FunctionClass, xs: IndexedBase, z: MatrixSymbol, eta: Symbol, j: Symbol, n: Symbol
) -> Expr:
    """The account at point j of the walk, minus the account at the point before."""
    return _account(f, xs, z, eta, j, n) - _account(f, xs, z, eta, j - 1, n)


@checks("convex-rate")
def excess_height(f: FunctionClass, xs: IndexedBase, z: MatrixSymbol, K: Symbol) -> Expr:
    """How much higher than z we stand after K steps."""
    return f(xs[K]) - f(z)


@checks("contraction")
def parabola_step(s: Symbol, eta: Symbol, c: Symbol) -> Expr:
    """The position, less the step size times the slope of the parabola."""
    return s - eta * _parabola(s, c).diff(s)


@checks("next-position")
def next_position(s: Symbol, eta: Symbol, c: Symbol, k: Symbol) -> Expr:
    """Take one step from the position that is predicted after k steps."""
    return parabola_step(s, eta, c).subs(s, _factor(eta, c) ** k * s)


@checks("exact-rate")
def height_after_steps(s: Symbol, eta: Symbol, c: Symbol, k: Symbol) -> Expr:
    """The parabola's height, once the start has been multiplied by the factor k times."""
    return _parabola(_factor(eta, c) ** k * s, c)


@checks("stable-range")
def shrinkage(eta: Symbol, c: Symbol) -> Expr:
    """What one step makes of a distance of 1. The sign of the factor does not matter."""
    return Abs(_factor(eta, c))


@checks("eigen-contraction")
def position_along_eigenvector(
    A: MatrixSymbol, u: MatrixSymbol, x: MatrixSymbol, eta: Symbol
) -> MatrixExpr:
    """Take one step on the bowl, and measure the new point along u."""
    bowl = x.T * A * x / 2
    return u.T * (x - eta * bowl.diff(x))


@checks("rate-lower-bound")
def worst_shrinkage(eta: Symbol, c_min: Symbol, M: Symbol) -> Expr:
    """The slower of the flattest and the steepest direction."""
    return Max(shrinkage(eta, c_min), shrinkage(eta, M))


@checks("condition-rate")
def shrinkage_at_best_step(c: Symbol, c_min: Symbol, M: Symbol) -> Expr:
    """The best step size is one over the mean of the two extreme curvatures."""
    mean_curvature = (M + c_min) / 2
    return shrinkage((1 / mean_curvature).together(), c)


@checks("students-curvatures")
def characteristic_polynomial(c: Symbol) -> Expr:
    """det(H − cI) for the Hessian H of the cost. Its roots are the curvatures."""
    return (hessian(_cost(*WEIGHTS), WEIGHTS) - c * eye(2)).det()


@checks("stochastic-unbiased")
def full_gradient(phi: FunctionClass, x: MatrixSymbol, zs: IndexedBase, m: Symbol) -> Expr:
    """Average the losses first, and differentiate afterwards."""
    i = Dummy("i", integer=True)
    return Derivative(Sum(phi(x, zs[i]), (i, 1, m)) / m, x)


@checks("students-pulls")
def gradient_at_best_line() -> Matrix:
    """The gradient of the three students' cost at intercept 1 and slope 2."""
    intercept, slope = 1, 2
    return _cost_gradient(intercept, slope)


@checks("tight-decrease")
def change_on_parabola(s: Symbol, eta: Symbol, c: Symbol) -> Expr:
    """The parabola's height after one step, minus its height before."""
    return _parabola(parabola_step(s, eta, c), c) - _parabola(s, c)


@checks("step-count")
def share_left(rho: Symbol, k: Symbol) -> Expr:
    """The share of the distance that is left after k steps, each with the factor ρ."""
    return rho**k


@checks("overshoot-slip")
def distance_after_step(s: Symbol, eta: Symbol, c: Symbol) -> Expr:
    """A step may cross the minimum, so its distance needs the absolute value."""
    return Abs(parabola_step(s, eta, c))


@checks("overshoot")
def distance_after_triple_step(s: Symbol, c: Symbol) -> Expr:
    """The distance after a step three times as long as the ideal one, 1/c."""
    return Abs(parabola_step(s, 3 / c, c))


@checks("centred-curvatures")
def centred_hessian() -> Matrix:
    """The second derivatives of the cost, once the mean is taken off the hours."""
    mean = Rational(sum(HOURS), len(HOURS))
    return hessian(_cost(WEIGHTS[0], WEIGHTS[1], mean), WEIGHTS)


@checks("centred-factors")
def centred_step_matrix() -> Matrix:
    """I − ηH at the best step size: 2 over the sum of the two curvatures, which is the trace."""
    H = centred_hessian()
    return eye(2) - 2 / H.trace() * H
