"""What one build hands to the next under `mkdocs serve`: MathJax, and the pages already set."""

from pathlib import Path

from derivations.site.pages.article import restore_formulas
from derivations.site.pages.writer import PageWriter
from derivations.site.typeset.typesetter import Typesetter


class BuildCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.typesetter = Typesetter(folder)
        self._pages: dict[tuple[str, str], tuple[object, str]] = {}

    def restore_formulas(self, html: str, writer: PageWriter) -> str:
        """A page is set again if its text or any result differs, or if it had a fault."""
        place = writer.language, writer.file
        content = html, writer.document, writer.root, dict(writer.code_urls)
        if place in self._pages and self._pages[place][0] == content:
            return self._pages[place][1]
        faults = len(writer.faults)
        restored = restore_formulas(html, writer)
        if len(writer.faults) == faults:
            self._pages[place] = content, restored
        return restored
