"""Using what holds for all values: a tactic picks the values, and the kernel checks they fit."""

from dataclasses import dataclass, replace
from itertools import islice

from derivations.checker.tree import nodes as tree

from . import goals, hypotheses
from .atoms import is_whole
from .rational import normal
from .scope import ProofScope, Universal, finite_ends
from .state import proposals

MOST_NESTED_INSTANCES = 4


@dataclass(frozen=True)
class UseLemmas(goals.Move):
    """Take in up to `count` instances of each general statement, and make another move."""

    method = "lemma"
    count: int
    then: goals.Move
    only_cited: bool = False

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        if self.only_cited:
            scope = replace(scope, universals=tuple(u for u in scope.universals if u.are_free))
        return goals.make(self.then, goal, _instantiate(scope, goal, self.count))


def _instantiate(scope: ProofScope, goal: tree.Statement, count: int) -> ProofScope:
    plain, find = replace(scope, universals=()), scope.state.store.tactics.bindings
    for universal in scope.universals:
        for binding in map(dict, islice(proposals(find, universal, goal, scope.given), count)):
            if _fits(plain, goal, universal, binding):
                needed = (tree.substitute(part, binding) for part in universal.hypotheses)
                if all(goals.surely(plain, part) for part in needed):
                    plain = _conclude(plain, tree.substitute(universal.statement, binding), goal)
    return replace(plain, universals=())


def _fits(
    scope: ProofScope, goal: tree.Statement, lemma: Universal, binding: dict[tree.Symbol, tree.Expr]
) -> bool:
    values = [value for own, value in binding.items() if not (lemma.are_free and value == own)]
    if set(binding) != set(lemma.variables) or not goals.quoted(scope, goal, *values):
        return False
    return all(admits(scope, own, value, binding) for own, value in binding.items())


def admits(
    scope: ProofScope, symbol: tree.Symbol, value: tree.Expr, others: dict[tree.Symbol, tree.Expr]
) -> bool:
    """Whether `value` is defined, and in the range that `symbol` has at these other values."""
    domain, conditions = tree.substitute(symbol.domain, others), [tree.Compare("=", value, value)]
    if value == symbol and domain == symbol.domain:
        return True
    is_family = isinstance(value, tree.Symbol) and (
        value.family or value.parameters or value.random
    )
    if is_family or not isinstance(value, tree.Expr) or value.shape != symbol.shape:
        return False
    if domain != tree.REALS and value.shape.axes:
        return getattr(tree.unnamed(value), "domain", None) == domain
    low, high = finite_ends(domain)
    if low is not None:
        conditions.append(tree.Compare(">" if domain.lower_open else ">=", value, low))
    if high is not None:
        conditions.append(tree.Compare("<" if domain.upper_open else "<=", value, high))
    options = tuple(tree.Compare("=", value, tree.Number(number)) for number in domain.values)
    needed = (*conditions, *([tree.Connect("or", options)] if options else []))
    if not all(goals.surely(scope, condition) for condition in needed):
        return False
    reading = replace(scope.branch(), trusting=True)
    return bool(options) or not domain.integer or is_whole(normal(reading.lower(value)))


def _conclude(scope: ProofScope, statement: tree.Statement, goal: tree.Statement) -> ProofScope:
    """Take in an instance, following its implications as far as their premises hold."""
    match statement:
        case tree.Connect("and", parts):
            for part in (*parts, *(p for p in parts[::-1] if isinstance(p, tree.Connect))):
                scope = _conclude(scope, part, goal)
            return scope
        case tree.Connect("iff", parts):
            both = (tree.Connect("implies", pair) for pair in (parts, parts[::-1]))
            return _conclude(scope, tree.Connect("and", tuple(both)), goal)
        case tree.Connect("implies", (premise, conclusion)):
            known = conclusion in scope.given or not goals.surely(scope, premise)
            return scope if known else _conclude(scope, conclusion, goal)
        case tree.ForAll(variables, body) if not all(v.domain.integer for v in variables):
            inner = replace(scope, universals=(Universal(variables, (), body),))
            return _instantiate(inner, goal, MOST_NESTED_INSTANCES)
    return replace(hypotheses.suppose(scope, statement), universals=())
