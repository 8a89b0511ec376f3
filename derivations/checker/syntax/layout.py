"""Puts a formula's clauses together into chains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.pages.model import Formula
from derivations.checker.syntax.chains import Chain, Place, Side, link_up, side_of
from derivations.checker.syntax.clauses import Clause, Row, clauses_of, is_number, rows_of
from derivations.checker.syntax.placing import Cursor, Mode, as_condition, goes_on_below, is_remark
from derivations.checker.syntax.runs import (
    JOINS,
    ORDERS,
    SPACES,
    Tokens,
    cut,
    inside,
    is_setting,
    looks_like_identity,
    outer,
    relations,
    sides,
    trimmed,
)
from derivations.checker.syntax.tokens import Token

_OPPOSITES = {"<": r"\ge", ">": r"\le", r"\le": ">", r"\ge": "<", "=": r"\ne", r"\ne": "="}
_UNSURE = "it is not clear whether a row goes on from the one before: begin it with its operator"


def chains_of(formula: Formula, tokens: Tokens) -> list[Chain]:
    rows = rows_of(formula.latex, tokens)
    chains = _Assembly(formula, []).chains_of(rows)
    label = next((row.label for row in rows if row.label), formula.label or None)
    conditions = [side for chain in chains for side in chain.conditions]
    for chain in chains:
        chain.label = label = next((row.label for row in chain.rows if row.label), label)
        link_up(chain)
        beside = [other.whole for other in chains if _may_restrict(other, chain)]
        for link in chain.links:
            link.perhaps += beside if chain.conditions else beside + conditions
    for note in (each.note for each in tokens if relations(each.note)):
        chains.append(Chain(formula, list(note), "aside"))
        link_up(chains[-1])
    return chains


def _may_restrict(other: Chain, chain: Chain) -> bool:
    signs = set(relations(other.tokens))
    is_beside = other is not chain and any(a is b for a in other.rows for b in chain.rows)
    is_limit = signs <= ORDERS or is_setting(other.tokens) or other.place == "aside"
    return bool(signs) and is_beside and is_limit and not outer(other.tokens, "ARROW")


class _Assembly(Cursor):
    def __init__(self, formula: Formula, leading: Sequence[Side]) -> None:
        super().__init__(formula, list(leading))
        self.chains: list[Chain] = []
        self.columns: dict[int, Chain] = {}
        self.remark: list[Token] = []

    def chains_of(self, rows: Sequence[Row]) -> list[Chain]:
        cut_rows = [clauses_of(self.formula.latex, row.tokens) for row in rows]
        for row, clauses, below in zip(rows, cut_rows, [*cut_rows[1:], [Clause()]], strict=False):
            self.row, self.mode = row, self.mode if self.mode in ("constraint", "leading") else ""
            for clause in clauses:
                self._place(clause, below[0])
            self._end_remark()
            if self.started and self.mode != "leading":  # a row's own condition ends with it
                self.leading = [s for s in self.leading if not row.start <= s.offset < row.end]
        return [each for chain in self.chains for each in self._opened(chain)]

    def _opened(self, chain: Chain) -> list[Chain]:
        """A brace, a grid or brackets around statements only hold them together."""
        inner = inside(trimmed(chain.tokens))
        rows = rows_of(self.formula.latex, inner or [])
        head = clauses_of(self.formula.latex, rows[0].tokens) if rows else []
        is_tested = any(relations(each.tokens) for each in head[1:2])
        if is_tested and chain.tokens[0].text.endswith("cases") and not relations(head[0].tokens):
            return [chain]  # the cases of a value
        found = _Assembly(self.formula, chain.conditions).chains_of(rows) if rows else []
        for each in found:
            each.rows += [replace(row, start=0, end=0) for row in chain.rows]
            each.place = each.place if chain.place == "claim" else chain.place
            each.remarks += chain.remarks
        return found if any(outer(each.tokens, "RELATION") for each in found) else [chain]

    def _place(self, clause: Clause, below: Clause) -> None:
        last, is_reason = self.last, clause.is_in_margin and clause.words and self.started
        if last and last.tokens[-1].kind in JOINS and self.mode != "remark" and not is_reason:
            end = last.tokens[-1]
            if not self.started and clause.tokens and clause.tokens[0].text == end.text:
                last.tokens[-1] = replace(end, end=clause.tokens.pop(0).end)  # said twice
            self._extend(last, clause.lead + clause.tokens)
        elif clause.count("subject to") and self.mode != "leading" and not self.formula.is_given:
            self.mode = "constraint"
            self._begin(clause, "constraint")
        elif self.mode == "constraint" and not clause.count("so"):
            self._begin(clause, "claim" if clause.first in ("RELATION", "ARROW") else "constraint")
        elif clause.count("otherwise") and last and last.trailing:
            earlier = (side for group in last.trailing for side in group)
            last.trailing.append([_denied(side, clause.words[0]) for side in earlier])
            self.mode = ""
        elif mode := as_condition(self, clause):
            self._condition(clause, mode)
        elif is_remark(self, clause):
            self._note(clause)
        elif clause.tokens:
            self._end_remark()
            self._mathematics(clause, below)
            self.mode = ""
        elif clause.count(":", "then"):
            self.mode = ""

    def _condition(self, clause: Clause, mode: Mode) -> None:
        side, last = side_of(self.formula, clause.tokens), self.last
        if mode == "leading" or last is None:
            self.leading = [*self.leading, side] if self.mode == mode else [side]
        elif self.mode == mode:
            last.trailing[-1].append(side)
        else:  # after a word, it holds for those of its row that have none yet
            row = [c for c in self.chains if c.rows[-1] is last.rows[-1] and c.place != "aside"]
            group = [side]
            for chain in row[::-1]:
                if chain is last or (clause.words and not chain.trailing):
                    chain.trailing.append(group)
        self.mode = mode

    def _note(self, clause: Clause) -> None:
        self.remark += [each for each in clause.lead + clause.tokens if each.kind not in SPACES]
        if relations(clause.tokens):
            said = [side_of(self.formula, clause.words)]
            self.chains.append(
                Chain(self.formula, clause.tokens, "aside", remarks=said, rows=[self.row])
            )
        opens = is_number(clause.tokens) and clause.next.signs and not clause.next.words
        is_over = opens or not (self.started or clause.bracketed or clause.tokens)
        self.mode = "" if is_over else "remark"

    def _end_remark(self) -> None:
        if self.last and (tokens := trimmed(self.remark)):
            self.last.remarks.append(side_of(self.formula, tokens))
            self.remark = []

    def _mathematics(self, clause: Clause, below: Clause) -> None:
        last = self.last
        if last is None:
            self._begin(clause)
        elif clause.first == "ARROW":
            self._gather_premises(last)
            self._extend(last, clause.tokens)
        elif clause.first in ("RELATION", "OR"):
            self._extend(self.columns.get(self.column(clause.tokens), last), clause.tokens)
        elif self.started:
            self._beside(last, clause)
        else:
            goes_on, is_sure = goes_on_below(self, last, clause, below)
            if goes_on:
                self._extend(last, clause.tokens)
            else:
                self._begin(clause)
            for chain in () if is_sure else (last, self.last or last):
                chain.doubt = _UNSURE

    def _beside(self, last: Chain, clause: Clause) -> None:
        """A further clause in the same row."""
        tokens, has_relation = clause.tokens, bool(relations(last.tokens))
        comma = replace(tokens[0], kind="SEPARATOR", text=",", end=tokens[0].start)
        marks = [each for each in clause.lead if each.kind in ("SEPARATOR", "AND")][-1:]
        is_statement = clause.signs or relations(inside(tokens) or [])
        is_operand = self.has_tight_cells and clause.count("CELL")
        if not (self.formula.is_given or clause.words) and _is_one_more_value(last, clause):
            self._extend(last, [replace(comma, kind="OR"), *tokens])
        elif is_statement and has_relation and _is_concluded_too(last, clause):
            self._extend(last, (marks or [comma]) + tokens)
        elif is_statement and has_relation and not clause.count(":"):
            is_aligned = any(each.kind == "CELL" for each in tokens)
            self._begin(clause, "margin" if clause.is_in_margin and not is_aligned else "claim")
        elif not (marks or clause.words) and (clause.first in ("SIGN", "TIMES") or is_operand):
            last.doubt = _UNSURE if clause.is_in_margin and not is_operand else last.doubt
            self._extend(last, tokens)
        elif marks and has_relation and clause.next.signs:
            self._begin(clause)
        else:
            self._extend(last, (clause.words + marks or [comma]) + tokens)

    def _gather_premises(self, last: Chain) -> None:
        """What stands beside a statement, before its arrow, is supposed with it."""
        while not (outer(last.tokens, "ARROW") or last.remarks) and self.chains[0] is not last:
            other = self.chains[self.chains.index(last) - 1]
            is_beside = other.rows[-1] is last.rows[0] and other.place == "claim"
            if not is_beside or outer(other.tokens, "ARROW") or looks_like_identity(other.tokens):
                return
            last.tokens[:0] = [*other.tokens, replace(other.tokens[-1], kind="SEPARATOR", text=",")]
            last.leading = other.conditions + last.leading
            self.chains.remove(other)

    def _begin(self, clause: Clause, place: Place = "claim") -> None:
        self.remark += clause.words
        if clause.tokens:
            chain = Chain(self.formula, [], place, list(self.leading))
            self.columns = self.columns if self.started else {}
            self.columns.setdefault(self.column(clause.tokens), chain)
            self.chains.append(chain)
            self._extend(chain, clause.tokens)
            self._end_remark()

    def _extend(self, chain: Chain, tokens: list[Token]) -> None:
        if not chain.rows or chain.rows[-1] is not self.row:
            chain.tokens += [replace(each, kind="ROW") for each in chain.tokens[-1:]]
            chain.rows.append(self.row)
        chain.tokens += tokens
        chain.tokens[:] = trimmed(chain.tokens) or chain.tokens
        self.last = chain


def _is_one_more_value(last: Chain, clause: Clause) -> bool:
    """`x = 2, x = 3` lists the values of one name."""
    both = cut(last.tokens, outer(last.tokens, "ARROW", "OR"))[-1], clause.tokens
    names = [[token.text for token in sides(each)[0]] for each in both]
    return names[0] == names[1] and all(is_setting(k) and relations(k) == ["="] for k in both)


def _is_concluded_too(last: Chain, clause: Clause) -> bool:
    is_open = outer(last.tokens, "ARROW") or (outer(last.tokens, "OR") and clause.count("AND"))
    is_new = any(each.first == "ARROW" for each in clause.rest) or looks_like_identity(
        clause.tokens
    )
    return bool(is_open) and not (is_new or clause.words or clause.count(":"))


def _denied(side: Side, word: Token) -> Side:
    """What "otherwise" makes of an earlier condition."""
    places = outer(side.tokens, "RELATION")
    tokens = list(side.tokens)
    if len(places) == 1 and (opposite := _OPPOSITES.get(tokens[places[0]].text)):
        tokens[places[0]] = replace(tokens[places[0]], text=opposite)
    else:
        tokens = [replace(word, kind="BAD", text="write out the condition that “otherwise” means")]
    return Side(side.formula, tuple(tokens), word.start)
