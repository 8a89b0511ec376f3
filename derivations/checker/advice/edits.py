"""The small slips that people make, as edits of the LaTeX that would undo them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from derivations.checker.advice.terms import TRANSPOSES, Term, rows_of
from derivations.checker.syntax.spellings import SIGNS, word_of
from derivations.checker.syntax.tokens import Token, top_level

OPPOSITES = {"+": "-", "-": "+"}
OTHER_RELATIONS = {
    "<": (r"\le", ">", r"\ge"),
    ">": (r"\ge", "<", r"\le"),
    r"\le": (r"\ge",),
    r"\ge": (r"\le",),
    r"\succ": (r"\succeq",),
    r"\iff": (r"\implies",),
}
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
        """With a space wherever a letter would run into the command before it."""
        text = ""
        for part in (latex[: self.start], self.text, latex[self.end :]):
            runs_on = part[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text)
            text += f" {part}" if runs_on else part
        return text


@dataclass(frozen=True)
class Side:
    """The tokens to edit, and what the whole formula offers to put in their place."""

    latex: str
    rows: list[list[Term]]
    indices: list[str]
    sizes: list[str]
    names: dict[str, str]  # as the formula spells each

    @property
    def terms(self) -> list[Term]:
        return [term for row in self.rows for term in row]

    @property
    def operands(self) -> list[Term]:
        return [term for term in self.terms if term.token.kind == "CLOSE" or _is_letter(term.token)]


def edits_of(
    latex: str, tokens: Sequence[Token], part: Sequence[Token], kinds: Sequence[str]
) -> list[Edit]:
    """Of `part` of the tokens. The kinds take turns, so that a bounded search reaches them all."""
    side = _side(latex, tokens, part)
    found = [[Edit(kind, *change) for change in SLIPS[kind](side)] for kind in kinds]
    return list(dict.fromkeys(edit for turn in zip_longest(*found) for edit in turn if edit))


def _side(latex: str, tokens: Sequence[Token], part: Sequence[Token]) -> Side:
    top, *inner = rows_of(tokens)
    everywhere = [term for row in (top, *inner) for term in row]
    scripts = [
        script
        for term in everywhere
        for kind, script in term.scripts
        if kind == "SUB" or script.text.startswith("(")
    ]
    indices = [token.text for script in scripts for token in script.tokens if _is_letter(token)]
    sizes = [text for t in everywhere if t.token.text in SIGNS for text in t.texts("SUP")]
    return Side(
        latex,
        list(rows_of(part)),
        sorted({index for index in indices if len(index) == 1}),
        sorted(filter(str.isalpha, set(sizes))),
        {t.token.text: latex[t.token.start : t.token.end] for t in top if _is_letter(t.token)},
    )


def _is_letter(token: Token) -> bool:
    return token.kind == "NAME" and not (token.text in SIGNS or word_of(token.text))


def _term_starts(row: list[Term]) -> Iterator[tuple[str, Token]]:
    """Each token that begins a term of a sum, with the kind of the token before it."""
    kinds = ["RELATION", *(term.token.kind for term in row)]
    for before, term in zip(kinds, row, strict=False):
        if before in BEFORE_A_TERM and term.token.kind in TERM_STARTS:
            yield before, term.token


def _whole(side: Side, factor: str) -> Iterator[Change]:
    """The factor put before a side that is a sum."""
    tokens = [term.token for term in side.rows[0]]
    if any(at and tokens[at].kind == "SIGN" for at in top_level(tokens)):
        start, end = tokens[0].start, side.rows[0][-1].end
        yield start, end, f"{factor}({side.latex[start:end]})"


def _neighbours(token: Token) -> Iterator[Change]:
    if token.kind == "NUMBER" and token.text.isdecimal():
        for number in filter(lambda n: n >= 0, (int(token.text) + 1, int(token.text) - 1)):
            yield token.start, token.end, str(number)


def _doubled_and_halved(token: Token) -> Iterator[Change]:
    if token.text.isdecimal():
        yield token.start, token.end, str(2 * int(token.text))
        if int(token.text) % 2 == 0:
            yield token.start, token.end, str(int(token.text) // 2)


def _relations(side: Side) -> Iterator[Change]:
    for term in side.rows[0]:
        for other in OTHER_RELATIONS.get(term.token.text, ()):
            yield term.token.start, term.token.end, other


def _signs(side: Side) -> Iterator[Change]:
    yield from _whole(side, "-")
    for row in side.rows:
        for before, term in zip([None, *row], row, strict=False):
            token = term.token
            if token.text in OPPOSITES:
                leading = token.text == "-" and (not before or before.token.kind in BEFORE_A_TERM)
                yield token.start, token.end, "" if leading else OPPOSITES[token.text]
    starts = [start for start in _term_starts(side.rows[0]) if start[0] != "SIGN"]
    for kind, token in starts:
        if kind != "LBRACE":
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
        if term.token.kind == "NUMBER" and not term.scripts and term.token.text not in "01":
            yield term.token.start, term.end, ""
            yield from _neighbours(term.token)
            yield from _doubled_and_halved(term.token)
    factors = [each for size in ("2", *side.sizes) for each in (size, rf"\frac{{1}}{{{size}}}")]
    for factor in factors:
        yield from _whole(side, f"{factor} ")
    starts = [start for start in _term_starts(row) if start[1].kind != "NUMBER"]
    for before, token in sorted(starts, key=lambda start: start[0] in ("OPEN", "LBRACE")):
        # Inside brackets, a factor would more often cancel the slip than undo it.
        for factor in factors[: 1 if before in ("OPEN", "LBRACE") else None]:
            yield token.start, token.start, f"{factor} "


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
    """Those of a sum's body before the sum's own: renaming that would hide the slip."""
    for term in sorted(side.terms, key=lambda term: term.token.text in SIGNS):
        for kind, script in term.scripts:
            if kind == "SUB" or term.token.text in SIGNS or script.text.startswith(("(", "[")):
                for token in script.tokens:
                    yield from _neighbours(token)
                    swappable = _is_letter(token) or (token.text == "1" and "=" not in script.text)
                    for other in [*side.indices, *side.sizes] if swappable else ():
                        if other != token.text:
                            yield token.start, token.end, other


def _transposes(side: Side) -> Iterator[Change]:
    mark = r"^\top" if r"\top" in side.latex else "^T"
    for term in side.operands:
        for kind, script in term.scripts:
            if kind == "SUP" and script.text in TRANSPOSES:
                yield script.start, script.end, ""
    for term in side.operands:
        if not term.texts("SUP"):
            yield term.end, term.end, mark
        elif term.token.kind == "NAME" and not term.transposed:
            yield term.token.start, term.end, f"({side.latex[term.token.start : term.end]}){mark}"


def _names(side: Side) -> Iterator[Change]:
    for term in side.rows[0]:
        for name, spelling in side.names.items() if _is_letter(term.token) else ():
            if name != term.token.text:
                yield term.token.start, term.token.end, spelling


SLIPS: dict[str, Callable[[Side], Iterator[Change]]] = {
    "relation": _relations,
    "sign": _signs,
    "factor": _factors,
    "exponent": _exponents,
    "index": _indices,
    "transpose": _transposes,
    "symbol": _names,
}
