"""The least value of a function of several real variables, without derivatives."""

import itertools
import math
from collections.abc import Callable, Mapping
from operator import itemgetter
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
        ends = enumerate(zip(self.lower.tolist(), self.upper.tolist(), strict=True))
        self._ends = [(place, *pair) for place, pair in ends if pair != (-math.inf, math.inf)]

    def inside(self, flat: np.ndarray) -> np.ndarray:
        """Reflected at the ends: clipping would make plateaus."""
        for place, lower, upper in self._ends:
            if not lower <= flat[place] <= upper:
                break
        else:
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
        simplex.sort(key=itemgetter(0))
        (least, best), (most, worst) = simplex[0], simplex[-1]
        if max(map(abs, best.tolist())) > FARTHEST:
            break
        is_close = abs(worst[0] - best[0]) < 1e-7  # a glance at one entry spares most of the rest
        if is_close and all(np.abs(corner - best).max() < 1e-7 for _, corner in simplex):
            return best, True
        middle = sum([corner for _, corner in simplex[:-1]]) / len(start)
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
