"""Cuts a formula into chains: sides, the relations between them, and what stands in the margin."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from derivations.checker.pages.model import Formula
from derivations.checker.syntax.brackets import as_cases
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.spellings import LAYOUTS, word_of
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, OPERAND_ENDS, Token, top_level

_JOINS = {"RELATION", "ARROW", "SIGN", "TIMES", "AND", "OR"}
_STARTS = {"NAME", "NUMBER", "OPEN", "BAR", "FRAC", "ROOT", "BINOM", "BEGIN"}
_EDGES = {"SEPARATOR", "STOP", "GAP", "CELL", "ROW", "PROSE"}


@dataclass(frozen=True)
class Side:
    formula: Formula
    tokens: tuple[Token, ...]
    offset: int

    @cached_property
    def syntax(self) -> Syntax:
        return parse(self.tokens, self.offset)

    @property
    def written(self) -> str:
        if not self.tokens:
            return ""
        return _with_braces(self.formula.latex, self.tokens[0].start, self.tokens[-1].end)


@dataclass(frozen=True)
class Link:
    """One relation, or one arrow, and so one step."""

    left: Side
    relation: Token
    right: Side
    reason: str = ""
    tag: str = ""


@dataclass
class Chain:
    whole: Side
    links: list[Link]
    label: str | None = None
    conditions: list[Side] = field(default_factory=list)  # as after \forall, or \text{if}


@dataclass
class Row:
    tokens: list[Token]
    reason: str = ""
    tag: str = ""
    label: str = ""


def chains_of(formula: Formula, tokens: Sequence[Token]) -> list[Chain]:
    rows = rows_of(formula.latex, tokens)
    labels = [row.label for row in rows if row.label]
    label = labels[0] if labels else None
    chains: list[Chain] = []
    for passage in _passages(rows):
        label = next((row.label for row in passage if row.label), label)
        body, conditions = _conditions([token for row in passage for token in row.tokens])
        sides = [Side(formula, tuple(each), each[0].start) for each in conditions if each]
        for statement in _statements(body):
            links = _links(formula, statement, passage)
            whole = Side(formula, tuple(statement), statement[0].start)
            chains.append(Chain(whole, links, label, sides))
    return chains


def rows_of(latex: str, tokens: Sequence[Token]) -> list[Row]:
    tokens = as_cases(tokens)
    outer = [tokens[place] for place in top_level(tokens) if tokens[place].kind not in _EDGES]
    only_array = [t.text for t in outer if t.kind not in ("LABEL", "TAG")] == ["array"] * 2
    rows, grids = [Row([])], list[bool]()
    for token in tokens:
        if token.kind == "BEGIN":
            grids.append(token.text not in LAYOUTS and not (only_array and not grids))
        if token.kind == "LABEL":
            rows[-1].label = token.text
        elif token.kind == "TAG":
            rows[-1].tag = token.text
        elif token.kind == "ROW" and not any(grids):
            rows.append(Row([]))
        elif token.kind not in ("BEGIN", "END") or not grids or grids[-1]:
            rows[-1].tokens.append(token)
        if token.kind == "END" and grids:
            grids.pop()
    for row in rows:
        _cut_margin(latex, row)
    for before, row in zip(rows, rows[1:], strict=False):
        if not row.tokens:  # a label or a tag after the last line break
            before.label, before.tag = before.label or row.label, before.tag or row.tag
    return [row for row in rows if row.tokens]


def _cut_margin(latex: str, row: Row) -> None:
    """Moves the reason, or a number set by hand, out of the row's mathematics."""
    tokens, grids, seen = row.tokens, 0, False
    for place, token in enumerate(tokens):
        grids += (token.kind == "BEGIN") - (token.kind == "END")
        rest = tokens[place + 1 :]
        if (
            seen
            and not grids
            and token.kind in ("CELL", "GAP", "PROSE")
            and _is_margin(token, rest)
        ):
            words = [each for each in (token, *rest) if each.kind not in ("CELL", "GAP")]
            row.reason = _with_braces(latex, words[0].start, words[-1].end) if words else ""
            row.tokens = tokens[:place]
            break
        seen |= token.kind in OPERAND_ENDS
    while row.tokens and row.tokens[-1].kind in _EDGES - {"SEPARATOR"}:
        row.tokens.pop()


def _with_braces(latex: str, start: int, end: int) -> str:
    """Braces that only group leave no token, so a run of tokens may have lost some at its ends."""
    braces = [each for each in re.findall(r"\\.|[{}]", latex[start:end]) if each in "{}"]
    depths = list(accumulate((1 if each == "{" else -1 for each in braces), initial=0))
    return "{" * -min(depths) + latex[start:end] + "}" * (depths[-1] - min(depths))


def _is_margin(first: Token, rest: list[Token]) -> bool:
    words = [token for token in rest if token.kind not in ("CELL", "GAP", "STOP")]
    if first.kind == "CELL" and rest and rest[0].kind == "CELL":
        return not words or words[0].kind not in ("RELATION", "ARROW")
    if first.kind != "PROSE" and [token.kind for token in words] == ["OPEN", "NUMBER", "CLOSE"]:
        return True
    if first.kind != "PROSE" and not any(t.kind == "PROSE" or word_of(t.text) for t in words):
        return False
    return all(
        token.kind in ("PROSE", "SEPARATOR") or token.text in "()" or word_of(token.text)
        for token in words
    )


def _passages(rows: list[Row]) -> list[list[Row]]:
    """A row goes on from the one before when a relation or an operator joins them."""
    passages: list[list[Row]] = []
    for row in rows:
        kinds = [token.kind for token in row.tokens if token.kind != "GAP"]
        first = next((kind for kind in kinds if kind not in ("CELL", "BLANK")), "")
        aligned = ("CELL", "RELATION") in zip(kinds, kinds[1:], strict=False)
        joins = first in _JOINS | {"IF"} and not (kinds[0] == "SIGN" and aligned)
        last = passages[-1][-1].tokens[-1] if passages else None
        if last and (
            joins
            or last.kind in _JOINS | {"BLANK"}
            and last.text != "left"
            and first != "NAME"
            or last.kind in _JOINS
            or last.text == ":"
        ):
            row.tokens.insert(0, replace(row.tokens[0], kind="ROW"))
            passages[-1].append(row)
        else:
            passages.append([row])
    return passages


def _outer(tokens: Sequence[Token]) -> list[int]:
    """Like `top_level`, but a bracket left open does not swallow the lines that follow."""
    depth, places, fresh_row = 0, [], False
    grids = 0
    for place, token in enumerate(tokens):
        grids += (token.kind == "BEGIN") - (token.kind == "END")
        if fresh_row and token.kind in ("RELATION", "ARROW"):
            depth = 0
        fresh_row = not grids and (token.kind == "ROW" or fresh_row and token.kind in _EDGES)
        depth = max(0, depth - (token.kind in CLOSERS))
        if depth == 0:
            places.append(place)
        depth += token.kind in OPENERS
    return places


def _trimmed(tokens: Sequence[Token], edges: set[str] = _EDGES) -> list[Token]:
    kept = [place for place, token in enumerate(tokens) if token.kind not in edges]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def _conditions(tokens: list[Token]) -> tuple[list[Token], list[list[Token]]]:
    """The statement, and what it is said to hold for."""
    tokens = _trimmed(tokens, _EDGES - {"PROSE"})
    outer = _outer(tokens)
    if tokens and tokens[0].kind == "FORALL":
        colons = [place for place in outer if tokens[place].text == ":"][:1]
        commas = [
            place for place in outer if tokens[place].text == "," or tokens[place].kind == "GAP"
        ]
        for place in colons or commas[-1:]:
            binders = [token for token in tokens[1:place] if token.kind != "FORALL"]
            return tokens[place + 1 :], [_trimmed(binders)]
    related = False
    for place in outer:
        token, rest = tokens[place], _trimmed(tokens[place + 1 :])
        before = _trimmed(tokens[:place]) if related else []
        if before and before[-1].kind not in _JOINS and _starts_condition(token, rest):
            if rest[0].text == "(" and len(top_level(rest)) == 2:
                rest = rest[1:-1]
            return before, [_trimmed([t for t in rest if t.kind not in ("FORALL", "IF")])]
        related |= token.kind == "RELATION"
    return tokens, []


def _starts_condition(token: Token, rest: list[Token]) -> bool:
    if not rest:
        return False
    if token.kind in ("FORALL", "IF"):
        return True
    if token.kind != "GAP" and token.text != ",":
        return False
    if rest[0].text == "(" and len(top_level(rest)) == 2:
        return any(each.kind == "RELATION" for each in rest)
    counts = len(rest) > 2 and rest[1].text in ("=", r"\in") and rest[0].text in set("ijklt")
    return (
        counts
        and any(each.text == r"\dots" for each in rest)
        and (rest[1].text == "=" or len(top_level(rest)) == 4)
    )


def _statements(tokens: list[Token]) -> list[list[Token]]:
    """Cut at commas and wide gaps. In `m, n \\in N` and `i = 1, \\dots, m` a comma cuts nothing."""
    tokens = list(tokens)
    cuts = [-1]
    for place in _outer(tokens):
        token = tokens[place]
        if token.kind in ("GAP", "AND") and token.text != ",":
            before = _trimmed(tokens[:place])
            after = _trimmed(tokens[place + 1 :])
            apart = before and after and before[-1].kind in OPERAND_ENDS | {"BAR"}
            if apart and after[0].kind in _STARTS and _trimmed(tokens[cuts[-1] + 1 : place]) != []:
                if token.kind == "GAP":
                    tokens[place] = token = replace(token, kind="SEPARATOR", text=",")
                elif not _has(tokens, "ARROW") and not _has(tokens, "OR"):
                    cuts.append(place)
        if token.kind == "SEPARATOR" and token.text in ",;":
            cuts.append(place)
    needed = "ARROW" if _has(tokens, "ARROW") else "RELATION"
    spans: list[tuple[int, int]] = []
    start = 0
    for before_cut, end in zip(cuts, [*cuts[1:], len(tokens)], strict=True):
        piece = tokens[before_cut + 1 : end]
        counting = any(t.text == r"\dots" for t in tokens[max(0, before_cut - 1) : before_cut + 2])
        if _has(piece, needed):
            spans.append((start, end))
            start = end + 1
        elif spans and (
            counting
            and start > before_cut - 4
            and tokens[spans[-1][0] + 1].text == "="
            or end == len(tokens)
        ):
            spans[-1], start = (spans[-1][0], end), end + 1
    statements = [_trimmed(tokens[a:b], _EDGES - {"PROSE"}) for a, b in spans or [(0, len(tokens))]]
    return [statement for statement in statements if statement]


def _has(tokens: Sequence[Token], kind: str) -> bool:
    return any(tokens[place].kind == kind for place in _outer(tokens))


def _links(formula: Formula, tokens: list[Token], rows: list[Row]) -> list[Link]:
    kind = "ARROW" if _has(tokens, "ARROW") else "RELATION"
    places = [place for place in _outer(tokens) if tokens[place].kind == kind]
    bounds = zip([-1, *places], [*places, len(tokens)], strict=True)
    sides = [
        Side(
            formula, tuple(_trimmed(tokens[a + 1 : b], _EDGES - {"PROSE"})), tokens[max(a, 0)].start
        )
        for a, b in bounds
    ]
    links = [Link(sides[n], tokens[place], sides[n + 1]) for n, place in enumerate(places)]
    for row in rows:
        if (row.reason or row.tag) and links and row.tokens[-1].start <= tokens[-1].end:
            begun = [
                n for n, link in enumerate(links) if link.relation.start <= row.tokens[-1].start
            ]
            if begun:
                link = links[begun[-1]]
                links[begun[-1]] = replace(
                    link, reason=row.reason or link.reason, tag=row.tag or link.tag
                )
    return links
