"""The determinant of a sum of words, and the inverses that have a formula."""

from collections.abc import Hashable, Iterator

from sympy import Expr, Mul, S

from ..kernel import facts, rewriting, signs
from ..kernel.rational import normal, reciprocal
from ..kernel.sign_sets import ANY, NONZERO, POSITIVE, ZERO, is_one_sided
from ..kernel.state import Split
from . import inverses, matrices, semidefinite
from .inverses import invert
from .powers import raised
from .words import Algebra, Matrix, Word, mirrored, order, squares_in


def is_invertible(algebra: Algebra, matrix: Matrix) -> bool:
    if inverses.is_listed(algebra, matrix):
        return True
    if semidefinite.plain_sign(algebra, matrix) == POSITIVE:
        algebra.state.theorems.append("definite-determinant")
        return True
    if len(parts := inverses.factors(algebra, algebra.reduced(matrix))) > 1:
        return all(is_invertible(algebra, part) for part in parts)
    return signs.nonzero(algebra.state, determinant(algebra, matrix))


def inverse(algebra: Algebra, matrix: Matrix) -> Matrix:
    """Of an invertible matrix; by blocks, or by Sherman and Morrison's formula, if it can."""
    matrix = algebra.reduced(matrix)
    if blocks := inverses.quarters(algebra, matrix):
        (first, second), (a, b, c, d) = blocks
        for own, other, pivot, beside, below, rest in (
            (first, second, a, b, c, d),
            (second, first, d, c, b, a),
        ):
            if is_invertible(algebra, pivot):
                algebra.state.theorems.append("schur")
                corner = inverse(algebra, pivot)
                complement = inverse(algebra, rest - below @ corner @ beside)
                left, right = other - own @ corner @ beside, other.T - below @ corner @ own.T
                return own @ corner @ own.T + left @ complement @ right
    if (update := inverses.rank_one(algebra, matrix)) and is_invertible(algebra, update[0]):
        algebra.state.theorems.append("sylvester")
        rest, column, row = inverse(algebra, update[0]), *update[1:]
        divisor = invert(algebra, Matrix.identity(()) + row @ rest @ column)
        return rest - rest @ column @ divisor @ row @ rest
    return invert(algebra, matrix)


def determinant(algebra: Algebra, matrix: Matrix) -> Expr:
    state, written, matrix = algebra.state, matrix, algebra.reduced(matrix)
    if not matrix.rows or not matrix.terms:
        return algebra.number(matrix)
    while algebra.units:
        word, number = algebra.units.pop()
        parts = [_of_whole(algebra, Matrix.of(*part)) for part in squares_in(word)]
        if len(set(parts)) == 1 and not is_one_sided(signs.sign(state, parts[0])):
            raise Split(parts[0])
        value = determinant(algebra, Matrix.identity(word[0].rows) * number)
        state.theorems.append("determinant-product")
        facts.assume(state, Mul(*parts) - value, ZERO)
    value = rewriting.refresh(state, _determinant(algebra, matrix))
    if (sign := semidefinite.plain_sign(algebra, written)) != ANY:
        state.theorems.append("definite-determinant")
        facts.assume(state, value, sign)
    return value


def _determinant(algebra: Algebra, matrix: Matrix) -> Expr:
    state, lead = algebra.state, matrix.lead
    if not lead:
        return raised(state, matrix.terms[lead], matrix.rows[1] - matrix.rows[0] + 1)
    if matrix.terms == {lead[:1]: 1} and lead[0].inverts:
        state.theorems.append("determinant-product")
        facts.assume(state, value := determinant(algebra, lead[0].inverts), NONZERO)
        return reciprocal(value)
    if _has_null_vector(algebra, matrix):
        state.theorems.append("singular")
        return S.Zero
    if len(parts := inverses.factors(algebra, matrix)) > 1:
        state.theorems.append("determinant-product")
        return Mul(*(determinant(algebra, p) for p in (parts[1:2] if parts[2:] else parts)))
    if blocks := inverses.quarters(algebra, matrix):
        state.theorems.append("schur")
        a, b, c, d = blocks[1]
        if not b.terms or not c.terms:
            return determinant(algebra, a) * determinant(algebra, d)
        for pivot, beside, below, rest in ((a, b, c, d), (d, c, b, a)):
            if is_invertible(algebra, pivot):
                complement = rest - below @ inverse(algebra, pivot) @ beside
                return determinant(algebra, pivot) * determinant(algebra, complement)
    if (update := inverses.rank_one(algebra, matrix)) and is_invertible(algebra, update[0]):
        state.theorems.append("sylvester")
        rest, column, row = update
        return determinant(algebra, rest) * (
            1 + algebra.number(row @ inverse(algebra, rest) @ column)
        )
    return _by_sylvester(algebra, matrix)


def _has_null_vector(algebra: Algebra, matrix: Matrix) -> bool:
    for letter in list(algebra.letters.values()):
        vector = Matrix.of(letter if letter.rows else letter.transposed)
        if vector.rows == matrix.rows and not vector.columns:
            if any(not algebra.reduced(each @ vector).terms for each in (matrix, matrix.T)):
                if signs.positive(algebra.state, algebra.squared_length(vector)):
                    return True
    return False


def _of_whole(algebra: Algebra, matrix: Matrix) -> Expr:
    value = matrices.determinant(algebra.state, algebra.table(matrix))
    if inverses.is_listed(algebra, matrix):
        facts.assume(algebra.state, value, NONZERO)
    return value


def _by_sylvester(algebra: Algebra, matrix: Matrix) -> Expr:
    """det(T + W) is det(T) det(I + T^-1 W), and that is the same for each turn of the word."""
    forms = [] if all(e.is_diagonal for e in matrix.letters) else list(_forms(algebra, matrix))
    for factor, key in forms:
        if key in algebra.memo:
            algebra.state.theorems.append("sylvester")
            return factor * algebra.memo[key]
    value = _of_whole(algebra, matrix)
    algebra.memo.update({key: value * reciprocal(factor) for factor, key in forms})
    return value


def _forms(algebra: Algebra, matrix: Matrix) -> Iterator[tuple[Expr, Hashable]]:
    for term in matrix.terms.items() if len(matrix.terms) == 2 else ():
        if is_invertible(algebra, pivot := matrix.having([term])):
            rest = algebra.reduced(invert(algebra, pivot) @ (matrix - pivot))
            if len(rest.terms) == 1 and rest.lead:
                word, number = _shortest_turn(algebra, rest.lead), rest.terms[rest.lead]
                turns = [w[at:] + w[:at] for w in (word, mirrored(word)) for at in range(len(word))]
                yield determinant(algebra, pivot), ("det", normal(number), min(turns, key=order))


def _shortest_turn(algebra: Algebra, word: Word) -> Word:
    for cut in range(1, len(word)):
        turned = algebra.reduced(Matrix.of(*word[cut:], *word[:cut]))
        if list(turned.terms.values()) == [1] and 0 < len(turned.lead) < len(word):
            return _shortest_turn(algebra, turned.lead)
    return word
