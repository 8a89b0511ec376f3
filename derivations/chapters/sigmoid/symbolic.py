"""Odds, log-odds and the sigmoid in SymPy."""

from sympy import Dummy, Expr, Piecewise, Rational, S, Symbol, exp, limit, log, oo, solve, tanh


def step_is_flat(z: Symbol) -> Expr:
    return Piecewise((0, z < 0), (1, z > 0), (S.Half, True)).diff(z)


def odds(p: Symbol) -> Expr:
    return p / (1 - p)


def three_to_one() -> Expr:
    return odds(Rational(3, 4))


def logit(p: Symbol) -> Expr:
    return log(odds(p))


def logit_sign(p: Symbol) -> Expr:
    """The probability, recovered from its odds."""
    return odds(p) / (1 + odds(p))


def logit_inverse(z: Symbol) -> Expr:
    p = Dummy("p")
    (probability,) = solve(logit(p) - z, p)
    return probability


def sigmoid(z: Symbol) -> Expr:
    return 1 / (1 + exp(-z))


def sigmoid_mirror(z: Symbol) -> Expr:
    return 1 - sigmoid(z)


def sigmoid_below_one(z: Symbol) -> Expr:
    return sigmoid(z)


def sigmoid_right_limit() -> Expr:
    z = Dummy("z", real=True)
    return limit(sigmoid(z), z, oo)


def sigmoid_left_limit() -> Expr:
    z = Dummy("z", real=True)
    return limit(sigmoid(z), z, -oo)


def sigmoid_at_zero() -> Expr:
    return sigmoid(S.Zero)


def sigmoid_threshold(z: Symbol) -> Expr:
    return sigmoid(z)


def sigmoid_derivative(z: Symbol) -> Expr:
    return sigmoid(z).diff(z)


def square_kept(z: Symbol) -> Expr:
    """The true slope."""
    return sigmoid_derivative(z)


def sigmoid_steepest(z: Symbol) -> Expr:
    return sigmoid_derivative(z)


def odds_ratio(z: Symbol, c: Symbol) -> Expr:
    return odds(sigmoid(z + c))


def tanh_from_sigmoid(z: Symbol) -> Expr:
    return tanh(z).rewrite(exp)


def log_sigmoid_slope(z: Symbol) -> Expr:
    return log(sigmoid(-z)).diff(z)


def lost_inner_sign(z: Symbol) -> Expr:
    """The true slope."""
    return log_sigmoid_slope(z)
