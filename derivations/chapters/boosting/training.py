"""AdaBoost over decision stumps, run on the chapter's checked functions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derivations.chapters.boosting.numeric import best_vote, next_weights

_ROUNDING = 1e-12  # a weighted error is a difference of sums that reach 1


@dataclass(frozen=True)
class Stump:
    """Answers `above` where the feature exceeds the threshold, and the opposite elsewhere."""

    feature: int
    threshold: float
    above: int

    def answers(self, X: np.ndarray) -> np.ndarray:
        return np.where(X[:, self.feature] > self.threshold, self.above, -self.above)


@dataclass(frozen=True)
class Round:
    stump: Stump
    error: float
    vote: float


def best_stump(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Stump:
    """The stump with the least weighted error, from one running sum along each feature."""
    order = np.argsort(X, axis=0)
    values = np.take_along_axis(X, order, axis=0)
    lower = np.vstack([np.full(X.shape[1], -np.inf), values[:-1]])
    signed = (weights * y)[order]
    # Right minus wrong, for "yes from this example on". No threshold parts equal values.
    lead = np.where(lower < values, weights @ y - 2 * (signed.cumsum(axis=0) - signed), 0)
    at = np.unravel_index(np.argmax(np.abs(lead)), lead.shape)
    return Stump(int(at[1]), (lower[at] + values[at]) / 2, 1 if lead[at] > 0 else -1)


def fit(X: np.ndarray, y: np.ndarray, rounds: int) -> list[Round]:
    """Labels are -1 or 1. It stops early if a stump is perfect, or none beats a coin."""
    z, weights = np.zeros(len(y)), np.full(len(y), 1 / len(y))
    ensemble: list[Round] = []
    for _ in range(rounds):
        stump = best_stump(X, y, weights)
        h = stump.answers(X)
        if np.array_equal(h, y):
            return [Round(stump, 0.0, 1.0)]
        error = float(weights @ (h != y))
        if error > 0.5 - _ROUNDING:
            break
        vote = best_vote(max(error, _ROUNDING))
        ensemble.append(Round(stump, error, vote))
        z, weights = z + vote * h, next_weights(y, z, h, vote)
    return ensemble


def scores(ensemble: Sequence[Round], X: np.ndarray) -> np.ndarray:
    return sum((each.vote * each.stump.answers(X) for each in ensemble), np.zeros(len(X)))
