"""The status page: the steps by verdict, and all that is used without proof."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from markupsafe import Markup

from derivations.site.pages.documents import Document, ShownStep
from derivations.site.pages.theorems import theorems
from derivations.site.pages.writer import PageWriter

_ALWAYS_COUNTED = ("proved", "tested", "cited")
_COUNTED_IF_ANY = ("conditional", "refuted", "unchecked", "pending", "pitfalls")


def tally(steps: Iterable[ShownStep]) -> Counter[str]:
    return Counter("pitfalls" if s.step.role == "pitfall" else s.verdict for s in steps)


def status(writer: PageWriter, documents: Sequence[Document]) -> Markup:
    writers = [(replace(writer, document=document), document) for document in documents]
    steps = [(source, shown) for source, document in writers for shown in document.shown]
    total = tally(shown for _, shown in steps)
    built_in: dict[str, list[tuple[PageWriter, ShownStep]]] = defaultdict(list)
    for source, shown in steps:
        for key in shown.checked.result.theorems if shown.verdict == "proved" else ():
            built_in[key].append((source, shown))
    return writer.render(
        "status.html",
        columns=[*_ALWAYS_COUNTED, *(column for column in _COUNTED_IF_ANY if total[column])],
        pages=[(document, tally(document.shown)) for document in documents if document.shown],
        total=total,
        failing=[entry for entry in steps if entry[1].failing],
        tested=[entry for entry in steps if entry[1].verdict == "tested"],
        theorems=[(source, each) for source, document in writers for each in theorems(document)],
        built_in={key: built_in[key] for key in [*writer.words["built_in"], *built_in]},
    )
