"""Which terms are marginals and conditionals of one joint law."""

from __future__ import annotations

from derivations.checker.elaborate.laws.terms import (
    Mass,
    Value,
    values_in,
    variables_in,
)
from derivations.checker.elaborate.laws.variables import Census, range_of
from derivations.checker.tree import nodes as t
from derivations.checker.tree.errors import unsupported

LawKey = tuple[str, str, tuple[str, ...], int]  # letter, tag, parameters, and count of indices


class Grouping:
    def __init__(self, census: Census) -> None:
        self.census, self.doubt = census, ""
        self.moving = self._moving_conditions()
        self.located = self._located()
        self.keys = self._keys()

    def _moves(self, value: Value) -> bool:
        """Whether a derivative, a limit, an optimum or a definite integral varies it."""
        symbols = t.free_symbols(value.value) if value.value else ()
        return any(each in self.census.bound and not range_of(each) for each in symbols)

    def _moving_conditions(self) -> set[str]:
        """The θ of ∇ log p(x | θ) is a parameter."""
        return {each.variable for each in self.census.values if self._moves(each)}

    def _located(self) -> str:
        """The x of ∇ log p(x), whose density is then a smooth function. It must not be summed."""
        census = self.census
        found = sorted(self.moving & variables_in(*(v for m in census.masses for v in m.targets)))
        if not found:
            return ""
        is_summed = any(census.variable_of(each) in found for each in census.overs)
        points = [each.value for each in census.values if each.value and each.variable in found]
        varied = {node.variable for node in census.nodes if isinstance(node, t.Derivative)}
        is_sought = census.bound.intersection(t.free_symbols(*points)) - varied
        is_declared = all(each.value for each in census.values if each.variable in found)
        if found[1:] or is_summed or is_sought or not is_declared:
            raise unsupported(f"an abstract law is not read where {found[0]} varies like this")
        return found[0]

    def parameters(self, mass: Mass) -> tuple[Value, ...]:
        moved = (
            each for each in values_in(*mass.given) if each.variable in self.moving - {self.located}
        )
        return tuple(sorted((*mass.law.parameters, *moved), key=lambda each: each.variable))

    def _keys(self) -> dict[Mass, LawKey]:
        """The p(z) beside a p_θ(x | z) is of the same law, and the p(x) beside a p_θ(x) is not."""
        keys: dict[Mass, LawKey] = {}
        for mass in self.census.masses:
            law, parameters = mass.law, self.parameters(mass)
            names = tuple(each.variable for each in parameters)
            varies = any(
                self._moves(each)
                for other in self.census.masses
                for each in self.parameters(other)
                if other.law.letter == law.letter
            )
            spelled = tuple(each.spelling for each in parameters)
            keys[mass] = (
                law.letter,
                law.tag,
                ("", *names) if varies and names else spelled,
                len(law.member),
            )
        for mass, key in list(keys.items()):
            kin = {
                m: k
                for m, k in keys.items()
                if k[:2] == key[:2] and k[3] == key[3] and self.parameters(m)
            }
            if len({tuple(v.variable for v in self.parameters(m)) for m in kin}) > 1:
                self.doubt = f"the parameters of {key[0]} differ, and these may be parts of one law"
            if self.parameters(mass) or not kin:
                continue
            bare = [m for m in keys if m.law == mass.law and not self.parameters(m)]
            rivals = [m for m in bare if any(_outline(m) == _outline(other) for other in kin)]
            if any(variables_in(*m.targets) & variables_in(*mass.targets) for m in rivals):
                self.doubt = self.doubt or f"{key[0]} may stand for {key[0]} with its parameters"
                continue
            merged, *others = set(kin.values())
            if others or merged[2][0] == "":
                raise unsupported(f"write the parameters of each {key[0]}, or use another letter")
            keys[mass] = merged
        return keys


def _outline(mass: Mass) -> tuple[frozenset[str], ...]:
    return variables_in(*mass.targets), variables_in(*mass.given)
