"""Whether a name is a number, a vector or a matrix, as far as its use shows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from derivations.checker.elaborate.differentials import leibniz
from derivations.checker.infer import terms
from derivations.checker.infer.terms import TRANSPOSES, is_bold, is_capital, letter_of, stem
from derivations.checker.syntax.grammar import Syntax
from derivations.checker.syntax.spellings import GRIDS, word_of


class Form(NamedTuple):
    rows: bool = False
    columns: bool = False

    @property
    def turned(self) -> Form:
        return Form(self.columns, self.rows)

    @property
    def rank(self) -> int:
        return self.rows + self.columns


NUMBER, VECTOR, MATRIX = Form(), Form(True), Form(True, True)
Forms = Mapping[str, Form]  # by `stem`
_OF_MATRICES = ("tr", "trace", "det")
_SELDOM_ARRAYS = frozenset([*"mnNijk", r"\eta", r"\lambda", r"\sigma", r"\tau"])


def by_typography(each: Syntax) -> Form | None:
    if not is_bold(letter := letter_of(each)):
        return None
    return MATRIX if is_capital(letter) and r"\vec" not in letter else VECTOR


def by_use(sides: Iterable[Syntax], known: Forms) -> dict[str, Form]:
    """The arrays among the names that are not `known`."""
    use, sides = _Use(known), list(sides)
    for _ in range(2):  # what one formula shows may tell more of an earlier one
        for side in sides:
            use.read(side)
    return use.found


def form_of(syntax: Syntax, forms: Forms) -> Form:
    """A rough shape, with no sizes. The reader has the last word."""
    match syntax.kind:
        case "term":
            return forms.get(stem(syntax), NUMBER)
        case "name":
            return MATRIX if syntax.text in ("I", r"\mathbf{I}") else NUMBER
        case "scripted":
            form = form_of(syntax.base, forms)
            return form.turned if is_transposed(syntax) else form
        case "sum":
            return max((form_of(part, forms) for part in syntax.parts), key=lambda f: f.rank)
        case "product":
            return _of_product(syntax.parts, forms)
        case "fraction" if parts := leibniz(syntax):
            return _of_product([*parts[0][1:], *parts[1][1:]], forms)
        case "fraction":
            return form_of(syntax.parts[0], forms)
        case "group" if syntax.text in ("( )", "[ ]", r"\{ \}", ". ."):
            return form_of(syntax.parts[0], forms)
        case "grid" if not GRIDS.get(syntax.text):
            cells = [form_of(cell, forms) for row in syntax.parts for cell in row.parts]
            is_wide = len(cells) > len(syntax.parts) or any(each.columns for each in cells)
            return Form(len(syntax.parts) > 1 or any(each.rows for each in cells), is_wide)
    return NUMBER


def _of_product(factors: Sequence[Syntax], forms: Forms) -> Form:
    form = NUMBER
    for before, factor, after in zip([None, *factors], factors, [*factors[1:], None], strict=False):
        if word_of(factor.name).lower() in _OF_MATRICES:
            break
        own = form_of(factor, forms)
        if factor.name == r"\nabla":
            is_turned = after is not None and is_transposed(after)
            own = MATRIX if factor.script("sup") else VECTOR.turned if is_turned else VECTOR
        if form == own == VECTOR and before and before.text == r"\cdot":
            form = form.turned
        form = Form(form.rows, own.columns) if form.rank and own.rank else max(form, own)
    return form


def is_transposed(factor: Syntax) -> bool:
    powers = (each.parts[0] for each in factor.scripts if each.kind == "sup")
    return any(power.listed("sum")[-1].text in TRANSPOSES for power in powers)


class _Use:
    def __init__(self, known: Forms) -> None:
        self.forms, self.found = dict(known), dict[str, Form]()

    def read(self, side: Syntax) -> None:
        rows = (zip(row, row[1:], strict=False) for row in terms.rows_in(side))
        slopes = {id(factor) for row in rows for sign, factor in row if sign.name == r"\nabla"}
        for part in (each for each in side.walk() if id(each) not in slopes):
            if part.kind == "scripted" and is_transposed(part):
                self._array(part.base)
            elif part.kind == "scripted" and str(part.script("sup")) == "- 1":
                self._matrix(part.base)
            elif part.kind == "product":
                self._row(part.parts)
            elif part.kind == "sum" or part.kind == "relation" and part.parts[1].text == "=":
                if form_of(Syntax("sum", "", part.parts), self.forms).rank:
                    self._array(Syntax("sum", "", part.parts), is_sure=False)
            elif part.text == r"\lVert \rVert" and not form_of(part.parts[0], self.forms).rank:
                self._array(part.parts[0], is_sure=False)

    def _row(self, row: Sequence[Syntax]) -> None:
        row = [each for each in row if each.text != r"\cdot"]
        for before, factor in zip(row, row[1:], strict=False):
            form = form_of(before, self.forms)
            if word_of(before.name).lower() in _OF_MATRICES:
                self._matrix(factor)
            elif form.columns:
                self._array(factor, is_sure=not form.rows)
            elif form_of(factor, self.forms).rows and before.kind == "term":
                self._matrix(before)

    def _matrix(self, syntax: Syntax) -> None:
        for each in terms.terms_in(syntax):
            if is_capital(letter_of(each)) and not terms.is_call(each):
                self._array(each, is_sure=False)

    def _array(self, syntax: Syntax, is_sure: bool = True) -> None:
        syntax = terms.unwrapped(syntax)
        if syntax.kind == "sum":
            for part in syntax.parts:
                self._array(part, is_sure)
        elif syntax.kind == "product" and not form_of(syntax, self.forms).rank:
            is_summed = any(each.base.kind == "name" for each in syntax.parts)
            if not (is_summed or any(form_of(each, self.forms).rank for each in syntax.parts)):
                self._matrix(Syntax("sum", "", syntax.parts[:-1]))
                self._array(syntax.parts[-1], is_sure)
        elif syntax.kind == "term" and stem(syntax) not in self.forms:
            letter = letter_of(syntax)
            if is_sure or not (letter in _SELDOM_ARRAYS or terms.is_call(syntax)):
                is_matrix = is_capital(letter) and not terms.is_call(syntax)
                form = MATRIX if is_matrix else VECTOR
                self.forms[stem(syntax)] = self.found[stem(syntax)] = form
