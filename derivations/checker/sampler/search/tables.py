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
from derivations.checker.sampler.search.requirements import FINE
from derivations.checker.tree import nodes as tree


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


def with_both(world: World, mean: Value, covariance: Value, random: Random) -> Value:
    """Intervals around a table that has exactly these. No rational one need exist, as for 6 I."""
    white = _white(world.roots, random)[:, : len(covariance)]
    return mean + white @ factor(FINE, covariance).T


def averaged(node: tree.Expr) -> tree.Expr | None:
    """The name of which this is the plain mean."""
    match tree.unnamed(node):
        case tree.Expectation(outcome, tree.Draw(name, at), (), (), None) if at == outcome:
            return name
    return None


def spread(node: tree.Expr) -> tree.Expr | None:
    """The name of which this is the covariance matrix."""
    match tree.unnamed(node):
        case tree.Expectation(outcome, tree.Multiply(column, tree.Transpose(row)), (), (), None):
            name = _centred(column, outcome)
            return name if name == _centred(row, outcome) else None
    return None


def squared(node: tree.Expr) -> tree.Expr | None:
    """The name x, if this is the mean of x times its transpose."""
    match tree.unnamed(node):
        case tree.Expectation(outcome, tree.Multiply(tree.Draw(name), _) as body, (), (), None):
            column = tree.Draw(name, outcome)
            return name if body == tree.Multiply(column, tree.Transpose(column)) else None
    return None


def _centred(node: tree.Expr, outcome: tree.Symbol) -> tree.Expr | None:
    match node:
        case tree.Add((tree.Draw(name, at), tree.Negate(mean))) if at == outcome:
            return name if averaged(mean) == name else None
    return None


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
