"""Jensen's inequality, for sums of squares, of exponentials and of negated logarithms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from sympy import Add, Expr, Mul, S

from derivations.checker.prover import elementary, equality, signs, sums
from derivations.checker.prover.atoms import Atom, atoms_of, mentions
from derivations.checker.prover.rational import linear_in, normal, reciprocal, terms
from derivations.checker.prover.world import World

# A part of a summand that is weight * convex(argument); the last gives None outside its domain.
Reading = tuple[Expr, Expr, Expr, Callable[[Expr], Expr | None]]


def lower_bounds(world: World, polynomial: Expr) -> Iterator[Expr]:
    """A weighted sum of a convex function is at least its weight times its value at the mean."""
    ranges = {i.parts: i for a in atoms_of(polynomial) if a.tag == "sum" for i in a.binds}
    for like in ranges.values():
        index = world.fresh(like)
        summand, rest = equality.as_one_sum(world, polynomial, index, lambda atom, i: True)
        total = partial(sums.total, world, (index,))
        for part, weight, argument, convex in _readings(world, summand, index):
            if signs.nonnegative(world, weight) and signs.positive(world, mass := total(weight)):
                value = convex(normal(total(weight * argument) * reciprocal(mass)))
                if value is not None:
                    yield mass * value + total(summand - part) + rest


def _readings(world: World, summand: Expr, index: Atom) -> Iterator[Reading]:
    yield from _logarithm(world, summand, index)
    for term in terms(summand):
        powers = [(b, k) for b, k in term.as_powers_dict().items() if mentions(b, index)]
        grown = Mul(*(b**k for b, k in powers if getattr(b, "tag", None) == "exp"))
        if grown != 1:
            yield term, term / grown, elementary.log(world, grown), partial(elementary.exp, world)
        root = Mul(*(b ** (k // 2) for b, k in powers if S(k).is_Integer and k >= 2))
        if root != 1:
            yield term, term / root**2, root, lambda mean: mean**2


def _logarithm(world: World, summand: Expr, index: Atom) -> Iterator[Reading]:
    """The normal form has split the logarithm of a quotient, so its pieces are joined again."""

    def negated_log(mean: Expr) -> Expr | None:
        return -elementary.log(world, mean) if signs.positive(world, mean) else None

    logs = [a for a in atoms_of(summand) if a.tag == "log" and mentions(a, index)]
    slopes = [line[0] for log in logs if (line := linear_in(summand, log))]
    if not logs or len(slopes) < len(logs):
        return
    weight = slopes[0] if signs.nonnegative(world, slopes[0]) else -slopes[0]
    shares = [normal(slope * reciprocal(weight)) for slope in slopes]
    if all(share.is_Integer for share in shares):
        joined = Add(*(share * log for share, log in zip(shares, logs, strict=True)))
        yield weight * joined, weight, elementary.exp(world, -joined), negated_log
