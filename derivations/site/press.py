"""What one build hands to the next under `mkdocs serve`: MathJax, and the pages already set."""

from pathlib import Path

from derivations.site.article import restore_formulas
from derivations.site.typesetter import Typesetter
from derivations.site.writer import Writer


class Press:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.typesetter = Typesetter(cache)
        self._pages: dict[tuple[str, str], tuple[object, str]] = {}

    def restore_formulas(self, html: str, writer: Writer) -> str:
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
