"""Induction on the length of the sums in an equation."""

from dataclasses import dataclass, replace

from derivations.checker.tree import nodes as tree

from ..kernel import goals
from ..kernel.certificates import require
from ..kernel.scope import ProofScope
from .restating import is_sum, new_symbol

SIZES = tree.Domain(True, tree.ONE)


@dataclass(frozen=True)
class Induction(goals.Move):
    """It holds at length 1, and one more term changes both sides alike.

    Arrays keep their size. Any family of claims will do whose last member is the goal.
    """

    method = theorem = "induction"
    size: tree.Symbol

    def proves(self, scope: ProofScope, goal: tree.Compare) -> bool:
        size = self.size
        require(goal.relation == "=" and not goal.left.shape.axes)
        require(size in tree.free_symbols(goal) and size.domain == SIZES and not size.family)
        before_last = tree.Add((size, tree.Negate(tree.ONE)))
        k = new_symbol("k", replace(SIZES, upper=before_last), goal)
        gap = tree.Add((goal.left, tree.Negate(goal.right)))
        first = tree.Compare("=", *(_at(side, size, tree.ONE) for side in (goal.left, goal.right)))
        step = tree.Compare("=", _at(gap, size, k, one_more=True), _at(gap, size, k))
        return goals.surely(scope, tree.Connect("and", (first, tree.ForAll((k,), step))))


def _at(root: tree.Expr, size: tree.Symbol, k: tree.Expr, one_more: bool = False) -> tree.Expr:
    """At length k, or at k + 1 with each last term standing apart."""
    length = tree.Add((k, tree.ONE)) if one_more else k

    def rule(node: tree.Node) -> tree.Node | None:
        if isinstance(node, tree.Symbol | tree.Shape):
            return length if node == size else node
        if not is_sum(node) or node.index.domain.upper != size or node.shape.axes:
            return None
        index = replace(node.index, domain=replace(node.index.domain, upper=k))
        body = tree.transform(tree.substitute(node.body, {node.index: index}), rule)
        shorter = tree.Reduce("sum", index, body)
        if not one_more:
            return shorter
        last = tree.transform(tree.substitute(node.body, {node.index: length}), rule)
        exists = tree.Compare("<=", tree.axis_of(index).first, length)
        return tree.Add((shorter, tree.Cases(((exists, last),), tree.ZERO)))

    return tree.transform(root, rule)
