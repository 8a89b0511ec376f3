"""What a student typed -> one line of mathematics, and nothing that could speak for it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from derivations.checker.syntax.brackets import as_cases, paired
from derivations.checker.syntax.runs import outer, trimmed
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.tokens import Token, tokens_of
from derivations.checker.tree.errors import Unreadable
from derivations.practice.answers import Undecided
from derivations.practice.relations import IFF, Relation
from derivations.practice.spelling import plain

MOST_CHARACTERS = 1000

_BLANK = re.compile(r"\\placeholder(?:\[[^\]]*\])*(?:\{\s*\})?|\\square\b|□")
_JOINS = ("RELATION", "ARROW")
_ASIDES = ("PROSE", "FORALL", "ROW", "CELL", "GAP", "STOP")


@dataclass(frozen=True)
class Typed:
    line: str
    relation: str = ""  # if it was written in front
    left: str = ""  # and what was written before that


def read_typed(
    text: str, relation: Relation, macros: dict[str, Macro], commands: Collection[str]
) -> Typed:
    """Raises `Undecided` unless it is one line that can follow `relation`."""
    if len(text) > MOST_CHARACTERS:
        raise Undecided("too_long", str(MOST_CHARACTERS))
    latex = plain(text, commands)
    if _BLANK.search(latex):
        raise Undecided("blank")
    tokens = _tokens(latex, macros)
    is_statement = relation.same == IFF
    places = outer(tokens, *(("ARROW",) if is_statement else _JOINS))
    if len(places) > 1:
        raise Undecided("one_line")
    left, sign, rest = "", "", tokens
    if places:
        join, rest = tokens[places[0]], tokens[places[0] + 1 :]
        left, sign = latex[: join.start].strip("& "), join.text
    _refuse_asides(tokens, is_statement)
    if sign and sign not in relation.allowed:
        raise Undecided("relation", relation.weak)
    if not rest:
        raise Undecided("empty")
    if is_statement and not any(token.kind == "RELATION" for token in rest):
        raise Undecided("not_a_statement")
    start = tokens[places[0]].end if places else 0
    line = re.sub(r"^[\s&]+|(?:\s|\\\\|(?<![\\t])[.,;，。])+$", "", latex[start:])
    _tokens(line, macros)  # its braces may have closed on the other side of the relation
    is_compound = is_statement and outer(rest, "SEPARATOR", "AND", "OR")
    return Typed(f"({line})" if is_compound else line, sign, left)


def _tokens(latex: str, macros: dict[str, Macro]) -> list[Token]:
    own = dict(macros)
    try:
        tokens = trimmed(tokens_of(latex, own))
        if bad := next((token for token in tokens if token.kind == "BAD"), None):
            raise Undecided("syntax", detail=bad.text)
        paired(as_cases(tokens))
    except Unreadable as error:
        raise Undecided("macro" if own != macros else "syntax", detail=error.message) from None
    if own != macros:
        raise Undecided("macro")
    if not tokens:
        raise Undecided("empty")
    return tokens


def _refuse_asides(tokens: Sequence[Token], is_statement: bool) -> None:
    """Words, a condition, a label or a second row would be more than a line."""
    is_marked = any(
        each.note or each.kind in ("LABEL", "TAG") or each.text == ":=" for each in tokens
    )
    lists = () if is_statement else ("SEPARATOR", "AND", "OR")
    if is_marked or outer(tokens, *_ASIDES, *lists):
        raise Undecided("one_line")
