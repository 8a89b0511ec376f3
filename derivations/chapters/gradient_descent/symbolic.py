"""Gradient descent in SymPy. For an inequality, a function returns its left side."""

from sympy import (
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    MatrixExpr,
    MatrixSymbol,
    Rational,
    Subs,
    Sum,
    Symbol,
    limit,
    oo,
    solve,
    sqrt,
)

from derivations.gate.calculus import gradient


def _step(height: Expr, position: Symbol, eta: Symbol) -> Expr:
    return position - eta * height.diff(position)


def _derivative_along(f: FunctionClass, x: MatrixSymbol, v: MatrixExpr, order: int) -> Expr:
    """Of the height, at the start of a walk from x in the direction v."""
    t = Dummy("t", real=True)
    return Subs(Derivative(f(x + t * v), (t, order)), t, 0)


def _timid(k: Expr) -> Expr:
    return 1 + Rational(1, 2) ** k


def directional_derivative(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    return Derivative(f(x + t * v), t)


def first_order_taylor(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    """The tangent line."""
    return f(x) + t * _derivative_along(f, x, v, order=1)


def second_order_taylor(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> Expr:
    """The parabola with the same height, slope and curvature."""
    return first_order_taylor(f, x, v, t) + t**2 / 2 * _derivative_along(f, x, v, order=2)


def direction_gap(g: IndexedBase, u: IndexedBase, n: Symbol) -> Expr:
    j, k = Dummy("j", integer=True), Dummy("k", integer=True)
    length = sqrt(Sum(g[k] ** 2, (k, 1, n)))
    return Sum((u[j] + g[j] / length) ** 2, (j, 1, n))


def steepest_direction(g: MatrixSymbol, u: MatrixSymbol) -> MatrixExpr:
    """The slope in the direction u."""
    return g.T * u


def predicted_change(f: FunctionClass, x: MatrixSymbol, eta: Symbol) -> MatrixExpr:
    step = -eta * gradient(f, x)
    return step.T * gradient(f, x)


def true_change(f: FunctionClass, x: MatrixSymbol) -> Expr:
    """The limit is a derivative by the step size, at zero."""
    return _derivative_along(f, x, -gradient(f, x), order=1)


def strict_descent_slip(s: Symbol, eta: Symbol) -> Expr:
    return -eta * (s**2).diff(s) ** 2


def any_step_slip(s: Symbol, eta: Symbol) -> Expr:
    return parabola_step(s, eta)


def parabola_step(s: Symbol, eta: Symbol) -> Expr:
    """The height after one step."""
    return _step(s**2, s, eta) ** 2


def timid_decrease(k: Symbol) -> Expr:
    return _timid(k) ** 2 - _timid(k + 1) ** 2


def falling_values_slip() -> Expr:
    """The true limit."""
    k = Dummy("k", positive=True)
    return limit(_timid(k) ** 2, k, oo)


def local_is_global(f: FunctionClass, z: MatrixSymbol) -> Expr:
    """The height of the point that is supposed to be lower."""
    return f(z)


def chord_slope(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol, lam: Symbol) -> Expr:
    return (f(x + lam * (z - x)) - f(x)) / lam


def tangent_below(f: FunctionClass, x: MatrixSymbol, z: MatrixSymbol) -> Expr:
    """The slope at x, on the way to z."""
    return _derivative_along(f, x, z - x, order=1)


def perfect_step(eta: Symbol) -> Expr:
    s = Dummy("s")
    (step_size,) = solve(_step(s**2, s, eta), eta)
    return step_size


def saddle_first(a: Symbol, b: Symbol, eta: Symbol) -> Expr:
    return _step(a**2 - b**2, a, eta)


def saddle_second(a: Symbol, b: Symbol, eta: Symbol) -> Expr:
    return _step(a**2 - b**2, b, eta)


def bracket_slip(s: Symbol, eta: Symbol) -> Expr:
    """The true value of the first line."""
    return shifted_parabola_step(s, eta)


def shifted_parabola_step(s: Symbol, eta: Symbol) -> Expr:
    return _step((s - 3) ** 2, s, eta)
