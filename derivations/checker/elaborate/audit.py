"""Nothing is dropped: finds the tokens of a formula that no step and no given has taken in.

It asks nothing of how the formula was cut. It sees the tokens, and the sides that were read.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from derivations.checker.syntax.chains import Side
from derivations.checker.syntax.spellings import LAYOUTS
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, Token

_FRAME = {"CELL", "GAP", "ROW", "STOP", "SEPARATOR", "LABEL", "TAG", "BLANK", *OPENERS, *CLOSERS}
_WORDS = {"PROSE", "IF", "FORALL", "AND"}
_UNKNOWN_RELATION = re.compile(
    r"eq(?!ref|narray)|less|gtr|sim|prec|succ|su[bp]set|arrow|cong|mid|dash|models|asymp|exists"
    r"|^\\(n?[lg][et]|ni|not|=|is|lll|ggg)$|equal|than|element",
    re.IGNORECASE,
)


def leftovers(
    latex: str, tokens: Sequence[Token], read: Sequence[Side], remarks: Sequence[Side]
) -> Iterator[list[Token]]:
    """`read` went into steps and givens. `remarks` are reasons, and may hold all but a relation."""
    taken, said = (
        {
            at
            for side in sides
            for each in side.tokens
            for at in (each.start, *range(each.start, each.end))
        }
        for sides in (read, remarks)
    )
    for is_taken, group in groupby(tokens, lambda token: token.start in taken):
        run = [token for token in group if token.text not in (*LAYOUTS, "otherwise")]
        content = [token for token in run if token.kind not in _FRAME | _WORDS]
        unsaid = [token for token in content if token.start not in said]
        if not is_taken and (stated := list(_stated(latex, run, said))):
            yield [
                each for each in run if each in content or each.kind in ("OPEN", "CLOSE")
            ] or stated
        elif not is_taken and read and unsaid:
            yield unsaid


def _stated(latex: str, run: Sequence[Token], said: set[int]) -> Iterator[Token]:
    """Its relations, but for those inside a value: P(X = 1), an index's range, a case's test."""
    opened: list[bool] = []  # whether each open bracket makes a value
    in_test = False
    is_balanced = sum((t.kind in OPENERS) - (t.kind in CLOSERS) for t in run) <= 0
    for place, token in enumerate(run):
        before = run[place - 1].kind if place else "ROW"
        if token.kind in OPENERS:
            is_operand = before not in (_FRAME | _WORDS) - CLOSERS or token.text == r"\{"
            opened.append(token.kind == "LBRACE" or is_operand and is_balanced)
        elif token.kind in CLOSERS:
            del opened[-1:]
        in_test = token.kind != "ROW" and (
            in_test or token.kind in ("CELL", "IF") or token.text == ","
        )
        is_case = (
            in_test
            and before != "CELL"
            and any(each.text.endswith("cases") for each in run[:place])
        )
        source = latex[token.start : token.end]
        name = unicodedata.name(source, source) if len(source) == 1 else source
        is_unknown = token.kind == "BAD" and _UNKNOWN_RELATION.search(name)
        is_hidden = token.kind == "PROSE" and re.search(r"\w ?[=<>≤≥] ?[\w(-]", token.text)
        if (
            token.kind in ("RELATION", "ARROW")
            or (is_unknown or is_hidden)
            and token.start not in said
        ):
            if not any(opened) and not is_case:
                yield token
