"""Matrices as wholes: the arguments of inverses, determinants and abstract functions."""

from collections.abc import Callable
from typing import TypeVar

from sympy import Add, Expr, Matrix, Mul, S

from derivations.checker.tree import nodes as tree

from ..kernel import binders, facts, rewriting
from ..kernel.atoms import Atom, Indices, Kind, mentions
from ..kernel.rational import coefficients, factorise, fraction, monomials, normal, reciprocal
from ..kernel.rewriting import at
from ..kernel.scope import ProofScope
from ..kernel.state import ProofState
from . import equality, reductions, sums
from .derivatives import Differential
from .jumps import delta
from .powers import raised

Found = TypeVar("Found")
LARGEST_EXPANDED = 4


def table(state: ProofState, indices: Indices, body: Expr) -> Atom:
    return binders.bind(state, TABLE, indices, body)


def whole(scope: ProofScope, node: tree.Expr) -> Expr:
    """A scalar, or a vector or matrix as one atom."""
    indices = scope.indices_for(node.shape)
    value = scope.over(*indices).lower(node, *indices)
    return table(scope.state, indices, value) if indices else value


def _expanded(state: ProofState, matrix: Atom) -> Matrix | None:
    places = binders.written_out(matrix.binds[0])
    if places is None or len(places) > LARGEST_EXPANDED:
        return None
    return Matrix([[at(state, matrix, i, j) for j in places] for i in places])


def _remembered(
    analyse: Callable[[ProofState, Atom], Found],
) -> Callable[[ProofState, Atom], Found]:
    def remembered(state: ProofState, matrix: Atom) -> Found:
        if (analyse, matrix) not in state.memo:
            found = analyse(state, matrix)
            state.memo[analyse, matrix] = found
        return state.memo[analyse, matrix]

    return remembered


@_remembered
def diagonal_of(state: ProofState, matrix: Atom) -> tuple[Atom, Expr] | None:
    (i, j), body = rewriting.opened(state, matrix)
    same = delta(state, i - j)
    powers = coefficients(body, same) if isinstance(same, Atom) else None
    return (i, at(state, matrix, i, i)) if powers is not None and 0 not in powers else None


@_remembered
def standard(state: ProofState, matrix: Atom) -> tuple[Expr, Atom, Atom]:
    """A number c and a matrix M such that `matrix` is c M; and the transpose of M."""
    (i, j), body = rewriting.opened(state, matrix)
    scale = Mul(*(base**k for base, k in factorise(body)[1] if not mentions(base, i, j)))
    body = normal(body * reciprocal(scale))
    # Which coefficient leads depends on the names of the indices, so the number must not.
    numbers = list(monomials(fraction(body)[0]).values())
    balance = sum(1 if number > 0 else -1 for number in numbers)
    options = []
    for side in (side for side in (1, -1) if side * balance >= 0):
        number = side * min(map(abs, numbers))
        own, mirror = (_known(state, table(state, ij, body / number)) for ij in ((i, j), (j, i)))
        options.append((scale * number, own, mirror))
    return min(options, key=lambda option: min(option[1].serial, option[2].serial))


def _known(state: ProofState, matrix: Atom) -> Atom:
    """The matrix, or an earlier one that is equal to it but written another way."""
    seen = state.memo.get("matrices", ())
    for other in seen:
        alike = other.binds == matrix.binds and other.variables == matrix.variables
        if other is matrix or (alike and equality.merged(state, other.body - matrix.body) == 0):
            return other
    state.memo["matrices"] = (*seen, matrix)
    return matrix


def determinant(state: ProofState, matrix: Atom) -> Expr:
    if normal(matrix.body) == 0:
        return S.Zero
    if (expanded := _expanded(state, matrix)) is not None:
        return expanded.det(method="laplace")
    if diagonal := diagonal_of(state, matrix):
        return reductions.product(state, *diagonal)
    scale, *forms = standard(state, matrix)
    atom = state.intern(DETERMINANT, None, rewriting.in_order(forms)[0])
    size = binders.length(matrix.binds[0])
    return raised(state, scale, size) * rewriting.rewrite(state, atom)


def inverse(state: ProofState, matrix: Atom, row: Expr, column: Expr) -> Expr:
    """An entry of the inverse of an invertible matrix."""
    if (expanded := _expanded(state, matrix)) is not None:
        first, size = matrix.binds[0].parts[0], expanded.rows
        cofactors = expanded.adjugate(method="laplace") if size > 1 else Matrix([[1]])
        entries = (
            delta(state, row - first - i) * delta(state, column - first - j) * cofactors[i, j]
            for i in range(size)
            for j in range(size)
        )
        return Add(*entries) * reciprocal(expanded.det(method="laplace"))
    if diagonal_of(state, matrix):
        return delta(state, row - column) * reciprocal(at(state, matrix, row, row))
    scale, own, transposed = standard(state, matrix)
    places = [normal(row), normal(column)]
    chosen = rewriting.in_order([own, transposed])[0]
    if own is transposed:
        places = rewriting.in_order(places)
    elif chosen is transposed:
        places.reverse()
    if state.rewrites and chosen not in state.inverted:
        _learn_inverse(state, chosen)
    atom = state.intern(INVERSE, None, chosen, *places)
    return rewriting.rewrite(state, atom) * reciprocal(scale)


def _learn_inverse(state: ProofState, matrix: Atom) -> None:
    state.inverted.append(matrix)
    plain = state.literal()
    i, j, k = (plain.fresh(matrix.binds[0]) for _ in range(3))
    for summand in (
        at(plain, matrix, i, k) * inverse(plain, matrix, k, j),
        inverse(plain, matrix, i, k) * at(plain, matrix, k, j),
    ):
        identity = sums.total(plain, (k,), summand) - delta(plain, i - j)
        facts.add_rule(state, normal(identity), (i, j), only=sums.SUM)


def _derivative_of_a_determinant(d: Differential, atom: Atom) -> Expr:
    """Whoever differentiates it has required that the matrix is invertible."""
    d.state.theorems.append("jacobi")
    (i, j), value = rewriting.opened(d.state, atom.body)
    return atom * sums.total(d.state, (i, j), inverse(d.state, atom.body, j, i) * d(value))


def _derivative_of_an_inverse(d: Differential, atom: Atom) -> Expr:
    state, (matrix, row, column) = d.state, atom.parts
    (i, j), value = rewriting.opened(state, matrix)
    left, right = inverse(state, matrix, row, i), inverse(state, matrix, j, column)
    return -sums.total(state, (i, j), left * d(value) * right)


TABLE = Kind("table", table, smooth_where=lambda atom: ())
DETERMINANT = Kind("det", determinant, derivative=_derivative_of_a_determinant, solved_rank=5)
INVERSE = Kind(
    "inverse", inverse, derivative=_derivative_of_an_inverse, has_subscripts=True, solved_rank=4
)
