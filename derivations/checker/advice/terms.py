"""A formula's tokens as a row of terms, each with its scripts. It need not parse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.checker.pages.model import Formula, Page
from derivations.checker.syntax.source import Macro
from derivations.checker.syntax.tokens import Token, tokens_of
from derivations.checker.tree.errors import Unreadable

TRANSPOSES = ("T", r"\top")


@dataclass(frozen=True)
class Script:
    tokens: tuple[Token, ...]  # without the braces
    start: int  # of its `^` or `_`
    end: int

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)


@dataclass(frozen=True)
class Term:
    token: Token
    scripts: tuple[tuple[str, Script], ...] = ()  # each with its kind: SUB or SUP

    @property
    def end(self) -> int:
        return self.scripts[-1][1].end if self.scripts else self.token.end

    def texts(self, kind: str) -> list[str]:
        return [script.text for mark, script in self.scripts if mark == kind]

    @property
    def transposed(self) -> bool:
        return any(text.endswith(TRANSPOSES) for text in self.texts("SUP"))


def rows_of(tokens: Sequence[Token]) -> Iterator[list[Term]]:
    """The row of terms that the tokens make, and then the rows inside its scripts."""
    row: list[Term] = []
    at = 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if token.kind in ("SUB", "SUP") and row and at < len(tokens):
            close = _closing_brace(tokens, at)
            script = Script(tuple(tokens[at + 1 : close]), token.start, tokens[close].end)
            row[-1] = Term(row[-1].token, (*row[-1].scripts, (token.kind, script)))
            at = close + 1
        else:
            row.append(Term(token))
    yield row
    for term in row:
        for _, script in term.scripts:
            yield from rows_of(script.tokens)


def tokenized(pages: Sequence[Page]) -> Iterator[tuple[Formula, list[Token]]]:
    """Each formula that has tokens, under the macros that the ones before it defined."""
    macros: dict[str, Macro] = {}
    for formula in (formula for page in pages for formula in page.formulas):
        try:
            yield formula, tokens_of(formula.latex, macros)
        except Unreadable:
            continue


def _closing_brace(tokens: Sequence[Token], opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].kind == "LBRACE") - (tokens[at].kind == "RBRACE")
        if depth == 0:
            return at
    return len(tokens) - 1
