"""From Markdown's tokens to formulas, each with its place and the blocks around it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from markdown_it.token import Token

from derivations.checker import limits
from derivations.checker.pages.delimiters import Span
from derivations.checker.pages.model import Block, Flaw, Formula, Position
from derivations.checker.pages.rules import parser

Locate = Callable[[int], Position]

BLOCK_KINDS = ("given", "suppose", "pitfall", "theorem")
MATH_FENCES = ("math", "{math}")


def line_offsets(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]


def locator(text: str) -> Locate:
    starts = line_offsets(text)

    def locate(offset: int) -> Position:
        line = bisect_right(starts, offset)
        return Position(line, offset - starts[line - 1] + 1)

    return locate


@dataclass
class Collector:
    """Gathers the formulas of one file, from one text or from each cell in turn."""

    escaped: bool = False  # the file spells some characters with several
    formulas: list[Formula] = field(default_factory=list)
    flaws: list[Flaw] = field(default_factory=list)
    _blocks: list[Block] = field(default_factory=list)
    _lead_in: str = ""
    _after_formula: bool = False

    def add(self, text: str, locate: Locate) -> None:
        """`text` has Unix line ends; `locate` gives the place of an offset into it."""
        lines = line_offsets(text)
        for token in parser().parse(text):
            if token.level >= limits.BLOCK_DEPTH - 1 and token.nesting > 0:
                start = lines[token.map[0]] if token.map else token.meta["start"]
                message = f"blocks are nested more than {limits.BLOCK_DEPTH} deep"
                self.flaws.append(Flaw(message, locate(start)))
            if token.type == "prose":
                self._prose(token.content, _within(token.content, token.meta["starts"], locate))
            elif token.type == "inline":  # a heading
                self._prose(token.content, _by_suffix(token, 0, text, lines, locate))
                self._after_formula = False
            elif token.type == "fence" and token.info.strip().lower() in MATH_FENCES:
                size, self._lead_in = len(token.content), ""
                place = _by_suffix(token, 1, text, lines, locate)
                self._formula(token.content, Span(0, size, size, True), place)
            else:
                self._other(token, locate)

    def _prose(self, text: str, locate: Locate) -> None:
        self._lead_in = ""
        for token in parser().inline.parse(text, parser(), {}, []):
            if token.type == "formula":
                self._formula(text, token.meta["span"], locate)
            elif token.type == "unclosed":
                start = token.meta["start"]
                message = f"`{token.meta['mark']}` opens a formula that is never closed"
                self.flaws.append(Flaw(message, locate(start), text[start:][:200].split("\n")[0]))
            elif token.type in ("text", "text_special", "code_inline"):
                self._lead_in += token.content
                self._after_formula &= not any(map(str.isalnum, token.content))
            elif token.type in ("softbreak", "hardbreak"):
                self._lead_in += " "
            else:
                self._other(token, locate)

    def _other(self, token: Token, locate: Locate) -> None:
        if token.type == "admonition_open":
            self._blocks.append(Block(token.info, locate(token.meta["start"])))
            if token.info in BLOCK_KINDS and token.meta.get("empty"):
                message = f"this `{token.info}` block is empty: indent its lines by four spaces"
                self.flaws.append(Flaw(message, self._blocks[-1].start))
        elif token.type == "admonition_close":
            self._blocks.pop()
        elif token.type not in ("fence", "code_block", "hr"):
            return
        self._lead_in, self._after_formula = "", False

    def _formula(self, text: str, span: Span, locate: Locate) -> None:
        padded = text[span.start : span.stop]
        latex = padded.strip()
        if not latex:
            return
        if latex.endswith("\\") and padded[len(padded.rstrip()) :].startswith(" "):
            latex += " "  # `\ ` is a space command, and its space is no padding
        start = span.start + len(padded) - len(padded.lstrip())
        each = range(start, start + len(latex) + 1) if self.escaped else ()
        self.formulas.append(
            Formula(
                latex=latex,
                display=span.display,
                line_starts=tuple(locate(start + offset) for offset in line_offsets(latex)),
                blocks=tuple(block for block in self._blocks if block.kind in BLOCK_KINDS),
                follows_formula=self._after_formula,
                lead_in=self._lead_in.strip(),
                admonitions=tuple(block.kind for block in self._blocks),
                escaped=tuple(map(locate, each)),
            )
        )
        self._lead_in, self._after_formula = "", True


def _within(content: str, starts: list[int], locate: Locate) -> Locate:
    """Places in `content`, whose lines begin at `starts` in the text that `locate` knows."""
    inner = locator(content)

    def place(offset: int) -> Position:
        position = inner(offset)
        return locate(starts[position.line - 1] + position.column - 1)

    return place


def _by_suffix(token: Token, skip: int, text: str, lines: list[int], locate: Locate) -> Locate:
    """Places in a token of CommonMark's own, which knows its lines but not its columns."""
    assert token.map
    bounds = [*lines, len(text), len(text)]
    starts = []
    for number, line in enumerate(token.content.split("\n"), token.map[0] + skip):
        number = min(number, len(lines))
        found = text.rfind(line.lstrip(), bounds[number], bounds[number + 1])
        starts.append(max(found - (len(line) - len(line.lstrip())), bounds[number]))
    return _within(token.content, starts, locate)
