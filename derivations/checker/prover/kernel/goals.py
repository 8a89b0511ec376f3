"""Proving a statement: by its logical form, by cases, and by the moves that a tactic proposes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from sympy import Expr

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical

from . import facts, hypotheses, rewriting
from .atoms import Atom, Undecided, is_ground
from .certificates import is_defined, require
from .scope import ProofScope, as_scalar, difference
from .sign_sets import ANY, NEGATIVE, OF_RELATION, POSITIVE, ZERO, Case
from .state import Impossible, Split, proposals

Attempt = Callable[[ProofScope], bool]
MOST_SPLITS = 5
MOST_VALUES = 12


@dataclass(frozen=True)
class Move:
    """A witness, with the rule that checks it."""

    method: ClassVar[str] = ""  # a key that the site puts into words
    theorem: ClassVar[str] = ""

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        raise NotImplementedError


def establish(scope: ProofScope, statement: tree.Statement) -> bool:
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
            stated = [canonical(each) for each in scope.given if isinstance(each, tree.ForAll)]
            return canonical(statement) in stated or by_cases(scope, partial(_for_all, statement))
        case tree.Compare():
            moves = proposals(scope.state.store.tactics.moves, scope.sandbox(), statement)
            return any(by_cases(scope, partial(make, move, statement)) for move in moves)
    if rules := scope.state.store.rules.statements.get(type(statement)):
        return by_cases(scope, lambda inner: rules[1](inner, statement))
    raise Undecided(f"the prover has no rule for {type(statement).__name__}")


def surely(scope: ProofScope, statement: tree.Statement) -> bool:
    """Proved with no condition missing: one would speak of a statement that the page never made."""
    record = replace(scope.record, missing=[], methods=[])
    return (
        establish(replace(scope, record=record, trusting=False), statement) and not record.missing
    )


def make(move: object, goal: tree.Compare, scope: ProofScope) -> bool:
    if not isinstance(move, Move) or type(move) not in scope.state.store.rules.moves:
        return False
    scope.record.methods.append(move.method)
    scope.state.theorems.append(move.theorem)
    return move.proves(replace(scope, trail=(*scope.trail, move)), goal)


def quoted(scope: ProofScope, goal: tree.Statement, *parts: tree.Node) -> bool:
    """Whether these are parts of the goal or the givens, and stand alone."""
    roots = goal, *scope.given
    nodes, free = set(map(id, tree.walk(*roots))), set().union(*map(tree.free_symbols, roots))
    are_there = (id(part) in nodes or isinstance(part, tree.Symbol) for part in parts)
    return all(are_there) and all(free.issuperset(tree.free_symbols(part)) for part in parts)


def by_cases(scope: ProofScope, attempt: Attempt, splits: int = MOST_SPLITS) -> bool:
    """A failed attempt leaves no trace: what it found missing may hold in each case."""
    record, theorems = scope.record, scope.state.theorems
    missing, methods, used = len(record.missing), len(record.methods), len(theorems)
    try:
        try:
            proved = attempt(scope.branch())
        except Split as split:
            # What the split term itself needs would seem to hold in each of its cases.
            if record.missing[missing:] and is_defined(scope.state, split.term):
                del record.missing[missing:]
            del theorems[used:]
            record.methods.append("cases")
            cases = (partial(_case, case, attempt, splits - 1) for case in _cases(split))
            proved = splits > 0 and all(by_cases(scope, case, 0) for case in cases)
    except Impossible:
        return True
    except Undecided as obstacle:
        proved, record.obstacle = False, str(obstacle)
    if not proved:
        del record.missing[missing:], record.methods[methods:], theorems[used:]
    return proved


def _cases(split: Split) -> list[Case]:
    """They leave nothing out."""
    require(is_ground(split.term))
    if not split.by_value:
        return [(split.term, sign) for sign in (POSITIVE, NEGATIVE, ZERO)]
    require(values := few_values(split.term))
    return [(split.term - value, ZERO) for value in values]


def few_values(term: Expr) -> list[Expr]:
    if not isinstance(term, Atom):
        return []
    if term.kind is rewriting.ENTRY and term.head.integer:
        low, high = term.head.lower, term.head.upper
        if low is not None and high is not None and low.is_Integer and high.is_Integer:
            return [low + k for k in range(high - low + 1)] if high - low < MOST_VALUES else []
    return list(term.kind.values(term))


def _case(case: Case, attempt: Attempt, splits: int, scope: ProofScope) -> bool:
    facts.assume(scope.state, rewriting.refresh(scope.state, case[0]), case[1])
    facts.open_kinks(scope.state)
    return by_cases(scope, attempt, splits)


def _one_of(parts: tuple[tree.Statement, ...], scope: ProofScope) -> bool:
    for part in parts[:-1]:
        if not isinstance(part, tree.Compare) or part.left.shape.axes:
            return any(establish(scope, option) for option in parts)
        fails = ANY & ~OF_RELATION[as_scalar(part).relation]
        facts.assume(scope.state, scope.lower(difference(part)), fails)
    return establish(scope, parts[-1])


def _for_all(statement: tree.ForAll, scope: ProofScope) -> bool:
    for symbol in statement.variables:
        scope = hypotheses.introduce(scope, symbol)
    return establish(scope, statement.body)
