"""The least value of a function of several real variables, without derivatives."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from derivations.checker.sampler.numbers.arithmetic import entries
from derivations.checker.sampler.numbers.draws import Range
from derivations.checker.sampler.numbers.duals import Value

FARTHEST = 1e4  # a search that goes farther is running off


class Space:
    """Several real variables as one flat vector, kept inside their ranges."""

    def __init__(self, variables: Mapping[Any, tuple[tuple[int, ...], Range]]) -> None:
        self.shapes = {name: shape for name, (shape, _) in variables.items()}
        self.ranges = [within for _, within in variables.values()]
        each = [within for shape, within in variables.values() for _ in range(math.prod(shape))]
        self.lower = np.array([_end(r.lower, r.lower_open, 1) for r in each])
        self.upper = np.array([_end(r.upper, r.upper_open, -1) for r in each])
        self._has_ends = np.isfinite(self.lower).any() or np.isfinite(self.upper).any()

    def inside(self, flat: np.ndarray) -> np.ndarray:
        """Reflected at the ends: clipping would make plateaus."""
        if not self._has_ends or ((self.lower <= flat) & (flat <= self.upper)).all():
            return flat
        flat = np.where(flat < self.lower, 2 * self.lower - flat, flat)
        flat = np.where(flat > self.upper, 2 * self.upper - flat, flat)
        return np.clip(flat, self.lower, self.upper)

    def pack(self, values: Mapping[Any, Value]) -> np.ndarray:
        return np.array([float(x) for name in self.shapes for x in entries(values[name])])

    def unpack(self, flat: np.ndarray) -> dict[Any, Value]:
        flat, values, start = self.inside(flat), {}, 0
        for name, shape in self.shapes.items():
            end = start + math.prod(shape)
            values[name] = flat[start:end].reshape(shape) if shape else flat[start]
            start = end
        return values

    def scatter(self, count: int) -> list[np.ndarray]:
        random = np.random.default_rng(0)
        bounded = np.isfinite(self.lower) & np.isfinite(self.upper)
        low, high = np.where(bounded, self.lower, 0), np.where(bounded, self.upper, 1)
        scales = itertools.islice(itertools.cycle((1, 0.3, 3)), count)
        spread = (random.normal(size=len(low)) * scale for scale in scales)
        return [self.inside(np.where(bounded, random.uniform(low, high), x)) for x in spread]


def _end(end: Any, is_open: bool, inward: int) -> float:
    return -inward * math.inf if end is None else float(end) + inward * is_open * 1e-9


def descend(
    cost: Callable[[np.ndarray], float], start: np.ndarray, steps: int
) -> tuple[np.ndarray, bool]:
    """Nelder and Mead's method: it needs no derivative, and is blind to monotone rescaling."""
    corners = [start, *(start + unit * 0.3 for unit in np.eye(len(start)))]
    simplex = [(cost(corner), corner) for corner in corners]
    for _ in range(steps):
        simplex.sort(key=lambda pair: pair[0])
        (least, best), (most, worst) = simplex[0], simplex[-1]
        if np.abs(best).max() > FARTHEST:
            break
        if all(np.abs(corner - best).max() < 1e-7 for _, corner in reversed(simplex)):
            return best, True
        middle = sum(corner for _, corner in simplex[:-1]) / len(start)
        tried = (cost(x := 2 * middle - worst), x)
        if tried[0] < least:
            tried = min(tried, (cost(x := 3 * middle - 2 * worst), x), key=lambda pair: pair[0])
        elif tried[0] >= simplex[-2][0]:
            tried = (cost(x := (middle + worst) / 2), x)
        if tried[0] < most:
            simplex[-1] = tried
        else:
            simplex[1:] = [(cost(x := (corner + best) / 2), x) for _, corner in simplex[1:]]
    return min(simplex, key=lambda pair: pair[0])[1], False
