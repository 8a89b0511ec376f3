"""The eigenvalues of a symmetric matrix, from the largest down, and the spectral theorem."""

from sympy import Add, Expr, S

from derivations.checker.tree import nodes as tree

from ..kernel import binders, facts, rewriting, signs
from ..kernel.atoms import (
    Atom,
    Kind,
    Undecided,
    Variable,
    is_ground,
    is_moving,
    kind_of,
    mentions,
    of_kind,
)
from ..kernel.rational import coefficients, normal, reciprocal, terms
from ..kernel.rewriting import at
from ..kernel.scope import Place, ProofScope
from ..kernel.sign_sets import NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from ..kernel.state import Hint, ProofState
from . import definite, equality, matrices, powers, reductions, sums
from .jumps import delta


def read(scope: ProofScope, node: tree.Eigenvalues, place: Place) -> Expr:
    return studied(scope.state, matrices.whole(scope, node.operand), place[0])


def read_root(scope: ProofScope, node: tree.MatrixRoot, place: Place) -> Expr:
    """Only a diagonal matrix has a formula for the entries of its root."""
    state, matrix = scope.state, matrices.whole(scope, node.operand)
    diagonal = None if is_moving(matrix) else matrices.diagonal_of(state, matrix)
    if not diagonal or not signs.nonnegative(state, diagonal[1]):
        raise Undecided("a root is known only of a matrix that is shown to be semidefinite")
    entry = powers.raised(state, at(state, matrix, place[0], place[0]), S.Half)
    return delta(state, place[0] - place[1]) * entry


def studied(state: ProofState, matrix: Atom, index: Expr) -> Expr:
    """One eigenvalue, with what is known of them all."""
    (i, j), body = rewriting.opened(state, matrix)
    if is_moving(matrix):
        raise Undecided("no rule for the derivative of an eigenvalue")
    if equality.reduced(state, body - at(state, matrix, j, i)) != 0:
        raise Undecided("eigenvalues are known only of a matrix that is shown to be symmetric")
    state.theorems.append("spectral")
    if is_ground(matrix):
        for atom in of_kind(eigenvalue(state, matrix, i), EIGENVALUE):
            _learn_order(state, atom.body)
        if normal(index) not in matrix.binds[0].parts:
            _learn_totals(state, matrix)
        _learn_forms(state, matrix)
    return eigenvalue(state, matrix, index)


def eigenvalue(state: ProofState, matrix: Atom, index: Expr) -> Expr:
    (first, last), index = matrix.binds[0].parts, normal(index)
    (i, j), body = rewriting.opened(state, matrix)
    if first == last:
        return at(state, matrix, first, first)
    if diagonal := matrices.diagonal_of(state, matrix):
        if not mentions(diagonal[1], diagonal[0]):
            return diagonal[1]
        if side := (index == first) - (index == last):
            return side * reductions.maximum(state, diagonal[0], side * diagonal[1])
    if normal(body) == 0:
        return S.Zero
    if last - first == 1:
        a, b, d = (at(state, matrix, *p) for p in ((first, first), (first, last), (last, last)))
        root = powers.raised(state, (a - d) ** 2 + 4 * b**2, S.Half)
        return (a + d + (first + last - 2 * index) * root) / 2
    same = delta(state, i - j)
    on_diagonal = (coefficients(body, same) or {}).get(S.One, S.Zero)
    if shift := Add(*(term for term in terms(on_diagonal) if not mentions(term, i, j))):
        return shift + eigenvalue(state, matrices.table(state, (i, j), body - shift * same), index)
    scale, own, _ = matrices.standard(state, matrix)
    if signs.has(state, scale, NONPOSITIVE):
        index = normal(first + last - index)
    elif not signs.nonnegative(state, scale):
        scale, own = S.One, matrix
    if kind_of(own.body) is matrices.INVERSE and set(own.body.parts[1:]) == set(own.binds):
        inverted = own.body.body
        is_symmetric = matrices.standard(state, inverted)[1:] == (inverted, inverted)
        if is_symmetric and definite.form_has_sign(state, inverted, POSITIVE):
            return scale * reciprocal(eigenvalue(state, inverted, first + last - index))
    return scale * rewriting.inert(state, EIGENVALUE, own, index)


def _ends(state: ProofState, matrix: Atom) -> list[Expr]:
    return [eigenvalue(state, matrix, end) for end in matrix.binds[0].parts]


def _learn_order(state: ProofState, matrix: Atom) -> None:
    top, bottom = _ends(state, matrix)
    each = eigenvalue(state, matrix, k := state.fresh(matrix.binds[0]))
    if signs.nonnegative(state, top - each):
        return
    if sign := next(
        (s for s in definite.SIGNS.values() if definite.form_has_sign(state, matrix, s)), 0
    ):
        facts.assume(state, each, sign, (k,))
    for gap in (top - each, each - bottom):
        facts.assume(state, gap, NONNEGATIVE, (k,))
    facts.assume(state, top - bottom, NONNEGATIVE)


def _learn_totals(state: ProofState, matrix: Atom) -> None:
    """They add up to the trace and multiply to the determinant; squares add up as entries do."""
    (i, j), body = rewriting.opened(state, matrix)
    each = eigenvalue(state, matrix, i)
    if kind_of(each) is not EIGENVALUE:
        return
    value = matrices.determinant(state, matrix)
    gaps = [
        sums.total(state, (i,), each - at(state, matrix, i, i)),
        sums.total(state, (i,), each**2) - sums.total(state, (i, j), body**2),
    ]
    if signs.positive(state, each):
        facts.assume(state, value, POSITIVE)
        gaps.append(sums.total(state, (i,), powers.log(state, each)) - powers.log(state, value))
    else:
        gaps.append(reductions.product(state, i, each) - value)
    for gap in gaps:
        facts.assume(state, gap, ZERO)


def _learn_forms(state: ProofState, matrix: Atom) -> None:
    """The form lies between the least and the largest eigenvalue, and reaches both."""
    (i, j), body = rewriting.opened(state, matrix)
    (top, bottom), same = _ends(state, matrix), delta(state, i - j)
    gaps = [matrices.table(state, (i, j), g) for g in (top * same - body, body - bottom * same)]
    if (gaps[0], NONNEGATIVE) in state.definite:
        return
    state.definite += [(gap, NONNEGATIVE) for gap in gaps]

    def diagonal(state: ProofState) -> None:
        entry, size = at(state, matrix, i, i), binders.length(i)
        trace = sums.total(state, (i,), entry)
        for gap in (top - entry, entry - bottom):
            facts.assume(state, gap, NONNEGATIVE, (i,))
        for gap in (trace - top - (size - 1) * bottom, (size - 1) * top + bottom - trace):
            facts.note(state, gap)
        if signs.nonnegative(state, bottom):
            facts.note(state, trace - top)
        facts.note(state, size * top - trace)
        facts.note(state, trace - size * bottom)

    state.hints.append(Hint("spectral", diagonal))


def unit_eigenvector(state: ProofState, matrix: Atom, index: Expr) -> Variable:
    """A new name for one. Of a ground matrix that has been studied."""
    vector, ((i, j), body) = Variable("v"), rewriting.opened(state, matrix)
    left, right = (rewriting.entry(state, vector, k) for k in (i, j))
    facts.assume(state, sums.total(state, (i,), left**2) - 1, ZERO)
    form = sums.total(state, (i, j), left * body * right)
    facts.assume(state, form - eigenvalue(state, matrix, index), ZERO)
    return vector


EIGENVALUE = Kind("eigenvalue", eigenvalue, has_subscripts=True, solved_rank=5)
