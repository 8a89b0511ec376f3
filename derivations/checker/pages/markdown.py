"""From Markdown's tokens to formulas, each with its place and the blocks around it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from markdown_it.token import Token

from derivations.checker import limits
from derivations.checker.pages import fences
from derivations.checker.pages.delimiters import DISPLAY, Span, unread_mathematics
from derivations.checker.pages.model import (
    FORMULA,
    Block,
    Flaw,
    Formula,
    Heading,
    Page,
    Paragraph,
    Position,
)
from derivations.checker.pages.rules import parser

Locate = Callable[[int], Position]

BLOCK_KINDS = ("given", "suppose", "pitfall", "theorem")

_TOO_DEEP = f"blocks are nested more than {limits.BLOCK_DEPTH} deep"
# `\ ` is a command, and a control character before letters may be what is left of one.
_UNPADDED = re.compile(
    r"(?:\S|[\v\f]|\t(?=heta|imes|ext|au|an|ilde|frac))(?:.*(?:\\ |\S))?", re.DOTALL
)
# A footnote, a definition or one of Pandoc's list items: what is indented below it is prose.
_NOTE = re.compile(r"^(?:\[\^[^\]]+\]:|[:~]\s|\(?(?:[a-z#@]|[ivx]+)[.)]\s)", re.MULTILINE)
_ELEMENT = re.compile(
    r"<(/?)(?:div|p|details|section|center|figure|aside|blockquote|table|[oud]l|[A-Z][a-z]\w+)"
    r"\b(?![^>]*/>)"
)
_BOOKDOWN_LABEL = re.compile(r"\(\\#(eq:[\w/-]+)\)")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])|(?<=[。！？])(?=.)")
_CONDITION = re.compile(r"(?i)(?:\b(?:when(?:ever)?|if|unless|at|for|with)|当|若|在|如果)$")
_VALUE = re.compile(r"\\?\w+ *(?:[=<>]|\\[lgn]eq?) *-?[\w.\\]+$")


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
    _flaws: list[Flaw] = field(default_factory=list)
    _headings: list[Heading] = field(default_factory=list)
    _formulas: list[Formula] = field(default_factory=list)
    _blocks: list[Block] = field(default_factory=list)
    _words: str = ""  # since the last formula
    _after_formula: bool = False  # and nothing has cut `_words` short
    _paragraphs: list[str] = field(default_factory=list)
    _said: list[Paragraph] = field(default_factory=list)
    _open_elements: int = 0
    _in_sentences: list[int] = field(default_factory=list)  # formulas in `$$`, among words

    def add(self, text: str, locate: Locate, depth: int = 0) -> None:
        """`text` has Unix line ends; `locate` gives the place of an offset into it."""
        if depth >= limits.BLOCK_DEPTH:
            self._flaws.append(Flaw(_TOO_DEEP, locate(0)))
            return
        lines, is_note, level = line_offsets(text), False, 0
        for token in parser().parse(text):
            if token.level >= limits.BLOCK_DEPTH - 1 and token.nesting > 0:
                start = lines[token.map[0]] if token.map else token.meta["start"]
                self._flaws.append(Flaw(_TOO_DEEP, locate(start)))
            if token.type == "prose":
                self._prose(token.content, _within(token.content, token.meta["starts"], locate))
                is_note = bool(_NOTE.search(token.content))
            elif token.type == "heading_open":
                level = len(token.markup)
            elif token.type == "inline" and token.map:  # a heading
                line = locate(lines[token.map[0]]).line
                self._headings.append(Heading(level, line, _plain(token.content)))
                self._cut()
                self._prose(token.content, _by_suffix(token, token.content, text, lines, locate))
                self._cut()
                is_note = False
            elif token.type == "fence":
                assert token.map
                fence, (first, last) = fences.read(token), token.map
                place = _by_suffix(token, fence.text, text, lines, locate)
                edges = text.index(token.markup, lines[first]), _line_end(text, lines[last - 1])
                self._fence(fence, place, tuple(map(locate, edges)), depth + token.level + 1)
            elif token.type == "code_block":
                place = _by_suffix(token, token.content, text, lines, locate)
                if is_note or self._open_elements or token.meta["prose"]:
                    self.add(token.content, place, depth + token.level + 1)
                else:
                    self.pass_over(token.content, place, "text that its indent makes code")
            else:
                self._other(token, locate)

    def pass_over(self, text: str, locate: Locate, where: str) -> None:
        """Leaves `text` unread, but not in silence if it seems to display a formula."""
        self._cut()
        if found := DISPLAY.search(text):
            self._flaw(f"a formula in {where} is not checked", text, found.start(), locate)

    def page(self, file: str, front_matter: dict[str, str]) -> Page:
        self._cut()
        self._settle_sentences()
        formulas, headings = tuple(self._formulas), tuple(self._headings)
        return Page(file, formulas, front_matter, tuple(self._flaws), headings, tuple(self._said))

    def _settle_sentences(self) -> None:
        """Kramdown writes inline formulas in `$$` too. A bare `$$x$$` in a sentence betrays it."""
        doubtful = {at: self._formulas[at] for at in self._in_sentences}
        is_kramdown = all(f.display or f.blocks for f in self._formulas) and any(
            re.fullmatch(r"\\?\w+", f.latex) for f in doubtful.values()
        )
        for at, formula in doubtful.items():
            is_condition = _CONDITION.search(formula.lead_in) and _VALUE.match(formula.latex)
            if is_condition or (is_kramdown and not _may_be_identity(formula.latex)):
                self._formulas[at] = replace(formula, display=False)

    def _fence(
        self, fence: fences.Fence, locate: Locate, extent: tuple[Position, ...], depth: int
    ) -> None:
        if fence.kind == "math":
            self._words += "\n"
            self._paragraphs.append("")
            spans = fence.equations()
            edges = [extent[0], *(locate(span.start) for span in spans[1:]), extent[1]]
            for span, own in zip(spans, pairwise(edges), strict=False):
                self._formula(fence.text, span, locate, own, fence.label * (span is spans[0]))
        elif fence.kind == "code":
            self.pass_over("" if fence.is_closed else fence.text, locate, "a fence left open")
        else:
            self._open(Block(fence.kind, extent[0]), not fence.is_closed, "close its fence")
            self.add(fence.text, locate, depth)
            self._close()

    def _prose(self, text: str, locate: Locate) -> None:
        self._paragraphs.append(text)
        self._words += "\n"
        flaws, first, number = len(self._flaws), len(self._formulas), len(self._paragraphs)
        said = ""
        for token in parser().inline.parse(text, parser(), {}, []):
            if token.type == "formula":
                span, count = token.meta["span"], len(self._formulas)
                self._formula(text, span, locate, (locate(span.at), locate(span.end)), token.info)
                said += FORMULA * (len(self._formulas) - count)
            elif token.type == "unclosed":
                message = f"`{token.markup}` opens a formula that is never closed"
                self._flaw(message, text, token.meta["start"], locate)
            elif token.type in ("text", "text_special", "code_inline"):
                self._words += token.content
                said += token.content
            elif token.type in ("softbreak", "hardbreak"):
                self._words += " "
                said += " "
            elif token.type == "html_inline" and (tag := _ELEMENT.match(token.content)):
                self._open_elements = max(0, self._open_elements + (-1 if tag[1] else 1))
            else:
                self._other(token, locate)
        self._said.append(Paragraph(number, locate(0).line, said, first))
        if len(self._flaws) == flaws and (found := unread_mathematics(text)):
            self._flaw(found[0], text, found[1], locate)

    def _other(self, token: Token, locate: Locate) -> None:
        if token.type == "admonition_open":
            block = Block(token.info, locate(token.meta["start"]))
            self._open(block, token.meta.get("empty", False), "indent its lines by four spaces")
        elif token.type == "admonition_close":
            self._close()
        elif token.type == "hr":
            self._cut()

    def _open(self, block: Block, is_empty: bool, advice: str) -> None:
        self._cut()
        self._blocks.append(block)
        if is_empty and block.kind in BLOCK_KINDS:
            self._flaws.append(Flaw(f"this `{block.kind}` block is empty: {advice}", block.start))

    def _close(self) -> None:
        self._cut()
        self._blocks.pop()

    def _cut(self) -> None:
        self._end_words()
        self._paragraphs.append("")

    def _end_words(self) -> None:
        if self._after_formula:
            self._formulas[-1] = replace(self._formulas[-1], after=self._words.rstrip())
        self._words, self._after_formula = "", False

    def _flaw(self, message: str, text: str, at: int, locate: Locate) -> None:
        self._flaws.append(Flaw(message, locate(at), text[at : at + 200].split("\n")[0]))

    def _formula(
        self, text: str, span: Span, locate: Locate, extent: tuple[Position, ...], label: str
    ) -> None:
        found = _UNPADDED.search(text, span.start, span.stop)
        if not found:
            return
        latex, start = found.group(), found.start()
        label = label or "".join(_BOOKDOWN_LABEL.findall(latex)[:1])
        latex = _BOOKDOWN_LABEL.sub(lambda each: " " * len(each[0]), latex)
        opens = not span.at or self._paragraphs[-1] != text
        earlier = "".join(self._paragraphs[-2:-1]) if opens else ""
        if text.startswith("$$", span.at) and "\n" not in text[span.at : span.end]:
            left = text[text.rfind("\n", 0, span.at) + 1 : span.at]
            if re.search(r"\w", left + text[span.end : _line_end(text, span.end)]) and not label:
                self._in_sentences.append(len(self._formulas))
        formula = Formula(
            latex=latex,
            display=span.display,
            line_starts=tuple(locate(start + offset) for offset in line_offsets(latex)),
            blocks=tuple(block for block in self._blocks if block.kind in BLOCK_KINDS),
            follows_formula=self._after_formula and not any(map(str.isalnum, self._words)),
            before=self._words.lstrip(),
            introduction=_SENTENCE_END.split(" ".join(earlier.split()))[-1],
            paragraph=len(self._paragraphs),
            label=label,
            extent=extent,
            admonitions=tuple(block.kind for block in self._blocks),
            escaped=tuple(map(locate, range(start, found.end() + 1))) if self.escaped else (),
        )
        self._end_words()
        self._formulas.append(formula)
        self._after_formula = True


def _plain(heading: str) -> str:
    words = ""
    for token in parser().inline.parse(
        re.sub(r" +\{[:#. ][^{}]*\}$", "", heading), parser(), {}, []
    ):
        if span := token.meta.get("span"):
            words += f"${heading[span.start : span.stop]}$"
        elif token.type != "html_inline":
            words += token.content
    return words


def _may_be_identity(latex: str) -> bool:
    """Its sides share a letter, or have none. Left as a display, it is checked."""
    left, sign, right = re.sub(r"\\[A-Za-z]+", "", latex).partition("=")
    first, second = ({*filter(str.isalpha, side)} for side in (left, right))
    return bool(sign and (first & second or not re.search(r"[A-Za-z]", latex)))


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) % (len(text) + 1)


def _within(content: str, starts: list[int], locate: Locate) -> Locate:
    """Places in `content`, whose lines begin at `starts` in the text that `locate` knows."""
    inner = locator(content)

    def place(offset: int) -> Position:
        position = inner(offset)
        return locate(starts[position.line - 1] + position.column - 1)

    return place


def _by_suffix(token: Token, content: str, text: str, lines: list[int], locate: Locate) -> Locate:
    """Places in a token of CommonMark's own, which knows its lines but not its columns."""
    assert token.map
    bounds = [*lines, len(text), len(text)]
    starts = []
    for number, line in enumerate(content.split("\n"), token.map[0]):
        number = min(number, len(lines))
        found = text.rfind(line.lstrip(), bounds[number], bounds[number + 1])
        starts.append(max(found - (len(line) - len(line.lstrip())), bounds[number]))
    return _within(content, starts, locate)
