"""The text of each page as it will be rendered, which is the text to check."""

import re
import time
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Self

from markdown import Markdown
from pymdownx.snippets import SnippetMissingError

from derivations.gate.report import Failure
from derivations.runtime.files import read_text
from derivations.site.errors import SiteError

SNIPPETS = "pymdownx.snippets"
_SECONDS_TO_SAVE = 0.05


class Sources:
    """`snippets` has the settings of that extension, if the site uses it."""

    def __init__(self, docs: Path, paths: Iterable[str], snippets: dict[str, Any] | None) -> None:
        self._docs, self._snippets = docs, _preprocessor(snippets)
        # Nothing is appended to the pages that plugins generate.
        self._for_others = _preprocessor(snippets and {**snippets, "auto_append": []})
        self._read(paths)

    def again(self) -> Self:
        """The same pages, as they are now."""
        fresh = copy(self)
        fresh._read(self.texts)
        if any(text and not fresh._written[path] for path, text in self._written.items()):
            time.sleep(_SECONDS_TO_SAVE)  # an editor has emptied it, and is about to write
            fresh._read(self.texts)
        return fresh

    def expand(self, path: str, text: str) -> str:
        return _expanded(self._for_others, path, text)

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

    def _read(self, paths: Iterable[str]) -> None:
        self._written = {path: read_text(self._docs / path) for path in paths}
        self.texts = {p: _expanded(self._snippets, p, text) for p, text in self._written.items()}


def _preprocessor(settings: dict[str, Any] | None) -> Any:
    if settings is None:
        return None
    markdown = Markdown(extensions=[SNIPPETS], extension_configs={SNIPPETS: settings})
    return markdown.preprocessors["snippet"]


def _expanded(snippets: Any, path: str, text: str) -> str:
    if not snippets or path.endswith(".ipynb"):
        return text
    try:
        return "\n".join(snippets.run(text.split("\n")))
    except (SnippetMissingError, UnicodeError) as error:
        raise SiteError(f"{path}: a snippet cannot be read: {error}") from None
