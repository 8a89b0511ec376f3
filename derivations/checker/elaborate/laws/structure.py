"""Independence is built into a law's tables: each variable depends only on its parents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations

from derivations.checker.elaborate.laws.terms import Apart, Mass, Value, variables_in
from derivations.checker.tree import nodes as t

Block = tuple[tuple[str, ...], tuple[str, ...]]  # some variables, and their parents


def _factors(value: t.Expr) -> Iterator[t.Expr]:
    value = t.unnamed(value)
    if isinstance(value, t.Multiply):
        yield from (*_factors(value.left), *_factors(value.right))
    else:
        yield value


def factorisation(statement: t.Statement) -> tuple[list[Mass], list[Apart]] | None:
    """What p(x, y) = p(x) p(y) and p(z | x, y) = p(z | y) say, if it is said of all values."""
    if not isinstance(statement, t.Compare) or statement.relation != "=":
        return None
    for one, other in permutations((statement.left, statement.right)):
        found = [t.unnamed(one), *_factors(other)]
        masses = [each for each in found if isinstance(each, Mass) and _is_general(each)]
        if len(masses) == len(found) and len({each.law for each in masses}) == 1:
            if (aparts := _chained(masses[0], masses[1:])) is not None:
                return masses, aparts
    return None


def _is_general(mass: Mass) -> bool:
    return all(
        isinstance(each, Value)
        and not (each.may_be_event or each.sample)
        and each.spelling.lower()
        .replace("{", "")
        .replace("}", "")
        .endswith(each.variable.replace("{", "").replace("}", ""))
        for each in (*mass.targets, *mass.given)
    )


def _chained(whole: Mass, parts: Sequence[Mass]) -> list[Apart] | None:
    known, pending, found = variables_in(*whole.given), list(parts), []
    while ready := [each for each in pending if variables_in(*each.given) <= known]:
        own, given = variables_in(*ready[0].targets), variables_in(*ready[0].given)
        if own & known:
            return None
        found += [Apart(own, known - given, given)] if known - given else []
        known |= own
        pending.remove(ready[0])
    return found if not pending and known == variables_in(*whole.targets, *whole.given) else None


def blocks_for(variables: Sequence[str], aparts: Sequence[Apart]) -> list[Block] | None:
    """Tables that give all laws with these independences, and no others. None if none is found."""
    if not aparts:
        return [(tuple(variables), ())]
    for order in permutations(variables):
        parents = {name: set(order[:at]) for at, name in enumerate(order)}
        if all(_impose(order, parents, apart) for apart in aparts):
            return [((n,), tuple(p for p in order if p in parents[n])) for n in order]
    return None


def _impose(order: Sequence[str], parents: dict[str, set[str]], apart: Apart) -> bool:
    every = apart.first | apart.second | apart.given
    if len(every) < len(apart.first) + len(apart.second) + len(apart.given):
        return False
    for late, early in permutations((apart.first, apart.second)):
        if (
            set(order[: len(every)]) == every
            and set(order[len(every) - len(late) : len(every)]) == late
        ):
            for name in late:
                dropped = set(order[: order.index(name)]) - parents[name]
                if not (dropped <= early or early <= dropped):
                    return False  # to drop both takes a law with no zero, and fails for X = Y
                parents[name] -= early
            return True
    return False
