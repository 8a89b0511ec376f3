"""Marks each letter with its meaning, and lists the meanings for the browser to show."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from hashlib import sha256
from html import escape

from markupsafe import Markup

from derivations.checker.pages.model import Formula
from derivations.checker.tree.nodes import Axis
from derivations.site.pages.documents import Document
from derivations.site.pages.glyphs import FORMULA, Part, inserted
from derivations.site.pages.symbols.declarations import Declarations, Meaning
from derivations.site.pages.symbols.letters import letters
from derivations.site.pages.symbols.names import in_mid_sentence, meaning
from derivations.site.pages.writer import PageWriter

_MARKED = re.compile(r'(?<=<mjx-mi data-symbol=")\w+')


def with_meanings(writer: PageWriter, formula: Formula, html: Markup) -> Markup:
    """`html` shows `formula`, whose place on its page decides what the letters mean."""

    def mark(found: re.Match[str]) -> str:
        marks = [
            (letter.start + len("<mjx-mi"), f' data-symbol="{_register(writer, said)}"')
            for letter, said in letters_of(writer, formula, found[0])
        ]
        return inserted(found[0], marks)

    return Markup(FORMULA.sub(mark, html))


def legend(writer: PageWriter, formula: Formula, html: str) -> list[Meaning]:
    """The meanings in `html`, each once, in the order of reading."""
    found = (
        said for math in FORMULA.findall(html) for _, said in letters_of(writer, formula, math)
    )
    named = (said for said in found if said.name and said.kind != "constant")
    return list(
        {(x.symbol, x.name): replace(x, name=in_mid_sentence(x.name)) for x in named}.values()
    )


def with_tooltips(writer: PageWriter, html: str) -> str:
    """Appends the meanings that a page's letters are marked with, as text that costs no layout."""
    numbers = {key: str(n) for n, key in enumerate(dict.fromkeys(_MARKED.findall(html)))}
    if not numbers:
        return html
    tooltips = [writer.meanings[key] for key in numbers]
    listing = writer.fill_placeholders(str(writer.render("tooltips.html", meanings=tooltips)))
    # Not in a `script`, which Material's instant navigation would run, whatever its type.
    holder = f'<template id="dv-meanings" data-html="{escape(listing)}"></template>'
    return _MARKED.sub(lambda key: numbers[key[0]], html) + holder


def declarations(writer: PageWriter) -> Declarations:
    document = writer.document
    assert document
    if document.path not in writer.declarations:
        found = writer.declarations[document.path] = Declarations(writer.words["symbol"])
        givens = [f for f in document.page.formulas if f.blocks and f.blocks[-1].kind == "given"]
        for given in givens:
            name = _name(given, givens)
            for latex in _statements(document, given):
                found.add(given, name, writer.name(latex, given.position()), _shape(writer, given))
    return writer.declarations[document.path]


def letters_of(writer: PageWriter, formula: Formula, html: str) -> Iterator[tuple[Part, Meaning]]:
    assert writer.document
    place = writer.document.restated.get(formula, formula)
    declared = partial(
        declarations(writer).find, place=place, anywhere="summary" in place.admonitions
    )
    return letters(html, declared, writer.words["symbol"])


def _register(writer: PageWriter, said: Meaning) -> str:
    key = sha256((said.name + said.symbol + said.statement + said.shape).encode()).hexdigest()[:16]
    writer.meanings[key] = said
    return key


def _name(given: Formula, givens: list[Formula]) -> str:
    """The words before it; or the title of its block, if it is alone there."""
    words = given.before.strip().rpartition("\n")[2].strip()
    if title := re.fullmatch(r'"(.*)"', words):
        return title[1] if sum(other.blocks == given.blocks for other in givens) == 1 else ""
    return meaning(words)


def _statements(document: Document, given: Formula) -> list[str]:
    """One for each row of a display, with the rows that go on from it."""
    statements: list[str] = []
    for row in document.rows.get(given, ()):
        if statements and not row.left and ":=" not in row.right:
            statements[-1] += f" {row.right}"
        else:
            statements.append(f"{row.left} {row.right}")
    return [latex.strip().rstrip(".,;") for latex in statements or [given.latex]]


def _shape(writer: PageWriter, formula: Formula) -> Markup:
    """A declaration states its shape; that of a defined name is the checker's to tell."""
    assert writer.document
    name = writer.document.names.get(formula)
    if name is None or formula.latex.count(":=") != 1:
        return Markup()
    sizes = r" \times ".join(map(_size, name.value.shape.axes))
    if name.value.shape.columns and not name.value.shape.rows:
        sizes = rf"1 \times {sizes}"
    return writer.name(rf"{name.latex} \in \mathbb{{R}}^{{{sizes}}}")


def _size(axis: Axis) -> str:
    from derivations.checker.tree.printer import to_latex

    first, last = to_latex(axis.first), to_latex(axis.last)
    return last if first == "1" else rf"\{{{first}, \dots, {last}\}}"
