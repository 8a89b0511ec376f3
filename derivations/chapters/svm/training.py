"""Solves the soft-margin dual by sequential minimal optimisation: two multipliers at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of inputs along the last axis
LEAST_CURVATURE = 1e-12  # between equal inputs the dual is straight, and the box ends the step


def linear_kernel(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    return np.sum(x * z, axis=-1)


@dataclass(frozen=True)
class Machine:
    xs: np.ndarray
    ys: np.ndarray
    kernel: Kernel
    alpha: np.ndarray
    b: float

    @property
    def support(self) -> np.ndarray:
        """The indices of the support vectors."""
        return np.flatnonzero(self.alpha)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """One for each row. Its sign is the predicted label."""
        votes = (self.alpha * self.ys)[self.support]
        return self.kernel(inputs[:, None], self.xs[self.support]) @ votes + self.b


def fit(
    xs: np.ndarray,
    ys: np.ndarray,
    C: float,
    kernel: Kernel = linear_kernel,
    tolerance: float = 1e-8,
    steps: int = 200_000,
) -> Machine:
    """Stops when no margin misses its KKT condition by more than the tolerance."""
    if set(ys.tolist()) != {-1, 1}:
        raise ValueError("the labels must be -1 and 1, and both must occur")
    if not C > 0:
        raise ValueError("C must be positive")
    gram = np.array([kernel(x, xs) for x in xs], dtype=float)
    votes = np.zeros(len(ys))  # each multiplier times its label: they always add up to 0
    lowest, highest = np.where(ys > 0, 0.0, -C), np.where(ys > 0, C, 0.0)
    wanted = ys.astype(float)  # the bias that would give each example a margin of exactly 1
    for _ in range(steps):
        floors = np.where(votes < highest, wanted, -np.inf)
        ceilings = np.where(votes > lowest, wanted, np.inf)
        i = floors.argmax()
        if floors[i] - ceilings.min() <= tolerance:
            return Machine(xs, ys, kernel, np.abs(votes), float(floors[i] + ceilings.min()) / 2)
        slopes = np.maximum(floors[i] - ceilings, 0)
        curvatures = np.maximum(gram[i, i] + gram.diagonal() - 2 * gram[i], LEAST_CURVATURE)
        j = (slopes**2 / curvatures).argmax()  # the partner that promises the greatest rise
        above, below = highest[i] - votes[i], votes[j] - lowest[j]
        move = min(slopes[j] / curvatures[j], above, below)
        votes[i] = highest[i] if move == above else votes[i] + move
        votes[j] = lowest[j] if move == below else votes[j] - move
        wanted -= move * (gram[i] - gram[j])
    raise RuntimeError(f"no solution after {steps} steps: scale the features, or lower C")
