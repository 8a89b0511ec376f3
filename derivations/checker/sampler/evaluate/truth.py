"""How true a statement is at a point."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from derivations.checker.sampler.evaluate import likeness, optima, quantifiers
from derivations.checker.sampler.evaluate.machine import Machine, Truth
from derivations.checker.sampler.evaluate.structure import facts
from derivations.checker.sampler.numbers import matrices
from derivations.checker.sampler.numbers.arithmetic import RATIONALS, entries, is_infinite
from derivations.checker.sampler.numbers.duals import Dual, Value, primal
from derivations.checker.sampler.numbers.errors import Imprecise, Known, Undefined
from derivations.checker.sampler.numbers.intervals import Interval, enclose
from derivations.checker.tree import nodes as tree

SIGNS = Known({"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)})
FLOAT_TOLERANCE = 1e-11
LARGEST_TRUSTED_FLOAT = 1e6  # beside a larger one, a small error could hide


def truth(machine: Machine, statement: tree.Statement) -> Truth:
    return STATEMENTS[type(statement)](machine, statement)


def _connect(machine: Machine, statement: tree.Connect) -> Truth:
    parts = (false_if_undefined(machine, part) for part in statement.parts)
    if statement.connective in ("and", "or"):
        side = 1 if statement.connective == "or" else -1
        best = Truth.FALSE.value
        while best < Truth.TRUE and (part := next(parts, None)) is not None:
            best = max(best, side * part)
        return Truth(side * best)
    first, second = parts
    forward = max(-first, second)
    both = statement.connective == "iff"
    return Truth(min(forward, max(-second, first)) if both else forward)


def false_if_undefined(machine: Machine, statement: tree.Statement) -> Truth:
    try:
        return truth(machine, statement)
    except Undefined:
        if not machine.arithmetic.bits:
            raise
        return Truth.FALSE


def is_certainly(machine: Machine, condition: tree.Statement) -> bool:
    found = truth(machine, condition)
    if abs(found) < Truth.TRUE:
        raise Imprecise("a case could not be decided")
    return found is Truth.TRUE


def instance_name(machine: Machine, statement: tree.Statement) -> Any:
    """Tells the instances of a quantified equation apart."""
    values = map(machine.bound.get, facts(statement).free)
    return id(statement), *(x if isinstance(x, Real) or x is None else id(x) for x in values)


def _for_all(machine: Machine, statement: tree.ForAll) -> Truth:
    judge = partial(false_if_undefined, machine)
    cases = quantifiers.instances(machine, statement.variables)
    if cases is None:
        return quantifiers.search(machine, statement, judge)
    worst = Truth.TRUE
    for case in cases:
        worst = min(worst, machine.under(case, judge, statement.body))
        if worst is Truth.FALSE:
            break
    return worst


def _surely(machine: Machine, statement: tree.Surely) -> Truth:
    worst = Truth.TRUE
    for found, _ in likeness.outcomes(machine, statement, partial(truth, machine)):
        if (worst := min(worst, found)) is Truth.FALSE:
            break
    return worst


def _of_laws(machine: Machine, statement: tree.Statement) -> Truth:
    if machine.point.world.grants(statement):
        return Truth.TRUE
    found = []
    for _, each in likeness.consequences(statement):
        found.append(truth(machine, each))
        if found[-1] is Truth.FALSE:
            break
    return min(Truth.LIKELY, *found) if found else Truth.UNKNOWN


def _compare(machine: Machine, statement: tree.Compare) -> Truth:
    relation = statement.relation
    if machine.point.granted and instance_name(machine, statement) in machine.point.granted:
        return Truth.TRUE
    if relation == "=":
        sides = tree.unnamed(statement.left), tree.unnamed(statement.right)
        if tree.Optimum in map(type, sides) and (found := _of_optima(machine, sides)) is not None:
            return found
    try:
        left = machine.value(statement.left)
    except Imprecise:
        machine.value(statement.right)  # it may be undefined for certain
        raise
    right = machine.value(statement.right)
    if relation in ("succ", "succeq"):
        return _definite(machine, primal(left), primal(right), relation == "succ")
    if type(left) is type(right) is int and relation != "!=":
        return Truth.TRUE if (left > right) - (left < right) in SIGNS[relation] else Truth.FALSE
    sought, worst = "=" if relation == "!=" else relation, Truth.TRUE
    for one, other in zip(entries(left), entries(right), strict=True):
        if (found := _relate(machine, sought, one, other)) < worst:
            worst = found
    return Truth(-worst) if relation == "!=" else worst


def _of_optima(machine: Machine, sides: tuple[tree.Expr, tree.Expr]) -> Truth | None:
    """None if the values must tell."""
    if all(isinstance(side, tree.Optimum) and side.argument for side in sides):
        return optima.same_sets(machine, *sides)
    for best, claimed in (sides, sides[::-1]):
        if isinstance(best, tree.Optimum) and optima.is_beaten(machine, best, claimed):
            return Truth.FALSE
    return None


def _relate(machine: Machine, relation: str, left: Value, right: Value) -> Truth:
    is_varied = type(left) is Dual or type(right) is Dual
    if is_varied:
        left, right = primal(left), primal(right)
    side, confidence = _order(machine, left, right)
    if side == 0 and is_varied:
        raise Imprecise("a derivative where two cases meet")
    return confidence if side in SIGNS[relation] else Truth(-confidence)


def _order(machine: Machine, left: Value, right: Value) -> tuple[int, Truth]:
    """The sign of left - right, and how sure that is."""
    if type(left) in RATIONALS and type(right) in RATIONALS:
        gap = left.numerator * right.denominator - right.numerator * left.denominator
        return (gap > 0) - (gap < 0), Truth.TRUE
    if is_infinite(left) or is_infinite(right):
        return _order(machine, *(int(np.sign(x)) if is_infinite(x) else 0 for x in (left, right)))
    gap = left - right
    if isinstance(gap, float):
        scale = max(abs(left), abs(right))
        if abs(gap) > FLOAT_TOLERANCE * scale:
            return (1 if gap > 0 else -1), Truth.TRUE
        return 0, Truth.LIKELY if scale < LARGEST_TRUSTED_FLOAT else Truth.UNKNOWN
    if type(gap) is not Interval:
        return (gap > 0) - (gap < 0), Truth.TRUE
    if not gap.holds_zero or gap.magnitude == -math.inf:
        return gap.sign, Truth.TRUE
    return 0, Truth.LIKELY if _is_negligible(machine, gap, left, right) else Truth.UNKNOWN


def _is_negligible(machine: Machine, gap: Interval, *sides: Value) -> bool:
    """Both beside 1 and beside the sides: neither a large offset nor a tiny factor may hide it."""
    boxes = [enclose(side, gap.bits) for side in sides]
    scale = max((box.magnitude for box in boxes if not box.holds_zero), default=0)
    if machine.estimated:
        return gap.magnitude < max(scale, 0) - 8
    if gap.bits > 1000 and gap.magnitude < scale - 1000:
        return True
    return gap.magnitude < min(scale, 0) - 64


def _definite(machine: Machine, left: Value, right: Value, strictly: bool) -> Truth:
    if not machine.arithmetic.bits:
        matrix = np.atleast_2d(left - right)
        margin = 1e-9 * max(np.abs(left).max(), np.abs(right).max())
        if np.abs(matrix - matrix.T).max() > margin:
            return Truth.FALSE
        least = np.linalg.eigvalsh(matrix)[0]
        return Truth.UNKNOWN if abs(least) <= margin else Truth(2 * int(np.sign(least)))
    matrix = np.array(left - right, object, ndmin=2)
    mirrored = zip(*np.triu_indices(len(matrix), 1), strict=True)
    pairs = (_relate(machine, "=", matrix[i, j], matrix[j, i]) for i, j in mirrored)
    symmetric = min(pairs, default=Truth.TRUE)
    try:
        positive = matrices.is_positive(machine.arithmetic, matrix, strictly)
        return symmetric if positive else Truth.FALSE
    except Imprecise:  # singular, as far as the digits show: nudge it either way
        size = max(enclose(x, 64).magnitude for x in matrix.flat)
        if not -10_000 < size < 10_000:
            raise
        nudge = machine.arithmetic.whole_power(2, int(size) - machine.arithmetic.bits // 4)
        nudged = matrix + np.eye(len(matrix), dtype=object) * nudge
        if not matrices.is_positive(machine.arithmetic, nudged, False):
            return Truth.FALSE
        return min(symmetric, Truth.UNLIKELY if strictly else Truth.LIKELY)


STATEMENTS: Known[type, Callable[[Machine, Any], Truth]] = Known(
    {
        tree.Compare: _compare,
        tree.Connect: _connect,
        tree.ForAll: _for_all,
        tree.Surely: _surely,
        tree.Distributed: _of_laws,
        tree.Independent: _of_laws,
    }
)
