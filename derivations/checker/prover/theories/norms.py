"""Inner products and norms, with the inequalities about them that the normal form would hide."""

from itertools import combinations

from sympy import Expr, S

from derivations.checker.tree import nodes as tree

from ..kernel import facts, rewriting
from ..kernel.atoms import Atom, is_moving
from ..kernel.scope import Place, ProofScope
from ..kernel.state import Hint, IndexedFact, ProofState
from . import definite, powers, sums
from .reductions import offer, total_as_written


def inner_product(state: ProofState, index: Atom, first: Expr, second: Expr) -> Expr:
    def cauchy_schwarz(state: ProofState) -> None:
        squares = [sums.total(state, (index,), entry**2) for entry in (first, second)]
        for square in (*squares, squares[0] * squares[1] - value**2):
            facts.note(state, square)
        a, b = (powers.raised(state, square, S.Half) for square in squares)
        for side in (1, -1):
            facts.note(state, a * b + side * value)

    value = total_as_written(state, index, first * second)
    definite.offer_forms(state, index, second)
    if first != second and max(len(first.free_symbols), len(second.free_symbols)) <= 6:
        offer(state, first * second, Hint("cauchy-schwarz", cauchy_schwarz))
    return value


def squared_norm(scope: ProofScope, operand: tree.Expr) -> Expr:
    indices = scope.indices_for(operand.shape)
    entry = scope.over(*indices).lower(operand, *indices)
    value = sums.total(scope.state, indices, entry**2)
    if not is_moving(value):
        facts.note(scope.state, value)
        scope.state.totals.append(IndexedFact(indices, entry**2, value=value))
        if len(indices) == 1:
            definite.offer_forms(scope.state, indices[0], entry)
    return value


def read(scope: ProofScope, node: tree.Norm, place: Place) -> Expr:
    square = squared_norm(scope, node.operand)
    if is_moving(square):
        facts.note(scope.state, rewriting.at_the_point(scope.state, square))
        scope.warily().require(square, node, "!=")
    elif isinstance(terms := tree.unnamed(node.operand), tree.Add) and len(terms.shape.axes) == 1:
        _offer_triangle(scope, terms)
    return powers.raised(scope.state, square, S.Half)


def _offer_triangle(scope: ProofScope, vector: tree.Add) -> None:
    """The inner products of the terms under a norm give the triangle inequality."""
    (index,) = scope.indices_for(vector.shape)
    entries = [scope.over(index).lower(term, index) for term in vector.terms[:3]]

    def draw(state: ProofState) -> None:
        for first, second in combinations(entries, 2):
            inner_product(state, index, first, second)

    offer(scope.state, sum(entries), Hint("cauchy-schwarz", draw))
