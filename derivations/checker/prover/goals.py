"""Proving a statement: by its logical form, then entry by entry, splitting into cases as needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from sympy import Expr, S, oo

from derivations.checker.prover import (
    definite,
    equality,
    hypotheses,
    induction,
    knowledge,
    lemmas,
    limits,
    lowering,
    matrices,
    optima,
    restating,
    rewriting,
    signs,
)
from derivations.checker.prover.atoms import (
    TooLarge,
    Undecided,
    atoms_of,
    by_age,
    inside,
    is_ground,
    variables_of,
)
from derivations.checker.prover.piecewise import SIGNS
from derivations.checker.prover.rational import normal
from derivations.checker.prover.scope import Scope
from derivations.checker.prover.world import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Case,
    Impossible,
    Split,
    by_sign,
    within,
)
from derivations.checker.tree import nodes as tree

MOST_SPLITS = 5
NEGATIONS: dict[str, tree.Relation] = {
    "=": "!=",
    "!=": "=",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}


def by_cases(scope: Scope, attempt: Callable[[Scope], bool], splits: int = MOST_SPLITS) -> bool:
    """A failed attempt leaves no trace: what it found missing may hold in each case."""
    record = scope.record
    missing, methods = len(record.missing), len(record.methods)
    try:
        proved = attempt(scope.branch())
    except Impossible:
        return True
    except Split as split:
        del record.missing[missing:]
        record.methods.append("cases")
        proved = splits > 0 and all(_case(scope, case, attempt, splits - 1) for case in split.cases)
    except TooLarge:
        raise
    except Undecided as obstacle:
        proved, record.obstacle = False, str(obstacle)
    if not proved:
        del record.missing[missing:], record.methods[methods:]
    return proved


def _case(scope: Scope, case: Case, attempt: Callable[[Scope], bool], splits: int) -> bool:
    def within_case(inner: Scope) -> bool:
        knowledge.assume(inner.world, rewriting.refresh(inner.world, case[0]), case[1])
        knowledge.open_absolute_values(inner.world)
        return by_cases(inner, attempt, splits)

    return by_cases(scope, within_case, 0)


def establish(scope: Scope, statement: tree.Statement) -> bool:
    if statement in scope.given:
        return True
    match statement:
        case tree.Connect("and", parts):
            return all(establish(scope, part) for part in parts)
        case tree.Connect("iff", parts):
            return all(establish(scope, tree.Connect("implies", p)) for p in (parts, parts[::-1]))
        case tree.Connect("implies", (tree.Connect("or", options), conclusion)):
            return all(establish(scope, tree.Connect("implies", (o, conclusion))) for o in options)
        case tree.Connect("implies", (premise, conclusion)):
            return by_cases(scope, lambda s: establish(hypotheses.suppose(s, premise), conclusion))
        case tree.Connect("or", parts):
            return by_cases(scope, partial(_one_of, parts))
        case tree.ForAll():
            return by_cases(scope, partial(_for_all, statement))
        case tree.Compare():
            return any(by_cases(scope, way) for way in _ways(scope, statement))
    return False


def _one_of(parts: tuple[tree.Statement, ...], scope: Scope) -> bool:
    for part in parts[:-1]:
        if not isinstance(part, tree.Compare) or part.left.shape.axes:
            return any(establish(scope, option) for option in parts)
        gap = lowering.lower(scope, hypotheses.difference(part))
        knowledge.assume(scope.world, gap, SIGNS[NEGATIONS[part.relation]])
    return establish(scope, parts[-1])


def _for_all(statement: tree.ForAll, scope: Scope) -> bool:
    for symbol in statement.variables:
        scope = hypotheses.introduce(scope, symbol)
    return establish(scope, statement.body)


def _ways(scope: Scope, goal: tree.Compare) -> Iterator[Callable[[Scope], bool]]:
    def noting(method: str, attempt: Callable[[Scope], bool]) -> Callable[[Scope], bool]:
        def noted(inner: Scope) -> bool:
            inner.record.methods.append(method)
            return attempt(inner)

        return noted

    def restated(statement: tree.Statement) -> Callable[[Scope], bool]:
        return lambda inner: establish(inner, statement)

    def after_lemmas(count: int, inner: Scope) -> bool:
        return _directly(goal, lemmas.instantiate(inner, goal, count))

    if any(isinstance(lowering.unnamed(side), tree.Optimum) for side in (goal.left, goal.right)):
        yield noting("monotone", partial(optima.compare, goal))
        return
    direct = [partial(_directly, goal)]
    termwise = (noting("term-by-term", restated(new)) for new in restating.term_by_term(goal))
    simpler = (noting(method, restated(new)) for method, new in restating.simpler(scope, goal))
    if scope.universals:  # what holds for all values was given for a reason, so it comes first
        few, many = (noting("lemma", partial(after_lemmas, count)) for count in lemmas.ROUNDS)
        yield from chain(termwise, [few], direct, [many], simpler)
    else:
        yield from chain(direct, termwise, simpler)
    if goal.relation == "=" and not goal.left.shape.axes:
        yield from (noting("induction", partial(_fully, new)) for new in induction.by_length(goal))
    if goal.relation == "!=":
        yield noting("contradiction", partial(_refutes, replace(goal, relation="=")))


def _fully(statement: tree.Statement, scope: Scope) -> bool:
    """With no condition missing: one would speak of a statement that the page never made."""
    missing = len(scope.record.missing)
    return establish(scope, statement) and len(scope.record.missing) == missing


def _refutes(opposite: tree.Compare, scope: Scope) -> bool:
    lowering.whole(scope, hypotheses.difference(opposite))  # both sides must be defined
    hypotheses.suppose(scope, opposite)  # which raises Impossible, if all goes well
    return False


def _directly(goal: tree.Compare, scope: Scope) -> bool:
    gap = hypotheses.difference(goal)
    if goal.relation in ("succ", "succeq"):
        return _is_definite(scope, goal)
    for side, other in ((goal.left, goal.right), (goal.right, goal.left)):
        if (far := limits.infinity(other)) and isinstance(side, tree.Limit):
            return goal.relation == "=" and limits.limit(scope, side) == far * oo
    sign = SIGNS[goal.relation]
    if sign == NONZERO and gap.shape.axes:
        return signs.shows(scope.world, lowering.squared_norm(scope, gap), POSITIVE)
    everywhere = hypotheses.places(scope, gap.shape, bound=False)
    return all(by_cases(scope, partial(_at, goal, place)) for place in everywhere)


def _at(goal: tree.Compare, place: tuple[Expr, ...], scope: Scope) -> bool:
    world, record, sign = scope.world, scope.record, SIGNS[goal.relation]
    place = tuple(rewriting.refresh(world, index) for index in place)

    def learnt() -> int:
        return len(world.rules) + len(world.general_rules) + len(record.missing)

    before = learnt()
    left, right = (lowering.lower(scope, side, *place) for side in (goal.left, goal.right))
    gap = left - right
    if learnt() > before and normal(gap) != 0:
        gap = rewriting.refresh(world, gap)
    residue = equality.reduced(world, gap)
    record.sides, record.residue = record.sides or (left, right), residue
    if residue == 0:
        return bool(sign & ZERO)
    if sign != ZERO and any(
        signs.shows(world, form, sign) for form in dict.fromkeys([gap, residue])
    ):
        record.methods.append("signs")
        return True
    for atom in by_age(inside(residue)):
        if not is_ground(atom):
            continue
        if atom.tag in ("abs", "step", "delta"):
            raise Split(by_sign(atom.body))
        if values := _few_values(atom):
            raise Split([(atom - value, ZERO) for value in values])
    for atom in (atom for fact in world.facts for atom in atoms_of(fact)):
        if atom.tag == "abs" and is_ground(atom) and atom.variables & variables_of(residue):
            raise Split(by_sign(atom.body))
    return False


def _few_values(atom: Expr) -> list[Expr]:
    if atom.tag != "entry":
        return []
    variable = atom.head
    if variable.integer and variable.lower is not None and variable.upper is not None:
        size = variable.upper - variable.lower
        if size.is_Integer and size < 12 and variable.lower.is_Integer:
            return [variable.lower + k for k in range(size + 1)]
    return [S(value) for value in variable.values]


def _is_definite(scope: Scope, goal: tree.Compare) -> bool:
    gap, sign = hypotheses.difference(goal), POSITIVE if goal.relation == "succ" else NONNEGATIVE
    if not gap.shape.axes:
        return _directly(replace(goal, relation=">" if sign == POSITIVE else ">="), scope)
    scope.record.methods.append("signs")
    if not _directly(tree.Compare("=", gap, tree.Transpose(gap)), scope):
        return False
    if matrices.form_has_sign(scope.world, lowering.whole(scope, gap), sign):
        return True
    is_zero = normal(lowering.whole(scope, goal.right).body) == 0
    return is_zero and within(definite.form_sign(scope, goal.left), sign)
