"""Facts about a tree that hold at every point."""

from __future__ import annotations

import weakref
from typing import NamedTuple

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.nodes import Node

Key = tuple[str, int]
LOOPS = (tree.Reduce, tree.Table, tree.Derivative, tree.Integral, tree.Limit, tree.Optimum)
COSTLY = (*LOOPS, tree.Inverse, tree.Determinant, tree.Call)
CORNERS = ("abs", "sign", "max", "min")
ESTIMATED = (tree.Integral, tree.Limit, tree.Optimum)


class Facts(NamedTuple):
    free: tuple[Key, ...]  # the symbols on which its value may depend
    size: int  # nodes that evaluating it visits, short of those that are remembered
    remembered: bool  # shared subtrees would otherwise cost exponential time
    ranks: tuple[int, ...]  # of a product's factors


_known: dict[int, Facts] = {}


def facts(node: Node) -> Facts:
    found = _known.get(id(node))
    if found is None:
        found = _known[id(node)] = _study(node)
        weakref.finalize(node, _known.pop, id(node), None)
    return found


def _study(node: Node) -> Facts:
    parts = [facts(child) for child in tree.children(node)]
    free = dict.fromkeys(key for part in parts for key in part.free)
    if isinstance(node, tree.Symbol):
        return Facts((*free, (node.name, node.serial)), 1, False, ())
    for symbol in tree.bound_by(node):
        free.pop((symbol.name, symbol.serial), None)
    size = 1 + sum(1 if part.remembered else part.size for part in parts)
    ranks: tuple[int, ...] = ()
    if isinstance(node, tree.Multiply):
        ranks = (len(node.left.shape.axes), len(node.right.shape.axes), len(node.shape.axes))
    return Facts(tuple(free), size, size > 12 or isinstance(node, COSTLY), ranks)


def is_whole(node: Node) -> bool:
    """By its type, whatever its value."""
    match node:
        case tree.Number(value):
            return value.denominator == 1
        case tree.Symbol(domain=domain):
            if domain.values:
                return all(value.denominator == 1 for value in domain.values)
            return domain.integer
        case tree.Member(family=part) | tree.Entry(operand=part) | tree.Named(value=part):
            return is_whole(part)
        case tree.Table(body=body) | tree.Reduce(body=body):
            return is_whole(body)
        case tree.Add() | tree.Negate() | tree.Multiply() | tree.Transpose():
            return all(map(is_whole, tree.children(node)))
        case tree.Cases(branches, otherwise):
            parts = [value for _, value in branches] + ([otherwise] if otherwise else [])
            return all(map(is_whole, parts))
    return False


def unnamed(node: tree.Expr) -> tree.Expr:
    while isinstance(node, tree.Named):
        node = node.value
    return node


def is_real(symbol: tree.Symbol) -> bool:
    """Can its entries be moved by a little?"""
    return not (symbol.domain.integer or symbol.domain.values or symbol.parameters)


def is_identity(statement: tree.Statement) -> bool:
    """An equation without a corner: if it is false, it is false nearly everywhere."""
    return getattr(statement, "relation", "") == "=" and not any(
        isinstance(node, tree.Cases)
        or getattr(node, "function", getattr(node, "operation", "")) in CORNERS
        for node in tree.walk(statement)
    )


def is_counter(symbol: tree.Symbol) -> bool:
    """A size or an index: a single whole number."""
    return symbol.domain.integer and not (symbol.family or symbol.parameters or symbol.shape.axes)
