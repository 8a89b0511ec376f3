"""Taking a statement as true."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from sympy import Expr

from derivations.checker.prover import elementary, knowledge, lowering, matrices, signs, sums
from derivations.checker.prover.atoms import Atom, TooLarge, Undecided
from derivations.checker.prover.piecewise import SIGNS
from derivations.checker.prover.scope import Scope, Universal
from derivations.checker.prover.world import NONNEGATIVE, NONZERO, POSITIVE, ZERO
from derivations.checker.tree import nodes as tree


def difference(statement: tree.Compare) -> tree.Expr:
    return tree.Add((statement.left, tree.Negate(statement.right)))


def places(scope: Scope, shape: tree.Shape, bound: bool) -> Iterator[tuple[Expr, ...]]:
    """Indices that between them reach every entry: one by one if there are few."""
    indices = lowering.indices_for(scope, shape, bound)
    few = [sums.written_out(index) for index in indices]
    return product(*(v if v and len(v) <= 4 else [i] for i, v in zip(indices, few, strict=True)))


def suppose(scope: Scope, statement: tree.Statement) -> Scope:
    """Changes the world of `scope`. What cannot be read is left out, which is always safe."""
    scope = replace(scope, given=(*scope.given, statement))
    try:
        return replace(_suppose(replace(scope, trusting=True), statement), trusting=scope.trusting)
    except TooLarge:
        raise
    except Undecided:
        return scope


def _suppose(scope: Scope, statement: tree.Statement) -> Scope:
    match statement:
        case tree.Connect("and", parts):
            for part in parts:
                scope = suppose(scope, part)
        case tree.Connect("implies", (premise, conclusion)):
            return _keep(scope, Universal((), (premise,), conclusion))
        case tree.Connect("iff", (first, second)):
            return _keep(scope, Universal((), (first,), second), Universal((), (second,), first))
        case tree.ForAll(variables, body):
            if not _for_all_indices(scope, variables, body):
                return _keep(scope, Universal(variables, (), body))
        case tree.Compare("succ" | "succeq"):
            return _definite(scope, statement)
        case tree.Compare():
            _compare(scope, statement)
    return scope


def _keep(scope: Scope, *universals: Universal) -> Scope:
    return replace(scope, universals=(*scope.universals, *universals))


def _compare(scope: Scope, statement: tree.Compare) -> None:
    gap, sign = difference(statement), SIGNS[statement.relation]
    if sign == NONZERO and gap.shape.axes:
        knowledge.assume(scope.world, lowering.squared_norm(scope, gap), POSITIVE, scope.indices)
        return
    for place in places(scope, gap.shape, bound=True):
        inner = scope.over(
            *(index for index in place if isinstance(index, Atom) and index.is_bound)
        )
        knowledge.assume(scope.world, lowering.lower(inner, gap, *place), sign, inner.indices)
    if sign & ZERO:
        knowledge.learn_vanishing_terms(scope.world)


def _for_all_indices(
    scope: Scope, variables: tuple[tree.Symbol, ...], body: tree.Statement
) -> bool:
    """Take in a statement about every subscript as a pattern, if that is what it is."""
    parts = body.parts if isinstance(body, tree.Connect) and body.connective == "and" else (body,)
    are_indices = all(v.domain.integer and not v.shape.axes and not v.family for v in variables)
    if not are_indices or not all(isinstance(part, tree.Compare) for part in parts):
        return False
    for symbol in variables:
        variable = lowering.declare(scope, symbol, bound=True)
        index = elementary.entry(scope.world, variable)
        if variable.lower is not None and variable.upper is not None:
            index = scope.world.index(
                variable.lower + int(variable.lower_open), variable.upper - int(variable.upper_open)
            )
            if not signs.positive(scope.world, sums.length(index)):
                return False
        scope = scope.at(symbol, index).over(index)
    _suppose(scope, body)
    return True


def _definite(scope: Scope, statement: tree.Compare) -> Scope:
    gap, world = difference(statement), scope.world
    sign = POSITIVE if statement.relation == "succ" else NONNEGATIVE
    if not gap.shape.axes:
        knowledge.assume(world, lowering.lower(scope, gap), sign, scope.indices)
        return scope
    _compare(scope, tree.Compare("=", gap, tree.Transpose(gap)))
    matrix = lowering.whole(scope, gap)
    knowledge.assume(world, matrices.determinant(world, matrix), sign, scope.indices)
    if not scope.indices:
        world.definite.append((matrix, sign))
        index = world.fresh(matrix.binds[0])
        diagonal = matrices.at(world, matrix, index, index)
        knowledge.assume(world, diagonal, sign, (index,))
    plain = lowering.unnamed(statement.left)
    if (
        sign & ZERO == 0
        and isinstance(plain, tree.Multiply)
        and lowering.whole(scope, plain) is matrix
    ):
        knowledge.assume(world, lowering.lower(scope, tree.Determinant(plain)), sign, scope.indices)
    return scope


def introduce(scope: Scope, symbol: tree.Symbol) -> Scope:
    """A free symbol has a value, so its range is not empty. Changes the world of `scope`."""
    variable = lowering.declare(scope, symbol)
    if variable.lower is not None and variable.upper is not None and not symbol.family:
        is_open = variable.lower_open or variable.upper_open
        knowledge.assume(
            scope.world, variable.upper - variable.lower, POSITIVE if is_open else NONNEGATIVE
        )
    if symbol.parameters:
        return scope
    return lowering.standing_for(scope, symbol, variable)
