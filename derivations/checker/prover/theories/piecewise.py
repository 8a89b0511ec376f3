"""Definitions by cases, and matrices written cell by cell."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sympy import Add, Expr, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import facts, rewriting, signs
from ..kernel.assembly import minus, times
from ..kernel.atoms import Undecided, is_ground, is_moving, of_kind
from ..kernel.rational import fraction, normal
from ..kernel.scope import Place, ProofScope, as_scalar
from ..kernel.sign_sets import ANY, NEGATIVE, OF_RELATION, POSITIVE, ZERO, Case
from ..kernel.state import Impossible, ProofState, Split
from .jumps import DELTA, STEP, delta, step


def _indicator(state: ProofState, term: Expr, sign: int) -> Expr:
    if sign == ZERO:
        return delta(state, term)
    if sign in (POSITIVE, NEGATIVE):
        return step(state, term if sign == POSITIVE else -term)
    return 1 - _indicator(state, term, ANY & ~sign)


def _condition(scope: ProofScope, condition: tree.Statement) -> tuple[Expr, list[Case], list[Case]]:
    """Its indicator, what follows where it holds, and what follows where it does not."""
    if isinstance(condition, tree.Connect) and condition.connective in ("and", "or"):
        parts = [_condition(scope, part) for part in condition.parts]
        if condition.connective == "and":
            return Mul(*(p[0] for p in parts)), [case for p in parts for case in p[1]], []
        return 1 - Mul(*(1 - p[0] for p in parts)), [], [case for p in parts for case in p[2]]
    if not isinstance(condition, tree.Compare) or condition.left.shape.axes:
        raise Undecided("no rule for a condition of this kind")
    gap = minus(scope.lower(condition.left), scope.lower(condition.right))
    if is_moving(gap):
        scope.require(gap, condition.left, "!=", condition.right)
        gap = rewriting.at_the_point(scope.state, gap)
    sign = OF_RELATION[as_scalar(condition).relation]
    return _indicator(scope.state, gap, sign), [(gap, sign)], [(gap, ANY & ~sign)]


def _guarded(
    scope: ProofScope, weight: Expr, known: list[Case], read: Callable[[ProofScope], Expr]
) -> Expr:
    """`weight` times a value that needs to be defined only where the weight is 1."""
    weight = normal(weight)
    if weight.is_Number:
        return read(scope) if weight else S.Zero
    for atom in filter(is_ground, of_kind(weight, STEP, DELTA)):
        raise Split(atom.body)
    with scope.region() as region:
        try:
            for term, sign in known:
                facts.restrict(region.state, term, sign)
        except Impossible:
            return S.Zero
        # What is learnt here holds for these indices only, not for all in their ranges.
        value = read(replace(region, indices=()))
    # No divisor may be 0 where the weight is, or clearing it would lose that case.
    top, below = fraction(value)
    safe = [(b if signs.nonzero(scope.state, b) else weight * (b - 1) + 1, k) for b, k in below]
    return times(weight, value if tuple(safe) == below else top * Mul(*(b**-k for b, k in safe)))


def cases(scope: ProofScope, node: tree.Cases, place: Place) -> Expr:
    excluded: list[Case] = []
    parts, remaining = [], S.One
    for condition, value in node.branches:
        weight, holds, fails = _condition(scope.warily(), condition)
        parts.append(
            _guarded(scope, remaining * weight, [*excluded, *holds], partial(_read, value, place))
        )
        remaining, excluded = normal(remaining * (1 - weight)), [*excluded, *fails]
        if remaining == 0:
            break
    otherwise = _no_case if node.otherwise is None else partial(_read, node.otherwise, place)
    return Add(*parts, _guarded(scope, remaining, excluded, otherwise))


def _no_case(scope: ProofScope) -> Expr:
    raise Undecided("the cases may leave something out")


def blocks(scope: ProofScope, node: tree.Blocks, place: Place) -> Expr:
    indices = iter(place)
    row, column = (
        next(indices) if axis else None for axis in (node.shape.rows, node.shape.columns)
    )
    heights = _bands(scope, node.shape.rows, [cells[0].shape.rows for cells in node.cells], row)
    parts = []
    for cells, (above, known_row, own_row) in zip(node.cells, heights, strict=True):
        widths = _bands(scope, node.shape.columns, [cell.shape.columns for cell in cells], column)
        for cell, (beside, known_column, own_column) in zip(cells, widths, strict=True):
            read = partial(_read, cell, [*own_row, *own_column])
            parts.append(_guarded(scope, above * beside, [*known_row, *known_column], read))
    return Add(*parts)


def _read(node: tree.Expr, place: Place, scope: ProofScope) -> Expr:
    return scope.lower(node, *place)


def _bands(
    scope: ProofScope, axis: tree.Axis | None, own_axes: list[tree.Axis | None], index: Expr | None
) -> list[tuple[Expr, list[Case], list[Expr]]]:
    """For each cell along an axis: whether `index` is in it, what follows, and its index there."""
    if axis is None or index is None:
        return [(S.One, [], [])]
    state, start = scope.state, scope.ends(axis)[0]
    bands: list[tuple[Expr, list[Case], list[Expr]]] = []
    for own in own_axes:
        if own is None:
            bands.append((delta(state, index - start), [], []))
            start += 1
            continue
        first, last = scope.ends(own)
        inner = normal(index - start + first)
        known = [(inner - first + 1, POSITIVE), (last + 1 - inner, POSITIVE)]
        bands.append((Mul(*(step(state, term) for term, _ in known)), known, [inner]))
        start += last - first + 1
    return bands
