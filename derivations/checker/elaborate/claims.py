"""One link of a chain -> its claim, or why it has none."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from derivations.checker.elaborate import primitives
from derivations.checker.elaborate.chance import is_moment
from derivations.checker.elaborate.definitions import define, defined_name
from derivations.checker.elaborate.distributions import distributed, is_law, is_random
from derivations.checker.elaborate.givens import Givens, for_every_index
from derivations.checker.elaborate.hints import Hint
from derivations.checker.elaborate.laws.tabulating import Tabulated, tabulated
from derivations.checker.elaborate.laws.terms import has_laws
from derivations.checker.elaborate.names import Use, named_value, uses_of, value_use
from derivations.checker.elaborate.patterns import INDEX_LETTERS, Pattern, holders, marks_of
from derivations.checker.elaborate.readings import forked, resolved
from derivations.checker.elaborate.scope import Context, Meaning, Scope
from derivations.checker.elaborate.statements import implied, related
from derivations.checker.elaborate.steps import Name, Problem
from derivations.checker.elaborate.usual import usual_meanings
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.chains import Link, Side, links_of
from derivations.checker.syntax.grammar import Syntax, joined
from derivations.checker.syntax.runs import Tokens, is_range, letters, relations
from derivations.checker.syntax.spellings import GREEK
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.errors import (
    MAX_DEPTH,
    MAX_WRITTEN_OUT_DEPTH,
    Unreadable,
    unsupported,
)
from derivations.checker.tree.sizes import filled, fits, is_open

Result = TypeVar("Result")
_TOO_DEEP = "this nests too deeply, with its definitions written out"


class Read(NamedTuple):
    claim: Claim
    used: frozenset[Meaning]
    uses: tuple[str, ...]  # as `Step.uses`
    tables: Tabulated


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
    return Problem(kind, error.message, formula.position(offset), error.name, error.sizes)


def latex_of(side: Side) -> str:
    """As the page has it, or respelled where that piece could not be typeset alone."""
    source = side.formula.latex[side.offset : side.tokens[-1].end] if side.tokens else ""
    balanced = source == side.written and source.count(r"\left") == source.count(r"\right")
    is_laid_out = any(
        token.kind in ("ROW", "CELL") or token.text == "," and token.kind == "OR"
        for token in side.tokens
    )
    if not balanced or is_laid_out or re.search(r"\\label|\\tag|\$", source):
        syntax = attempt(getattr, side, "syntax")
        source = source if isinstance(syntax, Unreadable) else str(syntax)
    # On one line, a comment would swallow the rest.
    return " ".join(re.sub(r"(\\.)|%.*", r"\1", source).split())


def mentioned(scope: Scope, tokens: Tokens) -> frozenset[Meaning]:
    """The names that a statement speaks of. Sizes count only if it speaks of nothing else."""
    bases = {base for token in tokens for base in (token.text, *holders(token.text))}
    named = {m for m in scope.meanings if m.pattern.base in bases}
    values = {m for m in named if not (m.symbol and m.symbol.domain.integer)}
    return frozenset(values or named)


def claim_of(outer: Context, link: Link, hints: Sequence[Side] = ()) -> Read | Problem | str:
    """A string says why the link claims nothing. `hints` are assumed too."""
    formula = link.right.formula
    if link.relation.text in (r"\sim", r"\approx", r"\propto") and not _claims_a_law(outer, link):
        return f"{link.relation.text} makes no exact claim"
    if not link.left.tokens:
        error = Unreadable("syntax", "nothing stands before this", link.relation.start)
        return problem_at(formula, error)
    for side in (link.left, link.right, *link.conditions):
        if isinstance(syntax := attempt(getattr, side, "syntax"), Unreadable):
            return problem_at(side.formula, syntax)
    context = outer.afresh()
    outcome = attempt(_read, context, link, hints)
    if isinstance(outcome, Read):
        return outcome
    if outcome.kind == "no-claim":
        return outcome.message
    if outcome.kind == "shape" and _sizes_are_tied(context):
        outcome.kind = "unsupported"
    if link.left.formula is not formula and link.relation.kind != "ARROW":
        alone = attempt(lambda: context.read(link.left.syntax))
        formula = link.left.formula if isinstance(alone, Unreadable) else formula
    outcome.offset = link.relation.start if outcome.offset is None else outcome.offset
    return problem_at(formula, outcome)


def _claims_a_law(context: Context, link: Link) -> bool:
    """Of what is random already. Of anything else, the same words would introduce it."""
    left, right = (attempt(getattr, side, "syntax") for side in (link.left, link.right))
    if link.relation.text != r"\sim" or not (
        isinstance(left, Syntax) and isinstance(right, Syntax)
    ):
        return False
    return not link.relation.note and is_random(context, left) and is_law(context, right)


def guessed_claim(context: Context, link: Link, hints: Sequence[Side] = ()) -> Read | None:
    read = guess(context, link, hints)
    return read if isinstance(read, Read) else None


def guess(context: Context, link: Link, hints: Sequence[Side] = ()) -> Read | Problem | str:
    """With each small letter that is not declared, and is no function, taken for a number."""
    tokens = [token for side in (link.left, link.right, *hints) for token in side.tokens]
    marked = {
        a.text for a, b in zip(tokens, tokens[1:], strict=False) if b.text in ("(", "[", "_", "'")
    }
    marked.add("i")  # it may be the imaginary unit
    context = _with_a_random_name(context, tokens)
    while isinstance(read := claim_of(context, link, hints), Problem):
        name = read.name
        is_letter = name.islower() and (len(name) == 1 or name in GREEK) and name not in marked
        if not is_letter or context.scope.find(Pattern(name)):
            break
        context = context.binding(Pattern(name), context.algebra.symbol(name))
    return read


def _with_a_random_name(context: Context, tokens: Tokens) -> Context:
    """The one new capital beside a moment. Of two, the page may say more than is read."""
    names = {each for each in letters(tokens) if not (is_moment(each) or context.scope.named(each))}
    capitals = [each for each in names if len(each) == 1 and each.isupper()]
    has_givens = any(each.given and each.given.is_given for each in context.scope.meanings)
    if not has_givens or len(capitals) != 1 or not any(is_moment(each.text) for each in tokens):
        return context
    symbol = replace(context.algebra.symbol(capitals[0]), random=True)
    return context.binding(Pattern(capitals[0]), symbol)


def _read(context: Context, link: Link, hints: Sequence[Side]) -> Read:
    for side in link.conditions:
        try:
            context = _supposing(context, side)
        except Unreadable as error:
            raise (
                error
                if error.kind != "no-claim"
                else unsupported("this condition is not read", side.offset)
            ) from None
    for side in hints:
        givens = Givens(context, None, {})
        givens.assume(side.syntax, latex_of(side))
        context = givens.context
    left, right, relation = link.left.syntax, link.right.syntax, link.relation

    if relation.kind == "ARROW" and _differentiates_its_premise(context, link):
        raise unsupported("its premise seems to define a function: say that in a given")

    def read(inner: Context) -> t.Statement:
        if relation.kind == "OR":
            return inner.claim(joined("either", [left, *right.listed("either")]))
        if relation.kind == "ARROW":
            return implied(inner, left, relation.text, right)
        if relation.text == r"\sim":
            return forked(lambda choices: distributed(inner.choosing(choices), left, right))
        found = primitives.stated(inner, link)
        return found or related(inner, left, relation.text, right, relation.start)

    statement = for_every_index(context, read, partial(_is_free_index, context, (left, right)))
    if isinstance(statement, t.ForAll):
        statement = statement.body  # a claim is made for all values of its free names anyway
    used = frozenset(context.work.used)
    for fact in context.scope.facts:
        if fact.assumption is None and fact.uses & used and not isinstance(fact, Hint):
            raise unsupported(f"it may rest on the given of line {fact.line}, which was not read")
    for each in context.redefined:
        if any(meaning.given in each.laws for meaning in used):
            raise unsupported(
                f"line {each.line} may give the parameters of its law another meaning"
            )
    _close_ranges(context, statement)
    statement = context.close(filled(statement))
    if _is_too_deep(statement):
        raise Unreadable("limit", _TOO_DEEP)
    assumptions = [Assumption(a.latex, filled(a.statement)) for a in context.scope.assumptions]
    tables = tabulated(context, Claim(statement, tuple(assumptions)))
    claim = resolved(tables.claim)
    uses = *_uses(context, link), *tables.assumed, *usual_meanings(context, link, claim)
    return Read(claim, used, uses, tables)


def _differentiates_its_premise(context: Context, link: Link) -> bool:
    """As in f(x) = x^2 ⟹ f'(x) = 2x, where the premise is not about one point."""
    name, after = link.left.tokens[0], [each.text for each in link.right.tokens]
    is_abstract = any(m.symbol and m.is_function for m in context.scope.named(name.text))
    is_equation = relations(link.left.tokens) == ["="] and link.left.tokens[1].text == "("
    is_varied = name.text in after and {"'", "d", r"\partial", r"\nabla", r"\int"} & set(after)
    return bool(is_abstract and is_equation and is_varied)


def _supposing(context: Context, side: Side) -> Context:
    """A condition of one step defines a new name, narrows an old one, or declares it afresh."""
    first = next(iter(links_of(side)), None)
    if first and relations(side.tokens) in (["="], [":="]) and not is_range(side.tokens):
        pattern = defined_name(context, first.left.syntax, first.right.syntax)
        if pattern and not context.scope.named(pattern.base):
            return context.within(define(context, pattern, first.right.syntax, side.formula)[0])
    givens = Givens(context, None, {})
    names = mentioned(context.scope, first.left.tokens if first else side.tokens)
    is_built_on = any(m.body and m.uses & names for m in context.scope.meanings)
    if is_built_on and (first is None or first.right.syntax.name == r"\mathbb{R}"):
        if first is None or all(m.symbol and m.symbol.domain == t.REALS for m in names):
            return context  # a fresh name would leave the definitions with the old one
    for part in side.syntax.listed("both"):
        if is_built_on and first and first.relation.text == r"\in":
            givens.assume(part, "")
        else:
            givens.read(part)
    return givens.context


def _uses(context: Context, link: Link) -> tuple[str, ...]:
    used = context.work.used.union(*(meaning.uses for meaning in context.work.used))
    found = []
    for meaning in context.scope.meanings:
        if meaning in used and meaning.given and not _is_only_named(meaning):
            is_alone = meaning.body is None or not meaning.given.display
            found.append(
                meaning.given.latex if is_alone else f"{meaning.pattern.latex} := {meaning.body}"
            )
    found += [each.latex for each in context.work.substituted]
    return tuple(
        dict.fromkeys(" ".join(each.split()) for each in (*found, *map(latex_of, link.conditions)))
    )


def _is_only_named(meaning: Meaning) -> bool:
    """As in "let $X$ and $Y$ be random variables", where the formula says nothing."""
    is_random = bool(meaning.symbol and meaning.symbol.random)
    return is_random and not re.search(
        r"\\(sim|in|text|mathrm)|=", meaning.given.latex if meaning.given else ""
    )


def _is_free_index(context: Context, sides: Sequence[Syntax], letter: str) -> bool:
    return _names_a_member(context, sides, letter) or _picks_an_entry(sides, letter)


def _picks_an_entry(sides: Sequence[Syntax], letter: str) -> bool:
    """Like the i of (Ax)_i. That of x_i may count vectors, and one on one side may be summed."""
    factors = (part for side in sides for part in side.walk() if part.kind == "scripted")
    marks = (m for each in factors if each.base.kind == "group" for m in marks_of(each.scripts))
    is_picked = any(mark.slot == "_" and mark.syntax.text == letter for mark in marks)
    return letter in INDEX_LETTERS and is_picked and all(side.mentions(letter) for side in sides)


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


def _is_too_deep(root: t.Node) -> bool:
    if len(nodes := list(t.walk(root))) <= MAX_DEPTH:
        return False
    shown: dict[int, int] = {}
    whole: dict[int, int] = {}
    for node in nodes:
        below = [id(child) for child in t.children(node)]
        is_name = isinstance(node, t.Named) and node.label
        shown[id(node)] = 1 if is_name else 1 + max(map(shown.__getitem__, below), default=0)
        whole[id(node)] = 1 + max(map(whole.__getitem__, below), default=0)
    return max(shown.values()) > MAX_DEPTH or whole[id(root)] > MAX_WRITTEN_OUT_DEPTH


def _sizes_are_tied(context: Context) -> bool:
    """With m = n assumed, shapes that seem not to fit may do so."""
    return any(
        isinstance(statement := assumption.statement, t.Compare)
        and statement.relation == "="
        and all(symbol.domain.integer for symbol in t.free_symbols(statement))
        for assumption in context.scope.assumptions
    )


def names_in(context: Context, known: dict[Meaning, object]) -> tuple[Name, ...]:
    """`known` gathers what is the same in every scope."""
    for meaning in context.scope.meanings:
        if meaning not in known or (meaning.body and meaning.pattern.formals):
            known[meaning] = attempt(_name, context.afresh(), meaning)
    names = (name for m in context.scope.meanings if isinstance(name := known[m], Name))
    return tuple(name for name in names if not (context.laws.is_used and has_laws(name.value)))


def _name(context: Context, meaning: Meaning) -> Name | None:
    pattern = meaning.pattern
    assert meaning.given is not None
    if meaning.body is not None and (pattern.formals or pattern.arguments):
        whole = value_use(context, Syntax("name", pattern.base))
        if not whole or whole.meaning is not meaning:
            return None
        table = filled(named_value(context, whole, ()))
        return Name(pattern.base, Pattern(pattern.base).spelling, table, meaning.given)
    ranges = tuple(None if is_open(axis) else filled(axis) for axis in meaning.ranges)
    value = meaning.value or named_value(context, Use(meaning, [], []), ())
    return Name(pattern.latex, pattern.spelling, filled(value), meaning.given, ranges)
