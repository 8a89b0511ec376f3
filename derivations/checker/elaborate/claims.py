"""One link of a chain -> its claim, or why it has none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from derivations.checker.elaborate.givens import for_every_index, local_givens
from derivations.checker.elaborate.names import Use, named_value, uses_of, value_use
from derivations.checker.elaborate.readings import resolved
from derivations.checker.elaborate.scope import Context, Meaning
from derivations.checker.elaborate.statements import implied, related
from derivations.checker.elaborate.steps import Name, Problem
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.layout import Chain, Link, Side
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.errors import MAX_DEPTH, Unreadable, unsupported
from derivations.checker.tree.sizes import filled, fits, is_open

Result = TypeVar("Result")
_TOO_DEEP = "this nests too deeply, with its definitions written out"


def attempt(action: Callable[..., Result], *arguments: object) -> Result | Unreadable:
    try:
        return action(*arguments)
    except Unreadable as error:
        return error
    except RecursionError:
        return Unreadable("limit", _TOO_DEEP)


def problem_at(formula: Formula, error: Unreadable) -> Problem:
    kind = "unsupported" if error.kind == "no-claim" else error.kind
    offset = min(error.offset or 0, len(formula.latex))
    return Problem(kind, error.message, formula.position(offset), error.name)


def latex_of(side: Side) -> str:
    """As the page has it, or respelled where that piece could not be typeset alone."""
    if not side.tokens:
        return ""
    source = side.formula.latex[side.tokens[0].start : side.tokens[-1].end]
    balanced = all(source.count(a) == source.count(b) for a, b in ("{}", (r"\left", r"\right")))
    opens_well = "}" not in source or 0 <= source.find("{") < source.find("}")
    laid_out = (
        any(token.kind in ("ROW", "CELL") for token in side.tokens)
        or "\\label" in source
        or "\\tag" in source
    )
    if balanced and opens_well and not laid_out:
        return " ".join(source.split())
    syntax = attempt(lambda: side.syntax)
    return " ".join(source.split()) if isinstance(syntax, Unreadable) else str(syntax)


def claim_of(outer: Context, chain: Chain, link: Link) -> Claim | Problem | str:
    """A string says why the link claims nothing."""
    if not link.left.tokens:
        link_error = Unreadable("syntax", "nothing stands before this", link.relation.start)
        return problem_at(link.right.formula, link_error)
    for side in (link.left, link.right, *chain.conditions):
        if isinstance(error := attempt(getattr, side, "syntax"), Unreadable):
            if link.relation.text in (r"\sim", r"\approx", r"\propto"):
                return f"{link.relation.text} makes no exact claim"
            return problem_at(side.formula, error)
    context = outer.afresh()
    outcome = attempt(lambda: _claim(context, chain, link))
    if isinstance(outcome, Claim):
        return outcome
    if outcome.kind == "no-claim":
        return outcome.message
    if outcome.kind == "shape" and _sizes_are_tied(context):
        outcome.kind = "unsupported"
    formula = link.right.formula
    if link.left.formula is not formula and link.relation.kind != "ARROW":
        alone = attempt(lambda: context.read(link.left.syntax))
        formula = link.left.formula if isinstance(alone, Unreadable) else formula
    outcome.offset = link.relation.start if outcome.offset is None else outcome.offset
    return problem_at(formula, outcome)


def _claim(context: Context, chain: Chain, link: Link) -> Claim:
    context = local_givens(context, [side.syntax for side in chain.conditions])
    left, right, relation = link.left.syntax, link.right.syntax, link.relation

    def read(inner: Context) -> t.Statement:
        if relation.kind == "ARROW":
            return implied(inner, left, relation.text, right)
        return related(inner, left, relation.text, right, relation.start)

    statement = for_every_index(context, read, partial(_names_a_member, context, (left, right)))
    if isinstance(statement, t.ForAll):
        statement = statement.body  # a claim is made for all values of its free names anyway
    for fact in context.scope.facts:
        if fact.assumption is None and fact.uses & context.work.used:
            raise unsupported(f"it may rest on the given of line {fact.line}, which was not read")
    _close_ranges(context, statement)
    statement = filled(statement)
    if _depth(statement) > MAX_DEPTH:
        raise Unreadable("limit", _TOO_DEEP)
    assumptions = [Assumption(a.latex, filled(a.statement)) for a in context.scope.assumptions]
    return resolved(Claim(statement, tuple(assumptions)))


def _names_a_member(context: Context, sides: Sequence[Syntax], letter: str) -> bool:
    """Whether it stands just as a family's declaration had it, like the i of x^{(i)}."""
    factors = (part for side in sides for part in side.walk() if part.kind == "scripted")
    uses = (use for factor in factors for use in uses_of(context, factor))
    return any(
        formal.base == index.text == letter
        for use in uses
        if not use.meaning.is_function
        for formal, index in zip(use.meaning.pattern.formals, use.indices, strict=True)
    )


def _close_ranges(context: Context, statement: t.Statement) -> None:
    """A family that is summed over, and whose size the page never names, gets one."""
    if isinstance(attempt(lambda: filled(statement)), Unreadable):
        for meaning in context.scope.meanings:
            for axis in meaning.ranges if meaning in context.work.used else ():
                if is_open(axis):
                    name = rf"N_{{{meaning.pattern.base}}}"
                    size = context.algebra.symbol(name, domain=t.Domain(True, t.ONE))
                    fits(axis, t.Axis(t.ONE, size))


def _depth(root: t.Node) -> int:
    depths: dict[int, int] = {}
    for node in t.walk(root):
        depths[id(node)] = 1 + max((depths[id(child)] for child in t.children(node)), default=0)
    return depths[id(root)]


def _sizes_are_tied(context: Context) -> bool:
    """With m = n assumed, shapes that seem not to fit may do so."""
    return any(
        isinstance(statement := assumption.statement, t.Compare)
        and statement.relation == "="
        and all(symbol.domain.integer for symbol in t.free_symbols(statement))
        for assumption in context.scope.assumptions
    )


def names_in(context: Context, functions: bool = False) -> tuple[Name, ...]:
    found = (attempt(_name, context, meaning, functions) for meaning in context.scope.meanings)
    return tuple(name for name in found if isinstance(name, Name))


def _name(outer: Context, meaning: Meaning, functions: bool) -> Name | None:
    pattern, context = meaning.pattern, outer.afresh()
    assert meaning.given is not None
    if meaning.body is not None and (pattern.formals or pattern.arguments):
        whole = value_use(context, Syntax("name", pattern.base))
        if whole and whole.meaning is meaning:
            table = attempt(lambda: filled(named_value(context, whole, ())))
            if not isinstance(table, Unreadable):
                spelling = type(pattern)(pattern.base).spelling
                return Name(pattern.base, spelling, table, meaning.given)
        if not functions:
            return None
        value = attempt(lambda: filled(meaning.value or t.ZERO))
        return Name(
            pattern.latex,
            pattern.spelling,
            t.ZERO if isinstance(value, Unreadable) else value,
            meaning.given,
        )
    ranges = tuple(None if is_open(axis) else filled(axis) for axis in meaning.ranges)
    value = meaning.value or named_value(context, Use(meaning, [], []), ())
    return Name(pattern.latex, pattern.spelling, filled(value), meaning.given, ranges)
