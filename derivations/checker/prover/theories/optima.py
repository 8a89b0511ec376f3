"""The best value of an objective, and its best points."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from sympy import Expr, S

from derivations.checker.tree import nodes as tree

from ..kernel import certificates, goals, lemmas, signs
from ..kernel.atoms import Undecided, Variable, variables_of
from ..kernel.rational import reciprocal
from ..kernel.scope import Place, ProofScope
from ..kernel.sign_sets import POSITIVE
from ..kernel.state import ProofState, proposals
from . import equality, powers


def read(scope: ProofScope, node: tree.Optimum, place: Place) -> Expr:
    raise Undecided("no rule for the best value of a function")


def _sides(goal: tree.Compare, argument: bool) -> tuple[tree.Optimum, tree.Expr]:
    sides = [tree.unnamed(side) for side in (goal.left, goal.right)]
    best, other = sorted(sides, key=lambda side: not isinstance(side, tree.Optimum))
    if goal.relation != "=" or not isinstance(best, tree.Optimum) or best.argument != argument:
        raise Undecided("no rule for this statement about an optimum")
    return best, other


@dataclass(frozen=True)
class BestValue(goals.Move):
    """The objective has the value at this point, and nowhere a better one."""

    method = "signs"
    point: Fraction | tree.Expr

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        best, value = _sides(goal, argument=False)
        certificates.require(len(best.variables) == 1)
        point = tree.Number(self.point) if isinstance(self.point, Fraction) else self.point
        certificates.require(point is not self.point or goals.quoted(scope, goal, point))
        (symbol,) = best.variables
        reached = tree.Compare("=", tree.substitute(best.body, {symbol: point}), value)
        bound = tree.Compare(">=" if best.sense == "min" else "<=", best.body, value)
        both = tree.Connect("and", (reached, tree.ForAll((symbol,), bound)))
        return lemmas.admits(scope, symbol, point, {}) and goals.surely(scope, both)


@dataclass(frozen=True)
class SameOptima(goals.Move):
    """Two objectives have the same best points if one is a monotone function of the other."""

    method = "monotone"

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        best, other = _sides(goal, argument=True)
        if not isinstance(other, tree.Optimum):
            return _is_only_optimum(scope, best, other)
        kinds = [[(v.form, v.domain, v.family) for v in side.variables] for side in (best, other)]
        return other.argument and kinds[0] == kinds[1] and _same_order(scope, best, other)


def _is_only_optimum(scope: ProofScope, optimum: tree.Optimum, point: tree.Expr) -> bool:
    if len(optimum.variables) > 1:
        return False
    (symbol,) = optimum.variables
    best = tree.substitute(optimum.body, {symbol: point})
    worse = tree.Compare(">" if optimum.sense == "min" else "<", optimum.body, best)
    elsewhere = tree.Connect("implies", (tree.Compare("!=", symbol, point), worse))
    is_allowed = lemmas.admits(scope, symbol, point, {})
    return is_allowed and goals.establish(scope, tree.ForAll((symbol,), elsewhere))


def _same_order(scope: ProofScope, first: tree.Optimum, second: tree.Optimum) -> bool:
    """Between any two points, one objective changes by a positive constant times the other."""
    state, own, forms = scope.state, set[Variable](), []
    for _ in range(2):
        inner = scope
        for one, other in zip(first.variables, second.variables, strict=True):
            own.add(variable := inner.declare(one))
            inner = inner.standing_for(one, variable).standing_for(other, variable)
        forms.append([_monotone(state, inner.lower(side.body)) for side in (first, second)])
    scope.record.sides = (forms[0][0]["itself"], forms[0][1]["itself"])
    changes = [
        [equality.merged(state, here[k] - there[k]) for k in here if k in there]
        for here, there in zip(*forms, strict=True)
    ]
    orientation = 1 if first.sense == second.sense else -1
    for one, other in product(*changes):
        for ratio in proposals(state.store.tactics.ratios, state.sandbox(), one, other):
            try:
                certificates.admit(state, [one, other], ratio)
            except Undecided:
                continue
            if variables_of(ratio) & own or not signs.sign(state, orientation * ratio) & POSITIVE:
                continue
            is_multiple = equality.reduced(state, one - ratio * other) == 0
            if is_multiple and certificates.shows(state, orientation * ratio, POSITIVE):
                scope.record.residue = S.Zero
                return True
    return False


def _monotone(state: ProofState, objective: Expr) -> dict[str, Expr]:
    """Strictly increasing functions of the objective, by name."""
    forms = {"itself": objective}
    for side in (1, -1):
        if signs.positive(state, side * objective):
            forms[f"log {side}"] = side * powers.log(state, side * objective)
            forms[f"reciprocal {side}"] = -reciprocal(objective)
        if signs.nonnegative(state, side * objective):
            forms[f"square {side}"] = side * objective**2
    return forms
