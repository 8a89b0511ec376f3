"""Step sizes and rates in SymPy. For an inequality, a function returns its left side."""

from sympy import (
    Abs,
    Derivative,
    Dummy,
    Expr,
    FunctionClass,
    IndexedBase,
    MatrixExpr,
    MatrixSymbol,
    Max,
    Sum,
    Symbol,
    Trace,
)

from derivations.gate.calculus import gradient


def _parabola(s: Expr, lam: Symbol) -> Expr:
    return lam * s**2 / 2


def _factor(eta: Expr, lam: Symbol) -> Expr:
    """By how much one step stretches the distance from the minimum."""
    s = Dummy("s", real=True)
    return contraction(s, eta, lam).diff(s)


def slope_drift(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol, t: Symbol) -> MatrixExpr:
    return (gradient(f, x + t * v) - gradient(f, x)).T * v


def descent_lemma(f: FunctionClass, x: MatrixSymbol, v: MatrixSymbol) -> Expr:
    """The trace turns a 1 x 1 matrix into a number."""
    tangent = f(x) + Trace(gradient(f, x).T * v)
    return f(x + v) - tangent


def guaranteed_decrease(f: FunctionClass, x: MatrixSymbol, eta: Symbol) -> Expr:
    """The change in height over one step."""
    return f(x - eta * gradient(f, x)) - f(x)


def safe_step(L: Symbol, eta: Symbol) -> Expr:
    """The guaranteed decrease, as a share of the predicted one."""
    return (best_guarantee(L, eta) / eta).expand()


def best_guarantee(L: Symbol, eta: Symbol) -> Expr:
    """How far the ceiling falls in one step, where the slope is 1."""
    move = -eta
    return -(move + _parabola(move, L))


def contraction(s: Symbol, eta: Symbol, lam: Symbol) -> Expr:
    return s - eta * _parabola(s, lam).diff(s)


def exact_rate(s: Symbol, eta: Symbol, lam: Symbol, k: Symbol) -> Expr:
    return _parabola(_factor(eta, lam) ** k * s, lam)


def stable_range(eta: Symbol, lam: Symbol) -> Expr:
    return Abs(_factor(eta, lam))


def eigen_contraction(A: MatrixSymbol, u: MatrixSymbol, x: MatrixSymbol, eta: Symbol) -> MatrixExpr:
    bowl = x.T * A * x / 2
    return u.T * (x - eta * bowl.diff(x))


def rate_lower_bound(eta: Symbol, mu: Symbol, L: Symbol) -> Expr:
    """The slower of the flattest and the steepest direction."""
    return Max(stable_range(eta, mu), stable_range(eta, L))


def condition_rate(lam: Symbol, mu: Symbol, L: Symbol) -> Expr:
    return stable_range(2 / (L + mu), lam)


def stochastic_unbiased(ell: FunctionClass, x: MatrixSymbol, zs: IndexedBase, m: Symbol) -> Expr:
    """The gradient of the average loss."""
    i = Dummy("i", integer=True)
    return Derivative(Sum(ell(x, zs[i]), (i, 1, m)) / m, x)


def tight_decrease(s: Symbol, eta: Symbol, lam: Symbol) -> Expr:
    return _parabola(contraction(s, eta, lam), lam) - _parabola(s, lam)


def step_count(rho: Symbol, k: Symbol) -> Expr:
    """The share of the distance that is left after k steps."""
    return rho**k


def overshoot_slip(s: Symbol, eta: Symbol, lam: Symbol) -> Expr:
    """The true distance after one step."""
    return Abs(contraction(s, eta, lam))


def overshoot(s: Symbol, lam: Symbol) -> Expr:
    return Abs(contraction(s, 3 / lam, lam))
