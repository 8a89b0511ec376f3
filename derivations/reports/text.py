"""The report for a person: likely mistakes, what was not checked and why, then the counts."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from derivations.checker.evidence import Excerpt, StepResult
from derivations.reports.causes import best_declaration, by_cause, other_places
from derivations.reports.findings import (
    IGNORED,
    TO_DECLARE,
    counted,
    details,
    grounds,
    harmless,
    sorted_out,
    standing_for,
    tally,
    under_a_guess,
)
from derivations.reports.review import Review

Line = list[tuple[str, str]]  # pieces of text, each with its style

STYLES = {"ok": "bold green", "warning": "bold yellow", "error": "bold red"}
EXCERPT_WIDTH = 110
CONTEXT_WIDTH = 50


def text_lines(review: Review, verbose: bool = False) -> Iterator[Line]:
    yield from _every_step(review) if verbose else _findings(review)
    # What was set aside is not in order, so the counts are green only if nothing was.
    outcome = {0: "ok", 3: "warning"}.get(review.report.exit_code, "error")
    is_lenient = outcome == "error" and review.exit_code in (0, 3)
    yield [(tally(review), STYLES["warning" if is_lenient else outcome])]


def _every_step(review: Review) -> Iterator[Line]:
    for at, step in enumerate(review.report.steps):
        if by := review.ignored.get(at):
            step = replace(step, message=f"{step.message} ({IGNORED[by]})")
        yield from _step_lines(step)
        yield from map(_detail, grounds(step))
        yield []


def _findings(review: Review) -> Iterator[Line]:
    found = sorted_out(review)
    for step in found.singly:
        yield from _step_lines(step)
        yield []
    for group in found.guessed:
        yield _heading(replace(group[0], label=None, message=under_a_guess(len(group))))
        if places := other_places(group):
            yield _detail(("also at", harmless(places)))
    if found.guessed:
        yield _detail(("hint", TO_DECLARE))
        yield []
    for group in by_cause(found.unchecked):
        yield from _step_lines(standing_for(group[0], len(group)))
        if places := other_places(group):
            yield _detail(("also at", harmless(places)))
        yield []
    steps = review.report.steps
    if tested := [step for step in steps if step.verdict == "tested" and step.severity == "ok"]:
        yield from map(_heading, tested)
        yield []
    if best := best_declaration(found.unchecked):
        step, gain = best
        advice = f"Declare {step.undeclared} first: {counted(gain, 'more step')} can then be read."
        yield [(harmless(advice), "bold")]
        yield _detail(("in", harmless(step.file)))
        yield _detail(("hint", harmless(step.suggestion)))
        yield []


def describe(step: StepResult) -> str:
    return "\n".join(map(plain, _step_lines(step)))


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


def _step_lines(step: StepResult) -> Iterator[Line]:
    yield _heading(step)
    if step.excerpt:
        yield from _pointed(step.excerpt, _style(step))
    yield from map(_detail, details(step))


def _detail(row: tuple[str, str]) -> Line:
    name, text = row
    return [(f"    {name + ':':8} ", "dim"), (text, "")]


def _style(step: StepResult) -> str:
    quiet = step.severity == "ok" and step.verdict != "proved"
    return "bold" if quiet else STYLES[step.severity]


def _heading(step: StepResult) -> Line:
    place = f"{step.file}:{step.line}:{step.column}: "
    name = f" [{step.id}]" if step.label else ""
    message = f": {step.message}" if step.message else ""
    return [(harmless(place), "bold"), (step.verdict, _style(step)), (harmless(name + message), "")]


def _pointed(excerpt: Excerpt, style: str) -> Iterator[Line]:
    text, start = excerpt.text, excerpt.start
    first = max(0, min(start - CONTEXT_WIDTH, len(text) - EXCERPT_WIDTH))
    last = first + EXCERPT_WIDTH
    before = ("... " if first else "") + harmless(text[first:start])
    marked = harmless(text[start : min(excerpt.stop, last)].rstrip())
    rest = harmless(text[start:last]) + (" ..." if last < len(text) else "")
    yield [(f"    {before}{rest}", "")]
    yield [(" " * (4 + _width(before)), ""), ("^".ljust(_width(marked), "~"), style)]


def _width(text: str) -> int:
    spacing = [character for character in text if not unicodedata.combining(character)]
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spacing)
