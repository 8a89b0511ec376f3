"""A hint: our line with blanks where it differs from the line before."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from derivations.checker.advice.terms import Script, rows_of
from derivations.checker.syntax.runs import letters
from derivations.checker.syntax.spellings import SIGNS, word_of
from derivations.checker.syntax.tokens import Token, tokens_of

BLANK = r"{\square}"
_SHORTEST_MATCH = 4  # tokens; a shorter run that two lines share is there by chance
_BY = ("d", r"\partial")


def outline(before: str, ours: str, macros: str = "") -> str:
    """Signs, brackets and operators stay. `macros` holds the definitions in force."""
    old, new = (tokens_of(macros + latex, {}) for latex in (before, ours))
    matcher = SequenceMatcher(None, [k.text for k in old], [k.text for k in new], autojunk=False)
    blocks = [each for each in matcher.get_matching_blocks() if each.size >= _SHORTEST_MATCH]
    kept = {at for _, first, size in blocks for at in range(first, first + size)}
    changed = [k.start for at, k in enumerate(new) if at not in kept and _is_operand(k)]
    spans = list(_operands(new))
    hidden = [(a, b) for a, b in spans if any(a <= at < b for at in changed)] or spans
    latex, parts, done = macros + ours, [], len(macros)
    for start, end in hidden:
        if start >= done:  # the tokens of a macro share its place
            parts += [latex[done:start], BLANK]
            done = end
    return "".join(parts) + latex[done:] if parts else BLANK


def symbols(lines: Sequence[str], macros: str = "") -> list[str]:
    """The letters that the lines are written with, for a keyboard."""
    found = letters([token for line in lines for token in tokens_of(macros + line, {})])
    return sorted(found - SIGNS)


def _is_operand(token: Token) -> bool:
    return token.kind == "NUMBER" or bool(letters([token]) - SIGNS - {*_BY})


def _is_index(mark: tuple[str, Script]) -> bool:
    return mark[0] == "SUB" or mark[1].text.startswith(("(", "["))


def _operands(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The place of each number, and of each name with its indices. An operator keeps its own."""
    row = next(rows_of(tokens))
    for before, term in zip([None, *row], row, strict=False):
        token, scripts = term.token, term.scripts
        if token.text in SIGNS or word_of(token.text) or (before and before.token.text in _BY):
            continue
        if _is_operand(token):
            indices = list(takewhile(_is_index, scripts))
            yield token.start, indices[-1][1].end if indices else token.end
            scripts = scripts[len(indices) :]
        for _, script in scripts:
            yield from _operands(script.tokens)
