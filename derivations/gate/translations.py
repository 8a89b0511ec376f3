"""`page.zh.md` must hold the formulas of `page.md`, in any order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from derivations.gate.outline import Outline
from derivations.gate.report import Failure

_TRANSLATED = re.compile(r"(.+)\.([a-z]{2}(?:[-_][A-Za-z]{2,4})?)\.md")


def original_of(file: str) -> str:
    found = _TRANSLATED.fullmatch(file)
    return f"{found[1]}.md" if found else file


def translations_of(file: str, files: Iterable[str]) -> list[str]:
    """The names that it must have: one for each language that any page is translated into."""
    if original_of(file) != file or not file.endswith(".md"):
        return []
    languages = {found[2] for found in map(_TRANSLATED.fullmatch, files) if found}
    return [f"{file.removesuffix('.md')}.{language}.md" for language in sorted(languages)]


def differences(original: Outline, translation: Outline) -> Iterator[Failure]:
    if not (original.is_read and translation.is_read):
        return
    if original.chapter != translation.chapter:
        yield Failure(translation.file, 1, f"its `chapter` is not that of {original.file}")
    unmatched = [*_unmatched(translation, original), *_unmatched(original, translation)]
    yield from unmatched
    if not unmatched and _labels(original) != _labels(translation):
        yield Failure(translation.file, 1, f"its labels are not those of {original.file}")


def _unmatched(page: Outline, other: Outline) -> Iterator[Failure]:
    """A sentence may mention a formula more often in one language than in the other."""
    known = {mark.fingerprint for mark in other.marks}
    for mark in page.marks:
        if mark.fingerprint not in known:
            known.add(mark.fingerprint)
            latex = " ".join(mark.latex.split())
            shown = latex if len(latex) <= 80 else f"{latex[:77]}..."
            yield Failure(page.file, mark.line, f"{other.file} does not have the formula ${shown}$")


def _labels(page: Outline) -> Counter[str]:
    return Counter(step.id for step in page.steps if step.label and step.is_claim)
