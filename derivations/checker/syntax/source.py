"""Characters -> TeX's own view of them: commands and braced groups, with macros expanded."""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from dataclasses import dataclass, replace

from derivations.checker.syntax.spellings import ACCENTS, FONTS, SYNONYMS
from derivations.checker.tree.characters import COMBINING_ACCENTS
from derivations.checker.tree.errors import MAX_LENGTH, MAX_NESTING, Unreadable

_PIECE = re.compile(r"%[^\n]*|\\[A-Za-z]+|\\.|\.\.\.+|:=|<=|>=|==|(?<=\s)!=|#\d|\S", re.DOTALL)
_TYPED = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "="}
_UNICODE_FONTS = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}
_TAKE_A_GROUP = {r"\frac", r"\binom", r"\sqrt", *ACCENTS, *FONTS}
_DEFINING = {r"\newcommand", r"\def", r"\let", r"\DeclareMathOperator"}
# What is left of a command once a string escape, such as the \t of \theta, has eaten its start.
_EATEN = re.compile(
    r"[\a\b\f\v](?=[a-z])|\t(?=(?:heta|imes|ext[a-z]*|op|au|anh?|ilde|frac|riangle[a-z]*|o)\b)"
    r"|\n(?=(?:eq|abla|otin|onumber|ight[a-z]*|angle|Vert|vert|floor|ceil|ho)(?![A-Za-z]))"
)
_ESCAPES = dict(zip("\a\b\f\v\t\n", ["a", "b", "f", "v", "t", r"n or \r"], strict=True))
_OVER_ESCAPED = {
    r"(?<!\\)\\\\(?=(?:frac|sum|prod|sqrt|partial|nabla|alpha|beta|theta|cdot|times|left|right)"
    r"(?![A-Za-z]))": "a string escape has doubled this backslash: write one",
    r"&(?:amp|lt|gt|nbsp);": "an export has left an HTML escape here: write the character itself",
}
_SOUND = re.compile(r"(?<!\\)(?:\\\\)*\\[A-Za-z]")
_UNICODE_SCRIPTS = {"<super>": "^", "<sub>": "_"}


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one is slow to make
class Piece:
    """A character, a command, or (with the text `{`) a group."""

    text: str
    start: int
    end: int
    inner: tuple[Piece, ...] = ()

    @property
    def content(self) -> tuple[Piece, ...]:
        return self.inner if self.text == "{" else (self,)

    @property
    def plain(self) -> str:
        return "".join(piece.plain for piece in self.inner) if self.text == "{" else self.text


@dataclass(frozen=True)
class Macro:
    arguments: int
    body: tuple[Piece, ...]
    is_final: bool = False  # another name for a command of TeX's own, so not expanded again


def pieces_of(latex: str, macros: dict[str, Macro]) -> tuple[Piece, ...]:
    """Macros that the formula defines are added to `macros`."""
    if len(latex) > MAX_LENGTH:
        raise Unreadable("limit", f"a formula may have at most {MAX_LENGTH} characters", 0)
    if eaten := _EATEN.search(latex):
        cause = f"a string escape has eaten the \\{_ESCAPES[eaten[0]]} of a command"
        raise Unreadable("syntax", f"{cause}: write it back, and use a raw string", eaten.end())
    for pattern, cause in _OVER_ESCAPED.items():
        # Beside a command with one backslash, two of them are a line break.
        if (found := re.search(pattern, latex)) and (
            found[0][0] == "&" or not _SOUND.search(latex)
        ):
            raise Unreadable("syntax", cause, found.start())
    return _Expander(macros).expand(_grouped(_scan(latex)), 0)


def _scan(latex: str) -> list[Piece]:
    pieces: list[Piece] = []
    script = ""
    for match in _PIECE.finditer(latex):
        text, (start, end) = match.group(), match.span()
        if text[0] == "%" or unicodedata.category(text[0]) == "Cf":
            continue
        before, script = script, ""
        if text.isascii() or text in SYNONYMS or len(text) > 1:
            texts = [r"\dots" if text.startswith("...") else _TYPED.get(text, text)]
        elif text in COMBINING_ACCENTS and pieces and pieces[-1].text not in "{}":
            texts = [COMBINING_ACCENTS[text], pieces.pop().text]
        else:
            script = _UNICODE_SCRIPTS.get(unicodedata.decomposition(text).split(" ")[0], "")
            texts = _unicode_as_latex(text)
            if script and script == before:  # x⁻¹ has one exponent
                pieces.pop()
                texts = [*texts, "}"]
            elif script:
                texts = [script, "{", *texts, "}"]
        spelled = (each if each[0] == "\\" else SYNONYMS.get(each, each) for each in texts)
        pieces += [Piece(each, start, end) for each in spelled]
    return pieces


def _unicode_as_latex(character: str) -> list[str]:
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if marks and marks[0] == "⁄":
        return [r"\frac", base, "{", *marks[1:], "}"]
    if not all(mark in COMBINING_ACCENTS for mark in marks):
        return [character]
    words = unicodedata.name(character, "").split()
    fonts = [font for word, font in _UNICODE_FONTS.items() if word in words]
    letter = "\\" + base if base in "{}" else base
    return [*(COMBINING_ACCENTS[mark] for mark in marks), *fonts[:1], letter]


def _grouped(pieces: list[Piece]) -> tuple[Piece, ...]:
    levels: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.text == "}":
            if len(levels) == 1:
                raise Unreadable("syntax", "this } closes nothing", piece.start)
            opener, *inner = levels.pop()
            levels[-1].append(Piece("{", opener.start, piece.end, tuple(inner)))
        elif piece.text == "{":
            levels.append([piece])
            check_nesting(len(levels) - 1, piece.start)
        else:
            levels[-1].append(piece)
    if len(levels) > 1:
        raise Unreadable("syntax", "this { is never closed", levels[-1][0].start)
    return tuple(levels[0])


def check_nesting(depth: int, offset: int) -> None:
    if depth > MAX_NESTING:
        raise Unreadable("limit", f"a formula may nest at most {MAX_NESTING} deep", offset)


def take(queue: deque[Piece], command: Piece) -> Piece:
    if not queue:
        raise Unreadable("syntax", f"{command.text} lacks an argument", command.start)
    return queue.popleft()


def take_if(queue: deque[Piece], text: str) -> bool:
    return bool(queue and queue[0].text == text and queue.popleft())


def take_option(queue: deque[Piece], command: Piece) -> Piece | None:
    """An argument in square brackets, if one comes next."""
    if not take_if(queue, "["):
        return None
    inner = []
    while (piece := take(queue, command)).text != "]":
        inner.append(piece)
    return Piece("{", command.end, piece.end, tuple(inner))


class _Expander:
    def __init__(self, macros: dict[str, Macro]) -> None:
        self.macros = macros
        self.budget = 2 * MAX_LENGTH

    def expand(self, pieces: tuple[Piece, ...], depth: int) -> tuple[Piece, ...]:
        queue, done = deque(pieces), []
        while queue:
            piece = queue.popleft()
            self._spend(piece, depth)
            if piece.text == "{":
                done.append(replace(piece, inner=self.expand(piece.inner, depth + 1)))
            elif SYNONYMS.get(piece.text, piece.text) in _DEFINING:
                self._define(piece, queue)
            elif (macro := self.macros.get(piece.text)) and macro.is_final:
                done.append(replace(piece, text=SYNONYMS.get(own := macro.body[0].text, own)))
            elif macro:
                arguments = [take(queue, piece) for _ in range(macro.arguments)]
                use = replace(piece, end=arguments[-1].end) if arguments else piece
                body = self._filled(macro.body, use, arguments)
                is_argument = any(each.text in _TAKE_A_GROUP for each in done[-1:]) or any(
                    each.text == r"\frac" for each in done[-2:-1]
                )
                queue.extendleft(
                    [Piece("{", use.start, use.end, body)] if is_argument else body[::-1]
                )
            else:
                usual = SYNONYMS.get(piece.text)
                done.append(piece if usual is None else replace(piece, text=usual))
        return tuple(done)

    def _spend(self, piece: Piece, depth: int, waiting: int = 0) -> None:
        """`waiting` pieces are still to be paid for."""
        check_nesting(depth, piece.start)
        self.budget -= 1
        if self.budget < waiting:
            raise Unreadable("limit", "a macro calls itself, or grows too long", piece.start)

    def _define(self, command: Piece, queue: deque[Piece]) -> None:
        take_if(queue, "*")
        name = take(queue, command).plain
        take_if(queue, "=")
        option = take_option(queue, command)
        count = option.plain if option else "0"
        while command.text == r"\def" and queue and queue[0].text.startswith("#"):
            count = queue.popleft().text[1:]
        body = take(queue, command)
        if not re.fullmatch(r"\\[A-Za-z]+ [0-9]", f"{name} {count}") or body.text == "[":
            self.macros[name] = Macro(0, (replace(command, text=f"the macro {name}"),))
            raise Unreadable("syntax", "this macro definition cannot be read", command.start)
        if command.text == r"\let":  # the meaning that it has now, whatever is redefined later
            self.macros[name] = self.macros.get(body.text) or Macro(0, (body,), is_final=True)
        elif command.text == r"\DeclareMathOperator":
            self.macros[name] = Macro(0, (replace(command, text=r"\mathrm"), body))
        else:
            self.macros[name] = Macro(int(count), body.content)

    def _filled(
        self, body: tuple[Piece, ...], use: Piece, arguments: list[Piece]
    ) -> tuple[Piece, ...]:
        """The body with its arguments, placed where the macro is used."""
        slots = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        filled: list[Piece] = []
        for piece in body:
            self._spend(use, 0, len(filled))
            inner = self._filled(piece.inner, use, arguments)
            slot = slots.get(piece.text)
            filled += slot.content if slot else [Piece(piece.text, use.start, use.end, inner)]
        return tuple(filled)
