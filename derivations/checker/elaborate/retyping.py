"""A later given may say more of what a name is, and all that was said of it still holds."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from derivations.checker.elaborate.scope import Context, Fact, Meaning, Scope
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import OUTCOME, closed, has_chance


def retyped(context: Context, old: Meaning, new: t.Symbol) -> Scope:
    """With the symbol `new` in place of that of `old`, in the definitions and the facts too."""
    before = old.symbol
    assert before is not None

    turns_random = new.random and not before.random
    # What was said of random names for a fixed θ holds only given θ, once θ is random too.
    statements = (each.statement for each in context.scope.assumptions if turns_random)
    stale = [each for each in statements if before in t.free_symbols(each) and has_chance(each)]
    tied = {each for each in t.free_symbols(*stale) if each.random}

    def rule(node: t.Node) -> t.Node | None:
        if turns_random:
            if isinstance(node, t.Member) and node.family == before:
                return t.Draw(replace(node, family=new), OUTCOME)
            return t.Draw(new, OUTCOME) if node == before else None
        return new if node == before else None

    @cache
    def meaning(each: Meaning) -> Meaning:
        if each is old:
            return replace(each, value=new)
        if old not in each.uses:
            return each
        return replace(
            each,
            value=each.value if each.symbol else each.value and t.transform(each.value, rule),
            closure=each.closure and scope(each.closure),
            uses=frozenset(map(meaning, each.uses)),
        )

    def fact(each: Fact) -> Fact:
        said = each.assumption
        if said and not tied.isdisjoint(t.free_symbols(said.statement)):
            said = None
        elif said and before in t.free_symbols(said.statement):
            statement = closed(t.transform(said.statement, rule), context.algebra.symbol)
            said = replace(said, statement=statement)
        return replace(each, assumption=said, uses=frozenset(map(meaning, each.uses)))

    @cache
    def scope(each: Scope) -> Scope:
        meanings, facts = tuple(map(meaning, each.meanings)), tuple(map(fact, each.facts))
        return replace(each, meanings=meanings, facts=facts)

    return scope(context.scope)
