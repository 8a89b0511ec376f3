"""TeX's pieces -> tokens of mathematics. What the reader cannot see is dropped here."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from derivations.checker.syntax import spellings as table
from derivations.checker.syntax.source import (
    Macro,
    Piece,
    check_nesting,
    pieces_of,
    take,
    take_if,
    take_option,
)
from derivations.checker.syntax.spellings import in_font, word_name, word_of
from derivations.checker.syntax.words import keyword
from derivations.checker.tree.errors import MAX_DIGITS

OPERAND_ENDS = frozenset({"NAME", "NUMBER", "CLOSE", "RBRACE", "END", "PRIME", "BANG"})
OPENERS, CLOSERS = frozenset({"OPEN", "LBRACE", "BEGIN"}), frozenset({"CLOSE", "RBRACE", "END"})
CHANCE = frozenset({"P", r"\mathbb{P}", word_name("Pr"), word_name("Prob")})
_OF_EVENTS = {r"\cap": "∩", r"\cup": "∪", r"\neg": "¬", r"\complement": "∁"}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_ASSIGNED = re.compile(r"(\\text|\\mathrm|\\rm|\\tiny)*(def\.?|定义)|\\Delta|\\triangle", re.I)
_FORMATTED = "a formatter seems to have turned _ into {}: write _ again"
_LABELLED_ARROWS = {
    r"\xlongequal": "=",
    r"\xrightarrow": r"\to",
    r"\xRightarrow": r"\implies",
    r"\xLeftrightarrow": r"\iff",
}


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one is slow to make
class Token:
    """A token of kind BAD holds the reason why it cannot be read."""

    kind: str
    text: str
    start: int
    end: int
    spaced: bool = False  # a space that the reader can see stands before it
    note: tuple[Token, ...] = field(default=(), compare=False)  # over it, or under its brace
    is_turned: bool = field(default=False, compare=False)  # it is the = of =:


def tokens_of(latex: str, macros: dict[str, Macro], words: Collection[str] = ()) -> list[Token]:
    """`words` are the page's own names of several letters, such as MSE."""
    return _with_events(_Tokenizer(latex, words).sequence(pieces_of(latex, macros)))


def _with_events(tokens: list[Token]) -> list[Token]:
    """Signs of sets are read only inside a probability, and a blank only before a bar."""
    signs = {each: sign for sign, character in _OF_EVENTS.items() for each in (sign, character)}
    inside = [False]
    for at, token in enumerate(tokens):
        if token.kind in OPENERS:
            inside.append(inside[-1] or (at > 0 and tokens[at - 1].text in CHANCE))
        elif token.kind in CLOSERS and inside[1:]:
            inside.pop()
        elif token.text == r"\cdot" and at and tokens[at - 1].text == "(":
            if [each.text for each in tokens[at + 1 : at + 2]] in (["|"], [r"\mid"]):
                tokens[at] = replace(token, kind="NAME")
        elif token.kind == "BAD" and inside[-1] and (sign := signs.get(token.text.split()[0])):
            tokens[at] = replace(token, kind="NAME", text=sign)
    return tokens


def top_level(tokens: Sequence[Token]) -> list[int]:
    """The places of the tokens that stand outside all brackets, outermost brackets included."""
    depth, places = 0, []
    for place, token in enumerate(tokens):
        depth -= depth > 0 and token.kind in CLOSERS
        if depth == 0:
            places.append(place)
        depth += token.kind in OPENERS
    return places


def _token(kind: str, text: str, first: Piece | Token, last: Piece | Token | None = None) -> Token:
    return Token(kind, text, first.start, max(first.end, (last or first).end))


class _Tokenizer:
    def __init__(self, latex: str, words: Collection[str]) -> None:
        self.latex = latex
        self.words = sorted({*table.BARE_WORDS, *words}, key=lambda word: (-len(word), word))
        self.depth = 0

    def sequence(self, pieces: Sequence[Piece]) -> list[Token]:
        for place, piece in enumerate(pieces):
            if piece.text in _INFIX:
                above, below = tuple(pieces[:place]), tuple(pieces[place + 1 :])
                pieces = [
                    Piece(_INFIX[piece.text], pieces[0].start, piece.end),
                    Piece("{", pieces[0].start, piece.start, above),
                    Piece("{", piece.end, pieces[-1].end, below),
                ]
                break
        queue, tokens, spaced = deque(pieces), list[Token](), False
        spanned = []
        while queue:
            first, count = queue[0].text, len(tokens)
            if run := self._number(queue, tokens) or self._word(queue):
                tokens.append(run)
            elif first == "{" or first in table.WRAPPERS:
                tokens += self._unbraced(tokens[-1:], self._item(queue), queue)
            else:
                tokens += self._item(queue)
            if spaced and tokens[count:]:
                tokens[count] = replace(tokens[count], spaced=True)
            spaced = first in table.SPACES or (spaced and not tokens[count:])
            spanned += [(count, len(tokens))] * (first in table.SPANNING)
        for start, end in spanned:
            if _seems_bracketed(tokens[:start][-1:], tokens[start:end], tokens[end : end + 1]):
                advice = "a brace or a box is no bracket: put brackets around this sum"
                tokens[start] = _token("BAD", advice, tokens[start])
        return tokens

    def _unbraced(self, before: list[Token], inner: list[Token], rest: deque[Piece]) -> list[Token]:
        """Braces are invisible, so they group nothing. Where they seem meant to, say so."""
        signs = [place for place in top_level(inner) if inner[place].kind == "SIGN"]
        after_function = bool(before and word_of(before[0].text))
        if signs == [0] and after_function:
            return [_token("OPEN", "(", inner[0]), *inner, _token("CLOSE", ")", inner[-1])]
        if any(signs) and (after_function or (rest and rest[0].text == "^")):
            return [_token("BAD", "the reader cannot see these braces: use brackets", inner[0])]
        return inner

    def _number(self, queue: deque[Piece], before: Sequence[Token] = ()) -> Token | None:
        def digit(place: int) -> bool:
            return place < len(queue) and queue[place].text in set("0123456789")

        if digit(0) and re.match(r"[\d.]+e-?\d", self.latex[queue[0].start :][:12]):
            return _token("BAD", r"write a power of ten as 10^{-3}", queue.popleft())
        run: list[Piece] = []
        while queue:
            grouping = bool(run) and run[0].text != "0" and queue[0].plain in (",", r"\,")
            if grouping and queue[0].text == ",":  # 1,000 is a number, and (1,100) an interval
                tail = re.match(r",\d{3}(?!\d)", self.latex[queue[0].start :][:5])
                listing = sum((t.kind == "OPEN") - (t.kind == "CLOSE") for t in before) > 0
                grouping = bool(tail and (not listing or tail.group()[1] == "0"))
            if grouping and digit(1) and digit(2) and digit(3):
                queue.popleft()
            elif digit(0) or (
                queue[0].text == "." and digit(1) and all(p.text != "." for p in run)
            ):
                run.append(queue.popleft())
            else:
                break
        if len(run) > MAX_DIGITS:
            return _token("BAD", f"a number may have at most {MAX_DIGITS} digits", run[0])
        return _token("NUMBER", "".join(p.text for p in run), run[0], run[-1]) if run else None

    def _word(self, queue: deque[Piece]) -> Token | None:
        first = queue[0]
        if first.text == "s" and "".join(piece.text for piece in islice(queue, 3)) == "s.t":
            *_, last = (queue.popleft() for _ in "s.t")
            return _token("PROSE", "subject to", first, last)
        if first.text.isalpha() and not first.text.isascii():
            run = []
            while queue and queue[0].text.isalpha() and not queue[0].text.isascii():
                run.append(queue.popleft())
            text = "".join(piece.text for piece in run)
            return _token(*keyword(text) or ("PROSE", text), first, run[-1])
        for word in self.words if first.text.isalpha() else ():
            if self.latex.startswith(word, first.start) and len(queue) >= len(word):
                *_, last = (queue.popleft() for _ in word)
                return _token("NAME", word_name(word), first, last)
        return None

    def _item(self, queue: deque[Piece]) -> list[Token]:
        """The tokens of the next piece, and of the arguments that it takes."""
        piece = queue.popleft()
        self.depth += 1
        check_nesting(self.depth // 2, piece.start)
        tokens = self._command(piece, queue)
        self.depth -= 1
        return tokens

    def _argument(self, queue: deque[Piece], command: Piece) -> list[Token]:
        queue.appendleft(first := take(queue, command))
        inner = self._item(queue)
        end = max(first.end, inner[-1].end) if inner else first.end
        return [_token("LBRACE", "{", first), *inner, Token("RBRACE", "}", end - 1, end)]

    def _command(self, piece: Piece, queue: deque[Piece]) -> list[Token]:
        text = piece.text
        if text == "{":
            return self.sequence(piece.inner)
        if text in (r"\iint", r"\iiint"):
            return [_token("NAME", r"\int", piece)] * text.count("i")
        if text in table.INVISIBLE:
            return []
        if text in table.DROP_ARGUMENT:
            take(queue, piece)
            return []
        if text in table.WRAPPERS:
            take_option(queue, piece)
            inner = self._argument(queue, piece)[1:-1]
            if text.endswith("brace") and (take_if(queue, "_") or take_if(queue, "^")):
                value = self._argument(queue, piece)[1:-1]
                if inner and value and value[0].kind == "RELATION":
                    inner[0] = replace(inner[0], note=(*inner, *value))
            return inner
        if text in _LABELLED_ARROWS:
            take_option(queue, piece)
            over = take(queue, piece)
            queue.extendleft([replace(over, text=_LABELLED_ARROWS[text], inner=()), over])
        if text in table.STACKED or text in _LABELLED_ARROWS:
            return self._stacked(piece, queue)
        if text in ("^", "_"):
            return _script(piece, self._argument(queue, piece))
        if text in (r"\frac", r"\binom"):
            head = _token(text[1:].upper(), text, piece)
            return [head, *self._argument(queue, piece), *self._argument(queue, piece)]
        if text == r"\sqrt":
            option = take_option(queue, piece)
            degree = self._argument(deque([option or replace(piece, text="2")]), piece)
            if self.latex[piece.start] == "√" and queue and (digits := self._number(queue)):
                radicand = tuple(Piece(each, digits.start, digits.end) for each in digits.text)
                queue.appendleft(Piece("{", digits.start, digits.end, radicand))
            return [_token("ROOT", text, piece), *degree, *self._argument(queue, piece)]
        return self._lettering(piece, queue)

    def _lettering(self, piece: Piece, queue: deque[Piece]) -> list[Token]:
        text = piece.text
        if text in table.FONT_SWITCHES:
            rest = Piece("{", piece.end, queue[-1].end if queue else piece.end, tuple(queue))
            queue.clear()
            return self._styled(replace(piece, text=table.FONT_SWITCHES[text]), deque([rest]))
        if text in table.FONTS or text in table.ACCENTS:
            return self._styled(piece, queue)
        if text == r"\text":
            return self._text(piece, take(queue, piece))
        if text in (r"\left", r"\right"):
            return _delimiter(piece, take(queue, piece))
        if text in (r"\begin", r"\end"):
            return _environment(piece, queue)
        if text in (r"\label", r"\tag", r"\eqref", r"\ref"):
            take_if(queue, "*")
            argument = take(queue, piece)
            kind = "PROSE" if text.endswith("ref") else text[1:].upper()
            return [_token(kind, self._verbatim(argument).strip(), piece, argument)]
        if text == r"\\" and re.match(r"\[-?[\d.]+\s*[a-z]{2}\]", self.latex[piece.end :]):
            take_option(queue, piece)
        if text in (r"\not", ":") and take_if(queue, "="):
            return [_token("RELATION", ":=" if text == ":" else r"\ne", piece)]
        if text in table.NAMES_ITS_LEFT or (text == "=" and take_if(queue, ":")):
            return [replace(_token("RELATION", "=", piece), is_turned=True)]
        if text == "*" and re.match(r"[\w})]\*\{", self.latex[piece.start - 1 : piece.end + 1]):
            return [_token("BAD", _FORMATTED.format("*"), piece)]
        return [_single(piece)]

    def _verbatim(self, argument: Piece) -> str:
        source = self.latex[argument.start : argument.end]
        return source[1:-1] if source.startswith("{") else argument.plain

    def _stacked(self, piece: Piece, queue: deque[Piece]) -> list[Token]:
        note = queue[0].plain if queue else ""
        script, base = self._argument(queue, piece), self._argument(queue, piece)[1:-1]
        if [token.kind for token in base] not in (["RELATION"], ["ARROW"]):
            mark = replace(piece, text="_" if piece.text == r"\underset" else "^")
            return [*(replace(t, start=piece.start) for t in base), *_script(mark, script)]
        text = ":=" if base[0].text == "=" and _ASSIGNED.fullmatch(note) else base[0].text
        end = min(base[0].end + 1, len(self.latex)) if piece.text in table.STACKED else base[0].end
        return [Token(base[0].kind, text, piece.start, end, note=tuple(script[1:-1]))]

    def _styled(self, piece: Piece, queue: deque[Piece]) -> list[Token]:
        take_if(queue, "*")
        plain = re.sub(r"\\[,;! ]", "", queue[0].plain) if queue else ""
        upright = piece.text == r"\mathrm" or (piece.text == r"\mathbf" and len(plain) > 3)
        if upright and re.fullmatch(r"(?!d[a-z]$)[A-Za-z]{2,}", plain):
            kind, text = keyword(plain) or ("NAME", word_name(plain))
            return [_token(kind, text, piece, queue.popleft())]
        _, *inner, closer = self._argument(queue, piece)
        letters = [token for token in inner if token.kind in ("NAME", "NUMBER")]
        if piece.text == r"\underline" and any(each.kind == "RELATION" for each in inner):
            return inner
        if piece.text in table.ACCENTS:
            outer = [inner[place].kind for place in top_level(inner)]
            if outer[:1] != ["NAME"] or {*outer[1:]} - {"SUB", "SUP", "LBRACE", "RBRACE", "PRIME"}:
                return [_token("BAD", f"{piece.text} can stand only on one name", piece, closer)]
            styled = [replace(inner[0], text=f"{piece.text}{{{inner[0].text}}}"), *inner[1:]]
        elif len(inner) == 1 and letters and piece.text != r"\mathrm" and inner[0].text != "0":
            styled = [replace(inner[0], kind="NAME", text=in_font(piece.text, inner[0].text))]
        else:
            styled, depth = [], 0
            for token in inner:  # the indices of a bold name are the usual ones
                depth += (token.kind == "LBRACE") - (token.kind == "RBRACE")
                is_letter = token.kind == "NAME" and depth == 0
                styled.append(
                    replace(token, text=in_font(piece.text, token.text)) if is_letter else token
                )
        if styled:
            styled[0] = replace(styled[0], start=piece.start)
            styled[-1] = replace(styled[-1], end=closer.end)
        return styled

    def _text(self, piece: Piece, argument: Piece) -> list[Token]:
        """Words, and the mathematics that stands between dollars among them."""
        words = self._verbatim(argument).strip()
        dollars = [at for at, each in enumerate(argument.inner) if each.text == "$"]
        if len(dollars) < 2:
            return _words(words, piece, argument)
        tokens, start = [], argument.start + 1
        for first, last in zip(dollars[::2], dollars[1::2], strict=False):
            opener = argument.inner[first]
            tokens += _words(self.latex[start : opener.start], replace(opener, start=start))
            tokens += self.sequence(argument.inner[first + 1 : last])
            start = argument.inner[last].end
        tokens += _words(self.latex[start : argument.end - 1], replace(argument, start=start))
        tokens[:1] = [replace(each, start=piece.start) for each in tokens[:1]]
        return [*tokens[:-1], *(replace(each, end=argument.end) for each in tokens[-1:])]


def _words(words: str, first: Piece, last: Piece | None = None) -> list[Token]:
    words = words.strip()
    if known := keyword(words):
        return [_token(*known, first, last)]
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", words):
        return [_token("NAME", word_name(words) if words[1:] else words, first, last)]
    if words in (",", "，", ";", "；"):
        return [_token("SEPARATOR", ",", first, last)]
    kind = "RELATION" if words in ("=", "<", ">") else "PROSE"
    return [_token(kind, words, first, last)] if words else []


def _seems_bracketed(before: list[Token], inner: list[Token], after: list[Token]) -> bool:
    """Whether it is a sum that would mean something else in brackets."""
    kinds = [inner[place].kind for place in top_level(inner)]
    return (
        "SIGN" in kinds[1:]
        and "RELATION" not in kinds
        and (
            any(t.kind in OPERAND_ENDS or t.kind == "TIMES" or t.text == "-" for t in before)
            or any(t.kind in ("TIMES", "NAME", "NUMBER", "OPEN", "FRAC", "ROOT") for t in after)
        )
    )


def _single(piece: Piece) -> Token:
    text = piece.text
    if text in (r"\therefore", r"\because", "∴", "∵"):
        return _token("PROSE", "so" if text in (r"\therefore", "∴") else "since", piece)
    if text == r"\_":
        return _token("BAD", _FORMATTED.format(text), piece)
    if text in table.TOKEN_KINDS:
        return _token(table.TOKEN_KINDS[text], text, piece)
    if text in table.FUNCTION_COMMANDS:
        return _token("NAME", word_name(text[1:]), piece)
    if text.isascii() and text.isalnum():
        return _token("NUMBER" if text.isdigit() else "NAME", text, piece)
    if text in table.NUMBER_SETS:
        return _token("NAME", table.NUMBER_SETS[text], piece)
    if text.isalpha():
        return _token("PROSE", text, piece)
    return _token("BAD", f"{text} is not notation that the checker reads", piece)


def _script(mark: Piece, argument: list[Token]) -> list[Token]:
    opener, *inner, closer = argument
    if mark.text == "^" and inner and all(token.kind == "PRIME" for token in inner):
        return [replace(token, end=closer.end) for token in inner]
    if (sign := "".join(token.text for token in inner)) in ("++", ">0", r"\ge0"):
        inner = [_token("NAME", sign, inner[0], inner[-1])]
    for place, token in enumerate(inner):
        alone = all(
            argument[near].text in ("{", "}", ",") for near in (place, place + 2)
        )  # as in x^*, 0^+ and X_{i,:}
        if (
            alone
            and token.text in (":", r"\cdot")
            or (token.text == "*" and mark.text == "_" and len(inner) == 3 and alone)
        ):
            inner[place] = replace(token, kind="NAME", text=":")
        elif token.text == "*" and place == 0 or alone and token.text in ("+", "-", r"\circ"):
            inner[place] = replace(token, kind="NAME")
        elif token.kind == "PROSE" and token.text != "subject to":
            inner[place] = replace(token, kind="NAME", text=word_name(token.text))
    return [_token("SUP" if mark.text == "^" else "SUB", mark.text, mark), opener, *inner, closer]


def _delimiter(side: Piece, bracket: Piece) -> list[Token]:
    opens = side.text == r"\left"
    shapes = {"|": "vert", r"\mid": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}
    text = f"\\{side.text[1]}{shapes[bracket.text]}" if bracket.text in shapes else bracket.text
    if text == ".":
        return [_token("BLANK", "left" if opens else "right", side, bracket)]
    return [_single(Piece(text, side.start, bracket.end))]


def _environment(piece: Piece, queue: deque[Piece]) -> list[Token]:
    argument = take(queue, piece)
    name, begins = argument.plain.rstrip("*"), piece.text == r"\begin"
    if (
        begins
        and name in table.LAYOUTS
        and re.match(r"\[[tbc]\]", "".join(p.text for p in islice(queue, 3)))
    ):
        argument = take_option(queue, piece) or argument
    if begins and name in ("array", "alignat", "alignedat"):
        argument = take(queue, piece)
    if name not in table.LAYOUTS and name not in table.GRIDS:
        return [_token("BAD", f"the environment {name} is not one that the checker reads", piece)]
    return [_token("BEGIN" if begins else "END", name, piece, argument)]
