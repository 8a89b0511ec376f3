"""Tables of a random variable that have a given mean, or a given covariance."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

import numpy as np

from derivations.checker.sampler.evaluate.worlds import World
from derivations.checker.sampler.numbers.arithmetic import EXACT, is_rational
from derivations.checker.sampler.numbers.duals import Value
from derivations.checker.sampler.numbers.variates import factor


def with_moment(world: World, table: np.ndarray, moment: Value, random: Random) -> Iterator[Value]:
    """Its first axis runs over the outcomes. Both are only proposals."""
    mean = np.tensordot(np.array(world.probabilities, object), table, 1)[()]
    if np.shape(moment) == np.shape(mean):
        yield table + (moment - mean)
    width = np.size(mean)
    if np.shape(moment) == np.shape(mean) * 2 and table.ndim < 3 and width < len(table):
        scale = factor(EXACT, moment)
        if is_rational(scale) and np.any(scale):
            white = _white(world.roots, random)[:, :width]
            yield mean + (white @ scale.T if table.ndim == 2 else white[:, 0] * scale)


def _reflection(normal: Sequence[int]) -> np.ndarray:
    column = np.array(normal, object)
    return np.eye(len(column), dtype=object) - np.outer(column, column) * Fraction(
        2, column @ column
    )


def _white(roots: Sequence[int], random: Random) -> np.ndarray:
    """Columns that have mean 0 and variance 1, and are uncorrelated."""
    if len(roots) == 2:
        columns = np.array([[roots[1]], [-roots[0]]], object)
    else:
        length = math.isqrt(sum(root**2 for root in roots))
        columns = _reflection([roots[0] + length, *roots[1:]])[:, 1:] * length
    turn = _reflection([random.choice((1, 2)), *(random.randint(0, 1) for _ in roots[2:])])
    return columns @ turn * np.array([[Fraction(1, r)] for r in roots], object)
