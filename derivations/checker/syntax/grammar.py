"""Tokens -> the untyped syntax tree, by the grammar in grammar.lark."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from derivations.checker.syntax.brackets import paired
from derivations.checker.syntax.tokens import Token
from derivations.checker.tree.errors import MAX_FACTORS, Unreadable

_UNKEPT = {"AND", "OR", "SUCH_THAT", "ROW", "CELL"}
_FRAMES = {"lbrace", "rbrace", "frac", "binom", "forall", "open", "close", "begin", "end"}
_LEAVES = {"RELATION": "relates", "SUB": "lbrace", "SUP": "lbrace", "ROOT": "frac"}


@dataclass  # never changed, but a frozen one is slow to make
class Syntax:
    """`kind` is a rule of the grammar, or a token's kind in lower case. Equal where it reads so."""

    kind: str
    text: str = ""  # of a token; a group's two brackets; a grid's environment
    parts: tuple[Syntax, ...] = ()
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)
    spaced: bool = field(default=False, compare=False)  # after a space that the reader can see

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.text, self.parts))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without its hash, which is another in each process."""
        return Syntax, (self.kind, self.text, self.parts, self.start, self.end, self.spaced)

    def listed(self, kind: str) -> tuple[Syntax, ...]:
        """Its parts if it is of that kind, or else itself: a product may have one factor."""
        return self.parts if self.kind == kind else (self,)

    @property
    def base(self) -> Syntax:
        return self.parts[0] if self.kind == "scripted" else self

    @property
    def scripts(self) -> tuple[Syntax, ...]:
        return self.parts[1:] if self.kind == "scripted" else ()

    @property
    def name(self) -> str:
        """The name that it is, scripts aside."""
        return base.text if (base := self.base).kind == "name" else ""

    def inside(self, *brackets: str) -> Syntax | None:
        return self.parts[0] if self.kind == "group" and self.text in brackets else None

    def script(self, kind: str) -> Syntax | None:
        for each in self.scripts:
            if each.kind == kind:
                return each.parts[0]
        return None

    def walk(self) -> Iterator[Syntax]:
        pending = [self]
        while pending:
            yield (each := pending.pop())
            pending += each.parts[::-1]

    def letters(self) -> Iterator[str]:
        return (each.text for each in self.walk() if each.kind == "name")

    def mentions(self, name: str) -> bool:
        return name in self.letters()

    def __str__(self) -> str:
        """LaTeX, in one spelling."""
        parts = [str(part) for part in self.parts]
        match self.kind:
            case "group":
                opener, closer = self.text.split()
                opener, closer = (r"\left.", r"\right.") if opener == "." else (opener, closer)
                return f"{opener}{' ' * opener[-1].isalpha()}{parts[0]}{closer}"
            case "sub" | "sup":
                braced = parts[0] if len(parts[0]) == 1 else f"{{{parts[0]}}}"
                return ("_" if self.kind == "sub" else "^") + braced
            case "fraction" | "binomial":
                command = "frac" if self.kind == "fraction" else "binom"
                return rf"\{command}{{{parts[0]}}}{{{parts[1]}}}"
            case "root":
                return rf"\sqrt{'' if parts[0] == '2' else f'[{parts[0]}]'}{{{parts[1]}}}"
            case "grid":
                return rf"\begin{{{self.text}}} " + r" \\ ".join(parts) + rf" \end{{{self.text}}}"
            case "quantified":
                return rf"\forall {parts[0]} : {parts[1]}"
        joint = {"scripted": "", "row": " & ", "both": r" \land ", "either": r" \lor "}
        joined = joint.get(self.kind, " ").join(parts)
        return self.text or joined.replace(" ,", ",").replace(" ;", ";").replace(" (", "(")


def joined(kind: str, parts: Sequence[Syntax]) -> Syntax:
    if len(parts) == 1:
        return parts[0]
    return Syntax(kind, "", tuple(parts), parts[0].start, parts[-1].end, parts[0].spaced)


def bracketed(inside: Syntax) -> Syntax:
    return Syntax("group", "( )", (inside,), inside.start, inside.end)


def parse(tokens: Sequence[Token], offset: int = 0) -> Syntax:
    """`offset` is where to point if there are no tokens."""
    from lark import Token as Terminal
    from lark import UnexpectedInput

    parser = _parser().parse_interactive()
    ready = paired(tokens)
    for token in ready:
        kind = "_" * (token.kind in _UNKEPT) + token.kind
        name = _LEAVES.get(kind, kind.lower())
        leaf = Syntax(name, token.text, (), token.start, token.end, token.spaced)
        try:
            parser.feed_token(Terminal(kind, leaf))
        except UnexpectedInput:
            what = f"the words “{token.text}”" if token.kind == "PROSE" else token.text
            raise Unreadable("syntax", f"{what} cannot stand here", token.start) from None
    try:
        return _unwrapped(parser.feed_token(Terminal("$END", "")))
    except UnexpectedInput:
        message = f"something is missing after {ready[-1].text}" if ready else "a side is missing"
        raise Unreadable("syntax", message, ready[-1].start if ready else offset) from None


def _unwrapped(child: Any) -> Syntax:
    return child if isinstance(child, Syntax) else child.value


def _node(rule: str, children: list[Any]) -> Any:
    if rule.startswith("_"):  # Lark splices these into their parents
        from lark import Tree

        return Tree(rule, children)
    parts = [_unwrapped(child) for child in children]
    if rule == "items" and len(parts) == 1:
        return parts[0]
    if rule in ("product", "scripted") and len(parts) > MAX_FACTORS:
        raise Unreadable("limit", f"a product may have {MAX_FACTORS} factors", parts[0].start)
    text = {"group": f"{parts[0].text} {parts[-1].text}", "grid": parts[0].text}.get(rule, "")
    kept = tuple(part for part in parts if part.kind not in _FRAMES)
    end = max(part.end for part in parts)
    return Syntax(str(rule), text, kept, parts[0].start, end, parts[0].spaced)


@cache
def _parser() -> Any:
    from lark import Lark
    from lark.lexer import Lexer

    class Fed(Lexer):
        """Tokens are fed one by one, so there is no text to cut."""

        def __init__(self, configuration: Any) -> None: ...

        def lex(self, *text: Any) -> Any:
            return iter(())

    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer=Fed, tree_class=_node)  # type: ignore[arg-type]
