"""Odds, log-odds and the sigmoid in SymPy."""

from sympy import Dummy, Expr, Piecewise, Rational, S, Symbol, exp, limit, log, oo, solve, tanh

from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


@checks("step-is-flat")
def step_slope(z: Symbol) -> Expr:
    """Differentiates the step piece by piece. Each piece is a constant."""
    return Piecewise((0, z < 0), (1, z > 0), (S.Half, True)).diff(z)


@checks("odds")
def odds(p: Symbol) -> Expr:
    """The probability of yes over the probability of no: p / (1 - p)."""
    return p / (1 - p)


@checks("logit")
def logit(p: Symbol) -> Expr:
    """The logarithm of the odds, which stretches (0, 1) over the whole line."""
    return log(odds(p))


@checks("two-to-one")
def log_odds_of_passing() -> Expr:
    """Counts the passes among the students who studied more, and takes the logit of their share."""
    group = [y for x, y in zip(EXTRA_HOURS, PASSED, strict=True) if x > 0]
    return logit(Rational(sum(group), len(group)))


@checks("logit-sign")
def probability_from_odds(p: Symbol) -> Expr:
    """Odds of r to 1 mean r chances in r + 1, so odds above 1 mean more than one half."""
    return odds(p) / (1 + odds(p))


@checks("logit-inverse")
def logit_inverse(z: Symbol) -> Expr:
    """Solves logit(p) = z for p. There is exactly one solution."""
    p = Dummy("p")
    (probability,) = solve(logit(p) - z, p)
    return probability


@checks("sigmoid", "sigmoid-below-one", "sigmoid-threshold")
def sigmoid(z: Symbol) -> Expr:
    """g(z) = 1 / (1 + exp(-z)). The denominator exceeds 1, and is below 2 just when z > 0."""
    return 1 / (1 + exp(-z))


@checks("sigmoid-of-log-two")
def chance_of_passing() -> Expr:
    """The sigmoid turns the log-odds of those who studied more back into their pass rate."""
    return sigmoid(log_odds_of_passing())


@checks("sigmoid-mirror")
def probability_of_no(z: Symbol) -> Expr:
    """What the probability of yes leaves over: 1 - g(z)."""
    return 1 - sigmoid(z)


@checks("sigmoid-right-limit")
def sigmoid_right_limit() -> Expr:
    """As the score grows, exp(-z) vanishes from the denominator."""
    z = Dummy("z", real=True)
    return limit(sigmoid(z), z, oo)


@checks("sigmoid-left-limit")
def sigmoid_left_limit() -> Expr:
    """As the score falls, the denominator grows without bound."""
    z = Dummy("z", real=True)
    return limit(sigmoid(z), z, -oo)


@checks("sigmoid-at-zero")
def sigmoid_at_zero() -> Expr:
    """A score of zero means odds of one to one."""
    return sigmoid(S.Zero)


@checks("sigmoid-derivative", "sigmoid-rises", "square-kept", "sigmoid-steepest")
def sigmoid_derivative(z: Symbol) -> Expr:
    """Differentiates 1 / (1 + exp(-z)) by the chain rule, which gives exp(-z) / (1 + exp(-z))²."""
    return sigmoid(z).diff(z)


@checks("odds-ratio")
def odds_after_change(z: Symbol, Delta_z: Symbol) -> Expr:
    """Turns the changed score into a probability, and that probability into odds."""
    return odds(sigmoid(z + Delta_z))


@checks("tanh-from-sigmoid")
def tanh_by_exponentials(z: Symbol) -> Expr:
    """Writes tanh z as (exp(z) - exp(-z)) / (exp(z) + exp(-z))."""
    return tanh(z).rewrite(exp)


@checks("log-sigmoid-slope", "lost-inner-sign")
def log_sigmoid_slope(z: Symbol) -> Expr:
    """Differentiates log g(-z). The inner function -z brings a factor of -1."""
    return log(sigmoid(-z)).diff(z)


@checks("two-hours-more")
def chance_after_two_hours() -> Expr:
    """Two extra hours give twice the score of one."""
    return sigmoid(2 * log_odds_of_passing())


@checks("two-hours-slope")
def slope_after_two_hours() -> Expr:
    """Differentiates the sigmoid first, and then puts in the score of two extra hours."""
    z = Dummy("z", real=True)
    return sigmoid_derivative(z).subs(z, 2 * log_odds_of_passing())
