"""The exponential loss in SymPy, for any number of examples, and the vote that lowers it most."""

from sympy import (
    Dummy,
    Expr,
    ImmutableMatrix,
    IndexedBase,
    Piecewise,
    Product,
    Rational,
    Sum,
    Symbol,
    exp,
    log,
    solve,
    sqrt,
)

from derivations.gate.labels import checks

_LABELS = (-1, 1, -1)
_RULES = ((-1, -1, -1), (-1, 1, 1), (1, 1, -1))


def _loss(y: IndexedBase, z: IndexedBase, m: Symbol) -> Expr:
    """The mean exponential of minus the margins."""
    k = Dummy("k", integer=True)
    return Sum(exp(-y[k] * z[k]), (k, 1, m)) / m


def _weight(y: IndexedBase, z: IndexedBase, m: Symbol, i: Symbol) -> Expr:
    """Example i's share of the loss."""
    return exp(-y[i] * z[i]) / (m * _loss(y, z, m))


def _factor(alpha: Expr, epsilon: Expr) -> Expr:
    """The right answers' share of the loss shrinks, and the mistakes' share grows."""
    return (1 - epsilon) * exp(-alpha) + epsilon * exp(alpha)


def _students_rounds() -> list[tuple[ImmutableMatrix, Expr]]:
    """The weights and the weighted error in each of the students' rounds, as exact fractions."""
    weights, rounds = [Rational(1, 3)] * 3, []
    for rule in _RULES:
        wrong = [answer != y for answer, y in zip(rule, _LABELS, strict=True)]
        error = sum(weight for weight, missed in zip(weights, wrong, strict=True) if missed)
        rounds.append((ImmutableMatrix(weights), error))
        weights = [
            weight / (2 * (error if missed else 1 - error))
            for weight, missed in zip(weights, wrong, strict=True)
        ]
    return rounds


@checks("boosting-third-weights")
def third_round_weights() -> ImmutableMatrix:
    """Twice gives half the weight to a rule's mistakes."""
    return _students_rounds()[2][0]


@checks("boosting-three-scores")
def three_round_scores() -> ImmutableMatrix:
    """Adds up the rules' answers, each times the best vote for its error."""
    votes = ImmutableMatrix([best_vote(error) for _, error in _students_rounds()])
    return ImmutableMatrix(_RULES).T * votes


@checks("exponential-ceiling")
def mistake(y: IndexedBase, z: IndexedBase, i: Symbol) -> Expr:
    """0 if example i has a positive margin, and otherwise 1."""
    return Piecewise((1, y[i] * z[i] <= 0), (0, True))


@checks("error-below-exponential-loss", "adaboost-training-error")
def training_error(y: IndexedBase, z: IndexedBase, m: Symbol) -> Expr:
    """Counts the mistakes, and divides by the number of examples."""
    i = Dummy("i", integer=True)
    return Sum(mistake(y, z, i), (i, 1, m)) / m


@checks("example-weights-total")
def total_weight(y: IndexedBase, z: IndexedBase, m: Symbol) -> Expr:
    """Adds up the example weights."""
    i = Dummy("i", integer=True)
    return Sum(_weight(y, z, m, i), (i, 1, m))


@checks("boosting-loss-factors")
def loss_after_round(
    y: IndexedBase, z: IndexedBase, h: IndexedBase, alpha: Symbol, m: Symbol
) -> Expr:
    """The exponential loss once the new rule has voted."""
    k = Dummy("k", integer=True)
    return Sum(exp(-y[k] * (z[k] + alpha * h[k])), (k, 1, m)) / m


@checks("boosting-two-factors")
def loss_multiplier(
    y: IndexedBase, z: IndexedBase, h: IndexedBase, alpha: Symbol, i: Symbol
) -> Expr:
    """Example i's loss after the round, over its loss before."""
    return exp(-y[i] * (z[i] + alpha * h[i])) / exp(-y[i] * z[i])


@checks("boosting-round-factor")
def loss_ratio(y: IndexedBase, z: IndexedBase, h: IndexedBase, alpha: Symbol, m: Symbol) -> Expr:
    """The whole loss after the round, over the loss before."""
    return loss_after_round(y, z, h, alpha, m) / _loss(y, z, m)


@checks("boosting-best-rule")
def price_of_error(alpha: Symbol, epsilon: Symbol) -> Expr:
    """Differentiates the round's factor by the weighted error."""
    return _factor(alpha, epsilon).diff(epsilon)


@checks("adaboost-vote")
def best_vote(epsilon: Symbol) -> Expr:
    """Sets the factor's derivative to zero, and solves for the exponential of twice the vote."""
    alpha, odds = Dummy("alpha", real=True), Dummy("odds", positive=True)
    slope = _factor(alpha, epsilon).diff(alpha).subs(alpha, log(odds) / 2)
    (solution,) = solve((slope * sqrt(odds)).expand(), odds)
    return log(solution) / 2


@checks("adaboost-least-factor", "adaboost-edge-factor")
def least_factor(epsilon: Symbol) -> Expr:
    """Puts the best vote into the round's factor."""
    return _factor(best_vote(epsilon), epsilon)


@checks("adaboost-vote-is-best")
def excess_factor(alpha: Symbol, epsilon: Symbol) -> Expr:
    """The factor at any vote, less the factor at the best one."""
    return _factor(alpha, epsilon) - least_factor(epsilon)


@checks("adaboost-whole-vote")
def factor_at_double_vote(epsilon: Symbol) -> Expr:
    """Puts twice the best vote into the round's factor."""
    return _factor(2 * best_vote(epsilon), epsilon)


@checks("adaboost-weight-update")
def next_weight(
    y: IndexedBase, z: IndexedBase, h: IndexedBase, alpha: Symbol, m: Symbol, i: Symbol
) -> Expr:
    """Example i's share of the loss after the round."""
    return exp(-y[i] * (z[i] + alpha * h[i])) / (m * loss_after_round(y, z, h, alpha, m))


@checks("adaboost-wrong-scale")
def mistake_scale(epsilon: Symbol) -> Expr:
    """The factor on a mistake's loss, over the factor on the whole loss."""
    return exp(best_vote(epsilon)) / least_factor(epsilon)


@checks("adaboost-right-scale")
def right_answer_scale(epsilon: Symbol) -> Expr:
    """The factor on a right answer's loss, over the factor on the whole loss."""
    return exp(-best_vote(epsilon)) / least_factor(epsilon)


@checks("adaboost-one-round")
def loss_after_best_vote(
    y: IndexedBase, z: IndexedBase, h: IndexedBase, alpha_star: Symbol, m: Symbol
) -> Expr:
    """Adds the rule's answers, times the best vote, to the scores, and takes their loss."""
    return loss_after_round(y, z, h, alpha_star, m)


@checks("adaboost-training-bound")
def final_loss(gamma: IndexedBase, T: Symbol) -> Expr:
    """Multiplies the least factors of rounds with these edges."""
    t = Dummy("t", integer=True)
    error = Rational(1, 2) - gamma[t]
    return Product(sqrt((4 * error * (1 - error)).expand()), (t, 1, T))


@checks("adaboost-final-loss", "adaboost-log-loss")
def log_final_loss(gamma: IndexedBase, T: Symbol) -> Expr:
    """The logarithm of the product of the rounds' least factors."""
    return log(final_loss(gamma, T))


@checks("adaboost-fixed-edge")
def error_bound(gamma: IndexedBase, T: Symbol) -> Expr:
    """Multiplies the rounds' bounds, by adding their exponents."""
    t = Dummy("t", integer=True)
    return exp(Sum(-2 * gamma[t] ** 2, (t, 1, T)))


@checks("adaboost-no-mistakes")
def fixed_edge_bound(delta: Symbol, T: Symbol) -> Expr:
    """Raises the bound on one round's factor to the power T."""
    return exp(-2 * delta**2) ** T


@checks("exponential-loss-log-odds")
def probability_of_yes(s: Symbol) -> Expr:
    """Solves for the probability at which the score s is a flat point of the expected loss."""
    p = Dummy("p")
    (solution,) = solve(_factor(s, 1 - p).diff(s), p)
    return solution


@checks("boosting-score-gradient")
def way_down(y: IndexedBase, z: IndexedBase, m: Symbol, i: Symbol) -> Expr:
    """Differentiates minus the loss by score i."""
    return -_loss(y, z, m).diff(z[i])


@checks("boosting-steepest-rule")
def fall_along_rule(y: IndexedBase, z: IndexedBase, h: IndexedBase, m: Symbol) -> Expr:
    """Differentiates minus the loss by the rule's vote, where that vote is zero."""
    alpha = Dummy("alpha", real=True)
    return -loss_after_round(y, z, h, alpha, m).diff(alpha).xreplace({alpha: 0})


@checks("boosting-three-factors")
def three_round_loss() -> Expr:
    """The students' loss after three rounds, from their scores."""
    return sum(exp(-y * z) for y, z in zip(_LABELS, three_round_scores(), strict=True)) / 3


@checks("adaboost-mistakes-only")
def unscaled_weight(
    y: IndexedBase, z: IndexedBase, h: IndexedBase, alpha: Symbol, m: Symbol, i: Symbol
) -> Expr:
    """Example i's old weight, times the change in its loss."""
    return _weight(y, z, m, i) * loss_multiplier(y, z, h, alpha, i)


@checks("boosting-logistic-weight")
def logistic_weight(u: Symbol) -> Expr:
    """Differentiates minus the logistic loss by the margin."""
    return -log(1 + exp(-u)).diff(u)
