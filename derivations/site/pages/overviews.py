"""The pages that look over the whole site: its status, its formulas and its map."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from markupsafe import Markup

from derivations.site.pages.documents import Document, ShownStep
from derivations.site.pages.writer import PageWriter

_ALWAYS_COUNTED = ("proved", "tested", "cited")
_COUNTED_IF_ANY = ("conditional", "refuted", "unchecked", "pitfalls")


def tally(steps: Iterable[ShownStep]) -> Counter[str]:
    return Counter("pitfalls" if s.step.role == "pitfall" else s.verdict for s in steps)


def status(writer: PageWriter, documents: Sequence[Document]) -> Markup:
    steps = [(replace(writer, document=d), shown) for d in documents for shown in d.shown]
    total = tally(shown for _, shown in steps)
    lists = {kind: [e for e in steps if e[1].verdict == kind] for kind in ("cited", "tested")}
    return writer.render(
        "status.html",
        columns=[*_ALWAYS_COUNTED, *(column for column in _COUNTED_IF_ANY if total[column])],
        pages=[(document, tally(document.shown)) for document in documents if document.shown],
        total=total,
        lists={"failing": [entry for entry in steps if entry[1].failing], **lists},
    )


def sheet(writer: PageWriter, documents: Sequence[Document]) -> Markup:
    parts = [Markup("<p>{}</p>").format(writer.words["sheet"]["lead"])]
    for number, document in enumerate(chapters(documents), 1):
        entries = {entry.latex: entry for entry in document.report.restatements}.values()
        if entries:
            heading = Markup('<h2 id="{}">{}. {}</h2>')
            parts.append(heading.format(document.chapter, number, document.title))
            parts.append(replace(writer, document=document).render("sheet.html", entries=entries))
    return Markup("\n").join(parts)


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
