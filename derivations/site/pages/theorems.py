"""The `theorem` blocks of a page, those in words alone too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derivations.site.pages.documents import Document, ShownStep

_FENCE = re.compile(r"^[ \t>]*(`{3,}|~{3,}).*?^[ \t>]*\1|<!--.*?-->", re.MULTILINE | re.DOTALL)
_OPENER = re.compile(r'^[ \t>]*(?:!!!|\?\?\?\+?) ?theorem\b[^"\n]*(?:"(.*)")?', re.MULTILINE)
_LINK = re.compile(r"\[(.*?)\]\(.*?\)")


@dataclass(frozen=True)
class Theorem:
    id: str
    title: str  # plain words, with `$math$`
    steps: list[ShownStep]

    @property
    def standing(self) -> str:
        if not self.steps:
            return "in_words"
        if any(step.verdict != "proved" for step in self.steps):
            return "cited"
        # What the prover takes as known may be this very theorem.
        rests = any(step.checked.result.theorems for step in self.steps)
        return "built_in" if rests else "proved"


def theorems(document: Document) -> Iterator[Theorem]:
    source = _FENCE.sub(lambda code: "\n" * code[0].count("\n"), document.source)
    for number, opener in enumerate(_OPENER.finditer(source), 1):
        line = source.count("\n", 0, opener.start()) + 1
        steps = [
            shown
            for shown in document.shown
            if any(block.start.line == line for block in shown.step.formula.blocks)
        ]
        yield Theorem(f"dv-theorem-{number}", _LINK.sub(r"\1", opener[1] or ""), steps)
