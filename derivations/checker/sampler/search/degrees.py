"""Whether a formula is, by its form, of the first degree in some unknowns."""

import math
from collections.abc import Mapping, Set

from derivations.checker.sampler.evaluate.structure import Variable, facts, variable_of
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.sizes import constant


def is_affine(root: tree.Expr, unknowns: Set[Variable]) -> bool:
    return _Degrees(dict.fromkeys(unknowns, 1)).of(root) <= 1


class _Degrees:
    """At least the degree, and infinite for what may be no polynomial."""

    def __init__(self, of_names: Mapping[Variable, float]) -> None:
        self.of_names = of_names
        self._known: dict[int, float] = {}

    def of(self, node: tree.Node) -> float:
        if id(node) not in self._known:
            self._known[id(node)] = self._by_kind(node) if self._varies(node) else 0
        return self._known[id(node)]

    def _varies(self, *nodes: tree.Node) -> bool:
        return any(self.of_names.get(name) for node in nodes for name in facts(node).free)

    def _by_kind(self, node: tree.Node) -> float:
        match node:
            case tree.Symbol():
                return self.of_names.get(variable_of(node), 0)
            case tree.Add() | tree.Negate() | tree.Transpose() | tree.Named():
                return max(map(self.of, tree.children(node)))
            case tree.Multiply(left, right):
                return self.of(left) + self.of(right)
            case tree.Divide(above, below) if not self._varies(below):
                return self.of(above)
            case tree.Member(whole, indices) | tree.Entry(whole, indices):
                return math.inf if self._varies(*indices) else self.of(whole)
            case tree.Table(body=body) | tree.Reduce("sum", body=body):
                is_plain = not (tree.is_series(node) or self._varies(*tree.bound_by(node)))
                return self.of(body) if is_plain else math.inf
            case tree.Power(base, exponent) if (k := constant(exponent)) and k > 0 and k % 1 == 0:
                if isinstance(norm := tree.unnamed(base), tree.Norm) and k % 2 == 0:
                    base = norm.operand
                return self.of(base) * int(k)
            case tree.Derivative(variable, body, point) if (step := self.of(point)) < math.inf:
                inner = _Degrees({**self.of_names, variable_of(variable): step})
                return max(inner.of(body) - step, 0)
        return math.inf
