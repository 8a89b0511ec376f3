"""The text of each page as it will be rendered, which is the text to check."""

import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from markdown import Markdown
from pymdownx.snippets import SnippetMissingError

from derivations.gate.report import Failure
from derivations.runtime.files import read_text
from derivations.site.errors import SiteError

SNIPPETS = "pymdownx.snippets"


class Sources:
    """`snippets` has the settings of that extension, if the site uses it."""

    def __init__(self, docs: Path, paths: Iterable[str], snippets: dict[str, Any] | None) -> None:
        self._docs, self._snippets = docs, None
        if snippets is not None:
            markdown = Markdown(extensions=[SNIPPETS], extension_configs={SNIPPETS: snippets})
            self._snippets = markdown.preprocessors["snippet"]
        self._written = {path: read_text(docs / path) for path in paths}
        self.texts = {path: self.expand(path, text) for path, text in self._written.items()}
        if self._snippets:
            self._snippets.auto_append = []  # not to the pages that plugins generate

    def expand(self, path: str, text: str) -> str:
        if not self._snippets or path.endswith(".ipynb"):
            return text
        try:
            return "\n".join(self._snippets.run(text.split("\n")))
        except (SnippetMissingError, UnicodeError) as error:
            raise SiteError(f"{path}: a snippet cannot be read: {error}") from None

    def seal(self, markdown: str) -> str:
        """Markdown will look for snippets again, and must not take one that was escaped."""
        return (
            re.sub(r"(?m)^[ \t]*(?=;*-+8<-+)", r"\g<0>;", markdown) if self._snippets else markdown
        )

    def place(self, failure: Failure) -> Failure:
        """On its line of the page as written. A snippet's lines all count as the line naming it."""
        path = failure.file.removeprefix(f"{self._docs.name}/")
        if self.texts.get(path) == self._written.get(path):
            return failure
        written, text = self._written[path].split("\n"), self.texts[path].split("\n")
        for tag, first, _, start, stop in SequenceMatcher(None, written, text).get_opcodes():
            if start < failure.line <= stop and tag == "equal":
                return replace(failure, line=first + failure.line - start)
            if start < failure.line <= stop:
                message = f"in a snippet, at `{text[failure.line - 1].strip()}`: {failure.message}"
                return replace(failure, line=min(first + 1, len(written)), message=message)
        return failure
