"""Proving a comparison as it stands: entry by entry, by the normal form and by signs."""

from dataclasses import dataclass, replace
from functools import partial

from sympy import Expr, oo

from derivations.checker.tree import nodes as tree

from ..kernel import certificates, goals, hypotheses, rewriting
from ..kernel.assembly import minus
from ..kernel.certificates import admit, require
from ..kernel.rational import normal
from ..kernel.scope import Place, ProofScope, as_scalar, difference, infinity
from ..kernel.sign_sets import OF_RELATION, ZERO, within
from ..kernel.state import Split, proposals
from . import definite, equality, limits, matrices


@dataclass(frozen=True)
class Directly(goals.Move):
    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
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

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        require(goal.relation == "!=")
        matrices.whole(scope, difference(goal))  # both sides must be defined
        hypotheses.suppose(
            scope, replace(goal, relation="=")
        )  # raises Impossible, if all goes well
        return False


def suppose_strict(scope: ProofScope, statement: tree.Compare) -> None:
    """|u| < c bounds u from both sides."""
    hypotheses.entries(scope, statement)
    sides = tree.unnamed(statement.left), tree.unnamed(statement.right)
    small, large = sides if statement.relation == "<" else sides[::-1]
    if isinstance(small, tree.Apply) and small.function == "abs":
        for side in (small.arguments[0], tree.Negate(small.arguments[0])):
            hypotheses.entries(scope, tree.Compare("<", side, large))


def _at(goal: tree.Compare, place: Place, scope: ProofScope) -> bool:
    state, record, sign = scope.state, scope.record, OF_RELATION[goal.relation]
    place = tuple(rewriting.refresh(state, index) for index in place)

    def learnt() -> int:
        return len(state.rules) + len(state.general_rules) + len(record.missing)

    before = learnt()
    left, right = (scope.lower(side, *place) for side in (goal.left, goal.right))
    gap = minus(left, right)
    if learnt() > before and normal(gap) != 0:
        gap = rewriting.refresh(state, gap)
    residue = equality.reduced(state, gap)
    record.sides, record.residue = record.sides or (left, right), residue
    if residue == 0:
        return bool(sign & ZERO)
    forms: dict[Expr, None] = dict.fromkeys([gap, residue] if sign != ZERO else [])
    if any(certificates.shows(state, form, sign) for form in forms):
        record.methods.append("signs")
        return True
    for term, by_value in proposals(state.store.tactics.splits, state.sandbox(), residue):
        admit(state, [residue, *state.facts], term)
        raise Split(term, by_value)
    return False


def _is_definite(scope: ProofScope, goal: tree.Compare) -> bool:
    gap, sign = difference(goal), definite.SIGNS[goal.relation]
    scope.record.methods.append("signs")
    if not Directly().proves(scope, tree.Compare("=", gap, tree.Transpose(gap))):
        return False
    if definite.form_has_sign(scope.state, matrices.whole(scope, gap), sign):
        return True
    left = tree.unnamed(goal.left)
    terms = list(left.terms) if isinstance(left, tree.Add) else [left]
    if normal((right := matrices.whole(scope, goal.right)).body) != 0:  # it must be one of them
        require(shared := [term for term in terms if matrices.whole(scope, term) is right])
        terms.remove(shared[0])
    return bool(terms) and within(definite.form_sign(scope, tree.Add(tuple(terms))), sign)
