"""Runs the perceptron, and keeps a record of its mistakes."""

from dataclasses import dataclass

import numpy as np

from derivations.chapters.perceptron.numeric import corrected_weights


@dataclass(frozen=True)
class Run:
    mistakes: list[int]  # the index of the example, at each update
    weights: np.ndarray  # a row for the start, and one after each update
    separated: bool


def fit(xs: np.ndarray, ys: np.ndarray, rounds: int = 1000) -> Run:
    """Goes round the examples until a round has no mistake, or the rounds run out."""
    mistakes: list[int] = []
    weights = [np.zeros(xs.shape[1])]
    for _ in range(rounds):
        before = len(mistakes)
        for i, (x, y) in enumerate(zip(xs, ys, strict=True)):
            if y * (weights[-1] @ x) <= 0:
                mistakes.append(i)
                weights.append(corrected_weights(weights[-1], x, y, eta=1))
        if len(mistakes) == before:
            break
    return Run(mistakes, np.array(weights), bool(np.all(ys * (xs @ weights[-1]) > 0)))
