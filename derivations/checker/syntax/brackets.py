"""Pairs the brackets of one side of a formula, and decides what each bar means."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.syntax.source import check_nesting
from derivations.checker.syntax.tokens import CLOSERS, OPENERS, OPERAND_ENDS, Token, top_level
from derivations.checker.tree.errors import Unreadable

_BARS = {"|": "vert", r"\|": "Vert"}
_PUNCTUATION = {"SEPARATOR", "STOP", "PROSE", "IF", "FORALL", "GAP"}


def paired(tokens: Sequence[Token]) -> list[Token]:
    """Tokens fit for the grammar. An unbalanced bracket is named at its place."""
    levels: list[list[Token]] = [[]]
    for token in _without_blanks(tokens):
        if token.kind == "BAD":
            raise Unreadable("syntax", token.text, token.start)
        if token.kind in OPENERS:
            levels.append([token])
            check_nesting(len(levels) - 1, token.start)
        elif token.kind in CLOSERS:
            if len(levels) == 1 or (token.kind == "CLOSE" and levels[-1][0].kind != "OPEN"):
                raise Unreadable("syntax", f"this {_shown(token)} closes nothing", token.start)
            opener, *inner = levels.pop()
            if (opener.kind, token.kind) not in _PAIRS:
                raise Unreadable("syntax", f"this {_shown(opener)} is never closed", opener.start)
            inner = _cells(inner) if opener.kind == "BEGIN" else _flat(inner)
            levels[-1] += [opener, *_resolved(inner), token]
        elif token.text == "subject to" and levels[1:] and levels[-1][0].text in ("{", r"\{"):
            levels[-1].append(replace(token, kind="SEPARATOR", text=":"))
        else:
            levels[-1].append(token)
    if len(levels) > 1:
        opener = levels[-1][0]
        raise Unreadable("syntax", f"this {_shown(opener)} is never closed", opener.start)
    return _resolved(_flat(levels[0]))


_PAIRS = {("OPEN", "CLOSE"), ("LBRACE", "RBRACE"), ("BEGIN", "END")}


def _shown(token: Token) -> str:
    return (
        rf"\{token.kind.lower()}{{{token.text}}}" if token.kind in ("BEGIN", "END") else token.text
    )


def as_cases(tokens: Sequence[Token]) -> list[Token]:
    """A lone brace before an array draws cases."""
    result = list(tokens)
    for place in reversed(range(len(result) - 1)):
        if result[place].text == r"\{" and result[place + 1].kind == "BEGIN":
            rest = result[place + 1 :]
            after = [rest[at].text for at in top_level(rest)[2:3]]
            if after != [r"\}"]:
                begin = replace(rest[0], text="cases", start=result[place].start)
                result[place : place + 2] = [begin]
    return result


def _without_blanks(tokens: Sequence[Token]) -> list[Token]:
    r"""`\left. f \right|_{t=0}` becomes a group and a bar; other blank delimiters only size."""
    result: list[Token | None] = list(tokens)
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if token.kind == "BLANK":
            result[place] = None
        if token.text in ("left", r"\lvert") and token.kind != "NAME":
            opened.append(place)
        elif token.text == r"\rvert":
            first = opened.pop() if opened else None
            if first is None or tokens[first].kind == "BLANK":
                result[place] = replace(token, kind="AT" if first is not None else "BAR", text="|")
                if first is not None:
                    result[first] = replace(tokens[first], kind="OPEN", text=".")
    flat = []
    for kept in filter(None, result):
        if kept.kind == "AT":
            flat += [replace(kept, kind="CLOSE", text="."), replace(kept, kind="NAME")]
        else:
            flat.append(kept)
    return flat


def _flat(tokens: list[Token]) -> list[Token]:
    outer = set(top_level(tokens))
    layout = ("CELL", "ROW", "GAP")
    return [t for place, t in enumerate(tokens) if place not in outer or t.kind not in layout]


def _cells(tokens: list[Token]) -> list[Token]:
    """Without empty cells, and without the commas and words that edge a cell."""
    outer = set(top_level(tokens))
    result: list[Token] = []
    for place, token in enumerate([*tokens, Token("ROW", "", 0, 0)]):
        starts_cell = not result or result[-1].kind in ("CELL", "ROW")
        if token.kind == "IF" and not starts_cell or token.text == "otherwise" and not starts_cell:
            while result and result[-1].kind in _PUNCTUATION:
                result.pop()
            result.append(replace(token, kind="CELL"))
            starts_cell = True
        if token.kind in ("CELL", "ROW") and (place in outer or place == len(tokens)):
            while result and result[-1].kind in _PUNCTUATION:
                result.pop()
            if token.kind == "ROW" and result and result[-1].kind == "CELL":
                result.pop()
            if result and result[-1].kind not in ("CELL", "ROW"):
                result.append(token)
        elif token.kind == "RELATION" and result and result[-1].kind == "CELL":
            result[-1] = token
        elif token.kind != "GAP" and not (starts_cell and token.kind in _PUNCTUATION):
            result.append(token)
    return result[:-1]


def _resolved(tokens: list[Token]) -> list[Token]:
    """Two bars open a norm, unless that leaves one open: `||x| - |y||` nests absolute values."""
    try:
        return _with_bars_read(tokens, nesting=False)
    except Unreadable:
        with contextlib.suppress(Unreadable):
            return _with_bars_read(tokens, nesting=True)
        raise


def _with_bars_read(tokens: list[Token], nesting: bool) -> list[Token]:
    """A bar opens, closes, means "given", or (with a subscript) "at"."""
    outer = top_level(tokens)
    bars = [place for place in outer if tokens[place].kind == "BAR"]
    result: list[Token | None] = list(tokens)
    opened: list[str] = []
    after_operand = {0: False}

    def is_doubled(number: int) -> bool:
        pair = bars[number : number + 2]
        return [tokens[at].text for at in pair] == ["|", "|"] and pair[1] == pair[0] + 1

    for number, place in enumerate(bars):
        token = tokens[place]
        if result[place] is None:
            continue
        follows = after_operand.get(place, tokens[place - 1].kind in OPERAND_ENDS)
        text, end = token.text, place + 1
        closes_one = follows and opened[-1:] == ["|"]
        opens_two = nesting and not follows and not is_doubled(number + 2)
        if is_doubled(number) and not closes_one and not opens_two:
            text, token = r"\|", replace(token, end=tokens[end].end)
            result[end], end = None, end + 1
        if follows and opened[-1:] == [text]:
            kind, text = "CLOSE", rf"\r{_BARS[opened.pop()]}"
        elif follows and end < len(tokens) and tokens[end].kind == "SUB":
            kind = "NAME"
        elif follows and bars[-1] < end:
            kind, text = "SEPARATOR", r"\mid"
        else:
            opened.append(text)
            check_nesting(len(opened), token.start)
            kind, text = "OPEN", rf"\l{_BARS[text]}"
        result[place] = replace(token, kind=kind, text=text)
        after_operand[end] = kind == "CLOSE"
    if opened:
        raise Unreadable("syntax", f"this {opened[-1]} is never closed", tokens[bars[0]].start)
    quantifying = False
    for place in outer:
        quantifying |= tokens[place].kind == "FORALL"
        if quantifying and tokens[place].text == ":":
            result[place], quantifying = replace(tokens[place], kind="SUCH_THAT"), False
    return list(filter(None, result))
