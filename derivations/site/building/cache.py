"""What one build hands to the next under `mkdocs serve`: MathJax, and the pages already set."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from derivations.site.browser.offer import Offer
from derivations.site.building.errands import Errands
from derivations.site.pages.article import restore_formulas
from derivations.site.pages.evidence.account import evidence_page
from derivations.site.pages.symbols.declarations import Meaning
from derivations.site.pages.writer import PageWriter
from derivations.site.practice.publish import Tasks, tasks_of
from derivations.site.typeset.typesetter import Typesetter

T = TypeVar("T")


class BuildCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.typesetter = Typesetter(folder)
        self.meanings: dict[str, Meaning] = {}  # which the pages already set refer to
        self._pages: dict[tuple[str, ...], tuple[object, Any]] = {}
        self.browser: Offer | None = None
        self.errands: Errands | None = None  # only a preview has them

    def offer_browser(self, is_wanted: bool, chapters: str | None, draft: bool) -> None:
        self.browser = (self.browser or Offer(self.folder, chapters, draft)) if is_wanted else None

    def restore_formulas(self, html: str, writer: PageWriter) -> str:
        return self._remembered("article", html, writer, partial(restore_formulas, html, writer))

    def evidence_page(self, writer: PageWriter) -> str:
        return self._remembered("evidence", "", writer, partial(evidence_page, writer))

    def tasks(self, writer: PageWriter) -> Tasks:
        assert writer.document
        make = partial(tasks_of, writer.document, writer.language)
        return self._remembered("tasks", "", writer, make)

    def _remembered(self, job: str, html: str, writer: PageWriter, write: Callable[[], T]) -> T:
        """A page is set again if its text or any result differs, or if it had a fault."""
        place = job, writer.language, writer.file
        content = html, writer.document, writer.root, dict(writer.code_urls), bool(writer.browser)
        if place in self._pages and self._pages[place][0] == content:
            return self._pages[place][1]
        faults = len(writer.faults)
        written = write()
        if len(writer.faults) == faults:
            self._pages[place] = content, written
        return written
