"""Standard inequalities about the parts of a formula, which its normal form would hide."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from sympy import Expr, S

from derivations.checker.prover import (
    elementary,
    knowledge,
    lowering,
    matrices,
    rewriting,
    signs,
    sums,
)
from derivations.checker.prover.atoms import Atom
from derivations.checker.prover.rational import reciprocal
from derivations.checker.prover.scope import Scope, is_moving
from derivations.checker.prover.world import (
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Pattern,
    World,
    within,
)
from derivations.checker.tree import nodes as tree

# For f(u) = v: terms that are at least 0, and terms that are also 0 only where the last one is.
_BOUNDS: dict[str, Callable[[Expr, Expr], tuple[list[Expr], Expr]]] = {
    "log": lambda u, v: ([u - 1 - v, v - 1 + reciprocal(u)], u - 1),
    "exp": lambda u, v: ([v - 1 - u], u),
    "abs": lambda u, v: ([v - u, v + u], S.Zero),
    "square": lambda u, v: ([v], u),
}


def _later(world: World, about: Expr, hint: Callable[[World], None]) -> None:
    if not about.is_Number and not is_moving(about):
        world.hints.append(hint)


def function(world: World, name: str, argument: Expr, value: Expr) -> None:
    def hint(world: World) -> None:
        bounds, tight = _BOUNDS[name](argument, value)
        for bound in bounds:
            knowledge.note(
                world, bound, NONNEGATIVE if signs.sign(world, tight) & ZERO else POSITIVE
            )

    if name in _BOUNDS:
        _later(world, argument, hint)


def total(world: World, index: Atom, summand: Expr, value: Expr) -> None:
    world.totals.append(Pattern((index,), summand, value=value))

    def hint(world: World) -> None:
        sign = signs.summed(world, (index,), signs.sign(world, summand))
        if within(sign, NONNEGATIVE) or within(sign, NONPOSITIVE):
            knowledge.note(world, value, sign)

    _later(world, summand, hint)


def maximum(world: World, indices: tuple[Atom, ...], term: Expr, value: Expr) -> None:
    _later(world, term, lambda world: knowledge.assume(world, value - term, NONNEGATIVE, indices))


def vector(world: World, indices: tuple[Atom, ...], entry: Expr) -> None:
    """The quadratic forms of the matrices assumed definite, at this vector."""
    if len(indices) == 1 and world.definite:
        _later(world, entry, lambda world: matrices.learn_forms(world, indices[0], entry))


def inner_product(world: World, index: Atom, first: Expr, second: Expr, value: Expr) -> None:
    def cauchy_schwarz(world: World) -> None:
        squares = [sums.total(world, (index,), entry**2) for entry in (first, second)]
        for square in squares:
            knowledge.note(world, square)
        knowledge.note(world, squares[0] * squares[1] - value**2)
        a, b = (elementary.raised(world, square, S.Half) for square in squares)
        for side in (1, -1):
            knowledge.note(world, a * b + side * value)

    total(world, index, first * second, value)
    vector(world, (index,), second)
    if first != second and max(len(first.free_symbols), len(second.free_symbols)) <= 6:
        _later(world, first * second, cauchy_schwarz)


def triangle(scope: Scope, vector: tree.Add) -> None:
    """The inner products of the terms under a norm, which give the triangle inequality."""
    (index,) = lowering.indices_for(scope, vector.shape)
    entries = [lowering.lower(scope.over(index), term, index) for term in vector.terms[:3]]

    def hint(world: World) -> None:
        for first, second in combinations(entries, 2):
            value = sums.total(world, (index,), first * second)
            inner_product(world, index, first, second, value)

    _later(scope.world, sum(entries), hint)


def determinant(world: World, matrix: Atom, value: Expr) -> None:
    def hint(world: World) -> None:
        if matrices.form_has_sign(world, rewriting.refresh(world, matrix), POSITIVE):
            knowledge.assume(world, value, POSITIVE)

    _later(world, matrix, hint)
