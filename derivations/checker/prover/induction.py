"""Induction on the length of the sums in an equation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from derivations.checker.prover.restating import new_symbol
from derivations.checker.tree import nodes as tree


def by_length(goal: tree.Compare) -> Iterator[tree.Statement]:
    """It holds at length 1, and one more term changes both sides alike.

    Arrays keep their size. Any family of claims will do whose last member is the goal.
    """
    ends = (node.index.domain.upper for node in filter(_is_sum, tree.walk(goal)))
    sizes = [s for s in tree.free_symbols(goal) if s.domain == tree.Domain(True, tree.ONE)]
    for size in dict.fromkeys(end for end in ends if end in sizes):
        assert isinstance(size, tree.Symbol)
        before_last = tree.Add((size, tree.Negate(tree.ONE)))
        k = new_symbol("k", tree.Domain(True, tree.ONE, before_last), goal)
        gap = tree.Add((goal.left, tree.Negate(goal.right)))
        first = tree.Compare("=", *(_at(side, size, tree.ONE) for side in (goal.left, goal.right)))
        step = tree.Compare("=", _at(gap, size, k, one_more=True), _at(gap, size, k))
        yield tree.Connect("and", (first, tree.ForAll((k,), step)))


def _is_sum(node: tree.Node) -> TypeGuard[tree.Reduce]:
    return isinstance(node, tree.Reduce) and node.operation == "sum"


def _at(root: tree.Expr, size: tree.Symbol, k: tree.Expr, one_more: bool = False) -> tree.Expr:
    """At length k, or at k + 1 with each last term standing apart."""
    length = tree.Add((k, tree.ONE)) if one_more else k

    def rule(node: tree.Node) -> tree.Node | None:
        if isinstance(node, tree.Symbol | tree.Shape):
            return length if node == size else node
        if not _is_sum(node) or node.index.domain.upper != size or node.shape.axes:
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
