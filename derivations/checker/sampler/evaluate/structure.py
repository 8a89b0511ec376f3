"""Facts about a tree that hold at every point."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeGuard

from derivations.checker.sampler.numbers.functions import FUNCTIONS
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.nodes import Node

Variable = tuple[Any, ...]  # a symbol's name and serial, then a member's indices
LOOPS = (tree.Reduce, tree.Table, tree.Derivative, tree.Integral, tree.Limit, tree.Optimum)
COSTLY = (
    *LOOPS,
    tree.Inverse,
    tree.Determinant,
    tree.Eigenvalues,
    tree.MatrixRoot,
    tree.Expectation,
    tree.Call,
)
ESTIMATED = (tree.Integral, tree.Limit, tree.Optimum)
_ARITHMETIC = (
    *(tree.Number, tree.Constant, tree.Named, tree.Add, tree.Negate),
    *(tree.Multiply, tree.Divide, tree.Power, tree.Apply),
)


def variable_of(symbol: tree.Symbol, indices: tuple[int, ...] = ()) -> Variable:
    return (symbol.name, symbol.serial, *indices)


@dataclass(slots=True)
class Facts:
    free: tuple[Variable, ...]  # the symbols on which its value may depend
    size: int  # nodes that evaluating it visits, short of those that are remembered
    remembered: bool  # shared subtrees would otherwise cost exponential time
    is_constant: bool = False  # a small formula of numbers alone
    plan: Callable[[Any], Any] | None = None  # how a machine evaluates it, once one has done so


STUDIED: dict[int, Facts] = {}
_watched: dict[int, weakref.ref[Node]] = {}


def facts(node: Node) -> Facts:
    found = STUDIED.get(id(node))
    if found is None:
        found = STUDIED[id(node)] = _study(node)
        _watched[id(node)] = weakref.ref(node, partial(_forget, id(node)))
    return found


def _forget(place: int, _: object) -> None:
    STUDIED.pop(place, None)
    _watched.pop(place, None)


def _study(node: Node) -> Facts:
    parts = [facts(child) for child in tree.children(node)]
    free = {key: None for part in parts for key in part.free}
    if isinstance(node, tree.Symbol):
        return Facts((*free, variable_of(node)), 1, False)
    for symbol in tree.bound_by(node):
        free.pop(variable_of(symbol), None)
    size = 1 + sum(1 if part.remembered else part.size for part in parts)
    remembered = size > 12 or isinstance(node, COSTLY)
    is_constant = isinstance(node, _ARITHMETIC) and all(part.is_constant for part in parts)
    return Facts(tuple(free), size, remembered, is_constant and not remembered)


def is_real(symbol: tree.Symbol) -> bool:
    """Can its entries be moved by a little?"""
    return not (symbol.domain.integer or symbol.domain.values or symbol.parameters)


def breaks(root: Node) -> set[str]:
    """Where its parts fail to be smooth, if they do."""
    return set(map(_breaks, tree.walk(root))) - {"never"}


def _breaks(node: Node) -> str:
    match node:
        case tree.Apply(name) | tree.Reduce("max" | "min" as name):
            return FUNCTIONS[name].breaks
    return "at jumps" if isinstance(node, tree.Cases) else "never"


def is_equation(statement: tree.Statement) -> TypeGuard[tree.Compare]:
    return isinstance(statement, tree.Compare) and statement.relation == "="


def is_counter(symbol: tree.Symbol) -> bool:
    """A size or an index: a single whole number."""
    is_many = symbol.family or symbol.parameters or symbol.random or symbol.shape.axes
    return symbol.domain.integer and not is_many
