"""The inverse of a sum of words, and the factors that can be taken out of one."""

from functools import cache, reduce
from operator import matmul

from sympy import Expr

from ..kernel import facts, signs
from ..kernel.rational import reciprocal
from ..kernel.sign_sets import NONZERO
from . import matrices
from .words import Algebra, Matrix, Word, order, squares_in


def factors(algebra: Algebra, matrix: Matrix) -> list[Matrix]:
    """Square matrices whose product it is: itself alone, if no lighter ones are found."""
    if not matrix.terms or not (lead := matrix.lead):
        return [matrix]
    first, *_ = parts = list(squares_in(lead))
    last, words = parts[-1], matrix.terms.items()
    if matrix.terms != {first: 1}:
        if all(word[: len(first)] == first for word in matrix.terms):
            return [Matrix.of(*first), matrix.having((w[len(first) :], c) for w, c in words)]
        if all(word[-len(last) :] == last for word in matrix.terms):
            return [matrix.having((w[: -len(last)], c) for w, c in words), Matrix.of(*last)]
    return similar(algebra, matrix) or [matrix]


def similar(algebra: Algebra, matrix: Matrix) -> list[Matrix] | None:
    """P, a lighter matrix, and the inverse of P, whose product it is."""
    parts = list(squares_in(matrix.lead)) if matrix.terms else []
    if len(parts) < 3:
        return None
    left, right = Matrix.of(*parts[0]), Matrix.of(*parts[-1])
    if not algebra.equal(right @ left, Matrix.identity(matrix.rows)):
        return None
    inner = algebra.reduced(right @ matrix @ left)
    return [left, inner, right] if _weight(inner) < _weight(matrix) else None


def _weight(matrix: Matrix) -> int:
    return sum(order(word)[0] for word in matrix.terms)


def invert(algebra: Algebra, matrix: Matrix) -> Matrix:
    """Of a matrix that is known to have an inverse, as its square factors then have too."""
    state, matrix = algebra.state, algebra.reduced(matrix)
    if not matrix.terms or not matrix.lead:
        facts.assume(state, number := algebra.number(matrix), NONZERO)
        return Matrix.identity(matrix.rows) * reciprocal(number)
    if len(parts := factors(algebra, matrix)) > 1:
        return reduce(matmul, (invert(algebra, part) for part in reversed(parts)))
    if (number := matrix.terms[matrix.lead]) != 1 and signs.nonzero(state, number):
        monic = matrix * reciprocal(number)
        return _of_whole(algebra, monic) * reciprocal(number)
    return _of_whole(algebra, matrix)


def _of_whole(algebra: Algebra, matrix: Matrix) -> Matrix:
    word: Word = matrix.lead
    if matrix.terms == {word[:1]: 1} and word[0].inverts:
        return word[0].inverts
    for known in [each for own in algebra.letters.values() for each in (own, own.transposed)]:
        if known.inverts and algebra.equal(known.inverts, matrix):
            return algebra.reduced(Matrix.of(known))
    table = cache(lambda: algebra.table(matrix))

    def entry(row: Expr, column: Expr) -> Expr:
        return matrices.inverse(algebra.state, table(), row, column)

    letter = algebra.letter(object(), matrix, entry, algebra.equal(matrix, matrix.T))
    letter.transposed.inverts, letter.inverts = matrix.T, matrix
    letter.weight = letter.transposed.weight = max(each.weight for each in matrix.letters)
    algebra.invertible += [matrix, Matrix.of(letter)]
    if all(each.is_diagonal for each in matrix.letters):
        algebra.commute(letter)
    for product in (matrix @ Matrix.of(letter), Matrix.of(letter) @ matrix):
        algebra.learn(product - Matrix.identity(matrix.rows))
    algebra.complete(6)
    return algebra.reduced(Matrix.of(letter))


def is_listed(algebra: Algebra, matrix: Matrix) -> bool:
    """Whether it, or its transpose, has been seen to be invertible."""
    return any(
        algebra.equal(own, known) for known in algebra.invertible for own in (matrix, matrix.T)
    )


def rank_one(algebra: Algebra, matrix: Matrix) -> tuple[Matrix, Matrix, Matrix] | None:
    """A, u and v such that it is A + u v."""
    cuts = {w: at for w in matrix.terms for at, letter in enumerate(w) if not letter.rows}
    pivot = next((word for word in cuts if signs.nonzero(algebra.state, matrix.terms[word])), None)
    if pivot is None:
        return None
    halves = [(word[:at], word[at:], matrix.terms[word]) for word, at in cuts.items()]
    column, row = Matrix(matrix.rows, (), {}), Matrix((), matrix.columns, {})
    column = column.having((u, c) for u, v, c in halves if v == pivot[cuts[pivot] :])
    row = row.having((v, c) for u, v, c in halves if u == pivot[: cuts[pivot]])
    row *= reciprocal(matrix.terms[pivot])
    rest = matrix - column @ row
    return (rest, column, row) if rest.terms and set(rest.terms) < set(matrix.terms) else None


def quarters(algebra: Algebra, matrix: Matrix) -> tuple[tuple[Matrix, ...], list[Matrix]] | None:
    """The two matrices that place its blocks, and those four blocks, row by row."""
    for word in filter(None, matrix.terms):
        if len(bands := word[0].bands) == 2 and bands[0].rows == matrix.rows:
            return bands, [algebra.reduced(a.T @ matrix @ b) for a in bands for b in bands]
    return None
