"""Where p(x) meets a random X: its means become sums under p, and its independences those of p."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations.checker.elaborate.laws.terms import (
    Apart,
    LawName,
    Mass,
    Over,
    Value,
    has_laws,
    variable_named,
)
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import draws
from derivations.checker.tree.claims import Assumption, Claim
from derivations.checker.tree.constructors import Algebra
from derivations.checker.tree.errors import unsupported


def with_means_as_sums(algebra: Algebra, statement: t.Statement) -> t.Statement:
    def rule(node: t.Node) -> t.Node | None:
        if not isinstance(node, t.Expectation) or node.law:
            return None
        known = [each for each in node.given if isinstance(each, t.Draw)]
        drawn = [each for each in draws(node.variable, node.body) if each not in known]
        if len(known) < len(node.given) or any(each.symbol.family for each in (*known, *drawn)):
            raise unsupported("an abstract law is not read beside this mean")
        values: dict[t.Node, t.Expr] = dict(zip(known, node.at, strict=True))
        names = [algebra.symbol(e.symbol.name, e.shape, e.symbol.domain) for e in drawn]
        values |= dict(zip(drawn, names, strict=True))
        body = t.transform(node.body, lambda n: values.get(n) if isinstance(n, t.Draw) else None)
        body = t.transform(body, rule)

        def argument(draw: t.Draw) -> Value:
            at = values[draw]
            return Value(variable_named(draw.symbol.name), getattr(at, "name", "its value"), at)

        if drawn:
            law = Mass(LawName("p"), tuple(map(argument, drawn)), tuple(map(argument, known)))
            body = t.Multiply(t.Named(f"p({', '.join(each.name for each in names)})", law), body)
        for name in names:
            body = Over("mean", variable_named(name.name), name, body)
        return body

    return t.transform(statement, rule) if has_laws(statement) else statement


def _as_aparts(said: t.Independent) -> Iterator[Apart]:
    groups = [frozenset(variable_named(getattr(n, "name", "")) for n in g) for g in said.groups]
    given = frozenset(variable_named(each.name) for each in said.given)
    for at in range(1, len(groups)):
        yield Apart(groups[at], frozenset[str]().union(*groups[:at]), given)


def without_chance(claim: Claim) -> tuple[Claim, str]:
    """The givens about random names, as far as tables can say them; and one that they cannot."""
    nodes = list(t.walk(claim.statement))
    variables = {node.variable for node in nodes if isinstance(node, Value)}
    kept, lost = list[Assumption](), ""
    for given in claim.assumptions if variables else ():
        said = given.statement
        random = [each for each in t.free_symbols(said) if each.random]
        names = {variable_named(each.name) for each in random}
        is_plain = isinstance(said, t.Independent) and not any(each.family for each in random)
        if isinstance(said, t.Independent) and is_plain:
            kept += [Assumption(given.latex, each) for each in _as_aparts(said)]
        elif not random:
            kept.append(given)
        stems = {each.partition("_")[0] for each in names}
        is_whole = is_plain and not getattr(said, "identical", False)
        names_a_law = any(isinstance(node, t.Law) for node in t.walk(said))
        if names_a_law or (not is_whole and stems & {v.partition("_")[0] for v in variables}):
            lost = f"it may rest on ${given.latex}$, which is not applied to an abstract law"
    return (replace(claim, assumptions=tuple(kept)) if variables else claim), lost
