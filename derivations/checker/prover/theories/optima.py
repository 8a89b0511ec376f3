"""The best value of an objective, and its best points: a feasible witness, and a bound."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from sympy import Expr, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.constructors import at, connect, inner

from ..kernel import certificates, goals, hypotheses, lemmas, signs
from ..kernel.atoms import Undecided, Variable, variables_of
from ..kernel.certificates import require
from ..kernel.rational import reciprocal
from ..kernel.scope import Place, ProofScope, infinity
from ..kernel.sign_sets import POSITIVE
from ..kernel.state import ProofState, proposals
from . import equality, matrices, powers
from .witnesses import fresh, indices_of, is_well_built, zero

Way = Literal["comparing", "shifting", "slopes"]
Places = dict[tree.Symbol, tree.Expr]


def read(scope: ProofScope, node: tree.Optimum, place: Place) -> Expr:
    raise Undecided("no rule for the best value of a function")


def holds_optimum(node: tree.Node) -> bool:
    return any(isinstance(part, tree.Optimum) for part in tree.walk(node))


def cost_of(best: tree.Optimum) -> tree.Expr:
    """What is least at the same places: a norm is squared, and a maximum's objective negated."""
    body = best.body
    if isinstance(tree.unnamed(body), tree.Norm):
        body = tree.Power(body, tree.Number(2 * tree.ONE.value))
    return body if best.sense == "min" else tree.Negate(body)


def _implies(premise: tree.Statement | None, conclusion: tree.Statement) -> tree.Statement:
    return tree.Connect("implies", (premise, conclusion)) if premise else conclusion


def _with_defined_sides(scope: ProofScope, goal: tree.Compare) -> None:
    """What the page's own side needs is a condition of the step, and the witness may rest on it."""
    for side in (goal.left, goal.right):
        if not holds_optimum(side):
            matrices.whole(scope, side)


def claimed_places(goal: tree.Compare) -> tuple[tree.Optimum, tuple[tree.Expr, ...]]:
    """Of arg min = a point, or a column with a number for each variable."""
    sides = [tree.unnamed(side) for side in (goal.left, goal.right)]
    best, point = sorted(sides, key=lambda side: not getattr(side, "argument", False))
    if goal.relation != "=" or not isinstance(best, tree.Optimum) or not best.argument:
        raise Undecided("no rule for this statement about an optimum")
    if len(best.variables) == 1:
        return best, (point,)
    counts = range(1, len(best.variables) + 1)
    return best, tuple(tree.Entry(point, (tree.Number(k * tree.ONE.value),)) for k in counts)


@dataclass(frozen=True)
class _Bound:
    """No feasible point is better than `places`; if `strictly`, none other is as good.

    A `penalty` that is 0 there and nowhere feasible above 0, as a Lagrangian's is, may be added to
    the cost in place of the constraint.
    """

    scope: ProofScope
    best: tree.Optimum
    places: Places
    penalty: tree.Expr | None
    strictly: bool

    def holds(self, way: Way) -> bool:
        scope, best, penalty = self.scope, self.best, self.penalty
        require(not set(best.variables) & set(tree.free_symbols(*(v.domain for v in self.places))))
        if not all(_is_in_domain(scope, *pair) for pair in self.places.items()):
            return False
        cost = cost_of(best)
        here = [tree.Compare("=", cost, cost), *filter(None, [best.constraint])]
        everywhere, premise = [], best.constraint
        if penalty is not None:
            here.append(tree.Compare("=", penalty, tree.ZERO))
            everywhere.append(_implies(premise, tree.Compare("<=", penalty, tree.ZERO)))
            cost, premise = tree.Add((cost, penalty)), None
        if not all(goals.surely(scope, tree.substitute(part, self.places)) for part in here):
            return False
        if way == "slopes":
            scope.state.theorems.append("mean-value")
            everywhere += [self._slopes(cost, variable) for variable in best.variables]
        else:
            everywhere.append(self._compared(cost, premise, way == "shifting"))
        renamed = {variable: fresh(scope, variable) for variable in best.variables}
        every = tree.ForAll(best.variables, connect("and", everywhere))
        return goals.surely(scope, tree.substitute(every, renamed))

    def _compared(
        self, cost: tree.Expr, premise: tree.Statement | None, shifted: bool
    ) -> tree.Statement:
        """Once shifted, each variable stands for its distance from the point."""
        least, places = tree.substitute(cost, self.places), self.places
        if shifted:
            require(all(variable.domain == tree.REALS for variable in places))
            moved = {variable: tree.Add((place, variable)) for variable, place in places.items()}
            cost, premise = (part and tree.substitute(part, moved) for part in (cost, premise))  # type: ignore[assignment]
            places = {variable: zero(self.scope, variable.shape) for variable in places}
        bound = _implies(premise, tree.Compare(">" if self.strictly else ">=", cost, least))
        apart = connect("or", [tree.Compare("!=", *pair) for pair in places.items()])
        return _implies(apart if self.strictly else None, bound)

    def _slopes(self, cost: tree.Expr, variable: tree.Symbol) -> tree.Statement:
        """All over the box, the cost rises as any one entry moves away from the point."""
        require(not variable.domain.integer and not variable.domain.values)
        moving = fresh(self.scope, replace(variable, domain=tree.REALS))
        gradient = tree.Derivative(moving, tree.substitute(cost, {variable: moving}), variable)
        indices = indices_of(self.scope, variable.shape)
        own, point, slope = (
            at(part, indices) for part in (variable, self.places[variable], gradient)
        )
        parts: list[tree.Statement] = [tree.Compare("=", slope, slope)]
        for strict, weak in (">", ">="), ("<", "<="):
            sign = tree.Compare(strict if self.strictly else weak, slope, tree.ZERO)  # type: ignore[arg-type]
            parts.append(_implies(tree.Compare(strict, own, point), sign))  # type: ignore[arg-type]
        return tree.ForAll(indices, connect("and", parts))


def _is_in_domain(scope: ProofScope, variable: tree.Symbol, place: tree.Expr) -> bool:
    if place.shape != variable.shape:
        return False
    indices = indices_of(scope, variable.shape)
    with scope.region() as within:
        for index in indices:
            within = hypotheses.introduce(within, index)
        return lemmas.admits(within, replace(variable, form=tree.SCALAR), at(place, indices), {})


@dataclass(frozen=True)
class BestValue(goals.Move):
    """An optimum in the goal is its objective at these places, whatever its outer binders hold."""

    method = "witness"
    best: tree.Optimum
    places: tuple[tree.Expr, ...]
    penalty: tree.Expr | None = None
    way: Way = "comparing"

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        best, roots = self.best, (goal, *scope.given)
        require(isinstance(best, tree.Optimum) and any(best is part for part in tree.walk(goal)))
        require(not best.argument and len(self.places) == len(best.variables))
        free = tree.free_symbols(*roots)
        outer = tuple(name for name in tree.free_symbols(best) if name not in free)
        moving = (node.variable for node in tree.walk(goal) if isinstance(node, tree.Derivative))
        require(all(_is_open(name.domain) for name in moving if name in outer))
        require(all(is_well_built(place, roots, free + outer) for place in self.places))
        _require_penalty(self.penalty, roots, free + outer + best.variables)
        places = dict(zip(best.variables, self.places, strict=True))
        require(all(place.shape == variable.shape for variable, place in places.items()))
        _with_defined_sides(scope, goal)
        value = tree.substitute(best.body, places)
        rest = tree.transform(goal, lambda node: value if node is best else None)
        is_last = not holds_optimum(rest)  # then it is quicker to fail than the bound
        if is_last and not goals.establish(scope, rest):
            return False
        with scope.region() as within:
            for name in outer:
                within = hypotheses.introduce(within, name)
            is_best = _Bound(within, best, places, self.penalty, strictly=False).holds(self.way)
        return is_best and (is_last or goals.establish(scope, rest))


@dataclass(frozen=True)
class OnlyBestPoint(goals.Move):
    """The point that the goal names is feasible, and every other is worse."""

    method = "witness"
    penalty: tree.Expr | None = None
    way: Way = "comparing"

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        (best, points), roots = claimed_places(goal), (goal, *scope.given)
        _require_penalty(self.penalty, roots, tree.free_symbols(*roots) + best.variables)
        require(not set(best.variables) & set(tree.walk(*points)))
        _with_defined_sides(scope, goal)
        places = dict(zip(best.variables, points, strict=True))
        return _Bound(scope, best, places, self.penalty, strictly=True).holds(self.way)


def _is_open(domain: tree.Domain) -> bool:
    ends = (domain.lower, domain.lower_open), (domain.upper, domain.upper_open)
    return not (domain.integer or domain.values) and all(end is None or o for end, o in ends)


def _require_penalty(
    penalty: tree.Expr | None, roots: tuple[tree.Node, ...], names: tuple[tree.Symbol, ...]
) -> None:
    require(penalty is None or (is_well_built(penalty, roots, names) and not penalty.shape.axes))


@dataclass(frozen=True)
class BySign(goals.Move):
    """Cases, for a best point that divides by this number or has a kink where it is 0."""

    number: tree.Expr
    has_kink: bool = False

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        number, roots = self.number, (goal, *scope.given)
        require(is_well_built(number, roots, tree.free_symbols(*roots)) and not number.shape.axes)
        relations: tuple[tree.Relation, ...] = (">", "<", "=") if self.has_kink else ("!=", "=")
        cases = [tree.Compare(relation, number, tree.ZERO) for relation in relations]
        is_defined = goals.surely(scope, tree.Compare("=", number, number))
        return is_defined and goals.establish(scope, _implies(connect("or", cases), goal))


@dataclass(frozen=True)
class WithEigenvector(goals.Move):
    """Name a unit vector at which the form of a symmetric matrix is this eigenvalue."""

    theorem = "spectral"
    eigenvalue: tree.Expr

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        match value := self.eigenvalue:
            case tree.Entry(tree.Eigenvalues(matrix)) if goals.quoted(scope, goal, value):
                vector = fresh(scope, tree.Symbol("v", form=tree.Shape(matrix.shape.rows)))
            case _:
                return False
        needed = tree.Compare("=", matrix, tree.Transpose(matrix)), tree.Compare("=", value, value)
        known = (
            tree.Compare("=", inner(vector, vector), tree.ONE),
            tree.Compare("=", inner(vector, tree.Multiply(matrix, vector)), value),
        )
        claim = tree.ForAll((vector,), _implies(connect("and", known), goal))
        return goals.surely(scope, connect("and", needed)) and goals.establish(scope, claim)


@dataclass(frozen=True)
class AtSomeTerm(goals.Move):
    """The largest or least of finitely many terms is one of them, so the goal is shown of each."""

    extreme: tree.Expr

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        match node := self.extreme:
            case tree.Reduce("max" | "min", index, body) if goals.quoted(scope, goal, node):
                require(not infinity(tree.axis_of(index).last))
            case _:
                return False
        scope.lower(node)  # there must be a term, and each must be defined
        term = tree.substitute(body, {index: (some := fresh(scope, index))})
        rest = tree.transform(goal, lambda part: term if part is node else None)
        return goals.establish(scope, tree.ForAll((some,), rest))


@dataclass(frozen=True)
class SameOptima(goals.Move):
    """Two objectives have the same best points if one is a monotone function of the other."""

    method = "monotone"

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        first, second = [tree.unnamed(side) for side in (goal.left, goal.right)]
        if not (isinstance(first, tree.Optimum) and isinstance(second, tree.Optimum)):
            return False
        require(goal.relation == "=" and first.argument and second.argument)
        kinds = [[(v.form, v.domain, v.family) for v in side.variables] for side in (first, second)]
        is_alike = kinds[0] == kinds[1] and _same_constraint(scope, first, second)
        with scope.region() as within:
            return is_alike and _same_order(within, first, second)


def _same_constraint(scope: ProofScope, first: tree.Optimum, second: tree.Optimum) -> bool:
    if first.constraint is None or second.constraint is None:
        return first.constraint is second.constraint
    own = [fresh(scope, variable) for variable in first.variables]
    both = [
        tree.substitute(constraint, dict(zip(side.variables, own, strict=True)))
        for side, constraint in ((first, first.constraint), (second, second.constraint))
    ]
    same = tree.ForAll(tuple(own), connect("iff", both))
    return canonical(both[0]) == canonical(both[1]) or goals.surely(scope, same)


def _suppose_feasible(scope: ProofScope, best: tree.Optimum) -> None:
    """A vector is not 0 if the constraint rules that out."""
    if best.constraint:
        for vector in (variable for variable in best.variables if variable.shape.axes):
            origin = zero(scope, vector.shape)
            there = tree.substitute(best.constraint, {vector: origin})
            if goals.surely(scope, _implies(there, tree.Compare("=", tree.ZERO, tree.ONE))):
                hypotheses.suppose(scope, tree.Compare("!=", vector, origin))
        hypotheses.suppose(scope, best.constraint)


def _same_order(scope: ProofScope, first: tree.Optimum, second: tree.Optimum) -> bool:
    """Between any two points, one objective changes by a positive constant times the other."""
    state, own, forms = scope.state, set[Variable](), []
    for _ in range(2):
        within = scope
        for one, other in zip(first.variables, second.variables, strict=True):
            own.add(variable := within.declare(one))
            within = within.standing_for(one, variable).standing_for(other, variable)
        _suppose_feasible(within, first)
        forms.append([_monotone(state, within.lower(side.body)) for side in (first, second)])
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
