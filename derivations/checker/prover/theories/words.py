"""Matrices as sums of words in letters that do not commute, and the equations between them.

Each equation becomes a rule that replaces its heaviest word. Where two such words overlap, the two
ways to rewrite the overlap give a new equation. All that is learnt so follows from what was given.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count

from sympy import Add, Expr, Mul, S

from ..kernel import facts, rewriting, signs
from ..kernel.atoms import Atom, Indices, Undecided
from ..kernel.rational import factorise, normal, reciprocal
from ..kernel.sign_sets import NONZERO, ZERO
from ..kernel.state import ProofState
from . import matrices, sums
from .jumps import delta

Ends = tuple[Expr, ...]  # the first and the last index of an axis; () where there is no axis
MOST_WORDS, LONGEST_OVERLAP, MOST_OVERLAPS = 600, 9, 160


@dataclass(eq=False)
class Letter:
    rows: Ends
    columns: Ends
    entry: Callable[..., Expr]
    serial: int
    weight: int = 1
    is_diagonal: bool = False
    inverts: Matrix | None = None
    bands: tuple[Matrix, ...] = ()  # if it places a block: all that place one along its axis
    transposed: Letter = field(init=False, repr=False)


Word = tuple[Letter, ...]


@dataclass(frozen=True)
class Matrix:
    """The empty word is the identity; with no axes, it is 1."""

    rows: Ends
    columns: Ends
    terms: Mapping[Word, Expr]

    @classmethod
    def of(cls, *word: Letter) -> Matrix:
        return cls(word[0].rows, word[-1].columns, {word: S.One})

    @classmethod
    def identity(cls, ends: Ends) -> Matrix:
        return cls(ends, ends, {(): S.One})

    def having(self, terms: Iterable[tuple[Word, Expr]]) -> Matrix:
        added: dict[Word, Expr] = {}
        for word, number in terms:
            added[word] = added[word] + number if word in added else number
        if len(added) > MOST_WORDS:
            raise Undecided("an expansion is too large")
        kept = ((word, normal(number)) for word, number in added.items())
        return Matrix(self.rows, self.columns, {word: c for word, c in kept if c != 0})

    def __add__(self, other: Matrix) -> Matrix:
        return self.having([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Matrix) -> Matrix:
        return self + other * S.NegativeOne

    def __mul__(self, factor: Expr) -> Matrix:
        return self.having((word, number * factor) for word, number in self.terms.items())

    def __matmul__(self, other: Matrix) -> Matrix:
        pairs = ((v + w, a * b) for v, a in self.terms.items() for w, b in other.terms.items())
        return Matrix(self.rows, other.columns, {}).having(pairs)

    @property
    def T(self) -> Matrix:
        return Matrix(self.columns, self.rows, {mirrored(w): c for w, c in self.terms.items()})

    @property
    def lead(self) -> Word:
        return max(self.terms, key=order)

    @property
    def letters(self) -> list[Letter]:
        return list(dict.fromkeys(letter for word in self.terms for letter in word))


def mirrored(word: Word) -> Word:
    return tuple(letter.transposed for letter in reversed(word))


def order(word: Word) -> tuple[int, list[int]]:
    return sum(letter.weight for letter in word), [letter.serial for letter in word]


def squares_in(word: Word) -> Iterator[Word]:
    """A square word, cut into as many square words as it can be."""
    start = 0
    for end, letter in enumerate(word, 1):
        if letter.columns == word[0].rows or end == len(word):
            yield word[start:end]
            start = end


class Algebra:
    """The letters of one goal, and what is known of them."""

    def __init__(self, state: ProofState) -> None:
        self.state = state
        self.letters: dict[Hashable, Letter] = {}
        self.rules: dict[Word, Matrix] = {}  # each is 0, and leads with 1 times its key
        self.invertible: list[Matrix] = []
        self.definite: list[tuple[Matrix, int]] = []  # symmetric, and the sign of its form
        self.units: list[tuple[Word, Expr]] = []  # words of square letters that equal c I, c ≠ 0
        self.memo: dict[Hashable, Expr] = {}
        self._overlaps: list[tuple[int, int, Matrix, Matrix, int]] = []
        self._serials, self._resolved = count(), 0

    def letter(self, key: Hashable, like: Matrix, entry: Callable[..., Expr], own: bool) -> Letter:
        """A new letter and its transpose, which may be its `own`."""
        letter = Letter(like.rows, like.columns, entry, next(self._serials))
        other = Letter(like.columns, like.rows, lambda *at: entry(*at[::-1]), next(self._serials))
        letter.transposed, other.transposed = letter if own else other, letter
        self.letters[key] = letter
        return letter

    def commute(self, diagonal: Letter) -> None:
        diagonal.is_diagonal = True
        for other in list(self.letters.values()):
            if other.is_diagonal and other.rows == diagonal.rows:
                self.learn(Matrix.of(diagonal, other) - Matrix.of(other, diagonal))

    def indices(self, *axes: Ends) -> Indices:
        return tuple(self.state.index(ends[0], ends[1]) for ends in axes if ends)

    def entry(self, matrix: Matrix, *place: Expr) -> Expr:
        cut = bool(matrix.rows)
        return Add(*(c * self._entry(w, place[:cut], place[cut:]) for w, c in matrix.terms.items()))

    def _entry(self, word: Word, row: tuple[Expr, ...], column: tuple[Expr, ...]) -> Expr:
        if not word:
            return delta(self.state, row[0] - column[0]) if row else S.One
        if len(word) == 1:
            return word[0].entry(*row, *column)
        inner = self.indices(word[0].columns)
        summand = word[0].entry(*row, *inner) * self._entry(word[1:], inner, column)
        return sums.total(self.state, inner, summand)

    def table(self, matrix: Matrix) -> Atom:
        indices = self.indices(matrix.rows, matrix.columns)
        return matrices.table(self.state, indices, self.entry(matrix, *indices))

    def number(self, matrix: Matrix) -> Expr:
        """The value of one that has no axes."""
        return self.reduced(matrix).terms.get((), S.Zero)

    def squared_length(self, vector: Matrix) -> Expr:
        return self.number(vector.T @ vector if vector.rows else vector @ vector.T)

    def trace(self, matrix: Matrix) -> Expr:
        return Add(
            *(c * self._trace(w, matrix.rows) for w, c in self.reduced(matrix).terms.items())
        )

    def _trace(self, word: Word, ends: Ends) -> Expr:
        for cut in range(1, len(word)):
            turned = self.reduced(Matrix.of(*word[cut:], *word[:cut]))
            if all(order(other)[0] < order(word)[0] for other in turned.terms):
                return self.trace(turned)
        index = self.indices(ends)
        return sums.total(self.state, index, self._entry(word, index, index))

    def reduced(self, matrix: Matrix) -> Matrix:
        pending, done = dict(matrix.terms), {}
        for turn in count():
            if not pending:
                break
            self.state.spend(turn % 8 == 7)
            word = max(pending, key=order)
            if (number := normal(pending.pop(word))) == 0:
                continue
            if (lighter := self._rewritten(word)) is None:
                done[word] = number
            for other, factor in lighter or ():
                pending[other] = pending.get(other, 0) + number * factor
        return Matrix(matrix.rows, matrix.columns, done)

    def _rewritten(self, word: Word) -> list[tuple[Word, Expr]] | None:
        """By a rule; or else a row times a column is a number, and comes out."""
        spans = [(a, b) for b in range(1, len(word) + 1) for a in range(b - 1, -1, -1)]
        for start, end in spans:
            if rule := self.rules.get(part := word[start:end]):
                others = ((w, c) for w, c in rule.terms.items() if w != part)
                return [(word[:start] + w + word[end:], -c) for w, c in others]
        for start, end in spans:
            if not word[start].rows and not word[end - 1].columns:
                if (part := word[start:end]) not in self.memo:
                    self.memo[part] = self._entry(part, (), ())
                return [(word[:start] + word[end:], self.memo[part])]
        return None

    def learn(self, zero: Matrix) -> None:
        for each in (zero, zero.T):
            if (each := self.reduced(each)).terms:
                self._learn(each)

    def _learn(self, zero: Matrix) -> None:
        state, lead = self.state, zero.lead
        number = rewriting.refresh(state, zero.terms[lead])
        if not lead:
            factors = [
                base for base, k in factorise(number)[1] if k > 0 and not signs.nonzero(state, base)
            ]
            facts.assume(state, Mul(*factors) if number != 0 else number, ZERO)
            return
        if not (signs.nonzero(state, number) or (zero.rows and zero.columns)):
            rest = zero - Matrix.of(*lead) * zero.terms[lead]
            if signs.positive(state, self.squared_length(rest if rest.terms else Matrix.of(*lead))):
                facts.assume(state, number, NONZERO if rest.terms else ZERO)
        if not signs.nonzero(state, number):
            self._note_overlaps(zero)
            return
        scaled = zero * reciprocal(number)
        rule = scaled.having({**scaled.terms, lead: S.One}.items())
        stale = [self.rules.pop(word) for word in list(self.rules) if _holds(word, lead)]
        self.rules[lead] = rule
        self._note_overlaps(rule)
        for each in stale:
            self.learn(each)
        if set(rule.terms) == {lead, ()} and signs.nonzero(state, rule.terms[()]):
            self._learn_unit(lead, -rule.terms[()])

    def _learn_unit(self, word: Word, number: Expr) -> None:
        """If square matrices multiply to c I, they do so in any cyclic order."""
        parts = list(squares_in(word))
        self.invertible += [Matrix.of(*part) for part in parts]
        if len(parts) > 1 and not any(letter.inverts for letter in word):
            self.state.theorems.append("square-inverse")
            self.units.append((word, number))
            turned = Matrix.of(*word[len(parts[0]) :], *parts[0])
            self.learn(turned - Matrix.identity(turned.rows) * number)

    def _note_overlaps(self, new: Matrix) -> None:
        for other in self.rules.values():
            for first, second in [(new, other), (other, new)][: 1 + (other is not new)]:
                left, right = first.lead, second.lead
                for shared in range(1, min(len(left), len(right))):
                    size = len(left) + len(right) - shared
                    if left[-shared:] == right[:shared] and size <= LONGEST_OVERLAP:
                        heappush(self._overlaps, (size, next(self._serials), first, second, shared))

    def resolve(self) -> bool:
        """Learn from the shortest overlap. False if none is left, or enough have been tried."""
        if not self._overlaps or self._resolved >= MOST_OVERLAPS:
            return False
        self._resolved += 1
        *_, first, second, shared = heappop(self._overlaps)
        before, after = Matrix.of(*first.lead[:-shared]), Matrix.of(*second.lead[shared:])
        a, b = first.terms[first.lead], second.terms[second.lead]
        with suppress(Undecided):
            self.learn(first @ after * b - before @ second * a)
        return True

    def complete(self, overlaps: int = MOST_OVERLAPS // 4) -> None:
        for _ in range(overlaps):
            self.resolve()

    def equal(self, first: Matrix, second: Matrix) -> bool:
        is_alike = (first.rows, first.columns) == (second.rows, second.columns)
        return is_alike and not self.reduced(first - second).terms

    def residue(self, matrix: Matrix) -> Matrix:
        """Reduced as far as it can be: to no terms, if it can be shown to be 0."""
        while (matrix := self.reduced(matrix)).terms and self.resolve():
            pass
        return matrix


def _holds(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word)))
