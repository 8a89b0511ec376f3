"""Matrices as wholes: the arguments of inverses, determinants and abstract functions."""

from collections.abc import Callable
from typing import TypeVar

from sympy import Add, Expr, Matrix, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import binders, facts, rewriting
from ..kernel.atoms import Atom, Indices, Kind, mentions
from ..kernel.rational import coefficients, factorise, normal, reciprocal
from ..kernel.rewriting import at
from ..kernel.scope import Scope
from ..kernel.world import World
from . import equality, reductions, sums
from .derivatives import Differential
from .jumps import delta
from .powers import raised

Found = TypeVar("Found")
LARGEST_EXPANDED = 4


def table(world: World, indices: Indices, body: Expr) -> Atom:
    return binders.bind(world, TABLE, indices, body)


def whole(scope: Scope, node: tree.Expr) -> Expr:
    """A scalar, or a vector or matrix as one atom."""
    indices = scope.indices_for(node.shape)
    value = scope.over(*indices).lower(node, *indices)
    return table(scope.world, indices, value) if indices else value


def _expanded(world: World, matrix: Atom) -> Matrix | None:
    places = binders.written_out(matrix.binds[0])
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
def diagonal_of(world: World, matrix: Atom) -> tuple[Atom, Expr] | None:
    (i, j), body = rewriting.opened(world, matrix)
    same = delta(world, i - j)
    powers = coefficients(body, same) if isinstance(same, Atom) else None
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
    own, transposed = (_known(world, table(world, order, body)) for order in ((i, j), (j, i)))
    return scale, own, transposed


def _known(world: World, matrix: Atom) -> Atom:
    """The matrix, or an earlier one that is equal to it but written another way."""
    seen = world.memo.get("matrices", ())
    for other in seen:
        alike = other.binds == matrix.binds and other.variables == matrix.variables
        if other is matrix or (alike and equality.merged(world, other.body - matrix.body) == 0):
            return other
    world.memo["matrices"] = (*seen, matrix)
    return matrix


def determinant(world: World, matrix: Atom) -> Expr:
    if normal(matrix.body) == 0:
        return S.Zero
    if (expanded := _expanded(world, matrix)) is not None:
        return expanded.det(method="laplace")
    if diagonal := diagonal_of(world, matrix):
        return reductions.product(world, *diagonal)
    scale, *forms = _standard(world, matrix)
    atom = world.intern(DETERMINANT, None, rewriting.in_order(forms)[0])
    size = binders.length(matrix.binds[0])
    return raised(world, scale, size) * rewriting.rewrite(world, atom)


def inverse(world: World, matrix: Atom, row: Expr, column: Expr) -> Expr:
    """An entry of the inverse of an invertible matrix."""
    if (expanded := _expanded(world, matrix)) is not None:
        first, size = matrix.binds[0].parts[0], expanded.rows
        cofactors = expanded.adjugate(method="laplace") if size > 1 else Matrix([[1]])
        entries = (
            delta(world, row - first - i) * delta(world, column - first - j) * cofactors[i, j]
            for i in range(size)
            for j in range(size)
        )
        return Add(*entries) * reciprocal(expanded.det(method="laplace"))
    if diagonal_of(world, matrix):
        return delta(world, row - column) * reciprocal(at(world, matrix, row, row))
    scale, own, transposed = _standard(world, matrix)
    places = [normal(row), normal(column)]
    chosen = rewriting.in_order([own, transposed])[0]
    if own is transposed:
        places = rewriting.in_order(places)
    elif chosen is transposed:
        places.reverse()
    if world.rewrites and chosen not in world.inverted:
        _learn_inverse(world, chosen)
    atom = world.intern(INVERSE, None, chosen, *places)
    return rewriting.rewrite(world, atom) * reciprocal(scale)


def _learn_inverse(world: World, matrix: Atom) -> None:
    world.inverted.append(matrix)
    plain = world.literal()
    i, j, k = (plain.fresh(matrix.binds[0]) for _ in range(3))
    for summand in (
        at(plain, matrix, i, k) * inverse(plain, matrix, k, j),
        inverse(plain, matrix, i, k) * at(plain, matrix, k, j),
    ):
        identity = sums.total(plain, (k,), summand) - delta(plain, i - j)
        facts.add_rule(world, normal(identity), (i, j), only=sums.SUM)


def _derivative_of_a_determinant(d: Differential, atom: Atom) -> Expr:
    """Whoever differentiates it has required that the matrix is invertible."""
    d.world.theorems.append("jacobi")
    (i, j), value = rewriting.opened(d.world, atom.body)
    return atom * sums.total(d.world, (i, j), inverse(d.world, atom.body, j, i) * d(value))


def _derivative_of_an_inverse(d: Differential, atom: Atom) -> Expr:
    world, (matrix, row, column) = d.world, atom.parts
    (i, j), value = rewriting.opened(world, matrix)
    left, right = inverse(world, matrix, row, i), inverse(world, matrix, j, column)
    return -sums.total(world, (i, j), left * d(value) * right)


TABLE = Kind("table", table, smooth_where=lambda atom: ())
DETERMINANT = Kind("det", determinant, derivative=_derivative_of_a_determinant, solved_rank=5)
INVERSE = Kind(
    "inverse", inverse, derivative=_derivative_of_an_inverse, has_subscripts=True, solved_rank=4
)
