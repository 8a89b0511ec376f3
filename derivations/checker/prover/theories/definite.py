"""Definite matrices, and reading the inverses and determinants whose existence they ensure."""

from functools import reduce

from sympy import Expr

from derivations.checker.tree import nodes as tree
from derivations.checker.tree.canonical import canonical

from ..kernel import certificates, facts, hypotheses, rewriting, signs
from ..kernel.atoms import Atom, Variable, is_moving, of_kind
from ..kernel.rational import reciprocal
from ..kernel.scope import Place, ProofScope, difference
from ..kernel.sign_sets import ANY, NONNEGATIVE, POSITIVE, of_product
from ..kernel.state import Hint, ProofState
from . import matrices, sums
from .reductions import offer

SIGNS = {"succ": POSITIVE, "succeq": NONNEGATIVE}


def suppose(scope: ProofScope, statement: tree.Compare) -> None:
    gap, state, sign = difference(statement), scope.state, SIGNS[statement.relation]
    hypotheses.entries(scope, tree.Compare("=", gap, tree.Transpose(gap)))
    matrix = matrices.whole(scope, gap)
    facts.assume(state, matrices.determinant(state, matrix), sign, scope.indices)
    if not scope.indices:
        state.definite.append((matrix, sign))
        index = state.fresh(matrix.binds[0])
        facts.assume(state, rewriting.at(state, matrix, index, index), sign, (index,))
    plain = tree.unnamed(statement.left)
    if sign == POSITIVE and _square_factors(plain) and matrices.whole(scope, plain) is matrix:
        facts.assume(state, scope.lower(tree.Determinant(plain)), sign, scope.indices)


def _form(state: ProofState, matrix: Atom, index: Atom, entry: Expr) -> Expr:
    """At the vector that has this entry at `index`."""
    (i, j), body = rewriting.opened(state, matrix)
    left, right = (rewriting.substitute(state, entry, {index: place}) for place in (i, j))
    return sums.total(state, (i, j), left * body * right)


def offer_forms(state: ProofState, index: Atom, entry: Expr) -> None:
    if state.definite:
        offer(state, entry, Hint("", lambda state: _learn_forms(state, index, entry)))


def _learn_forms(state: ProofState, index: Atom, entry: Expr) -> None:
    """What the matrices assumed definite, and their inverses, say about this vector."""
    for matrix, sign in [pair for pair in state.definite if pair[0].binds[0].parts == index.parts]:
        is_nonzero = signs.nonzero(state, sums.total(state, (index,), entry**2))
        forms = [matrix]
        if sign == POSITIVE and state.inverted:
            i, j = map(state.fresh, matrix.binds)
            forms.append(matrices.table(state, (i, j), matrices.inverse(state, matrix, i, j)))
        for form in forms:
            facts.assume(
                state, _form(state, form, index, entry), sign if is_nonzero else NONNEGATIVE
            )


def form_has_sign(state: ProofState, matrix: Atom, sign: int) -> bool:
    """Whether the quadratic form has this sign at every vector but zero."""
    if (diagonal := matrices.diagonal_of(state, matrix)) and signs.has(state, diagonal[1], sign):
        return True
    state = state.branch()
    index = state.fresh(matrix.binds[0])
    entry = rewriting.entry(state, Variable("v"), index)
    facts.assume(state, sums.total(state, (index,), entry**2), POSITIVE)
    _learn_forms(state, index, entry)
    return certificates.shows(state, _form(state, matrix, index, entry), sign)


def form_sign(scope: ProofScope, node: tree.Expr) -> int:
    """From how the matrix is built: `POSITIVE`, `NONNEGATIVE` or `ANY`, away from zero."""
    match tree.unnamed(node):
        case tree.Add(terms):
            found = {form_sign(scope, term) for term in terms}
            return ANY if ANY in found else min(found)
        case tree.Inverse(operand) | tree.Transpose(operand):
            return form_sign(scope, operand)
        case tree.Multiply(left, right) if not left.shape.axes:
            sign = of_product(signs.sign(scope.state, scope.lower(left)), form_sign(scope, right))
            return sign if sign in (POSITIVE, NONNEGATIVE) else ANY
        case tree.Multiply() as product if _is_sandwich(factors := _factors(product)):
            middle = factors[1:-1]
            if not middle or not middle[0].shape.rows:
                return ANY if middle else NONNEGATIVE
            if (inner := form_sign(scope, reduce(tree.Multiply, middle))) != POSITIVE:
                return inner
            gram = matrices.whole(scope, tree.Multiply(factors[0], factors[-1]))
            return POSITIVE if form_has_sign(scope.state, gram, POSITIVE) else NONNEGATIVE
    matrix = matrices.whole(scope, node)
    return next((sign for sign in SIGNS.values() if form_has_sign(scope.state, matrix, sign)), ANY)


def _factors(node: tree.Expr) -> list[tree.Expr]:
    if isinstance(node, tree.Multiply) and all(n.shape.axes for n in (node, node.left, node.right)):
        return [*_factors(node.left), *_factors(node.right)]
    return [node]


def _is_sandwich(factors: list[tree.Expr]) -> bool:
    first, last = canonical(factors[0]), canonical(factors[-1])
    return first == tree.Transpose(last) or last == tree.Transpose(first)


def _square_factors(node: tree.Expr) -> tuple[tree.Expr, tree.Expr] | None:
    if isinstance(node, tree.Multiply) and node.left.shape == node.right.shape == node.shape:
        return node.left, node.right
    return None


def require_invertible(scope: ProofScope, node: tree.Expr, matrix: Atom | None = None) -> None:
    matrix = matrices.whole(scope, node) if matrix is None else matrix
    state, there = scope.state, rewriting.at_the_point(scope.state, matrix)
    determinant = matrices.determinant(state, there)
    if not scope.trusting and not signs.nonzero(state, determinant):
        is_built_so = there is matrix and form_sign(scope, node) == POSITIVE
        if is_built_so or form_has_sign(state, there, POSITIVE):
            state.theorems.append("definite-determinant")
            facts.assume(state, determinant, POSITIVE, scope.indices)
    scope.require(determinant, tree.Determinant(node), "!=")


def read_inverse(scope: ProofScope, node: tree.Inverse, place: Place) -> Expr:
    operand = tree.unnamed(node.operand)
    if factors := _square_factors(operand):
        return scope.lower(tree.Multiply(*map(tree.Inverse, factors[::-1])), *place)
    matrix = matrices.whole(scope, operand)
    if isinstance(operand, tree.Inverse):
        return scope.lower(operand.operand, *place)
    require_invertible(scope, node.operand, matrix)
    return matrices.inverse(scope.state, matrix, *place)


def read_determinant(scope: ProofScope, node: tree.Determinant, place: Place) -> Expr:
    def draw(state: ProofState) -> None:
        if form_has_sign(state, rewriting.refresh(state, matrix), POSITIVE):
            facts.assume(state, value, POSITIVE)

    operand = tree.unnamed(node.operand)
    if factors := _square_factors(operand):
        scope.state.theorems.append("determinant-product")
        return scope.lower(tree.Multiply(*map(tree.Determinant, factors)))
    matrix = matrices.whole(scope, operand)
    if isinstance(operand, tree.Inverse):
        scope.state.theorems.append("determinant-product")
        return reciprocal(scope.lower(tree.Determinant(operand.operand)))
    value = matrices.determinant(scope.state, matrix)
    if of_kind(value, matrices.DETERMINANT):
        if is_moving(matrix):
            require_invertible(scope.warily(), node.operand, matrix)
        offer(scope.state, matrix, Hint("definite-determinant", draw))
    return value
