"""The sign of a matrix's quadratic form, from how the matrix is built."""

from __future__ import annotations

from functools import reduce

from derivations.checker.prover import lowering, matrices, signs
from derivations.checker.prover.scope import Scope
from derivations.checker.prover.world import ANY, NONNEGATIVE, POSITIVE, within
from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical


def form_sign(scope: Scope, node: tree.Expr) -> int:
    """At every vector but zero: `POSITIVE`, `NONNEGATIVE` or `ANY`."""
    match lowering.unnamed(node):
        case tree.Add(terms):
            found = {form_sign(scope, term) for term in terms}
            return ANY if ANY in found else min(found)
        case tree.Inverse(operand) | tree.Transpose(operand):
            return form_sign(scope, operand)
        case tree.Multiply(left, right) if not left.shape.axes:
            sign = signs.sign(scope.world, lowering.lower(scope, left))
            sign = signs.times(sign, form_sign(scope, right))
            return sign if sign in (POSITIVE, NONNEGATIVE) else ANY
        case tree.Multiply() as product if _is_sandwich(factors := _factors(product)):
            middle = factors[1:-1]
            if not middle or not middle[0].shape.rows:
                return ANY if middle else NONNEGATIVE
            inner = form_sign(scope, reduce(tree.Multiply, middle))
            return NONNEGATIVE if within(inner, NONNEGATIVE) else ANY
    matrix = lowering.whole(scope, node)
    kinds = (POSITIVE, NONNEGATIVE)
    return next((sign for sign in kinds if matrices.form_has_sign(scope.world, matrix, sign)), ANY)


def _factors(node: tree.Expr) -> list[tree.Expr]:
    if isinstance(node, tree.Multiply) and node.left.shape.axes and node.right.shape.axes:
        if node.shape.axes:
            return [*_factors(node.left), *_factors(node.right)]
    return [node]


def _is_sandwich(factors: list[tree.Expr]) -> bool:
    first, last = canonical(factors[0]), canonical(factors[-1])
    return first == tree.Transpose(last) or last == tree.Transpose(first)
