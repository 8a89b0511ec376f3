"""What MkDocs made of a page, with its formulas still as tokens."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from derivations.site.building.errands import Errands
from derivations.site.pages.documents import Document
from derivations.site.pages.embedded import Embedded

# Noncharacters, which no text holds and no minifier removes.
START, END, SLOT = "\ufdd0", "\ufdd1", "\ufdd2"
_ARTICLE = re.compile(f"{START}([^{START}]*?){END}")
_IN_JSON = re.compile(r"\\ufdd[01]|\\ue000\d+\\ue001")


@dataclass
class Frame:
    path: str
    url: str
    root: str  # from the page to the site's root
    language: str
    title: str
    markdown: str
    is_ours: bool  # else another plugin has typeset it
    is_searched: bool
    # A later text, to its Markdown and HTML; `None` if another plugin has a hand in those.
    render: Callable[[Document], tuple[str, str]] | None = None
    adorn: Callable[[str, Errands], Embedded] | None = None  # the last touch to the article
    article: str = ""
    shell: str = ""  # the whole page, with `SLOT` for the article

    def cut(self, output: str) -> None:
        """`output` is the theme's, with the article between `START` and `END`."""
        found = _ARTICLE.search(output)
        self.article, self.shell = found[1] if found else "", _ARTICLE.sub(SLOT, output)


class Anchors(set[str]):
    """Those of a page whose steps are not read yet, so any step of a label may be there."""

    def __init__(self, known: Iterable[str], document: Document | None) -> None:
        super().__init__(known)
        self._labels = document.numbers if document else {}

    def __contains__(self, anchor: object) -> bool:
        name = str(anchor)
        return (
            super().__contains__(name)
            or name.startswith(("dv-", "step-", "tag-", "figure-"))
            or any(label in self._labels for label in (name, re.sub(r"-\d+$", "", name)))
        )


def without_tokens(json: str) -> str:
    """Of what another plugin wrote from the frames, such as the theme's search index."""
    return _IN_JSON.sub("", json)
