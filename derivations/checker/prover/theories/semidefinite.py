"""Showing that a sum of words is positive semidefinite, by writing it as a sum of squares."""

from collections.abc import Iterator
from contextlib import suppress

from sympy import Expr, S

from ..kernel import facts, signs
from ..kernel.atoms import Undecided
from ..kernel.rational import reciprocal
from ..kernel.sign_sets import ANY, NONNEGATIVE, POSITIVE, within
from . import inverses, matrices
from .words import Algebra, Matrix, Word, mirrored, order, squares_in

MOST_SQUARES = 12


def plain_sign(algebra: Algebra, matrix: Matrix) -> int:
    """`POSITIVE` or `NONNEGATIVE` if it is symmetric and has such a form; else `ANY`."""
    found = _by_squares(algebra, matrix)
    if found != POSITIVE and (matrix.rows or matrix.columns):
        found = min(found, _by_squares(algebra, matrix := algebra.reduced(matrix)))
        for known, sign in algebra.definite:
            if found != POSITIVE and known.rows == matrix.rows:
                if (rest := _by_squares(algebra, algebra.reduced(matrix - known))) != ANY:
                    found = min(found, sign, rest)
    return POSITIVE if found == NONNEGATIVE and inverses.is_listed(algebra, matrix) else found


def has_sign(algebra: Algebra, matrix: Matrix, wanted: int) -> bool:
    if within(plain_sign(algebra, matrix), wanted):
        return True
    algebra.complete()
    matrix = algebra.reduced(matrix)
    if algebra.residue(matrix - matrix.T).terms:
        return False
    return any(within(sign, wanted) for sign in _signs(algebra, matrix))


def _signs(algebra: Algebra, matrix: Matrix) -> Iterator[int]:
    """Of a symmetric matrix M, from those of others."""
    yield plain_sign(algebra, matrix)
    if blocks := inverses.quarters(algebra, matrix):
        a, b, c, d = blocks[1]
        if not b.terms:
            yield max(plain_sign(algebra, a), plain_sign(algebra, d))
        for pivot, beside, below, other in ((a, b, c, d), (d, c, b, a)):
            if plain_sign(algebra, pivot) == POSITIVE:
                algebra.state.theorems.append("schur")
                yield plain_sign(algebra, other - below @ inverses.invert(algebra, pivot) @ beside)
    square = [each for each in matrix.letters if each.rows == each.columns == matrix.rows]
    for letter in square:  # T^T M T, for an invertible T
        if letter.inverts:
            yield plain_sign(algebra, letter.inverts.T @ matrix @ letter.inverts)
    weights = [Matrix.of(e) for e in square if plain_sign(algebra, Matrix.of(e)) == POSITIVE]
    for weight in (Matrix.identity(matrix.rows), *weights):  # M less M W^-1 M, as for a projection
        rest = matrix - matrix @ inverses.invert(algebra, weight) @ matrix
        yield plain_sign(algebra, algebra.reduced(rest))


def _by_squares(algebra: Algebra, matrix: Matrix) -> int:
    """Take away a square q^T m q that holds its heaviest word, until nothing is left."""
    state, found = algebra.state, NONNEGATIVE
    if matrix.rows and all(letter.is_diagonal for letter in matrix.letters):
        return _of_middle(algebra, matrix)
    for _ in range(MOST_SQUARES):
        if not matrix.terms:
            return found
        splits = ((word, *_split(word)) for word in sorted(matrix.terms, key=order, reverse=True))
        usable = (s for s in splits if len(s[2]) < 2 or all(e.is_diagonal for e in s[2]))
        word, outer, inner = next(usable, ((), (), ()))
        if word not in matrix.terms:
            return ANY
        ends = outer[-1].columns if outer else matrix.rows
        middle, pivot, head = Matrix(ends, ends, {inner: S.One}), matrix.terms[word], outer + inner
        sign, scale = _of_middle(algebra, middle), signs.sign(state, pivot)
        if sign == ANY or not within(scale, NONNEGATIVE):
            return ANY
        root = Matrix(ends, matrix.columns, {mirrored(outer): S.One})
        if scale == POSITIVE and outer:
            root += root.having(_cross_terms(matrix, head, word)) * reciprocal(pivot)
        if sign == scale == POSITIVE and found != POSITIVE and _is_injective(algebra, root):
            found = POSITIVE
        matrix -= root.T @ middle @ root * pivot
    return ANY


def _cross_terms(matrix: Matrix, head: Word, square: Word) -> Iterator[tuple[Word, Expr]]:
    """What follows `head` in the other words. One that is its own mirror stands for two."""
    for word, number in matrix.terms.items():
        if word != square and word[: len(head)] == head:
            if word != mirrored(word):
                yield word[len(head) :], number
            elif number.could_extract_minus_sign():
                yield word[len(head) :], number / 2


def _split(word: Word) -> tuple[Word, Word]:
    """w and m such that it is w m w^T. A run of diagonal letters in the middle stays whole."""
    cut = 0
    while len(inner := word[cut : len(word) - cut]) > 1 and inner[0].transposed is inner[-1]:
        if all(letter.is_diagonal for letter in inner) and len(set(inner)) > 1:
            break
        cut += 1
    return word[:cut], inner


def _of_middle(algebra: Algebra, matrix: Matrix) -> int:
    """Of one letter, or of a matrix whose letters are all diagonal."""
    if all(letter.is_diagonal for letter in matrix.letters):
        index = algebra.indices(matrix.rows)
        sign = signs.sign(algebra.state, algebra.entry(matrix, *index, *index))
        return POSITIVE if sign == POSITIVE else NONNEGATIVE if within(sign, NONNEGATIVE) else ANY
    (letter,) = matrix.letters
    if letter.transposed is not letter:
        return ANY
    listed = [sign for known, sign in algebra.definite if known.terms == matrix.terms]
    if not listed and letter.inverts and (letter, "sign") not in algebra.memo:
        algebra.memo[letter, "sign"] = ANY  # its own rules may bring it back
        if plain_sign(algebra, letter.inverts) != ANY:
            algebra.definite.append((matrix, POSITIVE))
            return POSITIVE
    return min(listed, default=ANY)


def _is_injective(algebra: Algebra, matrix: Matrix) -> bool:
    if not matrix.columns:
        return signs.positive(algebra.state, algebra.squared_length(matrix))
    gram = algebra.reduced(matrix.T @ matrix)
    if set(gram.terms) == {()}:
        return signs.positive(algebra.state, gram.terms[()])
    if inverses.is_listed(algebra, gram):
        return True
    if len(matrix.terms) > 1 or matrix.rows != matrix.columns:
        return False
    parts = (Matrix.of(*part) for part in squares_in(matrix.lead))
    is_scaled = signs.nonzero(algebra.state, matrix.terms[matrix.lead])
    return is_scaled and all(is_plainly_invertible(algebra, part) for part in parts)


def is_plainly_invertible(algebra: Algebra, matrix: Matrix) -> bool:
    if inverses.is_listed(algebra, matrix):
        return True
    if any(letter.inverts and not letter.is_diagonal for letter in matrix.letters):
        return False
    return signs.nonzero(algebra.state, matrices.determinant(algebra.state, algebra.table(matrix)))


def note_form(algebra: Algebra, form: Matrix) -> None:
    """The sign of a row times a column. A projection does not lengthen a vector."""
    with suppress(Undecided):
        words = [Matrix.of(*word) for word in form.terms if word and word == mirrored(word)]
        for each in (form, *words):
            if (sign := plain_sign(algebra, (each + each.T) * S.Half)) != ANY:
                facts.note(algebra.state, algebra.number(each), sign)
        for word in form.terms:
            outer, _ = _split(word)
            for cut in range(1, len(outer) + 1):
                if (inner := word[cut:-cut]) and inner == mirrored(inner):
                    middle, vector = Matrix.of(*inner), Matrix.of(*word[-cut:])
                    if middle.rows and algebra.equal(middle @ middle, middle):
                        shadow = algebra.number(vector.T @ middle @ vector)
                        facts.note(algebra.state, algebra.squared_length(vector) - shadow)


def note_trace(algebra: Algebra, matrix: Matrix) -> None:
    """A product of two semidefinite matrices has no negative trace."""
    if (sign := plain_sign(algebra, matrix)) != ANY:
        facts.note(algebra.state, algebra.trace(matrix), sign)
    for word in filter(None, matrix.terms):
        turns = [word[cut:] + word[:cut] for cut in range(len(word))]
        pairs = [(w[:cut], w[cut:]) for w in turns for cut in range(1, len(w) + 1)]
        for pair in pairs:
            if all(part == mirrored(part) for part in pair):
                sign = max(plain_sign(algebra, Matrix.of(*part)) for part in pair if part)
                if sign != ANY:
                    algebra.state.theorems.append("spectral" if all(pair) else "")
                    facts.note(algebra.state, algebra.trace(Matrix.of(*word)), sign)
                    break


def note_eigenpairs(algebra: Algebra) -> None:
    """The form of each definite matrix, at each vector that a rule says something about."""
    for letter in {word[-1]: None for word in algebra.rules if not word[-1].columns}:
        vector = Matrix.of(letter)
        for matrix, _ in list(algebra.definite):
            if matrix.rows == vector.rows:
                note_form(algebra, vector.T @ matrix @ vector)
