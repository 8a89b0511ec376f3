"""What is random in a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from derivations.checker.tree import nodes as t

# The outcome of a random name that stands in no expectation, until `closed` binds it.
OUTCOME = t.Symbol(r"\text{outcome}")


def draws(outcome: t.Symbol, *roots: t.Node) -> list[t.Draw]:
    found = (node for node in t.walk(*roots) if isinstance(node, t.Draw))
    return list(dict.fromkeys(node for node in found if node.outcome == outcome))


def has_chance(*roots: t.Node) -> bool:
    return any(
        isinstance(node, t.Expectation) or (isinstance(node, t.Symbol) and node.random)
        for node in t.walk(*roots)
    )


def closed(statement: t.Statement, fresh: Callable[[str], t.Symbol]) -> t.Statement:
    """What is said of random names is said to hold with probability 1."""
    if not draws(OUTCOME, statement):
        return statement
    match statement:
        case t.Connect(connective, parts) if connective == "and" or (
            connective != "or" and not all(draws(OUTCOME, part) for part in parts)
        ):
            return replace(statement, parts=tuple(closed(part, fresh) for part in parts))
        case t.ForAll(body=body):
            return replace(statement, body=closed(body, fresh))
    outcome = fresh(OUTCOME.name)
    return t.Surely(outcome, t.substitute(statement, {OUTCOME: outcome}))


def stated(*statements: t.Statement) -> Iterator[t.Statement]:
    """Each part that is said without a condition, for all values of its indices."""
    for statement in statements:
        match statement:
            case t.Connect("and", parts):
                yield from stated(*parts)
            case t.ForAll(body=body):
                yield from stated(body)
            case _:
                yield statement


def law_of(symbol: t.Symbol, *statements: t.Statement) -> t.Distributed | None:
    """The first that is given to the symbol, or to every member of it."""
    bound = {each for node in t.walk(*statements) for each in t.bound_by(node)}
    ranges = [t.Domain(True, a.first, a.last) if a else t.Domain(True) for a in symbol.family]
    for said in stated(*statements):
        match said:
            case t.Distributed(value=t.Draw(name)) if symbol_of(name) == symbol:
                indices = dict.fromkeys(getattr(name, "indices", ()))
                if [each.domain for each in indices if each in bound] == ranges:
                    return said
    return None


def symbol_of(name: t.Symbol | t.Member) -> t.Symbol:
    return name.family if isinstance(name, t.Member) else name
