"""AdaBoost's loss, votes and example weights, in NumPy. The labels y and a rule's answers h are
(m,) with entries -1 or 1, and the scores z are (m,).
"""

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid
from derivations.gate.labels import checks

_LABELS = np.array([-1, 1, -1])
_RULES = np.array([[-1, -1, -1], [-1, 1, 1], [1, 1, -1]])


def _loss(y: np.ndarray, z: np.ndarray) -> float:
    """The mean exponential of minus the margins."""
    return np.mean(np.exp(-y * z))


def _weights(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Each example's share of the loss. Shifting the margins keeps the exponentials in range."""
    margins = y * z
    losses = np.exp(margins.min() - margins)
    return losses / losses.sum()


def _students_scores(rounds: int) -> np.ndarray:
    """The three students' scores after the first few rules have voted."""
    z = np.zeros(3)
    for h in _RULES[:rounds]:
        z = z + best_vote(_weights(_LABELS, z) @ (h != _LABELS)) * h
    return z


@checks("boosting-third-weights")
def third_round_weights() -> np.ndarray:
    """The students' shares of the loss after two rounds."""
    return _weights(_LABELS, _students_scores(2))


@checks("boosting-three-scores")
def three_round_scores() -> np.ndarray:
    """Runs the three rounds on the students."""
    return _students_scores(3)


@checks("exponential-ceiling")
def mistakes(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """1 for each example whose score is zero or has the wrong sign, and 0 for the others."""
    return (np.sign(z) != y).astype(float)


@checks("error-below-exponential-loss", "adaboost-training-error")
def training_error(y: np.ndarray, z: np.ndarray) -> float:
    """The share of the examples that are mistakes."""
    return np.mean(mistakes(y, z))


@checks("example-weights-total")
def total_weight(y: np.ndarray, z: np.ndarray) -> float:
    """The example weights, added up."""
    return _weights(y, z).sum()


@checks("boosting-loss-factors")
def loss_after_round(y: np.ndarray, z: np.ndarray, h: np.ndarray, alpha: float) -> float:
    """The exponential loss once the new rule has voted."""
    return _loss(y, z + alpha * h)


@checks("boosting-two-factors")
def loss_multipliers(y: np.ndarray, h: np.ndarray, alpha: float) -> np.ndarray:
    """What the new rule does to each example's loss: down if it is right, up if it is wrong."""
    return np.exp(np.where(h == y, -alpha, alpha))


@checks("boosting-round-factor")
def loss_ratio(y: np.ndarray, z: np.ndarray, h: np.ndarray, alpha: float) -> float:
    """The loss after the round, over the loss before it."""
    return loss_after_round(y, z, h, alpha) / _loss(y, z)


@checks("boosting-best-rule")
def price_of_error(alpha: float) -> float:
    """How fast the round's factor grows with the weighted error."""
    return 2 * np.sinh(alpha)


@checks("adaboost-vote")
def best_vote(epsilon: float) -> float:
    """Half the log-odds of being right, which is the inverse tanh of right minus wrong."""
    return np.arctanh(1 - 2 * epsilon)


@checks("adaboost-least-factor", "adaboost-edge-factor")
def least_factor(epsilon: float) -> float:
    """The round's factor at the best vote: one over its hyperbolic cosine."""
    return 1 / np.cosh(best_vote(epsilon))


@checks("adaboost-vote-is-best")
def excess_factor(alpha: float, epsilon: float) -> float:
    """How far the factor is above its least. It depends on the distance from the best vote."""
    return least_factor(epsilon) * 2 * np.sinh((alpha - best_vote(epsilon)) / 2) ** 2


@checks("adaboost-whole-vote")
def factor_at_double_vote(epsilon: float) -> float:
    """The round's factor when the vote is the whole log-odds."""
    return least_factor(epsilon) + excess_factor(2 * best_vote(epsilon), epsilon)


@checks("adaboost-weight-update")
def next_weights(y: np.ndarray, z: np.ndarray, h: np.ndarray, alpha: float) -> np.ndarray:
    """Multiplies each old weight by the change in its loss, and rescales them to add up to 1."""
    weights = _weights(y, z) * loss_multipliers(y, h, alpha)
    return weights / weights.sum()


@checks("adaboost-wrong-scale")
def mistake_scale(epsilon: float) -> float:
    """What the weight of a mistake is multiplied by."""
    return np.exp(best_vote(epsilon)) / least_factor(epsilon)


@checks("adaboost-right-scale")
def right_answer_scale(epsilon: float) -> float:
    """What the weight of a right answer is multiplied by."""
    return np.exp(-best_vote(epsilon)) / least_factor(epsilon)


@checks("adaboost-one-round")
def loss_after_best_vote(y: np.ndarray, z: np.ndarray, h: np.ndarray) -> float:
    """One round of AdaBoost: finds the rule's weighted error, and lets it vote."""
    return loss_after_round(y, z, h, best_vote(_weights(y, z) @ (h != y)))


@checks("adaboost-training-bound")
def final_loss(gamma: np.ndarray) -> float:
    """The product of the least factors of rounds with these edges."""
    return float(np.prod([least_factor(0.5 - edge) for edge in gamma]))


@checks("adaboost-final-loss", "adaboost-log-loss")
def log_final_loss(gamma: np.ndarray) -> float:
    """The logarithm of the product of the rounds' least factors."""
    return np.log(final_loss(gamma))


@checks("adaboost-fixed-edge")
def error_bound(gamma: np.ndarray) -> float:
    """The bound on the training error after rounds with these edges."""
    return np.exp(-2 * gamma @ gamma)


@checks("adaboost-no-mistakes")
def fixed_edge_bound(delta: float, T: int) -> float:
    """The bound on the training error after T rounds with the same edge."""
    return error_bound(np.full(T, delta))


@checks("exponential-loss-log-odds")
def probability_of_yes(s: float) -> np.ndarray:
    """The sigmoid of twice the score."""
    return sigmoid(2 * s)


@checks("boosting-score-gradient")
def way_down(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Minus the gradient of the loss by the scores: towards each label, by its weight."""
    return _loss(y, z) * _weights(y, z) * y


@checks("boosting-steepest-rule")
def fall_along_rule(y: np.ndarray, z: np.ndarray, h: np.ndarray) -> float:
    """How fast the loss falls as the rule's vote grows from zero."""
    return way_down(y, z) @ h


@checks("boosting-three-factors")
def three_round_loss() -> float:
    """The students' loss after three rounds, from their scores."""
    return _loss(_LABELS, three_round_scores())


@checks("adaboost-mistakes-only")
def unscaled_weights(y: np.ndarray, z: np.ndarray, h: np.ndarray, alpha: float) -> np.ndarray:
    """The new weights, before they are rescaled."""
    return _weights(y, z) * loss_multipliers(y, h, alpha)


@checks("boosting-logistic-weight")
def logistic_weight(u: float) -> np.ndarray:
    """The probability that logistic regression gives to the wrong label."""
    return sigmoid(-u)
