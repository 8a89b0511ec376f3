"""Gradient descent in SymPy. For an inequality, a function returns its left side."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    Matrix,
    MatrixExpr,
    MatrixSymbol,
    Rational,
    Subs,
    Symbol,
    Trace,
    limit,
    oo,
    solve,
    symbols,
)

from derivations.chapters.students import MARKS
from derivations.gate.calculus import gradient
from derivations.gate.labels import checks


def _step(height: Expr, position: Symbol, eta: Expr) -> Expr:
    """The position, less the step size times the slope."""
    return position - eta * height.diff(position)


def _derivative_along(f: FunctionClass, x: MatrixSymbol, v: MatrixExpr, order: int) -> Expr:
    """A derivative of the height, at the start of a walk from x in the direction v."""
    t = Dummy("t", real=True)
    return Subs(Derivative(f(x + t * v), (t, order)), t, 0)


def _one_mark_cost(theta: Symbol) -> Expr:
    """Half the sum of squared errors, if every student is given the mark θ."""
    return sum((theta - mark) ** 2 for mark in MARKS) / 2


def _timid(k: Expr) -> Expr:
    """A position that halves its distance to 1 at every step."""
    return 1 + Rational(1, 2) ** k


@checks("one-mark-slope")
def one_mark_slope(theta: Symbol) -> Expr:
    """Differentiate the cost by the predicted mark."""
    return _one_mark_cost(theta).diff(theta)


@checks("one-mark-steps")
def mark_after_three_steps() -> Expr:
    """Start at 1, and apply the update three times, with the step size 1/6."""
    theta, guess = Dummy("theta"), Rational(1)
    update = _step(_one_mark_cost(theta), theta, Rational(1, 6))
    for _ in range(3):
        guess = update.subs(theta, guess)
    return guess


@checks("taylor-one-variable")
def taylor_parabola(phi: FunctionClass, t: Symbol) -> Expr:
    """The parabola with the same height, slope and curvature as φ at 0."""
    s = Dummy("s", real=True)
    slope, curvature = (Subs(Derivative(phi(s), (s, order)), s, 0) for order in (1, 2))
    return phi(0) + t * slope + t**2 / 2 * curvature


@checks("directional-derivative")
def slope_along_line(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    """On the line x + tv the height depends on t alone. Differentiate it once."""
    return Derivative(f(x + t * v), t)


@checks("curvature-along-line")
def curvature_along_line(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    """Differentiate the height on the line x + tv twice."""
    return Derivative(f(x + t * v), (t, 2))


@checks("first-order-taylor")
def tangent_line(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    """The height at the start, plus t times the slope there."""
    return f(x) + t * _derivative_along(f, x, v, order=1)


@checks("second-order-taylor")
def tangent_parabola(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    """The tangent line, bent by the curvature at the start."""
    return tangent_line(f, x, v, t) + t**2 / 2 * _derivative_along(f, x, v, order=2)


@checks("direction-gap")
def gap_to_steepest(f: FunctionClass, x: MatrixSymbol, u: MatrixSymbol) -> MatrixExpr:
    """The squared distance from u to the negative gradient, scaled to length 1.

    The trace turns a 1 × 1 matrix into a number.
    """
    slopes = gradient(f, x)
    gap = u + slopes / Trace(slopes.T * slopes) ** Rational(1, 2)
    return gap.T * gap


@checks("steepest-direction")
def slope_in_direction(f: FunctionClass, x: MatrixSymbol, u: MatrixSymbol) -> MatrixExpr:
    """The dot product of the gradient with the direction u."""
    return gradient(f, x).T * u


@checks("predicted-change")
def predicted_change(f: FunctionClass, x: MatrixSymbol, eta: Symbol) -> MatrixExpr:
    """The linear term of the expansion: the step times the gradient."""
    step = -eta * gradient(f, x)
    return step.T * gradient(f, x)


@checks("true-change")
def slope_downhill(f: FunctionClass, x: MatrixSymbol) -> Expr:
    """The limit is a derivative by the step size, at zero."""
    return _derivative_along(f, x, -gradient(f, x), order=1)


@checks("strict-descent-slip")
def predicted_change_on_parabola(s: Symbol, eta: Symbol) -> Expr:
    """Minus the step size times the squared slope, which is zero at the bottom."""
    return -eta * (s**2).diff(s) ** 2


@checks("parabola-step", "any-step-slip")
def height_after_step(s: Symbol, eta: Symbol) -> Expr:
    """Take one step on s², and square the new position."""
    return _step(s**2, s, eta) ** 2


@checks("timid-decrease")
def timid_fall(k: Symbol) -> Expr:
    """The height after k steps, minus the height after one more."""
    return _timid(k) ** 2 - _timid(k + 1) ** 2


@checks("falling-values-slip")
def timid_limit() -> Expr:
    """The height that the timid sequence really approaches."""
    k = Dummy("k", positive=True)
    return limit(_timid(k) ** 2, k, oo)


@checks("local-is-global")
def height_of_other_point(f: FunctionClass, z: MatrixSymbol) -> Expr:
    """The argument starts from the height at z, which is supposed to be the lower one."""
    return f(z)


@checks("chord-slope")
def short_chord_slope(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol, tau: Symbol) -> Expr:
    """The rise over a fraction τ of the way to z, divided by that fraction."""
    return (f(x + tau * (z - x)) - f(x)) / tau


@checks("tangent-below")
def tangent_slope(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol) -> Expr:
    """The slope at x, on the way to z."""
    return _derivative_along(f, x, z - x, order=1)


@checks("flat-is-lowest")
def all_slopes(f: FunctionClass, x: MatrixSymbol) -> Expr:
    """The gradient. The argument starts by supposing that all its entries are zero."""
    return Derivative(f(x), x)


@checks("forecast-slope")
def forecast_slope(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol, t: Symbol) -> Expr:
    """The forecast is the height now, plus the slope now times the way still to go. This is its
    derivative by t.
    """
    height = f(x + t * (z - x))
    return Derivative(height + (1 - t) * Derivative(height, t), t)


@checks("curvature-above-tangent")
def height_above_tangent(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol) -> Expr:
    """The height at z, minus what the tangent at x forecasts for it."""
    return f(z) - (f(x) + tangent_slope(f, x, z))


@checks("curvature-gives-convexity")
def chord_height(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol, tau: Symbol) -> Expr:
    """A weighted average of the heights at the two ends."""
    return (1 - tau) * f(x) + tau * f(z)


@checks("perfect-step")
def perfect_step_size(eta: Symbol) -> Expr:
    """Solve for the step size that lands on 0, the bottom of s²."""
    s = Dummy("s")
    (step_size,) = solve(_step(s**2, s, eta), eta)
    return step_size


@checks("saddle-first")
def step_along_valley(a: Symbol, b: Symbol, eta: Symbol) -> Expr:
    """One step on a² − b² in the coordinate a, where the surface curves up."""
    return _step(a**2 - b**2, a, eta)


@checks("saddle-second")
def step_along_ridge(a: Symbol, b: Symbol, eta: Symbol) -> Expr:
    """One step on a² − b² in the coordinate b, where the surface curves down."""
    return _step(a**2 - b**2, b, eta)


@checks("shifted-parabola-step", "bracket-slip")
def shifted_parabola_step(s: Symbol, eta: Symbol) -> Expr:
    """One step on the parabola whose bottom is at 3."""
    return _step((s - 3) ** 2, s, eta)


@checks("oval-step")
def change_on_oval() -> Expr:
    """Step in both coordinates at once, and compare the heights at the start (2, 1)."""
    a, b = symbols("a b")
    height = a**2 + 2 * b**2
    moved = {u: _step(height, u, Rational(1, 4)) for u in (a, b)}
    return (height.subs(moved, simultaneous=True) - height).subs({a: 2, b: 1})


@checks("negative-direction")
def curvature_across_diagonal() -> Expr:
    """vᵀAv in the direction (1, −1). One negative value shows that A is not semidefinite."""
    A, v = Matrix([[1, 2], [2, 1]]), Matrix([1, -1])
    return v.dot(A * v)
