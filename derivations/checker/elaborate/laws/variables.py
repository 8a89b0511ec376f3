"""What a claim and its givens tell of each variable: its range, and whether it is discrete."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.checker.elaborate.laws.tables import Variable
from derivations.checker.elaborate.laws.terms import (
    Event,
    Mass,
    Over,
    Size,
    Value,
    size_of,
    values_in,
    variable_named,
)
from derivations.checker.elaborate.scope import Context
from derivations.checker.syntax.laws import EVERY
from derivations.checker.tree import nodes as t
from derivations.checker.tree.chance import law_of
from derivations.checker.tree.errors import unsupported
from derivations.checker.tree.sizes import difference, is_whole, number

_YES_OR_NO = t.Axis(t.ZERO, t.ONE)


def range_of(value: t.Expr | None) -> t.Axis | None:
    """Of a name that is declared to run through some whole numbers."""
    value = value.family if isinstance(value, t.Member) else value
    domain = value.domain if isinstance(value, t.Symbol) and not value.shape.axes else t.REALS
    if domain.values:
        low, high = min(domain.values), max(domain.values)
        is_run = is_whole(value or t.ONE) and high - low + 1 == len(domain.values)
        return t.Axis(number(low), number(high)) if is_run else None
    is_bounded = domain.integer and not (domain.lower_open or domain.upper_open)
    if is_bounded and domain.lower and domain.upper and domain.upper != t.Constant("infinity"):
        return t.Axis(domain.lower, domain.upper)
    return None


def is_numbered(value: Value) -> bool:
    """Whether it is its own state, as the k of p(z = k) is."""
    at = value.value
    is_name = isinstance(at, t.Symbol | t.Member)
    return bool(at and is_whole(at) and not at.shape.axes and (range_of(at) or not is_name))


@dataclass
class Census:
    """The placeholders of some statements."""

    context: Context
    nodes: Sequence[t.Node]

    def __post_init__(self) -> None:
        self.masses = [node for node in self.nodes if isinstance(node, Mass)]
        self.overs = [node for node in self.nodes if isinstance(node, Over)]
        self.values = [v for each in self.masses for v in values_in(*each.targets, *each.given)]
        self.bound = {each for node in self.nodes for each in t.bound_by(node)}

    def variable_of(self, over: Over) -> str:
        """The k of a sum over p(z = k) runs through the values of z."""
        inside = (node for node in t.walk(over.body) if isinstance(node, Value))
        found = {each.variable for each in inside if each.value == over.value}
        if len(found) > 1:
            raise unsupported(f"{over.value.name} is a value of several variables here")
        return found.pop() if found else over.variable

    def variables(self, more: Sequence[str] = ()) -> dict[str, Variable]:
        sizes = [node.variable for node in self.nodes if isinstance(node, Size)]
        names = [*(v.variable for v in self.values), *map(self.variable_of, self.overs), *sizes]
        return {name: self._variable(name) for name in dict.fromkeys([*names, *more])}

    def declared(self, name: str) -> list[t.Symbol]:
        """The x or X of the page."""
        return [
            meaning.symbol
            for meaning in reversed(self.context.scope.meanings)
            if meaning.symbol and meaning.given and not meaning.is_function
            if variable_named(meaning.pattern.latex) == name
        ]

    def _variable(self, name: str) -> Variable:
        values = [each for each in self.values if each.variable == name]
        overs = [each for each in self.overs if self.variable_of(each) == name]
        events = (node for node in self.nodes if isinstance(node, Event))
        is_combined = any(v.variable == name for event in events for v in values_in(event))
        if values and not overs and all(v.may_be_event and not v.sample for v in values):
            if len({each.spelling for each in values}) == 1:
                return Variable(values[0].spelling, _YES_OR_NO, is_event=True)
        if is_combined and not any(each.index for each in overs):
            raise unsupported(f"{name} stands both for an event and for a variable here")
        kinds, declared = {each.kind for each in overs}, self.declared(name)
        axis = self._axis(name, values, overs, declared)
        stem, usage = name.partition("_")[0], self.context.laws
        is_real = any(not is_whole(each) and not each.domain.values for each in declared)
        givens = [each.statement for each in self.context.scope.assumptions]
        is_drawn = any(each.random and law_of(each, *givens) for each in declared)
        is_plain = not any(each.random for each in declared) and not {stem, EVERY} & usage.discrete
        is_said = bool({stem, EVERY} & usage.continuous) or (is_real and (is_drawn or is_plain))
        is_continuous = not axis and "sum" not in kinds and ("integral" in kinds or is_said)
        return Variable(name, axis or t.Axis(t.ONE, size_of(name)), is_continuous)

    def _axis(
        self,
        name: str,
        values: Sequence[Value],
        overs: Sequence[Over],
        declared: Sequence[t.Symbol],
    ) -> t.Axis | None:
        if own := next(filter(None, map(range_of, declared)), None):
            return own
        numbered = [each.value for each in values if is_numbered(each)]
        indices = [each.index for each in overs if each.index]
        stated = [a for each in (*indices, *numbered) if (a := range_of(each))]
        stated = [each for each in stated if each.last != size_of(name)]
        if any(
            difference(a.first, b.first) != 0 or difference(a.last, b.last) != 0
            for a in stated
            for b in stated
        ):
            raise unsupported(f"{name} has several ranges here: declare its own")
        if numbered and not stated:
            raise unsupported(rf"say which values {name} takes, as in {name} \in \{{0, 1\}}")
        return stated[0] if stated else None
