"""Anyone's notes as a tree for the playground to show. It has no HTML, link or picture.

A node is text, or a dictionary: an element (`tag`), a `block`, a formula (`latex`), a `row` of a
display, or a slot for the verdicts of the steps that stand `before` a line and column.
"""

import re
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

from markdown_it.token import Token

from derivations.checker import limits, stages
from derivations.checker.pages import fences
from derivations.checker.pages.model import Formula, Page, Position, UnreadableFile
from derivations.checker.pages.rules import parser
from derivations.site.typeset.formulas import TOKEN, replace_formulas
from derivations.site.typeset.macros import definitions
from derivations.site.typeset.rows import split_rows, without_notes

Node = str | dict[str, Any]

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TABLE_RULE = re.compile(r"[ :|-]*\|[ :|-]*")
_ATTRIBUTES = re.compile(r" +\{[:#. ][^{}]*\}$")


def lay_out(text: str) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        page = stages.page(text, "notes.md")
    except UnreadableFile:  # the check says why
        return {"nodes": [], "macros": []}
    layout = _Layout(page)
    marked = replace_formulas(text, page, lambda number, _: f"\ue000{number}\ue001")
    return {"nodes": layout.blocks(_FRONT_MATTER.sub("", marked)), "macros": layout.macros}


class _Layout:
    def __init__(self, page: Page) -> None:
        self.formulas = page.formulas
        self.macros: list[str] = []  # a formula says how many of them stand before it
        self.reached = Position(0, 0)

    def blocks(self, text: str, depth: int = 0) -> list[Node]:
        if depth >= limits.BLOCK_DEPTH:
            return [_element("pre", self._written(text))]
        return self._nested(parser().parse(text), depth)

    def _nested(self, tokens: list[Token], depth: int) -> list[Node]:
        top: list[Node] = []
        opened = [top]
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type.endswith("_open") and len(opened) > limits.BLOCK_DEPTH:
                opened.append(opened[-1])  # a browser can't lay out any depth
            elif token.type.endswith("_open"):
                node = _container(token)
                opened[-1].append(node)
                opened.append(node["children"])
            elif token.type.endswith("_close"):
                opened = opened[:-1] or [top]
            elif token.type == "prose" and before and before.type == "admonition_open":
                title = self._inline(token.content.strip().strip('"'), depth)
                opened[-1].append({"title": before.info, "children": title})
            else:
                opened[-1] += self._leaf(token, depth + token.level + 1)
        return top

    def _leaf(self, token: Token, depth: int) -> list[Node]:
        match token.type:
            case "prose":
                return [self._prose(token.content, depth), {"before": astuple(self.reached)}]
            case "inline":
                return self._inline(_ATTRIBUTES.sub("", token.content), depth)
            case "fence" if (fence := fences.read(token)).kind != "code":
                title = {"title": fence.kind, "children": []}
                return [{"block": fence.kind, "children": [title, *self.blocks(fence.text, depth)]}]
            case "code_block" if TOKEN.search(token.content):
                return self.blocks(token.content, depth)
            case "fence" | "code_block":
                return [_element("pre", _element("code", self._written(token.content)))]
            case "code_inline":
                return [_element("code", self._written(token.content))]
            case "softbreak":
                return [" "]
            case "hr" | "hardbreak":
                return [_element(token.tag)]
        return list(self._words(token.content or token.markup))

    def _prose(self, text: str, depth: int) -> Node:
        lines = text.split("\n")
        if len(lines) < 2 or not _TABLE_RULE.fullmatch(lines[1]):
            return {"tag": "div", "children": self._inline(text, depth)}
        rows = [line.strip().strip("|").split("|") for line in (lines[0], *lines[2:])]
        cells = [[_element("td", *self._inline(cell, depth)) for cell in row] for row in rows]
        return _element("table", *(_element("tr", *row) for row in cells))

    def _inline(self, text: str, depth: int) -> list[Node]:
        return self._nested(parser().inline.parse(text, parser(), {}, []), depth)

    def _words(self, text: str) -> Iterator[Node]:
        for at, part in enumerate(TOKEN.split(text)):
            if at % 2 and int(part) < len(self.formulas):
                yield from self._formula(self.formulas[int(part)])
            elif part:
                yield part

    def _formula(self, formula: Formula) -> Iterator[Node]:
        self.macros += [text for _, text in definitions(formula.latex)]
        self.reached = formula.position(len(formula.latex))
        if not formula.display:
            yield {"latex": without_notes(formula.latex), "macros": len(self.macros)}
            return
        for row in split_rows(formula.latex):
            yield {"row": [row.left, row.right, row.reason, row.tag], "macros": len(self.macros)}
            yield {"before": astuple(formula.position(row.end)), "is_row": True}

    def _written(self, text: str) -> str:
        def latex(token: re.Match[str]) -> str:
            return "".join(f"${each.latex}$" for each in self.formulas[int(token[1]) :][:1])

        return TOKEN.sub(latex, text)


def _container(token: Token) -> dict[str, Any]:
    if token.type == "admonition_open":
        is_comment = token.nesting == 0  # `<!-- given: -->`, which has no line for a title
        title = {"title": token.info, "children": []}
        return {"block": token.info, "children": [title] if is_comment else []}
    if token.type == "heading_open":  # below the page's own
        return _element(f"h{min(len(token.markup) + 1, 6)}")
    return _element("span" if token.type == "link_open" else token.tag)


def _element(tag: str, *children: Node) -> dict[str, Any]:
    return {"tag": tag, "children": list(children)}
