"""Tokens that spell a name which no page declared: a word, a macro, an index with primes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from string import ascii_lowercase

from derivations.checker.infer.terms import PRIME
from derivations.checker.syntax.chains import Side
from derivations.checker.syntax.spellings import ACCENTS, GREEK, in_font, word_name, word_of
from derivations.checker.syntax.tokens import OPERAND_ENDS, Token

_USUAL_WORDS = ("constant", "const", "trace", "sgn", "sign", "cov", "var")
_SPOKEN = re.compile(r"(?=.*[aeiou])(?!.*d.$)[A-Za-z][a-z]{3,}")
_DRAWN = re.compile(r"\\(?:(?P<board>[EPVR])(?P=board)?|(?:b[fm]?|v|m)(?P<bold>\w+)|(?P<lone>\w))")


def words_of(sides: Iterable[Side]) -> frozenset[str]:
    """The runs that can be spoken, as dist can, or whose letters never stand alone, as in RSS."""
    runs = {_text(run) for side in sides for run in _runs(side.tokens) if _is_letter(run[0])}
    loose = {"d", *(letter for run in runs if len(run) < 3 for letter in run)}

    def is_word(run: str) -> bool:
        own = [letter for letter in run if letter not in loose]
        is_shuffled = any(other != run and set(other) == set(run) for other in runs)
        is_spoken = _SPOKEN.fullmatch(run) and run not in ascii_lowercase
        is_apart = len(own) > 1 and (run.isupper() or len(set(own)) > 1)
        return bool(is_spoken or is_apart) and not is_shuffled

    return frozenset(filter(is_word, runs))


def respelled(side: Side, words: Collection[str]) -> Side:
    tokens = [
        _word(_text(run), run) if run[1:] and _text(run) in words else token
        for run in _runs(_with_usual_words(side.tokens))
        for token in (run[:1] if _text(run) in words else run)
    ]
    done: list[Token] = []
    for at, (token, is_below) in enumerate(zip(tokens, _below(tokens), strict=True)):
        last, after = done[-1] if done else None, next(iter(tokens[at + 1 :]), None)
        follows = last is not None and last.kind in OPERAND_ENDS
        if last and token.kind == "PRIME" and last.text.rstrip(PRIME) in (*"ijkl",):
            if not (after and after.text == "("):
                done[-1] = replace(last, text=last.text + PRIME, end=token.end)
                continue
        if last and token.kind == last.kind == "STOP":
            done[-1] = replace(last, kind="NAME", text=r"\dots", end=token.end)
        elif token.text == r"\cdot" and is_below and not (follows and _is_operand(after)):
            done.append(replace(token, kind="NAME", text=r"\bullet"))
        elif token.kind == "BAD":
            written = side.formula.latex[token.start : token.end]
            is_call = after is not None and after.text in ("(", "[")
            done.append(_accented(token, written) or _macro(token, is_call, follows) or token)
        elif not (last and _is_alignment(side, last, token)):
            done.append(token)
    return replace(side, tokens=tuple(_without_note(done)))


def _is_letter(token: Token) -> bool:
    return token.kind == "NAME" and len(token.text) == 1 and token.text.isalpha()


def _is_operand(token: Token | None) -> bool:
    return token is not None and token.kind not in ("RBRACE", "TIMES", "SEPARATOR")


def _text(run: Sequence[Token]) -> str:
    return "".join(word_of(each.text) or each.text for each in run)


def _word(text: str, run: Sequence[Token]) -> Token:
    return replace(run[0], text=word_name(text), end=run[-1].end)


def _below(tokens: Sequence[Token]) -> Iterator[bool]:
    """For each token, whether it stands in a subscript."""
    inside = [False]
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.kind == "LBRACE":
            inside.append(inside[-1] or (before is not None and before.kind == "SUB"))
        elif token.kind == "RBRACE" and inside[1:]:
            inside.pop()
        yield inside[-1]


def _runs(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Letters that touch, outside subscripts. Any other token is a run of its own."""
    touches = (
        bool(a and _is_letter(a) and _is_letter(b) and a.end == b.start and not is_below)
        for a, b, is_below in zip([None, *tokens], tokens, _below(tokens), strict=False)
    )
    numbers = accumulate(not each for each in touches)
    for _, run in groupby(zip(numbers, tokens, strict=True), lambda pair: pair[0]):
        yield [token for _, token in run]


def _with_usual_words(tokens: Sequence[Token]) -> list[Token]:
    done, rest = [], list(tokens)
    while rest:
        runs = (rest[:count] for count in range(min(len(rest), 8), 1, -1) if rest[0].kind == "NAME")
        run = next((each for each in runs if _text(each).lower() in _USUAL_WORDS), rest[:1])
        done.append(_word(_text(run), run) if run[1:] else run[0])
        del rest[: len(run)]
    return done


def _macro(token: Token, is_call: bool, follows: bool) -> Token | None:
    r"""One from a preamble that was not read. What may be a sign, as \otimes is, stays unread."""
    command = token.text.split()[0]
    if not re.fullmatch(r"\\[A-Za-z]+", command) or command in ACCENTS:
        return None
    drawn = found.groupdict() if (found := _DRAWN.fullmatch(command)) else {}
    bold = drawn.get("bold") or ""
    if drawn.get("board"):
        text = in_font(r"\mathbb", drawn["board"])
    elif len(bold) == 1 or f"\\{bold}" in GREEK:
        text = in_font(r"\mathbf", "\\" * (len(bold) > 1) + bold)
    elif drawn.get("lone"):
        text = in_font(r"\mathsf", drawn["lone"])
    elif is_call and (command[1].isupper() or command[1:] in _USUAL_WORDS or not follows):
        text = word_name(command[1:])
    else:
        return None
    return replace(token, kind="NAME", text=text)


def _accented(token: Token, written: str) -> Token | None:
    r"""\vec{0} is a number, and \overline{xy} one name."""
    accent = token.text.split()[0]
    found = re.fullmatch(r"\\[a-z]+\s*\{?\s*([A-Za-z]+|0)\s*\}?", written)
    if accent not in ACCENTS or not found:
        return None
    if found[1] == "0":
        return replace(token, kind="NUMBER", text="0")
    return replace(token, kind="NAME", text=f"{accent}{{{word_name(found[1])}}}")


def _is_alignment(side: Side, last: Token, token: Token) -> bool:
    """Whether it is a comma that only stands for an `&` between two factors."""
    is_unwritten = token.kind == "SEPARATOR" and token.start == token.end
    return is_unwritten and side.formula.latex[last.end : token.start].strip() == "&"


def _without_note(tokens: list[Token]) -> list[Token]:
    """What stands under or over the sign before it, as in =_{iid}."""
    if not tokens or tokens[0].kind not in ("SUB", "SUP"):
        return tokens
    depths = list(accumulate((k.kind == "LBRACE") - (k.kind == "RBRACE") for k in tokens[1:]))
    return tokens[depths.index(0) + 2 :] if 0 in depths else tokens
