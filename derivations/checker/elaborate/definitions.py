"""Definitions: kept as syntax, and read anew wherever the name is used."""

from __future__ import annotations

from dataclasses import replace

from derivations.checker.elaborate.chance import moment_of
from derivations.checker.elaborate.distributions import is_random
from derivations.checker.elaborate.givens import new_name
from derivations.checker.elaborate.names import Use, named_value, stated_range, uses_of, value_use
from derivations.checker.elaborate.patterns import Pattern, as_name
from derivations.checker.elaborate.scope import Context, Meaning, Scope, Work
from derivations.checker.pages.model import Formula
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import FUNCTION_COMMANDS, word_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import Unreadable
from derivations.checker.tree.sizes import open_axis


def speaks_of_chance(context: Context, left: Syntax) -> bool:
    """E[X] and Var(X) of a random X have a meaning already."""
    return is_random(context, left) and bool(moment_of(context, left))


def defined_name(context: Context, left: Syntax, body: Syntax) -> Pattern | None:
    """The name that `left := body` defines. There is none if it speaks of a declared thing."""
    if speaks_of_chance(context, left):
        return None
    pattern = new_name(context, left, body)
    if pattern is None or "\\" + word_of(pattern.base) in FUNCTION_COMMANDS:
        return None
    head = left.listed("product")[0]
    uses = uses_of(context, head)
    if uses and uses[0].meaning.is_function and any(m.slot == "'" for m in uses[0].rest):
        return None  # g' is the derivative of g
    if pattern.arguments:
        return pattern
    name = as_name(left)
    use = value_use(context, name) if name else None
    if use is None or use.meaning.pattern.key == pattern.key:
        return pattern
    is_entrywise = all(mark.formal or mark.syntax.text == ":" for mark in pattern.marks)
    is_prime = all(mark.slot == "'" for mark in use.rest) and use.rest
    return pattern if is_prime or (is_entrywise and not use.indices and pattern.marks) else None


def define(
    context: Context, pattern: Pattern, body: Syntax, formula: Formula
) -> tuple[Scope, Unreadable | None]:
    """The scope with the definition, and why it cannot be read, if that shows already."""
    scope, context = context.scope, replace(context, redefined=())  # each use heeds those
    declared = scope.find(pattern)
    if declared is None and pattern.formals and not pattern.arguments:
        whole = scope.find(Pattern(pattern.base))
        is_whole = whole and whole.value and len(whole.value.shape.axes) == len(pattern.marks)
        declared = whole if is_whole and all(m.slot == "_" for m in pattern.marks) else None
    form = declared.symbol.form if declared and declared.symbol else None
    trial = replace(context, work=Work())
    names = [*pattern.formals, *(a.name for a in pattern.arguments if a.name)]
    known = True
    for name in names:
        value = _usual_value(context, name, name in pattern.formals)
        known &= value is not None
        trial = trial.binding(name, value or context.algebra.stand_in(name.latex))
    value, failure = None, None
    try:
        value = trial.read(body)
    except Unreadable as error:
        failure = error if known or error.kind in ("syntax", "limit") else None
    uses = {meaning for meaning in trial.work.used if meaning.given}
    if value is None:
        formal = {name.base for name in names}
        uses |= {
            m
            for m in scope.meanings
            if body.mentions(m.pattern.base) and m.pattern.base not in formal
        }
    if declared in uses and not pattern.arguments:
        raise Unreadable("no-claim", "it is an update")
    meaning = Meaning(
        pattern, value if known else None, body, scope, formula, frozenset(uses), form=form
    )
    if failure and not names and _is_beyond_any_reading(context, body):
        meaning = replace(meaning, failure=failure)
    if value is not None and not names:
        meaning = replace(meaning, value=named_value(context, Use(meaning, [], []), ()))
    return scope.declared(meaning, declared), failure


def _is_beyond_any_reading(context: Context, body: Syntax) -> bool:
    """Then no use reads it again, which in a pile of such definitions would take for ever."""
    try:
        context.afresh().choosing({}).read(body)
    except Unreadable as error:
        return not error.misfit
    return False


def _usual_value(context: Context, name: Pattern, is_mark: bool) -> t.Expr | None:
    """A stand-in for a formal name, shaped like the declared name that it shadows."""
    usual = context.scope.find(name)
    for meaning in context.scope.named(name.base) if usual is None and name.marks else ():
        match = meaning.pattern.match(name.marks)
        usual = meaning if match and not match[1] else usual
    if usual and usual.value and not usual.is_function:
        domain = usual.symbol.domain if usual.symbol else t.REALS
        return context.algebra.stand_in(name.latex, usual.value.shape, domain)
    if is_mark and len(name.base) == 1:
        axis = stated_range(context, name.base) or open_axis(f"the range of {name.base}")
        return context.algebra.index(axis, name.base)
    return None
