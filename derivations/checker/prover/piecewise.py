"""Definitions by cases, and matrices written cell by cell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sympy import Add, Expr, Mul, S

from derivations.checker.prover import elementary, knowledge, lowering, rewriting
from derivations.checker.prover.atoms import Undecided, atoms_of, is_ground
from derivations.checker.prover.rational import normal
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Case,
    Impossible,
    Split,
    World,
    by_sign,
)
from derivations.checker.tree import nodes as tree

SIGNS = {
    "=": ZERO,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}


def _indicator(world: World, term: Expr, sign: int) -> Expr:
    parts = {
        POSITIVE: lambda: elementary.step(world, term),
        ZERO: lambda: elementary.delta(world, term),
        NEGATIVE: lambda: elementary.step(world, -term),
    }
    if sign in parts:
        return parts[sign]()
    return 1 - parts[ANY & ~sign]()


def _condition(scope: Scope, condition: tree.Statement) -> tuple[Expr, list[Case], list[Case]]:
    """Its indicator, what follows where it holds, and what follows where it does not."""
    if isinstance(condition, tree.Connect) and condition.connective in ("and", "or"):
        parts = [_condition(scope, part) for part in condition.parts]
        if condition.connective == "and":
            return Mul(*(p[0] for p in parts)), [case for p in parts for case in p[1]], []
        return 1 - Mul(*(1 - p[0] for p in parts)), [], [case for p in parts for case in p[2]]
    if not isinstance(condition, tree.Compare) or condition.left.shape.axes:
        raise Undecided("no rule for a condition of this kind")
    gap = lowering.lower(scope, condition.left) - lowering.lower(scope, condition.right)
    if is_moving(gap):
        scope.require(gap, NONZERO, tree.Compare("!=", condition.left, condition.right))
        gap = rewriting.at_the_point(scope.world, gap)
    sign = SIGNS[condition.relation]
    return _indicator(scope.world, gap, sign), [(gap, sign)], [(gap, ANY & ~sign)]


def _guarded(scope: Scope, weight: Expr, known: list[Case], read: Callable[[Scope], Expr]) -> Expr:
    """`weight` times a value that needs to be defined only where the weight is 1."""
    weight = normal(weight)
    if weight.is_Number:
        return read(scope) if weight else S.Zero
    for atom in atoms_of(weight):
        if atom.tag in ("step", "delta") and is_ground(atom):
            raise Split(by_sign(atom.body))
    with scope.region() as region:
        try:
            for term, sign in known:
                knowledge.restrict(region.world, term, sign)
        except Impossible:
            return S.Zero
        # What is learnt here holds for these indices only, not for all in their ranges.
        return weight * read(replace(region, indices=()))


def cases(scope: Scope, node: tree.Cases, place: Sequence[Expr]) -> Expr:
    excluded: list[Case] = []
    parts, remaining = [], S.One

    def reading(value: tree.Expr) -> Callable[[Scope], Expr]:
        return lambda inner: lowering.lower(inner, value, *place)

    for condition, value in node.branches:
        weight, holds, fails = _condition(scope, condition)
        parts.append(_guarded(scope, remaining * weight, [*excluded, *holds], reading(value)))
        remaining, excluded = normal(remaining * (1 - weight)), [*excluded, *fails]
        if remaining == 0:
            break
    otherwise = _no_case if node.otherwise is None else reading(node.otherwise)
    return Add(*parts, _guarded(scope, remaining, excluded, otherwise))


def _no_case(scope: Scope) -> Expr:
    raise Undecided("the cases may leave something out")


def blocks(scope: Scope, node: tree.Blocks, place: Sequence[Expr]) -> Expr:
    indices = iter(place)
    row, column = (
        next(indices) if axis else None for axis in (node.shape.rows, node.shape.columns)
    )
    heights = _bands(scope, node.shape.rows, [cells[0].shape.rows for cells in node.cells], row)
    parts = []
    for cells, (above, known_row, own_row) in zip(node.cells, heights, strict=True):
        widths = _bands(scope, node.shape.columns, [cell.shape.columns for cell in cells], column)
        for cell, (beside, known_column, own_column) in zip(cells, widths, strict=True):
            read = partial(_cell, cell, [*own_row, *own_column])
            parts.append(_guarded(scope, above * beside, [*known_row, *known_column], read))
    return Add(*parts)


def _cell(cell: tree.Expr, place: list[Expr], scope: Scope) -> Expr:
    return lowering.lower(scope, cell, *place)


def _bands(
    scope: Scope, axis: tree.Axis | None, own_axes: list[tree.Axis | None], index: Expr | None
) -> list[tuple[Expr, list[Case], list[Expr]]]:
    """For each cell along an axis: whether `index` is in it, what follows, and its index there."""
    if axis is None or index is None:
        return [(S.One, [], [])]
    world, start = scope.world, lowering.ends(scope, axis)[0]
    bands: list[tuple[Expr, list[Case], list[Expr]]] = []
    for own in own_axes:
        if own is None:
            bands.append((elementary.delta(world, index - start), [], []))
            start += 1
            continue
        first, last = lowering.ends(scope, own)
        inner = normal(index - start + first)
        known = [(inner - first + 1, POSITIVE), (last + 1 - inner, POSITIVE)]
        bands.append((Mul(*(elementary.step(world, term) for term, _ in known)), known, [inner]))
        start += last - first + 1
    return bands
