"""The small slips that people make, as edits of the LaTeX that would undo them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from derivations.checker.advice.terms import TRANSPOSES, Term, rows_of
from derivations.checker.notation.spellings import SIGNS, word_of
from derivations.checker.notation.tokens import Token

OPPOSITES = {"+": "-", "-": "+", "<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
BEFORE_A_TERM = ("RELATION", "SIGN", "OPEN", "LBRACE", "CELL")
TERM_STARTS = ("NAME", "NUMBER", "FRAC", "OPEN", "ROOT")

Change = tuple[int, int, str]


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    text: str

    def applied(self, latex: str) -> str:
        return latex[: self.start] + self.text + latex[self.end :]


@dataclass(frozen=True)
class Side:
    """The tokens to edit, and what the whole formula offers to put in their place."""

    latex: str
    rows: list[list[Term]]
    indices: list[str]
    sizes: list[str]

    @property
    def terms(self) -> list[Term]:
        return [term for row in self.rows for term in row]

    @property
    def operands(self) -> list[Term]:
        return [term for term in self.terms if term.token.kind == "CLOSE" or _is_letter(term.token)]


def edits_of(latex: str, tokens: Sequence[Token], span: tuple[int, int]) -> list[Edit]:
    """Within `span`. The kinds take turns, so that a bounded search reaches them all."""
    everywhere = [term for row in rows_of(tokens) for term in row]
    lower = [s for term in everywhere for kind, s in term.scripts if kind == "SUB"]
    indices = [token.text for script in lower for token in script.tokens if _is_letter(token)]
    sizes = [text for t in everywhere if t.token.text in SIGNS for text in t.texts("SUP")]
    side = Side(
        latex,
        list(rows_of([token for token in tokens if span[0] <= token.start < span[1]])),
        sorted({index for index in indices if len(index) == 1}),
        sorted(filter(str.isalpha, set(sizes))),
    )
    kinds = [[Edit(kind, *change) for change in slips(side)] for kind, slips in SLIPS.items()]
    return list(dict.fromkeys(edit for turn in zip_longest(*kinds) for edit in turn if edit))


def _is_letter(token: Token) -> bool:
    return token.kind == "NAME" and not (token.text in SIGNS or word_of(token.text))


def _term_starts(row: list[Term]) -> Iterator[tuple[str, Token]]:
    """Each token that begins a term of a sum, with the kind of the token before it."""
    kinds = ["RELATION", *(term.token.kind for term in row)]
    for before, term in zip(kinds, row, strict=False):
        if before in BEFORE_A_TERM and term.token.kind in TERM_STARTS:
            yield before, term.token


def _neighbours(token: Token) -> Iterator[Change]:
    if token.kind == "NUMBER" and token.text.isdecimal():
        for number in filter(lambda n: n >= 0, (int(token.text) + 1, int(token.text) - 1)):
            yield token.start, token.end, str(number)


def _signs(side: Side) -> Iterator[Change]:
    for row in side.rows:
        for before, term in zip([None, *row], row, strict=False):
            token = term.token
            if token.text in OPPOSITES:
                leading = token.text == "-" and (not before or before.token.kind in BEFORE_A_TERM)
                spaced = OPPOSITES[token.text] + " " * OPPOSITES[token.text][-1].isalpha()
                yield token.start, token.end, "" if leading else spaced
    starts = [start for start in _term_starts(side.rows[0]) if start[0] != "SIGN"]
    for before, token in starts:
        if before != "LBRACE":
            yield token.start, token.start, "-"
    for term in side.terms:
        for kind, script in term.scripts:
            if kind == "SUP" and script.tokens and term.token.text == "e":
                inner = side.latex[script.tokens[0].start : script.tokens[-1].end]
                yield script.start, script.end, f"^{{-{inner}}}"


def _factors(side: Side) -> Iterator[Change]:
    row = side.rows[0]
    for at, term in enumerate(row):
        texts = [each.token.text for each in row[at : at + 7]]
        if texts[:5] == [r"\frac", "{", "1", "}", "{"] and texts[6:] == ["}"]:
            yield term.token.start, row[at + 6].end, ""
        if term.token.kind == "NUMBER" and not term.scripts:
            yield term.token.start, term.end, ""
            yield from _neighbours(term.token)
    starts = [start for start in _term_starts(row) if start[1].kind != "NUMBER"]
    for _, token in sorted(starts, key=lambda start: start[0] in ("OPEN", "LBRACE")):
        for factor in ("2", *side.sizes):
            yield token.start, token.start, f"{factor} "
            yield token.start, token.start, rf"\frac{{1}}{{{factor}}} "


def _exponents(side: Side) -> Iterator[Change]:
    for term in side.operands:
        for kind, script in term.scripts:
            if kind == "SUP" and re.fullmatch(r"(- )?\d+", script.text):
                yield script.start, script.end, ""
                yield from _neighbours(script.tokens[-1])
    for power in ("^2", "^{-1}"):
        for term in side.operands:
            if not term.texts("SUP"):
                yield term.end, term.end, power


def _indices(side: Side) -> Iterator[Change]:
    for term in side.terms:
        for kind, script in term.scripts:
            if kind == "SUB" or term.token.text in SIGNS or script.text.startswith(("(", "[")):
                for token in script.tokens:
                    yield from _neighbours(token)
                    for family in (side.indices, side.sizes):
                        others = family if token.text in family else ()
                        yield from ((token.start, token.end, o) for o in others if o != token.text)


def _transposes(side: Side) -> Iterator[Change]:
    mark = r"^\top " if r"\top" in side.latex else "^T"
    for term in side.operands:
        for kind, script in term.scripts:
            if kind == "SUP" and script.text in TRANSPOSES:
                yield script.start, script.end, " "
    for term in side.operands:
        if not term.texts("SUP"):
            yield term.end, term.end, mark
        elif term.token.kind == "NAME" and not term.transposed:
            yield term.token.start, term.end, f"({side.latex[term.token.start : term.end]}){mark}"


SLIPS: dict[str, Callable[[Side], Iterator[Change]]] = {
    "sign": _signs,
    "factor": _factors,
    "exponent": _exponents,
    "index": _indices,
    "transpose": _transposes,
}
