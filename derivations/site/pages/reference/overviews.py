"""The pages that look over the whole site: its status, its formulas and its map."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from derivations.site.pages.documents import Document
from derivations.site.pages.reference.sheet import sheet
from derivations.site.pages.reference.status import status
from derivations.site.pages.writer import PageWriter


def chapter_map(writer: PageWriter, documents: Sequence[Document]) -> Markup:
    numbers = {document.chapter: n for n, document in enumerate(chapters(documents), 1)}
    rows = [
        (document, sorted(numbers[name] for name in document.builds_on if name in numbers))
        for document in chapters(documents)
    ]
    edges = [sorted((first, later)) for later, (_, all) in enumerate(rows, 1) for first in all]
    longest = max((later - first for first, later in edges), default=1) or 1
    arcs = [(a, b, round(18 + 78 * (b - a) / longest)) for a, b in edges]
    return writer.render("map.html", chapters=rows, arcs=arcs)


def chapters(documents: Sequence[Document]) -> list[Document]:
    return [document for document in documents if document.chapter]


# By file name: the key of the page's words, and what writes it.
OVERVIEWS: dict[str, tuple[str, Callable[[PageWriter, Sequence[Document]], Markup]]] = {
    "status.md": ("status", status),
    "formula-sheet.md": ("sheet", sheet),
    "map.md": ("map", chapter_map),
}
