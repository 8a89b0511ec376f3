"""What tables cannot stand for."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from derivations.checker.elaborate.laws.tables import Variable
from derivations.checker.elaborate.laws.terms import (
    Event,
    Mass,
    Over,
    has_laws,
    size_of,
    values_in,
    variables_in,
)
from derivations.checker.elaborate.laws.variables import Census
from derivations.checker.elaborate.readings import most_usual
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Claim
from derivations.checker.tree.errors import unsupported


def refuse_hidden_parameters(claim: Claim) -> None:
    """A law that may depend on what is varied must not pass for a constant."""
    givens = t.walk(*(each.statement for each in claim.assumptions))
    parameters = {s.name for n in givens if isinstance(n, t.Law) for s in t.free_symbols(n)}
    for node in t.walk(claim.statement):
        if isinstance(node, t.Derivative | t.Optimum | t.Limit) and has_laws(node.body):
            masses = [each for each in t.walk(node.body) if isinstance(each, Mass)]
            for variable in t.bound_by(node):
                places = masses if variable.name in parameters else [node.body]
                if not all(variable in t.walk(each) for each in places):
                    raise unsupported(f"write {variable.name} as a parameter of the law")


def refuse_what_tables_cannot_say(
    statement: t.Statement, census: Census, variables: Mapping[str, Variable]
) -> None:
    for node in t.walk(statement):
        if isinstance(node, t.Integral | t.Draw | t.Expectation):
            if has_laws(statement):
                raise unsupported("an abstract law is not read beside this integral or mean")
    for over in census.overs:
        if is_partition(over, census) and not census.context.laws.has_partition:
            raise unsupported(f"say that the events {over.value.name} are a partition, if they are")
        if all(census.variable_of(over) != each.variable for each in census.values):
            raise unsupported(f"nothing here tells which values {over.value.name} takes")
        variable = variables[census.variable_of(over)]
        for node in t.walk(over.body) if variable.axis.last == size_of(variable.name) else ():
            is_formula = variable.is_continuous and isinstance(node, t.Named) and not has_laws(node)
            if (is_formula or isinstance(node, t.Cases)) and over.value in t.walk(node):
                raise unsupported(f"this function of {over.value.name} needs its law to be named")


def refuse_other_conditions(census: Census, conditions: set[str]) -> None:
    """Events that are independent given C need not be so given its complement."""
    for node in census.nodes:
        if isinstance(node, Event) and node.operation != "and" and variables_in(node) & conditions:
            raise unsupported("independence given an event is not read beside its complement")


def doubt_of_role(claim: Claim) -> str:
    """log p(y | x) = w x + b says what p is, and claims nothing of every p."""
    said = most_usual(claim.statement)
    if not isinstance(said, t.Compare) or not has_laws(said):
        return ""
    given = set(t.free_symbols(*(each.statement for each in claim.assumptions)))
    left, right = (_unknowns(side) - given for side in (said.left, said.right))
    is_moment = not has_laws(said.right) and said.relation == "=" and _has_values(said.left)
    return "it may say what the law is" if left != right or is_moment else ""


def _has_values(side: t.Expr) -> bool:
    """As the mean of x has, unlike an entropy."""
    bare = t.transform(side, lambda node: t.ONE if isinstance(node, Mass) else None)
    return any(isinstance(n, Over) and n.value in t.walk(n.body) for n in t.walk(bare))


def _unknowns(side: t.Expr) -> set[t.Symbol]:
    """The declared names that it computes with, outside the brackets of its laws."""
    bare = t.transform(side, lambda node: t.ONE if isinstance(node, Mass) else None)
    ranging = {node.value for node in t.walk(side) if isinstance(node, Over)}
    found = (each for each in t.free_symbols(bare) if each not in ranging)
    return {each for each in found if each.family or not each.domain.integer}


def is_partition(over: Over, census: Census) -> bool:
    """Whether it runs through events, of which it takes exactly one to happen."""
    return bool(over.index) and any(
        v.may_be_event and v.variable == over.variable for v in census.values
    )


def doubt_of_naming(census: Census) -> str:
    """x_1 may be a part of x, a value of it, or a variable of its own."""
    is_unused = census.context.laws.has_partition and not any(o.index for o in census.overs)
    doubt = "it may rest on the partition of which the page speaks" if is_unused else ""
    together = [variables_in(*mass.targets, *mass.given) for mass in census.masses]
    names = set().union(*together)
    for first, second in itertools.combinations(sorted(names), 2):
        if first.partition("_")[0] != second.partition("_")[0]:
            continue
        if "_" not in first or {":", "<"} & set(first + second):
            raise unsupported(f"{second} may be a part of {first}, which is not read")
        if not any({first, second} <= each for each in together):
            doubt = f"{first} and {second} may be values of one variable"
    is_single = all(len(each) == 1 for each in together) and len(names) > 1
    is_joint = any(len(s.targets + s.given) > 1 for _, s in census.context.laws.terms)
    if is_single and not is_joint and len({mass.law for mass in census.masses}) == 1:
        if not any(v.may_be_event or census.declared(v.variable) for v in census.values):
            doubt = f"{' and '.join(sorted(names))} may be values of one variable"
    samples = [any(v.sample for v in values_in(*m.targets, *m.given)) for m in census.masses]
    if any(samples) and not any(over.index for over in census.overs):
        if any(
            not is_sample and not m.law.member
            for is_sample, m in zip(samples, census.masses, strict=True)
        ):
            doubt = "it may take the samples to be independent"
    return doubt
