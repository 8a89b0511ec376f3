"""What a clause is, by its form and by what stands before it: a condition, a remark, or more."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from derivations.checker.pages.model import Formula
from derivations.checker.syntax import words
from derivations.checker.syntax.chains import Chain, Side
from derivations.checker.syntax.clauses import Clause, Row, is_number
from derivations.checker.syntax.runs import (
    ORDERS,
    Tokens,
    inside,
    is_names,
    is_range,
    is_setting,
    letters,
    looks_like_identity,
    outer,
    relations,
)
from derivations.checker.syntax.tokens import CLOSERS, OPENERS

Mode = Literal["", "leading", "trailing", "remark", "constraint"]


@dataclass
class Cursor:
    """How far a formula has been put together."""

    formula: Formula
    leading: list[Side]  # the conditions that hold for the chains to come
    row: Row = field(default_factory=lambda: Row(0, 0))
    last: Chain | None = None  # the latest that is no aside
    mode: Mode = ""  # what the clause before was, if it was no claim

    @property
    def started(self) -> bool:
        """Whether this row has had mathematics yet."""
        return bool(self.last and self.last.rows[-1] is self.row)

    @property
    def has_tight_cells(self) -> bool:
        return "alignat" in self.formula.latex

    def column(self, tokens: Tokens) -> int:
        """How many `&` of the row stand before their first relation."""
        place = next((tokens[at].start for at in outer(tokens, "RELATION")), -1)
        return sum(self.row.tokens[at].start < place for at in outer(self.row.tokens, "CELL"))


def as_condition(at: Cursor, clause: Clause) -> Mode:
    """Whether it is a condition on what follows it, on what came before it, or none."""
    if clause.first in ("", "RELATION", "ARROW") or clause.count(":", "then", "so"):
        return ""
    if is_range(clause.tokens) and not at.started and clause.next.count(":"):
        return "leading"
    opens = any(each.count(":") or (each.count("then") and each.tokens) for each in clause.rest)
    if clause.count("IF", "FORALL") and (at.mode != "remark" or clause.count("CELL")):
        is_claim = clause.count("where") and looks_like_identity(clause.tokens)
        return "" if is_claim else _announced(at, clause, opens)
    if at.mode in ("leading", "trailing") and (not clause.words or clause.count("subject to")):
        if _is_one_more(at, clause) or (at.mode == "leading" and opens):
            return at.mode
    if clause.words or at.mode == "remark" or not (at.last and relations(at.last.tokens)):
        return ""
    return "trailing" if _is_unannounced(at, at.last, clause) else ""


def _announced(at: Cursor, clause: Clause, opens: bool) -> Mode:
    claims = any(each.signs and not _is_one_more(at, each) for each in clause.rest)
    if at.last is None or at.mode == "leading":
        return "leading"
    is_next = not at.started or (opens and at.mode) or (claims and at.last.leading)
    return "leading" if is_next and (claims or opens) else "trailing"


def _is_one_more(at: Cursor, clause: Clause) -> bool:
    group = at.last.trailing[-1] if at.mode == "trailing" and at.last else at.leading
    is_alike = is_setting(clause.tokens) and any(is_setting(side.tokens) for side in group)
    is_joined = clause.count("AND") and clause.signs and clause.signs <= ORDERS
    return bool(is_range(clause.tokens) or is_names(clause.tokens) or is_alike or is_joined)


def _is_unannounced(at: Cursor, last: Chain, clause: Clause) -> bool:
    """In brackets, or after a comma, a range of a claim's own names is its condition."""
    tokens = clause.tokens
    if clause.bracketed and clause.signs:
        is_test = clause.signs <= ORDERS or (is_setting(tokens) and not clause.count("CELL"))
        return (is_test and at.started) or is_range(tokens)
    if not (at.started and is_range(tokens)) or (is_range(last.tokens) and not is_setting(tokens)):
        return False
    if clause.count("AND") or any(each.first == "ARROW" for each in clause.rest):
        return False
    is_index = tokens[0].text in set("ijklnt") & letters(last.tokens)
    if is_index and any(each.text == r"\dots" for each in tokens):
        return True
    is_list = at.formula.is_given or (outer(last.tokens, "ARROW") and not clause.is_set_off)
    return bool(letters(tokens) & letters(last.tokens)) and not is_list


def is_remark(at: Cursor, clause: Clause) -> bool:
    """Whether it is a reason, a number set by hand, or words."""
    is_apart = (clause.is_set_off and at.started) or clause.next.count("GAP", "CELL", ":")
    if is_apart and is_number(clause.tokens):
        return True
    if clause.first == "ARROW" and at.started:
        said = " ".join(word.text for each in (clause, *clause.rest) for word in each.words)
        if clause.bracketed or words.EQUALITY.search(said):
            return True
    goes_on = at.mode == "remark" and not clause.count("CELL")
    if clause.first in ("RELATION", "ARROW") and not goes_on:
        return False
    if goes_on and at.started and not clause.count("so"):
        return clause.bracketed or not (clause.count("GAP") and clause.count("AND", "SEPARATOR"))
    return _is_said_aside(at, clause) if clause.signs else _is_in_words(at, clause)


def _is_said_aside(at: Cursor, clause: Clause) -> bool:
    if clause.count("since") or (clause.bracketed and (at.started or clause.words)):
        return at.last is not None
    is_limit = is_range(clause.tokens) or is_setting(clause.tokens)
    is_beside = at.started and clause.words and not clause.count("so", "then")
    return bool(is_beside and (is_limit or clause.count("CELL")))


def _is_in_words(at: Cursor, clause: Clause) -> bool:
    if clause.words:
        is_apart = clause.count("GAP", "CELL", "SEPARATOR", "since") or clause.bracketed
        return not clause.tokens or bool(is_apart and at.last and not clause.count("so", "then"))
    is_described = clause.is_set_off and clause.next.words and not clause.next.is_set_off
    is_operand = clause.first in ("SIGN", "TIMES") or at.has_tight_cells
    is_marginal = clause.is_in_margin and not is_operand
    return bool(clause.tokens and at.started and (is_described or is_marginal))


def goes_on_below(at: Cursor, last: Chain, clause: Clause, below: Clause) -> tuple[bool, bool]:
    """Whether a row that opens with no relation ends the side above, and whether that is sure."""
    is_closed = last.trailing and last.trailing[-1][0].offset > last.tokens[-1].start
    if clause.words or clause.bracketed or is_closed:
        return False, True
    depth = sum((each.kind in OPENERS) - (each.kind in CLOSERS) for each in last.tokens)
    is_aligned = at.column(clause.tokens) > clause.count("CELL")
    if clause.first == "TIMES" or (depth > 0 and not is_aligned):
        return True, True
    places, head = outer(last.tokens, "RELATION"), last.rows[0]
    if last.rows[-1].tokens[-1].kind in ("SEPARATOR", "STOP") or (is_aligned and places):
        return False, True
    is_term, in_cell = clause.first == "SIGN", clause.count("CELL") > 0
    is_indented = clause.count("GAP") > 0 and (in_cell or head.tokens[0].kind != "GAP")
    if not places:
        return is_term or is_indented, True
    if clause.signs:
        is_listed = head.tokens[0].kind == "CELL" and last.tokens[places[0]].start < head.end
        is_right = in_cell and not is_listed
        goes_on = is_term and (is_indented or is_right or clause.tokens[0].text == "+")
        return goes_on, goes_on or not (is_indented and is_right)
    if below.first == "RELATION" and not is_term:  # it may be the first line of a new chain
        lead = [each.kind for each in clause.lead]
        is_like_head = lead == [each.kind for each in head.tokens[: len(lead)]]
        if is_like_head or not is_indented:
            return False, is_like_head
    return not relations(inside(clause.tokens) or []), is_term or is_indented
