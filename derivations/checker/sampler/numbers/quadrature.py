"""The integral of a function of floats, with a wide margin of error."""

import heapq
import itertools
import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.errors import NoValue, Undefined, Unsettled

TAIL = (1e6, 3e7, 1e9, 3e10, 1e12)
MOST_SPLITS = 120
UNSETTLED = "an integral does not settle"


@cache
def _rule(order: int) -> tuple[np.ndarray, np.ndarray]:
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


def _persists(f: Callable[[Value], Value], side: int) -> bool:
    """Far out, does it keep its sign and fall no faster than 1/x?"""
    try:
        areas = [float(f(np.float64(side * x))) * x for x in TAIL]
    except NoValue:
        return False
    pairs = itertools.pairwise(areas)
    return all(near * far > 0 and abs(far) >= 0.999 * abs(near) for near, far in pairs)


def _require_some_value(f: Callable[[Value], Value], x: float) -> None:
    """An empty range gives 0, but only for a body that has a value there or close by."""
    failures = []
    for step in (0, 1e-6, -1e-6) if math.isfinite(x) else ():
        try:
            f(np.float64(x + step * (1 + abs(x))))
        except Undefined as error:
            failures.append(error)
    if len(failures) == 3:
        raise failures[0]


def quadrature(
    f: Callable[[Value], Value], a: float, b: float, marks: Sequence[float]
) -> tuple[float, float]:
    """The value and its margin. `marks` are where a peak or a corner may be."""
    if a > b:
        value, margin = quadrature(f, b, a, marks)
        return -value, margin
    if a == b:
        _require_some_value(f, a)
        return 0.0, 0.0
    if any(_persists(f, side) for side, end in ((-1, a), (1, b)) if math.isinf(end)):
        raise Undefined("an integral diverges")
    return _adaptive(f, [a, *(mark for mark in marks if a < mark < b), b])


def _adaptive(f: Callable[[Value], Value], cuts: Sequence[float]) -> tuple[float, float]:
    """Gauss rules along rays, which leave each cut slowly so as not to miss a peak."""
    order = itertools.count()

    def panel(origin: float, side: int, low: float, high: float) -> tuple:
        sums = []
        for nodes, weights in (_rule(8), _rule(13)):
            u = low + (high - low) * nodes
            t = u / (1 - u)  # squared, which also smooths a root at the origin
            if origin in (places := origin + side * t * t) and origin:
                raise Unsettled(UNSETTLED)  # an end, where it need have no value
            heights = np.array([f(x) for x in places], float)
            sums.append((high - low) * weights * heights * 2 * t / (1 - u) ** 2)
        error = abs(sums[0].sum() - sums[1].sum())
        return -error, next(order), sums[1].sum(), np.abs(sums[1]).sum(), origin, side, low, high

    panels = []
    with np.errstate(all="ignore"):
        for left, right in itertools.pairwise(cuts):
            reach = 1 - 1 / (1 + math.sqrt((right - left) / 2))
            for origin, side in ((left, 1), (right, -1)):
                if math.isfinite(origin):
                    panels.append(panel(origin, side, 0, reach))
        heapq.heapify(panels)
        for _ in range(MOST_SPLITS):
            error, mass = -sum(p[0] for p in panels), sum(p[3] for p in panels)
            if error <= 1e-8 * mass:
                if mass == 0 and cuts[-1] - cuts[0] > 20:
                    break  # nothing was seen, but there is room for a peak
                return sum(p[2] for p in panels), 1000 * error + 1e-6 * mass
            *_, origin, side, low, high = heapq.heappop(panels)
            if high - low < 1e-12:
                break
            heapq.heappush(panels, panel(origin, side, low, (low + high) / 2))
            heapq.heappush(panels, panel(origin, side, (low + high) / 2, high))
    raise Unsettled(UNSETTLED)
