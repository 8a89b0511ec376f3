"""Puts a formula's clauses together: chains of relations, their conditions, and their reasons."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal

from derivations.checker.pages.model import Formula
from derivations.checker.syntax import words
from derivations.checker.syntax.clauses import (
    JOINS,
    ORDERS,
    SPACES,
    Clause,
    Row,
    Tokens,
    clauses_of,
    cut,
    inside,
    is_names,
    is_range,
    is_setting,
    letters,
    outer,
    relations,
    rows_of,
    trimmed,
)
from derivations.checker.syntax.grammar import Syntax, parse
from derivations.checker.syntax.spellings import LOOSE_RELATIONS
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, Token
from derivations.checker.syntax.words import Sentence

# An aside stands in a reason or an annotation. What stands after `&&` may be one, or a claim.
Place = Literal["claim", "margin", "aside", "constraint"]

_NUMBER = re.compile(r"(\\dots)*\((\d+([.-]\d+)*[a-z]?|[ivx]+|[a-h]|\*+)\)")
_OPPOSITES = {"<": r"\ge", ">": r"\le", r"\le": ">", r"\ge": "<", "=": r"\ne", r"\ne": "="}
_UNSURE = "it is not clear whether a row goes on from the one before: begin it with its operator"


@dataclass(frozen=True)
class Side:
    formula: Formula
    tokens: tuple[Token, ...]
    offset: int

    @cached_property
    def syntax(self) -> Syntax:
        return parse(self.tokens, self.offset)

    @property
    def line(self) -> int:
        return self.formula.position(self.offset).line

    @property
    def written(self) -> str:
        """Braces that only group leave no token, so it may have lost some at its ends."""
        latex = self.formula.latex[self.offset : self.tokens[-1].end] if self.tokens else ""
        braces = [each for each in re.findall(r"\\.|[{}]", latex) if each in "{}"]
        depths = list(accumulate((1 if each == "{" else -1 for each in braces), initial=0))
        return "{" * -min(depths) + latex + "}" * (depths[-1] - min(depths))


@dataclass(eq=False)
class Link:
    """One relation, one arrow or one "or", and so one step."""

    left: Side
    relation: Token
    right: Side
    conditions: list[Side] = field(default_factory=list)  # as after \forall, or \text{if}
    perhaps: list[Side] = field(default_factory=list)  # what may be meant as a condition of it
    reason: str = ""
    tag: str = ""

    @property
    def statement(self) -> Side:
        relation = replace(self.relation, text=self.relation.text.replace(":=", "="))
        return replace(self.left, tokens=(*self.left.tokens, relation, *self.right.tokens))


@dataclass(eq=False)
class Chain:
    """Without links it is a bare expression."""

    formula: Formula
    tokens: list[Token]
    place: Place = "claim"
    leading: list[Side] = field(default_factory=list)  # conditions that come before it
    trailing: list[list[Side]] = field(default_factory=list)
    remarks: list[Side] = field(default_factory=list)  # reasons, numbers and words beside it
    rows: list[Row] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    label: str | None = None
    doubt: str = ""  # why it may have been cut wrongly
    alternatives: list[Side] = field(default_factory=list)  # in the formulas before an "or"
    earlier: Chain | None = None  # in another formula, which it goes on from
    goes_on: bool = False  # in another formula
    sentence: Sentence = field(default_factory=Sentence)
    nearby: list[Chain] = field(default_factory=list)  # the inline relations of that sentence

    @property
    def before(self) -> int:
        """How many links of its derivation stand in earlier formulas."""
        return self.earlier.before + len(self.earlier.links) if self.earlier else 0

    @cached_property
    def whole(self) -> Side:
        return side_of(self.formula, trimmed(self.tokens))

    @property
    def conditions(self) -> list[Side]:
        return sum(self.trailing, self.leading)


def side_of(formula: Formula, tokens: Tokens, offset: int = 0) -> Side:
    return Side(formula, tuple(tokens), tokens[0].start if tokens else offset)


def chains_of(formula: Formula, tokens: Tokens) -> list[Chain]:
    rows = rows_of(formula.latex, tokens)
    chains = _Assembly(formula).chains_of(rows)
    label = next((row.label for row in rows if row.label), formula.label or None)
    loose = [side for chain in chains for side in chain.conditions]
    for chain in chains:
        chain.label = label = next((row.label for row in chain.rows if row.label), label)
        _link(chain)
        beside = [other for other in chains if other is not chain and _may_restrict(other, chain)]
        for link in chain.links:
            link.perhaps += [other.whole for other in beside] + loose * (not chain.conditions)
    notes = [each.note for each in tokens if relations(each.note)]
    noted = [Chain(formula, list(note), "aside") for note in notes]
    for chain in noted:
        _link(chain)
    return chains + noted


def links_of(side: Side) -> list[Link]:
    """Cut at what binds least."""
    tokens = list(side.tokens)
    for kind in ("ARROW", "OR", "RELATION"):
        if places := outer(tokens, kind)[: 1 if kind == "OR" else None]:
            offsets = [side.offset, *(tokens[at].start for at in places)]
            parts = zip(cut(tokens, places), offsets, strict=True)
            sides = [side_of(side.formula, *each) for each in parts]
            return [Link(sides[n], tokens[at], sides[n + 1]) for n, at in enumerate(places)]
    return []


def looks_like_identity(tokens: Tokens) -> bool:
    left, *others = cut(tokens, outer(tokens, "RELATION"))
    return "=" in relations(tokens) and not is_names(left) and letters(left) == letters(others[0])


def _may_restrict(other: Chain, chain: Chain) -> bool:
    is_beside = any(a is b for a in other.rows for b in chain.rows) and not outer(
        other.tokens, "ARROW"
    )
    signs = set(relations(other.tokens))
    return (
        is_beside
        and bool(signs)
        and (signs <= ORDERS or is_setting(other.tokens) or other.place == "aside")
    )


def _link(chain: Chain) -> None:
    _read_long_arrows(chain.tokens)
    links = chain.links = links_of(chain.whole)
    active, done = list(chain.leading), 0
    for before, group in zip([[], *chain.trailing], chain.trailing, strict=False):
        own = [link for link in links[done:] if link.relation.start < group[0].offset]
        if own and _are_rivals(before, group):  # each row is one case of the first line
            active, own[0].left = list(chain.leading), links[0].left
        done += len(own)
        is_wide = done == len(links) and not all(map(_is_value, group))
        for link in own:
            link.conditions += active
            (link.conditions if is_wide or link is own[-1] else link.perhaps).extend(group)
        active = active + group
        for link in links[done - 1 : done] if not own else ():
            link.conditions += group
    for link in links[done:]:
        link.conditions += active
    for link in links:
        link.perhaps += [side_of(chain.formula, link.relation.note)] * bool(
            relations(link.relation.note)
        )
    for row in chain.rows:
        begun = [link for link in links if link.relation.start < row.end]
        for link in begun[-1:] if chain.tokens[-1].end > row.start else ():
            reasons = [
                s
                for s in chain.remarks
                if max(row.start, link.relation.start) <= s.offset < row.end
            ]
            link.reason = reasons[0].written if reasons else link.reason
            link.tag = row.tag or link.tag


def _is_value(side: Side) -> bool:
    return is_setting(side.tokens) and not is_range(side.tokens)


def _are_rivals(before: list[Side], group: list[Side]) -> bool:
    first, second = ([token for side in each for token in side.tokens] for each in (before, group))
    signs = {*relations(first), *relations(second)}
    excludes = r"\ne" not in signs or "=" in signs
    return bool(before) and letters(first) == letters(second) and excludes


def _read_long_arrows(tokens: list[Token]) -> None:
    r"""Between two statements, `\to` means "implies"."""
    places = outer(tokens, "RELATION")
    for before, at, after in zip([None, *places], places, places[1:], strict=False):
        near = {tokens[each].text for each in (before, after) if each is not None}
        follows = before is not None or not trimmed(tokens[:at])
        is_between = follows and letters(tokens[at + 1 : after]) and not near & LOOSE_RELATIONS
        if tokens[at].text == r"\to" and is_between and all(t.text != ":" for t in tokens):
            tokens[at] = replace(tokens[at], kind="ARROW", text=r"\implies")


class _Assembly:
    """Gives each clause its place. `mode` tells what the clause before it in the row was."""

    def __init__(self, formula: Formula, leading: Sequence[Side] = ()) -> None:
        self.formula, self.leading = formula, list(leading)
        self.is_given = formula.is_given
        self.chains: list[Chain] = []
        self.last: Chain | None = None  # the latest that is no aside
        self.columns: dict[int, Chain] = {}  # by the number of `&` before the relation
        self.mode, self.row, self.remark = "", Row(0, 0), list[Token]()

    def chains_of(self, rows: Sequence[Row]) -> list[Chain]:
        cut_rows = [clauses_of(self.formula.latex, row.tokens) for row in rows]
        for self.row, clauses, below in zip(rows, cut_rows, [*cut_rows[1:], []], strict=False):
            self.mode = self.mode if self.mode in ("constraint", "leading") else ""
            for at, clause in enumerate(clauses):
                self._place(clause, clauses[at + 1 :], next(iter(below), Clause()))
            self._end_remark()
            if self.started and self.mode != "leading":  # a row's own condition ends with it
                self.leading = [
                    s for s in self.leading if not self.row.start <= s.offset < self.row.end
                ]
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

    @property
    def started(self) -> bool:
        return bool(self.last and self.last.rows[-1] is self.row)

    def _place(self, clause: Clause, rest: list[Clause], below: Clause) -> None:
        cues = {each.text for each in clause.words}
        awaits = self.last and self.last.tokens[-1].kind in JOINS and self.mode != "remark"
        if (
            self.last
            and awaits
            and (clause.count("CELL") < 2 or not clause.words or not self.started)
        ):
            end = self.last.tokens[-1]
            if not self.started and clause.tokens and clause.tokens[0].text == end.text:
                self.last.tokens[-1] = replace(end, end=clause.tokens.pop(0).end)  # said twice
            self._extend(self.last, clause.lead + clause.tokens)
        elif "subject to" in cues and self.mode != "leading" and not self.is_given:
            self.mode = "constraint"
            self._begin(clause, "constraint")
        elif self.mode == "constraint" and "so" not in cues:
            is_result = clause.first in ("RELATION", "ARROW")
            self._begin(clause, "claim" if is_result else "constraint")
        elif mode := self._condition_mode(clause, rest):
            self._condition(clause, mode)
        elif self._is_remark(clause, rest):
            self._note(clause)
        elif clause.tokens:
            self._end_remark()
            self._mathematics(clause, rest, below)
            self.mode = ""
        elif clause.count(":", "then"):
            self.mode = ""

    def _condition_mode(self, clause: Clause, rest: list[Clause]) -> str:
        tokens, signs = clause.tokens, set(relations(clause.tokens))
        if clause.count("otherwise") and self.last and self.last.trailing:
            return "otherwise"
        if not tokens or clause.first in ("RELATION", "ARROW") or clause.count(":", "then", "so"):
            return ""
        opens = any(each.count(":") or each.count("then") and each.tokens for each in rest)
        if is_range(tokens) and not self.started and any(each.count(":") for each in rest[:1]):
            return "leading"
        if clause.count("IF", "FORALL") and (self.mode != "remark" or clause.count("CELL")):
            if clause.count("where") and looks_like_identity(tokens):
                return ""
            claims = any(relations(each.tokens) and not self._continues(each) for each in rest)
            is_next = (opens and self.mode) or (claims and self.last and self.last.leading)
            trails = (self.started and not is_next) or not (claims or opens)
            return "trailing" if self.last and trails and self.mode != "leading" else "leading"
        if self.mode in ("leading", "trailing") and (
            not clause.words or clause.count("subject to")
        ):
            if self._continues(clause) or self.mode == "leading" and opens:
                return self.mode
        if (
            not self.last
            or clause.words
            or self.mode == "remark"
            or not relations(self.last.tokens)
        ):
            return ""
        if clause.bracketed and signs:
            is_condition = signs <= ORDERS or is_setting(tokens) and not clause.count("CELL")
            return "trailing" if is_condition and self.started or is_range(tokens) else ""
        if not is_range(tokens) or is_range(self.last.tokens) and not is_setting(tokens):
            return ""
        if clause.count("AND") or any(each.first == "ARROW" for each in rest):
            return ""
        counts = is_setting(tokens) or any(each.text == r"\dots" for each in tokens)
        counts = (
            counts
            and tokens[0].text in set("ijklnt")
            and tokens[0].text in letters(self.last.tokens)
        )
        is_list = (
            self.is_given or outer(self.last.tokens, "ARROW") and not clause.count("GAP", "CELL")
        )
        shares = letters(tokens) & letters(self.last.tokens)
        return "trailing" if self.started and (counts or shares and not is_list) else ""

    def _continues(self, clause: Clause) -> bool:
        """Whether it is one more condition, after one that a word has announced."""
        tokens, signs = clause.tokens, set(relations(clause.tokens))
        group = self.last.trailing[-1] if self.mode == "trailing" and self.last else self.leading
        is_alike = is_setting(tokens) and any(is_setting(side.tokens) for side in group)
        is_joined = clause.count("AND") and signs and signs <= ORDERS
        return bool(is_range(tokens) or is_names(tokens) or is_alike or is_joined)

    def _condition(self, clause: Clause, mode: str) -> None:
        side = side_of(self.formula, clause.tokens)
        if mode == "leading":
            self.leading = [*self.leading * (self.mode == mode), side]
        elif self.last and mode == "otherwise":
            earlier = (each for group in self.last.trailing for each in group)
            self.last.trailing.append([_denied(each, clause.words[0]) for each in earlier])
        elif self.last:
            shared = [
                c for c in self.chains if c.rows[-1] is self.last.rows[-1] and c.place != "aside"
            ]
            for chain in shared[::-1]:
                if (
                    self.mode == mode
                    and chain.trailing
                    and chain.trailing[-1] is self.last.trailing[-1]
                ):
                    chain.trailing[-1].append(side)
                    break
                if chain is not self.last and (chain.trailing or not clause.words):
                    break
                chain.trailing.append([side] if chain is self.last else self.last.trailing[-1])
        self.mode = "" if mode == "otherwise" else mode

    def _is_remark(self, clause: Clause, rest: list[Clause]) -> bool:
        tokens, is_margin = clause.tokens, clause.count("CELL") > 1 and self.started
        is_set_off = (
            clause.count("GAP", "CELL")
            and self.started
            or any(c.count("GAP", "CELL", ":") for c in rest[:1])
        )
        if _NUMBER.fullmatch("".join(each.text for each in tokens)) and is_set_off:
            return True
        said = " ".join(word.text for each in (clause, *rest) for word in each.words)
        if (
            clause.first == "ARROW"
            and self.started
            and (clause.bracketed or words.EQUALITY.search(said))
        ):
            return True
        if clause.first in ("RELATION", "ARROW") and (
            self.mode != "remark" or clause.count("CELL")
        ):
            return False
        if self.mode == "remark" and self.started and not clause.count("CELL", "so"):
            return not (
                clause.count("GAP") and clause.count("AND", "SEPARATOR") and not clause.bracketed
            )
        if relations(tokens):
            explains = clause.count("since") or clause.bracketed and (self.started or clause.words)
            is_reason = (
                clause.words and clause.count("CELL") and self.started and not clause.count("so")
            )
            limits = self.started and clause.words and not clause.count("so", "then")
            limits = limits and (is_range(tokens) or is_setting(tokens))
            return bool(self.last and (explains or is_reason or limits))
        if clause.words:
            is_set_off = clause.count("GAP", "CELL", "SEPARATOR", "since") or clause.bracketed
            return not tokens or bool(is_set_off and self.last and not clause.count("so", "then"))
        goes_on = clause.first in ("SIGN", "TIMES") or "alignat" in self.formula.latex
        has_words = any(each.words and not each.count("GAP", "CELL") for each in rest[:1])
        return bool(
            tokens
            and self.started
            and (has_words and clause.count("GAP", "CELL") or is_margin and not goes_on)
        )

    def _note(self, clause: Clause) -> None:
        self.remark += [each for each in clause.lead + clause.tokens if each.kind not in SPACES]
        if relations(clause.tokens):
            said = [side_of(self.formula, clause.words)]
            self.chains.append(
                Chain(self.formula, clause.tokens, "aside", remarks=said, rows=[self.row])
            )
        self.mode = "remark" if self.started or clause.bracketed or clause.tokens else ""

    def _end_remark(self) -> None:
        if self.last and (tokens := trimmed(self.remark)):
            self.last.remarks.append(side_of(self.formula, tokens))
            self.remark = []

    def _mathematics(self, clause: Clause, rest: list[Clause], below: Clause) -> None:
        last, tokens = self.last, clause.lead + clause.tokens
        doubt = last.doubt if last else ""
        if last is None:
            self._begin(clause)
        elif clause.first == "ARROW":
            self._gather_premises(last)
            self._extend(
                last, [each for each in tokens if each not in clause.lead or each.kind in SPACES]
            )
        elif clause.first in ("RELATION", "OR"):
            self._extend(self.columns.get(self._column(clause.tokens), last), clause.tokens)
        elif self.started:
            self._beside(last, clause, rest)
        elif self._goes_on_below(last, clause, below):
            self._extend(last, clause.tokens)
        else:
            self._begin(clause)
            self.chains[-1].doubt = last.doubt if last.doubt != doubt else ""

    def _beside(self, last: Chain, clause: Clause, rest: list[Clause]) -> None:
        """A further clause in the same row."""
        marks = [each for each in clause.lead if each.kind in ("SEPARATOR", "AND")][-1:]
        comma = replace(clause.tokens[0], kind="SEPARATOR", text=",", end=clause.tokens[0].start)
        is_statement = relations(clause.tokens) or relations(inside(clause.tokens) or [])
        is_operand = "alignat" in self.formula.latex and clause.count("CELL")
        tail = trimmed(cut(last.tokens, outer(last.tokens, "ARROW", "OR"))[-1])
        is_open = outer(last.tokens, "ARROW") or outer(last.tokens, "OR") and clause.count("AND")
        if (
            is_statement
            and _are_values(tail, clause.tokens)
            and not (self.is_given or clause.words)
        ):
            self._extend(last, [replace(comma, kind="OR"), *clause.tokens])
        elif is_statement and relations(last.tokens) and not clause.count(":"):
            concludes = is_open and not clause.words and not any(c.first == "ARROW" for c in rest)
            if concludes and not looks_like_identity(clause.tokens):
                self._extend(last, (marks or [comma]) + clause.tokens)
            else:
                is_aligned = any(each.kind == "CELL" for each in clause.tokens)
                self._begin(
                    clause, "margin" if clause.count("CELL") > 1 and not is_aligned else "claim"
                )
        elif not marks and not clause.words and (clause.first in ("SIGN", "TIMES") or is_operand):
            last.doubt = _UNSURE if clause.count("CELL") > 1 and not is_operand else last.doubt
            self._extend(last, clause.tokens)
        elif marks and relations(last.tokens) and any(relations(each.tokens) for each in rest[:1]):
            self._begin(clause)
        else:
            self._extend(last, (clause.words + marks or [comma]) + clause.tokens)

    def _goes_on_below(self, last: Chain, clause: Clause, below: Clause) -> bool:
        """Whether the first clause of a row, which opens with no relation, ends the side above."""
        if (
            clause.words
            or clause.bracketed
            or last.trailing
            and last.trailing[-1][0].offset > last.tokens[-1].start
        ):
            return False
        depth = sum((each.kind in OPENERS) - (each.kind in CLOSERS) for each in last.tokens)
        is_aligned = self._column(clause.tokens) > clause.count("CELL")
        if clause.first == "TIMES" or depth > 0 and not is_aligned:
            return True
        if (
            last.rows[-1].tokens[-1].kind in ("SEPARATOR", "STOP")
            or is_aligned
            and relations(last.tokens)
        ):
            return False
        is_indented = clause.count("GAP") and (
            clause.count("CELL") or last.rows[0].tokens[0].kind != "GAP"
        )
        places = outer(last.tokens, "RELATION")
        if not places:
            return clause.first == "SIGN" or bool(is_indented)
        is_under = last.tokens[places[0]].start < last.rows[0].end
        is_right = clause.count("CELL") and (
            is_under and last.rows[0].tokens[0].kind != "CELL" or not is_under
        )
        if relations(clause.tokens):
            goes_on = clause.first == "SIGN" and bool(
                is_indented or is_right or clause.tokens[0].text == "+"
            )
            last.doubt = _UNSURE if is_indented and is_right and not goes_on else last.doubt
            return goes_on
        if below.first == "RELATION" and clause.first != "SIGN":
            lead = [each.kind for each in clause.lead]
            is_like_head = lead == [each.kind for each in last.rows[0].tokens[: len(lead)]]
            if is_like_head or not is_indented:
                last.doubt = last.doubt if is_like_head else _UNSURE
                return False
        if clause.first != "SIGN" and not is_indented:
            last.doubt = _UNSURE
        return not relations(inside(clause.tokens) or [])

    def _gather_premises(self, last: Chain) -> None:
        """What stands beside a statement, before its arrow, is supposed with it."""
        while not outer(last.tokens, "ARROW") and (at := self.chains.index(last)):
            other = self.chains[at - 1]
            is_beside = (
                other.rows[-1] is last.rows[0] and other.place == "claim" and not last.remarks
            )
            if not is_beside or outer(other.tokens, "ARROW") or looks_like_identity(other.tokens):
                return
            last.tokens[:0] = [*other.tokens, replace(other.tokens[-1], kind="SEPARATOR", text=",")]
            last.leading = other.conditions + last.leading
            self.chains.remove(other)

    def _column(self, tokens: Tokens) -> int:
        place = next((tokens[at].start for at in outer(tokens, "RELATION")), -1)
        row = self.row.tokens
        return sum(row[at].start < place for at in outer(row, "CELL"))

    def _begin(self, clause: Clause, place: Place = "claim") -> None:
        self.remark += clause.words
        if clause.tokens:
            chain = Chain(self.formula, [], place, list(self.leading))
            self.columns = self.columns if self.started else {}
            self.columns.setdefault(self._column(clause.tokens), chain)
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


def _are_values(first: Tokens, second: Tokens) -> bool:
    """`x = 2, x = 3` lists the values of one name."""
    are_settings = all(is_setting(each) and relations(each) == ["="] for each in (first, second))
    names = [
        [token.text for token in cut(each, outer(each, "RELATION"))[0]] for each in (first, second)
    ]
    return are_settings and names[0] == names[1]


def _denied(side: Side, word: Token) -> Side:
    """What "otherwise" makes of an earlier condition."""
    places = outer(side.tokens, "RELATION")
    tokens = list(side.tokens)
    if len(places) == 1 and (opposite := _OPPOSITES.get(tokens[places[0]].text)):
        tokens[places[0]] = replace(tokens[places[0]], text=opposite)
    else:
        tokens = [replace(word, kind="BAD", text="write out the condition that “otherwise” means")]
    return Side(side.formula, tuple(tokens), word.start)
