"""Taking a statement as true. Each function here changes the state of its scope."""

from dataclasses import replace

from derivations.checker.tree import nodes as tree

from . import binders, facts, rewriting, signs
from .atoms import Atom, Undecided
from .scope import ProofScope, Universal, as_scalar, difference
from .sign_sets import NONNEGATIVE, OF_RELATION, POSITIVE, ZERO


def introduce(scope: ProofScope, symbol: tree.Symbol) -> ProofScope:
    """A free symbol has a value, so its range is not empty."""
    variable = scope.declare(symbol)
    if variable.lower is not None and variable.upper is not None and not symbol.family:
        sign = POSITIVE if variable.lower_open or variable.upper_open else NONNEGATIVE
        facts.assume(scope.state, variable.upper - variable.lower, sign)
    return scope if symbol.parameters else scope.standing_for(symbol, variable)


def suppose(scope: ProofScope, statement: tree.Statement) -> ProofScope:
    """What cannot be read is left out, which is always safe."""
    scope = replace(scope, given=(*scope.given, statement))
    try:
        return replace(_suppose(replace(scope, trusting=True), statement), trusting=scope.trusting)
    except Undecided:
        return scope


def _suppose(scope: ProofScope, statement: tree.Statement) -> ProofScope:
    kept: list[Universal] = []
    match statement:
        case tree.Connect("and", parts):
            for part in parts:
                scope = suppose(scope, part)
        case tree.Connect("implies", (premise, conclusion)):
            kept = [Universal((), (premise,), conclusion)]
        case tree.Connect("iff", (first, second)):
            kept = [Universal((), (first,), second), Universal((), (second,), first)]
        case tree.ForAll(variables, body) if not _for_all_indices(scope, variables, body):
            kept = [Universal(variables, (), body)]
        case tree.Compare():
            statement = as_scalar(statement)
            scope.state.store.rules.suppositions.get(statement.relation, entries)(scope, statement)
        case _ if rules := scope.state.store.rules.statements.get(type(statement)):
            rules[0](scope, statement)
    return replace(scope, universals=(*scope.universals, *kept))


def entries(scope: ProofScope, statement: tree.Compare) -> None:
    gap, sign = difference(statement), OF_RELATION[statement.relation]
    for place in scope.places(gap.shape, bound=True):
        inner = scope.over(*(i for i in place if isinstance(i, Atom) and i.is_bound))
        facts.assume(scope.state, inner.lower(gap, *place), sign, inner.indices)
    if sign & ZERO:
        facts.learn_vanishing_terms(scope.state)


def _for_all_indices(
    scope: ProofScope, symbols: tuple[tree.Symbol, ...], body: tree.Statement
) -> bool:
    """Take in a statement about every subscript as a pattern, if that is what it is."""
    parts = body.parts if isinstance(body, tree.Connect) and body.connective == "and" else (body,)
    are_indices = all(s.domain.integer and not s.shape.axes and not s.family for s in symbols)
    if not are_indices or any(isinstance(part, tree.Connect | tree.ForAll) for part in parts):
        return False
    for symbol in symbols:
        variable = scope.declare(symbol, bound=True)
        index = rewriting.entry(scope.state, variable)
        if variable.lower is not None and variable.upper is not None:
            index = scope.state.index(
                variable.lower + int(variable.lower_open), variable.upper - int(variable.upper_open)
            )
            if not signs.positive(scope.state, binders.length(index)):
                return False
        scope = scope.at(symbol, index).over(index)
    _suppose(scope, body)
    return True
