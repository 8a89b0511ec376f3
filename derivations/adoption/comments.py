"""`derivations: ignore`, in a comment of HTML before a formula or of LaTeX inside one."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from derivations.checker.evidence import StepResult
from derivations.checker.pages.model import Formula, Position, UnreadableFile
from derivations.reports.review import Review, holds_under_a_guess
from derivations.runtime.files import read_text

_MARK = r"(?i:derivations\s*[:：]\s*ignore)(?!-?\w)"
_IN_LATEX = re.compile(rf"\\.|%+[ \t]*({_MARK})?.*")
_IN_HTML = re.compile(rf"<!--\s*{_MARK}")
_UP_TO_THE_FORMULA = re.compile(r".*?-->(?:[\s>]|<!--.*?-->)*+", re.DOTALL)


@dataclass(frozen=True, order=True)
class _Comment:
    """It is about the first finding from `start` to `end`."""

    end: Position
    start: Position
    line: int


def with_comments(review: Review) -> tuple[Review, list[str]]:
    """With a note for each comment that ignores nothing."""
    by_file: dict[str, dict[int, StepResult]] = {step.file: {} for step in review.report.steps}
    for at, step in review.amiss.items():
        by_file[step.file][at] = step
    ignored, notes = dict(review.ignored), []
    for file, steps in by_file.items():
        # A side that cannot be read belongs to two steps, and is reported once.
        findings: defaultdict[tuple[Position, str], list[int]] = defaultdict(list)
        for at, step in sorted(steps.items(), key=lambda item: holds_under_a_guess(item[1])):
            findings[Position(step.line, step.column), step.message].append(at)
        for comment in sorted(_comments(file)):
            if found := next((k for k in findings if comment.start <= k[0] <= comment.end), None):
                ignored |= dict.fromkeys(findings.pop(found), "comment")
            else:
                notes.append(f"{file}:{comment.line}: this comment has nothing to ignore")
    return replace(review, ignored=ignored), notes


def _comments(file: str) -> Iterator[_Comment]:
    try:
        text = read_text(file) if os.path.isfile(file) else ""  # a pipe gives its text only once
        if re.search(_MARK, text):
            yield from _comments_in(text, file)
    except UnreadableFile:  # it has changed since it was checked, so its findings stand
        return


def _comments_in(text: str, file: str) -> Iterator[_Comment]:
    from derivations.checker.pages.read import read_source

    formulas = read_source(text, file).formulas
    for formula in formulas:
        yield from _inside(formula)
    # Only a formula that was read has an extent, so an example in a code block is no comment.
    ends = {formula.extent[0]: formula.extent[1] for formula in formulas}
    for markdown, locate in _markdown(text, file):
        for mark in _IN_HTML.finditer(markdown):
            gap = _UP_TO_THE_FORMULA.match(markdown, mark.end())
            if gap and (start := locate(gap.end())) in ends:
                yield _Comment(ends[start], start, locate(mark.start()).line)


def _inside(formula: Formula) -> Iterator[_Comment]:
    for found in _IN_LATEX.finditer(formula.latex):
        if found[1]:
            start = formula.position(formula.latex.rfind("\n", 0, found.start()) + 1)
            end = formula.position(found.start())
            yield _Comment(end, start, end.line)


def _markdown(text: str, file: str) -> Iterator[tuple[str, Callable[[int], Position]]]:
    """The whole text, or each cell of a notebook, with the place in the file of an offset."""
    from derivations.checker.pages.markdown import locator
    from derivations.checker.pages.notebook import markdown_cells

    locate = locator(text)
    if not file.lower().endswith(".ipynb"):
        yield text, locate
        return
    for _, cell, offsets in markdown_cells(text, file):
        yield cell, lambda at, offsets=offsets: locate(offsets[at])  # type: ignore[misc]
