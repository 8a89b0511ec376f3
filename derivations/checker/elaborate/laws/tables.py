"""One joint law, as tables of positive numbers. Marginals and conditionals are their sums."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from derivations.checker.elaborate.laws.structure import Block
from derivations.checker.tree import nodes as t
from derivations.checker.tree.claims import Assumption
from derivations.checker.tree.constructors import Algebra

States = Mapping[str, t.Expr]


@dataclass(frozen=True)
class Variable:
    """Its values are numbered along `axis`. A continuous one has a cell for each."""

    name: str
    axis: t.Axis
    is_continuous: bool = False
    is_event: bool = False

    def family(self, name: str, form: t.Shape = t.SCALAR, domain: t.Domain = t.REALS) -> t.Symbol:
        return t.Symbol(rf"{name}[\cdot]", 0, form, domain, (self.axis,))

    @property
    def slot(self) -> str:
        return (
            rf"{self.name} \in {self.name}[\cdot]"
            if self.is_continuous
            else rf"{self.name} = \cdot"
        )

    def width(self, state: t.Expr) -> t.Expr:
        widths = self.family(rf"\Delta {self.name}", domain=t.Domain(lower=t.ZERO, lower_open=True))
        return t.Member(widths, (state,))


def product(factors: Sequence[t.Expr]) -> t.Expr:
    return reduce(t.Multiply, factors) if factors else t.ONE


@dataclass(frozen=True)
class Joint:
    """`fixed` are the variables that are always conditions, and so need no law of their own.

    With `parameters`, a table is a smooth positive function of them, divided by its total.
    """

    name: str
    blocks: tuple[Block, ...]
    fixed: tuple[str, ...]
    variables: Mapping[str, Variable]
    algebra: Algebra
    is_positive: bool = True
    members: int = 0  # how many indices it has, as q_i has one
    parameters: tuple[t.Shape, ...] = ()

    def _label(self, block: Block, with_slots: bool = False) -> str:
        own, parents = block[0], (*block[1], *self.fixed)
        groups = ([self.variables[name] for name in each] for each in (own, parents))
        parts = (", ".join(v.slot if with_slots else v.name for v in each) for each in groups)
        name, inside = self.name, r" \mid ".join(filter(None, parts))
        if indices := ", ".join([r"\cdot" if with_slots else "i"] * self.members):
            name = f"{{{name}}}_{{{indices}}}" if "_" in name else f"{name}_{{{indices}}}"
        return f"{name}({inside})"

    def _cell(self, block: Block, states: States, extra: Sequence[t.Expr]) -> t.Expr:
        names = (*block[0], *block[1], *self.fixed)
        domain = t.Domain(lower=t.ZERO, lower_open=self.is_positive)
        places = tuple(states[each] for each in names)
        if self.parameters:
            shapes = (*self.parameters, *[t.SCALAR] * (self.members + len(names)))
            weight = t.Symbol(
                rf"\tilde{{{self._label(block)}}}", 0, domain=domain, parameters=shapes
            )
            return t.Call(weight, (*extra, *places))
        axes = (*[None] * self.members, *(self.variables[each].axis for each in names))
        domain = replace(domain, upper=t.ONE)
        table = t.Symbol(self._label(block, with_slots=True), 0, domain=domain, family=axes)
        return t.Member(table, (*extra, *places))

    def _fresh(self, names: Sequence[str]) -> dict[str, t.Symbol]:
        found = (self.variables[each] for each in names)
        return {n: self.algebra.index(v.axis, v.name) for n, v in zip(names, found, strict=True)}

    def _total(self, block: Block, states: States, extra: Sequence[t.Expr]) -> t.Expr:
        indices = self._fresh(block[0])
        return _summed(indices, self._cell(block, {**states, **indices}, extra))

    def marginal(self, states: States, extra: Sequence[t.Expr]) -> t.Expr:
        """The probability of these states. `extra` holds the parameters, then the indices."""
        needed, blocks = set(states), list[Block]()
        for block in reversed(self.blocks):  # the others sum to one
            if needed & set(block[0]):
                needed |= {*block[0], *block[1]}
                blocks.insert(0, block)
        indices = self._fresh([name for b in blocks for name in b[0] if name not in states])
        states = {**states, **indices}
        cells = [self._cell(block, states, extra) for block in blocks]
        if self.parameters:
            totals = (self._total(block, states, extra) for block in blocks)
            cells = list(map(t.Divide, cells, totals))
        return _summed(indices, product(cells))

    def density(self, states: States, places: States) -> t.Expr:
        """At a point of one more variable. Near a point it is unrelated to its integral."""
        ((name, place),), ((own, _),) = places.items(), self.blocks
        indices = self._fresh([each for each in own if each not in states])
        label = f"{self.name}({', '.join((name, *own))})"
        positive = t.Domain(lower=t.ZERO, lower_open=True)
        smooth = t.Symbol(
            label, 0, domain=positive, parameters=(place.shape, *[t.SCALAR] * len(own))
        )
        return _summed(indices, t.Call(smooth, (place, *({**states, **indices}[n] for n in own))))

    def assumptions(self) -> Iterator[Assumption]:
        for block in () if self.parameters or not self.blocks[0][0] else self.blocks:
            others = self._fresh((*block[1], *self.fixed))
            extra = [self.algebra.symbol("i", domain=t.Domain(True)) for _ in range(self.members)]
            is_one: t.Statement = t.Compare("=", self._total(block, others, extra), t.ONE)
            if bound := (*extra, *others.values()):
                is_one = t.ForAll(bound, is_one)
            latex = self._label(block)
            for each in (self.variables[name] for name in reversed(block[0])):
                integral = rf"\int {latex} \, d{each.name}"
                latex = integral if each.is_continuous else rf"\sum_{{{each.name}}} {latex}"
            yield Assumption(f"{latex} = 1", is_one)

    def described(self) -> Iterator[str]:
        """What a proof takes for granted of it."""
        for block in (each for each in self.blocks if each[0]):
            yield self._label(block) + (" > 0" if self.is_positive else r" \ge 0")


def _summed(indices: Mapping[str, t.Symbol], body: t.Expr) -> t.Expr:
    for index in reversed(list(indices.values())):
        body = t.Reduce("sum", index, body)
    return body
