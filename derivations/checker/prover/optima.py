"""Two objectives have the same best points if one is a monotone function of the other."""

from __future__ import annotations

from itertools import product

from sympy import Expr, S

from derivations.checker.prover import elementary, equality, goals, lemmas, lowering, signs
from derivations.checker.prover.atoms import Undecided, Variable, variables_of
from derivations.checker.prover.rational import normal, reciprocal, terms
from derivations.checker.prover.scope import Scope
from derivations.checker.prover.world import NONNEGATIVE, POSITIVE, World
from derivations.checker.tree import nodes as tree


def compare(goal: tree.Compare, scope: Scope) -> bool:
    sides = [lowering.unnamed(side) for side in (goal.left, goal.right)]
    optimum, other = sorted(sides, key=lambda side: not isinstance(side, tree.Optimum))
    if goal.relation != "=" or not optimum.argument:
        raise Undecided("no rule for the best value of a function")
    if not isinstance(other, tree.Optimum):
        return _is_only_optimum(scope, optimum, other)
    kinds = [[(v.form, v.domain, v.family) for v in side.variables] for side in sides]
    return other.argument and kinds[0] == kinds[1] and _same_order(scope, optimum, other)


def _is_only_optimum(scope: Scope, optimum: tree.Optimum, point: tree.Expr) -> bool:
    if len(optimum.variables) > 1:
        return False
    (symbol,) = optimum.variables
    best = tree.substitute(optimum.body, {symbol: point})
    worse = tree.Compare(">" if optimum.sense == "min" else "<", optimum.body, best)
    elsewhere = tree.ForAll(
        (symbol,), tree.Connect("implies", (tree.Compare("!=", symbol, point), worse))
    )
    return lemmas.admits(scope, symbol, point) and goals.establish(scope, elsewhere)


def _same_order(scope: Scope, first: tree.Optimum, second: tree.Optimum) -> bool:
    """Compare how the objectives change between any two points."""
    world, own, forms = scope.world, set[Variable](), []
    for _ in range(2):
        inner = scope
        for one, other in zip(first.variables, second.variables, strict=True):
            variable = lowering.declare(inner, one)
            own.add(variable)
            inner = lowering.standing_for(
                lowering.standing_for(inner, one, variable), other, variable
            )
        forms.append([_monotone(world, lowering.lower(inner, o.body)) for o in (first, second)])
    scope.record.sides = (forms[0][0]["itself"], forms[0][1]["itself"])
    changes = [
        [here[k] - there[k] for k in here if k in there] for here, there in zip(*forms, strict=True)
    ]
    orientation = 1 if first.sense == second.sense else -1
    for one, other in product(*changes):
        one, other = equality.merged(world, one), equality.merged(world, other)
        for ratio in _ratios(one, other, own):
            if not signs.sign(world, orientation * ratio) & POSITIVE:
                continue
            is_multiple = equality.reduced(world, one - ratio * other) == 0
            if is_multiple and signs.shows(world, orientation * ratio, POSITIVE):
                scope.record.residue = S.Zero
                return True
    return False


def _monotone(world: World, objective: Expr) -> dict[str, Expr]:
    """Strictly increasing functions of the objective, by name."""
    forms = {"itself": objective}
    for side in (1, -1):
        if signs.positive(world, side * objective):
            forms[f"log {side}"] = side * elementary.log(world, side * objective)
            forms[f"reciprocal {side}"] = -reciprocal(objective)
        if signs.has(world, side * objective, NONNEGATIVE):
            forms[f"square {side}"] = side * objective**2
    return forms


def _ratios(one: Expr, other: Expr, own: set[Variable]) -> list[Expr]:
    """Candidates for a constant c with one = c * other."""
    if other == 0:
        return []
    found = [normal(one * reciprocal(other))]
    found += [normal(term * reciprocal(terms(other)[0])) for term in terms(one)[:12]]
    return [
        ratio for ratio in dict.fromkeys([*found, S.One, -S.One]) if not variables_of(ratio) & own
    ]
