"""The formula sheet: each chapter's results, with their symbols and the way to their proofs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from derivations.site.pages.documents import Document
from derivations.site.pages.symbols.declarations import Meaning
from derivations.site.pages.symbols.tooltips import legend, with_meanings
from derivations.site.pages.writer import PageWriter
from derivations.site.typeset.tex import prose


@dataclass(frozen=True)
class Entry:
    html: Markup
    kind: str
    anchor: str  # on the chapter's page
    section: Markup
    number: str  # the author's own tag
    symbols: list[
        tuple[str, Markup]
    ]  # each name, with its letter or, the first time, its definition


def sheet(writer: PageWriter, documents: Sequence[Document]) -> Markup:
    chapters = [document for document in documents if document.chapter]
    entries = [list(_entries(replace(writer, document=chapter))) for chapter in chapters]
    listed = zip(chapters, entries, strict=True)
    return writer.render("sheet.html", chapters=listed, is_empty=not any(entries))


def _entries(writer: PageWriter) -> Iterator[Entry]:
    document = writer.document
    assert document
    defined: set[Meaning] = set()
    anchors = {*document.numbers, *(shown.id for shown in document.shown)}
    for formula, found in {f.latex: (f, each) for f, each in document.summary.items()}.values():
        origin = document.restated[formula]
        rows = document.rows.get(formula)
        latex = " ".join(f"{row.left} {row.right}" for row in rows) if rows else formula.latex
        html = writer.math(rf"\displaystyle {latex.strip().rstrip('.,;')}", formula.position())
        tags = [row.tag for row in document.rows.get(origin, ()) if row.tag]
        symbols = [said for said in legend(writer, formula, html) if said.kind != "index"]
        new = {said for said in symbols if said.kind == "defined"} - defined
        new = {said for said in new if found.kind != "definition" or said != symbols[0]}
        defined.update(symbols)
        yield Entry(
            with_meanings(writer, formula, html),
            found.kind,
            found.anchor if found.anchor in anchors else document.anchors[origin],
            Markup(prose(document.heading_above(origin.position().line))),
            tags[0] if len(tags) == 1 else "",
            [(said.name, said.statement if said in new else said.symbol) for said in symbols],
        )
