"""Cuts a formula into rows, and a row into clauses: mathematics, and what leads up to it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from derivations.checker.syntax.brackets import as_cases
from derivations.checker.syntax.runs import (
    JOINS,
    SPACES,
    Tokens,
    cut,
    inside,
    is_names,
    is_range,
    is_setting,
    letters,
    outer,
    relations,
    sides,
    trimmed,
)
from derivations.checker.syntax.spellings import BARE_WORDS, FUNCTION_COMMANDS, LAYOUTS, word_of
from derivations.checker.syntax.tokens import Token

_BREAKS = SPACES | {"IF", "FORALL", "AND"}
_WIDE = re.compile(r"\\[,;: ]|~|\\hspace|\\enspace|（")
_NUMBER = re.compile(r"(\\dots)*\((\d+([.-]\d+)*[a-z]?|[ivx]+|[a-h]|\*+)\)")
_AFTER_NUMBER = re.compile(r"\\[;: ]|~|\\hspace|\\enspace|）")


@dataclass
class Row:
    start: int  # in the formula's LaTeX, between the marks that begin and end the row
    end: int
    tokens: list[Token] = field(default_factory=list)  # with its `&`s, without label and tag
    tag: str = ""
    label: str = ""


@dataclass
class Clause:
    lead: list[Token] = field(default_factory=list)  # spaces, punctuation and words
    tokens: list[Token] = field(default_factory=list)
    bracketed: bool = False  # it stands in brackets, beside the rest of the row
    rest: list[Clause] = field(default_factory=list)  # what follows it in its row

    def count(self, *kinds_or_texts: str) -> int:
        return sum(each.kind in kinds_or_texts or each.text in kinds_or_texts for each in self.lead)

    @property
    def words(self) -> list[Token]:
        return [each for each in self.lead if each.kind in ("PROSE", "NAME", "IF", "FORALL")]

    @property
    def signs(self) -> set[str]:
        return set(relations(self.tokens))

    @property
    def next(self) -> Clause:
        return self.rest[0] if self.rest else Clause()

    @property
    def is_set_off(self) -> bool:
        return self.count("GAP", "CELL") > 0

    @property
    def is_in_margin(self) -> bool:
        return self.count("CELL") > 1

    @property
    def first(self) -> str:
        return next((each.kind for each in self.tokens if each.kind != "BLANK"), "")


def rows_of(latex: str, tokens: Tokens) -> list[Row]:
    """The environments that only make rows leave no token. One in brackets is a grid."""
    rows, grids = [Row(0, len(latex))], list[bool]()
    for token in as_cases(tokens):
        row = rows[-1]
        before = next((each.kind for each in row.tokens[::-1] if each.kind not in SPACES), "")
        if token.kind == "BEGIN":
            grids.append(token.text not in LAYOUTS or before in ("OPEN", "BLANK") or any(grids))
        if token.text == r"\}" and before == "END" and row.tokens[0].kind == "BLANK":
            continue  # a brace on the right only gathers the rows
        if token.kind in ("LABEL", "TAG"):
            setattr(row, token.kind.lower(), token.text)
        elif any(grids) or token.kind not in ("ROW", "BEGIN", "END"):
            row.tokens.append(token)
        elif token.kind != "END" or grids:
            row.end = token.start
            rows.append(Row(token.end, len(latex)))
        if token.kind == "END" and grids:
            grids.pop()
    kept: list[Row] = []
    for row in rows:
        if any(token.kind not in SPACES | {"SEPARATOR"} for token in row.tokens):
            row.label = row.label or ("" if kept else rows[0].label)
            kept.append(row)
        elif kept:  # a label or a tag after the last line break
            kept[-1].label, kept[-1].tag = kept[-1].label or row.label, kept[-1].tag or row.tag
    return kept


def clauses_of(latex: str, tokens: Tokens, bracketed: bool = False) -> list[Clause]:
    clauses, places = [Clause(bracketed=bracketed)], set(outer(tokens))
    for place, token in enumerate(tokens):
        if _follows_number(latex, clauses[-1].tokens, token):
            clauses.append(Clause([replace(token, kind="GAP", text="", end=token.start)]))
        clause, is_outer = clauses[-1], place in places
        breaks = is_outer and _breaks(tokens, place, clause)
        if is_outer and clause.tokens and (breaks or _stands_apart(latex, tokens, place)):
            clauses.append(clause := Clause(bracketed=bracketed))
        (clause.lead if breaks else clause.tokens).append(token)
    merged: list[Clause] = []
    for clause, after in zip(clauses, [*clauses[1:], Clause()], strict=True):
        inner = inside(clause.tokens) if clause.first == "OPEN" else None
        if merged and _belongs(merged[-1], clause):
            merged[-1].tokens += clause.lead + clause.tokens
        elif inner and _is_remark(inner) and not _is_operand(merged[-1:], clause, after):
            first, *others = clauses_of(latex, inner, True)
            first.lead[:0] = [*clause.lead, clause.tokens[0]]
            merged += [first, *others, Clause([clause.tokens[-1]], [], True)]
        else:
            merged.append(clause)
    for at, clause in enumerate(merged):
        clause.tokens, clause.rest = _with_both_signs(clause.tokens), merged[at + 1 :]
    return merged


def _follows_number(latex: str, before: Tokens, token: Token) -> bool:
    r"""In `(2)\ x = y` the space tells a number set by hand from a factor."""
    if not 2 < len(before) < 6 or token.kind in JOINS | _BREAKS | {"SEPARATOR"}:
        return False
    is_spaced = _AFTER_NUMBER.search(latex, before[-1].start, token.start)
    return bool(is_spaced) and is_number(before)


def is_number(tokens: Tokens) -> bool:
    return bool(_NUMBER.fullmatch("".join(each.text for each in tokens)))


def _breaks(tokens: Tokens, place: int, clause: Clause) -> bool:
    token = tokens[place]
    is_separator = token.kind == "SEPARATOR" and token.text != r"\mid"
    if token.kind in _BREAKS or is_separator or token.text == "otherwise":
        return True
    word = word_of(token.text) if token.kind == "NAME" else ""
    is_word = word and word not in BARE_WORDS and f"\\{word}" not in FUNCTION_COMMANDS
    if token.kind != "PROSE" and not is_word:
        return False
    after = [":" if each.text == ":" else each.kind for each in tokens[place + 1 :]]
    if next((kind for kind in after if kind not in SPACES), "") == "RELATION":
        return token.text in ("so", "then")  # other words are the left side
    if token.kind == "PROSE":
        return True
    if clause.tokens or {*after[:1]} & {"OPEN", "SUB", "SUP", "SIGN", "TIMES"}:
        return False  # a single word may be a name
    if place > len(clause.lead) or clause.bracketed or clause.words:
        return bool(clause.is_set_off or clause.words or clause.bracketed)
    return len(after) > 1 and after[0] in ("GAP", "CELL", ":")


def _stands_apart(latex: str, tokens: Tokens, place: int) -> bool:
    """An arrow begins a clause, and so does a closing remark in brackets, after a space."""
    if tokens[place].text != "(":
        return tokens[place].kind == "ARROW"
    inner = inside(trimmed(tokens[place:]))
    is_spaced = _WIDE.search(latex, tokens[place - 1].end, tokens[place].end)
    return bool(inner and _is_remark(inner) and (is_spaced or inner[0].kind in _BREAKS | {"PROSE"}))


def _is_remark(inner: Tokens) -> bool:
    has_words = bool(outer(inner, "RELATION", "PROSE", "IF", "FORALL"))
    return has_words or all(word_of(each.text) for each in inner)


def _is_operand(before: list[Clause], clause: Clause, after: Clause) -> bool:
    ends = {each.tokens[-1].kind for each in before if each.tokens and not clause.is_in_margin}
    return after.first in JOINS - {"SIGN"} or bool(JOINS & ends)


def _belongs(before: Clause, clause: Clause) -> bool:
    """In `a & = b`, `m, n \\in N` and `i = 1, \\dots, m`, nothing is cut."""
    if not before.tokens or not clause.tokens or clause.words:
        return False
    if not clause.count("SEPARATOR", "AND"):
        is_joined = clause.first in ("RELATION", "OR") or before.tokens[-1].kind in JOINS
        return is_joined and clause.first != "ARROW" and not clause.is_in_margin
    if clause.first == "OR":
        clause.lead.clear()
        return True
    if not clause.count(","):
        return False
    left = sides(clause.tokens)[0]
    if relations(before.tokens):
        listed = r"\dots" in (before.tokens[-1].text, clause.tokens[0].text)
        is_item = listed or not letters(clause.tokens) and clause.tokens[0].text != "("
        return "=" in relations(before.tokens) and not relations(clause.tokens) and is_item
    is_repeated = len(left) == 1 and left[0].text in letters(before.tokens)
    return (
        is_names(before.tokens) and is_names(left) and not is_repeated and not clause.count("GAP")
    )


def _with_both_signs(tokens: list[Token]) -> list[Token]:
    r"""`x = \pm 2` and `x = 2, 3` list two values."""
    start = int(bool(tokens) and tokens[0].kind == "ARROW")
    body = trimmed(tokens[start:])
    if relations(body) != ["="] or not is_setting(body) or is_range(body):
        return tokens
    place = outer(body, "RELATION")[0] + 1
    head, value = body[:place], body[place:]
    values = cut(value, [at for at in outer(value) if value[at].text == ","])
    both = [each for each in value if each.text == r"\pm"]
    if len(both) == 1:
        signs = (replace(both[0], kind="SIGN", text=sign) for sign in "+-")
        values = [[sign if each is both[0] else each for each in value] for sign in signs]
    if len(values) < 2 or not all(values) or any(each.text == "," for each in head):
        return tokens
    listed = [[replace(each[0], kind="OR", text=","), *head, *each] for each in values]
    return tokens[:start] + sum(listed, [])[1:]
