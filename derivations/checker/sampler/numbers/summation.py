"""The sum of an infinite series of floats, with a wide margin of error."""

import itertools
import math
from collections.abc import Callable
from functools import cache

import numpy as np

from derivations.checker.sampler.numbers.errors import NoValue, Undefined, Unsettled

Terms = Callable[[int], float]  # from 0 on
FIRST_PAIRS, MOST_PAIRS_ADDED, MOST_BLOCKS = 16, 512, 44
FAR = (10**6, 10**9, 10**12, 10**15, 10**18)
DIVERGES = "a series diverges"


def summation(term: Terms) -> tuple[float, float]:
    """The value and its margin."""
    term = cache(term)
    try:
        return _by_blocks(term)
    except (NoValue, ArithmeticError) as error:
        if isinstance(error, Undefined):
            raise
        if _outgrows(term) or _persists(term):
            raise Undefined(DIVERGES) from None
        raise Unsettled("a series does not settle") from None


def _by_blocks(term: Terms) -> tuple[float, float]:
    """Each block is twice as long as the last, so those of a power fall off geometrically."""
    total, mass, error = _added(term, 0, FIRST_PAIRS)
    before, guess, size, settled = 0.0, math.inf, mass, 0
    for start in (FIRST_PAIRS << k for k in range(MOST_BLOCKS)):
        block, own, miss = _block(term, start, mass)
        total, mass, error = total + block, mass + own, error + miss
        if not math.isfinite(mass):
            break
        ratio = block / before if before else 1
        rest = block * ratio / (1 - ratio) if 0 <= ratio < 0.9 else math.inf
        if own <= 1e-13 * mass and own <= size and (mass or start >= MOST_PAIRS_ADDED):
            return total, 1000 * error + 1e-9 * mass
        change, guess = abs(total + rest - guess), total + rest
        # Pairs can cancel although the terms stay large, so those must shrink too.
        shrinks = abs(term(4 * start - 2)) < 0.95 * abs(term(2 * start - 2))
        settled = settled + 1 if change <= 1e-9 * mass and (shrinks or not term(2 * start)) else 0
        if settled == 2:
            return guess, 1000 * (error + change) + 1e-7 * mass
        before, size = block, own
    raise Unsettled("")


def _added(term: Terms, start: int, end: int) -> tuple[float, float, float]:
    values = [term(k) for k in range(2 * start, 2 * end)]
    if not math.isfinite(size := math.fsum(map(abs, values))):
        raise OverflowError  # WebAssembly has no floating-point traps to say so
    return math.fsum(values), size, 0.0


def _block(term: Terms, start: int, mass: float) -> tuple[float, float, float]:
    """The sum of the pairs of terms from `start` to twice that, their size, and its error.

    A long block is summed as the polynomial through a few of its pairs, if they lie on one.
    """
    if start > FIRST_PAIRS:
        places, fine, coarse = _rule(start)
        values = np.array([[term(2 * k), term(2 * k + 1)] for k in places])
        pairs = values.sum(axis=1)
        value, miss = fine @ pairs, abs((fine - coarse) @ pairs)
        size = np.abs(fine) @ np.abs(pairs) + np.abs(values).max()
        if miss <= 1e-9 * (mass + size):
            return float(value), float(size), float(miss)
    if start > MOST_PAIRS_ADDED:
        raise Unsettled("")
    return _added(term, start, 2 * start)


@cache
def _rule(start: int) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Places in a block, and weights for them; then weights that do without two of the places."""
    legendre, count = np.polynomial.legendre, 15
    spread = (1 - np.cos(np.pi * (np.arange(count) + 0.5) / count)) / 2
    places = sorted({start + round(share * (start - 1)) for share in spread})

    def scaled(ks: np.ndarray) -> np.ndarray:
        return (2 * (ks - start) + 1) / start - 1

    def weights(kept: list[int]) -> np.ndarray:
        degree = len(kept) - 1
        if start <= 4096:
            sums = legendre.legvander(scaled(np.arange(start, 2 * start)), degree).sum(axis=0)
        else:  # the midpoint rule is an integral, less a twenty-fourth of the change of slope
            n = np.arange(degree + 1)
            sums = start * (n == 0) - (n % 2 == 0) * n * (n + 1) / (12 * start)
        found = np.zeros(len(places))
        basis = legendre.legvander(scaled(np.array(places, float)[kept]), degree)
        found[kept] = np.linalg.solve(basis.T, sums)
        return found

    every = list(range(len(places)))
    return places, weights(every), weights([k for k in every if k not in (4, 10)])


def _outgrows(term: Terms) -> bool:
    """Whether the ratio of its terms settles above 1."""
    try:
        first, second, third = (math.log(abs(term(k + 2) / term(k))) for k in (16, 32, 64))
    except (NoValue, ArithmeticError, ValueError):
        return False
    settles = abs(third - second) <= 0.6 * abs(second - first) + 1e-9
    return settles and min(third, 2 * third - second) > 0.01


def _persists(term: Terms) -> bool:
    """Far out, do its terms fail to shrink, or keep their sign and fall no faster than 1/k?"""
    try:
        sizes = [abs(term(k)) for k in FAR]
        areas = [k * (term(k) + term(k + 1)) for k in FAR]
    except (NoValue, ArithmeticError):
        return False
    return any(
        all(near * far > 0 and far / near >= 0.999 for near, far in itertools.pairwise(values))
        for values in (sizes, areas)
    )
