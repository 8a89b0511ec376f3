"""Reading an expectation: its condition or its law, and the inequalities that it offers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from sympy import Add, Expr, S

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.densities import LAWS

from ..kernel import facts, goals, rewriting, signs
from ..kernel.atoms import Atom, Undecided, mentions
from ..kernel.rational import reciprocal
from ..kernel.scope import Place, ProofScope
from ..kernel.sign_sets import ANY, NONNEGATIVE, POSITIVE, is_one_sided
from ..kernel.state import Hint, ProofState
from . import matrices, powers, reductions
from .means import Condition, Mean
from .moments import Drawn
from .outcomes import (
    KNOWN,
    new_outcome,
    source_of,
)


def read(scope: ProofScope, node: tree.Expectation, place: Place) -> Expr:
    if node.law:
        _require_valid(scope, node.law)
        return _over_a_law(scope, node, place)
    state, outcome = scope.state, new_outcome(scope.state)
    inner = scope.at(node.variable, outcome).over(outcome)
    condition = _condition(scope, node, outcome) if node.given else None
    body = inner.lower(_with_known_values(node), *place)
    mean = Mean(inner, outcome, condition)
    value = mean.of(body)
    if is_one_sided(sign := signs.sign(state, body)) and not mentions(value, outcome):
        # The normal form would hide it. It holds for every value of the indices that are open.
        reductions.offer(
            state, body, Hint("", lambda s: facts.assume(s, value, sign, scope.indices))
        )
    if not place:
        _offer_jensen(mean, node.body, value)
    product = tree.unnamed(node.body)
    if isinstance(product, tree.Multiply) and not product.left.shape.axes and not place:
        _offer_cauchy_schwarz(mean, *(inner.lower(each) for each in (product.left, product.right)))
    return value


def _offer_jensen(mean: Mean, body: tree.Expr, value: Expr) -> None:
    """For a standard function that is convex, or concave, wherever its argument can lie."""
    at: Callable[[ProofState, Expr], Expr]
    match tree.unnamed(body):
        case tree.Apply("exp", (inside,)) | tree.Power(tree.Constant("e"), inside):
            side, at, needs = 1, powers.exp, ANY
        case tree.Apply("log", (inside,)):
            side, at, needs = -1, powers.log, POSITIVE
        case tree.Apply("sqrt", (inside,)):
            side, at, needs = -1, lambda state, u: powers.raised(state, u, S.Half), NONNEGATIVE
        case tree.Divide(tree.ONE, inside):
            side, at, needs = 1, lambda state, u: reciprocal(u), POSITIVE
        case _:
            return
    argument = mean.scope.lower(inside)

    def draw(state: ProofState) -> None:
        centre = replace(mean, scope=replace(mean.scope, state=state)).of(argument)
        if needs != ANY:
            facts.note(state, centre, needs)
        facts.note(state, side * (value - at(state, centre)))

    if signs.has(mean.state, argument, needs):
        reductions.offer(mean.state, argument, Hint("jensen", draw))


def _offer_cauchy_schwarz(mean: Mean, first: Expr, second: Expr) -> None:
    def draw(state: ProofState) -> None:
        own = replace(mean, scope=replace(mean.scope, state=state))
        squares, value = [own.of(each**2) for each in (first, second)], own.of(first * second)
        for square in (*squares, squares[0] * squares[1] - value**2):
            facts.note(state, square, NONNEGATIVE)
        a, b = (powers.raised(state, square, S.Half) for square in squares)
        for side in (1, -1):
            facts.note(state, a * b + side * value)

    if first != second and all(mentions(each, mean.outcome) for each in (first, second)):
        reductions.offer(mean.state, first * second, Hint("cauchy-schwarz", draw))


def _with_known_values(node: tree.Expectation) -> tree.Expr:
    """Of what is known but is no single variable. An inner mean keeps its own condition."""
    pairs = zip(node.given, node.at, strict=True)
    values: dict[tree.Node, tree.Expr] = {
        canonical(a): b for a, b in pairs if not isinstance(a, tree.Draw)
    }

    def rule(part: tree.Node) -> tree.Node | None:
        return part if isinstance(part, tree.Expectation) else values.get(canonical(part))

    return tree.transform(node.body, rule) if values else node.body


def _condition(scope: ProofScope, node: tree.Expectation, outcome: Atom) -> Condition:
    state, inner, known = scope.state, scope.at(node.variable, outcome).over(outcome), {}
    for given, value in zip(node.given, node.at, strict=True):
        if isinstance(given, tree.Draw):
            inner.lower(given, *inner.indices_for(given.shape))  # its indices must be in range
            variable, members = source_of(inner, given.operand)
            if mentions(Add(*members or ()), outcome):
                raise Undecided("a condition has a random index")
            known[KNOWN.build(state, variable, *members or ())] = value
        else:
            indices = inner.indices_for(given.shape)
            entry = inner.over(*indices).lower(given, *indices)
            known[matrices.table(state, (outcome, *indices), entry)] = value
    ordered = tuple(rewriting.in_order(list(known)))
    for other in {part.outcome for part in tree.walk(*node.at) if isinstance(part, tree.Draw)}:
        there = [canonical(tree.substitute(each, {node.variable: other})) for each in node.given]
        if there == [canonical(each) for each in node.at]:
            return Condition(ordered, scope.lower(other))
    return Condition(ordered, S.Zero, tuple(known[each] for each in ordered))


def _require_valid(scope: ProofScope, law: tree.Law) -> None:
    algebra = Algebra(-(10**6))
    if law.variable:
        raise Undecided("no rule for a density under an expectation sign")
    needed = list(LAWS[law.key].valid(algebra, *law.parameters))
    if law.key in ("normal", "categorical"):
        relation = "succeq" if law.key == "normal" else ">="
        needed.append(algebra.compare(relation, law.parameters[-1], tree.ZERO))
    if not scope.trusting and not all(goals.surely(scope, each) for each in needed):
        raise Undecided("the parameters of a law may not be fit for it")


def _over_a_law(scope: ProofScope, node: tree.Expectation, place: Place) -> Expr:
    assert node.law
    variable = scope.declare(node.variable, bound=True)
    body = scope.standing_for(node.variable, variable).lower(node.body, *place)
    return Drawn(scope, node.law, variable).mean(body)
