"""CommonMark, taught about formulas, admonitions, `:::` fences and `<!-- given: -->` comments.

A token of prose keeps in `meta["starts"]` where each of its lines begins in the source.
"""

import re
from bisect import bisect_left
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, code
from markdown_it.rules_inline import StateInline

from derivations.checker import limits
from derivations.checker.pages import delimiters

_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?)\s*([\w-]+)|===[+!]*\s+(?=\")")
_GIVEN = re.compile(r"<!--\s*given\s*[:：]", re.IGNORECASE)
_NOTABLE = re.compile(r"\{math\}`|\{%|(`+)(?!`).*?(?<!`)\1(?!`)|`+|\\.|\$\$?|<")
_LABEL = re.compile(r"\s*\{#(eq[\w:.-]+)\}| *\(([A-Za-z][\w]*[:_-][\w:-]+)\) *$", re.MULTILINE)
_DIVISION = re.compile(r"(:{3,}|/{3,})[ \t:]*(.*)")


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": limits.BLOCK_DEPTH})
    # Each of these would take lines that may hold formulas; as paragraphs they lose nothing.
    markdown.disable(["lheading", "reference", "html_block", "image"])
    markdown.core.ruler.enableOnly(["block"])
    interrupts = ["paragraph", "blockquote", "list"]
    markdown.block.ruler.before("heading", "admonition", _admonition, {"alt": interrupts})
    markdown.block.ruler.before("heading", "division", _division, {"alt": interrupts})
    markdown.block.ruler.at("code", _indented)
    markdown.block.ruler.at("paragraph", _paragraph)
    markdown.inline.ruler.before("escape", "formula", _formula)
    markdown.inline.ruler.before("autolink", "verbatim", _verbatim)
    return markdown


def _first(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _push_prose(state: StateBlock, spans: list[tuple[int, int]]) -> None:
    token = state.push("prose", "", 0)
    token.content = "\n".join(state.src[start:stop] for start, stop in spans)
    token.meta["starts"] = [start for start, _ in spans]


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    header = _ADMONITION.match(state.src, _first(state, line), state.eMarks[line])
    if not header or state.is_code_block(line):
        return False
    if silent:
        return True
    indent, stop = state.sCount[line], min(state.skipEmptyLines(line + 1), end)
    depth = min(max(state.sCount[stop], indent + 1), indent + 4)  # its first line sets it
    while stop < end and (state.isEmpty(stop) or state.sCount[stop] >= depth):
        stop += 1
    depths = [state.sCount[inner] for inner in range(line + 1, stop) if not state.isEmpty(inner)]
    token = state.push("admonition_open", "", 1)
    token.info = (header[1] or "tab").lower()
    token.meta.update(start=header.start(), empty=not depths)
    _push_prose(state, [(header.end(), state.eMarks[line])])
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = min(depths, default=0), stop
    state.md.block.tokenize(state, line + 1, stop)
    state.blkIndent, state.lineMax = outer
    state.push("admonition_close", "", -1)
    state.line = stop
    return True


def _division(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`:::` of Pandoc and MyST, or `///` of PyMdown, as a fence. One left open holds nothing."""
    header = _DIVISION.match(state.src, _first(state, line), state.eMarks[line])
    if not header or not header[2] or state.is_code_block(line):
        return False
    if silent:
        return True
    depth, last = 1, line
    while 0 < depth < 2 * limits.BLOCK_DEPTH and (last := last + 1) < end:
        mark = _DIVISION.match(state.src, _first(state, last), state.eMarks[last])
        if mark and mark[1][0] == header[1][0]:
            depth += 1 if mark[2] else -1
    last = line if depth else last
    token = state.push("fence", "", 0)
    token.markup, token.info, token.map = header[1], header[0][len(header[1]) :], [line, last + 1]
    token.content = state.getLines(line + 1, last, state.sCount[line], True)
    state.line = last + 1
    return True


def _indented(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Python-Markdown counts in fours, so it sees prose in some of CommonMark's code."""
    if found := code(state, line, end, silent):
        state.tokens[-1].meta["prose"] = state.sCount[line] // 4 <= (state.blkIndent + 3) // 4
    return found


def _paragraph(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """As CommonMark's, but a line inside a formula starts no list, quote or new paragraph."""
    terminators = state.md.block.ruler.getRules("paragraph")
    outer, state.parentType = state.parentType, "paragraph"
    line = _last_line_held(state, first, end) + 1
    while line < end and not state.isEmpty(line):
        may_interrupt = 0 <= state.sCount[line] <= state.blkIndent + 3
        if may_interrupt and any(rule(state, line, end, True) for rule in terminators):
            break
        line = _last_line_held(state, line, end) + 1
    state.parentType, state.line = outer, line
    _push_prose(state, [(_first(state, n), state.eMarks[n]) for n in range(first, line)])
    return True


def _last_line_held(state: StateBlock, line: int, end: int) -> int:
    """The line on which all that opens on `line` has closed."""
    at, limit = _first(state, line), state.eMarks[end - 1]
    while mark := _NOTABLE.search(state.src, at, state.eMarks[line]):
        span = delimiters.formula_at(state.src, mark.start(), limit)
        closed = span.end if span else delimiters.verbatim_end(state.src, mark.start(), limit)
        at = closed or mark.end()
        line = bisect_left(state.eMarks, at, line, end - 1)
    return line


def _formula(state: StateInline, silent: bool) -> bool:
    at = state.pos
    if span := delimiters.formula_at(state.src, at, state.posMax):
        label = _LABEL.match(state.src, span.end, state.posMax) if span.display else None
        if not silent:
            token = state.push("formula", "", 0)
            token.meta["span"], token.info = span, label[1] or label[2] if label else ""
        state.pos = label.end() if label else span.end
        return True
    if mark := delimiters.unclosed_at(state.src, at, state.posMax):
        if not silent:
            token = state.push("unclosed", "", 0)
            token.markup, token.meta["start"] = mark, at
        state.pos += len(mark)
        return True
    if state.src.startswith("$$", at):
        if not silent:
            state.pending += "$$"
        state.pos += 2
        return True
    return False


def _verbatim(state: StateInline, silent: bool) -> bool:
    end = delimiters.verbatim_end(state.src, state.pos, state.posMax)
    if end is None:
        return False
    if not silent and (given := _GIVEN.match(state.src, state.pos, end)):
        token = state.push("admonition_open", "", 0)
        token.info = "given"
        token.meta["start"] = state.pos
        limit = state.posMax
        state.pos, state.posMax = given.end(), end - len("-->")
        state.md.inline.tokenize(state)
        state.posMax = limit
        state.push("admonition_close", "", 0)
    state.pos = end
    return True
