"""Statements about random variables, and comparing means outcome by outcome."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.chance import draws
from derivations.checker.tree.constructors import Algebra, inner
from derivations.checker.tree.densities import LAWS, within

from ..kernel import goals, hypotheses
from ..kernel.certificates import require
from ..kernel.scope import ProofScope
from .outcomes import Independence, new_outcome, source_of
from .restating import new_symbol


def _suppose_surely(scope: ProofScope, statement: tree.Surely) -> None:
    outcome = new_outcome(scope.state)
    hypotheses.suppose(scope.at(statement.outcome, outcome).over(outcome), statement.body)


def _prove_surely(scope: ProofScope, statement: tree.Surely) -> bool:
    outcome = new_outcome(scope.state, bound=False)
    return goals.establish(scope.at(statement.outcome, outcome), statement.body)


def _suppose_law(scope: ProofScope, statement: tree.Distributed) -> None:
    """The law itself is looked up among the givens, by each mean that needs it."""
    law = statement.law
    if law.key in ("uniform", "binomial"):
        for bound in within(statement.value, LAWS[law.key].support(*law.parameters)):
            _suppose_surely(scope, tree.Surely(statement.outcome, bound))


def _prove_law(scope: ProofScope, statement: tree.Distributed) -> bool:
    """Two laws are one if their generating functions agree on an interval."""
    law, value, algebra = statement.law, statement.value, Algebra(-2 * 10**6)
    require(law.key not in ("density", "laplace"))
    below_zero = tree.Domain(upper=tree.ZERO, upper_open=True)
    slope = algebra.symbol("s", value.shape, tree.REALS if law.key == "normal" else below_zero)
    other, drawn = algebra.symbol("outcome"), algebra.symbol("x", value.shape)

    def generator(x: tree.Expr) -> tree.Expr:
        return tree.Apply("exp", (inner(slope, x),))

    there = {statement.outcome: other}
    given = tuple(tree.substitute(each, there) for each in statement.given)
    own = tree.Expectation(other, generator(tree.substitute(value, there)), given, statement.given)
    same = tree.Compare("=", own, tree.Expectation(drawn, generator(drawn), law=law))
    scope.record.methods.append("same-law")
    scope.state.theorems.append("generating-function")
    return goals.establish(scope, tree.Surely(statement.outcome, tree.ForAll((slope,), same)))


def _prove_independent(scope: ProofScope, statement: tree.Independent) -> bool:
    require(len(statement.groups) == 2 and not statement.identical)
    first, second = ([source_of(scope, name) for name in group] for group in statement.groups)
    scope.record.methods.append("independent")
    return Independence(scope).between(first, second, statement.given)


STATEMENTS: dict[type, tuple[Callable[..., None], Callable[..., bool]]] = {
    tree.Surely: (_suppose_surely, _prove_surely),
    tree.Distributed: (_suppose_law, _prove_law),
    tree.Independent: (lambda scope, statement: None, _prove_independent),
}


@dataclass(frozen=True)
class AtEachOutcome(goals.Move):
    """An order between sums of means, with fixed weights, holds if it does without the means."""

    method = "each-outcome"

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        require(goal.relation in ("<", "<=", ">", ">=") and not goal.left.shape.axes)
        outcome = new_symbol("outcome", tree.REALS, goal)
        left, right = (_opened(side, outcome) for side in (goal.left, goal.right))
        require(draws(outcome, left, right))
        scope.state.theorems.append("moments-exist")
        return goals.establish(
            scope, tree.Surely(outcome, tree.Compare(goal.relation, left, right))
        )


def _opened(node: tree.Expr, outcome: tree.Symbol) -> tree.Expr:
    """Something random whose mean it is."""
    match plain := tree.unnamed(node):
        case tree.Expectation(variable, body, (), (), None):
            return tree.substitute(body, {variable: outcome})
        case tree.Add(terms):
            return tree.Add(tuple(_opened(term, outcome) for term in terms))
        case tree.Negate(operand):
            return tree.Negate(_opened(operand, outcome))
        case tree.Divide(above, below):
            return tree.Divide(_opened(above, outcome), below)
        case tree.Multiply(left, right) if not left.shape.axes:
            if draws(outcome, opened := _opened(right, outcome)):
                return tree.Multiply(left, opened)
            return tree.Multiply(_opened(left, outcome), right)
    return plain
