"""Cuts a formula into rows, and a row into clauses: mathematics, and what leads up to it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from derivations.checker.syntax.brackets import as_cases
from derivations.checker.syntax.spellings import BARE_WORDS, FUNCTION_COMMANDS, LAYOUTS, word_of
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, Token, top_level

Tokens = Sequence[Token]

JOINS = {"RELATION", "ARROW", "SIGN", "TIMES", "OR"}
SPACES = {"CELL", "GAP", "ROW", "STOP"}
ORDERS = {"<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin", r"\succ", r"\succeq"}
_BREAKS = SPACES | {"IF", "FORALL", "AND"}
_WIDE = re.compile(r"\\[,;: ]|~|\\hspace|\\enspace|（")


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

    def count(self, *kinds_or_texts: str) -> int:
        return sum(each.kind in kinds_or_texts or each.text in kinds_or_texts for each in self.lead)

    @property
    def words(self) -> list[Token]:
        return [each for each in self.lead if each.kind in ("PROSE", "NAME", "IF", "FORALL")]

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


def outer(tokens: Tokens, *kinds: str) -> list[int]:
    """Like `top_level`, but an open bracket swallows neither a margin nor the next line."""
    depth, grids, places, fresh_row = 0, 0, [], False
    for place, token in enumerate(tokens):
        grids += (token.kind == "BEGIN") - (token.kind == "END")
        margin = not grids and [each.kind for each in tokens[place : place + 2]] == ["CELL"] * 2
        if margin or (fresh_row and token.kind in ("RELATION", "ARROW")):
            depth = 0
        fresh_row = not grids and (token.kind == "ROW" or fresh_row and token.kind in SPACES)
        depth = max(0, depth - (token.kind in CLOSERS))
        if depth == 0 and (not kinds or token.kind in kinds):
            places.append(place)
        depth += token.kind in OPENERS
    return places


def cut(tokens: Tokens, places: Sequence[int]) -> list[list[Token]]:
    bounds = zip([-1, *places], [*places, len(tokens)], strict=True)
    return [trimmed(tokens[a + 1 : b]) for a, b in bounds]


def trimmed(tokens: Tokens) -> list[Token]:
    kept = [at for at, each in enumerate(tokens) if each.kind not in SPACES | {"SEPARATOR"}]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def relations(tokens: Tokens) -> list[str]:
    return [tokens[place].text for place in outer(tokens, "RELATION")]


def letters(tokens: Tokens) -> set[str]:
    names = {each.text for each in tokens if each.kind == "NAME" and not word_of(each.text)}
    return names - {"e", "T", r"\top", r"\pi", r"\dots", r"\infty"}


def is_names(tokens: Tokens) -> bool:
    """Whether it is one name with its marks, or a list of them."""
    items = cut(tokens, [at for at in top_level(tokens) if tokens[at].text == ","])
    marks = {"SUB", "SUP", "LBRACE", "RBRACE", "PRIME"}
    kinds = [[item[at].kind for at in top_level(item)] for item in items]
    if any(
        a.kind == "SUP" and b.kind == "NUMBER" for a, b in zip(tokens, tokens[2:], strict=False)
    ):
        return False
    return all(each[:1] == ["NAME"] and set(each[1:]) <= marks for each in kinds)


def is_setting(tokens: Tokens) -> bool:
    """As `x = 2`, `u = x^2` and `i = 1, \\dots, n` are."""
    left, *others = cut(tokens, outer(tokens, "RELATION"))
    is_equation = relations(tokens)[:1] in (["="], [":="])
    return is_equation and is_names(left) and left[0].text not in letters(others[0])


def is_range(tokens: Tokens) -> bool:
    """As `x > 0`, `0 < |x| < 1`, `a + b \\ne 0` and `i = 1, \\dots, n` are."""
    signs, sides = relations(tokens), cut(tokens, outer(tokens, "RELATION"))
    if is_setting(tokens):
        return any(tokens[at].text == r"\dots" for at in outer(tokens)) and not outer(
            tokens, "SIGN"
        )
    if not signs or not set(signs) <= ORDERS:
        return False
    subject = sides.pop(1 if len(sides) > 2 or not letters(sides[0]) else 0)
    name = [each for each in subject if each.kind != "BAR" and "vert" not in each.text.lower()]
    is_apart = is_names(name) and name[0].text not in letters(sum(sides, []))
    return is_apart or signs == [r"\ne"]


def inside(tokens: Tokens) -> list[Token] | None:
    """What one pair of brackets, or one grid, holds, if the tokens are no more than that."""
    bare = [each for each in tokens if each.kind != "BLANK"]
    if len(top_level(bare)) != 2 or bare[0].kind not in OPENERS or bare[-1].kind not in CLOSERS:
        return None
    inner = list(tokens[tokens.index(bare[0]) + 1 : tokens.index(bare[-1])])
    is_set = bare[0].text == r"\{" and any(t.text in (":", "|", r"\mid") for t in inner[1:4])
    return None if is_set else inner


def clauses_of(latex: str, tokens: Tokens, bracketed: bool = False) -> list[Clause]:
    clauses, places = [Clause(bracketed=bracketed)], set(outer(tokens))
    for place, token in enumerate(tokens):
        clause, is_outer = clauses[-1], place in places
        breaks = is_outer and _breaks(tokens, place, clause)
        if is_outer and clause.tokens and (breaks or _stands_apart(latex, tokens, place)):
            clauses.append(clause := Clause(bracketed=bracketed))
        (clause.lead if breaks else clause.tokens).append(token)
    merged: list[Clause] = []
    for clause in clauses:
        inner = inside(clause.tokens) if clause.first == "OPEN" else None
        if merged and _belongs(merged[-1], clause):
            merged[-1].tokens += clause.lead + clause.tokens
        elif inner and _is_remark(inner) and not _is_operand(clause, clauses, merged):
            first, *others = clauses_of(latex, inner, True)
            first.lead[:0] = [*clause.lead, clause.tokens[0]]
            merged += [first, *others, Clause([clause.tokens[-1]], [], True)]
        else:
            merged.append(clause)
    return [replace(each, tokens=_with_both_signs(each.tokens)) for each in merged]


def _breaks(tokens: Tokens, place: int, clause: Clause) -> bool:
    token = tokens[place]
    if token.kind in _BREAKS or (token.kind == "SEPARATOR" and token.text != r"\mid"):
        return True
    if token.text == "otherwise":
        return True
    word = word_of(token.text) if token.kind == "NAME" else ""
    if token.kind != "PROSE" and (
        not word or word in BARE_WORDS or f"\\{word}" in FUNCTION_COMMANDS
    ):
        return False
    after = [each.kind for each in tokens[place + 1 :]]
    if next((kind for kind in after if kind not in SPACES), "") == "RELATION":
        return token.text in ("so", "then")  # other words are the left side
    if token.kind == "PROSE":
        return True
    if clause.tokens or after[:1] in (["OPEN"], ["SUB"], ["SUP"], ["SIGN"], ["TIMES"]):
        return False
    if place > len(clause.lead) or clause.bracketed or clause.words:
        return bool(clause.count("GAP", "CELL") or clause.words or clause.bracketed)
    return (
        after[:1] in (["GAP"], ["CELL"])
        and len(after) > 1
        or "".join(t.text for t in tokens[place + 1 : place + 2]) == ":"
    )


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


def _is_operand(clause: Clause, clauses: list[Clause], before: list[Clause]) -> bool:
    after = next((b for a, b in zip(clauses, clauses[1:], strict=False) if a is clause), Clause())
    ends = [
        each.tokens[-1].kind for each in before[-1:] if each.tokens and clause.count("CELL") < 2
    ]
    return after.first in JOINS - {"SIGN"} or bool(JOINS & set(ends))


def _belongs(before: Clause, clause: Clause) -> bool:
    """In `a & = b`, `m, n \\in N` and `i = 1, \\dots, m`, nothing is cut."""
    if not before.tokens or not clause.tokens or clause.words:
        return False
    if not clause.count("SEPARATOR", "AND"):
        is_joined = clause.first in ("RELATION", "OR") or before.tokens[-1].kind in JOINS
        return is_joined and clause.first != "ARROW" and clause.count("CELL") < 2
    if clause.first == "OR":
        clause.lead.clear()
        return True
    if not clause.count(","):
        return False
    left = cut(clause.tokens, outer(clause.tokens, "RELATION"))[0]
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
