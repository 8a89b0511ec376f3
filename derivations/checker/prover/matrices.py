"""Matrices as wholes: the arguments of inverses, determinants and abstract functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from sympy import Add, Expr, Matrix, Mul, S

from derivations.checker.prover import (
    binders,
    elementary,
    equality,
    knowledge,
    rewriting,
    signs,
    sums,
)
from derivations.checker.prover.atoms import Atom, Variable, mentions
from derivations.checker.prover.rational import coefficients, factorise, normal, reciprocal
from derivations.checker.prover.world import NONNEGATIVE, POSITIVE, ZERO, World

Vector = Callable[[Expr], Expr]
Found = TypeVar("Found")
LARGEST_EXPANDED = 4


def table(world: World, indices: tuple[Atom, ...], body: Expr) -> Atom:
    return binders.bind(world, "table", indices, body)


def at(world: World, matrix: Atom, *indices: Expr) -> Expr:
    return rewriting.substitute(world, matrix.body, dict(zip(matrix.binds, indices, strict=True)))


def _expanded(world: World, matrix: Atom) -> Matrix | None:
    places = sums.written_out(matrix.binds[0])
    if places is None or len(places) > LARGEST_EXPANDED:
        return None
    return Matrix([[at(world, matrix, i, j) for j in places] for i in places])


def _remembered(analyse: Callable[[World, Atom], Found]) -> Callable[[World, Atom], Found]:
    def remembered(world: World, matrix: Atom) -> Found:
        if (analyse, matrix) not in world.memo:
            found = analyse(world, matrix)
            world.memo[analyse, matrix] = found
        return world.memo[analyse, matrix]

    return remembered


@_remembered
def _diagonal(world: World, matrix: Atom) -> tuple[Atom, Expr] | None:
    (i, j), body = rewriting.opened(world, matrix)
    delta = elementary.delta(world, i - j)
    powers = coefficients(body, delta) if isinstance(delta, Atom) else None
    return (i, at(world, matrix, i, i)) if powers is not None and 0 not in powers else None


@_remembered
def _standard(world: World, matrix: Atom) -> tuple[Expr, Atom, Atom]:
    """A number c and a matrix M such that `matrix` is c M; and the transpose of M."""
    (i, j), body = rewriting.opened(world, matrix)
    number, factors = factorise(body)
    scale = number * Mul(*(base**k for base, k in factors if not mentions(base, i, j)))
    # The sign of the leading coefficient depends on the names of the indices.
    body = normal(body * reciprocal(scale))
    if all(part.could_extract_minus_sign() for part in Add.make_args(body)):
        scale, body = -scale, -body
    return (
        scale,
        _known(world, table(world, (i, j), body)),
        _known(world, table(world, (j, i), body)),
    )


def _known(world: World, matrix: Atom) -> Atom:
    """The matrix, or an earlier one that is equal to it but written another way."""
    seen = world.memo.setdefault("matrices", [])
    for other in seen:
        alike = other.binds == matrix.binds and other.variables == matrix.variables
        if other is matrix or (alike and equality.merged(world, other.body - matrix.body) == 0):
            return other
    seen.append(matrix)
    return matrix


def determinant(world: World, matrix: Atom) -> Expr:
    if normal(matrix.body) == 0:
        return S.Zero
    if (expanded := _expanded(world, matrix)) is not None:
        return expanded.det(method="laplace")
    if diagonal := _diagonal(world, matrix):
        return sums.product(world, *diagonal)
    scale, *forms = _standard(world, matrix)
    atom = world.intern("det", None, rewriting.in_order(forms)[0])
    size = sums.length(matrix.binds[0])
    return elementary.raised(world, scale, size) * rewriting.rewrite(world, atom)


def inverse(world: World, matrix: Atom, row: Expr, column: Expr) -> Expr:
    """An entry of the inverse of an invertible matrix."""
    if (expanded := _expanded(world, matrix)) is not None:
        first, size = matrix.binds[0].parts[0], expanded.rows
        cofactors = expanded.adjugate(method="laplace") if size > 1 else Matrix([[1]])
        entries = (
            elementary.delta(world, row - first - i)
            * elementary.delta(world, column - first - j)
            * cofactors[i, j]
            for i in range(size)
            for j in range(size)
        )
        return Add(*entries) * reciprocal(expanded.det(method="laplace"))
    if _diagonal(world, matrix):
        return elementary.delta(world, row - column) * reciprocal(at(world, matrix, row, row))
    scale, own, transposed = _standard(world, matrix)
    places = [normal(row), normal(column)]
    chosen = rewriting.in_order([own, transposed])[0]
    if own is transposed:
        places = rewriting.in_order(places)
    elif chosen is transposed:
        places.reverse()
    if world.rewrites and chosen not in world.inverted:
        _learn_inverse(world, chosen)
    atom = world.intern("inverse", None, chosen, *places)
    return rewriting.rewrite(world, atom) * reciprocal(scale)


def _learn_inverse(world: World, matrix: Atom) -> None:
    world.inverted.append(matrix)
    plain = world.literal()
    i, j, k = (plain.fresh(matrix.binds[0]) for _ in range(3))
    for summand in (
        at(plain, matrix, i, k) * inverse(plain, matrix, k, j),
        inverse(plain, matrix, i, k) * at(plain, matrix, k, j),
    ):
        identity = sums.total(plain, (k,), summand) - elementary.delta(plain, i - j)
        knowledge.add_rule(world, normal(identity), (i, j), only="sum")


def quadratic_form(world: World, matrix: Atom, vector: Vector) -> Expr:
    (i, j), body = rewriting.opened(world, matrix)
    return sums.total(world, (i, j), vector(i) * body * vector(j))


def learn_forms(world: World, index: Atom, value: Expr) -> None:
    """What the matrices assumed definite say about the vector whose entry at `index` is `value`."""

    def vector(place: Expr) -> Expr:
        return rewriting.substitute(world, value, {index: place})

    for matrix, sign in list(world.definite):
        if matrix.binds[0].parts != index.parts:
            continue
        size = sums.total(world, (index,), value**2)
        strict = sign == POSITIVE and not signs.sign(world, size) & ZERO
        forms = [matrix]
        if sign == POSITIVE and world.inverted:
            i, j = map(world.fresh, matrix.binds)
            forms.append(table(world, (i, j), inverse(world, matrix, i, j)))
        for form in forms:
            knowledge.assume(
                world, quadratic_form(world, form, vector), POSITIVE if strict else NONNEGATIVE
            )


def form_has_sign(world: World, matrix: Atom, sign: int) -> bool:
    """Whether the quadratic form has this sign at every vector but zero."""
    world = world.branch()
    probe = Variable("v")
    index = world.fresh(matrix.binds[0])
    value = elementary.entry(world, probe, index)
    knowledge.assume(world, sums.total(world, (index,), value**2), POSITIVE)
    learn_forms(world, index, value)
    form = quadratic_form(world, matrix, lambda place: elementary.entry(world, probe, place))
    return signs.shows(world, form, sign)
