"""Each loop returns every point that it visits, stacked on axis 0, with the start first."""

from collections.abc import Callable

import numpy as np

Map = Callable[[np.ndarray], np.ndarray]


def iterate(step: Map, start: np.ndarray, steps: int) -> np.ndarray:
    """With `newton_step` as the step, this is Newton's method."""
    path = [start]
    for _ in range(steps):
        path.append(step(path[-1]))
    return np.array(path)


def descend(gradient: Map, start: np.ndarray, eta: float, steps: int) -> np.ndarray:
    return iterate(lambda theta: theta - eta * gradient(theta), start, steps)
