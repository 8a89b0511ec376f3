"""Proving a comparison as it stands: entry by entry, by the normal form and by signs."""

from dataclasses import dataclass, replace
from functools import partial

from sympy import Expr, oo

from derivations.checker.tree import nodes as tree

from ..kernel import certificates, goals, hypotheses, rewriting
from ..kernel.certificates import admit, require
from ..kernel.rational import normal
from ..kernel.scope import Place, Scope, as_scalar, difference, infinity
from ..kernel.sign_sets import OF_RELATION, ZERO, within
from ..kernel.world import Split, proposals
from . import definite, equality, limits, matrices


@dataclass(frozen=True)
class Directly(goals.Move):
    def proves(self, scope: Scope, goal: tree.Compare) -> bool:
        goal = as_scalar(goal)
        if goal.relation in definite.SIGNS:
            return _is_definite(scope, goal)
        for side, other in ((goal.left, goal.right), (goal.right, goal.left)):
            if (far := infinity(other)) and isinstance(side, tree.Limit):
                return goal.relation == "=" and limits.limit(scope, side) == far * oo
        everywhere = scope.places(goal.left.shape, bound=False)
        return all(goals.by_cases(scope, partial(_at, goal, place)) for place in everywhere)


@dataclass(frozen=True)
class Contradiction(goals.Move):
    """Two things differ if nothing can make them equal."""

    method = "contradiction"

    def proves(self, scope: Scope, goal: tree.Compare) -> bool:
        require(goal.relation == "!=")
        matrices.whole(scope, difference(goal))  # both sides must be defined
        hypotheses.suppose(
            scope, replace(goal, relation="=")
        )  # raises Impossible, if all goes well
        return False


def _at(goal: tree.Compare, place: Place, scope: Scope) -> bool:
    world, record, sign = scope.world, scope.record, OF_RELATION[goal.relation]
    place = tuple(rewriting.refresh(world, index) for index in place)

    def learnt() -> int:
        return len(world.rules) + len(world.general_rules) + len(record.missing)

    before = learnt()
    left, right = (scope.lower(side, *place) for side in (goal.left, goal.right))
    gap = left - right
    if learnt() > before and normal(gap) != 0:
        gap = rewriting.refresh(world, gap)
    residue = equality.reduced(world, gap)
    record.sides, record.residue = record.sides or (left, right), residue
    if residue == 0:
        return bool(sign & ZERO)
    forms: dict[Expr, None] = dict.fromkeys([gap, residue] if sign != ZERO else [])
    if any(certificates.shows(world, form, sign) for form in forms):
        record.methods.append("signs")
        return True
    for term, by_value in proposals(world.store.tactics.splits, world.sandbox(), residue):
        admit(world, [residue, *world.facts], term)
        raise Split(term, by_value)
    return False


def _is_definite(scope: Scope, goal: tree.Compare) -> bool:
    gap, sign = difference(goal), definite.SIGNS[goal.relation]
    scope.record.methods.append("signs")
    if not Directly().proves(scope, tree.Compare("=", gap, tree.Transpose(gap))):
        return False
    if definite.form_has_sign(scope.world, matrices.whole(scope, gap), sign):
        return True
    left = tree.unnamed(goal.left)
    terms = list(left.terms) if isinstance(left, tree.Add) else [left]
    if normal((right := matrices.whole(scope, goal.right)).body) != 0:  # it must be one of them
        require(shared := [term for term in terms if matrices.whole(scope, term) is right])
        terms.remove(shared[0])
    return bool(terms) and within(definite.form_sign(scope, tree.Add(tuple(terms))), sign)
